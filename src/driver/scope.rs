//! From the paths that the user gives to the folders that hold their projects.

use std::io;
use std::path::{Path, PathBuf};

use super::discover::Finder;
use crate::files::{Files, LIST_FILE, paths};

/// A path that the user gave.
pub struct Named {
    pub path: String,
    pub is_folder: bool,
}

impl Named {
    /// Those that exist, sorted, and an error for each of the others.
    pub fn resolve_all(given: &[PathBuf]) -> (Vec<Named>, Vec<String>) {
        let (mut named, mut errors) = (Vec::new(), Vec::new());
        given.iter().for_each(|path| Named::resolve(path).map_or_else(|it| errors.push(it), |it| named.push(it)));
        named.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        (named, errors)
    }

    /// A file keeps its own name, because a linked `CMakeLists.txt` belongs where the link is.
    fn resolve(given: &Path) -> Result<Named, String> {
        let resolve = || {
            let is_folder = given.metadata()?.is_dir();
            let path = match given.parent().zip(given.file_name()).filter(|_| !is_folder) {
                Some((folder, name)) => {
                    paths::join(&paths::resolve(&Path::new(".").join(folder))?, &name.to_string_lossy())
                }
                None => paths::resolve(given)?,
            };
            Ok(Named { path, is_folder })
        };
        resolve().map_err(|error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => format!("{}: no such file or folder", given.display()),
            _ => format!("{}: {error}", given.display()),
        })
    }

    /// The folder to walk: that of the outermost project that takes this path in, or else the path's own.
    pub fn top<'a, 'env, 'f: 'env>(&'a self, finder: &mut Finder<'_, '_, 'env, 'f>) -> &'a str {
        let start = if self.is_folder { &self.path } else { paths::parent(&self.path) };
        let repository = finder.files.repository_root(start);
        let listed: Vec<&str> = paths::ancestors(start)
            .take_while(|folder| repository.is_none_or(|repository| paths::is_within(folder, repository)))
            .filter(|folder| finder.files.exists(&paths::join(folder, LIST_FILE)))
            .collect();
        let own = if self.is_folder { start } else { listed.first().copied().or(repository).unwrap_or(start) };
        let mut above = listed.iter().copied().filter(|folder| folder.len() < own.len());
        if let Some(outer) = above.clone().rev().find(|folder| finder.reaches_into(folder, own)) {
            return outer;
        }
        let is_project = |folder: &&str| declares_project(finder.files, &paths::join(folder, LIST_FILE));
        let is_fragment = listed.first() == Some(&own) && !is_project(&own);
        above.find(|folder| is_fragment && is_project(folder)).unwrap_or(own)
    }
}

/// Whether a `CMakeLists.txt` is written to be configured by itself. Many that are not still name a minimum.
pub fn declares_project(files: &Files, list_file: &str) -> bool {
    files.read(list_file).is_ok_and(|file| {
        let has = |name| file.commands().any(|(_, command)| command.name == name);
        let loads_findcuda = || {
            let mut loads = file.commands().filter(|(_, it)| it.name == "find_package" || it.name == "include");
            loads.any(|(site, _)| matches!(files.argument(site, 0), "CUDA" | "FindCUDA"))
        };
        has("project") || (has("cmake_minimum_required") && (has("enable_language") || loads_findcuda()))
    })
}

/// The folders that are inside no other.
pub fn outermost(mut folders: Vec<&str>) -> Vec<String> {
    folders.sort_unstable_by(|a, b| a.split('/').cmp(b.split('/')));
    folders.dedup_by(|inner, outer| paths::is_within(inner, outer));
    folders.into_iter().map(str::to_owned).collect()
}
