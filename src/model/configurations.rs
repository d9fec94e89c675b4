//! Which configurations a finding can be about, and how one is put into words.

use super::*;

/// Every question on a condition is joined with `Model::configures`, which must therefore stay small.
const MAX_CONFIGURES_NODES: usize = 128;

impl Model<'_> {
    /// When the project does not stop itself with an error.
    pub fn configures(&self) -> Cond {
        *self.memo.configures.get_or_init(|| {
            self.failures.iter().fold(Cond::TRUE, |so_far, &failure| {
                // A project that refuses its own defaults expects some option; we cannot tell which value.
                let narrowed = self.logic.try_and(so_far, !failure);
                let is_useful = |cond| {
                    self.logic.is_within([cond], MAX_CONFIGURES_NODES) && !self.logic.by_default(cond).is_false()
                };
                narrowed.filter(|&cond| is_useful(cond)).unwrap_or(so_far)
            })
        })
    }

    /// When the project configures, on a machine that findings are about.
    fn of_interest(&self) -> Cond {
        *self.memo.of_interest.get_or_init(|| {
            let machines = self.machine.of_interest(&self.logic);
            Some(self.logic.and(machines, self.configures())).filter(|cond| !cond.is_false()).unwrap_or(machines)
        })
    }

    /// The part of `cond` that findings are about.
    pub fn relevant(&self, cond: Cond) -> Cond {
        if cond.is_false() { cond } else { self.logic.try_and(cond, self.of_interest()).unwrap_or(Cond::FALSE) }
    }

    pub fn can_hold(&self, cond: Cond) -> bool {
        !cond.is_false() && self.logic.overlap(cond, self.of_interest())
    }

    pub fn holds_by_default(&self, cond: Cond) -> bool {
        let by_default = self.logic.by_default(cond);
        !by_default.is_false() && self.logic.overlap(by_default, self.logic.by_default(self.of_interest()))
    }

    /// Where `cond` holds by default, or else with options, and whether it is the former. `None` if it cannot hold, or
    /// only seems to because it is blurred.
    pub fn plainest(&self, cond: Cond) -> Option<(Cond, bool)> {
        let relevant = self.relevant(cond);
        let seen = |view: fn(&Logic, Cond) -> Cond| {
            (!self.logic.is_unfounded(relevant, view)).then(|| view(&self.logic, relevant))
        };
        seen(Logic::by_default).map(|cond| (cond, true)).or_else(|| Some((seen(Logic::with_options)?, false)))
    }

    /// Whether `b` holds in every successful configuration in which `a` does, with any toolkit.
    pub fn entails(&self, a: Cond, b: Cond) -> bool {
        let otherwise = self.logic.and(a, !b);
        otherwise.is_false() || !self.logic.overlap(otherwise, self.configures())
    }

    /// When something is `needed` and surely not `provided`. A test that we cannot decide counts in its favour.
    pub fn lacking(&self, needed: Cond, provided: Cond) -> Cond {
        self.logic.and(needed, !self.logic.perhaps(self.logic.and(needed, provided)))
    }

    /// As `lacking`, for what a build cannot do without. A project that provides it at all need not do so for every
    /// variable that a user could set, but only for the options that it declares. Nobody sets a search's result.
    pub fn unmet(&self, needed: Cond, provided: Cond) -> Cond {
        let cond = self.lacking(needed, provided);
        if cond.is_false() || self.holds_by_default(cond) {
            return cond;
        }
        let is_ever_provided = self.logic.overlap(needed, provided);
        let is_far_fetched = |atom: &Atom| {
            let is_declared = matches!(&*atom.predicate, "is on" | "is off");
            !is_declared && (is_ever_provided || atom.subject.ends_with("_FOUND"))
        };
        let likely = self
            .logic
            .rewrite(cond, AtomKind::Choice, |atom| if is_far_fetched(atom) { Fate::Set(false) } else { Fate::Keep });
        self.logic.and(cond, likely)
    }

    /// "when `USE_CDP` is on", or nothing if `cond` holds for everyone.
    pub fn describe(&self, cond: Cond) -> String {
        let Some((plainest, _)) = self.plainest(cond) else { return String::new() };
        // What it takes to configure the project at all is no part of this fault.
        let own = self.logic.subjects(cond);
        let is_telling = |atom: &Atom| !atom.predicate.is_empty() && own.contains(&atom.subject);
        let atoms = self.logic.witness(plainest).into_iter().filter(is_telling);
        // That the project configures at all goes without saying.
        let implied = self.logic.witness(self.logic.by_default(self.configures()));
        let is_news =
            |atom: &Atom| implied.iter().all(|it| (&it.subject, &it.predicate) != (&atom.subject, &atom.predicate));
        let mut facts: Vec<Atom> = atoms.filter(is_news).collect();
        // "is set" says nothing beside a more exact fact about the same variable.
        facts.reverse();
        facts.dedup_by(|a, b| a.subject == b.subject);
        let facts: Vec<String> =
            facts.iter().rev().take(3).map(|atom| format!("`{}` {}", atom.subject, atom.predicate)).collect();
        let mut parts = self.machine.describe(&self.logic, plainest);
        parts.extend((!facts.is_empty()).then(|| format!("when {}", facts.join(" and "))));
        parts.join(" ")
    }
}
