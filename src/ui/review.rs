//! Going through findings and notes.

use glam::Vec3;
use sinew::base::{JointId, PointId};
use sinew::document::command::{AddNote, Fix, Select, Vertices, Waive};
use sinew::document::{Command, Note, Playhead};
use sinew::review::Finding;

use super::Workspace;
use super::checking::Checks;
use super::dialogs::Dialog;
use super::editor::Editor;
use super::form::Form;

#[derive(Default)]
pub struct Review {
    pub checks: Checks,
    pub chosen: Option<Item>,
    /// Whether the list should scroll to the chosen item.
    pub reveals: bool,
    /// Whether the last export is still to be held against the findings.
    pub has_exported: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Finding(String),
    Note(u32),
}

/// Where and when an item shows.
struct Sight {
    playhead: Option<Playhead>,
    joint: Option<JointId>,
    points: Vec<PointId>,
}

impl Editor {
    pub fn finding(&self, id: &str) -> Option<&Finding> {
        self.review.checks.findings.iter().find(|finding| finding.id == id)
    }

    pub fn chosen_finding(&self) -> Option<&Finding> {
        if let Some(Item::Finding(id)) = &self.review.chosen { self.finding(id) } else { None }
    }

    pub fn note(&self, number: u32) -> Option<&Note> {
        self.document.notes().iter().find(|note| note.number == number)
    }

    /// Those that still want an answer, in the order of the list.
    pub fn open_items(&self) -> impl Iterator<Item = Item> {
        let findings = self.review.checks.findings.iter().filter(|finding| finding.waiver.is_none());
        let notes = self.document.notes().iter().filter(|note| !note.resolved);
        findings.map(|finding| Item::Finding(finding.id.clone())).chain(notes.map(|note| Item::Note(note.number)))
    }

    pub fn playhead_of(&self, item: &Item) -> Option<Playhead> {
        match item {
            Item::Finding(id) => {
                self.finding(id)?.moment.as_ref().map(|at| self.document.playhead_at(Some(&at.clip), at.time))
            }
            Item::Note(number) => {
                self.note(*number).map(|note| self.document.playhead_at(note.clip.as_deref(), note.time))
            }
        }
    }

    fn sight(&self, item: &Item) -> Option<Sight> {
        let (character, playhead) = (self.document.character(), self.playhead_of(item));
        match item {
            Item::Finding(id) => {
                self.finding(id).map(|it| Sight { playhead, joint: it.joint, points: it.points.clone() })
            }
            Item::Note(number) => self.note(*number).map(|note| Sight {
                playhead,
                joint: note.joint(character),
                points: Vec::from_iter(note.point(&character.surface)),
            }),
        }
    }
}

impl Workspace {
    /// Sets the joint, the pose, the camera and the selection that show it.
    pub(super) fn show_item(&mut self, item: Item) {
        self.cancel_form();
        self.leave_skeleton_editor();
        let Some((editor, sight)) = self.editor.as_ref().and_then(|editor| Some((editor, editor.sight(&item)?))) else {
            return;
        };
        let (document, surface) = (&editor.document, &editor.document.character().surface);
        let is_hidden = |&point: &PointId| {
            document.posed().is_hidden(point)
                || surface.parts_at(point).all(|part| document.part_states()[part.index()].hidden)
        };
        let finding = if let Item::Finding(id) = &item { editor.finding(id) } else { None };
        let selects = finding.filter(|finding| finding.points.first().is_some_and(|&point| surface.is_skinned(point)));
        let commands = [
            document.is_posed_by_hand().then_some(Command::ResetPose {}),
            sight.points.iter().any(is_hidden).then_some(Command::Reveal {}),
            selects.map(select).or(document.selection().map(|_| Command::SelectNone {})),
        ];
        commands.iter().flatten().for_each(|command| self.apply(command));
        let Some(editor) = &mut self.editor else { return };
        editor.playback.is_playing = false;
        sight.playhead.into_iter().for_each(|playhead| editor.document.seek(playhead));
        sight.joint.into_iter().for_each(|joint| editor.activate(joint));
        editor.viewpoint.look_at(&editor.document, &sight.points);
        (editor.review.chosen, editor.review.reveals) = (Some(item), true);
        editor.side.show_review();
    }

    pub(super) fn step_through_review(&mut self, forward: bool) {
        let Some(editor) = &self.editor else { return };
        let mut items: Vec<Item> = editor.open_items().collect();
        if !forward {
            items.reverse();
        }
        let next = items.iter().position(|item| Some(item) == editor.review.chosen.as_ref()).map_or(0, |at| at + 1);
        match items.get(next).or(items.first()) {
            Some(item) => self.show_item(item.clone()),
            None => self.inform("No finding or note is open".to_owned()),
        }
    }

    /// Previews the repair of one finding, or else of all errors.
    pub(super) fn repair(&mut self, finding: Option<String>) {
        self.open_form(Form::new(Command::Fix(Fix { findings: finding.map(|id| vec![id]), ..Fix::default() })));
    }

    pub(super) fn begin_waiver(&mut self) {
        let finding = self.editor.as_ref().and_then(Editor::chosen_finding);
        self.dialog = finding.map(|finding| Dialog::words(waive(finding, Some(String::new()))));
    }

    /// Stops at the frame on show, and asks for the note's text.
    pub(super) fn begin_note(&mut self, point: Option<Vec3>) {
        self.cancel_form();
        let Some(editor) = &mut self.editor else { return };
        editor.playback.is_playing = false;
        editor.side.show_review();
        let joint = editor.active_name().filter(|_| point.is_none());
        self.dialog = Some(Dialog::words(Command::AddNote(AddNote { text: String::new(), point, joint })));
    }
}

/// With no reason, it withdraws the waiver.
pub fn waive(finding: &Finding, reason: Option<String>) -> Command {
    let clip = finding.moment.as_ref().map(|moment| moment.clip.clone());
    Command::Waive(Waive { finding: finding.id.clone(), reason, clip, ..Waive::default() })
}

fn select(finding: &Finding) -> Command {
    let listed = |run: &sinew::review::Vertices| Vertices {
        mesh: run.mesh,
        primitive: run.primitive,
        indices: run.indices.clone(),
    };
    Command::Select(Select { vertices: finding.vertices.iter().map(listed).collect(), mode: Default::default() })
}
