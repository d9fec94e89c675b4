//! A `.cu` file is listed in a plain target, and the CUDA language is not enabled.

use rustc_hash::FxHashSet;

use super::fault;
use super::repair::{Mends, enable_language};
use crate::catalog::{RuleId, Severity};
use crate::cuda::SourceKind;
use crate::finding::{Editor, Finding, FixKind};
use crate::model::{Cond, Model, Source, Target, TargetKind};
use crate::project::Project;
use crate::syntax::Span;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let by_findcuda: FxHashSet<_> =
        model.compiles.iter().flat_map(|it| &it.sources).filter_map(|it| it.path.as_ref()).collect();

    let mut mends = Mends::default();
    for target in model.targets.iter().filter(|target| target.is_built() && !target.is_opaque) {
        let directory = model.directory(target.directory());
        let is_plain_cuda = |source: &&Source| {
            let properties = source.path.as_ref().and_then(|path| directory.source_properties.get(path));
            source.kind() == Some(SourceKind::Cuda)
                && source.compile.is_none()
                && source.path.as_ref().is_some_and(|path| !by_findcuda.contains(path))
                && properties.is_none_or(|it| {
                    !["LANGUAGE", "HEADER_FILE_ONLY"].iter().any(|name| it.properties.contains_key(*name))
                })
        };
        for source in target.sources.iter().filter(is_plain_cuda) {
            let cond = model.unmet(source.cond(), model.logic.or(directory.cuda_enabled, model.unread_above(target)));
            if !model.can_hold(cond) || is_included(model, target, source) {
                continue;
            }
            let need = need(model, target, source, cond);
            let severity = if need.is_some() { Severity::Error } else { Severity::Note };
            let message = format!(
                "`{}` is not compiled into `{}`, because the CUDA language is not enabled",
                source.name(),
                target.name
            );
            let finding = fault(model, RuleId::CudaSourceNotCompiled, severity, cond, source.entry.argument, message);
            let finding = finding.map(|it| {
                it.label(need.unwrap_or(Span::NOWHERE), "this needs it")
                    .help("add `CUDA` to the languages of `project()`")
            });
            mends.add(finding, (target, source, need.is_some()));
        }
    }
    mends.report(findings, |sources| {
        let mut editor = Editor::new(model.files);
        for (target, source, _) in sources.iter().filter(|(.., is_needed)| *is_needed) {
            let step = if model.entails(target.cond(), source.cond()) { target.step } else { source.entry.step };
            enable_language(model, &mut editor, step, source.cond())?;
        }
        editor.into_fix(FixKind::Unsafe, "enable the CUDA language")
    });
}

fn is_included(model: &Model, target: &Target, source: &Source) -> bool {
    let mut units = model.units(target, |other| other.is_host_source() || other.compile.is_some());
    units.any(|(_, unit)| unit.files().any(|file| Some(&file.path) == source.path.as_ref()))
}

/// What fails for lack of the file: a call of one of its functions, or else the target as a whole.
fn need(model: &Model, target: &Target, source: &Source, given: Cond) -> Option<Span> {
    let is_code = |other: &&Source| {
        model.logic.overlap(other.cond(), given)
            && (other.is_host_source()
                || other.compile.is_some()
                || other.may_define_anything()
                || other.object_library().is_some())
    };
    let has_code = |target: &Target| target.sources.iter().any(|other| is_code(&other));
    if !model.own_members(target, given, Span::NOWHERE).iter().any(|it| has_code(it.target))
        && target.property("LINKER_LANGUAGE").is_none()
    {
        return Some(Span::NOWHERE);
    }
    // An object from a custom command may well be this file's.
    if target.sources.iter().any(Source::may_define_anything) {
        return None;
    }
    let file = model.source_file(source.path.as_ref()?)?;
    let exported: Vec<_> =
        file.scan().symbols.iter().filter(|symbol| symbol.is_exported() && symbol.at.certain).collect();
    let holds = |root: &&Target| model.process(root).iter().any(|member| member.target.id == target.id);
    model.roots().filter(holds).find_map(|root| {
        let code = model.linked_code(root, given)?;
        let lacks_main = root.kind == TargetKind::Executable
            && exported.iter().any(|it| it.at.name == "main")
            && !code.defines("main");
        let call =
            code.undefined_calls().into_iter().find(|call| exported.iter().any(|it| it.is_same_as(&call.declaration)));
        call.map(|call| call.span).or(lacks_main.then_some(Span::NOWHERE))
    })
}
