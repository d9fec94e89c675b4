//! Operations on text, carried out on values that have alternatives and unknowns.

use std::ops::Range;

use smol_str::{SmolStr, format_smolstr};

use super::{Arg, Evaluator};
use crate::model::{Cond, Forms, MAX_ALTERNATIVES, Piece, PieceKind, Unknown, Value, Word};

/// Text to put in place of a range. The ranges of a list of these are sorted and apart.
pub type Replacement = (Range<usize>, String);

impl Evaluator<'_, '_> {
    /// The arguments with nothing between them.
    pub(super) fn concatenated(&self, args: &[Arg]) -> Value {
        let mut value = Value::default();
        args.iter().for_each(|arg| value.append(self.logic, arg.value.clone().guarded(self.logic, arg.cond)));
        value
    }

    /// What the running command makes of unknown inputs. It is the user's, or a probe's, if they are.
    fn unknown_result(&self, name: &str, inputs: &[&Word]) -> Value {
        let mut reasons = inputs.iter().flat_map(|word| &word.value.pieces).filter_map(Piece::unknown);
        let why = match reasons.next() {
            Some(first @ (Unknown::User | Unknown::Probe)) if reasons.all(|why| why == first) => first,
            _ => Unknown::Other,
        };
        Value::unknown(name, self.span(), why)
    }

    /// Applies `operation` to each combination of the inputs' forms. Where it fails, the result is an unknown `name`.
    pub(super) fn compute(
        &self,
        name: &str,
        inputs: &[&Value],
        operation: impl Fn(&[&str]) -> Option<String>,
    ) -> Value {
        let forms: Vec<Forms> = inputs.iter().map(|input| input.forms(self.logic, Cond::TRUE)).collect();
        let mut combinations: Vec<(Cond, Vec<&Word>)> = vec![(Cond::TRUE, Vec::new())];
        for forms in &forms {
            let extended = combinations.iter().flat_map(|(cond, words)| {
                let possible = forms.iter().map(|form| (self.logic.and(*cond, form.cond), form));
                possible.filter(|(cond, _)| !cond.is_false()).map(|(cond, form)| (cond, [&words[..], &[form]].concat()))
            });
            combinations = extended.take(MAX_ALTERNATIVES + 1).collect();
            if combinations.len() > MAX_ALTERNATIVES {
                return self.unknown(name);
            }
        }
        let mut result = Value::default();
        for (cond, words) in combinations {
            let texts: Option<Vec<&str>> = words.iter().map(|word| word.known()).collect();
            let value = match texts.and_then(|texts| operation(&texts)) {
                // What is unchanged keeps its origin, so that it can still be edited.
                Some(text) if words.first().is_some_and(|first| first.text == text) => words[0].value.clone(),
                Some(text) => {
                    let origin = words.first().map(|first| first.origin()).filter(|origin| origin.is_somewhere());
                    Value::derived(text, origin.unwrap_or(self.span()))
                }
                None => self.unknown_result(name, &words),
            };
            self.add_alternative(&mut result, value, cond);
        }
        result
    }

    /// Adds `value` for the case `cond`, which excludes those that `result` has so far.
    fn add_alternative(&self, result: &mut Value, value: Value, cond: Cond) {
        match (result.pieces.last_mut(), &*value.pieces) {
            (Some(last), [piece])
                if (&last.text, last.kind, last.origin) == (&piece.text, piece.kind, piece.origin) =>
            {
                last.cond = self.logic.or(last.cond, cond)
            }
            _ => result.pieces.extend(value.guarded(self.logic, cond).pieces),
        }
    }

    /// As `compute`, into the variable that `output` names.
    pub(super) fn compute_into(
        &mut self,
        output: &Arg,
        inputs: &[&Value],
        operation: impl Fn(&[&str]) -> Option<String>,
    ) {
        let value = self.compute(&output.value.render(), inputs, operation);
        self.output(output, value);
    }

    /// Makes the replacements that `find` lists in a text. What lies between them keeps its origin.
    ///
    /// With `is_local`, whether text is replaced does not depend on the text around it, so alternatives stay apart and
    /// unknowns stay what they are.
    pub(super) fn replace(
        &self,
        name: &str,
        input: &Value,
        is_local: bool,
        find: impl Fn(&str) -> Vec<Replacement>,
    ) -> Value {
        let spliced = |value: &Value| self.splice(value, find(&value.render()));
        if let Some(value) = is_local.then(|| spliced(input)).flatten() {
            return value;
        }
        let Some(forms) = input.alternatives(self.logic, Cond::TRUE) else {
            return spliced(input).unwrap_or_else(|| self.unknown(name));
        };
        let mut result = Value::default();
        let mut has_changed = false;
        for form in forms {
            let is_opaque = !is_local && !form.is_known() && form.value.pieces.iter().all(|it| it.unknown().is_some());
            let value = (!is_opaque).then(|| spliced(&form.value)).flatten();
            let value = value.unwrap_or_else(|| self.unknown_result(name, &[&form]));
            has_changed |= value != form.value;
            self.add_alternative(&mut result, value, form.cond);
        }
        if has_changed { result } else { input.clone() }
    }

