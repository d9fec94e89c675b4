//! A near miss of a CUDA variable or property is set and never read.

use rustc_hash::FxHashSet;

use crate::catalog::{CMAKE, FINDCUDA, RuleId, Severity};
use crate::cuda;
use crate::finding::{Editor, Finding, FixKind};
use crate::model::{Flow, Model, ReadKind, Step, UnreadKind, Write, WriteKind};
use crate::project::Project;
use crate::syntax::Span;

/// How many letters may be wrong, missing or swapped.
const MAX_SLIPS: usize = 2;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    if model.cuda_targets().next().is_none() {
        return;
    }
    let flow = Flow::new(model);
    let mut seen = FxHashSet::default();
    for write in model.writes.iter().filter(|write| seen.insert(write.name.as_str())) {
        let name = write.name.as_str();
        let Some(meant) = meant_variable(model, name) else { continue };
        let is_guard = |span: Span| {
            let arguments = model.files.site_at(span).map_or(&[][..], |site| &model.files.command(site).arguments);
            let before = arguments.iter().rfind(|argument| argument.span.end <= span.start);
            before.is_some_and(|argument| matches!(model.files.text(argument.span), "DEFINED" | "NOT"))
        };
        let is_used = |span: &Span| {
            let site = model.files.site_at(*span);
            !is_guard(*span) && flow.users(name).any(|user| Some(user) == site)
        };
        // Code that we cannot read may have such a name of its own, unless the name is in CMake's space.
        let is_read = flow.mentions(name).iter().any(is_used)
            || (!name.starts_with("CMAKE_") && model.has_unread(UnreadKind::Include))
            || model.reads.iter().any(|read| {
                read.name == name && read.kind == ReadKind::Expansion && !model.files.text(read.span).contains(name)
            });
        if !is_read && !is_named_elsewhere(project, name) {
            findings.extend(finding(model, &flow, write.step, name, &meant, "variable"));
        }
    }

    let mut seen = FxHashSet::default();
    for (name, property) in model.targets.iter().flat_map(|target| &target.properties) {
        let Some(&step) = property.steps.first().filter(|step| seen.insert((name, step.site))) else { continue };
        let unprefixed = name.strip_prefix("CMAKE_").filter(|it| CMAKE.cuda_properties.contains(it));
        let Some(meant) = unprefixed.or_else(|| near_miss(name, CMAKE.cuda_properties.iter())) else { continue };
        if !flow.users(name).any(|user| model.files.command(user).name.starts_with("get_")) {
            findings.extend(finding(model, &flow, step, name, meant, "property"));
        }
    }
}

/// Whether a template, or CMake code that never ran, has the name.
fn is_named_elsewhere(project: &Project, name: &str) -> bool {
    let model = project.model;
    let has_name = |text: &[u8]| cuda::has_word(text, name);
    project.unreached.iter().any(|&file| has_name(model.files.get(file).bytes()))
        || model.templates.iter().any(|path| model.files.probe(path, has_name))
}

fn near_miss<'a>(name: &str, settings: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let upper = Some(name.to_ascii_uppercase()).filter(|upper| upper.contains("CUDA"))?;
    // A slip brings or takes at most one letter each way, which is far quicker to rule out than to measure.
    let letters = |text: &str| text.bytes().fold(0_u64, |letters, byte| letters | 1 << (byte % 64));
    let is_near = |setting: &str| (letters(setting) ^ letters(&upper)).count_ones() as usize <= 2 * MAX_SLIPS;
    let alike = settings.filter(|setting| setting.len().abs_diff(name.len()) <= MAX_SLIPS && is_near(setting));
    if alike.clone().any(|setting| setting == name) {
        return None;
    }
    let (slips, nearest) = alike.map(|setting| (strsim::osa_distance(&upper, setting), setting)).min()?;
    (slips <= MAX_SLIPS && !CMAKE.cuda_lookalikes.starts(name)).then_some(nearest)
}

fn meant_variable(model: &Model, name: &str) -> Option<String> {
    if FINDCUDA.is_variable(name) || CMAKE.cuda_variables.contains(name) {
        return None;
    }
    let property = match name.strip_prefix("CMAKE_") {
        Some(rest) => near_miss(rest, CMAKE.cuda_properties.iter()),
        None => Some(name).filter(|it| CMAKE.cuda_properties.contains(it) && model.compiles.is_empty()),
    };
    property.map(|it| format!("CMAKE_{it}")).or_else(|| near_miss(name, CMAKE.cuda_variables.iter()).map(str::to_owned))
}

/// Whether the write keeps what the variable holds, so that under its right name it loses nothing.
fn only_adds(model: &Model, write: &Write) -> bool {
    let text = model.files.text(model.files.command(write.step.site).span);
    write.kind == WriteKind::Append || text.contains(&format!("${{{}}}", write.name))
}

fn finding(model: &Model, flow: &Flow, step: Step, name: &str, meant: &str, kind: &str) -> Option<Finding> {
    let command = model.files.command(step.site).span;
    let span = flow.mentions(name).iter().copied().find(|&span| command.contains(span))?;
    let mut editor = Editor::new(model.files);
    if kind == "property" {
        editor.replace(span, meant);
    } else if model.writes_to(meant).next().is_none() || model.writes_to(name).all(|write| only_adds(model, write)) {
        flow.mentions(name).iter().for_each(|&mention| editor.replace(mention, meant));
    }
    let message = format!("nothing reads the {kind} `{name}`; did you mean `{meant}`?");
    let fix = editor.into_fix(FixKind::Unsafe, format!("rename it to `{meant}`"));
    model.can_hold(step.cond).then(|| Finding::new(RuleId::MisspeltSetting, Severity::Warning, span, message).fix(fix))
}
