//! A window on an X server of its own, worked with xdotool and read by its pixels.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use image::{Rgb, RgbImage};
use tempfile::TempDir;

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
            .args("-displayfd 1 -noreset -nolisten tcp -screen 0 1280x800x24 -fbdir".split(' '))
            .arg(folder.path());
        let mut server = Process(server.stdout(Stdio::piped()).spawn().expect("Xvfb is not installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        program.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1").env_remove("WAYLAND_DISPLAY");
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
