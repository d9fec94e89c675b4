//! A list of architectures is empty or misspelt, or flags contradict each other.

use rustc_hash::FxHashSet;

use super::{message_when, severity_when};
use crate::catalog::{RuleId, Severity};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{ArchChoice, Cond, Flow, Model, Sink, SpiltList, Target};
use crate::nvcc::{Request, respell_items, respell_option};
use crate::project::Project;
use crate::syntax::{Quoting, Site, Span};

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let flow = Flow::new(model);
    let mut seen = FxHashSet::default();
    let mut report = |span: Span, cond: Cond, message: &str, fix: &dyn Fn() -> Option<Fix>| {
        if let Some(severity) = seen.insert((span, cond)).then(|| severity_when(model, cond, Severity::Error)).flatten()
        {
            findings
                .push(Finding::new(RuleId::InvalidArch, severity, span, message_when(model, cond, message)).fix(fix()));
        }
    };
    for list in &model.spilt_lists {
        let message = "only the first item of this list is the value, and the next is taken for a property's name";
        report(list.span, list.step.cond, message, &|| quote_list(model, list));
    }
    for target in model.cuda_targets() {
        let choices = model.architectures(target);
        for choice in choices.iter().filter(|choice| choice.is_known() && !awaits_input(model, choice)) {
            match &choice.request {
                Request::Invalid(why) if choice.flags.is_empty() => {
                    let message = format!("{why}: `CUDA_ARCHITECTURES` is a list such as `75;80-real`");
                    report(choice.origin(), choice.cond, &message, &|| fix_item(model, &flow, choice));
                }
                Request::Invalid(why) => {
                    let lacks_arch = choice.flags[0].name == "code";
                    let excuse = if lacks_arch { model.has_hidden_flags(target) } else { Cond::FALSE };
                    report(choice.origin(), model.lacking(choice.cond, excuse), why, &|| {
                        fix_flag(model, &flow, choice)
                    });
                }
                Request::Keyword(keyword) if choice.flags.is_empty() => {
                    let others = choices
                        .iter()
                        .filter(|it| it.flags.is_empty() && it.is_known() && it.request != choice.request);
                    let cond = model.logic.and(choice.cond, model.logic.any(others.map(|other| other.cond)));
                    let message = format!("`{keyword}` must be the only item of `CUDA_ARCHITECTURES`");
                    report(choice.origin(), cond, &message, &|| None);
                }
                _ => {}
            }
        }
        if let Some((span, cond)) = emptied(model, &flow, target) {
            let message =
                format!("`CUDA_ARCHITECTURES` is empty for `{}`; name an architecture, or `OFF`", target.name);
            report(span, cond, &message, &|| None);
        }
    }
    model.cuda_targets().for_each(|target| overridden_flags(model, target, findings));
}

/// `-arch=sm_${GPU}` or `${GPU}-real`, where users are told to set the variable.
fn awaits_input(model: &Model, choice: &ArchChoice) -> bool {
    choice.words.iter().flat_map(|word| &word.value.pieces).any(|piece| {
        let next = Span { start: piece.origin.end, end: piece.origin.end.saturating_add(1), ..piece.origin };
        let is_filled = |text: &str| !text.ends_with(['_', '=']) && !text.contains("_,");
        let previous = Span { start: piece.origin.start.saturating_sub(1), end: piece.origin.start, ..piece.origin };
        let lacks_number = choice.flags.is_empty() && choice.words[0].text.starts_with('-');
        (model.files.text(next) == "$" && !choice.words.last().is_some_and(|word| is_filled(&word.text)))
            || (model.files.text(previous) == "}" && lacks_number)
    })
}

fn quote_list(model: &Model, list: &SpiltList) -> Option<Fix> {
    let text = Some(model.files.text(list.span)).filter(|text| !text.contains(['#', '"', '[']))?;
    let mut editor = Editor::new(model.files);
    editor.replace(list.span, format!("\"{}\"", text.split_whitespace().collect::<Vec<_>>().join(";")));
    editor.into_fix(if list.is_refused { FixKind::Safe } else { FixKind::Unsafe }, "quote the list")
}

