//! A source file together with the project's headers that it includes.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::settings::remember;
use super::*;
use crate::catalog::TOOLKITS;
use crate::cuda::{Mention, Scan, SourceKind, Symbol};
use crate::files::paths;

/// Something found in a source file.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub path: &'a str,
    pub at: &'a Mention,
    /// It is compiled whatever the macros are, and so is each `#include` on the way to it.
    pub certain: bool,
}

struct Part {
    path: String,
    scan: Arc<Scan>,
    certain: bool,
}

/// A translation unit, as far as it is in the project.
#[derive(Default)]
pub struct Unit {
    parts: Vec<Part>,
    /// The includes that are not the project's, as (part, include).
    outside: Vec<(usize, usize)>,
    /// The source itself, or the name of an include, could not be read.
    has_gaps: bool,
}

impl Part {
    fn locate<'a>(&'a self, at: &'a Mention) -> Located<'a> {
        Located { path: &self.path, at, certain: self.certain && at.certain }
    }
}

impl Unit {
    /// One kind of mention, from the source and all its headers.
    pub fn mentions<'a, I: IntoIterator<Item = &'a Mention>>(
        &'a self,
        kind: impl Fn(&'a Scan) -> I,
    ) -> impl Iterator<Item = Located<'a>> {
        self.parts.iter().flat_map(move |part| kind(&part.scan).into_iter().map(|at| part.locate(at)))
    }

    pub fn symbols(&self) -> impl Iterator<Item = (Located<'_>, &Symbol)> {
        self.parts.iter().flat_map(|part| part.scan.symbols.iter().map(|symbol| (part.locate(&symbol.at), symbol)))
    }

    pub fn scans(&self) -> impl Iterator<Item = &Scan> {
        self.parts.iter().map(|part| &*part.scan)
    }

    /// A launch from device code that is surely compiled.
    pub fn device_launch(&self) -> Option<Located<'_>> {
        self.mentions(|scan| &scan.device_launches).find(|launch| launch.certain)
    }

    pub fn outside_includes(&self) -> impl Iterator<Item = Located<'_>> {
        self.outside.iter().map(|&(part, include)| self.parts[part].locate(&self.parts[part].scan.includes[include]))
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
        self.scans().any(|scan| scan.macro_words.binary_search_by(|word| word.as_str().cmp(name)).is_ok())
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

    /// Whether the C or C++ compiler gets it.
    pub fn is_host_source(&self) -> bool {
        matches!(self.kind(), Some(SourceKind::C | SourceKind::Cxx)) && self.as_cuda.is_false()
    }
}

impl Model<'_> {
    /// The target's include directories that are in the project.
    fn include_path(&self, target: &Target) -> Rc<[String]> {
        remember(&self.memo.include_paths, target.id, || {
            let entries = self.entries(target, Setting::Includes);
            let known = entries.iter().filter_map(|entry| Some((entry.word.known()?, entry.step.directory)));
            let mut seen = FxHashSet::default();
            let folders = known.map(|(folder, directory)| paths::join(&self.directory(directory).path, folder));
            folders.filter(|folder| paths::is_within(folder, &self.boundary) && seen.insert(folder.clone())).collect()
        })
    }

    /// The target's sources that pass `test`, each with what it includes.
    pub fn units<'a>(
        &'a self,
        target: &'a Target,
        test: impl Fn(&Source) -> bool + 'a,
    ) -> impl Iterator<Item = (&'a Source, Rc<Unit>)> {
        let wanted = target.sources.iter().enumerate().filter(move |(_, source)| test(source));
        wanted.map(move |(index, source)| {
            (
                source,
                remember(&self.memo.units, (target.id, index), || Rc::new(self.unit(target, source.path.as_deref()))),
            )
        })
    }

    pub fn cuda_units<'a>(&'a self, target: &'a Target) -> impl Iterator<Item = (&'a Source, Rc<Unit>)> {
        self.units(target, |source| !source.as_cuda.is_false())
    }

    /// The file at `path` as it would be compiled in `target`.
    pub fn unit(&self, target: &Target, path: Option<&str>) -> Unit {
        let scan = |path: &str| paths::is_within(path, &self.boundary).then(|| self.files.scan(path)).flatten();
        let Some((path, first)) = path.and_then(|path| Some((path, scan(path)?))) else {
            return Unit { has_gaps: true, ..Unit::default() };
        };
        let mut unit =
            Unit { parts: vec![Part { path: path.to_owned(), scan: first, certain: true }], ..Unit::default() };
        let mut seen = FxHashSet::from_iter([path.to_owned()]);
        let mut next = 0;
        while let Some(part) = unit.parts.get(next) {
            let (current, folder, certain) = (part.scan.clone(), paths::parent(&part.path).to_owned(), part.certain);
            unit.has_gaps |= current.has_computed_include;
            for (index, include) in current.includes.iter().enumerate() {
                match self.find_header(target, &folder, &include.name) {
                    None => unit.outside.push((next, index)),
                    Some(path) if seen.insert(path.clone()) => match scan(&path) {
                        Some(scan) => unit.parts.push(Part { path, scan, certain: certain && include.certain }),
                        None => unit.has_gaps = true,
                    },
                    Some(_) => {}
                }
            }
            next += 1;
        }
        unit
    }

    fn find_header(&self, target: &Target, folder: &str, name: &str) -> Option<String> {
        if !name.contains('.') {
            return None;
        }
        let look_in = |folder: &str| Some(paths::join(folder, name)).filter(|path| self.files.is_file(path));
        look_in(folder).or_else(|| self.include_path(target).iter().find_map(|folder| look_in(folder)))
    }

    /// The place in its file, which is read for the purpose.
    pub fn span_of(&self, located: Located) -> Span {
        let start = located.at.offset as usize;
        let span =
            |file: &crate::files::File| Span::new(file.id, start..(start + located.at.name.len()).min(file.text.len()));
        self.files.read(located.path).map_or(Span::NOWHERE, span)
    }
}
