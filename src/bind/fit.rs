//! Brings a source to lie on a target that differs from it in scale, place or pose.

use glam::{Affine3A, Mat3, Quat, Vec3};
use rayon::prelude::*;

use super::joint_match::JointMatch;
use super::limb_fit::Fitting;
use super::parts::{body_parts, drawn_points, triangles_of, whole_frame};
use super::repose::repose;
use super::rigged::Rigged;
use super::samples::{Cloud, Samples, distance_to_body};
use crate::anatomy::Role;
use crate::base::{Bounds, PartId, PointId, Progress, Result, least};
use crate::surface::{Character, Surface};
use crate::weights::{Influence, WeightTable, row};

/// Mean distances, as shares of the size: surfaces this near are one, and a whole body that has
/// been fitted lies this near to another.
const SAME: f32 = 1e-4;
const ALIKE: f32 = 0.02;
/// A garment that was modelled around the source lies this near to it.
const WORN: f32 = 0.05;
/// The factor by which a fit must beat one that is likelier.
const CLEARLY: f32 = 0.8;
const JUDGED_POINTS: usize = 2000;

/// How the source is moved from its bind pose into the target's scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// Scales evenly, turns and moves the whole.
    pub whole: Affine3A,
    /// For each joint, how it moves what it carries, `whole` included. Empty if none differs.
    pub joints: Vec<Affine3A>,
}

impl Fit {
    /// Leaves the source where it stands.
    pub const NONE: Self = Self { whole: Affine3A::IDENTITY, joints: Vec::new() };

    /// For a target with a skeleton: the source as it stands, scaled and moved, or also posed joint
    /// by joint, whichever lies nearest to the target's `parts`.
    pub fn to_rigged(
        source: Rigged,
        weights: &WeightTable,
        target: Rigged,
        parts: &[PartId],
        joints: &JointMatch,
    ) -> Self {
        let (ours, theirs) = (&source.character.surface, &target.character.surface);
        // By points and not by area, so that fingers count.
        let triangles = triangles_of(theirs, parts);
        let some = triangles.iter().step_by(triangles.len() / JUDGED_POINTS + 1);
        let places: Vec<Vec3> = some.map(|&triangle| theirs.position(theirs.corners(triangle)[0])).collect();
        let size = whole_frame(theirs, &theirs.positions).size;
        let misfit = |fit: &Self| distance_to_body(&places, ours, &fit.positions(ours, weights)) / size;
        if misfit(&Self::NONE) <= SAME {
            return Self::NONE;
        }
        let posed = repose(source, target, joints);
        // Two rigs may put their joints in different places of one and the same body. Fingers are
        // too thin for that.
        let but_for_fingers = |whole: Affine3A| {
            let is_finger = |role: &Option<Role>| matches!(role, Some(Role::Finger | Role::Thumb));
            let moves = posed.joints.iter().zip(&source.anatomy.roles);
            Self { whole, joints: moves.map(|(&own, role)| if is_finger(role) { own } else { whole }).collect() }
        };
        let unposed =
            [Affine3A::IDENTITY, posed.whole].map(|whole| [Self { whole, joints: Vec::new() }, but_for_fingers(whole)]);
        let costs = unposed.into_iter().flatten().map(|fit| (misfit(&fit), fit));
        least(costs.chain([(CLEARLY * misfit(&posed), posed)]), |cost| cost.0).map_or(Self::NONE, |best| best.1)
    }

    /// For a target with no skeleton. A whole body gets the source at its own height, facing its
    /// way and with limbs turned to lie in its own. Anything else near the source is worn by it.
    pub fn to_bare(source: Rigged, weights: &WeightTable, target: &Character, progress: &Progress) -> Result<Self> {
        let (ours, theirs) = (&source.character.surface, &target.surface);
        let (own, cloud) = (Samples::new(ours), Cloud::new(theirs));
        let size = whole_frame(theirs, &theirs.positions).size;
        let misfit = |fit: &Self| {
            let positions = fit.positions(ours, weights);
            let back = cloud.mean_distance(&own.places(&positions));
            distance_to_body(&cloud.places, ours, &positions).max(back) / size
        };
        let standing = misfit(&Self::NONE);
        if standing <= SAME {
            return Ok(Self::NONE);
        }
        let starts = starts(source, theirs).map(|whole| Self { whole, joints: Vec::new() });
        if let Some(same) = starts.iter().find(|start| misfit(start) <= SAME) {
            return Ok(same.clone());
        }
        let fitting = Fitting::new(source, weights, &own, &cloud);
        let mut facing = (f32::INFINITY, &starts[0], Self::NONE);
        for (number, start) in starts.iter().enumerate() {
            progress.reach(0.1 + 0.1 * number as f32)?;
            let rough = fitting.rough(start.whole, progress)?;
            // The starts come in the order of their likelihood.
            let found = misfit(&rough);
            if number == 0 || found < CLEARLY * facing.0 {
                facing = (found, start, rough);
            }
        }
        let (_, start, rough) = facing;
        let [plain, posed] =
            [start.clone(), fitting.refined(rough, &progress.stage(0.5, 1.0))?].map(|fit| (misfit(&fit), fit));
        let best = if posed.0 < CLEARLY * plain.0 { posed } else { plain };
        let is_worn =
            distance_to_body(&cloud.places, ours, &ours.positions) <= WORN * whole_frame(ours, &ours.positions).size;
        let stays = if best.0 <= ALIKE { best.0 >= CLEARLY * standing } else { is_worn };
        Ok(if stays { Self::NONE } else { best.1 })
    }

    /// Where every point of the source comes to lie.
    pub fn positions(&self, surface: &Surface, weights: &WeightTable) -> Vec<Vec3> {
        let moved = |(point, &position): (usize, &Vec3)| self.moved(position, weights.row(PointId::new(point)));
        surface.positions.par_iter().enumerate().map(moved).collect()
    }

    pub(super) fn moved(&self, position: Vec3, weights: &[Influence]) -> Vec3 {
        if self.joints.is_empty() || weights.is_empty() {
            return self.whole.transform_point3(position);
        }
        let sum: Vec3 = weights
            .iter()
            .map(|entry| self.joints[entry.joint.index()].transform_point3(position) * entry.weight)
            .sum();
        Some(sum / row::sum(weights)).filter(|moved| moved.is_finite()).unwrap_or(position)
    }
}

/// The source stood on the target's floor at its height, facing each of the four level ways.
fn starts(source: Rigged, target: &Surface) -> [Affine3A; 4] {
    let surface = &source.character.surface;
    let bounds = |surface: &Surface, turn: Mat3| {
        Bounds::of(drawn_points(surface, &body_parts(surface)).map(|point| turn * surface.position(point)))
    };
    let goal = bounds(target, Mat3::IDENTITY);
    let upright = Quat::from_rotation_arc(source.anatomy.orientation.up, Vec3::Y);
    let upright = if source.anatomy.orientation.up.y > 0.7 { Mat3::IDENTITY } else { Mat3::from_quat(upright) };
    let quarter = Mat3::from_cols(Vec3::NEG_Z, Vec3::Y, Vec3::X);
    let start = |turn: Mat3| {
        let own = bounds(surface, turn * upright);
        let scale = Some(goal.extent().y / own.extent().y).filter(|scale| scale.is_normal());
        let scale = scale.or(Some(goal.diagonal() / own.diagonal()).filter(|scale| scale.is_normal())).unwrap_or(1.0);
        Affine3A::from_mat3_translation(turn * upright * scale, goal.centre() - own.centre() * scale)
    };
    [Mat3::IDENTITY, quarter * quarter, quarter, quarter.transpose()].map(start)
}
