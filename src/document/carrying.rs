//! Carries the user's work over to another subject: by vertex where the vertices are the same, and by joint.

use std::sync::Arc;

use super::command::SetMotion;
use super::hand_pose::HandPose;
use super::state::{Derived, State};
use super::{Document, Subject};
use crate::base::{Groups, JointId, PointId, Result};
use crate::bind::JointMatch;
use crate::layers::{Flat, FollowPlan};
use crate::skeleton::Skeleton;
use crate::surface::{ClusterTree, Joins, Surface};
use crate::weights::{Field, JointRules, WeightTable};

/// For each point of one welding of some vertices, the point that had its first vertex in another.
pub(super) fn origins(new: &Surface, old: &Surface) -> Vec<PointId> {
    let mut origins = vec![PointId::default(); new.point_count()];
    let pairs = new.pools.iter().zip(&old.pools).flat_map(|(new, old)| new.points.iter().zip(&old.points));
    pairs.rev().for_each(|(new, &old)| origins[new.index()] = old);
    origins
}

pub(super) fn carry(field: &Field, origins: &[PointId]) -> Field {
    Field::from_fn(origins.len(), |point| field.get(origins[point.index()]))
}

impl State {
    /// This state on a subject of the same vertices, with its joints still counted as they were. No layer
    /// follows anything in it; the plans of those that did come with their places.
    pub fn on_points_of(&self, subject: Arc<Subject>, origins: &[PointId]) -> (Self, Vec<(usize, FollowPlan)>) {
        let table = |old: &WeightTable| WeightTable::from_fn(origins.len(), |point| old.row(origins[point.index()]));
        let (mut stack, mut plans) = (self.stack.clone(), Vec::new());
        for place in 0..stack.layers().len() {
            let layer = stack.layer_mut(place);
            if let Some(follow) = layer.follows.take() {
                let [clothes, body] = [&follow.plan.clothes, &follow.plan.body].map(|points| carry(points, origins));
                plans.push((place, FollowPlan { clothes, body, ..follow.plan.clone() }));
            }
            (layer.rows, layer.masked) = (table(&layer.rows), carry(&layer.masked, origins));
        }
        let offspring = Groups::collect(
            self.flat.result.point_count(),
            origins.iter().enumerate().map(|(point, origin)| (origin.index(), PointId::new(point))),
        );
        let groups = self.joins.groups().iter();
        let groups = groups.map(|group| group.iter().flat_map(|point| offspring.get(point.index())).copied().collect());
        let [selection, hidden, unsure] = [&self.selection, &self.hidden, &self.unsure]
            .map(|field| field.as_ref().map(|field| carry(field, origins)));
        let flat = Flat { seen: table(&self.flat.seen), result: table(&self.flat.result) };
        let joins = Arc::new(Joins::new(groups));
        let tree = Derived(ClusterTree::new(&subject.character.surface, &subject.character.weights));
        (Self { subject, stack, flat, tree, selection, hidden, unsure, joins, ..self.clone() }, plans)
    }
}

impl JointMatch {
    /// Gives the new joints the locks, flags and twins of their likes.
    pub(super) fn carry_rules(&self, old: &JointRules, new: &mut JointRules) {
        for joint in JointId::range(old.locked.len()) {
            if let Some(like) = self.likes[joint.index()] {
                (new.locked[like.index()], new.deform[like.index()]) =
                    (old.is_locked(joint), old.deform[joint.index()]);
                self.likes[old.twin(joint).index()].into_iter().for_each(|twin| new.pair(like, twin));
            }
        }
        for joint in self.unmatched() {
            self.heirs[joint.index()]
                .into_iter()
                .for_each(|heir| new.deform[heir.index()] |= old.deform[joint.index()]);
        }
    }

    pub(super) fn heir_named(&self, name: &str, old: &Skeleton, new: &Skeleton) -> Option<String> {
        Some(new.joint(self.heirs[old.find_joint(name).ok()?.index()]?).name.clone())
    }

    pub(super) fn carry_hand_pose(&self, old: &HandPose) -> HandPose {
        let like = |joint: &JointId| self.likes[joint.index()];
        HandPose {
            rotations: old.rotations.iter().filter_map(|(joint, &turn)| Some((like(joint)?, turn))).collect(),
            translations: old.translations.iter().filter_map(|(joint, &shift)| Some((like(joint)?, shift))).collect(),
            morphs: old.morphs.clone(),
        }
    }
}

impl Document {
    /// Sets the angles that the user gave to moves which the new range of motion has too.
    pub(super) fn carry_motion(&mut self, old: &State) -> Result<()> {
        for (segment, extreme) in old.subject.anatomy.range_of_motion.extremes() {
            let degrees = old.tuned_motion.as_ref().and_then(|tuned| tuned.angles.get(&extreme.number)).copied();
            let mut moves = self.anatomy().range_of_motion.extremes();
            let is_known = moves.any(|known| (known.0.label, known.1.label) == (segment.label, extreme.label));
            drop(moves);
            if degrees.is_some() && is_known {
                let (segment, label) = (segment.label.to_owned(), extreme.label.to_owned());
                self.set_motion(&SetMotion { segment, label, degrees })?;
            }
        }
        Ok(())
    }
}
