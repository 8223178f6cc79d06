//! The panels.

use egui::accesskit::Role;
use egui::{Key, Modifiers, Rect, pos2, vec2};
use egui_kittest::kittest::Queryable;
use sinew::document::{ClipId, Playhead};
use sinew::paint::Mode;

use super::Window;
use crate::ui::Shading;
use crate::ui::settings::Tool;

const NONE: Modifiers = Modifiers::NONE;

#[test]
fn the_character_gets_most_of_the_window_and_nothing_clips() {
    let window = Window::new();
    assert!(window.picture().area.area() > 0.6 * 1280.0 * 720.0, "{}", window.picture().area);
    // The second is the same window at 200%.
    for size in [vec2(1280.0, 720.0), vec2(640.0, 360.0)] {
        let mut window = Window::of_size(size);
        for key in [Key::D, Key::B, Key::G, Key::P] {
            window.press(NONE, key);
            for label in ["Mirror X", "Influence limit", "Pose tool", "Wire", "Loop", "Timeline", "Help"] {
                assert!(
                    Rect::from_min_size(pos2(0.0, 0.0), size).contains_rect(window.0.get_by_label(label).rect()),
                    "{label} at {size}"
                );
            }
        }
    }
}

#[test]
fn the_tree_searches_picks_locks_and_flags() {
    let mut window = Window::new();
    window.click("Search bones");
    window.0.get_by_label("Search bones").type_text("SHIN");
    window.press(NONE, Key::B);
    assert_eq!(window.workspace().settings.tool, Tool::Draw, "keys do nothing while typing");
    assert!(window.0.query_by_label("forearm.L").is_none());
    window.click("shin.R");
    assert_eq!(window.picture().active, Some(window.joint("shin.R")));
    window.click("Lock shin.L");
    window.click("Deform shin.R");
    let rules = window.document().rules();
    assert!(rules.is_locked(window.joint("shin.L")) && !rules.deform[window.joint("shin.R").index()]);
}

#[test]
fn keys_walk_the_tree_and_lock_the_rest() {
    let mut window = Window::new();
    window.press(NONE, Key::ArrowUp);
    assert_eq!(window.editor().active_name().unwrap(), "upper_arm.L");
    window.0.get_by_label("hand.L").click_modifiers(Modifiers::COMMAND);
    window.press(Modifiers::SHIFT, Key::L);
    assert_eq!(window.document().rules().locked.iter().filter(|locked| !**locked).count(), 2);
    window.click("Edit");
    window.click("Undo Lock");
    assert!(!window.document().rules().locked.contains(&true));
    window.click("Fold upper_arm.L");
    assert!(window.0.query_by_label("forearm.L").is_none());
    window.press(NONE, Key::ArrowDown);
    assert!(window.0.query_by_label("forearm.L").is_some());
}

#[test]
fn the_options_bar_sets_the_brush_and_the_rules() {
    let mut window = Window::new();
    window.click("Mode");
    window.click("Subtract");
    assert_eq!(window.workspace().settings.mode, Mode::Subtract);
    assert!(window.document().options().symmetry && window.picture().twin == Some(window.joint("forearm.R")));
    window.click("Mirror X");
    window.click("Normalize");
    window.click("Influence limit");
    window.click("Limit 2");
    let options = window.document().options();
    assert_eq!((options.symmetry, options.normalize, window.picture().limit), (false, false, 2));
    assert_eq!(window.0.query_all_by_role(Role::SpinButton).count(), 5);
}

#[test]
fn parts_and_views_change_the_picture() {
    let mut window = Window::new();
    window.click("Parts");
    ["Ghost Body", "Lock Body", "Hide Body", "Wire", "Shading", "Influences"]
        .into_iter()
        .for_each(|label| window.click(label));
    let (picture, part) = (window.picture(), window.picture().parts[0]);
    assert!(part.ghost && part.locked && part.hidden && picture.wireframe && picture.shading == Shading::Influences);
    window.press(Modifiers::ALT, Key::H);
    assert!(!window.picture().parts[0].hidden);
}

fn time(window: &Window) -> f32 {
    let Playhead::At(ClipId::RangeOfMotion, time) = window.document().playhead() else { panic!("no clip is shown") };
    time
}

#[test]
fn the_timeline_plays_steps_scrubs_and_loops_one_joint() {
    let mut window = Window::new();
    window.press(NONE, Key::ArrowRight);
    assert!((time(&window) - 1.0 / 30.0).abs() < 1e-6);
    window.click("Timeline");
    let scrubbed = time(&window);
    assert!((0.3..0.7).contains(&(scrubbed / window.document().clip(ClipId::RangeOfMotion).seconds)));
    window.workspace().editor.as_mut().unwrap().playback.speed = 2.0;
    window.click("Play");
    let started = time(&window);
    window.0.run_steps(5);
    assert!((time(&window) - started - 1.0).abs() < 1e-3);

    window.click("Loop this bone's motion");
    let elbows = window
        .document()
        .anatomy()
        .range_of_motion
        .segments
        .iter()
        .find(|segment| segment.label == "elbows")
        .unwrap()
        .seconds
        .clone();
    for _ in 0..30 {
        window.0.step();
        assert!(elbows.contains(&time(&window)));
    }
    window.click("Loop");
    window.0.run_steps(15);
    assert!(!window.editor().playback.is_playing && window.document().undo_label().is_none());
    window.click("Clip");
    window.click("Rest pose");
    assert_eq!(window.document().playhead(), Playhead::Rest);
}

#[test]
fn an_idle_window_asks_for_no_frames() {
    let mut window = Window::new();
    window.drag(NONE, &[window.on_bone("chest", 0.5)]);
    window.finish_checks();
    window.0.run_steps(20);
    assert!(window.document().has_unsaved_work() && !window.0.ctx.has_requested_repaint());
    window.press(NONE, Key::Space);
    window.0.run_steps(20);
    assert!(window.0.ctx.has_requested_repaint());
}

#[test]
fn the_manual_lists_every_key() {
    let page = include_str!("../../../docs/window.md");
    let keymap = crate::ui::keys::Keymap::default();
    for keys in keymap.verbs().into_iter().filter_map(|verb| keymap.keys(verb)).filter(|_| !cfg!(target_os = "macos")) {
        assert!(page.contains(&format!("`{keys}`")), "{keys}");
    }
}

#[test]
fn a_long_name_keeps_the_end_that_tells_it_apart() {
    egui_kittest::Harness::new_ui(|ui| {
        let shown = |name: &str, width: f32| crate::ui::widgets::end_that_fits(ui, name, width);
        let long = shown("scan_042_animated_walking_前腕_lowerarm_l", 110.0);
        assert!(long.starts_with('…') && long.ends_with("lowerarm_l") && !long.contains("animated"), "{long}");
        assert_eq!([shown("forearm.L", 110.0), shown("forearm.L", 0.0)], ["forearm.L", "…"]);
    })
    .run();
}
