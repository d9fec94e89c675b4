//! CMake's regular expressions, and the `CMAKE_MATCH_n` variables.

use std::ops::Range;
use std::rc::Rc;

use regex_lite::Regex;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::Evaluator;
use super::scope::Binding;
use crate::model::{Cond, Value, Word};
use crate::syntax::FileId;

/// The range of the whole match, then of each group.
pub type Captures = Vec<Option<Range<usize>>>;

pub enum Pattern {
    /// Most patterns are a plain word, which is not worth compiling.
    Text(SmolStr),
    Regex(Regex),
}

impl Pattern {
    fn compile(source: &str) -> Option<Pattern> {
        if !source.contains(['^', '$', '.', '[', '(', ')', '|', '?', '+', '*', '\\']) {
            return Some(Pattern::Text(source.into()));
        }
        Regex::new(&translate(source)?).ok().map(Pattern::Regex)
    }

    pub fn find(&self, text: &str, start: usize) -> Option<Captures> {
        match self {
            Pattern::Text(word) => {
                text[start..].find(&**word).map(|at| vec![Some(start + at..start + at + word.len())])
            }
            Pattern::Regex(regex) => {
                regex.captures_at(text, start).map(|groups| groups.iter().map(|it| Some(it?.range())).collect())
            }
        }
    }

    pub fn is_match(&self, text: &str) -> bool {
        match self {
            Pattern::Text(word) => text.contains(&**word),
            Pattern::Regex(regex) => regex.is_match(text),
        }
    }

    /// Unless `anchors_once`, `^` matches again after each match.
    pub fn find_all(&self, text: &str, anchors_once: bool) -> Vec<Captures> {
        let (mut all, mut start) = (Vec::new(), 0);
        loop {
            let shift = if anchors_once { 0 } else { start };
            let Some(mut groups) = self.find(&text[shift..], start - shift) else { return all };
            groups.iter_mut().flatten().for_each(|range| *range = range.start + shift..range.end + shift);
            let whole = groups[0].clone().unwrap_or_default();
            all.push(groups);
            match text[whole.end..].chars().next() {
                Some(next) => start = whole.end + if whole.is_empty() { next.len_utf8() } else { 0 },
                None => return all,
            }
        }
    }

    /// Whether a match is the same whatever text stands around it: a plain word, or one character of a set.
    pub fn is_local(&self) -> bool {
        match self {
            Pattern::Text(word) => !word.is_empty(),
            Pattern::Regex(regex) => {
                let set = regex.as_str().strip_prefix("(?s)[").and_then(|rest| rest.strip_suffix(']'));
                set.is_some_and(|set| !set.starts_with('^') && !set.contains([']', '-']))
            }
        }
    }

    fn group_count(&self) -> usize {
        if let Pattern::Regex(regex) = self { regex.captures_len() } else { 1 }
    }
}

/// CMake has no `\d`, no `{n}` and no escapes inside brackets, and its `.` matches a line break.
fn translate(source: &str) -> Option<String> {
    let literal = |character: char| regex_lite::escape(character.encode_utf8(&mut [0; 4]));
    let mut translated = String::from("(?s)");
    let mut characters = source.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => translated += &literal(characters.next()?),
            '[' => {
                translated.push('[');
                translated.extend(characters.next_if_eq(&'^'));
                translated += &literal(characters.next()?);
                while let Some(member) = characters.next_if(|&it| it != ']') {
                    let is_range = member == '-' && characters.peek() != Some(&']');
                    translated += &if is_range { "-".to_owned() } else { literal(member) };
                }
                translated.push(characters.next()?);
            }
            '{' | '}' | ']' => translated += &literal(character),
            other => translated.push(other),
        }
    }
    Some(translated)
}

#[derive(Default)]
pub struct Patterns {
    compiled: FxHashMap<SmolStr, Option<Rc<Pattern>>>,
    /// Most files do not, and need not have them set.
    reads_matches: FxHashMap<FileId, bool>,
    /// How many `CMAKE_MATCH_n` the last match may have left.
    groups_set: usize,
}

impl Evaluator<'_, '_> {
    pub(super) fn pattern(&mut self, source: &str) -> Option<Rc<Pattern>> {
        self.patterns.compiled.entry(source.into()).or_insert_with(|| Pattern::compile(source).map(Rc::new)).clone()
    }

    /// `if(subject MATCHES pattern)`.
    pub(super) fn matches(&mut self, subjects: &[Word], pattern: &Value) -> Cond {
        self.any_form(pattern, |this, source| {
            let Some(pattern) = source.known().and_then(|source| this.pattern(source)) else {
                return this.fact(source, "matches");
            };
            let mut truth = Cond::FALSE;
            for subject in subjects {
                let holds = match subject.known() {
                    Some(text) => Cond::from(pattern.is_match(text)),
                    None => this.fact(subject, &format_smolstr!("matches `{}`", source.text)),
                };
                truth = this.logic.or(truth, this.logic.and(subject.cond, holds));
            }
            this.under(source.cond, |this| this.set_matches(&pattern, subjects, |text| pattern.find(text, 0)));
            truth
        })
    }

    pub(super) fn reads_matches(&mut self) -> bool {
        let file = self.files.get(self.site.file);
        *self.patterns.reads_matches.entry(file.id).or_insert_with(|| file.text.contains("CMAKE_MATCH_"))
    }

    pub(super) fn set_matches(
        &mut self,
        pattern: &Pattern,
        subjects: &[Word],
        find: impl Fn(&str) -> Option<Captures>,
    ) {
        if !self.reads_matches() {
            return;
        }
        let count = pattern.group_count();
        let mut values = vec![Value::default(); count.max(self.patterns.groups_set) + 1];
        for subject in subjects {
            let groups = subject.known().map(|text| find(text).unwrap_or_default());
            let last = groups
                .as_deref()
                .unwrap_or_default()
                .iter()
                .rposition(|group| group.as_ref().is_some_and(|it| !it.is_empty()));
            for (index, value) in values.iter_mut().enumerate().take(count + 1) {
                let captured = match (&groups, index.checked_sub(1)) {
                    (None, _) => self.unknown(format_smolstr!("CMAKE_MATCH_{}", index.saturating_sub(1))),
                    (_, None) => self.text(format_smolstr!("{}", last.unwrap_or(0))),
                    (Some(groups), Some(group)) => {
                        let range = groups.get(group).cloned().flatten().unwrap_or_default();
                        Value::derived(&subject.text[range], subject.origin())
                    }
                };
                value.pieces.extend(captured.guarded(self.logic, subject.cond).pieces);
            }
        }
        for (index, value) in values.into_iter().enumerate() {
            let name =
                index.checked_sub(1).map_or("CMAKE_MATCH_COUNT".into(), |it| format_smolstr!("CMAKE_MATCH_{it}"));
            self.bind(name, Binding::of(value));
        }
        self.patterns.groups_set = count;
    }
}
