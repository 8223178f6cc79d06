//! Sharpen: raises the contrast between a point's joints, so that a blend narrows toward its middle.
//!
//! Taking a blur away instead would also raise every bit of noise.

use super::settle::settle;
use super::{Canvas, Edit, Obstacle, Touches};
use crate::base::PointId;
use crate::weights::{Influence, Row, WeightTable, row};

/// One dab at full amount raises weights to a power this much above 1.
const CONTRAST: f32 = 0.5;
/// A weight that has sunk below this goes, or it would only ever get smaller.
const GONE: f32 = 1e-3;

pub fn sharpen(canvas: &Canvas, touches: &Touches, weights: &WeightTable) -> Edit {
    let mut edit = Edit::blocked(touches.obstacle());
    for (point, touch) in touches.merged() {
        let before = weights.row(point);
        let raised =
            |entry: &Influence| Influence { weight: entry.weight.powf(1.0 + CONTRAST * touch.amount), ..*entry };
        let mut wanted = row::normalized(&before.iter().map(raised).collect::<Row>());
        wanted.retain(|entry| entry.weight >= GONE * touch.amount);
        let is_sharp = |obstacle| if obstacle == Obstacle::AlreadyThere { Obstacle::AlreadySharp } else { obstacle };
        edit.take(point, settle(canvas, point, before, &wanted, 1.0).map_err(is_sharp), 0.0);
    }
    edit
}

pub fn sharpen_field(touches: &Touches, value: impl Fn(PointId) -> f32) -> Vec<(PointId, f32)> {
    let sharpened = |point, amount: f32| {
        let [on, off] = [value(point), 1.0 - value(point)].map(|share| share.powf(1.0 + CONTRAST * amount));
        on / (on + off)
    };
    touches.merged().map(|(point, touch)| (point, sharpened(point, touch.amount))).collect()
}
