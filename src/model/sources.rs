//! A source file together with the project's headers that it includes.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::memo::Answers;
use super::*;
use crate::catalog::TOOLKITS;
use crate::cuda::{Mention, SourceKind, Symbol, Type};
use crate::files::{SourceFile, paths, side_by_side};

/// Something found in a source file.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub path: &'a str,
    pub at: &'a Mention,
    /// It is compiled whatever the macros are, and so is each `#include` on the way to it.
    pub certain: bool,
}

pub(super) struct Part {
    pub(super) file: Arc<SourceFile>,
    pub(super) certain: bool,
}

/// A target's include directories that are in the project, and what has been found through them.
#[derive(Default)]
pub struct IncludePath {
    pub folders: Vec<String>,
    found: Answers<SmolStr, Header>,
    /// What each `#include` of a file finds.
    headers: Answers<*const SourceFile, Rc<[Header]>>,
    units: Answers<Option<*const SourceFile>, Rc<Unit>>,
}

#[derive(Clone)]
enum Header {
    Own(Arc<SourceFile>),
    Unreadable,
    Outside,
}

/// A translation unit, as far as it is in the project.
#[derive(Default)]
pub struct Unit {
    /// The source comes first.
    pub(super) parts: Vec<Part>,
    /// The includes that are not the project's, as (part, include).
    outside: Vec<(usize, usize)>,
    /// The source itself, or the name of an include, could not be read.
    has_gaps: bool,
}

impl Part {
    pub(super) fn locate<'a>(&'a self, at: &'a Mention) -> Located<'a> {
        Located { path: &self.file.path, at, certain: self.certain && at.certain }
    }
}

impl Unit {
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.parts.iter().map(|part| &*part.file)
    }

    /// Scans its files side by side, ahead of a pass over all of them.
    pub(super) fn scan_ahead(&self) {
        side_by_side(&self.files().filter(|file| !file.is_scanned()).collect::<Vec<_>>(), |file| _ = file.scan());
    }

    pub fn symbols(&self) -> impl Iterator<Item = (Located<'_>, &Symbol)> {
        self.scan_ahead();
        self.parts.iter().flat_map(|part| part.file.scan().symbols.iter().map(|it| (part.locate(&it.at), it)))
    }

    pub fn types_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (Located<'a>, &'a Type)> {
        let parts =
            self.parts.iter().filter(move |part| part.file.outline.type_keywords.iter().any(|it| it.name == name));
        parts.flat_map(move |part| {
            part.file.scan().types.iter().filter(move |it| it.at.name == name).map(|it| (part.locate(&it.at), it))
        })
    }

    pub fn outside_includes(&self) -> impl Iterator<Item = Located<'_>> {
        let parts = self.outside.iter().map(|&(part, include)| (&self.parts[part], include));
        parts.map(|(part, include)| part.locate(&part.file.outline.includes[include]))
    }

    /// Whether all that it includes from outside is the system's, so that it cannot need the toolkit's headers.
    pub fn is_plain_cxx(&self) -> bool {
        let is_system = |name: &str| !name.contains(['.', '/']) || TOOLKITS.system_headers.starts(name);
        !self.has_gaps && self.outside_includes().all(|include| is_system(&include.at.name))
    }

    pub fn has_gaps(&self) -> bool {
        self.has_gaps
    }

    /// Whether a macro of the unit mentions `name`, and so may define or replace it.
    pub fn macro_mentions(&self, name: &str) -> bool {
        self.files().any(|file| file.scan().macro_mentions(name))
    }
}

impl Source {
    pub fn kind(&self) -> Option<SourceKind> {
        SourceKind::of(self.path.as_ref()?)
    }

    pub fn name(&self) -> &str {
        paths::file_name(self.path.as_deref().unwrap_or(&self.entry.word.text))
    }

    pub fn cond(&self) -> Cond {
        self.entry.word.cond
    }

    pub fn is_compiled(&self) -> bool {
        self.is_host_source() || !self.as_cuda.is_false()
    }

    /// Whether the C or C++ compiler gets it.
    pub fn is_host_source(&self) -> bool {
        matches!(self.kind(), Some(SourceKind::C | SourceKind::Cxx)) && self.as_cuda.is_false()
    }
}

