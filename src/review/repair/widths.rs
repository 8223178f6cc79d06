//! How softly a character is weighted at each joint.

use rustc_hash::FxHashMap;

use crate::base::{JointId, PointId};
use crate::review::exam::Exam;

/// A narrower blend is a crease itself, and tells nothing.
const LEAST_WIDTH: f32 = 2e-4;

/// Each width takes a pass over the mesh, so it is kept.
#[derive(Default)]
pub(super) struct Widths(FxHashMap<JointId, f32>);

impl Widths {
    /// The geometric mean of the widths at the joint's parent and children.
    pub(super) fn around(&mut self, exam: &Exam, joint: JointId) -> Option<f32> {
        let children = exam.character.skeleton.joint_ids().filter(|&other| exam.shares.parent(other) == Some(joint));
        let kin = children.chain(exam.shares.parent(joint));
        let widths = kin.map(|other| *self.0.entry(other).or_insert_with(|| width(exam, other)));
        let logs: Vec<f32> = widths.filter(|&width| width > LEAST_WIDTH && width.is_finite()).map(f32::ln).collect();
        (!logs.is_empty()).then(|| (logs.iter().sum::<f32>() / logs.len() as f32).exp())
    }
}

/// The deviation of the Gaussian blur that would make this joint's blend out of a step. Over the skin, such a
/// share s has ∫ s(1 − s) = deviation / √π × ∫ |∇s|.
fn width(exam: &Exam, joint: JointId) -> f32 {
    let (mut blended, mut slope) = (0.0, 0.0);
    let share = |point: PointId| exam.shares.of(exam.weights.row(point), joint);
    for (point, own) in exam.points().map(|point| (point, share(point))).filter(|&(_, own)| own > 0.0) {
        for link in exam.surface.adjacency().links(point) {
            let (other, length) = (share(link.point), exam.distance(point, link.point));
            // An edge is met from both ends, unless the joint does not move the other.
            let area = link.strength * length * if other > 0.0 { 0.5 } else { 1.0 };
            blended += area * length * (own * (1.0 - own)).midpoint(other * (1.0 - other));
            slope += area * (own - other).abs();
        }
    }
    std::f32::consts::PI.sqrt() * blended / slope
}
