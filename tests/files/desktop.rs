//! A window on an X server of its own, worked with xdotool and read by its pixels.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use image::{Rgb, RgbImage};
use tempfile::TempDir;

pub const NODE: [u8; 3] = [30, 120, 255];
pub const SELECTED: [u8; 3] = [255, 210, 0];

/// Whether the editor shows a node of some colour at a point.
pub fn is_marker(screen: &RgbImage, [x, y]: [u32; 2], color: [u8; 3]) -> bool {
    let is_near = |(x, y)| (0..3).all(|i| screen[(x, y)][i].abs_diff(color[i]) < 4);
    [(x, y), (x - 2, y - 2), (x + 2, y - 2), (x - 2, y + 2), (x + 2, y + 2)].into_iter().all(is_near)
}

/// Ends with its owner, even one that panics.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    program: Process,
    _server: Process,
    display: String,
    /// Where the server keeps its pixels.
    folder: TempDir,
}

impl Desktop {
    /// With no window manager, the window is at the top left corner.
    pub fn running(program: &mut Command) -> Self {
        let (folder, mut server) = (TempDir::new().unwrap(), Command::new("Xvfb"));
        server
            .args("-displayfd 1 -nocursor -noreset -nolisten tcp -screen 0 1280x800x24 -fbdir".split(' '))
            .arg(folder.path());
        let mut server = Process(server.stdout(Stdio::piped()).spawn().expect("Xvfb is not installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        program.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1").env_remove("WAYLAND_DISPLAY");
        // File dialogs must open on this server, and not on the desktop of whoever runs the tests.
        program
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .env("GSETTINGS_BACKEND", "memory")
            .env("NO_AT_BRIDGE", "1");
        Self { program: Process(program.spawn().unwrap()), _server: server, display, folder }
    }

    /// Runs xdotool with arguments that are separated by spaces, and returns what it prints.
    pub fn act(&self, arguments: &str) -> String {
        let mut xdotool = Command::new("xdotool");
        let output = xdotool.env("DISPLAY", &self.display).args(arguments.split(' ')).output();
        String::from_utf8(output.expect("xdotool is not installed").stdout).unwrap().trim().into()
    }

    pub fn title(&self) -> String {
        self.act("search --name splinebend getwindowname")
    }

    /// Gives the editor the keys.
    pub fn focus(&self) {
        self.act("search --name splinebend windowfocus --sync");
    }

    /// Presses keys, and waits for the window's title to start with some text.
    #[track_caller]
    pub fn press(&mut self, keys: &str, title: &str) {
        self.act(&format!("key {keys}"));
        self.until(&format!("{keys} makes the title {title}"), |desktop| desktop.title().starts_with(title));
    }

    pub fn click(&self, [x, y]: [u32; 2]) {
        self.act(&format!("mousemove {x} {y} sleep 0.4 click 1"));
    }

    /// Whether there is highlighted text about a point.
    pub fn is_typing_at(&self, [x, y]: [u32; 2]) -> bool {
        let screen = self.screen();
        let mut near = (x - 19..x + 20).flat_map(|x| (y - 5..y + 6).map(move |y| (x, y)));
        near.any(|at| screen[at][2] > screen[at][0].saturating_add(60))
    }

    /// Clicks a number of the panel, and presses keys once its text is highlighted.
    #[track_caller]
    pub fn type_in(&mut self, field: [u32; 2], keys: &str) {
        self.click(field);
        self.until("the field takes the keys", |desktop| desktop.is_typing_at(field));
        self.act(&format!("key {keys}"));
    }

    /// Takes a node and moves it, and does not let go.
    #[track_caller]
    pub fn drag(&mut self, [x, y]: [u32; 2], to: [u32; 2]) {
        self.act(&format!("mousemove {x} {y}"));
        self.until("the node grows under the pointer", |desktop| {
            is_marker(&desktop.screen(), [x, y - 2], NODE) && is_marker(&desktop.screen(), [x, y + 2], NODE)
        });
        self.act(&format!("mousedown 1 sleep 1 mousemove {} {}", to[0], to[1]));
        self.until("the node follows", |desktop| is_marker(&desktop.screen(), to, SELECTED));
    }

    /// Waits for a file dialog, and types the name of a file in the home folder.
    #[track_caller]
    pub fn answer_dialog(&mut self, name: &str) {
        const DIALOG: &str = "search --onlyvisible --class zenity";
        self.until("a dialog opens (is zenity installed?)", |desktop| !desktop.act(DIALOG).is_empty());
        // A dialog that is still starting drops keys, and then stays open.
        self.until("the dialog takes the name", |desktop| {
            desktop.act(&format!("{DIALOG} windowfocus --sync sleep 0.5"));
            desktop.act("key alt+Home sleep 0.5 key ctrl+l sleep 0.5 key ctrl+a");
            desktop.act(&format!("type --delay 40 {name}"));
            desktop.act("sleep 0.5 key Return");
            (0..50).any(|_| desktop.act(&format!("sleep 0.1 {DIALOG}")).is_empty())
        });
        self.focus();
    }

    /// Whether the program ended well, once it has ended.
    pub fn outcome(&mut self) -> Option<bool> {
        self.program.0.try_wait().unwrap().map(|status| status.success())
    }

    pub fn screen(&self) -> RgbImage {
        // An XWD file: a header of big-endian words, a palette, and rows of BGRX.
        let bytes = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let word = |index: usize| u32::from_be_bytes(bytes.as_chunks().0[index]);
        let (pixels, row_bytes) = (&bytes[(word(0) + 12 * word(19)) as usize..], word(12));
        RgbImage::from_fn(word(4), word(5), |x, y| {
            Rgb([2, 1, 0].map(|i| pixels[(y * row_bytes + 4 * x + i) as usize]))
        })
    }

    /// Waits for something to happen. The limit only keeps a failure from hanging.
    #[track_caller]
    pub fn until(&mut self, what: &str, mut has_happened: impl FnMut(&mut Self) -> bool) {
        for _ in 0..1200 {
            if has_happened(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        let picture = format!("{}/editor-failure.png", env!("CARGO_TARGET_TMPDIR"));
        self.screen().save(&picture).unwrap();
        panic!("waited in vain until {what}; see {picture}");
    }
}
