//! Decodes the images that the textured view shows.

use std::io::Cursor;

use image::{ImageReader, Limits, RgbaImage, imageops};
use sinew::surface::Character;

/// An image larger than this is skipped.
const MAX_SIDE: u32 = 16_384;
/// Any GPU takes this size, and weights need no more.
const SHOWN_SIDE: u32 = 2048;

pub struct Texture {
    /// From the largest down to one texel.
    pub levels: Vec<RgbaImage>,
}

/// The base colour images by their number in the file, and a warning for each that cannot be shown.
pub fn decode(character: &Character) -> (Vec<Option<Texture>>, Vec<String>) {
    let mut warnings = Vec::new();
    let decode = |(index, source): (usize, &Option<sinew::surface::ImageSource>)| {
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
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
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
