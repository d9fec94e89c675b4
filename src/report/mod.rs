//! Output formats.

mod diff;
mod full;
mod github;
mod json;
mod sarif;
mod summary;
mod targets;

use std::io::{self, Write};

use colored::{Color, Colorize};

pub use json::write_json;
pub use targets::write_target_tables;

use crate::catalog::Severity;
use crate::files::{Files, paths};
use crate::finding::{Finding, FixKind};
use crate::syntax::Span;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With the lines involved
    #[default]
    Full,
    /// One line each
    Concise,
    /// An array of findings
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// Writes what a run found, with paths as seen from the current folder.
pub struct Reporter<'f> {
    files: &'f Files,
    folder: String,
}

/// Lines and columns count from 1, and columns count characters. The end is just past the span.
#[derive(serde::Serialize)]
pub struct Location<'f> {
    pub path: &'f str,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

impl<'f> Reporter<'f> {
    pub fn new(files: &'f Files) -> Reporter<'f> {
        Reporter { files, folder: paths::current_folder() }
    }

    pub fn findings(&self, out: &mut dyn Write, findings: &[Finding], format: Format) -> io::Result<()> {
        match format {
            Format::Full => self.full(out, findings),
            Format::Concise => findings.iter().try_for_each(|finding| self.concise(out, finding)),
            Format::Json => self.json(out, findings),
            Format::Sarif => self.sarif(out, findings),
            Format::Github => findings.iter().try_for_each(|finding| self.github(out, finding)),
        }
    }

    pub fn location(&self, span: Span) -> Location<'f> {
        let file = self.files.get(span.file);
        let ((line, column), (end_line, end_column)) =
            (file.line_and_column(span.start), file.line_and_column(span.end));
        Location { path: paths::shown(&file.path, &self.folder), line, column, end_line, end_column }
    }

    fn concise(&self, out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
        let color = match finding.severity {
            Severity::Error => Color::BrightRed,
            Severity::Warning => Color::Yellow,
            Severity::Note => Color::BrightGreen,
        };
        let place = self.files.place(finding.span, &self.folder);
        let heading = format!("{}[{}]", finding.severity, finding.rule).color(color).bold();
        writeln!(out, "{}: {heading}: {}", printable(&place).bold(), printable(&finding.message))
    }
}

/// A project's text must not break a line in two, or steer the terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            crate::files::MASK => shown.push(char::REPLACEMENT_CHARACTER),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('x') => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

fn flags_that_apply(kind: FixKind) -> &'static str {
    if kind == FixKind::Unsafe { "--fix --unsafe-fixes" } else { "--fix" }
}

/// The message with its advice, for formats that have one field of text.
fn message_with_help(finding: &Finding) -> String {
    finding.help.as_ref().map_or_else(|| finding.message.clone(), |help| format!("{}\nhelp: {help}", finding.message))
}
