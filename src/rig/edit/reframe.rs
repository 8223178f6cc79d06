//! Rewrites keys for nodes whose axes or parents have changed, so that every turn stays the same turn in the scene.

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::Reshaped;
use crate::base::NodeId;
use crate::skeleton::{Channel, Clip, Interpolation, Property, Skeleton, Transform};

/// The product of two nodes' motions is no straight blend between their keys, so it gets keys at least this often.
const KEYS_PER_SECOND: f32 = 30.0;
const MOST_ADDED_KEYS: f32 = 64.0;
/// A change smaller than this is rounding.
const UNCHANGED: f32 = 1e-6;

#[derive(Clone, Debug)]
pub(super) struct Reframe {
    /// The deleted nodes above it, from its parent up. It takes their motion into its own.
    spliced: Vec<NodeId>,
    /// At rest, within the parent of the last of those, and within its new parent.
    old: Transform,
    new: Transform,
    /// What its rotations are multiplied by on the left and on the right.
    before: Quat,
    after: Quat,
    /// From shifts within the old parent to those within the new.
    shifts: Mat3A,
}

impl Reframe {
    /// `own` leads from the node's new space to its old one.
    pub fn new(skeleton: &Skeleton, node: NodeId, spliced: Vec<NodeId>, new: Transform, own: Option<Affine3A>) -> Self {
        let old = product(node, &spliced, &skeleton.rest.locals);
        let (own, signs) = (own.unwrap_or(Affine3A::IDENTITY), Affine3A::from_scale(old.scale.signum()));
        let after = Transform::from_matrix(&(signs * own * signs)).rotation;
        let before = (new.rotation * (old.rotation * after).inverse()).normalize();
        let shifts = Some((new.matrix() * (old.matrix() * own).inverse()).matrix3).filter(Mat3A::is_finite);
        Self { spliced, old, new, before, after, shifts: shifts.unwrap_or(Mat3A::from_quat(before)) }
    }

    /// None if the keys hold as they are. All of it is linear, so it holds for a spline's tangents too.
    fn convert(&self, old: &Channel) -> Option<Channel> {
        let mut channel = old.clone();
        let per_key = old.interpolation.values_per_key();
        let width = Some(old.property.width(0)).filter(|&width| width > 0)?;
        for (place, numbers) in channel.values.chunks_exact_mut(width).enumerate() {
            let is_value = place % per_key == per_key / 2;
            match old.property {
                Property::Rotation => {
                    let turned = glam::Vec4::from(self.before * Quat::from_slice(numbers) * self.after);
                    if is_value { turned.normalize_or(glam::Vec4::W) } else { turned }.write_to_slice(numbers);
                }
                Property::Translation if is_value => {
                    let shift = self.shifts * (Vec3::from_slice(numbers) - self.old.translation);
                    (self.new.translation + shift).write_to_slice(numbers);
                }
                Property::Translation => (self.shifts * Vec3::from_slice(numbers)).write_to_slice(numbers),
                _ => {
                    let ratio = self.new.scale / self.old.scale;
                    let ratio = Vec3::select(ratio.is_finite_mask(), ratio, Vec3::ONE);
                    (Vec3::from_slice(numbers) * ratio).write_to_slice(numbers);
                }
            }
        }
        let differs = |(old, new): (&f32, &f32)| (old - new).abs() > UNCHANGED * old.abs().max(new.abs());
        old.values.iter().zip(&channel.values).any(differs).then_some(channel)
    }

