//! An open character, with how it is being looked at.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sinew::base::{Bounds, JointId};
use sinew::document::{ClipId, Document, Playhead};
use sinew::weights::row;

use super::Texture;
use super::camera::Rig;
use super::panels::SidePanel;
use super::playback::Playback;
use super::viewport::Pointer;

pub const SAMPLE_NAME: &str = "sample.glb";

pub struct Editor {
    pub document: Document,
    pub name: String,
    pub path: Option<PathBuf>,
    pub last_export: Option<PathBuf>,
    pub active: Option<JointId>,
    /// The joints chosen in the tree, the active one among them.
    pub selected: BTreeSet<JointId>,
    pub playback: Playback,
    pub rig: Rig,
    pub pointer: Pointer,
    pub side: SidePanel,
    /// None until they are decoded.
    pub textures: Option<Arc<[Option<Texture>]>>,
    pub texture_warnings: Vec<String>,
}

impl Editor {
    pub fn new(mut document: Document, path: Option<&Path>, joint: Option<JointId>) -> Self {
        if !document.anatomy().range_of_motion.segments.is_empty() {
            document.seek(Playhead::At(ClipId::RangeOfMotion, 0.0));
        }
        document.mirror_if_paired();
        let name = path.and_then(Path::file_name).map_or(SAMPLE_NAME.into(), |name| name.to_string_lossy());
        let first = joint.or(document.anatomy().first_joint());
        let mut editor = Self {
            name: name.into_owned(),
            path: path.map(Path::to_owned),
            last_export: None,
            active: None,
            selected: BTreeSet::new(),
            playback: Playback::default(),
            rig: Rig::new(&document),
            pointer: Pointer::default(),
            side: SidePanel::default(),
            textures: None,
            texture_warnings: Vec::new(),
            document,
        };
        first.into_iter().for_each(|joint| editor.activate(joint));
        editor
    }

    pub fn activate(&mut self, joint: JointId) {
        self.active = Some(joint);
        self.selected = BTreeSet::from([joint]);
        self.side.reveal = Some(joint);
    }

    /// The other joint that a stroke paints.
    pub fn mirrored_joint(&self) -> Option<JointId> {
        let joint = self.active.filter(|_| self.document.options().symmetry)?;
        Some(self.document.rules().twin(joint)).filter(|&twin| twin != joint)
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
        let moved = surface.point_ids().filter(|&point| row::weight(posed.weights.row(point), joint) > 0.3);
        let skin = moved.filter_map(|point| Some(posed.position(point, surface.parts_at(point).next()?)));
        let [head, tail] = self.bone(joint);
        let reach = skin.chain([tail]).map(|place| place.distance(head)).fold(0.03 * surface.size(), f32::max);
        Bounds::of([head]).grown(0.8 * reach)
    }
}
