//! CUDA objects that are not position-independent go into a shared library.

use super::fault;
use super::repair::{Mends, add_nvcc_option, set_property};
use crate::catalog::{RuleId, Severity};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{CompileId, Cond, Linked, Model, Source, Target, TargetKind};
use crate::project::Project;

const PROPERTY: &str = "POSITION_INDEPENDENT_CODE";

/// A target, and the FindCUDA call that compiles its objects unless the language does.
type Objects<'a> = (&'a Target, Option<CompileId>);

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let (model, logic) = (project.model, &project.model.logic);
    let mut mends = Mends::default();
    let libraries = model.binaries().filter(|binary| binary.kind != TargetKind::Executable);
    for shared in libraries.take_while(|_| !model.compiles.is_empty() || !model.enablings.is_empty()) {
        for member in model.members(shared).into_iter().filter(|member| member.target.has_cuda()) {
            let target = member.target;
            let given = logic.and(member.cond, !model.machine.windows);
            for compile in target.compiles().into_iter().map(Some).chain(target.is_native().then_some(None)) {
                let (needed, provided) = compile.map_or_else(|| native(model, target), |id| legacy(model, target, id));
                let by_flag = ["-fPIC", "-fpic"].map(|flag| model.host_gets(target, flag));
                let cond = model.unmet(
                    logic.and(given, needed),
                    logic.any([provided, by_flag[0], by_flag[1], model.has_hidden_flags(target)]),
                );
                let message = match (target.id == shared.id, compile == target.legacy && compile.is_some()) {
                    (true, true) => {
                        format!("the device link of the shared library `{}` is built without `-fPIC`", shared.name)
                    }
                    (true, false) => {
                        format!("the CUDA objects of the shared library `{}` are built without `-fPIC`", shared.name)
                    }
                    _ => format!(
                        "the CUDA objects of `{}` are built without `-fPIC`, and go into the shared library `{}`",
                        target.name, shared.name
                    ),
                };
                let help = match compile {
                    Some(_) => format!("give nvcc `-Xcompiler=-fPIC`; FindCUDA ignores `{PROPERTY}`"),
                    None => format!("turn on the target's property `{PROPERTY}`"),
                };
                let finding = fault(model, RuleId::MissingPic, Severity::Error, cond, model.place_of(target), message);
                mends.add(finding.map(|it| it.label(member.through, "linked here").help(help)), (target, compile));
            }
        }
    }
    mends.report(findings, |objects| fix(model, objects));
}

/// When the language compiles objects for the target, and when it makes them position-independent.
fn native(model: &Model, target: &Target) -> (Cond, Cond) {
    let logic = &model.logic;
    let is_told = target.property(PROPERTY).map_or(Cond::FALSE, |value| value.presence(logic));
    let is_asked_by_library =
        |part: &Linked| model.target(part.target).property("INTERFACE_POSITION_INDEPENDENT_CODE").is_some();
    let provided = match target.is_linked_binary() {
        // CMake turns the property on for a shared library, whatever the variable says.
        Cond::TRUE => Cond::TRUE,
        is_shared => logic.or(is_shared, logic.and(is_told, model.property_is_on(target, PROPERTY))),
    };
    let provided =
        if !provided.is_true() && model.parts(target).iter().any(is_asked_by_library) { Cond::TRUE } else { provided };
    (model.compiles_natively(target), provided)
}

/// FindCUDA adds `-fPIC` to the sources of a shared library, but not to its device link.
fn legacy(model: &Model, target: &Target, id: CompileId) -> (Cond, Cond) {
    let (logic, compile) = (&model.logic, model.compile(id));
    if target.legacy != Some(id) {
        let is_shared = compile.keywords.iter().any(|&keyword| model.files.text(keyword) != "STATIC");
        return (compile.step.cond, Cond::from(is_shared));
    }
    // The device link picks the flag from the C++ flags, even if those are not propagated.
    let host_flags = model.legacy_words(compile, &compile.host_flags);
    let picked = logic.any(host_flags.iter().filter(|it| it.text == "-fPIC" || !it.is_known()).map(|it| it.cond));
    (model.compiles_cuda(target), logic.and(target.is_linked_binary(), logic.or(!compile.separable, picked)))
}

fn fix(model: &Model, objects: &[Objects]) -> Option<Fix> {
    let mut editor = Editor::new(model.files);
    let mut by_property = Vec::new();
    for &(target, compile) in objects {
        if let Some(id) = compile {
            add_nvcc_option(model, &mut editor, id, "-Xcompiler=-fPIC")?;
        }
        let has_plain_host_code = target.sources.iter().any(Source::is_host_source)
            && !model.entails(
                target.cond(),
                model.logic.or(target.is_linked_binary(), model.property_is_on(target, PROPERTY)),
            );
        by_property.extend((compile.is_none() || has_plain_host_code).then_some(target));
    }
    set_property(model, &mut editor, &by_property, PROPERTY, true)?;
    editor.into_fix(FixKind::Safe, "build position-independent code")
}
