//! The manual's example script runs, and its page describes every step.

use sinew::document::Script;

use crate::support::sample;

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
