//! The projects that the user asked for, and the files that they share.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::check::Verdict;
use super::discover::Finder;
use super::root::Root;
use super::scope::{Named, outermost};
use super::{Crew, Mode, Request};
use crate::config::Configs;
use crate::files::{Files, Tree, paths, walk};
use crate::model::Model;
use crate::syntax::FileId;

pub struct Workspace<'f> {
    pub files: &'f Files,
    pub current_folder: String,
    pub tree: Tree,
    pub roots: Vec<Root>,
    pub wants_edits: bool,
    /// What is wrong with the paths given, and with the projects' settings.
    pub errors: Vec<String>,
    /// For each file that several projects run, by its real path: how many do, asked for or not.
    sharers: FxHashMap<Cow<'f, str>, usize>,
}

impl<'f> Workspace<'f> {
    /// `named` is sorted by path. The crew is left with a model for each of `roots`.
    pub fn discover<'env>(
        files: &'f Files,
        crew: &mut Crew<'_, 'env, 'f>,
        request: &Request,
        named: &'env [Named],
        mode: Mode,
    ) -> Workspace<'f>
    where
        'f: 'env,
    {
        let current_folder = paths::current_folder();
        let configs = Configs::new(files, &request.options, &current_folder, request.config_file.as_deref());
        let mut finder = Finder::new(files, crew, configs, named);
        let tops = outermost(named.iter().map(|named| named.top(&mut finder)).collect());
        let mut tree = walk(files, &tops, &named.iter().map(|named| named.path.clone()).collect::<Vec<_>>());
        let mut errors = std::mem::take(&mut tree.errors);
        for Named { path, .. } in named.iter().filter(|named| named.is_folder) {
            if paths::below(&tree.cmake_files, path).is_empty() && paths::below(&tree.makefiles, path).is_empty() {
                errors.push(format!("{}: no CMake files in this folder", paths::shown(path, &current_folder)));
            }
        }
        let mut roots: Vec<Root> = tops.iter().flat_map(|top| finder.projects_below(&tree, top)).collect();
        let neighbours = if mode == Mode::Lint { Vec::new() } else { finder.neighbours(&tops, &roots) };
        let run_next_door: FxHashSet<&str> = neighbours.iter().flat_map(|root| root.reached_paths(files)).collect();
        roots.iter_mut().for_each(|root| root.owned.retain(|path| !run_next_door.contains(path.as_str())));

        let mut sharers = FxHashMap::default();
        for root in roots.iter().chain(&neighbours) {
            root.reached.iter().for_each(|&file| *sharers.entry(root.real_path(files, file)).or_default() += 1);
        }
        sharers.retain(|_, count| *count > 1);
        retain_asked_for(files, &mut roots, named);
        errors.extend(roots.iter().filter_map(|root| root.config_error.clone()));
        roots.retain(|root| root.config_error.is_none());
        let wants_edits = mode != Mode::Lint || !request.omits_edits;
        Workspace { files, current_folder, tree, roots, wants_edits, errors, sharers }
    }

    /// Takes the models that are among `models`, each with its place in `roots`.
    pub fn take_models(&self, models: &mut FxHashMap<usize, Model<'f>>) -> impl Iterator<Item = (usize, Model<'f>)> {
        self.roots.iter().enumerate().filter_map(|(place, root)| Some((place, models.remove(&root.key)?)))
    }

    /// How many projects run the file, if several do.
    pub fn sharers(&self, root: &Root, file: FileId) -> Option<usize> {
        if self.sharers.is_empty() { None } else { self.sharers.get(&root.real_path(self.files, file)).copied() }
    }

    /// Projects that are tied by shared files are fixed together.
    pub fn groups(&self, verdicts: Vec<Verdict>) -> Vec<Vec<Verdict>> {
        let mut ties: Vec<usize> = (0..self.roots.len()).collect();
        let first = |ties: &[usize], mut project: usize| {
            while ties[project] != project {
                project = ties[project];
            }
            project
        };
        let mut first_runner = FxHashMap::default();
        for (place, root) in self.roots.iter().enumerate().filter(|_| !self.sharers.is_empty()) {
            let real_paths = root.reached.iter().map(|&file| root.real_path(self.files, file));
            for path in real_paths.filter(|path| self.sharers.contains_key(path)) {
                let (a, b) = (first(&ties, place), first(&ties, *first_runner.entry(path).or_insert(place)));
                ties[a.max(b)] = a.min(b);
            }
        }
        let mut groups: BTreeMap<usize, Vec<Verdict>> = BTreeMap::new();
        verdicts.into_iter().for_each(|it| groups.entry(first(&ties, it.project)).or_default().push(it));
        groups.into_values().collect()
    }

    pub fn shown<'a>(&self, path: &'a str) -> &'a str {
        paths::shown(path, &self.current_folder)
    }
}

/// Keeps the projects that run, own or compile something named, and the one nearest to each other named file.
fn retain_asked_for(files: &Files, roots: &mut Vec<Root>, named: &[Named]) {
    let given: FxHashSet<&str> = named.iter().map(|named| named.path.as_str()).collect();
    let is_named = |path: &str| paths::ancestors(path).any(|step| given.contains(step));
    let folders: FxHashSet<&str> = roots.iter().map(|root| root.folder.as_str()).collect();
    let nearest: FxHashSet<&str> = (named.iter().filter(|named| !named.is_folder))
        .filter_map(|file| paths::ancestors(&file.path).find(|above| folders.contains(above)))
        .collect();
    roots.retain(|root| {
        root.has_named_source
            || nearest.contains(root.folder.as_str())
            || root.entry.iter().chain(&root.owned).any(|path| is_named(path))
            || root.reached_paths(files).any(is_named)
    });
}
