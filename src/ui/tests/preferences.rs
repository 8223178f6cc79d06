//! Preferences, keys of one's own, the search, the history and recent files.

use std::path::Path;

use egui::{Event, Key, Modifiers, vec2};
use sinew::document::{ClipId, Playhead};
use sinew::paint::Mode;

use super::files::painted;
use super::{Window, button, sample_glb};
use crate::ui::jobs::Kind;
use crate::ui::settings::{Shading, Tool};

const NONE: Modifiers = Modifiers::NONE;

fn started(file: &Path) -> Window {
    let mut window = Window::empty(vec2(1280.0, 720.0));
    window.workspace().use_preferences(file.to_owned());
    window.settle();
    window
}

fn quit(mut window: Window) {
    while window.workspace().jobs.is_running(Kind::Remember) {
        window.0.step();
    }
}

#[test]
fn preferences_of_version_1_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("preferences.json");
    std::fs::write(&file, include_str!("../../../tests/frozen/preferences-version-1.json")).unwrap();
    let mut window = started(&file);
    assert!(window.says("hero.glb") && window.0.ctx.zoom_factor() == 1.25);
    window.workspace().perform(crate::ui::Verb::OpenSample);
    window.finish_jobs();
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::K);
    window.press(NONE, Key::M);
    assert!(window.document().is_mirroring() && !window.says("Got it"));
    let settings = &window.workspace().settings;
    assert_eq!((settings.tool, settings.shading), (Tool::Sharpen, Shading::ColourBlind));
    assert_eq!((settings.mode, settings.weight, settings.radius, settings.accumulate), (Mode::Add, 0.25, 17.0, true));
}

#[test]
fn a_new_key_the_brush_the_hint_and_recent_files_outlast_the_window() {
    let folder = tempfile::tempdir().unwrap();
    let (file, hero) = (folder.path().join("new/preferences.json"), folder.path().join("hero.glb"));
    std::fs::write(&hero, sample_glb()).unwrap();
    let mut window = started(&file);
    window.workspace().open_dropped(vec![hero]);
    window.finish_jobs();
    assert!(window.says("drag on the skin to paint"));
    window.drag(NONE, &[window.on_bone("thigh.L", 0.5)]);
    assert!(!window.says("drag on the skin to paint"));
    window.press(NONE, Key::CloseBracket);
    window.press(Modifiers::COMMAND, Key::Comma);
    window.click("Key for Open…");
    window.press(NONE, Key::G);
    assert!(window.says("taken from: Gradient") && window.workspace().settings.tool == Tool::Draw);
    quit(window);

    let mut window = started(&file);
    window.click(&format!("hero.glb {}", folder.path().file_name().unwrap().display()));
    window.finish_jobs();
    assert!(window.workspace().settings.radius == 46.0 && !window.says("Got it"));
    window.press(NONE, Key::G);
    assert!(window.says("Open a character or a project"));
}

#[test]
fn preferences_that_cannot_be_read_are_told_and_not_written_over() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (text, cause) in [(r#"{"version": 2}"#, "version 2"), ("{\"version\": 1,\n\"scale\": true}", "line 2")] {
        std::fs::write(&file, text).unwrap();
        let mut window = started(file.path());
        assert!(window.says(cause));
        window.workspace().settings.radius = 9.0;
        window.settle();
        quit(window);
        assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn with_mayas_keys_f_frames_and_b_with_a_drag_sizes_the_brush_and_paints_nothing() {
    let mut window = Window::new();
    window.press(Modifiers::COMMAND, Key::Comma);
    window.click("Maya");
    window.click("Close");
    let (far, spot) = (window.editor().viewpoint.goal.distance, window.on_bone("thigh.L", 0.5));
    let key = |pressed| Event::Key { key: Key::B, physical_key: None, pressed, repeat: false, modifiers: NONE };
    let [start, end] = [10.0, 35.0].map(|way| spot + vec2(way, 0.0));
    window.send([Event::PointerMoved(spot), key(true), button(start, true, NONE), button(end, false, NONE)]);
    window.send([Event::PointerMoved(spot), key(false)]);
    assert!(window.workspace().settings.radius == 65.0 && !window.document().has_unsaved_work());
    window.press(NONE, Key::F);
    assert!(window.editor().viewpoint.goal.distance < far);
}

#[test]
fn a_command_is_found_by_its_words_and_the_history_goes_back_and_forth() {
    let mut window = painted();
    let weights = window.document().weights().clone();
    window.press(NONE, Key::F3);
    window.enter("layer add");
    assert_eq!(window.document().layers().layers().len(), 2);
    window.press(Modifiers::COMMAND, Key::H);
    window.click("The start 0");
    assert!(!window.document().has_unsaved_work());
    window.click("Draw 1");
    assert!(*window.document().weights() == weights && window.document().layers().layers().len() == 1);
}

#[test]
fn the_search_goes_to_a_bone_a_clip_and_a_view() {
    let mut window = Window::new();
    window.press(NONE, Key::ArrowRight);
    for words in ["SHIN.r", "clip range", "poke"] {
        window.press(NONE, Key::F3);
        window.enter(words);
    }
    assert_eq!(window.editor().active_name().unwrap(), "shin.R");
    assert_eq!(window.document().playhead(), Playhead::At(ClipId::RangeOfMotion, 0.0));
    assert_eq!(window.workspace().settings.shading, crate::ui::Shading::Poke);
}
