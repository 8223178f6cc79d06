//! The structures of `viewport.wgsl`, byte for byte.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};
use sinew::base::JointId;
use sinew::surface::{Character, Part as SurfacePart};

use crate::ui::{Picture, Shading, theme};

const NO_JOINT: u32 = u32::MAX;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Scene {
    clip_from_scene: Mat4,
    scene_from_floor: Mat4,
    eye: Vec4,
    key_light: Vec4,
    rings: [Vec4; 2],
    colours: [Vec4; 6],
    shading: u32,
    active_joint: u32,
    influences_per_point: u32,
    zero_is_black: u32,
    pixels_per_point: f32,
    twin_joint: u32,
    has_marks: u32,
    dual_quaternions: u32,
}

impl Scene {
    pub fn new(picture: &Picture) -> Self {
        let stops: &[[u8; 3]] = match picture.shading {
            Shading::ColourBlind => &theme::COLOUR_BLIND_RAMP,
            Shading::Influences => &theme::INFLUENCE_COLOURS,
            Shading::Symmetry => &theme::SYMMETRY_COLOURS,
            Shading::LayerMask => &theme::MASK_RAMP,
            Shading::Stretch => &theme::STRETCH_RAMP,
            Shading::Difference => &theme::DIFFERENCE_RAMP,
            Shading::Poke => &theme::POKE_COLOURS,
            _ => &theme::HEAT_RAMP,
        };
        Self {
            clip_from_scene: picture.clip_from_scene,
            scene_from_floor: picture.scene_from_floor.unwrap_or_default(),
            eye: picture.eye.map_or((picture.scene_from_view * Vec3::Z).extend(0.0), |eye| eye.extend(1.0)),
            key_light: (picture.scene_from_view * Vec3::new(-0.42, 0.56, 0.71).normalize()).extend(0.0),
            rings: picture.rings.map(|ring| ring.map_or(Vec4::ZERO, |ring| ring.centre.extend(ring.radius))),
            colours: std::array::from_fn(|stop| fractions(*stops.get(stop).unwrap_or(&[0; 3])).extend(1.0)),
            shading: picture.shading as u32,
            active_joint: picture.active.map_or(NO_JOINT, |joint| joint.0),
            influences_per_point: picture.limit as u32,
            zero_is_black: picture.zero_is_black.into(),
            pixels_per_point: picture.pixels_per_point,
            twin_joint: picture.twin.map_or(NO_JOINT, |joint| joint.0),
            has_marks: (picture.selection.is_some() || picture.unsure.is_some()).into(),
            dual_quaternions: picture.dual_quaternions.into(),
        }
    }
}

fn fractions(colour: [u8; 3]) -> Vec3 {
    Vec3::from(colour.map(f32::from)) / 255.0
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Slot {
    rows: [Vec4; 3],
    rotation: Vec4,
    colour: Vec3,
    joint: u32,
}

impl Slot {
    pub fn new(matrix: &Affine3A, joint: Option<JointId>) -> Self {
        let [red, green, blue, _] = joint.map_or(egui::Color32::BLACK, theme::joint_colour).to_array();
        let rows = [0, 1, 2].map(|row| Mat4::from(*matrix).row(row));
        let rotation = Vec4::from(matrix.to_scale_rotation_translation().1).normalize_or(Vec4::W);
        Self { rows, rotation, colour: fractions([red, green, blue]), joint: joint.map_or(NO_JOINT, |joint| joint.0) }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Part {
    colour: Vec4,
    image_from_uv: [Vec4; 2],
    first_slot: u32,
    slot_table: u32,
    morph_shift: i32,
    is_skinned: u32,
    alpha_cutoff: f32,
    padding: [u32; 3],
}

impl Part {
    pub fn new(character: &Character, part: &SurfacePart, slot_table: usize) -> Self {
        let material = part.material.map(|material| &character.materials[material]);
        let image_from_uv = glam::Mat3::from(material.map(|material| material.image_from_uv).unwrap_or_default());
        Self {
            colour: material.map_or(Vec4::new(0.6, 0.6, 0.6, 1.0), |material| material.colour),
            image_from_uv: [0, 1].map(|row| image_from_uv.row(row).extend(0.0)),
            first_slot: character.surface.bindings[part.binding].first_slot as u32,
            slot_table: slot_table as u32,
            morph_shift: part.morph_shift,
            is_skinned: part.is_skinned.into(),
            alpha_cutoff: material.map_or(0.0, |material| material.alpha_cutoff),
            padding: [0; 3],
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct MorphOffset {
    pub offset: Vec3,
    pub channel: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: glam::Vec2,
    pub colour: [u8; 4],
    pub point: u32,
    pub morphs: [u32; 2],
}

impl Vertex {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 4 => Uint32, 5 => Uint32x2],
    };
}
