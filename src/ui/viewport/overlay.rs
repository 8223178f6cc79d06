//! What floats over the character: the cursor, the captions and the view's controls.

use egui::{Align2, Area, Color32, Context, FontId, Frame, Id, Painter, Pos2, Rect, Shape, vec2};
use sinew::base::{JointId, counted};
use sinew::document::{ClipId, Playhead};
use sinew::paint::Shape as GradientShape;

use super::brush::{self, Adjustment};
use super::drag::Drag;
use crate::ui::camera::Camera;
use crate::ui::editor::Editor;
use crate::ui::settings::{SHADINGS, Settings, Shading, Tool};
use crate::ui::theme;
use crate::ui::verbs::{Setting, Verb};
use crate::ui::widgets::{Tip, choice, switch};

pub const MARGIN: f32 = 14.0;

pub fn cursor(
    painter: &Painter,
    editor: &Editor,
    settings: &Settings,
    camera: &Camera,
    offered: Option<JointId>,
    has_ring: bool,
) {
    let (spot, line) = (editor.pointer.spot, (1.5, Color32::WHITE));
    match &editor.pointer.drag {
        Some(Drag::Gradient(gradient)) => {
            painter.line_segment([gradient.start, gradient.end], line);
            painter.circle_filled(gradient.start, 4.0, Color32::WHITE);
            painter.circle_stroke(gradient.end, 4.0, line);
            if settings.gradient.shape == GradientShape::Radial {
                painter.circle_stroke(
                    gradient.start,
                    gradient.start.distance(gradient.end),
                    (1.0, Color32::from_white_alpha(140)),
                );
            }
        }
        Some(Drag::Rotate(rotation)) => {
            let pivot = camera.project(rotation.pivot).filter(|pivot| camera.area.expand(2000.0).contains(*pivot));
            painter.extend(
                pivot.into_iter().flat_map(|pivot| Shape::dashed_line(&[pivot, spot], (1.0, Color32::WHITE), 5.0, 4.0)),
            );
            tag(
                painter,
                spot,
                &format!(
                    "{:.0}°{}",
                    rotation.degrees,
                    rotation.axis.map_or("", |axis| [" about X", " about Y", " about Z"][axis])
                ),
            );
        }
        Some(Drag::Translate(translation)) => tag(
            painter,
            spot,
            &format!(
                "{:.3}{}",
                translation.offset.length(),
                translation.axis.map_or("", |axis| [" along X", " along Y", " along Z"][axis])
            ),
        ),
        Some(Drag::Outline(outline)) => outline.draw(painter),
        Some(Drag::Adjust(adjustment)) => {
            let value = Adjustment::value_of(adjustment.setting, settings);
            painter.circle_stroke(adjustment.start, settings.radius, line);
            let text = match adjustment.setting {
                Setting::Radius => format!("Radius {value:.0}"),
                Setting::Strength => format!("Strength {value:.2}"),
                Setting::Weight => format!("Weight {value:.2}"),
            };
            tag(painter, spot, &text);
        }
        _ => match offered {
            Some(joint) => tag(painter, spot, &editor.joint_name(joint)),
            None if brush::is_shown(editor, settings) => {
                // Where the surface ends, so does the ring on it; this faint one keeps its outline.
                painter.circle_stroke(
                    spot,
                    settings.radius,
                    (1.0, Color32::from_white_alpha(if has_ring { 130 } else { 220 })),
                );
            }
            None if matches!(settings.tool, Tool::Select | Tool::Note) => {}
            None => return,
        },
    }
    if editor.pointer.is_over {
        painter.ctx().set_cursor_icon(if offered.is_some() {
            egui::CursorIcon::PointingHand
        } else {
            egui::CursorIcon::Crosshair
        });
    }
}

