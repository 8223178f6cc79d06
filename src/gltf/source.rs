//! A file as it was opened: its bytes, what they refer to, and the parsed document.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::value::RawValue;

use super::container::{self, Layout};
use super::schema::{self, Root};
use super::uri::{self, Files, Outside};
use crate::base::{Context, Error, Result, files};
use crate::surface::ImageSource;

const MAX_JSON_DEPTH: usize = 128;

const COMPRESSIONS: [(&str, &str); 3] = [
    ("KHR_draco_mesh_compression", "Draco"),
    ("EXT_meshopt_compression", "meshopt"),
    ("KHR_meshopt_compression", "meshopt"),
];

/// The top-level members of a document, each as the text that the file has.
pub(super) type Members<'a> = IndexMap<String, &'a RawValue>;

#[derive(Debug)]
pub(super) enum Buffer {
    /// The GLB's own binary chunk.
    Chunk(Range<usize>),
    /// What a URI gave, and how much of that the buffer is.
    Loaded(Arc<[u8]>, usize),
}

#[derive(Debug)]
pub struct Source {
    pub(super) bytes: Vec<u8>,
    pub(super) layout: Layout,
    pub(super) root: Root,
    pub(super) buffers: Vec<Buffer>,
    pub(super) images: Vec<Option<ImageSource>>,
    pub(super) warnings: Vec<String>,
    outside_files: Files,
}

impl Source {
    pub fn parse(bytes: Vec<u8>, outside: Outside) -> Result<Self> {
        let mut source = Self::without_images(bytes, outside)?;
        for (index, image) in source.root.images.iter().enumerate() {
            let bytes = match (&image.uri, image.buffer_view) {
                (Some(uri), _) => uri::read_image(uri, outside),
                (None, Some(view)) => source.view(view.0).map(ImageSource::from),
                (None, None) => Err(Error::invalid("it has neither a uri nor a buffer view")),
            };
            if let Err(cause) = &bytes {
                source.warnings.push(format!("image {index} is left out: {cause}"));
            }
            source.images.push(bytes.ok());
        }
        let buffers = source.root.buffers.iter().zip(&source.buffers).filter_map(|(entry, buffer)| match buffer {
            Buffer::Loaded(bytes, _) => Some((entry.uri.as_ref()?, bytes)),
            Buffer::Chunk(_) => None,
        });
        let images = source
            .root
            .images
            .iter()
            .zip(&source.images)
            .filter_map(|(entry, bytes)| entry.uri.as_ref().zip(bytes.as_ref()));
        let files = buffers.chain(images).filter(|(name, _)| !uri::is_embedded(name));
        source.outside_files = files.map(|(name, bytes)| (name.clone(), bytes.clone())).collect();
        Ok(source)
    }

    pub(super) fn without_images(bytes: Vec<u8>, outside: Outside) -> Result<Self> {
        let layout = container::layout(&bytes)?;
        let root = parse_root(&bytes[layout.json.clone()])?;
        refuse_compression(&root)?;
        let mut buffers = Vec::new();
        let mut total = 0;
        for (index, buffer) in root.buffers.iter().enumerate() {
            total = buffer.byte_length.0.saturating_add(total);
            if total as u64 > files::MAX_BYTES {
                return Err(Error::unsupported("its buffers are over the limit of 2 GiB"));
            }
            let chunk = layout.binary.clone().filter(|_| index == 0);
            buffers.push(load_buffer(buffer, chunk, outside).at(|| format!("buffer {index}"))?);
        }
        Ok(Self { bytes, layout, root, buffers, images: Vec::new(), warnings: Vec::new(), outside_files: Files::new() })
    }

    /// The file, untouched.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The other files that it refers to and that were found, untouched, by their URIs.
    pub fn outside_files(&self) -> &Files {
        &self.outside_files
    }

    pub fn is_glb(&self) -> bool {
        self.layout.is_glb
    }

    pub fn is_vrm(&self) -> bool {
        self.root.extensions_used.iter().any(|name| name == "VRM" || name == "VRMC_vrm")
    }

    pub(super) fn members(&self) -> Result<Members<'_>> {
        members(&self.bytes[self.layout.json.clone()])
    }

    pub(super) fn buffer(&self, index: usize) -> Result<&[u8]> {
        Ok(match schema::item(&self.buffers, "buffer", index)? {
            Buffer::Chunk(range) => &self.bytes[range.clone()],
            Buffer::Loaded(bytes, length) => &bytes[..*length],
        })
    }

    pub(super) fn view(&self, index: usize) -> Result<&[u8]> {
        let view = schema::item(&self.root.buffer_views, "buffer view", index)?;
        let buffer = self.buffer(view.buffer.0).at(|| format!("buffer view {index}"))?;
        let (start, length) = (view.byte_offset.0, view.byte_length.0);
        buffer.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let size = buffer.len();
            Error::invalid(format!(
                "buffer view {index} has {length} bytes from byte {start}, past its buffer's {size}"
            ))
        })
    }
}

fn load_buffer(buffer: &schema::Buffer, chunk: Option<Range<usize>>, outside: Outside) -> Result<Buffer> {
    let length = buffer.byte_length.0;
    let check = |found: usize| match found < length {
        true => Err(Error::invalid(format!("it is truncated: it should have {length} bytes, and has {found}"))),
        false => Ok(()),
    };
    if let Some(uri) = &buffer.uri {
        let bytes = uri::read_buffer(uri, outside)?;
        check(bytes.len())?;
        return Ok(Buffer::Loaded(bytes, length));
    }
    let chunk = chunk.ok_or_else(|| Error::invalid("it has no uri, and the file has no binary chunk for it"))?;
    check(chunk.len())?;
    Ok(Buffer::Chunk(chunk.start..chunk.start + length))
}

fn members(json: &[u8]) -> Result<Members<'_>> {
    serde_json::from_slice(json).map_err(|cause| Error::invalid(format!("its JSON is broken: {cause}")))
}

fn parse_root(json: &[u8]) -> Result<Root> {
    if is_too_deep(json) {
        return Err(Error::unsupported(format!("its JSON is nested past the limit of {MAX_JSON_DEPTH} levels")));
    }
    let members = members(json)?;
    let asset = members.get("asset").and_then(|text| serde_json::from_str::<serde_json::Value>(text.get()).ok());
    let version = asset.as_ref().map(|asset| asset["version"].to_string());
    match version.as_deref().map(|version| version.trim_matches('"')) {
        Some(version) if version.starts_with('2') => {}
        Some(version) if version.starts_with('1') => return Err(container::old_version()),
        Some("null") | None => return Err(Error::invalid("this JSON is not glTF: it has no asset.version")),
        Some(version) => return Err(Error::unsupported(format!("glTF {version} is unknown; sinew reads glTF 2.0"))),
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(json))
        .map_err(|cause| Error::invalid(format!("{}: {}", cause.path(), cause.inner())))
}

/// The parser has a limit of its own, but not for the members that it skips.
fn is_too_deep(json: &[u8]) -> bool {
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    json.iter().any(|&byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_JSON_DEPTH
    })
}

fn refuse_compression(root: &Root) -> Result<()> {
    let used = |name: &str| root.extensions_used.iter().chain(&root.extensions_required).any(|used| used == name);
    match COMPRESSIONS.iter().find(|(extension, _)| used(extension)) {
        None => Ok(()),
        Some((extension, name)) => Err(Error::unsupported(format!(
            "it is {name}-compressed ({extension}), which sinew cannot read; export it without compression"
        ))),
    }
}
