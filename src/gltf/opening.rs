//! Reads a model from disk. A large file is judged by its start and its JSON before the rest is read.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{Outside, Source, container, source};
use crate::base::{Error, Result, files};

/// Below this, reading all is as quick as looking first.
const LARGE: u64 = 16 << 20;

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = files::read_if(path, |start, size| look_ahead(path, start, size))?;
        Self::parse(bytes, path.parent().map_or(Outside::Nowhere, Outside::Folder))
    }
}

/// Fails if the file at `path`, which has this start and size, is sure to be refused.
pub fn look_ahead(path: &Path, start: &[u8], size: Option<u64>) -> Result<()> {
    let (Some(json), Some(size)) = (container::look_ahead(start, size)?, size) else { return Ok(()) };
    if size > LARGE && (json.end as u64) < size / 2 {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(json.end as u64).read_to_end(&mut bytes));
        let json = json.start.min(bytes.len())..read.map_err(Error::io("read it"))?;
        source::parse_root(&bytes[container::trimmed_json(&bytes, json)])?;
    }
    Ok(())
}
