//! Variables, and the expansion of references to them. Each piece of the result knows where it is written.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::files::File;
use crate::model::{Cond, Logic, Piece, PieceKind, Separators, Unknown, Value, Word};
use crate::syntax::Span;

const MAX_DEPTH: usize = 32;
/// The bytes that all expansions in one file may go through. Past that, every reference is unknown.
const BUDGET: usize = 4 << 20;

#[derive(Clone)]
pub enum Part {
    /// Text that is expanded at each use.
    Deferred(Range<usize>),
    Expanded(Value),
}

/// `$@` and its kin, while a recipe is expanded.
#[derive(Default)]
pub struct Automatic<'a> {
    pub target: Option<&'a Word>,
    pub prerequisites: &'a [Word],
}

pub struct Variables<'f> {
    file: &'f File,
    pub values: FxHashMap<String, Vec<Part>>,
    spent: Cell<usize>,
    /// What went into functions and other text that we do not follow.
    unfollowed: RefCell<Vec<String>>,
}

pub fn blank() -> Piece {
    Piece::new(" ", Span::NOWHERE, PieceKind::Derived)
}

pub fn words(logic: &Logic, value: &Value) -> Vec<Word> {
    value.words(logic, Separators::Words, Cond::TRUE)
}

fn word_of(pieces: impl IntoIterator<Item = Piece>) -> Word {
    pieces.into_iter().filter(|piece| !piece.text.is_empty()).collect::<Value>().into_word(Cond::TRUE)
}

pub fn derived_word(text: impl Into<SmolStr>) -> Word {
    word_of([Piece::new(text, Span::NOWHERE, PieceKind::Derived)])
}

/// The part of a known word that `%` stands for, if the word fits the pattern.
pub fn stem(pattern: &str, word: &Word) -> Option<Vec<Piece>> {
    let (start, end) = pattern.split_once('%')?;
    let length = word.known()?.strip_prefix(start)?.strip_suffix(end)?.len();
    let mut at = 0;
    let overlap = |piece: &Piece| {
        let (from, to) = (start.len().max(at), (start.len() + length).min(at + piece.text.len()));
        let part = (from < to).then(|| piece.slice(from - at..to - at));
        at += piece.text.len();
        part
    };
    Some(word.value.pieces.iter().filter_map(overlap).collect())
}

pub fn with_stem(pattern: &str, stem: &[Piece]) -> Word {
    let derived = |text| Piece::new(text, Span::NOWHERE, PieceKind::Derived);
    match pattern.split_once('%') {
        Some((start, end)) => word_of([&[derived(start)], stem, &[derived(end)]].concat()),
        None => derived_word(pattern),
    }
}

/// Where the reference that starts with the `$` at the front of `text` ends.
pub fn reference_length(text: &str) -> usize {
    let (open, close) = match text[1..].chars().next() {
        Some('(') => (b'(', b')'),
        Some('{') => (b'{', b'}'),
        other => return 1 + other.map_or(0, char::len_utf8),
    };
    let mut depth = 0;
    let closes = |byte: u8| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        byte == close && depth == 0
    };
    text.bytes().position(closes).map_or(text.len(), |at| at + 1)
}

impl<'f> Variables<'f> {
    pub fn new(file: &'f File) -> Variables<'f> {
        let built_in = [("CC", "cc"), ("CXX", "g++")].into_iter();
        let values =
            built_in.map(|(name, value)| (name.to_owned(), vec![Part::Expanded(Value::derived(value, Span::NOWHERE))]));
        Variables { file, values: values.collect(), spent: Cell::new(0), unfollowed: RefCell::default() }
    }

    pub fn expand(&self, logic: &Logic, range: Range<usize>, automatic: &Automatic) -> Value {
        let mut value = Value::default();
        Expander { variables: self, logic, automatic }.text(range, 0, &mut value);
        value
    }

    pub fn pass_over(&self, value: &Value) {
        self.unfollowed.borrow_mut().push(value.render().into());
    }

    /// `None` if some of it was too large to expand.
    pub fn into_unfollowed(self) -> Option<Vec<String>> {
        self.spend(0).then(|| self.unfollowed.into_inner())
    }

    fn spend(&self, bytes: usize) -> bool {
        self.spent.set(self.spent.get() + bytes + 16);
        self.spent.get() < BUDGET
    }
}

struct Expander<'a> {
    variables: &'a Variables<'a>,
    logic: &'a Logic,
    automatic: &'a Automatic<'a>,
}

