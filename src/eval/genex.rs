//! Generator expressions, worked out into pieces with conditions.

use std::iter::Peekable;
use std::vec::IntoIter;

use smol_str::format_smolstr;

use super::Evaluator;
use crate::model::{Cond, Piece, PieceKind, Separators, Unknown, Value, Word};
use crate::syntax::{MAX_NESTING, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Text,
    Open,
    Close,
    Colon,
    Comma,
}

type Tokens = Peekable<IntoIter<(Mark, Piece)>>;

fn tokens(value: &Value) -> Tokens {
    let mut tokens = Vec::new();
    for piece in &value.pieces {
        let first = tokens.len();
        let (bytes, mut start) = (piece.text.as_bytes(), 0);
        for at in (0..bytes.len()).filter(|_| piece.unknown().is_none()) {
            let (mark, length) = match bytes[at..] {
                [b'$', b'<', ..] => (Mark::Open, 2),
                [b'>', ..] => (Mark::Close, 1),
                [b':', ..] => (Mark::Colon, 1),
                [b',', ..] => (Mark::Comma, 1),
                _ => continue,
            };
            tokens.extend((start < at).then(|| (Mark::Text, piece.slice(start..at))));
            tokens.push((mark, piece.slice(at..at + length)));
            start = at + length;
        }
        tokens.extend((start < bytes.len()).then(|| (Mark::Text, piece.slice(start..bytes.len()))));
        // The separator belongs to the text around an expression, not to the expression.
        if piece.starts_item {
            let separator = Piece { cond: piece.cond, ..Piece::new(";", Span::NOWHERE, PieceKind::Derived) };
            tokens.insert(first, (Mark::Text, separator));
        }
    }
    tokens.into_iter().peekable()
}

/// How many more expressions a value opens than it closes.
pub fn unclosed(value: &Value) -> isize {
    let count = |piece: &Piece| piece.text.matches("$<").count() as isize - piece.text.matches('>').count() as isize;
    value.pieces.iter().map(count).sum()
}

pub fn has_genex(value: &Value) -> bool {
    value.pieces.iter().any(|piece| piece.text.contains('<'))
}

impl Evaluator<'_, '_> {
    pub(super) fn generate(&mut self, value: Value) -> Value {
        if !has_genex(&value) {
            return value;
        }
        // Text that is there only sometimes must hold whole expressions.
        let mut runs = value.pieces.chunk_by(|a, b| a.cond == b.cond).filter(|run| !run[0].cond.is_true());
        if runs.all(|run| unclosed(&run.iter().cloned().collect()) == 0) {
            return self.sequence(&mut tokens(&value), &[], 0);
        }
        let mut generated = Value::default();
        for form in value.forms(self.logic, Cond::TRUE) {
            let value = self.sequence(&mut tokens(&form.value), &[], 0);
            generated.pieces.extend(value.guarded(self.logic, form.cond).pieces);
        }
        generated
    }

    /// Text and expressions, up to one of the marks in `ends`.
    fn sequence(&mut self, tokens: &mut Tokens, ends: &[Mark], depth: usize) -> Value {
        let mut value = Value::default();
        while let Some((mark, piece)) = tokens.next_if(|(mark, _)| !ends.contains(mark)) {
            if mark == Mark::Open && depth < MAX_NESTING {
                let result = self.expression(tokens, piece.origin, depth + 1);
                value.pieces.extend(result.guarded(self.logic, piece.cond).pieces);
            } else {
                value.pieces.push(piece);
            }
        }
        value
    }

