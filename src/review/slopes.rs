//! For each joint, the edges along which its share changes.

use rayon::prelude::*;

use super::exam::Exam;
use crate::base::{Groups, JointId, PointId};

/// A smaller change is rounding.
const LEAST_RISE: f32 = 1e-3;

#[derive(Clone, Copy)]
pub struct Slope {
    /// The end with the lower share comes first.
    pub ends: [PointId; 2],
    pub shares: [f32; 2],
}

pub struct Slopes(Groups<Slope>);

impl Slope {
    pub fn rise(&self) -> f32 {
        self.shares[1] - self.shares[0]
    }

    pub fn length(&self, exam: &Exam) -> f32 {
        exam.distance(self.ends[0], self.ends[1])
    }

    /// How far a turn of the joint moves one end against the other.
    pub fn size(&self, exam: &Exam, joint: JointId) -> f32 {
        self.rise() * exam.lever(self.ends[0], joint).midpoint(exam.lever(self.ends[1], joint))
    }

    pub fn touches(&self, flags: &[bool]) -> bool {
        self.ends.iter().any(|end| flags[end.index()])
    }
}

impl Slopes {
    pub fn new(exam: &Exam) -> Self {
        let (adjacency, weights) = (exam.surface.adjacency(), exam.weights);
        let along = move |a: PointId, b: PointId| {
            let (row_a, row_b) = (weights.row(a), weights.row(b));
            exam.shares.between(row_a, row_b).into_iter().filter_map(move |joint| {
                let (at_a, at_b) = (exam.shares.of(row_a, joint), exam.shares.of(row_b, joint));
                let (ends, shares) = if at_a < at_b { ([a, b], [at_a, at_b]) } else { ([b, a], [at_b, at_a]) };
                Some((joint.index(), Slope { ends, shares })).filter(|(_, slope)| slope.rise() > LEAST_RISE)
            })
        };
        let from = move |point: PointId| {
            let later = adjacency.links(point).iter().map(|link| link.point).filter(move |&next| next > point);
            let differing = later.filter(move |&next| weights.row(next) != weights.row(point) && exam.is_bound(next));
            differing.flat_map(move |next| along(point, next))
        };
        let points: Vec<PointId> = exam.points().filter(|&point| exam.is_bound(point)).collect();
        let slopes: Vec<(usize, Slope)> = points.into_par_iter().flat_map_iter(from).collect();
        Self(Groups::collect(exam.character.skeleton.joints.len(), slopes.iter().copied()))
    }

    pub fn by_joint(&self) -> impl ParallelIterator<Item = (JointId, &[Slope])> {
        (0..self.0.len()).into_par_iter().map(|joint| (JointId::new(joint), self.0.get(joint)))
    }
}
