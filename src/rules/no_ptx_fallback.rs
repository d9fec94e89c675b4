//! Only machine code is built, so newer GPUs have nothing to run.

use super::message_when;
use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::model::ArchChoice;
use crate::nvcc::{Output, Request};
use crate::project::Project;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let is_machine_code_only = |choice: &&ArchChoice| {
        choice.is_known()
            && matches!(&choice.request, Request::Codes(codes) if codes.iter().all(|code| code.output == Output::Real))
    };
    for target in model.cuda_targets() {
        let choices = model.architectures(target);
        let (real, others): (Vec<&ArchChoice>, Vec<&ArchChoice>) = choices.iter().partition(is_machine_code_only);
        if real.is_empty() {
            continue;
        }
        let has_ptx = model.logic.any(others.iter().map(|choice| choice.cond).chain([model.has_hidden_flags(target)]));
        let cond = model.lacking(model.logic.any(real.iter().map(|choice| choice.cond)), has_ptx);
        let built = real.iter().filter(|choice| model.holds_by_default(model.logic.and(cond, choice.cond)));
        let newest = built.filter_map(|choice| Some((*choice.request.architectures().first()?, choice.origin()))).max();
        if let Some((architecture, span)) = newest {
            let message =
                format!("no PTX is built, so GPUs of a later generation than `{architecture}` have nothing to run");
            findings.push(
                Finding::new(RuleId::NoPtxFallback, Severity::Note, span, message_when(model, cond, message)).help(
                    format!(
                        "build PTX for `{architecture}` too: drop its `-real`, or add `code=compute_{architecture}`"
                    ),
                ),
            );
        }
    }
}
