//! What is known of a character as soon as it is open, and never changes.

use std::sync::OnceLock;

use crate::anatomy::{Anatomy, MirrorMap};
use crate::base::Result;
use crate::gltf::{self, Source};
use crate::surface::Character;

#[derive(Debug)]
pub struct Subject {
    /// The name of the character's file.
    pub name: String,
    pub source: Source,
    pub character: Character,
    pub anatomy: Anatomy,
    mirror_map: OnceLock<MirrorMap>,
}

impl Subject {
    pub(super) fn new(source: Source, name: String) -> Result<Self> {
        let character = gltf::import(&source)?;
        Ok(Self { anatomy: Anatomy::of(&character), name, source, character, mirror_map: OnceLock::new() })
    }

    /// Made on first use, which takes a while on a dense mesh.
    pub fn mirror_map(&self) -> &MirrorMap {
        self.mirror_map.get_or_init(|| MirrorMap::new(&self.character, &self.anatomy))
    }

    pub fn ready_mirror_map(&self) -> Option<&MirrorMap> {
        self.mirror_map.get()
    }
}
