//! Where the language is enabled and the toolkit is found: before, and above, all that depends on them.

use super::Plan;
use crate::model::{Package, Search, Setting, Step, Target, Unknown, Unread, UnreadKind};
use crate::syntax::Site;

/// A place where the language is enabled and the toolkit is found.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub step: Step,
    /// The search whose arguments it has.
    pub search: Option<Site>,
    pub is_required: bool,
}

impl<'a> Plan<'a> {
    /// The commands that use what FindCUDA provides.
    fn dependent_steps(&self) -> Vec<Step> {
        let model = self.model;
        let reads = model.reads.iter().filter(|read| self.logic.overlap(read.from_findcuda, read.step.cond));
        let links = model.targets.iter().flat_map(|target| target.settings.get(Setting::Links));
        let links = links.filter(|link| link.word.is_only(Unknown::Toolkit) && link.word.text.starts_with("${CUDA_"));
        let commands = self.uses.commands.iter().flat_map(|(site, _)| model.runs(*site)).copied();
        let steps = reads.map(|read| read.step).chain(links.map(|link| link.step)).chain(commands);
        steps.chain(self.reader_steps()).filter(|step| !self.uses.is_fallback(step.site)).collect()
    }

    /// The programs that link CUDA objects. CMake links them rightly only where the language is enabled.
    fn linking_steps(&self) -> Vec<Step> {
        let has_cuda = |binary: &&Target| {
            self.model.contents(binary).iter().any(|part| !self.model.target(part.target).compiles().is_empty())
        };
        self.model.binaries().filter(has_cuda).map(|binary| binary.step).collect()
    }

    pub(super) fn is_in_setup_scope(&self, step: Step) -> bool {
        let places = self.setup.anchors.iter().map(|anchor| anchor.step).chain(self.setup.enabled_at);
        places.into_iter().any(|place| self.model.is_within(step.directory, place.directory))
    }

    /// Whether a command runs before the language is enabled for its directory.
    pub(super) fn is_before_setup(&self, step: Step) -> bool {
        let places = self.setup.anchors.iter().map(|anchor| anchor.step);
        !places.into_iter().any(|it| it.order < step.order && self.model.is_within(step.directory, it.directory))
    }

    /// Whether the project cannot be built without the toolkit once the search has run.
    fn is_required(&self, search: &Search) -> bool {
        let without = self.logic.and(search.step.cond, !self.model.machine.has_toolkit);
        search.is_required || self.compiles.iter().any(|compile| self.logic.implies(without, compile.step.cond))
    }

    pub(super) fn find_anchors(&mut self) {
        let model = self.model;
        self.setup.needs_language = self.makers.iter().any(|maker| maker.has_cuda());
        for search in self.searches.clone() {
            let step = self.outside_functions(search.step);
            if !self.setup.anchors.iter().any(|anchor| model.precedes(anchor.step, step)) {
                let is_required = self.is_required(search) && model.entails(step.cond, search.step.cond);
                self.setup.anchors.push(Anchor { step, search: Some(search.step.site), is_required });
            }
        }
        let dependents = self.dependent_steps();
        if self.searches.is_empty() {
            self.anchor_without_search(&dependents);
        }
        let is_served = |step: &Step| self.is_in_setup_scope(*step);
        let hint_writes = model.writes_to("CUDA_TOOLKIT_ROOT_DIR").chain(model.writes_to("CUDA_HOST_COMPILER"));
        let may_move = hint_writes.count() == 0;
        if let Some(&outside) = dependents.iter().find(|step| !is_served(step)) {
            if !may_move {
                let step = "find CUDA in a directory above all that use it";
                self.block_at(outside.site, "this uses CUDA outside the directory that finds it", step);
            }
            self.hoist(&dependents);
        }
        let linking = if self.setup.needs_language && may_move { self.linking_steps() } else { Vec::new() };
        if linking.iter().any(|step| !self.is_in_setup_scope(*step))
            && self.setup.anchors.iter().all(|it| it.is_required)
        {
            self.hoist(&linking);
        }
        let is_first = |enabling: &Step| self.reader_steps().iter().all(|reader| model.precedes(*enabling, *reader));
        self.setup.enabled_at = model.enablings.iter().copied().find(is_first).filter(|_| !self.compiles.is_empty());
        self.check_anchors();
    }

