//! The subcommands, as a program would call them.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_sample_is_written_valid_and_info_describes_it() {
    let folder = tempfile::tempdir().unwrap();
    succeed(folder.path(), "sample -o hero.glb");
    assert!(std::fs::read(folder.path().join("hero.glb")).unwrap() == sample_glb());
    assert!(judges::validator_findings(&folder.path().join("hero.glb")).is_empty());
    let info: Value = serde_json::from_str(&succeed(folder.path(), "info hero.glb --json")).unwrap();
    assert_eq!(
        (&info["version"], &info["up"], &info["front"]),
        (&json!(1), &json!([0.0, 1.0, 0.0]), &json!([0.0, 0.0, 1.0]))
    );
    assert_eq!(info["vertices"], Glb::parse(&sample_glb()).weights(0).len());
    assert!((info["height"].as_f64().unwrap() - 1.75).abs() < 0.01);
    let forearm = info["joints"].as_array().unwrap().iter().find(|joint| joint["name"] == "forearm.L").unwrap();
    assert_eq!(
        ["parent", "mirror", "role", "side"].map(|key| forearm[key].as_str().unwrap()),
        ["upper_arm.L", "forearm.R", "forearm", "left"]
    );
    assert!(succeed(folder.path(), "info hero.glb").contains("mirrors forearm.R"));
}

#[test]
fn apply_gives_the_same_bytes_on_any_number_of_threads() {
    let folder = folder_with_sample();
    let elbow = joint_position(&sample(), "forearm.L");
    let steps = json!([
        {"op": "options", "symmetry": true},
        {"op": "blur", "radius": 0.15, "points": [elbow]},
        {"op": "gradient", "joint": "hand.L", "from": elbow * 1.2, "to": elbow},
        {"op": "draw", "joint": "forearm.L", "mode": "subtract", "radius": 0.1, "footprint": "sphere", "points": [elbow]},
    ]);
    std::fs::write(folder.path().join("fix.json"), script(steps)).unwrap();
    let [one, many] = ["1", "5"].map(|threads| {
        let mut apply = sinew();
        apply
            .current_dir(folder.path())
            .env("RAYON_NUM_THREADS", threads)
            .args(["apply", "hero.glb", "fix.json", "-o", "out.glb"]);
        assert!(apply.output().unwrap().status.success());
        std::fs::read(folder.path().join("out.glb")).unwrap()
    });
    assert!(one == many && one != sample_glb());
    assert!(std::fs::read(folder.path().join("hero.glb")).unwrap() == sample_glb());
}

#[test]
fn export_limits_influences_and_says_so() {
    let folder = folder_with_sample();
    let output = sinew_line(folder.path(), "export hero.glb -o hero.glb --max-influences 2");
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("more than 2 influences"));
    assert_eq!(
        Glb::read(&folder.path().join("hero.glb")).weights(0).iter().map(|weights| weights.len()).max(),
        Some(2)
    );
}

#[test]
fn bad_input_exits_2_with_one_line_and_writes_nothing() {
    let folder = folder_with_sample();
    std::fs::write(folder.path().join("cut.glb"), &sample_glb()[..9000]).unwrap();
    std::fs::write(folder.path().join("bad.json"), script(json!([everywhere("a\nb\u{1b}[2J", json!({}))]))).unwrap();
    for (arguments, cause) in [
        ("info cut.glb", "cut.glb: the file is truncated"),
        ("rom gone.glb -o out.glb", "gone.glb: cannot read it"),
        ("apply hero.glb bad.json -o out.glb", r"bad.json: step 1: no joint is named 'a\nb\u{1b}[2J'"),
        ("export hero.glb -o out.fbx", "out.fbx: sinew writes .glb"),
        ("export hero.glb -o nowhere/out.glb", "nowhere/out.glb: cannot write it"),
        ("export hero.glb -o out.glb --max-influences 13", "from 1 to 12"),
        ("export hero.glb", "--output"),
        ("inf hero.glb", "did you mean 'info'?"),
    ] {
        let message = complaint(&sinew_line(folder.path(), arguments));
        assert!(message.contains(cause), "{message}");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_midway_leaves_the_old_file_whole() {
    let folder = folder_with_sample();
    let output = sinew_on_a_full_disk(folder.path(), "rom hero.glb -o hero.glb");
    assert!(complaint(&output).contains("cannot write it"));
    assert!(std::fs::read(folder.path().join("hero.glb")).unwrap() == sample_glb());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn names_cannot_steer_the_terminal_or_break_out_of_json_or_xml() {
    let name = "<b a=\"1\">&]]>\u{1b}[2J\u{9b}31m\n\u{202e}\u{2028}\0\u{ffff}../x";
    let mut model = abc(&grid(4, 2), |[x, ..]| if x < 0.0 { vec![0.3, 0.3] } else { Vec::new() });
    (0..4).for_each(|node| model.json["nodes"][node]["name"] = format!("{name}{node}").into());
    model.add_clip(name, 1, "translation", "VEC3", &[0.0; 6]);
    model.json["images"] = json!([{"uri": name}]);
    let folder = tempfile::tempdir().unwrap();
    let file = if cfg!(unix) { "a<&\u{1b}\".glb" } else { "a&.glb" };
    std::fs::write(folder.path().join(file), model.glb()).unwrap();
    let is_plain = |text: &str| !text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{2028}', '\0']);
    let said = |arguments: &[&str]| {
        let output = sinew_in(folder.path(), arguments);
        let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(is_plain(&out) && is_plain(&error) && error.lines().count() <= 1, "{out}{error}");
        out
    };
    assert!(said(&["info", file]).contains("\\u{1b}[2J"));
    let info: Value = serde_json::from_str(&said(&["info", file, "--json"])).unwrap();
    assert_eq!(info["clips"][0]["name"], name);
    let findings: Value = serde_json::from_str(&said(&["check", file, "--json", "--junit", "out.xml"])).unwrap();
    assert_eq!(findings["file"], file);
    let xml = std::fs::read_to_string(folder.path().join("out.xml")).unwrap();
    assert!(is_plain(&xml) && xml.contains("&lt;b a=&quot;1&quot;&gt;&amp;") && !xml.contains(['\u{ffff}']), "{xml}");
    assert!(!xml.contains("<b "));
}

#[test]
fn the_desktop_entry_names_this_program_and_its_icon() {
    let folder = tempfile::tempdir().unwrap();
    succeed(folder.path(), "desktop-entry --into share");
    let entry = std::fs::read_to_string(folder.path().join("share/applications/sinew.desktop")).unwrap();
    let program = entry.lines().find_map(|line| line.strip_prefix("Exec=\"")?.strip_suffix("\" %f")).unwrap();
    assert!(
        Path::new(program).is_file() && folder.path().join("share/icons/hicolor/scalable/apps/sinew.svg").is_file()
    );
}
