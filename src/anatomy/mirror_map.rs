//! Where each point's mirror image lies on the surface, at the bind pose.

use glam::Vec3;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::mirror_pieces::{matches, piece_numbers, pieces};
use super::{Anatomy, Side};
use crate::base::geometry::{Plane, blend, least, nearest_on_triangle};
use crate::base::{Groups, JointId, PointId, PointTree};
use crate::surface::{Character, Surface};
use crate::weights::row;

/// As shares of the character's size: a twin this near is exact, and an image this far off is none.
const EXACT: f32 = 1e-3;
const REACH: f32 = 0.03;
/// Below this share of paired points the character has no symmetry to speak of.
const LEAST_PAIRED: f32 = 0.25;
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

#[derive(Debug)]
pub struct MirrorMap {
    pub plane: Plane,
    /// The character's own left.
    left: Vec3,
    twins: Vec<Twin>,
    /// For each point, those whose image it is part of.
    followers: Groups<PointId>,
    /// Counted over the points of skinned parts.
    pub exact: usize,
    pub near: usize,
    pub unpaired: usize,
}

impl MirrorMap {
    pub fn new(character: &Character, anatomy: &Anatomy) -> Self {
        let surface = &character.surface;
        let is_skinned = |point: PointId| surface.is_skinned(point) && !surface.triangles_at(point).is_empty();
        let skinned: Vec<PointId> = surface.point_ids().filter(|&point| is_skinned(point)).collect();
        let ((numbers, pieces), tree) = rayon::join(
            || {
                let numbers = piece_numbers(surface);
                let pieces = pieces(surface, &numbers);
                (numbers, pieces)
            },
            || tree_over(surface, &skinned),
        );
        let plane = settle(surface, &tree, &skinned, anatomy.plane);
        let each_point = || (0..surface.point_count()).into_par_iter().map(PointId::new);
        let find_exact =
            |point| is_skinned(point).then(|| exact_twin(character, &anatomy.twins, &tree, &plane, point))?;
        let exact: Vec<Option<PointId>> = each_point().map(find_exact).collect();

        let matches = matches(surface, &pieces, &numbers, &plane, &exact, REACH * surface.size());
        let trees: Vec<std::sync::OnceLock<PointTree<PointId>>> = pieces.iter().map(|_| Default::default()).collect();
        let tree_of = |piece: usize| match pieces[piece].points.len() == skinned.len() {
            true => &tree,
            false => trees[piece].get_or_init(|| tree_over(surface, &pieces[piece].points)),
        };
        let twin = |point: PointId| {
            let matching = &matches[numbers[point.index()]];
            match exact[point.index()].filter(|&twin| matching.contains(&numbers[twin.index()])) {
                Some(twin) => Twin::Exact(twin),
                None if !is_skinned(point) => Twin::None,
                None => nearest_place(surface, &plane, point, matching.iter().map(|&piece| tree_of(piece))),
            }
        };
        let mut twins: Vec<Twin> = each_point().map(twin).collect();

        let count = |twins: &[Twin], is_kind: fn(&Twin) -> bool| twins.iter().filter(|twin| is_kind(twin)).count();
        let has_pairs = JointId::range(anatomy.twins.len()).any(|joint| anatomy.twins[joint.index()] != joint);
        // Without paired joints only the mesh can show that there is a symmetry.
        let sure =
            count(&twins, if has_pairs { |twin| *twin != Twin::None } else { |twin| matches!(twin, Twin::Exact(_)) });
        if (sure as f32) < LEAST_PAIRED * skinned.len() as f32 {
            twins.fill(Twin::None);
        }
        let (exact, near) = (
            count(&twins, |twin| matches!(twin, Twin::Exact(_))),
            count(&twins, |twin| matches!(twin, Twin::Near(..))),
        );
        let followed = twins
            .iter()
            .zip(surface.point_ids())
            .flat_map(|(twin, point)| twin.shares().map(move |(led, _)| (led.index(), point)));
        Self {
            plane,
            left: anatomy.orientation.left(),
            followers: Groups::collect(twins.len(), followed),
            twins,
            exact,
            near,
            unpaired: skinned.len() - exact - near,
        }
    }

