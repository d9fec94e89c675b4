//! A type that is a kernel's template argument is declared both as a class and as a struct.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::catalog::{RuleId, Severity};
use crate::cuda::Type;
use crate::files::SourceFile;
use crate::finding::Finding;
use crate::model::{IncludeGraph, Located, Model, Unit};
use crate::project::Project;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let graph = model.cuda_graph();
    let suspects = suspects(graph);
    if suspects.is_empty() {
        return;
    }
    let arguments = |file: &SourceFile| -> Vec<SmolStr> {
        let all = if file.outline.may_launch_template { file.scan().kernel_type_arguments.as_slice() } else { &[] };
        all.iter().filter(|name| suspects.contains(name)).cloned().collect()
    };
    let launching = graph.reaching(|file| !arguments(file).is_empty());
    for target in model.cuda_targets() {
        for (_, unit) in model.units(target, |source| source.is_among(&launching) && model.can_hold(source.as_cuda)) {
            let names: FxHashSet<SmolStr> = unit.files().flat_map(arguments).collect();
            findings.extend(names.iter().filter_map(|name| mismatch(model, &unit, name)));
        }
    }
}

/// The names that follow both keywords, once in a declaration without a body.
fn suspects(graph: &IncludeGraph) -> FxHashSet<&SmolStr> {
    let keywords = || graph.files().flat_map(|file| &file.outline.type_keywords);
    let mut declared: FxHashMap<&SmolStr, [bool; 2]> = FxHashMap::default();
    for keyword in keywords().filter(|keyword| keyword.is_forward) {
        declared.entry(&keyword.name).or_default()[usize::from(keyword.is_class)] = true;
    }
    let differs = |name, is_class: bool| declared.get(name).is_some_and(|seen| seen[usize::from(!is_class)]);
    keywords().filter(|it| differs(&it.name, it.is_class)).map(|it| &it.name).collect()
}

fn mismatch(model: &Model, unit: &Unit, name: &SmolStr) -> Option<Finding> {
    let types: Vec<(Located, &Type)> = unit.types_named(name).filter(|(place, _)| place.certain).collect();
    // With the name in several namespaces, we cannot tell which type the kernel gets.
    if types.iter().any(|(_, it)| it.scope != types[0].1.scope) {
        return None;
    }
    let (defined, definition) = types.iter().find(|(_, it)| it.is_definition).or(types.first())?;
    let (declared, _) = types.iter().find(|(_, it)| it.is_class != definition.is_class && !it.is_definition)?;
    let (right, wrong) = if definition.is_class { ("class", "struct") } else { ("struct", "class") };
    let message =
        format!("`{name}` is a kernel's template argument, and is declared as a `{wrong}` but also as a `{right}`");
    let finding = Finding::new(RuleId::ClassStructMismatch, Severity::Warning, model.span_of(*declared), message);
    Some(
        finding
            .label(model.span_of(*defined), format!("a `{right}` here"))
            .help(format!("write `{right}` in both places")),
    )
}
