//! What a `uri` may reach: embedded data, and files in the model's folder.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::base::{Context, Error, Result, files, names};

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

/// The relative path that a URI spells.
pub fn to_path(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/")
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

/// Reads each file once, and no more than the limit in all.
pub struct Loader<'a> {
    outside: Outside<'a>,
    known: HashMap<PathBuf, Arc<[u8]>>,
    allowance: u64,
}

impl<'a> Loader<'a> {
    pub fn new(outside: Outside<'a>) -> Self {
        Self { outside, known: HashMap::new(), allowance: files::MAX_BYTES }
    }

    pub fn buffer(&mut self, uri: &str) -> Result<Arc<[u8]>> {
        self.read(uri, false)
    }

    /// An image may lie outside the folder, as shared textures do, but only if it really is one:
    /// otherwise a model could pull any file of the user's into an export.
    pub fn image(&mut self, uri: &str) -> Result<Arc<[u8]>> {
        let bytes = self.read(uri, true)?;
        if is_embedded(uri) { Ok(bytes) } else { need_image(&bytes).map(|()| bytes).at(|| format!("'{uri}'")) }
    }

    fn read(&mut self, uri: &str, is_image: bool) -> Result<Arc<[u8]>> {
        if is_embedded(uri) {
            return decode_data(uri).map(Arc::from);
        }
        let decoded = to_path(uri);
        let has_scheme = decoded.split('/').next().is_some_and(|first| first.contains(':'));
        if has_scheme || decoded.starts_with('/') {
            return Err(Error::unsupported(format!("'{uri}' is a URL or an absolute path, which sinew never opens")));
        }
        let missing = || Error::invalid(format!("'{decoded}' is missing"));
        let folder = match self.outside {
            Outside::Folder(folder) => folder.join(".").canonicalize().map_err(Error::io("read its folder"))?,
            Outside::Bundled(files) => return files.get(uri).cloned().ok_or_else(missing),
            Outside::Nowhere => return Err(missing()),
        };
        let outside =
            || Error::unsupported(format!("'{uri}' lies outside the model's folder; move it beside the model"));
        if !is_image && leaves_folder(Path::new(&decoded)) {
            return Err(outside());
        }
        // Some exporters write a name with a percent sign as it is.
        let spellings = [folder.join(&decoded), folder.join(uri)].into_iter().find(|path| path.exists());
        let path = spellings.or_else(|| respelt(&folder, Path::new(&decoded))).unwrap_or_else(|| folder.join(&decoded));
        let path = path.canonicalize().map_err(Error::io("read it")).at(|| format!("'{decoded}'"))?;
        // A link in an unpacked archive can lead anywhere.
        if !is_image && !path.starts_with(&folder) {
            return Err(outside());
        }
        self.read_file(path, is_image).at(|| format!("'{decoded}'"))
    }

    fn read_file(&mut self, path: PathBuf, is_image: bool) -> Result<Arc<[u8]>> {
        if let Some(known) = self.known.get(&path) {
            return Ok(known.clone());
        }
        // Opening a pipe would wait for ever.
        if !path.is_file() {
            return Err(Error::invalid("it is not a plain file"));
        }
        let bytes = files::read_if(&path, |start, size| {
            if is_image {
                need_image(start)?;
            }
            let too_large = || Error::unsupported("with it, the model's files are over the limit of 2 GiB");
            self.allowance = self.allowance.checked_sub(size.unwrap_or(0)).ok_or_else(too_large)?;
            Ok(())
        })?;
        Ok(self.known.entry(path).or_insert(bytes.into()).clone())
    }
}

fn need_image(start: &[u8]) -> Result<()> {
    image_type(start).map(drop).ok_or_else(|| Error::invalid("it is not a PNG, JPEG, WebP, AVIF, DDS or KTX2 image"))
}

/// The only file whose path differs just in letter case or Unicode form, as Windows and macOS would find it.
fn respelt(folder: &Path, relative: &Path) -> Option<PathBuf> {
    relative.components().try_fold(folder.to_owned(), |above, step| {
        if above.join(step).exists() {
            return Some(above.join(step));
        }
        let wanted = names::folded(step.as_os_str().to_str()?);
        let entries = std::fs::read_dir(above).ok()?.flatten();
        let mut alike = entries.filter(|entry| names::folded(&entry.file_name().to_string_lossy()) == wanted);
        alike.next().filter(|_| alike.next().is_none()).map(|entry| entry.path())
    })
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
