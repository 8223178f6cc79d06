//! After a panic or a fault of the GPU, keeps the work and starts a new window that offers it back.
//!
//! A new process gets a new device, and none of the state that the fault may have left half changed.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, anyhow};
use bevy::prelude::*;
use bevy::render::error_handler::{ErrorType, RenderError, RenderErrorHandler, RenderErrorPolicy};
use bevy::render::renderer::RenderDevice;
use bevy::window::RequestRedraw;

use super::Work;

/// Tells the new window why the last one closed.
const CAUSE_VARIABLE: &str = "SINEW_RESTARTED_AFTER";

static CAUSE: Mutex<Option<String>> = Mutex::new(None);
/// A window that fails with nothing open would only fail again.
static HAS_HAD_CHARACTER: AtomicBool = AtomicBool::new(false);

pub fn plugin(app: &mut App) {
    app.insert_resource(RenderErrorHandler(give_up_on_gpu))
        .add_systems(PostStartup, (autosave_on_panic, tell_of_restart))
        .add_systems(First, (note_character, poll_gpu));
    #[cfg(debug_assertions)]
    app.add_systems(Update, fail_on_request);
}

/// `output` is where the command line said that exports go.
pub fn run(mut app: App, output: Option<&Path>) -> Result<()> {
    if panic::catch_unwind(AssertUnwindSafe(move || app.run())).is_ok_and(|exit| exit.is_success()) {
        return Ok(());
    }
    let cause = CAUSE.lock().ok().and_then(|mut cause| cause.take()).unwrap_or("an error of the display".to_owned());
    let closed = anyhow!("the window closed on {cause}; any unsaved work is offered at the next start");
    let Some(program) = std::env::current_exe().ok().filter(|_| HAS_HAD_CHARACTER.load(Ordering::Relaxed)) else {
        return Err(closed);
    };
    let mut again = Command::new(program);
    again.env(CAUSE_VARIABLE, &cause).args(output.into_iter().flat_map(|output| [Path::new("-o"), output]));
    if replace_this_process(&mut again) { Ok(()) } else { Err(closed) }
}

/// It returns only if it fails.
#[cfg(unix)]
fn replace_this_process(with: &mut Command) -> bool {
    let _ = std::os::unix::process::CommandExt::exec(with);
    false
}

#[cfg(not(unix))]
fn replace_this_process(with: &mut Command) -> bool {
    with.status().is_ok_and(|status| status.success())
}

fn blame(cause: String) {
    CAUSE.lock().into_iter().for_each(|mut known| *known = Some(cause.clone()));
}

fn give_up_on_gpu(error: &RenderError, main: &mut World, _: &mut World) -> RenderErrorPolicy {
    blame(match error.ty {
        ErrorType::DeviceLost => "the loss of the GPU".to_owned(),
        ErrorType::OutOfMemory => "a lack of GPU memory".to_owned(),
        _ => format!("an error of the GPU ({})", error.description.split_whitespace().collect::<Vec<_>>().join(" ")),
    });
    main.resource::<Work>().rescuer()();
    main.write_message(AppExit::error());
    RenderErrorPolicy::StopRendering
}

/// Before anything unwinds, since a second panic on the way out would end the process at once.
fn autosave_on_panic(work: Res<Work>) {
    let rescue = work.rescuer();
    panic::set_hook(Box::new(move |info| {
        rescue();
        let place = info.location().map_or(String::new(), |place| format!(" at {}:{}", place.file(), place.line()));
        let what = info.payload_as_str().and_then(|text| text.lines().next()).unwrap_or("a panic");
        blame(format!("a fault in sinew ({what}{place})"));
    }));
}

fn tell_of_restart(mut work: ResMut<Work>) {
    if let Ok(cause) = std::env::var(CAUSE_VARIABLE) {
        work.show_error(
            "sinew had to start again",
            format!("The window closed on {cause}. Any unsaved work was kept: choose Recover to go on with it."),
        );
    }
}

fn note_character(work: Res<Work>) {
    HAS_HAD_CHARACTER.fetch_or(work.has_character(), Ordering::Relaxed);
}

/// wgpu tells of some losses only when asked, and Bevy asks only when it has something to draw on.
fn poll_gpu(device: Res<RenderDevice>, mut redraws: MessageWriter<RequestRedraw>) {
    if device.poll(wgpu::PollType::Poll).is_err() {
        redraws.write(RequestRedraw);
    }
}

/// Lets the tests of a debug build bring about either fault: F12 does what `SINEW_FAULT` names.
#[cfg(debug_assertions)]
fn fail_on_request(keys: Res<ButtonInput<KeyCode>>, device: Res<RenderDevice>) {
    match keys.just_pressed(KeyCode::F12).then(|| std::env::var("SINEW_FAULT").ok()).flatten().as_deref() {
        Some("gpu") => device.wgpu_device().destroy(),
        Some(_) => panic!("asked for by SINEW_FAULT"),
        None => {}
    }
}
