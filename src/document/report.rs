//! What a command has to tell the user.

use crate::paint::Obstacle;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub changed_points: usize,
    /// Why a tool changed nothing.
    pub obstacle: Option<Obstacle>,
    /// Anything else that the user should hear.
    pub remark: Option<String>,
    /// What a tool found, in a few words.
    pub summary: Option<String>,
    pub sampled_weight: Option<f32>,
    /// The names of fitted joints that the user should look at.
    pub doubtful_joints: Vec<String>,
}

impl Report {
    pub(super) fn nothing_to_do(reason: &'static str) -> Self {
        Self { obstacle: Some(Obstacle::NothingToDo(reason)), ..Self::default() }
    }

    /// What a tool did, or why it did nothing.
    pub fn outcome(&self) -> String {
        let changed = match (self.obstacle, self.changed_points) {
            (Some(obstacle), _) => Some(format!("nothing changed: {obstacle}")),
            (None, 0) if self.summary.is_some() => None,
            (None, 1) => Some("1 point changed".to_owned()),
            (None, points) => Some(format!("{points} points changed")),
        };
        clauses(changed.into_iter().chain(self.summary.clone())).unwrap_or_default()
    }

    pub fn warning(&self) -> Option<String> {
        self.obstacle.map(|obstacle| format!("nothing changed: {obstacle}")).or_else(|| self.remark.clone())
    }
}

/// Several things to tell, on one line. None if there is nothing.
pub(super) fn clauses(parts: impl IntoIterator<Item = String>) -> Option<String> {
    parts.into_iter().reduce(|first, second| format!("{first}; {second}"))
}
