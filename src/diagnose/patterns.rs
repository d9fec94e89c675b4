//! The errors that we know, and how a message is compared with them.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::catalog::{ERRORS, RuleId};

/// The most text that one `...` stands for.
const MAX_GAP: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Rule(RuleId),
    Outside(&'static [String]),
}

pub struct Pattern {
    /// The text around each `...`.
    pieces: Vec<String>,
    pub cause: Cause,
}

pub struct Patterns {
    pub all: Vec<Pattern>,
    /// Finds the longest piece of each pattern.
    anchors: AhoCorasick,
}

pub static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let of_rules = RuleId::ALL.iter().map(|&rule| (&rule.doc().errors, Cause::Rule(rule)));
    let outside = ERRORS.outside_causes.iter().map(|it| (&it.errors, Cause::Outside(&it.causes)));
    let pattern = |text: &str, cause| {
        let pieces = normal_form(text).split("...").filter(|piece| !piece.is_empty()).map(str::to_owned).collect();
        Pattern { pieces, cause }
    };
    let all: Vec<Pattern> =
        of_rules.chain(outside).flat_map(|(errors, cause)| errors.iter().map(move |it| pattern(it, cause))).collect();
    let anchors = AhoCorasick::new(all.iter().filter_map(|it| it.pieces.iter().max_by_key(|piece| piece.len())));
    Patterns { all, anchors: anchors.expect("the built-in patterns are few and short") }
});

/// With one kind of single quote, and one wording for what several tools report.
pub fn normal_form(text: &str) -> String {
    static SYNONYMS: LazyLock<(AhoCorasick, Vec<&str>)> = LazyLock::new(|| {
        let quotes = ["`", "\u{2018}", "\u{2019}"].map(|quote| (quote, "'"));
        let (from, to): (Vec<_>, _) =
            ERRORS.synonyms.iter().map(|(from, to)| (from.as_str(), to.as_str())).chain(quotes).unzip();
        let searcher = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(from);
        (searcher.expect("the built-in synonyms are few and short"), to)
    });
    SYNONYMS.0.replace_all(text, &SYNONYMS.1)
}

impl Pattern {
    /// Where the pattern is in `text`.
    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        let (first, rest) = self.pieces.split_first()?;
        text.match_indices(first.as_str()).take(MAX_GAP).find_map(|(start, _)| {
            let after = |end: usize, piece: &String| {
                let near = &text.as_bytes()[end..text.len().min(end + MAX_GAP + piece.len())];
                Some(end + memchr::memmem::find(near, piece.as_bytes())? + piece.len())
            };
            Some(start..rest.iter().try_fold(start + first.len(), after)?)
        })
    }

    /// The more a pattern spells out, the more its match tells.
    pub fn weight(&self) -> usize {
        self.pieces.iter().map(String::len).sum()
    }

    /// Whether it is a more exact form of `other`.
    pub fn refines(&self, other: &Pattern) -> bool {
        self.weight() > other.weight() && other.find(&self.pieces.join("\n")).is_some()
    }
}

impl Patterns {
    /// The places among `all` of the patterns that are in `text`.
    pub fn matching(&self, text: &str) -> Vec<usize> {
        let mut found: Vec<usize> =
            self.anchors.find_overlapping_iter(text).map(|it| it.pattern().as_usize()).collect();
        found.sort_unstable();
        found.dedup();
        found.retain(|&place| self.all[place].find(text).is_some());
        found
    }
}
