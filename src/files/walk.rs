//! Finds the files that belong to the user: not ignored, not generated, not another repository's.

use std::cell::OnceCell;
use std::fs;

use rustc_hash::{FxHashMap, FxHashSet};

use super::git::tracked_paths;
use super::gitignore::IgnoreFile;
use super::{EntryKind, Files, paths};
use crate::cuda::SourceKind;

const IGNORED: &str = "is ignored by git";

/// The files of interest below some folders, each list sorted.
#[derive(Debug, Default)]
pub struct Tree {
    pub cmake_files: Vec<String>,
    pub makefiles: Vec<String>,
    /// CUDA, C and C++ sources and headers.
    pub sources: Vec<String>,
    /// What could not be read.
    pub errors: Vec<String>,
    /// The paths that the user gave. They are never passed over.
    named: FxHashSet<String>,
    /// Folders and files that are not the user's, with the reason.
    passed_over: FxHashMap<String, &'static str>,
}

impl Tree {
    /// Why the file at `path` is neither reported nor edited, such as "is in a submodule".
    pub fn passes_over(&self, path: &str) -> Option<&'static str> {
        let mut steps = paths::ancestors(path).take_while(|step| !self.named.contains(*step));
        steps.find_map(|step| self.passed_over.get(step).copied())
    }
}

pub fn is_cmake_file(name: &str) -> bool {
    name == "CMakeLists.txt" || name.ends_with(".cmake") || name.ends_with(".cmake.in")
}

pub fn is_makefile(name: &str) -> bool {
    matches!(name, "Makefile" | "makefile" | "GNUmakefile")
}

/// After a build in the source folder itself there is a cache beside the user's own files.
pub fn is_build_tree(files: &Files, folder: &str) -> bool {
    let has = |name| files.kind(&paths::join(folder, name)).is_some();
    paths::file_name(folder) == "CMakeFiles" || (has("CMakeCache.txt") && !has("CMakeLists.txt"))
}

pub fn is_nested_repository(files: &Files, folder: &str) -> bool {
    files.kind(&paths::join(folder, ".git")).is_some()
}

/// Walks the folders `tops`, of which none is inside another. `named` are the paths that the user gave.
pub fn walk(files: &Files, tops: &[String], named: &[String]) -> Tree {
    let mut tree = Tree { named: named.iter().cloned().collect(), ..Tree::default() };
    let leads_to_named: FxHashSet<&str> = named.iter().flat_map(|path| paths::ancestors(path)).collect();
    for top in tops {
        let repository = files.repository_root(top);
        let above =
            paths::ancestors(top).skip(1).take_while(|it| repository.is_some_and(|top| paths::is_within(it, top)));
        let mut ignores: Vec<IgnoreFile> = above.filter_map(|folder| ignore_file(files, folder)).collect();
        ignores.reverse();
        let (tree, leads_to_named) = (&mut tree, &leads_to_named);
        Walker { files, tree, leads_to_named, repository, tracked: OnceCell::new(), ignores }.enter(top, false);
    }
    for list in [&mut tree.cmake_files, &mut tree.makefiles, &mut tree.sources] {
        list.sort();
    }
    tree
}

fn ignore_file(files: &Files, folder: &str) -> Option<IgnoreFile> {
    Some(IgnoreFile::new(folder, &files.read(&paths::join(folder, ".gitignore")).ok()?.text))
}

/// Goes by the listings that `Files` keeps, so that evaluation reads no folder a second time.
struct Walker<'a> {
    files: &'a Files,
    tree: &'a mut Tree,
    leads_to_named: &'a FxHashSet<&'a str>,
    repository: Option<&'a str>,
    tracked: OnceCell<Vec<String>>,
    /// The `.gitignore` files that are in force, outermost first.
    ignores: Vec<IgnoreFile>,
}

impl Walker<'_> {
    /// A folder that `is_ignored` is entered only for what git tracks in it.
    fn enter(&mut self, folder: &str, is_ignored: bool) {
        let (listing, outer_ignores) = (self.files.list(folder), self.ignores.len());
        if let Some(Err(error)) = listing.is_empty().then(|| fs::read_dir(folder)) {
            self.tree.errors.push(format!("{}: {error}", paths::shown(folder, &paths::current_folder())));
        }
        if listing.iter().any(|entry| entry.name == ".gitignore") {
            self.ignores.extend(ignore_file(self.files, folder));
        }
        for entry in listing.iter() {
            let (name, path) = (entry.name.as_str(), || paths::join(folder, &entry.name));
            match entry.kind {
                EntryKind::Folder if name != ".git" => self.add_folder(path(), is_ignored),
                _ if !entry.is_regular_file => {}
                _ if is_cmake_file(name) || is_makefile(name) => self.add_build_file(path(), is_ignored),
                _ => self.tree.sources.extend(SourceKind::of(name).map(|_| path())),
            }
        }
        self.ignores.truncate(outer_ignores);
    }

    fn add_folder(&mut self, folder: String, is_in_ignored: bool) {
        let is_ignored = is_in_ignored || self.matches_a_pattern(&folder, true);
        let reason = match () {
            _ if is_ignored && !self.is_tracked(&folder) => Some(IGNORED),
            _ if is_build_tree(self.files, &folder) => Some("is in a build tree"),
            _ if is_nested_repository(self.files, &folder) => Some("is in a submodule"),
            _ => None,
        };
        if reason.is_none() || self.leads_to_named.contains(folder.as_str()) {
            self.enter(&folder, is_ignored && !self.tree.named.contains(&folder));
        }
        self.tree.passed_over.extend(reason.map(|reason| (folder, reason)));
    }

    /// Many projects ignore `*.cmake` or `*.txt` and commit such files all the same. Only the index tells which.
    fn add_build_file(&mut self, path: String, is_in_ignored: bool) {
        let is_ignored = self.repository.is_some() && (is_in_ignored || self.matches_a_pattern(&path, false));
        if is_ignored && !self.tree.named.contains(&path) && !self.is_tracked(&path) {
            self.tree.passed_over.insert(path, IGNORED);
        } else if is_makefile(paths::file_name(&path)) {
            self.tree.makefiles.push(path);
        } else {
            self.tree.cmake_files.push(path);
        }
    }

    fn matches_a_pattern(&self, path: &str, is_folder: bool) -> bool {
        self.ignores.iter().rev().find_map(|file| file.verdict(path, is_folder)).unwrap_or(false)
    }

    /// Whether git tracks the file, or something in the folder.
    fn is_tracked(&self, path: &str) -> bool {
        self.repository.is_some_and(|repository| {
            let (tracked, path) =
                (self.tracked.get_or_init(|| tracked_paths(repository)), paths::shown(path, repository));
            tracked.binary_search_by(|it| it.as_str().cmp(path)).is_ok() || !paths::below(tracked, path).is_empty()
        })
    }
}
