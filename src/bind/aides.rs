//! Twist and helper joints. Their bones lie in that of the joint which they serve, so they cannot claim skin by being
//! nearest. The limb is bound without them, and its weight is then shared out.

use glam::Vec3;

use super::bones::Bone;
use super::frame::Frame;
use super::rigged::Rigged;
use crate::anatomy::{Role, is_named_as_loose, is_named_as_twist};
use crate::base::JointId;
use crate::base::geometry::nearest_on_segment;
use crate::skeleton::Driver;
use crate::weights::Row;
use crate::weights::sharing::{self, Across};

/// A joint this near to a limb's turns about the same place.
const SAME_PIVOT: f32 = 2e-3;
/// The cosine at which its axes lie along that limb. A spar of a wing starts at the elbow too, and leads elsewhere.
const ALONG: f32 = 0.9;
/// The share of the turn that a helper is taken to make, if the file does not tell.
const USUAL_SHARE: f32 = 0.5;
/// A twist joint this far along an upper arm or a thigh serves its far end.
const FAR_ALONG: f32 = 0.7;

pub struct Aides {
    twisted: Vec<Twisted>,
    helpers: Vec<(JointId, Across)>,
    /// For each joint, whether it is one that has no bone of its own.
    pub is_aside: Vec<bool>,
}

struct Twisted {
    owner: JointId,
    /// The owner and its twist joints, in their order along the bone.
    members: Vec<JointId>,
    /// Those of them that may get weight. The first holds the whole bone's until it is shared out.
    chosen: Vec<JointId>,
    /// Where the first has all the weight, and where the last.
    ends: [Vec3; 2],
}

impl Aides {
    pub fn none(joints: usize) -> Self {
        Self { twisted: Vec::new(), helpers: Vec::new(), is_aside: vec![false; joints] }
    }

    pub fn find(rig: Rigged, frame: &Frame, is_chosen: &[bool]) -> Self {
        let skeleton = &rig.character.skeleton;
        let mut aides = Self::none(is_chosen.len());
        for owner in skeleton.joint_ids() {
            let Some((members, ends)) = driven_twists(rig, owner).or_else(|| named_twists(rig, owner)) else {
                continue;
            };
            let chosen: Vec<JointId> = members.iter().copied().filter(|joint| is_chosen[joint.index()]).collect();
            for &joint in members.iter().filter(|&&joint| joint != owner) {
                aides.is_aside[joint.index()] = !is_in_chain(rig, owner, joint);
            }
            aides.twisted.push(Twisted { owner, members, chosen, ends: ends.map(|end| frame.place(end)) });
        }
        aides.twisted.retain(|bone| !bone.chosen.is_empty());
        aides.find_helpers(rig, frame, is_chosen);
        aides
    }

    fn find_helpers(&mut self, rig: Rigged, frame: &Frame, is_chosen: &[bool]) {
        let skeleton = &rig.character.skeleton;
        let long_bones: Vec<JointId> = skeleton.joint_ids().filter(|&joint| is_long_bone(rig, joint)).collect();
        for helper in skeleton.joint_ids().filter(|joint| is_chosen[joint.index()]) {
            let served = match rig.character.driver_of(helper) {
                Some(driver) => (!driver.drive.is_twist).then_some((driver.owner, 1.0 - driver.drive.share)),
                None => long_bones
                    .iter()
                    .find(|&&owner| !self.is_aside[helper.index()] && shares_pivot(rig, frame, helper, owner))
                    .map(|&owner| (owner, USUAL_SHARE)),
            };
            let Some((owner, share)) = served else { continue };
            let below = self.with_twists(owner);
            if below.iter().any(|joint| is_chosen[joint.index()]) {
                let above = rig.anatomy.ancestors(owner).flat_map(|joint| self.with_twists(joint)).collect();
                self.helpers.push((helper, Across { above, below, share }));
                self.is_aside[helper.index()] = true;
            }
        }
    }

    fn with_twists(&self, joint: JointId) -> Vec<JointId> {
        self.twisted.iter().find(|bone| bone.owner == joint).map_or(vec![joint], |bone| bone.members.clone())
    }

    /// Marks the chain of every twisted bone that is to get weight, and no joint that is set aside.
    pub fn fold(&self, mut is_marked: Vec<bool>) -> Vec<bool> {
        self.twisted.iter().flat_map(|bone| &bone.members).for_each(|joint| is_marked[joint.index()] = true);
        is_marked.iter().zip(&self.is_aside).map(|(&is_marked, &is_aside)| is_marked && !is_aside).collect()
    }

    /// Gives all that lies along one twisted bone to one joint.
    pub fn unite(&self, bones: &mut [Bone]) {
        for bone in bones {
            if let Some(twisted) = self.twisted.iter().find(|twisted| twisted.members.contains(&bone.joint)) {
                bone.joint = twisted.chosen[0];
            }
        }
    }

