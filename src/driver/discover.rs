//! Finds the projects among the files of a walk, by evaluating the likely ones.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Crew;
use super::root::Root;
use super::scope::{Named, declares_project, outermost};
use super::signs::is_large_without_cuda;
use crate::config::Configs;
use crate::cuda::SourceKind;
use crate::files::{File, Files, LIST_FILE, Tree, paths, walk};
use crate::make;

/// Fewer files are read sooner than a thread is started.
const MIN_READ_AHEAD: usize = 12;

fn depth(path: &str) -> usize {
    path.bytes().filter(|&byte| byte == b'/').count()
}

pub struct Finder<'a, 'scope, 'env, 'f> {
    pub files: &'f Files,
    crew: &'a mut Crew<'scope, 'env, 'f>,
    configs: Configs<'a>,
    named: &'env [Named],
    /// By entry, the projects that the search upward has evaluated before the walk came to them.
    met: FxHashMap<String, Root>,
    next_key: usize,
}

impl<'a, 'scope, 'env, 'f: 'env> Finder<'a, 'scope, 'env, 'f> {
    pub fn new(
        files: &'f Files,
        crew: &'a mut Crew<'scope, 'env, 'f>,
        configs: Configs<'a>,
        named: &'env [Named],
    ) -> Self {
        Finder { files, crew, configs, named, met: FxHashMap::default(), next_key: 0 }
    }

    /// Whether the project in `folder` runs a file below `inner`.
    pub fn reaches_into(&mut self, folder: &str, inner: &str) -> bool {
        let entry = paths::join(folder, LIST_FILE);
        if !self.met.contains_key(&entry) {
            let roots = self.evaluate([Some(&entry)], folder);
            self.met.extend(roots.into_iter().map(|root| (entry.clone(), root)));
        }
        self.met[&entry].reached_paths(self.files).any(|path| paths::is_within(path, inner))
    }

    pub fn projects_below(&mut self, tree: &Tree, top: &str) -> Vec<Root> {
        let files = self.files;
        let cmake_files = paths::below(&tree.cmake_files, top);
        files.read_all(cmake_files);
        let is_self_contained = files.repository_root(top).is_none_or(|repository| repository == top);
        let mut projects = if is_self_contained && is_large_without_cuda(files, tree, top) {
            self.idle_project(cmake_files, top)
        } else {
            self.read_ahead(cmake_files, paths::below(&tree.sources, top));
            self.projects_among(cmake_files, top)
        };
        let is_read = |path: &&String| make::is_worth_reading(files, path) && files.read(path).is_ok();
        projects.extend(self.evaluate(paths::below(&tree.makefiles, top).iter().filter(is_read).map(Some), top));
        projects
    }

    /// One project with an empty model stands for all in the tree.
    fn idle_project(&mut self, cmake_files: &[String], top: &str) -> Vec<Root> {
        let entry = cmake_files.iter().filter(|it| paths::file_name(it) == LIST_FILE).min_by_key(|path| depth(path));
        let root = Root { is_idle: true, ..self.root(entry, top) };
        self.evaluate_roots(vec![root])
    }

    /// While one core evaluates, another parses the files that it is likely to reach, and outlines the CUDA sources
    /// and then the headers.
    fn read_ahead(&mut self, cmake_files: &[String], sources: &[String]) {
        let files = self.files;
        let mut cuda: Vec<String> =
            sources.iter().filter(|it| it.ends_with(".cu") || it.ends_with(".cuh")).cloned().collect();
        if cmake_files.len() + cuda.len() >= MIN_READ_AHEAD {
            let is_header =
                |path: &&String| SourceKind::of(path) == Some(SourceKind::Header) && !path.ends_with(".cuh");
            let headers = if cuda.is_empty() { &[] } else { sources };
            cuda.extend(headers.iter().filter(is_header).cloned());
            let mut scripts: Vec<&File> = cmake_files.iter().filter_map(|path| files.read(path).ok()).collect();
            scripts.sort_by_cached_key(|file| depth(&file.path));
            let parsing = scripts.into_iter().map(|file| _ = file.script());
            self.crew.in_spare_time(parsing.chain(cuda.into_iter().map(move |path| _ = files.source(&path))));
        }
    }

    /// The projects in the rest of the repositories of `tops`. They are not linted, but a fix must not break them.
    pub fn neighbours(&mut self, tops: &[String], projects: &[Root]) -> Vec<Root> {
        let mut repositories: Vec<&str> = tops.iter().filter_map(|top| self.files.repository_root(top)).collect();
        repositories.retain(|repository| !tops.iter().any(|top| top == repository));
        let mut neighbours = Vec::new();
        for repository in outermost(repositories) {
            let run: FxHashSet<&str> = projects.iter().flat_map(|root| root.reached_paths(self.files)).collect();
            let mut rest = walk(self.files, std::slice::from_ref(&repository), &[]).cmake_files;
            rest.retain(|path| !run.contains(path.as_str()) && !tops.iter().any(|top| paths::is_within(path, top)));
            neighbours.extend(self.projects_among(&rest, &repository));
        }
        neighbours
    }

    /// Each `CMakeLists.txt` that no project above it reaches is a project, unless it is a fragment.
    fn projects_among(&mut self, cmake_files: &[String], top: &str) -> Vec<Root> {
        let files = self.files;
        let mut lists: Vec<&String> = cmake_files.iter().filter(|it| paths::file_name(it) == LIST_FILE).collect();
        lists.sort_by_cached_key(|path| depth(path));
        let (mut projects, mut folders, mut run) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
        for level in lists.chunk_by(|a, b| depth(a) == depth(b)) {
            let is_project = |list: &&String| {
                let is_inner = || paths::ancestors(list).any(|above| folders.contains(above));
                !is_inner() || (!run.contains(list.as_str()) && declares_project(files, list))
            };
            for root in self.evaluate(level.iter().copied().filter(is_project).map(Some), top) {
                run.extend(root.reached_paths(files).filter(|path| Some(*path) != root.entry.as_deref()));
                folders.insert(root.folder.clone());
                projects.push(root);
            }
        }
        // A fragment beside a project, as in `add_subdirectory(../common common)`.
        let is_fragment = |entry: &str| run.contains(entry) && !declares_project(files, entry);
        projects.retain(|root| !root.entry.as_deref().is_some_and(is_fragment));

        let nearest: FxHashMap<String, usize> = projects.iter().map(|root| root.folder.clone()).zip(0..).collect();
        let mut loose = Vec::new();
        for path in cmake_files {
            let is_run = run.contains(path.as_str());
            match paths::ancestors(path).find_map(|above| nearest.get(above)).map(|&index| &mut projects[index]) {
                Some(root) => {
                    let is_own = !is_run || files.read(path).is_ok_and(|file| root.reached.contains(&file.id));
                    root.owned.extend(is_own.then(|| path.clone()));
                }
                None => loose.extend((!is_run).then(|| path.clone())),
            }
        }
        if !loose.is_empty() {
            projects.extend(self.evaluate([None], top).pop().map(|root| Root { owned: loose, ..root }));
        }
        projects
    }

    /// Evaluates a project for each entry, side by side. The crew keeps the models.
    fn evaluate<'e>(&mut self, entries: impl IntoIterator<Item = Option<&'e String>>, top: &str) -> Vec<Root> {
        let roots = entries.into_iter().map(|entry| self.root(entry, top)).collect();
        self.evaluate_roots(roots)
    }

    fn evaluate_roots(&mut self, roots: Vec<Root>) -> Vec<Root> {
        let (files, named) = (self.files, self.named);
        self.crew.map(roots, move |models, mut root: Root| {
            if root.reached.is_empty() {
                let model = root.evaluate(files);
                let mut sources = model.targets.iter().flat_map(|it| &it.sources).filter_map(|it| it.path.as_ref());
                root.has_named_source = sources.any(|path| named.binary_search_by(|it| it.path.cmp(path)).is_ok());
                root.reached.clone_from(&model.reached);
                models.insert(root.key, model);
            }
            root
        })
    }

    fn root(&mut self, entry: Option<&String>, top: &str) -> Root {
        let folder = entry.map_or(top, |entry| paths::parent(entry));
        let boundary = self.files.repository_root(folder).unwrap_or(top).to_owned();
        if let Some(root) = entry.and_then(|entry| self.met.remove(entry)).filter(|root| root.boundary == boundary) {
            return Root { top: top.to_owned(), ..root };
        }
        let config = self.configs.of_project(folder);
        self.next_key += 1;
        Root {
            key: self.next_key,
            folder: folder.to_owned(),
            entry: entry.cloned(),
            boundary,
            top: top.to_owned(),
            config: config.clone().unwrap_or_default(),
            config_error: config.err(),
            ..Root::default()
        }
    }
}
