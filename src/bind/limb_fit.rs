//! Turns a source's limbs to lie in those of a mesh that has no skeleton.
//!
//! Arms and legs are first swung through their range to find the limb at all. Then closest places
//! are paired and each joint is turned toward its pairs, over and over.

use glam::{Affine3A, Mat3, Quat, Vec3};
use rayon::prelude::*;

use super::fit::Fit;
use super::repose::moving;
use super::rigged::Rigged;
use super::samples::{Cloud, Samples};
use super::turn::best_turn;
use crate::anatomy::Role;
use crate::base::{JointId, PointId, Progress, Result, least, median};
use crate::weights::{Row, WeightTable, row};

const ROUGH_ROUNDS: usize = 4;
const ROUNDS: usize = 48;
const ROUNDS_PER_STRETCH: usize = 16;
/// An arm's reach is that of its farthest few samples, and is known to about this share of it.
const FARTHEST: usize = 8;
const REACH_ERROR: f32 = 0.025;
/// Keeps a round limb from spinning about itself on next to no evidence.
const STIFFNESS: f32 = 0.05;

struct Limb {
    joint: JointId,
    role: Role,
    /// For each joint, whether it turns with this one.
    branch: Vec<bool>,
    /// The samples that it moves, with its share of each.
    shares: Vec<(usize, f32)>,
}

impl Limb {
    fn apply(&self, fit: &mut Fit, step: Affine3A) {
        let moving = fit.joints.iter_mut().zip(&self.branch).filter(|(_, is_below)| **is_below);
        moving.for_each(|(joint, _)| *joint = step * *joint);
    }
}

pub struct Fitting<'a> {
    source: Rigged<'a>,
    /// Each sample's place at the bind pose, and its weights.
    samples: Vec<(Vec3, Row)>,
    limbs: Vec<Limb>,
    cloud: &'a Cloud,
}

impl<'a> Fitting<'a> {
    pub fn new(source: Rigged<'a>, weights: &WeightTable, samples: &Samples, cloud: &'a Cloud) -> Self {
        let weighed = samples.spots.iter().map(|spot| {
            let mut blended = Row::new();
            for (point, share) in spot.corner_shares() {
                row::add_scaled(&mut blended, weights.row(PointId::new(point)), share);
            }
            (spot.place, blended)
        });
        let mut fitting = Self { source, samples: weighed.collect(), limbs: Vec::new(), cloud };
        fitting.limbs = fitting.find_limbs();
        fitting
    }

    /// Near enough to tell whether `whole` faces the right way.
    pub fn rough(&self, whole: Affine3A, progress: &Progress) -> Result<Fit> {
        let mut fit = Fit { whole, joints: vec![whole; self.source.character.skeleton.joints.len()] };
        let front = whole.transform_vector3(self.source.anatomy.orientation.front).normalize_or(Vec3::Z);
        for limb in &self.limbs {
            progress.check()?;
            let (steps, degrees) = match limb.role {
                Role::UpperArm => (6, 15.0),
                Role::Thigh => (2, 8.0),
                _ => continue,
            };
            let swung = |step: i32| {
                let mut tried = fit.clone();
                self.turn(&mut tried, limb, Quat::from_axis_angle(front, (step as f32 * degrees).to_radians()));
                (self.misfit(&tried), tried)
            };
            let tried: Vec<(f32, Fit)> = (-steps..=steps).into_par_iter().map(swung).collect();
            fit = least(tried, |tried| tried.0).map_or(fit, |best| best.1);
        }
        (0..ROUGH_ROUNDS).for_each(|_| self.approach(&mut fit));
        Ok(fit)
    }

    pub fn refined(&self, mut fit: Fit, progress: &Progress) -> Result<Fit> {
        for round in 0..ROUNDS {
            progress.reach(round as f32 / ROUNDS as f32)?;
            if round % ROUNDS_PER_STRETCH == 0 {
                self.limbs
                    .iter()
                    .filter(|limb| limb.role == Role::UpperArm)
                    .for_each(|arm| self.stretch(&mut fit, arm));
            }
            self.approach(&mut fit);
        }
        Ok(fit)
    }

    /// The joints that a modelling pose turns, each after its parent.
    fn find_limbs(&self) -> Vec<Limb> {
        let (skeleton, anatomy) = (&self.source.character.skeleton, self.source.anatomy);
        let limb = |joint: JointId| {
            use Role::{Foot, Forearm, Hand, Shin, Shoulder, Thigh, UpperArm};
            let role = anatomy
                .role(joint)
                .filter(|role| [Shoulder, UpperArm, Forearm, Hand, Thigh, Shin, Foot].contains(role))?;
            let is_below = |other: JointId| anatomy.lineage(other).any(|above| above == joint);
            let branch: Vec<bool> = skeleton.joint_ids().map(is_below).collect();
            let share =
                |row: &Row| row.iter().filter(|entry| branch[entry.joint.index()]).map(|entry| entry.weight).sum();
            let shares = self.samples.iter().map(|sample| share(&sample.1)).enumerate().filter(|share| share.1 > 0.0);
            Some(Limb { joint, role, shares: shares.collect(), branch })
        };
        let mut limbs: Vec<Limb> = skeleton.joint_ids().filter_map(limb).collect();
        limbs.sort_by_key(|limb| anatomy.ancestors(limb.joint).count());
        limbs
    }

