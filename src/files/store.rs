//! Reads each file once, and holds pending edits in place of what is on disk.

use std::borrow::Cow;

use std::fs;
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::read::{read_bytes, with_bytes};
use super::{File, ReadError, SourceFile, paths, side_by_side};
use crate::syntax::{Command, FileId, Script, Site, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    /// Not followed when recursing, so that a loop of links is harmless.
    LinkedFolder,
}

pub(super) struct Entry {
    pub name: SmolStr,
    pub kind: EntryKind,
    is_link: bool,
    /// Not a FIFO, a device, or a link that leads nowhere.
    pub is_regular_file: bool,
}

/// A folder's entries, sorted by name.
pub(super) type Listing = Arc<[Entry]>;

/// A map that threads fill on demand.
struct Memo<T>(RwLock<FxHashMap<String, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo(RwLock::default())
    }
}

impl<T: Clone> Memo<T> {
    fn get(&self, key: &str) -> Option<T> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(key).cloned()
    }

    fn get_or(&self, key: &str, make: impl FnOnce() -> T) -> T {
        if let Some(known) = self.get(key) {
            return known;
        }
        let made = make();
        self.0.write().unwrap_or_else(PoisonError::into_inner).entry(key.to_owned()).or_insert(made).clone()
    }

    fn set(&self, key: &str, value: T) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(key.to_owned(), value);
    }
}

#[derive(Default)]
pub struct Files {
    versions: boxcar::Vec<File>,
    current: Memo<Result<FileId, ReadError>>,
    listings: Memo<Listing>,
    sources: Memo<Option<Arc<SourceFile>>>,
}

impl Files {
    pub fn get(&self, id: FileId) -> &File {
        &self.versions[id.0 as usize]
    }

    /// The file with any pending edits.
    pub fn read(&self, path: &str) -> Result<&File, ReadError> {
        self.current.get_or(path, || read_bytes(path).map(|bytes| self.draft(path, bytes).id)).map(|id| self.get(id))
    }

    /// Reads the files, and numbers them in this order however the threads run.
    pub fn read_all(&self, paths: &[String]) {
        let contents = side_by_side(paths, |path| self.current.get(path).is_none().then(|| read_bytes(path)));
        for (path, bytes) in paths.iter().zip(contents).filter_map(|(path, bytes)| Some((path, bytes?))) {
            self.current.set(path, bytes.map(|bytes| self.draft(path, bytes).id));
        }
    }

    /// A version of a file that `read` does not return until it is adopted.
    pub fn draft(&self, path: &str, bytes: Vec<u8>) -> &File {
        &self.versions[self.versions.push_with(|index| File::new(FileId(index as u32), path, bytes))]
    }

    /// Makes `file` the version that `read` returns. The disk is not touched.
    pub fn adopt(&self, file: &File) {
        self.current.set(&file.path, Ok(file.id));
    }

    /// A C++ or CUDA file, if it can be read.
    pub fn source(&self, path: &str) -> Option<Arc<SourceFile>> {
        self.sources.get_or(path, || SourceFile::read(path).map(Arc::new))
    }

    /// Runs a test on a file's bytes without keeping them.
    pub fn probe(&self, path: &str, test: impl FnOnce(&[u8]) -> bool) -> bool {
        with_bytes(path, test).unwrap_or(false)
    }

    pub fn text(&self, span: Span) -> &str {
        if span.is_somewhere() { self.get(span.file).text.get(span.range()).unwrap_or_default() } else { "" }
    }

    /// The script that holds `site`. A site comes only from a file that parses.
    pub fn script_of(&self, site: Site) -> &Script {
        self.get(site.file).script().expect("a site is in a file that parses")
    }

    pub fn command(&self, site: Site) -> &Command {
        self.script_of(site).command(site.index)
    }

