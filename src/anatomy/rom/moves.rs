//! The words in which moves are written.

use glam::Vec3;

use crate::base::JointId;

#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub joint: JointId,
    /// The axis, as long as the angle in radians.
    pub rotation: Vec3,
    /// False for a twist that the joints below do not follow.
    pub is_inherited: bool,
}

#[derive(Clone, Debug)]
pub struct Move {
    pub segment: &'static str,
    pub label: &'static str,
    pub turns: Vec<Turn>,
    /// The largest turn, with one that several joints share counted whole.
    pub degrees: f32,
    /// Joints that stay where they are, on average, while the body moves around them.
    pub planted: Vec<JointId>,
    /// Whether it shows its joints' weights better than earlier moves that also turn them.
    pub is_preferred: bool,
}

#[derive(Default)]
pub struct Plan {
    pub moves: Vec<Move>,
}

impl Plan {
    /// Adds a move, unless the skeleton has no joint for it.
    pub fn add(&mut self, segment: &'static str, label: &'static str, write: impl FnOnce(&mut Move)) {
        let mut planned =
            Move { segment, label, turns: Vec::new(), degrees: 0.0, planted: Vec::new(), is_preferred: false };
        write(&mut planned);
        if !planned.turns.is_empty() {
            self.moves.push(planned);
        }
    }
}

impl Move {
    /// The same move, with all its turns scaled so that it goes this far.
    pub fn as_far_as(&self, degrees: f32) -> Self {
        let scaled = |turn: &Turn| Turn { rotation: turn.rotation * degrees / self.degrees, ..*turn };
        Self { turns: self.turns.iter().map(scaled).collect(), degrees, ..self.clone() }
    }

    pub fn turn(&mut self, joint: JointId, axis: Vec3, degrees: f32) {
        self.push(joint, axis, degrees, true);
    }

    /// Turns the joint's own skin, and leaves the joints below as they are.
    pub fn twist(&mut self, joint: JointId, axis: Vec3, degrees: f32) {
        self.push(joint, axis, degrees, false);
    }

    /// Swings a bone that points along `bone` toward another direction.
    pub fn swing(&mut self, joint: JointId, bone: Vec3, toward: Vec3, degrees: f32) {
        self.turn(joint, bone.cross(toward), degrees);
    }

    /// Swings a bone all the way, until it points along `toward`.
    pub fn aim(&mut self, joint: JointId, bone: Vec3, toward: Vec3) {
        self.swing(joint, bone, toward, bone.angle_between(toward).to_degrees());
    }

    /// Shares one turn evenly among joints, giving none more than `most_each`.
    pub fn share(&mut self, joints: &[JointId], axis: Vec3, degrees: f32, most_each: f32) {
        self.degrees = self.degrees.max(degrees.abs().min(most_each * joints.len() as f32));
        for &joint in joints {
            self.turn(joint, axis, (degrees / joints.len() as f32).clamp(-most_each, most_each));
        }
    }

    fn push(&mut self, joint: JointId, axis: Vec3, degrees: f32, is_inherited: bool) {
        if let Some(axis) = axis.try_normalize().filter(|_| degrees.abs() > 1e-3) {
            self.degrees = self.degrees.max(degrees.abs());
            self.turns.push(Turn { joint, rotation: axis * degrees.to_radians(), is_inherited });
        }
    }
}

/// The angle in degrees from one direction to another, about `axis`.
pub fn degrees_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    let axis = axis.normalize_or_zero();
    let (from, to) = (from - axis * from.dot(axis), to - axis * to.dot(axis));
    from.cross(to).dot(axis).atan2(from.dot(to)).to_degrees()
}
