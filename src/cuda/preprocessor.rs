//! Follows `#if` far enough to know what is dead, what is sure, and what only the host or the device sees.

use super::lexer::{Lexer, Token};

const MAX_CONDITION_TOKENS: usize = 64;

/// `__CUDA_ARCH__` is at least this with every toolkit since CUDA 11.
const OLDEST_DEVICE: u32 = 350;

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

    pub fn is_certain(self) -> bool {
        self == Liveness::ALWAYS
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
    /// How many braces were open at the `#if`.
    braces: isize,
}

#[derive(Default)]
pub struct Conditionals<'a> {
    levels: Vec<Level<'a>>,
    /// How many braces are open. A reader of the code between the directives keeps the count.
    pub braces: isize,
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
                let (live, remaining) = (outer.and(test), outer.and(test.not()));
                self.levels.push(Level { live, remaining, guard, braces: self.braces });
            }
            b"elif" | b"else" => {
                let test = if directive == b"else" { Liveness::ALWAYS } else { evaluate(rest) };
                if let Some(level) = self.levels.last_mut() {
                    // Branches that each open the same block cannot all be read, so the first stands for them.
                    if level.braces != self.braces {
                        level.remaining = Liveness::both(Some(false));
                    }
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
        // Only nvcc has a pass for the device.
        b"__CUDACC__" | b"__NVCC__" | b"__cplusplus" => Liveness { host: None, device: Some(true) },
        _ => Liveness::both(None),
    }
}

/// Decides the conditions that hold or fail whatever the project's own macros are.
fn evaluate(condition: &[u8]) -> Liveness {
    let tokens: Vec<(usize, Token)> = Lexer::new(condition).take(MAX_CONDITION_TOKENS + 1).collect();
    if tokens.len() > MAX_CONDITION_TOKENS { Liveness::both(None) } else { expression(condition, &tokens) }
}

fn expression(text: &[u8], tokens: &[(usize, Token)]) -> Liveness {
    use Token::{Literal, Punctuation, Word};
    if let Some([left, right]) = split_at_operator(tokens, b'|') {
        return expression(text, left).not().and(expression(text, right).not()).not();
    }
    if let Some([left, right]) = split_at_operator(tokens, b'&') {
        return expression(text, left).and(expression(text, right));
    }
    let number = |at: usize| {
        let digits = text[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        str::from_utf8(&text[at..at + digits]).ok()?.parse::<u32>().ok()
    };
    match tokens {
        [(at, Literal)] => Liveness::both(number(*at).map(|number| number != 0)),
        [(_, Word(b"false"))] => Liveness::both(Some(false)),
        [(_, Word(name))]
        | [(_, Word(b"defined")), (_, Word(name))]
        | [(_, Word(b"defined")), (_, Punctuation(b'(')), (_, Word(name)), (_, Punctuation(b')'))] => defined(name),
        [(_, Word(b"__CUDA_ARCH__")), (_, Punctuation(b'>')), (_, Punctuation(b'=')), (at, Literal)]
            if number(*at).is_some_and(|oldest| (1..=OLDEST_DEVICE).contains(&oldest)) =>
        {
            defined(b"__CUDA_ARCH__")
        }
        [(_, Punctuation(b'!')), rest @ ..] => expression(text, rest).not(),
        [(_, Punctuation(b'(')), inner @ .., (_, Punctuation(b')'))] => expression(text, inner),
        _ => Liveness::both(None),
    }
}

/// The two sides of the first `&&` or `||` outside parentheses.
fn split_at_operator<'t, 'a>(tokens: &'t [(usize, Token<'a>)], operator: u8) -> Option<[&'t [(usize, Token<'a>)]; 2]> {
    let mut depth = 0;
    let at = tokens.windows(2).position(|pair| {
        depth += i32::from(pair[0].1 == Token::Punctuation(b'(')) - i32::from(pair[0].1 == Token::Punctuation(b')'));
        depth == 0 && pair.iter().all(|(_, token)| *token == Token::Punctuation(operator))
    })?;
    Some([&tokens[..at], &tokens[at + 2..]])
}
