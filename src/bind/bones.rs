//! The segments that stand for the joints. glTF stores no tails, and those of the anatomy lean on
//! the old weights, so these come from the skeleton and the shape of the mesh alone.

use glam::Vec3;
use rayon::prelude::*;

use super::frame::Frame;
use super::winding::Winding;
use crate::base::geometry::nearest_on_segment;
use crate::base::{JointId, greatest, least};
use crate::skeleton::Skeleton;
use crate::surface::Character;

/// Joints nearer than this are in one place.
pub const APART: f32 = 1e-4;
/// The cosines at which an axis points at a child, and at which a child continues a bone.
const POINTS_AT: f32 = 0.95;
const CONTINUES: f32 = 0.9;
/// The same for an only child.
const LEADS_ON: f32 = 0.3;
/// The share of the bones that must run along one of their own axes for that to be the rig's rule.
const RULE_SHARE: f32 = 0.6;
/// The cosine at which a joint lies in the way of a bone.
const IN_LINE: f32 = 0.99;
/// The same for the next joint of a rig without a hierarchy, and how far off that may be.
const DEAD_AHEAD: f32 = 0.999;
const LONGEST_LOOSE: f32 = 0.5;
/// How far a bone reaches toward a child off to the side, and toward the skin if it has no child.
const BRANCH_LENGTH: f32 = 0.85;
const LEAF_LENGTH: f32 = 0.65;
/// The length of a bone that starts outside the mesh and ends at no child.
const LONGEST_OUTSIDE: f32 = 0.02;
/// The least distance from a root on the floor to the body.
const LEAST_STAND: f32 = 0.05;
const AXES: [Vec3; 6] = [Vec3::Y, Vec3::X, Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X, Vec3::NEG_Z];

#[derive(Clone, Copy, Debug)]
pub struct Bone {
    pub joint: JointId,
    pub start: Vec3,
    pub end: Vec3,
    /// Whether it only leads from its joint to a child off to the side.
    pub is_branch: bool,
    pub onward: Onward,
}

/// What goes on from the end of a bone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Onward {
    Nothing,
    Chain,
    /// The last bone of a chain.
    End,
}

impl Bone {
    pub fn nearest(&self, place: Vec3) -> Vec3 {
        self.start.lerp(self.end, nearest_on_segment(place, self.start, self.end))
    }
}

pub struct Rig<'a> {
    pub skeleton: &'a Skeleton,
    pivots: Vec<Vec3>,
    turns: Vec<glam::Mat3A>,
    deforms: Vec<bool>,
    /// Whether the joint or one below it deforms.
    carries: Vec<bool>,
}

impl<'a> Rig<'a> {
    pub fn new(character: &'a Character, frame: &Frame, deforms: Vec<bool>) -> Self {
        let skeleton = &character.skeleton;
        let matrices = || skeleton.joints.iter().map(|joint| character.bind.scene_from_node[joint.node.index()]);
        Self {
            skeleton,
            pivots: matrices().map(|matrix| frame.place(matrix.translation.into())).collect(),
            turns: matrices().map(|matrix| matrix.matrix3).collect(),
            carries: with_ancestors(skeleton, deforms.clone()),
            deforms,
        }
    }

    /// The bones of the `usable` joints. Those of any other joint go to the nearest usable one
    /// above it, which moves them.
    pub fn bones(&self, usable: &[bool], winding: &Winding) -> Vec<Bone> {
        let is_body = |joint: JointId| usable[joint.index()] && !self.is_stand(joint, winding);
        let in_body: Vec<bool> = self.skeleton.joint_ids().map(is_body).collect();
        let usable = if in_body.contains(&true) { &in_body } else { usable };
        let mut owners: Vec<Option<JointId>> = vec![None; usable.len()];
        for joint in self.skeleton.joints_in_order() {
            let above = self.skeleton.joint(joint).parent.and_then(|parent| owners[parent.index()]);
            owners[joint.index()] = usable[joint.index()].then_some(joint).or(above);
        }
        let flat_rule = self.is_flat().then(|| self.flat_rule()).flatten();
        let rule = flat_rule.or_else(|| self.rule());
        let of_joint = |index: usize| match owners[index].filter(|_| self.carries[index]) {
            Some(owner) => self.bones_from(JointId::new(index), owner, rule, winding),
            None => Vec::new(),
        };
        (0..usable.len()).into_par_iter().flat_map_iter(of_joint).collect()
    }

