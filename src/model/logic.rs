//! Conditions, as binary decision diagrams: equal conditions are equal numbers, and no combination is ever listed.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::diagram::{Cond, Diagram, Node, plain_and};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomKind {
    /// Something that the user may do. By default they have not.
    Choice,
    /// The platform, the toolkit or the build type: every value is somebody's.
    Machine,
    /// A test that we cannot decide.
    Unknown,
}

impl AtomKind {
    pub(super) fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// A fact that is true or false on its own.
#[derive(Clone, Debug)]
pub struct Atom {
    pub kind: AtomKind,
    pub subject: SmolStr,
    /// What is said of the subject when the atom holds; empty for nothing worth saying.
    pub predicate: SmolStr,
}

impl Atom {
    /// These start the predicates of a test that a version or a number is less than another, and is that other.
    pub const IS_BELOW: &str = "is below";
    pub const IS_EXACTLY: &str = "is exactly";

    pub fn is_upper_bound(&self) -> bool {
        [Atom::IS_BELOW, Atom::IS_EXACTLY].iter().any(|start| self.predicate.starts_with(start))
    }
}

/// What `Logic::rewrite` does with an atom.
pub enum Fate {
    Keep,
    Set(bool),
    /// Either value will do.
    Forget,
}

/// For the values and conditions of one project.
pub const MAX_TOTAL_BYTES: usize = 256 << 20;

/// How many nodes on options and unknowns a condition may have before `Logic::bounded` blurs it.
const MAX_NODES: usize = 16;
/// How many stand-ins `Logic::is_unfounded` looks behind.
const MAX_MEANINGS: usize = 8;

#[derive(Default)]
struct Shared {
    diagram: RefCell<Diagram>,
    /// What each of `Logic::named_rewrite`'s names has made of conditions so far.
    rewrites: RefCell<FxHashMap<&'static str, FxHashMap<Cond, Cond>>>,
    /// What `Logic::bounded` has made of each condition.
    bounded: RefCell<FxHashMap<Cond, Cond>>,
    /// By its atom, each stand-in and the condition that it stands for, if that was ever computed.
    meanings: RefCell<FxHashMap<u32, Option<(Cond, Cond)>>>,
    /// The stand-ins for conjunctions that were too costly.
    blurred: RefCell<FxHashMap<(Cond, Cond), Cond>>,
}

/// Clones share one diagram.
#[derive(Clone, Default)]
pub struct Logic(Rc<Shared>);

impl Logic {
    fn diagram(&self) -> RefMut<'_, Diagram> {
        self.0.diagram.borrow_mut()
    }

    pub fn atom(&self, kind: AtomKind, subject: impl Into<SmolStr>, predicate: impl Into<SmolStr>) -> Cond {
        self.diagram().add_atom(Atom { kind, subject: subject.into(), predicate: predicate.into() })
    }

    pub fn unknown(&self) -> Cond {
        self.atom(AtomKind::Unknown, "", "")
    }

    /// `None` if the result is too costly.
    pub fn try_and(&self, a: Cond, b: Cond) -> Option<Cond> {
        self.diagram().with_budget().and(a, b)
    }

    #[inline]
    pub fn and(&self, a: Cond, b: Cond) -> Cond {
        plain_and(a, b).unwrap_or_else(|| self.costly_and(a.min(b), a.max(b)))
    }

    fn costly_and(&self, a: Cond, b: Cond) -> Cond {
        if let Some(known) = self.diagram().recent_and(a, b) {
            return known;
        }
        if self.is_exhausted() {
            return Cond::FALSE;
        }
        let known = self.0.blurred.borrow().get(&(a, b)).copied();
        known.or_else(|| self.diagram().with_scaled_budget().and(a, b)).unwrap_or_else(|| {
            let both = (!self.is_huge()).then(|| self.try_and(self.bounded(a), self.bounded(b))).flatten();
            let both = both.unwrap_or_else(|| self.meaningless());
            self.0.blurred.borrow_mut().insert((a, b), both);
            both
        })
    }

    /// A stand-in for what could not be computed.
    fn meaningless(&self) -> Cond {
        let unknown = self.unknown();
        self.0.meanings.borrow_mut().insert(self.diagram().top(unknown).atom, None);
        unknown
    }

