//! A CMake value whose every piece knows where it was written and when it is there.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{CompileId, Cond, Logic};
use crate::syntax::Span;

/// How many forms of one value are followed separately. Enough for one for each toolkit release.
pub const MAX_ALTERNATIVES: usize = 48;

/// Why a piece's text is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unknown {
    /// The user gives it with `-D`.
    User,
    Environment,
    /// FindCUDA, FindCUDAToolkit or the CUDA language provides it.
    Toolkit,
    /// A program that asks the GPU prints it.
    Probe,
    /// The objects of a `cuda_compile` call.
    Objects(CompileId),
    /// Another program prints it, in the run of a command that has this `Step::order`.
    Output(u32),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    /// The text is written at its origin, perhaps with an escape.
    Literal,
    /// Computed from what is at its origin.
    Derived,
    /// The text is only a name for it.
    Unknown(Unknown),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub text: SmolStr,
    pub origin: Span,
    pub cond: Cond,
    pub kind: PieceKind,
    /// A `;` comes first, unless the value is still empty. This keeps the items of a conditional list apart.
    pub starts_item: bool,
}

impl Piece {
    pub fn new(text: impl Into<SmolStr>, origin: Span, kind: PieceKind) -> Piece {
        Piece { text: text.into(), origin, cond: Cond::TRUE, kind, starts_item: false }
    }

    pub fn unknown(&self) -> Option<Unknown> {
        if let PieceKind::Unknown(why) = self.kind { Some(why) } else { None }
    }

