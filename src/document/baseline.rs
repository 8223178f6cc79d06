//! Another version's weights on this character's points, to compare with.

use super::{Document, Subject};
use crate::base::{PointId, Progress, Result};
use crate::bind::match_joints;
use crate::weights::{WeightTable, row};

impl Subject {
    /// On the same vertices they are exact, faults and all. On another mesh they are transferred.
    pub fn weights_from(&self, other: &Document, progress: &Progress) -> Result<WeightTable> {
        let Some(origins) = self.origins_in(other.subject()) else {
            return Ok(other.state.transfer_onto(self, progress)?.weights);
        };
        let heirs = match_joints(other.subject().rigged(), self.rigged()).heirs;
        Ok(WeightTable::from_fn(self.character.surface.point_count(), |point| {
            let weights = origins[point.index()].into_iter().flat_map(|origin| other.weights().row(origin));
            row::of(weights.filter_map(|entry| Some((heirs[entry.joint.index()]?, entry.weight))))
        }))
    }

    /// For each skinned point, the other's that has its first vertex, if all of them lie in the same places.
    fn origins_in(&self, other: &Self) -> Option<Vec<Option<PointId>>> {
        let (ours, theirs) = (&self.character.surface, &other.character.surface);
        let mut origins = vec![None; ours.point_count()];
        for part in ours.pool_owners() {
            let (points, others) = (&ours.pools[part.pool].points, theirs.points_of(part.mesh, part.primitive).ok()?);
            let is_alike = |(&a, &b)| ours.position(a).distance(theirs.position(b)) <= ours.same_place();
            if points.len() != others.len() || !points.iter().zip(others).all(is_alike) {
                return None;
            }
            points.iter().zip(others).rev().for_each(|(point, &origin)| origins[point.index()] = Some(origin));
        }
        Some(origins)
    }
}
