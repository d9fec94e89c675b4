//! A program holds CUDA objects or calls the runtime, and nothing links the runtime to it.

use super::{fault, link_from_toolkit};
use crate::catalog::TOOLKITS;
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{Call, Cond, Model, Package, Setting, Source, Target, TargetKind, Word};
use crate::rules::repair::{Mends, link_library};
use crate::syntax::Span;

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    let logic = &model.logic;
    let mut mends = Mends::default();
    let is_plain_program = |it: &&Target| it.kind == TargetKind::Executable && it.legacy.is_none() && !it.is_opaque;
    let programs = model
        .to_judge(&model.targets)
        .filter(is_plain_program)
        .filter(|it| !logic.implies(it.cond(), model.compiles_natively(it)));
    let has_runtime = model.in_process(|target| may_bring_runtime(model, target));
    let uses_cuda = model.in_process(|target| model.compiles_cuda(target));
    let mut programs =
        programs.filter_map(|it| Some((it, lacks_runtime(model, it, &has_runtime, &uses_cuda)?))).peekable();
    if programs.peek().is_none() || model.linker_flags_mention(&["cudart", "CUDA"]) {
        return;
    }
    for (program, lacks) in programs {
        let members = model.members(program);
        let user = members
            .iter()
            .find(|it| it.target.has_cuda() && it.target.legacy.is_none() && !model.compiles_to_images(it.target));
        if let Some(user) = user {
            let message = format!(
                "`{}` holds CUDA code of `{}`, but nothing links the CUDA runtime to it",
                program.name, user.target.name
            );
            let span = if user.through.is_somewhere() { user.through } else { model.place_of(program) };
            let cond = logic.all([lacks, user.cond, model.compiles_cuda(user.target)]);
            mends.add(
                fault(model, cond, span, message).map(|it| it.help(help(model, user.target))),
                (user.target, cond),
            );
        } else if let Some((source, call)) = runtime_call(model, program) {
            let message = format!("`{}` calls the CUDA runtime, but nothing links that to it", program.name);
            let cond = logic.and(lacks, source.cond());
            let finding = fault(model, cond, model.place_of(program), message);
            mends.add(finding.map(|it| it.label(call, "called here").help(help(model, program))), (program, cond));
        }
    }
    mends.report(findings, |users| fix(model, users));
}

/// `cuda_add_*` links it by itself.
fn may_bring_runtime(model: &Model, target: &Target) -> Cond {
    let may_be_runtime = |link: &Word| {
        link.is_from_toolkit()
            || link.text.contains("cudart")
            || model.may_be_unknown_target(link)
            || model.may_define_anything(link)
    };
    if target.legacy.is_some() || target.is_opaque { Cond::TRUE } else { model.links_directly(target, may_be_runtime) }
}

/// The language links the runtime to a program that holds its objects.
fn lacks_runtime(
    model: &Model,
    program: &Target,
    has_runtime: impl Fn(&Target) -> Cond,
    uses_cuda: impl Fn(&Target) -> Cond,
) -> Option<Cond> {
    let logic = &model.logic;
    let falls_short = |provided: &Cond| !logic.implies(program.cond(), *provided);
    let unread = Some(model.unread_above(program)).filter(falls_short)?;
    let provided = Some(logic.or(unread, has_runtime(program))).filter(falls_short)?;
    // Where the program has no use for CUDA at all, the lack is no fault.
    let needed = Some(uses_cuda(program)).filter(|cond| !cond.is_false()).unwrap_or(program.cond());
    if !model.can_hold(model.lacking(needed, provided)) {
        return None;
    }
    let natively =
        logic.any(model.members(program).iter().map(|it| logic.and(it.cond, model.compiles_natively(it.target))));
    let by_language = logic.and(model.directory(program.directory()).cuda_enabled, natively);
    Some(model.unmet(needed, logic.or(provided, by_language))).filter(|&cond| model.can_hold(cond))
}

/// Only a program that has the toolkit's headers can get as far as the link.
fn runtime_call<'a>(model: &'a Model, program: &'a Target) -> Option<(&'a Source, Span)> {
    model.entries(program, Setting::Includes).iter().find(|folder| folder.word.is_from_toolkit())?;
    model.units(program, Source::is_host_source).find_map(|(source, unit)| {
        unit.outside_includes().find(|it| it.certain && it.at.name.starts_with("cuda_runtime"))?;
        let is_runtimes = |call: &Call| {
            let name = &call.used.at.name;
            call.used.is_call
                && !call.used.is_of_object
                && TOOLKITS.runtime_functions.contains(name)
                && !unit.symbols().any(|(_, it)| it.at.name == *name)
        };
        unit.calls().into_iter().find(is_runtimes).map(|call| (source, model.span_of(call.place)))
    })
}

fn uses_findcuda(model: &Model, target: &Target) -> bool {
    !target.is_native() && model.has_results_of(Package::FindCuda, target.step)
}

fn help(model: &Model, user: &Target) -> String {
    let library = if uses_findcuda(model, user) { "${CUDA_LIBRARIES}" } else { "CUDA::cudart_static" };
    format!("link `{library}` to `{}`", user.name)
}

fn fix(model: &Model, users: &[(&Target, Cond)]) -> Option<Fix> {
    let mut editor = Editor::new(model.files);
    let mut kind = FixKind::Safe;
    for &(user, cond) in users {
        if uses_findcuda(model, user) {
            // Where CUDA is optional and not found, the variable may hold a NOTFOUND.
            let needed = if user.has_cuda() { model.compiles_cuda(user) } else { cond };
            model
                .entails(user.cond(), needed)
                .then(|| link_library(model, &mut editor, user, "${CUDA_LIBRARIES}"))??;
        } else {
            kind = kind.max(link_from_toolkit(model, &mut editor, user, "cudart_static")?);
        }
    }
    editor.into_fix(kind, "link the CUDA runtime")
}
