//! The table's rows and columns, worked out again only when the selection or the weights change.

use std::sync::Arc;

use sinew::base::{JointId, PointId};
use sinew::document::Subject;
use sinew::weights::{Field, WeightTable, row};

use crate::ui::editor::Editor;

#[derive(Default)]
pub struct Sheet {
    pub rows: Vec<PointId>,
    pub columns: Vec<JointId>,
    /// The column that the rows were last sorted by.
    pub sorted_by: Option<JointId>,
    made_from: Option<(Arc<Subject>, Option<Field>, WeightTable)>,
}

impl Sheet {
    /// While the selection stays, no row moves and no column goes: a cell must not slip from under the user.
    pub fn follow(&mut self, editor: &Editor) {
        let (document, known) = (&editor.document, self.made_from.take());
        let known = known.filter(|(subject, selection, _)| {
            subject == document.subject() && selection.as_ref() == document.selection()
        });
        if known.is_none() {
            (self.rows, self.columns, self.sorted_by) = (editor.selected_points.points().to_vec(), Vec::new(), None);
            self.sort(editor, None);
        }
        let skeleton = &document.character().skeleton;
        if known.is_none_or(|(.., weights)| weights != *document.painted()) {
            let mut is_used = vec![false; skeleton.joints.len()];
            self.rows
                .iter()
                .flat_map(|&point| document.painted().row(point))
                .for_each(|entry| is_used[entry.joint.index()] = true);
            self.columns.iter().for_each(|joint| is_used[joint.index()] = false);
            self.columns.extend(skeleton.joints_in_order().filter(|joint| is_used[joint.index()]));
        }
        self.columns.extend(editor.active.filter(|joint| !self.columns.contains(joint)));
        self.made_from = Some((document.subject().clone(), document.selection().cloned(), document.painted().clone()));
    }

    /// By a joint's weight from the largest down, or else by the file's numbers.
    pub fn sort(&mut self, editor: &Editor, by: Option<JointId>) {
        let (surface, weights) = (&editor.document.character().surface, editor.document.painted());
        let weight = |point| by.map_or(0, |joint| row::weight(weights.row(point), joint).to_bits());
        self.rows.sort_by_cached_key(|&point| (std::cmp::Reverse(weight(point)), surface.vertex_of(point)));
        self.sorted_by = by;
    }
}
