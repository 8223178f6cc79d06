//! Writes a character back out as a GLB or a `.gltf`.

use std::path::Path;

use glam::Affine3A;

use super::patch::Patch;
use super::source::Buffer;
use super::write_weights::{self, Group};
use super::{Outside, Source, add_clip, drivers, import, separate, uri};
use crate::base::{Context, Error, PointId, Result, files};
use crate::skeleton::{Channel, Clip};
use crate::surface::Character;
use crate::weights::WeightTable;

/// A node's matrix, an inverse bind matrix and a mesh of up to this size stay within the limit on coordinates.
const WILD: f32 = 5e3;

pub struct Export<'a> {
    pub source: &'a Source,
    pub character: &'a Character,
    /// Limited and normalized wherever they differ from the character's own.
    pub weights: &'a WeightTable,
    pub limit: usize,
    /// Points to write even if their weights read the same as the file's.
    pub rewritten: &'a [PointId],
    pub added_clip: Option<&'a Clip>,
}

#[derive(Debug, Default)]
pub struct Written {
    pub changed_vertices: usize,
    /// The name that the added clip got.
    pub clip_name: Option<String>,
    pub warnings: Vec<String>,
}

impl Export<'_> {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let groups = write_weights::changed_groups(self.source, self.character, self.weights, self.rewritten)?;
        let bytes = self.assemble(&groups)?.0;
        if !groups.is_empty() && self.has_wild_joint() {
            self.verify(&Source::without_images(bytes.clone(), Outside::Nowhere)?, &groups)?;
        }
        Ok(bytes)
    }

    /// Replaces the file at `path`, or leaves it as it was. `origin` is the file that the source was read from.
    pub fn to_file(&self, path: &Path, origin: Option<&Path>) -> Result<Written> {
        let is_text = self.is_text(path)?;
        let groups = write_weights::changed_groups(self.source, self.character, self.weights, self.rewritten)?;
        if is_text {
            return self.to_text(path, origin, &groups);
        }
        let (bytes, written) = self.assemble(&groups)?;
        if !groups.is_empty() {
            self.verify(&Source::without_images(bytes.clone(), Outside::Nowhere)?, &groups)?;
        }
        files::replace_with(path, &bytes).map(|()| written)
    }

    fn verify(&self, result: &Source, groups: &[Group]) -> Result<()> {
        write_weights::verify(result, groups, self.weights)?;
        // The weights decide which joint tells where the mesh stands. Importing is too slow to do for every file.
        if self.has_wild_joint() {
            import(result).at(|| "a joint's matrix is broken, and with these weights the file would not open again")?;
        }
        Ok(())
    }

    /// Whether a joint, at rest or as it was bound, could throw the mesh out of all bounds.
    fn has_wild_joint(&self) -> bool {
        let Character { skeleton, surface, .. } = self.character;
        let rest = skeleton.scene_from_nodes(&skeleton.rest);
        let is_tame = |matrix: Affine3A| matrix.to_cols_array().iter().all(|number| number.abs() < WILD);
        let slots = surface.bindings.iter().flat_map(|binding| &binding.slots);
        let bound = slots.flat_map(|slot| [slot.node_from_mesh, slot.node_from_mesh.inverse()]);
        !rest.into_iter().chain(bound).all(is_tame) || surface.size() > WILD
    }

    fn is_text(&self, path: &Path) -> Result<bool> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("glb") => Ok(false),
            Some("gltf") => Ok(true),
            Some("vrm") if self.source.is_vrm() => Ok(false),
            Some("vrm") => Err(Error::unsupported("the character is not a VRM; end the name in .glb")),
            _ => Err(Error::unsupported(
                "sinew writes .glb or .gltf for a character, and .vrm for a VRM; end the name in one of them",
            )),
        }
    }

    fn to_text(&self, path: &Path, origin: Option<&Path>, groups: &[Group]) -> Result<Written> {
        let (source, (mut patch, mut written)) = (self.source, self.patch(groups, &drivers::unbaked(self.character))?);
        written.warnings = patch.settle()?;
        let missing = source.root.images.iter().zip(&source.images).filter(|(_, bytes)| bytes.is_none());
        let missing = missing.filter_map(|(image, _)| image.uri.as_ref()).filter(|name| !uri::is_embedded(name));
        written.warnings.extend(missing.map(needs_file));
        if !source.layout.other_chunks.is_empty() {
            written.warnings.push("a .gltf has no place for the GLB's extra chunks, so they are left out".to_owned());
        }
        separate::write(&mut patch, path, origin, |result| self.verify(result, groups))?;
        Ok(written)
    }

    fn assemble(&self, groups: &[Group]) -> Result<(Vec<u8>, Written)> {
        let (source, unbaked) = (self.source, drivers::unbaked(self.character));
        let has_own_clips = self.added_clip.is_none() && unbaked.iter().all(Vec::is_empty);
        let is_copy = source.layout.is_glb && groups.is_empty() && has_own_clips;
        let warnings: Vec<String> = self.files_still_needed(is_copy).map(needs_file).collect();
        if is_copy {
            return Ok((source.bytes.clone(), Written { warnings, ..Written::default() }));
        }
        let (patch, written) = self.patch(groups, &unbaked)?;
        let (bytes, more_warnings) = patch.into_glb_with_warnings()?;
        Ok((bytes, Written { warnings: [warnings, more_warnings].concat(), ..written }))
    }

    fn patch(&self, groups: &[Group], unbaked: &[Vec<Channel>]) -> Result<(Patch<'_>, Written)> {
        let mut written =
            Written { changed_vertices: groups.iter().map(|group| group.changed.len()).sum(), ..Default::default() };
        let mut patch = Patch::new(self.source)?;
        drivers::bake(&mut patch, self.character, unbaked)?;
        if let Some(clip) = self.added_clip {
            let clip = &drivers::baked(self.character, clip);
            written.clip_name = Some(add_clip::add_clip(&mut patch, &self.character.skeleton, clip)?);
        }
        write_weights::write(&mut patch, self.character, groups, self.weights, self.limit)?;
        Ok((patch, written))
    }

    /// The files that the result still refers to.
    fn files_still_needed(&self, is_copy: bool) -> impl Iterator<Item = &String> {
        let source = self.source;
        let images = source.root.images.iter().zip(&source.images);
        let images = images.filter(|(_, bytes)| source.layout.is_glb || bytes.is_none()).map(|(image, _)| &image.uri);
        let buffers = source.root.buffers.iter().zip(&source.buffers);
        let buffers = buffers
            .filter(move |(_, data)| is_copy && matches!(data, Buffer::Loaded(..)))
            .map(|(buffer, _)| &buffer.uri);
        images.chain(buffers).flatten().filter(|name| !uri::is_embedded(name))
    }
}

fn needs_file(name: &String) -> String {
    format!("it refers to '{name}', which must lie beside it")
}
