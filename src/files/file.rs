//! One version of one file, with its commands and lines.

use std::sync::OnceLock;

use crate::syntax::{self, Command, FileId, Script, Site, SyntaxError};

/// Stands in a file's text for each byte that is not UTF-8. Like such a byte, it is plain inside an argument and
/// an error between commands.
pub const MASK: char = '\u{1A}';

/// One version of a file.
pub struct File {
    pub id: FileId,
    pub path: String,
    /// As long as the file's bytes, so that spans fit both.
    pub text: String,
    /// The bytes, where `text` masks some.
    unmasked: Option<Vec<u8>>,
    script: OnceLock<Result<Script, SyntaxError>>,
    line_starts: OnceLock<Vec<u32>>,
}

impl File {
    pub(super) fn new(id: FileId, path: &str, bytes: Vec<u8>) -> File {
        let (text, unmasked) = match String::from_utf8(bytes) {
            Ok(text) => (text, None),
            Err(error) => {
                let chunks = error.as_bytes().utf8_chunks();
                let masked = chunks.flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|_| MASK)));
                (masked.collect(), Some(error.into_bytes()))
            }
        };
        File { id, path: path.to_owned(), text, unmasked, script: OnceLock::new(), line_starts: OnceLock::new() }
    }

    pub fn bytes(&self) -> &[u8] {
        self.unmasked.as_deref().unwrap_or(self.text.as_bytes())
    }

    /// Input to `configure_file`, which becomes CMake code only when its `@NAME@`s are filled in.
    pub fn is_template(&self) -> bool {
        self.path.ends_with(".in")
    }

    pub fn script(&self) -> Result<&Script, &SyntaxError> {
        let parse = || {
            if !self.is_template() {
                return syntax::parse(self.id, &self.text);
            }
            // A line that is one placeholder, such as `@PACKAGE_INIT@`, is read as a comment.
            let is_placeholder = |line: &str| line.trim().starts_with('@') && line.trim().ends_with('@');
            let lines = self.text.split_inclusive('\n');
            let text: String = lines.map(|line| line.replacen('@', "#", usize::from(is_placeholder(line)))).collect();
            syntax::parse(self.id, &text)
        };
        self.script.get_or_init(parse).as_ref()
    }

    /// None if the file does not parse.
    pub fn commands(&self) -> impl Iterator<Item = (Site, &Command)> {
        let commands = self.script().map_or(&[][..], |script| &script.commands);
        commands.iter().enumerate().map(|(index, command)| (Site { file: self.id, index: index as u32 }, command))
    }

    /// Whether it has a function or macro called `name`.
    pub fn defines(&self, name: &str) -> bool {
        let is_named = |command: &Command| {
            command.arguments.first().is_some_and(|it| self.text[it.content.range()].eq_ignore_ascii_case(name))
        };
        self.commands().any(|(_, command)| command.is_definition() && is_named(command))
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let first = if self.text.starts_with('\u{FEFF}') { 3 } else { 0 };
            std::iter::once(first)
                .chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1))
                .collect()
        })
    }

    /// The whole lines that hold the bytes from `start` to `end`.
    pub fn lines_around(&self, start: u32, end: u32) -> std::ops::Range<usize> {
        let starts = self.line_starts();
        let next = |offset| starts.partition_point(|&line_start| line_start <= offset).max(1);
        starts[next(start) - 1] as usize..starts.get(next(end)).map_or(self.text.len(), |&at| at as usize)
    }

    /// Both count from 1; the column counts characters.
    pub fn line_and_column(&self, offset: u32) -> (usize, usize) {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset).max(1);
        let before = self.text.get(starts[line - 1] as usize..offset as usize).unwrap_or_default();
        (line, before.chars().count() + 1)
    }
}
