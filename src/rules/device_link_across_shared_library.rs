//! Device code uses a device symbol on the other side of a shared library's edge.

use super::fault;
use crate::catalog::{RuleId, Severity};
use crate::cuda::SymbolKind;
use crate::finding::Finding;
use crate::project::Project;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let (model, logic) = (project.model, &project.model.logic);
    if model.cuda_targets().nth(1).is_none() {
        return;
    }
    let links_unknown = model.links_any(|link| model.may_define_anything(link));
    for reference in model.device_references().iter().filter(|it| it.kind != SymbolKind::Kernel) {
        let (user, binary) = (model.target(reference.user), model.target(reference.binary));
        let in_reach = logic.any(reference.definitions.iter().map(|definition| definition.in_reach));
        let elsewhere = links_unknown(binary);
        for definition in reference.definitions.iter().filter(|_| !binary.is_opaque) {
            let cond = model.unmet(logic.and(reference.cond, definition.cond), logic.or(in_reach, elsewhere));
            let definer = model.target(definition.target);
            let message = format!(
                "device code of `{}` uses `{}` from `{}`, across the edge of a shared library",
                user.name, reference.name, definer.name
            );
            let rule = RuleId::DeviceLinkAcrossSharedLibrary;
            findings.extend(fault(model, rule, Severity::Error, cond, model.place_of(user), message).map(|finding| {
                (finding.label(reference.span, "used here").label(definition.span, "defined here"))
                    .help("put both in one binary by making the library static, or move the definition into a header")
            }));
        }
    }
}
