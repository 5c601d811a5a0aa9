//! An X server of the test's own, and a user at it.

use std::{
    io::{BufRead, BufReader, Read},
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use image::RgbImage;
use x11rb::{
    CURRENT_TIME, NONE,
    connection::Connection,
    protocol::{
        Event,
        xproto::{
            AtomEnum, ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, ImageFormat,
            PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
        },
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

/// Only a failure takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A child that does not outlive a failed test.
pub(super) struct Process(pub(super) Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

impl Process {
    pub(super) fn errors(&mut self) -> String {
        let mut text = String::new();
        self.0.stderr.take().unwrap().read_to_string(&mut text).unwrap();
        text
    }
}

/// Asks until there is an answer.
#[track_caller]
pub(super) fn wait_for<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "it never happened: {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

pub(super) struct Display {
    pub(super) name: String,
    x: RustConnection,
    _server: Process,
}

impl Display {
    /// None if Xvfb or xdotool is not installed.
    pub(super) fn start() -> Option<Self> {
        Command::new("xdotool").arg("version").output().ok()?;
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -screen 0 800x600x24 -nolisten tcp -terminate".split(' '));
        let mut server = Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?);
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb has not started");
        let name = format!(":{}", number.trim());
        Some(Self { x: x11rb::connect(Some(&name)).unwrap().0, name, _server: server })
    }

    /// The arguments are split at spaces.
    #[track_caller]
    pub(super) fn xdotool(&self, arguments: &str) {
        let mut command = Command::new("xdotool");
        assert!(
            command
                .args(arguments.split(' '))
                .env("DISPLAY", &self.name)
                .status()
                .unwrap()
                .success()
        );
    }

    fn root(&self) -> u32 {
        self.x.setup().roots[0].root
    }

    fn atom(&self, name: &str) -> u32 {
        self.x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    /// The window that has a title, and that title.
    pub(super) fn titled(&self) -> Option<(u32, String)> {
        let (windows, name) = (
            self.x.query_tree(self.root()).unwrap().reply().unwrap().children,
            self.atom("_NET_WM_NAME"),
        );
        windows.into_iter().find_map(|window| {
            let title = self.x.get_property(false, window, name, AtomEnum::ANY, 0, 1024).ok()?;
            let title = String::from_utf8(title.reply().ok()?.value).ok()?;
            (!title.is_empty()).then_some((window, title))
        })
    }

    /// The top left of the screen, where a window lies without a window manager.
    pub(super) fn screenshot(&self, [width, height]: [u16; 2]) -> RgbImage {
        let image = self.x.get_image(ImageFormat::Z_PIXMAP, self.root(), 0, 0, width, height, !0);
        let bgrx = image.unwrap().reply().unwrap().data;
        let rgb = bgrx.chunks(4).flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect();
        RgbImage::from_raw(width.into(), height.into(), rgb).unwrap()
    }

    /// Plays a file manager's part in the XDND protocol.
    pub(super) fn drop_file(&self, window: u32, path: &Path) {
        let Self { x, .. } = self;
        let (source, class) = (x.generate_id().unwrap(), WindowClass::INPUT_ONLY);
        x.create_window(0, source, self.root(), 0, 0, 1, 1, 0, class, 0, &CreateWindowAux::new())
            .unwrap();
        x.set_selection_owner(source, self.atom("XdndSelection"), CURRENT_TIME).unwrap();
        let send = |message: &str, [a, b, c, d]: [u32; 4]| {
            let event =
                ClientMessageEvent::new(32, window, self.atom(message), [source, a, b, c, d]);
            x.send_event(false, window, EventMask::NO_EVENT, event).unwrap();
            x.flush().unwrap();
        };
        send("XdndEnter", [5 << 24, self.atom("text/uri-list"), NONE, NONE]);
        send("XdndPosition", [0, 0, CURRENT_TIME, self.atom("XdndActionCopy")]);

        let request =
            wait_for("the request for the file", || match x.poll_for_event().unwrap()? {
                Event::SelectionRequest(request) => Some(request),
                _ => None,
            });
        let uris = format!("file://{}\r\n", path.display());
        x.change_property8(
            PropMode::REPLACE,
            window,
            request.property,
            request.target,
            uris.as_bytes(),
        )
        .unwrap();
        let answer = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time: request.time,
            requestor: window,
            selection: request.selection,
            target: request.target,
            property: request.property,
        };
        x.send_event(false, window, EventMask::NO_EVENT, answer).unwrap();
        send("XdndDrop", [0, CURRENT_TIME, 0, 0]);
    }
}
