//! A file that the project reaches does not parse.

use super::{message_when, severity_when};
use crate::catalog::{RuleId, Severity};
use crate::files::File;
use crate::finding::Finding;
use crate::model::Trouble;
use crate::project::Project;
use crate::syntax::Span;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    for trouble in &model.troubles {
        if let Trouble::Syntax(error, cond) = trouble {
            let severity = severity_when(model, *cond, Severity::Error).unwrap_or(Severity::Warning);
            let message = format!("{}: {}", message_when(model, *cond, "CMake cannot parse this file"), error.message);
            findings.push(Finding::new(RuleId::SyntaxError, severity, error.span, message));
        }
    }
    for file in model.reached.iter().map(|&file| model.files.get(file)).filter(|file| is_one_long_comment(file)) {
        let message = "lines end in a lone CR, so CMake takes the whole file for one comment";
        let finding = Finding::new(RuleId::SyntaxError, Severity::Note, Span::new(file.id, 0..0), message);
        findings.push(finding.help("save the file with LF or CRLF"));
    }
}

fn is_one_long_comment(file: &File) -> bool {
    let is_code = |line: &str| !line.trim_start().starts_with('#') && line.contains('(');
    !file.text.contains('\n')
        && file.text.split('\r').skip(1).any(is_code)
        && file.script().is_ok_and(|script| script.commands.is_empty())
}
