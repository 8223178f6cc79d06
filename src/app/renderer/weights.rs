//! The weights as the GPU holds them: a fixed number of influences for each point.

use sinew::weights::{CHUNK_POINTS, WeightTable};

use super::Gpu;
use super::upload::Backlog;

pub struct WeightBuffer {
    pub buffer: wgpu::Buffer,
    pub limit: usize,
    pub backlog: Backlog,
    /// What the buffer holds but for the backlog, if anything yet.
    uploaded: Option<WeightTable>,
}

impl WeightBuffer {
    pub fn new(buffer: wgpu::Buffer, limit: usize) -> Self {
        Self { buffer, limit, backlog: Backlog::default(), uploaded: None }
    }

    pub fn bytes_for(points: usize, limit: usize) -> usize {
        points * limit * size_of::<[u32; 2]>()
    }

    /// Uploads the chunks that have changed, and gives how many bytes that was.
    pub fn update(&mut self, gpu: &Gpu, weights: &WeightTable) -> usize {
        let stale = self
            .uploaded
            .as_ref()
            .map_or_else(|| (0..weights.chunk_count()).collect(), |held| weights.chunks_apart_from(held));
        let mut bytes = 0;
        for run in self.backlog.next(stale).chunk_by(|a, b| a + 1 == *b) {
            let packed = weights.packed(run, self.limit);
            gpu.write_at(&self.buffer, run[0] * CHUNK_POINTS * self.limit, &packed);
            bytes += size_of_val(packed.as_slice());
        }
        self.uploaded = Some(weights.clone());
        bytes
    }
}
