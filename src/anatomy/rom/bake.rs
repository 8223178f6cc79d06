//! Turns moves into keys on the file's own nodes.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec3};

use super::moves::Move;
use super::{MOVE_SECONDS, RangeOfMotion};
use crate::anatomy::figure::Figure;
use crate::base::{JointId, NodeId};
use crate::skeleton::{Channel, Clip, Interpolation, Property, Transform};
use crate::surface::Character;

/// Even, so that one key is the extreme.
const KEYS_PER_MOVE: usize = 20;
/// Below this, a node's matrix is as it was.
const UNMOVED: f32 = 2e-5;

/// As much of the figure as baking needs, kept so that moves can be baked again with other angles.
#[derive(Debug)]
pub struct Linkage {
    pivots: Vec<Pivot>,
    order: Vec<JointId>,
    size: f32,
}

#[derive(Debug)]
struct Pivot {
    position: Vec3,
    parent: Option<JointId>,
    in_body: bool,
    is_main: bool,
}

impl Linkage {
    pub(in crate::anatomy) fn of(figure: &Figure) -> Self {
        let pivots = figure.joints.iter().map(|joint| Pivot {
            position: joint.position,
            parent: joint.parent,
            in_body: joint.in_body,
            is_main: joint.is_main,
        });
        Self { pivots: pivots.collect(), order: figure.order.clone(), size: figure.size }
    }
}

pub fn bake(character: &Character, linkage: &Linkage, moves: &[Move]) -> Clip {
    let (skeleton, bind) = (&character.skeleton, &character.bind);
    let seconds = moves.len() as f32 * MOVE_SECONDS;
    let mut tracks = BTreeMap::<NodeId, Vec<(f32, Transform)>>::new();
    for node in NodeId::range(skeleton.nodes.len())
        .filter(|node| bind.pose.locals[node.index()] != skeleton.rest.locals[node.index()])
    {
        tracks.insert(node, Vec::new());
    }
    for (number, planned) in moves.iter().enumerate() {
        let time = |key: usize| (number * KEYS_PER_MOVE + key) as f32 * MOVE_SECONDS / KEYS_PER_MOVE as f32;
        let moving = moving_nodes(character, &motions(character, linkage, planned, 1.0), linkage.size);
        for key in 0..=KEYS_PER_MOVE {
            let amount = (1.0 - (std::f32::consts::TAU * key as f32 / KEYS_PER_MOVE as f32).cos()) / 2.0;
            let motions = motions(character, linkage, planned, amount);
            for &node in &moving {
                let is_between = key == 0 || key == KEYS_PER_MOVE;
                let local = if is_between { bind.pose.locals[node.index()] } else { local(character, &motions, node) };
                let track = tracks.entry(node).or_default();
                if track.last().is_none_or(|last| last.0 < time(key)) {
                    track.push((time(key), local));
                }
            }
        }
    }
    let channels = tracks.into_iter().flat_map(|(node, mut keys)| {
        // Players differ on what comes before the first key and after the last.
        let still = bind.pose.locals[node.index()];
        if keys.first().is_none_or(|first| first.0 > 0.0) {
            keys.insert(0, (0.0, still));
        }
        if keys.last().is_some_and(|last| last.0 < seconds) {
            keys.push((seconds, still));
        }
        channels(character, node, &keys, linkage.size)
    });
    Clip { name: RangeOfMotion::CLIP_NAME.to_owned(), seconds, channels: channels.collect() }
}

