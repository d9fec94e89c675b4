//! Tests on values that are not known. The same test is the same condition wherever it stands, and tests that
//! exclude each other get conditions that do.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::Evaluator;
use crate::model::{Atom, AtomKind, Cond, Step, Unknown, Word, is_false_constant};
use crate::syntax::{Span, Version};

struct Subject {
    kind: AtomKind,
    name: SmolStr,
    tests: FxHashMap<SmolStr, Cond>,
    /// That it equals any of the texts that it has been compared with.
    equals_any: Cond,
    below: BTreeMap<Version, Cond>,
}

#[derive(Default)]
pub struct Facts {
    /// By their text, and for what the project makes, by where and how it does.
    subjects: FxHashMap<(SmolStr, Option<(Span, Unknown)>), Subject>,
    /// How often anything has been asked.
    pub questions: usize,
}

impl Evaluator<'_, '_> {
    fn subject(&mut self, word: &Word) -> &mut Subject {
        let unknowns = || word.value.pieces.iter().filter_map(|piece| Some((piece, piece.unknown()?)));
        // What comes from outside the project is the same wherever it is read.
        let made_here = unknowns().find(|(piece, why)| {
            matches!(why, Unknown::Other | Unknown::Output(_) | Unknown::Probe) && !self.is_asked_for(&piece.text)
        });
        let is_choice = word.text == "${CMAKE_VERSION}"
            || (unknowns().next().is_some() && unknowns().all(|(_, why)| why == Unknown::User));
        let key = (
            word.text.clone(),
            made_here.map(|(piece, why)| (piece.origin, why)).filter(|(origin, _)| origin.is_somewhere()),
        );
        self.facts.questions += 1;
        self.facts.subjects.entry(key).or_insert_with(|| Subject {
            kind: if is_choice { AtomKind::Choice } else { AtomKind::Unknown },
            name: unknowns().next().map_or(word.text.clone(), |(piece, _)| piece.text.clone()),
            tests: FxHashMap::default(),
            equals_any: Cond::FALSE,
            below: BTreeMap::new(),
        })
    }

    /// That `predicate`, such as "exists", is true of a word.
    pub(super) fn fact(&mut self, word: &Word, predicate: &str) -> Cond {
        let logic = self.logic;
        let Subject { kind, name, tests, .. } = self.subject(word);
        *tests.entry(predicate.into()).or_insert_with(|| logic.atom(*kind, name.clone(), predicate))
    }

    pub(super) fn is_true(&mut self, word: &Word) -> Cond {
        match (word.known(), &*word.value.pieces) {
            (Some(text), _) => Cond::from(!is_false_constant(text)),
            (_, [piece]) if piece.unknown() != Some(Unknown::Toolkit) || piece.text.ends_with("_LIBRARY") => {
                !self.fact(word, "is off")
            }
            _ => Cond::TRUE,
        }
    }

    pub(super) fn is_equal(&mut self, left: &Word, right: &Word) -> Cond {
        let (word, text) = match (left.known(), right.known()) {
            (Some(left), Some(right)) => return Cond::from(left == right),
            (None, Some(text)) => (left, text),
            (Some(text), None) => (right, text),
            _ if left.value == right.value => return Cond::TRUE,
            _ => return self.fact(left, &format_smolstr!("equals `{}`", right.text)),
        };
        let mut known_parts = word.value.pieces.iter().filter(|piece| piece.unknown().is_none());
        if !known_parts.all(|piece| text.contains(piece.text.as_str())) {
            return Cond::FALSE;
        }
        let is_toolkits = word.is_only(Unknown::Toolkit);
        if is_toolkits && (text.is_empty() || (text.ends_with("NOTFOUND") && self.is_true(word).is_true())) {
            return Cond::FALSE;
        }
        let logic = self.logic;
        let is_true = if word.value.pieces.len() == 1 && !is_toolkits { Some(self.is_true(word)) } else { None };
        let Subject { kind, name, tests, equals_any, .. } = self.subject(word);
        let predicate = if text.is_empty() { "is empty".into() } else { format_smolstr!("is `{text}`") };
        *tests.entry(predicate.clone()).or_insert_with(|| {
            let truth_fits =
                is_true.map_or(Cond::TRUE, |is_true| if is_false_constant(text) { !is_true } else { is_true });
            let equals = logic.all([logic.atom(*kind, name.clone(), predicate), !*equals_any, truth_fits]);
            *equals_any = logic.or(*equals_any, equals);
            equals
        })
    }

    /// That a word, read as a version or a whole number, is less than `bound`, and that it is no more.
    pub(super) fn is_below_and_up_to(&mut self, word: &Word, bound: Version) -> (Cond, Cond) {
        let below = self.is_below(word, bound, || format_smolstr!("{} {bound}", Atom::IS_BELOW));
        (below, self.is_below(word, bound.successor(), || format_smolstr!("{} {bound}", Atom::IS_EXACTLY)))
    }

    /// `predicate` describes the values between `bound` and the next lower one.
    fn is_below(&mut self, word: &Word, bound: Version, predicate: impl Fn() -> SmolStr) -> Cond {
        let is_cmake = word.text == "${CMAKE_VERSION}";
        let is_required =
            |(step, minimum): &(Step, Version)| bound <= *minimum && self.logic.implies(self.cond, step.cond);
        if is_cmake && self.model.minimums.iter().any(is_required) {
            return Cond::FALSE;
        }
        let logic = self.logic;
        let Subject { kind, name, below, .. } = self.subject(word);
        if let Some(&known) = below.get(&bound) {
            return known;
        }
        let lower = below.range(..bound).next_back().map_or(Cond::FALSE, |(_, cond)| *cond);
        let upper = below.range(bound..).next().map_or(Cond::TRUE, |(_, cond)| *cond);
        let between = logic.atom(*kind, name.clone(), predicate());
        let cond = logic.or(lower, logic.and(between, upper));
        below.insert(bound, cond);
        self.model.older_cmake.extend(is_cmake.then_some((bound, cond)));
        cond
    }
}
