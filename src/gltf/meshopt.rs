//! The meshopt codecs, behind the checks that the library leaves to its caller.

use meshopt::ffi;

use super::schema::MeshoptView;
use crate::base::{Error, Result};

pub const ATTRIBUTES: &str = "ATTRIBUTES";
const TRIANGLES: &str = "TRIANGLES";
pub const INDICES: &str = "INDICES";
const MAX_STRIDE: usize = 256;
/// The library's usual balance of speed and size.
const LEVEL: i32 = 2;

type Decoder = unsafe extern "C" fn(*mut std::ffi::c_void, usize, usize, *const u8, usize) -> i32;
type Filter = unsafe extern "C" fn(*mut std::ffi::c_void, usize, usize);

pub fn is_vertex_stride(stride: usize) -> bool {
    (4..=MAX_STRIDE).contains(&stride) && stride.is_multiple_of(4)
}

/// The size of the result has been checked against the limits.
pub fn decode(packing: &MeshoptView, stream: &[u8]) -> Result<Vec<u8>> {
    let (count, stride, mode) = (packing.count.0, packing.byte_stride.0, packing.mode.as_str());
    let is_index_stride = matches!(stride, 2 | 4);
    let (decoder, fits): (Decoder, bool) = match mode {
        ATTRIBUTES => (ffi::meshopt_decodeVertexBuffer, is_vertex_stride(stride)),
        TRIANGLES => (ffi::meshopt_decodeIndexBuffer, is_index_stride && count.is_multiple_of(3)),
        INDICES => (ffi::meshopt_decodeIndexSequence, is_index_stride),
        other => return Err(Error::unsupported(format!("'{other}' is not a meshopt mode"))),
    };
    let filter_name = packing.filter.as_deref().unwrap_or("NONE");
    let (filter, filter_fits): (Option<Filter>, bool) = match filter_name {
        "NONE" => (None, true),
        "OCTAHEDRAL" => (Some(ffi::meshopt_decodeFilterOct), matches!(stride, 4 | 8)),
        "QUATERNION" => (Some(ffi::meshopt_decodeFilterQuat), stride == 8),
        "EXPONENTIAL" => (Some(ffi::meshopt_decodeFilterExp), true),
        "COLOR" => (Some(ffi::meshopt_decodeFilterColor), matches!(stride, 4 | 8)),
        other => return Err(Error::unsupported(format!("'{other}' is not a meshopt filter"))),
    };
    if !fits || !filter_fits || filter.is_some() && mode != ATTRIBUTES {
        return Err(Error::invalid(format!(
            "meshopt cannot hold {count} elements of {stride} bytes in mode {mode} with filter {filter_name}"
        )));
    }
    // Words, because the library writes through pointers to them.
    let mut words = vec![0_u32; (count * stride).div_ceil(4)];
    // SAFETY: `words` is aligned and holds `count` elements of `stride` bytes, the two numbers are among
    // those that this mode allows, and the decoders check the stream against its length.
    let status = unsafe { decoder(words.as_mut_ptr().cast(), count, stride, stream.as_ptr(), stream.len()) };
    if status != 0 {
        return Err(Error::invalid(format!("its meshopt data is damaged, or does not hold {count} elements")));
    }
    if let Some(filter) = filter {
        // SAFETY: the same memory, with a stride that this filter allows.
        unsafe { filter(words.as_mut_ptr().cast(), count, stride) };
    }
    Ok(bytemuck::cast_slice(&words)[..count * stride].to_vec())
}

/// Loses nothing. Version 0 is the one that every reader of either extension knows.
pub fn encode_attributes(bytes: &[u8], stride: usize, version: i32) -> Vec<u8> {
    assert!(is_vertex_stride(stride) && matches!(version, 0 | 1));
    let count = bytes.len() / stride;
    // SAFETY: the stride and the version are lawful, `bytes` holds `count` elements, and the encoder is
    // told how large `stream` is.
    unsafe {
        let mut stream = vec![0; ffi::meshopt_encodeVertexBufferBound(count, stride)];
        let (target, room, vertices) = (stream.as_mut_ptr(), stream.len(), bytes.as_ptr().cast());
        let length = ffi::meshopt_encodeVertexBufferLevel(target, room, vertices, count, stride, LEVEL, version);
        stream.truncate(length);
        stream
    }
}

/// As a plain sequence, since the codec for triangles may turn each one's corners.
pub fn encode_indices(bytes: &[u8], stride: usize) -> Result<Vec<u8>> {
    let index = |bytes: &[u8]| bytes.iter().rev().fold(0, |index, &byte| index << 8 | u32::from(byte));
    let indices: Vec<u32> = bytes.chunks_exact(stride).map(index).collect();
    meshopt::encode_index_sequence(&indices, u32::MAX as usize).map_err(|cause| Error::invalid(cause.to_string()))
}

/// The version of the attribute codec that made a stream.
pub fn version_of(stream: &[u8]) -> i32 {
    meshopt::decode_vertex_version(stream).unwrap_or(0)
}