    fn places(&self, fit: &Fit) -> Vec<Vec3> {
        self.samples.iter().map(|(place, row)| fit.moved(*place, row)).collect()
    }

    /// From the target to the source: an arm sunk into the trunk is near the target's skin too,
    /// but leaves the target's arm bare.
    fn misfit(&self, fit: &Fit) -> f32 {
        let places = self.places(fit);
        self.cloud
            .nearest_among(&places)
            .iter()
            .zip(&self.cloud.places)
            .map(|(&near, place)| places[near].distance(*place))
            .sum()
    }

    fn pivot(&self, fit: &Fit, limb: &Limb) -> Vec3 {
        fit.joints[limb.joint.index()].transform_point3(self.source.pivot(limb.joint))
    }

    fn turn(&self, fit: &mut Fit, limb: &Limb, turn: Quat) {
        let pivot = self.pivot(fit, limb);
        limb.apply(fit, moving(Mat3::from_quat(turn), pivot, pivot));
    }

    /// Slides the elbow and the wrist along the arm until it reaches as far as the target's. Closest
    /// places cannot do that: a short arm lies on a long one all the way.
    fn stretch(&self, fit: &mut Fit, arm: &Limb) {
        let (places, shoulder) = (self.places(fit), self.pivot(fit, arm));
        let mut is_on_arm = vec![false; places.len()];
        arm.shares.iter().for_each(|&(sample, share)| is_on_arm[sample] = share > 0.5);
        let reach = |places: &mut dyn Iterator<Item = (usize, &Vec3)>| {
            let mut lengths: Vec<f32> =
                places.filter(|(sample, _)| is_on_arm[*sample]).map(|(_, place)| place.distance(shoulder)).collect();
            lengths.sort_by(|a, b| b.total_cmp(a));
            (lengths.len() >= FARTHEST).then(|| lengths[..FARTHEST].iter().sum::<f32>() / FARTHEST as f32)
        };
        let own = reach(&mut places.iter().enumerate());
        let wanted = reach(&mut self.cloud.nearest_among(&places).into_iter().zip(&self.cloud.places));
        let below = |role: Role| self.limbs.iter().find(|limb| limb.role == role && arm.branch[limb.joint.index()]);
        let (Some((own, wanted)), Some((forearm, hand))) =
            (own.zip(wanted), below(Role::Forearm).zip(below(Role::Hand)))
        else {
            return;
        };
        let [elbow, wrist] = [forearm, hand].map(|limb| self.pivot(fit, limb));
        let growth = ((wanted - own) / (shoulder.distance(elbow) + elbow.distance(wrist))).clamp(-0.3, 0.3);
        if (wanted - own).abs() > REACH_ERROR * own && growth.is_finite() {
            forearm.apply(fit, Affine3A::from_translation((elbow - shoulder) * growth));
            hand.apply(fit, Affine3A::from_translation((wrist - elbow) * growth));
        }
    }

    fn approach(&self, fit: &mut Fit) {
        let mut places = self.places(fit);
        let nearest = |&place: &Vec3| self.cloud.faces.nearest(place).map_or(place, |spot| spot.place);
        let goals: Vec<Vec3> = places.par_iter().map(nearest).collect();
        // The median, so that a limb that is still off does not drag the trunk along.
        let gaps = || goals.iter().zip(&places).map(|(goal, place)| goal - place);
        let shift = Vec3::from([0, 1, 2].map(|axis| median(gaps().map(|gap| gap[axis]).collect()).unwrap_or(0.0)));
        for moved in fit.joints.iter_mut().chain([&mut fit.whole]) {
            moved.translation += glam::Vec3A::from(shift);
        }
        places.iter_mut().for_each(|place| *place += shift);
        for limb in &self.limbs {
            let pivot = self.pivot(fit, limb);
            let pairs =
                limb.shares.iter().map(|&(sample, share)| (places[sample] - pivot, goals[sample] - pivot, share));
            let turn = best_turn(pairs, STIFFNESS);
            self.turn(fit, limb, turn);
            for &(sample, _) in &limb.shares {
                places[sample] = fit.moved(self.samples[sample].0, &self.samples[sample].1);
            }
        }
    }
}
