//! The nodes that conditions are made of, and the operations on them. `logic` is what the rest of the crate uses.

use std::hash::BuildHasher;
use std::ops::Not;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Atom, AtomKind, Fate};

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

    pub(super) fn flipped_like(self, other: Cond) -> Cond {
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

/// The work allowed for one operation. Past it, its operands are blurred.
const STEP_BUDGET: u32 = 1000;
const MIN_STEP_BUDGET: usize = 200;
/// As many nodes as the smallest stand-in has.
const STAND_IN_NODES: usize = 3;

/// In the rare project whose diagram grows this large, every bound on nodes is halved, and then again.
const NODES_PER_HALVING: usize = 20_000;
const MAX_HALVINGS: usize = 5;
/// Past this size only the cheapest conjunctions are computed.
const HUGE_NODES: usize = 500_000;
const HUGE_STEP_BUDGET: u32 = 24;

/// The bounds on the slots of a `Recent`. It grows with the diagram, and stays small enough for the processor's cache.
const SLOTS: (usize, usize) = (1 << 8, 1 << 16);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    /// Counts from 1. Newer atoms are nearer the root, so that entering an `if()` costs one node.
    pub atom: u32,
    pub low: Cond,
    pub high: Cond,
}

/// The latest results of an operation on two conditions. A new one takes the slot of an old one.
struct Recent(Vec<[Cond; 3]>);

impl Recent {
    fn new(slots: usize) -> Recent {
        // No operation on a plain truth comes this far.
        Recent(vec![[Cond::TRUE; 3]; slots])
    }

    fn slot(&mut self, a: Cond, b: Cond) -> &mut [Cond; 3] {
        let place = FxBuildHasher.hash_one((a, b)) as usize & (self.0.len() - 1);
        &mut self.0[place]
    }

    fn get(&mut self, a: Cond, b: Cond) -> Option<Cond> {
        let [first, second, result] = *self.slot(a, b);
        (first == a && second == b).then_some(result)
    }

    fn put(&mut self, a: Cond, b: Cond, result: Cond) {
        *self.slot(a, b) = [a, b, result];
    }
}

pub(super) struct Diagram {
    pub atoms: Vec<Atom>,
    nodes: Vec<Node>,
    /// For each node, at least the number of nodes on options and unknowns at and below it.
    weights: Vec<u16>,
    /// The places in `nodes`.
    unique: HashTable<u32>,
    conjunctions: Recent,
    overlaps: Recent,
    /// For each node, the last `visit` that has counted it.
    visits: Vec<u32>,
    visit: u32,
    steps_left: u32,
}

impl Default for Diagram {
    fn default() -> Diagram {
        Diagram {
            atoms: Vec::new(),
            nodes: vec![Node { atom: 0, low: Cond::TRUE, high: Cond::TRUE }],
            weights: vec![0],
            unique: HashTable::with_capacity(SLOTS.0),
            conjunctions: Recent::new(SLOTS.0),
            overlaps: Recent::new(SLOTS.0),
            visits: Vec::new(),
            visit: 0,
            steps_left: 0,
        }
    }
}

#[inline]
pub(super) fn plain_and(a: Cond, b: Cond) -> Option<Cond> {
    match (a, b) {
        (Cond::TRUE, other) | (other, Cond::TRUE) => Some(other),
        (Cond::FALSE, _) | (_, Cond::FALSE) => Some(Cond::FALSE),
        _ if a == b => Some(a),
        _ => (a == !b).then_some(Cond::FALSE),
    }
}

impl Diagram {
    /// Starts an operation.
    pub fn with_budget(&mut self) -> &mut Diagram {
        self.steps_left = STEP_BUDGET;
        let slots = self.conjunctions.0.len();
        if slots < self.nodes.len() && slots < SLOTS.1 {
            (self.conjunctions, self.overlaps) = (Recent::new(slots * 4), Recent::new(slots * 4));
        }
        self
    }

    pub fn add_atom(&mut self, atom: Atom) -> Cond {
        self.atoms.push(atom);
        self.node(self.atoms.len() as u32, Cond::FALSE, Cond::TRUE)
    }

    fn node(&mut self, atom: u32, low: Cond, high: Cond) -> Cond {
        if low == high {
            return low;
        }
        // The high edge is never negated, which keeps one form for each condition.
        let node = Node { atom, low: low.flipped_like(high), high: high.flipped_like(high) };
        let (nodes, next) = (&self.nodes, self.nodes.len() as u32);
        let rehash = |&place: &u32| FxBuildHasher.hash_one(nodes[place as usize]);
        let entry = self.unique.entry(FxBuildHasher.hash_one(node), |&place| nodes[place as usize] == node, rehash);
        let place = *entry.or_insert(next).get();
        if place == next {
            // The machine's atoms are the oldest, so nothing else lies below one.
            let counts = self.atoms[atom as usize - 1].kind != AtomKind::Machine;
            let weight = self.weight(low).saturating_add(self.weight(high)).saturating_add(1);
            self.weights.push(if counts { weight } else { 0 });
            self.nodes.push(node);
        }
        Cond(place << 1).flipped_like(high)
    }