    /// Whether the conditions together have at most so many nodes on options and unknowns.
    pub fn is_within(&self, conds: impl IntoIterator<Item = Cond, IntoIter: Clone>, nodes: usize) -> bool {
        self.diagram().is_within(conds.into_iter(), nodes)
    }

    /// `cond`, or a small stand-in for it if it is large. Without this, tests on the results of earlier tests, as in a
    /// search for one of many libraries, would grow without end.
    ///
    /// The stand-in first forgets how the unknowns bear on it, then how the options do. It keeps what the machine and
    /// the defaults decide.
    pub fn bounded(&self, cond: Cond) -> Cond {
        if self.is_within([cond], MAX_NODES) { cond } else { self.stand_in(cond.flipped_like(cond)).flipped_like(cond) }
    }

    fn stand_in(&self, regular: Cond) -> Cond {
        if let Some(&known) = self.0.bounded.borrow().get(&regular) {
            return known;
        }
        // Between where it surely holds and where it may, a new atom decides.
        let between = |cond: Cond, atom: Cond, may: fn(&Logic, Cond) -> Cond| {
            let (surely, perhaps) = (!may(self, !cond), may(self, cond));
            self.diagram().branch(atom, surely, perhaps)
        };
        let mut unknown = self.unknown();
        let mut blurred = between(regular, unknown, Logic::perhaps);
        if !self.is_within([blurred], MAX_NODES) {
            unknown = self.unknown();
            let by_default = between(self.by_default(regular), unknown, Logic::machines_of);
            let otherwise = between(regular, unknown, Logic::machines_of);
            let has_options = self.atom(AtomKind::Choice, "", "");
            blurred = self.diagram().branch(has_options, by_default, otherwise);
        }
        self.0.bounded.borrow_mut().insert(regular, blurred);
        self.0.meanings.borrow_mut().insert(self.diagram().top(unknown).atom, Some((blurred, regular)));
        blurred
    }

    pub fn is_blurred(&self, cond: Cond) -> bool {
        let meanings = self.0.meanings.borrow();
        !meanings.is_empty() && self.diagram().atoms_of(cond).iter().any(|atom| meanings.contains_key(atom))
    }

    /// Whether `cond` holds only where a stand-in differs from what it stands for, or rests on one without a meaning.
    /// `view` is `by_default` or `with_options`, since a stand-in treats those two cases apart.
    pub fn is_unfounded(&self, cond: Cond, view: fn(&Logic, Cond) -> Cond) -> bool {
        let meanings = self.0.meanings.borrow();
        let (mut cond, mut below) = (view(self, cond), u32::MAX);
        for _ in 0..MAX_MEANINGS.min(meanings.len()) {
            // A meaning has only atoms that are older than its stand-in.
            let atoms = self.diagram().atoms_of(cond);
            let Some(newest) = atoms.into_iter().filter(|it| *it < below && meanings.contains_key(it)).max() else {
                break;
            };
            let Some((blurred, exact)) = meanings[&newest] else { return true };
            let (blurred, exact) = (view(self, blurred), view(self, exact));
            let both = |a, b| self.try_and(self.try_and(cond, a)?, b);
            let agreeing = || Some(!self.try_and(!both(blurred, exact)?, !both(!blurred, !exact)?)?);
            (cond, below) = (agreeing().unwrap_or(cond), newest);
        }
        cond.is_false()
    }

    #[inline]
    pub fn or(&self, a: Cond, b: Cond) -> Cond {
        !self.and(!a, !b)
    }

    pub fn all(&self, conds: impl IntoIterator<Item = Cond>) -> Cond {
        conds.into_iter().fold(Cond::TRUE, |all, cond| self.and(all, cond))
    }

    pub fn any(&self, conds: impl IntoIterator<Item = Cond>) -> Cond {
        let add = |any, cond| Some(self.or(any, cond)).filter(|any| !any.is_true());
        conds.into_iter().try_fold(Cond::FALSE, add).unwrap_or(Cond::TRUE)
    }

    pub fn choose(&self, test: Cond, then: Cond, otherwise: Cond) -> Cond {
        self.or(self.and(test, then), self.and(!test, otherwise))
    }

    #[inline]
    pub fn implies(&self, a: Cond, b: Cond) -> bool {
        !self.overlap(a, !b)
    }

