//! Finds the projects of a run, and which files each of them runs or owns.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::check::Verdict;
use super::scope::{LIST_FILE, Named, declares_project, outermost};
use super::{Mode, Request};
use crate::config::{Config, Configs};
use crate::eval;
use crate::files::{Files, Tree, paths, repository_root, walk};
use crate::model::Model;
use crate::syntax::FileId;

/// What stays the same about a project while it is fixed.
pub struct Root {
    pub folder: String,
    /// `None` for CMake files that are in no project.
    pub entry: Option<String>,
    /// Nothing outside this folder is read.
    pub boundary: String,
    /// Nothing outside this folder is reported or edited.
    pub top: String,
    pub config: Arc<Config>,
    /// What is wrong with the configuration file. It counts only if the project is asked for.
    config_error: Option<String>,
    /// The CMake files that are nearer to this project than to any other, and that no other runs.
    pub owned: Vec<String>,
}

impl Root {
    pub fn evaluate<'f>(&self, files: &'f Files) -> Model<'f> {
        let assumptions = self.config.assumptions();
        match &self.entry {
            Some(entry) => eval::evaluate(files, entry, &self.boundary, assumptions),
            None => Model::new(files, &self.folder, &self.boundary, assumptions.cuda_version),
        }
    }

    pub fn real_path<'f>(&self, files: &'f Files, file: FileId) -> Cow<'f, str> {
        files.real_path(&files.get(file).path, &self.boundary)
    }
}

type Evaluated<'f> = (Root, Model<'f>);

/// Evaluates each project once, whether the search upward or the walk comes to it first.
pub struct Evaluator<'f, 'a> {
    pub files: &'f Files,
    configs: Configs<'a>,
    kept: FxHashMap<String, Evaluated<'f>>,
}

impl<'f> Evaluator<'f, '_> {
    /// Whether the project in `folder` runs a file below `inner`.
    pub fn reaches_into(&mut self, folder: &str, inner: &str) -> bool {
        let entry = paths::join(folder, LIST_FILE);
        let evaluated = self.take(folder, Some(&entry), folder);
        let reaches = reached(&evaluated.1).any(|path| paths::is_within(path, inner));
        self.kept.insert(entry, evaluated);
        reaches
    }

    fn take(&mut self, folder: &str, entry: Option<&str>, top: &str) -> Evaluated<'f> {
        let boundary = repository_root(folder).unwrap_or(top).to_owned();
        if let Some((root, model)) = entry.and_then(|entry| self.kept.remove(entry))
            && root.boundary == boundary
        {
            return (Root { top: top.to_owned(), ..root }, model);
        }
        let config = self.configs.of_project(folder);
        let root = Root {
            folder: folder.to_owned(),
            entry: entry.map(str::to_owned),
            boundary,
            top: top.to_owned(),
            config: config.clone().unwrap_or_default(),
            config_error: config.err(),
            owned: Vec::new(),
        };
        let model = root.evaluate(self.files);
        (root, model)
    }

    /// The projects in the rest of the repositories of `tops`. They are not linted, but a fix must not break them.
    fn neighbours(&mut self, tops: &[String], projects: &[Evaluated<'f>]) -> Vec<Evaluated<'f>> {
        let mut repositories: Vec<&str> = tops.iter().filter_map(|top| repository_root(top)).collect();
        repositories.retain(|repository| !tops.iter().any(|top| top == repository));
        let mut neighbours = Vec::new();
        for repository in outermost(repositories) {
            let run: FxHashSet<&str> = projects.iter().flat_map(|(_, model)| reached(model)).collect();
            let mut rest = walk(self.files, std::slice::from_ref(&repository), &[]).cmake_files;
            rest.retain(|path| !run.contains(path.as_str()) && !tops.iter().any(|top| paths::is_within(path, top)));
            neighbours.extend(self.projects_among(&rest, &repository));
        }
        neighbours
    }

    /// Each `CMakeLists.txt` that no project above it reaches is a project, unless it is a fragment.
    fn projects_among(&mut self, cmake_files: &[String], top: &str) -> Vec<Evaluated<'f>> {
        let mut lists: Vec<&String> = cmake_files.iter().filter(|it| paths::file_name(it) == LIST_FILE).collect();
        lists.sort_by_cached_key(|path| path.matches('/').count());
        let mut projects = Vec::new();
        let mut folders: FxHashSet<&str> = FxHashSet::default();
        let mut run_by_others: FxHashSet<&str> = FxHashSet::default();
        for list in lists {
            let folder = paths::parent(list);
            let is_inner = paths::ancestors(folder).any(|above| folders.contains(above));
            if is_inner && (run_by_others.contains(list.as_str()) || !declares_project(self.files, list)) {
                continue;
            }
            let (root, model) = self.take(folder, Some(list), top);
            run_by_others.extend(reached(&model).filter(|path| path != list));
            folders.insert(folder);
            projects.push((root, model));
        }
        // A fragment beside a project, as in `add_subdirectory(../common common)`.
        let is_fragment = |entry: &str| run_by_others.contains(entry) && !declares_project(self.files, entry);
        projects.retain(|(root, _)| !root.entry.as_deref().is_some_and(is_fragment));

        let nearest: FxHashMap<String, usize> = projects.iter().map(|(root, _)| root.folder.clone()).zip(0..).collect();
        let mut loose = Vec::new();
        for path in cmake_files {
            let owner = paths::ancestors(path).find_map(|above| nearest.get(above));
            let is_run = run_by_others.contains(path.as_str());
            match owner.map(|&index| &mut projects[index]) {
                Some((root, model)) => {
                    let runs_it = || self.files.read(path).is_ok_and(|file| model.reached.contains(&file.id));
                    root.owned.extend((!is_run || runs_it()).then(|| path.clone()));
                }
                None => loose.extend((!is_run).then(|| path.clone())),
            }
        }
        if !loose.is_empty() {
            let (root, model) = self.take(top, None, top);
            projects.push((Root { owned: loose, ..root }, model));
        }
        projects
    }
}

