//! FindCUDA is asked for where policy CMP0146 has removed it.

use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::migrate::Uses;
use crate::model::{Model, Package};
use crate::rules::fault;
use crate::syntax::Span;

pub fn check(model: &Model, uses: &Uses, findings: &mut Vec<Finding>) {
    for search in model.searches_for(Package::FindCuda).filter(|it| it.is_removed && !uses.is_fallback(it.step.site)) {
        let span = model.files.command(search.step.site).span;
        let outcome = if search.is_required { "this fails" } else { "CUDA is never found" };
        let message = format!("policy CMP0146 is NEW here, so CMake 3.27 and later have no FindCUDA and {outcome}");
        let declared = model.minimums.iter().rfind(|(declared, _)| model.precedes(*declared, search.step));
        findings.extend(fault(model, RuleId::FindCudaRemoved, Severity::Error, search.step.cond, span, message).map(
            |finding| {
                let span = declared.map_or(Span::NOWHERE, |(declared, _)| model.files.command(declared.site).span);
                finding
                    .label(span, "this sets the policies")
                    .help("use `enable_language(CUDA)` and `find_package(CUDAToolkit)`")
            },
        ));
    }
}
