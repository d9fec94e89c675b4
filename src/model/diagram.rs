//! The nodes that conditions are made of, and the operations on them. `logic` is what the rest of the crate uses.

use std::hash::BuildHasher;
use std::ops::Not;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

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

    fn place(self) -> usize {
        (self.0 >> 1) as usize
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
/// How many nodes the evaluation may make, and then the rules. Past that only the cheapest conjunctions are computed.
pub const HUGE_NODES: usize = 500_000;
const HUGE_STEP_BUDGET: u32 = 24;

/// The bounds on the slots of a `Recent`. It grows with the diagram, and stays small enough for the processor's cache.
const SLOTS: (usize, usize) = (1 << 8, 1 << 16);

/// How far from its newest part a node's bucket may lie.
const BUCKET_SPREAD: usize = 1 << 9;
const BUCKET_SIZE: usize = 4;
/// The same for the slot of a result.
const SLOT_SPREAD: usize = 1 << 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    /// Counts from 1. Newer atoms are nearer the root, so that entering an `if()` costs one node.
    pub atom: u32,
    pub low: Cond,
    pub high: Cond,
}

impl Node {
    /// Most nodes are made of recent ones. With their buckets side by side, a lookup stays in the processor's cache,
    /// and the table grows at its end without moving anything.
    fn bucket(self, atom_place: usize) -> usize {
        let (older, newer) = (self.low.min(self.high), self.low.max(self.high));
        let spread = FxBuildHasher.hash_one((self.atom, older)) as usize % BUCKET_SPREAD;
        newer.place().max(atom_place) + spread
    }
}

/// A node, with what is known of all below it.
#[derive(Clone, Copy)]
struct Record {
    node: Node,
    /// The place of the one before it in its bucket, or 0.
    next: u32,
    /// The last `Diagram::visit` that has counted it.
    visit: u32,
    /// At least the number of nodes on options and unknowns.
    weight: u16,
    /// A bit for each `AtomKind`.
    kinds: u8,
}

/// The latest results of an operation on two conditions. A new one takes the slot of an old one.
struct Recent(Vec<[Cond; 3]>);

impl Recent {
    fn new(slots: usize) -> Recent {
        // No operation on a plain truth comes this far.
        Recent(vec![[Cond::TRUE; 3]; slots])
    }

