//! Where each point's mirror image lies on the surface, at the bind pose.

use glam::Vec3;
use rayon::prelude::*;

use super::mirror_pieces::{matches, piece_numbers, pieces};
use super::mirror_plane;
use super::mirror_twins::{REACH, Twin, exact_twin, nearest_place};
use super::{Anatomy, Side};
use crate::base::geometry::Plane;
use crate::base::{Groups, JointId, PointId, PointTree};
use crate::surface::{Character, Surface};

/// Below this share of paired points the character has no symmetry to speak of.
const LEAST_PAIRED: f32 = 0.25;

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
        let plane = mirror_plane::of_surface(surface, &tree, &skinned, anatomy.plane);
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
