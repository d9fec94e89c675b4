//! One of FindCUDA's commands is called.

use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::migrate::Uses;
use crate::model::{Cond, Model, Package, Step};
use crate::rules::{message_when, severity_when};

pub fn check(model: &Model, uses: &Uses, findings: &mut Vec<Finding>) {
    // Without a `project()`, this may be a part of one that loads FindCUDA.
    let is_whole = model.steps.iter().any(|step| model.files.command(step.site).name == "project");
    for &(site, legacy) in &uses.commands {
        let command = model.files.command(site);
        let missing = model.logic.any(model.runs(site).iter().map(|&run| without_findcuda(model, run)));
        let (severity, message) = match severity_when(model, missing, Severity::Error).filter(|_| is_whole) {
            Some(Severity::Error) => {
                let message = format!("`{}` is a command of FindCUDA, which is not loaded", command.name);
                (Severity::Error, message_when(model, missing, message))
            }
            _ => (Severity::Warning, format!("`{}` is a command of the deprecated FindCUDA", command.name)),
        };
        let help = if legacy.modern.contains(' ') {
            format!("use {}", legacy.modern)
        } else {
            format!("use `{}`", legacy.modern)
        };
        findings.push(Finding::new(RuleId::LegacyCommand, severity, command.name_span(), message).help(help));
    }
}

fn without_findcuda(model: &Model, run: Step) -> Cond {
    let loaders = model.searches_for(Package::FindCuda).map(|it| it.step).chain(model.unread.iter().map(|it| it.step));
    model.lacking(run.cond, model.logic.any(loaders.filter(|it| it.order < run.order).map(|it| it.cond)))
}
