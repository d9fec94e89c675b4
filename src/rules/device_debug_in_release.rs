//! `-G` is on in an optimised build without the user asking.

use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::project::Project;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let (model, logic) = (project.model, &project.model.logic);
    for target in model.cuda_targets() {
        let flags = model.nvcc_flags(target);
        for flag in flags.iter().filter(|flag| flag.name == "G") {
            // In RelWithDebInfo, debugging is what the user asked for.
            let [_, release, _, small, _] = model.directory(target.directory()).build_types;
            let optimised = logic.and(model.compiles_cuda(target), logic.or(release, small));
            let still_optimises = logic.any(flags.iter().filter(|it| it.name == "dopt").map(|it| it.cond));
            if model.holds_by_default(model.lacking(optimised, logic.or(!flag.cond, still_optimises))) {
                let message = format!("`{}` turns off the optimisation of device code, in Release too", flag.text());
                findings.push(
                    Finding::new(RuleId::DeviceDebugInRelease, Severity::Warning, flag.origin(), message)
                        .help("keep it to Debug builds, or use `-lineinfo`, which is enough for a profiler"),
                );
            }
        }
    }
}
