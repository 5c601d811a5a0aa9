//! Colours that the host puts in place of the model's own.

use crate::live2d::{Appearance, Model};

/// One of the two colours that a texel is tinted with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tint {
    /// Darkens. White changes nothing.
    Multiply,
    /// Lightens. Black changes nothing.
    Screen,
}

pub(super) type Color = Option<[f32; 3]>;

/// Empty until the first is set, as it is for most avatars.
#[derive(Clone, Default)]
pub(super) struct ColorOverrides {
    /// By [`Tint`], for the drawables, then the off-screen groups, then the parts.
    colors: Vec<[Color; 2]>,
    /// For each part, whether the colour being set goes on to its content. It is kept so that a
    /// host can animate a colour without allocating.
    passes_on: Vec<bool>,
    /// Whether one has been taken away since the last frame, whose rows still show it.
    removed: bool,
}

fn first_part(model: &Model) -> usize {
    model.drawables().len() + model.offscreens().len()
}

impl ColorOverrides {
    /// `entry` may be a drawable's index.
    pub(super) fn set(&mut self, model: &Model, entry: usize, tint: Tint, color: Color) {
        self.colors.resize(first_part(model) + model.parts().len(), [None; 2]);
        let old = std::mem::replace(&mut self.colors[entry][tint as usize], color);
        self.removed |= old.is_some() && color.is_none();
    }

    /// Reaches all below `top`, but a part that is drawn off screen takes it for its whole layer.
    pub(super) fn set_part(&mut self, model: &Model, top: usize, tint: Tint, color: Color) {
        self.passes_on.clear();
        self.passes_on.resize(model.parts().len(), false);
        for (index, part) in model.parts().iter().enumerate().skip(top) {
            if index == top || part.parent.is_some_and(|parent| self.passes_on[parent.index()]) {
                self.set(model, first_part(model) + index, tint, color);
                match part.offscreen {
                    Some(offscreen) => {
                        self.set(model, model.drawables().len() + offscreen, tint, color)
                    }
                    None => self.passes_on[index] = true,
                }
            }
        }
        for (index, drawable) in model.drawables().iter().enumerate() {
            if drawable.part.is_some_and(|part| self.passes_on[part.index()]) {
                self.set(model, index, tint, color);
            }
        }
    }

    pub(super) fn of_part(&self, model: &Model, part: usize, tint: Tint) -> Color {
        self.colors.get(first_part(model) + part)?[tint as usize]
    }

    pub(super) fn take_removed(&mut self) -> bool {
        std::mem::take(&mut self.removed)
    }

    pub(super) fn apply(&self, drawables: &mut [Appearance], offscreens: &mut [Appearance]) {
        for (&[multiply, screen], row) in
            self.colors.iter().zip(drawables.iter_mut().chain(offscreens))
        {
            row.multiply = multiply.unwrap_or(row.multiply);
            row.screen = screen.unwrap_or(row.screen);
        }
    }
}
