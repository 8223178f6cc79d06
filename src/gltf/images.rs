//! Finds a file's images. One that cannot be found or shown is only a warning.

use std::collections::HashMap;
use std::io::Cursor;

use super::Source;
use super::uri::Loader;
use crate::base::{Error, files};
use crate::raster::MAX_IMAGE_SIDE;
use crate::surface::ImageSource;

pub fn load(source: &mut Source, loader: &mut Loader) {
    let (mut by_view, mut allowance) = (HashMap::<usize, ImageSource>::new(), files::MAX_BYTES);
    for (index, image) in source.root.images.iter().enumerate() {
        let mut of_view = |view: usize| {
            if let Some(known) = by_view.get(&view) {
                return Ok(known.clone());
            }
            let bytes = source.view(view)?;
            let too_large = || Error::unsupported("the images are over the limit of 2 GiB");
            allowance = allowance.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
            Ok(by_view.entry(view).or_insert(bytes.into()).clone())
        };
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => loader.image(uri),
            (None, Some(view)) => of_view(view.0),
            (None, None) => Err(Error::invalid("it has neither a uri nor a buffer view")),
        };
        if let Err(cause) = &bytes {
            source.warnings.push(format!("image {index} is left out: {cause}"));
        }
        source.images.push(bytes.ok());
    }
}

/// The images without those that are too large to decode. These stay in the file.
pub fn to_show(source: &Source, warnings: &mut Vec<String>) -> Vec<Option<ImageSource>> {
    let shown = |(index, image): (usize, &Option<ImageSource>)| {
        let reader = image::ImageReader::new(Cursor::new(&**image.as_ref()?)).with_guessed_format().ok()?;
        if let Some((width, height)) = reader.into_dimensions().ok().filter(|size| size.0.max(size.1) > MAX_IMAGE_SIDE)
        {
            warnings.push(format!(
                "image {index} is drawn plain: it is {width} by {height} pixels, over the limit of {MAX_IMAGE_SIDE} a side"
            ));
            return None;
        }
        image.clone()
    };
    source.images.iter().enumerate().map(shown).collect()
}
