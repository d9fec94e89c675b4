//! Conditions, as binary decision diagrams: equal conditions are equal numbers, and no combination is ever listed.

use std::cell::RefCell;
use std::ops::Not;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

/// A node's index, with the lowest bit set for its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cond(u32);

impl Cond {
    pub const TRUE: Cond = Cond(0);
    pub const FALSE: Cond = Cond(1);

    pub fn is_true(self) -> bool {
        self == Cond::TRUE
    }

    pub fn is_false(self) -> bool {
        self == Cond::FALSE
    }

    fn flipped_like(self, other: Cond) -> Cond {
        Cond(self.0 ^ (other.0 & 1))
    }
}

impl Not for Cond {
    type Output = Cond;

    fn not(self) -> Cond {
        Cond(self.0 ^ 1)
    }
}

impl From<bool> for Cond {
    fn from(truth: bool) -> Cond {
        if truth { Cond::TRUE } else { Cond::FALSE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomKind {
    /// Something that the user may do. By default they have not.
    Choice,
    /// The platform, the toolkit or the build type: every value is somebody's.
    Machine,
    /// A test that we cannot decide.
    Unknown,
}

/// A fact that is true or false on its own.
#[derive(Clone, Debug)]
pub struct Atom {
    pub kind: AtomKind,
    pub subject: SmolStr,
    /// What is said of the subject when the atom holds; empty for nothing worth saying.
    pub predicate: SmolStr,
}

/// What `Logic::rewrite` does with an atom.
pub enum Fate {
    Keep,
    Set(bool),
    /// Either value will do.
    Forget,
}

/// The work allowed for one operation. Past it, its operands are blurred.
const STEP_BUDGET: u32 = 1000;

/// How many nodes on options and unknowns a condition may have before `Logic::bounded` blurs it.
const MAX_NODES: usize = 16;
/// As many as the smallest stand-in has.
const STAND_IN_NODES: usize = 3;

/// In the rare project whose diagram still grows this large, every bound on nodes is halved, and then again.
const NODES_PER_HALVING: usize = 50_000;
const MAX_HALVINGS: usize = 5;

const MAX_REMEMBERED: usize = 400_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    /// Counts from 1. Newer atoms are nearer the root, so that entering an `if()` costs one node.
    atom: u32,
    low: Cond,
    high: Cond,
}

#[derive(Default)]
struct Diagram {
    atoms: Vec<Atom>,
    nodes: Vec<Node>,
    unique: FxHashMap<Node, Cond>,
    conjunctions: FxHashMap<(Cond, Cond), Cond>,
    overlaps: FxHashMap<(Cond, Cond), bool>,
    /// What each of `Logic::named_rewrite`'s names has made of conditions so far.
    rewrites: FxHashMap<&'static str, FxHashMap<Cond, Cond>>,
    /// What `Logic::bounded` has made of each condition.
    bounded: FxHashMap<Cond, Cond>,
    /// For each node, the last `visit` that has counted it.
    visits: Vec<u32>,
    visit: u32,
    steps_left: u32,
}

/// Clones share one diagram.
#[derive(Clone)]
pub struct Logic(Rc<RefCell<Diagram>>);

impl Default for Logic {
    fn default() -> Logic {
        let leaf = Node { atom: 0, low: Cond::TRUE, high: Cond::TRUE };
        // The smallest project fills the tables this far.
        let unique = FxHashMap::with_capacity_and_hasher(200, Default::default());
        let conjunctions = FxHashMap::with_capacity_and_hasher(400, Default::default());
        let diagram = Diagram { nodes: vec![leaf], unique, conjunctions, ..Diagram::default() };
        Logic(Rc::new(RefCell::new(diagram)))
    }
}

impl Diagram {
    fn node(&mut self, atom: u32, low: Cond, high: Cond) -> Cond {
        if low == high {
            return low;
        }
        // The high edge is never negated, which keeps one form for each condition.
        let node = Node { atom, low: low.flipped_like(high), high: high.flipped_like(high) };
        let stored = *self.unique.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Cond((self.nodes.len() as u32 - 1) << 1)
        });
        stored.flipped_like(high)
    }

    fn top(&self, cond: Cond) -> Node {
        let node = self.nodes[(cond.0 >> 1) as usize];
        Node { atom: node.atom, low: node.low.flipped_like(cond), high: node.high.flipped_like(cond) }
    }

    /// `high` where `atom` holds and `low` elsewhere. The atom must be newer than any in them.
    fn branch(&mut self, atom: Cond, low: Cond, high: Cond) -> Cond {
        self.node(self.top(atom).atom, low, high)
    }

    /// The newest atom of two conditions, and what each is where it fails and where it holds.
    fn split(&self, a: Cond, b: Cond) -> (u32, (Cond, Cond), (Cond, Cond)) {
        let (top_a, top_b) = (self.top(a), self.top(b));
        let atom = top_a.atom.max(top_b.atom);
        let halves = |cond, top: Node| if top.atom == atom { (top.low, top.high) } else { (cond, cond) };
        (atom, halves(a, top_a), halves(b, top_b))
    }