    pub fn share_out(&self, weights: &mut Row, place: Vec3) {
        for Twisted { chosen, ends, .. } in &self.twisted {
            sharing::along(weights, chosen[0], chosen, nearest_on_segment(place, ends[0], ends[1]));
        }
        self.helpers.iter().for_each(|(helper, across)| across.share_out(weights, *helper));
    }
}

fn is_long_bone(rig: Rigged, joint: JointId) -> bool {
    rig.anatomy.role(joint).is_some_and(Role::is_long_bone)
}

fn is_in_chain(rig: Rigged, owner: JointId, twist: JointId) -> bool {
    rig.anatomy.next_in_limb(owner).is_some_and(|next| rig.anatomy.ancestors(next).any(|above| above == twist))
}

/// Those that were added here tell how much of the twist each takes, and get the weights that they got then.
fn driven_twists(rig: Rigged, owner: JointId) -> Option<(Vec<JointId>, [Vec3; 2])> {
    let is_its_twist = |driver: &&Driver| driver.owner == owner && driver.drive.is_twist;
    let mut drivers: Vec<&Driver> = rig.character.drivers.iter().filter(is_its_twist).collect();
    drivers.sort_by(|a, b| a.drive.share.total_cmp(&b.drive.share));
    let last = drivers.last()?;
    let (root, end) = (rig.pivot(owner), rig.pivot(last.joint));
    let is_from_root = rig.anatomy.ancestors(owner).any(|above| above == last.drive.follows);
    let still = if is_from_root { root + (end - root) / (1.0 - last.drive.share).max(0.1) } else { root };
    Some((std::iter::once(owner).chain(drivers.iter().map(|driver| driver.joint)).collect(), [still, end]))
}

/// Each takes an equal stretch of the bone, wherever on it the rigger put its pivot.
fn named_twists(rig: Rigged, owner: JointId) -> Option<(Vec<JointId>, [Vec3; 2])> {
    let (anatomy, skeleton) = (rig.anatomy, &rig.character.skeleton);
    let next = Some(owner).filter(|&owner| is_long_bone(rig, owner)).and_then(|owner| anatomy.next_in_limb(owner))?;
    let is_twist = |joint: &JointId| anatomy.role(*joint) == Some(Role::Twist);
    let is_its = |&joint: &JointId| {
        anatomy.served_by(joint) == Some(owner)
            && rig.character.driver_of(joint).is_none()
            && (is_named_as_twist(&skeleton.joint(joint).name) || is_in_chain(rig, owner, joint))
    };
    let mut members: Vec<JointId> = skeleton.joint_ids().filter(is_twist).filter(is_its).collect();
    let in_chain = members.iter().filter(|&&joint| is_in_chain(rig, owner, joint)).count();
    // Those in the chain have bones of their own.
    if in_chain == members.len() {
        return None;
    }
    let (root, tip) = (rig.pivot(owner), rig.pivot(next));
    let along = |joint: JointId| nearest_on_segment(rig.pivot(joint), root, tip);
    members.sort_by(|&a, &b| along(a).total_cmp(&along(b)));
    // At a shoulder or a hip they hold the skin back from the limb's own twist, and the limb keeps the far end.
    let is_upper = anatomy.role(owner).is_some_and(Role::is_upper_limb);
    let holds_back = is_upper && in_chain == 0 && along(members[0]) < FAR_ALONG;
    members.insert(if holds_back { members.len() } else { 0 }, owner);
    let margin = 0.5 / members.len() as f32;
    Some((members, [root.lerp(tip, margin), tip.lerp(root, margin)]))
}

/// Whether a joint that ends its chain turns about the place of a limb's joint, and hangs from it or beside it.
fn shares_pivot(rig: Rigged, frame: &Frame, joint: JointId, owner: JointId) -> bool {
    let (anatomy, parent) = (rig.anatomy, rig.anatomy.parents[joint.index()]);
    anatomy.role(joint).is_none()
        && (parent == Some(owner) || parent == anatomy.parents[owner.index()])
        && rig.pivot(joint).distance(rig.pivot(owner)) < SAME_PIVOT * frame.size
        && anatomy.children(joint).next().is_none()
        && lies_along(rig, joint, owner)
        && !is_named_as_loose(&rig.character.skeleton.joint(joint).name)
}

fn lies_along(rig: Rigged, joint: JointId, owner: JointId) -> bool {
    let turn =
        |joint: JointId| rig.character.bind.scene_from_node[rig.character.skeleton.joint(joint).node.index()].matrix3;
    let Some(next) = rig.anatomy.next_in_limb(owner) else { return false };
    let way = (rig.pivot(next) - rig.pivot(owner)).normalize_or_zero();
    (turn(joint) * turn(owner).inverse() * way).normalize_or_zero().dot(way) > ALONG
}
