//! Builds small glTF files.

use glam::{Mat4, Vec3};
use serde_json::{Value, json};
use sinew::document::Document;

use super::glb::{Glb, width};

pub const U8: u32 = 5121;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

/// A name, the parent's place in the list, and a position in the scene.
pub type Joint<'a> = (&'a str, Option<usize>, [f32; 3]);

#[derive(Clone)]
pub struct Model {
    pub json: Value,
    pub binary: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

/// A sheet over x from −1 to 1 and y from 0 to 1, with all its diagonals leaning one way.
pub fn grid(columns: u32, rows: u32) -> Mesh {
    let place = |x: u32, y: u32| [(2.0 * x as f32 - columns as f32) / columns as f32, y as f32 / rows as f32, 0.0];
    let cells = (0..rows).flat_map(|y| (0..columns).map(move |x| y * (columns + 1) + x));
    Mesh {
        positions: (0..=rows).flat_map(|y| (0..=columns).map(move |x| place(x, y))).collect(),
        triangles: cells
            .flat_map(|at| [[at, at + 1, at + columns + 2], [at, at + columns + 2, at + columns + 1]])
            .collect(),
    }
}

/// A sheet on the chain of joints A, B and C.
pub fn abc(mesh: &Mesh, weights: impl FnMut([f32; 3]) -> Vec<f32>) -> Model {
    let mut model =
        Model::new(&[("A", None, [-1.0, 0.5, 0.0]), ("B", Some(0), [0.0, 0.5, 0.0]), ("C", Some(1), [0.6, 0.5, 0.0])]);
    model.add_part("Sheet", mesh, weights);
    model
}

/// Weights that run evenly across a [`grid`], from the first joint to the second.
pub fn ramp([x, ..]: [f32; 3]) -> Vec<f32> {
    vec![(1.0 - x) / 2.0, (1.0 + x) / 2.0]
}

impl Mesh {
    pub fn joined(mut self, other: &Self) -> Self {
        let first = self.positions.len() as u32;
        self.positions.extend(&other.positions);
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|vertex| first + vertex)));
        self
    }

    pub fn moved(&self, to: impl Fn([f32; 3]) -> [f32; 3]) -> Self {
        Self { positions: self.positions.iter().copied().map(to).collect(), triangles: self.triangles.clone() }
    }

    /// Every triangle with vertices of its own: a seam along each edge.
    pub fn split(&self) -> Self {
        Self {
            positions: self.triangles.iter().flatten().map(|&vertex| self.positions[vertex as usize]).collect(),
            triangles: (0..self.triangles.len() as u32)
                .map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner))
                .collect(),
        }
    }
}

/// For a file with one buffer, which can then grow.
impl From<Glb> for Model {
    fn from(Glb { mut json, binary }: Glb) -> Self {
        json.as_object_mut().unwrap().remove("buffers");
        Self { json, binary }
    }
}

impl Model {
    pub fn parse(bytes: &[u8]) -> Self {
        Glb::parse(bytes).into()
    }