    /// Stops at the first way to meet both, and makes no nodes. If that is too costly to find, there may be one.
    fn overlap(&mut self, a: Cond, b: Cond) -> bool {
        if let Some(plain) = plain_and(a, b) {
            return !plain.is_false();
        }
        let key = (a.min(b), a.max(b));
        if let Some(&known) = self.overlaps.get(&key) {
            return known;
        }
        let Some(steps_left) = self.steps_left.checked_sub(1) else { return true };
        let is_asked = std::mem::replace(&mut self.steps_left, steps_left) == STEP_BUDGET;
        let (_, (low_a, high_a), (low_b, high_b)) = self.split(a, b);
        let overlaps = self.overlap(low_a, low_b) || self.overlap(high_a, high_b);
        // On the way to a yes, no pair is met twice.
        if is_asked || !overlaps {
            self.overlaps.insert(key, overlaps);
        }
        overlaps
    }

    fn and(&mut self, a: Cond, b: Cond) -> Option<Cond> {
        if let Some(plain) = plain_and(a, b) {
            return Some(plain);
        }
        let key = (a.min(b), a.max(b));
        if let Some(&known) = self.conjunctions.get(&key) {
            return Some(known);
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        let (atom, (low_a, high_a), (low_b, high_b)) = self.split(a, b);
        let (low, high) = (self.and(low_a, low_b)?, self.and(high_a, high_b)?);
        let result = self.node(atom, low, high);
        self.conjunctions.insert(key, result);
        Some(result)
    }

    fn scaled(&self, bound: usize) -> usize {
        bound >> (self.nodes.len() / NODES_PER_HALVING).min(MAX_HALVINGS)
    }

    fn is_within(&mut self, conds: impl Iterator<Item = Cond>, nodes: usize) -> bool {
        let mut nodes_left = self.scaled(nodes).max(STAND_IN_NODES);
        self.visits.resize(self.nodes.len(), 0);
        self.visit += 1;
        let mut pending: SmallVec<[Cond; 32]> = SmallVec::new();
        for cond in conds {
            pending.push(cond);
            while let Some(cond) = pending.pop() {
                let Node { atom, low, high } = self.top(cond);
                // The machine's atoms are the oldest, so nothing else lies below one.
                let counts = atom > 0 && self.atoms[atom as usize - 1].kind != AtomKind::Machine;
                if counts && std::mem::replace(&mut self.visits[(cond.0 >> 1) as usize], self.visit) != self.visit {
                    let Some(left) = nodes_left.checked_sub(1) else { return false };
                    nodes_left = left;
                    pending.extend([low, high]);
                }
            }
        }
        true
    }

    fn rewrite(&mut self, cond: Cond, fate: &dyn Fn(&Atom) -> Fate, done: &mut FxHashMap<Cond, Cond>) -> Option<Cond> {
        let Node { atom, low, high } = self.top(cond);
        if atom == 0 {
            return Some(cond);
        }
        if let Some(&known) = done.get(&cond) {
            return Some(known);
        }
        let result = match fate(&self.atoms[atom as usize - 1]) {
            Fate::Set(truth) => self.rewrite(if truth { high } else { low }, fate, done)?,
            other => {
                let (low, high) = (self.rewrite(low, fate, done)?, self.rewrite(high, fate, done)?);
                if matches!(other, Fate::Keep) { self.node(atom, low, high) } else { !self.and(!low, !high)? }
            }
        };
        done.insert(cond, result);
        Some(result)
    }
}

#[inline]
fn plain_and(a: Cond, b: Cond) -> Option<Cond> {
    match (a, b) {
        (Cond::TRUE, other) | (other, Cond::TRUE) => Some(other),
        (Cond::FALSE, _) | (_, Cond::FALSE) => Some(Cond::FALSE),
        _ if a == b => Some(a),
        _ => (a == !b).then_some(Cond::FALSE),
    }
}

impl Logic {
    pub fn atom(&self, kind: AtomKind, subject: impl Into<SmolStr>, predicate: impl Into<SmolStr>) -> Cond {
        let mut diagram = self.0.borrow_mut();
        diagram.atoms.push(Atom { kind, subject: subject.into(), predicate: predicate.into() });
        let atom = diagram.atoms.len() as u32;
        diagram.node(atom, Cond::FALSE, Cond::TRUE)
    }

    pub fn unknown(&self) -> Cond {
        self.atom(AtomKind::Unknown, "", "")
    }

    /// `None` if the result is too costly.
    pub fn try_and(&self, a: Cond, b: Cond) -> Option<Cond> {
        let mut diagram = self.0.borrow_mut();
        diagram.steps_left = STEP_BUDGET;
        if diagram.conjunctions.len() > MAX_REMEMBERED {
            diagram.conjunctions.clear();
        }
        diagram.and(a, b)
    }

    #[inline]
    pub fn and(&self, a: Cond, b: Cond) -> Cond {
        plain_and(a, b).or_else(|| self.try_and(a, b)).unwrap_or_else(|| self.blurred_and(a, b))
    }

