//! A character together with what its joints are.

use glam::Vec3;

use crate::anatomy::Anatomy;
use crate::base::JointId;
use crate::surface::Character;

#[derive(Clone, Copy)]
pub struct Rigged<'a> {
    pub character: &'a Character,
    pub anatomy: &'a Anatomy,
}

impl Rigged<'_> {
    pub fn pivot(&self, joint: JointId) -> Vec3 {
        self.character.bind.scene_from_node[self.character.skeleton.joint(joint).node.index()].translation.into()
    }

    /// How far along its chain each joint starts, from 0 to 1.
    pub fn stations(&self, chain: &[JointId]) -> Vec<f32> {
        let end = chain.last().map(|last| self.anatomy.tails[last.index()]);
        let places: Vec<Vec3> = chain.iter().map(|&joint| self.pivot(joint)).chain(end).collect();
        let lengths = || places.windows(2).map(|two| two[0].distance(two[1]));
        let total = lengths().sum::<f32>().max(f32::MIN_POSITIVE);
        lengths().scan(0.0, |run, length| Some(std::mem::replace(run, *run + length) / total)).collect()
    }
}
