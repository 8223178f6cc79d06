//! What is known of a character as soon as it is open. It never changes: an edit that needs other points
//! puts a new subject in its place.

use std::sync::{Arc, OnceLock};

use crate::anatomy::{Anatomy, MirrorMap};
use crate::base::Result;
use crate::gltf::{self, Source};
use crate::surface::{Character, Parted};

#[derive(Debug)]
pub struct Subject {
    /// The name of the character's file.
    pub name: String,
    pub source: Arc<Source>,
    /// The vertices that are kept from welding.
    pub parted: Parted,
    pub character: Character,
    pub anatomy: Anatomy,
    mirror_map: OnceLock<MirrorMap>,
}

/// Each is equal to itself alone.
impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Subject {
    pub(super) fn new(source: Arc<Source>, name: String, parted: Parted) -> Result<Self> {
        let character = gltf::import_parted(&source, &parted)?;
        Ok(Self { anatomy: Anatomy::of(&character), name, source, parted, character, mirror_map: OnceLock::new() })
    }

    /// Made on first use, which takes a while on a dense mesh.
    pub fn mirror_map(&self) -> &MirrorMap {
        self.mirror_map.get_or_init(|| MirrorMap::new(&self.character, &self.anatomy))
    }

    pub fn ready_mirror_map(&self) -> Option<&MirrorMap> {
        self.mirror_map.get()
    }
}
