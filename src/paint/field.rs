//! The tools that work on one number for each point: masks, the selection, and Erase.

use rustc_hash::FxHashMap;

use super::blur::{Spread, Surroundings, without_trace};
use super::touch::Touch;
use super::{Canvas, Mode, Touches};
use crate::base::PointId;
use crate::weights::{Influence, Row, row};

/// The strongest touch that each point has met in a stroke.
#[derive(Default)]
pub struct Strongest(FxHashMap<PointId, Touch>);

impl Strongest {
    /// The points that this dab touches harder than any before it.
    fn rising(&mut self, touches: &Touches) -> Vec<(PointId, Touch)> {
        let harder = |(point, touch): &(PointId, Touch)| {
            let met = self.0.entry(*point).or_default();
            touch.amount > met.amount && std::mem::replace(met, *touch) != *touch
        };
        touches.merged().filter(harder).collect()
    }

    /// New values, blended from those at the stroke's start.
    pub fn draw(&mut self, touches: &Touches, mode: Mode, start: impl Fn(PointId) -> f32) -> Vec<(PointId, f32)> {
        let blend = |(point, touch): (PointId, Touch)| (point, mode.blend(start(point), touch.weight, touch.amount));
        self.rising(touches).into_iter().map(blend).collect()
    }

    /// New rows, faded from those at the stroke's start to the `bare` ones.
    pub fn erase<'a>(
        &mut self,
        touches: &Touches,
        start_and_bare: impl Fn(PointId) -> [&'a [Influence]; 2],
    ) -> Vec<(PointId, Row)> {
        // What is left of less would cover nothing, and still count as an edit.
        const GONE: f32 = 1e-4;
        let fade = |(point, touch): (PointId, Touch)| {
            let [start, bare] = start_and_bare(point);
            let mut faded = Row::new();
            row::add_scaled(&mut faded, start, 1.0 - touch.amount);
            row::add_scaled(&mut faded, bare, touch.amount);
            (point, if row::difference(&faded, bare) < GONE { Row::from_slice(bare) } else { faded })
        };
        self.rising(touches).into_iter().map(fade).collect()
    }
}

pub fn blur_field(
    canvas: &Canvas,
    touches: &Touches,
    spread: Spread,
    value: impl Fn(PointId) -> f32,
) -> Vec<(PointId, f32)> {
    let change = Surroundings::new(canvas, touches, spread).change(&value);
    let moved = |((point, touch), change): ((PointId, Touch), f64)| {
        (point, value(point) + without_trace(touch.amount * change as f32))
    };
    touches.merged().zip(change).map(moved).collect()
}
