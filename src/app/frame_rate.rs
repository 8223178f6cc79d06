//! `sinew FILE --frame-rate`: paints on the playing character for a while, and tells how the frames kept up.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::{PresentMode, RequestRedraw};
use bevy_egui::{EguiInput, EguiPreUpdateSet, PrimaryEguiContext};
use egui::{Event, Modifiers, PointerButton};

use super::Work;
use super::viewport::{Shown, Spent};
use crate::ui::Verb;

const LENGTH: Duration = Duration::from_secs(10);
const LEAST_FRAMES: usize = 30;
const FRAMES_PER_STROKE: usize = 60;
/// About the pace of a hand at 60 frames a second: each frame, the pointer goes this far round a small circle.
const RADIANS_PER_FRAME: f32 = 0.15;
const CIRCLE: f32 = 50.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, enlarge)
        .add_systems(PreUpdate, paint.after(super::input::reorder).before(EguiPreUpdateSet::BeginPass));
}

fn enlarge(mut window: Single<&mut Window>) {
    window.resolution.set_physical_resolution(1920, 1080);
    window.present_mode = PresentMode::AutoNoVsync;
}

#[derive(Default)]
struct Run {
    started: Option<Instant>,
    /// sinew's own work in each frame.
    costs: Vec<Duration>,
}

fn paint(
    (mut work, shown, mut spent): (ResMut<Work>, Res<Shown>, ResMut<Spent>),
    mut input: Single<&mut EguiInput, With<PrimaryEguiContext>>,
    adapter: Res<RenderAdapterInfo>,
    mut run: Local<Run>,
    mut redraws: MessageWriter<RequestRedraw>,
    mut exits: MessageWriter<AppExit>,
) {
    redraws.write(RequestRedraw);
    let cost = std::mem::take(&mut spent.0);
    let Some(picture) = shown.0.first().filter(|_| run.started.is_some() || work.is_settled()) else { return };
    let Some(started) = run.started else {
        work.perform(Verb::Play);
        return run.started = Some(Instant::now());
    };
    run.costs.push(cost);
    let frame = run.costs.len();
    if frame >= LEAST_FRAMES && started.elapsed() >= LENGTH {
        run.costs.sort();
        let milliseconds = |place: usize| run.costs[place].as_secs_f64() * 1e3;
        let changed = picture.weights.points_apart_from(&picture.subject.character.weights).count();
        let _ = crate::cli::say(&format!(
            "{:.1} frames a second on {}; sinew's own CPU time for a frame: median {:.1} ms, longest {:.1} ms; {changed} of {} points painted",
            frame as f64 / started.elapsed().as_secs_f64(),
            adapter.name,
            milliseconds(frame / 2),
            milliseconds(frame - 1),
            picture.weights.point_count(),
        ));
        exits.write(AppExit::Success);
    }
    let pos = picture.area.center() / picture.pixels_per_point
        + CIRCLE * egui::Vec2::angled(frame as f32 * RADIANS_PER_FRAME);
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    input.events.push(Event::PointerMoved(pos));
    if frame % FRAMES_PER_STROKE == 1 {
        input.events.extend([button(false), button(true)]);
    }
}