    /// A part of the text, with the origin narrowed to match where that is possible.
    pub fn slice(&self, range: Range<usize>) -> Piece {
        let is_verbatim = self.kind == PieceKind::Literal && self.origin.range().len() == self.text.len();
        let origin = if is_verbatim { self.origin.slice(range.clone()) } else { self.origin };
        let text = if range.len() == self.text.len() { self.text.clone() } else { self.text[range].into() };
        Piece { text, origin, starts_item: false, ..*self }
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Value {
    pub pieces: SmallVec<[Piece; 1]>,
}

/// `SmallVec`'s own clone goes item by item, which is several times slower.
impl Clone for Value {
    fn clone(&self) -> Value {
        match &*self.pieces {
            [] => Value::default(),
            [piece] => piece.clone().into(),
            pieces => Value { pieces: SmallVec::from_vec(pieces.to_vec()) },
        }
    }
}

impl From<Piece> for Value {
    fn from(piece: Piece) -> Value {
        Value { pieces: SmallVec::from_buf([piece]) }
    }
}

impl FromIterator<Piece> for Value {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Value {
        Value { pieces: pieces.into_iter().collect() }
    }
}

/// One form of a value, in which every piece is present.
#[derive(Clone, Debug)]
pub struct Word {
    /// With `${name}` for each unknown.
    pub text: SmolStr,
    pub cond: Cond,
    pub value: Value,
}

/// Most values have one.
pub type Forms = SmallVec<[Word; 1]>;

impl Word {
    pub fn is_known(&self) -> bool {
        !self.value.has_unknown()
    }

    pub fn known(&self) -> Option<&str> {
        self.is_known().then_some(&self.text)
    }

    /// Whether all of it is unknown for this one reason.
    pub fn is_only(&self, why: Unknown) -> bool {
        self.value.pieces.iter().all(|piece| piece.unknown() == Some(why))
    }

    /// Whether it stands for what the user gives, with `-D` or in the environment.
    pub fn is_users(&self) -> bool {
        self.is_only(Unknown::User) || self.is_only(Unknown::Environment)
    }

    /// Where the word is written, if it is written in one stretch.
    pub fn literal_span(&self) -> Option<Span> {
        let pieces = &self.value.pieces;
        let touch = |pair: &[Piece]| pair[0].origin.at_end() == pair[1].origin.at_start();
        let is_literal = pieces.iter().all(|piece| piece.kind == PieceKind::Literal) && pieces.windows(2).all(touch);
        Some(pieces.first()?.origin.to(pieces.last()?.origin)).filter(|_| is_literal)
    }

    /// The best place to point at.
    pub fn origin(&self) -> Span {
        self.literal_span().unwrap_or_else(|| self.value.origin())
    }
}

impl Value {
    pub fn derived(text: impl Into<SmolStr>, origin: Span) -> Value {
        let piece = Piece::new(text, origin, PieceKind::Derived);
        if piece.text.is_empty() { Value::default() } else { piece.into() }
    }

    pub fn unknown(name: impl Into<SmolStr>, origin: Span, why: Unknown) -> Value {
        Piece::new(name, origin, PieceKind::Unknown(why)).into()
    }

    /// One text for each of some conditions that exclude each other.
    pub fn one_of<T: Into<SmolStr>>(options: impl IntoIterator<Item = (T, Cond)>, origin: Span) -> Value {
        let pieces =
            options.into_iter().map(|(text, cond)| Piece { cond, ..Piece::new(text, origin, PieceKind::Derived) });
        pieces.filter(|piece| !piece.cond.is_false() && !piece.text.is_empty()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn has_unknown(&self) -> bool {
        self.pieces.iter().any(|piece| piece.unknown().is_some())
    }

    pub fn is_unconditional(&self) -> bool {
        self.pieces.iter().all(|piece| piece.cond.is_true())
    }

    /// The first piece's that is written anywhere.
    pub fn origin(&self) -> Span {
        self.pieces.iter().map(|piece| piece.origin).find(|origin| origin.is_somewhere()).unwrap_or(Span::NOWHERE)
    }

    pub fn byte_length(&self) -> usize {
        self.pieces.iter().map(|piece| piece.text.len() + usize::from(piece.starts_item)).sum()
    }

    /// The text, if it is the same under all conditions and wholly known.
    pub fn known(&self) -> Option<Cow<'_, str>> {
        self.pieces.iter().all(|piece| piece.cond.is_true() && piece.unknown().is_none()).then(|| self.render())
    }

    /// All the pieces as text, whatever their conditions.
    pub fn render(&self) -> Cow<'_, str> {
        if let [piece] = &*self.pieces
            && piece.unknown().is_none()
        {
            return Cow::Borrowed(&piece.text);
        }
        let mut text = String::with_capacity(self.byte_length());
        for piece in &self.pieces {
            if piece.starts_item && !text.is_empty() {
                text.push(';');
            }
            match piece.kind {
                PieceKind::Unknown(_) => text.extend(["${", &piece.text, "}"]),
                _ => text.push_str(&piece.text),
            }
        }
        Cow::Owned(text)
    }

    /// When any of it is there.
    pub fn presence(&self, logic: &Logic) -> Cond {
        if self.pieces.iter().any(|piece| piece.cond.is_true()) {
            return Cond::TRUE;
        }
        logic.any(self.pieces.iter().map(|piece| piece.cond))
    }

    /// The value as it is where `given` holds.
    pub fn given(&self, logic: &Logic, given: Cond) -> Value {
        if self.is_unconditional() {
            return self.clone();
        }
        let mut pieces = SmallVec::with_capacity(self.pieces.len());
        for run in self.pieces.chunk_by(|a, b| a.cond == b.cond) {
            let cond = logic.given(given, run[0].cond);
            if !cond.is_false() {
                run.iter().for_each(|piece| pieces.push(Piece { cond, ..piece.clone() }));
            }
        }
        Value { pieces }
    }

    /// The value where `guard` holds, and nothing elsewhere.
    pub fn guarded(mut self, logic: &Logic, guard: Cond) -> Value {
        if !guard.is_true() {
            self.pieces.retain_mut(|piece| {
                piece.cond = logic.and(guard, piece.cond);
                !piece.cond.is_false()
            });
        }
        self
    }

    /// Joins the texts, with nothing between them.
    pub fn append(&mut self, logic: &Logic, other: Value) {
        if self.is_empty() {
            *self = other;
            return;
        }
        let after_separator = self.pieces.last().is_some_and(|last| last.text.ends_with(';'));
        // An item of `other` has a `;` before it only if `other` itself has text before it.
        let mut started = Cond::from(other.pieces.iter().all(|piece| !piece.starts_item));
        for mut piece in other.pieces {
            if piece.starts_item && !logic.implies(piece.cond, started) {
                let separated = logic.and(piece.cond, started);
                piece.starts_item = after_separator && !separated.is_false();
                if !piece.starts_item && !separated.is_false() {
                    self.pieces.push(Piece { cond: separated, ..Piece::new(";", Span::NOWHERE, PieceKind::Derived) });
                }
            }
            started = logic.or(started, piece.cond);
            self.pieces.push(piece);
        }
    }

    /// Adds `item`, which is there when `cond` holds, to the end of a list.
    pub fn push_item(&mut self, logic: &Logic, item: Value, cond: Cond) {
        // A backslash at the end of a list escapes the separator, and so the two items are one.
        if let Some(last) = self.pieces.last_mut().filter(|last| last.text.ends_with('\\') && last.cond == cond) {
            (last.text, last.kind) = ([&last.text, ";"].concat().into(), PieceKind::Derived);
            return self.append(logic, item.guarded(logic, cond));
        }
        let is_first = self.is_empty() && cond.is_true();
        let start = self.pieces.len();
        if !is_first && item.pieces.first().is_none_or(|first| !first.cond.is_true()) {
            self.pieces.push(Piece { cond, ..Piece::new("", Span::NOWHERE, PieceKind::Derived) });
        }
        item.guarded(logic, cond).pieces.into_iter().for_each(|piece| self.pieces.push(piece));
        if let Some(first) = self.pieces.get_mut(start).filter(|_| !is_first) {
            first.starts_item = true;
        }
    }

    /// A value without conditions, as a word that is there when `cond` holds.
    pub fn into_word(self, cond: Cond) -> Word {
        Word { text: self.text(), cond, value: self }
    }

    /// Each form that the value takes where `given` holds. `None` if there are too many.
    pub fn alternatives(&self, logic: &Logic, given: Cond) -> Option<Forms> {
        if self.pieces.iter().all(|piece| piece.cond.is_true() && !piece.text.is_empty()) {
            return Some(Forms::from_buf([self.clone().into_word(given)]));
        }
        // Each case with the runs of pieces that it has. The case at `bare` has none of the conditional ones.
        let mut cases: Vec<(Cond, SmallVec<[&[Piece]; 4]>)> = vec![(given, SmallVec::new())];
        let mut bare = 0;
        for run in self.pieces.chunk_by(|a, b| a.cond == b.cond) {
            // Runs mostly exclude each other, as the toolkit's versions do, and then need not be tried with every case.
            let is_new = cases.len() > 2 && logic.implies(logic.and(given, run[0].cond), cases[bare].0);
            for index in if is_new { bare..bare + 1 } else { 0..cases.len() } {
                let (case, with) = (cases[index].0, logic.and(cases[index].0, run[0].cond));
                if with.is_false() {
                    continue;
                }
                if with != case {
                    bare = if index == bare { cases.len() } else { bare };
                    cases.push((logic.and(case, !run[0].cond), cases[index].1.clone()));
                }
                cases[index].0 = with;
                cases[index].1.push(run);
            }
            if cases.len() > MAX_ALTERNATIVES {
                return None;
            }
        }
        let form = |(cond, runs): (Cond, SmallVec<[&[Piece]; 4]>)| {
            let mut value = Value::default();
            for piece in runs.into_iter().flatten() {
                if !piece.text.is_empty() || (piece.starts_item && !value.is_empty()) {
                    value.pieces.push(Piece { cond: Cond::TRUE, ..piece.clone() });
                }
            }
            value.into_word(cond)
        };
        Some(cases.into_iter().filter(|(cond, _)| !cond.is_false() || self.is_unconditional()).map(form).collect())
    }

    /// As `alternatives`, with one unknown in place of too many.
    pub fn forms(&self, logic: &Logic, given: Cond) -> Forms {
        let unknown = || Value::unknown("...", self.origin(), Unknown::Other).into_word(given);
        self.alternatives(logic, given).unwrap_or_else(|| Forms::from_buf([unknown()]))
    }

    fn text(&self) -> SmolStr {
        match &*self.pieces {
            [piece] if piece.unknown().is_none() => piece.text.clone(),
            _ => self.render().into(),
        }
    }
}

/// The constants that make `if()` true, apart from other numbers.
pub fn is_true_constant(text: &str) -> bool {
    ["1", "ON", "YES", "TRUE", "Y"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// The constants that make `if()` false.
pub fn is_false_constant(text: &str) -> bool {
    let words = ["", "0", "OFF", "NO", "FALSE", "N", "IGNORE"];
    words.iter().any(|word| text.eq_ignore_ascii_case(word)) || text == "NOTFOUND" || text.ends_with("-NOTFOUND")
}
