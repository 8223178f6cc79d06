//! Changes to a source file. What is not asked for keeps its bytes, and JSON members that are not
//! touched keep their text.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::source::Buffer;
use super::{Source, buffers, container, draco_write, meshopt_write, uri};
use crate::base::{Error, Result, counted, files};

#[derive(Serialize)]
#[serde(untagged)]
enum Member<'a> {
    Untouched(&'a RawValue),
    Edited(Vec<Value>),
}

pub struct Patch<'a> {
    pub source: &'a Source,
    members: IndexMap<String, Member<'a>>,
    /// All the source's buffers and decoded data, end to end, then what was added. Compressed data that
    /// is changed here is written as it must be.
    pub binary: Vec<u8>,
    buffer_starts: Vec<usize>,
    source_bytes: usize,
}

impl<'a> Patch<'a> {
    pub fn new(source: &'a Source) -> Result<Self> {
        let members = source.members()?.into_iter().map(|(name, text)| (name, Member::Untouched(text))).collect();
        let mut patch = Self { source, members, binary: Vec::new(), buffer_starts: Vec::new(), source_bytes: 0 };
        for index in 0..source.buffers.len() {
            let start = patch.append(source.buffer(index)?);
            patch.buffer_starts.push(start);
        }
        patch.source_bytes = patch.binary.len();
        buffers::join(&mut patch)?;
        Ok(patch)
    }

    /// A top-level array of objects, to edit.
    pub fn list(&mut self, name: &str) -> Result<&mut Vec<Value>> {
        let member = self.members.entry(name.to_owned()).or_insert(Member::Edited(Vec::new()));
        if let Member::Untouched(text) = member {
            let items: Vec<serde_json::Map<String, Value>> = serde_json::from_str(text.get())
                .map_err(|cause| Error::invalid(format!("its {name} cannot be rewritten: {cause}")))?;
            if items.iter().any(has_list_for_object) {
                return Err(Error::invalid(format!("its {name} cannot be rewritten: a list stands for an object")));
            }
            *member = Member::Edited(items.into_iter().map(Value::Object).collect());
        }
        match member {
            Member::Edited(items) => Ok(items),
            Member::Untouched(_) => unreachable!("the member was parsed above"),
        }
    }

    /// Edits a top-level array of names, such as `extensionsUsed`.
    pub fn edit_names(&mut self, name: &str, edit: impl FnOnce(&mut Vec<Value>)) -> Result<()> {
        let mut names = match self.members.get(name) {
            Some(Member::Untouched(text)) => serde_json::from_str(text.get()).map_err(broken)?,
            Some(Member::Edited(names)) => names.clone(),
            None => Vec::new(),
        };
        edit(&mut names);
        self.members.insert(name.to_owned(), Member::Edited(names));
        Ok(())
    }

    /// Adds to a top-level array and gives the new index.
    pub fn push(&mut self, name: &str, item: Value) -> Result<usize> {
        let items = self.list(name)?;
        items.push(item);
        Ok(items.len() - 1)
    }

    /// Where a byte of a source buffer lies in [`Self::binary`].
    pub fn offset_of(&self, buffer: usize, byte: usize) -> usize {
        self.buffer_starts[buffer] + byte
    }

    pub fn add_view(&mut self, bytes: &[u8]) -> Result<usize> {
        let start = self.append(bytes);
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": start, "byteLength": bytes.len()}))
    }

    /// Whether a place in [`Self::binary`] is past all that came from the source.
    pub fn is_added(&self, offset: usize) -> bool {
        offset >= self.source_bytes
    }

    /// Gives the place where the bytes start.
    pub fn append(&mut self, bytes: &[u8]) -> usize {
        let start = self.binary.len().next_multiple_of(4);
        self.binary.resize(start, 0);
        self.binary.extend_from_slice(bytes);
        start
    }

    pub fn into_glb(self) -> Result<Vec<u8>> {
        Ok(self.into_glb_with_warnings()?.0)
    }

    pub fn into_glb_with_warnings(mut self) -> Result<(Vec<u8>, Vec<String>)> {
        let source = self.source;
        let is_json_untouched = self.members.values().all(|member| matches!(member, Member::Untouched(_)));
        if let ([Buffer::Chunk(chunk)], true) = (&source.buffers[..], is_json_untouched) {
            return Ok(([&source.bytes[..chunk.start], &self.binary, &source.bytes[chunk.end..]].concat(), Vec::new()));
        }
        if !source.layout.is_glb {
            self.embed_images()?;
        }
        let warnings = self.settle()?;
        let json = serde_json::to_vec(self.filled_members()).map_err(broken)?;
        let other_chunks: Vec<&[u8]> =
            source.layout.other_chunks.iter().map(|chunk| &source.bytes[chunk.clone()]).collect();
        Ok((container::assemble_with(&json, &self.binary, &other_chunks), warnings))
    }

