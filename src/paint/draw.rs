//! Paints one joint, and its twin on the other side.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::heirs::Heirs;
use super::touch::Touch;
use super::{Canvas, Edit, Mode, Obstacle, Touches};
use crate::base::{JointId, PartId, PointId};
use crate::weights::{Influence, Row, Target, WeightTable, assign, row};

/// A smaller change is rounding.
const LEAST_CHANGE: f32 = 2e-7;

pub struct DrawStroke {
    joint: JointId,
    mode: Mode,
    accumulate: bool,
    start: WeightTable,
    /// Without Accumulate, the strongest touch that each point has met.
    met: FxHashMap<PointId, [Touch; 2]>,
    heirs: Heirs,
}

impl DrawStroke {
    pub fn new(joint: JointId, mode: Mode, accumulate: bool, start: WeightTable) -> Self {
        Self { joint, mode, accumulate, start, met: FxHashMap::default(), heirs: Heirs::default() }
    }

    pub fn joint(&self) -> JointId {
        self.joint
    }

    /// The rows after one more dab, given the `current` ones.
    pub fn dab(&mut self, canvas: &Canvas, touches: &Touches, current: &WeightTable) -> Edit {
        if canvas.rules.is_locked(self.joint) {
            return Edit::blocked(Obstacle::LockedJoint);
        }
        let mut edit = Edit::blocked(touches.obstacle());
        let start = self.start.clone();
        for &(point, mut sides) in &touches.points {
            if !self.accumulate {
                let met = self.met.entry(point).or_default();
                sides = [0, 1].map(|side| if sides[side].amount > met[side].amount { sides[side] } else { met[side] });
                if std::mem::replace(met, sides) == sides {
                    continue;
                }
            }
            let before = if self.accumulate { current } else { &start }.row(point);
            let covering = (0..2).filter(|&side| side == 0 || !canvas.rules.is_locked(canvas.rules.twin(self.joint)));
            let cover = covering.map(|side| sides[side].amount * sides[side].weight).fold(0.0, f32::max);
            let cover = if self.mode == Mode::Mix { cover } else { 0.0 };
            match self.blend(canvas, point, before, sides, touches.part) {
                // Mix covers what lies below a layer even where that already has the value.
                Err(Obstacle::AlreadyThere) if cover > 0.0 => edit.take(point, Ok(Row::from_slice(before)), cover),
                // An earlier dab of this stroke may have changed what now comes out as it began.
                Err(_) if row::difference(before, current.row(point)) > 5.0 * LEAST_CHANGE => {
                    edit.take(point, Ok(Row::from_slice(before)), 0.0)
                }
                outcome => edit.take(point, outcome, cover),
            }
        }
        edit
    }

    fn blend(
        &mut self,
        canvas: &Canvas,
        point: PointId,
        before: &[Influence],
        sides: [Touch; 2],
        part: Option<PartId>,
    ) -> Result<Row, Obstacle> {
        let (surface, rules) = (canvas.posed.surface, canvas.rules);
        let on_side = |joint: JointId, side: usize| if side == 0 { joint } else { rules.twin(joint) };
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
        let joints: SmallVec<[JointId; 2]> = targets.iter().map(|target| target.joint).collect();
        let elsewhere = || self.heirs.find(canvas, &self.start, point, &joints);
        let after = assign(before, &targets, rules, &receiver, elsewhere);
        after.filter(|after| row::difference(after, before) >= LEAST_CHANGE).ok_or(Obstacle::OthersLocked)
    }
}
