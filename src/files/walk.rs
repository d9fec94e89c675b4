//! Finds the files that belong to the user: not ignored, not generated, not another repository's.

use std::cell::OnceCell;
use std::fs;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::git::tracked_paths;
use super::gitignore::IgnoreFile;
use super::{EntryKind, Files, paths, side_by_side};
use crate::cuda::SourceKind;

pub const LIST_FILE: &str = "CMakeLists.txt";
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
    name == LIST_FILE || name.ends_with(".cmake") || name.ends_with(".cmake.in")
}

pub fn is_makefile(name: &str) -> bool {
    matches!(name, "Makefile" | "makefile" | "GNUmakefile")
}

/// After a build in the source folder itself there is a cache beside the user's own files.
pub fn is_build_tree(files: &Files, folder: &str) -> bool {
    let has = |name| files.kind(&paths::join(folder, name)).is_some();
    paths::file_name(folder) == "CMakeFiles" || (has("CMakeCache.txt") && !has(LIST_FILE))
}

fn is_nested_repository(files: &Files, folder: &str) -> bool {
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
        let ignores = above.filter_map(|folder| ignore_file(files, folder)).collect();
        let (tree, leads_to_named) = (&mut tree, &leads_to_named);
        let mut walker =
            Walker { files, tree, leads_to_named, repository, tracked: OnceCell::new(), submodules: Vec::new() };
        let mut level = vec![Folder { path: top.clone(), is_ignored: false, ignores }];
        while !level.is_empty() {
            level = walker.descend(level, top);
        }
    }
    for list in [&mut tree.cmake_files, &mut tree.makefiles, &mut tree.sources] {
        list.sort();
    }
    tree
}

fn ignore_file(files: &Files, folder: &str) -> Option<Rc<IgnoreFile>> {
    Some(Rc::new(IgnoreFile::new(folder, &files.read(&paths::join(folder, ".gitignore")).ok()?.text)))
}

/// Goes by the listings that `Files` keeps, so that evaluation reads no folder a second time.
struct Walker<'a> {
    files: &'a Files,
    tree: &'a mut Tree,
    leads_to_named: &'a FxHashSet<&'a str>,
    repository: Option<&'a str>,
    tracked: OnceCell<Vec<String>>,
    /// In a source archive, only `.gitmodules` tells that a folder is one.
    submodules: Vec<String>,
}

struct Folder {
    path: String,
    /// It is entered only for what git tracks in it, or the user names.
    is_ignored: bool,
    /// The `.gitignore` files that are in force, innermost first.
    ignores: Rc<[Rc<IgnoreFile>]>,
}

impl Folder {
    fn ignores(&self, path: &str, is_folder: bool) -> bool {
        self.is_ignored || self.ignores.iter().find_map(|file| file.verdict(path, is_folder)).unwrap_or(false)
    }
}

impl Walker<'_> {
    /// Adds the files of one level of folders, which are listed side by side, and returns the next level.
    fn descend(&mut self, level: Vec<Folder>, top: &str) -> Vec<Folder> {
        let files = self.files;
        let listings = side_by_side(&level.iter().map(|it| &it.path).collect::<Vec<_>>(), |path| files.list(path));
        let mut next = Vec::new();
        for (mut folder, listing) in level.into_iter().zip(listings) {
            let reason = match () {
                _ if folder.path == top => None,
                _ if is_build_tree(files, &folder.path) => Some("is in a build tree"),
                _ => (is_nested_repository(files, &folder.path) || self.submodules.contains(&folder.path))
                    .then_some("is in a submodule"),
            };
            if reason.is_some_and(|reason| self.passes_over(&folder.path, reason)) {
                continue;
            }
            if let Some(Err(error)) = listing.is_empty().then(|| fs::read_dir(&folder.path)) {
                self.tree.errors.push(format!("{}: {error}", paths::shown(&folder.path, &paths::current_folder())));
            }
            if listing.iter().any(|entry| entry.name == ".gitignore") {
                let own = ignore_file(files, &folder.path);
                folder.ignores = own.into_iter().chain(folder.ignores.iter().cloned()).collect();
            }
            if listing.iter().any(|entry| entry.name == ".gitmodules") {
                self.submodules.extend(files.declared_submodules(&folder.path));
            }
            for entry in listing.iter() {
                let (name, path) = (entry.name.as_str(), || paths::join(&folder.path, &entry.name));
                match entry.kind {
                    EntryKind::Folder if name != ".git" => next.extend(self.subfolder(&folder, path())),
                    _ if !entry.is_regular_file => {}
                    _ if is_cmake_file(name) || is_makefile(name) => self.add_build_file(&folder, path()),
                    _ => self.tree.sources.extend(SourceKind::of(name).map(|_| path())),
                }
            }
        }
        next
    }

    /// Records that a folder is not the user's. False if it must be entered all the same, for something named.
    fn passes_over(&mut self, folder: &str, reason: &'static str) -> bool {
        self.tree.passed_over.insert(folder.to_owned(), reason);
        !self.leads_to_named.contains(folder)
    }

    fn subfolder(&mut self, parent: &Folder, path: String) -> Option<Folder> {
        let is_ignored = parent.ignores(&path, true) && !self.tree.named.contains(&path);
        let is_skipped = is_ignored && !self.is_tracked(&path) && self.passes_over(&path, IGNORED);
        (!is_skipped).then(|| Folder { path, is_ignored, ignores: parent.ignores.clone() })
    }

    /// Many projects ignore `*.cmake` or `*.txt` and commit such files all the same. Only the index tells which.
    fn add_build_file(&mut self, folder: &Folder, path: String) {
        let is_ignored = self.repository.is_some() && folder.ignores(&path, false);
        if is_ignored && !self.tree.named.contains(&path) && !self.is_tracked(&path) {
            self.tree.passed_over.insert(path, IGNORED);
        } else if is_makefile(paths::file_name(&path)) {
            self.tree.makefiles.push(path);
        } else {
            self.tree.cmake_files.push(path);
        }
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
