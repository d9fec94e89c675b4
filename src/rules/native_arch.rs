//! The build depends on the GPU of the machine that builds it.

use super::message_when;
use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::nvcc::Request;
use crate::project::Project;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    for target in model.cuda_targets() {
        for choice in model.architectures(target).iter() {
            if matches!(&choice.request, Request::Keyword(word) if word == "native")
                && model.holds_by_default(choice.cond)
            {
                let message = message_when(model, choice.cond, "`native` needs a GPU on the machine that builds");
                findings.push(
                    Finding::new(RuleId::NativeArch, Severity::Note, choice.origin(), message)
                        .help("name the architectures for builds in CI, in containers or for other machines"),
                );
            }
        }
    }
}
