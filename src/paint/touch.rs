//! The points that a tool touches, with their mirror images.

use glam::Vec3;

use super::{Canvas, Obstacle};
use crate::anatomy::{MirrorMap, Twin};
use crate::base::{PartId, PointId, sorted};

/// How hard a point is touched, and the brush weight there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Touch {
    pub amount: f32,
    pub weight: f32,
}

impl Touch {
    /// Two touches of one joint as one. The order must not matter, or symmetry would break.
    pub fn merge(self, other: Self) -> Self {
        const EQUAL: f32 = 1e-6;
        let weight = match self.amount - other.amount {
            lead if lead > EQUAL => self.weight,
            lead if lead < -EQUAL => other.weight,
            _ => self.weight.midpoint(other.weight),
        };
        Self { amount: self.amount.max(other.amount), weight }
    }
}

#[derive(Debug)]
pub struct Touches {
    /// Editable points in rising order, each with the tool's own touch and the mirrored one.
    pub(super) points: Vec<(PointId, [Touch; 2])>,
    /// The points in reach that the selection or a lock spares.
    pub(super) spared: Vec<PointId>,
    /// Where the tool was aimed, which tells apart the instances of a mesh.
    pub(super) part: Option<PartId>,
    /// The reason to give if there are no points.
    pub(super) if_empty: Obstacle,
}

impl Touches {
    pub(super) fn none(reason: Obstacle) -> Self {
        Self { points: Vec::new(), spared: Vec::new(), part: None, if_empty: reason }
    }

    /// Why a tool that uses every touch would have changed nothing.
    pub fn obstacle(&self) -> Obstacle {
        if self.points.is_empty() { self.if_empty } else { Obstacle::AlreadyThere }
    }

    /// Each point with its two touches as one, for tools that paint no particular joint.
    pub(super) fn merged(&self) -> impl Iterator<Item = (PointId, Touch)> {
        self.points.iter().map(|&(point, [own, mirrored])| {
            (
                point,
                if own.amount == 0.0 {
                    mirrored
                } else if mirrored.amount == 0.0 {
                    own
                } else {
                    own.merge(mirrored)
                },
            )
        })
    }

    /// A point may come several times in `direct`; its strongest touch counts. `touch_at` gives the
    /// touch at a place between points: blending their touches would smear it over long triangles.
    pub(super) fn new(
        canvas: &Canvas,
        direct: impl IntoIterator<Item = (PointId, Touch)>,
        touch_at: impl Fn(Vec3) -> Option<Touch>,
        part: Option<PartId>,
        if_none: Obstacle,
    ) -> Self {
        let direct = direct.into_iter().filter(|(_, touch)| touch.amount > 0.0);
        let direct: Vec<(PointId, Touch)> = direct.collect();
        let own = || strongest(direct.iter().map(|&(point, touch)| (point, [touch, Touch::default()])).collect());
        let mut points = match canvas.mirror {
            None => own(),
            Some(mirror) => {
                let (own, (images, between)) = rayon::join(own, || images_of(&direct, mirror));
                let touched = |point: PointId| {
                    let touch = canvas.posed.between(mirror.twin(point).shares()).and_then(&touch_at)?;
                    (touch.amount > 0.0).then_some((point, [Touch::default(), touch]))
                };
                merged(own, merged(images, between.into_iter().filter_map(touched).collect()))
            }
        };
        let mut if_empty = if points.is_empty() { if_none } else { Obstacle::Unselected };
        let mut spared = Vec::new();
        if let Some(selection) = canvas.selection {
            spared.extend(points.extract_if(.., |(point, _)| selection.get(*point) == 0.0).map(|(point, _)| point));
            for (point, sides) in &mut points {
                sides.iter_mut().for_each(|touch| touch.amount *= selection.get(*point));
            }
        }
        if_empty = if points.is_empty() { if_empty } else { Obstacle::LockedPart };
        if !canvas.posed.joins.is_empty() {
            let joined = |&(point, sides): &Touched| canvas.posed.joins.members(point).map(move |other| (other, sides));
            points = strongest(points.iter().flat_map(joined).collect());
        }
        let (posed, is_all_editable) = (&canvas.posed, canvas.posed.is_all_editable());
        let is_editable =
            |point| if is_all_editable { posed.surface.is_skinned(point) } else { posed.is_editable(point) };
        spared.extend(points.extract_if(.., |(point, _)| !is_editable(*point)).map(|(point, _)| point));
        spared.sort_unstable();
        Self { points, spared, part, if_empty }
    }
}

type Touched = (PointId, [Touch; 2]);

/// Of two touches of one point, the stronger for each side.
pub(super) fn stronger(ours: [Touch; 2], theirs: [Touch; 2]) -> [Touch; 2] {
    let of_side = |side: usize| if theirs[side].amount > ours[side].amount { theirs[side] } else { ours[side] };
    [of_side(0), of_side(1)]
}

/// Each point once, in rising order. For a dab's points, a radix sort is several times quicker than comparing.
fn strongest(mut touched: Vec<Touched>) -> Vec<Touched> {
    if !touched.is_sorted_by_key(|(point, _)| point.0) {
        radsort::sort_by_key(&mut touched, |(point, _)| point.0);
    }
    touched.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 = stronger(kept.1, next.1)).is_some());
    touched
}

/// The exact twins with their touches, and the points whose twins lie between points. Both are in rising order.
fn images_of(direct: &[(PointId, Touch)], mirror: &MirrorMap) -> (Vec<Touched>, Vec<PointId>) {
    let (mut images, mut between) = (Vec::with_capacity(direct.len()), Vec::new());
    for &(point, touch) in direct {
        for &follower in mirror.followers(point) {
            match mirror.twin(follower) {
                Twin::Exact(_) => images.push((follower, [Touch::default(), touch])),
                _ => between.push(follower),
            }
        }
    }
    (strongest(images), sorted(between))
}

/// Like [`strongest`], of two lists that are so already.
fn merged(first: Vec<Touched>, second: Vec<Touched>) -> Vec<Touched> {
    if second.is_empty() {
        return first;
    }
    let (mut all, mut second) = (Vec::with_capacity(first.len() + second.len()), second.into_iter().peekable());
    for (point, sides) in first {
        all.extend(std::iter::from_fn(|| second.next_if(|other| other.0 < point)));
        all.push((point, second.next_if(|other| other.0 == point).map_or(sides, |other| stronger(sides, other.1))));
    }
    all.extend(second);
    all
}
