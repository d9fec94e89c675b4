//! CMake will mangle flags on their way to nvcc.

mod lists;
mod options;
mod words;

use super::fault;
use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::model::{Cond, Flow, Model};
use crate::project::Project;
use crate::syntax::Span;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let flow = Flow::new(model);
    lists::check(model, findings);
    for target in model.cuda_targets() {
        words::check(model, target, findings);
        if target.is_native() {
            options::check(model, &flow, target, findings);
        }
    }
}

fn finding(model: &Model, span: Span, cond: Cond, highest: Severity, message: String) -> Option<Finding> {
    fault(model, RuleId::MalformedFlags, highest, cond, span, message)
}
