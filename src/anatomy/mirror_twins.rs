//! Finds one point's mirror image on the surface.

use glam::Vec3;
use smallvec::SmallVec;

use crate::base::geometry::{Plane, blend, nearest_on_triangle};
use crate::base::{JointId, PointId, PointTree, least};
use crate::surface::{Character, Surface};
use crate::weights::row;

/// As shares of the character's size: a twin this near is exact, and an image this far off is none.
const EXACT: f32 = 1e-3;
pub const REACH: f32 = 0.03;
const MOST_RIVALS: usize = 17;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Twin {
    None,
    Exact(PointId),
    /// The nearest place on the matching piece: a triangle's corners and their shares.
    Near([PointId; 3], [f32; 3]),
}

impl Twin {
    /// The points that make up the image, with their shares.
    pub fn shares(&self) -> impl Iterator<Item = (PointId, f32)> + Clone + use<> {
        let (points, shares) = match *self {
            Self::None => Default::default(),
            Self::Exact(point) => ([point; 3], [1.0, 0.0, 0.0]),
            Self::Near(points, shares) => (points, shares),
        };
        points.into_iter().zip(shares).filter(|&(_, share)| share > 0.0)
    }
}

/// The point at the image. Of several in one place, such as closed lips, it is the one whose
/// surroundings and weights mirror best.
pub fn exact_twin(
    character: &Character,
    joint_twins: &[JointId],
    tree: &PointTree<PointId>,
    plane: &Plane,
    point: PointId,
) -> Option<PointId> {
    let surface = &character.surface;
    let image = plane.reflect(surface.position(point));
    let (exact, slack) = (EXACT * surface.size(), 1e-5 * surface.size());
    let mut found = SmallVec::<[(f32, PointId); 4]>::new();
    // Most twins lie right at the image, and a narrow search is the quicker.
    for most_gap in [slack, exact] {
        found.clear();
        tree.search(image, 1.5 * most_gap + slack, |other, gap| {
            found.insert(found.partition_point(|known| known.0 <= gap), (gap, other));
            found.truncate(MOST_RIVALS);
            match found.get(MOST_RIVALS - 1) {
                Some((0.0, _)) => f32::NAN,
                last => (1.5 * found[0].0 + slack).min(last.map_or(f32::INFINITY, |last| last.0.next_down())),
            }
        });
        if found.first().is_some_and(|first| first.0 <= most_gap) {
            break;
        }
    }
    let &(gap, nearest) = found.first().filter(|first| first.0 <= exact)?;
    found.retain(|rival| rival.0 <= 1.5 * gap + slack);
    if found.len() == 1 {
        return Some(nearest);
    }
    let lean = |point: PointId| {
        let links = surface.ring(point).into_iter();
        links.map(|link| (surface.position(link.point) - surface.position(point)).normalize_or_zero()).sum::<Vec3>()
            / 6.0
    };
    let turned = Plane { offset: 0.0, ..*plane };
    let mirrored =
        row::of(character.weights.row(point).iter().map(|entry| (joint_twins[entry.joint.index()], entry.weight)));
    let unlikeness = |&other: &PointId| {
        turned.reflect(lean(point)).distance(lean(other))
            + turned.reflect(normal(surface, point)).distance(normal(surface, other))
            + row::difference(&mirrored, character.weights.row(other))
            + surface.position(other).distance(image) / (EXACT * surface.size()) * 100.0
    };
    least(found.into_iter().map(|(_, rival)| rival), unlikeness)
}

fn face_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

fn normal(surface: &Surface, point: PointId) -> Vec3 {
    let faces = surface
        .triangles_at(point)
        .iter()
        .map(|&triangle| surface.corners(triangle).map(|corner| surface.position(corner)));
    faces.map(face_normal).sum::<Vec3>().normalize_or_zero()
}

/// The nearest place to a point's image on the matching pieces, favouring skin that faces the same
/// way: the two sides of a finger or a cloth lie closer together than the halves of a body agree.
pub fn nearest_place<'a>(
    surface: &Surface,
    plane: &Plane,
    point: PointId,
    trees: impl Iterator<Item = &'a PointTree<PointId>>,
) -> Twin {
    const POINTS_TRIED: usize = 12;
    let reach = REACH * surface.size();
    let image = plane.reflect(surface.position(point));
    let facing = Plane { offset: 0.0, ..*plane }.reflect(normal(surface, point));
    let near_points = trees.flat_map(|tree| tree.nearest(image, POINTS_TRIED));
    let places = near_points.flat_map(|found| surface.triangles_at(found)).map(|&triangle| {
        let corners = surface.corners(triangle);
        let positions = corners.map(|corner| surface.position(corner));
        let shares = nearest_on_triangle(image, positions);
        let askew = 1.0 - face_normal(positions).normalize_or_zero().dot(facing);
        (blend(positions, shares).distance(image), askew, corners, shares)
    });
    let best =
        least(places.filter(|place| place.0 <= reach), |&(gap, askew, ..)| gap * (1.0 + askew) + 0.03 * reach * askew);
    best.map_or(Twin::None, |(.., corners, shares)| Twin::Near(corners, shares.to_array()))
}
