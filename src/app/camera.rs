//! The Bevy camera, whose orbit controller glides the view to where the panels want it.
//!
//! The controller's own input stays off: it binds one button to each move, and the viewport needs
//! several, with clicks told apart from drags.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_panorbit_camera::{PanOrbitCamera, PanOrbitCameraPlugin, PanOrbitCameraSystemSet};

use super::Work;
use crate::ui::Orbit;

const SMOOTHNESS: f32 = 0.1;

pub fn plugin(app: &mut App) {
    app.add_plugins(PanOrbitCameraPlugin).add_systems(Startup, spawn).add_systems(
        PostUpdate,
        (aim.before(PanOrbitCameraSystemSet), follow.after(PanOrbitCameraSystemSet))
            .before(bevy_egui::EguiPostUpdateSet::EndPass),
    );
}

fn spawn(mut commands: Commands) {
    let controller = PanOrbitCamera {
        enabled: false,
        initialized: true,
        orbit_smoothness: SMOOTHNESS,
        pan_smoothness: SMOOTHNESS,
        zoom_smoothness: SMOOTHNESS,
        zoom_lower_limit: 0.0,
        ..default()
    };
    // The viewport multisamples into a target of its own.
    commands.spawn((Camera3d::default(), Tonemapping::None, Msaa::Off, controller));
}

fn aim(mut work: ResMut<Work>, mut controller: Single<&mut PanOrbitCamera>) {
    let Some((goal, &mut shown)) = work.orbits() else { return };
    (controller.focus, controller.target_focus) = (shown.focus, goal.focus);
    (controller.yaw, controller.target_yaw) = (Some(shown.yaw), goal.yaw);
    (controller.pitch, controller.target_pitch) = (Some(shown.pitch), goal.pitch);
    (controller.radius, controller.target_radius) = (Some(shown.distance), goal.distance);
}

fn follow(mut work: ResMut<Work>, controller: Single<&PanOrbitCamera>) {
    let (Some((goal, shown)), Some(yaw), Some(pitch), Some(distance)) =
        (work.orbits(), controller.yaw, controller.pitch, controller.radius)
    else {
        return;
    };
    // The controller stops easing the focus just short of its goal.
    let focus = if controller.focus.distance(goal.focus) < 1e-3 { goal.focus } else { controller.focus };
    *shown = Orbit { focus, yaw, pitch, distance };
}
