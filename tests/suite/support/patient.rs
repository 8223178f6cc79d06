//! A real character whose weights a test damages, and a tool then has to restore.

use glam::Vec3;
use serde_json::{Value, json};
use sinew::base::PointId;
use sinew::document::Document;

use super::glb::Weights;
use super::{Glb, corpus, exported, run};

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
        run(&mut self.document, json!(vec![json!({"op": "undo"}); count]));
        assert!(*self.document.weights() == spoiled);
    }
}

/// The vertices of the points that lie somewhere at the bind pose, as scripts name them.
pub fn vertices_where(document: &Document, is_there: impl Fn(Vec3) -> bool) -> Value {
    let surface = &document.character().surface;
    let of_part = |part: &sinew::surface::Part| {
        let points = &surface.pools[part.pool].points;
        let indices: Vec<usize> =
            (0..points.len()).filter(|&vertex| is_there(surface.position(points[vertex]))).collect();
        json!({"mesh": part.mesh, "primitive": part.primitive, "indices": indices})
    };
    surface.pool_owners().map(of_part).collect()
}

pub fn selected(document: &Document) -> Vec<PointId> {
    document.selection().into_iter().flat_map(|selection| selection.table().filled_points()).collect()
}
