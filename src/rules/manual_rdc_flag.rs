//! Relocatable device code is turned on with a raw flag, of which CMake and FindCUDA know nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fault;
use super::repair::{Mends, make_separable};
use crate::catalog::{RuleId, Severity};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{Cond, Flag, Flow, Model, OutputFormat, SEPARABLE, Setting, Sink, Step, Target, TargetId, Unlinked};
use crate::project::Project;
use crate::syntax::Span;

struct Use<'a> {
    target: &'a Target,
    flag: Flag,
    is_broken: bool,
}

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let flagged = |target: &&Target| !model.has_rdc_flag(target).is_false() && !model.compiles_to_images(target);
    let targets: Vec<&Target> = model.cuda_targets().filter(flagged).collect();
    if targets.is_empty() {
        return;
    }
    let mut unlinked: FxHashMap<TargetId, Vec<&Unlinked>> = FxHashMap::default();
    model.unlinked_device_code().iter().for_each(|code| unlinked.entry(code.target).or_default().push(code));
    let mut mends = Mends::default();
    for target in targets {
        let flags = model.nvcc_flags(target);
        for (index, flag) in flags.iter().enumerate().filter(|(_, flag)| flag.turns_on_rdc()) {
            let undone = flags[index..].iter().filter(|later| later.name == "rdc" && !later.turns_on_rdc());
            let cond = model.logic.and(flag.cond, !model.logic.any(undone.map(|later| later.cond)));
            let error = unlinked.get(&target.id).into_iter().flatten().find_map(|code| {
                let (text, binary) = (flag.text(), &model.target(code.binary).name);
                let message = format!("`{text}` makes code that needs a device link, and `{binary}` has none");
                let cond = model.logic.all([cond, code.cond, !model.is_separable(target)]);
                fault(model, RuleId::ManualRdcFlag, Severity::Error, cond, flag.origin(), message)
            });
            let is_broken = error.is_some();
            let finding = error.or_else(|| {
                let message = format!("`{}` is written by hand", flag.text());
                model
                    .can_hold(cond)
                    .then(|| Finding::new(RuleId::ManualRdcFlag, Severity::Warning, flag.origin(), message))
            });
            let help = format!("use `{SEPARABLE}`, which also adds the device link");
            mends.add(finding.map(|it| it.help(help)), Use { target, flag: flag.clone(), is_broken });
        }
    }
    let flow = Flow::new(model);
    let by_hand = model.device_links_by_hand();
    mends.report(findings, |uses| if by_hand { None } else { fix(model, &flow, uses) });
}

fn fix(model: &Model, flow: &Flow, uses: &[Use]) -> Option<Fix> {
    let origin = uses[0].flag.origin();
    let spans = uses[0]
        .flag
        .literal_spans()
        .filter(|spans| flow.sink_of(spans[0]) != Sink::Other && !flow.is_reused(spans[0]))?;
    if has_other_users(model, origin, uses) {
        return None;
    }
    let mut editor = Editor::new(model.files);
    spans.iter().chain(&emptied_keyword(model, &spans)).for_each(|&span| editor.remove_text(span));
    let plain: Vec<&Use> =
        uses.iter().filter(|it| !model.entails(it.flag.cond, model.is_separable(it.target))).collect();
    // FindCUDA would device-link a static library by itself, and so cut it off from the link that takes it now.
    if plain.iter().any(|it| {
        !it.is_broken
            && !it.target.is_native()
            && !it.target.is_linked_binary().is_true()
            && is_linked(model, it.target)
    }) {
        return None;
    }
    if !plain.is_empty() && set_beside_flag(model, &mut editor, origin, &plain).is_none() {
        if !plain.iter().all(|it| model.entails(model.compiles_cuda(it.target), it.flag.cond)) {
            return None;
        }
        make_separable(model, &mut editor, &plain.iter().map(|it| it.target).collect::<Vec<_>>())?;
    }
    editor.into_fix(FixKind::Safe, format!("use `{SEPARABLE}`"))
}

