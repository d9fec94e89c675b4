//! Something needs the CUDA toolkit, and nothing provides it.

mod headers;
mod imported_targets;
mod package;
mod runtime;

use super::repair::{find_toolkit, link_library};
use crate::catalog::{RuleId, Severity};
use crate::finding::{Editor, Finding, FixKind};
use crate::model::{Cond, Model, Target};
use crate::project::Project;
use crate::syntax::Span;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    imported_targets::check(model, findings);
    if !model.enablings.is_empty() || !model.searches.is_empty() {
        headers::check(project, findings);
        runtime::check(model, findings);
        package::check(model, findings);
    }
}

fn fault(model: &Model, cond: Cond, span: Span, message: String) -> Option<Finding> {
    super::fault(model, RuleId::MissingToolkitDependency, Severity::Error, cond, span, message)
}

/// Links `CUDA::<library>`. That is unsafe for an exported target, whose users must then find the toolkit too.
fn link_from_toolkit(model: &Model, editor: &mut Editor, target: &Target, library: &str) -> Option<FixKind> {
    let is_shared_runtime =
        |text: &str| matches!(text, "CUDA::cudart" | "cudart" | "-lcudart") || text.eq_ignore_ascii_case("shared");
    let wants_shared = target.property("CUDA_RUNTIME_LIBRARY").is_some_and(|value| is_shared_runtime(&value.render()))
        || model.targets.iter().flat_map(|it| model.links(it)).any(|link| is_shared_runtime(&link.word.text));
    let library = if library == "cudart_static" && wants_shared { "cudart" } else { library };
    find_toolkit(model, editor, target.step)?;
    link_library(model, editor, target, &format!("CUDA::{library}"))?;
    let is_exported = model.exports.iter().any(|export| export.targets.contains(&target.id));
    Some(if is_exported { FixKind::Unsafe } else { FixKind::Safe })
}
