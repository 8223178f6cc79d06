//! Changes to a source file. What is not asked for keeps its bytes, and JSON members that are not
//! touched keep their text.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::source::Buffer;
use super::{Source, container, uri};
use crate::base::{Error, Result, files};

#[derive(Serialize)]
#[serde(untagged)]
enum Member<'a> {
    Untouched(&'a RawValue),
    Edited(Vec<Value>),
}

pub struct Patch<'a> {
    pub source: &'a Source,
    members: IndexMap<String, Member<'a>>,
    /// All the source's buffers, end to end, then what was added.
    pub binary: Vec<u8>,
    buffer_starts: Vec<usize>,
}

impl<'a> Patch<'a> {
    pub fn new(source: &'a Source) -> Result<Self> {
        let members = source.members()?.into_iter().map(|(name, text)| (name, Member::Untouched(text))).collect();
        let mut patch = Self { source, members, binary: Vec::new(), buffer_starts: Vec::new() };
        for index in 0..source.buffers.len() {
            let start = patch.append(source.buffer(index)?);
            patch.buffer_starts.push(start);
        }
        Ok(patch)
    }

    /// A top-level array, to edit. The schema has already shown its elements to be objects.
    pub fn list(&mut self, name: &str) -> Result<&mut Vec<Value>> {
        let member = self.members.entry(name.to_owned()).or_insert(Member::Edited(Vec::new()));
        if let Member::Untouched(text) = member {
            let items: Vec<serde_json::Map<String, Value>> = serde_json::from_str(text.get())
                .map_err(|cause| Error::invalid(format!("its {name} cannot be rewritten: {cause}")))?;
            *member = Member::Edited(items.into_iter().map(Value::Object).collect());
        }
        match member {
            Member::Edited(items) => Ok(items),
            Member::Untouched(_) => unreachable!("the member was parsed above"),
        }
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

    fn append(&mut self, bytes: &[u8]) -> usize {
        let start = self.binary.len().next_multiple_of(4);
        self.binary.resize(start, 0);
        self.binary.extend_from_slice(bytes);
        start
    }

    pub fn into_glb(mut self) -> Result<Vec<u8>> {
        let source = self.source;
        let is_json_untouched = self.members.values().all(|member| matches!(member, Member::Untouched(_)));
        if let ([Buffer::Chunk(chunk)], true) = (&source.buffers[..], is_json_untouched) {
            return Ok([&source.bytes[..chunk.start], &self.binary, &source.bytes[chunk.end..]].concat());
        }
        if !source.layout.is_glb {
            self.embed_images()?;
        }
        self.join_buffers()?;
        if self.binary.len() as u64 > files::MAX_BYTES {
            return Err(Error::unsupported("the result would be over the limit of 2 GiB"));
        }
        self.members.retain(|_, member| !matches!(member, Member::Edited(items) if items.is_empty()));
        let json = serde_json::to_vec(&self.members).map_err(|cause| Error::invalid(cause.to_string()))?;
        let other_chunks: Vec<&[u8]> =
            source.layout.other_chunks.iter().map(|chunk| &source.bytes[chunk.clone()]).collect();
        Ok(container::assemble_with(&json, &self.binary, &other_chunks))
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

    fn join_buffers(&mut self) -> Result<()> {
        let source = self.source;
        for (index, view) in source.root.buffer_views.iter().enumerate().filter(|(_, view)| view.buffer.0 != 0) {
            source.view(index)?;
            let offset = self.offset_of(view.buffer.0, view.byte_offset.0);
            let view = &mut self.list("bufferViews")?[index];
            view["buffer"] = 0.into();
            view["byteOffset"] = offset.into();
        }
        let length = self.binary.len();
        let buffers = self.list("buffers")?;
        buffers.resize(usize::from(length > 0), json!({}));
        if let Some(buffer) = buffers.first_mut() {
            remove(buffer, "uri");
            buffer["byteLength"] = length.into();
        }
        Ok(())
    }
}

/// Removes a member of an object, keeping the order of the others.
pub fn remove(object: &mut Value, name: &str) {
    if let Some(members) = object.as_object_mut() {
        members.shift_remove(name);
    }
}
