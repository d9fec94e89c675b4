//! The include folders that FindCUDA's calls add unasked.

use std::collections::BTreeSet;

use super::Plan;
use super::makers::MakerKind;
use super::uses::Mention;
use crate::model::{Entry, Setting, Source, Step, Unknown};

impl Plan<'_> {
    /// FindCUDA's calls read `CUDA_INCLUDE_DIRS`, with what the project has added to it.
    pub(super) fn include_added_headers(&mut self) {
        let (model, mentions) = (self.model, || self.uses.mentions_of("CUDA_INCLUDE_DIRS"));
        let runs = |it: &Mention| model.runs(it.site).iter().copied();
        let writes = mentions().filter(|it| it.is_assigned).flat_map(runs).filter(|&it| !self.is_before_setup(it));
        let writes: Vec<Step> = writes.collect();
        let includes = mentions().filter(|it| self.files.command(it.site).name == "include_directories");
        let mut includes: Vec<Step> = includes.flat_map(runs).collect();
        for maker in self.makers.iter().filter(|maker| maker.kind != MakerKind::Consumer) {
            let misses = |call: Step, write: Step| {
                self.sees(call, write) && !includes.iter().any(|&it| it.order > write.order && model.precedes(it, call))
            };
            if model.runs(maker.site).iter().any(|&call| writes.iter().any(|&write| misses(call, write))) {
                self.editor.insert_before(maker.site, "include_directories(${CUDA_INCLUDE_DIRS})");
                includes.extend(model.runs(maker.site));
            }
        }
    }

    /// FindCUDA gives the toolkit's headers to the whole directory of a target, and to the directories added later.
    pub(super) fn include_toolkit_headers(&mut self) {
        let model = self.model;
        let linked: Vec<_> = (self.makers.iter().filter(|it| it.links_runtime_target))
            .flat_map(|maker| maker.targets.iter().map(|target| target.id))
            .collect();
        let mut served = BTreeSet::new();
        let may_be_cxx =
            |source: &Source| source.is_host_source() || source.path.is_none() && !source.entry.word.is_users();
        for target in model.targets.iter().filter(|target| {
            self.project.wants_edits
                && target.sources.iter().any(may_be_cxx)
                && !linked.contains(&target.id)
                && (self.setup.runtime.uses_paths || !self.inherits_runtime(target))
        }) {
            let includes = model.entries(target, Setting::Includes);
            let toolkits =
                includes.iter().filter(|it| it.word.is_only(Unknown::Toolkit) && it.word.text.contains("INCLUDE"));
            let (implicit, written): (Vec<_>, Vec<_>) =
                toolkits.partition(|it| self.files.command(it.step.site).name.starts_with("cuda_add"));
            let written = self.logic.any(written.iter().map(|entry| entry.word.cond));
            let mut implicit = implicit
                .into_iter()
                .filter(|it| !model.entails(it.word.cond, written) && !self.uses.is_fallback(it.step.site));
            let is_served = |entry: &Entry| {
                served.iter().any(|&order: &u32| {
                    let step = model.steps[order as usize];
                    step.directory == entry.step.directory && model.entails(entry.step.cond, step.cond)
                })
            };
            if let Some(entry) = implicit.next().filter(|entry| !is_served(entry))
                && model.units(target, may_be_cxx).any(|(_, unit)| !unit.is_plain_cxx())
            {
                served.insert(entry.step.order);
                served.extend(
                    implicit.filter(|it| !model.entails(it.step.cond, entry.step.cond)).map(|it| it.step.order),
                );
            }
        }
        let unrun =
            self.makers.iter().filter(|it| it.kind == MakerKind::Target && !it.has_run() && !it.links_runtime_target);
        for site in served
            .into_iter()
            .map(|order| model.steps[order as usize].site)
            .chain(unrun.map(|it| it.site))
            .collect::<Vec<_>>()
        {
            self.editor.insert_before(site, "include_directories(${CUDAToolkit_INCLUDE_DIRS})");
            self.setup.needs_toolkit = true;
        }
    }
}