    fn expression(&mut self, tokens: &mut Tokens, origin: Span, depth: usize) -> Value {
        let within = tokens.peek().map_or(Cond::TRUE, |(_, first)| first.cond);
        let head = self.sequence(tokens, &[Mark::Colon, Mark::Close], depth);
        let is_name = head.pieces.first().is_some_and(|it| it.text.starts_with(|it: char| it.is_ascii_uppercase()))
            && !head.has_unknown();
        let name = if is_name { head.render().into_owned() } else { String::new() };
        let takes_text =
            matches!(&*name, "" | "BUILD_INTERFACE" | "BUILD_LOCAL_INTERFACE" | "HOST_LINK" | "DEVICE_LINK");
        let ends: &[Mark] = if takes_text { &[Mark::Close] } else { &[Mark::Close, Mark::Comma] };
        let mut operands = Vec::new();
        while tokens.next().is_some_and(|(mark, _)| mark != Mark::Close) {
            operands.push(self.sequence(tokens, ends, depth).given(self.logic, within));
        }
        if !is_name {
            let truth = self.value_is_true(&head);
            return operands.pop().unwrap_or_default().guarded(self.logic, truth);
        }
        if let Some(truth) = self.generated_truth(&name, &operands) {
            return Value::one_of([("1", truth), ("0", !truth)], origin);
        }
        match (&*name, &mut operands[..]) {
            ("BUILD_INTERFACE" | "BUILD_LOCAL_INTERFACE" | "HOST_LINK" | "DEVICE_LINK" | "LINK_ONLY", [text])
            | ("TARGET_NAME" | "TARGET_NAME_IF_EXISTS" | "REMOVE_DUPLICATES", [text])
            | ("LINK_LIBRARY", [_, text]) => std::mem::take(text),
            ("INSTALL_INTERFACE", _) => Value::default(),
            ("COMMA", _) => Value::derived(",", origin),
            ("SEMICOLON", _) => Value::derived(";", origin),
            ("ANGLE-R", _) => Value::derived(">", origin),
            ("IF", [test, then, otherwise]) => {
                let truth = self.value_is_true(test);
                let sides = [(then, truth), (otherwise, !truth)];
                sides
                    .into_iter()
                    .flat_map(|(side, cond)| std::mem::take(side).guarded(self.logic, cond).pieces)
                    .collect()
            }
            ("JOIN", [list, glue]) => self.joined(&list.items(self.logic, Separators::List), glue),
            ("TARGET_OBJECTS", [target]) => {
                Value::unknown(format_smolstr!("TARGET_OBJECTS:{}", target.render()), origin, Unknown::Other)
            }
            _ => Value::unknown(name, origin, Unknown::Other),
        }
    }

    fn generated_truth(&mut self, name: &str, operands: &[Value]) -> Option<Cond> {
        let logic = self.logic;
        Some(match (name, operands) {
            ("BOOL", [value]) => self.value_is_true(value),
            ("NOT", [value]) => !self.value_is_true(value),
            ("AND", _) => logic.all(operands.iter().map(|value| self.value_is_true(value))),
            ("OR", _) => logic.any(operands.iter().map(|value| self.value_is_true(value))),
            ("TARGET_EXISTS", [target]) => self.is_target(&target.render()).filter(|it| !it.is_false())?,
            ("CONFIG", [_, ..]) => self.variable_is_among("CMAKE_BUILD_TYPE", operands),
            ("PLATFORM_ID", [_, ..]) => self.variable_is_among("CMAKE_SYSTEM_NAME", operands),
            ("C_COMPILER_ID" | "CXX_COMPILER_ID", [_, ..]) => self.variable_is_among("CMAKE_CXX_COMPILER_ID", operands),
            ("CUDA_COMPILER_ID", [_, ..]) => Cond::from(operands.iter().any(|id| id.render() == "NVIDIA")),
            ("COMPILE_LANGUAGE", [_, ..]) => logic.any(operands.iter().map(|language| self.compiles(language))),
            ("COMPILE_LANG_AND_ID", [language, ids @ ..]) => {
                let test = if language.render() == "CUDA" { "CUDA_COMPILER_ID" } else { "CXX_COMPILER_ID" };
                logic.and(self.compiles(language), self.generated_truth(test, ids)?)
            }
            (_, [left, right]) if name.contains("EQUAL") || name.starts_with("VERSION_") => {
                self.any_form(left, |this, left| {
                    this.any_form(right, |this, right| this.compare_by(left, name, right).unwrap_or(Cond::FALSE))
                })
            }
            _ => return None,
        })
    }

    fn compiles(&mut self, language: &Value) -> Cond {
        let cuda = self.model.machine.compiles_cuda;
        self.any_form(language, |this, language| match language.known() {
            Some("CUDA") => cuda,
            Some("CXX") => !cuda,
            Some(_) => Cond::FALSE,
            None => this.fact(language, "is the language"),
        })
    }

    fn variable_is_among(&mut self, name: &str, options: &[Value]) -> Cond {
        let value = self.value_of(name);
        let options: Vec<Word> = options.iter().flat_map(|option| option.forms(self.logic, Cond::TRUE)).collect();
        self.any_form(&value, |this, word| {
            let logic = this.logic;
            logic.any(options.iter().map(|option| {
                let is_meant = match (word.known(), option.known()) {
                    (Some(text), Some(wanted)) => Cond::from(wanted.eq_ignore_ascii_case(text)),
                    _ => this.is_equal(word, option),
                };
                logic.and(option.cond, is_meant)
            }))
        })
    }
}
