//! Notes, waivers, and comparing versions.

use serde_json::{Value, json};
use sinew::base::Progress;
use sinew::document::Document;
use sinew::review::Difference;

use super::{findings, sample_with_stray, sheet};
use crate::support::*;

#[test]
fn a_note_keeps_its_place_clip_and_frame_through_undo_saving_and_relinking() {
    let (folder, mut document) = (tempfile::tempdir().unwrap(), sheet(&[]).open());
    let pin = json!({"op": "add_note", "text": " too soft ", "point": [-0.74, 0.26, 0]});
    run(&mut document, json!([{"op": "pose", "clip": "ROM", "time": 0.25}, pin, {"op": "add_note", "text": "b"}]));
    run(&mut document, json!([{"op": "set_note", "note": 2, "resolved": true}, {"op": "delete_note", "note": 1}]));
    assert_eq!(Vec::from_iter(document.notes().iter().map(|note| (note.number, note.resolved))), [(2, true)]);
    undo(&mut document, 1);
    assert!(document.needs_project());
    let mut opened = reloaded(&document);
    assert_eq!(opened.notes(), document.notes());

    let denser = abc(&subdivided(&grid(8, 4)).split(), super::blended);
    std::fs::write(folder.path().join("b.glb"), denser.glb()).unwrap();
    run(&mut opened, json!([{"op": "relink", "file": folder.path().join("b.glb")}]));
    let note = &opened.notes()[0];
    assert_eq!(note.point(&opened.character().surface), Some(point_at(&opened, [-0.75, 0.25, 0.0])));
    assert_eq!((note.text.as_str(), note.joint.as_deref()), ("too soft", Some("A")));
    assert_eq!((note.clip.as_deref(), note.time), (Some("ROM"), 0.25));
    for (step, cause) in [
        (json!({"op": "add_note", "text": " "}), "cannot be empty"),
        (json!({"op": "delete_note", "note": 7}), "no note 7"),
        (json!({"op": "waive", "finding": "stray-0000"}), "reason"),
        (json!({"op": "waive", "finding": "stray-0000", "reason": "a"}), "stray-0000"),
    ] {
        let error = refused(&mut opened, json!([step]));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_waived_error_passes_the_check_is_spared_by_fix_and_stays_waived_as_it_grows() {
    let (folder, (mut document, hand)) = (tempfile::tempdir().unwrap(), sample_with_stray());
    let stray = findings(&document).remove(0);
    run(&mut document, json!([{"op": "waive", "finding": stray.id, "reason": "a <leash>"}]));
    document.snapshot().save(&folder.path().join("a.sinew")).unwrap();
    let output = sinew_line(folder.path(), "check a.sinew --json --junit a.xml");
    let line: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(output.status.success() && line["waived"][0]["reason"] == "a <leash>", "{line}");
    assert!(std::fs::read_to_string(folder.path().join("a.xml")).unwrap().contains("a &lt;leash&gt;\"/>"));
    assert_eq!(run(&mut document, json!([{"op": "fix"}])).changed_points, 0);

    let place = document.character().surface.position(stray.points[0]);
    run(&mut document, json!([{"op": "draw", "joint": hand, "weight": 0.6, "radius": 0.1, "points": [place]}]));
    let grown = findings(&document).into_iter().find(|finding| finding.points.contains(&stray.points[0])).unwrap();
    assert!(grown.id != stray.id && grown.waiver.is_some(), "{grown:?}");
    run(&mut document, json!([{"op": "waive", "finding": grown.id, "reason": null}]));
    assert!(document.waivers().is_empty() && run(&mut document, json!([{"op": "fix"}])).changed_points > 0);
}

#[test]
fn another_version_is_compared_exactly_on_the_same_vertices_and_by_place_on_others() {
    let now = sheet(&[]).open();
    let against = |old: &Document| {
        Difference::between(&now.subject().weights_from(old, &Progress::default()).unwrap(), now.weights())
    };
    let difference = against(&sheet(&[([-1.0, 0.0], &[0.0]), ([1.0, 1.0], &[0.0, 0.75, 0.25])]).open());
    let amounts = [[-1.0, 0.0, 0.0], [1.0, 1.0, 0.0]].map(|place| difference.amounts.get(point_at(&now, place)));
    assert_eq!((amounts, difference.amounts.table().filled_points().count()), ([1.0, 0.25], 2));
    assert_eq!(difference.joints.len(), 3);
    assert!(against(&abc(&subdivided(&grid(8, 4)), super::blended).open()).amounts.is_zero());
}
