//! Pictures of a posed character, made with no display or GPU. The same input gives the same pixels.

mod colours;
pub mod encode;
mod lens;
mod marks;
mod model;
mod scan;
mod shade;
mod textures;
mod vantage;
mod view;

use image::RgbImage;

pub use colours::{BACKDROP, HEAT_RAMP, joint_colour};
pub use marks::Mark;
pub use shade::Look;
pub use textures::{MAX_IMAGE_SIDE, Texture, decode_textures};
pub use vantage::{Vantage, vantage};
pub use view::{Bearing, Framing, HALF_VIEW, View};

use crate::anatomy::Orientation;
use crate::surface::Posed;
use lens::Lens;
use model::Model;
use shade::Shader;

/// A character that is skinned once, for any number of pictures.
pub struct Scene<'a> {
    posed: Posed<'a>,
    orientation: Orientation,
    model: Model,
}

impl<'a> Scene<'a> {
    pub fn new(posed: Posed<'a>, orientation: Orientation) -> Self {
        Self { model: Model::new(&posed), posed, orientation }
    }

    /// Around all that is on show, for a picture of this width and height.
    pub fn framing(&self, bearing: Bearing, [width, height]: [u32; 2]) -> Framing {
        self.model.places().fold(Framing::new(bearing, self.orientation, width as f32 / height as f32), Framing::with)
    }

    pub fn draw(&self, view: &View, size: [u32; 2], look: Look, marks: &[Mark]) -> RgbImage {
        let lens = Lens::new(view, self.orientation, size.map(|side| side.max(1)));
        let mut picture = scan::scan(&self.model, &lens, &Shader::new(&self.posed, &self.model, &lens, look));
        marks.iter().for_each(|mark| marks::draw(mark, &lens, &mut picture));
        picture.image
    }
}
