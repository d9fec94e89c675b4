//! Turns an editor's changes into edits of bytes, with new lines placed and indented as their neighbours are.

use std::collections::BTreeMap;

use super::editor::Place;
use super::style::{Style, indentation, line_start, next_line};
use super::{Edit, Editor, Fix, FixKind};
use crate::files::MASK;
use crate::syntax::{FileId, Site, Span};

impl Editor<'_> {
    /// `None` if there is nothing to change, or the changes cannot be made.
    pub fn into_fix(self, kind: FixKind, title: impl Into<String>) -> Option<Fix> {
        let edits = self.into_edits().ok().filter(|edits| !edits.is_empty())?;
        Some(Fix { kind, title: title.into(), edits, notes: Vec::new() })
    }

    /// Fails at a place where two changes disagree, or where bytes that are not UTF-8 would have to be copied.
    pub fn into_edits(mut self) -> Result<Vec<Edit>, Span> {
        let mut removals = self.removals();
        let mut styles: BTreeMap<FileId, Style> = BTreeMap::new();
        let mut edits: Vec<Edit> = Vec::new();
        for (&(site, place), codes) in &self.inserted {
            let file = self.files.get(site.file);
            let style =
                styles.entry(site.file).or_insert_with(|| Style::of(file)).beside(file, self.files.command(site));
            let edit = self.insertion(site, place, &codes.join("\n"), &style);
            // Lines for one spot keep the order of their commands.
            match edits.iter_mut().rev().take(2).find(|earlier| earlier.span == edit.span) {
                Some(earlier) => earlier.text.push_str(&edit.text),
                None => edits.push(edit),
            }
        }
        self.drop_doubled_blank_lines(&mut removals, &edits);
        let is_removed = |span: Span| {
            let before = &removals[..removals.partition_point(|it| (it.file, it.start) <= (span.file, span.start))];
            before
                .last()
                .is_some_and(|removal| removal.contains(span) && (span.start < span.end || span.end < removal.end))
        };
        edits.extend(self.replaced.iter().filter(|edit| !is_removed(edit.span)).cloned());
        edits.extend(removals.iter().map(|&span| Edit { span, text: String::new() }));
        edits.sort_by_key(|edit| edit.span);

        let mut merged: Vec<Edit> = Vec::new();
        for edit in edits {
            match merged.last_mut().filter(|last| last.span.file == edit.span.file && edit.span.start <= last.span.end)
            {
                _ if edit.text.contains(MASK) => return Err(edit.span),
                Some(last) if edit.span.start == last.span.end || edit.span.start == edit.span.end => {
                    last.span.end = last.span.end.max(edit.span.end);
                    last.text.push_str(&edit.text);
                }
                // The outer replacement was made from the text with the inner one in it.
                Some(last) if last.span != edit.span && last.span.contains(edit.span) => {}
                Some(last) if last.span != edit.span && edit.span.contains(last.span) => *last = edit,
                Some(_) => return Err(edit.span),
                None => merged.push(edit),
            }
        }
        merged.retain(|edit| self.files.text(edit.span) != edit.text);
        Ok(merged)
    }

    pub(super) fn insertion(&self, site: Site, place: Place, code: &str, style: &Style) -> Edit {
        let (text, script) = (&self.files.get(site.file).text, self.files.script_of(site));
        let command = script.command(site.index);
        let mut indent = indentation(text, command.span.start as usize).to_owned();
        let mut at = line_start(text, command.span.start as usize);
        let previous_end = site.index.checked_sub(1).map(|index| script.command(index).span.end as usize);
        match place {
            Place::Instead => {
                let end = script.command(script.statement_end(site.index)).span.end as usize;
                let comment = text[end..next_line(text, end)].trim_start_matches([' ', '\t']);
                if comment.starts_with('#') && !code.contains('\n') {
                    let at = next_line(text, end) - comment.len();
                    return Edit {
                        span: Span::new(site.file, at..at),
                        text: style.lines(code, "").trim_end().to_owned() + " ",
                    };
                }
                // The comments that it leaves come first.
                if comment.ends_with('\n') && !comment.starts_with("#[") {
                    at = next_line(text, end);
                }
            }
            // The comment at the top of a file is about the file.
            Place::Before => {
                while let Some(above) = previous_end.map(|_| line_start(text, at - 1))
                    && Some(above) > previous_end
                    && text[above..at].trim_start().starts_with('#')
                    && !text[above..at].contains("]]")
                {
                    at = above;
                }
            }
            Place::After => {
                let rest = &text[command.span.end as usize..];
                let has_long_comment = rest.trim_start_matches([' ', '\t']).starts_with("#[");
                at = match script.commands.get(site.index as usize + 1) {
                    Some(next) if has_long_comment => line_start(text, next.span.start as usize),
                    None if has_long_comment => text.len(),
                    _ => next_line(text, command.span.end as usize),
                };
                match command.body_end {
                    Some(end) if end == site.index + 1 => indent.push_str(style.step),
                    Some(_) => {
                        indent = indentation(text, script.command(site.index + 1).span.start as usize).to_owned()
                    }
                    None => {}
                }
            }
        }
        let is_open_line = at == text.len() && !text.ends_with('\n') && !self.removed.contains(&site);
        let lines = style.lines(code, &indent);
        Edit {
            span: Span::new(site.file, at..at),
            text: if is_open_line { style.line_ending.to_owned() + &lines } else { lines },
        }
    }
}
