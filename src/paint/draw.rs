//! Paints one joint, and its twin on the other side.

use rayon::prelude::*;
use smallvec::SmallVec;

use super::heirs::Heirs;
use super::touch::{Touch, stronger};
use super::{Canvas, Edit, Mode, Obstacle, Touches};
use crate::base::{JointId, PartId, PointId};
use crate::weights::{Influence, PointMap, Row, Target, WeightTable, assign, row};

/// A smaller change is rounding.
const LEAST_CHANGE: f32 = 2e-7;
const POINTS_PER_TASK: usize = 256;

pub struct DrawStroke {
    joint: JointId,
    mode: Mode,
    accumulate: bool,
    start: WeightTable,
    /// Without Accumulate, the strongest touch that each point has met.
    met: PointMap<[Touch; 2]>,
    heirs: Heirs,
}

impl DrawStroke {
    pub fn new(joint: JointId, mode: Mode, accumulate: bool, start: WeightTable) -> Self {
        Self { joint, mode, accumulate, start, met: PointMap::new(Default::default()), heirs: Heirs::default() }
    }

    pub fn joint(&self) -> JointId {
        self.joint
    }

    /// The rows after one more dab, given the `current` ones.
    pub fn dab(&mut self, canvas: &Canvas, touches: &Touches, current: &WeightTable) -> Edit {
        if canvas.rules.is_locked(self.joint) {
            return Edit::blocked(Obstacle::LockedJoint);
        }
        let mut pending = touches.points.clone();
        pending.retain_mut(|(point, sides)| {
            self.accumulate || {
                let met = self.met.get_mut(*point);
                *sides = stronger(*met, *sides);
                std::mem::replace(met, *sides) != *sides
            }
        });
        // The search for heirs remembers what it finds, so the points that need it wait until the threads are done.
        let of_run = |run: &[(PointId, [Touch; 2])]| {
            let (mut edit, mut waiting) = (Edit::blocked(touches.obstacle()), Vec::new());
            edit.changes.reserve(run.len());
            for &touched in run {
                let mut needs_heirs = false;
                let (outcome, cover) = self.outcome(canvas, touched, touches.part, current, |_| {
                    needs_heirs = true;
                    Row::new()
                });
                if needs_heirs { waiting.push(touched) } else { edit.take(touched.0, outcome, cover) }
            }
            (edit, waiting)
        };
        let (edits, waiting): (Vec<Edit>, Vec<Vec<_>>) = pending.par_chunks(POINTS_PER_TASK).map(of_run).unzip();
        let (mut edit, mut heirs) = (Edit::joined(touches.obstacle(), edits), std::mem::take(&mut self.heirs));
        for &touched in waiting.iter().flatten() {
            let find = |joints: &[JointId]| heirs.find(canvas, &self.start, touched.0, joints);
            let (outcome, cover) = self.outcome(canvas, touched, touches.part, current, find);
            edit.take(touched.0, outcome, cover);
        }
        if waiting.iter().any(|run| !run.is_empty()) {
            edit.changes.sort_by_key(|change| change.point);
        }
        self.heirs = heirs;
        edit
    }

    /// With how much of what lies below the layer it covers.
    fn outcome(
        &self,
        canvas: &Canvas,
        (point, sides): (PointId, [Touch; 2]),
        part: Option<PartId>,
        current: &WeightTable,
        heirs: impl FnOnce(&[JointId]) -> Row,
    ) -> (Result<Row, Obstacle>, f32) {
        let before = if self.accumulate { current } else { &self.start }.row(point);
        let covering = (0..2).filter(|&side| side == 0 || !canvas.rules.is_locked(canvas.rules.twin(self.joint)));
        let cover = covering.map(|side| sides[side].amount * sides[side].weight).fold(0.0, f32::max);
        let cover = if self.mode == Mode::Mix { cover } else { 0.0 };
        match self.blend(canvas, point, before, sides, part, heirs) {
            // Mix covers what lies below a layer even where that already has the value.
            Err(Obstacle::AlreadyThere) if cover > 0.0 => (Ok(Row::from_slice(before)), cover),
            // An earlier dab of this stroke may have changed what now comes out as it began.
            Err(_) if row::difference(before, current.row(point)) > 5.0 * LEAST_CHANGE => {
                (Ok(Row::from_slice(before)), 0.0)
            }
            outcome => (outcome, cover),
        }
    }

    fn blend(
        &self,
        canvas: &Canvas,
        point: PointId,
        before: &[Influence],
        sides: [Touch; 2],
        part: Option<PartId>,
        heirs: impl FnOnce(&[JointId]) -> Row,
    ) -> Result<Row, Obstacle> {
        let (surface, rules) = (canvas.posed.surface, canvas.rules);
        let on_side = |joint: JointId, side: usize| canvas.sided(joint, side == 1);
        let touched_sides = || (0..2).filter(|&side| sides[side].amount > 0.0);
        let mut painted = SmallVec::<[(JointId, Touch); 2]>::new();
        let mut obstacle = Obstacle::ForeignJoint;
        for side in touched_sides() {
            let Some(joint) = surface.row_joint(point, on_side(self.joint, side), part) else { continue };
            match painted.first_mut().filter(|first| first.0 == joint) {
                _ if rules.is_locked(joint) => obstacle = Obstacle::AlreadyThere,
                Some(first) => first.1 = first.1.merge(sides[side]),
                None => painted.push((joint, sides[side])),
            }
        }
        let target = |&(joint, touch): &(JointId, Touch)| Target {
            joint,
            weight: self.mode.blend(row::weight(before, joint), touch.weight, touch.amount),
        };
        let targets: SmallVec<[Target; 2]> = painted.iter().map(target).collect();
        if targets.iter().all(|target| (target.weight - row::weight(before, target.joint)).abs() < LEAST_CHANGE) {
            return Err(if targets.is_empty() { obstacle } else { Obstacle::AlreadyThere });
        }
        if !canvas.normalize {
            let mut after = Row::from_slice(before);
            targets.iter().for_each(|target| row::set(&mut after, target.joint, target.weight));
            return Ok(after);
        }
        let receivers =
            touched_sides().filter_map(|side| surface.row_joint(point, on_side(canvas.receiver?, side), part));
        let receiver = row::of(receivers.map(|joint| (joint, 1.0)));
        let elsewhere = || heirs(&targets.iter().map(|target| target.joint).collect::<SmallVec<[JointId; 2]>>());
        let is_changed = |after: &Row| {
            let gain = row::weight(after, targets[0].joint) - row::weight(before, targets[0].joint);
            gain.abs() >= LEAST_CHANGE || row::difference(after, before) >= LEAST_CHANGE
        };
        assign(before, &targets, rules, &receiver, elsewhere).filter(is_changed).ok_or(Obstacle::OthersLocked)
    }
}
