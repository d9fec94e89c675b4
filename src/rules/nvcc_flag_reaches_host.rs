//! The C or C++ compiler is given a flag of nvcc's.

use rustc_hash::FxHashSet;

use super::{message_when, severity_when};
use crate::catalog::{NVCC, RuleId, Severity};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{Channel, Flag, Flow, Language, Model, Setting, Settings, Sink, Word, Write};
use crate::nvcc::parse_option;
use crate::project::Project;
use crate::syntax::Span;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let (model, logic) = (project.model, &project.model.logic);
    if !may_have_any(model) {
        return;
    }
    let flow = Flow::new(model);
    // The C++ compiler may be nvcc, or a wrapper of it such as Kokkos puts in its place.
    let is_nvcc = |write: &Write| write.value.render().to_ascii_lowercase().contains("nvcc");
    if model.writes_to("CMAKE_CXX_COMPILER").any(is_nvcc) || !flow.mentions("Kokkos").is_empty() {
        return;
    }
    let mut seen = FxHashSet::default();
    for target in model.to_judge(&model.targets) {
        let Some(source) = target.sources.iter().find(|source| source.is_host_source()) else { continue };
        let has_host_source = logic.any(target.sources.iter().filter(|it| it.is_host_source()).map(|it| it.cond()));
        // MSVC only warns, and on Windows nvcc works with no other compiler.
        let given = logic.all([target.cond(), has_host_source, !model.machine.windows]);
        for flag in model.language_flags(target, Language::Cxx, given).iter().filter(|flag| is_refused(flag)) {
            let is_new = seen.insert((flag.origin(), flag.cond));
            let Some(severity) = is_new.then(|| severity_when(model, flag.cond, Severity::Error)).flatten() else {
                continue;
            };
            let message =
                format!("`{}` is a flag of nvcc's, and the compiler of `{}` refuses it", flag.text(), source.name());
            findings.push(
                Finding::new(
                    RuleId::NvccFlagReachesHost,
                    severity,
                    flag.origin(),
                    message_when(model, flag.cond, message),
                )
                .label(source.entry.word.origin(), format!("a source of `{}` that is not CUDA", target.name))
                .help("keep it to CUDA sources, with `$<$<COMPILE_LANGUAGE:CUDA>:...>`")
                .fix(fix(model, &flow, flag)),
            );
        }
    }
}

/// A cheap look at each option once, before options are worked out for every target.
fn may_have_any(model: &Model) -> bool {
    if model.cuda_targets().next().is_none() {
        return false;
    }
    let holds_one = |text: &str| {
        text.split([' ', ';', ':']).any(|word| {
            NVCC.is_own_warning_kind(word.trim_start_matches("-Werror="))
                || parse_option(word).is_some_and(|it| NVCC.rejected_by_host(it.name, word))
        })
    };
    let gives_one = |settings: &Settings| {
        [Setting::Options, Setting::RawFlags].iter().flat_map(|&setting| settings.get(setting)).any(|entry| {
            holds_one(&entry.word.text)
                && !model.machine.for_language(&model.logic, entry.word.cond, Language::Cxx).is_false()
        })
    };
    model.targets.iter().any(|target| gives_one(&target.settings))
        || model.directories.iter().any(|directory| {
            let mut values = directory.cxx_flags.per_build_type.iter().chain([&directory.cxx_flags.common]);
            gives_one(&directory.settings)
                || directory.source_properties.values().any(|source| gives_one(&source.settings))
                || values.any(|value| holds_one(&value.render()))
        })
}

fn is_refused(flag: &Flag) -> bool {
    // Apple's compilers have an `-arch` of their own.
    let names_cpu =
        flag.name == "arch" && !["sm_", "compute_", "native", "all"].iter().any(|it| flag.value.starts_with(it));
    (NVCC.rejected_by_host(flag.name, &flag.words[0].text) && !names_cpu)
        || (flag.name == "Werror" && NVCC.is_own_warning_kind(&flag.value))
}

fn fix(model: &Model, flow: &Flow, flag: &Flag) -> Option<Fix> {
    let mut editor = Editor::new(model.files);
    for word in &flag.words {
        let span = item_span(model, word).filter(|_| flag.channel == Channel::CompileOptions)?;
        let text = Some(model.files.text(span))
            .filter(|text| !text.contains('>') && flow.sink_of(span) == Sink::CompileOptions)?;
        editor.replace(span, format!("$<$<COMPILE_LANGUAGE:CUDA>:{text}>"));
    }
    editor.into_fix(FixKind::Safe, "keep it to CUDA sources")
}

/// Where the option that holds the word is written.
fn item_span(model: &Model, word: &Word) -> Option<Span> {
    let start = word.value.origin();
    let command = model.files.command(model.files.site_at(start)?);
    let argument = command.arguments.iter().find(|argument| argument.span.contains(start))?.content;
    let text = model.files.text(argument);
    match word.literal_span().filter(|_| !text.contains("SHELL:")) {
        None if !text.contains(';') && (text.starts_with("SHELL:") || argument.start == start.start) => Some(argument),
        literal => literal,
    }
}
