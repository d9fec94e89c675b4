//! A `CUDA::` target is linked where FindCUDAToolkit has not defined it.

use super::fault;
use crate::finding::{Editor, Finding, FixKind};
use crate::model::{Cond, DirectoryId, Entry, Model, Package, Step, Target, TargetKind};
use crate::rules::repair::{Mends, find_toolkit, require_cmake};

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    let mut mends = Mends::default();
    for target in model.targets.iter().filter(|target| target.kind != TargetKind::Imported) {
        let is_toolkits =
            |link: &&Entry| link.word.text.starts_with("CUDA::") && model.targets_named(&link.word.text).is_empty();
        for link in model.links(target).filter(is_toolkits) {
            let needed = model.logic.and(link.word.cond, target.cond());
            let provided =
                model.logic.or(is_defined_in(model, target.directory()), is_defined_in(model, link.step.directory));
            let cond = model.unmet(needed, provided);
            let is_guarded = |site| model.files.is_guarded_by(site, "TARGET");
            // An option such as `USE_NVTX` takes for granted that the one for CUDA is on too.
            let is_refinement = || !model.holds_by_default(cond) && model.logic.overlap(needed, provided);
            if !model.can_hold(cond)
                || is_refinement()
                || is_guarded(link.step.site)
                || model.files.site_at(link.word.origin()).is_some_and(is_guarded)
                || model
                    .code_mentions(|it| it.contains("GLOBAL") && (it.contains("CUDA") || it.contains("TARGETS_GLOBAL")))
            {
                continue;
            }
            let message = format!("`{}` does not exist here, because nothing has found the toolkit", link.word.text);
            let help = "call `find_package(CUDAToolkit REQUIRED)` in this directory or above";
            mends.add(fault(model, cond, link.word.origin(), message).map(|it| it.help(help)), (target, link));
        }
    }
    mends.report(findings, |links| {
        let mut editor = Editor::new(model.files);
        links.iter().try_for_each(|(target, link)| find_before(model, &mut editor, target, link))?;
        editor.into_fix(FixKind::Safe, "find the toolkit")
    });
}

/// An imported target is seen in all of the directory that finds it, and in those added afterwards.
fn is_defined_in(model: &Model, directory: DirectoryId) -> Cond {
    let is_seen = |step: &Step| {
        let mut below = model.directory_chain(directory).map(|id| model.directory(id));
        step.directory == directory
            || below.any(|it| {
                it.added_at.is_some_and(|added| added.directory == step.directory && added.order > step.order)
            })
    };
    let searches = model.searches_for(Package::Toolkit).map(|search| search.step).filter(is_seen);
    // Code that we cannot read may define the targets for every directory.
    model.logic.any(searches.chain(model.unread.iter().map(|unread| unread.step)).map(|step| step.cond))
}

fn find_before(model: &Model, editor: &mut Editor, target: &Target, link: &Entry) -> Option<()> {
    let step = if model.entails(target.cond(), link.word.cond) && target.step.order < link.step.order {
        target.step
    } else {
        link.step
    };
    find_toolkit(model, editor, step).map(drop).or_else(|| {
        model
            .entails(step.cond, link.word.cond)
            .then(|| editor.insert_before(step.site, "find_package(CUDAToolkit REQUIRED)"))?;
        require_cmake(model, editor, step, "CUDAToolkit")
    })
}
