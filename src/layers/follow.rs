//! A layer on clothes that takes its weights from the body, and keeps doing so.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::LayerStack;
use super::blend::lay_over;
use super::stack::POINTS_PER_TASK;
use crate::base::{Groups, JointId, PointId, sorted};
use crate::surface::Surface;
use crate::weights::{Field, Row, row};

/// What follows what. No point is in both.
#[derive(Clone, Debug)]
pub struct FollowPlan {
    pub clothes: Field,
    pub body: Field,
    /// Whether small separate pieces, such as buckles, move without bending.
    pub rigid_pieces: bool,
    /// The clothes' own joints, which keep the weights that they have beneath the layer.
    pub own_joints: BTreeSet<JointId>,
}

#[derive(Debug)]
pub struct Follow {
    pub plan: FollowPlan,
    /// For each point of the clothes, the body's points that make it up, with their shares.
    sources: Groups<(PointId, f32)>,
    /// The same, the other way round.
    followers: Groups<PointId>,
}

/// Each is equal to itself alone.
impl PartialEq for Follow {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Follow {
    pub fn new(plan: FollowPlan, sources: Groups<(PointId, f32)>) -> Self {
        let links = (0..sources.len())
            .flat_map(|point| sources.get(point).iter().map(move |source| (source.0.index(), PointId::new(point))));
        Self { followers: Groups::collect(sources.len(), links), sources, plan }
    }

    pub fn derives(&self, point: PointId) -> bool {
        !self.sources.get(point.index()).is_empty()
    }
}

impl LayerStack {
    /// Derives again whatever follows a point that has changed since `before`. Lower layers go first, so a
    /// coat can follow a shirt that follows the body.
    pub fn refollow(&mut self, before: &Self, surface: &Surface) {
        for place in 1..self.layers().len() {
            let Some(follow) = self.layers()[place].follows.clone() else { continue };
            let was_there =
                before.layers().iter().filter_map(|layer| layer.follows.as_ref()).any(|old| Arc::ptr_eq(old, &follow));
            let changed = if was_there { self.points_apart_from(before) } else { surface.point_ids().collect() };
            let affected = changed
                .into_iter()
                .flat_map(|point| follow.followers.get(point.index()).iter().copied().chain([point]));
            let points = sorted(affected.filter(|&point| follow.derives(point)));
            let derive = |point: PointId| (point, self.followed(place, &follow, point, surface));
            let rows: Vec<(PointId, Row)> = points.into_par_iter().with_min_len(POINTS_PER_TASK).map(derive).collect();
            if !rows.is_empty() {
                self.layer_mut(place).set_rows(&rows);
            }
        }
    }

    fn followed(&self, place: usize, follow: &Follow, point: PointId, surface: &Surface) -> Row {
        let mut own = row::normalized(&self.composite(point, place));
        own.retain(|entry| follow.plan.own_joints.contains(&entry.joint));
        let mut body = Row::new();
        follow
            .sources
            .get(point.index())
            .iter()
            .for_each(|&(source, share)| row::add_scaled(&mut body, &self.body_row(source, place), share));
        body.retain(|entry| surface.accepts(point, entry.joint));
        if body.is_empty() {
            return body;
        }
        let room = (1.0 - row::sum(&own)).max(0.0);
        row::add_scaled(&mut own, &row::normalized(&body), room);
        own
    }

    /// The whole stack's weights, so that the body can be painted on any layer, but for what is derived from
    /// `place` up: two layers that follow each other must not chase each other.
    fn body_row(&self, point: PointId, place: usize) -> Row {
        let mut weights = self.composite(point, place);
        for (above, layer) in self.layers().iter().enumerate().skip(place) {
            if !layer.follows.as_ref().is_some_and(|follow| follow.derives(point)) {
                lay_over(&mut weights, layer.rows.row(point), self.strength(above) * layer.mask(point));
            }
        }
        row::normalized(&weights)
    }
}