fn reached<'f>(model: &Model<'f>) -> impl Iterator<Item = &'f str> {
    model.reached.iter().map(|&file| model.files.get(file).path.as_str())
}

/// The projects that the user asked for.
pub struct Workspace<'f> {
    pub files: &'f Files,
    pub current_folder: String,
    pub tree: Tree,
    pub roots: Vec<Root>,
    /// For each file that several projects run, by its real path: how many do, asked for or not.
    sharers: FxHashMap<Cow<'f, str>, usize>,
    /// For each project, the first one that it is tied to by shared files.
    group_of: Vec<usize>,
}

impl<'f> Workspace<'f> {
    /// Also returns the model of each of `roots`.
    pub fn discover(
        files: &'f Files,
        request: &Request,
        mode: Mode,
        errors: &mut Vec<String>,
    ) -> (Workspace<'f>, Vec<Model<'f>>) {
        let current_folder = paths::current_folder();
        let resolved = request.paths.iter().map(|path| Named::resolve(path));
        let named: Vec<Named> = resolved.filter_map(|named| named.map_err(|error| errors.push(error)).ok()).collect();
        let configs = Configs::new(files, &request.options, &current_folder, request.config_file.as_deref());
        let mut evaluator = Evaluator { files, configs, kept: FxHashMap::default() };
        let tops = outermost(named.iter().map(|named| named.top(&mut evaluator)).collect());
        let mut tree = walk(files, &tops, &named.iter().map(|named| named.path.clone()).collect::<Vec<_>>());
        errors.append(&mut tree.errors);

        let mut projects = Vec::new();
        for top in &tops {
            projects.extend(evaluator.projects_among(paths::below(&tree.cmake_files, top), top));
        }
        for Named { path, .. } in named.iter().filter(|named| named.is_folder) {
            if paths::below(&tree.cmake_files, path).is_empty() && paths::below(&tree.makefiles, path).is_empty() {
                errors.push(format!("{}: no CMake files in this folder", paths::shown(path, &current_folder)));
            }
        }
        let neighbours = if mode == Mode::Lint { Vec::new() } else { evaluator.neighbours(&tops, &projects) };
        let run_next_door: FxHashSet<&str> = neighbours.iter().flat_map(|(_, model)| reached(model)).collect();
        projects.iter_mut().for_each(|(root, _)| root.owned.retain(|path| !run_next_door.contains(path.as_str())));
        let mut sharers = FxHashMap::default();
        for (root, model) in projects.iter().chain(&neighbours) {
            model.reached.iter().for_each(|&file| *sharers.entry(root.real_path(files, file)).or_default() += 1);
        }
        sharers.retain(|_, count| *count > 1);
        retain_asked_for(&mut projects, &named);
        errors.extend(projects.iter().filter_map(|(root, _)| root.config_error.clone()));
        projects.retain(|(root, _)| root.config_error.is_none());
        let group_of = tie_by_shared_files(&projects, &sharers);
        let (roots, models) = projects.into_iter().unzip();
        (Workspace { files, current_folder, tree, roots, sharers, group_of }, models)
    }

