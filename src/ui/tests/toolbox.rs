//! Selecting, the table, hiding, and the whole-mesh tools' cards.

use egui::{Event, Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use sinew::base::PointId;
use sinew::document::{ClipId, Command, Playhead};
use sinew::weights::row;

use super::Window;

const NONE: Modifiers = Modifiers::NONE;

impl Window {
    fn selected(&self) -> Vec<PointId> {
        self.document().selection().iter().flat_map(|selection| selection.table().filled_points()).collect()
    }

    fn weight(&self, point: PointId, joint: &str) -> f32 {
        row::weight(self.document().weights().row(point), self.joint(joint))
    }

    /// With Mirror X off and the Select tool in hand.
    fn selecting() -> Self {
        let mut window = Self::new();
        [Key::M, Key::S].into_iter().for_each(|key| window.press(NONE, key));
        window
    }

    fn lasso(&mut self, modifiers: Modifiers, centre: Pos2, radius: f32) {
        let path: Vec<Pos2> = (0..24).map(|step| centre + radius * egui::Vec2::angled(step as f32 * 0.26)).collect();
        self.drag(modifiers, &path);
    }

    pub(super) fn enter(&mut self, text: &str) {
        self.send([Event::Text(text.to_owned())]);
        self.press(NONE, Key::Enter);
    }

    pub(super) fn open_tool(&mut self, label: &str) {
        self.click("Weights");
        self.click(label);
        self.finish_jobs();
    }
}

#[test]
fn a_lasso_takes_the_front_or_goes_through_and_shift_and_ctrl_add_and_subtract() {
    let mut window = Window::selecting();
    window.click("Lasso");
    let [knee, elbow] = [window.on_bone("shin.L", 0.0), window.on_bone("forearm.R", 0.0)];
    window.lasso(NONE, knee, 28.0);
    let (front, pivot) = (window.selected(), window.editor().bone(window.joint("shin.L"))[0]);
    let offsets = |window: &Window| {
        window
            .selected()
            .iter()
            .map(|&point| window.document().character().surface.position(point) - pivot)
            .collect::<Vec<_>>()
    };
    assert!(front.len() > 20 && offsets(&window).iter().all(|offset| offset.length() < 0.15 && offset.z > -0.035));
    assert!(window.picture().selection.is_some());

    window.lasso(Modifiers::SHIFT, elbow, 28.0);
    assert!(window.selected().len() > front.len() + 20);
    window.lasso(Modifiers::COMMAND, elbow, 40.0);
    assert_eq!(window.selected(), front);
    window.click("Through");
    window.lasso(NONE, knee, 28.0);
    assert!(offsets(&window).iter().any(|offset| offset.z < -0.035));
    window.drag(NONE, &[egui::pos2(150.0, 500.0)]);
    assert!(window.selected().is_empty());
}

#[test]
fn the_table_takes_typed_values_and_edits_whole_columns() {
    let mut window = Window::selecting();
    let forearm = window.on_bone("forearm.L", 0.4);
    window.drag(NONE, &[forearm - vec2(6.0, 6.0), forearm + vec2(6.0, 6.0)]);
    window.press(NONE, Key::V);
    let surface = &window.document().character().surface;
    let mut rows: Vec<(usize, PointId)> =
        window.selected().into_iter().map(|point| (surface.vertex_of(point).unwrap().index, point)).collect();
    rows.sort_unstable();
    window.click(&format!("forearm.L at {}: 1.000", rows[0].0));
    window.enter("0,25");
    window.enter("-10%");
    window.enter("much");
    assert!(window.says("'much' is not a weight"));
    window.press(NONE, Key::Escape);
    assert_eq!([0, 1, 2].map(|row| window.weight(rows[row].1, "forearm.L")), [0.25, 0.9, 1.0]);
    assert!(rows.iter().all(|row| (row::sum(window.document().weights().row(row.1)) - 1.0).abs() < 1e-6));

    window.click("Subtract");
    assert!(
        (window.weight(rows[0].1, "forearm.L") - 0.15).abs() < 1e-6
            && window.says(&format!("{} points changed", rows.len()))
    );
    window.click("Remove");
    assert!(rows.iter().all(|row| window.weight(row.1, "forearm.L") == 0.0));
    window.press(Modifiers::COMMAND, Key::Z);
    assert!((window.weight(rows[2].1, "forearm.L") - 0.9).abs() < 1e-6);
}

#[test]
fn the_table_lays_out_only_the_rows_in_view() {
    let mut window = Window::new();
    [Key::A, Key::V].into_iter().for_each(|key| window.press(NONE, key));
    let cells = window.0.query_all_by_label_contains(" at ").count();
    assert!(window.selected().len() > 10_000 && (20..150).contains(&cells), "{cells}");
}

#[test]
fn isolating_keeps_the_brush_from_the_rest_until_all_is_shown() {
    let mut window = Window::selecting();
    let [chest, knee] = [window.on_bone("chest", 0.5), window.on_bone("shin.L", 0.0)];
    window.drag(NONE, &[knee - vec2(30.0, 30.0), knee + vec2(30.0, 30.0)]);
    window.press(Modifiers::SHIFT, Key::H);
    window.press(Modifiers::ALT, Key::A);
    window.press(NONE, Key::D);
    window.drag(NONE, &[chest]);
    assert!(window.picture().hidden.is_some() && !window.document().has_unsaved_work());
    window.drag(NONE, &[knee]);
    assert!(window.document().has_unsaved_work());
    window.press(Modifiers::ALT, Key::H);
    window.send([Event::PointerMoved(chest)]);
    assert!(window.picture().hidden.is_none() && window.editor().pointer.hit.is_some());
}

#[test]
fn a_tool_previews_while_playing_and_is_one_undo_step_or_none() {
    let mut window = Window::new();
    window.press(NONE, Key::Space);
    window.open_tool("Limb blend…");
    let narrow = window.document().weights().clone();
    assert!(
        window.says("points changed") && window.document().has_unsaved_work() && window.editor().playback.is_playing
    );
    let width = window
        .0
        .query_all_by_role(egui::accesskit::Role::SpinButton)
        .find(|field| field.value().is_some_and(|text| text.starts_with("Width")))
        .unwrap()
        .rect()
        .center();
    window.send([Event::PointerMoved(width), super::button(width, true, NONE)]);
    (1..4).for_each(|step| window.send([Event::PointerMoved(width + vec2(15.0 * step as f32, 0.0))]));
    window.finish_jobs();
    assert!(*window.document().weights() != narrow, "it follows the drag");
    window.send([super::button(width + vec2(45.0, 0.0), false, NONE)]);
    window.press(NONE, Key::Escape);
    assert!(!window.document().has_unsaved_work() && window.document().undo_label().is_none());

    // An edit made meanwhile goes beneath the tool, which is tried again.
    window.open_tool("Smooth…");
    window.press(Modifiers::SHIFT, Key::N);
    window.finish_jobs();
    window.click("Apply");
    window.finish_jobs();
    let layers = window.document().layers().layers();
    assert!(layers[0].rows == window.document().character().weights && layers[1].rows.filled_points().count() > 1000);
    assert!(window.says("Smooth: ") && window.editor().form.is_none());
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.document().undo_label(), Some("Add layer"));
}

