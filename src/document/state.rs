//! Everything that undo restores. It is cheap to copy, since copies share all that they can.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Quat;

use super::Subject;
use crate::base::JointId;
use crate::layers::{Finish, LayerStack};
use crate::surface::{Character, PartState};
use crate::weights::{JointRules, WeightTable};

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
    /// The stack, flattened and limited.
    pub weights: WeightTable,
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
            weights: character.weights.clone(),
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

    /// Brings the final weights of these chunks up to date.
    pub fn flatten(&mut self, character: &Character, chunks: &[usize]) {
        let rules = Self::row_rules(&self.rules, character);
        let finish = Finish { source: &character.weights, limit: self.options.max_influences, rules: &rules };
        self.stack.flatten(chunks, &finish, &mut self.weights);
    }

    /// The memory that keeping this state costs beside `other`.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        fn unless_shared<T>(ours: &Arc<T>, theirs: &Arc<T>, bytes: usize) -> usize {
            if Arc::ptr_eq(ours, theirs) { 0 } else { bytes }
        }
        size_of::<Self>()
            + self.stack.bytes_apart_from(&other.stack)
            + self.weights.bytes_apart_from(&other.weights)
            + unless_shared(&self.rules, &other.rules, self.rules.twins.len() * (2 + size_of::<JointId>()))
            + unless_shared(&self.parts, &other.parts, size_of_val(self.parts.as_slice()))
            + unless_shared(&self.rotations, &other.rotations, self.rotations.len() * size_of::<(JointId, Quat)>())
    }
}
