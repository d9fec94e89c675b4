//! A setting has no effect.

mod revive;
mod too_late;
mod wrong_mode;

use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::model::{Model, Step};
use crate::project::Project;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    if model.cuda_targets().next().is_some() {
        wrong_mode::check(model, findings);
        too_late::check(model, findings);
    }
}

/// A finding on the whole command, if it can run.
fn ignored(model: &Model, step: Step, message: String, help: impl Into<String>) -> Option<Finding> {
    let span = model.files.command(step.site).span;
    model.can_hold(step.cond).then(|| Finding::new(RuleId::IgnoredSetting, Severity::Warning, span, message).help(help))
}
