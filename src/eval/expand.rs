//! Turns a command's arguments into values.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memchr3};
use smol_str::SmolStr;

use super::Evaluator;
use super::provided::Reader;
use crate::model::{Cond, Item, Logic, MAX_ALTERNATIVES, Piece, PieceKind, ReadKind, Separators, Unknown, Value};
use crate::syntax::{Argument, MAX_NESTING, Namespace, Part, Quoting, Span, parts};

/// An argument as a command receives it.
#[derive(Clone, Debug)]
pub struct Arg {
    pub value: Value,
    /// When it is there, given that the command runs.
    pub cond: Cond,
    /// The argument that it comes from.
    pub span: Span,
    pub is_quoted: bool,
}

impl Arg {
    pub fn known(&self) -> Option<Cow<'_, str>> {
        self.value.known()
    }

    /// The text, if it is one known piece. That is the common case, and a keyword's.
    pub fn plain_text(&self) -> Option<&SmolStr> {
        match &*self.value.pieces {
            [piece] if piece.cond.is_true() && piece.unknown().is_none() => Some(&piece.text),
            _ => None,
        }
    }

    /// Empty for what cannot be a keyword.
    pub fn word(&self) -> &str {
        self.plain_text().map_or("", SmolStr::as_str)
    }

    pub fn item(&self) -> Item {
        Item { value: self.value.clone(), cond: self.cond }
    }

    fn given(&self, logic: &Logic, cond: Cond) -> Option<Arg> {
        let presence = Some(logic.given(cond, self.cond)).filter(|presence| !presence.is_false())?;
        Some(Arg { value: self.value.given(logic, logic.and(cond, presence)), cond: presence, ..*self })
    }
}

/// The argument after a keyword.
pub fn after<'a>(args: &'a [Arg], keyword: &str) -> Option<&'a Arg> {
    args.get(args.iter().position(|arg| arg.word() == keyword)? + 1)
}

pub fn has(args: &[Arg], keyword: &str) -> bool {
    args.iter().any(|arg| arg.word() == keyword)
}

/// What must be the same throughout a case.
#[derive(Clone, Copy)]
pub enum Settle {
    /// That each of so many leading arguments is there.
    Presence(usize),
    /// Their text too.
    Text(usize),
}

impl Evaluator<'_, '_> {
    pub(super) fn arguments(&mut self, arguments: &[Argument]) -> Vec<Arg> {
        let mut args = Vec::with_capacity(arguments.len());
        for argument in arguments {
            let value = self.expand_argument(argument);
            let is_quoted = argument.quoting != Quoting::Unquoted;
            let mut add = |value, cond| args.push(Arg { value, cond, span: argument.span, is_quoted });
            let is_whole = |piece: &Piece| {
                piece.cond.is_true()
                    && !piece.starts_item
                    && !piece.text.is_empty()
                    && memchr(b';', piece.text.as_bytes()).is_none()
            };
            if is_quoted || (!value.is_empty() && value.pieces.iter().all(is_whole)) {
                add(value, Cond::TRUE);
                continue;
            }
            // Torn into items that come and go, a generator expression could not be put together again.
            let separators = if value.is_unconditional() { Separators::List } else { Separators::Arguments };
            // Neighbours mostly share their condition.
            let mut last = (Cond::TRUE, Cond::TRUE);
            for item in value.into_items(self.logic, separators) {
                if item.cond != last.0 {
                    last = (item.cond, self.logic.given(self.cond, item.cond));
                }
                match last.1 {
                    Cond::FALSE => {}
                    cond => add(item.value, cond),
                }
            }
        }
        args
    }

    pub(super) fn expand_argument(&mut self, argument: &Argument) -> Value {
        let text = self.files.text(argument.content);
        match argument.quoting {
            Quoting::Bracket if text.is_empty() => Value::default(),
            Quoting::Bracket => Piece::new(text.replace("\r\n", "\n"), argument.content, PieceKind::Literal).into(),
            _ => self.expand(text, argument.content, PieceKind::Literal, 0),
        }
    }

    /// `kind` says whether `text` is what is written at `span`.
    pub(super) fn expand(&mut self, text: &str, span: Span, kind: PieceKind, depth: usize) -> Value {
        if !text.is_empty() && memchr3(b'$', b'\\', b'\r', text.as_bytes()).is_none() {
            return Piece::new(text, span, kind).into();
        }
        if depth > MAX_NESTING {
            self.refuse(format!("variable references nest deeper than the limit of {MAX_NESTING}"));
        }
        let place = |range| if kind == PieceKind::Literal { span.slice(range) } else { span };
        let mut value = Value::default();
        for (range, part) in parts(text) {
            match part {
                _ if self.budget.is_spent => return Value::default(),
                Part::Text => value.pieces.push(Piece::new(&text[range.clone()], place(range), kind)),
                Part::Escape("") => {}
                Part::Escape(meaning) => value.pieces.push(Piece::new(meaning, place(range), kind)),
                Part::Reference { namespace, name } => {
                    let (name, name_span, span) = (&text[name.clone()], place(name), place(range));
                    let referred = if memchr2(b'$', b'\\', name.as_bytes()).is_some() {
                        let name = self.expand(name, name_span, kind, depth + 1);
                        self.computed_reference(namespace, &name, span)
                    } else {
                        match self.macro_parameter(name).filter(|_| namespace == Namespace::Variable) {
                            Some(argument) => self.expand_again(argument, depth),
                            None => self.reference(namespace, name, span, Reader::Expansion),
                        }
                    };
                    self.count_value(&referred);
                    if depth == 0 && self.keeps_expansions {
                        let value = referred.clone().guarded(self.logic, self.cond);
                        self.model.expansions.entry(span).or_default().push(value);
                    }
                    value.append(self.logic, referred);
                }
            }
        }
        value
    }

