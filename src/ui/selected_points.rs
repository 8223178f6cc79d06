//! The selected points as a list, made again only when the selection changes.

use sinew::base::PointId;
use sinew::weights::Field;

#[derive(Default)]
pub struct SelectedPoints {
    of: Option<Field>,
    points: Vec<PointId>,
}

impl SelectedPoints {
    pub fn follow(&mut self, selection: Option<&Field>) {
        if self.of.as_ref() != selection {
            self.points = selection.into_iter().flat_map(|selection| selection.table().filled_points()).collect();
        }
        // An equal selection may be another copy, which would be compared point by point on every frame.
        self.of = selection.cloned();
    }

    pub fn points(&self) -> &[PointId] {
        &self.points
    }
}
