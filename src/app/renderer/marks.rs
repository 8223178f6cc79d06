//! Two numbers for each point: what the current view shows of it, where the final weights do not
//! tell, and how far it is selected, plus 2 if it is unsure.

use std::sync::Arc;

use sinew::anatomy::Twin;
use sinew::base::{JointId, PointId};
use sinew::layers::Layer;
use sinew::weights::{CHUNK_POINTS, Field, row};

use crate::ui::{Picture, Shading};

pub const BYTES_PER_POINT: usize = size_of::<[f32; 2]>();

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Nothing,
    Pairing,
    Own(Option<JointId>),
    Cover,
    Mask,
}

pub struct MarkBuffer {
    buffer: wgpu::Buffer,
    /// What the buffer was made from.
    uploaded: Option<(Value, Arc<Layer>, [Option<Field>; 2])>,
}

impl MarkBuffer {
    pub fn new(buffer: wgpu::Buffer) -> Self {
        Self { buffer, uploaded: None }
    }

    pub fn update(&mut self, queue: &wgpu::Queue, picture: &Picture) {
        let (layer, map) = (&picture.layer, picture.subject.ready_mirror_map());
        let value = match picture.shading {
            Shading::Symmetry if map.is_some() => Value::Pairing,
            Shading::LayerWeights => Value::Own(picture.active),
            Shading::LayerCover => Value::Cover,
            Shading::LayerMask => Value::Mask,
            _ if picture.selection.is_none() && picture.unsure.is_none() => return,
            _ => Value::Nothing,
        };
        let mark = |point: PointId| {
            let shown = match value {
                Value::Nothing => 0.0,
                Value::Pairing => match map.map(|map| map.twin(point)) {
                    Some(Twin::Exact(_)) => 0.0,
                    Some(Twin::Near(..)) => 1.0,
                    _ => 2.0,
                },
                Value::Own(joint) => joint.map_or(0.0, |joint| row::weight(layer.rows.row(point), joint)),
                Value::Cover => layer.cover(point),
                Value::Mask => layer.mask(point),
            };
            let unsure = picture.unsure.as_ref().map_or(0.0, |unsure| unsure.get(point).ceil());
            [shown, picture.selection.as_ref().map_or(1.0, |selection| selection.get(point)) + 2.0 * unsure]
        };
        for chunk in self.stale_chunks(value, picture) {
            let marks: Vec<[f32; 2]> = layer.rows.points_in(chunk).map(mark).collect();
            queue.write_buffer(
                &self.buffer,
                (chunk * CHUNK_POINTS * BYTES_PER_POINT) as u64,
                bytemuck::cast_slice(&marks),
            );
        }
        self.uploaded = Some((value, layer.clone(), [picture.selection.clone(), picture.unsure.clone()]));
    }

    fn stale_chunks(&self, value: Value, picture: &Picture) -> Vec<usize> {
        let fields = [&picture.selection, &picture.unsure];
        let held = self.uploaded.as_ref().filter(|(held, _, old)| {
            *held == value && old.iter().zip(fields).all(|(old, new)| old.is_some() == new.is_some())
        });
        let Some((_, layer, old)) = held else { return (0..picture.weights.chunk_count()).collect() };
        let mut stale = match value {
            Value::Own(_) | Value::Cover => picture.layer.rows.chunks_apart_from(&layer.rows),
            Value::Mask => picture.layer.masked.table().chunks_apart_from(layer.masked.table()),
            Value::Nothing | Value::Pairing => Vec::new(),
        };
        let pairs = old.iter().zip(fields).filter_map(|(old, new)| old.as_ref().zip(new.as_ref()));
        stale.extend(pairs.flat_map(|(old, new)| new.table().chunks_apart_from(old.table())));
        stale
    }
}
