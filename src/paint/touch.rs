//! The points that a tool touches, with their mirror images.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{Canvas, Obstacle};
use crate::anatomy::Twin;
use crate::base::{PartId, PointId};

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
        let mut touched = FxHashMap::<PointId, [Touch; 2]>::default();
        for (point, touch) in direct.into_iter().filter(|(_, touch)| touch.amount > 0.0) {
            let own = &mut touched.entry(point).or_default()[0];
            *own = if touch.amount > own.amount { touch } else { *own };
        }
        if let Some(mirror) = canvas.mirror {
            let followers: Vec<PointId> = touched.keys().flat_map(|&point| mirror.followers(point)).copied().collect();
            for point in followers {
                let image = match mirror.twin(point) {
                    Twin::Exact(twin) => touched.get(&twin).map(|sides| sides[0]),
                    near => canvas.posed.between(near.shares()).and_then(&touch_at),
                };
                if let Some(touch) = image.filter(|touch| touch.amount > 0.0) {
                    touched.entry(point).or_default()[1] = touch;
                }
            }
        }
        let mut if_empty = if touched.is_empty() { if_none } else { Obstacle::Unselected };
        let mut spared = Vec::new();
        if let Some(selection) = canvas.selection {
            spared.extend(touched.extract_if(|&point, _| selection.get(point) == 0.0).map(|(point, _)| point));
            touched
                .iter_mut()
                .for_each(|(&point, sides)| sides.iter_mut().for_each(|touch| touch.amount *= selection.get(point)));
        }
        if_empty = if touched.is_empty() { if_empty } else { Obstacle::LockedPart };
        if !canvas.posed.joins.is_empty() {
            let joined = |(&point, &sides): (&PointId, &[Touch; 2])| {
                canvas.posed.joins.group(point).iter().map(move |&other| (other, sides))
            };
            for (point, sides) in touched.iter().flat_map(joined).collect::<Vec<_>>() {
                let own = touched.entry(point).or_default();
                *own = [0, 1].map(|side| if sides[side].amount > own[side].amount { sides[side] } else { own[side] });
            }
        }
        spared.extend(touched.extract_if(|&point, _| !canvas.posed.is_editable(point)).map(|(point, _)| point));
        spared.sort_unstable();
        let mut points: Vec<_> = touched.into_iter().collect();
        points.sort_unstable_by_key(|&(point, _)| point);
        Self { points, spared, part, if_empty }
    }
}