    /// Another package loads FindCUDA, or nothing does.
    fn anchor_without_search(&mut self, dependents: &[Step]) {
        let Some(&first) = dependents.iter().min_by_key(|step| step.order) else { return };
        let is_above_all = |outer: &Step| {
            !self.model.is_in_function(*outer)
                && dependents.iter().all(|it| self.model.is_within(it.directory, outer.directory))
        };
        let step =
            self.model.stack(first).filter(|&outer| !self.is_in_macro(outer)).find(is_above_all).unwrap_or(first);
        // The first use may be in a branch that later ones are not in.
        let script = self.files.script_of(step.site);
        let mut statements = std::iter::once(step.site.index)
            .chain(script.enclosing(step.site.index).map(|it| script.statement_start(it)));
        let runs = |index| self.model.runs(step.site.with_index(index)).first().copied();
        let covers = |run: &Step| dependents.iter().all(|it| self.model.entails(it.cond, run.cond));
        let step = statements.find_map(|index| runs(index).filter(covers)).unwrap_or(step);
        let is_required = dependents.iter().any(|it| self.model.entails(step.cond, it.cond));
        self.setup.anchors.push(Anchor { step, search: None, is_required });
    }

    /// Moves the anchors up to a directory that holds all of `steps`.
    fn hoist(&mut self, steps: &[Step]) {
        let model = self.model;
        for anchor in std::mem::take(&mut self.setup.anchors) {
            let holds_all = |outer: &Step| {
                !model.is_in_function(*outer) && steps.iter().all(|it| model.is_within(it.directory, outer.directory))
            };
            let step = model.stack(anchor.step).find(holds_all).unwrap_or(anchor.step);
            if !self.setup.anchors.iter().any(|earlier| model.precedes(earlier.step, step)) {
                let is_required = anchor.is_required && model.entails(step.cond, anchor.step.cond);
                self.setup.anchors.push(Anchor { step, is_required, ..anchor });
            }
        }
    }

    fn check_anchors(&mut self) {
        for &site in &self.uses.searches {
            let searches = self.model.searches_for(Package::FindCuda).filter(|search| search.step.site == site);
            if searches.count() < self.model.runs(site).len() && self.files.argument(site, 0).contains('$') {
                self.block_at(
                    site,
                    "this finds other packages as well as CUDA",
                    "call `find_package(CUDA)` on its own",
                );
            }
        }
        self.check_hints_stay_above();
        let has_toolkit = self.model.machine.has_toolkit;
        if let Some(call) = self.compiles.iter().find(|call| !self.logic.overlap(call.step.cond, has_toolkit)) {
            let message = "FindCUDA compiles this only where the project has not found CUDA in another way";
            self.block_at(call.step.site, message, "remove this fallback, and the search for it");
        }
        let Some(first) = self.setup.anchors.first().map(|anchor| anchor.step) else { return };
        let project = self.project_step().filter(|project| project.order > first.order);
        if project.is_some() && self.setup.needs_language {
            self.block_at(
                first.site,
                "CUDA is found before `project()`, where no language can be enabled",
                "move it below `project()`",
            );
        }
        let is_missing_folder = |unread: &&Unread| {
            unread.kind == UnreadKind::Package
                && unread.step.order > first.order
                && self.files.command(unread.step.site).name == "add_subdirectory"
        };
        if let Some(missing) = self.model.unread.iter().find(is_missing_folder).filter(|_| self.makers.is_empty()) {
            let step = "check out or generate the directory first";
            self.block_at(
                missing.step.site,
                "this directory cannot be read, and may be what FindCUDA is loaded for",
                step,
            );
        }
    }

    /// A search that has moved up would miss what says where the toolkit is.
    fn check_hints_stay_above(&mut self) {
        let is_hint = |step: &&Step| {
            let variable = self.flow.assigned_variable(step.site);
            variable.is_some_and(|name| name == "CUDA_TOOLKIT_ROOT_DIR" || name.starts_with("ENV{CUDA_"))
        };
        for anchor in self.setup.anchors.clone() {
            let runs = anchor.search.map_or(&[][..], |site| self.model.runs(site));
            let Some(search) = runs.iter().find(|run| run.order >= anchor.step.order) else { continue };
            if let Some(hint) = self.model.steps[anchor.step.order as usize..search.order as usize].iter().find(is_hint)
            {
                let message = "the language must be enabled before this says where the toolkit is";
                self.block_at(
                    hint.site,
                    message,
                    "set it and call `find_package(CUDA)` outside functions, above all that use CUDA",
                );
            }
        }
    }

    /// The `project()` of the top directory.
    pub(super) fn project_step(&self) -> Option<Step> {
        let is_project = |step: &&Step| step.directory.0 == 0 && self.files.command(step.site).name == "project";
        self.model.steps.iter().find(is_project).copied()
    }
}