    /// The joints are nodes 0 and up, and make skin 0.
    pub fn new(joints: &[Joint]) -> Self {
        let mut model = Self {
            json: json!({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}),
            binary: Vec::new(),
        };
        for &(name, parent, position) in joints {
            let offset = Vec3::from(position) - parent.map_or(Vec3::ZERO, |parent| joints[parent].2.into());
            model.add_node(json!({"name": name, "translation": offset}), parent);
        }
        let matrices: Vec<f32> =
            joints.iter().flat_map(|joint| Mat4::from_translation(-Vec3::from(joint.2)).to_cols_array()).collect();
        let matrices = model.accessor(&matrices, "MAT4", F32);
        model.push("skins", json!({"joints": (0..joints.len()).collect::<Vec<_>>(), "inverseBindMatrices": matrices}));
        model
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    pub fn add_node(&mut self, node: Value, parent: Option<usize>) -> usize {
        let index = self.push("nodes", node);
        match parent {
            Some(parent) => append(&mut self.json["nodes"][parent]["children"], index.into()),
            None => append(&mut self.json["scenes"][0]["nodes"], index.into()),
        };
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, numbers: &[f32], shape: &str, component: u32) -> usize {
        let encode = |&number: &f32| match component {
            U8 => vec![number as u8],
            U16 => (number as u16).to_le_bytes().to_vec(),
            _ => number.to_le_bytes().to_vec(),
        };
        let width = width(shape);
        let view = self.view(&numbers.iter().flat_map(encode).collect::<Vec<u8>>());
        let mut accessor =
            json!({"bufferView": view, "componentType": component, "count": numbers.len() / width, "type": shape});
        if component == F32 && (width == 1 || width == 3) {
            let bound = |pick: fn(f32, f32) -> f32| {
                (0..width)
                    .map(|column| numbers.iter().copied().skip(column).step_by(width).reduce(pick))
                    .collect::<Vec<_>>()
            };
            (accessor["min"], accessor["max"]) = (json!(bound(f32::min)), json!(bound(f32::max)));
        }
        self.push("accessors", accessor)
    }

    /// Adds a mesh under skin 0. `weights` gives a vertex's weight for each slot of the skin.
    pub fn add_part(&mut self, name: &str, mesh: &Mesh, mut weights: impl FnMut([f32; 3]) -> Vec<f32>) -> usize {
        let entries =
            |&position| (0..).map(|slot| slot as f32).zip(weights(position)).filter(|entry| entry.1 != 0.0).collect();
        let rows: Vec<Vec<(f32, f32)>> = mesh.positions.iter().map(entries).collect();
        let mut attributes = json!({"POSITION": self.accessor(mesh.positions.as_flattened(), "VEC3", F32)});
        for set in 0..rows.iter().map(Vec::len).max().unwrap().div_ceil(4) {
            let four = rows
                .iter()
                .flat_map(|row| (4 * set..4 * set + 4).map(|place| row.get(place).copied().unwrap_or_default()));
            let (slots, weights): (Vec<f32>, Vec<f32>) = four.unzip();
            let slot_type = if slots.iter().all(|&slot| slot < 256.0) { U8 } else { U16 };
            attributes[format!("JOINTS_{set}")] = self.accessor(&slots, "VEC4", slot_type).into();
            attributes[format!("WEIGHTS_{set}")] = self.accessor(&weights, "VEC4", F32).into();
        }
        let indices: Vec<f32> = mesh.triangles.iter().flatten().map(|&vertex| vertex as f32).collect();
        let indices = self.accessor(&indices, "SCALAR", U16);
        let mesh =
            self.push("meshes", json!({"name": name, "primitives": [{"attributes": attributes, "indices": indices}]}));
        self.add_node(json!({"name": name, "mesh": mesh, "skin": 0}), None)
    }

    pub fn primitive(&mut self, mesh: usize) -> &mut Value {
        &mut self.json["meshes"][mesh]["primitives"][0]
    }

    pub fn attribute_accessor(&mut self, mesh: usize, name: &str) -> &mut Value {
        let index = self.primitive(mesh)["attributes"][name].as_u64().unwrap() as usize;
        &mut self.json["accessors"][index]
    }

    /// Adds a clip of one linear channel, with keys at 0 and 1 second.
    pub fn add_clip(&mut self, name: &str, node: usize, path: &str, shape: &str, values: &[f32]) {
        let sampler =
            json!({"input": self.accessor(&[0.0, 1.0], "SCALAR", F32), "output": self.accessor(values, shape, F32)});
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        self.push("animations", json!({"name": name, "samplers": [sampler], "channels": [channel]}));
    }

    /// Adds a clip in which node 1 makes half a turn about Y.
    pub fn add_wave(&mut self, name: &str) {
        self.add_clip(name, 1, "rotation", "VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0]);
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json.get("buffers").is_none() {
            json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        }
        sinew::gltf::container::assemble(json.to_string().as_bytes(), &self.binary)
    }

    #[track_caller]
    pub fn open(&self) -> Document {
        Document::from_bytes(self.glb()).unwrap()
    }
}

fn append(list: &mut Value, item: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let items = list.as_array_mut().unwrap();
    items.push(item);
    items.len() - 1
}