    #[inline]
    pub fn overlap(&self, a: Cond, b: Cond) -> bool {
        plain_and(a, b).map_or_else(|| self.search_for_overlap(a, b), |both| !both.is_false())
    }

    fn search_for_overlap(&self, a: Cond, b: Cond) -> bool {
        self.diagram().with_budget().overlap(a, b)
    }

    /// `cond` for one who knows that `given` holds: plainly true or false, if that decides it.
    #[inline]
    pub fn given(&self, given: Cond, cond: Cond) -> Cond {
        match () {
            _ if !self.overlap(given, cond) => Cond::FALSE,
            _ if self.implies(given, cond) => Cond::TRUE,
            _ => cond,
        }
    }

    /// `cond` after `fate` has decided on each of its atoms of one kind.
    pub fn rewrite(&self, cond: Cond, kind: AtomKind, fate: impl Fn(&Atom) -> Fate) -> Cond {
        self.diagram().with_budget().rewrite(cond, kind.bit(), &fate, &mut FxHashMap::default()).unwrap_or(Cond::TRUE)
    }

    /// As `rewrite`, for a `fate` that is always the same under its name. The results are kept.
    pub fn named_rewrite(
        &self,
        name: &'static str,
        cond: Cond,
        kinds: &[AtomKind],
        fate: impl Fn(&Atom) -> Fate,
    ) -> Cond {
        let (mut rewrites, kinds) = (self.0.rewrites.borrow_mut(), kinds.iter().map(|kind| kind.bit()).sum());
        self.diagram()
            .with_budget()
            .rewrite(cond, kinds, &fate, rewrites.entry(name).or_default())
            .unwrap_or(Cond::TRUE)
    }

    /// What is left of `cond` when the user has chosen nothing.
    pub fn by_default(&self, cond: Cond) -> Cond {
        self.named_rewrite("by default", cond, &[AtomKind::Choice], |_| Fate::Set(false))
    }

    /// What is left of `cond` when the user has chosen something, so that no stand-in goes by the defaults.
    pub fn with_options(&self, cond: Cond) -> Cond {
        let fate = |atom: &Atom| if atom.subject.is_empty() { Fate::Set(true) } else { Fate::Keep };
        self.named_rewrite("with options", cond, &[AtomKind::Choice], fate)
    }

    /// Where `cond` may hold, for some outcome of the tests that we cannot decide.
    pub fn perhaps(&self, cond: Cond) -> Cond {
        self.named_rewrite("perhaps", cond, &[AtomKind::Unknown], |_| Fate::Forget)
    }

    /// The machines on which `cond` may hold, with some options too.
    fn machines_of(&self, cond: Cond) -> Cond {
        self.named_rewrite("machines", cond, &[AtomKind::Choice, AtomKind::Unknown], |_| Fate::Forget)
    }

    /// The atoms that are true in one way to meet `cond`, with few of them true.
    pub fn witness(&self, mut cond: Cond) -> Vec<Atom> {
        let diagram = self.diagram();
        let mut true_atoms = Vec::new();
        while let Node { atom: atom @ 1.., low, high } = diagram.top(cond) {
            true_atoms.extend(low.is_false().then(|| diagram.atoms[atom as usize - 1].clone()));
            cond = if low.is_false() { high } else { low };
        }
        true_atoms.reverse();
        true_atoms
    }

    /// The subjects of the atoms that `cond` depends on.
    pub fn subjects(&self, cond: Cond) -> Vec<SmolStr> {
        let diagram = self.diagram();
        diagram.atoms_of(cond).into_iter().map(|atom| diagram.atoms[atom as usize - 1].subject.clone()).collect()
    }

    /// Little is still computed exactly. No further program is judged as a whole, and nothing is fixed.
    pub fn is_huge(&self) -> bool {
        self.diagram().is_huge()
    }

    /// Counts toward `is_huge` anew, unless that holds already.
    pub fn renew_allowance(&self) {
        self.diagram().renew_allowance();
    }

    /// Past this point results are wrong, and only serve to bring the work to an end. The project is refused.
    pub fn is_exhausted(&self) -> bool {
        self.bytes() > MAX_TOTAL_BYTES
    }

    /// Roughly the memory in use.
    pub fn bytes(&self) -> usize {
        self.diagram().bytes()
    }
}
