//! Gives a project what a fix relies on: a new enough CMake, the toolkit's package, a library.
//!
//! Each function returns `None` where it cannot.

use crate::catalog::CMAKE;
use crate::finding::Editor;
use crate::model::{Model, Package, Step, Target};
use crate::syntax::{Site, Version};

/// Raises the minimum that is in force at `step` to the one of a feature in `rules/tables/cmake.yaml`.
/// No policy changes.
pub fn require_cmake(model: &Model, editor: &mut Editor, step: Step, feature: &str) -> Option<()> {
    let needed = *CMAKE.features.get(feature)?;
    if model.minimum_at(step)? >= needed {
        return Some(());
    }
    let site = model.minimums.iter().find(|(declared, _)| model.precedes(*declared, step))?.0.site;
    let range = model.files.command(site).arguments.get(1)?.content;
    let text = Some(model.files.text(range)).filter(|text| !text.contains('$'))?;
    let policies = text.split_once("...").map_or(text, |(_, newest)| newest);
    if Version::parse(policies) >= needed {
        editor.replace(range, format!("{needed}...{policies}"));
    } else {
        editor.replace(range, needed.to_string());
        editor.insert_after(site, format!("cmake_policy(VERSION {policies})"));
    }
    Some(())
}

/// Makes sure that FindCUDAToolkit has run before `step`. It is added only where the language already needs a toolkit.
/// Returns the command after which new code can use its results.
pub fn find_toolkit(model: &Model, editor: &mut Editor, step: Step) -> Option<Site> {
    let serves = |earlier: &Step| model.precedes(*earlier, step) && !model.is_in_function(*earlier);
    if let Some(search) = model.searches_for(Package::Toolkit).find(|search| serves(&search.step)) {
        return Some(search.step.site);
    }
    let enabling = model.enablings.iter().copied().find(serves)?;
    editor.insert_after(enabling.site, "find_package(CUDAToolkit REQUIRED)");
    require_cmake(model, editor, enabling, "CUDAToolkit").map(|()| enabling.site)
}

/// What the guard of a default architecture needs so that `CUDAARCHS` wins, where the project's CMake reads it.
pub fn environment_guard(model: &Model, step: Step) -> &'static str {
    let is_read = model.minimum_at(step) >= CMAKE.features.get("CUDAARCHS").copied();
    if is_read { r#" AND "$ENV{CUDAARCHS}" STREQUAL """# } else { "" }
}

/// Links `library` right after the target is made, with the signature that its other links have.
pub fn link_library(model: &Model, editor: &mut Editor, target: &Target, library: &str) -> Option<()> {
    let site = target.step.site;
    let is_chosen = model.writes_to("CUDA_LINK_LIBRARIES_KEYWORD").next().is_some();
    let keyword = match target.legacy.map(|id| model.compile(id).link_keyword.known()) {
        Some(Some(keyword)) if keyword.is_empty() => "",
        // The project's copy of FindCUDA has one of its own.
        Some(Some(keyword)) if !is_chosen => &format!("{keyword} "),
        Some(_) => "${CUDA_LINK_LIBRARIES_KEYWORD} ",
        None if target.link_calls.iter().all(|(_, has_keyword)| *has_keyword) => "PRIVATE ",
        None => "",
    };
    let command = |name: &str| format!("target_link_libraries({name} {keyword}{library})");
    // Other targets that the same line makes may use the other signature.
    if target.legacy.is_none() && model.runs(site).len() > 1 {
        return super::after_targets(model, editor, &[target], command);
    }
    editor.insert_after(site, command(&model.name_of_target_at(site)?));
    Some(())
}
