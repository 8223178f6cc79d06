//! Writes a character back out as a GLB.

use std::path::Path;

use super::patch::Patch;
use super::source::Buffer;
use super::write_weights::{self, Group};
use super::{Outside, Source, add_clip, uri};
use crate::base::{Error, PointId, Result, files};
use crate::skeleton::Clip;
use crate::surface::Character;
use crate::weights::WeightTable;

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
        Ok(self.assemble(&groups)?.0)
    }

    /// Replaces the file at `path`, or leaves it as it was.
    pub fn to_file(&self, path: &Path) -> Result<Written> {
        self.check_extension(path)?;
        let groups = write_weights::changed_groups(self.source, self.character, self.weights, self.rewritten)?;
        let (bytes, written) = self.assemble(&groups)?;
        files::replace(path, &bytes, |read_back| {
            if read_back != bytes {
                return Err(Error::invalid("the disk did not give back what was written"));
            }
            if groups.is_empty() {
                return Ok(());
            }
            write_weights::verify(&Source::without_images(read_back, Outside::Nowhere)?, &groups, self.weights)
        })?;
        Ok(written)
    }

    fn check_extension(&self, path: &Path) -> Result<()> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("glb") => Ok(()),
            Some("vrm") if self.source.is_vrm() => Ok(()),
            Some("vrm") => Err(Error::unsupported("the character is not a VRM; end the name in .glb")),
            _ => Err(Error::unsupported(
                "sinew writes .glb for a character, and .vrm for a VRM; end the name in one of them",
            )),
        }
    }

    fn assemble(&self, groups: &[Group]) -> Result<(Vec<u8>, Written)> {
        let source = self.source;
        let mut written =
            Written { changed_vertices: groups.iter().map(|group| group.changed.len()).sum(), ..Default::default() };
        let is_copy = source.layout.is_glb && groups.is_empty() && self.added_clip.is_none();
        written.warnings = self
            .files_still_needed(is_copy)
            .map(|name| format!("it refers to '{name}', which must lie beside it"))
            .collect();
        if is_copy {
            return Ok((source.bytes.clone(), written));
        }
        let mut patch = Patch::new(source)?;
        if let Some(clip) = self.added_clip {
            written.clip_name = Some(add_clip::add_clip(&mut patch, &self.character.skeleton, clip)?);
        }
        write_weights::write(&mut patch, self.character, groups, self.weights, self.limit)?;
        Ok((patch.into_glb()?, written))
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
