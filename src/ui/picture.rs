//! What the viewport should show this frame. Everything large in it is shared, not copied.

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use sinew::base::JointId;
use sinew::document::{Document, Subject};
use sinew::layers::Layer;
use sinew::surface::{PartState, Stance};
use sinew::weights::{Field, WeightTable};

use super::camera::Camera;
use super::{Shading, Texture};

#[derive(Clone)]
pub struct Picture {
    pub subject: Arc<Subject>,
    pub weights: WeightTable,
    /// What the difference is taken against.
    pub compared: WeightTable,
    /// The points that other pieces cover at the bind pose, once they are known.
    pub covered: Option<Field>,
    /// The active one.
    pub layer: Arc<Layer>,
    pub selection: Option<Field>,
    pub hidden: Option<Field>,
    pub unsure: Option<Field>,
    /// No row is longer than this.
    pub limit: usize,
    pub stance: Arc<Stance>,
    pub parts: Vec<PartState>,
    pub textures: Option<Arc<[Option<Texture>]>>,
    /// In pixels of the window.
    pub area: egui::Rect,
    pub pixels_per_point: f32,
    pub clip_from_scene: Mat4,
    pub scene_from_view: Quat,
    /// None for an orthographic view.
    pub eye: Option<Vec3>,
    /// Carries the square from −1 to 1 in X and Z onto the floor.
    pub scene_from_floor: Option<Mat4>,
    pub active: Option<JointId>,
    /// The joint on the other side, while strokes are mirrored onto it.
    pub twin: Option<JointId>,
    pub shading: Shading,
    pub zero_is_black: bool,
    pub dual_quaternions: bool,
    pub wireframe: bool,
    /// The brush, and its mirror image.
    pub rings: [Option<Ring>; 2],
}

impl Picture {
    /// The document's form alone, as it is posed.
    pub(super) fn plain(document: &Document, camera: &Camera, pixels_per_point: f32) -> Self {
        Self {
            subject: document.subject().clone(),
            weights: document.weights().clone(),
            compared: document.weights().clone(),
            covered: None,
            layer: document.layers().layers()[document.layers().active()].clone(),
            selection: None,
            hidden: document.hidden().cloned(),
            unsure: None,
            limit: document.options().max_influences,
            stance: document.stance().clone(),
            parts: document.part_states().to_vec(),
            textures: None,
            area: camera.area * pixels_per_point,
            pixels_per_point,
            clip_from_scene: camera.clip_from_view() * camera.view_from_scene(),
            scene_from_view: camera.rotation,
            eye: camera.view().eye,
            scene_from_floor: None,
            active: None,
            twin: None,
            shading: Shading::Plain,
            zero_is_black: false,
            dual_quaternions: false,
            wireframe: false,
            rings: [None; 2],
        }
    }
}

/// Drawn where a ball cuts the surface.
#[derive(Clone, Copy, Debug)]
pub struct Ring {
    pub centre: Vec3,
    pub radius: f32,
}
