//! An unconditional `set()` hides the architectures that the user asks for.

use super::repair::environment_guard;
use crate::catalog::{RuleId, Severity};
use crate::finding::{Editor, Finding, Fix, FixKind, escaped};
use crate::model::{Model, Write, WriteKind, is_false_constant};
use crate::project::Project;

const VARIABLE: &str = "CMAKE_CUDA_ARCHITECTURES";

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let overwrites = |write: &&Write| {
        matches!(write.kind, WriteKind::Replace | WriteKind::ParentScope | WriteKind::CacheForce)
            && write.value.known().is_some_and(|value| !is_false_constant(&value))
            && model.holds_by_default(write.step.cond)
    };
    let Some(write) = model.writes_to(VARIABLE).find(overwrites).filter(|_| !model.enablings.is_empty()) else {
        return;
    };
    // A project that looks at the variable first has thought about its users.
    if model.reads.iter().any(|read| read.name == VARIABLE && read.step.order <= write.step.order) {
        return;
    }
    let message = format!("`{}` hides the `-D{VARIABLE}` and `CUDAARCHS` of users", write.value.render());
    findings.push(
        Finding::new(
            RuleId::UserSettingOverwritten,
            Severity::Note,
            model.files.command(write.step.site).span,
            message,
        )
        .help(format!("set it before CUDA is enabled, and only `if(NOT DEFINED {VARIABLE})`"))
        .fix(fix(model, write)),
    );
}

fn fix(model: &Model, write: &Write) -> Option<Fix> {
    let (files, site) = (model.files, write.step.site);
    let enabling = model.enablings.first()?;
    if model.writes_to(VARIABLE).count() > 1 || files.command(site).name != "set" || model.is_in_function(write.step) {
        return None;
    }
    let environment = environment_guard(model, write.step);
    let value = escaped(&write.value.known()?);
    let default = format!(
        "if(NOT DEFINED {VARIABLE}{environment})\n  set({VARIABLE} \"{value}\" CACHE STRING \"CUDA architectures\")\nendif()"
    );
    // A value that comes from a variable would be frozen, or not yet be there.
    let mut editor = Some(Editor::new(files)).filter(|_| !files.text(files.command(site).span).contains('$'))?;
    let is_beside_enabling = enabling.frame == write.step.frame
        && files.command(enabling.site).parent == files.command(site).parent
        && !model.cuda_targets().any(|target| target.step.order < write.step.order);
    if write.step.order < enabling.order {
        editor.replace_command(site, default);
    } else if is_beside_enabling {
        editor.remove(site);
        editor.insert_before(enabling.site, default);
    }
    editor.into_fix(FixKind::Unsafe, "make the architectures a default")
}