    /// How many projects run the file, if several do.
    pub fn sharers(&self, root: &Root, file: FileId) -> Option<usize> {
        if self.sharers.is_empty() { None } else { self.sharers.get(&root.real_path(self.files, file)).copied() }
    }

    /// Projects that share files are fixed together.
    pub fn groups(&self, verdicts: Vec<Verdict>) -> impl Iterator<Item = Vec<Verdict>> {
        let mut groups: BTreeMap<usize, Vec<Verdict>> = BTreeMap::new();
        verdicts.into_iter().for_each(|it| groups.entry(self.group_of[it.project]).or_default().push(it));
        groups.into_values()
    }

    pub fn shown<'a>(&self, path: &'a str) -> &'a str {
        paths::shown(path, &self.current_folder)
    }
}

/// Keeps the projects that run, own or compile something named, and the one nearest to each other named file.
fn retain_asked_for(projects: &mut Vec<Evaluated>, named: &[Named]) {
    let given: FxHashSet<&str> = named.iter().map(|named| named.path.as_str()).collect();
    let is_named = |path: &str| paths::ancestors(path).any(|step| given.contains(step));
    let folders: FxHashSet<&str> = projects.iter().map(|(root, _)| root.folder.as_str()).collect();
    let files = named.iter().filter(|named| !named.is_folder);
    let nearest: FxHashSet<String> = files
        .filter_map(|file| paths::ancestors(&file.path).find(|above| folders.contains(above)))
        .map(str::to_owned)
        .collect();
    projects.retain(|(root, model)| {
        let mut sources = model.targets.iter().flat_map(|it| &it.sources).filter_map(|source| source.path.as_deref());
        nearest.contains(&root.folder)
            || root.entry.iter().chain(&root.owned).any(|path| is_named(path))
            || reached(model).any(is_named)
            || sources.any(|path| given.contains(path))
    });
}

fn tie_by_shared_files(projects: &[Evaluated], sharers: &FxHashMap<Cow<str>, usize>) -> Vec<usize> {
    let mut ties: Vec<usize> = (0..projects.len()).collect();
    let first = |ties: &[usize], mut project: usize| {
        while ties[project] != project {
            project = ties[project];
        }
        project
    };
    let mut first_runner = FxHashMap::default();
    for (index, (root, model)) in projects.iter().enumerate().filter(|_| !sharers.is_empty()) {
        let real_paths = model.reached.iter().map(|&file| root.real_path(model.files, file));
        for path in real_paths.filter(|path| sharers.contains_key(path)) {
            let (a, b) = (first(&ties, index), first(&ties, *first_runner.entry(path).or_insert(index)));
            ties[a.max(b)] = a.min(b);
        }
    }
    (0..ties.len()).map(|project| first(&ties, project)).collect()
}
