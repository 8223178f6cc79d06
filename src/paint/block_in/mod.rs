//! The tools that lay down first weights from the skeleton's shape. They measure at the bind pose.

mod chain;
mod limb;
mod rigid;

pub use chain::chain_ramp;
pub use limb::LimbBlend;
pub use rigid::{PieceJoint, rigid_pieces};

use super::{Canvas, Falloff, Touches};
use crate::base::geometry::distance_to_segment;
use crate::base::{JointId, PointId};
use crate::surface::Character;
use crate::weights::{Influence, Row, row};

/// Fades the touches from full at `inner` from the joint's bone to nothing at `outer`.
pub fn by_distance(
    canvas: &Canvas,
    character: &Character,
    touches: Touches,
    joint: JointId,
    [inner, outer]: [f32; 2],
    falloff: Falloff,
) -> Touches {
    let bones = [false, true].map(|is_mirrored| canvas.anatomy.bone(character, canvas.sided(joint, is_mirrored)));
    touches.scaled(|point, is_mirrored| {
        let [head, tail] = bones[usize::from(is_mirrored)];
        let beyond = distance_to_segment(character.surface.position(point), head, tail) - inner;
        if beyond <= 0.0 { 1.0 } else { falloff.at(beyond / (outer - inner)) }
    })
}

/// Shares out anew the weight that a point has on the `pooled` joints; with `takes_all`, or on an empty
/// point, all of its weight. Empty if there is none to share.
fn share_out(
    canvas: &Canvas,
    point: PointId,
    before: &[Influence],
    pooled: &[JointId],
    takes_all: bool,
    shares: impl FnOnce() -> Row,
) -> Row {
    let in_rows = |joint: JointId| canvas.posed.surface.row_joint(point, joint, None);
    let is_pooled = |entry: &Influence| takes_all || pooled.iter().any(|&joint| in_rows(joint) == Some(entry.joint));
    let (pool, mut after): (Row, Row) = row::normalized(before).into_iter().partition(is_pooled);
    if pool.is_empty() && !before.is_empty() {
        return Row::new();
    }
    let shares = row::of(shares().iter().filter_map(|entry| Some((in_rows(entry.joint)?, entry.weight))));
    row::add_scaled(&mut after, &row::normalized(&shares), if before.is_empty() { 1.0 } else { row::sum(&pool) });
    after
}
