//! FindCUDA's settings on targets of the CUDA language, and the reverse.

use rustc_hash::FxHashMap;

use super::{ignored, revive};
use crate::catalog::{CMAKE, FINDCUDA, NVCC, RuleId, Severity};
use crate::finding::Finding;
use crate::model::{Channel, Entry, Flag, Flow, Language, Model, Setting, Step, Target, Write};

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    let flow = Flow::new(model);
    if model.compiles.is_empty() {
        legacy_variables(model, &flow, findings);
    } else if model.enablings.is_empty() {
        language_variables(model, &flow, findings);
    }
    for target in model.cuda_targets().filter(|target| !target.is_native()) {
        properties(model, target, findings);
        compile_options(model, target, findings);
    }
}

/// The writes to variables that `is_meant` picks, of which neither the project nor code that we cannot read may make
/// its own use.
fn unread_writes<'a>(model: &'a Model, flow: &Flow, is_meant: impl Fn(&str) -> bool) -> Vec<&'a Write> {
    let mut is_unused = FxHashMap::default();
    let is_unread = |write: &&'a Write| {
        let has_no_user =
            || flow.users(&write.name).next().is_none() && !flow.may_be_read_by_computed_name(&write.name);
        !model.is_on(&write.value).is_false()
            && !model.unread.iter().any(|unread| unread.step.order > write.step.order)
            && *is_unused.entry(&write.name).or_insert_with(has_no_user)
    };
    model.writes.iter().filter(|write| is_meant(&write.name)).filter(is_unread).collect()
}

fn legacy_variables(model: &Model, flow: &Flow, findings: &mut Vec<Finding>) {
    // The others also steer what the search finds, or only what is printed.
    let steers_compiling = |name: &str| {
        name.starts_with("CUDA_NVCC_FLAGS") || matches!(name, "CUDA_SEPARABLE_COMPILATION" | "CUDA_HOST_COMPILER")
    };
    for write in unread_writes(model, flow, steers_compiling) {
        let Some(modern) = FINDCUDA.input(&write.name).and_then(|input| input.modern.as_deref()) else { continue };
        let is_flags = write.name.starts_with("CUDA_NVCC_FLAGS");
        let modern = if is_flags { write.name.replace("CUDA_NVCC_FLAGS", modern) } else { modern.to_owned() };
        let message = format!("`{}` is FindCUDA's, and does not reach targets of the CUDA language", write.name);
        let fix = if is_flags {
            revive::as_language_flags(model, write, &modern)
        } else {
            revive::rename(model, write, &modern)
        };
        findings.extend(ignored(model, write.step, message, format!("use `{modern}`")).map(|it| it.fix(fix)));
    }
}

fn language_variables(model: &Model, flow: &Flow, findings: &mut Vec<Finding>) {
    let is_setting = |name: &str| {
        name.starts_with("CMAKE_CUDA_FLAGS")
            || name.strip_prefix("CMAKE_").is_some_and(|property| CMAKE.cuda_properties.contains(property))
    };
    for write in unread_writes(model, flow, is_setting) {
        let message = format!("`{}` belongs to the CUDA language, and FindCUDA does not read it", write.name);
        let finding = ignored(model, write.step, message, "put the setting into `CUDA_NVCC_FLAGS`, or remove it");
        findings.extend(finding.map(|it| it.fix(revive::as_legacy_variable(model, write))));
    }
}

fn properties(model: &Model, target: &Target, findings: &mut Vec<Finding>) {
    for (name, property) in target.properties.iter().filter(|(name, _)| CMAKE.cuda_properties.contains(name)) {
        // The same line may serve a target of the language in another branch.
        if model.targets_named(&target.name).iter().any(|&twin| model.target(twin).compiles().is_empty()) {
            return;
        }
        for &step in property.steps.iter().filter(|step| model.runs(step.site).len() <= 1) {
            let message = format!("FindCUDA compiles `{}`, and does not read its `{name}` property", target.name);
            let finding = ignored(model, step, message, "give nvcc the flag in the `OPTIONS` of the target");
            findings.extend(finding.map(|it| it.fix(revive::as_legacy_property(model, target, step, name))));
        }
    }
}

fn has_options_from(target: &Target, step: Step) -> bool {
    target.settings.get(Setting::Options).iter().any(|entry| entry.step.site == step.site)
}

/// The target's own options that can only be meant for its CUDA sources.
fn compile_options(model: &Model, target: &Target, findings: &mut Vec<Finding>) {
    let has_host_sources = target.sources.iter().any(|source| source.is_host_source() || source.path.is_none());
    let own: Vec<Entry> = target.settings.get(Setting::Options).iter().filter(|it| !it.is_passed_on).cloned().collect();
    for entries in own.chunk_by(|a, b| a.step == b.step) {
        let step = entries[0].step;
        let words = model.option_words(entries, Language::Cuda, model.compiles_cuda(target));
        let for_host =
            |entry: &Entry| !model.machine.for_language(&model.logic, entry.word.cond, Language::Cxx).is_false();
        let is_shared = model.runs(step.site).len() > 1
            || model
                .targets_named(&target.name)
                .iter()
                .any(|&twin| twin != target.id && has_options_from(model.target(twin), step))
            || (has_host_sources && entries.iter().any(for_host));
        let flags = Flag::parse(&model.logic, &words, Channel::CompileOptions);
        let lost = flags
            .iter()
            .find(|it| it.is_known() && !NVCC.harmless_host_flags.starts(&it.value) && model.can_hold(it.cond));
        if let Some(flag) = lost.filter(|_| !is_shared) {
            let message = format!(
                "`{}` does not reach the CUDA sources of `{}`, which FindCUDA compiles",
                flag.text(),
                target.name
            );
            findings.push(
                Finding::new(RuleId::IgnoredSetting, Severity::Warning, flag.origin(), message)
                    .help("put it after `OPTIONS` where the target is made")
                    .fix(revive::move_to_options(model, target, entries, &flags)),
            );
        }
    }
}