    /// A macro's argument replaces its parameter in the text, and is evaluated with the rest.
    fn expand_again(&mut self, argument: Value, depth: usize) -> Value {
        let is_code =
            |piece: &Piece| piece.unknown().is_none() && memchr2(b'{', b'\\', piece.text.as_bytes()).is_some();
        if !argument.pieces.iter().any(is_code) {
            return argument;
        }
        let outer = self.macro_arguments.take();
        let mut value = Value::default();
        for form in argument.forms(self.logic, Cond::TRUE) {
            let expanded = match form.known() {
                Some(text) => self.expand(text, form.origin(), PieceKind::Derived, depth + 1),
                None => form.value,
            };
            value.pieces.extend(expanded.guarded(self.logic, form.cond).pieces);
        }
        self.macro_arguments = outer;
        value
    }

    fn computed_reference(&mut self, namespace: Namespace, name: &Value, span: Span) -> Value {
        self.note_name(name, span);
        if let Some(name) = name.known() {
            return self.reference(namespace, &name, span, Reader::Quiet);
        }
        let mut value = Value::default();
        for form in name.forms(self.logic, Cond::TRUE) {
            self.under(form.cond, |this| {
                let referred = match this.reference(namespace, &form.text, span, Reader::Quiet) {
                    nothing if nothing.is_empty() && !form.is_known() => {
                        Value::unknown(form.text.clone(), span, Unknown::Other)
                    }
                    referred => referred,
                };
                value.pieces.extend(referred.guarded(this.logic, form.cond).pieces);
            });
        }
        value
    }

    fn reference(&mut self, namespace: Namespace, name: &str, span: Span, reader: Reader) -> Value {
        let (logic, cond) = (self.logic, self.cond);
        match namespace {
            Namespace::Variable => self.read(name, span, ReadKind::Expansion, reader).value,
            Namespace::Cache => self.cache.get(name).map(|entry| entry.value.given(logic, cond)).unwrap_or_default(),
            Namespace::Environment => {
                let value = self.environment_variable(name).value.given(logic, cond);
                let placed = |it: Piece| if it.origin.is_somewhere() { it } else { Piece { origin: span, ..it } };
                value.pieces.into_iter().map(placed).collect()
            }
        }
    }

    /// Splits the path until the leading arguments are settled in each part. `None` if there are too many parts.
    pub(super) fn cases(&self, args: Vec<Arg>, settle: Settle) -> Option<Vec<(Cond, Vec<Arg>)>> {
        let (mut pending, mut cases) = (vec![(self.cond, args)], Vec::new());
        while let Some((cond, args)) = pending.pop() {
            match unsettled(&args, settle) {
                None => cases.push((cond, args)),
                Some(_) if cases.len() + pending.len() > MAX_ALTERNATIVES => return None,
                Some(open) => {
                    let sides = [!open, open].map(|side| self.logic.and(cond, side));
                    let narrow = |side| (side, args.iter().filter_map(|arg| arg.given(self.logic, side)).collect());
                    pending.extend(sides.into_iter().filter(|side| !side.is_false()).map(narrow));
                }
            }
        }
        Some(cases)
    }

    /// Runs `action` once for each case. Afterwards the path is what the runs have left of it.
    pub(super) fn for_each_case(
        &mut self,
        args: Vec<Arg>,
        settle: Settle,
        mut action: impl FnMut(&mut Self, Vec<Arg>),
    ) {
        if unsettled(&args, settle).is_none() {
            return action(self, args);
        }
        let cases = self.cases(args.clone(), settle).unwrap_or_else(|| vec![(self.cond, args)]);
        let mut branches = self.branches();
        for (cond, args) in cases {
            self.branch(&mut branches, cond, |this| action(this, args));
        }
        self.join(branches);
    }
}

pub fn unsettled(args: &[Arg], settle: Settle) -> Option<Cond> {
    let (Settle::Presence(count) | Settle::Text(count)) = settle;
    args.iter().take(count).find_map(|arg| {
        let pieces = arg.value.pieces.iter().filter(|_| matches!(settle, Settle::Text(_)));
        std::iter::once(arg.cond).chain(pieces.map(|piece| piece.cond)).find(|cond| !cond.is_true())
    })
}