    fn bones_from(&self, joint: JointId, owner: JointId, rule: Option<Vec3>, winding: &Winding) -> Vec<Bone> {
        let start = self.pivots[joint.index()];
        let branch = |child: JointId| Bone {
            joint: owner,
            start,
            end: start.lerp(self.pivots[child.index()], BRANCH_LENGTH),
            is_branch: true,
            onward: Onward::Nothing,
        };
        let working: Vec<JointId> = self.children(joint).filter(|child| self.carries[child.index()]).collect();
        if !self.deforms[joint.index()] {
            return working.into_iter().map(branch).collect();
        }
        let heading = self.heading(joint, rule);
        let cosine = |child: &JointId| self.direction(joint, *child).dot(heading);
        let lone = match (&working[..], &self.children(joint).collect::<Vec<_>>()[..]) {
            (&[child], _) | (_, &[child]) => Some(child),
            _ => None,
        };
        let next = greatest(self.children(joint), cosine).filter(|child| cosine(child) > CONTINUES);
        let next = next.or(lone.filter(|child| rule.is_none() || cosine(child) > LEADS_ON));
        // A child in the same place goes on from there.
        let hands_on = working.is_empty() && !self.is_leaf(joint);
        let end = match next {
            Some(child) => self.pivots[child.index()],
            None if hands_on => start,
            None if self.is_loose(joint)
                && self.is_flat()
                && let Some(next) = self.ahead(joint, heading) =>
            {
                self.pivots[next.index()]
            }
            None => start + heading * self.free_length(joint, heading, winding),
        };
        let goes_on = hands_on || next.is_some_and(|child| self.carries[child.index()]);
        let onward = if goes_on { Onward::Chain } else { Onward::Nothing };
        let branches = working.into_iter().filter(|&child| Some(child) != next).map(branch);
        std::iter::once(Bone { joint: owner, start, end, is_branch: false, onward }).chain(branches).collect()
    }

    /// Whether the joint is a root on the floor: the way from it up to a skeleton that lies inside
    /// the mesh runs through open air. Such a joint often has a few stray weights, and should have none.
    fn is_stand(&self, joint: JointId, winding: &Winding) -> bool {
        let parent = |joint: &JointId| self.skeleton.joint(*joint).parent;
        let above = |joint: JointId| std::iter::successors(parent(&joint), parent);
        let is_far_and_open = |child: JointId| {
            let at = |along: f32| self.pivots[joint.index()].lerp(self.pivots[child.index()], along);
            self.distance(joint, child) > LEAST_STAND
                && [0.1, 0.3, 0.5].into_iter().all(|along| !winding.is_inside(at(along)))
        };
        let below = self
            .skeleton
            .joint_ids()
            .filter(|&other| self.deforms[other.index()] && above(other).any(|up| up == joint));
        !above(joint).any(|up| self.deforms[up.index()])
            && self.children(joint).any(|child| self.carries[child.index()] && is_far_and_open(child))
            && below.filter(|other| winding.is_inside(self.pivots[other.index()])).nth(2).is_some()
    }

    /// Whether nothing below the joint deforms, and it has siblings: as an eye has, and a head not.
    pub fn is_side_leaf(&self, joint: JointId) -> bool {
        let parent = self.skeleton.joint(joint).parent;
        parent.is_some_and(|parent| self.skeleton.joint(parent).children.len() > 1) && self.is_leaf(joint)
    }

    fn is_leaf(&self, joint: JointId) -> bool {
        self.skeleton.joint(joint).children.iter().all(|child| !self.carries[child.index()])
    }

    /// Those that lie apart from the joint.
    fn children(&self, joint: JointId) -> impl Iterator<Item = JointId> {
        self.skeleton.joint(joint).children.iter().copied().filter(move |&child| self.distance(joint, child) > APART)
    }

    fn distance(&self, a: JointId, b: JointId) -> f32 {
        self.pivots[a.index()].distance(self.pivots[b.index()])
    }

    fn direction(&self, from: JointId, to: JointId) -> Vec3 {
        (self.pivots[to.index()] - self.pivots[from.index()]).normalize_or_zero()
    }

    fn axis(&self, joint: JointId, axis: Vec3) -> Vec3 {
        (self.turns[joint.index()] * axis).normalize_or_zero()
    }

    fn points_at(&self, joint: JointId, axis: Vec3, other: JointId) -> bool {
        self.axis(joint, axis).dot(self.direction(joint, other)) > POINTS_AT
    }

    /// The joints' own axis along which the rig's bones run, if there is one.
    fn rule(&self) -> Option<Vec3> {
        let parents = self.skeleton.joint_ids().filter(|&joint| self.deforms[joint.index()]);
        let parents: Vec<JointId> = parents.filter(|&joint| self.children(joint).next().is_some()).collect();
        let following = |axis: &Vec3| {
            let follows = |&&joint: &&JointId| self.children(joint).any(|child| self.points_at(joint, *axis, child));
            parents.iter().filter(follows).count() as f32
        };
        // Where no joint is turned at all, the axes are the scene's, and say nothing.
        let turns = |axis: &Vec3| {
            parents.iter().any(|&joint| self.axis(joint, *axis).dot(self.axis(parents[0], *axis)) < 0.9999)
        };
        greatest(AXES, following).filter(|axis| following(axis) > RULE_SHARE * parents.len() as f32 && turns(axis))
    }

