//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::{Location, Reporter, message_with_help, printable};
use crate::catalog::Severity;
use crate::finding::Finding;

impl Reporter<'_> {
    pub(super) fn github(&self, out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
        let Location { path, line, column, end_line, end_column } = self.location(finding.span);
        let level = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let file = escaped(path).replace(':', "%3A").replace(',', "%2C");
        write!(out, "::{level} title={},file={file},line={line},endLine={end_line}", finding.rule)?;
        // GitHub takes columns only within one line.
        if line == end_line {
            write!(out, ",col={column},endColumn={end_column}")?;
        }
        // The log shows the message alone, so it repeats the place.
        writeln!(out, "::{}", escaped(&format!("{path}:{line}:{column}: {}", message_with_help(finding))))
    }
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").split('\n').map(printable).collect::<Vec<_>>().join("%0A")
}
