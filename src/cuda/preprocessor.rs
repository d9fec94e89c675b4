//! Follows `#if` far enough to know what is dead, what is sure, and what only the host or the device sees.

use super::lexer::{Lexer, Token};

/// `None` where it depends on macros that we do not know.
type Truth = Option<bool>;

/// Whether code is compiled, in nvcc's pass for the host and in its pass for the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Liveness {
    pub host: Truth,
    pub device: Truth,
}

impl Liveness {
    const ALWAYS: Liveness = Liveness::both(Some(true));

    const fn both(truth: Truth) -> Liveness {
        Liveness { host: truth, device: truth }
    }

    fn not(self) -> Liveness {
        Liveness { host: self.host.map(|truth| !truth), device: self.device.map(|truth| !truth) }
    }

    fn and(self, other: Liveness) -> Liveness {
        let and = |a: Truth, b: Truth| if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) };
        Liveness { host: and(self.host, other.host), device: and(self.device, other.device) }
    }

    pub fn is_dead(self) -> bool {
        self == Liveness::both(Some(false))
    }
}

struct Level<'a> {
    live: Liveness,
    /// Holds where the enclosing code is live and no earlier branch was taken.
    remaining: Liveness,
    /// The macro of an `#ifndef`, until the next directive shows whether it is an include guard.
    guard: Option<&'a [u8]>,
}

#[derive(Default)]
pub struct Conditionals<'a> {
    levels: Vec<Level<'a>>,
}

impl<'a> Conditionals<'a> {
    pub fn liveness(&self) -> Liveness {
        self.levels.last().map_or(Liveness::ALWAYS, |level| level.live)
    }

    pub fn follow(&mut self, directive: &[u8], rest: &'a [u8]) {
        let first_word =
            || Lexer::new(rest).find_map(|(_, token)| if let Token::Word(word) = token { Some(word) } else { None });
        let is_outermost = self.levels.len() == 1;
        let guard = self.levels.last_mut().and_then(|level| level.guard.take());
        match directive {
            b"if" | b"ifdef" | b"ifndef" => {
                let outer = self.liveness();
                let test = match directive {
                    b"if" => evaluate(rest),
                    b"ifdef" => defined(first_word().unwrap_or_default()),
                    _ => defined(first_word().unwrap_or_default()).not(),
                };
                let guard = first_word().filter(|_| directive == b"ifndef");
                self.levels.push(Level { live: outer.and(test), remaining: outer.and(test.not()), guard });
            }
            b"elif" | b"else" => {
                let test = if directive == b"else" { Liveness::ALWAYS } else { evaluate(rest) };
                if let Some(level) = self.levels.last_mut() {
                    (level.live, level.remaining) = (level.remaining.and(test), level.remaining.and(test.not()));
                }
            }
            b"endif" => drop(self.levels.pop()),
            b"define" if is_outermost && guard.is_some() && guard == first_word() => {
                self.levels[0].live = Liveness::ALWAYS
            }
            _ => {}
        }
    }
}

fn defined(name: &[u8]) -> Liveness {
    match name {
        b"__CUDA_ARCH__" => Liveness { host: Some(false), device: Some(true) },
        _ => Liveness::both(None),
    }
}

/// Decides only the plainest conditions.
fn evaluate(condition: &[u8]) -> Liveness {
    let is_bracket = |token: &Token| matches!(token, Token::Punctuation(b'(' | b')'));
    let tokens: Vec<(usize, Token)> = Lexer::new(condition).filter(|(_, token)| !is_bracket(token)).take(5).collect();
    match tokens.as_slice() {
        [(at, Token::Literal)] => Liveness::both(Some(condition[*at] != b'0')),
        [(_, Token::Word(b"false"))] => Liveness::both(Some(false)),
        [(_, Token::Word(b"defined")), (_, Token::Word(name))] => defined(name),
        [(_, Token::Punctuation(b'!')), (_, Token::Word(b"defined")), (_, Token::Word(name))] => defined(name).not(),
        _ => Liveness::both(None),
    }
}