    fn slot(&mut self, a: Cond, b: Cond) -> &mut [Cond; 3] {
        // As with `Node::bucket`, the results on recent conditions lie side by side.
        let place = (2 * b.place() + FxBuildHasher.hash_one((a, b)) as usize % SLOT_SPREAD) & (self.0.len() - 1);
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
    /// For each atom, the place of its first node.
    atom_places: Vec<u32>,
    records: Vec<Record>,
    /// For each `Node::bucket`, the place of the last record in it, or 0.
    buckets: Vec<u32>,
    /// The places of the nodes whose buckets were full.
    overflow: FxHashMap<Node, u32>,
    conjunctions: Recent,
    overlaps: Recent,

    visit: u32,
    steps_left: u32,
    /// The nodes that no longer count toward `HUGE_NODES`.
    settled: usize,
}

impl Default for Diagram {
    fn default() -> Diagram {
        let node = Node { atom: 0, low: Cond::TRUE, high: Cond::TRUE };
        Diagram {
            atoms: Vec::new(),
            atom_places: Vec::new(),
            records: vec![Record { node, next: 0, visit: 0, weight: 0, kinds: 0 }],
            buckets: vec![0; BUCKET_SPREAD + 2],
            overflow: FxHashMap::default(),
            conjunctions: Recent::new(SLOTS.0),
            overlaps: Recent::new(SLOTS.0),

            visit: 0,
            steps_left: 0,
            settled: 0,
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
        if slots < self.records.len() && slots < SLOTS.1 {
            (self.conjunctions, self.overlaps) = (Recent::new(slots * 4), Recent::new(slots * 4));
        }
        self
    }

    pub fn add_atom(&mut self, atom: Atom) -> Cond {
        self.atoms.push(atom);
        self.atom_places.push(self.records.len() as u32);
        self.node(self.atoms.len() as u32, Cond::FALSE, Cond::TRUE)
    }

    fn node(&mut self, atom: u32, low: Cond, high: Cond) -> Cond {
        if low == high {
            return low;
        }
        // The high edge is never negated, which keeps one form for each condition.
        let node = Node { atom, low: low.flipped_like(high), high: high.flipped_like(high) };
        let bucket = node.bucket(self.atom_places[atom as usize - 1] as usize);
        let (mut place, new) = (self.buckets[bucket], self.records.len() as u32);
        for _ in 0..BUCKET_SIZE {
            if place == 0 {
                let next = std::mem::replace(&mut self.buckets[bucket], new);
                self.add_record(node, next);
                return Cond(new << 1).flipped_like(high);
            }
            if self.records[place as usize].node == node {
                return Cond(place << 1).flipped_like(high);
            }
            place = self.records[place as usize].next;
        }
        let place = *self.overflow.entry(node).or_insert(new);
        if place == new {
            self.add_record(node, 0);
        }
        Cond(place << 1).flipped_like(high)
    }

    fn add_record(&mut self, node: Node, next: u32) {
        let (kind, low, high) =
            (self.atoms[node.atom as usize - 1].kind, self.record(node.low), self.record(node.high));
        // The machine's atoms are the oldest, so nothing else lies below one.
        let counts = kind != AtomKind::Machine;
        let weight = if counts { low.weight.saturating_add(high.weight).saturating_add(1) } else { 0 };
        self.records.push(Record { node, next, visit: 0, weight, kinds: low.kinds | high.kinds | kind.bit() });
        self.buckets.push(0);
    }

    fn record(&self, cond: Cond) -> &Record {
        &self.records[cond.place()]
    }

    pub fn top(&self, cond: Cond) -> Node {
        let node = self.record(cond).node;
        Node { atom: node.atom, low: node.low.flipped_like(cond), high: node.high.flipped_like(cond) }
    }

    /// The atom of each node.
    pub fn atoms_of(&self, cond: Cond) -> Vec<u32> {
        let (mut pending, mut seen, mut atoms) = (vec![cond], FxHashSet::default(), Vec::new());
        while let Some(cond) = pending.pop() {
            if let Node { atom: atom @ 1.., low, high } = self.top(cond)
                && seen.insert(cond.place())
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

    /// The conjunction, if it has just been computed. `a` is the lesser.
    pub fn recent_and(&mut self, a: Cond, b: Cond) -> Option<Cond> {
        self.conjunctions.get(a, b)
    }

    pub fn and(&mut self, a: Cond, b: Cond) -> Option<Cond> {
        if let Some(plain) = plain_and(a, b) {
            return Some(plain);
        }
        let (a, b) = (a.min(b), a.max(b));
        if let Some(known) = self.recent_and(a, b) {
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
        self.records.len() - self.settled > HUGE_NODES
    }

    pub fn renew_allowance(&mut self) {
        if !self.is_huge() {
            self.settled = self.records.len();
        }
    }

    fn scaled(&self, bound: usize) -> usize {
        bound >> (self.records.len() / NODES_PER_HALVING).min(MAX_HALVINGS)
    }

    pub fn is_within(&mut self, conds: impl Iterator<Item = Cond> + Clone, nodes: usize) -> bool {
        let allowed = self.scaled(nodes).max(STAND_IN_NODES);
        if conds.clone().map(|cond| usize::from(self.record(cond).weight)).sum::<usize>() <= allowed {
            return true;
        }
        self.visit += 1;
        let mut left = allowed;
        conds.into_iter().all(|cond| {
            let fits = self.count_off(cond, &mut left);
            // The sum of the weights below counts shared nodes twice, so this is often far closer.
            let weight = &mut self.records[cond.place()].weight;
            *weight = if fits { (*weight).min((allowed - left) as u16) } else { *weight };
            fits
        })
    }

    /// Takes the nodes that this visit has not met from `left`. False if there are more.
    fn count_off(&mut self, cond: Cond, left: &mut usize) -> bool {
        let record = &mut self.records[cond.place()];
        if record.weight == 0 || std::mem::replace(&mut record.visit, self.visit) == self.visit {
            return true;
        }
        let Node { low, high, .. } = record.node;
        left.checked_sub(1).map(|rest| *left = rest).is_some()
            && self.count_off(low, left)
            && self.count_off(high, left)
    }

    /// `fate` is asked only about the atoms of `kinds`. The others are kept.
    pub fn rewrite(
        &mut self,
        cond: Cond,
        kinds: u8,
        fate: &impl Fn(&Atom) -> Fate,
        done: &mut FxHashMap<Cond, Cond>,
    ) -> Option<Cond> {
        if self.record(cond).kinds & kinds == 0 {
            return Some(cond);
        }
        if let Some(&known) = done.get(&cond) {
            return Some(known);
        }
        let Node { atom, low, high } = self.top(cond);
        let subject = &self.atoms[atom as usize - 1];
        let result = match if subject.kind.bit() & kinds == 0 { Fate::Keep } else { fate(subject) } {
            Fate::Set(truth) => self.rewrite(if truth { high } else { low }, kinds, fate, done)?,
            Fate::Keep => {
                let (low, high) = (self.rewrite(low, kinds, fate, done)?, self.rewrite(high, kinds, fate, done)?);
                self.node(atom, low, high)
            }
            Fate::Forget => match self.rewrite(low, kinds, fate, done)? {
                Cond::TRUE => Cond::TRUE,
                low => {
                    let high = self.rewrite(high, kinds, fate, done)?;
                    !self.and(!low, !high)?
                }
            },
        };
        done.insert(cond, result);
        Some(result)
    }

    /// Roughly the memory in use.
    pub fn bytes(&self) -> usize {
        self.records.len() * 48
    }
}
