//! A real character whose weights a test damages, and a tool then has to restore.

use serde_json::Value;
use sinew::document::Document;

use super::glb::Weights;
use super::{Glb, corpus, exported, run, undo};

pub const MALE: &str = "quaternius-male.glb";

pub struct Patient {
    pub sound: Glb,
    pub document: Document,
}

impl Patient {
    pub fn of(name: &str) -> Option<Self> {
        let bytes = std::fs::read(corpus()?.join(name)).unwrap();
        Some(Self { sound: Glb::parse(&bytes), document: Document::from_bytes(bytes).unwrap() })
    }

    /// Opens a file with the damage in it, as it would come from elsewhere.
    pub fn spoil(&mut self, change: impl FnMut(usize, [f64; 3], &mut Weights)) {
        self.document = Document::from_bytes(self.sound.with_weights(change)).unwrap();
    }

    pub fn error(&self) -> f64 {
        exported(&self.document).distance(&self.sound)
    }

    /// Checks that the steps leave no more than this share of the damage, and that undo brings it all back.
    #[track_caller]
    pub fn assert_cured(&mut self, steps: Value, most_left: f64) {
        let (damage, spoiled, count) = (self.error(), self.document.weights().clone(), steps.as_array().unwrap().len());
        let report = run(&mut self.document, steps);
        let left = self.error() / damage;
        eprintln!("{left:.4} of {damage:.5} is left; {}", report.outcome());
        assert!(
            damage > 0.0 && left <= most_left && report.changed_points > 0,
            "{left} of {damage} is left: {report:?}"
        );
        undo(&mut self.document, count);
        assert!(*self.document.weights() == spoiled);
    }
}
