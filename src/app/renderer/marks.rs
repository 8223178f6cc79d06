//! Two numbers for each point: what the current view shows of it, where the final weights do not
//! tell, and how far it is selected, plus 2 if it is unsure.

use std::sync::Arc;

use sinew::anatomy::Twin;
use sinew::base::{JointId, PointId};
use sinew::layers::Layer;
use sinew::weights::{CHUNK_POINTS, Field, WeightTable, row};

use super::Gpu;
use super::upload::Backlog;
use crate::ui::{Picture, Shading};

pub const BYTES_PER_POINT: usize = size_of::<[f32; 2]>();

#[derive(Clone)]
enum Value {
    Nothing,
    Pairing,
    Own(Option<JointId>),
    Cover,
    Mask,
    Difference([WeightTable; 2]),
    Covered(Field),
}

pub struct MarkBuffer {
    buffer: wgpu::Buffer,
    pub backlog: Backlog,
    /// What the buffer was made from.
    uploaded: Option<(Value, Arc<Layer>, [Option<Field>; 2])>,
}

impl MarkBuffer {
    pub fn new(buffer: wgpu::Buffer) -> Self {
        Self { buffer, backlog: Backlog::default(), uploaded: None }
    }

    pub fn update(&mut self, gpu: &Gpu, picture: &Picture) {
        let (layer, map) = (&picture.layer, picture.subject.ready_mirror_map());
        let value = match picture.shading {
            Shading::Symmetry if map.is_some() => Value::Pairing,
            Shading::LayerWeights => Value::Own(picture.active),
            Shading::LayerCover => Value::Cover,
            Shading::LayerMask => Value::Mask,
            Shading::Difference => Value::Difference([picture.weights.clone(), picture.compared.clone()]),
            Shading::Poke => picture.covered.clone().map_or(Value::Nothing, Value::Covered),
            _ if picture.selection.is_none() && picture.unsure.is_none() && self.backlog.is_empty() => return,
            _ => Value::Nothing,
        };
        let mark = |point: PointId| {
            let shown = match &value {
                Value::Nothing => 0.0,
                Value::Pairing => match map.map(|map| map.twin(point)) {
                    Some(Twin::Exact(_)) => 0.0,
                    Some(Twin::Near(..)) => 1.0,
                    _ => 2.0,
                },
                Value::Own(joint) => joint.map_or(0.0, |joint| row::weight(layer.rows.row(point), joint)),
                Value::Cover => layer.cover(point),
                Value::Mask => layer.mask(point),
                Value::Difference([now, before]) => row::moved(now.row(point), before.row(point)),
                Value::Covered(covered) => covered.get(point),
            };
            let unsure = picture.unsure.as_ref().map_or(0.0, |unsure| unsure.get(point).ceil());
            [shown, picture.selection.as_ref().map_or(1.0, |selection| selection.get(point)) + 2.0 * unsure]
        };
        let stale = self.stale_chunks(&value, picture);
        for chunk in self.backlog.next(stale) {
            let marks: Vec<[f32; 2]> = layer.rows.points_in(chunk).map(mark).collect();
            gpu.write_at(&self.buffer, chunk * CHUNK_POINTS, &marks);
        }
        self.uploaded = Some((value, layer.clone(), [picture.selection.clone(), picture.unsure.clone()]));
    }

    fn stale_chunks(&self, value: &Value, picture: &Picture) -> Vec<usize> {
        let (fields, all) = ([&picture.selection, &picture.unsure], || (0..picture.weights.chunk_count()).collect());
        let held = self.uploaded.as_ref();
        let held = held.filter(|(.., old)| old.iter().zip(fields).all(|(old, new)| old.is_some() == new.is_some()));
        let Some((held, layer, old)) = held else { return all() };
        let mut stale = match (value, held) {
            (Value::Own(new), Value::Own(old)) if new == old => picture.layer.rows.chunks_apart_from(&layer.rows),
            (Value::Cover, Value::Cover) => picture.layer.rows.chunks_apart_from(&layer.rows),
            (Value::Mask, Value::Mask) => picture.layer.masked.table().chunks_apart_from(layer.masked.table()),
            (Value::Difference(new), Value::Difference(old)) => {
                new.iter().zip(old).flat_map(|(new, old)| new.chunks_apart_from(old)).collect()
            }
            (Value::Covered(new), Value::Covered(old)) => new.table().chunks_apart_from(old.table()),
            (Value::Nothing, Value::Nothing) | (Value::Pairing, Value::Pairing) => Vec::new(),
            _ => return all(),
        };
        let pairs = old.iter().zip(fields).filter_map(|(old, new)| old.as_ref().zip(new.as_ref()));
        stale.extend(pairs.flat_map(|(old, new)| new.table().chunks_apart_from(old.table())));
        stale
    }
}
