//! The rules on FindCUDA. They share one search of the code, and one fix: the migration.

mod find_cuda_removed;
mod legacy_command;
mod legacy_find_cuda;
mod legacy_variable;
mod link_signature_conflict;
mod mixed_cuda_modes;

use std::sync::Arc;

use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::migrate::{self, Uses};
use crate::project::Project;

pub const RULES: &[RuleId] = &[
    RuleId::LegacyFindCuda,
    RuleId::LegacyCommand,
    RuleId::LegacyVariable,
    RuleId::FindCudaRemoved,
    RuleId::MixedCudaModes,
    RuleId::LinkSignatureConflict,
    RuleId::MigrationBlocker,
];

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let (model, uses) = (project.model, Uses::of(project));
    if uses.is_empty() {
        return;
    }
    let mut found = Vec::new();
    legacy_find_cuda::check(model, &uses, &mut found);
    legacy_command::check(model, &uses, &mut found);
    legacy_variable::check(&uses, &mut found);
    find_cuda_removed::check(model, &uses, &mut found);
    mixed_cuda_modes::check(model, &mut found);
    link_signature_conflict::check(model, &mut found);

    let fix = match (project.migrates && model.is_whole()).then(|| migrate::plan(project, &uses)) {
        Some(Ok(fix)) => Some(Arc::new(fix)),
        Some(Err(blockers)) => {
            let finding = |it: migrate::Blocker| {
                Finding::new(RuleId::MigrationBlocker, Severity::Note, it.span, it.message).help(it.step)
            };
            findings.extend(blockers.into_iter().map(finding));
            None
        }
        None => None,
    };
    findings.extend(found.into_iter().map(|finding| finding.fix(fix.clone())));
}
