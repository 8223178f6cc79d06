//! What a `uri` may reach: embedded data, and files in the model's folder.

use std::path::{Component, Path};

use std::sync::Arc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::base::{Context, Error, Result, files};

/// Files by the URIs that name them.
pub type Files = indexmap::IndexMap<String, Arc<[u8]>>;

/// Where the files that a model refers to are.
#[derive(Clone, Copy)]
pub enum Outside<'a> {
    Nowhere,
    Folder(&'a Path),
    Bundled(&'a Files),
}

pub fn is_embedded(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

pub fn read_buffer(uri: &str, outside: Outside) -> Result<Arc<[u8]>> {
    read(uri, outside, false)
}

/// An image may lie outside the folder, as shared textures do, but only if it really is one:
/// otherwise a model could pull any file of the user's into an export.
pub fn read_image(uri: &str, outside: Outside) -> Result<Arc<[u8]>> {
    let bytes = read(uri, outside, true)?;
    if image_type(&bytes).is_none() && !is_embedded(uri) {
        return Err(Error::invalid(format!("'{uri}' is not a PNG, JPEG, WebP, AVIF, DDS or KTX2 image")));
    }
    Ok(bytes)
}

pub fn image_type(bytes: &[u8]) -> Option<&'static str> {
    const SIGNATURES: [(usize, &[u8], &str); 6] = [
        (0, b"\x89PNG\r\n\x1a\n", "image/png"),
        (0, b"\xff\xd8\xff", "image/jpeg"),
        (8, b"WEBP", "image/webp"),
        (4, b"ftypavif", "image/avif"),
        (0, b"DDS ", "image/vnd-ms.dds"),
        (0, b"\xabKTX 20\xbb", "image/ktx2"),
    ];
    let signed = |at: usize, signature| bytes.get(at..).is_some_and(|rest| rest.starts_with(signature));
    SIGNATURES.into_iter().find(|&(at, signature, _)| signed(at, signature)).map(|(_, _, mime_type)| mime_type)
}

fn read(uri: &str, outside: Outside, may_leave_folder: bool) -> Result<Arc<[u8]>> {
    if is_embedded(uri) {
        return decode_data(uri).map(Arc::from);
    }
    let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let has_scheme = decoded.split('/').next().is_some_and(|first| first.contains(':'));
    if has_scheme || decoded.starts_with('/') {
        return Err(Error::unsupported(format!("'{uri}' is a URL or an absolute path, which sinew never opens")));
    }
    let missing = || Error::invalid(format!("'{decoded}' is missing"));
    let folder = match outside {
        Outside::Folder(folder) => folder,
        Outside::Bundled(files) => return files.get(uri).cloned().ok_or_else(missing),
        Outside::Nowhere => return Err(missing()),
    };
    // Some exporters write a name with a percent sign as it is.
    let literal = !folder.join(&decoded).exists() && folder.join(uri).exists();
    let relative = Path::new(if literal { uri } else { &decoded });
    if !may_leave_folder && leaves_folder(relative) {
        return Err(Error::unsupported(format!("'{uri}' lies outside the model's folder; move it beside the model")));
    }
    let path = folder.join(relative);
    // Opening a pipe would wait for ever.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(Error::invalid(format!("'{decoded}' is not a plain file")));
    }
    files::read(&path).map(Arc::from).at(|| format!("'{decoded}'"))
}

fn leaves_folder(relative: &Path) -> bool {
    let step = |depth: usize, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    relative.components().try_fold(0, step).is_none()
}

fn decode_data(uri: &str) -> Result<Vec<u8>> {
    let (header, data) = uri.split_once(',').ok_or_else(|| Error::invalid("its data URI has no comma"))?;
    let data: Vec<u8> = percent_encoding::percent_decode_str(data).collect();
    if !header.ends_with(";base64") {
        return Ok(data);
    }
    let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(data);
    decoded.map_err(|cause| Error::invalid(format!("its data URI is not base64: {cause}")))
}
