//! The viewport: what the pointer does in it, and what is drawn over the character.

mod before;
mod bones;
mod brush;
mod drag;
mod gizmo;
mod gradient;
mod input;
mod legend;
mod overlay;
mod panes;
mod pins;
mod retargeting;
mod rotate;
mod select;
mod skeleton;
mod translate;

use egui::{Modifiers, Pos2, Rect, Ui};
use glam::{Mat4, Vec3};
use sinew::document::Command;
use sinew::surface::Hit;

pub use drag::perform;
pub use input::take_input;

use super::camera::Camera;
use super::comparison::Shown;
use super::dialogs::Dialog;
use super::editor::Editor;
use super::settings::{Settings, Tool};
use super::{Picture, Workspace};
use drag::Drag;

#[derive(Default)]
pub struct Pointer {
    /// Where it is, whether over the viewport or not.
    spot: Pos2,
    is_over: bool,
    modifiers: Modifiers,
    /// None for a mouse.
    pressure: Option<f32>,
    /// The surface under it.
    pub hit: Option<Hit>,
    drag: Option<Drag>,
    gizmo: gizmo::Rings,
    /// The viewport's place in the last frame.
    area: Option<Rect>,
    /// Which of the skeleton editor's two views it works in.
    pane: usize,
    /// Whether the key that shows the bind pose is down.
    peeks: bool,
}

impl Pointer {
    pub fn is_idle(&self) -> bool {
        self.drag.is_none()
    }

    /// Whether the drag changes the document, and not only the view.
    pub fn is_editing(&self) -> bool {
        matches!(
            self.drag,
            Some(Drag::Stroke(_) | Drag::Gradient(_) | Drag::Gizmo | Drag::Rotate(_) | Drag::Translate(_))
        )
    }

    pub fn hint(&self, settings: &Settings) -> &'static str {
        match (&self.drag, settings.tool) {
            (Some(Drag::Rotate(_) | Drag::Translate(_)), _) => {
                "X, Y or Z keeps to the bone's axis · Click confirms · Esc cancels"
            }
            (Some(Drag::Adjust(held)), _) if held.grip != brush::Grip::Free => "Hold the key, and drag sideways",
            (Some(Drag::Adjust(_)), _) => "Move sideways · Click confirms · Esc cancels",
            (Some(Drag::Stroke(_) | Drag::Gradient(_) | Drag::Gizmo | Drag::Outline(_)), _) => "Esc cancels",
            (Some(Drag::Joint(_)), _) => "Esc cancels",
            (_, Tool::Skeleton) => "Drag a joint · Ctrl-drag draws a bone · Ctrl-click adds the next · Right drag pans",
            (_, Tool::Draw) => "Ctrl inverts · Shift blurs · Ctrl-click picks a bone · Space plays",
            (_, Tool::Blur) => "Drag to soften · Ctrl-click picks a bone · Space plays",
            (_, Tool::Gradient) => "Drag from full to none · Ctrl inverts · Ctrl-click picks a bone",
            (_, Tool::Erase) => "Drag to reveal what lies below the layer",
            (_, Tool::Sharpen) => "Drag to narrow a blend · Shift blurs · Ctrl-click picks a bone",
            (_, Tool::Select) if settings.is_brush() => "Drag to select · Ctrl deselects · Alt+A selects none",
            (_, Tool::Select) => "Click or drag · Shift adds · Ctrl deselects · Alt+A selects none",
            (_, Tool::Sample) => "Click the skin to take its weight",
            (_, Tool::Note) => "Click the skin to add a note · Click a pin to go to its frame",
            (_, Tool::Pose) => "Click a bone, then drag a ring or an arrow",
        }
    }
}

pub fn show(ui: &Ui, workspace: &mut Workspace, whole: Rect) -> Vec<Picture> {
    let (Some(editor), settings) = (workspace.editor.as_mut(), &mut workspace.settings) else { return Vec::new() };
    editor.document.peek_at_bind_pose(editor.pointer.peeks || settings.tool == Tool::Skeleton);
    if editor.viewpoint.shown != editor.viewpoint.goal {
        ui.ctx().request_repaint();
    }
    if editor.retargeting.is_some() {
        return retargeting::show(ui, editor, whole);
    }
    if settings.tool == Tool::Skeleton {
        return skeleton::show(ui, editor, settings, whole);
    }
    // A stroke must be seen.
    if editor.pointer.is_editing() && editor.comparison.shown == Shown::Before {
        editor.comparison.shown = Shown::After;
    }
    let area = panes::live_area(editor, whole);
    let camera = editor.viewpoint.camera(area);
    let hit = (editor.pointer.is_over && area.contains(editor.pointer.spot))
        .then(|| editor.document.canvas_surface().pick(&camera.ray(editor.pointer.spot)))
        .flatten();
    // The status line was drawn before this was known.
    if std::mem::replace(&mut editor.pointer.hit, hit).map(|old| old.position) != hit.map(|new| new.position)
        || editor.viewpoint.shown != editor.viewpoint.goal
    {
        ui.ctx().request_repaint();
    }
    let painter = ui.painter_at(area);
    let offered = drag::offered_joint(editor, settings, &camera);
    if settings.bones || settings.tool == Tool::Pose || editor.pointer.modifiers.command && editor.pointer.is_over {
        bones::draw(&painter, editor, &camera, offered);
    }
    select::dots(&painter, editor, &camera);
    if settings.tool == Tool::Pose {
        editor.pointer.gizmo.moves = settings.pose_moves;
        gizmo::draw(&painter, editor, &camera);
    }
    let rings = if offered.is_none() { brush::rings(editor, settings, &camera) } else { [None; 2] };
    overlay::cursor(&painter, editor, settings, &camera, offered, rings[0].is_some());
    let draft = match &workspace.dialog {
        Some(Dialog::Words { command: Command::AddNote(note), .. }) => note.point,
        _ => None,
    };
    pins::draw(&painter, editor, &camera, draft);
    let painter = ui.painter_at(whole);
    overlay::captions(&painter, editor, settings);
    overlay::view_controls(ui.ctx(), area, settings);
    legend::draw(&painter, settings);

    let document = &editor.document;
    let now = Picture {
        compared: editor.comparison.weights(document.subject()).clone(),
        covered: editor.review.checks.covered().cloned(),
        selection: document.selection().cloned(),
        unsure: document.unsure().cloned(),
        textures: editor.textures.clone(),
        scene_from_floor: floor(editor, &camera),
        active: offered.or(editor.active),
        twin: editor.mirrored_joint().filter(|_| offered.is_none()),
        shading: settings.shading,
        zero_is_black: settings.zero_is_black,
        dual_quaternions: settings.dual_quaternions,
        wireframe: settings.wireframe,
        rings,
        ..Picture::plain(document, &camera, ui.pixels_per_point())
    };
    before::pictures(&painter, editor, whole, now)
}

/// Seen from below, the floor would only be in the way.
fn floor(editor: &Editor, camera: &Camera) -> Option<Mat4> {
    let viewpoint = &editor.viewpoint;
    let centre = viewpoint.scene_from_upright.inverse() * editor.document.character().surface.bounds.centre();
    let place = viewpoint.scene_from_upright * centre.with_y(viewpoint.floor);
    let is_above = (viewpoint.scene_from_upright.inverse() * camera.eye()).y > viewpoint.floor;
    is_above.then(|| {
        Mat4::from_scale_rotation_translation(Vec3::splat(0.6 * viewpoint.size), viewpoint.scene_from_upright, place)
    })
}
