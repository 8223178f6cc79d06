//! Selecting by a click, a box or a lasso, and the dots on selected points.

use egui::{Color32, Modifiers, Painter, Pos2, Rect, Shape};
use sinew::base::PointId;
use sinew::document::Command;
use sinew::document::command::{SelectAt, SelectLasso, SelectMode};

use super::drag::CLICK_SLACK;
use crate::ui::camera::Camera;
use crate::ui::editor::Editor;
use crate::ui::settings::{SelectSettings, SelectShape};
use crate::ui::theme;

/// With more points than this, the veil over the rest shows the selection well enough.
const MOST_DOTS: usize = 300;

pub struct Outline {
    path: Vec<Pos2>,
    is_box: bool,
    mode: SelectMode,
}

impl Outline {
    pub fn new(start: Pos2, settings: &SelectSettings, modifiers: Modifiers) -> Self {
        let mode = if modifiers.command {
            SelectMode::Subtract
        } else if modifiers.shift {
            SelectMode::Add
        } else {
            SelectMode::Replace
        };
        Self { path: vec![start], is_box: settings.shape == SelectShape::Box, mode }
    }

    pub fn extend(&mut self, spot: Pos2) {
        if self.is_box && self.path.len() > 1 {
            self.path[1] = spot;
        } else if self.path.last().is_none_or(|last| last.distance(spot) > CLICK_SLACK) {
            self.path.push(spot);
        }
    }

    fn corners(&self) -> Vec<Pos2> {
        match self.path[..] {
            [from, to] if self.is_box => {
                let area = Rect::from_two_pos(from, to);
                vec![area.left_top(), area.right_top(), area.right_bottom(), area.left_bottom()]
            }
            _ => self.path.clone(),
        }
    }

    /// A click beside the character selects nothing.
    pub fn command(&self, editor: &Editor, settings: &SelectSettings, camera: &Camera) -> Option<Command> {
        let (corners, view, posed) = (self.corners(), camera.view(), editor.document.posed());
        if corners.len() < 3 {
            return match posed.pick(&camera.ray(self.path[0])).filter(|hit| posed.surface.part(hit.part).is_skinned) {
                Some(hit) => {
                    Some(Command::SelectAt(SelectAt { point: hit.position, extent: settings.extent, mode: self.mode }))
                }
                None => (self.mode == SelectMode::Replace && editor.document.selection().is_some())
                    .then_some(Command::SelectNone {}),
            };
        }
        // What lies under a panel is out of sight, and out of reach.
        let points = corners.into_iter().map(|spot| camera.unproject(camera.area.clamp(spot), camera.focus)).collect();
        Some(Command::SelectLasso(SelectLasso {
            points,
            view: Some(view.direction),
            eye: view.eye,
            through: settings.through,
            mode: self.mode,
        }))
    }

    pub fn draw(&self, painter: &Painter) {
        let closed: Vec<Pos2> = self.corners().into_iter().chain(self.corners().first().copied()).collect();
        painter.line(closed.clone(), (1.5, Color32::from_black_alpha(160)));
        painter.extend(Shape::dashed_line(&closed, (1.5, Color32::WHITE), 5.0, 4.0));
    }
}

/// Marks a few selected points, dimly where they are out of sight, and the one whose row in the table is hovered.
pub fn dots(painter: &Painter, editor: &Editor, camera: &Camera) {
    let (posed, Some(selection)) = (editor.document.posed(), editor.document.selection()) else { return };
    let seen = |point: PointId| {
        let place = posed.position(point, posed.surface.parts_at(point).next()?);
        let spot = camera.project(place)?;
        let is_covered = posed
            .pick(&camera.ray(spot))
            .is_some_and(|hit| (place - hit.position).dot(camera.forward()) > 3.0 * camera.point_length(place));
        Some((spot, is_covered))
    };
    let few = (selection.count() <= MOST_DOTS).then(|| selection.table().filled_points());
    for (spot, is_covered) in few.into_iter().flatten().filter_map(seen) {
        match is_covered {
            true => painter.circle_filled(spot, 1.5, theme::ACCENT.gamma_multiply(0.4)),
            false => painter.circle(spot, 2.5, theme::ACCENT, (1.0, Color32::from_black_alpha(170))),
        };
    }
    if let Some((spot, _)) = editor.table.hovered.filter(|&point| selection.get(point) > 0.0).and_then(seen) {
        painter.circle(spot, 5.0, Color32::WHITE, (1.5, Color32::BLACK));
    }
}