    /// The node's motion together with that of the deleted nodes above it, if the clip moves any of those.
    fn spliced_channels(&self, node: NodeId, clip: &Clip, skeleton: &Skeleton) -> Option<[Channel; 3]> {
        clip.channels.iter().find(|channel| self.spliced.contains(&channel.node))?;
        let bears = |channel: &&Channel| channel.node == node || self.spliced.contains(&channel.node);
        let chain =
            Clip { channels: clip.channels.iter().filter(bears).cloned().collect(), name: String::new(), ..*clip };
        let mut keys: Vec<f32> = chain.channels.iter().flat_map(|channel| channel.times.iter().copied()).collect();
        keys.sort_by(f32::total_cmp);
        keys.dedup();
        let is_stepped = chain.channels.iter().all(|channel| channel.interpolation == Interpolation::Step);
        let between = |pair: &[f32]| {
            let (start, span) = (pair[0], pair[1] - pair[0]);
            let steps = if is_stepped { 1.0 } else { (span * KEYS_PER_SECOND).round().clamp(1.0, MOST_ADDED_KEYS) };
            (0..steps as usize).map(move |step| start + span * step as f32 / steps)
        };
        let times: Vec<f32> = keys.windows(2).flat_map(between).chain(keys.last().copied()).collect();
        let mut pose = skeleton.rest.clone();
        let (mut values, mut last) = ([Vec::new(), Vec::new(), Vec::new()], self.old.rotation);
        for &time in &times {
            chain.sample(time, skeleton, &mut pose);
            let local = product(node, &self.spliced, &pose.locals);
            last = if local.rotation.dot(last) < 0.0 { -local.rotation } else { local.rotation };
            values[0].extend(local.translation.to_array());
            values[1].extend(last.to_array());
            values[2].extend(local.scale.to_array());
        }
        let interpolation = if is_stepped { Interpolation::Step } else { Interpolation::Linear };
        let mut values = values.into_iter();
        Some([Property::Translation, Property::Rotation, Property::Scale].map(|property| Channel {
            node,
            property,
            interpolation,
            times: times.clone(),
            values: values.next().unwrap_or_default(),
        }))
    }
}

fn product(node: NodeId, above: &[NodeId], locals: &[Transform]) -> Transform {
    let own = locals[node.index()];
    if above.is_empty() {
        return own;
    }
    Transform::from_matrix_like(&above.iter().fold(own.matrix(), |below, up| locals[up.index()].matrix() * below), &own)
}

impl Reshaped<'_> {
    /// The channels that take the place of the clip's own for the same node and property, or that it gains.
    pub fn changed_channels(&self, clip: &Clip) -> Vec<Channel> {
        let mut changed = Vec::new();
        for (node, reframe) in NodeId::range(self.reframes.len()).zip(&self.reframes) {
            let Some(reframe) = reframe else { continue };
            if let Some(channels) = reframe.spliced_channels(node, clip, &self.character.skeleton) {
                changed.extend(channels.map(|channel| reframe.convert(&channel).unwrap_or(channel)));
                continue;
            }
            // Nothing moves the nodes above it, but their rest is now part of each of its keys.
            let own = self.character.skeleton.rest.locals[node.index()];
            let lifted = Reframe::new(&self.character.skeleton, node, Vec::new(), reframe.old, None);
            for channel in clip.channels.iter().filter(|channel| channel.node == node) {
                let lifted = (own != reframe.old).then(|| lifted.convert(channel)).flatten();
                changed.extend(reframe.convert(lifted.as_ref().unwrap_or(channel)).or(lifted));
            }
        }
        changed
    }

    /// The clip on the new nodes.
    pub fn clip(&self, clip: &Clip) -> Clip {
        let changed = self.changed_channels(clip);
        let stays = |old: &&Channel| {
            !self.is_deleted[old.node.index()]
                && changed.iter().all(|new| (new.node, new.property) != (old.node, old.property))
        };
        let kept: Vec<Channel> = clip.channels.iter().filter(stays).cloned().collect();
        Clip { name: clip.name.clone(), seconds: clip.seconds, channels: [kept, changed].concat() }
    }

    /// A turn within a node's old space, within its new one.
    pub fn own_turn(&self, node: NodeId, turn: Quat) -> Quat {
        self.reframes[node.index()].as_ref().map_or(turn, |own| (own.after.inverse() * turn * own.after).normalize())
    }

    /// A shift within a node's old parent, within its new one.
    pub fn shift(&self, node: NodeId, shift: Vec3) -> Vec3 {
        self.reframes[node.index()].as_ref().map_or(shift, |reframe| reframe.shifts * shift)
    }
}
