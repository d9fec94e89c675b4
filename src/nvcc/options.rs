//! Tells nvcc's options from their values and from other compilers' flags.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::catalog::NVCC;

/// One word of a command line, as nvcc reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParsedOption<'a> {
    /// The short name without its dash, whichever spelling was used.
    pub name: &'static str,
    /// The value, if it is in the same word.
    pub value: Option<&'a str>,
    /// The next word is the value.
    pub wants_value: bool,
}

/// Whether it has two dashes, and the name after them.
type Spelling<'a> = (bool, &'a str);

/// For each spelling, the short name and whether a value follows.
static SPELLINGS: LazyLock<FxHashMap<Spelling, (&'static str, bool)>> = LazyLock::new(|| {
    let entries = [(&NVCC.with_value, true), (&NVCC.without_value, false)];
    let entries = entries.into_iter().flat_map(|(names, takes_value)| names.iter().map(move |it| (it, takes_value)));
    let spellings = entries.flat_map(|(entry, takes_value)| {
        let (short, long) = entry.split_once('|').unwrap_or((entry, entry));
        [(false, short), (true, long)].map(|spelling| (spelling, (short, takes_value)))
    });
    // A list knows its length, so the map is sized once.
    spellings.collect::<Vec<_>>().into_iter().collect()
});

/// `None` for a word that is not an option of nvcc's.
pub fn parse_option(word: &str) -> Option<ParsedOption<'_>> {
    let rest = word.strip_prefix('-')?;
    let (spelling, value) = rest.split_once('=').map_or((rest, None), |(spelling, value)| (spelling, Some(value)));
    let spellings: &FxHashMap<Spelling, _> = &SPELLINGS;
    if let Some(&(name, takes_value)) =
        spellings.get(&spelling.strip_prefix('-').map_or((false, spelling), |it| (true, it)))
    {
        return Some(ParsedOption { name, value, wants_value: takes_value && value.is_none() });
    }
    let name = NVCC.attached.iter().find(|name| rest.starts_with(name))?;
    let value = &rest[name.len()..];
    // -march and -traditional belong to the host compiler.
    let fits = !matches!(name, "m" | "t") || value.bytes().all(|byte| byte.is_ascii_digit());
    fits.then_some(ParsedOption { name, value: Some(value), wants_value: false })
}

/// Pairs options with their values. Other words come with an empty name.
pub fn parse_command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<(&'static str, &'a str)> {
    let mut words = words.into_iter();
    let mut parsed = Vec::new();
    while let Some(word) = words.next() {
        parsed.push(match parse_option(word) {
            Some(option) if option.wants_value => (option.name, words.next().unwrap_or_default()),
            Some(option) => (option.name, option.value.unwrap_or_default()),
            None => ("", word),
        });
    }
    parsed
}

pub fn is_architecture_option(name: &str) -> bool {
    matches!(name, "arch" | "code" | "gencode")
}

/// Whether this is a host compiler's flag that nvcc mistakes for its own and refuses, even when it forwards others.
pub fn rejects_host_flag(name: &str, value: &str) -> bool {
    match name {
        "Werror" => !value.contains('$') && !value.split(',').all(|kind| NVCC.werror_values.contains(kind)),
        _ => NVCC.host_values.get(name).is_some_and(|values| values.starts(value)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_share_one_name() {
        let line = "--generate-code a=b -gencode=c -O3 -DX=1 -lineinfo -lm -march=native -m64 --gencode x";
        let expected = [
            ("gencode", "a=b"),
            ("gencode", "c"),
            ("O", "3"),
            ("D", "X=1"),
            ("lineinfo", ""),
            ("l", "m"),
            ("", "-march=native"),
            ("m", "64"),
            ("", "--gencode"),
            ("", "x"),
        ];
        assert_eq!(parse_command_line(line.split(' ')), expected);
    }
}