    /// Whether the hierarchy says nothing of the joint's bone.
    fn is_loose(&self, joint: JointId) -> bool {
        self.children(joint).next().is_none() && self.before(joint).is_none_or(|above| !self.deforms[above.index()])
    }

    fn loose_joints(&self) -> impl Iterator<Item = JointId> {
        self.skeleton.joint_ids().filter(|&joint| self.deforms[joint.index()] && self.is_loose(joint))
    }

    /// Some rigs come with their joints side by side under one root.
    fn is_flat(&self) -> bool {
        let loose = self.loose_joints().count();
        loose > 2 && 2 * loose > self.deforms.iter().filter(|&&deforms| deforms).count()
    }

    /// The nearest joint that lies dead ahead.
    fn ahead(&self, joint: JointId, heading: Vec3) -> Option<JointId> {
        let is_ahead = |&other: &JointId| {
            (APART..LONGEST_LOOSE).contains(&self.distance(joint, other))
                && self.direction(joint, other).dot(heading) > DEAD_AHEAD
        };
        least(self.skeleton.joint_ids().filter(is_ahead), |&other| self.distance(joint, other))
    }

    /// The axis that points from each joint of a flat rig to the next.
    fn flat_rule(&self) -> Option<Vec3> {
        const MOST_ASKED: usize = 200;
        let asked: Vec<JointId> = self.loose_joints().take(MOST_ASKED).collect();
        let following = |axis: &Vec3| {
            asked.iter().filter(|&&joint| self.ahead(joint, self.axis(joint, *axis)).is_some()).count() as f32
        };
        greatest(AXES, following).filter(|axis| following(axis) > asked.len() as f32 / 2.0)
    }

    /// The nearest joint above that lies apart from this one.
    fn before(&self, joint: JointId) -> Option<JointId> {
        let parent = |joint: &JointId| self.skeleton.joint(*joint).parent;
        std::iter::successors(parent(&joint), parent).take(8).find(|&above| self.distance(joint, above) > APART)
    }

    /// Which way the joint's bone would run if it had no children. Zero if nothing tells.
    fn heading(&self, joint: JointId, rule: Option<Vec3>) -> Vec3 {
        let before = self.before(joint);
        // Some rigs run one side's bones along an axis and the other side's against it.
        let inherited =
            || AXES.into_iter().find(|&axis| before.is_some_and(|above| self.points_at(above, axis, joint)));
        let onward = || before.map_or(Vec3::ZERO, |above| self.direction(above, joint));
        match rule {
            Some(axis) => self.axis(joint, axis),
            None => inherited()
                .map(|axis| self.axis(joint, axis))
                .filter(|own| own.dot(onward()) > 0.0)
                .unwrap_or_else(onward),
        }
    }

    /// The length of a bone that ends at no child: most of the way out of the mesh, but not past
    /// another joint.
    fn free_length(&self, joint: JointId, heading: Vec3, winding: &Winding) -> f32 {
        const STEP: f32 = 0.01;
        const STEPS: usize = 40;
        let start = self.pivots[joint.index()];
        let is_inside = |length: f32| winding.is_inside(start + heading * length);
        if heading == Vec3::ZERO {
            return 0.0;
        }
        let length = if is_inside(APART) {
            let steps_inside = (1..STEPS).take_while(|&step| is_inside(step as f32 * STEP)).count();
            let halves = std::iter::successors(Some(STEP / 2.0), |step| Some(step / 2.0)).take(16);
            let onward = |length: f32, step: f32| if is_inside(length + step) { length + step } else { length };
            LEAF_LENGTH * halves.fold(steps_inside as f32 * STEP, onward)
        } else {
            self.before(joint).map_or(0.0, |above| self.distance(joint, above) / 2.0).min(LONGEST_OUTSIDE)
        };
        let others = self.skeleton.joint_ids().filter(|&other| self.deforms[other.index()]);
        let in_line = others.filter(|&other| {
            self.distance(joint, other) > APART && self.direction(joint, other).dot(heading) > IN_LINE
        });
        in_line.map(|other| self.distance(joint, other)).fold(length, f32::min)
    }
}

/// Also marks every joint above one that is marked.
pub fn with_ancestors(skeleton: &Skeleton, mut is_marked: Vec<bool>) -> Vec<bool> {
    for joint in skeleton.joints_in_order().rev() {
        if let Some(parent) = skeleton.joint(joint).parent {
            is_marked[parent.index()] |= is_marked[joint.index()];
        }
    }
    is_marked
}