    /// Every command of the files `ids`, whether it ran or not.
    pub fn commands_of<'s>(
        &'s self,
        ids: impl IntoIterator<Item = &'s FileId>,
    ) -> impl Iterator<Item = (Site, &'s Command)> {
        ids.into_iter().flat_map(|&id| self.get(id).commands())
    }

    /// The command whose text holds `span`.
    pub fn site_at(&self, span: Span) -> Option<Site> {
        let script = span.is_somewhere().then(|| self.get(span.file))?.script().ok()?;
        script.command_at(span.start).map(|index| Site { file: span.file, index })
    }

    /// `path:line:column`, as seen from `folder`.
    pub fn place(&self, span: Span, folder: &str) -> String {
        let file = self.get(span.file);
        let (line, column) = file.line_and_column(span.start);
        format!("{}:{line}:{column}", paths::shown(&file.path, folder))
    }

    /// The content of a command's argument as it is written, or nothing.
    pub fn argument(&self, site: Site, position: usize) -> &str {
        self.command(site).arguments.get(position).map_or("", |argument| self.text(argument.content))
    }

    /// Whether an `if()` around the command, or an earlier clause of it, has `text` in its condition.
    pub fn is_guarded_by(&self, site: Site, text: &str) -> bool {
        let script = self.script_of(site);
        script.enclosing(site.index).any(|clause| {
            let clauses =
                std::iter::successors(Some(script.statement_start(clause)), |&at| script.command(at).body_end);
            let mut tests = clauses.take_while(|&at| at <= clause).map(|at| script.command(at));
            tests.any(|test| test.name.ends_with("if") && self.text(test.span).contains(text))
        })
    }

    pub(super) fn list(&self, folder: &str) -> Listing {
        self.listings.get_or(folder, || {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| {
                let file_type = entry.file_type().ok()?;
                let kind = match file_type {
                    kind if kind.is_dir() => EntryKind::Folder,
                    kind if kind.is_symlink() && entry.path().is_dir() => EntryKind::LinkedFolder,
                    _ => EntryKind::File,
                };
                Some(Entry {
                    name: SmolStr::new(entry.file_name().to_string_lossy()),
                    kind,
                    is_link: file_type.is_symlink(),
                    is_regular_file: file_type.is_file() || (file_type.is_symlink() && entry.path().is_file()),
                })
            });
            let mut entries: Vec<_> = entries.collect();
            entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
            entries.into()
        })
    }

    /// Case counts on every system, so that all machines give the same answer.
    fn entry<T>(&self, path: &str, get: impl FnOnce(&Entry) -> T) -> Option<T> {
        let listing = self.list(paths::parent(path));
        let name = paths::file_name(path);
        listing.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok().map(|index| get(&listing[index]))
    }

    pub fn kind(&self, path: &str) -> Option<EntryKind> {
        self.entry(path, |entry| entry.kind)
    }

    /// Where the bytes of the file at `path` really are. `boundary` is a folder above it whose path holds no link.
    pub fn real_path<'a>(&self, path: &'a str, boundary: &str) -> Cow<'a, str> {
        let mut steps = paths::ancestors(path).take_while(|step| *step != boundary);
        let is_linked = steps.any(|step| self.entry(step, |entry| entry.is_link) != Some(false));
        is_linked.then(|| paths::resolve(path.as_ref()).ok()).flatten().map_or(Cow::Borrowed(path), Cow::Owned)
    }

    /// Unlike `kind`, this never lists a folder, which above a project may be huge.
    pub fn exists(&self, path: &str) -> bool {
        match self.listings.get(paths::parent(path)) {
            Some(_) => self.kind(path).is_some(),
            None => fs::symlink_metadata(path).is_ok(),
        }
    }

    pub fn is_file(&self, path: &str) -> bool {
        self.kind(path) == Some(EntryKind::File)
    }

    pub fn names_in(&self, folder: &str) -> Vec<SmolStr> {
        self.list(folder).iter().map(|entry| entry.name.clone()).collect()
    }

    /// What a submodule that is not checked out looks like.
    pub fn is_empty_folder(&self, path: &str) -> bool {
        self.kind(path) == Some(EntryKind::Folder) && self.list(path).is_empty()
    }
}
