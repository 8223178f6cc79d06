//! Saving, autosave and recovery.

use std::path::Path;

use egui::{Key, Modifiers, vec2};

use super::Window;
use super::files::{painted, type_path};

fn save_as(window: &mut Window, path: &Path) {
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    type_path(window, path);
}

#[test]
fn a_saved_project_opens_as_it_was_left() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = painted();
    for key in [Key::ArrowUp, Key::M, Key::Num3, Key::Num5, Key::ArrowRight] {
        window.press(Modifiers::NONE, key);
    }
    save_as(&mut window, &folder.path().join("work"));
    assert_eq!(window.workspace().title(), "work.sinew — sinew");
    let mut other = Window::empty(vec2(1280.0, 720.0));
    other.workspace().open_dropped(vec![folder.path().join("work.sinew")]);
    other.finish_jobs();
    let state = |window: &Window| {
        (
            window.editor().active,
            *window.document().options(),
            window.document().playhead(),
            window.editor().viewpoint.goal.yaw,
        )
    };
    assert!(
        state(&other) == state(&window)
            && other.editor().viewpoint.is_orthographic
            && other.document().weights() == window.document().weights()
    );
    assert!(!other.document().has_unsaved_work());
}

#[test]
fn an_export_does_not_count_as_saving_layers() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = painted();
    window.click("Add a layer");
    window.press(Modifiers::COMMAND, Key::E);
    type_path(&mut window, &folder.path().join("out.glb"));
    window.press(Modifiers::COMMAND, Key::Q);
    assert!(folder.path().join("out.glb").exists() && window.says("Save the project") && !window.says("Export first"));
}

#[test]
fn saving_over_someone_elses_change_asks_first() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("work.sinew");
    let mut window = painted();
    save_as(&mut window, &path);
    window.press(Modifiers::COMMAND, Key::S);
    window.finish_jobs();
    assert!(window.workspace().dialog.is_none());
    std::fs::write(&path, b"theirs").unwrap();
    for (answer, stays) in [("Cancel", true), ("Replace", false)] {
        window.press(Modifiers::COMMAND, Key::S);
        window.click(answer);
        window.finish_jobs();
        assert_eq!(std::fs::read(&path).unwrap() == b"theirs", stays);
    }
}

#[test]
fn a_save_that_fails_says_why_and_keeps_the_work_open() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("work.sinew");
    std::fs::write(&path, b"kept").unwrap();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let mut window = painted();
    // Nobody, not even the superuser, can make a file inside a file.
    for (target, cause) in [(path.clone(), "read-only"), (path.join("inner.sinew"), "cannot write it")] {
        save_as(&mut window, &target);
        assert!(window.says("Cannot save") && window.says(cause) && window.document().has_unsaved_work());
        window.click("OK");
    }
}

fn autosaving(mut window: Window, root: &Path) -> Window {
    window.workspace().connect(|| {}, Some(root.to_owned()));
    window.settle();
    window
}

fn slots(root: &Path) -> usize {
    std::fs::read_dir(root).unwrap().filter(|slot| slot.as_ref().unwrap().path().join("work.sinew").exists()).count()
}

#[test]
fn only_abandoned_work_is_offered_and_it_stays_until_saved_or_given_up() {
    let root = tempfile::tempdir().unwrap();
    let start = || autosaving(Window::empty(vec2(1280.0, 720.0)), root.path());
    let crashed = autosaving(painted(), root.path());
    let weights = crashed.document().weights().clone();
    drop(crashed);

    let mut first = start();
    assert!(first.says("Unsaved work on sample.glb") && !start().says("Unsaved work"));
    first.click("Recover");
    first.finish_jobs();
    assert!(*first.document().weights() == weights && first.workspace().title() == "• sample.glb — sinew");
    assert!(slots(root.path()) == 1 && !start().says("Unsaved work"));
    drop(first);

    let mut second = start();
    second.click("Recover");
    second.finish_jobs();
    second.press(Modifiers::COMMAND, Key::Q);
    second.click("Discard changes");
    assert!(second.workspace().close_if_done() && slots(root.path()) == 0);
}
