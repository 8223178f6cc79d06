//! The members of a glTF document that sinew reads. All others stay as text in the source.
//!
//! These types accept any extension and leave indices unchecked, so that a file is refused only
//! for what is really used, and with the name of the element at fault.

use indexmap::IndexMap;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::base::{Error, Result};

pub const DRACO: &str = "KHR_draco_mesh_compression";
pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub const ARRAY_BUFFER: usize = 34962;
pub const ELEMENT_ARRAY_BUFFER: usize = 34963;

/// Looks up an index that the file gave.
pub fn item<'a, T>(items: &'a [T], kind: &str, index: usize) -> Result<&'a T> {
    items.get(index).ok_or_else(|| Error::invalid(format!("there is no {kind} {index}: the file has {}", items.len())))
}

/// An element as messages name it: by its name, or else its number.
pub fn label(kind: &str, index: usize, name: &Option<String>) -> String {
    match name.as_deref() {
        None | Some("") => format!("{kind} {index}"),
        Some(name) => format!("{kind} '{name}'"),
    }
}

pub fn is_skinning(attribute: &str) -> bool {
    attribute.starts_with("JOINTS_") || attribute.starts_with("WEIGHTS_")
}

/// An index or a size. JSON has one kind of number, so `2.0` is as good as `2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Whole(pub usize);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        if number < 0.0 || number.fract() != 0.0 {
            return Err(serde::de::Error::custom(format!("{number} is not a whole number of 0 or more")));
        }
        Ok(Self(number as usize))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    pub accessors: Vec<Accessor>,
    pub animations: Vec<Animation>,
    pub buffers: Vec<Buffer>,
    pub buffer_views: Vec<View>,
    pub extensions_used: Vec<String>,
    pub extensions_required: Vec<String>,
    pub images: Vec<Image>,
    pub materials: Vec<Material>,
    pub meshes: Vec<Mesh>,
    pub nodes: Vec<Node>,
    pub scene: Option<Whole>,
    pub scenes: Vec<Scene>,
    pub skins: Vec<Skin>,
    pub textures: Vec<Texture>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<Whole>,
    #[serde(default)]
    pub byte_offset: Whole,
    pub component_type: Whole,
    #[serde(default)]
    pub normalized: bool,
    pub count: Whole,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
    pub min: Option<IgnoredAny>,
    pub max: Option<IgnoredAny>,
}

#[derive(Debug, Deserialize)]
pub struct Sparse {
    pub count: Whole,
    pub indices: SparseData,
    pub values: SparseData,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseData {
    pub buffer_view: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    #[serde(default)]
    pub component_type: Whole,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Buffer {
    pub uri: Option<String>,
    pub byte_length: Whole,
    #[serde(default)]
    pub extensions: Value,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Option<Whole>,
    #[serde(default)]
    pub extensions: ViewExtensions,
}

#[derive(Debug, Default, Deserialize)]
pub struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression")]
    vendor: Option<MeshoptView>,
    #[serde(rename = "KHR_meshopt_compression")]
    khronos: Option<MeshoptView>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MeshoptView {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Whole,
    pub count: Whole,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct Animation {
    pub name: Option<String>,
    #[serde(default)]
    pub channels: Vec<Channel>,
    #[serde(default)]
    pub samplers: Vec<Sampler>,
    #[serde(default)]
    pub extras: Value,
}

#[derive(Debug, Deserialize)]
pub struct Channel {
    pub sampler: Whole,
    pub target: ChannelTarget,
}

#[derive(Debug, Deserialize)]
pub struct ChannelTarget {
    pub node: Option<Whole>,
    pub path: String,
}

#[derive(Debug, Deserialize)]
pub struct Sampler {
    pub input: Whole,
    pub output: Whole,
    pub interpolation: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub uri: Option<String>,
    pub buffer_view: Option<Whole>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Material {
    pub name: Option<String>,
    pub pbr_metallic_roughness: Value,
    pub alpha_mode: Option<String>,
    pub alpha_cutoff: Option<f32>,
    pub extensions: Value,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Texture {
    pub source: Option<Whole>,
    pub extensions: Value,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f32>,
    pub extras: Value,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: IndexMap<String, Whole>,
    pub indices: Option<Whole>,
    pub material: Option<Whole>,
    pub mode: Option<Whole>,
    pub targets: Vec<IndexMap<String, Whole>>,
    pub extensions: PrimitiveExtensions,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<DracoPrimitive>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DracoPrimitive {
    pub buffer_view: Whole,
    /// Each attribute's number within the stream.
    pub attributes: IndexMap<String, Whole>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<Whole>,
    pub mesh: Option<Whole>,
    pub skin: Option<Whole>,
    pub matrix: Option<[f32; 16]>,
    pub translation: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    pub extras: Value,
    pub weights: Vec<f32>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub nodes: Vec<Whole>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    pub name: Option<String>,
    pub joints: Vec<Whole>,
    pub inverse_bind_matrices: Option<Whole>,
    pub skeleton: Option<Whole>,
}

impl Buffer {
    /// Whether only readers without meshopt need it.
    pub fn is_fallback(&self) -> bool {
        MESHOPT.iter().any(|name| self.extensions[name]["fallback"] == true)
    }
}

impl View {
    /// The extension that compresses it, and how.
    pub fn packing(&self) -> Option<(&'static str, &MeshoptView)> {
        let packings = [&self.extensions.vendor, &self.extensions.khronos];
        MESHOPT.into_iter().zip(packings).find_map(|(name, packing)| Some((name, packing.as_ref()?)))
    }
}

impl Mesh {
    pub fn morph_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0)
    }
}

impl Primitive {
    pub fn attribute(&self, name: &str) -> Option<usize> {
        self.attributes.get(name).map(|index| index.0)
    }

    /// Equal for primitives that have the same vertices.
    pub fn vertex_key(&self) -> impl Eq + std::hash::Hash + use<> {
        let mut attributes: Vec<_> = self.attributes.iter().map(|(name, index)| (name.clone(), index.0)).collect();
        attributes.sort();
        (attributes, self.targets.iter().map(|target| target.get("POSITION").copied()).collect::<Vec<_>>())
    }

    /// The accessors of each `JOINTS_n` and `WEIGHTS_n`.
    pub fn weight_sets(&self) -> Result<Vec<[usize; 2]>> {
        let names = |set: usize| [format!("JOINTS_{set}"), format!("WEIGHTS_{set}")];
        let sets = self.attributes.keys().filter(|name| is_skinning(name)).count().div_ceil(2);
        let find = |name: &String| {
            self.attribute(name).ok_or_else(|| Error::invalid(format!("it has skinning attributes, but no {name}")))
        };
        (0..sets).map(names).map(|[joints, weights]| Ok([find(&joints)?, find(&weights)?])).collect()
    }
}
