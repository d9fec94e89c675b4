//! `-std` is a raw nvcc flag.

use std::cell::LazyCell;

use super::message_when;
use crate::catalog::{CMAKE, RuleId, Severity};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::migrate::standard_of;
use crate::model::{Cond, Flag, Flow, Language, Model, Sink, Step, Target, Word};
use crate::project::Project;
use crate::syntax::Version;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let flow = Flow::new(model);
    let is_read = LazyCell::new(|| flow.users("CMAKE_CUDA_FLAGS").next().is_some());
    for target in model.cuda_targets() {
        for flag in model.nvcc_flags(target).iter().filter(|flag| flag.name == "std" && model.can_hold(flag.cond)) {
            // One that C++ sources get too is no flag of nvcc's alone.
            let is_shared = model.machine.for_language(&model.logic, flag.cond, Language::Cxx) == flag.cond
                && flow.sink_of(flag.origin()) != Sink::NvccFlags;
            let (cond, other) = conflict(model, target, flag).unzip();
            let (severity, message) = match (cond, other) {
                (Some(cond), Some(other)) => {
                    let message = format!(
                        "`{}` conflicts with the standard {other} that CMake gives `{}`",
                        flag.text(),
                        target.name
                    );
                    (Severity::Warning, message_when(model, cond, message))
                }
                _ if is_shared && !flag.channel.is_legacy() && target.sources.iter().any(|it| it.is_host_source()) => {
                    continue;
                }
                _ => (Severity::Note, format!("`{}` chooses the standard by flag", flag.text())),
            };
            let finding = Finding::new(RuleId::ManualStdFlag, severity, flag.origin(), message)
                .help("set `CMAKE_CUDA_STANDARD`, or the property `CUDA_STANDARD`");
            findings.push(finding.fix(fix(model, &flow, flag).filter(|_| !*is_read)));
        }
    }
}

/// When the language also passes a standard, and another one.
fn conflict(model: &Model, target: &Target, flag: &Flag) -> Option<(Cond, String)> {
    let property = target.property("CUDA_STANDARD").filter(|_| !flag.channel.is_legacy() && flag.is_known())?;
    let forms = property.forms(&model.logic, flag.cond).into_iter();
    let mut others = forms.filter(|it| {
        it.known().is_some_and(|it| !it.is_empty() && !flag.value.ends_with(it)) && model.can_hold(it.cond)
    });
    others.next().map(|other| (other.cond, other.text.to_string()))
}

/// For a flag in `CMAKE_CUDA_FLAGS` that is set before all targets. The migration sees to FindCUDA's.
fn fix(model: &Model, flow: &Flow, flag: &Flag) -> Option<Fix> {
    let spans = flag.literal_spans()?;
    let site =
        model.files.site_at(spans[0]).filter(|&site| flow.assigned_variable(site) == Some("CMAKE_CUDA_FLAGS"))?;
    let standard = standard_of(&flag.value)?;
    let [run] = model.runs(site) else { return None };
    let needed = CMAKE.features.get(&format!("CUDA_STANDARD {standard}"));
    let targets: Vec<&Target> = model.targets_with_flag(flag.origin()).collect();
    let is_only =
        |target: &&Target| model.nvcc_flags(target).iter().all(|it| it.name != "std" || it.origin() == flag.origin());
    if model.minimum_at(*run) < needed.copied() || !targets.iter().all(|it| it.step.order > run.order && is_only(it)) {
        return None;
    }
    // Where CMake passes a standard too, that comes later and has always won.
    let has_own = |target: &&Target| target.property("CUDA_STANDARD").is_some();
    let own = |target: &Target| {
        let given = model.logic.and(run.cond, target.cond());
        (given, target.property("CUDA_STANDARD").map(|value| value.forms(&model.logic, given)).unwrap_or_default())
    };
    let is_overridden = targets.iter().map(|it| own(it)).all(|(given, forms)| {
        model.entails(given, model.logic.any(forms.iter().filter(|it| !it.text.is_empty()).map(|it| it.cond)))
    });
    let may_be_omitted = |form: &Word| form.text != standard && !matches!(&*form.text, "03" | "11" | "20" | "23");
    let may_have_won = model.omits_default_standard && targets.iter().any(|it| own(it).1.iter().any(may_be_omitted));
    if !is_overridden && !reaches_the_same(model, *run, &targets) {
        return None;
    }
    let is_inherited = targets.iter().any(|target| has_own(target) || target.property("CXX_STANDARD").is_some());
    let mut editor = Editor::new(model.files);
    spans.into_iter().for_each(|span| editor.remove_text(span));
    if !is_overridden {
        editor.insert_after(site, format!("set(CMAKE_CUDA_STANDARD {standard})"));
    }
    let is_the_same =
        (is_overridden && !may_have_won) || (!is_inherited && model.minimum_at(*run) >= Some(Version::new(3, 22)));
    let title = if is_overridden {
        "remove the flag, which the property overrides"
    } else {
        "set `CMAKE_CUDA_STANDARD` instead"
    };
    editor.into_fix(if is_the_same { FixKind::Safe } else { FixKind::Unsafe }, title)
}

/// Whether a variable that is set beside the flag, which `write` sets, reaches `targets` and no others.
fn reaches_the_same(model: &Model, write: Step, targets: &[&Target]) -> bool {
    let reached = model.targets_after(write).filter(|it| it.has_cuda() && model.logic.overlap(it.cond(), write.cond));
    !model.is_in_function(write) && reached.map(|it| it.id).eq(targets.iter().map(|it| it.id))
}
