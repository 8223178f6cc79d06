//! Denser copies of a character: its nodes and clips, and its skin at the bind pose with each triangle cut in
//! four again and again.

use std::path::Path;

use anyhow::{Result, ensure};
use glam::{Affine3A, Mat4, Vec3};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use sinew::base::{Bounds, JointId};
use sinew::document::Document;
use sinew::weights::{Row, row};

#[derive(Clone)]
struct Joint {
    node: usize,
    scene_from_joint: Affine3A,
}

/// Vertices are the file's own, so seams stay split.
#[derive(Clone)]
pub struct Dense {
    json: Value,
    binary: Vec<u8>,
    joints: Vec<Joint>,
    positions: Vec<Vec3>,
    rows: Vec<Row>,
    triangles: Vec<[u32; 3]>,
}

impl Dense {
    pub fn of(path: Option<&Path>) -> Result<Self> {
        let document = path.map_or_else(Document::sample, Document::open)?;
        let (character, surface) = (document.character(), &document.character().surface);
        ensure!(character.has_skin(), "the character has no skin");
        let joints = character.skeleton.joints.iter().map(|joint| Joint {
            node: joint.node.index(),
            scene_from_joint: character.bind.scene_from_node[joint.node.index()],
        });
        ensure!(!document.subject().source.is_compressed(), "the character is compressed");
        let bytes = document.snapshot().to_glb()?;
        let layout = sinew::gltf::container::layout(&bytes)?;
        let (mut json, binary): (Value, _) =
            (serde_json::from_slice(&bytes[layout.json])?, bytes[layout.binary.unwrap_or(0..0)].to_vec());
        for node in list(&mut json["nodes"]).iter_mut().filter_map(Value::as_object_mut) {
            node.retain(|key, _| !["mesh", "skin", "weights"].contains(&key.as_str()));
        }
        for clip in json.get_mut("animations").into_iter().flat_map(list) {
            list(&mut clip["channels"]).retain(|channel| channel["target"]["path"] != "weights");
        }
        for joint in &character.skeleton.joints {
            json["nodes"][joint.node.index()]["name"] = joint.name.as_str().into();
        }
        let mut dense = Self {
            json,
            binary,
            joints: joints.collect(),
            positions: Vec::new(),
            rows: Vec::new(),
            triangles: Vec::new(),
        };
        let mut starts = FxHashMap::default();
        for part in surface.parts.iter().filter(|part| part.is_skinned) {
            let start = *starts.entry(part.pool).or_insert_with(|| {
                let (start, points) = (dense.positions.len() as u32, &surface.pools[part.pool].points);
                dense.positions.extend(points.iter().map(|&point| surface.position(point)));
                dense.rows.extend(points.iter().map(|&point| row::normalized(document.weights().row(point))));
                start
            });
            dense.triangles.extend(part.indices.iter().map(|corners| corners.map(|vertex| start + vertex)));
        }
        Ok(dense)
    }

    pub fn vertices(&self) -> usize {
        self.positions.len()
    }

    pub fn joints(&self) -> usize {
        self.joints.len()
    }

    pub fn subdivide_to(&mut self, vertices: usize) {
        while self.vertices() < vertices {
            let mut middles = FxHashMap::default();
            for [a, b, c] in std::mem::take(&mut self.triangles) {
                let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(|[from, to]| {
                    *middles.entry([from.min(to), from.max(to)]).or_insert_with(|| self.add_middle([from, to]))
                });
                self.triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
            }
        }
    }

    fn add_middle(&mut self, ends: [u32; 2]) -> u32 {
        let [from, to] = ends.map(|end| end as usize);
        self.positions.push(self.positions[from].midpoint(self.positions[to]));
        self.rows.push(row::mean([from, to].map(|end| (self.rows[end].as_slice(), 0.5))));
        self.positions.len() as u32 - 1
    }