/// The `OPTIONS` of a FindCUDA call, if the flag is all that follows it.
fn emptied_keyword(model: &Model, flag: &[Span]) -> Option<Span> {
    let mut arguments = model.files.command(model.files.site_at(flag[0])?).arguments.iter().map(|it| it.content);
    arguments.rfind(|content| !flag.contains(content)).filter(|&last| model.files.text(last) == "OPTIONS")
}

fn is_linked(model: &Model, library: &Target) -> bool {
    model.binaries().any(|binary| model.device_link(binary).iter().any(|(input, _)| *input == library.id))
}

/// Whether the flag also reaches PTX and the like, or the users of an installed library, or a source by itself.
fn has_other_users(model: &Model, origin: Span, uses: &[Use]) -> bool {
    let is_it = |flag: &Flag| flag.origin() == origin;
    let images = model.compiles.iter().filter(|compile| compile.format != OutputFormat::Object);
    let reported: FxHashSet<TargetId> = uses.iter().map(|it| it.target.id).collect();
    images.into_iter().any(|compile| model.legacy_flags(compile).iter().any(is_it))
        || model.is_passed_to_users(origin)
        || model.targets_with_flag(origin).any(|target| !reported.contains(&target.id))
}

/// Puts the setting where the flag stands, which keeps its condition. That is right if it reaches the same targets.
fn set_beside_flag(model: &Model, editor: &mut Editor, origin: Span, uses: &[&Use]) -> Option<()> {
    let site = model.files.site_at(origin)?;
    let command = model.files.command(site);
    let runs = model.runs(site);
    let is_as_conditional = |it: &&Use| {
        let when_run = model.logic.any(runs.iter().map(|run| run.cond));
        model.entails(model.logic.and(when_run, model.compiles_cuda(it.target)), it.flag.cond)
    };
    if runs.is_empty() || !uses.iter().all(is_as_conditional) {
        return None;
    }
    if command.name == "target_compile_options" {
        let is_own = |it: &&Use| {
            it.target.properties.get(SEPARABLE).is_none_or(|property| property.steps.is_empty())
                && it.target.settings.get(Setting::Options).iter().any(|entry| entry.step.site == site && entry.is_own)
        };
        let name = model.name_of_target_at(site)?;
        let code = format!("set_target_properties({name} PROPERTIES {SEPARABLE} ON)");
        return (uses.len() == runs.len() && uses.iter().all(is_own)).then(|| editor.insert_after(site, code));
    }
    let [write] = runs else { return None };
    let variable = variable_for(model, *write, uses)?;
    editor.insert_after(site, format!("set({variable} ON)"));
    Some(())
}

/// The variable that, set at `write`, makes these targets separable and no others.
fn variable_for(model: &Model, write: Step, uses: &[&Use]) -> Option<&'static str> {
    let is_native = uses[0].target.is_native();
    let variable = if is_native { "CMAKE_CUDA_SEPARABLE_COMPILATION" } else { SEPARABLE };
    let is_in_scope = |step: Step| step.order > write.order && model.is_within(step.directory, write.directory);
    let is_served = |it: &&Use| {
        is_in_scope(it.target.step)
            && if is_native {
                it.target.compiles().is_empty() && it.target.property(SEPARABLE).is_none()
            } else {
                it.target.legacy.is_some()
            }
    };
    let wanted: FxHashSet<TargetId> = uses.iter().map(|it| it.target.id).collect();
    let is_disturbed = |target: &Target| {
        let reads_it = if is_native { target.is_native() } else { !target.compiles().is_empty() };
        reads_it
            && !wanted.contains(&target.id)
            && model.logic.all([write.cond, target.cond(), !model.is_separable(target)]) != Cond::FALSE
    };
    let of_targets: FxHashSet<u32> = model.targets_after(write).map(|target| target.step.order).collect();
    let is_exact = uses.iter().all(is_served)
        && !model.is_in_function(write)
        && !model.targets_after(write).any(is_disturbed)
        && !model.writes_to(variable).any(|other| other.step.order > write.order)
        // FindCUDA resets its variable when it is loaded, and makes the output of `cuda_compile*` relocatable too.
        && (is_native || !model.searches.iter().any(|search| search.step.order > write.order))
        && (is_native || !model.compiles.iter().any(|it| is_in_scope(it.step) && !of_targets.contains(&it.step.order)));
    is_exact.then_some(variable)
}
