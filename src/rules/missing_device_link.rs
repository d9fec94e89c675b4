//! Separable objects reach a program, and no device link takes them, or none takes them together.

use super::fault;
use super::repair::{Mends, enable_language, leave_device_link, set_property};
use crate::catalog::{RuleId, Severity};
use crate::cuda::SymbolKind;
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{Cond, DeviceReference, Member, Model, RESOLVES, SEPARABLE, Step, Target, TargetKind, Unlinked};
use crate::project::Project;
use crate::syntax::Span;

#[derive(Clone, Copy)]
enum Remedy<'a> {
    /// The target takes the objects of a separable object library, and must be separable itself.
    MakeSeparable(&'a Target),
    /// The library must run its own device link.
    Resolve(&'a Target),
    /// The library must leave the device link to the program.
    LeaveToProgram(&'a Target),
    /// The program must run the device link, and its directory lacks the language.
    EnableLanguage(&'a Target),
    None,
}

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    if !model.has_relocatable_code() {
        return;
    }
    let mut mends = Mends::default();
    model.unlinked_device_code().iter().for_each(|code| never_linked(model, code, &mut mends));
    let programs =
        model.to_judge(&model.targets).filter(|target| target.kind == TargetKind::Executable && !target.is_opaque);
    programs.for_each(|program| linked_too_early(model, program, &mut mends));
    if model.cuda_targets().nth(1).is_some() {
        model.device_references().iter().for_each(|reference| linked_apart(model, reference, &mut mends));
    }
    mends.report(findings, |remedies| fix(model, remedies));
}

fn report(model: &Model, cond: Cond, span: Span, message: String) -> Option<Finding> {
    fault(model, RuleId::MissingDeviceLink, Severity::Error, cond, span, message)
}

fn never_linked<'a>(model: &'a Model, code: &Unlinked, mends: &mut Mends<Remedy<'a>>) {
    let [binary, target, holder] = [code.binary, code.target, code.holder].map(|id| model.target(id));
    let cond = model.logic.and(code.cond, model.is_separable(target));
    if !model.can_hold(cond) {
        return;
    }
    let has_language = model.logic.overlap(cond, model.directory(binary.directory()).cuda_enabled);
    let (help, remedy) = if !target.is_native() {
        (
            "only `cuda_add_executable` and `cuda_add_library` run a device link: give the sources to one".into(),
            Remedy::None,
        )
    } else if binary.property(RESOLVES).is_some() && has_language {
        (format!("do not turn off `{RESOLVES}` for `{}`", binary.name), Remedy::None)
    } else if has_language {
        (format!("turn on `{SEPARABLE}` for `{}`", holder.name), Remedy::MakeSeparable(holder))
    } else {
        let help = format!("enable CUDA in a directory above both targets, or turn on `{RESOLVES}` for the library");
        (help, if can_resolve(model, holder) { Remedy::Resolve(holder) } else { Remedy::EnableLanguage(binary) })
    };
    let span = if code.through.is_somewhere() { code.through } else { model.place_of(binary) };
    let message = match binary.id == target.id {
        true => format!("`{}` is separable, and nothing device-links it", binary.name),
        false => {
            format!("the separable code of `{}` reaches `{}`, and nothing device-links it", target.name, binary.name)
        }
    };
    mends.add(report(model, cond, span, message).map(|finding| finding.help(help)), remedy);
}

/// Whether the library's device code is complete, and shares nothing with that of other targets.
fn can_resolve(model: &Model, library: &Target) -> bool {
    let is_relocatable = |member: &&Member| !model.is_relocatable(member.target).is_false();
    let crosses =
        |it: &DeviceReference| it.definitions.iter().any(|at| (at.target == library.id) != (it.user == library.id));
    let members = model.members(library);
    library.kind == TargetKind::Library
        && model.entails(library.cond(), model.directory(library.directory()).cuda_enabled)
        && members
            .iter()
            .filter(is_relocatable)
            .all(|it| it.holder.id == library.id && model.device_launch(it.target).is_none())
        && !model.device_references().iter().any(crosses)
        && !model.targets.iter().any(|it| model.is_separable(it) != Cond::FALSE && is_linked_by(model, library, it))
}

fn is_linked_by(model: &Model, library: &Target, linker: &Target) -> bool {
    model.links(linker).any(|link| model.targets_named(&link.word.text).contains(&library.id))
}

/// CMake device-links a static library that is not separable and links one that is. The program's device link then
/// takes that code for done, and the linker has gone past the first library by the time it needs the result.
fn linked_too_early<'a>(model: &'a Model, program: &'a Target, mends: &mut Mends<Remedy<'a>>) {
    let logic = &model.logic;
    if model.device_link(program).is_empty() {
        return;
    }
    let is_silent = |it: &&Target| it.kind == TargetKind::Library && it.property(RESOLVES).is_none() && !it.is_opaque;
    for Member { target: between, cond, .. } in model.members(program).into_iter().filter(|it| is_silent(&it.target)) {
        let is_plain = !logic.or(model.property_is_on(between, SEPARABLE), model.is_relocatable(between));
        let given = logic.all([cond, !model.machine.msvc, model.directory(between.directory()).cuda_enabled]);
        for link in model.links(between).filter(|link| link.is_own && !is_plain.is_false()) {
            for library in model.targets_named(&link.word.text).iter().map(|&id| model.target(id)) {
                let waits = logic.and(model.is_separable(library), !model.resolves_device_symbols(library));
                let cond = model.unmet(logic.all([given, link.word.cond, waits, !library.shared]), !is_plain);
                let message = format!(
                    "CMake device-links `{}` into `{}`, which is not separable, so `{}` lacks that device link",
                    library.name, between.name, program.name
                );
                let finding =
                    report(model, cond, link.argument, message).filter(|_| library.kind == TargetKind::Library);
                let help = format!("turn off `{RESOLVES}` for `{}`", between.name);
                mends.add(finding.map(|finding| finding.help(help)), Remedy::LeaveToProgram(between));
            }
        }
    }
}