impl Model<'_> {
    pub fn include_path(&self, target: &Target) -> Rc<IncludePath> {
        self.memo.include_paths.get_or(target.id, || {
            let folders = self.own_folders(self.entries(target, Setting::Includes).iter());
            let new = || Rc::new(IncludePath { folders: folders.clone(), ..IncludePath::default() });
            self.memo.distinct_include_paths.get_or(folders.clone(), new)
        })
    }

    /// The folders of the project that include directories name, each once.
    pub(super) fn own_folders<'a>(&self, entries: impl Iterator<Item = &'a Entry>) -> Vec<String> {
        let known = entries.filter_map(|entry| Some((entry.word.known()?, entry.step.directory)));
        let mut seen = FxHashSet::default();
        let folders = known.map(|(folder, directory)| paths::join(&self.directory(directory).path, folder));
        folders.filter(|folder| paths::is_within(folder, &self.boundary) && seen.insert(folder.clone())).collect()
    }

    /// The target's sources that pass `test`, each with what it includes.
    pub fn units<'a>(
        &'a self,
        target: &'a Target,
        test: impl Fn(&Source) -> bool + 'a,
    ) -> impl Iterator<Item = (&'a Source, Rc<Unit>)> {
        let wanted = target.sources.iter().filter(move |source| test(source));
        wanted.map(|source| (source, self.unit(target, source.path.as_deref())))
    }

    pub fn cuda_units<'a>(&'a self, target: &'a Target) -> impl Iterator<Item = (&'a Source, Rc<Unit>)> {
        self.units(target, |source| !source.as_cuda.is_false())
    }

    /// A C++ or CUDA file that is in the project.
    pub fn source_file(&self, path: &str) -> Option<Arc<SourceFile>> {
        paths::is_within(path, &self.boundary).then(|| self.files.source(path)).flatten()
    }

    /// The file at `path` as it would be compiled in `target`. The model keeps the unit, so its address names it.
    pub fn unit(&self, target: &Target, path: Option<&str>) -> Rc<Unit> {
        let (file, search) = (path.and_then(|path| self.source_file(path)), self.include_path(target));
        search.units.get_or(file.as_ref().map(Arc::as_ptr), || {
            Rc::new(file.map_or(Unit { has_gaps: true, ..Unit::default() }, |file| self.gather_headers(&search, file)))
        })
    }

    fn gather_headers(&self, search: &IncludePath, file: Arc<SourceFile>) -> Unit {
        let mut unit = Unit::default();
        let mut seen = FxHashSet::default();
        // What is surely included is taken first, since a header may also be included under a condition.
        let mut pending = VecDeque::from([Part { file, certain: true }]);
        while let Some(part) = pending.pop_front() {
            if !seen.insert(Arc::as_ptr(&part.file)) {
                continue;
            }
            unit.has_gaps |= part.file.outline.has_computed_include;
            let headers = self.headers_of(search, &part.file);
            for (index, (include, header)) in part.file.outline.includes.iter().zip(headers.iter()).enumerate() {
                match header {
                    Header::Outside => unit.outside.push((unit.parts.len(), index)),
                    Header::Unreadable => unit.has_gaps = true,
                    Header::Own(file) if seen.contains(&Arc::as_ptr(file)) => {}
                    Header::Own(file) if part.certain && include.certain => {
                        pending.push_front(Part { file: file.clone(), certain: true })
                    }
                    Header::Own(file) => pending.push_back(Part { file: file.clone(), certain: false }),
                }
            }
            unit.parts.push(part);
        }
        unit
    }

    fn headers_of(&self, search: &IncludePath, file: &Arc<SourceFile>) -> Rc<[Header]> {
        let look_in = |folder: &str, name: &str| {
            let path = Some(paths::join(folder, name)).filter(|path| self.files.is_file(path))?;
            Some(self.source_file(&path).map_or(Header::Unreadable, Header::Own))
        };
        let header = |Mention { name, .. }: &Mention| {
            let on_path = || search.folders.iter().find_map(|folder| look_in(folder, name)).unwrap_or(Header::Outside);
            match name.contains('.').then(|| look_in(paths::parent(&file.path), name)) {
                Some(beside) => beside.unwrap_or_else(|| search.found.get_or(name.clone(), on_path)),
                None => Header::Outside,
            }
        };
        search.headers.get_or(Arc::as_ptr(file), || file.outline.includes.iter().map(header).collect())
    }

    /// The place in its file, which is read for the purpose.
    pub fn span_of(&self, located: Located) -> Span {
        let start = located.at.offset as usize;
        let span =
            |file: &crate::files::File| Span::new(file.id, start..(start + located.at.name.len()).min(file.text.len()));
        self.files.read(located.path).map_or(Span::NOWHERE, span)
    }
}
