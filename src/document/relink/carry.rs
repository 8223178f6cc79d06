//! Carries everything that the user has done from the old character to the changed one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;

use super::matching::Matching;
use crate::base::{PointId, Progress, Result, least};
use crate::document::notes::Remarks;
use crate::document::state::State;
use crate::document::{AddedClip, Document};
use crate::layers::{FollowPlan, Layer, LayerStack};
use crate::skeleton::Adoption;
use crate::surface::{Joins, VertexId};
use crate::weights::{Field, Row, WeightTable, row};

impl Document {
    /// Gives a remark if something could not come along.
    pub(super) fn carry_over(
        &mut self,
        old: &State,
        matching: &Matching,
        progress: &Progress,
    ) -> Result<Option<String>> {
        let mut new = State::new(matching.subject.clone());
        let count = old.stack.layers().len();
        let stage = |place: usize| progress.stage(place as f32 / count as f32, (place + 1) as f32 / count as f32);
        let layers = old
            .stack
            .layers()
            .iter()
            .enumerate()
            .map(|(place, layer)| matching.layer(layer, place == 0, &stage(place)));
        new.stack = LayerStack::of(layers.collect::<Result<_>>()?, old.stack.active(), old.stack.solo());
        let field = |field: &Option<Field>| {
            field.as_ref().map(|field| matching.correspondence.carry_field(field, progress)).transpose()
        };
        new.selection = field(&old.selection)?.filter(|selection| !selection.is_zero());
        new.hidden = field(&old.hidden)?.map(|hidden| mostly(&hidden)).filter(|hidden| !hidden.is_zero());
        new.joins = Arc::new(matching.joins(old));
        matching.joints.carry_rules(&old.rules, Arc::make_mut(&mut new.rules));
        new.options = old.options.carried_to(&matching.subject, |joint| matching.like(joint));
        let (old_parts, new_parts) = (&old.subject.character.surface.parts, &matching.subject.character.surface.parts);
        let state_of = |name: &str| {
            old_parts.iter().position(|part| part.name == name).map_or_else(Default::default, |place| old.parts[place])
        };
        new.parts = Arc::new(new_parts.iter().map(|part| state_of(&part.name)).collect());
        new.remarks = Arc::new(matching.remarks(old));
        new.hand_pose = Arc::new(matching.joints.carry_hand_pose(&old.hand_pose));
        let adoption = Adoption::new(&matching.subject.character.skeleton, &old.subject.character.skeleton).ok();
        let adopt = |added: &AddedClip| {
            Some(AddedClip {
                clip: Arc::new(adoption.as_ref()?.adopt(&added.clip, added.clip.name.clone())),
                keys: added.keys.clone(),
            })
        };
        new.added_clips = old.added_clips.iter().filter_map(adopt).collect();
        let has_lost_clips = new.added_clips.len() < old.added_clips.len();

        self.restore(new);
        self.refinish_all();
        self.rederive_mirrored_layers();
        for (place, follow) in
            old.stack.layers().iter().enumerate().filter_map(|(place, layer)| Some((place, layer.follows.as_ref()?)))
        {
            let plan = matching.plan(&follow.plan, progress)?;
            if !plan.clothes.is_zero() && !plan.body.is_zero() {
                self.make_follow(place, plan)?;
            }
        }
        self.carry_motion(old)?;
        Ok(has_lost_clips
            .then(|| "the keyed and loaded clips do not fit the new skeleton, and were left behind".to_owned()))
    }
}

impl Matching {
    fn layer(&self, old: &Layer, is_base: bool, progress: &Progress) -> Result<Layer> {
        let (carried, own) = (self.correspondence.carry(&old.rows, progress)?, &self.subject.character.weights);
        let rows = WeightTable::from_fn(carried.point_count(), |point| {
            let weights =
                if self.keeps_own_weights(point) { Row::new() } else { self.renamed(point, carried.row(point)) };
            if is_base && weights.is_empty() { Row::from_slice(own.row(point)) } else { weights }
        });
        let mut joints: BTreeSet<_> = row::joints_of(rows.rows()).collect();
        joints.extend(old.joints.iter().filter_map(|&joint| self.like(joint)));
        let mirror = old.mirror.filter(|_| self.subject.mirror_map().is_symmetric());
        Ok(Layer {
            rows,
            masked: self.correspondence.carry_field(&old.masked, progress)?,
            joints,
            mirror,
            follows: None,
            ..old.clone()
        })
    }

    fn plan(&self, old: &FollowPlan, progress: &Progress) -> Result<FollowPlan> {
        let clothes = mostly(&self.correspondence.carry_field(&old.clothes, progress)?);
        let body = mostly(&self.correspondence.carry_field(&old.body, progress)?);
        let own_joints = old.own_joints.iter().filter_map(|&joint| self.like(joint)).collect();
        Ok(FollowPlan { clothes, body, own_joints, rigid_pieces: old.rigid_pieces })
    }

    /// Points that were one, or joined, go on being written alike.
    fn joins(&self, old: &State) -> Joins {
        let mut groups = BTreeMap::<PointId, Vec<PointId>>::new();
        for (point, origin) in
            self.subject.character.surface.point_ids().filter_map(|point| Some((point, self.origin(point)?)))
        {
            groups.entry(old.joins.group(origin).first().copied().unwrap_or(origin)).or_default().push(point);
        }
        Joins::new(groups.into_values().filter(|group| group.len() > 1))
    }

    fn remarks(&self, old: &State) -> Remarks {
        let (before, after) = (&old.subject.character, &self.subject.character);
        let vertex = |vertex: VertexId| {
            let place = before.surface.position(before.surface.point_of(vertex)?);
            let gap = |point: PointId| {
                let found = self.correspondence.match_of(point)?;
                let origin: Vec3 = found.points().map(|(corner, share)| before.surface.position(corner) * share).sum();
                // New skin that merely lies near the old is the last choice.
                Some((point, origin.distance(place) + if found.is_sure { 0.0 } else { 0.01 * before.surface.size() }))
            };
            after.surface.vertex_of(least(after.surface.point_ids().filter_map(gap), |found| found.1)?.0)
        };
        old.remarks.moved(vertex, |name| self.joints.heir_named(name, &before.skeleton, &after.skeleton))
    }
}

/// A set of points again, after carrying has blurred its edge.
fn mostly(field: &Field) -> Field {
    Field::from_fn(field.table().point_count(), |point| f32::from(field.get(point) > 0.5))
}
