//! Buffers, and sending to them a little in each frame, so that a dense mesh does not stop the window.

use bytemuck::Pod;
use sinew::weights::CHUNK_POINTS;
use wgpu::BufferUsages as Usage;

use super::Gpu;

/// The most vertices, triangles or points that go to one buffer in one frame.
pub const PER_FRAME: usize = 1 << 17;
/// Larger than any element, since a bound buffer must hold at least one.
const LEAST_BYTES: usize = 256;

/// The chunks of points that a buffer has yet to be sent.
#[derive(Default)]
pub struct Backlog(Vec<usize>);

impl Backlog {
    /// Takes in chunks that have just changed, and gives those to send now, in order. A dab's go first.
    pub fn next(&mut self, mut changed: Vec<usize>) -> Vec<usize> {
        changed.sort_unstable();
        changed.dedup();
        self.0.retain(|chunk| changed.binary_search(chunk).is_err());
        self.0.append(&mut changed);
        let mut due = self.0.split_off(self.0.len().saturating_sub(PER_FRAME / CHUNK_POINTS));
        due.sort_unstable();
        due
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Gpu {
    pub fn empty(&self, bytes: usize, usage: Usage) -> Result<wgpu::Buffer, String> {
        let limits = self.device.limits();
        let most = if usage == Usage::STORAGE {
            limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
        } else {
            limits.max_buffer_size
        };
        let size = bytes.max(LEAST_BYTES) as u64;
        if size > most {
            return Err(format!(
                "It needs a buffer of {} MiB, and this GPU allows {} MiB. Scripts and export still work.",
                size >> 20,
                most >> 20
            ));
        }
        Ok(self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage: usage | Usage::COPY_DST,
            mapped_at_creation: false,
        }))
    }

    pub fn filled<T: Pod>(&self, items: &[T], usage: Usage) -> Result<wgpu::Buffer, String> {
        self.empty(size_of_val(items), usage).inspect(|buffer| self.write(buffer, items))
    }

    pub fn write<T: Pod>(&self, buffer: &wgpu::Buffer, items: &[T]) {
        self.write_at(buffer, 0, items);
    }

    /// `first` counts items.
    pub fn write_at<T: Pod>(&self, buffer: &wgpu::Buffer, first: usize, items: &[T]) {
        if !items.is_empty() {
            self.queue.write_buffer(buffer, (first * size_of::<T>()) as u64, bytemuck::cast_slice(items));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_backlog_is_sent_in_turns_with_each_chunk_once_and_the_newest_first() {
        let (mut backlog, most) = (Backlog::default(), PER_FRAME / CHUNK_POINTS);
        let mut sent = [backlog.next((0..3 * most).collect()), backlog.next(vec![7, 7]), backlog.next(Vec::new())];
        assert!(sent[1].contains(&7) && sent.iter().all(|turn| turn.len() == most) && backlog.is_empty());
        sent[0] = sent.concat();
        sent[0].sort_unstable();
        assert_eq!(sent[0], Vec::from_iter(0..3 * most));
    }
}