impl Expander<'_> {
    fn text(&self, mut range: Range<usize>, depth: usize, out: &mut Value) {
        let file = self.variables.file;
        while !range.is_empty() {
            let rest = &file.text[range.clone()];
            let length = match rest.find(['$', '\\']) {
                Some(0) if rest.starts_with('$') => reference_length(rest),
                Some(0) => 1,
                plain => plain.unwrap_or(rest.len()),
            };
            let span = Span::new(file.id, range.start..range.start + length);
            match &rest[..length] {
                _ if depth > MAX_DEPTH || !self.variables.spend(length) => return unknown("...", span, out),
                "\\" if rest[1..].starts_with(['\n', '\r']) => out.pieces.push(blank()),
                reference if reference.starts_with('$') => self.reference(reference, span, depth + 1, out),
                text => out.pieces.push(Piece::new(text, span, PieceKind::Literal)),
            }
            range.start += length;
        }
    }

    fn reference(&self, reference: &str, span: Span, depth: usize, out: &mut Value) {
        let inner = reference[1..].trim_start_matches(['(', '{']).trim_end_matches([')', '}']);
        let is_name = |name: &str| !name.is_empty() && !name.contains(['$', ' ', '\t', ',', '(', ':']);
        let substitution = inner.split_once(':').and_then(|(name, rest)| Some((name, rest.split_once('=')?)));
        match substitution {
            None if is_name(inner) => self.variable(inner, span, depth, out),
            Some((name, (from, to))) if is_name(name) && is_name(from) && (to.is_empty() || is_name(to)) => {
                let mut list = Value::default();
                self.variable(name, span, depth, &mut list);
                let [from, to] =
                    [from, to].map(|end| if from.contains('%') { end.to_owned() } else { format!("%{end}") });
                let replaced = |word: Word| stem(&from, &word).map_or(word, |stem| with_stem(&to, &stem));
                self.list(&words(self.logic, &list).into_iter().map(replaced).collect::<Vec<_>>(), span, out);
            }
            _ => {
                let mut arguments = Value::default();
                self.text(span.start as usize + 1..span.end as usize, depth, &mut arguments);
                self.variables.pass_over(&arguments);
                unknown(if inner.ends_with("nvcc") { "NVCC" } else { "..." }, span, out)
            }
        }
    }

    fn variable(&self, name: &str, span: Span, depth: usize, out: &mut Value) {
        let Automatic { target, prerequisites } = *self.automatic;
        match (name, self.variables.values.get(name)) {
            ("@", _) => self.list(target.map_or(&[], std::slice::from_ref), span, out),
            ("<", _) => self.list(&prerequisites[..prerequisites.len().min(1)], span, out),
            ("^" | "+" | "?", _) => self.list(prerequisites, span, out),
            (_, None) if name.starts_with(char::is_alphabetic) => {
                out.pieces.push(Piece::new(name, span, PieceKind::Unknown(Unknown::Environment)));
            }
            (_, None) => unknown(name, span, out),
            (_, Some(parts)) => {
                for part in parts {
                    match part {
                        Part::Deferred(range) => self.text(range.clone(), depth, out),
                        Part::Expanded(value)
                            if self.variables.spend(value.byte_length() + 16 * value.pieces.len()) =>
                        {
                            out.pieces.extend(value.pieces.iter().cloned());
                        }
                        Part::Expanded(_) => return unknown(name, span, out),
                    }
                }
            }
        }
    }

    fn list(&self, words: &[Word], span: Span, out: &mut Value) {
        for (index, word) in words.iter().enumerate() {
            if !self.variables.spend(word.text.len()) {
                return unknown("...", span, out);
            }
            out.pieces.extend((index > 0).then(blank).into_iter().chain(word.value.pieces.iter().cloned()));
        }
    }
}

fn unknown(name: &str, span: Span, out: &mut Value) {
    out.pieces.push(Piece::new(name, span, PieceKind::Unknown(Unknown::Other)));
}
