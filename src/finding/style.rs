//! How a file is laid out, and how text is spelt as an argument.

use crate::files::File;
use crate::syntax::Command;

/// Text that stays itself between quotes.
pub fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('$', "\\$").replace('\n', "\\n")
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

/// Text as one argument, quoted only if it must be.
pub fn argument(text: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_-+=.,:/@".contains(character);
    if !text.is_empty() && text.chars().all(is_plain) { text.to_owned() } else { quoted(text) }
}

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    let first = if text.starts_with('\u{FEFF}') { 3 } else { 0 };
    text[..offset].rfind('\n').map_or(first.min(offset), |at| at + 1)
}

/// Where the next line starts, or the text ends.
pub(super) fn next_line(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |at| offset + at + 1)
}

/// The blanks that start the line of `offset`.
pub(super) fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

#[derive(Clone, Copy)]
pub(super) struct Style<'f> {
    pub line_ending: &'static str,
    /// One level of indentation.
    pub step: &'f str,
    upper_case: bool,
    /// `if (x)` rather than `if(x)`.
    spaced_control: bool,
    /// `set (x)` rather than `set(x)`.
    spaced: bool,
}

impl<'f> Style<'f> {
    pub fn of(file: &'f File) -> Style<'f> {
        let text = &file.text;
        let (mut upper, mut spaced, mut step) = (0, 0, None);
        let vote = |is_so: bool| if is_so { 1 } else { -1 };
        for (_, command) in file.commands() {
            let start = command.span.start as usize;
            upper += vote(text.as_bytes()[start].is_ascii_uppercase());
            if command.name == "if" {
                spaced += vote(text.as_bytes()[start + 2] == b' ');
            }
            if let (None, Some(parent), Ok(script)) = (step, command.parent, file.script()) {
                let outer = indentation(text, script.command(parent).span.start as usize);
                step = indentation(text, start).strip_prefix(outer).filter(|step| !step.is_empty());
            }
        }
        let is_crlf = text.matches("\r\n").count() * 2 > text.matches('\n').count();
        Style {
            line_ending: if is_crlf { "\r\n" } else { "\n" },
            step: step.unwrap_or(if text.contains("\n\t") { "\t" } else { "  " }),
            upper_case: upper > 0,
            spaced_control: spaced > 0,
            spaced: false,
        }
    }

    /// In a file that mixes styles, new code follows its neighbour.
    pub fn beside(self, file: &File, command: &Command) -> Style<'f> {
        let name = &file.text[command.name_span().range()];
        let is_spaced = |it: &Command| file.text[it.name_span().end as usize..].starts_with(' ');
        let mut plain = file.commands().filter(|(_, it)| it.body_end.is_none() && !it.name.starts_with("end")).take(8);
        Style {
            upper_case: name.starts_with(char::is_uppercase),
            spaced: is_spaced(command) && plain.any(|(_, it)| is_spaced(it)),
            ..self
        }
    }

    /// Lays out code that is written in lower case with two blanks a level. Every line gets its ending.
    pub fn lines(&self, code: &str, indentation: &str) -> String {
        let mut lines = String::new();
        for line in code.split('\n') {
            let content = line.trim_start_matches(' ');
            if !content.is_empty() {
                lines.push_str(indentation);
                lines.push_str(&self.step.repeat((line.len() - content.len()) / 2));
                let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
                match content.split_once('(').filter(|(name, _)| is_name(name)) {
                    Some((name, rest)) => {
                        let is_control = matches!(name.trim_start_matches("end"), "if" | "elseif" | "else" | "foreach");
                        let gap = if self.spaced || (is_control && self.spaced_control) { " " } else { "" };
                        let name = if self.upper_case { name.to_ascii_uppercase() } else { name.to_owned() };
                        lines.extend([&name, gap, "(", rest]);
                    }
                    None => lines.push_str(content),
                }
            }
            lines.push_str(self.line_ending);
        }
        lines
    }
}
