//! Twist and helper joints: where they go, what drives them, and which weight they take.

use glam::Vec3;
use serde::Deserialize;
use smallvec::SmallVec;

use super::body_pose::span;
use crate::anatomy::Role;
use crate::base::geometry::nearest_on_segment;
use crate::base::{Error, JointId, Result, least};
use crate::bind::Rigged;
use crate::skeleton::Drive;
use crate::weights::Row;
use crate::weights::sharing::{self, Across};

/// Which end of a bone the twist comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TwistEnd {
    /// The bone's own twist against its parent, as at a shoulder.
    Root,
    /// The twist of the next joint against the bone, as at a wrist.
    Tip,
}

/// A joint to add.
#[derive(Clone, Debug)]
pub struct DrivenJoint {
    pub name: String,
    /// In the scene at the bind pose.
    pub position: Vec3,
    pub drive: Drive,
}

/// The joints that one bone gets, and how its weight is shared with them.
#[derive(Clone, Debug)]
pub struct Addition {
    pub owner: JointId,
    pub joints: Vec<DrivenJoint>,
    sharing: Sharing,
}

#[derive(Clone, Debug)]
enum Sharing {
    /// From the end that does not twist to the last of the joints.
    Along([Vec3; 2]),
    Across(Across),
}

impl Addition {
    /// `count` joints at even steps, each of which takes as much of the twist as it is far along.
    pub fn twists(rig: Rigged, owner: JointId, count: usize, end: Option<TwistEnd>) -> Result<Self> {
        let (anatomy, drivers) = (rig.anatomy, &rig.character.drivers);
        refuse_driven(rig, owner)?;
        let is_helper = |joint| drivers.iter().any(|driver| driver.joint == joint && !driver.drive.is_twist);
        if let Some(twist) = twists_of(rig, owner).find(|&twist| !is_helper(twist)) {
            return Err(Error::invalid(format!("it has the twist joint '{}' already", name(rig, twist))));
        }
        let children = anatomy.children(owner).filter(|&child| !is_helper(child));
        let next = anatomy
            .next_in_limb(owner)
            .or_else(|| least(children, |&child| rig.pivot(child).distance(anatomy.tails[owner.index()])));
        let is_upper = anatomy.role(owner).is_some_and(Role::is_upper_limb);
        let end = end.unwrap_or(if is_upper || next.is_none() { TwistEnd::Root } else { TwistEnd::Tip });
        let (root, tip) = (rig.pivot(owner), rig.pivot(owner) + span(rig, owner));
        if root.distance(tip) < 1e-4 * rig.character.surface.size() {
            return Err(Error::invalid("its bone has no length to twist along"));
        }
        let (follows, ends) = match end {
            TwistEnd::Tip => (next.ok_or_else(|| Error::invalid("it has no joint at its tip to follow"))?, [root, tip]),
            TwistEnd::Root => (parent(rig, owner)?, [tip, root]),
        };
        let joint = |step: usize| {
            let share = step as f32 / (count + 1) as f32;
            let number = if end == TwistEnd::Tip { step } else { count + 1 - step };
            DrivenJoint {
                name: beside(name(rig, owner), &format!("twist{number}")),
                position: ends[0].lerp(ends[1], share),
                drive: Drive { follows, share, is_twist: true },
            }
        };
        let sharing = Sharing::Along([ends[0], joint(count).position]);
        Ok(Self { owner, joints: (1..=count).map(joint).collect(), sharing })
    }

    /// A joint at the owner's pivot that makes `share` of its turn.
    pub fn helper(rig: Rigged, owner: JointId, share: f32) -> Result<Self> {
        refuse_driven(rig, owner)?;
        let helpers = || rig.character.drivers.iter().filter(|driver| !driver.drive.is_twist);
        if let Some(helper) = helpers().find(|driver| driver.owner == owner) {
            return Err(Error::invalid(format!("it has the helper joint '{}' already", name(rig, helper.joint))));
        }
        let with_twists = |joint: JointId| {
            let twists = twists_of(rig, joint).filter(|&twist| helpers().all(|helper| helper.joint != twist));
            std::iter::once(joint).chain(twists)
        };
        // It hangs from the owner, so that it never leaves the pivot, and turns back toward the parent.
        let drive = Drive { follows: parent(rig, owner)?, share: 1.0 - share, is_twist: false };
        let joint = DrivenJoint { name: beside(name(rig, owner), "helper"), position: rig.pivot(owner), drive };
        let above = rig.anatomy.ancestors(owner).flat_map(with_twists).collect();
        let sharing = Sharing::Across(Across { above, below: with_twists(owner).collect(), share });
        Ok(Self { owner, joints: vec![joint], sharing })
    }

    /// Hands some of a point's weight to the `added` joints, which are those of [`Self::joints`].
    pub fn share_out(&self, weights: &mut Row, place: Vec3, added: &[JointId]) {
        match &self.sharing {
            Sharing::Along([start, end]) => {
                let joints: SmallVec<[JointId; 9]> = std::iter::once(self.owner).chain(added.iter().copied()).collect();
                sharing::along(weights, self.owner, &joints, nearest_on_segment(place, *start, *end));
            }
            Sharing::Across(across) => across.share_out(weights, added[0]),
        }
    }
}

fn name(rig: Rigged<'_>, joint: JointId) -> &str {
    &rig.character.skeleton.joint(joint).name
}

fn parent(rig: Rigged, joint: JointId) -> Result<JointId> {
    rig.anatomy.parents[joint.index()].ok_or_else(|| Error::invalid("it has no parent to turn against"))
}

fn twists_of(rig: Rigged<'_>, joint: JointId) -> impl Iterator<Item = JointId> {
    rig.anatomy.children(joint).filter(move |&child| rig.anatomy.role(child) == Some(Role::Twist))
}

fn refuse_driven(rig: Rigged, joint: JointId) -> Result<()> {
    match rig.character.driver_of(joint) {
        Some(_) => Err(Error::invalid("it is a twist or helper joint itself")),
        None => Ok(()),
    }
}

/// Keeps a mark of the side at the end, where other programs look for it: `forearm_twist1.L`.
fn beside(name: &str, word: &str) -> String {
    let mark = name.rfind(['.', '_', '-', ' ']);
    let mark = mark.filter(|&at| ["l", "r", "left", "right"].contains(&name[at + 1..].to_lowercase().as_str()));
    let (stem, side) = name.split_at(mark.unwrap_or(name.len()));
    format!("{stem}_{word}{side}")
}
