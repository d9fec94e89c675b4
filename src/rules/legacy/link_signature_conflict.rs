//! A link with a keyword follows the plain one inside `cuda_add_*`, or the reverse.

use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::model::{Model, Step};
use crate::rules::fault;
use crate::syntax::Version;

/// With an older minimum, CMake only warns.
const ERROR_SINCE: Version = Version([2, 8, 12, 0]);

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    for target in model
        .targets
        .iter()
        .filter(|target| target.legacy.is_some_and(|id| model.compile(id).link_keyword.known().is_some()))
    {
        let Some((&(implicit, has_keyword), later)) = target.link_calls.split_first() else { continue };
        // Elsewhere, a name that we do not know may be another target's.
        let is_its_own = |call: &Step| !target.name.contains('$') || call.frame == implicit.frame;
        for (call, _) in later.iter().filter(|(call, keyword)| *keyword != has_keyword && is_its_own(call)) {
            let (with, without) = if has_keyword { ("without", "with") } else { ("with", "without") };
            let message =
                format!("`{}` is linked {with} a keyword here, but FindCUDA has linked it {without} one", target.name);
            let severity =
                if model.minimum_at(*call) >= Some(ERROR_SINCE) { Severity::Error } else { Severity::Warning };
            let span = model.files.command(call.site).name_span();
            findings.extend(fault(model, RuleId::LinkSignatureConflict, severity, call.cond, span, message).map(
                |finding| {
                    finding
                        .label(model.files.command(implicit.site).name_span(), "this links the CUDA runtime")
                        .help("migrate the target, or set `CUDA_LINK_LIBRARIES_KEYWORD` to match")
                },
            ));
        }
    }
}
