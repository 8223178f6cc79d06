//! From a pose to the matrices that skinning takes.

use glam::{Affine3A, Vec3};

use super::Binding;
use crate::base::JointId;
use crate::skeleton::{Pose, Skeleton};

/// A pose, worked out as far as can be done without touching a vertex.
#[derive(Clone, Debug)]
pub struct Stance {
    pub scene_from_node: Vec<Affine3A>,
    /// From the bind pose to this one, for every slot of every binding.
    pub palette: Vec<Affine3A>,
    pub morphs: Vec<f32>,
}

impl Stance {
    pub fn new(skeleton: &Skeleton, bindings: &[Binding], pose: Pose) -> Self {
        let scene_from_node = skeleton.scene_from_nodes(&pose);
        let mut palette = Vec::new();
        for binding in bindings {
            let mesh_from_bind = binding.scene_from_mesh.inverse();
            palette.extend(binding.slots.iter().map(|slot| {
                let scene_from_slot = slot.node.map_or(Affine3A::IDENTITY, |node| scene_from_node[node.index()]);
                scene_from_slot * slot.node_from_mesh * mesh_from_bind
            }));
        }
        Self { scene_from_node, palette, morphs: pose.morphs }
    }

    pub fn joint_position(&self, skeleton: &Skeleton, joint: JointId) -> Vec3 {
        self.scene_from_node[skeleton.joint(joint).node.index()].translation.into()
    }
}