    fn weight(&self, cond: Cond) -> u16 {
        self.weights[(cond.0 >> 1) as usize]
    }

    pub fn top(&self, cond: Cond) -> Node {
        let node = self.nodes[(cond.0 >> 1) as usize];
        Node { atom: node.atom, low: node.low.flipped_like(cond), high: node.high.flipped_like(cond) }
    }

    /// The atom of each node.
    pub fn atoms_of(&self, cond: Cond) -> Vec<u32> {
        let (mut pending, mut seen, mut atoms) = (vec![cond], FxHashSet::default(), Vec::new());
        while let Some(cond) = pending.pop() {
            if let Node { atom: atom @ 1.., low, high } = self.top(cond)
                && seen.insert(cond.0 >> 1)
            {
                atoms.push(atom);
                pending.extend([low, high]);
            }
        }
        atoms
    }

    /// `high` where `atom` holds and `low` elsewhere. The atom must be newer than any in them.
    pub fn branch(&mut self, atom: Cond, low: Cond, high: Cond) -> Cond {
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
    pub fn overlap(&mut self, a: Cond, b: Cond) -> bool {
        if let Some(plain) = plain_and(a, b) {
            return !plain.is_false();
        }
        let (a, b) = (a.min(b), a.max(b));
        if let Some(known) = self.overlaps.get(a, b) {
            return known.is_true();
        }
        let Some(steps_left) = self.steps_left.checked_sub(1) else { return true };
        let is_asked = std::mem::replace(&mut self.steps_left, steps_left) == STEP_BUDGET;
        let (_, (low_a, high_a), (low_b, high_b)) = self.split(a, b);
        let overlaps = self.overlap(low_a, low_b) || self.overlap(high_a, high_b);
        // On the way to a yes, no pair is met twice.
        if is_asked || !overlaps {
            self.overlaps.put(a, b, overlaps.into());
        }
        overlaps
    }

    pub fn and(&mut self, a: Cond, b: Cond) -> Option<Cond> {
        if let Some(plain) = plain_and(a, b) {
            return Some(plain);
        }
        let (a, b) = (a.min(b), a.max(b));
        if let Some(known) = self.conjunctions.get(a, b) {
            return Some(known);
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        let (atom, (low_a, high_a), (low_b, high_b)) = self.split(a, b);
        let (low, high) = (self.and(low_a, low_b)?, self.and(high_a, high_b)?);
        let result = self.node(atom, low, high);
        self.conjunctions.put(a, b, result);
        Some(result)
    }

    /// Starts a conjunction. In a large diagram most of the costly ones would be blurred afterwards anyway.
    pub fn with_scaled_budget(&mut self) -> &mut Diagram {
        let steps = self.scaled(STEP_BUDGET as usize * 2).clamp(MIN_STEP_BUDGET, STEP_BUDGET as usize);
        self.with_budget().steps_left = if self.is_huge() { HUGE_STEP_BUDGET } else { steps as u32 };
        self
    }

    pub fn is_huge(&self) -> bool {
        self.nodes.len() > HUGE_NODES
    }

    fn scaled(&self, bound: usize) -> usize {
        bound >> (self.nodes.len() / NODES_PER_HALVING).min(MAX_HALVINGS)
    }

    pub fn is_within(&mut self, conds: impl Iterator<Item = Cond> + Clone, nodes: usize) -> bool {
        let mut nodes_left = self.scaled(nodes).max(STAND_IN_NODES);
        if conds.clone().map(|cond| usize::from(self.weight(cond))).sum::<usize>() <= nodes_left {
            return true;
        }
        self.visits.resize(self.nodes.len(), 0);
        self.visit += 1;
        let mut pending: SmallVec<[Cond; 32]> = SmallVec::new();
        for cond in conds {
            pending.push(cond);
            while let Some(cond) = pending.pop() {
                let Node { low, high, .. } = self.top(cond);
                if self.weight(cond) > 0
                    && std::mem::replace(&mut self.visits[(cond.0 >> 1) as usize], self.visit) != self.visit
                {
                    let Some(left) = nodes_left.checked_sub(1) else { return false };
                    nodes_left = left;
                    pending.extend([low, high]);
                }
            }
        }
        true
    }

    pub fn rewrite(
        &mut self,
        cond: Cond,
        fate: &dyn Fn(&Atom) -> Fate,
        done: &mut FxHashMap<Cond, Cond>,
    ) -> Option<Cond> {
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

    /// Roughly the memory in use.
    pub fn bytes(&self) -> usize {
        self.nodes.len() * 48
    }
}
