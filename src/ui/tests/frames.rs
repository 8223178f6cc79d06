//! A benchmark, which is here because only tests can reach the panels: the longest frame that each command causes.
//!
//!     SINEW_FILE=horse.glb cargo test --bin sinew frames -- --ignored --nocapture

use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use sinew::document::Document;

use super::{Window, button};
use crate::ui::Verb;
use crate::ui::panels::all_verbs;
use crate::ui::settings::Tool;

const FRAME: Duration = Duration::from_millis(16);
const LISTED: usize = 12;

impl Window {
    /// Over the start of some work and all the frames until it is done.
    fn longest_frame(&mut self, start: impl FnOnce(&mut Self)) -> Duration {
        let (mut started, mut longest, mut idle) = (Instant::now(), Duration::ZERO, 0);
        start(self);
        while idle < 3 {
            self.0.step();
            longest = longest.max(started.elapsed());
            std::thread::sleep(FRAME.saturating_sub(started.elapsed()));
            (started, idle) = (Instant::now(), if self.is_busy() { 0 } else { idle + 1 });
        }
        longest
    }

    fn longest_frame_of(&mut self, verb: Verb) -> Duration {
        self.longest_frame(|window| window.workspace().perform(verb))
    }

    /// It applies the command, and then takes it back.
    fn longest_frame_to_try(&mut self, verb: Verb) -> Duration {
        let (was_on, steps) = (self.workspace().is_on(verb), self.document().steps(true).len());
        let mut longest = self.longest_frame_of(verb);
        let key = if self.editor().form.is_some() { Key::Enter } else { Key::Escape };
        longest = longest.max(self.longest_frame(|window| window.0.key_press(key)));
        while self.document().steps(true).len() > steps {
            longest = longest.max(self.longest_frame_of(Verb::Undo));
        }
        if self.workspace().is_on(verb) != was_on {
            longest = longest.max(self.longest_frame_of(verb));
        }
        self.workspace().use_tool(Tool::Draw);
        longest
    }

    fn stroke_across(&mut self) {
        let middle: Pos2 = self.picture().area.center();
        let [from, to] = [-100.0, 100.0].map(|x| middle + vec2(x, 0.0));
        let events = [button(from, true, Modifiers::NONE), Event::PointerMoved(to), button(to, false, Modifiers::NONE)];
        self.0.input_mut().events.extend(events);
    }
}

#[test]
#[ignore = "a benchmark"]
fn longest_frames() {
    let file = std::env::var_os("SINEW_FILE").expect("set SINEW_FILE");
    // On another thread, as in the window: freeing memory locks the heap of the thread that it came from.
    let document = std::thread::spawn(move || Document::open(file.as_ref())).join().unwrap().unwrap();
    let mut window = Window::empty(vec2(1920.0, 1080.0));
    let mut frames = vec![("Show it", window.longest_frame(|window| window.workspace().show(document, None, None)))];
    while !window.workspace().is_settled() {
        window.longest_frame(|_| {});
    }
    window.workspace().settings.set_radius(f32::MAX);
    frames.push(("A stroke with the largest brush", window.longest_frame(Window::stroke_across)));
    frames.push(("Its undo", window.longest_frame_of(Verb::Undo)));
    frames.push(("Stats", window.longest_frame(|window| window.0.get_by_label("Stats").click())));
    // Then the table and the statistics follow every command.
    for verb in [Verb::ToggleTable, Verb::SelectAll] {
        frames.push((verb.label(), window.longest_frame_of(verb)));
    }
    let leaves = |verb| matches!(verb, Verb::Quit | Verb::OpenSample | Verb::Undo | Verb::Redo);
    for (_, verb) in all_verbs() {
        if !leaves(verb) && window.workspace().can(verb) {
            frames.push((verb.label(), window.longest_frame_to_try(verb)));
        }
    }
    frames.sort_by_key(|&(_, longest)| std::cmp::Reverse(longest));
    println!("The longest frames of {} commands:", frames.len());
    frames.iter().take(LISTED).for_each(|(label, longest)| println!("{:6.1} ms  {label}", longest.as_secs_f64() * 1e3));
}
