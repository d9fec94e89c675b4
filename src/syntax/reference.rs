//! Escapes and variable references inside an argument.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Variable,
    Environment,
    Cache,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    Text,
    /// An escape sequence or a CRLF, and what it stands for.
    Escape(&'a str),
    /// The name may hold references of its own.
    Reference {
        namespace: Namespace,
        name: Range<usize>,
    },
}

/// Splits an argument's text into its outermost parts. A reference that never closes is text.
pub fn parts(text: &str) -> impl Iterator<Item = (Range<usize>, Part<'_>)> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (position, &text[position..]);
        let special = |from: usize| {
            memchr::memchr3(b'$', b'\\', b'\r', &rest.as_bytes()[from..]).map_or(rest.len(), |at| from + at)
        };
        let (length, part) = match rest.as_bytes() {
            [] => return None,
            [b'\r', b'\n', ..] => (2, Part::Escape("\n")),
            [b'\\', b'\r', b'\n', ..] => (3, Part::Escape("")),
            [b'\\', _, ..] => escape(rest),
            _ => match opener(rest.as_bytes()) {
                Some((namespace, open)) => match closing_brace(rest.as_bytes(), open) {
                    Some(close) => (close + 1, Part::Reference { namespace, name: start + open..start + close }),
                    None => (rest.len(), Part::Text),
                },
                None => (special(1), Part::Text),
            },
        };
        position += length;
        Some((start..position, part))
    })
}

/// Every `${name}` whose name is not itself empty, nested ones included, as (whole, name).
pub fn references(text: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let mut found = Vec::new();
    let mut pending = vec![(0..text.len(), 0)];
    while let Some((range, depth)) = pending.pop() {
        let shift = |inner: Range<usize>| range.start + inner.start..range.start + inner.end;
        for (whole, part) in parts(&text[range.clone()]) {
            let Part::Reference { namespace, name } = part else { continue };
            if namespace != Namespace::Environment && !name.is_empty() {
                found.push((shift(whole), shift(name.clone())));
            }
            if depth < super::MAX_NESTING && text[shift(name.clone())].contains('$') {
                pending.push((shift(name), depth + 1));
            }
        }
    }
    found
}

fn escape(text: &str) -> (usize, Part<'_>) {
    let length = 1 + text[1..].chars().next().map_or(0, char::len_utf8);
    let meaning = match &text[1..length] {
        "n" => "\n",
        "t" => "\t",
        "r" => "\r",
        "\n" => "",
        ";" => "\\;", // Keeps its backslash until the value is split into a list.
        itself => itself,
    };
    (length, Part::Escape(meaning))
}

fn opener(text: &[u8]) -> Option<(Namespace, usize)> {
    match text {
        [b'$', b'{', ..] => Some((Namespace::Variable, 2)),
        [b'$', b'E', b'N', b'V', b'{', ..] => Some((Namespace::Environment, 5)),
        [b'$', b'C', b'A', b'C', b'H', b'E', b'{', ..] => Some((Namespace::Cache, 7)),
        _ => None,
    }
}

fn closing_brace(text: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0;
    while at < text.len() {
        match text[at] {
            b'}' if depth == 0 => return Some(at),
            b'}' => depth -= 1,
            b'\\' => at += 1,
            b'$' if opener(&text[at..]).is_some() => depth += 1,
            _ => {}
        }
        at += 1;
    }
    None
}
