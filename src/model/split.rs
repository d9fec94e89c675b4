//! Cuts a value into list items or command-line words, keeping each part's origin and condition.

use memchr::{memchr2, memchr3};

use super::{Cond, Logic, Piece, PieceKind, Value, Word};
use crate::syntax::Span;

/// An item of a list. The conditions in its value hold given its own.
#[derive(Clone, Debug)]
pub struct Item {
    pub value: Value,
    pub cond: Cond,
}

/// What ends an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separators {
    /// `;` outside square brackets.
    List,
    /// As `List`, but a generator expression stays in one item.
    Arguments,
    /// Blanks and `;` outside quotes: a command line, or flags as FindCUDA reads them.
    Words,
}

struct Splitter<'a> {
    logic: &'a Logic,
    items: Vec<Item>,
    brackets: i32,
    quote: Option<u8>,
    open_expressions: u32,
}

impl Splitter<'_> {
    fn open(&mut self, cond: Cond) {
        self.items.push(Item { value: Value::default(), cond });
    }

    /// Text joins the last item that is there, which may differ with the conditions.
    fn attach(&mut self, piece: Piece) {
        let mut unplaced = piece.cond;
        for item in self.items.iter_mut().rev() {
            let here = self.logic.and(unplaced, item.cond);
            if here == unplaced {
                let cond = if here == item.cond { Cond::TRUE } else { here };
                return item.value.pieces.push(Piece { cond, starts_item: false, ..piece });
            }
            if !here.is_false() {
                let cond = if here == item.cond { Cond::TRUE } else { here };
                item.value.pieces.push(Piece { cond, starts_item: false, ..piece.clone() });
                unplaced = self.logic.and(unplaced, !item.cond);
            }
        }
    }

    fn cut(&mut self, piece: Piece, separators: Separators) {
        let bytes = piece.text.as_bytes();
        let first_mark = match separators {
            _ if piece.unknown().is_some() => None,
            Separators::List => memchr3(b';', b'[', b']', bytes),
            Separators::Arguments => memchr3(b';', b'[', b']', bytes).or_else(|| memchr2(b'<', b'>', bytes)).map(|_| 0),
            Separators::Words => bytes.iter().position(|byte| *byte <= b' ' || b";\"'".contains(byte)),
        };
        let Some(first_mark) = first_mark else {
            if !bytes.is_empty() || piece.unknown().is_some() {
                self.attach(piece);
            }
            return;
        };
        let mut start = 0;
        for (at, &byte) in bytes.iter().enumerate().skip(first_mark) {
            let is_escaped = at > 0 && bytes[at - 1] == b'\\';
            // Where the text before this byte ends, and whether an item ends with it.
            let (end, ends_item) = match (separators, byte) {
                (Separators::Arguments, b'<') if at > 0 && bytes[at - 1] == b'$' => {
                    self.open_expressions += 1;
                    continue;
                }
                (Separators::Arguments, b'>') => {
                    self.open_expressions = self.open_expressions.saturating_sub(1);
                    continue;
                }
                _ if self.open_expressions > 0 => continue,
                (Separators::List | Separators::Arguments, b'[' | b']') => {
                    self.brackets += if byte == b'[' { 1 } else { -1 };
                    continue;
                }
                (Separators::List | Separators::Arguments, b';') if is_escaped => (at - 1, false),
                (Separators::List | Separators::Arguments, b';') if self.brackets == 0 => (at, true),
                (Separators::Words, b'"' | b'\'') if !is_escaped && self.quote.is_none_or(|open| open == byte) => {
                    self.quote = self.quote.xor(Some(byte));
                    continue;
                }
                (Separators::Words, b';' | b' ' | b'\t' | b'\n' | b'\r') if self.quote.is_none() && !is_escaped => {
                    (at, true)
                }
                _ => continue,
            };
            if start < end {
                self.attach(piece.slice(start..end));
            }
            start = at + usize::from(ends_item);
            if ends_item {
                self.open(piece.cond);
            }
        }
        if start < bytes.len() {
            self.attach(piece.slice(start..bytes.len()));
        }
    }
}

impl Value {
    /// With the empty items, as `list()` sees them.
    pub fn into_all_items(self, logic: &Logic, separators: Separators) -> Vec<Item> {
        let mut splitter = Splitter {
            logic,
            items: Vec::with_capacity(self.pieces.len()),
            brackets: 0,
            quote: None,
            open_expressions: 0,
        };
        for piece in self.pieces {
            if splitter.items.is_empty() {
                splitter.open(Cond::TRUE);
                if piece.starts_item && !piece.cond.is_true() {
                    splitter.open(piece.cond);
                }
            } else if piece.starts_item && splitter.open_expressions > 0 {
                splitter.attach(Piece { cond: piece.cond, ..Piece::new(";", Span::NOWHERE, PieceKind::Derived) });
            } else if piece.starts_item {
                splitter.open(piece.cond);
            }
            splitter.cut(piece, separators);
        }
        splitter.items
    }

    /// Without the empty items, as an unquoted argument expands.
    pub fn into_items(self, logic: &Logic, separators: Separators) -> Vec<Item> {
        let mut items = self.into_all_items(logic, separators);
        items.retain_mut(|item| {
            if !item.value.is_unconditional() {
                item.cond = logic.and(item.cond, item.value.presence(logic));
                item.value = item.value.given(logic, item.cond);
            }
            !item.value.is_empty()
        });
        items
    }

    pub fn items(&self, logic: &Logic, separators: Separators) -> Vec<Item> {
        self.clone().into_items(logic, separators)
    }

    /// Every form of every item, where `given` holds.
    pub fn words(&self, logic: &Logic, separators: Separators, given: Cond) -> Vec<Word> {
        let items = self.items(logic, separators);
        let mut words = Vec::with_capacity(items.len());
        for Item { value, cond } in items {
            match logic.and(given, cond) {
                Cond::FALSE => {}
                cond if value.is_unconditional() => words.push(value.into_word(cond)),
                cond => words.extend(value.forms(logic, cond)),
            }
        }
        words.retain(|word| !word.text.is_empty());
        words
    }

    /// The list of `items`.
    pub fn list(logic: &Logic, items: impl IntoIterator<Item = Item>) -> Value {
        let mut list = Value::default();
        let mut leading_empties = 0;
        for item in items {
            // Empty items at the front have no text for a `starts_item` to follow.
            if list.is_empty() && item.value.is_empty() && item.cond.is_true() {
                leading_empties += 1;
            } else if list.is_empty() && leading_empties > 0 {
                list = Value::derived(";".repeat(leading_empties), item.value.origin());
                list.append(logic, item.value.guarded(logic, item.cond));
            } else {
                list.push_item(logic, item.value, item.cond);
            }
        }
        if list.is_empty() && leading_empties > 1 {
            Value::derived(";".repeat(leading_empties - 1), list.origin())
        } else {
            list
        }
    }
}
