//! An open character, with how it is being looked at.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use sinew::base::{Bounds, JointId, discard};
use sinew::document::command::Target;
use sinew::document::{ClipId, Command, Document, Playhead, SavedView, Snapshot, Subject};
use sinew::weights::row;

use super::camera::Viewpoint;
use super::comparison::Comparison;
use super::form::Form;
use super::panels::{SidePanel, Table};
use super::playback::Playback;
use super::recovery::Origin;
use super::retargeting::Retargeting;
use super::review::Review;
use super::rigging::Rigging;
use super::settings::Settings;
use super::source_watch::SourceWatch;
use super::viewport::Pointer;
use super::{Stamp, Texture};

pub struct Editor {
    pub document: Document,
    pub name: String,
    /// The file that it was opened from, or the project that it was last saved as.
    pub file: Option<Stamp>,
    /// Every file that was read or written, as it was then.
    pub stamps: Vec<Stamp>,
    pub last_target: Option<PathBuf>,
    pub last_export: Option<PathBuf>,
    pub active: Option<JointId>,
    /// The joints chosen in the tree, the active one among them.
    pub selected: BTreeSet<JointId>,
    pub playback: Playback,
    pub viewpoint: Viewpoint,
    pub pointer: Pointer,
    pub side: SidePanel,
    pub table: Table,
    pub form: Option<Form>,
    pub review: Review,
    pub comparison: Comparison,
    pub rigging: Rigging,
    pub retargeting: Option<Retargeting>,
    pub source_watch: SourceWatch,
    /// The subject that the joints and points here belong to.
    known: Arc<Subject>,
    /// Whether a control of a panel is previewing its command.
    pub is_sliding: bool,
    /// From so many points on, work on all of them takes longer than a few frames.
    pub dense_from: usize,
    /// None until they are decoded.
    pub textures: Option<Arc<[Option<Texture>]>>,
    pub texture_warnings: Vec<String>,
}

impl Editor {
    pub fn new(mut document: Document, file: Option<Stamp>, joint: Option<JointId>) -> Self {
        // A project that the window saved opens as it was left.
        if document.view.camera.is_none()
            && !document.anatomy().range_of_motion.is_empty()
            && document.playhead() == Playhead::Rest
        {
            document.seek(Playhead::At(ClipId::RangeOfMotion, 0.0));
        }
        document.mirror_if_paired();
        let first = joint.or(document.view.active_joint).or(document.anatomy().first_joint());
        let mut editor = Self {
            name: document.subject().name.clone(),
            file: None,
            stamps: file.iter().cloned().collect(),
            last_target: None,
            last_export: None,
            active: None,
            selected: BTreeSet::new(),
            playback: Playback::default(),
            viewpoint: Viewpoint::new(&document),
            pointer: Pointer::default(),
            side: SidePanel::default(),
            table: Table::default(),
            form: None,
            review: Review::default(),
            rigging: Rigging::new(&document),
            retargeting: None,
            comparison: Comparison::of(document.subject()),
            source_watch: SourceWatch::new(file.clone()),
            known: document.subject().clone(),
            is_sliding: false,
            dense_from: 60_000,
            textures: None,
            texture_warnings: Vec::new(),
            document,
        };
        editor.set_file(file);
        first.into_iter().for_each(|joint| editor.activate(joint));
        editor
    }

    /// Catches up with an edit, or an undo, that has put another character in the document.
    pub fn follow_subject(&mut self) {
        let old = std::mem::replace(&mut self.known, self.document.subject().clone());
        if old != self.known {
            self.leave_subject(&old);
            discard(old);
        }
    }