    /// Ends the editing of data: makes [`Self::binary`] the content of buffer 0. Gives what the user should hear.
    pub fn settle(&mut self) -> Result<Vec<String>> {
        let unpacked = draco_write::unpack_changed(self)?;
        meshopt_write::repack(self)?;
        if self.source.is_compressed() {
            buffers::compact(self)?;
        }
        let length = self.binary.len();
        let buffers = self.list("buffers")?;
        let stand_ins = buffers.iter().skip(1).map(|buffer| whole(&buffer["byteLength"]));
        if stand_ins.fold(length, usize::saturating_add) as u64 > files::MAX_BYTES {
            return Err(Error::unsupported("the result would be over the limit of 2 GiB"));
        }
        buffers.resize(if length > 0 { buffers.len().max(1) } else { 0 }, json!({}));
        if let Some(buffer) = buffers.first_mut() {
            remove(buffer, "uri");
            buffer["byteLength"] = length.into();
        }
        Ok(Vec::from_iter((unpacked > 0).then(|| uncompressed_warning(unpacked))))
    }

    /// The JSON of a `.gltf`.
    pub fn json_text(&mut self) -> Result<Vec<u8>> {
        Ok([serde_json::to_vec_pretty(self.filled_members()).map_err(broken)?, vec![b'\n']].concat())
    }

    /// glTF allows no empty array.
    fn filled_members(&mut self) -> &IndexMap<String, Member<'a>> {
        self.members.retain(|_, member| !matches!(member, Member::Edited(items) if items.is_empty()));
        &self.members
    }

    /// A GLB made from a `.gltf` must stand alone, wherever it is written.
    fn embed_images(&mut self) -> Result<()> {
        let source = self.source;
        for (index, (image, bytes)) in source.root.images.iter().zip(&source.images).enumerate() {
            let Some(bytes) = bytes.as_ref().filter(|_| image.uri.is_some()) else { continue };
            let Some(mime_type) = uri::image_type(bytes) else { continue };
            let view = self.add_view(bytes)?;
            let image = &mut self.list("images")?[index];
            remove(image, "uri");
            image["bufferView"] = view.into();
            image["mimeType"] = mime_type.into();
        }
        Ok(())
    }
}

fn broken(cause: serde_json::Error) -> Error {
    Error::invalid(format!("its JSON cannot be rewritten: {cause}"))
}

fn uncompressed_warning(primitives: usize) -> String {
    let edited = counted(primitives, "edited primitive");
    format!("Draco compression is taken off {edited}, so that nothing is quantized twice")
}

/// An index or a size that the schema has accepted, or 0 for one that is left out.
pub fn whole(number: &Value) -> usize {
    number.as_f64().unwrap_or(0.0) as usize
}

/// Removes a member of an object, keeping the order of the others.
pub fn remove(object: &mut Value, name: &str) {
    if let Some(members) = object.as_object_mut() {
        members.shift_remove(name);
    }
}

/// Serde reads a struct from a list of its fields too, but an edit finds members by name.
fn has_list_for_object(object: &serde_json::Map<String, Value>) -> bool {
    let is_wrong = |member: &Value| {
        member.as_array().is_some_and(|list| !list.is_empty()) || member.as_object().is_some_and(has_list_for_object)
    };
    object.iter().any(|(key, member)| match key.as_str() {
        "primitives" | "channels" | "samplers" => {
            member.as_array().into_iter().flatten().any(|item| item.is_array() || is_wrong(item))
        }
        "target" | "sparse" | "indices" | "values" | "extensions" | super::schema::DRACO => is_wrong(member),
        other => super::schema::MESHOPT.contains(&other) && is_wrong(member),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_told_only_where_an_object_belongs() {
        let is_wrong = |item: Value| has_list_for_object(item.as_object().unwrap());
        assert!(
            is_wrong(json!({"primitives": [[{"POSITION": 0}]]})) && is_wrong(json!({"channels": [{"target": [0]}]}))
        );
        assert!(!is_wrong(json!({"primitives": [{"indices": 1, "extensions": []}], "extras": {"target": [1]}})));
    }
}
