//! An even ramp along a chain: each joint peaks at the middle of its bone, and hands over to the next in a straight line.

use glam::Vec3;

use super::share_out;
use crate::base::geometry::distance_to_segment;
use crate::base::{JointId, least};
use crate::paint::{Canvas, Edit, Touches, replace};
use crate::surface::Character;
use crate::weights::{Row, WeightTable, row};

struct Chain {
    joints: Vec<JointId>,
    /// Each joint's pivot, then the end of the last bone.
    knots: Vec<Vec3>,
}

/// The joints come from the top of the chain down.
pub fn chain_ramp(
    canvas: &Canvas,
    character: &Character,
    touches: &Touches,
    weights: &WeightTable,
    joints: &[JointId],
    takes_all: bool,
) -> Edit {
    let chains = [false, true].map(|is_mirrored| {
        let is_missing = |joint: JointId| is_mirrored && canvas.mirror.is_some() && canvas.rules.is_on_one_limb(joint);
        let present = joints.iter().copied().filter(|&joint| !is_missing(joint));
        let joints: Vec<JointId> = present.map(|joint| canvas.sided(joint, is_mirrored)).collect();
        let bones = || joints.iter().map(|&joint| canvas.anatomy.bone(character, joint));
        Chain { knots: bones().map(|bone| bone[0]).chain(bones().next_back().map(|bone| bone[1])).collect(), joints }
    });
    replace(canvas, touches, weights, |point, is_mirrored| {
        let chain = &chains[usize::from(is_mirrored)];
        share_out(canvas, point, weights.row(point), &chain.joints, takes_all, || {
            chain.shares(character.surface.position(point))
        })
    })
}

impl Chain {
    fn direction(&self, bone: usize) -> Vec3 {
        let bone = bone.min(self.joints.len() - 1);
        (self.knots[bone + 1] - self.knots[bone]).normalize_or_zero()
    }

    /// How far a place lies past the plane that halves the bend at a knot.
    fn past(&self, knot: usize, place: Vec3) -> f32 {
        (place - self.knots[knot])
            .dot((self.direction(knot.saturating_sub(1)) + self.direction(knot)).normalize_or_zero())
    }

    /// Measured between those planes, since the nearest place on the chain jumps on the inside of a bend.
    fn shares(&self, place: Vec3) -> Row {
        let last = self.joints.len() - 1;
        let mut bone =
            least(0..=last, |&bone| distance_to_segment(place, self.knots[bone], self.knots[bone + 1])).unwrap_or(0);
        while bone > 0 && self.past(bone, place) < 0.0 {
            bone -= 1;
        }
        while bone < last && self.past(bone + 1, place) > 0.0 {
            bone += 1;
        }
        let (behind, ahead) = (self.past(bone, place).max(0.0), (-self.past(bone + 1, place)).max(0.0));
        let along = bone as f32 + if behind > 0.0 { behind / (behind + ahead) } else { 0.0 };
        let between = (along - 0.5).clamp(0.0, last as f32);
        let upper = between as usize;
        row::of([(self.joints[upper], 1.0 - between.fract()), (self.joints[last.min(upper + 1)], between.fract())])
    }
}
