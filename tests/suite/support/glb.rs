//! A reader for plain GLB files that shares no code with sinew, so that it can judge sinew's.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

#[derive(Clone)]
pub struct Glb {
    pub json: Value,
    pub binary: Vec<u8>,
}

/// A vertex's weights by node.
pub type Weights = BTreeMap<usize, f64>;

pub fn width(shape: &str) -> usize {
    [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)]
        .into_iter()
        .find(|known| known.0 == shape)
        .unwrap()
        .1
}

pub fn component_bytes(component: &Value) -> usize {
    [1, 1, 2, 2, 0, 4, 4][index(component) - 5120]
}

pub fn index(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

impl Glb {
    pub fn parse(bytes: &[u8]) -> Self {
        let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self { json: serde_json::from_slice(&bytes[20..end]).unwrap(), binary: bytes[end + 8..].to_vec() }
    }

    pub fn read(path: &std::path::Path) -> Self {
        Self::parse(&std::fs::read(path).unwrap())
    }

    fn elements(&self, source: &Value, component: &Value, count: usize, width: usize) -> Vec<Vec<f64>> {
        let view = &self.json["bufferViews"][index(&source["bufferView"])];
        let size = component_bytes(component);
        let stride = view["byteStride"].as_u64().map_or(size * width, |stride| stride as usize);
        let number = |at: usize| {
            let mut word = [0; 4];
            word[..size].copy_from_slice(&self.binary[at..at + size]);
            if index(component) == 5126 { f32::from_le_bytes(word).into() } else { u32::from_le_bytes(word).into() }
        };
        let start = index(&view["byteOffset"]) + index(&source["byteOffset"]);
        (0..count)
            .map(|element| (0..width).map(|column| number(start + element * stride + column * size)).collect())
            .collect()
    }

    /// An accessor's elements as stored.
    pub fn stored(&self, accessor: &Value) -> Vec<Vec<f64>> {
        let accessor = &self.json["accessors"][index(accessor)];
        let (component, count, width) =
            (&accessor["componentType"], index(&accessor["count"]), width(accessor["type"].as_str().unwrap()));
        let mut elements = accessor
            .get("bufferView")
            .map_or(vec![vec![0.0; width]; count], |_| self.elements(accessor, component, count, width));
        if let Some(sparse) = accessor.get("sparse") {
            let places =
                self.elements(&sparse["indices"], &sparse["indices"]["componentType"], index(&sparse["count"]), 1);
            for (place, value) in places.iter().zip(self.elements(&sparse["values"], component, places.len(), width)) {
                elements[place[0] as usize] = value;
            }
        }
        elements
    }

    pub fn attributes(&self, mesh: usize) -> &Value {
        &self.json["meshes"][mesh]["primitives"][0]["attributes"]
    }

    /// The weights of the first primitive of a mesh.
    pub fn weights(&self, mesh: usize) -> Vec<Weights> {
        self.weights_of(mesh, self.attributes(mesh))
    }

    fn weights_of(&self, mesh: usize, attributes: &Value) -> Vec<Weights> {
        let node = items(&self.json["nodes"]).find(|node| node["mesh"] == mesh && node.get("skin").is_some()).unwrap();
        let joints = &self.json["skins"][index(&node["skin"])]["joints"];
        let mut rows = vec![Weights::new(); self.stored(&attributes["POSITION"]).len()];
        for (slots, weights) in
            (0..).map_while(|set| attributes.get(format!("JOINTS_{set}")).zip(attributes.get(format!("WEIGHTS_{set}"))))
        {
            let unit = [0.0, 255.0, 0.0, 65535.0, 0.0, 0.0, 1.0]
                [index(&self.json["accessors"][index(weights)]["componentType"]) - 5120];
            for ((row, slots), weights) in rows.iter_mut().zip(self.stored(slots)).zip(self.stored(weights)) {
                for (slot, weight) in slots.into_iter().zip(weights).filter(|entry| entry.1 > 0.0) {
                    *row.entry(index(&joints[slot as usize])).or_default() += weight / unit;
                }
            }
        }
        rows
    }

    /// Every skinned vertex of the file: its position followed by its morph offsets, and its weights.
    pub fn skinned_vertices(&self) -> Vec<(Vec<f64>, Weights)> {
        let mut vertices = Vec::new();
        for (mesh, entry) in items(&self.json["meshes"]).enumerate() {
            for primitive in
                items(&entry["primitives"]).filter(|primitive| primitive["attributes"].get("JOINTS_0").is_some())
            {
                let mut places = self.stored(&primitive["attributes"]["POSITION"]);
                for offsets in items(&primitive["targets"]).filter_map(|target| target.get("POSITION")) {
                    let moved = places.iter_mut().zip(self.stored(offsets)).filter(|(_, offset)| offset != &[0.0; 3]);
                    moved.for_each(|(place, offset)| place.extend(offset));
                }
                vertices.extend(places.into_iter().zip(self.weights_of(mesh, &primitive["attributes"])));
            }
        }
        vertices
    }

    /// The file with other weights. `change` gets each skinned vertex's number, position and weights.
    pub fn with_weights(&self, mut change: impl FnMut(usize, [f64; 3], &mut Weights)) -> Vec<u8> {
        let mut binary = self.binary.clone();
        for (mesh, entry) in items(&self.json["meshes"]).enumerate() {
            let Some(node) = items(&self.json["nodes"]).find(|node| node["mesh"] == mesh && node.get("skin").is_some())
            else {
                continue;
            };
            let joints: Vec<usize> = items(&self.json["skins"][index(&node["skin"])]["joints"]).map(index).collect();
            for attributes in items(&entry["primitives"]).map(|primitive| &primitive["attributes"]) {
                for (vertex, (place, old)) in
                    self.stored(&attributes["POSITION"]).into_iter().zip(self.weights_of(mesh, attributes)).enumerate()
                {
                    let mut new = old.clone();
                    change(vertex, [place[0], place[1], place[2]], &mut new);
                    let entries = new
                        .iter()
                        .map(|(node, &weight)| (joints.iter().position(|joint| joint == node).unwrap(), weight));
                    for (column, (slot, weight)) in
                        entries.chain([(0, 0.0); 4]).take(if new == old { 0 } else { 4 }).enumerate()
                    {
                        self.put(&mut binary, &attributes["JOINTS_0"], vertex, column, slot as f64);
                        self.put(&mut binary, &attributes["WEIGHTS_0"], vertex, column, weight);
                    }
                }
            }
        }
        sinew::gltf::container::assemble(self.json.to_string().as_bytes(), &binary)
    }

    fn put(&self, binary: &mut [u8], accessor: &Value, element: usize, column: usize, number: f64) {
        let accessor = &self.json["accessors"][index(accessor)];
        let view = &self.json["bufferViews"][index(&accessor["bufferView"])];
        let size = component_bytes(&accessor["componentType"]);
        let unit = if accessor["normalized"] == true { 256_f64.powi(size as i32) - 1.0 } else { 1.0 };
        let bytes =
            if size == 4 { (number as f32).to_le_bytes() } else { ((number * unit).round() as u32).to_le_bytes() };
        let stride = view["byteStride"].as_u64().map_or(4 * size, |stride| stride as usize);
        binary[index(&view["byteOffset"]) + index(&accessor["byteOffset"]) + element * stride + column * size..]
            [..size]
            .copy_from_slice(&bytes[..size]);
    }

    pub fn node(&self, name: &str) -> usize {
        items(&self.json["nodes"]).position(|node| node["name"] == name).unwrap()
    }

    /// The mean over vertices of the summed differences of their weights, from 0 to 2.
    pub fn distance(&self, other: &Self) -> f64 {
        let (ours, theirs) = (self.skinned_vertices(), other.skinned_vertices());
        let gap = |a: &Weights, b: &Weights| {
            a.iter().map(|(node, weight)| (weight - b.get(node).unwrap_or(&0.0)).max(0.0)).sum::<f64>()
        };
        ours.iter().zip(&theirs).map(|((_, a), (_, b))| gap(a, b) + gap(b, a)).sum::<f64>() / ours.len() as f64
    }

    /// How many vertices were alike in `before` and have different weights here.
    pub fn opened_seams(&self, before: &Self) -> usize {
        let mut first_of_kind = HashMap::new();
        let pairs = before.skinned_vertices().into_iter().zip(self.skinned_vertices());
        pairs
            .filter(|(old, new)| *first_of_kind.entry(format!("{old:?}")).or_insert_with(|| new.1.clone()) != new.1)
            .count()
    }

    /// The document with data in place of accessor numbers, and without its weights.
    pub fn all_but_weights(&self) -> Value {
        let mut document = self.json.clone();
        let resolve = |accessor: &mut Value| *accessor = serde_json::json!(self.stored(accessor));
        fn each(list: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
            list.and_then(Value::as_array_mut).into_iter().flatten()
        }
        for primitive in each(document.get_mut("meshes")).flat_map(|mesh| each(mesh.get_mut("primitives"))) {
            let attributes = primitive["attributes"].as_object_mut().unwrap();
            attributes.retain(|name, _| !name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_"));
            attributes.values_mut().for_each(resolve);
            primitive.get_mut("indices").into_iter().for_each(resolve);
            each(primitive.get_mut("targets"))
                .flat_map(|target| target.as_object_mut().unwrap().values_mut())
                .for_each(resolve);
        }
        each(document.get_mut("skins")).filter_map(|skin| skin.get_mut("inverseBindMatrices")).for_each(resolve);
        for sampler in each(document.get_mut("animations")).flat_map(|animation| each(animation.get_mut("samplers"))) {
            ["input", "output"].into_iter().for_each(|name| resolve(&mut sampler[name]));
        }
        document
            .as_object_mut()
            .unwrap()
            .retain(|name, _| !["accessors", "bufferViews", "buffers"].contains(&name.as_str()));
        document
    }
}
