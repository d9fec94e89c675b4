//! Flags that are set before an old copy of FindCUDA is loaded, which erases them on a first configure.

use super::Plan;
use crate::model::{Cond, LegacyCompile, Step};
use crate::syntax::Site;

impl Plan<'_> {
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