    pub fn twin(&self, point: PointId) -> Twin {
        self.twins[point.index()]
    }

    /// The twin of a point that is its twin's twin.
    pub fn mutual(&self, point: PointId) -> Option<PointId> {
        match self.twin(point) {
            Twin::Exact(twin) if self.twin(twin) == Twin::Exact(point) => Some(twin),
            _ => None,
        }
    }

    /// None on the centre line, where a point is its own twin.
    pub fn side_of(&self, surface: &Surface, point: PointId) -> Option<Side> {
        let leftward = self.plane.height_of(surface.position(point)) * self.plane.normal.dot(self.left);
        (self.twin(point) != Twin::Exact(point)).then_some(if leftward >= 0.0 { Side::Left } else { Side::Right })
    }

    /// A value at the point's mirror image; 0 if it has none.
    pub fn at_image(&self, point: PointId, value: impl Fn(PointId) -> f32) -> f32 {
        self.twin(point).shares().map(|(image, share)| share * value(image)).sum()
    }

    pub fn followers(&self, point: PointId) -> &[PointId] {
        self.followers.get(point.index())
    }

    pub fn is_symmetric(&self) -> bool {
        self.exact + self.near > 0
    }
}

fn tree_over(surface: &Surface, points: &[PointId]) -> PointTree<PointId> {
    PointTree::new(points.iter().map(|&point| (surface.position(point), point)).collect(), &surface.bounds)
}

/// Joints are placed by hand, and meshes are mirrored by a tool: moves the skeleton's plane to
/// where the mesh fits best.
fn settle(surface: &Surface, tree: &PointTree<PointId>, points: &[PointId], start: Plane) -> Plane {
    const SAMPLES: usize = 1500;
    const ROUNDS: usize = 12;
    let samples: Vec<Vec3> =
        points.iter().step_by(points.len() / SAMPLES + 1).map(|&point| surface.position(point)).collect();
    // The better half only: satchels and partings must not pull the plane.
    let best_pairs = |plane: &Plane| {
        let partner = |place: Vec3| tree.nearest(plane.reflect(place), 1).next().map(|found| surface.position(found));
        let pairs = samples
            .par_iter()
            .filter_map(|&place| partner(place).map(|other| (plane.reflect(place).distance(other), place, other)));
        let mut pairs: Vec<(f32, Vec3, Vec3)> = pairs.collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        pairs.truncate(pairs.len().div_ceil(2));
        pairs
    };
    let misfit = |plane: &Plane| best_pairs(plane).iter().map(|pair| pair.0).sum::<f32>();
    let refit = |plane: &Plane| {
        let pairs = best_pairs(plane);
        let across: Vec3 = pairs.iter().map(|(_, a, b)| (a - b) * (a - b).dot(plane.normal).signum()).sum();
        let middle = pairs.iter().map(|(_, a, b)| a.midpoint(*b)).sum::<Vec3>() / pairs.len() as f32;
        across.try_normalize().map(|normal| Plane::through(middle, normal))
    };
    let heights = points.iter().map(|&point| surface.position(point).dot(start.normal));
    let middle = (heights.clone().fold(f32::INFINITY, f32::min) + heights.fold(f32::NEG_INFINITY, f32::max)) / 2.0;
    let is_near = |plane: &Plane| {
        (plane.height_of(surface.bounds.centre()) - start.height_of(surface.bounds.centre())).abs()
            < REACH * surface.size()
    };
    let plain = [start, Plane { offset: 0.0, ..start }, Plane { offset: middle, ..start }];
    let plain = least(plain.into_iter().filter(is_near), misfit).unwrap_or(start);
    let fitted = std::iter::successors(refit(&plain), refit).take(ROUNDS).last().filter(is_near);
    fitted.filter(|fitted| misfit(fitted) < 0.5 * misfit(&plain)).unwrap_or(plain)
}

/// The point at the image. Of several in one place, such as closed lips, it is the one whose
/// surroundings and weights mirror best.
fn exact_twin(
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
fn nearest_place<'a>(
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