pub fn tag(painter: &Painter, spot: Pos2, text: &str) {
    let galley = painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.0), theme::TEXT);
    let corner = spot + vec2(18.0, 14.0);
    painter.rect_filled(
        Rect::from_min_size(corner, galley.size()).expand2(vec2(6.0, 3.0)),
        theme::RADIUS,
        theme::SCRIM,
    );
    painter.galley(corner, galley, theme::TEXT);
}

/// The active joint's name, and below it what else bears on the picture.
pub fn captions(painter: &Painter, editor: &Editor, settings: &Settings) {
    let document = &editor.document;
    let ground = painter.add(Shape::Noop);
    let mut written = Rect::from_pos(painter.clip_rect().left_top() + vec2(MARGIN + 5.0, MARGIN + 1.0));
    let mut line = |text: String, size: f32, colour: Color32| {
        written |=
            painter.text(written.left_bottom(), Align2::LEFT_TOP, text.trim_end(), FontId::proportional(size), colour);
    };
    if let Some(joint) = editor.active {
        let lock = if document.rules().is_locked(joint) { egui_phosphor::regular::LOCK_SIMPLE } else { "" };
        line(format!("{} {lock}", editor.joint_name(joint)), 16.0, Color32::WHITE);
    }
    let soft = Color32::from_gray(196);
    if let Playhead::At(ClipId::RangeOfMotion, time) = document.playhead()
        && let Some((segment, extreme)) = document.anatomy().range_of_motion.at(time).filter(|_| time > 0.0)
    {
        line(format!("{}: {}", segment.label, extreme.label), 13.0, soft);
    }
    if document.layers().layers().len() > 1 {
        let what = if editor.paints_mask(settings) { "the mask of " } else { "" };
        line(format!("painting {what}{}", document.layers().active_layer().name), 13.0, soft);
    }
    match editor.selected_count() {
        0 => {}
        count => line(format!("{} selected", counted(count, "point")), 13.0, soft),
    }
    if document.hidden().is_some() {
        line(format!("partly hidden: {} shows all", Verb::ShowAll.keys(painter.ctx())), 13.0, soft);
    }
    if document.is_posed_by_hand() {
        line("posed by hand".to_owned(), 13.0, soft);
    }
    if settings.dual_quaternions {
        line("dual quaternions: a preview, which glTF cannot hold".to_owned(), 13.0, theme::ACCENT);
    }
    if settings.shading == Shading::Difference {
        line(format!("against {}", editor.comparison.name()), 13.0, soft);
    }
    if settings.shading == Shading::Textured {
        editor.texture_warnings.iter().take(3).for_each(|warning| line(warning.clone(), 13.0, theme::ACCENT));
    }
    if written.is_positive() {
        painter.set(ground, scrim(written));
    }
}

/// Keeps text readable over the character.
pub fn scrim(behind: Rect) -> Shape {
    Shape::rect_filled(behind.expand2(vec2(9.0, 5.0)), 7, theme::SCRIM)
}

pub fn view_controls(context: &Context, area: Rect, settings: &mut Settings) {
    let corner = area.right_top() + vec2(-MARGIN, MARGIN) + vec2(4.0, -4.0);
    Area::new(Id::new("view controls")).pivot(Align2::RIGHT_TOP).fixed_pos(corner).fade_in(false).show(context, |ui| {
        Frame::new().fill(theme::SCRIM).corner_radius(7).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.horizontal(|ui| {
                choice(ui, "Shading", &mut settings.shading, &SHADINGS);
                settings.wireframe ^=
                    switch(ui, "Wire", settings.wireframe).tip("Show the edges", Some(Verb::ToggleWireframe)).clicked();
                let bones = switch(ui, "Bones", settings.bones).tip("Show the bones", Some(Verb::ToggleBones));
                bones.widget_info(|| {
                    egui::WidgetInfo::selected(egui::WidgetType::Button, true, settings.bones, "Bones overlay")
                });
                settings.bones ^= bones.clicked();
            });
        });
    });
}
