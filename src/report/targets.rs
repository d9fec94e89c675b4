//! What each CUDA target is built with, and the lines that say so.

use std::io::{self, Write};

use colored::Colorize;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Location, Reporter, printable};
use crate::files::paths;
use crate::model::{ArchChoice, Cond, Language, Model, SEPARABLE, Setting, Target, TargetKind};
use crate::nvcc::{CodeSet, is_architecture_option};
use crate::syntax::Span;

/// A longer value pushes its own row out of line, not the whole column.
const WIDEST_COLUMN: usize = 48;

#[derive(Serialize)]
pub struct TargetSummary<'f> {
    name: String,
    project: String,
    kind: &'static str,
    compiled_by: &'static str,
    #[serde(flatten)]
    origin: Origin<'f>,
    sources: Vec<Fact<'f>>,
    architectures: Vec<Fact<'f>>,
    separable: bool,
    separable_by: Vec<Fact<'f>>,
    standard: Vec<Fact<'f>>,
    flags: Vec<Fact<'f>>,
    definitions: Vec<Fact<'f>>,
}

#[derive(Serialize)]
struct Fact<'f> {
    value: String,
    #[serde(flatten)]
    origin: Origin<'f>,
}

#[derive(Serialize)]
struct Origin<'f> {
    path: &'f str,
    line: usize,
    condition: Option<String>,
}

impl Origin<'_> {
    fn place(&self) -> String {
        format!("{}:{}", printable(self.path), self.line)
    }
}

/// A value, the place that wrote it, and when it applies.
type Given = (String, Span, Cond);

impl<'f> Reporter<'f> {
    pub fn summarize_targets(&self, model: &Model) -> Vec<TargetSummary<'f>> {
        let built = model.cuda_targets().filter(|target| model.can_hold(model.compiles_cuda(target)));
        built.map(|target| self.summarize(model, target)).collect()
    }

    fn summarize(&self, model: &Model, target: &Target) -> TargetSummary<'f> {
        let facts = |given: Vec<Given>| {
            let mut seen = FxHashSet::default();
            // What has no place comes from CMake itself, or stands for what the user may give it.
            let written = given.into_iter().filter(|(_, span, _)| span.is_somewhere());
            let possible = written.filter(|it| model.can_hold(it.2) && seen.insert(it.clone()));
            let fact = |(value, span, cond)| Fact { value, origin: self.origin(model, span, target.cond(), cond) };
            possible.map(fact).collect::<Vec<_>>()
        };
        let sources = target.cuda_sources().map(|source| {
            let path = source.path.as_ref().map(|path| paths::shown(path, &self.folder));
            (path.unwrap_or(&source.entry.word.text).to_owned(), source.entry.word.origin(), source.as_cuda)
        });
        let (choices, flags) = (model.architectures(target), model.nvcc_flags(target));
        let other_flags = flags.iter().filter(|flag| !is_architecture_option(flag.name));
        let standard = target.property("CUDA_STANDARD").map(|value| value.forms(&model.logic, target.cond()));
        let standard = standard.into_iter().flatten().filter(|word| !word.text.is_empty());
        let definitions = model.entries(target, Setting::Definitions);
        let definitions = model.option_words(&definitions, Language::Cuda, target.cond());
        let separable_by = facts(separable_by(model, target));
        TargetSummary {
            name: target.name.to_string(),
            project: paths::shown(&model.root, &self.folder).to_owned(),
            kind: kind(model, target),
            compiled_by: match (target.is_native(), target.compiles().is_empty()) {
                _ if model.recipes.is_some() => "a Makefile",
                (true, true) => "the CUDA language",
                (true, false) => "FindCUDA and the CUDA language",
                (false, _) => "FindCUDA",
            },
            origin: self.origin(model, command_of(model, target), Cond::TRUE, target.cond()),
            sources: facts(sources.collect()),
            architectures: facts(choices.iter().map(|it| (spelt_as_property(it), it.origin(), it.cond)).collect()),
            separable: !separable_by.is_empty(),
            separable_by,
            standard: facts(standard.map(|word| (word.text.to_string(), word.origin(), word.cond)).collect()),
            flags: facts(other_flags.map(|flag| (flag.text(), flag.origin(), flag.cond)).collect()),
            definitions: facts(definitions.iter().map(|it| (it.text.to_string(), it.origin(), it.cond)).collect()),
        }
    }

    fn origin(&self, model: &Model, span: Span, given: Cond, cond: Cond) -> Origin<'f> {
        let Location { path, line, .. } = self.location(span);
        Origin { path, line, condition: condition(model, given, cond) }
    }
}

