//! Linear blend skinning: from a point's row to the matrices that move it.

use glam::{Affine3A, Vec3, Vec3A};

use crate::base::{JointId, NodeId, greatest};
use crate::skeleton::{BindPose, Skeleton, Skin};
use crate::weights::Influence;

/// One matrix of the palette.
#[derive(Clone, Debug)]
pub struct Slot {
    pub node: Option<NodeId>,
    pub joint: Option<JointId>,
    /// The name of this slot in the rows.
    pub row_joint: Option<JointId>,
    pub node_from_mesh: Affine3A,
}

/// How a part follows the skeleton.
#[derive(Clone, Debug)]
pub struct Binding {
    /// None for a prop.
    pub skin: Option<usize>,
    /// Slot 0 moves points that have no weights. The skin's own slots follow, then the joints
    /// that painting could add to it.
    pub slots: Vec<Slot>,
    /// Where the slots start in [`super::Stance::palette`].
    pub first_slot: usize,
    pub scene_from_mesh: Affine3A,
    /// Whether several skins draw the mesh.
    pub is_shared: bool,
    /// By row joint; 0 where there is none.
    pub slot_of_joint: Vec<u32>,
}

impl Binding {
    pub fn prop(node: NodeId, bind: &BindPose) -> Self {
        let place = bind.scene_from_node[node.index()];
        // A prop that is scaled away at rest may still appear in a clip.
        let flat = !place.inverse().is_finite();
        Self {
            skin: None,
            slots: vec![Slot { node: Some(node), joint: None, row_joint: None, node_from_mesh: Affine3A::IDENTITY }],
            first_slot: 0,
            scene_from_mesh: if flat { Affine3A::from_translation(place.translation.into()) } else { place },
            is_shared: false,
            slot_of_joint: Vec::new(),
        }
    }

    /// For a mesh that only `skin` draws, and which may therefore gain joints.
    pub fn sole(skin: usize, skins: &[Skin], skeleton: &Skeleton, bind: &BindPose) -> Self {
        let mut binding = Self::instance(skin, skin, skins, skeleton, bind);
        binding.is_shared = false;
        let Some(&member) = skins[skin].joints.first() else { return binding };
        // glTF wants the joints of a skin under one root.
        let root = skeleton.lineage(skeleton.joint(member).node).last();
        let from_root = skeleton.nodes_in_order().iter().skip_while(|&&node| Some(node) != root);
        let tree = from_root.take_while(|&&node| Some(node) == root || skeleton.parent_node(node).is_some());
        let mut borrowed: Vec<Option<Affine3A>> = vec![None; skeleton.joints.len()];
        for other in skins {
            let Some(other_from_ours) = binding.bridge_to(other) else { continue };
            for (joint, joint_from_other) in other.joints.iter().zip(&other.joint_from_mesh) {
                // Identity is what exporters leave for a joint that deforms nothing.
                if *joint_from_other != Affine3A::IDENTITY {
                    borrowed[joint.index()].get_or_insert(*joint_from_other * other_from_ours);
                }
            }
        }
        for &node in tree {
            let Some(joint) = skeleton.joint_at(node).filter(|&joint| binding.slot_of(joint).is_none()) else {
                continue;
            };
            let standing = || bind.scene_from_node[node.index()].inverse() * binding.scene_from_mesh;
            let node_from_mesh = borrowed[joint.index()].unwrap_or_else(standing);
            if node_from_mesh.is_finite() {
                binding.push(Slot { node: Some(node), joint: Some(joint), row_joint: Some(joint), node_from_mesh });
            }
        }
        binding
    }

    /// For `skin` drawing a mesh whose rows name the joints of `first_skin`, slot by slot.
    pub fn instance(skin: usize, first_skin: usize, skins: &[Skin], skeleton: &Skeleton, bind: &BindPose) -> Self {
        let scene_from_mesh = bind.scene_from_mesh[first_skin];
        let unweighted = Slot { node: None, joint: None, row_joint: None, node_from_mesh: bind.scene_from_mesh[skin] };
        let mut binding = Self {
            skin: Some(skin),
            slots: vec![unweighted],
            first_slot: 0,
            scene_from_mesh,
            is_shared: true,
            slot_of_joint: vec![0; skeleton.joints.len()],
        };
        for (slot, (&joint, &node_from_mesh)) in skins[skin].joints.iter().zip(&skins[skin].joint_from_mesh).enumerate()
        {
            binding.push(Slot {
                node: Some(skeleton.joint(joint).node),
                joint: Some(joint),
                row_joint: skins[first_skin].joints.get(slot).copied(),
                node_from_mesh,
            });
        }
        binding
    }

    fn push(&mut self, slot: Slot) {
        if let Some(joint) = slot.row_joint.filter(|&joint| self.slot_of(joint).is_none()) {
            self.slot_of_joint[joint.index()] = self.slots.len() as u32;
        }
        self.slots.push(slot);
    }

    /// From our mesh space to that of `other`, through the shared joint that it loads most.
    fn bridge_to(&self, other: &Skin) -> Option<Affine3A> {
        let shared = (0..other.joints.len()).filter_map(|slot| Some((slot, self.slot_of(other.joints[slot])?)));
        let (theirs, ours) = greatest(shared, |&(slot, _)| other.load[slot])?;
        Some(other.joint_from_mesh[theirs].inverse() * self.slots[ours].node_from_mesh)
    }

    pub fn slot_of(&self, row_joint: JointId) -> Option<usize> {
        self.slot_of_joint.get(row_joint.index()).filter(|&&slot| slot != 0).map(|&slot| slot as usize)
    }

    /// The name in the rows of the slot that `joint` moves.
    pub fn row_joint(&self, joint: JointId) -> Option<JointId> {
        self.slots.iter().find(|slot| slot.joint == Some(joint))?.row_joint
    }

    /// The joint that moves what the rows call `row_joint`.
    pub fn shown_joint(&self, row_joint: JointId) -> Option<JointId> {
        self.slots[self.slot_of(row_joint)?].joint
    }

    /// Moves a bind-pose position by a row. Like engines, it divides by the row's sum, so the
    /// result always lies among the places where the single joints would put it.
    pub fn skin(&self, position: Vec3, row: &[Influence], palette: &[Affine3A]) -> Vec3 {
        let position = Vec3A::from(position);
        let moved = |slot: usize| palette[self.first_slot + slot].transform_point3a(position);
        let (mut sum, mut total) = (Vec3A::ZERO, 0.0);
        for entry in row {
            sum += moved(self.slot_of(entry.joint).unwrap_or(0)) * entry.weight;
            total += entry.weight;
        }
        if total > 0.0 { (sum / total).into() } else { moved(0).into() }
    }
}
