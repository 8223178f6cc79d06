//! Denser copies of a character: its skin at the bind pose, with each triangle cut in four again and again.

use std::path::Path;

use anyhow::{Result, ensure};
use glam::{Affine3A, Mat4, Vec3};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use sinew::base::JointId;
use sinew::document::Document;
use sinew::weights::{Row, row};

struct Joint {
    name: String,
    parent: Option<usize>,
    scene_from_joint: Affine3A,
}

/// Vertices are the file's own, so seams stay split.
pub struct Dense {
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
            name: joint.name.clone(),
            parent: joint.parent.map(JointId::index),
            scene_from_joint: character.bind.scene_from_node[joint.node.index()],
        });
        let mut dense =
            Self { joints: joints.collect(), positions: Vec::new(), rows: Vec::new(), triangles: Vec::new() };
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
    pub fn split_joints_to(&mut self, count: usize) {
        let own = self.joints.len();
        for joint in own..count {
            let (name, scene_from_joint) = (&self.joints[joint % own].name, self.joints[joint % own].scene_from_joint);
            self.joints.push(Joint {
                name: format!("band{}_{name}", joint / own),
                parent: Some(joint % own),
                scene_from_joint,
            });
        }
        let (bounds, all) = (sinew::base::Bounds::of(self.positions.iter().copied()), self.joints.len());
        for (weights, place) in self.rows.iter_mut().zip(&self.positions) {
            let band = ((place.y - bounds.min.y) / bounds.diagonal() * 40.0) as usize;
            let banded =
                |joint: JointId| JointId::new(joint.index() + own * (band % (all - joint.index()).div_ceil(own)));
            *weights = row::of(weights.iter().map(|entry| (banded(entry.joint), entry.weight)));
        }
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
        let (mut binary, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
        for (bytes, component, shape, count) in data {
            accessors
                .push(json!({"bufferView": views.len(), "componentType": component, "type": shape, "count": count}));
            views.push(json!({"buffer": 0, "byteOffset": binary.len(), "byteLength": bytes.len()}));
            binary.extend(bytes);
        }
        let bounds = sinew::base::Bounds::of(self.positions.iter().copied());
        (accessors[0]["min"], accessors[0]["max"]) = (json!(bounds.min), json!(bounds.max));
        let count = self.joints.len();
        let mut nodes: Vec<Value> = (0..count).map(|joint| self.node(joint)).collect();
        nodes.extend([json!({"name": "Rig", "children": self.children(None)}), json!({"mesh": 0, "skin": 0})]);
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [count, count + 1]}],
            "nodes": nodes,
            "skins": [{"joints": Vec::from_iter(0..count), "inverseBindMatrices": 4}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "indices": 3}]}],
            "accessors": accessors,
            "bufferViews": views,
            "buffers": [{"byteLength": binary.len()}],
        });
        sinew::gltf::container::assemble(json.to_string().as_bytes(), &binary)
    }

    fn children(&self, parent: Option<usize>) -> Vec<usize> {
        (0..self.joints.len()).filter(|&joint| self.joints[joint].parent == parent).collect()
    }

    fn node(&self, number: usize) -> Value {
        let joint = &self.joints[number];
        let above = joint.parent.map_or(Affine3A::IDENTITY, |parent| self.joints[parent].scene_from_joint);
        let (scale, rotation, translation) = (above.inverse() * joint.scene_from_joint).to_scale_rotation_translation();
        let mut node = json!({"name": joint.name, "scale": scale, "rotation": rotation, "translation": translation});
        if let children @ [_, ..] = &self.children(Some(number))[..] {
            node["children"] = children.into();
        }
        node
    }
}
