//! Turns keys and the mouse into commands.

use glam::Vec2;
use winit::{
    event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent},
    keyboard::{Key, ModifiersState, NamedKey},
};

/// A press that strays further, in pixels, is a drag and no click.
const CLICK_SLACK: f32 = 4.0;
/// The drag, in pixels, that one notch of a wheel counts as.
const NOTCH: f32 = 50.0;

#[derive(Clone, Copy)]
pub(super) enum Command {
    /// By a drag in pixels, as are the next two.
    Turn(Vec2),
    Pan(Vec2),
    Zoom(f32),
    Pick(Vec2),
    Unpick,
    Frame,
    NextExpression,
    NextAnimation,
    Pause,
    Grow,
    Shrink,
    Bones,
    Springs,
    Colliders,
    Masks,
    Help,
    Quit,
}

const MOUSE: [(&str, &str); 5] = [
    ("Drag", "orbit"),
    ("Right drag", "pan"),
    ("Wheel", "zoom"),
    ("Click", "pick an avatar"),
    ("Drop", "load a model, a clip or a motion"),
];

/// The label, the characters that count, the command and its help.
const KEYS: [(&str, &str, Command, &str); 13] = [
    ("Esc", "\x1b", Command::Unpick, "pick none"),
    ("F", "fF", Command::Frame, "frame the picked avatar, or all"),
    ("E", "eE", Command::NextExpression, "next expression, likewise"),
    ("C", "cC", Command::NextAnimation, "next clip or motion, likewise"),
    ("Space", " ", Command::Pause, "pause"),
    ("+", "+=", Command::Grow, "double the crowd"),
    ("-", "-_", Command::Shrink, "halve the crowd"),
    ("1", "1", Command::Bones, "bones"),
    ("2", "2", Command::Springs, "spring joints"),
    ("3", "3", Command::Colliders, "colliders"),
    ("4", "4", Command::Masks, "mask atlas"),
    ("H", "hH?", Command::Help, "help"),
    ("Q", "qQ", Command::Quit, "quit"),
];

pub(super) fn help() -> impl Iterator<Item = String> {
    let keys = KEYS.map(|(label, _, _, help)| (label, help));
    MOUSE.into_iter().chain(keys).map(|(label, help)| format!("{label:<12}{help}"))
}

#[derive(Default)]
pub(super) struct Controls {
    position: Vec2,
    is_inside: bool,
    /// The button that is down, and where it went down for as long as that may become a click.
    press: Option<(MouseButton, Option<Vec2>)>,
    modifiers: ModifiersState,
}

impl Controls {
    pub(super) fn pointer(&self) -> Option<Vec2> {
        self.is_inside.then_some(self.position)
    }

    pub(super) fn hear(&mut self, event: &WindowEvent) -> Option<Command> {
        match *event {
            // winit makes up presses for the keys that are down as the window gains the focus.
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. }
                if event.state.is_pressed() && !event.repeat =>
            {
                // Such chords are meant for the desktop.
                let is_chord = !(self.modifiers - ModifiersState::SHIFT).is_empty();
                return command_of(&event.logical_key).filter(|_| !is_chord);
            }
            WindowEvent::CursorMoved { position, .. } => {
                return self.move_to(Vec2::new(position.x as f32, position.y as f32));
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, button, .. } => {
                self.press = Some((button, Some(self.position)));
            }
            WindowEvent::MouseInput { state: ElementState::Released, .. } => {
                if let Some((MouseButton::Left, Some(start))) = self.press.take() {
                    return Some(Command::Pick(start));
                }
            }
            WindowEvent::MouseWheel { delta, .. } => {
                return Some(Command::Zoom(match delta {
                    MouseScrollDelta::LineDelta(_, notches) => NOTCH * notches,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32,
                }));
            }
            WindowEvent::CursorLeft { .. } => self.is_inside = false,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            _ => {}
        }
        None
    }

    fn move_to(&mut self, position: Vec2) -> Option<Command> {
        let last = std::mem::replace(&mut self.position, position);
        self.is_inside = true;
        let (button, start) = self.press.as_mut()?;
        if start.is_some_and(|start| start.distance(position) <= CLICK_SLACK) {
            return None;
        }
        let drag = position - start.take().unwrap_or(last);
        let turns = *button == MouseButton::Left && !self.modifiers.shift_key();
        Some(if turns { Command::Turn(drag) } else { Command::Pan(drag) })
    }
}

fn command_of(key: &Key) -> Option<Command> {
    if *key == NamedKey::F1 {
        return Some(Command::Help);
    }
    let character = key.to_text()?.chars().next()?;
    KEYS.iter().find(|key| key.1.contains(character)).map(|key| key.2)
}
