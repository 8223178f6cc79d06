//! The manual's examples run, its links lead somewhere, and it describes every step and subcommand.

use std::path::{Path, PathBuf};

use sinew::document::Script;

use crate::support::figures::{bare, mesh_of};
use crate::support::{sample, sample_glb, sinew_in};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files =
        root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).chain([root.join("README.md")]);
    let pages = files.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).collect()
}

#[test]
fn every_example_command_runs() {
    let (folder, document) = (tempfile::tempdir().unwrap(), sample());
    let put = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    ["hero.glb", "villain.glb", "painted.glb"].iter().for_each(|name| put(name, &sample_glb()));
    put("bare.glb", &bare(&mesh_of(document.character(), &document.character().surface.positions)).glb());
    put("elbows.json", blocks(include_str!("../../docs/scripts.md"), "json")[0].as_bytes());
    document.snapshot().export_with_range_of_motion(&folder.path().join("clips.glb")).unwrap();
    let mut count = 0;
    for (path, page) in pages() {
        for line in
            blocks(&page, "sh").iter().flat_map(|block| block.lines()).filter_map(|line| line.strip_prefix("sinew "))
        {
            let words: Vec<&str> = line.split_whitespace().take_while(|word| !["#", ">"].contains(word)).collect();
            // These open the window, or write to the user's own folders.
            if words.first().is_some_and(|first| !first.contains('.') && *first != "desktop-entry") {
                let output = sinew_in(folder.path(), &words);
                assert!(output.status.success(), "{}: {line}: {output:?}", path.display());
                count += 1;
            }
        }
    }
    assert!(count >= 15);
    assert!(sinew::rig::profile::parse(blocks(include_str!("../../docs/rigging.md"), "json")[0].as_bytes()).is_ok());
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for (path, page) in pages() {
        for link in page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = std::fs::read(if file.is_empty() { path.clone() } else { path.with_file_name(file) });
            let target =
                String::from_utf8_lossy(&target.unwrap_or_else(|_| panic!("{}: {link}", path.display()))).into_owned();
            let anchor = |line: &str| {
                line.trim_start_matches(['#', ' ']).to_lowercase().replace(['`', ','], "").replace(' ', "-")
            };
            let has_heading = target.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            assert!(heading.is_empty() || has_heading, "{}: {link}", path.display());
        }
    }
}

#[test]
fn every_subcommand_is_in_the_manual_and_is_completed() {
    let said = |words: &[&str]| String::from_utf8(sinew_in(Path::new("."), words).stdout).unwrap();
    let (help, completions) = (said(&["--help"]), said(&["completions", "bash"]));
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().map_while(|line| line.split_whitespace().next());
    for name in listed.filter(|&name| name != "help") {
        assert!(include_str!("../../docs/command-line.md").contains(&format!("`sinew {name} ")), "{name}");
        assert!(completions.contains(&format!("sinew,{name})")), "{name}");
    }
}

#[test]
fn the_desktop_entry_names_this_program_and_its_icon() {
    let folder = tempfile::tempdir().unwrap();
    assert!(sinew_in(folder.path(), &["desktop-entry", "--into", "share"]).status.success());
    let entry = std::fs::read_to_string(folder.path().join("share/applications/sinew.desktop")).unwrap();
    let program = entry.lines().find_map(|line| line.strip_prefix("Exec=\"")?.strip_suffix("\" %f")).unwrap();
    assert!(
        Path::new(program).is_file() && folder.path().join("share/icons/hicolor/scalable/apps/sinew.svg").is_file()
    );
}

#[test]
fn the_example_script_runs_on_the_sample_and_changes_it() {
    let page = include_str!("../../docs/scripts.md");
    let example = page.split("```json").nth(1).unwrap().split("```").next().unwrap();
    let mut document = sample();
    let reports = Script::parse(example.as_bytes()).unwrap().run(&mut document).unwrap();
    assert!(document.has_unsaved_work() && reports.iter().all(|report| report.warning().is_none()), "{reports:?}");

    let refusal = Script::parse(br#"{"version": 1, "steps": [{"op": "?"}]}"#).unwrap_err().to_string();
    for op in refusal.split('`').skip(3).step_by(2) {
        assert!(page.contains(&format!("`{op}`")), "docs/scripts.md does not describe {op}");
    }
}
