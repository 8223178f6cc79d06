//! The points that a box or a lasso encloses on the screen.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::flags;
use crate::base::{Bounds, Groups, PartId, PointId};
use crate::paint::View;
use crate::surface::Posed;

/// A surface must be nearer than a point by this share of the character's size to hide it.
const LEAST_COVER: f32 = 1e-4;

/// Takes places to the screen, with a third number that falls with depth and is linear over a triangle there.
struct Lens {
    view: View,
    axes: (Vec3, Vec3),
}

impl Lens {
    fn project(&self, place: Vec3) -> Option<Vec3> {
        let offset = place - self.view.eye.unwrap_or_default();
        let (spot, depth) =
            (Vec2::new(offset.dot(self.axes.0), offset.dot(self.axes.1)), offset.dot(self.view.direction));
        match self.view.eye {
            None => Some(spot.extend(-depth)),
            Some(_) => (depth > 0.0).then(|| spot.extend(1.0) / depth),
        }
    }

    fn depth(&self, nearness: f32) -> f32 {
        if self.view.eye.is_some() { nearness.recip() } else { -nearness }
    }
}

/// Unless it goes `through`, only the points that nothing solid covers.
pub fn within_outline(posed: &Posed, outline: &[Vec3], view: View, through: bool) -> Vec<bool> {
    let (surface, lens) = (posed.surface, Lens { view, axes: view.direction.any_orthonormal_pair() });
    let outline: Vec<Vec2> = outline.iter().filter_map(|&place| Some(lens.project(place)?.xy())).collect();
    let frame = Bounds::of(outline.iter().map(|spot| spot.extend(0.0)));
    let (mut enclosed, mut covers) = (Vec::new(), Vec::new());
    for id in PartId::range(surface.parts.len()).filter(|part| posed.part_states[part.index()].is_solid()) {
        let (part, points) = (surface.part(id), &surface.pools[surface.part(id).pool].points);
        let mut is_drawn = vec![false; points.len()];
        let shown = || {
            part.indices
                .iter()
                .filter(|corners| !corners.iter().any(|&vertex| posed.is_hidden(points[vertex as usize])))
        };
        shown().flatten().for_each(|&vertex| is_drawn[vertex as usize] = true);
        let project =
            |(&point, is_drawn): (&PointId, bool)| is_drawn.then(|| lens.project(posed.position(point, id)))?;
        let spots: Vec<Option<Vec3>> = points.par_iter().zip(is_drawn).map(project).collect();
        let is_inside = |spot: &Vec3| {
            part.is_skinned && frame.distance_to(spot.with_z(0.0)) == 0.0 && encloses(&outline, spot.xy())
        };
        enclosed.par_extend(
            points.par_iter().zip(&spots).filter_map(|(&point, spot)| Some((point, spot.filter(is_inside)?))),
        );
        if !through {
            covers.extend(
                shown().filter_map(|&[a, b, c]| Some([spots[a as usize]?, spots[b as usize]?, spots[c as usize]?])),
            );
        }
    }
    let is_covered =
        covered(&enclosed, &covers, |cover, spot| lens.depth(spot) - lens.depth(cover) > LEAST_COVER * surface.size());
    flags(surface, enclosed.iter().zip(is_covered).filter(|(_, is_covered)| !is_covered).map(|(found, _)| found.0))
}

/// By winding, so that a lasso that laps itself still holds its middle.
fn encloses(outline: &[Vec2], spot: Vec2) -> bool {
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    let crossing = |(&from, &to): (&Vec2, &Vec2)| {
        let is_left = (to - from).perp_dot(spot - from) > 0.0;
        i32::from(from.y <= spot.y && spot.y < to.y && is_left)
            - i32::from(to.y <= spot.y && spot.y < from.y && !is_left)
    };
    sides.map(crossing).sum::<i32>() != 0
}

/// Sorts the spots into a grid, and tries each triangle on those in its cells.
fn covered(
    spots: &[(PointId, Vec3)],
    triangles: &[[Vec3; 3]],
    is_before: impl Fn(f32, f32) -> bool + Sync,
) -> Vec<bool> {
    let (frame, side) =
        (Bounds::of(spots.iter().map(|spot| spot.1.with_z(0.0))), (spots.len() as f32).sqrt() as u32 + 1);
    let cell = |spot: Vec3| {
        ((spot.xy() - frame.min.xy()) / frame.extent().xy() * side as f32).as_uvec2().min(UVec2::splat(side - 1))
    };
    let number = |cell: UVec2| (cell.y * side + cell.x) as usize;
    let grid = Groups::collect(
        (side * side) as usize,
        spots.iter().enumerate().map(|(place, spot)| (number(cell(spot.1)), place)),
    );
    let (grid, is_before) = (&grid, &is_before);
    let in_frame = triangles.par_iter().map(|&corners| (corners, Bounds::of(corners)));
    let in_frame = in_frame.filter(|(_, bounds)| {
        bounds.min.xy().cmple(frame.max.xy()).all() && bounds.max.xy().cmpge(frame.min.xy()).all()
    });
    let hidden = in_frame.flat_map_iter(|(corners, bounds)| {
        let (low, high) = (cell(bounds.min), cell(bounds.max));
        let near =
            (low.y..=high.y).flat_map(move |y| (low.x..=high.x).flat_map(move |x| grid.get(number(UVec2::new(x, y)))));
        near.copied().filter(move |&place| {
            nearness_at(corners, spots[place].1.xy()).is_some_and(|cover| is_before(cover, spots[place].1.z))
        })
    });
    let mut is_covered = vec![false; spots.len()];
    hidden.collect::<Vec<_>>().into_iter().for_each(|place| is_covered[place] = true);
    is_covered
}

fn nearness_at([a, b, c]: [Vec3; 3], spot: Vec2) -> Option<f32> {
    // Lets a spot exactly behind an edge be covered by one of its triangles.
    const SLACK: f32 = 1e-4;
    let area = |from: Vec3, to: Vec3| (from.xy() - spot).perp_dot(to.xy() - spot);
    let areas = Vec3::new(area(b, c), area(c, a), area(a, b));
    let shares = areas / areas.element_sum();
    (shares.is_finite() && shares.min_element() >= -SLACK).then(|| shares.dot(Vec3::new(a.z, b.z, c.z)))
}
