//! Copies a project, so that real tools can work on it and leave the original alone.

use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

use super::{Files, is_build_tree, paths};

/// Copies a source tree without its history and build trees. Links are followed, so the copy shares nothing with it.
pub fn copy_tree(files: &Files, from: &str, to: &Path) -> io::Result<()> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_generated = entry.file_type().is_dir() && is_build_tree(files, &paths::from_native(entry.path()));
        entry.depth() == 0
            || !(is_generated
                || entry.file_name() == ".git"
                || entry.file_name() == "CMakeCache.txt"
                || entry.path() == to)
    };
    // A broken or looping link has nothing to copy.
    for entry in WalkDir::new(from).follow_links(true).into_iter().filter_entry(is_wanted).flatten() {
        let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
