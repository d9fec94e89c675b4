//! Questions on all that a target links, answered for every target in one pass over the link graph.
//!
//! Following the links of each program by itself would go through a shared library's once for every program.

use std::cell::LazyCell;

use super::links::MAX_TURNS;
use super::*;

impl Model<'_> {
    /// When `holds` of a target, or of one that it links, directly or not.
    pub fn in_process(&self, holds: impl Fn(&Target) -> Cond) -> impl Fn(&Target) -> Cond {
        let conds = LazyCell::new(move || self.spread(|_| true, |target| self.logic.and(target.cond(), holds(target))));
        move |target| conds[target.id.0]
    }

    /// When a target, or a library of it, links something that passes `test`.
    pub fn links_any(&self, test: impl Fn(&Word) -> bool) -> impl Fn(&Target) -> Cond {
        self.in_process(move |target| self.links_directly(target, &test))
    }

    /// When the target itself links something that passes `test`.
    pub fn links_directly(&self, target: &Target, test: impl Fn(&Word) -> bool) -> Cond {
        self.logic.any(self.links(target).filter(|link| test(&link.word)).map(|link| link.word.cond))
    }

    /// When one of a target's `entries` of these kinds passes `test`.
    pub fn has_entry(&self, kinds: &[Setting], test: impl Fn(&Word) -> bool + Copy) -> impl Fn(&Target) -> Cond {
        let any = move |entries: &mut dyn Iterator<Item = &Entry>| {
            self.logic.any(entries.filter(|entry| test(&entry.word)).map(|entry| entry.word.cond))
        };
        let given = move |target: &Target, counts: fn(&&Entry) -> bool| {
            any(&mut kinds.iter().flat_map(|&kind| target.settings.get(kind)).filter(counts))
        };
        let passed_on =
            LazyCell::new(move || self.spread(|link| link.is_passed_on, |it| given(it, |entry| entry.is_passed_on)));
        move |target| {
            let inherited = any(&mut kinds.iter().flat_map(|&kind| self.directory_entries(target.step, kind)));
            let own = self.logic.or(inherited, given(target, |entry| entry.is_own));
            if self.logic.implies(target.cond(), own) {
                return target.cond();
            }
            let linked = self.through_links(target, |link| link.is_own, &passed_on);
            self.logic.and(target.cond(), self.logic.or(own, linked))
        }
    }

    /// For each target, when `holds` of it or of one that it reaches by the links that `follows` picks.
    fn spread(&self, follows: fn(&Entry) -> bool, holds: impl Fn(&Target) -> Cond) -> Vec<Cond> {
        let own: Vec<Cond> = self.targets.iter().map(holds).collect();
        let (mut conds, order) = (own.clone(), self.link_order());
        for _ in 0..if order.has_cycle { MAX_TURNS } else { 1 } {
            for target in order.libraries_first.iter().map(|&id| self.target(id)) {
                if !self.logic.implies(target.cond(), conds[target.id.0]) {
                    conds[target.id.0] = self.logic.or(own[target.id.0], self.through_links(target, follows, &conds));
                }
            }
        }
        conds
    }

    fn through_links(&self, target: &Target, follows: fn(&Entry) -> bool, conds: &[Cond]) -> Cond {
        self.logic.any(self.links(target).filter(|link| follows(link)).map(|link| {
            let libraries = self.targets_named(&link.word.text).iter().map(|library| conds[library.0]);
            self.logic.and(link.word.cond, self.logic.any(libraries))
        }))
    }
}
