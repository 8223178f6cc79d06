//! A skeleton while it is being edited.

use glam::{Affine3A, Mat3A, Vec3};

use super::Bone;
use super::bone::{SHORTEST, roll_of};
use crate::base::geometry::distance_to_segment;
use crate::base::{Error, Result, least};
use crate::rig::body_pose::arc;
use crate::surface::Character;

/// A tail this near to a child's head, as a share of the bone's length, is joined to it.
const JOINED: f32 = 0.01;
/// The cosine at which one of a joint's axes runs along its bone.
const ALONG: f32 = 0.99;

#[derive(Clone, Debug, PartialEq)]
pub struct DraftJoint {
    pub name: String,
    pub parent: Option<usize>,
    /// The joint's place and axes.
    pub frame: Affine3A,
    pub tail: Vec3,
    /// For a removed joint, the one that takes its weight.
    pub heir: Option<usize>,
}

impl DraftJoint {
    pub fn head(&self) -> Vec3 {
        self.frame.translation.into()
    }
}

#[derive(Clone, Debug)]
pub struct Draft {
    /// The character's joints in their order, removed ones too, and then the new ones.
    pub joints: Vec<DraftJoint>,
    pub(super) before: Vec<DraftJoint>,
    /// Whether joints keep their axes when their bones turn, as VRM asks.
    keeps_axes: bool,
    size: f32,
}

impl Draft {
    pub fn new(character: &Character, bones: &[Bone], keeps_axes: bool) -> Self {
        let joint = |(bone, joint): (&Bone, &crate::skeleton::Joint)| DraftJoint {
            name: bone.name.clone(),
            parent: bone.parent,
            frame: character.bind.scene_from_node[joint.node.index()],
            tail: bone.tail,
            heir: None,
        };
        let joints: Vec<DraftJoint> = bones.iter().zip(&character.skeleton.joints).map(joint).collect();
        Self { before: joints.clone(), joints, keeps_axes, size: character.surface.size() }
    }

