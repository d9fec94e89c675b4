//! Replaces the files of a project together, or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, slice};

use tempfile::NamedTempFile;

use super::interrupt::uninterrupted;
use super::read::read_bytes;
use super::{File, paths};

/// A file as it is on disk, and as it should be.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub before: &'a File,
    pub after: &'a File,
}

/// All new contents are first written beside their files; only then is each renamed into place.
pub fn write_together(changes: &[Change]) -> Result<(), String> {
    uninterrupted(|| replace_all(changes))
}

fn replace_all(changes: &[Change]) -> Result<(), String> {
    let folder = paths::current_folder();
    let failed =
        |change: &Change, error| format!("cannot write {}: {error}", paths::shown(&change.before.path, &folder));
    let staged: Vec<_> =
        changes.iter().map(|change| stage(change).map_err(|error| failed(change, error))).collect::<Result<_, _>>()?;
    // As late as can be, since staging waits for the disk.
    if let Some(change) = changes.iter().find(|it| read_bytes(&it.before.path).as_deref() != Ok(it.before.bytes())) {
        return Err(failed(change, io::Error::other("the file changed while it was being fixed")));
    }
    for (index, (temporary, destination)) in staged.into_iter().enumerate() {
        if let Err(error) = temporary.persist(destination) {
            let undo = |done: &Change| replace_all(slice::from_ref(&Change { before: done.after, after: done.before }));
            changes[..index].iter().try_for_each(undo)?;
            return Err(failed(&changes[index], error.error));
        }
    }
    Ok(())
}

fn stage(change: &Change) -> io::Result<(NamedTempFile, PathBuf)> {
    // Renaming onto a link would replace the link.
    let destination = dunce::canonicalize(&change.before.path)?;
    let metadata = fs::metadata(&destination)?;
    if metadata.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    let mut temporary = tempfile::Builder::new()
        .prefix(".cmake-cuda-lint")
        .tempfile_in(destination.parent().unwrap_or(Path::new(".")))?;
    temporary.as_file_mut().write_all(change.after.bytes())?;
    // Only root may give a file away, and only root's fixes would otherwise take it from its owner.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(temporary.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    temporary.as_file().set_permissions(metadata.permissions())?;
    temporary.as_file().sync_all()?;
    Ok((temporary, destination))
}
