//! A default for the architectures can never apply, or is set after its targets.

use super::repair::{environment_guard, set_before_enabling, set_before_target};
use super::{message_when, severity_when};
use crate::catalog::{RuleId, Severity};
use crate::finding::{Editor, Finding, Fix};
use crate::model::{Cond, Model, Read, ReadKind, Step, Target, WriteKind};
use crate::project::Project;
use crate::syntax::Site;

const VARIABLE: &str = "CMAKE_CUDA_ARCHITECTURES";

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    if model.writes_to(VARIABLE).next().is_none() && !model.reads.iter().any(|read| read.name == VARIABLE) {
        return;
    }
    // Whatever the order, there is no fault while every target gets architectures that somebody chose.
    let unserved: Vec<(&Target, Cond)> = model
        .cuda_targets()
        .map(|target| (target, model.logic.by_default(model.lacks_architecture_items(target))))
        .filter(|(_, cond)| !cond.is_false())
        .collect();
    if !unserved.is_empty() {
        dead_defaults(model, &unserved, findings);
        late_writes(model, &unserved, findings);
    }
}

fn dead_defaults(model: &Model, unserved: &[(&Target, Cond)], findings: &mut Vec<Finding>) {
    if !model.caches_default_architecture {
        return;
    }
    let unserved = model.logic.any(unserved.iter().map(|(_, cond)| *cond));
    let cached = model.writes_to(VARIABLE).filter(|write| write.kind == WriteKind::CacheDefault);
    let guards = model.reads.iter().filter(|read| read.name == VARIABLE);
    let defaults = cached
        .map(|write| (write.step, write.step.site))
        .chain(guards.filter_map(|read| Some((read.step, guarded_write(model, read)?))));
    for (step, write) in defaults {
        let is_earlier = |enabling: &&Step| enabling.order < step.order && model.entails(step.cond, enabling.cond);
        let Some(&enabling) = model.enablings.iter().find(is_earlier) else { continue };
        // A subproject's default is for when it is built alone. Here the choice is its parent's.
        let enables_later = |later: &Step| later.order > step.order && model.is_within(later.directory, step.directory);
        if enabling.directory != step.directory && model.enablings.iter().any(enables_later) {
            continue;
        }
        // Behind a further test, it may only repeat a default that is set in time.
        let is_nested = write != step.site && model.files.command(write).parent != Some(step.site.index);
        if is_nested && model.writes_to(VARIABLE).any(|earlier| earlier.step.order < step.order) {
            continue;
        }
        let cond = model.logic.and(step.cond, unserved);
        let Some(severity) = severity_when(model, cond, Severity::Error) else { continue };
        let message = format!("this default never applies, because enabling CUDA has already set `{VARIABLE}`");
        findings.push(
            Finding::new(RuleId::ArchSetTooLate, severity, model.files.command(write).span, message)
                .label(model.files.command(enabling.site).span, "this caches nvcc's default")
                .help("set the default before CUDA is enabled")
                .fix(move_default(model, step, write, enabling)),
        );
    }
}

fn move_default(model: &Model, step: Step, write: Site, enabling: Step) -> Option<Fix> {
    let mut editor = Editor::new(model.files);
    // Until now `CUDAARCHS` has won, and it should still.
    let guard = model.files.command(step.site);
    let text = model.files.text(guard.span);
    if guard.name == "if" && !text.contains("CUDAARCHS") && !text.contains(" OR ") {
        let last = guard.arguments.last()?.span;
        editor.replace(last, [model.files.text(last), environment_guard(model, step)].concat());
    }
    set_before_enabling(model, editor, write, VARIABLE, enabling)
}

/// The `set()` in an `if()` that holds only while the variable has no value.
fn guarded_write(model: &Model, read: &Read) -> Option<Site> {
    let (files, site) = (model.files, read.step.site);
    let command = Some(files.command(site)).filter(|command| command.name == "if")?;
    let words: Vec<&str> =
        command.arguments.iter().map(|it| files.text(it.content).trim_matches(['$', '{', '}'])).collect();
    let is_unset_test = |test: &[&str]| {
        matches!(test, ["NOT", "DEFINED", VARIABLE] | [VARIABLE, "STREQUAL", ""])
            || (read.kind == ReadKind::Test && test == ["NOT", VARIABLE])
    };
    let only_if_unset = words
        .split(|word| *word == "OR")
        .all(|alternative| alternative.split(|word| *word == "AND").any(is_unset_test));
    let mut body = (site.index + 1..command.body_end?).map(|index| site.with_index(index));
    body.find(|&it| files.command(it).name == "set" && files.argument(it, 0) == VARIABLE).filter(|_| only_if_unset)
}

fn late_writes(model: &Model, unserved: &[(&Target, Cond)], findings: &mut Vec<Finding>) {
    for write in model.writes_to(VARIABLE).filter(|write| !write.value.is_empty()) {
        let step = write.step;
        let missed = unserved.iter().find(|(target, cond)| {
            target.step.order < step.order
                && model.is_within(target.directory(), step.directory)
                && model.logic.overlap(*cond, step.cond)
        });
        let Some(&(target, cond)) = missed.filter(|_| !model.serves_later_target(write, Target::is_native)) else {
            continue;
        };
        let cond = model.logic.and(cond, step.cond);
        let Some(severity) = severity_when(model, cond, Severity::Error) else { continue };
        let message = format!("`{VARIABLE}` is set after `{}` is made, and does not reach it", target.name);
        let span = model.files.command(step.site).span;
        findings.push(
            Finding::new(RuleId::ArchSetTooLate, severity, span, message_when(model, cond, message))
                .label(model.files.command(target.step.site).span, "the target copies the variable here")
                .help("set it before the target is made")
                .fix(set_before_target(model, step, VARIABLE, target)),
        );
    }
}