    fn leave_subject(&mut self, old: &Arc<Subject>) {
        (self.pointer.hit, self.comparison) = (None, Comparison::of(&self.known));
        self.review.checks.forget();
        if Arc::ptr_eq(&old.source, &self.known.source) {
            return;
        }
        let was_active = self.active.take();
        let namesake = was_active
            .and_then(|joint| self.known.character.skeleton.find_joint(&old.character.skeleton.joint(joint).name).ok());
        (self.selected, self.side.folded, self.side.reveal, self.textures, self.source_watch.changed) =
            Default::default();
        // A bone that was just added or renamed is the one to go on with.
        let known: std::collections::HashSet<&String> =
            old.character.skeleton.joints.iter().map(|joint| &joint.name).collect();
        let skeleton = &self.known.character.skeleton;
        let new: Vec<JointId> = skeleton.joint_ids().filter(|&id| !known.contains(&skeleton.joint(id).name)).collect();
        let is_edit = new.len() <= 2 && self.form.as_ref().is_none_or(|form| form.is_accepted);
        let newest = was_active.filter(|joint| new.contains(joint)).or(new.first().copied()).filter(|_| is_edit);
        newest.or(namesake).or(self.known.anatomy.first_joint()).into_iter().for_each(|joint| self.activate(joint));
        let [before, after] = [old, &self.known].map(|subject| subject.character.surface.bounds);
        let has_moved = before.min.distance(after.min).max(before.max.distance(after.max)) > 0.2 * after.diagonal();
        if has_moved || old.anatomy.orientation.turn().angle_between(self.known.anatomy.orientation.turn()) > 0.1 {
            self.document.view.camera = None;
            self.viewpoint = Viewpoint::new(&self.document);
        }
    }

    pub fn selected_count(&self) -> usize {
        self.document.selection().map_or(0, |selection| selection.count())
    }

    /// One that has been given for good, and is being worked out.
    pub fn running_command(&self) -> Option<&Command> {
        self.form.as_ref().filter(|form| form.is_accepted).map(|form| &form.command)
    }

    /// Whether a drag is changing the document, or a stroke has yet to catch up with one.
    pub fn is_mid_edit(&self) -> bool {
        self.pointer.is_editing() || self.document.catching_up().is_some()
    }

    pub fn is_dense(&self) -> bool {
        self.document.weights().point_count() > self.dense_from
    }

    pub fn set_file(&mut self, file: Option<Stamp>) {
        if let Some(name) = file.as_ref().and_then(|file| file.path.file_name()) {
            self.name = name.to_string_lossy().into_owned();
        }
        self.file = file;
    }

    pub fn origin(&self) -> Origin {
        Origin { name: self.name.clone(), file: self.file.clone() }
    }

    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = self.document.snapshot();
        snapshot.view = SavedView { active_joint: self.active, camera: Some(self.viewpoint.saved()) };
        snapshot
    }

    pub fn paints_mask(&self, settings: &Settings) -> bool {
        settings.paints_mask && self.document.layers().active() > 0
    }

    pub fn target(&self, settings: &Settings) -> Target {
        if self.paints_mask(settings) { Target::Mask } else { Target::Weights }
    }

    pub fn activate(&mut self, joint: JointId) {
        self.active = Some(joint);
        self.selected = BTreeSet::from([joint]);
        (self.side.reveal, self.rigging.typed_name) = (Some(joint), None);
        let name = self.joint_name(joint);
        if let Some(form) = &mut self.form {
            form.aim_at(name);
        }
    }

    /// The other joint that a stroke paints.
    pub fn mirrored_joint(&self) -> Option<JointId> {
        let joint = self.active.filter(|_| self.document.is_mirroring())?;
        self.document.rules().partner(joint)
    }

    pub fn joint_name(&self, joint: JointId) -> String {
        self.document.character().skeleton.joint(joint).name.clone()
    }

    pub fn active_name(&self) -> Option<String> {
        self.active.map(|joint| self.joint_name(joint))
    }

    /// Where a joint's bone starts and ends, as posed.
    pub fn bone(&self, joint: JointId) -> [glam::Vec3; 2] {
        let (character, stance) = (self.document.character(), self.document.stance());
        let node = character.skeleton.joint(joint).node.index();
        let tail = character.bind.scene_from_node[node]
            .inverse()
            .transform_point3(self.document.anatomy().tails[joint.index()]);
        let (head, tail) =
            (stance.scene_from_node[node].translation.into(), stance.scene_from_node[node].transform_point3(tail));
        [head, if tail.is_finite() { tail } else { head }]
    }

    /// Centred on a joint, so that the skin that it mostly moves stays in view as it turns.
    pub fn joint_bounds(&self, joint: JointId) -> Bounds {
        let (posed, surface) = (self.document.posed(), &self.document.character().surface);
        let moved =
            super::camera::enough_points(surface).filter(|&point| row::weight(posed.weights.row(point), joint) > 0.3);
        let skin = moved.filter_map(|point| Some(posed.position(point, surface.parts_at(point).next()?)));
        let [head, tail] = self.bone(joint);
        let reach = skin.chain([tail]).map(|place| place.distance(head)).fold(0.03 * surface.size(), f32::max);
        Bounds::of([head]).grown(0.8 * reach)
    }
}
