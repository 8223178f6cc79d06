//! Decodes the images that the textured view shows.

use std::io::Cursor;

use glam::{Vec2, Vec4};
use image::{ImageReader, Limits, RgbaImage, imageops};

use super::colours::linear_texel;
use crate::surface::{Character, ImageSource};

/// An image larger than this is skipped.
pub const MAX_IMAGE_SIDE: u32 = 16_384;
/// Any GPU takes this size, and weights need no more.
const SHOWN_SIDE: u32 = 2048;

pub struct Texture {
    /// From the largest down to one texel.
    pub levels: Vec<RgbaImage>,
}

impl Texture {
    /// The linear colour at a place, where one pixel covers this much of the image's area.
    pub(super) fn sample(&self, uv: Vec2, area: f32) -> Vec4 {
        let size = |level: &RgbaImage| Vec2::new(level.width() as f32, level.height() as f32);
        let halvings = 0.5 * (area * size(&self.levels[0]).element_product()).log2();
        let level = &self.levels[(halvings as usize).min(self.levels.len() - 1)];
        let spot = uv.fract_gl() * size(level) - 0.5;
        let texel = |right: i64, down: i64| {
            let wrapped = |at: f32, step: i64, side: u32| (at.floor() as i64 + step).rem_euclid(side.into()) as u32;
            linear_texel(level[(wrapped(spot.x, right, level.width()), wrapped(spot.y, down, level.height()))].0)
        };
        let share = spot.fract_gl();
        texel(0, 0).lerp(texel(1, 0), share.x).lerp(texel(0, 1).lerp(texel(1, 1), share.x), share.y)
    }
}

/// The base colour images by their number in the file, and a warning for each that cannot be shown.
pub fn decode_textures(character: &Character) -> (Vec<Option<Texture>>, Vec<String>) {
    let mut warnings = Vec::new();
    let decode = |(index, source): (usize, &Option<ImageSource>)| {
        let bytes =
            source.as_ref().filter(|_| character.materials.iter().any(|material| material.image == Some(index)))?;
        texture(bytes).map_err(|cause| warnings.push(format!("image {index} is drawn plain: {cause}"))).ok()
    };
    let textures = character.images.iter().enumerate().map(decode).collect();
    (textures, warnings)
}

fn texture(bytes: &[u8]) -> image::ImageResult<Texture> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_IMAGE_SIDE), Some(MAX_IMAGE_SIDE));
    reader.limits(limits);
    let mut image = reader.decode()?.into_rgba8();
    if image.width().max(image.height()) > SHOWN_SIDE {
        image = imageops::thumbnail(&image, image.width().min(SHOWN_SIDE), image.height().min(SHOWN_SIDE));
    }
    let halved = |level: &RgbaImage| {
        (level.width().max(level.height()) > 1)
            .then(|| imageops::thumbnail(level, (level.width() / 2).max(1), (level.height() / 2).max(1)))
    };
    Ok(Texture { levels: std::iter::successors(Some(image), halved).collect() })
}
