//! A joint as riggers see it: a head, a tail and a roll.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Mat3A, Quat, Vec3};

use crate::base::geometry::quarter_turns;
use crate::base::greatest;
use crate::bind::Rigged;
use crate::skeleton::Transform;

/// As a share of the character's size: a bone shorter than this has no direction.
pub(super) const SHORTEST: f32 = 1e-5;
/// The length, in the same measure, of a bone that nothing else gives one.
const STUB: f32 = 0.02;

#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    pub name: String,
    /// Its place in the same list.
    pub parent: Option<usize>,
    pub head: Vec3,
    pub tail: Vec3,
    /// In radians, as Blender counts it.
    pub roll: f32,
}

impl Bone {
    /// The change may turn, move and scale evenly.
    pub fn moved(&self, change: &Affine3A) -> Self {
        let [head, tail] = [self.head, self.tail].map(|end| change.transform_point3(end));
        Self { head, tail, ..self.clone() }.facing((*change * self.frame()).transform_vector3(Vec3::Z))
    }

    /// Rolled so that its Z comes as near to a direction as it can.
    pub fn facing(self, direction: Vec3) -> Self {
        let across = unrolled((self.tail - self.head).normalize_or(Vec3::Y)).inverse() * direction;
        Self { roll: across.x.atan2(across.z), ..self }
    }

    /// The joint's place and axes, with Y along the bone.
    pub fn frame(&self) -> Affine3A {
        let along = (self.tail - self.head).normalize_or(Vec3::Y);
        Affine3A::from_rotation_translation(unrolled(along) * Quat::from_rotation_y(self.roll), self.head)
    }
}

/// The bones of a character, in the order of its joints. `stated` holds the tails that the file gives, by node and
/// in the node's space.
pub fn bones(Rigged { character, anatomy }: Rigged, stated: &[Option<Vec3>]) -> Vec<Bone> {
    let size = character.surface.size();
    let bone = |(index, joint): (usize, &crate::skeleton::Joint)| {
        let frame = character.bind.scene_from_node[joint.node.index()];
        let head = Vec3::from(frame.translation);
        let stated = stated.get(joint.node.index()).copied().flatten().map(|tail| frame.transform_point3(tail));
        let stub = head + frame.transform_vector3(Vec3::Y).normalize_or(Vec3::Y) * STUB * size;
        let mut tails = stated.into_iter().chain([anatomy.tails[index]]);
        let tail = tails.find(|tail| tail.is_finite() && tail.distance(head) > SHORTEST * size).unwrap_or(stub);
        let parent = joint.parent.map(|parent| parent.index());
        Bone { name: joint.name.clone(), parent, head, tail, roll: roll_of(&frame, tail) }
    };
    character.skeleton.joints.iter().enumerate().map(bone).collect()
}

/// Of a joint whose Y does not run along its bone, it is the roll of the axis that comes nearest.
pub(super) fn roll_of(frame: &Affine3A, tail: Vec3) -> f32 {
    let along = (tail - Vec3::from(frame.translation)).normalize_or(Vec3::Y);
    let own = Transform::from_matrix(frame).rotation;
    // Among the turns that bring the same axis to Y, the least one.
    let score = |turn: &Mat3A| {
        (own * Vec3::from(turn.y_axis)).dot(along) + 1e-3 * (turn.x_axis.x + turn.y_axis.y + turn.z_axis.z)
    };
    let axes = own * greatest(quarter_turns(), score).map_or(Quat::IDENTITY, |turn| Quat::from_mat3a(&turn));
    let across = unrolled(along).inverse() * Quat::from_rotation_arc(axes * Vec3::Y, along) * axes * Vec3::Z;
    across.x.atan2(across.z)
}

/// The axes of a bone of no roll. Blender swings them the shortest way from its own Y, which is glTF's -Z.
fn unrolled(along: Vec3) -> Quat {
    let scene_from_blender = Quat::from_rotation_x(-FRAC_PI_2);
    let (x, y, z) = (f64::from(along.x), f64::from(-along.z), f64::from(along.y));
    // Straight back there is no shortest way, and it takes half a turn about Z.
    let is_opposite = y < 0.0 && x.hypot(z) < 2.5e-4;
    let swing = match is_opposite {
        true => glam::DQuat::from_rotation_z(std::f64::consts::PI),
        false => glam::DQuat::from_xyzw(z, 0.0, -x, (x * x + y * y + z * z).sqrt() + y).normalize(),
    };
    scene_from_blender * swing.as_quat()
}
