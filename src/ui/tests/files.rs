//! Opening, exporting and quitting.

use egui::accesskit::Role;
use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use super::{Window, sample_glb};

pub fn painted() -> Window {
    let mut window = Window::new();
    window.drag(Modifiers::NONE, &[window.on_bone("chest", 0.5)]);
    assert_eq!(window.workspace().title(), "• sample.glb — sinew");
    window
}

pub fn type_path(window: &mut Window, path: &std::path::Path) {
    window
        .0
        .get_by_role_and_label(Role::TextInput, "Choose in the system's dialog, or type a path.")
        .type_text(path.to_str().unwrap());
    window.press(Modifiers::NONE, Key::Enter);
    window.finish_jobs();
}

#[test]
fn the_start_screen_offers_the_sample() {
    let mut window = Window::empty(vec2(1280.0, 720.0));
    window.click("Try the sample");
    window.finish_jobs();
    assert_eq!(window.workspace().title(), "sample.glb — sinew");
    assert!(window.workspace().dialog.is_none());
}

#[test]
fn a_drop_asks_about_unsaved_work_and_a_broken_file_leaves_it_open() {
    let folder = tempfile::tempdir().unwrap();
    let [broken, sound, image] = ["broken.glb", "hero.glb", "skin.png"].map(|name| folder.path().join(name));
    std::fs::write(&broken, &sample_glb()[..999]).unwrap();
    std::fs::write(&sound, sample_glb()).unwrap();
    let mut window = painted();
    for (dropped, title) in [(vec![broken], "• sample.glb — sinew"), (vec![image, sound], "hero.glb — sinew")] {
        window.workspace().open_dropped(dropped);
        window.settle();
        window.click("Discard changes");
        window.finish_jobs();
        assert_eq!(window.workspace().title(), title);
        assert_eq!(window.says("broken.glb: the file is truncated"), title.starts_with('•'));
    }
}

#[test]
fn quitting_waits_until_the_work_is_exported() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = painted();
    window.press(Modifiers::COMMAND, Key::Q);
    window.click("Cancel");
    assert!(!window.workspace().close_if_done());
    for (name, works) in [("nowhere/out.glb", false), ("out.glb", true)] {
        window.press(Modifiers::COMMAND, Key::Q);
        window.click("Export first");
        assert!(window.workspace().take_file_request().is_some());
        type_path(&mut window, &folder.path().join(name));
        assert_eq!(
            (window.workspace().close_if_done(), folder.path().join(name).exists(), window.says("cannot write it")),
            (works, works, !works)
        );
        window.press(Modifiers::NONE, Key::Escape);
    }
}

#[test]
fn the_path_field_stays_only_if_no_system_dialog_answers() {
    for (answer, stays) in [(None, true), (Some(None), false)] {
        let mut window = Window::empty(vec2(1280.0, 720.0));
        window.click("Open…");
        let request = window.workspace().take_file_request().unwrap();
        window.workspace().await_file_dialog(request.purpose, move || answer);
        while window.workspace().jobs.is_running(crate::ui::jobs::Kind::Prepare) {
            window.0.step();
        }
        assert_eq!(window.workspace().dialog.is_some(), stays);
    }
}

#[test]
fn what_is_typed_before_a_dialog_is_up_goes_to_its_field() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::new());
    let (path, modifiers) = (folder.path().join("quick.glb"), Modifiers::NONE);
    let stroke = |key| {
        [true, false].map(|pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
    };
    let line = |text: &str| [egui::Event::Text(text.to_owned())].into_iter().chain(stroke(Key::Enter));
    window.send(stroke(Key::F3).into_iter().chain(line("export as")).chain(line(path.to_str().unwrap())));
    (0..3).for_each(|_| window.finish_jobs());
    assert!(path.exists());
}
