//! The weights as the GPU holds them: a fixed number of influences for each point.

use sinew::weights::{CHUNK_POINTS, WeightTable};

pub struct WeightBuffer {
    pub buffer: wgpu::Buffer,
    pub limit: usize,
    /// What the buffer holds, if anything yet.
    uploaded: Option<WeightTable>,
}

impl WeightBuffer {
    pub fn new(buffer: wgpu::Buffer, limit: usize) -> Self {
        Self { buffer, limit, uploaded: None }
    }

    pub fn bytes_for(points: usize, limit: usize) -> usize {
        points * limit * size_of::<[u32; 2]>()
    }

    /// Uploads the chunks that have changed, and gives how many bytes that was.
    pub fn update(&mut self, queue: &wgpu::Queue, weights: &WeightTable) -> usize {
        let stale = self
            .uploaded
            .as_ref()
            .map_or_else(|| (0..weights.chunk_count()).collect(), |held| weights.chunks_apart_from(held));
        let mut bytes = 0;
        for run in stale.chunk_by(|a, b| a + 1 == *b) {
            let packed = weights.packed(run, self.limit);
            queue.write_buffer(
                &self.buffer,
                Self::bytes_for(run[0] * CHUNK_POINTS, self.limit) as u64,
                bytemuck::cast_slice(&packed),
            );
            bytes += size_of_val(packed.as_slice());
        }
        self.uploaded = Some(weights.clone());
        bytes
    }
}
