//! Runs the panels each frame, and ties them to the window: its title, dropped files and closing.

use bevy::prelude::*;
use bevy::window::{FileDragAndDrop, RequestRedraw, WindowCloseRequested};
use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use super::Work;
use super::viewport::{Shown, Spent};
use crate::ui::{self, Verb};

/// Bevy needs a few frames to bring up its surface and pipelines before it may go idle.
const WARM_UP_FRAMES: u32 = 6;

#[derive(Resource)]
pub struct Autosaves(pub Option<std::path::PathBuf>);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, connect_jobs)
        .add_systems(Update, (take_window_events, warm_up))
        .add_systems(EguiPrimaryContextPass, show)
        .add_systems(Last, follow_workspace);
}

fn connect_jobs(mut work: ResMut<Work>, proxy: Res<EventLoopProxyWrapper>, autosaves: Res<Autosaves>) {
    let proxy = std::sync::Mutex::new((**proxy).clone());
    // It fails only when the window is already gone.
    let wake = move || drop(proxy.lock().map(|proxy| proxy.send_event(WinitUserEvent::WakeUp)));
    work.connect(wake, autosaves.0.clone());
}

fn warm_up(mut frames: Local<u32>, mut redraws: MessageWriter<RequestRedraw>) {
    if *frames < WARM_UP_FRAMES {
        *frames += 1;
        redraws.write(RequestRedraw);
    }
}

fn take_window_events(
    mut work: ResMut<Work>,
    mut drops: MessageReader<FileDragAndDrop>,
    mut closes: MessageReader<WindowCloseRequested>,
) {
    let dropped = drops.read().filter_map(|event| match event {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    });
    work.open_dropped(dropped.collect());
    if closes.read().count() > 0 {
        work.perform(Verb::Quit);
    }
}

fn show(
    mut contexts: EguiContexts,
    mut work: ResMut<Work>,
    mut shown: ResMut<Shown>,
    mut spent: ResMut<Spent>,
    mut is_themed: Local<bool>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if !std::mem::replace(&mut *is_themed, true) {
        // The fonts take effect with the next frame.
        ui::theme::install(context);
        context.request_repaint();
        return Ok(());
    }
    let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.content_rect());
    let started = std::time::Instant::now();
    shown.0 = ui::show(&mut egui::Ui::new(context.clone(), "window".into(), whole), &mut work);
    spent.0 += started.elapsed();
    Ok(())
}

fn follow_workspace(
    mut work: ResMut<Work>,
    mut window: Single<&mut Window>,
    mut exits: MessageWriter<AppExit>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    let title = work.title();
    if window.title != title {
        window.title = title;
        redraws.write(RequestRedraw);
    }
    if work.close_if_done() {
        exits.write(AppExit::Success);
    }
}
