//! A device link is made for an architecture that one of its libraries has no code for.

use super::fault;
use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::model::{ArchChoice, Cond, Model, Target};
use crate::nvcc::{Code, Output, Request};
use crate::project::Project;

/// The newest architecture that any nvcc builds when it is not told.
const NEWEST_DEFAULT: u32 = 75;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let mut lists = model.targets.iter().filter(|it| it.is_native() || !it.is_linked_binary().is_false());
    let first = lists.next().map(|target| target.property("CUDA_ARCHITECTURES"));
    let is_unlinked_library =
        |target: &Target| !target.is_linked_binary().is_true() && !model.is_separable(target).is_false();
    if lists.all(|it| Some(it.property("CUDA_ARCHITECTURES")) == first)
        || !model.cuda_targets().any(is_unlinked_library)
    {
        return;
    }
    for linker in model.to_judge(&model.targets).filter(|target| target.legacy.is_none() && !target.is_opaque) {
        let links = model.resolves_device_symbols(linker);
        if links.is_false() {
            continue;
        }
        for (part, library) in model.cuda_parts(linker).into_iter().filter(|(part, _)| part.target != linker.id) {
            let cond = model.logic.all([
                links,
                part.inside,
                model.compiles_natively(library),
                model.is_separable(library),
                !model.resolves_device_symbols(library),
            ]);
            let Some((wanted, cond)) = missing_code(model, linker, library, cond) else { continue };

            let message =
                format!("`{}` is device-linked for {wanted}, which `{}` has no code for", linker.name, library.name);
            let Some(mut finding) = fault(model, RuleId::ArchMismatch, Severity::Error, cond, part.through, message)
            else {
                continue;
            };
            if let Some(choice) = model.architectures(library).iter().find(|it| model.logic.overlap(it.cond, cond)) {
                finding = finding.label(choice.origin(), format!("the architectures of `{}`", library.name));
            }
            findings.push(finding.help("give both targets the same `CUDA_ARCHITECTURES`"));
        }
    }
}

/// An architecture of the link that the library lacks, and when.
fn missing_code(model: &Model, linker: &Target, library: &Target, given: Cond) -> Option<(String, Cond)> {
    if given.is_false() {
        return None;
    }
    let offered = model.architectures(library);
    let lacking = |needed: Cond, fits: &dyn Fn(&Code) -> bool| {
        let serves = |choice: &&ArchChoice| match &choice.request {
            Request::Codes(codes) if choice.is_known() => codes.iter().any(fits),
            _ => true,
        };
        let provided = model.logic.any(offered.iter().filter(serves).map(|choice| choice.cond));
        let unjudged = model.logic.or(model.has_hidden_flags(library), model.lacks_architecture_items(library));
        Some(model.lacking(needed, model.logic.or(provided, unjudged))).filter(|&cond| model.can_hold(cond))
    };
    let items = model.architecture_items(linker, given);
    let by_item = items.iter().find_map(|item| {
        let Request::Codes(codes) = &item.request else { return None };
        let wanted = codes.iter().find(|code| code.output == Output::Real)?.architecture.number()?;
        Some((format!("sm_{wanted}"), lacking(item.cond, &|code| runs_on(code, wanted))?))
    });
    by_item.or_else(|| {
        let has_flags = !ArchChoice::of_flags(&model.logic, &model.nvcc_flags(linker)).is_empty();
        let by_default = model.logic.any(items.iter().filter(|it| it.is_nvcc_default()).map(|item| item.cond));
        let cond = lacking(by_default, &|code| code.architecture.number() <= Some(NEWEST_DEFAULT))?;
        (!has_flags).then(|| ("nvcc's default architecture".to_owned(), cond))
    })
}

/// The device linker takes older machine code of the same generation, and compiles any older PTX.
fn runs_on(code: &Code, gpu: u32) -> bool {
    let fits = |built: u32| built <= gpu && (code.output == Output::Virtual || built / 10 == gpu / 10);
    code.architecture.number().is_none_or(fits)
}
