//! Plays another file's clips on this skeleton. The two have the same joints, found by name, but may
//! differ in units and in the nodes above the joints, as files from different exports do.

use std::collections::HashMap;

use glam::{Quat, Vec3};

use super::{Channel, Clip, Property, Skeleton, Transform};
use crate::base::names::bare;
use crate::base::{Error, NodeId, Result, median};

/// Bones that point further apart than this within their parents, in radians, have other axes.
const SAME_AXIS: f32 = 0.35;

pub struct Adoption<'a> {
    ours: &'a Skeleton,
    theirs: &'a Skeleton,
    /// Our node for each of theirs.
    nodes: Vec<Option<NodeId>>,
    /// From their lengths to ours, within the skeleton.
    scale: f32,
}

impl<'a> Adoption<'a> {
    pub fn new(ours: &'a Skeleton, theirs: &'a Skeleton) -> Result<Self> {
        let mut adoption = Self { ours, theirs, nodes: match_nodes(ours, theirs), scale: 1.0 };
        let joints = || NodeId::range(theirs.nodes.len()).filter_map(|node| Some((node, adoption.joint_node(node)?)));
        let (shared, fewer) = (joints().count(), ours.joints.len().min(theirs.nodes.len()));
        if shared == 0 || 3 * shared < fewer {
            return Err(Error::invalid(format!(
                "it is not on the same skeleton: it has {shared} of the {} joints' names",
                ours.joints.len()
            )));
        }
        let bones = joints()
            .filter(|&(_, own)| !adoption.is_top(own))
            .map(|(node, own)| (theirs.nodes[node.index()].rest.translation, ours.nodes[own.index()].rest.translation));
        let bones: Vec<(Vec3, Vec3)> =
            bones.filter(|(theirs, ours)| theirs.length() > 0.0 && ours.length() > 0.0).collect();
        if median(bones.iter().map(|(theirs, ours)| theirs.angle_between(*ours)).collect())
            .is_some_and(|angle| angle > SAME_AXIS)
        {
            return Err(Error::invalid(
                "it is not on the same skeleton: its joints have the same names, but other axes",
            ));
        }
        adoption.scale =
            median(bones.iter().map(|(theirs, ours)| ours.length() / theirs.length()).collect()).unwrap_or(1.0);
        Ok(adoption)
    }

    fn joint_node(&self, theirs: NodeId) -> Option<NodeId> {
        self.nodes[theirs.index()].filter(|&own| self.ours.joint_at(own).is_some())
    }

    /// Whether none of the joints above one of ours is in their file.
    fn is_top(&self, own: NodeId) -> bool {
        !self
            .ours
            .lineage(own)
            .skip(1)
            .any(|above| self.ours.joint_at(above).is_some() && self.nodes.contains(&Some(above)))
    }

    /// The names of the nodes that a clip moves and that we lack.
    pub fn strangers(&self, clip: &'a Clip) -> impl Iterator<Item = &'a str> {
        let unknown = clip.channels.iter().filter(|channel| self.nodes[channel.node.index()].is_none());
        unknown.filter_map(|channel| self.theirs.nodes[channel.node.index()].name.as_deref())
    }

    pub fn adopt(&self, clip: &Clip, name: String) -> Clip {
        Clip {
            name,
            seconds: clip.seconds,
            channels: clip.channels.iter().filter_map(|channel| self.channel(channel)).collect(),
        }
    }

    fn channel(&self, theirs: &Channel) -> Option<Channel> {
        let own = self.nodes[theirs.node.index()]?;
        let mut channel = Channel { node: own, ..theirs.clone() };
        if theirs.property == Property::Morphs {
            return (self.ours.morph_range(own).len() == self.theirs.morph_range(theirs.node).len()).then_some(channel);
        }
        self.joint_node(theirs.node)?;
        let frame = |skeleton: &Skeleton, node| {
            let above = skeleton.lineage(node).skip(1).map(|above| skeleton.nodes[above.index()].rest.matrix());
            Transform::from_matrix(&above.fold(glam::Affine3A::IDENTITY, |below, above| above * below)).rotation
        };
        let turn = if self.is_top(own) {
            frame(self.ours, own).inverse() * frame(self.theirs, theirs.node)
        } else {
            Quat::IDENTITY
        };
        let (our_rest, their_rest) = (self.ours.nodes[own.index()].rest, self.theirs.nodes[theirs.node.index()].rest);
        // All of it is linear, so it holds for a spline's tangents too.
        for numbers in channel.values.chunks_exact_mut(theirs.property.width(0)) {
            match theirs.property {
                Property::Rotation => (turn * Quat::from_slice(numbers)).write_to_slice(numbers),
                Property::Translation => (turn * Vec3::from_slice(numbers) * self.scale).write_to_slice(numbers),
                _ => (Vec3::from_slice(numbers) * our_rest.scale / their_rest.scale).write_to_slice(numbers),
            }
        }
        channel.values.iter().all(|number| number.is_finite()).then_some(channel)
    }
}

/// By the exact name, or else without its namespace and letter case. Joints go before other nodes.
fn match_nodes(ours: &Skeleton, theirs: &Skeleton) -> Vec<Option<NodeId>> {
    let (mut exact, mut loose) = (HashMap::new(), HashMap::new());
    for node in ours.joints.iter().map(|joint| joint.node).chain(NodeId::range(ours.nodes.len())) {
        if let Some(name) = ours.nodes[node.index()].name.as_deref() {
            exact.entry(name).or_insert(node);
            loose.entry(bare(name)).or_insert(node);
        }
    }
    // Copies of one file tell their repeated and missing names apart by number.
    let is_copy = ours.nodes.len() == theirs.nodes.len()
        && ours.nodes.iter().zip(&theirs.nodes).all(|(a, b)| a.name == b.name && a.parent == b.parent);
    let own = |(number, node): (usize, &super::Node)| match is_copy {
        true => Some(NodeId::new(number)),
        false => node.name.as_deref().and_then(|name| exact.get(name).or_else(|| loose.get(&bare(name)))).copied(),
    };
    theirs.nodes.iter().enumerate().map(own).collect()
}
