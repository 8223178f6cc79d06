//! The table's rows and columns, worked out again only when the selection, the weights or the order change.

use std::sync::Arc;

use sinew::base::{JointId, PointId};
use sinew::document::{Document, Subject};
use sinew::weights::{Field, WeightTable, row};

#[derive(Clone, Default)]
pub struct Sheet {
    pub rows: Arc<Vec<PointId>>,
    pub columns: Vec<JointId>,
    /// The column whose weights the rows should fall by. Without one they go by the file's numbers.
    pub sorted_by: Option<JointId>,
    made_from: Option<Basis>,
}

#[derive(Clone, PartialEq)]
pub struct Basis {
    subject: Arc<Subject>,
    selection: Option<Field>,
    weights: WeightTable,
    sorted_by: Option<JointId>,
}

impl Sheet {
    /// What to make it again from, if it is out of date.
    pub fn newer_basis(&mut self, document: &Document) -> Option<Basis> {
        if self.made_from.as_ref().is_some_and(|known| known.subject != *document.subject()) {
            *self = Self::default();
        }
        let (subject, selection) = (document.subject().clone(), document.selection().cloned());
        let basis = Basis { subject, selection, weights: document.painted().clone(), sorted_by: self.sorted_by };
        let Some(known) = self.made_from.as_mut().filter(|known| **known == basis) else { return Some(basis) };
        // Equal weights may be another copy, which would be compared point by point on every frame.
        *known = basis;
        None
    }

    /// While the selection stays, no row moves by itself and no column goes: a cell must not slip from under the user.
    pub fn made_again(mut self, mut basis: Basis) -> Self {
        let known = self.made_from.take().filter(|known| known.selection == basis.selection);
        if known.is_none() {
            let points = basis.selection.iter().flat_map(|selection| selection.table().filled_points());
            (self, basis.sorted_by) = (Self { rows: Arc::new(points.collect()), ..Self::default() }, None);
        }
        let (character, weights) = (&basis.subject.character, &basis.weights);
        if known.is_none_or(|known| known.sorted_by != basis.sorted_by) {
            let weight = |point| basis.sorted_by.map_or(0, |joint| row::weight(weights.row(point), joint).to_bits());
            let order = |&point: &PointId| (std::cmp::Reverse(weight(point)), character.surface.vertex_of(point));
            Arc::make_mut(&mut self.rows).sort_by_cached_key(order);
        }
        let mut is_new = vec![false; character.skeleton.joints.len()];
        self.rows.iter().flat_map(|&point| weights.row(point)).for_each(|entry| is_new[entry.joint.index()] = true);
        self.columns.iter().for_each(|joint| is_new[joint.index()] = false);
        self.columns.extend(character.skeleton.joints_in_order().filter(|joint| is_new[joint.index()]));
        Self { made_from: Some(basis), ..self }
    }
}