/// For each node, how a move at `amount` carries it from the bind pose, in the scene.
fn motions(character: &Character, linkage: &Linkage, planned: &Move, amount: f32) -> Vec<Affine3A> {
    let mut turns = vec![[Quat::IDENTITY; 2]; linkage.pivots.len()];
    for turn in &planned.turns {
        turns[turn.joint.index()][usize::from(turn.is_inherited)] *= Quat::from_scaled_axis(turn.rotation * amount);
    }
    let mut handed_down = vec![Affine3A::IDENTITY; linkage.pivots.len()];
    let mut own = handed_down.clone();
    for &joint in &linkage.order {
        let pivot = linkage.pivots[joint.index()].position;
        let about_pivot = |turn: Quat| Affine3A::from_rotation_translation(turn, pivot - turn * pivot);
        let [twist, turn] = turns[joint.index()];
        let above =
            linkage.pivots[joint.index()].parent.map_or(Affine3A::IDENTITY, |parent| handed_down[parent.index()]);
        handed_down[joint.index()] = above * about_pivot(turn);
        own[joint.index()] = handed_down[joint.index()] * about_pivot(twist);
    }
    let slips = planned.planted.iter().map(|&joint| {
        own[joint.index()].transform_point3(linkage.pivots[joint.index()].position)
            - linkage.pivots[joint.index()].position
    });
    let slip = slips.sum::<Vec3>() / planned.planted.len().max(1) as f32;

    let skeleton = &character.skeleton;
    let mut motions = vec![Affine3A::IDENTITY; skeleton.nodes.len()];
    for &node in skeleton.nodes_in_order() {
        motions[node.index()] = match skeleton.joint_at(node).filter(|&joint| linkage.pivots[joint.index()].in_body) {
            Some(joint) if linkage.pivots[joint.index()].is_main => {
                Affine3A::from_translation(-slip) * own[joint.index()]
            }
            Some(joint) => own[joint.index()],
            None => skeleton.scene_from_parent(node, &motions),
        };
    }
    motions
}

/// The nodes that do not simply follow their parents.
fn moving_nodes(character: &Character, motions: &[Affine3A], size: f32) -> Vec<NodeId> {
    let moves = |&node: &NodeId| {
        let (own, above) = (motions[node.index()], character.skeleton.scene_from_parent(node, motions));
        let pivot = character.bind.scene_from_node[node.index()].translation;
        let gap = own.transform_point3a(pivot).distance(above.transform_point3a(pivot));
        gap > UNMOVED * size || !own.matrix3.abs_diff_eq(above.matrix3, UNMOVED)
    };
    NodeId::range(motions.len()).filter(moves).collect()
}

fn local(character: &Character, motions: &[Affine3A], node: NodeId) -> Transform {
    let (skeleton, bind) = (&character.skeleton, &character.bind);
    let still = bind.pose.locals[node.index()];
    let scene_from_parent =
        skeleton.scene_from_parent(node, motions) * skeleton.scene_from_parent(node, &bind.scene_from_node);
    let parent_from_node = scene_from_parent.inverse() * motions[node.index()] * bind.scene_from_node[node.index()];
    if !parent_from_node.is_finite() {
        return still;
    }
    Transform { scale: still.scale, ..Transform::from_matrix_like(&parent_from_node, &still) }
}

/// A channel for each property that ever leaves its rest value.
fn channels(character: &Character, node: NodeId, keys: &[(f32, Transform)], size: f32) -> Vec<Channel> {
    let rest = character.skeleton.rest.locals[node.index()];
    let scene_from_parent = character.skeleton.scene_from_parent(node, &character.bind.scene_from_node);
    let differs = |property, local: &Transform| match property {
        Property::Translation => {
            scene_from_parent.transform_vector3(local.translation - rest.translation).length() > UNMOVED * size
        }
        Property::Rotation => !local.rotation.abs_diff_eq(rest.rotation, UNMOVED),
        _ => !(local.scale / rest.scale).abs_diff_eq(Vec3::ONE, UNMOVED),
    };
    [Property::Translation, Property::Rotation, Property::Scale]
        .into_iter()
        .filter(|&property| keys.iter().any(|key| differs(property, &key.1)))
        .map(|property| Channel {
            node,
            property,
            interpolation: Interpolation::Linear,
            times: keys.iter().map(|key| key.0).collect(),
            values: keys.iter().flat_map(|key| key.1.numbers(property)).collect(),
        })
        .collect()
}