    #[cold]
    fn blurred_and(&self, a: Cond, b: Cond) -> Cond {
        let both = self.try_and(self.bounded(a), self.bounded(b)).unwrap_or_else(|| self.unknown());
        self.0.borrow_mut().conjunctions.insert((a.min(b), a.max(b)), both);
        both
    }

    /// Whether the conditions together have at most so many nodes on options and unknowns.
    pub fn is_within(&self, conds: impl IntoIterator<Item = Cond>, nodes: usize) -> bool {
        self.0.borrow_mut().is_within(conds.into_iter(), nodes)
    }

    /// `cond`, or a small stand-in for it if it is large. Without this, tests on the results of earlier tests, as in a
    /// search for one of many libraries, would grow without end.
    ///
    /// The stand-in first forgets how the unknowns bear on it, then how the options do. It keeps what the machine and
    /// the defaults decide.
    pub fn bounded(&self, cond: Cond) -> Cond {
        let regular = cond.flipped_like(cond);
        if let Some(known) = self.0.borrow().bounded.get(&regular) {
            return known.flipped_like(cond);
        }
        let is_small = |cond| self.is_within([cond], MAX_NODES);
        if is_small(cond) {
            return cond;
        }
        // Between where it surely holds and where it may, a new atom decides.
        let between = |cond: Cond, atom: Cond, forgets: fn(AtomKind) -> bool| {
            let may = |cond| self.rewrite(cond, |it| if forgets(it.kind) { Fate::Forget } else { Fate::Keep });
            let (surely, perhaps) = (!may(!cond), may(cond));
            self.0.borrow_mut().branch(atom, surely, perhaps)
        };
        let mut blurred = between(regular, self.unknown(), |kind| kind == AtomKind::Unknown);
        if !is_small(blurred) {
            let beyond_machine = |kind| kind != AtomKind::Machine;
            let unknown = self.unknown();
            let by_default = between(self.by_default(regular), unknown, beyond_machine);
            let otherwise = between(regular, unknown, beyond_machine);
            let has_options = self.atom(AtomKind::Choice, "", "");
            blurred = self.0.borrow_mut().branch(has_options, by_default, otherwise);
        }
        self.0.borrow_mut().bounded.insert(regular, blurred);
        blurred.flipped_like(cond)
    }

    #[inline]
    pub fn or(&self, a: Cond, b: Cond) -> Cond {
        !self.and(!a, !b)
    }

    pub fn all(&self, conds: impl IntoIterator<Item = Cond>) -> Cond {
        conds.into_iter().fold(Cond::TRUE, |all, cond| self.and(all, cond))
    }

    pub fn any(&self, conds: impl IntoIterator<Item = Cond>) -> Cond {
        conds.into_iter().fold(Cond::FALSE, |any, cond| self.or(any, cond))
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
        let mut diagram = self.0.borrow_mut();
        if diagram.overlaps.len() > MAX_REMEMBERED {
            diagram.overlaps.clear();
        }
        diagram.steps_left = STEP_BUDGET;
        diagram.overlap(a, b)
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

    pub fn rewrite(&self, cond: Cond, fate: impl Fn(&Atom) -> Fate) -> Cond {
        let mut diagram = self.0.borrow_mut();
        diagram.steps_left = STEP_BUDGET;
        diagram.rewrite(cond, &fate, &mut FxHashMap::default()).unwrap_or(Cond::TRUE)
    }

    /// As `rewrite`, for a `fate` that is always the same under its name. The results are kept.
    pub fn named_rewrite(&self, name: &'static str, cond: Cond, fate: impl Fn(&Atom) -> Fate) -> Cond {
        let mut diagram = self.0.borrow_mut();
        let mut done = std::mem::take(diagram.rewrites.entry(name).or_default());
        diagram.steps_left = STEP_BUDGET;
        let result = diagram.rewrite(cond, &fate, &mut done);
        diagram.rewrites.insert(name, done);
        result.unwrap_or(Cond::TRUE)
    }

    /// What is left of `cond` when the user has chosen nothing.
    pub fn by_default(&self, cond: Cond) -> Cond {
        self.named_rewrite("by default", cond, |atom| {
            if atom.kind == AtomKind::Choice { Fate::Set(false) } else { Fate::Keep }
        })
    }

    /// Where `cond` may hold, for some outcome of the tests that we cannot decide.
    pub fn perhaps(&self, cond: Cond) -> Cond {
        self.named_rewrite(
            "perhaps",
            cond,
            |atom| if atom.kind == AtomKind::Unknown { Fate::Forget } else { Fate::Keep },
        )
    }

    /// The atoms that are true in one way to meet `cond`, with few of them true.
    pub fn witness(&self, mut cond: Cond) -> Vec<Atom> {
        let diagram = self.0.borrow();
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
        let subjects = RefCell::new(Vec::new());
        self.rewrite(cond, |atom| {
            subjects.borrow_mut().push(atom.subject.clone());
            Fate::Keep
        });
        subjects.into_inner()
    }

    /// Roughly the memory in use.
    pub fn bytes(&self) -> usize {
        let diagram = self.0.borrow();
        diagram.nodes.len() * 48 + diagram.conjunctions.len() * 24
    }
}
