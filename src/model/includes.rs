//! Which sources may include which files.
//!
//! A header counts if any include directory of the project has it. That reads each file once, however many targets
//! there are, and leaves the few sources for which a `Unit` is worth making.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Model, Setting, Source};
use crate::files::{Files, SourceFile, paths, side_by_side};

#[derive(Default)]
pub struct IncludeGraph {
    /// `None` for a file that cannot be read.
    files: Vec<Option<Arc<SourceFile>>>,
    /// The files that have a place and are not read yet.
    unread: Vec<String>,
    /// For each file, the places of those that include it.
    includers: Vec<Vec<usize>>,
    places: FxHashMap<String, usize>,
}

impl IncludeGraph {
    fn add(&mut self, model: &Model, path: String) -> Option<usize> {
        let entry = paths::is_within(&path, &model.boundary).then(|| self.places.entry(path))?;
        Some(*entry.or_insert_with_key(|path| {
            self.unread.push(path.clone());
            self.includers.push(Vec::new());
            self.includers.len() - 1
        }))
    }

    /// Reads the files added so far side by side, and returns their places.
    fn read(&mut self, files: &Files) -> Range<usize> {
        let start = self.files.len();
        self.files.extend(side_by_side(&std::mem::take(&mut self.unread), |path| files.source(path)));
        start..self.files.len()
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().flatten().map(|file| &**file)
    }

    pub fn is_included(&self, path: &str) -> bool {
        self.places.get(path).is_some_and(|&place| !self.includers[place].is_empty())
    }

    /// The paths of the files that pass `test`, and of all that may include one of them.
    pub fn reaching(&self, test: impl Fn(&SourceFile) -> bool) -> FxHashSet<String> {
        let passes = |&place: &usize| self.files[place].as_deref().is_some_and(&test);
        let mut pending: Vec<usize> = (0..self.files.len()).filter(passes).collect();
        let mut reached: FxHashSet<usize> = pending.iter().copied().collect();
        while let Some(place) = pending.pop() {
            pending.extend(self.includers[place].iter().filter(|&&includer| reached.insert(includer)));
        }
        reached.into_iter().filter_map(|place| Some(self.files[place].as_ref()?.path.clone())).collect()
    }

    /// As `reaching`, for a test that reads the file.
    pub fn reaching_by_text(&self, test: impl Fn(&SourceFile) -> bool + Sync) -> FxHashSet<String> {
        let files: Vec<&SourceFile> = self.files().collect();
        let passing = side_by_side(&files, |&file| test(file).then_some(file.path.as_str()));
        let passing: FxHashSet<&str> = passing.into_iter().flatten().collect();
        self.reaching(|file| passing.contains(file.path.as_str()))
    }
}

impl Source {
    pub fn is_among(&self, paths: &FxHashSet<String>) -> bool {
        self.path.as_ref().is_some_and(|path| paths.contains(path))
    }
}

impl Model<'_> {
    pub fn include_graph<'a>(&self, sources: impl IntoIterator<Item = &'a Source>) -> IncludeGraph {
        let mut graph = IncludeGraph::default();
        for path in sources.into_iter().filter_map(|source| source.path.clone()) {
            graph.add(self, path);
        }
        if graph.unread.is_empty() {
            return graph;
        }

        let folders = self.own_folders(self.given_entries(&[Setting::Includes]));
        let mut folders_with: FxHashMap<SmolStr, Vec<&str>> = FxHashMap::default();
        for folder in &folders {
            for name in self.files.names_in(folder).into_iter().chain([".".into(), "..".into()]) {
                folders_with.entry(name).or_default().push(folder);
            }
        }

        let look_in = |folder: &str, name: &str| Some(paths::join(folder, name)).filter(|it| self.files.is_file(it));
        let mut on_include_path: FxHashMap<SmolStr, Vec<usize>> = FxHashMap::default();
        while !graph.unread.is_empty() {
            for next in graph.read(self.files) {
                let Some(file) = graph.files[next].clone() else { continue };
                for name in file.outline.includes.iter().map(|include| &include.name).filter(|name| name.contains('.'))
                {
                    let beside = look_in(paths::parent(&file.path), name).and_then(|path| graph.add(self, path));
                    let headers = match &beside {
                        Some(header) => std::slice::from_ref(header),
                        None => on_include_path.entry(name.clone()).or_insert_with(|| {
                            let folders = name.split('/').next().and_then(|first| folders_with.get(first));
                            folders.into_iter().flatten().filter_map(|it| graph.add(self, look_in(it, name)?)).collect()
                        }),
                    };
                    headers.iter().for_each(|&header| graph.includers[header].push(next));
                }
            }
        }
        graph
    }

    /// The graph of all that nvcc compiles.
    pub fn cuda_graph(&self) -> &IncludeGraph {
        self.memo.cuda_graph.get_or_init(|| self.include_graph(self.targets.iter().flat_map(|it| it.cuda_sources())))
    }
}
