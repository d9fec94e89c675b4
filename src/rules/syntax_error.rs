//! A file that the project reaches does not parse.

use super::{message_when, severity_when};
use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::model::Trouble;
use crate::project::Project;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    for trouble in &model.troubles {
        if let Trouble::Syntax(error, cond) = trouble {
            let severity = severity_when(model, *cond, Severity::Error).unwrap_or(Severity::Warning);
            let message = format!("{}: {}", message_when(model, *cond, "CMake cannot parse this file"), error.message);
            findings.push(Finding::new(RuleId::SyntaxError, severity, error.span, message));
        }
    }
}
