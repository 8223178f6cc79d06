//! What is drawn over a picture to point at something: dots on points, a ring, and a pin.

use glam::{Vec2, Vec3};

use super::colours::fractions;
use super::lens::Lens;
use super::scan::Scanned;
use crate::base::geometry::distance_to_segment;

/// In sRGB. The accent is the window's.
const ACCENT: [u8; 3] = [255, 159, 90];
const WHITE: [u8; 3] = [255; 3];
const OUTLINE: [u8; 3] = [16, 17, 19];
/// A place counts as on a surface if it lies no more than this many pixels behind it.
const SLACK: f32 = 5.0;
/// How strongly a mark shows through what covers it.
const COVERED: f32 = 0.3;

/// Places are in the scene, as posed.
#[derive(Clone, Debug)]
pub enum Mark {
    Dots(Vec<Vec3>),
    /// Around a ball of this centre and radius.
    Ring(Vec3, f32),
    Pin(Vec3),
}

pub fn draw(mark: &Mark, lens: &Lens, picture: &mut Scanned) {
    // Marks keep their size beside the picture's.
    let unit = (lens.height as f32 / 400.0).max(0.75);
    let mut pen = Pen { lens, picture };
    match mark {
        Mark::Dots(places) => {
            let radius = unit * (8.0 / (places.len() as f32).powf(0.27)).clamp(1.0, 4.0);
            let mut dots: Vec<(Vec2, bool)> = places.iter().filter_map(|&place| pen.locate(place)).collect();
            dots.sort_by_key(|&(_, is_seen)| is_seen);
            for (spot, is_seen) in dots {
                let opacity = if is_seen { 1.0 } else { COVERED };
                pen.outlined(spot, radius, WHITE, opacity, unit.min(0.6 * radius), |at| at.length() - radius);
            }
        }
        Mark::Ring(centre, radius) => {
            let Some((spot, _)) = pen.locate(*centre) else { return };
            let radius = (radius * lens.focal_length / lens.project(*centre).z).max(14.0 * unit);
            let ring = |at: Vec2| (at.length() - radius).abs() - 1.8 * unit;
            pen.outlined(spot, radius + 2.0 * unit, ACCENT, 1.0, unit, ring);
        }
        Mark::Pin(place) => {
            let Some((spot, _)) = pen.locate(*place) else { return };
            let head = Vec2::new(12.0, -30.0) * unit;
            let needle = |at: Vec2| distance_to_segment(at.extend(0.0), Vec3::ZERO, head.extend(0.0)) - 1.2 * unit;
            pen.outlined(spot, 40.0 * unit, WHITE, 1.0, unit, |at| needle(at).min(at.length() - 2.5 * unit));
            pen.outlined(spot + head, 9.0 * unit, ACCENT, 1.0, unit, |at| at.length() - 9.0 * unit);
        }
    }
}

struct Pen<'a> {
    lens: &'a Lens,
    picture: &'a mut Scanned,
}

impl Pen<'_> {
    /// The spot in the picture, if the place has one, and whether nothing covers it there.
    fn locate(&self, place: Vec3) -> Option<(Vec2, bool)> {
        let (projected, size) = (self.lens.project(place), Vec2::new(self.lens.width as f32, self.lens.height as f32));
        let spot = projected.truncate() / projected.z;
        (projected.z > 0.0 && spot.cmpge(Vec2::ZERO).all() && spot.cmplt(size).all()).then(|| {
            let nearness = self.picture.nearness[spot.y as usize * self.lens.width + spot.x as usize];
            (spot, projected.z * nearness <= 1.0 + SLACK / self.lens.focal_length)
        })
    }

    /// Fills a shape, given as the distance from its edge, which lies within `reach` of the spot.
    fn outlined(
        &mut self,
        spot: Vec2,
        reach: f32,
        colour: [u8; 3],
        opacity: f32,
        rim: f32,
        edge: impl Fn(Vec2) -> f32,
    ) {
        let (low, high) = (spot - (reach + rim + 1.0), spot + reach + rim + 2.0);
        let image = &mut self.picture.image;
        for y in low.y as u32..image.height().min(high.y as u32) {
            for x in low.x as u32..image.width().min(high.x as u32) {
                let outside = edge(Vec2::new(x as f32, y as f32) + 0.5 - spot);
                let cover = |margin: f32| (0.5 + margin - outside).clamp(0.0, 1.0);
                let ink = fractions(OUTLINE).lerp(fractions(colour), cover(0.0));
                let mixed = fractions(image[(x, y)].0).lerp(ink, opacity * cover(rim));
                image[(x, y)].0 = mixed.to_array().map(|value| (255.0 * value + 0.5) as u8);
            }
        }
    }
}
