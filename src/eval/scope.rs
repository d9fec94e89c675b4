//! Variables' values under conditions, and the scopes that hold them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::variables::bears_on_cuda;
use crate::model::{Cond, Logic, MAX_ALTERNATIVES, Piece, Unknown, Value, is_false_constant, is_true_constant};

/// A value whose conditions have more nodes than this is read as an unknown. Those that bear on CUDA are worth more.
const MAX_VALUE_NODES: usize = 128;
const MAX_CUDA_VALUE_NODES: usize = 2048;
/// The same for a value with conditions and more pieces than this, such as a list that every test adds itself to.
const MAX_CONDITIONAL_PIECES: usize = 1024;
/// A long list that is rebuilt under many conditions leaves a copy behind each time.
const MAX_OVERWRITTEN_PIECES: usize = 2048;
/// A switch has a piece for each place that sets it.
const MAX_SWITCH_PIECES: usize = 8;

#[derive(Clone, Debug)]
pub struct Binding {
    /// Empty where the variable is not defined.
    pub value: Value,
    pub defined: Cond,
    /// The value already holds what the cache or CMake gives where the variable itself is not set.
    pub is_complete: bool,
    /// How many conditional assignments have each left an alternative behind.
    overwrites: u8,
}

impl Binding {
    pub fn new(value: Value, defined: Cond) -> Binding {
        Binding { value, defined, is_complete: false, overwrites: 0 }
    }

    pub fn of(value: Value) -> Binding {
        Binding::new(value, Cond::TRUE)
    }

    pub fn unset() -> Binding {
        Binding::new(Value::default(), Cond::FALSE)
    }

    /// `value` where `cond` holds, and unset elsewhere.
    pub fn when(logic: &Logic, cond: Cond, value: Value) -> Binding {
        Binding::new(value.guarded(logic, cond), cond)
    }

    pub fn given(&self, logic: &Logic, cond: Cond) -> Binding {
        Binding { value: self.value.given(logic, cond), defined: logic.given(cond, self.defined), ..*self }
    }

    /// Whether its conditions are too intricate to go on computing with.
    pub fn is_tangled(&self, logic: &Logic, name: &str) -> bool {
        let conds = || self.value.pieces.iter().map(|piece| piece.cond).chain([self.defined]);
        let is_short = self.value.pieces.len() <= MAX_CONDITIONAL_PIECES;
        let fits = |nodes| logic.is_within(conds(), nodes);
        let matters = || bears_on_cuda(name) || self.value.pieces.iter().any(|piece| piece.text.ends_with(".cu"));
        !(conds().all(Cond::is_true)
            || (is_short && fits(MAX_VALUE_NODES))
            || (matters() && fits(MAX_CUDA_VALUE_NODES)))
    }

    /// An unknown in its place, unless it is a switch.
    pub fn blurred(&self, logic: &Logic, name: &str) -> Binding {
        let unknown = || Value::unknown(name, self.value.origin(), Unknown::Other);
        Binding::when(logic, logic.bounded(self.defined), self.blurred_switch(logic).unwrap_or_else(unknown))
    }

    /// A value that is either on or off, under a stand-in that keeps its default. As an unknown, it would bring the
    /// code behind every option into the default build.
    fn blurred_switch(&self, logic: &Logic) -> Option<Value> {
        let pieces = Some(&self.value.pieces).filter(|pieces| pieces.len() <= MAX_SWITCH_PIECES)?;
        let text_of = |test: fn(&str) -> bool| pieces.iter().map(|piece| &piece.text).find(|text| test(text));
        let (on, off) = (text_of(is_true_constant)?, text_of(is_false_constant)?);
        let is_whole =
            |piece: &Piece| piece.unknown().is_none() && !piece.starts_item && [on, off].contains(&&piece.text);
        let is_alone = |at: usize| pieces[..at].iter().all(|other| !logic.overlap(other.cond, pieces[at].cond));
        if !pieces.iter().all(is_whole)
            || !(0..pieces.len()).all(is_alone)
            || self.value.presence(logic) != self.defined
        {
            return None;
        }
        let is_on = logic.bounded(logic.any(pieces.iter().filter(|piece| piece.text == *on).map(|piece| piece.cond)));
        Some(Value::one_of([(on.clone(), is_on), (off.clone(), !is_on)], self.value.origin()))
    }

    /// Takes `other` where this one is not defined.
    pub fn fall_back_on(&mut self, logic: &Logic, other: Binding) {
        self.value.pieces.extend(other.value.guarded(logic, !self.defined).pieces);
        self.defined = logic.or(self.defined, other.defined);
    }

