//! Counts over the final weights. A click on a figure selects the points that it counts.

use egui::{Align2, FontId, Rect, Response, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};
use sinew::base::JointId;
use sinew::document::Command;
use sinew::document::command::{SelectInfluences, SelectMode, SelectWeight};
use sinew::weights::{JointUse, Statistics, WeightTable};

use super::side::ROW_HEIGHT;
use crate::ui::action::Action;
use crate::ui::editor::Editor;
use crate::ui::theme;
use crate::ui::widgets::{fitted_name, switch};

const FIGURE_WIDTH: f32 = 54.0;

#[derive(Default)]
pub struct StatisticsTab {
    pub counted: Statistics,
    pub of: Option<WeightTable>,
    only_unused: bool,
}

pub fn statistics(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    let (document, tab) = (&editor.document, &mut editor.side.statistics);
    let mode = if ui.input(|input| input.modifiers.shift) { SelectMode::Add } else { SelectMode::Replace };
    histogram(ui, &tab.counted.influences, mode, actions);
    let used = |joint: JointId| tab.counted.joints.get(joint.index()).copied().unwrap_or_default();
    let unused = document.character().skeleton.joint_ids().filter(|&joint| used(joint).points == 0).count();
    let joints: Vec<(JointId, JointUse)> = document
        .character()
        .skeleton
        .joints_in_order()
        .map(|joint| (joint, used(joint)))
        .filter(|(_, used)| !tab.only_unused || used.points == 0)
        .collect();
    ui.horizontal(|ui| {
        tab.only_unused ^= switch(ui, &format!("{unused} unused"), tab.only_unused)
            .on_hover_text("List only the bones that move no point")
            .clicked();
        for (text, area) in ["Points", "Largest"].into_iter().zip(figure_areas(ui.available_rect_before_wrap())) {
            ui.painter().text(
                area.right_center() - vec2(5.0, 0.0),
                Align2::RIGHT_CENTER,
                text,
                FontId::proportional(12.0),
                theme::MUTED,
            );
        }
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt("statistics").auto_shrink(false).min_scrolled_height(0.0).show_rows(
        ui,
        ROW_HEIGHT,
        joints.len(),
        |ui, range| {
            joints[range].iter().for_each(|&(joint, used)| row(ui, editor, joint, used, mode, actions));
        },
    );
}

fn histogram(ui: &mut Ui, counts: &[usize], mode: SelectMode, actions: &mut Vec<Action>) {
    ui.small(egui::RichText::new("Points by how many bones they follow").color(theme::MUTED));
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 72.0), Sense::hover());
    let (width, most) = (area.width() / counts.len().max(5) as f32, counts.iter().copied().max().unwrap_or(0).max(1));
    for (count, &points) in counts.iter().enumerate() {
        let column = Rect::from_min_size(area.min + vec2(width * count as f32, 0.0), vec2(width, area.height()));
        let response = clickable(ui, column, &format!("{points} points follow {count} bones"));
        let (floor, height) =
            (column.bottom() - 16.0, if points == 0 { 0.0 } else { (40.0 * points as f32 / most as f32).max(2.0) });
        let bar = Rect::from_x_y_ranges(column.x_range().shrink(3.0), floor - height..=floor);
        ui.painter().rect_filled(bar, 2, theme::colour(theme::INFLUENCE_COLOURS[count.min(5)]));
        let figure = if width < 36.0 && points >= 1000 { format!("{}k", points / 1000) } else { points.to_string() };
        ui.painter().text(bar.center_top(), Align2::CENTER_BOTTOM, figure, FontId::proportional(11.0), theme::TEXT);
        ui.painter().text(
            column.center_bottom(),
            Align2::CENTER_BOTTOM,
            count,
            FontId::proportional(12.0),
            theme::MUTED,
        );
        actions.extend(
            response.clicked().then_some(Action::Apply(Command::SelectInfluences(SelectInfluences { count, mode }))),
        );
    }
}

fn figure_areas(row: Rect) -> [Rect; 2] {
    [2.0, 1.0].map(|place| {
        Rect::from_min_size(
            [row.right() - 6.0 - place * FIGURE_WIDTH, row.top()].into(),
            vec2(FIGURE_WIDTH, row.height()),
        )
    })
}

fn clickable(ui: &Ui, area: Rect, name: &str) -> Response {
    let response = ui.interact(area, ui.id().with(name), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
    if response.hovered() {
        ui.painter().rect_filled(area, theme::RADIUS, theme::HOVERED);
    }
    response.on_hover_text(format!("{name}\nClick to select them; Shift adds"))
}

fn row(ui: &mut Ui, editor: &Editor, joint: JointId, used: JointUse, mode: SelectMode, actions: &mut Vec<Action>) {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let (name, is_active, figures) = (editor.joint_name(joint), editor.active == Some(joint), figure_areas(area));
    if is_active || response.contains_pointer() {
        ui.painter().rect_filled(area, theme::RADIUS, if is_active { theme::ACCENT_GROUND } else { theme::CONTROL });
    }
    let colour = if is_active {
        theme::ACCENT
    } else if used.points == 0 {
        theme::FAINT
    } else {
        theme::TEXT
    };
    fitted_name(ui, area.with_min_x(area.left() + 6.0).with_max_x(figures[0].left()), &name, colour);
    actions.extend(response.on_hover_text(&name).clicked().then_some(Action::Activate(joint)));
    if used.points == 0 {
        return;
    }
    let cells = [
        (used.points.to_string(), format!("The {} points that {name} moves", used.points), None),
        (format!("{:.2}", used.largest), format!("Where {name} is strongest"), Some(used.largest.min(1.0))),
    ];
    for ((figure, meaning, min), area) in cells.into_iter().zip(figures) {
        if clickable(ui, area, &meaning).clicked() {
            actions.extend([
                Action::Activate(joint),
                Action::Apply(Command::SelectWeight(SelectWeight { joint: name.clone(), min, max: 1.0, mode })),
            ]);
        }
        ui.painter().text(
            area.right_center() - vec2(5.0, 0.0),
            Align2::RIGHT_CENTER,
            figure,
            FontId::monospace(11.5),
            colour,
        );
    }
}