    /// `None` if a replacement spans pieces that are not always there together, or part of an unknown.
    fn splice(&self, value: &Value, replacements: Vec<Replacement>) -> Option<Value> {
        if replacements.is_empty() {
            return Some(value.clone());
        }
        let mut segments = Vec::with_capacity(value.pieces.len());
        let mut offset = 0;
        // When some piece before this one is there, which is when a separator is.
        let mut started = Cond::FALSE;
        for piece in &value.pieces {
            if piece.starts_item && offset > 0 {
                let cond = self.logic.and(piece.cond, started);
                let separator = Piece { cond, ..Piece::new(";", piece.origin.at_start(), PieceKind::Derived) };
                segments.push((offset..offset + 1, separator));
                offset += 1;
            }
            let length = piece.text.len() + if piece.unknown().is_some() { "${}".len() } else { 0 };
            segments.push((offset..offset + length, Piece { starts_item: false, ..piece.clone() }));
            (offset, started) = (offset + length, self.logic.or(started, piece.cond));
        }

        let mut result = Value::default();
        let mut replacements = replacements.into_iter().peekable();
        // The end and the condition of the replacement that is under way.
        let (mut done, mut replacing) = (0, Cond::TRUE);
        for (range, piece) in segments {
            if done > range.start && (piece.cond != replacing || piece.unknown().is_some()) {
                return None;
            }
            done = done.max(range.start);
            let keep = |result: &mut Value, part: Range<usize>| {
                result
                    .pieces
                    .extend((!part.is_empty()).then(|| piece.slice(part.start - range.start..part.end - range.start)));
            };
            while let Some((replaced, text)) =
                replacements.next_if(|(it, _)| it.start < range.end || range.end == offset)
            {
                if piece.unknown().is_some() {
                    // It has matched our name for the unknown.
                    if replaced.end > range.end || replaced == range {
                        return None;
                    }
                    continue;
                }
                keep(&mut result, done..replaced.start);
                let origin = piece
                    .slice(replaced.start.min(range.end) - range.start..replaced.end.min(range.end) - range.start)
                    .origin;
                result.pieces.extend(Value::derived(text, origin).guarded(self.logic, piece.cond).pieces);
                (done, replacing) = (replaced.end, piece.cond);
            }
            if piece.unknown().is_some() {
                result.pieces.push(piece)
            } else {
                keep(&mut result, done.min(range.end)..range.end)
            }
        }
        if offset == 0 {
            result = self.text(replacements.map(|(_, text)| text).collect::<SmolStr>());
        }
        result.pieces.retain(|piece| !piece.cond.is_false());
        Some(result)
    }

    /// For each number, when exactly so many of the conditions hold. `None` if too many are open.
    fn tally(&self, tally: Vec<(usize, Cond)>, cond: Cond) -> Option<Vec<(usize, Cond)>> {
        let mut next: Vec<(usize, Cond)> = Vec::with_capacity(tally.len() + 1);
        for (count, when) in tally {
            for (count, when) in [(count, self.logic.and(when, !cond)), (count + 1, self.logic.and(when, cond))] {
                match next.last_mut().filter(|last| last.0 == count) {
                    Some(last) => last.1 = self.logic.or(last.1, when),
                    None => next.extend((!when.is_false()).then_some((count, when))),
                }
            }
        }
        Some(next).filter(|next| next.len() <= MAX_ALTERNATIVES / 4)
    }

    /// How many of the conditions hold.
    pub(super) fn count(&self, mut conds: impl Iterator<Item = Cond>) -> Value {
        match conds.try_fold(vec![(0, Cond::TRUE)], |tally, cond| self.tally(tally, cond)) {
            Some(tally) => {
                Value::one_of(tally.into_iter().map(|(it, cond)| (format_smolstr!("{it}"), cond)), self.span())
            }
            None => self.unknown("LENGTH"),
        }
    }

    /// The item at `position` among those that are there.
    pub(super) fn nth<'a>(&self, items: impl Iterator<Item = (&'a Value, Cond)>, position: usize) -> Value {
        let mut result = Value::default();
        let mut tally = vec![(0, Cond::TRUE)];
        for (value, cond) in items {
            if let Some((_, when)) = tally.iter().find(|(count, _)| *count == position) {
                result.pieces.extend(value.clone().guarded(self.logic, self.logic.and(*when, cond)).pieces);
            }
            match self.tally(tally, cond) {
                Some(next) => tally = next,
                None => return self.unknown("ITEM"),
            }
            tally.retain(|(count, _)| *count <= position);
            if tally.is_empty() {
                break;
            }
        }
        result
    }
}
