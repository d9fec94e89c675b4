//! `-arch`, `-code` or `-gencode` is written by hand, and `CUDA_ARCHITECTURES` can say the same.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::repair::require_cmake;
use crate::catalog::{CMAKE, RuleId, Severity};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::migrate::default_architectures;
use crate::model::{ArchChoice, Flow, Model, PieceKind, Target};
use crate::nvcc::{CodeSet, is_architecture_option};
use crate::project::Project;
use crate::syntax::Span;

const VARIABLE: &str = "CMAKE_CUDA_ARCHITECTURES";

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let mut fix = None;
    let mut reported = BTreeSet::new();
    for target in model.cuda_targets() {
        let all = model.architectures(target);
        let choices: Vec<&ArchChoice> = by_flag(&all).collect();
        // With one that the property cannot say, all of them have to be flags.
        if !choices.iter().all(|choice| choice.request.has_property_form()) {
            continue;
        }
        for choice in &choices {
            let is_written = choice.words[0].value.pieces[0].kind == PieceKind::Literal;
            let Some(site) = model
                .files
                .site_at(choice.origin())
                .filter(|site| is_written && !reported.contains(site) && model.can_hold(choice.cond))
            else {
                continue;
            };
            reported.insert(site);
            let beside = choices.iter().filter(|other| {
                model.files.site_at(other.origin()) == Some(site) && model.holds_by_default(other.cond)
            });
            let items = beside.map(|other| &other.request).chain([&choice.request]).collect::<CodeSet>().items();
            let message = format!("`{}` chooses an architecture by flag", choice.flags[0].text());
            let finding = Finding::new(RuleId::ManualArchFlags, Severity::Warning, choice.origin(), message)
                .help(format!("put `{}` in `CUDA_ARCHITECTURES`", items.join(";")));
            findings.push(finding.fix(fix.get_or_insert_with(|| property_fix(model).map(Arc::new)).clone()));
        }
    }
}

fn by_flag(choices: &[ArchChoice]) -> impl Iterator<Item = &ArchChoice> {
    choices.iter().filter(|choice| !choice.flags.is_empty())
}

/// For native targets whose flags are written out and always the same. The migration sees to FindCUDA's.
fn property_fix(model: &Model) -> Option<Fix> {
    let (flow, mut editor) = (Flow::new(model), Editor::new(model.files));
    let mut lists: Vec<(&Target, Vec<String>)> = Vec::new();
    for target in model.cuda_targets() {
        let (cond, all) = (model.compiles_natively(target), model.architectures(target));
        let choices: Vec<ArchChoice> = by_flag(&all).cloned().collect();
        let is_chosen = all.iter().any(|choice| choice.flags.is_empty() && !choice.is_left_to_others());
        let is_set = target.properties.get("CUDA_ARCHITECTURES").is_some_and(|property| !property.steps.is_empty());
        if !model.compiles.is_empty() || target.is_opaque || (!choices.is_empty() && (is_chosen || is_set)) {
            return None;
        }
        lists.push((target, model.fixed_items(&choices, cond)?));
        for flag in model.nvcc_flags(target).iter().filter(|flag| is_architecture_option(flag.name)) {
            let spans =
                flag.literal_spans().filter(|spans| flow.sink_of(spans[0]).is_flags() && !flow.is_reused(spans[0]))?;
            if model.is_passed_to_users(flag.origin()) {
                return None;
            }
            spans.into_iter().for_each(|span| editor.remove_text(span));
        }
    }
    // A flag in a branch that we have not seen would be left beside the new list.
    let is_left = |span: Span| {
        let text = model.files.text(span);
        ["-gencode", "-arch=", "--generate-code"]
            .iter()
            .any(|it| text.match_indices(it).any(|(at, _)| !editor.has_changed(span.slice(at..at + 1))))
    };
    if model.files.commands_of(&model.reached).flat_map(|(_, it)| &it.arguments).any(|it| is_left(it.span)) {
        return None;
    }
    let enabling = *model.enablings.first()?;
    let items = &lists.first()?.1;
    let is_default = lists.iter().all(|(_, other)| other == items)
        && model.enablings.len() == 1
        && model.writes_to(VARIABLE).next().is_none();
    let keyword = lists.iter().flat_map(|(_, items)| items).find(|item| CMAKE.features.contains_key(*item));
    require_cmake(
        model,
        &mut editor,
        enabling,
        keyword.map_or(if is_default { "CUDAARCHS" } else { "CUDA_ARCHITECTURES" }, |it| it),
    )?;
    if is_default {
        editor.insert_before(
            enabling.site,
            default_architectures(&format!("\"{}\"", items.join(";")), "CUDA architectures"),
        );
    }
    for (target, items) in lists.iter().filter(|(_, items)| !is_default && !items.is_empty()) {
        let site = Some(target.step.site)
            .filter(|&site| lists.iter().all(|(it, other)| it.step.site != site || other == items))?;
        let name = model.name_of_target_at(site)?;
        editor.insert_after(
            site,
            format!("set_target_properties({name} PROPERTIES CUDA_ARCHITECTURES \"{}\")", items.join(";")),
        );
    }
    editor.into_fix(FixKind::Safe, "move the architectures to `CUDA_ARCHITECTURES`")
}
