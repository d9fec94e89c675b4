//! The toolkit no longer has a library that is linked.

use super::message_when;
use super::repair::{find_toolkit, require_cmake};
use crate::catalog::{FINDCUDA, RemovedLibrary, RuleId, Severity, TOOLKITS};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{Entry, Model, ReadKind, Setting};
use crate::project::Project;
use crate::syntax::Version;

/// With no version to judge against, what this toolkit lacks is a warning and what only later ones lack is a note.
const COMMON_TOOLKIT: Version = Version::new(12, 0);

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    if model.enablings.is_empty() && model.searches.is_empty() {
        return;
    }
    emptied_variables(model, findings);
    for link in model.given_entries(&[Setting::Links]) {
        let Some((name, library)) = removed(&link.word.text) else { continue };
        let cond = model.logic.and(link.word.cond, model.machine.toolkit_where(&model.logic, |it| it >= library.since));
        let is_provided = !model.targets_named(&link.word.text).is_empty();
        let is_tested = [link.step.site]
            .into_iter()
            .chain(model.files.site_at(link.word.origin()))
            .any(|site| model.files.is_guarded_by(site, name));
        let highest = match model.machine.cuda_version {
            Some(_) => Severity::Error,
            None if library.since <= COMMON_TOOLKIT => Severity::Warning,
            None => Severity::Note,
        };
        if let Some(severity) = super::severity_when(model, cond, highest).filter(|_| !is_provided && !is_tested) {
            let message = format!("the toolkit has no `{name}` from CUDA {} on, but it is linked", library.since);
            let help = match &library.successor {
                Some(successor) => format!("link `{successor}`, and {}", library.advice),
                None => library.advice.clone(),
            };
            let span = Some(link.word.origin()).filter(|span| span.is_somewhere()).unwrap_or(link.argument);
            findings.push(
                Finding::new(RuleId::RemovedLibrary, severity, span, message_when(model, cond, message))
                    .help(help)
                    .fix(fix(model, link, name, library)),
            );
        }
    }
}

/// FindCUDA no longer searches for some libraries. Linking their variables is harmless, unless the code needs them.
fn emptied_variables(model: &Model, findings: &mut Vec<Finding>) {
    for read in model.reads.iter().filter(|read| read.kind == ReadKind::Expansion) {
        let name = read.name.strip_prefix("CUDA_").and_then(|rest| rest.strip_suffix("_LIBRARY"));
        let Some(library) = name.and_then(|name| TOOLKITS.removed_libraries.get(name)) else { continue };
        let is_gone = FINDCUDA.result(&read.name).is_some_and(|result| result.gone);
        let lacks_it = model.machine.toolkit_where(&model.logic, |it| it >= library.since);
        if is_gone
            && model.writes_to(&read.name).next().is_none()
            && model.can_hold(model.logic.and(read.step.cond, lacks_it))
        {
            let message = format!("`{}` is empty from CUDA {} on, which has no such library", read.name, library.since);
            findings
                .push(Finding::new(RuleId::RemovedLibrary, Severity::Note, read.span, message).help(&library.advice));
        }
    }
}

/// The library that an item names, as a target, a flag, a bare name or a variable of FindCUDA's.
fn removed(item: &str) -> Option<(&'static str, &'static RemovedLibrary)> {
    let variable = item.strip_prefix("${CUDA_").and_then(|rest| rest.strip_suffix("_LIBRARY}"));
    let name = variable.or(item.strip_prefix("CUDA::")).or(item.strip_prefix("-l")).unwrap_or(item);
    let (name, library) = TOOLKITS.removed_libraries.get_key_value(name.trim_end_matches("_static"))?;
    // For the others FindCUDA does not search any more, which leaves the variable empty and harmless.
    let is_not_found = library.successor.is_some() && FINDCUDA.libraries.contains(name);
    (variable.is_none() || is_not_found).then_some((name, library))
}

fn fix(model: &Model, link: &Entry, name: &str, library: &RemovedLibrary) -> Option<Fix> {
    let successor = model.machine.cuda_version.and(library.successor.as_ref())?;
    let span = link.word.literal_span().filter(|&span| link.argument.contains(span))?;
    // The successor's header has another path.
    let old_header = format!("{name}.h");
    let mut units = model.targets.iter().flat_map(|target| model.units(target, |_| true));
    if units.any(|(_, unit)| unit.outside_includes().any(|include| include.at.name == old_header)) {
        return None;
    }
    let mut editor = Editor::new(model.files);
    editor.replace(span, successor);
    // This raises the minimum past the one that the toolkit's package needs, which must then not be raised as well.
    require_cmake(model, &mut editor, link.step, successor)?;
    find_toolkit(model, &mut editor, link.step)?;
    editor.into_fix(FixKind::Safe, format!("link `{successor}`"))
}
