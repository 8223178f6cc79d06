//! The colour of a place on the skin. The light is that of `shaders/viewport.wgsl`.

use glam::{Vec2, Vec3, Vec4};

use super::colours::{fractions, heat, joint_colour, linear};
use super::lens::Lens;
use super::model::{Model, Triangle};
use super::textures::Texture;
use crate::base::geometry::blend;
use crate::base::{JointId, PointId};
use crate::surface::{Material, Part, Pool, Posed};
use crate::weights::{Influence, row};

/// In sRGB.
const PROP: Vec3 = Vec3::new(0.56, 0.57, 0.6);
const CLAY: Vec3 = Vec3::new(0.76, 0.73, 0.7);
/// Of a part with no material, in linear light.
const NO_MATERIAL: Vec4 = Vec4::new(0.6, 0.6, 0.6, 1.0);
/// A smaller change fades into the unchanged skin.
const FAINT_CHANGE: f32 = 0.01;

#[derive(Clone, Copy)]
pub enum Look<'a> {
    Plain,
    /// With the character's materials, and its images by their numbers.
    Textured(&'a [Material], &'a [Option<Texture>]),
    /// Each joint in its own colour.
    Joints,
    /// One joint's heat map.
    Weight(JointId),
    /// A heat map of a value from 0 to 1 for each point, on plain skin where that is 0.
    Change(&'a [f32]),
}

pub struct Shader<'a> {
    posed: &'a Posed<'a>,
    model: &'a Model,
    lens: &'a Lens,
    look: Look<'a>,
    key_light: Vec3,
    joint_colours: Vec<Vec3>,
}

impl<'a> Shader<'a> {
    pub fn new(posed: &'a Posed<'a>, model: &'a Model, lens: &'a Lens, look: Look<'a>) -> Self {
        let joints = posed.surface.bindings.iter().map(|binding| binding.slot_of_joint.len()).max().unwrap_or(0);
        let joint_colours = JointId::range(joints).map(|joint| fractions(joint_colour(joint))).collect();
        Self {
            posed,
            model,
            lens,
            look,
            key_light: lens.axes * Vec3::new(-0.42, 0.56, 0.71).normalize(),
            joint_colours,
        }
    }

    pub fn has_holes(&self, triangle: &Triangle) -> bool {
        self.material(triangle).is_some_and(|material| material.alpha_cutoff > 0.0)
    }

    pub fn is_hole(&self, triangle: &Triangle, shares: Vec3) -> bool {
        self.material(triangle).is_some_and(|material| self.base_colour(triangle, shares).w < material.alpha_cutoff)
    }

    /// Skin that faces the camera has nearly its own colour. A little white on top lets dark forms read.
    pub fn light(&self, triangle: &Triangle, shares: Vec3) -> Vec3 {
        let corners = self.model.corners(triangle);
        let to_eye = (self.lens.eye - blend(corners.map(|vertex| vertex.place), shares)).normalize_or_zero();
        let normal = blend(corners.map(|vertex| vertex.normal), shares).normalize_or(to_eye);
        let normal = normal * normal.dot(to_eye).signum();
        let (facing, key) = (normal.dot(to_eye).min(1.0), normal.dot(self.key_light).max(0.0));
        let sheen = normal.dot((to_eye + self.key_light).normalize_or_zero()).max(0.0).powi(24);
        let gloss = 0.016 * key * key + 0.03 * sheen + 0.05 * (1.0 - facing).powi(3);
        self.own_colour(triangle, shares) * (0.16 + 0.4 * facing + 0.58 * key) + Vec3::new(0.8, 0.88, 1.0) * gloss
    }

    fn own_colour(&self, triangle: &Triangle, shares: Vec3) -> Vec3 {
        let (part, pool) = self.source(triangle);
        let points = triangle.corners.map(|corner| pool.points[corner as usize]);
        linear(match self.look {
            Look::Textured(..) => return self.base_colour(triangle, shares).truncate(),
            Look::Plain => CLAY,
            _ if !part.is_skinned => PROP,
            Look::Joints => {
                let tint = |joint: JointId| self.joint_colours[joint.index()];
                blend(points.map(|point| self.mixed(part, point, tint)), shares)
            }
            Look::Weight(shown) => {
                let share = |point| self.mixed(part, point, |joint| Vec3::splat(f32::from(joint == shown))).x;
                heat(Vec3::from(points.map(share)).dot(shares))
            }
            Look::Change(values) => {
                let value = Vec3::from(points.map(|point| values[point.index()])).dot(shares);
                CLAY.lerp(heat(value), (value / FAINT_CHANGE).min(1.0))
            }
        })
    }

    /// The mean of a value over the joints that move a point, by their weights.
    fn mixed(&self, part: &Part, point: PointId, value: impl Fn(JointId) -> Vec3) -> Vec3 {
        let (weights, binding) = (self.posed.weights.row(point), &self.posed.surface.bindings[part.binding]);
        let term = |entry: &Influence| Some(value(binding.shown_joint(entry.joint)?) * entry.weight);
        weights.iter().filter_map(term).sum::<Vec3>() / row::sum(weights).max(f32::MIN_POSITIVE)
    }

    fn source(&self, triangle: &Triangle) -> (&Part, &Pool) {
        let part = self.posed.surface.part(triangle.part);
        (part, &self.posed.surface.pools[part.pool])
    }

    fn material(&self, triangle: &Triangle) -> Option<&Material> {
        let Look::Textured(materials, _) = self.look else { return None };
        materials.get(self.source(triangle).0.material?)
    }

    fn base_colour(&self, triangle: &Triangle, shares: Vec3) -> Vec4 {
        let (pool, material) = (self.source(triangle).1, self.material(triangle));
        let [a, b, c] = triangle.corners.map(|corner| {
            pool.colours.get(corner as usize).map_or(Vec4::ONE, |colour| Vec4::from(colour.map(f32::from)) / 255.0)
        });
        let texel = material.and_then(|material| self.texel(triangle, material, shares));
        material.map_or(NO_MATERIAL, |material| material.colour)
            * (a * shares.x + b * shares.y + c * shares.z)
            * texel.unwrap_or(Vec4::ONE)
    }

    fn texel(&self, triangle: &Triangle, material: &Material, shares: Vec3) -> Option<Vec4> {
        let Look::Textured(_, textures) = self.look else { return None };
        let (texture, uvs) = (textures.get(material.image?)?.as_ref()?, &self.source(triangle).1.uvs);
        let uv = |corner: u32| uvs.get(corner as usize).copied().unwrap_or(Vec2::ZERO);
        let [a, b, c] = triangle.corners.map(|corner| material.image_from_uv.transform_point2(uv(corner)));
        let [p, q, r] = self.model.corners(triangle).map(|vertex| vertex.place);
        let pixels = (q - p).cross(r - p).length() * self.lens.focal_length.powi(2) / p.distance_squared(self.lens.eye);
        Some(texture.sample(a * shares.x + b * shares.y + c * shares.z, (b - a).perp_dot(c - a).abs() / pixels))
    }
}
