//! The project's own copy of FindCUDA, and what it does that CMake's does not.

use rustc_hash::FxHashSet;

use super::Plan;
use super::flags::NVCC_FLAGS;
use crate::catalog::FINDCUDA;
use crate::files::{File, paths};
use crate::model::{Cond, LegacyCompile, Step, is_false_constant};
use crate::syntax::Site;

impl Plan<'_> {
    pub(super) fn check_vendored_copies(&mut self) {
        self.check_vendored_commands();
        self.check_vendored_settings();
    }

    /// A changed copy of FindCUDA may have commands that CMake's never had.
    fn check_vendored_commands(&mut self) {
        let mut copies: Vec<_> = self.model.vendored.iter().map(|&file| self.files.get(file)).collect();
        let is_part = |file: &&File| copies.iter().any(|copy| copy.text.contains(paths::file_name(&file.path)));
        let parts: Vec<&File> =
            self.project.unreached.iter().map(|&file| self.files.get(file)).filter(is_part).collect();
        copies.extend(parts);
        for unread in self.model.unread.iter().filter(|_| !copies.is_empty()) {
            let name = &self.files.command(unread.step.site).name;
            if copies.iter().any(|copy| copy.defines(name)) {
                let message = format!("only the project's own copy of FindCUDA has `{name}`");
                self.block_at(unread.step.site, message, "replace it with one of CMake's commands");
            }
        }
    }

    /// Projects write their own flags and defaults into the copy, where nothing will read them.
    fn check_vendored_settings(&mut self) {
        let files = self.files;
        // CMake's own has a second `option()` for a toolkit without the static runtime.
        let mut declared = FxHashSet::default();
        for (site, command) in self.model.vendored.iter().flat_map(|&copy| files.get(copy).commands()) {
            let is_changed = if command.name == "option" {
                let (name, value) = (files.argument(site, 0), files.argument(site, 2));
                let default = FINDCUDA.input(name).and_then(|input| input.default.as_deref());
                declared.insert(name)
                    && !value.contains('$')
                    && default.is_some_and(|it| is_false_constant(it) != is_false_constant(value))
            } else {
                let is_flags = self.flow.assigned_variable(site).is_some_and(|name| name.starts_with(NVCC_FLAGS));
                is_flags && self.assignment(site).is_some_and(|it| it.flags.iter().any(|it| it.text().starts_with('-')))
            };
            if is_changed && self.setup.needs_language {
                let message = "the project has written this setting into its copy of FindCUDA, which will not be used";
                self.block_at(site, message, "move it to the project's own code");
            }
        }
    }

    /// An old copy erases, on a first configure, the flags that are set before it is loaded.
    pub(super) fn drop_erased_writes(&mut self) {
        for write in std::mem::take(&mut self.nvcc_writes) {
            if self.is_erased_by_findcuda(write.site) {
                self.comment_out_erased(write.site);
                continue;
            }
            if self.model.runs(write.site).iter().any(|&run| self.is_erased_for_some(run)) {
                self.block_at(
                    write.site,
                    "the project's FindCUDA erases these flags for some targets or options only",
                    "set them after `find_package(CUDA)`, or remove them",
                );
            }
            self.nvcc_writes.push(write);
        }
    }

    /// Whether no call of FindCUDA's gets what the command sets.
    pub(super) fn is_erased_by_findcuda(&self, site: Site) -> bool {
        let is_erased = |&run: &Step| {
            self.erasers(run).next().is_some() && self.fates(run).all(|(seen, erased)| self.model.entails(seen, erased))
        };
        let runs = self.model.runs(site);
        !runs.is_empty() && runs.iter().all(is_erased)
    }

    fn is_erased_for_some(&self, run: Step) -> bool {
        self.erasers(run).next().is_some() && self.fates(run).any(|(seen, erased)| self.logic.overlap(seen, erased))
    }

    fn erasers(&self, run: Step) -> impl Iterator<Item = Step> {
        self.model.erased_flags.iter().filter(move |(write, _)| *write == run).map(|&(_, search)| search)
    }

    /// For each call that follows `run`: when both happen, and when the flags are erased between them.
    fn fates(&self, run: Step) -> impl Iterator<Item = (Cond, Cond)> {
        let fate = move |compile: &&LegacyCompile| {
            let erasers = self.erasers(run).filter(|&search| self.is_in_scope_of(compile, search));
            (self.logic.and(run.cond, compile.step.cond), self.logic.any(erasers.map(|search| search.cond)))
        };
        self.compiles.iter().filter(move |compile| self.sees(compile.step, run)).map(fate)
    }

    /// A fresh build tree has lacked these flags and a reused one has had them. Only the maintainer knows which is meant.
    fn comment_out_erased(&mut self, site: Site) {
        let command = self.files.text(self.files.command(site).span).split_whitespace().collect::<Vec<_>>().join(" ");
        self.note(format!(
            "`{command}` is now a comment: the project's FindCUDA erased it on a first configure, though not on later \
             ones. To use these flags, append them to CMAKE_CUDA_FLAGS or its variant once CUDA is enabled."
        ));
        self.editor.replace_command(site, format!("# FindCUDA erased this on a first configure: {command}"));
    }
}
