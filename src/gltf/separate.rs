//! Writes a `.gltf` with its buffer and its images in files beside it.
//!
//! The only files that are ever replaced are the `.gltf` and the buffer that it had before.

use std::path::{Component, Path};

use base64::Engine;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::patch::Patch;
use super::uri::{self, Files};
use super::{Outside, Source, container, source};
use crate::base::{Context, Error, Result, files};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b'/');
const IMAGE_ENDINGS: [&str; 7] = ["png", "jpg", "jpeg", "webp", "avif", "dds", "ktx2"];

struct Target<'a> {
    path: &'a Path,
    folder: &'a Path,
    stem: String,
    /// The images to write, by their paths from the folder.
    images: Files,
}

/// `origin` is the file that the source was read from. `verify` judges the result before anything is written.
pub fn write(
    patch: &mut Patch,
    path: &Path,
    origin: Option<&Path>,
    verify: impl FnOnce(&Source) -> Result<()>,
) -> Result<()> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut target = Target { path, folder: path.parent().unwrap_or(Path::new("")), stem, images: Files::new() };
    target.name_images(patch)?;
    let source = patch.source;
    let is_embedded = source.root.buffers.iter().filter_map(|buffer| buffer.uri.as_deref()).all(uri::is_embedded);
    let binary: std::sync::Arc<[u8]> = std::mem::take(&mut patch.binary).into();
    let name = (source.is_glb() || !is_embedded).then(|| target.buffer_name(source, origin, &binary));
    let mut text_with = |uri: String| {
        patch.list("buffers")?.first_mut().into_iter().for_each(|buffer| buffer["uri"] = uri.as_str().into());
        patch.json_text()
    };
    let uri = name.as_deref().map_or_else(
        || format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&binary)),
        to_uri,
    );
    let text = text_with(uri.clone())?;
    verify(&Source::without_images(text.clone(), Outside::Bundled(&Files::from([(uri, binary.clone())])))?)?;

    let mut added = Added::default();
    for (name, bytes) in &target.images {
        added.put(target.folder, name, bytes)?;
    }
    let Some(name) = name else { return files::replace_with(path, &text).map(|()| added.keep()) };
    if !can_hold(&target.folder.join(&name), &binary) {
        // Two files cannot be replaced at once, so for a moment the new model uses a buffer of another name.
        let interim = target.free_name(".new", "bin", &binary);
        added.put(target.folder, &interim, &binary)?;
        files::replace_with(path, &text_with(to_uri(&interim))?)?;
        added.keep();
        if files::replace_with(&target.folder.join(&name), &binary)
            .and_then(|()| files::replace_with(path, &text))
            .is_ok()
        {
            let _ = std::fs::remove_file(target.folder.join(interim));
        }
        return Ok(());
    }
    added.put(target.folder, &name, &binary)?;
    files::replace_with(path, &text).map(|()| added.keep())
}