/// A device link takes the user of a device symbol and not its definition.
fn linked_apart<'a>(model: &'a Model, reference: &DeviceReference, mends: &mut Mends<Remedy<'a>>) {
    let logic = &model.logic;
    let (user, binary) = (model.target(reference.user), model.target(reference.binary));
    let Some(definition) = reference.definitions.iter().find(|it| it.target != user.id) else { return };
    let definer = model.target(definition.target);
    // FindCUDA gives its device link the nvcc flags, which may name the library.
    let flags = model.nvcc_flags(user);
    let naming = flags
        .iter()
        .filter(|flag| matches!(flag.name, "l" | "L") && !flag.value.starts_with("cuda") || flag.is_opaque());
    let by_flag = logic.any(naming.map(|flag| flag.cond));
    if reference.kind == SymbolKind::Kernel || model.device_links_by_hand() {
        return;
    }
    for linker in model.device_linkers(binary) {
        let inputs = model.device_link(linker.target);
        let takes = |id| logic.any(inputs.iter().filter(|(input, _)| *input == id).map(|(_, cond)| *cond));
        let needed = logic.all([
            reference.cond,
            !logic.perhaps(by_flag),
            linker.cond,
            takes(user.id),
            definition.in_reach,
            model.is_relocatable(definer),
        ]);
        let cond =
            model.unmet(needed, logic.any(reference.definitions.iter().map(|it| logic.and(it.cond, takes(it.target)))));
        let resolved =
            [definer, linker.target].into_iter().find(|it| it.id != binary.id && it.property(RESOLVES).is_some());
        let (help, remedy) = match resolved {
            Some(library) => (format!("turn off `{RESOLVES}` for `{}`", library.name), Remedy::LeaveToProgram(library)),
            None => ("FindCUDA device-links each target by itself; the CUDA language does not".into(), Remedy::None),
        };
        let message =
            format!("`{}` uses `{}` from `{}`, and no device link takes both", user.name, reference.name, definer.name);
        let finding = report(model, cond, model.place_of(user), message);
        mends.add(
            finding.map(|it| it.label(reference.span, "used here").label(definition.span, "defined here").help(help)),
            remedy,
        );
    }
}

fn fix(model: &Model, remedies: &[Remedy]) -> Option<Fix> {
    let mut editor = Editor::new(model.files);
    let mut kind = FixKind::Safe;
    for remedy in remedies {
        match *remedy {
            Remedy::MakeSeparable(holder) => set_property(model, &mut editor, &[holder], SEPARABLE, true)?,
            Remedy::Resolve(library) => set_property(model, &mut editor, &[library], RESOLVES, true)?,
            Remedy::LeaveToProgram(library) => kind = kind.max(leave_device_link(model, &mut editor, &[library])?),
            Remedy::EnableLanguage(program) => {
                // An architecture that the library's directory sets for itself would be missing from the device link.
                let is_local = |step: Step| !model.is_within(program.directory(), step.directory);
                let mut writes = model.writes_to("CMAKE_CUDA_ARCHITECTURES");
                if writes.any(|it| is_local(it.step)) || model.code_mentions(|it| it.contains(" CUDA_ARCHITECTURES")) {
                    return None;
                }
                enable_language(model, &mut editor, program.step, program.cond())?;
                kind = FixKind::Unsafe;
            }
            Remedy::None => return None,
        }
    }
    editor.into_fix(kind, "run one device link for this code")
}
