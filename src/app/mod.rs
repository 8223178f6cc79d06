//! The window, on Bevy: one plugin for each thing that ties the panels to the desktop and the GPU.

mod camera;
mod desktop;
mod file_dialog;
mod frame_rate;
mod icon;
mod input;
mod panels;
mod renderer;
mod rescue;
mod viewport;

use std::time::Duration;

use anyhow::Result;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::window::WindowResizeConstraints;
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::EguiPlugin;

pub use desktop::check_desktop;

use crate::ui::Workspace;

#[derive(Resource, Deref, DerefMut)]
struct Work(Workspace);

/// With `measures`, it paints by itself for a while, prints the frame rate and closes.
pub fn run(workspace: Workspace, measures: bool) -> Result<()> {
    check_desktop()?;
    let output = workspace.fixed_output().map(std::path::Path::to_owned);
    let window = Window {
        title: workspace.title(),
        name: Some("sinew".to_owned()),
        resolution: (1280, 720).into(),
        resize_constraints: WindowResizeConstraints { min_width: 640.0, min_height: 360.0, ..default() },
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(LogPlugin { level: Level::ERROR, filter: "rfd=off".to_owned(), ..default() })
        // An idle window draws no further frame in which a late pipeline could show up.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        // A frame of delay is felt in a brush.
        .disable::<PipelinedRenderingPlugin>();
    let on_input = UpdateMode::reactive_low_power(Duration::MAX);
    let mut app = desktop::catching("cannot open a window", || {
        let mut app = App::new();
        app.add_plugins(plugins);
        app
    })?;
    app.insert_resource(Work(workspace))
        .insert_resource(panels::Autosaves(crate::ui::autosave_folder().filter(|_| !measures)))
        .insert_resource(WinitSettings { focused_mode: on_input, unfocused_mode: on_input })
        .add_plugins((
            EguiPlugin::default(),
            camera::plugin,
            icon::plugin,
            input::plugin,
            panels::plugin,
            file_dialog::plugin,
            viewport::plugin,
            rescue::plugin,
        ));
    if measures {
        app.add_plugins(frame_rate::plugin);
    }
    rescue::run(app, output.as_deref())
}
