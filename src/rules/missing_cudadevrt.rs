//! A separable FindCUDA executable does not link the device runtime.

use super::fault;
use super::repair::{Mends, link_library};
use crate::catalog::{RuleId, Severity};
use crate::finding::{Editor, Finding, FixKind};
use crate::model::{Cond, Model, Target, TargetKind};
use crate::project::Project;
use crate::syntax::Span;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let is_candidate = |target: &&Target| {
        target.kind == TargetKind::Executable
            && target.legacy.is_some()
            && !target.is_opaque
            && !model.resolves_device_symbols(target).is_false()
    };
    let programs: Vec<&Target> = model.targets.iter().filter(is_candidate).collect();
    if programs.is_empty() || model.linker_flags_mention(&["cudadevrt"]) {
        return;
    }
    let mut mends = Mends::default();
    let has_device_runtime = model.in_process(|target| brings_device_runtime(model, target));
    for program in programs {
        let provided = model.logic.or(has_device_runtime(program), model.unread_includes());
        let cond = model.unmet(model.resolves_device_symbols(program), provided);
        if model.can_hold(cond) {
            mends.add(finding(model, program, cond), program);
        }
    }
    mends.report(findings, |programs| {
        // Only FindCUDA gives the variable a value.
        let is_loaded = |id| model.entails(model.compile(id).step.cond, model.compile(id).findcuda_loaded);
        let mut editor =
            programs.iter().all(|it| it.legacy.is_some_and(is_loaded)).then(|| Editor::new(model.files))?;
        programs.iter().try_for_each(|it| link_library(model, &mut editor, it, "${CUDA_cudadevrt_LIBRARY}"))?;
        editor.into_fix(FixKind::Safe, "link the device runtime")
    });
}

/// `cuda_add_library` passes it on when it is separable, and the CUDA language always does.
fn brings_device_runtime(model: &Model, target: &Target) -> Cond {
    let named = model.links_directly(target, |link| link.text.contains("cudadevrt") || model.may_define_anything(link));
    let is_library = target.legacy.is_some() && target.kind != TargetKind::Executable;
    let from_findcuda = if is_library { model.is_separable(target) } else { Cond::FALSE };
    model.logic.any([named, from_findcuda, model.compiles_natively(target)])
}

fn finding(model: &Model, program: &Target, lacks: Cond) -> Option<Finding> {
    let name = &program.name;
    let report = |severity, cond, message| {
        fault(model, RuleId::MissingCudadevrt, severity, cond, model.place_of(program), message)
    };
    let flags = model.nvcc_flags(program);
    let flag = flags.iter().find(|it| it.name == "l" && it.value == "cudadevrt" && model.logic.overlap(it.cond, lacks));
    let launching = model.device_launch(program).and_then(|(launches, span)| {
        let message = format!("`{name}` launches a kernel from device code, but does not link the device runtime");
        Some(
            report(Severity::Error, model.logic.and(lacks, launches), message)?
                .label(span, "launched from device code"),
        )
    });
    let finding = launching.or_else(|| {
        let thrust = flag.is_none().then(|| thrust_include(model, program)).flatten();
        let severity = if flag.is_some() || thrust.is_some() { Severity::Warning } else { Severity::Note };
        let finding = report(severity, lacks, format!("`{name}` is separable, but does not link the device runtime"))?;
        Some(
            finding.label(thrust.unwrap_or(Span::NOWHERE), "in separable code, Thrust may launch kernels from kernels"),
        )
    })?;
    let flag = flag.map_or(Span::NOWHERE, |flag| flag.origin());
    Some(finding.label(flag, "this never reaches the linker").help("link `${CUDA_cudadevrt_LIBRARY}`"))
}

fn thrust_include(model: &Model, program: &Target) -> Option<Span> {
    model.cuda_units(program).find_map(|(_, unit)| {
        unit.outside_includes().find(|it| it.certain && it.at.name.starts_with("thrust/")).map(|it| model.span_of(it))
    })
}
