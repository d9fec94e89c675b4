//! Collects changes to commands.

use std::collections::{BTreeMap, BTreeSet};

use super::Edit;
use super::style::{Style, indentation, line_start, next_line};
use crate::files::{Files, MASK};
use crate::syntax::{Site, Span};

/// Where new lines go, relative to a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// Above the comment lines that introduce it.
    Before,
    /// Where it stood.
    Instead,
    After,
}

/// New code is written in lower case with two blanks a level, and takes on the file's style.
/// What a removal leaves with no effect, a command or a block, goes too. Comments stay.
#[derive(Clone)]
pub struct Editor<'f> {
    pub(super) files: &'f Files,
    pub(super) replaced: BTreeSet<Edit>,
    pub(super) removed_text: BTreeSet<Span>,
    pub(super) removed: BTreeSet<Site>,
    pub(super) removed_comments: BTreeSet<Span>,
    /// Blanks that go so that arguments stay lined up.
    pub(super) shifted: BTreeSet<Span>,
    pub(super) inserted: BTreeMap<(Site, Place), Vec<String>>,
}

impl<'f> Editor<'f> {
    pub fn new(files: &'f Files) -> Editor<'f> {
        let (replaced, removed_text, removed, removed_comments, shifted, inserted) = Default::default();
        Editor { files, replaced, removed_text, removed, removed_comments, shifted, inserted }
    }

    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.replaced.insert(Edit { span, text: text.into() });
    }

    /// Gives a command another name, in the case that it has.
    pub fn rename(&mut self, site: Site, name: &str) {
        let span = self.files.command(site).name_span();
        let is_upper = self.files.text(span).starts_with(char::is_uppercase);
        self.replace(span, if is_upper { name.to_ascii_uppercase() } else { name.to_owned() });
        self.shift_aligned_lines(site, span.range().len().saturating_sub(name.len()));
    }

    /// Arguments that are lined up under one on the first line move to the left with it.
    fn shift_aligned_lines(&mut self, site: Site, columns: usize) {
        let (text, command) = (&self.files.get(site.file).text, self.files.command(site));
        let column = |at: u32| at as usize - line_start(text, at as usize);
        let first_line_end = next_line(text, command.span.start as usize) as u32;
        let starts = command.arguments.iter().map(|argument| argument.span.start);
        let (first_line, later): (Vec<u32>, Vec<u32>) = starts.partition(|&start| start < first_line_end);
        let leading: Vec<u32> =
            later.into_iter().filter(|&at| indentation(text, at as usize).len() == column(at)).collect();
        let is_aligned = |&at: &u32| {
            first_line.iter().any(|&above| column(above) == column(at))
                && text[..at as usize].ends_with(&" ".repeat(columns))
        };
        let has_comment = self.files.text(command.span).contains('#');
        if columns > 0 && !has_comment && leading.iter().all(is_aligned) {
            self.shifted.extend(leading.into_iter().map(|at| Span {
                start: at - columns as u32,
                end: at,
                ..command.span
            }));
        }
    }

    /// Adds arguments at the end of a command, on a line of their own if its last argument has one.
    pub fn append_arguments(&mut self, site: Site, arguments: &str) {
        let (file, command) = (self.files.get(site.file), self.files.command(site));
        let Some(last) = command.arguments.last().map(|argument| argument.span) else {
            return self.replace(Span { start: command.span.end - 1, ..command.span }.at_start(), arguments);
        };
        let indentation = indentation(&file.text, last.start as usize);
        let starts_line = line_start(&file.text, last.start as usize) + indentation.len() == last.start as usize;
        let gap = if starts_line { [Style::of(file).line_ending, indentation].concat() } else { " ".to_owned() };
        self.replace(last.at_end(), gap + arguments);
    }

    /// Removes an argument, or a word of one, with the separator beside it.
    pub fn remove_text(&mut self, span: Span) {
        self.removed_text.insert(span);
    }

    /// Removes a command, or the whole block that it opens.
    pub fn remove(&mut self, site: Site) {
        let last = self.files.script_of(site).statement_end(site.index);
        self.removed.extend((site.index..=last).map(|index| site.with_index(index)));
    }

    pub fn replace_command(&mut self, site: Site, code: impl Into<String>) {
        self.remove(site);
        self.insert(site, Place::Instead, code.into());
    }

    pub fn insert_before(&mut self, site: Site, code: impl Into<String>) {
        self.insert(site, Place::Before, code.into());
    }

    /// As `insert_before`, and ahead of the other code that is inserted there.
    pub fn insert_first(&mut self, site: Site, code: impl Into<String>) {
        self.inserted.entry((site, Place::Before)).or_default().insert(0, code.into());
    }

    /// After a clause such as `if()`, that is at the start of its body.
    pub fn insert_after(&mut self, site: Site, code: impl Into<String>) {
        self.insert(site, Place::After, code.into());
    }

