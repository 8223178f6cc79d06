//! The Review tab, notes, and before and after.

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use serde_json::json;
use sinew::document::{ClipId, Playhead, Script};
use sinew::review::Severity;

use super::Window;
use super::files::{painted, type_path};
use crate::ui::Verb;

impl Window {
    pub(super) fn finish_checks(&mut self) {
        self.finish_jobs();
        while !(self.editor().review.checks.is_current(self.document()) && self.workspace().is_settled()) {
            std::thread::yield_now();
            self.0.step();
        }
        self.settle();
    }

    fn errors(&mut self) -> usize {
        self.finish_checks();
        self.editor().review.checks.open(Severity::Error)
    }

    fn write(&mut self, question: &str, words: &str) {
        self.0.get_by_role_and_label(Role::TextInput, question).type_text(words);
        self.press(Modifiers::NONE, Key::Enter);
        self.finish_jobs();
    }
}

/// With a dab of the left hand on the right shin, and that finding's id.
fn with_stray() -> (Window, String) {
    let mut window = Window::new();
    assert_eq!(window.errors(), 0);
    let [knee, ankle] = window.editor().bone(window.joint("shin.R"));
    let steps = json!([{"op": "options", "symmetry": false},
        {"op": "draw", "joint": "hand.L", "weight": 0.6, "radius": 0.04, "points": [knee.midpoint(ankle)]}]);
    let script = Script::parse(json!({"version": 1, "steps": steps}).to_string().as_bytes()).unwrap();
    script.run(&mut window.workspace().editor.as_mut().unwrap().document).unwrap();
    assert_eq!(window.errors(), 1);
    let id = window.editor().review.checks.findings[0].id.clone();
    (window, id)
}

#[test]
fn a_finding_appears_by_itself_is_shown_by_a_click_and_is_repaired_on_a_layer_after_a_preview() {
    let (mut window, id) = with_stray();
    window.click("Review");
    assert!(window.says("on the right shin follow hand.L"));
    let far = window.editor().viewpoint.goal.distance;
    window.click(&format!("Show {id}"));
    let (editor, finding) = (window.editor(), &window.editor().review.checks.findings[0]);
    let selected = Vec::from_iter(editor.document.selection().unwrap().table().filled_points());
    assert_eq!((editor.active, &selected), (finding.joint, &finding.points));
    assert_eq!(
        window.document().playhead(),
        Playhead::At(ClipId::RangeOfMotion, finding.moment.as_ref().unwrap().time)
    );
    assert!(editor.viewpoint.goal.distance < far);

    let faulty = window.document().weights().clone();
    window.click("Repair");
    window.finish_jobs();
    assert!(window.picture().weights != faulty);
    window.click("Cancel");
    assert!(window.picture().weights == faulty);
    window.click("Repair errors");
    window.finish_jobs();
    window.click("Apply");
    assert_eq!((window.errors(), window.document().layers().active_layer().name.as_str()), (0, "Fix"));
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.errors(), 1);
}

#[test]
fn an_export_warns_of_an_open_error_but_not_of_a_waived_one() {
    let (folder, (mut window, _)) = (tempfile::tempdir().unwrap(), with_stray());
    window.press(Modifiers::COMMAND, Key::E);
    type_path(&mut window, &folder.path().join("out.glb"));
    window.finish_checks();
    assert!(window.says("Exported with 1 open error."));
    window.press(Modifiers::NONE, Key::PageDown);
    window.click("Waive…");
    window.write("Why may it stay?", "a leash");
    assert!(window.errors() == 0 && window.says("Waived: a leash"));
    window.press(Modifiers::COMMAND, Key::E);
    window.finish_checks();
    assert!(!window.says("Exported with"));
}

#[test]
fn a_note_is_pinned_to_the_frame_on_show_and_leads_back_to_it() {
    let mut window = Window::new();
    let frame = Playhead::At(ClipId::RangeOfMotion, 0.5);
    window.workspace().editor.as_mut().unwrap().document.seek(frame);
    window.press(Modifiers::NONE, Key::O);
    window.drag(Modifiers::NONE, &[window.on_bone("thigh.L", 0.5)]);
    window.write("What should be looked at here?", "dents");
    assert_eq!(window.document().notes()[0].joint.as_deref(), Some("thigh.L"));
    window.press(Modifiers::NONE, Key::ArrowRight);
    window.click("Show note 1");
    assert_eq!((window.document().playhead(), window.editor().active), (frame, Some(window.joint("thigh.L"))));
    window.click("Resolve");
    assert!(window.document().notes()[0].resolved);
}

#[test]
fn earlier_weights_show_by_a_flip_or_beside_the_present_ones() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), painted());
    let (original, now) = (window.document().character().weights.clone(), window.document().weights().clone());
    window.press(Modifiers::NONE, Key::Y);
    assert!(window.picture().weights == original && window.picture().compared == now);
    window.press(Modifiers::SHIFT, Key::Y);
    let [right, left] = window.0.state().pictures.as_slice() else { panic!("not two panes") };
    assert!(right.weights == now && left.weights == original && left.area.right() == right.area.left());
    let spot = left.area.center();
    window.drag(Modifiers::NONE, &[spot]);
    assert!(*window.document().weights() == now);

    window.document().snapshot().export(&folder.path().join("other.glb")).unwrap();
    window.workspace().perform(Verb::CompareWithFile);
    window.settle();
    type_path(&mut window, &folder.path().join("other.glb"));
    assert!(sinew::review::Difference::between(&window.picture().compared, &now).amounts.is_zero());
}

#[test]
fn the_report_holds_the_findings_and_what_changed_since_the_original() {
    let (folder, (mut window, id)) = (tempfile::tempdir().unwrap(), with_stray());
    window.click("Review");
    window.click("Report…");
    type_path(&mut window, &folder.path().join("handoff"));
    let html = std::fs::read_to_string(folder.path().join("handoff.html")).unwrap();
    assert!(html.contains(&id) && html.contains("Since the original") && window.says("failed, 1 error"));
}
