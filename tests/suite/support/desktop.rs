//! Runs the real window on a display of its own, and works it with xdotool.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use image::RgbImage;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    app: Option<Running>,
    _server: Running,
    pub display: String,
    window: String,
    /// Software rendering takes every core, so windows take turns.
    _turn: MutexGuard<'static, ()>,
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Leaves a picture of what a failing test saw.
impl Drop for Desktop {
    fn drop(&mut self) {
        if let Some(test) = std::thread::current().name().filter(|_| std::thread::panicking()) {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}.png", test.replace(':', "-")));
            let _ = self.picture().save(&path).inspect(|()| eprintln!("the window is in {}", path.display()));
        }
    }
}

impl Desktop {
    pub fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(|failed| failed.into_inner());
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]);
        let mut server = Running(
            server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is needed: use tests/run"),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { app: None, _server: server, display: format!(":{}", number.trim()), window: String::new(), _turn: turn }
    }

    /// The app, cut off from the real desktop's dialogs and settings.
    pub fn command(&self, folder: &Path) -> Command {
        let mut command = super::sinew();
        command.current_dir(folder).env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        for name in ["XDG_RUNTIME_DIR", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "PATH"] {
            command.env(name, folder);
        }
        command.env_remove("DBUS_SESSION_BUS_ADDRESS").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn start(&mut self, folder: &Path, arguments: &[&str]) {
        self.start_with(self.command(folder).args(arguments));
    }

    pub fn start_with(&mut self, command: &mut Command) {
        self.app = None;
        self.app = Some(Running(command.spawn().unwrap()));
        self.find_window();
        self.picture_when("the panels", |picture| {
            picture.get_pixel(640, 10).0 != [0, 0, 0] && picture.get_pixel(640, 10) != picture.get_pixel(100, 400)
        });
    }

    pub fn find_window(&mut self) {
        self.window = wait_for("the window", || {
            self.xdotool("search --onlyvisible --name sinew").lines().next().map(str::to_owned)
        });
        self.xdotool(&format!("windowfocus --sync {}", self.window));
    }

    pub fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool").env("DISPLAY", &self.display).args(words.split(' ')).output().unwrap();
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    pub fn drag(&self, [from_x, from_y]: [u32; 2], [to_x, to_y]: [u32; 2]) {
        self.xdotool(&format!("mousemove {from_x} {from_y} mousedown 1 mousemove {to_x} {to_y} mouseup 1"));
    }

    /// Types a line, and Enter.
    pub fn enter(&self, line: &str) {
        assert!(Command::new("xdotool").env("DISPLAY", &self.display).args(["type", line]).status().unwrap().success());
        self.xdotool("key Return");
    }

    #[track_caller]
    pub fn wait_for_title(&self, title: &str) {
        wait_for(title, || (self.xdotool(&format!("getwindowname {}", self.window)) == title).then_some(()));
    }

    pub fn picture(&self) -> RgbImage {
        let output = Command::new("import")
            .env("DISPLAY", &self.display)
            .args(["-window", "root", "-depth", "8", "rgb:-"])
            .output()
            .unwrap();
        RgbImage::from_raw(1280, 720, output.stdout).unwrap()
    }

    #[track_caller]
    pub fn picture_when(&self, what: &str, shows: impl Fn(&RgbImage) -> bool) -> RgbImage {
        wait_for(what, || Some(self.picture()).filter(&shows))
    }

    pub fn kill(&mut self) {
        self.app = None;
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.app.as_mut().unwrap().0.try_wait().unwrap()
    }
}
