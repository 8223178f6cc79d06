//! Makes the JSON of an animation's channels and samplers.

use serde_json::{Value, json};

use super::accessor::Component;
use super::clips::path_of;
use super::patch::Patch;
use super::store::new_accessor;
use crate::base::Result;
use crate::skeleton::{Channel, Interpolation, Property};

pub fn channel_entry(sampler: usize, node: usize, property: Property) -> Value {
    json!({"sampler": sampler, "target": {"node": node, "path": path_of(property)}})
}

/// Stores the keys of transform channels. Those with the same times share one accessor of them.
#[derive(Default)]
pub struct KeyWriter {
    inputs: Vec<(Vec<f32>, usize)>,
}

impl KeyWriter {
    /// Gives the sampler's entry.
    pub fn write(&mut self, patch: &mut Patch, channel: &Channel) -> Result<Value> {
        let input = self.input(patch, &channel.times)?;
        let output = new_accessor(patch, &channel.values, channel.property.width(0), Component::F32, None)?;
        let interpolation = match channel.interpolation {
            Interpolation::Step => "STEP",
            Interpolation::Linear => "LINEAR",
            Interpolation::CubicSpline => "CUBICSPLINE",
        };
        Ok(json!({"input": input, "output": output, "interpolation": interpolation}))
    }

    fn input(&mut self, patch: &mut Patch, times: &[f32]) -> Result<usize> {
        if let Some(&(_, input)) = self.inputs.iter().find(|(known, _)| known == times) {
            return Ok(input);
        }
        let input = new_accessor(patch, times, 1, Component::F32, None)?;
        let entry = &mut patch.list("accessors")?[input];
        (entry["min"], entry["max"]) = (json!([times.first()]), json!([times.last()]));
        self.inputs.push((times.to_vec(), input));
        Ok(input)
    }
}
