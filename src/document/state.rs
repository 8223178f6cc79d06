//! Everything that undo restores. It is cheap to copy, since copies share all that they can.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Quat;

use super::Subject;
use crate::base::JointId;
use crate::layers::{Flat, LayerStack};
use crate::surface::{Character, PartState};
use crate::weights::{Field, JointRules, WeightTable};

/// What engines take unless told otherwise.
const USUAL_LIMIT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub normalize: bool,
    pub symmetry: bool,
    pub max_influences: usize,
    /// The joint that freed weight goes to first.
    pub receiver: Option<JointId>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct State {
    pub stack: LayerStack,
    pub flat: Flat,
    /// None when nothing is selected.
    pub selection: Option<Field>,
    pub rules: Arc<JointRules>,
    pub options: Options,
    pub parts: Arc<Vec<PartState>>,
    /// What the user has turned each joint by, on top of the clip, in the joint's own space.
    pub rotations: Arc<BTreeMap<JointId, Quat>>,
    pub sampled_weight: Option<f32>,
}

impl State {
    pub fn new(subject: &Subject) -> Self {
        let (character, anatomy) = (&subject.character, &subject.anatomy);
        let mut rules = JointRules::new(character.skeleton.joints.len());
        rules.twins.clone_from(&anatomy.twins);
        if character.weights.rows().any(|row| !row.is_empty()) {
            rules.deform = anatomy.areas.iter().map(|&area| area > 0.0).collect();
        }
        Self {
            stack: LayerStack::new(character.weights.clone()),
            flat: Flat::new(&character.weights),
            selection: None,
            rules: Arc::new(rules),
            options: Options {
                normalize: true,
                symmetry: false,
                max_influences: character.most_influences().max(USUAL_LIMIT),
                receiver: None,
            },
            parts: Arc::new(vec![PartState::default(); character.surface.parts.len()]),
            rotations: Arc::default(),
            sampled_weight: None,
        }
    }

    /// The rules as they bear on rows: where skins share a mesh, a lock on any of the joints in a
    /// slot locks the slot.
    pub fn row_rules<'a>(rules: &'a JointRules, character: &Character) -> Cow<'a, JointRules> {
        let mut for_rows = Cow::Borrowed(rules);
        let shared = character.surface.bindings.iter().filter(|binding| binding.is_shared);
        for slot in shared.flat_map(|binding| &binding.slots) {
            if let Some((_, in_rows)) = slot.joint.zip(slot.row_joint).filter(|&(joint, _)| rules.is_locked(joint)) {
                for_rows.to_mut().locked[in_rows.index()] = true;
            }
        }
        for_rows
    }

    /// The rules as they bear on a tool on the active layer.
    pub fn tool_rules(&self, character: &Character) -> JointRules {
        let (mut rules, layer) = (Self::row_rules(&self.rules, character).into_owned(), self.stack.active_layer());
        for joint in character.skeleton.joint_ids() {
            // On a mirrored layer, whatever a joint gets its twin gets too.
            rules.locked[joint.index()] |= layer.mirror.is_some() && self.rules.is_locked(rules.twin(joint));
            rules.deform[joint.index()] &= !layer.restricted || layer.joints.contains(&joint);
        }
        rules
    }

    /// The memory that keeping this state costs beside `other`.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        fn unless_shared<T>(ours: &Arc<T>, theirs: &Arc<T>, bytes: usize) -> usize {
            if Arc::ptr_eq(ours, theirs) { 0 } else { bytes }
        }
        size_of::<Self>()
            + self.stack.bytes_apart_from(&other.stack)
            + self.flat.result.bytes_apart_from(&other.flat.result)
            + if self.stack.active() == 0 { 0 } else { self.flat.seen.bytes_apart_from(&other.flat.seen) }
            + self.selection.as_ref().map_or(0, |ours| match &other.selection {
                Some(theirs) => ours.table().bytes_apart_from(theirs.table()),
                None => ours.table().bytes_apart_from(&WeightTable::empty(ours.table().point_count())),
            })
            + unless_shared(&self.rules, &other.rules, self.rules.twins.len() * (2 + size_of::<JointId>()))
            + unless_shared(&self.parts, &other.parts, size_of_val(self.parts.as_slice()))
            + unless_shared(&self.rotations, &other.rotations, self.rotations.len() * size_of::<(JointId, Quat)>())
    }
}
