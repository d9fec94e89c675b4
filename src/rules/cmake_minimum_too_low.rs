//! A CUDA feature is newer than the declared minimum, and no version test guards it.

use std::cell::LazyCell;
use std::cmp::Reverse;

use crate::catalog::{CMAKE, RuleId, Severity};
use crate::finding::Finding;
use crate::model::{AtomKind, Cond, Fate, Model, Package, Separators, Setting, Step, Value};
use crate::project::Project;
use crate::syntax::{Span, Version};

/// A use of a feature in `rules/tables/cmake.yaml`.
struct Use {
    feature: &'static str,
    since: Version,
    step: Step,
    cond: Cond,
    span: Span,
}

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let has_own_module = LazyCell::new(|| {
        let mut files = model.reached.iter().chain(project.unreached);
        files.any(|&file| model.files.get(file).path.ends_with("/FindCUDAToolkit.cmake"))
    });
    let mut uses = uses(model);
    // Raising the minimum for the newest feature mends the rest.
    uses.sort_by_key(|it| (Reverse(it.since), it.step.order));
    let too_new = uses.iter().filter(|it| !(it.feature.starts_with("CUDAToolkit") && *has_own_module));
    let Some((used, minimum)) = too_new.into_iter().find_map(|it| Some((it, unguarded_minimum(model, it)?))) else {
        return;
    };
    let feature = match used.feature {
        "language" => "the CUDA language".to_owned(),
        expression if expression.starts_with("$<") => format!("`{expression}...>`"),
        name => format!("`{name}`"),
    };
    let message = format!("{feature} needs CMake {}, but the project accepts {minimum}", used.since);
    let declared = model.minimums.iter().find(|(_, version)| *version == minimum).map(|(step, _)| step.site);
    findings.push(
        Finding::new(RuleId::CmakeMinimumTooLow, Severity::Warning, used.span, message)
            .label(declared.map_or(Span::NOWHERE, |site| model.files.command(site).span), "the declared minimum")
            .help(format!("raise the minimum to {}, or test `CMAKE_VERSION` first", used.since)),
    );
}

/// The declared minimum, if a CMake just older than the feature passes it and reaches the use.
fn unguarded_minimum(model: &Model, used: &Use) -> Option<Version> {
    let minimum = model.minimum_at(used.step).filter(|&minimum| minimum < used.since)?;
    let just_older = model.older_cmake.iter().map(|&(tested, older)| if tested >= used.since { older } else { !older });
    let is_tested = ["POLICY", "TARGET "].iter().any(|test| model.files.is_guarded_by(used.step.site, test));
    // Here the old CMake is the premise, and no choice of the user's.
    let with_older = model.logic.and(used.cond, model.logic.all(just_older));
    let cond = model.logic.rewrite(with_older, AtomKind::Choice, |it| {
        if it.subject == "CMAKE_VERSION" { Fate::Forget } else { Fate::Keep }
    });
    (!is_tested && model.holds_by_default(cond)).then_some(minimum)
}

fn uses(model: &Model) -> Vec<Use> {
    let mut uses = Vec::new();
    let mut add = |feature: &str, step: Step, cond: Cond, span: Option<Span>| {
        if let Some((feature, &since)) = CMAKE.features.get_key_value(feature) {
            let span = span.filter(|span| span.is_somewhere()).unwrap_or(model.files.command(step.site).span);
            uses.push(Use { feature, since, step, cond, span });
        }
    };
    model.searches_for(Package::Toolkit).for_each(|search| add("CUDAToolkit", search.step, search.step.cond, None));
    model.enablings.iter().for_each(|&step| add("language", step, step.cond, None));
    if model.enablings.is_empty() && model.searches.is_empty() {
        return uses;
    }
    let links = model.targets.iter().flat_map(|target| target.settings.get(Setting::Links));
    for link in
        links.filter(|link| link.word.text.starts_with("CUDA::") && model.targets_named(&link.word.text).is_empty())
    {
        add(&link.word.text, link.step, link.word.cond, Some(link.word.origin()));
    }
    let kinds = [Setting::Options, Setting::Definitions, Setting::LinkOptions, Setting::Features];
    let expressions: Vec<&String> = CMAKE.features.keys().filter(|feature| feature.starts_with("$<")).collect();
    for entry in model.given_entries(&kinds) {
        let text = model.files.text(entry.argument);
        let written = expressions.iter().map(|it| it.as_str()).filter(|it| text.contains(it));
        let standard = Some(entry.word.text.as_str()).filter(|it| it.starts_with("cuda_std_"));
        written.chain(standard).for_each(|feature| add(feature, entry.step, entry.step.cond, Some(entry.argument)));
    }

    let mut add_setting = |name: &str, step: Step, value: &Value| {
        add(name, step, step.cond, None);
        for word in value.words(&model.logic, Separators::List, step.cond) {
            let feature =
                if name == "CUDA_ARCHITECTURES" { word.text.to_string() } else { format!("{name} {}", word.text) };
            add(&feature, step, word.cond, Some(word.origin()));
        }
    };
    for write in model.writes.iter().filter(|_| !model.enablings.is_empty()) {
        if let Some(name) = write.name.strip_prefix("CMAKE_").filter(|name| CMAKE.cuda_properties.contains(name)) {
            add_setting(name, write.step, &write.value);
        }
    }
    for (name, property) in model.targets.iter().filter(|it| it.is_native()).flat_map(|target| &target.properties) {
        property
            .steps
            .iter()
            .filter(|_| name.starts_with("CUDA_"))
            .for_each(|&step| add_setting(name, step, &property.value));
    }
    uses
}
