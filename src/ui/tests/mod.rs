//! The panels and the viewport's input, worked through `egui_kittest`.

mod binding;
mod dense;
mod files;
mod frames;
mod layers;
mod panels;
mod pointer;
mod preferences;
mod projects;
mod review;
mod rigging;
mod toolbox;

use std::sync::OnceLock;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use sinew::base::JointId;
use sinew::document::Document;

use super::editor::Editor;
use super::{Picture, Workspace, theme};

#[derive(Default)]
struct Shown {
    workspace: Workspace,
    pictures: Vec<Picture>,
    is_themed: bool,
}

struct Window(Harness<'static, Shown>);

fn sample_glb() -> Vec<u8> {
    static GLB: OnceLock<Vec<u8>> = OnceLock::new();
    GLB.get_or_init(sinew::sample::glb).clone()
}

impl Window {
    fn empty(size: Vec2) -> Self {
        let show = |ui: &mut egui::Ui, shown: &mut Shown| match std::mem::replace(&mut shown.is_themed, true) {
            false => theme::install(ui.ctx()),
            true => shown.pictures = super::show(ui, &mut shown.workspace),
        };
        let mut shown = Shown::default();
        shown.workspace.preferences.shows_hint = false;
        let mut window = Self(Harness::builder().with_size(size).with_step_dt(0.1).build_ui_state(show, shown));
        window.settle();
        window
    }

    fn of_size(size: Vec2) -> Self {
        let mut window = Self::empty(size);
        window.workspace().show(Document::sample().unwrap(), None, None);
        window.settle();
        window
    }

    fn new() -> Self {
        Self::of_size(vec2(1280.0, 720.0))
    }

    fn workspace(&mut self) -> &mut Workspace {
        &mut self.0.state_mut().workspace
    }

    fn editor(&self) -> &Editor {
        self.0.state().workspace.editor.as_ref().unwrap()
    }

    fn document(&self) -> &Document {
        &self.editor().document
    }

    fn picture(&self) -> &Picture {
        &self.0.state().pictures[0]
    }

    fn joint(&self, name: &str) -> JointId {
        self.document().character().skeleton.find_joint(name).unwrap()
    }

    fn settle(&mut self) {
        self.0.run_steps(3);
    }

    fn finish_jobs(&mut self) {
        // A tool's job starts only with the next frame.
        self.settle();
        while self.is_busy() {
            std::thread::yield_now();
            self.0.step();
        }
        self.settle();
    }

    fn is_busy(&self) -> bool {
        let workspace = &self.0.state().workspace;
        workspace.jobs.busy_with().is_some() || workspace.is_catching_up() || self.has_command_running()
    }

    fn has_command_running(&self) -> bool {
        self.0.state().workspace.editor.as_ref().and_then(Editor::running_command).is_some()
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    fn says(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Sends events within one frame.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.0.input_mut().events.extend(events);
        self.settle();
    }

    fn drag(&mut self, modifiers: Modifiers, path: &[Pos2]) {
        let moves = path.iter().map(|&spot| Event::PointerMoved(spot));
        self.send([button(path[0], true, modifiers)].into_iter().chain(moves).chain([button(
            path[path.len() - 1],
            false,
            modifiers,
        )]));
    }

    /// Where a share of the way along a bone is on the screen.
    fn on_bone(&self, name: &str, along: f32) -> Pos2 {
        let [head, tail] = self.editor().bone(self.joint(name));
        let clip = self.picture().clip_from_scene.project_point3(head.lerp(tail, along));
        self.picture().area.center() + vec2(clip.x, -clip.y) * self.picture().area.size() / 2.0
    }
}

fn button(pos: Pos2, pressed: bool, modifiers: Modifiers) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers }
}
