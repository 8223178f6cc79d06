//! Twist and helper joints in a file: the `extras` that say what drives them, and their baked keys.
//!
//! `"extras": {"sinew_driver": {"kind": "twist", "follows": "hand.L", "node": 8, "share": 0.5}}`

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Source;
use super::node_entries::set_transform;
use super::patch::Patch;
use super::schema::{Root, label};
use super::write_clips::put_channels;
use crate::base::{JointId, NodeId, Result};
use crate::skeleton::{BindPose, Channel, Clip, Drive, Driver, Skeleton};
use crate::surface::Character;

const MEMBER: &str = "sinew_driver";

#[derive(Deserialize, Serialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Twist,
    Helper,
}

/// Other programs renumber nodes and users rename joints, so it has both the name and the number.
#[derive(Deserialize, Serialize)]
struct Entry {
    kind: Kind,
    follows: String,
    node: usize,
    share: f32,
}

/// The GLB of `character`, which was read from `source`, with these of its joints driven.
pub fn with_drivers(source: &Source, character: &Character, drives: &[(JointId, Drive)]) -> Result<Vec<u8>> {
    let (mut patch, skeleton) = (Patch::new(source)?, &character.skeleton);
    let mut rest = skeleton.rest.clone();
    for &(joint, drive) in drives {
        let (followed, node) = (skeleton.joint(drive.follows), skeleton.joint(joint).node.index());
        let kind = if drive.is_twist { Kind::Twist } else { Kind::Helper };
        let stated = Entry { kind, follows: followed.name.clone(), node: followed.node.index(), share: drive.share };
        let entry = &mut patch.list("nodes")?[node];
        entry["extras"][MEMBER] = json!(stated);
        // A rest pose that is not the bind pose turns the joint like any other pose.
        if let Some(driver) =
            Driver::new(skeleton, &character.bind, joint, drive).filter(|_| !character.bind.is_rest_pose)
        {
            driver.apply(&mut rest);
            set_transform(entry, &rest.locals[node]);
        }
    }
    patch.into_glb()
}

/// A driver that makes no sense leaves an ordinary joint, and a warning.
pub fn read(root: &Root, skeleton: &Skeleton, bind: &BindPose, warnings: &mut Vec<String>) -> Vec<Driver> {
    let stated = |node: NodeId| root.nodes[node.index()].extras.get(MEMBER);
    let mut drivers = Vec::new();
    for joint in skeleton.joint_ids() {
        let node = skeleton.joint(joint).node;
        let Some(entry) = stated(node) else { continue };
        let driver = Entry::deserialize(entry).ok().filter(|entry| entry.share.abs() <= 1.0).and_then(|entry| {
            let by_number = || NodeId::range(root.nodes.len()).nth(entry.node).and_then(|node| skeleton.joint_at(node));
            let follows = skeleton.find_joint(&entry.follows).ok().or_else(by_number)?;
            let drive = Drive { follows, share: entry.share, is_twist: entry.kind == Kind::Twist };
            // Drivers that fed each other would need an order.
            let mut inputs = skeleton.lineage(skeleton.joint(follows).node).chain(skeleton.lineage(node).skip(1));
            Driver::new(skeleton, bind, joint, drive).filter(|_| inputs.all(|input| stated(input).is_none()))
        });
        if driver.is_none() {
            let joint = label("joint", node.index(), &root.nodes[node.index()].name);
            warnings.push(format!("{joint} has a {MEMBER} that cannot be followed, and is not driven"));
        }
        drivers.extend(driver);
    }
    drivers
}

/// For each of the file's clips, the keys of driven joints that it lacks or has otherwise.
pub fn unbaked(character: &Character) -> Vec<Vec<Channel>> {
    let is_there = |clip: &Clip, baked: &Channel| {
        clip.channel(baked.node, baked.property).is_some_and(|own| {
            own.times == baked.times && own.values.iter().zip(&baked.values).all(|(a, b)| (a - b).abs() < 1e-5)
        })
    };
    let of_clip = |clip: &Clip| {
        let baked = character.drivers.iter().map(|driver| driver.bake(clip, &character.skeleton));
        baked.filter(|baked| !is_there(clip, baked)).collect()
    };
    character.clips.iter().map(of_clip).collect()
}

pub fn bake(patch: &mut Patch, character: &Character, unbaked: &[Vec<Channel>]) -> Result<()> {
    let mut clips = unbaked.iter().enumerate();
    clips.try_for_each(|(clip, channels)| put_channels(patch, &character.skeleton, clip, channels))
}

/// A clip that is not yet in the file, with the keys of the driven joints.
pub fn baked(character: &Character, clip: &Clip) -> Clip {
    let mut whole = clip.clone();
    for baked in character.drivers.iter().map(|driver| driver.bake(clip, &character.skeleton)) {
        whole.channels.retain(|own| (own.node, own.property) != (baked.node, baked.property));
        whole.channels.push(baked);
    }
    whole
}
