//! The handoff report.

use base64::Engine;
use serde_json::json;

use super::{findings, sample_with_stray};
use crate::support::*;

fn pictures(html: &str) -> Vec<image::RgbImage> {
    let decode =
        |rest: &str| base64::engine::general_purpose::STANDARD.decode(rest.split('"').next().unwrap()).unwrap();
    html.split("base64,").skip(1).map(|rest| image::load_from_memory(&decode(rest)).unwrap().into_rgb8()).collect()
}

#[test]
fn it_shows_each_finding_note_and_move_and_what_changed_and_names_stay_text() {
    let (folder, (mut document, hand)) = (tempfile::tempdir().unwrap(), sample_with_stray());
    let rename = json!({"op": "rename_joint", "joint": hand, "name": "<img src=x>"});
    run(&mut document, json!([rename, {"op": "add_note", "text": "\"><script>", "point": [0, 1.7, 0.2]}]));
    document.snapshot().save(&folder.path().join("new.sinew")).unwrap();
    std::fs::write(folder.path().join("old.glb"), sample_glb()).unwrap();
    let report = |arguments: &[&str]| {
        let output = sinew_in(folder.path(), &[&["report", "-o", "r.html"], arguments].concat());
        assert!(output.status.success(), "{output:?}");
        std::fs::read_to_string(folder.path().join("r.html")).unwrap()
    };
    let html = report(&["new.sinew", "--before", "old.glb"]);
    for words in [">failed<", "1 error", "1 open note", "follow &lt;img src=x&gt;", "Since old.glb", "1 new or worse"] {
        assert!(html.contains(words), "{words}");
    }
    assert!(!html.contains("<script") && !html.contains("<img src=x") && !html.contains("http:"));
    let (shots, moves) = (pictures(&html), document.anatomy().range_of_motion.extremes().count());
    assert_eq!(shots.len(), 2 + findings(&document).len() + 1 + 2 + moves);
    assert_eq!(html.matches("<img").count(), shots.len());
    // The stray's close-up has its white dots, and no two moves look alike.
    assert!(shots[2].pixels().filter(|pixel| pixel.0.iter().all(|&level| level > 235)).count() > 10);
    assert!(shots[shots.len() - moves..].windows(2).all(|pair| pair[0] != pair[1]));

    let mended = report(&["old.glb", "--before", "new.sinew"]);
    assert!(mended.contains(">passed<") && mended.contains("0 new or worse, 1 gone"));
    let stray = findings(&document).remove(0);
    run(&mut document, json!([{"op": "waive", "finding": stray.id, "reason": "a leash"}]));
    document.snapshot().save(&folder.path().join("new.sinew")).unwrap();
    assert!([">passed<", "a leash"].iter().all(|words| report(&["new.sinew"]).contains(words)));
}

#[test]
fn a_bare_mesh_fails_and_no_character_is_written_over() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bare.glb"), bare(&grid(2, 2)).glb()).unwrap();
    let output = sinew_line(folder.path(), "report bare.glb --before bare.glb -o r.html");
    assert!(String::from_utf8_lossy(&output.stdout).contains("failed, 1 error"), "{output:?}");
    assert!(complaint(&sinew_line(folder.path(), "report bare.glb -o bare.glb")).contains("must end in .html"));
}
