//! Reads each material's base colour. A member of the wrong shape only makes it plainer.

use glam::{Affine2, Vec2, Vec4};
use serde::Deserialize;
use serde_json::Value;

use super::schema::{self, Root};
use crate::base::names;
use crate::surface::Material;

pub fn materials(root: &Root) -> Vec<Material> {
    let names = names::unique("material", root.materials.iter().map(|material| material.name.clone()).enumerate());
    root.materials.iter().zip(names).map(|(given, name)| material(root, given, name)).collect()
}

fn material(root: &Root, material: &schema::Material, name: String) -> Material {
    let (colour, texture) = base_colour(material);
    let transform = transform_of(texture);
    let pair = |name: &str| Vec2::deserialize(&transform[name]).ok();
    let turn = transform["rotation"].as_f64().unwrap_or(0.0) as f32;
    Material {
        name,
        colour: Vec4::deserialize(colour).unwrap_or(Vec4::ONE),
        image: texture["index"].as_u64().and_then(|texture| image_of(root.textures.get(texture as usize)?)),
        image_from_uv: Affine2::from_scale_angle_translation(
            pair("scale").unwrap_or(Vec2::ONE),
            -turn,
            pair("offset").unwrap_or(Vec2::ZERO),
        ),
        alpha_cutoff: match material.alpha_mode.as_deref() {
            Some("MASK") => material.alpha_cutoff.unwrap_or(0.5),
            Some("BLEND") => 0.3,
            _ => 0.0,
        },
    }
}

/// Which `TEXCOORD_n` the base colour uses. A texture transform may name another than its texture does.
pub fn uv_set(material: &schema::Material) -> u64 {
    let texture = base_colour(material).1;
    transform_of(texture)["texCoord"].as_u64().or(texture["texCoord"].as_u64()).unwrap_or(0)
}

fn transform_of(texture: &Value) -> &Value {
    &texture["extensions"]["KHR_texture_transform"]
}

fn base_colour(material: &schema::Material) -> (&Value, &Value) {
    let (metal, gloss) =
        (&material.pbr_metallic_roughness, &material.extensions["KHR_materials_pbrSpecularGlossiness"]);
    match gloss.is_object() {
        true => (&gloss["diffuseFactor"], &gloss["diffuseTexture"]),
        false => (&metal["baseColorFactor"], &metal["baseColorTexture"]),
    }
}

fn image_of(texture: &schema::Texture) -> Option<usize> {
    let webp = || texture.extensions["EXT_texture_webp"]["source"].as_u64().map(|image| image as usize);
    texture.source.map(|image| image.0).or_else(webp)
}
