//! The zip around a project. Nothing in it is ever unpacked to disk.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::base::{Context, Error, Result, files};

/// Beyond this much, an archive may unpack to only so many times its size. Projects stay far below that.
const ALWAYS_UNPACKED: u64 = 128 << 20;
const MOST_RATIO: u64 = 32;

pub struct Reader<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// How much more may be unpacked. An entry that is read twice counts twice.
    allowance: u64,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the project is truncated or damaged: {cause}"))
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut total = 0_u64;
        for index in 0..zip.len() {
            total = total.saturating_add(zip.by_index_raw(index).map_err(damaged)?.size());
        }
        if total > files::MAX_BYTES {
            return Err(Error::unsupported("the project would unpack to over the limit of 2 GiB"));
        }
        Ok(Self { zip, allowance: files::MAX_BYTES.min(ALWAYS_UNPACKED + MOST_RATIO * bytes.len() as u64) })
    }

    pub fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    pub fn entry(&mut self, name: &str) -> Result<Vec<u8>> {
        let entry = self.zip.by_name(name).map_err(damaged).at(|| name.to_owned())?;
        let size = entry.size();
        let too_large = || {
            Error::unsupported(format!(
                "{name}: the project would unpack to over the limit of {MOST_RATIO} times its size"
            ))
        };
        self.allowance = self.allowance.checked_sub(size).ok_or_else(too_large)?;
        let mut bytes = Vec::new();
        // Reading to the very end is what checks the checksum.
        entry.take(size + 1).read_to_end(&mut bytes).map_err(damaged).at(|| name.to_owned())?;
        if bytes.len() as u64 != size {
            return Err(damaged(format!("{name} is not as long as it says")));
        }
        Ok(bytes)
    }
}

pub struct Writer {
    zip: ZipWriter<Cursor<Vec<u8>>>,
    /// Each entry's name and length.
    written: Vec<(String, usize)>,
}

fn unwritable(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("cannot pack the project: {cause}"))
}

impl Writer {
    pub fn new() -> Self {
        Self { zip: ZipWriter::new(Cursor::new(Vec::new())), written: Vec::new() }
    }

    /// Gives the name back. Meshes and images hardly shrink, and are not worth compressing.
    pub fn add(&mut self, name: String, bytes: &[u8], compress: bool) -> Result<String> {
        self.written.push((name.clone(), bytes.len()));
        if self.written.iter().map(|entry| entry.1 as u64).sum::<u64>() > files::MAX_BYTES {
            return Err(Error::unsupported("the project would be over the limit of 2 GiB"));
        }
        let options = SimpleFileOptions::DEFAULT.compression_method(if compress {
            CompressionMethod::Deflated
        } else {
            CompressionMethod::Stored
        });
        self.zip.start_file(name.as_str(), options.compression_level(compress.then_some(1))).map_err(unwritable)?;
        self.zip.write_all(bytes).map_err(unwritable)?;
        Ok(name)
    }

    /// Replaces the file at `path` once every entry has read back whole.
    pub fn save(self, path: &std::path::Path) -> Result<()> {
        let bytes = self.zip.finish().map_err(unwritable)?.into_inner();
        files::replace(path, &bytes, |read_back| {
            let mut reader = Reader::new(&read_back)?;
            self.written.iter().try_for_each(|(name, _)| reader.entry(name).map(drop))
        })
    }
}
