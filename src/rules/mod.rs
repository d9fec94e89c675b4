//! One file per rule: a project in, findings out. No parsing, printing or I/O.

mod syntax_error;

use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::model::{Cond, Model};
use crate::project::Project;

type Check = fn(&Project, &mut Vec<Finding>);

/// Each check, after the rules that it reports.
const CHECKS: &[(&[RuleId], Check)] = &[
    // FindCUDA

    // Sources and device linking

    // Architectures

    // Flags and the toolkit

    // The language
    (&[RuleId::SyntaxError], syntax_error::check),
];

/// The findings of the selected rules, in the order of their places.
pub fn check(project: &Project, is_selected: &dyn Fn(RuleId) -> bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (_, check) in CHECKS.iter().filter(|(rules, _)| rules.iter().copied().any(is_selected)) {
        check(project, &mut findings);
    }
    findings.retain(|finding| is_selected(finding.rule) && finding.span.is_somewhere());
    // A line that runs many times is reported once, at its worst.
    findings.sort_by_key(|finding| (finding.span, finding.rule, std::cmp::Reverse(finding.severity)));
    findings.dedup_by_key(|finding| (finding.span, finding.rule));
    findings
}

/// The severity of a fault that is there when `cond` holds: at most a warning if it takes a choice of the user's.
/// `None` if it cannot happen.
fn severity_when(model: &Model, cond: Cond, highest: Severity) -> Option<Severity> {
    model.can_hold(cond).then(|| if model.holds_by_default(cond) { highest } else { highest.min(Severity::Warning) })
}

/// A message with its condition, if it has one: "... when `USE_CDP` is on".
fn message_when(model: &Model, cond: Cond, message: impl Into<String>) -> String {
    match model.describe(cond) {
        condition if condition.is_empty() => message.into(),
        condition => format!("{} {condition}", message.into()),
    }
}