    /// The joints that have not been removed.
    pub fn kept(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.joints.len()).filter(|&joint| self.joints[joint].heir.is_none())
    }

    pub fn bones(&self) -> Vec<Bone> {
        let kept: Vec<usize> = self.kept().collect();
        let bone = |&joint: &usize| {
            let DraftJoint { name, parent, frame, tail, .. } = self.joints[joint].clone();
            let parent = parent.and_then(|parent| kept.binary_search(&parent).ok());
            Bone { name, parent, head: frame.translation.into(), tail, roll: roll_of(&frame, tail) }
        };
        kept.iter().map(bone).collect()
    }

    pub fn named(&self, name: &str) -> Option<usize> {
        self.kept().find(|&joint| self.joints[joint].name == name)
    }

    pub fn children(&self, joint: usize) -> Vec<usize> {
        self.kept().filter(|&child| self.joints[child].parent == Some(joint)).collect()
    }

    /// The joint that has this one's weight: itself, unless it has been removed.
    pub fn heir(&self, joint: usize) -> usize {
        std::iter::successors(Some(joint), |&joint| self.joints[joint].heir).last().unwrap_or(joint)
    }

    pub fn nearest(&self, place: Vec3) -> Option<usize> {
        least(self.kept(), |&joint| distance_to_segment(place, self.joints[joint].head(), self.joints[joint].tail))
    }

    /// Adds a joint with these axes, and gives its place.
    pub fn add_joint(&mut self, name: &str, parent: Option<usize>, frame: Affine3A, tail: Vec3) -> Result<usize> {
        self.check_name(name)?;
        self.joints.push(DraftJoint { name: name.to_owned(), parent, frame, tail, heir: None });
        self.check_length(self.joints.len() - 1)?;
        Ok(self.joints.len() - 1)
    }

    /// The bone's `parent` is a place in this draft.
    pub fn add_bone(&mut self, bone: &Bone) -> Result<usize> {
        let mut frame = bone.frame();
        if let Some(parent) = bone.parent.map(|parent| self.joints[parent].frame.matrix3) {
            // It has its parent's scale, and so none of its own.
            frame.matrix3 = if self.keeps_axes { parent } else { frame.matrix3 * parent.determinant().abs().cbrt() };
        }
        self.add_joint(&bone.name, bone.parent, frame, bone.tail)
    }

    /// Puts these bones in place of all joints. Each of those leaves its weight to the bone nearest to it.
    pub fn replace(&mut self, bones: &[Bone]) -> Result<()> {
        let first = self.joints.len();
        for bone in bones {
            let (parent, frame) = (bone.parent.map(|parent| first + parent), bone.frame());
            self.joints.push(DraftJoint { name: bone.name.clone(), parent, frame, tail: bone.tail, heir: None });
            self.check_length(self.joints.len() - 1)?;
        }
        for old in &mut self.joints[..first] {
            let middle = old.head().midpoint(old.tail);
            let nearest = least(0..bones.len(), |&new| distance_to_segment(middle, bones[new].head, bones[new].tail));
            old.heir = Some(first + nearest.ok_or_else(|| Error::invalid("a skeleton needs at least one joint"))?);
        }
        Ok(())
    }

    /// Its children and its weight go to its parent. A root leaves its weight to its first child.
    pub fn remove(&mut self, joint: usize) -> Result<()> {
        let (parent, children) = (self.joints[joint].parent, self.children(joint));
        let heir = parent.or(children.first().copied()).or_else(|| self.kept().find(|&other| other != joint));
        let last = || Error::invalid(format!("'{}' is the last joint, and a skin needs one", self.joints[joint].name));
        self.joints[joint].heir = Some(heir.ok_or_else(last)?);
        children.into_iter().for_each(|child| self.joints[child].parent = parent);
        if let Some(parent) = parent.filter(|_| self.is_joined(joint)) {
            let tail = self.joints[joint].tail;
            if tail.distance(self.joints[parent].head()) > SHORTEST * self.size {
                self.place(parent, self.joints[parent].head(), tail)?;
            }
        }
        Ok(())
    }

    pub fn rename(&mut self, joint: usize, name: &str) -> Result<()> {
        if self.joints[joint].name != name {
            self.check_name(name)?;
            name.clone_into(&mut self.joints[joint].name);
        }
        Ok(())
    }

    pub fn reparent(&mut self, joint: usize, parent: Option<usize>) -> Result<()> {
        let mut lineage = std::iter::successors(parent, |&above| self.joints[above].parent);
        if let Some(parent) = parent.filter(|_| lineage.any(|above| above == joint)) {
            let (name, parent) = (&self.joints[joint].name, &self.joints[parent].name);
            return Err(Error::invalid(format!("'{name}' cannot hang from '{parent}': that would close a cycle")));
        }
        self.joints[joint].parent = parent;
        Ok(())
    }

    /// Moves either end of a bone, and with it the ends of other bones that meet it there.
    pub fn move_ends(&mut self, joint: usize, head: Option<Vec3>, tail: Option<Vec3>) -> Result<()> {
        let mut ends: Vec<(Vec3, Vec3)> = self.joints.iter().map(|joint| (joint.head(), joint.tail)).collect();
        let above = self.joints[joint].parent.filter(|_| self.is_joined(joint));
        for (ending, place) in [(above, head), (Some(joint), tail)] {
            let Some((ending, place)) = ending.zip(place) else { continue };
            ends[ending].1 = place;
            let joined = self.children(ending).into_iter().filter(|&child| self.is_joined(child));
            joined.for_each(|child| ends[child].0 = place);
        }
        ends[joint].0 = head.unwrap_or(ends[joint].0);
        for (joint, (head, tail)) in ends.into_iter().enumerate() {
            if (head, tail) != (self.joints[joint].head(), self.joints[joint].tail) {
                self.place(joint, head, tail)?;
            }
        }
        Ok(())
    }

    /// In radians.
    pub fn set_roll(&mut self, joint: usize, roll: f32) -> Result<()> {
        if self.keeps_axes {
            return Err(Error::unsupported("the joints of a VRM keep the scene's axes, so they have no roll to set"));
        }
        let DraftJoint { frame, tail, .. } = &mut self.joints[joint];
        let along = (*tail - Vec3::from(frame.translation)).normalize_or(Vec3::Y);
        frame.matrix3 = Mat3A::from_axis_angle(along, roll - roll_of(frame, *tail)) * frame.matrix3;
        Ok(())
    }

    /// Whether the joint is where its parent's bone ends.
    fn is_joined(&self, joint: usize) -> bool {
        let joint = &self.joints[joint];
        let parent = joint.parent.map(|parent| &self.joints[parent]);
        parent.is_some_and(|parent| parent.tail.distance(joint.head()) <= JOINED * parent.tail.distance(parent.head()))
    }

    /// An axis that ran along the bone goes on doing so.
    fn place(&mut self, index: usize, head: Vec3, tail: Vec3) -> Result<()> {
        let joint = &mut self.joints[index];
        let [old, new] = [joint.tail - joint.head(), tail - head].map(|span| span.normalize_or(Vec3::Y));
        let is_along = |axis: Vec3| joint.frame.transform_vector3(axis).normalize_or_zero().dot(old).abs() > ALONG;
        if !self.keeps_axes && Vec3::AXES.into_iter().any(is_along) {
            joint.frame.matrix3 = Mat3A::from_quat(arc(old, new).normalize()) * joint.frame.matrix3;
        }
        (joint.frame.translation, joint.tail) = (head.into(), tail);
        self.check_length(index)
    }

    fn check_name(&self, name: &str) -> Result<()> {
        match self.named(name) {
            _ if name.trim().is_empty() => Err(Error::invalid("a joint's name cannot be empty")),
            Some(_) => Err(Error::invalid(format!("there is a joint named '{name}' already"))),
            None => Ok(()),
        }
    }

    fn check_length(&self, joint: usize) -> Result<()> {
        let joint = &self.joints[joint];
        match joint.head().distance(joint.tail) {
            length if !length.is_finite() => Err(Error::invalid(format!("bone '{}' is too far out", joint.name))),
            length if length <= SHORTEST * self.size => {
                Err(Error::invalid(format!("bone '{}' would have no length", joint.name)))
            }
            _ => Ok(()),
        }
    }
}
