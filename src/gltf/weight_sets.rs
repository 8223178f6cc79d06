//! A primitive's `JOINTS_n` and `WEIGHTS_n` in memory, to read and to change.

use super::Source;
use super::accessor::Component;
use super::schema::Primitive;
use super::store::Data;
use crate::base::{Context, Error, Result};

/// One `JOINTS_n` with its `WEIGHTS_n`: four numbers a vertex in each, as stored.
pub struct WeightSet {
    pub slots: Vec<f32>,
    pub weights: Vec<f32>,
    pub slot_type: Component,
    pub weight_type: Component,
}

impl WeightSet {
    pub fn read_all(source: &Source, primitive: &Primitive, count: usize) -> Result<Vec<Self>> {
        let read = |(set, [joints, weights]): (usize, [usize; 2])| {
            let joints = source.per_vertex(joints, Some(4), count).at(|| format!("JOINTS_{set}"))?;
            let weights = source.per_vertex(weights, Some(4), count).at(|| format!("WEIGHTS_{set}"))?;
            if !matches!(weights.component, Component::F32 | Component::U8 | Component::U16) {
                return Err(Error::invalid(format!(
                    "WEIGHTS_{set} is not of floats, unsigned bytes or unsigned shorts"
                )));
            }
            Ok(Self {
                slots: joints.stored()?,
                weights: weights.stored()?,
                slot_type: joints.component,
                weight_type: weights.component,
            })
        };
        primitive.weight_sets()?.into_iter().enumerate().map(read).collect()
    }

    /// A vertex's four slots with their weights as fractions.
    pub fn entries(&self, vertex: usize) -> impl Iterator<Item = (f32, f32)> {
        let unit = self.weight_type.unit();
        (4 * vertex..4 * vertex + 4).map(move |at| (self.slots[at], (f64::from(self.weights[at]) / unit) as f32))
    }

    /// A vertex's four slots with their weights as stored.
    pub fn stored(&self, vertex: usize) -> [(f32, f32); 4] {
        [0, 1, 2, 3].map(|place| (self.slots[4 * vertex + place], self.weights[4 * vertex + place]))
    }

    /// The content of `JOINTS_n` and of `WEIGHTS_n`.
    pub fn data(&self) -> [Data<'_>; 2] {
        let normalized = self.weight_type != Component::F32;
        [
            Data { numbers: &self.slots, component: self.slot_type, normalized: false },
            Data { numbers: &self.weights, component: self.weight_type, normalized },
        ]
    }
}

/// Whether a stored weight counts. Negative and non-finite ones are read as zero.
pub fn counts(weight: f32) -> bool {
    weight > 0.0 && weight.is_finite()
}

/// Makes floats of all weights if the sets differ in type, so that a weight can move from one set to another.
pub fn unify_weight_types(sets: &mut [WeightSet], vertices: usize) {
    if sets.iter().any(|set| set.weight_type != sets[0].weight_type) {
        for set in sets {
            set.weights = (0..vertices).flat_map(|vertex| set.entries(vertex)).map(|entry| entry.1).collect();
            set.weight_type = Component::F32;
        }
    }
}

/// Replaces a vertex's entries, with joint 0 beside every zero weight.
pub fn put(sets: &mut [WeightSet], vertex: usize, entries: impl Iterator<Item = (f32, f32)>) {
    let mut entries = entries.filter(|&(_, weight)| weight > 0.0);
    for set in sets {
        for at in 4 * vertex..4 * vertex + 4 {
            (set.slots[at], set.weights[at]) = entries.next().unwrap_or_default();
            if set.slot_type == Component::U8 && set.slots[at] > f32::from(u8::MAX) {
                set.slot_type = Component::U16;
            }
        }
    }
}
