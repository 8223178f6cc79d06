//! Where every node is, and how far every morph target is applied.

use glam::{Affine3A, Quat, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Splits a matrix, dropping any shear. One that flattens space keeps no rotation.
    pub fn from_matrix(matrix: &Affine3A) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        let rotation = rotation.normalize();
        Self { translation, rotation: if rotation.is_finite() { rotation } else { Quat::IDENTITY }, scale }
    }

    /// Like [`Self::from_matrix`], but mirrors the same axes as `model`, so that the two blend.
    pub fn from_matrix_like(matrix: &Affine3A, model: &Self) -> Self {
        let signs = model.scale.signum();
        let mut split = Self::from_matrix(&(*matrix * Affine3A::from_scale(signs)));
        split.scale *= signs;
        if split.rotation.dot(model.rotation) < 0.0 {
            split.rotation = -split.rotation;
        }
        split
    }

    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    /// Each node's place in its parent.
    pub locals: Vec<Transform>,
    /// The morph weights of all nodes, end to end.
    pub morphs: Vec<f32>,
}
