//! Compresses test files as optimizers do, and decodes meshopt again without sinew.

use draco_core::{
    DataType, DecoderBuffer, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshDecoder, MeshEncoder,
    PointAttribute,
};
use serde_json::{Value, json};

use super::glb::{Glb, component_bytes, index, width};
use super::model::{F32, Model};

pub const EXT_MESHOPT: &str = "EXT_meshopt_compression";
pub const KHR_MESHOPT: &str = "KHR_meshopt_compression";
pub const DRACO: &str = "KHR_draco_mesh_compression";

fn slice<'a>(binary: &'a [u8], place: &Value) -> &'a [u8] {
    &binary[index(&place["byteOffset"])..][..index(&place["byteLength"])]
}

fn element_bytes(accessor: &Value) -> usize {
    component_bytes(&accessor["componentType"]) * width(accessor["type"].as_str().unwrap())
}

/// Calls a function whose element type is so many words long.
macro_rules! by_stride {
    ($stride:expr, $function:ident $arguments:tt) => {
        match $stride {
            4 => $function::<1> $arguments,
            8 => $function::<2> $arguments,
            12 => $function::<3> $arguments,
            16 => $function::<4> $arguments,
            64 => $function::<16> $arguments,
            other => panic!("no test has a stride of {other}"),
        }
    };
}

fn encode<const WORDS: usize>(bytes: &[u8], version: i32) -> Vec<u8> {
    let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    meshopt::encode_vertex_buffer_level(words.as_chunks::<WORDS>().0, 2, Some(version)).unwrap()
}

fn decode<const WORDS: usize>(stream: &[u8], count: usize) -> Vec<u8>
where
    [u32; WORDS]: Default,
{
    bytemuck::cast_slice(meshopt::decode_vertex_buffer::<[u32; WORDS]>(stream, count).unwrap().as_flattened()).to_vec()
}

impl Model {
    pub fn require(&mut self, extension: &str) {
        for list in ["extensionsUsed", "extensionsRequired"] {
            self.push(list, extension.into());
        }
    }

    /// Every accessor's view compressed, into a buffer that has no data.
    pub fn meshopt(&self, extension: &str) -> Self {
        let mut packed = Self { json: self.json.clone(), binary: Vec::new() };
        for (number, view) in packed.json["bufferViews"].as_array_mut().unwrap().iter_mut().enumerate() {
            let accessor = self.json["accessors"].as_array().unwrap().iter().find(|it| it["bufferView"] == number);
            let (bytes, stride) = (slice(&self.binary, view), accessor.map_or(4, element_bytes));
            let stride = view.get("byteStride").map_or(stride, index);
            let (stream, mode) = if stride == 2 {
                let indices: Vec<u32> = bytes.as_chunks().0.iter().map(|&two| u16::from_le_bytes(two).into()).collect();
                (meshopt::encode_index_buffer(&indices, 1 << 16).unwrap(), "TRIANGLES")
            } else {
                (by_stride!(stride, encode(bytes, i32::from(extension == KHR_MESHOPT))), "ATTRIBUTES")
            };
            view["buffer"] = 1.into();
            view["extensions"][extension] = json!({
                "buffer": 0,
                "byteOffset": packed.binary.len(),
                "byteLength": stream.len(),
                "byteStride": stride,
                "count": bytes.len() / stride,
                "mode": mode,
            });
            packed.binary.extend(stream);
            packed.binary.resize(packed.binary.len().next_multiple_of(4), 0);
        }
        packed.json["buffers"] = json!([
            {"byteLength": packed.binary.len()},
            {"byteLength": self.binary.len(), "extensions": {extension: {"fallback": true}}},
        ]);
        packed.require(extension);
        packed
    }

    /// The first primitive of a mesh compressed, with positions of 14 bits and other floats of 8.
    pub fn draco(&self, mesh: usize) -> Self {
        let (mut packed, plain) = (self.clone(), Glb::parse(&self.glb()));
        let (mut geometry, mut options, mut ids) = (Mesh::new(), EncoderOptions::new(), json!({}));
        for (name, accessor) in plain.attributes(mesh).as_object().unwrap() {
            let entry = &self.json["accessors"][index(accessor)];
            let is_position = name == "POSITION";
            let kind = if is_position { GeometryAttributeType::Position } else { GeometryAttributeType::Generic };
            let data_type = if entry["componentType"] == F32 { DataType::Float32 } else { DataType::Uint8 };
            let mut attribute = PointAttribute::new();
            attribute.init(
                kind,
                width(entry["type"].as_str().unwrap()) as u8,
                data_type,
                false,
                index(&entry["count"]),
            );
            attribute
                .buffer_mut()
                .write(0, slice(&self.binary, &self.json["bufferViews"][index(&entry["bufferView"])]));
            let id = geometry.add_attribute(attribute);
            if data_type == DataType::Float32 {
                options.set_attribute_quantization(id, if is_position { 14 } else { 8 });
            }
            ids[name] = id.into();
        }
        let indices = packed.primitive(mesh)["indices"].clone();
        let corners: Vec<u32> = plain.stored(&indices).iter().map(|corner| corner[0] as u32).collect();
        geometry.set_num_faces(corners.len() / 3);
        geometry.set_faces_from_flat_indices(&corners);
        let (mut encoder, mut stream, mut decoded) = (MeshEncoder::new(), EncoderBuffer::new(), Mesh::new());
        encoder.set_mesh(geometry);
        encoder.encode(&options, &mut stream).unwrap();
        MeshDecoder::new().decode(&mut DecoderBuffer::new(stream.data()), &mut decoded).unwrap();
        for accessor in plain.attributes(mesh).as_object().unwrap().values().chain([&indices]) {
            let entry = packed.json["accessors"][index(accessor)].as_object_mut().unwrap();
            entry.remove("bufferView");
            entry["count"] = if *accessor == indices { 3 * decoded.num_faces() } else { decoded.num_points() }.into();
        }
        let view = packed.view(stream.data());
        packed.primitive(mesh)["extensions"] = json!({DRACO: {"bufferView": view, "attributes": ids}});
        if packed.json.get("extensionsUsed").is_none() {
            packed.require(DRACO);
        }
        packed
    }
}

impl Glb {
    /// With plain views. A filter is not undone, which changes nothing for a comparison.
    pub fn without_meshopt(&self) -> Self {
        let mut plain = self.clone();
        for view in plain.json["bufferViews"].as_array_mut().unwrap() {
            let Some(extensions) = view.as_object_mut().unwrap().remove("extensions") else { continue };
            let packing = extensions.as_object().unwrap().values().next().unwrap();
            let (stream, count) = (slice(&self.binary, packing), index(&packing["count"]));
            let bytes = match packing["mode"].as_str().unwrap() {
                "TRIANGLES" => {
                    bytemuck::cast_slice(&meshopt::decode_index_buffer::<u16>(stream, count).unwrap()).to_vec()
                }
                _ => by_stride!(index(&packing["byteStride"]), decode(stream, count)),
            };
            plain.binary.resize(plain.binary.len().next_multiple_of(4), 0);
            (view["buffer"], view["byteOffset"]) = (0.into(), plain.binary.len().into());
            plain.binary.extend(bytes);
        }
        plain
    }
}
