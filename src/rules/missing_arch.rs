//! The project chooses no architecture.

use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::model::Target;
use crate::project::Project;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let Some(first) = model.cuda_targets().find(|it| model.holds_by_default(model.compiles_cuda(it))) else { return };
    // A project that mentions the variable either chooses, leaves it to the user on purpose, or is too late.
    let mut names = model.writes.iter().map(|write| &write.name).chain(model.reads.iter().map(|read| &read.name));
    let may_choose = |target: &Target| {
        model.holds_by_default(model.has_hidden_flags(target))
            || target.properties.get("CUDA_ARCHITECTURES").is_some_and(|property| !property.steps.is_empty())
            || model.architectures(target).iter().any(|choice| !choice.is_left_to_others())
    };
    if names.any(|name| name == "CMAKE_CUDA_ARCHITECTURES") || model.cuda_targets().any(may_choose) {
        return;
    }
    let message = format!("no architecture is chosen, so `{}` is built for nvcc's default GPU", first.name);
    findings.push(
        Finding::new(RuleId::MissingArch, Severity::Note, model.files.command(first.step.site).name_span(), message)
            .help("give `CMAKE_CUDA_ARCHITECTURES` a default before the CUDA language is enabled"),
    );
}
