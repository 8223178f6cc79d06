//! Moves weight from one joint to another, or swaps the two.

use rayon::prelude::*;

use crate::base::{JointId, PointId};
use crate::paint::settle::{gather, settle};
use crate::paint::{Canvas, Edit, Obstacle, Touches};
use crate::weights::{Influence, Row, WeightTable, row};

#[derive(Clone, Copy, Debug)]
pub struct Reassignment {
    pub from: JointId,
    pub to: JointId,
    pub swaps: bool,
}

impl Reassignment {
    pub fn edit(&self, canvas: &Canvas, touches: &Touches, weights: &WeightTable) -> Edit {
        if canvas.rules.is_locked(self.from) || canvas.rules.is_locked(self.to) {
            return Edit::blocked(Obstacle::LockedJoint);
        }
        // Between twins, the mirrored half would undo the work on the points that both halves reach.
        let is_between_twins = canvas.rules.twin(self.from) == self.to;
        let outcomes = touches.points.par_iter().map(|&(point, [own, mirrored])| {
            let amounts = [own.amount, if is_between_twins && own.amount > 0.0 { 0.0 } else { mirrored.amount }];
            let before = weights.row(point);
            (
                point,
                self.wanted(canvas, point, before, amounts)
                    .and_then(|wanted| settle(canvas, point, before, &wanted, 1.0)),
            )
        });
        gather(touches.obstacle(), outcomes).or_say("the joint has no weight there")
    }

    fn wanted(
        &self,
        canvas: &Canvas,
        point: PointId,
        before: &[Influence],
        amounts: [f32; 2],
    ) -> Result<Row, Obstacle> {
        let mut flows = Vec::new();
        for (is_mirrored, amount) in [false, true].into_iter().zip(amounts).filter(|side| side.1 > 0.0) {
            let [from, to] = [self.from, self.to].map(|joint| canvas.sided(joint, is_mirrored));
            let ways = [[from, to], [to, from]].into_iter().take(1 + usize::from(self.swaps));
            for way in ways.filter(|way| !way.iter().any(|&joint| canvas.rules.is_locked(joint))) {
                let [from, to] = way.map(|joint| canvas.posed.surface.row_joint(point, joint, None));
                if let Some(from) = from.filter(|&from| row::weight(before, from) > 0.0) {
                    flows.push((from, to.ok_or(Obstacle::ForeignJoint)?, amount));
                }
            }
        }
        let mut after = Row::from_slice(before);
        let mut arrivals = Row::new();
        for &(from, to, amount) in &flows {
            // A centre joint that gives to both sides shares what it has between them.
            let ways = flows.iter().filter(|flow| flow.0 == from);
            let (total, most) =
                ways.fold((0.0, 0.0), |(total, most): (f32, f32), flow| (total + flow.2, most.max(flow.2)));
            row::set(&mut after, from, row::weight(before, from) * (1.0 - most));
            row::add(&mut arrivals, to, row::weight(before, from) * most * amount / total);
        }
        row::add_scaled(&mut after, &arrivals, 1.0);
        if flows.is_empty() { Err(Obstacle::AlreadyThere) } else { Ok(after) }
    }
}
