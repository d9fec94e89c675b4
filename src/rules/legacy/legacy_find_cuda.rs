//! FindCUDA is loaded.

use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::migrate::Uses;
use crate::model::Model;

pub fn check(model: &Model, uses: &Uses, findings: &mut Vec<Finding>) {
    findings.extend(uses.searches.iter().map(|&site| {
        let message = "FindCUDA is deprecated, and removed with policy CMP0146";
        Finding::new(RuleId::LegacyFindCuda, Severity::Warning, model.files.command(site).span, message)
            .help("use `enable_language(CUDA)` and `find_package(CUDAToolkit)`")
    }));
}
