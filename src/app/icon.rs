//! Gives the window its icon.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::WindowCreated;
use bevy::winit::WINIT_WINDOWS;
use winit::window::Icon;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, set_icon);
}

/// The windows belong to the main thread.
fn set_icon(mut created: MessageReader<WindowCreated>, _main_thread: NonSendMarker) {
    for event in created.read() {
        let icon = image::load_from_memory(include_bytes!("../../assets/icon.png"))
            .ok()
            .and_then(|icon| Icon::from_rgba(icon.to_rgba8().into_raw(), icon.width(), icon.height()).ok());
        WINIT_WINDOWS
            .with_borrow(|windows| windows.get_window(event.window).map(|window| window.set_window_icon(icon)));
    }
}
