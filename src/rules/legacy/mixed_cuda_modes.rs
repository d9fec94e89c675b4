//! Some CUDA sources go through FindCUDA and some through the language.

use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::model::Model;
use crate::rules::fault;

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    let legacy = model.compiles.iter().filter(|compile| compile.sources.iter().any(|source| source.compile.is_some()));
    let mixed = model.targets.iter().filter(|target| target.is_native()).find_map(|target| {
        legacy.clone().find_map(|compile| {
            let message = format!(
                "the CUDA language compiles `{}` and FindCUDA other sources, so each misses the other's settings",
                target.name
            );
            let cond = model.logic.and(model.compiles_natively(target), compile.step.cond);
            let span = model.files.command(target.step.site).name_span();
            let finding = fault(model, RuleId::MixedCudaModes, Severity::Warning, cond, span, message)?;
            Some(finding.label(
                model.files.command(compile.step.site).name_span(),
                "this reads `CUDA_NVCC_FLAGS`, not `CMAKE_CUDA_FLAGS`",
            ))
        })
    });
    findings.extend(mixed.map(|finding| finding.help("compile all of them with the language")));
}
