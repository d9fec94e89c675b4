//! CUDA objects reach a program that nothing links the runtime to.

use super::{fault, link_from_toolkit};
use crate::finding::{Editor, Finding, FixKind};
use crate::model::{Cond, Model, Target, TargetKind, Word};
use crate::rules::repair::{Mends, link_library};

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    let logic = &model.logic;
    let mut mends = Mends::default();
    // `cuda_add_*` links it, and so does the language in a directory that has it.
    for program in
        model.targets.iter().filter(|it| it.kind == TargetKind::Executable && it.legacy.is_none() && !it.is_opaque)
    {
        let enabled = model.directory(program.directory()).cuda_enabled;
        if model.compiles.is_empty() && logic.implies(program.cond(), enabled) {
            continue;
        }
        let members = model.members(program);
        let Some(user) = members.iter().find(|it| it.target.has_cuda() && !model.compiles_to_images(it.target)) else {
            continue;
        };
        let natively = logic.any(members.iter().map(|it| logic.and(it.cond, model.compiles_natively(it.target))));
        let process = model.process(program);
        let by_findcuda =
            logic.any(process.iter().filter(|it| it.target.legacy.is_some() || it.target.is_opaque).map(|it| it.cond));
        let may_be_runtime = |link: &Word| {
            link.is_from_toolkit()
                || link.text.contains("cudart")
                || model.may_be_unknown_target(link)
                || model.may_define_anything(link)
        };
        let provided = logic.any([
            logic.and(enabled, natively),
            by_findcuda,
            model.links_any(program, may_be_runtime),
            model.unread_above(program),
        ]);
        let cond = model.unmet(logic.and(user.cond, model.compiles_cuda(user.target)), provided);
        if cond == Cond::FALSE || model.linker_flags_mention(&["cudart", "CUDA"]) {
            continue;
        }
        let message = format!(
            "`{}` holds CUDA code of `{}`, but nothing links the CUDA runtime to it",
            program.name, user.target.name
        );
        let help = match user.target.is_native() {
            true => "link `CUDA::cudart_static` to the library, or enable CUDA in a directory above both targets",
            false => "link `${CUDA_LIBRARIES}`",
        };
        let span = if user.through.is_somewhere() { user.through } else { model.place_of(program) };
        mends.add(fault(model, cond, span, message).map(|finding| finding.help(help)), user.target);
    }
    mends.report(findings, |users: &[&Target]| {
        let mut editor = Editor::new(model.files);
        let mut kind = FixKind::Safe;
        for user in users {
            if user.is_native() {
                kind = kind.max(link_from_toolkit(model, &mut editor, user, "cudart_static")?);
            } else {
                model
                    .entails(user.cond(), model.compiles_cuda(user))
                    .then(|| link_library(model, &mut editor, user, "${CUDA_LIBRARIES}"))??;
            }
        }
        editor.into_fix(kind, "link the CUDA runtime")
    });
}