    /// Gives the joints children in their own places, which take over their weight in level bands.
    pub fn with_joints(mut self, count: usize) -> Self {
        let own = self.joints.len();
        for joint in own..count {
            let Joint { node, scene_from_joint } = self.joints[joint % own];
            let name = format!("band{}_{}", joint / own, self.json["nodes"][node]["name"].as_str().unwrap_or_default());
            let child = push(&mut self.json["nodes"], json!({"name": name}));
            push(&mut self.json["nodes"][node]["children"], child.into());
            self.joints.push(Joint { node: child, scene_from_joint });
        }
        let (bounds, all) = (Bounds::of(self.positions.iter().copied()), self.joints.len());
        for (weights, place) in self.rows.iter_mut().zip(&self.positions) {
            let band = ((place.y - bounds.min.y) / bounds.diagonal() * 40.0) as usize;
            let banded =
                |joint: JointId| JointId::new(joint.index() + own * (band % (all - joint.index()).div_ceil(own)));
            *weights = row::of(weights.iter().map(|entry| (banded(entry.joint), entry.weight)));
        }
        self
    }

    pub fn glb(&self) -> Vec<u8> {
        let (mut slots, mut weights) = (Vec::<u16>::new(), Vec::<f32>::new());
        for own in &self.rows {
            let largest = row::normalized(&row::ranked(own)[..own.len().min(4)]);
            slots.extend((0..4).map(|place| largest.get(place).map_or(0, |entry| entry.joint.0 as u16)));
            weights.extend((0..4).map(|place| largest.get(place).map_or(0.0, |entry| entry.weight)));
        }
        let binds: Vec<Mat4> = self.joints.iter().map(|joint| joint.scene_from_joint.inverse().into()).collect();
        let data: [(&[u8], u32, &str, usize); 5] = [
            (bytemuck::cast_slice(&self.positions), 5126, "VEC3", self.vertices()),
            (bytemuck::cast_slice(&slots), 5123, "VEC4", self.vertices()),
            (bytemuck::cast_slice(&weights), 5126, "VEC4", self.vertices()),
            (bytemuck::cast_slice(&self.triangles), 5125, "SCALAR", 3 * self.triangles.len()),
            (bytemuck::cast_slice(&binds), 5126, "MAT4", binds.len()),
        ];
        let (mut json, mut binary) = (self.json.clone(), self.binary.clone());
        let [positions, slots, weights, indices, binds] = data.map(|(bytes, component, shape, count)| {
            binary.resize(binary.len().next_multiple_of(4), 0);
            let view = json!({"buffer": 0, "byteOffset": binary.len(), "byteLength": bytes.len()});
            binary.extend(bytes);
            let view = push(&mut json["bufferViews"], view);
            push(
                &mut json["accessors"],
                json!({"bufferView": view, "componentType": component, "type": shape, "count": count}),
            )
        });
        let bounds = Bounds::of(self.positions.iter().copied());
        json["accessors"][positions]["min"] = json!(bounds.min);
        json["accessors"][positions]["max"] = json!(bounds.max);
        let attributes = json!({"POSITION": positions, "JOINTS_0": slots, "WEIGHTS_0": weights});
        json["meshes"] = json!([{"primitives": [{"attributes": attributes, "indices": indices}]}]);
        let joints: Vec<usize> = self.joints.iter().map(|joint| joint.node).collect();
        json["skins"] = json!([{"joints": joints, "inverseBindMatrices": binds}]);
        json["buffers"] = json!([{"byteLength": binary.len()}]);
        let (body, scene) =
            (push(&mut json["nodes"], json!({"mesh": 0, "skin": 0})), json["scene"].as_u64().unwrap_or(0));
        push(&mut json["scenes"][scene as usize]["nodes"], body.into());
        sinew::gltf::container::assemble(json.to_string().as_bytes(), &binary)
    }
}

fn list(value: &mut Value) -> &mut Vec<Value> {
    if !value.is_array() {
        *value = json!([]);
    }
    value.as_array_mut().expect("it was made one")
}

/// Gives the item's number.
fn push(to: &mut Value, item: Value) -> usize {
    list(to).push(item);
    list(to).len() - 1
}
