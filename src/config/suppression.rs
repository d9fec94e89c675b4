//! Comments that silence rules: `# cmake-cuda-lint: ignore RULE, ...` and `# cmake-cuda-lint: ignore-file RULE, ...`.

use std::ops::Range;

use crate::catalog::RuleId;
use crate::files::File;
use crate::syntax::{Script, Span};

const MARKER: &str = "cmake-cuda-lint:";

/// One rule that one comment names.
pub struct Suppression {
    /// Where the rule is named.
    pub name: Span,
    /// The rule, or what is wrong with the comment.
    pub rule: Result<RuleId, String>,
    /// The command with the comment; `None` for the whole file.
    pub covers: Option<Span>,
}

pub fn suppressions(file: &File) -> Vec<Suppression> {
    let text = file.text.as_str();
    let mut found = Vec::new();
    for marker in memchr::memmem::find_iter(text.as_bytes(), MARKER) {
        let before = text[..marker].trim_end_matches([' ', '\t']);
        let Some(start) = ["#", "//"].iter().find_map(|sign| before.strip_suffix(sign)).map(str::len) else { continue };
        let script = file.script().ok();
        if script.is_some_and(|script| is_in_argument(script, start as u32)) {
            continue;
        }
        let comment = start..line_end(text, marker);
        let span = |range| Span::new(file.id, range);
        let mut words = words(text, marker + MARKER.len()..comment.end);
        let covers = match words.next().map(|directive| &text[directive]) {
            Some("ignore-file") => Some(None),
            Some("ignore") => Some(Some(span(subject(text, script, comment.clone())))),
            _ => None,
        };
        let names: Vec<Range<usize>> = words.collect();
        match covers.filter(|_| !names.is_empty()) {
            Some(covers) => found.extend(names.into_iter().map(|name| Suppression {
                rule: text[name.clone()].parse(),
                name: span(name),
                covers,
            })),
            None => found.push(Suppression {
                name: span(comment.clone()),
                rule: Err(format!("write `{MARKER} ignore RULE` or `{MARKER} ignore-file RULE`")),
                covers: Some(span(comment)),
            }),
        }
    }
    found
}

fn is_in_argument(script: &Script, offset: u32) -> bool {
    let arguments = script.command_at(offset).map_or(&[][..], |index| &script.command(index).arguments);
    arguments.iter().any(|argument| argument.span.range().contains(&(offset as usize)))
}

/// The words of a comment, up to the `--` that starts its reason.
fn words(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = range.start;
    let pieces = text[range].split([' ', '\t', ',']).map(move |word| {
        start += word.len() + 1;
        start - word.len() - 1..start - 1
    });
    pieces.filter(|word| !word.is_empty()).take_while(|word| !text[word.clone()].starts_with("--"))
}

/// A comment with the command that it stands in, beside or above. Where the file is not CMake, a line stands for a command.
fn subject(text: &str, script: Option<&Script>, comment: Range<usize>) -> Range<usize> {
    let line_start = text[..comment.start].rfind('\n').map_or(0, |end| end + 1);
    let code = match script {
        Some(script) => {
            let first = script.commands.partition_point(|command| command.span.range().end <= line_start);
            script.commands.get(first).map_or(comment.clone(), |command| command.span.range())
        }
        None if text[line_start..comment.start].trim().is_empty() => {
            comment.start..line_end(text, text.len() - text[comment.end..].trim_start().len())
        }
        None => line_start..comment.end,
    };
    code.start.min(comment.start)..code.end.max(comment.end)
}

fn line_end(text: &str, offset: usize) -> usize {
    offset + text[offset..].lines().next().map_or(0, str::len)
}
