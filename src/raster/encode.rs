//! Pictures as files: PNG, JPEG, and a looping GIF.

use std::borrow::Cow;
use std::fmt::Display;

use color_quant::NeuQuant;
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use rayon::prelude::*;

use super::colours::BACKDROP;
use crate::base::{Error, Progress, Result};

const JPEG_QUALITY: u8 = 86;
/// The palette is learnt from so many frames, and about so many of their pixels.
const PALETTE_FRAMES: usize = 6;
const PALETTE_PIXELS: usize = 150_000;
/// The palette's last two places. A pixel that has not changed is left clear, which makes a GIF several times smaller.
const BACKDROP_INDEX: u8 = 254;
const UNCHANGED: u8 = 255;
/// So many frames are in memory at once.
const BATCH: usize = 8;

fn failed(cause: impl Display) -> Error {
    Error::invalid(format!("cannot encode the picture: {cause}"))
}

pub fn png(image: &RgbImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    image.write_with_encoder(PngEncoder::new(&mut bytes)).map_err(failed)?;
    Ok(bytes)
}

pub fn jpeg(image: &RgbImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).encode_image(image).map_err(failed)?;
    Ok(bytes)
}

/// All frames have one size and share one palette, so that what stands still does not flicker.
pub fn gif(
    frames: usize,
    per_second: f32,
    draw: impl Fn(usize) -> RgbImage + Sync,
    progress: &Progress,
) -> Result<Vec<u8>> {
    let models: Vec<RgbImage> = (0..frames).step_by(frames.div_ceil(PALETTE_FRAMES).max(1)).map(&draw).collect();
    let (width, height) = models.first().ok_or_else(|| failed("it has no frames"))?.dimensions();
    let [width, height] = [u16::try_from(width).map_err(failed)?, u16::try_from(height).map_err(failed)?];
    let palette = Palette::of(&models);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette.colours).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    // Delays are whole hundredths of a second, and their errors must not add up.
    let hundredths = |frame: usize| (100.0 * frame as f32 / per_second).round();
    let mut shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
    for start in (0..frames).step_by(BATCH) {
        progress.reach(start as f32 / frames as f32)?;
        let batch: Vec<_> =
            (start..frames.min(start + BATCH)).into_par_iter().map(|at| palette.indices(&draw(at))).collect();
        for (at, indices) in (start..).zip(batch) {
            let changes = indices.iter().zip(&shown).map(|(&new, &old)| if new == old { UNCHANGED } else { new });
            let frame = gif::Frame {
                width,
                height,
                delay: (hundredths(at + 1) - hundredths(at)) as u16,
                dispose: gif::DisposalMethod::Keep,
                transparent: Some(UNCHANGED),
                buffer: Cow::Owned(changes.collect()),
                ..gif::Frame::default()
            };
            encoder.write_frame(&frame).map_err(failed)?;
            shown = indices;
        }
    }
    encoder.into_inner().map_err(failed)
}

struct Palette {
    colours: Vec<u8>,
    /// For each colour of six bits a channel.
    nearest: Vec<u8>,
}

impl Palette {
    fn of(images: &[RgbImage]) -> Self {
        let drawn =
            || images.iter().flat_map(RgbImage::pixels).map(|pixel| pixel.0).filter(|&colour| colour != BACKDROP);
        let samples = drawn().step_by(drawn().count() / PALETTE_PIXELS + 1).chain([BACKDROP]);
        // The network learns too little from a small picture, unless it sees it many times.
        let opaque = samples.cycle().take(PALETTE_PIXELS).flat_map(|[red, green, blue]| [red, green, blue, u8::MAX]);
        let network = NeuQuant::new(1, BACKDROP_INDEX.into(), &opaque.collect::<Vec<_>>());
        let nearest = (0..1_u32 << 18).into_par_iter().map(|cell| {
            let [red, green, blue] = [12, 6, 0].map(|shift| ((cell >> shift & 63) << 2 | 2) as u8);
            network.index_of(&[red, green, blue, u8::MAX]) as u8
        });
        Self { nearest: nearest.collect(), colours: [&network.color_map_rgb()[..], &BACKDROP, &BACKDROP].concat() }
    }

    fn indices(&self, image: &RgbImage) -> Vec<u8> {
        let index = |&[red, green, blue]: &[u8; 3]| match [red, green, blue] {
            BACKDROP => BACKDROP_INDEX,
            _ => self.nearest[usize::from(red >> 2) << 12 | usize::from(green >> 2) << 6 | usize::from(blue >> 2)],
        };
        image.as_chunks::<3>().0.iter().map(index).collect()
    }
}
