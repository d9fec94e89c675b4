//! Builds without CUDA. Where the project has not found it, FindCUDA's results are empty, and they must stay so.

use super::Plan;
use super::uses::Mention;
use crate::catalog::FINDCUDA;
use crate::model::{Package, Read, ReadKind, Step};
use crate::syntax::Argument;

pub const FOUND: &str = "CUDA_FOUND";

impl Plan<'_> {
    /// Whether the command also runs where no `CUDA::` target exists.
    pub(super) fn may_lack_toolkit(&self, mention: &Mention) -> bool {
        let is_found = |run: &Step| {
            let anchors = self.setup.anchors.iter().filter(|it| self.model.is_within(run.directory, it.step.directory));
            let found =
                anchors.map(|it| self.logic.and(it.step.cond, self.logic.or(it.is_required.into(), self.has_toolkit)));
            self.model.entails(run.cond, self.logic.any(found))
        };
        !self.model.runs(mention.site).iter().all(is_found)
    }

    /// Whether one of `searches` gives a value to a result that has had none.
    fn gains_value(&self, read: &Read, searches: impl Iterator<Item = Step>) -> bool {
        let searched = self.logic.any(searches.filter(|&it| self.sees(read.step, it)).map(|it| it.cond));
        !self.uses.is_fallback(read.step.site)
            && !self.searches.is_empty()
            && !self.model.entails(self.logic.and(read.step.cond, searched), read.is_set)
    }

    fn anchor_steps(&self) -> impl Iterator<Item = Step> {
        self.setup.anchors.iter().map(|anchor| anchor.step)
    }

    /// `CUDAToolkit_FOUND` would also be true where a search has moved out of its condition, or the project has another.
    pub(super) fn found_differs(&self, is_assigned: bool) -> bool {
        let searches = || self.anchor_steps().chain(self.model.searches_for(Package::Toolkit).map(|it| it.step));
        let has_moved = self.searches.iter().any(|search| self.anchor_steps().all(|it| it != search.step));
        (is_assigned && has_moved)
            || self.model.reads.iter().any(|read| read.name == FOUND && self.gains_value(read, searches()))
    }

    /// Whether it makes no difference there if the variable is unset or `FALSE`.
    pub(super) fn needs_only_truth(&self, mention: &Mention) -> bool {
        let command = self.files.command(mention.site);
        let compares = |pair: &[Argument]| {
            let is_operator = |it: &Argument| matches!(self.files.text(it.span), "DEFINED" | "STREQUAL" | "MATCHES");
            pair.iter().any(is_operator) && pair.iter().any(|it| it.span == mention.argument.span)
        };
        mention.is_assigned || (command.name.ends_with("if") && !command.arguments.windows(2).any(compares))
    }

    /// The other results are not defined beside each search, since FindCUDA has cached most of them.
    pub(super) fn check_gained_results(&mut self) {
        let decides = |read: &Read| match FINDCUDA.result(&read.name) {
            Some(result) if read.name != FOUND => read.kind != ReadKind::Expansion || result.link.is_some(),
            _ => false,
        };
        let mut reads = self.model.reads.iter();
        if let Some(read) = reads.find(|read| decides(read) && self.gains_value(read, self.anchor_steps())) {
            let message = format!("`{}` can be empty here, and would not be once the search has moved up", read.name);
            self.block(read.span, message, "call `find_package(CUDA)` outside functions, above all that use it");
        }
    }
}