impl Target<'_> {
    /// An image keeps its URI where it can. Otherwise it is copied under a name made from the model's.
    fn name_images(&mut self, patch: &mut Patch) -> Result<()> {
        let source = patch.source;
        for (index, (image, bytes)) in source.root.images.iter().zip(&source.images).enumerate() {
            let (Some(uri), Some(bytes)) = (image.uri.as_ref().filter(|uri| !uri::is_embedded(uri)), bytes) else {
                continue;
            };
            let own = uri::to_path(uri);
            let is_free = self.images.get(&own).is_none_or(|other| other == bytes);
            if holds(&self.folder.join(&own), bytes) {
                continue;
            } else if is_free && self.may_create(&own) {
                self.images.insert(own, bytes.clone());
                continue;
            }
            let ending = uri::image_type(bytes).and_then(|mime_type| mime_type.rsplit(['/', '.']).next());
            let name = self.free_name(&format!(".image{index}"), ending.unwrap_or("bin"), bytes);
            patch.list("images")?[index]["uri"] = to_uri(&name).into();
            self.images.insert(name, bytes.clone());
        }
        Ok(())
    }

    /// The name comes from the model, so it must be a visible image's, in the folder, and reached through no link.
    fn may_create(&self, name: &str) -> bool {
        let path = Path::new(name);
        let is_plain = |step: Component| match step {
            Component::Normal(step) => !step.to_string_lossy().starts_with('.'),
            other => other == Component::CurDir,
        };
        let is_folder = |above: &Path| self.folder.join(above).symlink_metadata().map_or(true, |found| found.is_dir());
        path.components().all(is_plain)
            && !name.contains(|letter: char| letter.is_control() || letter == ':')
            && path
                .extension()
                .is_some_and(|ending| IMAGE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
            && path.ancestors().skip(1).filter(|above| above.file_name().is_some()).all(is_folder)
            && self.folder.join(path).symlink_metadata().is_err()
    }

    /// The buffer of the `.gltf` that is being replaced, unless the input needs that; or else a name of its own.
    fn buffer_name(&self, source: &Source, origin: Option<&Path>, bytes: &[u8]) -> String {
        let old = self.path.is_file().then(|| files::read(self.path).ok()).flatten();
        let old = old.and_then(|old| source::parse_root(&old[container::layout(&old).ok()?.json]).ok());
        let name = old.and_then(|root| root.buffers.into_iter().next()?.uri).map(|uri| uri::to_path(&uri));
        let is_beside = |name: &String| !name.contains(['/', ':']) && name.to_lowercase().ends_with(".bin");
        let is_ours = |name: &String| {
            let path = self.folder.join(name);
            let input = origin.filter(|origin| !is_same_file(origin, self.path)).and_then(Path::parent);
            let is_needed = |folder: &Path| {
                source.outside_files().keys().any(|uri| is_same_file(&folder.join(uri::to_path(uri)), &path))
            };
            !path.is_symlink() && !input.is_some_and(is_needed)
        };
        name.filter(is_beside).filter(is_ours).unwrap_or_else(|| self.free_name("", "bin", bytes))
    }

    fn free_name(&self, kind: &str, ending: &str, bytes: &[u8]) -> String {
        let stem = self.stem.replace([':', '\\'], "_");
        let numbered = (2..).map(|number| format!("{stem}{kind}.{number}.{ending}"));
        let mut names = std::iter::once(format!("{stem}{kind}.{ending}")).chain(numbered);
        names
            .find(|name| !self.images.contains_key(name) && can_hold(&self.folder.join(name), bytes))
            .unwrap_or_default()
    }
}

/// New files, which go again if the model that needs them is not written.
#[derive(Default)]
struct Added(Vec<std::path::PathBuf>);

impl Added {
    fn put(&mut self, folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
        let path = folder.join(name);
        if holds(&path, bytes) {
            return Ok(());
        }
        if let Some(above) = path.parent().filter(|&above| above != folder && folder.join(".").is_dir()) {
            std::fs::create_dir_all(above).map_err(Error::io("write it")).at(|| format!("'{name}'"))?;
        }
        files::replace_with(&path, bytes).at(|| format!("'{name}'"))?;
        self.0.push(path);
        Ok(())
    }

    fn keep(&mut self) {
        self.0.clear();
    }
}

impl Drop for Added {
    fn drop(&mut self) {
        self.0.iter().for_each(|path| drop(std::fs::remove_file(path)));
    }
}

fn to_uri(name: &str) -> String {
    utf8_percent_encode(name, ESCAPED).to_string()
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|found| found.is_file() && found.len() == bytes.len() as u64)
        && files::read(path).is_ok_and(|found| found == bytes)
}

/// Whether nothing is lost by putting `bytes` there.
fn can_hold(path: &Path, bytes: &[u8]) -> bool {
    path.symlink_metadata().is_err() || holds(path, bytes)
}