/// Two `-arch` in one list of flags. A target's own may override its directory's on purpose.
fn overridden_flags(model: &Model, target: &Target, findings: &mut Vec<Finding>) {
    let flags = model.nvcc_flags(target);
    let mut written = flags.iter().filter(|flag| flag.name == "arch" && flag.is_known());
    while let Some(first) = written.next() {
        let rivals = written.clone().filter(|it| it.channel == first.channel && it.value != first.value);
        let mut together = rivals.map(|last| (last, model.logic.and(first.cond, last.cond)));
        if let Some((last, cond)) = together.find(|&(_, cond)| model.holds_by_default(cond)) {
            let message = format!("`{}` is lost, because nvcc takes only the last `-arch`", first.text());
            findings.push(
                Finding::new(
                    RuleId::InvalidArch,
                    Severity::Warning,
                    first.origin(),
                    message_when(model, cond, message),
                )
                .label(last.origin(), "this one overrides it")
                .help("list several architectures in `CUDA_ARCHITECTURES`, or each in a `-gencode`"),
            );
        }
    }
}

/// The command that leaves the target with an empty list, where policy CMP0104 makes that an error.
fn emptied(model: &Model, flow: &Flow, target: &Target) -> Option<(Span, Cond)> {
    let given = target.property("CUDA_ARCHITECTURES").map_or(Cond::FALSE, |value| value.presence(&model.logic));
    let empty = Some(model.lacking(model.compiles_natively(target), given)).filter(|cond| !cond.is_false())?;
    if !model.caches_default_architecture || target.is_opaque {
        return None;
    }
    let by_property = target.properties.get("CUDA_ARCHITECTURES").and_then(|property| property.steps.last().copied());
    let step = by_property.or_else(|| {
        let writes = model.writes_to("CMAKE_CUDA_ARCHITECTURES").filter(|write| write.step.order < target.step.order);
        writes.filter(|write| write.value.is_empty()).last().map(|write| write.step)
    })?;
    is_written_empty(model, flow, step.site)
        .then(|| (model.files.command(step.site).span, model.logic.and(empty, step.cond)))
}

/// Whether an argument is empty, or a variable that is plainly set so. Any other may be one that users are told to set.
fn is_written_empty(model: &Model, flow: &Flow, site: Site) -> bool {
    let files = model.files;
    let sets_nothing = |site: Site| {
        let command = files.command(site);
        command.name == "set"
            && command.parent.is_none()
            && command.arguments.len() == 2
            && files.argument(site, 1).is_empty()
    };
    files.command(site).arguments.iter().map(|argument| files.text(argument.content)).any(|text| {
        let name = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
        text.is_empty()
            || name
                .is_some_and(|name| flow.assignments(name).next().is_some() && flow.assignments(name).all(sets_nothing))
    })
}

fn fix_item(model: &Model, flow: &Flow, choice: &ArchChoice) -> Option<Fix> {
    let span = choice.words[0].literal_span().filter(|&span| flow.sink_of(span) == Sink::Architectures)?;
    let list = respell_items(&choice.words[0].text)?.join(";");
    let command = model.files.command(model.files.site_at(span)?);
    let argument = command.arguments.iter().find(|argument| argument.span.contains(span))?;
    // Unquoted, a list would become several values of a property.
    let needs_quotes = list.contains(';') && argument.quoting == Quoting::Unquoted && argument.span == span;
    let mut editor = Editor::new(model.files);
    editor.replace(span, if needs_quotes { format!("\"{list}\"") } else { list.clone() });
    editor.into_fix(FixKind::Safe, format!("write `{list}`"))
}

fn fix_flag(model: &Model, flow: &Flow, choice: &ArchChoice) -> Option<Fix> {
    let mut editor = Editor::new(model.files);
    let mut values = Vec::new();
    for flag in &choice.flags {
        let value = respell_option(flag.name, &flag.value, choice.flags.len() > 1);
        if value != flag.value {
            let span = flag.words.last()?.literal_span()?;
            let is_for_nvcc = flow.sink_of(span).is_flags();
            let start = model.files.text(span).strip_suffix(flag.value.as_str()).filter(|_| is_for_nvcc)?;
            editor.replace(span, [start, &value].concat());
        }
        values.push(value);
    }
    let request = match choice.flags[0].name {
        "gencode" => Request::of_gencode(&values[0]),
        _ => Request::of_arch(&values[0], values.get(1).map(String::as_str)),
    };
    let architectures = request.architectures();
    let is_valid = !architectures.is_empty() && architectures.iter().all(|it| it.lifetime().is_some());
    editor.into_fix(FixKind::Safe, format!("write `{}`", values.join("` and `"))).filter(|_| is_valid)
}
