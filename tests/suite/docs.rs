//! The manual's examples run, its links lead somewhere, and it describes every step and subcommand.

use std::path::{Path, PathBuf};

use sinew::document::Script;

use crate::support::*;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files =
        root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).chain([root.join("README.md")]);
    let pages = files.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn code_blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).collect()
}

#[test]
fn every_example_command_runs() {
    let (folder, document) = (tempfile::tempdir().unwrap(), sample());
    let put = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    ["hero.glb", "villain.glb", "painted.glb"].iter().for_each(|name| put(name, &sample_glb()));
    put("bare.glb", &bare(&skin_of(&document)).glb());
    put("elbows.json", code_blocks(include_str!("../../docs/scripts.md"), "json")[0].as_bytes());
    with_range_of_motion(&document, folder.path(), "clips.glb");
    let mut count = 0;
    for (path, page) in pages() {
        for line in code_blocks(&page, "sh")
            .iter()
            .flat_map(|block| block.lines())
            .filter_map(|line| line.strip_prefix("sinew "))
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
    assert!(
        sinew::rig::profile::parse(code_blocks(include_str!("../../docs/rigging.md"), "json")[0].as_bytes()).is_ok()
    );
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
    let [help, completions] = ["--help", "completions bash"].map(|line| succeed(Path::new("."), line));
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().map_while(|line| line.split_whitespace().next());
    let names: Vec<&str> = listed.filter(|&name| name != "help").collect();
    assert!(names.contains(&"check"), "{help}");
    for name in names {
        assert!(include_str!("../../docs/command-line.md").contains(&format!("`sinew {name} ")), "{name}");
        assert!(completions.contains(&format!("sinew,{name})")), "{name}");
    }
}

#[test]
fn the_example_script_runs_on_the_sample_and_changes_it() {
    let page = include_str!("../../docs/scripts.md");
    let example = code_blocks(page, "json")[0];
    let mut document = sample();
    let reports = Script::parse(example.as_bytes()).unwrap().run(&mut document).unwrap();
    assert!(document.has_unsaved_work() && reports.iter().all(|report| report.warning().is_none()), "{reports:?}");
}

#[test]
fn every_step_is_in_the_manual() {
    let page = include_str!("../../docs/scripts.md");
    let refusal = Script::parse(br#"{"version": 1, "steps": [{"op": "?"}]}"#).unwrap_err().to_string();
    let ops: Vec<&str> = refusal.split('`').skip(3).step_by(2).collect();
    assert!(ops.contains(&"draw"), "{refusal}");
    for op in ops {
        assert!(page.contains(&format!("`{op}`")), "docs/scripts.md does not describe {op}");
    }
}
