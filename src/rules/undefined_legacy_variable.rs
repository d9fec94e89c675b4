//! A result of FindCUDA is read, and nothing can have set it.

use rustc_hash::FxHashSet;

use super::repair::find_toolkit;
use super::{message_when, severity_when};
use crate::catalog::{FINDCUDA, LegacyResult, RuleId, Severity, TOOLKITS};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{Flow, Model, Package, Read, ReadKind, Sink};
use crate::project::Project;
use crate::syntax::{Span, references};

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    // With no sign of its own way to CUDA, this may be a part of a project that loads FindCUDA.
    let has_modern_cuda = !model.enablings.is_empty() || model.searches_for(Package::Toolkit).next().is_some();
    if !has_modern_cuda {
        return;
    }
    let own: FxHashSet<&str> = model.writes.iter().map(|write| write.name.as_str()).collect();
    let flow = Flow::new(model);
    let mut seen = FxHashSet::default();
    for read in model.reads.iter().filter(|read| read.kind != ReadKind::Existence && read.name.starts_with("CUDA_")) {
        let Some(result) = FINDCUDA.result(&read.name).filter(|result| !result.gone) else { continue };
        let is_exempt = own.contains(read.name.as_str()) || is_hint(model, read, &result);
        if is_exempt || may_be_set(model, read) || !seen.insert(read.span) {
            continue;
        }
        let Some(severity) = severity_when(model, read.step.cond, harm(model, read, &result)) else { continue };
        let message = format!("`{}` is empty, because only FindCUDA sets it", read.name);
        let mut finding = Finding::new(
            RuleId::UndefinedLegacyVariable,
            severity,
            read.span,
            message_when(model, read.step.cond, message),
        );
        if let Some(modern) = result.link.as_ref().or(result.value.as_ref()) {
            finding = finding.help(format!("use `{modern}`, from `find_package(CUDAToolkit)`"));
        }
        // Where the program cannot link without the library, there is one repair.
        let is_broken = severity == Severity::Error && result.link.is_some();
        let kind = if is_broken { FixKind::Safe } else { FixKind::Unsafe };
        findings.push(finding.fix(fix(model, &flow, read, &result, kind)));
    }
}

/// Whether the value only steers a search, or is one that users may give.
fn is_hint(model: &Model, read: &Read, result: &LegacyResult) -> bool {
    let command = model.files.command(read.step.site);
    if command.name.starts_with("find_") {
        return true;
    }
    let is_version_test = |read: &Read| {
        let arguments = &model.files.command(read.step.site).arguments;
        let next = arguments.iter().find(|argument| argument.span.start >= read.span.end);
        next.is_some_and(|it| {
            ["VERSION_", "LESS", "GREATER"].iter().any(|test| model.files.text(it.span).starts_with(test))
        })
    };
    let is_optional = || {
        let mut tests = model.reads.iter().filter(|it| it.name == read.name);
        tests.any(|it| model.files.command(it.step.site).name.ends_with("if") && !is_version_test(it))
    };
    let is_relied_on = is_version_test(read) || command.name.ends_with("_directories");
    result.hint && (!is_relied_on || is_optional())
}

fn may_be_set(model: &Model, read: &Read) -> bool {
    let overlaps = |cond| model.logic.overlap(cond, read.step.cond);
    // FindCUDA caches its results, so even a later search sets them for the next run.
    overlaps(read.is_set)
        || model.searches_for(Package::FindCuda).any(|search| overlaps(search.step.cond))
        || model.unread.iter().any(|unread| unread.step.order < read.step.order && overlaps(unread.step.cond))
}

/// An error only where the empty value surely changes the build.
fn harm(model: &Model, read: &Read, result: &LegacyResult) -> Severity {
    let command = model.files.command(read.step.site);
    let is_alternative = |text: &str| {
        text == "OR" || result.value.as_ref().is_some_and(|modern| *modern != read.name && text.contains(modern))
    };
    let has_alternative = command.arguments.iter().any(|argument| is_alternative(model.files.text(argument.span)));
    match result.link.as_deref().and_then(|link| link.strip_prefix("CUDA::")) {
        _ if command.name == "message" || has_alternative => Severity::Note,
        _ if read.name == "CUDA_FOUND" && read.kind == ReadKind::Test => Severity::Error,
        // The language links the runtime by itself.
        Some(library) if !library.starts_with("cudart") && is_used_but_not_linked(model, library) => Severity::Error,
        _ => Severity::Warning,
    }
}

fn is_used_but_not_linked(model: &Model, library: &str) -> bool {
    let mut links = model.targets.iter().flat_map(|target| model.links(target));
    let mut units = model.targets.iter().flat_map(|target| model.units(target, |_| true));
    !links.any(|link| link.word.text.contains(library.trim_end_matches("_driver")))
        && units.any(|(_, unit)| {
            unit.outside_includes().any(|it| it.certain && TOOLKITS.library_of_header(&it.at.name) == Some(library))
        })
}

fn fix(model: &Model, flow: &Flow, read: &Read, result: &LegacyResult, kind: FixKind) -> Option<Fix> {
    let files = model.files;
    let site = files.site_at(read.span)?;
    let command = files.command(site);
    let argument = command.arguments.iter().find(|argument| argument.span.contains(read.span))?;
    let text = files.text(argument.content);
    let is_whole = text == read.name || text == format!("${{{}}}", read.name);
    let mut editor = Editor::new(files);
    let searches = model.runs(site).iter().map(|&step| find_toolkit(model, &mut editor, step));
    let search = searches.collect::<Option<Vec<_>>>()?.into_iter().next()?;
    let title = match (&result.link, &result.value, &result.define) {
        (Some(link), ..) if is_whole && flow.sink_of(read.span) == Sink::Links => {
            editor.replace(argument.span, link);
            format!("use `{link}`")
        }
        // Glued to other text, a value that is now a list would break the path.
        (_, Some(value), _) if is_whole || result.path.is_none() => {
            let named = references(text).into_iter().map(|(_, name)| argument.content.slice(name));
            let names: Vec<Span> = named.chain([argument.content]).filter(|it| files.text(*it) == read.name).collect();
            names.into_iter().for_each(|name| editor.replace(name, value));
            format!("use `{value}`")
        }
        (.., Some(definition)) => {
            editor.insert_after(search, definition);
            format!("set `{}` from the toolkit that is found", read.name)
        }
        _ => return None,
    };
    editor.into_fix(kind, title)
}
