//! Device code needs a device link, but is not compiled for one.

use super::fault;
use super::repair::{Mends, make_separable};
use crate::catalog::{RuleId, Severity};
use crate::cuda::SymbolKind;
use crate::finding::{Editor, Finding, FixKind};
use crate::model::{Cond, DeviceReference, Model, Setting, Target};
use crate::project::Project;

/// A target that must be separable, and whether its build fails in every configuration as it is.
type Need<'a> = (&'a Target, bool);

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let (model, may_be_relocatable) = (project.model, may_be_relocatable(project.model));
    if model.cuda_targets().all(|target| model.logic.implies(model.compiles_cuda(target), may_be_relocatable(target))) {
        return;
    }
    let mut mends = Mends::default();
    for target in model.cuda_targets().filter(|target| !model.compiles_to_images(target)) {
        if let Some((launches, span)) = model.device_launch(target) {
            let (finding, need) = lack(
                model,
                target,
                launches,
                may_be_relocatable(target),
                Severity::Error,
                "launches a kernel from device code",
            );
            mends.add(finding.map(|it| it.label(span, "launched from device code")), need);
        }
    }
    model
        .device_references()
        .iter()
        .for_each(|reference| check_reference(model, reference, &may_be_relocatable, &mut mends));
    mends.report(findings, |needs| {
        let mut editor = Editor::new(model.files);
        make_separable(model, &mut editor, &needs.iter().map(|(target, _)| *target).collect::<Vec<_>>())?;
        let is_broken = |target: &Target| needs.iter().any(|(other, always)| other.id == target.id && *always);
        let kind = if needs.iter().all(|(target, _)| is_broken(target)) { FixKind::Safe } else { FixKind::Unsafe };
        editor.into_fix(kind, "turn on separable compilation")
    });
}

fn check_reference<'a>(
    model: &'a Model,
    reference: &DeviceReference,
    may_be_relocatable: impl Fn(&Target) -> Cond,
    mends: &mut Mends<Need<'a>>,
) {
    let (logic, name, user) = (&model.logic, &reference.name, model.target(reference.user));
    let (mut given, mut severity, mut since) = (reference.cond, Severity::Error, "");
    if reference.kind == SymbolKind::Kernel {
        given = logic.and(given, model.machine.toolkit_where(logic, |version| version.major() >= 13));
        severity = if model.machine.cuda_version.is_some() { severity } else { Severity::Note };
        since = ", which CUDA 13 needs a device link for";
    }
    for definition in &reference.definitions {
        let definer = model.target(definition.target);
        let keeps_stubs = |target| model.nvcc_flags(target).iter().any(|it| it.name == "static-global-template-stub");
        if reference.kind == SymbolKind::Kernel && keeps_stubs(definer) {
            continue;
        }
        let uses = format!("uses `{name}` from another file{since}");
        let defines = format!("defines `{name}` for `{}`{since}", user.name);
        for (target, deed) in
            [(user, uses), (definer, defines)].into_iter().take(if user.id == definer.id { 1 } else { 2 })
        {
            let (finding, need) =
                lack(model, target, logic.and(given, definition.in_reach), may_be_relocatable(target), severity, &deed);
            mends.add(
                finding.map(|it| it.label(reference.span, "used here").label(definition.span, "defined here")),
                need,
            );
        }
    }
}

fn lack<'a>(
    model: &Model,
    target: &'a Target,
    needed: Cond,
    provided: Cond,
    severity: Severity,
    deed: &str,
) -> (Option<Finding>, Need<'a>) {
    let cond = model.unmet(needed, provided);
    let message = format!("`{}` {deed}, but is not separable", target.name);
    let help = match target.legacy {
        Some(_) => "set `CUDA_SEPARABLE_COMPILATION` to `ON` before this command",
        None => "turn on the target's property `CUDA_SEPARABLE_COMPILATION`",
    };
    let finding = fault(model, RuleId::MissingSeparableCompilation, severity, cond, model.place_of(target), message);
    let works = model.logic.all([model.compiles_cuda(target), !model.is_relocatable(target), !needed]);
    (finding.map(|it| it.help(help)), (target, !model.can_hold(works)))
}

/// When a target is relocatable, or may be. The imported targets of some libraries pass `-rdc=true` on.
fn may_be_relocatable(model: &Model) -> impl Fn(&Target) -> Cond {
    let links_imported =
        model.has_entry(&[Setting::Links], |link| model.may_be_unknown_target(link) && model.may_define_anything(link));
    move |target| {
        let imported = if target.is_native() { links_imported(target) } else { Cond::FALSE };
        model.logic.any([model.is_relocatable(target), model.has_hidden_flags(target), imported])
    }
}
