//! A linker flag is among nvcc's compile flags, where the linker never sees it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::repair::{find_toolkit, link_library};
use crate::catalog::{FINDCUDA, NVCC, RuleId, Severity};
use crate::finding::{Editor, Finding, FixKind};
use crate::model::{Flag, Flow, Model, Target};
use crate::project::Project;
use crate::syntax::Span;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let mut by_place: BTreeMap<Span, Vec<(&Target, Flag)>> = BTreeMap::new();
    for target in model.cuda_targets() {
        for flag in model.nvcc_flags(target).iter().filter(|flag| matches!(flag.name, "l" | "L" | "Xlinker")) {
            if model.can_hold(flag.cond) && !serves_device_link(model, target, flag) {
                by_place.entry(flag.origin()).or_default().push((target, flag.clone()));
            }
        }
    }

    // One fix for all, since the flags often share a command and their links share a line.
    let flow = Flow::new(model);
    let mut editor = Editor::new(model.files);
    let mut is_mended = |uses: &Vec<(&Target, Flag)>| {
        let can_move = move_to_links(model, &flow, &mut Editor::new(model.files), uses).is_some();
        can_move && move_to_links(model, &flow, &mut editor, uses).is_some()
    };
    let mended: Vec<bool> = by_place.values().map(&mut is_mended).collect();
    let fix = editor.into_fix(FixKind::Unsafe, "link the libraries to the targets").map(Arc::new);
    for ((span, uses), is_mended) in by_place.into_iter().zip(mended) {
        let message = format!("`{}` is among the compile flags, so the linker never sees it", uses[0].1.text());
        findings.push(
            Finding::new(RuleId::LinkFlagInCompileFlags, Severity::Warning, span, message)
                .help("give it to `target_link_libraries`, or remove it")
                .fix(fix.clone().filter(|_| is_mended)),
        );
    }
}

/// The flag variables reach the device link too, which may take a library of device code from them.
fn serves_device_link(model: &Model, target: &Target, flag: &Flag) -> bool {
    let is_host_library = flag.name == "l" && library_for(target, &flag.value).is_some();
    flag.name != "Xlinker" && !is_host_library && model.logic.overlap(flag.cond, model.is_separable(target))
}

/// What to link for `-l<name>`: empty if the target has it already, `None` if it may not be installed.
fn library_for(target: &Target, name: &str) -> Option<String> {
    match name {
        "cudart" | "cudart_static" => Some(String::new()),
        "cudadevrt" if target.is_native() => Some(String::new()),
        _ if NVCC.system_libraries.contains(name) => Some(name.to_owned()),
        "cuda" if target.is_native() => Some("CUDA::cuda_driver".to_owned()),
        _ if !FINDCUDA.libraries.contains(name) && name != "cudadevrt" => None,
        _ if target.is_native() => Some(format!("CUDA::{name}")),
        _ => Some(format!("${{CUDA_{name}_LIBRARY}}")),
    }
}

fn move_to_links(model: &Model, flow: &Flow, editor: &mut Editor, uses: &[(&Target, Flag)]) -> Option<()> {
    for (target, flag) in uses {
        let library = library_for(target, &flag.value).filter(|_| flag.name == "l")?;
        let spans =
            flag.literal_spans().filter(|spans| flow.sink_of(spans[0]).is_flags() && !flow.is_reused(spans[0]))?;
        spans.into_iter().for_each(|span| editor.remove_text(span));
        if library.is_empty()
            || model.links(target).any(|link| link.word.text == library || link.word.text == flag.value)
        {
            continue;
        }
        if !model.entails(model.compiles_cuda(target), flag.cond) {
            return None;
        }
        if library.starts_with("CUDA::") {
            find_toolkit(model, editor, target.step)?;
        }
        link_library(model, editor, target, &library)?;
    }
    Some(())
}
