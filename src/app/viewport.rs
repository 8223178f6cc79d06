//! Carries each frame's pictures to the render world, and draws them beneath the panels.

use std::time::{Duration, Instant};

use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::renderer::{RenderContext, RenderQueue, ViewQuery};
use bevy::render::view::ViewTarget;
use bevy::render::{MainWorld, RenderApp};

use super::Work;
use super::renderer::{Renderer, Target};
use crate::ui::{Picture, Wake};

#[derive(Resource, Default)]
pub struct Shown(pub Vec<Picture>);

/// How long the panels, the input and the uploads have taken since this was last emptied.
#[derive(Resource, Default)]
pub struct Spent(pub Duration);

#[derive(Resource, Default)]
struct Drawing {
    wake: Option<Wake>,
    spent: Duration,
    pictures: Vec<Picture>,
    renderer: Option<Renderer>,
    complaint: Option<String>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Shown>().init_resource::<Spent>();
    app.sub_app_mut(RenderApp)
        .init_resource::<Drawing>()
        .add_systems(ExtractSchedule, exchange)
        .add_systems(Core3d, draw.in_set(Core3dSystems::EarlyPostProcess));
}

fn exchange(mut main: ResMut<MainWorld>, mut drawing: ResMut<Drawing>) {
    drawing.wake = Some(main.resource::<Work>().waker());
    drawing.pictures.clone_from(&main.resource::<Shown>().0);
    main.resource_mut::<Spent>().0 += std::mem::take(&mut drawing.spent);
    if let Some(complaint) = drawing.complaint.take() {
        main.resource_mut::<Work>().show_error("Cannot show the character", complaint);
    }
}

fn draw(
    view: ViewQuery<&ViewTarget>,
    mut drawing: ResMut<Drawing>,
    queue: Res<RenderQueue>,
    mut context: RenderContext,
) {
    let Drawing { pictures, renderer, complaint, spent, wake } = &mut *drawing;
    let started = Instant::now();
    if pictures.is_empty() {
        return;
    }
    let view = view.into_inner();
    let device = context.render_device().wgpu_device();
    let renderer = renderer.get_or_insert_with(|| Renderer::new(device, &queue, view.main_texture_format()));
    // Asking for the attachment also tells Bevy not to clear it for the panels.
    let target = Target { view: view.get_unsampled_color_attachment().view, size: view.main_texture().size() };
    *complaint = renderer.draw(context.command_encoder(), &target, pictures).err();
    if renderer.is_behind() || complaint.is_some() {
        wake.iter().for_each(|wake| wake());
    }
    *spent += started.elapsed();
}
