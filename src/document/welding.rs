//! Changes which vertices go together: joins near points, and parts welded ones.

use std::sync::Arc;

use super::arguments::positive;
use super::carrying::{carry, origins};
use super::command::MergePoints;
use super::{Document, Report, Subject};
use crate::base::{PointId, Result};
use crate::paint::Touches;
use crate::paint::repair::{self, Parting};
use crate::surface::{Joins, VertexId};
use crate::weights::Field;

impl Document {
    pub(super) fn merge_points(&mut self, distance: Option<f32>) -> Result<Report> {
        let usual = MergePoints::USUAL_DISTANCE * self.character().surface.size();
        let distance = distance.map_or(Ok(usual), |distance| positive("distance", distance))?;
        let known = self.state.joins.clone();
        if self.layer_obstacle(&[]).is_none() {
            let canvas = self.canvas(self.rules());
            let found = repair::near_groups(&canvas, &Touches::whole(&canvas, 1.0, 1.0), distance);
            self.state.joins = Arc::new(known.with(found.groups().iter().cloned()));
        }
        let report = self
            .retouch(&[], |canvas, seen| Ok(repair::share_weights(canvas, &Touches::whole(canvas, 1.0, 1.0), seen)))?;
        let joined = self.state.joins.point_count() - known.point_count();
        Ok(if joined == 0 {
            report
        } else {
            Report { obstacle: None, summary: Some(format!("{joined} points joined")), ..report }
        })
    }

    pub(super) fn part_points(&mut self, parting: Parting) -> Result<Report> {
        self.need_skin()?;
        let canvas = self.canvas(self.rules());
        let amounts = Touches::whole(&canvas, 1.0, 1.0).amounts(&canvas);
        let is_chosen = |point: PointId| amounts[point.index()] > 0.0;
        let sheets = repair::sheets(&self.character().surface, parting, is_chosen);
        let (undone, kept): (Vec<_>, Vec<_>) =
            self.state.joins.groups().iter().cloned().partition(|group| group.iter().any(|&point| is_chosen(point)));
        let places = sheets.len() + undone.len();
        if places == 0 {
            return Ok(Report::nothing_to_do("no pieces are welded or joined there"));
        }
        self.state.joins = Arc::new(Joins::new(kept));
        self.part(sheets.into_iter().flatten())?;
        Ok(Report { summary: Some(format!("parted in {places} places")), ..Report::default() })
    }

    /// Welds the character anew, with each of these sets of vertices kept from all others.
    pub(super) fn part(&mut self, sheets: impl Iterator<Item = Vec<VertexId>>) -> Result<()> {
        let old = self.state.clone();
        let mut parted = old.subject.parted.clone();
        let labels = parted.values().max().map_or(1, |last| last.saturating_add(1))..=u32::MAX;
        parted
            .extend(sheets.zip(labels).flat_map(|(sheet, label)| sheet.into_iter().map(move |vertex| (vertex, label))));
        if parted == old.subject.parted {
            return Ok(());
        }
        let subject = Arc::new(old.subject.with_parted(parted)?);
        let origins = origins(&subject.character.surface, &old.subject.character.surface);
        let (new, plans) = old.on_points_of(subject, &origins);
        self.restore(new);
        plans.into_iter().try_for_each(|(place, plan)| self.make_follow(place, plan).map(drop))
    }

    /// A field over the points of an earlier subject, over the present ones.
    pub(super) fn carried(&self, earlier: &Subject, field: &Option<Field>) -> Option<Field> {
        let field = field.as_ref()?;
        Some(if *earlier == **self.subject() {
            field.clone()
        } else {
            carry(field, &origins(&self.character().surface, &earlier.character.surface))
        })
    }

    pub(super) fn parted_points(&self) -> impl Iterator<Item = PointId> {
        self.subject().parted.keys().filter_map(|&vertex| self.character().surface.point_of(vertex))
    }
}