    /// Becomes `new` where `guard` holds.
    pub fn overwrite(&mut self, logic: &Logic, guard: Cond, name: &str, new: Binding) {
        if guard.is_true() {
            *self = new;
            return;
        }
        let is_bloated = self.overwrites > 1 && self.value.pieces.len() > MAX_OVERWRITTEN_PIECES;
        if usize::from(self.overwrites) > MAX_ALTERNATIVES || is_bloated || self.is_tangled(logic, name) {
            *self = Binding { is_complete: self.is_complete, ..self.blurred(logic, name) };
        }
        let replaced = merge(logic, guard, &mut self.value, new.value);
        self.overwrites += u8::from(replaced);
        self.defined = logic.choose(guard, new.defined, self.defined);
        self.is_complete &= new.defined.is_true();
    }
}

/// Makes `value` equal to `new` where `guard` holds. What both have stays one piece, so that a value which is rebuilt
/// from itself under many conditions does not double each time. Returns whether any of `new` had to be added.
fn merge(logic: &Logic, guard: Cond, value: &mut Value, new: Value) -> bool {
    let mut old = std::mem::take(&mut value.pieces);
    let is_alike = |old: &Piece, new: &Piece| {
        (old.origin, old.kind, &old.text) == (new.origin, new.kind, &new.text)
            && logic.and(guard, old.cond) == logic.and(guard, new.cond)
    };
    // Before the first piece there is nothing for a separator to follow.
    if let Some(first) = old.first_mut() {
        first.starts_item |= new.pieces.iter().any(|piece| piece.starts_item && is_alike(first, piece));
    }
    let is_same = |old: &Piece, new: &Piece| old.starts_item == new.starts_item && is_alike(old, new);
    let narrowed = |piece: Piece, to: Cond| {
        Some(Piece { cond: logic.and(to, piece.cond), ..piece }).filter(|piece| !piece.cond.is_false())
    };

    let (mut old_end, mut new_end) = (old.len(), new.pieces.len());
    while old_end > 0 && new_end > 0 {
        if is_same(&old[old_end - 1], &new.pieces[new_end - 1]) {
            new_end -= 1;
        } else if logic.overlap(guard, old[old_end - 1].cond) {
            break;
        }
        old_end -= 1;
    }
    let mut added = new.pieces.into_iter().take(new_end).peekable();
    let mut old = old.into_iter();
    let mut has_lost = false;
    for piece in old.by_ref().take(old_end) {
        if added.next_if(|new| is_same(&piece, new)).is_some() {
            value.pieces.push(piece);
        } else {
            has_lost = true;
            value.pieces.extend(narrowed(piece, !guard));
        }
    }
    let has_gained = added.peek().is_some();
    value.pieces.extend(added.filter_map(|piece| narrowed(piece, guard)));
    value.pieces.extend(old);
    has_gained && has_lost
}

struct Scope {
    /// The scope exists only under this condition, so a write under it needs no guard.
    cond: Cond,
    names: Vec<SmolStr>,
}

/// Each name has a stack of bindings, which makes a new scope free.
pub struct Scopes {
    bindings: FxHashMap<SmolStr, SmallVec<[(usize, Binding); 1]>>,
    scopes: Vec<Scope>,
}

impl Default for Scopes {
    fn default() -> Scopes {
        let bindings = FxHashMap::with_capacity_and_hasher(100, Default::default());
        Scopes { bindings, scopes: vec![Scope { cond: Cond::TRUE, names: Vec::new() }] }
    }
}

impl Scopes {
    pub fn push(&mut self, cond: Cond) {
        self.scopes.push(Scope { cond, names: Vec::new() });
    }

    pub fn pop(&mut self) {
        for name in self.scopes.pop().into_iter().flat_map(|scope| scope.names) {
            self.bindings.get_mut(&name).and_then(SmallVec::pop);
        }
    }

    /// The current scope's. The top one has level 0.
    pub fn level(&self) -> usize {
        self.scopes.len() - 1
    }

    pub fn get(&self, name: &str) -> Option<&Binding> {
        self.bindings.get(name)?.last().map(|(_, binding)| binding)
    }

    /// Whether the project has written the name, in any scope.
    pub fn has_seen(&self, name: &str) -> bool {
        self.bindings.contains_key(name)
    }

    /// The guard that a write under `cond` needs at `level`.
    pub fn guard(&self, level: usize, cond: Cond) -> Cond {
        if self.scopes[level].cond == cond { Cond::TRUE } else { cond }
    }

    /// The scope's own binding. It starts as a copy of the one above if `inherits`, and else unset.
    pub fn own(&mut self, level: usize, name: &SmolStr, inherits: bool) -> &mut Binding {
        let stack = self.bindings.entry(name.clone()).or_default();
        let place = stack.partition_point(|(at, _)| *at < level);
        if stack.get(place).is_none_or(|(at, _)| *at != level) {
            let above = place.checked_sub(1).filter(|_| inherits).map(|above| stack[above].1.clone());
            stack.insert(place, (level, above.unwrap_or_else(Binding::unset)));
            self.scopes[level].names.push(name.clone());
        }
        &mut stack[place].1
    }

    pub fn into_values(self) -> impl Iterator<Item = (SmolStr, Value)> {
        self.bindings.into_iter().filter_map(|(name, mut stack)| Some((name, stack.pop()?.1.value)))
    }
}