/// What `cond` asks for beyond `given`, in words.
fn condition(model: &Model, given: Cond, cond: Cond) -> Option<String> {
    let (logic, given) = (&model.logic, model.relevant(given));
    if logic.implies(given, cond) {
        return None;
    }
    let toolkits_of = |cond| model.machine.toolkits_of(logic, cond);
    let toolkits = toolkits_of(logic.and(given, cond));
    let toolkits = match toolkits[..] {
        _ if toolkits == toolkits_of(given) => String::new(),
        [first, .., last] => format!("with CUDA {first} to {last}"),
        _ => toolkits.iter().map(|only| format!("with CUDA {only}")).collect(),
    };
    let platforms = [(model.machine.windows, "except on Windows"), (model.machine.msvc, "except with MSVC")];
    let is_left_out = |platform| logic.overlap(given, platform) && !logic.overlap(logic.and(given, cond), platform);
    let exception = platforms.iter().find(|(platform, _)| is_left_out(*platform)).map_or("", |(_, words)| words);
    let parts = [&*toolkits, &model.describe(logic.given(given, cond)), exception];
    let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    Some(match () {
        _ if !parts.is_empty() => parts.join(" "),
        _ if logic.implies(logic.by_default(given), logic.by_default(cond)) => "by default".to_owned(),
        _ => "in some configurations".to_owned(),
    })
}

fn kind(model: &Model, target: &Target) -> &'static str {
    match target.kind {
        TargetKind::Executable => "executable",
        TargetKind::Library if model.entails(target.cond(), target.shared) => "shared library",
        TargetKind::Library if model.can_hold(target.shared) => "static or shared library",
        TargetKind::Library => "static library",
        TargetKind::Module => "module",
        TargetKind::Objects => "object library",
        TargetKind::Interface => "interface library",
        TargetKind::Imported => "imported library",
        TargetKind::Custom => "custom target",
    }
}

/// As `CUDA_ARCHITECTURES` would say it, or else as it is written.
fn spelt_as_property(choice: &ArchChoice) -> String {
    if choice.request.has_property_form() {
        CodeSet::from_iter([&choice.request]).items().join(" ")
    } else {
        choice.words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

fn separable_by(model: &Model, target: &Target) -> Vec<Given> {
    let by_property =
        target.property(SEPARABLE).map(|value| value.origin()).filter(|it| target.is_native() && it.is_somewhere());
    let by_setting = by_property.unwrap_or_else(|| {
        let earlier = model.writes_to(SEPARABLE).filter(|write| write.step.order <= target.step.order);
        earlier.last().map_or_else(|| command_of(model, target), |write| model.files.command(write.step.site).span)
    });
    let flags = model.nvcc_flags(target);
    let by_flags = flags.iter().filter(|flag| flag.turns_on_rdc()).map(|flag| (flag.text(), flag.origin(), flag.cond));
    let setting = (SEPARABLE.to_owned(), by_setting, model.is_separable(target));
    std::iter::once(setting).chain(by_flags).collect()
}

pub fn write_target_tables(out: &mut dyn Write, targets: &[TargetSummary]) -> io::Result<()> {
    for (index, target) in targets.iter().enumerate() {
        let mut rows = vec![];
        let mut add = |label: &'static str, facts: &[Fact], when_none: Option<&str>| {
            rows.extend(when_none.filter(|_| facts.is_empty()).map(|text| (label, text.into(), String::new(), None)));
            for (fact, label) in facts.iter().zip(std::iter::once(label).chain(std::iter::repeat(""))) {
                rows.push((label, printable(&fact.value), fact.origin.place(), fact.origin.condition.clone()));
            }
        };
        add("sources", &target.sources, None);
        add("architectures", &target.architectures, Some("the compiler's default"));
        add("separable", &target.separable_by, Some("no"));
        add("standard", &target.standard, None);
        add("flags", &target.flags, None);
        add("definitions", &target.definitions, None);

        let TargetSummary { name, kind, compiled_by, origin, .. } = target;
        let condition = origin.condition.as_ref().map(|it| format!(", {}", printable(it))).unwrap_or_default();
        let gap = if index == 0 { "" } else { "\n" };
        writeln!(out, "{gap}{}: {kind}, by {compiled_by}, at {}{condition}", printable(name).bold(), origin.place())?;
        let width = |text: &String| text.chars().count().min(WIDEST_COLUMN);
        let values = rows.iter().map(|row| width(&row.1)).max().unwrap_or(0);
        let places = rows.iter().map(|row| width(&row.2)).max().unwrap_or(0);
        for (label, value, place, condition) in rows {
            let condition = printable(&condition.unwrap_or_default());
            writeln!(out, "{}", format!("  {label:13}  {value:values$}  {place:places$}  {condition}").trim_end())?;
        }
    }
    Ok(())
}

fn command_of(model: &Model, target: &Target) -> Span {
    model.recipes.as_ref().map_or_else(|| model.files.command(target.step.site).span, |recipes| recipes[target.id.0])
}