#[test]
fn every_tools_first_settings_are_sound() {
    let mut window = Window::new();
    for label in [
        "Flood…",
        "Clean…",
        "Mirror…",
        "Move or swap weights…",
        "Merge by distance…",
        "Part touching pieces…",
        "Rigid to one bone…",
        "Rigid, piece by piece…",
        "Weight by distance…",
        "Ramp along a chain…",
    ] {
        window.open_tool(label);
        assert!(
            matches!(window.editor().form.as_ref().unwrap().tried, Some((_, Ok(_)))) && window.says("changed"),
            "{label}"
        );
    }
    window.click("Cancel");
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn a_figure_of_the_statistics_selects_its_points() {
    let mut window = Window::new();
    window.click("Stats");
    let counted = window.document().statistics();
    window.click(&format!("{} points follow 2 bones", counted.influences[2]));
    assert_eq!(window.selected().len(), counted.influences[2]);
    let on_spine = counted.joints[window.joint("spine").index()].points;
    window.click(&format!("The {on_spine} points that spine moves"));
    assert!(window.selected().len() == on_spine && window.editor().active_name().unwrap() == "spine");
}

#[test]
fn shift_r_moves_a_joint_and_the_pose_can_be_mirrored_and_keyed() {
    let mut window = Window::new();
    let [left, right] = ["forearm.L", "forearm.R"].map(|name| window.on_bone(name, 0.0));
    window.send([Event::PointerMoved(left)]);
    window.press(Modifiers::SHIFT, Key::R);
    window.send([Event::PointerMoved(left + vec2(30.0, -20.0))]);
    window.drag(NONE, &[left + vec2(30.0, -20.0)]);
    window.press(NONE, Key::P);
    window.click("Left to right");
    window.click("Key");
    assert!(window.on_bone("forearm.R", 0.0).distance(right + vec2(-30.0, -20.0)) < 1.0);
    assert_eq!(window.document().playhead(), Playhead::At(ClipId::Added(0), 1.0));
    window.click("Poses");
    window.click("Delete clip");
    assert!(window.on_bone("forearm.R", 0.0).distance(right) < 0.1);
}

#[test]
fn weights_go_out_and_come_back_through_the_file_menu() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::new());
    let (original, path) = (window.document().weights().clone(), folder.path().join("w.json"));
    for item in ["Export the weights alone…", "Import weights…"] {
        window.click("File");
        window.click(item);
        window.enter(path.to_str().unwrap());
        window.finish_jobs();
        if window.editor().form.is_none() {
            window.workspace().apply(&Command::Smooth(Default::default()));
        }
    }
    assert!(window.says("vertices matched"));
    window.press(NONE, Key::Enter);
    assert!(
        window.document().undo_label() == Some("Import weights")
            && window.document().weights().rows().zip(original.rows()).all(|(a, b)| row::difference(a, b) < 1e-5)
    );
}
