//! One frame of a clip, with every point skinned.

use glam::{Affine3A, Mat3A, Quat, Vec3};

use crate::base::{JointId, PointId, greatest};
use crate::review::exam::Exam;
use crate::skeleton::Clip;
use crate::surface::{Posed, Stance};

pub struct Frame<'a> {
    pub exam: &'a Exam<'a>,
    stance: Stance,
    positions: Vec<Vec3>,
    /// How far each joint is turned against the weighted joint above it, about axes of the bind pose.
    turns: Vec<Quat>,
}

impl<'a> Frame<'a> {
    pub fn new(exam: &'a Exam<'a>, clip: &Clip, time: f32) -> Self {
        let (character, surface) = (exam.character, exam.surface);
        let mut pose = clip.pose(time, &character.skeleton);
        // What a morph does is no fault of the weights.
        pose.morphs.fill(0.0);
        let stance = character.stance(pose);
        let from_bind = |joint: JointId| {
            let node = character.skeleton.joint(joint).node.index();
            let moved = stance.scene_from_node[node] * character.bind.scene_from_node[node].inverse();
            Some(moved.to_scale_rotation_translation().1.normalize())
                .filter(|turn| turn.is_finite())
                .unwrap_or_default()
        };
        let turn = |joint: JointId| {
            let above = exam.shares.parent(joint);
            above.map_or(Quat::IDENTITY, |above| from_bind(above).inverse() * from_bind(joint))
        };
        let skin =
            |point| surface.binding_at(point).skin(surface.position(point), exam.weights.row(point), &stance.palette);
        Self {
            exam,
            positions: surface.point_ids().map(skin).collect(),
            turns: character.skeleton.joint_ids().map(turn).collect(),
            stance,
        }
    }

    pub fn posed(&self) -> Posed<'_> {
        Posed { stance: &self.stance, ..self.exam.canvas.posed }
    }

    /// The skinned, bound points that are shown.
    pub fn points(&self) -> impl Iterator<Item = PointId> {
        self.exam.points().filter(|&point| self.exam.is_bound(point) && self.exam.canvas.posed.is_in_reach(point))
    }

    pub fn position(&self, point: PointId) -> Vec3 {
        self.positions[point.index()]
    }

    pub fn turn(&self, joint: JointId) -> Quat {
        self.turns[joint.index()]
    }

    /// How the skin at a point is turned and squeezed, and how much its joints alone would scale a length.
    pub fn deformation(&self, point: PointId) -> (Mat3A, f32) {
        let binding = self.exam.surface.binding_at(point);
        let (mut blend, mut scale) = (Mat3A::ZERO, 0.0);
        for entry in self.exam.row(point) {
            let Affine3A { matrix3, .. } =
                self.stance.palette[binding.first_slot + binding.slot_of(entry.joint).unwrap_or(0)];
            blend += matrix3 * entry.weight;
            scale += matrix3.determinant().abs().cbrt() * entry.weight;
        }
        (blend, scale)
    }

    /// The joint whose turn does most to move the joints of two points apart.
    pub fn culprit(&self, a: PointId, b: PointId) -> Option<JointId> {
        let (shares, rows) = (&self.exam.shares, [a, b].map(|point| self.exam.weights.row(point)));
        let effect = |&joint: &JointId| {
            let [ours, theirs] = rows.map(|row| shares.of(row, joint));
            (ours * (1.0 - theirs) + theirs * (1.0 - ours)) * self.turn(joint).xyz().length()
        };
        greatest(shares.between(rows[0], rows[1]), effect)
    }
}
