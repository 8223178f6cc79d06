//! The GLB container, and telling a file's kind by its content.

use std::ops::Range;

use crate::base::{Error, Result};

const MAGIC: &[u8] = b"glTF";
const JSON_CHUNK: &[u8] = b"JSON";
const BINARY_CHUNK: &[u8] = b"BIN\0";
const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// Where the pieces of a file lie within its bytes.
#[derive(Clone, Debug)]
pub struct Layout {
    pub is_glb: bool,
    pub json: Range<usize>,
    pub binary: Option<Range<usize>>,
    /// Chunks of unknown types, with their headers.
    pub other_chunks: Vec<Range<usize>>,
}

pub fn layout(bytes: &[u8]) -> Result<Layout> {
    if bytes.starts_with(MAGIC) {
        return glb_layout(bytes);
    }
    let json = without_mark(bytes, 0..bytes.len());
    if bytes[json.clone()].trim_ascii_start().starts_with(b"{") {
        return Ok(Layout { is_glb: false, json, binary: None, other_chunks: Vec::new() });
    }
    Err(Error::unsupported(what_it_is(bytes)))
}

/// Refuses a file of `size` bytes by its `start`, if that is enough. Gives the place of a GLB's JSON.
pub(super) fn look_ahead(start: &[u8], size: Option<u64>) -> Result<Option<Range<usize>>> {
    let json_start = HEADER_BYTES + CHUNK_HEADER_BYTES;
    if !start.starts_with(MAGIC) {
        return if start.trim_ascii().is_empty() { Ok(None) } else { layout(start).map(|_| None) };
    }
    check_header(start, size.map_or(usize::MAX, |size| size as usize))?;
    let is_json_first = start.get(HEADER_BYTES + 4..json_start) == Some(JSON_CHUNK);
    Ok(number_at(start, HEADER_BYTES).ok().filter(|_| is_json_first).map(|length| json_start..json_start + length))
}

/// Some exporters pad with zeros where the format asks for spaces.
pub(super) fn trimmed_json(bytes: &[u8], chunk: Range<usize>) -> Range<usize> {
    let json = without_mark(bytes, chunk);
    json.start..json.end - bytes[json.clone()].iter().rev().take_while(|&&byte| byte == 0).count()
}

fn without_mark(bytes: &[u8], range: Range<usize>) -> Range<usize> {
    let marked = bytes[range.clone()].starts_with(BYTE_ORDER_MARK);
    range.start + if marked { BYTE_ORDER_MARK.len() } else { 0 }..range.end
}

fn what_it_is(bytes: &[u8]) -> &'static str {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]);
    let is_compressed = bytes.starts_with(b"\x28\xb5\x2f\xfd") || bytes.starts_with(b"\x1f\x8b");
    if bytes.is_empty() {
        "the file is empty"
    } else if start.starts_with("Kaydara FBX") || start.starts_with("; FBX") {
        "this is an FBX file; export it as glTF 2.0 (.glb) and open that"
    } else if start.starts_with("BLENDER") {
        "this is a .blend file; in Blender, choose File > Export > glTF 2.0 and open the .glb"
    } else if is_compressed {
        "this is a compressed .blend file or an archive; unpack it, or export it as glTF 2.0 (.glb)"
    } else if start.starts_with("version https://git-lfs") {
        "this is a Git LFS pointer, not the model; run `git lfs pull` to fetch it"
    } else if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        "this is UTF-16 text, and glTF must be UTF-8; save it as UTF-8"
    } else if start.lines().any(|line| line.starts_with("v ") || line.starts_with("mtllib ")) {
        "this is an OBJ file, which has no skin; export the rigged model as glTF 2.0 (.glb)"
    } else {
        "this is not a glTF file: it starts with neither a GLB header nor JSON"
    }
}

fn number_at(bytes: &[u8], at: usize) -> Result<usize> {
    let word = bytes.get(at..).and_then(<[u8]>::first_chunk);
    let short = || Error::invalid(format!("the file is truncated: it ends in a header, after {} bytes", bytes.len()));
    word.map(|word| u32::from_le_bytes(*word) as usize).ok_or_else(short)
}

/// Gives the length that the header states.
fn check_header(start: &[u8], size: usize) -> Result<usize> {
    match number_at(start, 4)? {
        2 => {}
        1 => return Err(old_version()),
        version => return Err(Error::unsupported(format!("GLB version {version} is unknown; sinew reads version 2"))),
    }
    match number_at(start, 8)? {
        length if length <= size => Ok(length),
        length => {
            Err(Error::invalid(format!("the file is truncated: its header says {length} bytes, and it has {size}")))
        }
    }
}

fn glb_layout(bytes: &[u8]) -> Result<Layout> {
    let length = check_header(bytes, bytes.len())?;
    let (mut json, mut binary, mut other_chunks) = (None, None, Vec::new());
    let mut at = HEADER_BYTES;
    while at + CHUNK_HEADER_BYTES <= length {
        let start = at + CHUNK_HEADER_BYTES;
        let end = start.checked_add(number_at(bytes, at)?).filter(|&end| end <= length);
        let end =
            end.ok_or_else(|| Error::invalid(format!("the GLB chunk at byte {at} runs past the end of the file")))?;
        match &bytes[at + 4..start] {
            JSON_CHUNK if json.is_none() => json = Some(start..end),
            BINARY_CHUNK if binary.is_none() => binary = Some(start..end),
            _ => other_chunks.push(at..end),
        }
        at = end;
    }
    let json = trimmed_json(bytes, json.ok_or_else(|| Error::invalid("the GLB has no JSON chunk"))?);
    Ok(Layout { is_glb: true, json, binary, other_chunks })
}

pub(super) fn old_version() -> Error {
    Error::unsupported("this is a glTF 1.0 file; convert it to glTF 2.0, for instance with gltf-pipeline")
}

/// A GLB of these two chunks.
pub fn assemble(json: &[u8], binary: &[u8]) -> Vec<u8> {
    assemble_with(json, binary, &[])
}

pub(super) fn assemble_with(json: &[u8], binary: &[u8], other_chunks: &[&[u8]]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(json.len() + binary.len() + 64);
    bytes.extend(MAGIC);
    bytes.extend(2_u32.to_le_bytes());
    bytes.extend([0; 4]);
    for (kind, content, padding) in [(JSON_CHUNK, json, b' '), (BINARY_CHUNK, binary, 0)] {
        if !content.is_empty() {
            let padded = content.len().next_multiple_of(4);
            bytes.extend((padded as u32).to_le_bytes());
            bytes.extend(kind);
            bytes.extend(content);
            bytes.resize(bytes.len() + padded - content.len(), padding);
        }
    }
    other_chunks.iter().for_each(|chunk| bytes.extend(*chunk));
    let length = (bytes.len() as u32).to_le_bytes();
    bytes[8..HEADER_BYTES].copy_from_slice(&length);
    bytes
}
