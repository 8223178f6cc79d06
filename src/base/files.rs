//! Reading within a size limit, and writing that never leaves half a file.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use super::{Error, Result};

pub const MAX_BYTES: u64 = 2 << 30;

/// How much of a file [`read_if`] shows first.
pub const START_BYTES: usize = 4096;

/// Reads a whole file, refusing one over [`MAX_BYTES`] before allocating for it.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_if(path, |_, _| Ok(()))
}

/// Like [`read`], once `accept` has seen the first bytes and the size. A pipe or a device has no size.
pub fn read_if(path: &Path, accept: impl FnOnce(&[u8], Option<u64>) -> Result<()>) -> Result<Vec<u8>> {
    let failed = Error::io("read it");
    let too_large = || Error::unsupported("the file is over the limit of 2 GiB");
    let file = File::open(path).map_err(&failed)?;
    let size = Some(file.metadata().map_err(&failed)?).filter(|found| found.is_file()).map(|found| found.len());
    if size > Some(MAX_BYTES) {
        return Err(too_large());
    }
    let (mut file, mut bytes) = (file.take(MAX_BYTES + 1), Vec::new());
    file.by_ref().take(START_BYTES as u64).read_to_end(&mut bytes).map_err(&failed)?;
    accept(&bytes, size)?;
    bytes.reserve_exact((size.unwrap_or(0) as usize).saturating_sub(bytes.len()));
    file.read_to_end(&mut bytes).map_err(&failed)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

/// The way to a canonical path from the folder of another file, with forward slashes, so that the two can move together.
pub fn way_from(file: &Path, target: &Path) -> Option<String> {
    let folder = std::path::absolute(file).ok()?.parent()?.canonicalize().ok()?;
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    // On Windows, they may be on different drives.
    if shared == 0 {
        return target.to_str().map(str::to_owned);
    }
    let down = target.components().skip(shared).map(|step| step.as_os_str().to_str());
    Some(folder.components().skip(shared).map(|_| Some("..")).chain(down).collect::<Option<Vec<_>>>()?.join("/"))
}

/// [`replace`], checking that the disk gives back the same bytes.
pub fn replace_with(path: &Path, bytes: &[u8]) -> Result<()> {
    let differs = || Error::invalid("the disk did not give back what was written");
    replace(path, bytes, |read_back| (read_back == bytes).then_some(()).ok_or_else(differs))
}

/// Writes beside `path`, flushes, has `verify` judge what reads back, and only then renames.
pub fn replace(path: &Path, bytes: &[u8], verify: impl FnOnce(Vec<u8>) -> Result<()>) -> Result<()> {
    let failed = Error::io("write it");
    // Writing through a link keeps the link.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&target).ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return Err(Error::invalid("cannot write it: it is not a plain file"));
    }
    if existing.as_ref().is_some_and(|found| found.permissions().readonly()) {
        return Err(Error::invalid("cannot write it: the file is read-only"));
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    // `create_new` gives the usual permissions, where a plain temporary file would be private.
    let mut draft = tempfile::Builder::new()
        .prefix(".sinew-")
        .suffix(".tmp")
        .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))
        .map_err(&failed)?;
    draft.as_file_mut().write_all(bytes).map_err(&failed)?;
    draft.as_file().sync_all().map_err(&failed)?;
    verify(read(draft.path())?)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions()).map_err(&failed)?;
    }
    draft.persist(&target).map_err(|refused| failed(refused.error))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_check_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("hero.glb");
        replace(&path, b"old", |_| Ok(())).unwrap();
        assert!(replace(&path, b"new", |_| Err(Error::invalid("differs"))).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn an_oversized_file_is_refused_by_its_size() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(MAX_BYTES + 1).unwrap();
        assert!(read(file.path()).unwrap_err().to_string().contains("2 GiB"));
    }
}
