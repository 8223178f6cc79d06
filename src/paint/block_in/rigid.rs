//! Gives each connected piece wholly to one joint, as armour and machines need.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::base::geometry::distance_to_segment;
use crate::base::{JointId, PointId, least};
use crate::paint::{Canvas, Edit, Touches, replace};
use crate::surface::Character;
use crate::weights::{Row, WeightTable, row};

/// Twins whose claims on a piece differ by less than this share are tied.
const TIE: f32 = 1e-3;
/// No more of a piece's points than this are measured against every bone.
const MOST_MEASURED: usize = 2000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PieceJoint {
    /// The joint that has the most weight on the piece; the nearest, if none has any.
    #[default]
    Strongest,
    Nearest,
}

pub fn rigid_pieces(
    canvas: &Canvas,
    character: &Character,
    touches: &Touches,
    weights: &WeightTable,
    choice: PieceJoint,
) -> Edit {
    let mut left: FxHashSet<PointId> = touches.points.iter().map(|&(point, _)| point).collect();
    let mut pieces: Vec<Vec<PointId>> = Vec::new();
    for &(seed, _) in &touches.points {
        let mut piece = Vec::from_iter(left.take(&seed));
        canvas.posed.flood(&mut piece, |next| left.remove(&next));
        pieces.extend(Some(piece).filter(|piece| !piece.is_empty()));
    }
    let chosen: Vec<Option<JointId>> =
        pieces.par_iter().map(|piece| joint_for(canvas, character, weights, piece, choice)).collect();
    let mut joints = vec![None; weights.point_count()];
    pieces.iter().zip(chosen).for_each(|(piece, joint)| piece.iter().for_each(|point| joints[point.index()] = joint));
    replace(canvas, touches, weights, |point, _| row::of(joints[point.index()].map(|joint| (joint, 1.0))))
}

fn joint_for(
    canvas: &Canvas,
    character: &Character,
    weights: &WeightTable,
    piece: &[PointId],
    choice: PieceJoint,
) -> Option<JointId> {
    let (surface, rules) = (&character.surface, canvas.rules);
    let area = |point: PointId| surface.adjacency().area(point).max(f32::MIN_POSITIVE);
    let mut held: Row = row::mean(piece.iter().map(|&point| (weights.row(point), area(point))));
    held.retain(|entry| choice == PieceJoint::Strongest && rules.may_receive(entry.joint));
    let distance = |joint: JointId| -> f32 {
        let [head, tail] = canvas.anatomy.bone(character, joint);
        let measured = piece.iter().step_by(piece.len() / MOST_MEASURED + 1);
        measured.map(|&point| area(point) * distance_to_segment(surface.position(point), head, tail)).sum()
    };
    let free =
        character.skeleton.joint_ids().filter(|&joint| rules.may_receive(joint) && surface.accepts(piece[0], joint));
    let costs: Vec<(JointId, f32)> = match held.is_empty() {
        true => free.map(|joint| (joint, distance(joint))).collect(),
        false => held.iter().map(|entry| (entry.joint, entry.weight.recip())).collect(),
    };
    // A belt lies as near to one thigh as to the other, and belongs to neither.
    let is_tied = |&(joint, cost): &(JointId, f32)| {
        costs.iter().any(|other| rules.partner(joint) == Some(other.0) && (other.1 - cost).abs() <= TIE * cost)
    };
    let best =
        least(costs.iter().filter(|claim| !is_tied(claim)), |claim| claim.1).or_else(|| least(&costs, |claim| claim.1));
    best.map(|claim| claim.0)
}
