//! Finds the files that belong to the user: not ignored, not generated, not another repository's.

use std::path::Path;
use std::{fs, io};

use ignore::gitignore::Gitignore;
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::WalkDir;

use super::{Files, paths};
use crate::cuda::SourceKind;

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

/// The top of the git repository that holds `folder`.
pub fn repository_root(folder: &str) -> Option<&str> {
    paths::ancestors(folder).find(|above| Path::new(above).join(".git").exists())
}

/// The `.gitignore` files that are in force, outermost first.
struct IgnoreStack(Vec<(String, Gitignore)>);

impl IgnoreStack {
    fn enter(&mut self, folder: &str) {
        let file = Path::new(folder).join(".gitignore");
        if file.is_file() {
            self.0.push((folder.to_owned(), Gitignore::new(file).0));
        }
    }

    fn ignores(&mut self, path: &str, is_folder: bool) -> bool {
        self.0.retain(|(folder, _)| paths::is_within(path, folder));
        let mut verdicts = self.0.iter().rev().map(|(_, rules)| rules.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

/// Walks the folders `tops`, of which none is inside another. `named` are the paths that the user gave.
pub fn walk(files: &Files, tops: &[String], named: &[String]) -> Tree {
    let mut tree = Tree { named: named.iter().cloned().collect(), ..Tree::default() };
    let leads_to_named: FxHashSet<&str> = named.iter().flat_map(|path| paths::ancestors(path)).collect();
    for top in tops {
        tree.add(files, top, &leads_to_named);
    }
    for list in [&mut tree.cmake_files, &mut tree.makefiles, &mut tree.sources] {
        list.sort_unstable();
    }
    tree
}

impl Tree {
    fn add(&mut self, files: &Files, top: &str, leads_to_named: &FxHashSet<&str>) {
        const IGNORED: &str = "is ignored by git";
        let mut ignores = IgnoreStack(Vec::new());
        let repository = repository_root(top).unwrap_or(top);
        let above: Vec<&str> =
            paths::ancestors(top).take_while(|folder| paths::is_within(folder, repository)).collect();
        above.iter().rev().for_each(|folder| ignores.enter(folder));

        let mut entries = WalkDir::new(top).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.errors.push(error.to_string());
                    continue;
                }
            };
            let name = entry.file_name().to_string_lossy();
            let list = match &*name {
                _ if entry.file_type().is_dir() => {
                    let folder = paths::from_native(entry.path());
                    let reason = match () {
                        _ if name == ".git" || ignores.ignores(&folder, true) => Some(IGNORED),
                        _ if is_build_tree(files, &folder) => Some("is in a build tree"),
                        _ if is_nested_repository(files, &folder) => Some("is in a submodule"),
                        _ => None,
                    };
                    if reason.is_some() && !leads_to_named.contains(folder.as_str()) {
                        entries.skip_current_dir();
                    } else if files.is_file(&paths::join(&folder, ".gitignore")) {
                        ignores.enter(&folder);
                    }
                    self.passed_over.extend(reason.map(|reason| (folder, reason)));
                    continue;
                }
                // A FIFO or a device is nobody's source.
                _ if !entry.file_type().is_file() && !entry.path().is_file() => continue,
                name if is_cmake_file(name) => &mut self.cmake_files,
                name if is_makefile(name) => &mut self.makefiles,
                name if SourceKind::of(name).is_some() => {
                    self.sources.push(paths::from_native(entry.path()));
                    continue;
                }
                _ => continue,
            };
            let path = paths::from_native(entry.path());
            if ignores.ignores(&path, false) && !self.named.contains(&path) {
                self.passed_over.insert(path, IGNORED);
            } else {
                list.push(path);
            }
        }
    }
}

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