    /// Removes the comment lines that are about these commands alone, and returns them as code.
    pub fn take_comments(&mut self, sites: &[Site]) -> String {
        let runs = sites.chunk_by(|a, b| *b == a.with_index(a.index + 1));
        runs.map(|run| self.take_comments_above(run[0], run[run.len() - 1])).collect()
    }

    fn take_comments_above(&mut self, site: Site, last: Site) -> String {
        let (file, command) = (self.files.get(site.file), self.files.command(site));
        let from = self.insertion(site, Place::Before, "", &Style::of(file)).span.start as usize;
        let span = Span::new(site.file, from..line_start(&file.text, command.span.start as usize));
        let comments = self.files.text(span);
        // Code that is commented out is about no other command.
        let is_code =
            comments.lines().any(|line| line.trim_end().ends_with(')') && !line.trim_start().starts_with("# "));
        if !self.ends_paragraph(last) || is_code || comments.contains(MASK) || comments.contains("###") {
            return String::new();
        }
        self.removed_comments.insert(span);
        comments.lines().map(|line| line.trim().to_owned() + "\n").collect()
    }

    /// Removes the comment at the end of a command's line, and returns it with the blank before it.
    pub fn take_trailing_comment(&mut self, site: Site) -> String {
        let (text, end) = (&self.files.get(site.file).text, self.files.command(site).span.end as usize);
        let line = end..next_line(text, end);
        let comment = text[line.clone()].trim();
        if !comment.starts_with('#') || comment.starts_with("#[") || comment.contains(MASK) {
            return String::new();
        }
        self.removed_comments
            .insert(Span::new(site.file, line_start(text, self.files.command(site).span.start as usize)..line.end));
        format!(" {comment}")
    }

    /// `code` with a blank line after it, unless one follows the command.
    pub fn padded(&self, site: Site, code: &str) -> String {
        if self.ends_paragraph(site) { code.to_owned() } else { format!("{code}\n") }
    }

    fn ends_paragraph(&self, site: Site) -> bool {
        let (text, command) = (&self.files.get(site.file).text, self.files.command(site));
        let next = text[next_line(text, command.span.end as usize)..].lines().next().unwrap_or_default();
        let body_end = command.parent.and_then(|it| self.files.command(site.with_index(it)).body_end);
        next.trim().is_empty() || body_end == Some(site.index + 1)
    }

    /// Moves a command or a block, with the comments that introduce it, above an earlier one at the same level.
    pub fn move_before(&mut self, site: Site, anchor: Site) {
        let (file, script) = (self.files.get(site.file), self.files.script_of(site));
        let (text, style) = (&file.text, Style::of(file));
        let start = |site| self.insertion(site, Place::Before, "", &style).span.start as usize;
        let (from, to) = (start(site), start(anchor));
        let mut end = next_line(text, script.command(script.statement_end(site.index)).span.end as usize);
        let is_blank = |line: &str| line.ends_with('\n') && line.trim().is_empty();
        if is_blank(&text[line_start(text, from - 1)..from]) && is_blank(&text[end..next_line(text, end)]) {
            end = next_line(text, end);
        }
        let ending = if text[..end].ends_with('\n') { "" } else { style.line_ending };
        self.replace(Span::new(site.file, to..to), self.current_text(Span::new(site.file, from..end)) + ending);
        self.replace(Span::new(site.file, from..end), "");
    }

    fn insert(&mut self, site: Site, place: Place, code: String) {
        let codes = self.inserted.entry((site, place)).or_default();
        if !codes.contains(&code) {
            codes.push(code);
        }
    }

    /// Whether the text at `span` is already removed or replaced.
    pub fn has_changed(&self, span: Span) -> bool {
        let until = Span { end: u32::MAX, ..span };
        let edits = ..Edit { span: until, text: String::new() };
        self.is_removed(span) || self.replaced.range(edits).rev().take(8).any(|edit| edit.span.contains(span))
    }

    pub fn is_removed(&self, span: Span) -> bool {
        self.files.site_at(span).is_some_and(|site| self.removed.contains(&site))
            || self
                .removed_text
                .range(..Span { end: u32::MAX, ..span })
                .rev()
                .take(8)
                .any(|removed| removed.contains(span))
    }

    /// An argument or any other text, with the replacements made in it so far.
    pub fn current_text(&self, span: Span) -> String {
        let from = Edit { span: span.at_start(), text: String::new() };
        let inside = self.replaced.range(from..).take_while(|edit| span.contains(edit.span));
        let (mut text, mut done) = (String::new(), span.start);
        for edit in inside {
            if edit.span.start >= done {
                text.extend([self.files.text(Span { start: done, end: edit.span.start, ..span }), &edit.text]);
                done = edit.span.end;
            }
        }
        text + self.files.text(Span { start: done, ..span })
    }
}
