//! `list()`. Each operation works on items with conditions, where it can, so that long lists are never enumerated.

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use crate::eval::expand::{after, has};
use crate::eval::scope::Binding;
use crate::eval::{Arg, Evaluator};
use crate::files::paths;
use crate::model::{Cond, Item, Separators, Value, Word};

/// A place in a list, which counts from the end if it is negative.
fn place(index: &Arg, length: usize) -> Option<usize> {
    let index: isize = index.known()?.trim().parse().ok()?;
    if index < 0 { length.checked_add_signed(index) } else { Some(index as usize) }
}

/// Text cut into runs of digits and of other characters, which sort as `COMPARE NATURAL` has them.
fn natural_key(text: &str) -> Vec<(String, u128)> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: String| run.parse().map_or_else(|_| (run, 0), |number| ("0".to_owned(), number));
    runs.map(|run| key(String::from_utf8_lossy(run).into_owned())).collect()
}

impl Evaluator<'_, '_> {
    pub(super) fn list(&mut self, args: &[Arg]) {
        let [verb, variable, rest @ ..] = args else { return };
        let name = SmolStr::new(variable.value.render());
        self.note_name(&variable.value, variable.span);
        if verb.word() == "APPEND" {
            return self.append_items(&name, rest);
        }
        let list = self.read_named(&name, variable);
        self.count_value(&list.value);
        let items = self.items_of(&list.value);
        let changed = match (verb.word(), rest) {
            ("LENGTH", [output]) if list.value.has_unknown() => return self.output_where_known(output, &items, None),
            ("LENGTH", [output]) => return self.output(output, self.count(items.iter().map(|item| item.cond))),
            ("GET", [_, .., output]) if list.defined.is_false() => return self.output(output, self.text("NOTFOUND")),
            ("GET", [indexes @ .., output]) => {
                let picked = indexes.iter().map(|index| Item { value: self.pick(&items, index), cond: index.cond });
                return self.output_where_known(output, &items, Some(Value::list(self.logic, picked)));
            }
            ("FIND", [wanted, output]) => return self.find_item(&items, wanted, output),
            ("JOIN", [glue, output]) => return self.output(output, self.joined(&items, &glue.value)),
            ("SUBLIST", [start, length, output]) => {
                let length = length.known().and_then(|it| it.parse().ok()).unwrap_or(usize::MAX);
                let part = self.by_position(&name, &list.value, |items| {
                    Some(items.into_iter().skip(place(start, 0)?).take(length).collect())
                });
                return self.output(output, part);
            }
            ("PREPEND", _) => Value::list(self.logic, rest.iter().map(Arg::item).chain(items)),
            ("INSERT", [index, added @ ..]) if index.word() == "0" => {
                Value::list(self.logic, added.iter().map(Arg::item).chain(items))
            }
            ("INSERT", [index, added @ ..]) => self.by_position(&name, &list.value, |mut items| {
                let at = place(index, items.len())?.min(items.len());
                items.splice(at..at, added.iter().map(Arg::item));
                Some(items)
            }),
            _ if list.defined.is_false() => return,
            ("REMOVE_AT", indexes) => self.by_position(&name, &list.value, |items| {
                let places: Vec<usize> = indexes.iter().map(|it| place(it, items.len())).collect::<Option<_>>()?;
                Some(items.into_iter().enumerate().filter(|(at, _)| !places.contains(at)).map(|(_, it)| it).collect())
            }),
            (verb @ ("POP_FRONT" | "POP_BACK"), outputs) => self.pop(items, verb == "POP_BACK", outputs),
            ("REVERSE", _) => Value::list(self.logic, items.into_iter().rev()),
            ("SORT", _) => self.sorted(&items, rest),
            ("REMOVE_DUPLICATES", _) => {
                let mut seen: FxHashMap<SmolStr, Cond> = FxHashMap::default();
                self.without(items, |this, word| {
                    let earlier = seen.entry(word.text.clone()).or_insert(Cond::FALSE);
                    let so_far = this.logic.or(*earlier, word.cond);
                    std::mem::replace(earlier, so_far)
                })
            }
            ("REMOVE_ITEM", unwanted) => {
                let mut removed: FxHashMap<SmolStr, Cond> = FxHashMap::default();
                for word in unwanted.iter().flat_map(|arg| arg.value.forms(self.logic, arg.cond)) {
                    let cond = removed.entry(word.text).or_insert(Cond::FALSE);
                    *cond = self.logic.or(*cond, word.cond);
                }
                self.without(items, |_, word| removed.get(&word.text).copied().unwrap_or(Cond::FALSE))
            }
            ("FILTER", [mode, _, pattern]) => {
                let pattern = pattern.known().and_then(|source| self.pattern(&source));
                self.without(items, |this, word| match (word.known(), &pattern) {
                    (Some(text), Some(pattern)) => Cond::from(pattern.is_match(text) == (mode.word() == "EXCLUDE")),
                    (None, Some(_)) => Cond::FALSE,
                    _ => this.fact(word, "is filtered out"),
                })
            }
            ("TRANSFORM", _) => {
                let value = self.transformed(&name, items, rest).unwrap_or_else(|| self.unknown(name.clone()));
                return self.output(after(rest, "OUTPUT_VARIABLE").unwrap_or(variable), value);
            }
            _ => return rest.last().into_iter().for_each(|output| self.output_unknown(output)),
        };
        self.assign(&name, Binding::of(changed));
    }

    /// Stores `value`, or the length, where the list has no unknown item, which may be any number of items.
    fn output_where_known(&mut self, output: &Arg, items: &[Item], value: Option<Value>) {
        let is_open = |item: &&Item| item.value.pieces.iter().all(|piece| piece.unknown().is_some());
        let has_open = self.logic.any(items.iter().filter(|it| !it.value.is_empty()).filter(is_open).map(|it| it.cond));
        let value = value.unwrap_or_else(|| self.count(items.iter().map(|item| item.cond)));
        let mut value = value.guarded(self.logic, !has_open);
        value.pieces.extend(self.unknown(output.value.render()).guarded(self.logic, has_open).pieces);
        self.output(output, value);
    }

    fn pick(&self, items: &[Item], index: &Arg) -> Value {
        let mut picked = Value::default();
        for form in index.value.forms(self.logic, Cond::TRUE) {
            let values = items.iter().map(|item| (&item.value, item.cond));
            let value = match form.text.trim().parse::<isize>() {
                Ok(index) if index < 0 => self.nth(values.rev(), index.unsigned_abs() - 1),
                Ok(index) => self.nth(values, index as usize),
                Err(_) => self.unknown("ITEM"),
            };
            picked.pieces.extend(value.guarded(self.logic, form.cond).pieces);
        }
        picked
    }

    fn find_item(&mut self, items: &[Item], wanted: &Arg, output: &Arg) {
        let (mut result, mut found) = (Value::default(), Cond::FALSE);
        let mut is_place_known = true;
        for (index, item) in items.iter().enumerate() {
            let equals = self.any_form(&item.value, |this, item| {
                this.any_form(&wanted.value, |this, wanted| this.is_equal(item, wanted))
            });
            let is_first = self.logic.all([equals, item.cond, !found]);
            if !is_first.is_false() {
                let place = if is_place_known {
                    self.text(format_smolstr!("{index}"))
                } else {
                    self.count(items[..index].iter().map(|item| item.cond))
                };
                result.pieces.extend(place.guarded(self.logic, is_first).pieces);
                found = self.logic.or(found, is_first);
            }
            is_place_known &= item.cond.is_true();
        }
        result.pieces.extend(self.text("-1").guarded(self.logic, !found).pieces);
        self.output(output, result);
    }

    pub(in crate::eval) fn joined(&self, items: &[Item], glue: &Value) -> Value {
        let (mut joined, mut started) = (Value::default(), Cond::FALSE);
        for item in items {
            joined.append(self.logic, glue.clone().guarded(self.logic, self.logic.and(started, item.cond)));
            joined.append(self.logic, item.value.clone().guarded(self.logic, item.cond));
            started = self.logic.or(started, item.cond);
        }
        joined
    }

    /// An operation that counts places needs each form of the list on its own.
    fn by_position(&self, name: &str, list: &Value, change: impl Fn(Vec<Item>) -> Option<Vec<Item>>) -> Value {
        let mut result = Value::default();
        for form in list.forms(self.logic, Cond::TRUE) {
            let items = change(form.value.into_all_items(self.logic, Separators::List));
            let value = items.map_or_else(|| self.unknown(name), |items| Value::list(self.logic, items));
            result.pieces.extend(value.guarded(self.logic, form.cond).pieces);
        }
        result
    }

    fn pop(&mut self, mut items: Vec<Item>, from_back: bool, outputs: &[Arg]) -> Value {
        for round in 0..outputs.len().max(1) {
            let (mut popped, mut is_taken) = (Value::default(), Cond::FALSE);
            for index in 0..items.len() {
                let index = if from_back { items.len() - 1 - index } else { index };
                let (item, logic) = (&mut items[index], self.logic);
                popped.pieces.extend(item.value.clone().guarded(logic, logic.and(item.cond, !is_taken)).pieces);
                (item.cond, is_taken) = (logic.and(item.cond, is_taken), logic.or(is_taken, item.cond));
                if is_taken.is_true() {
                    break;
                }
            }
            items.retain(|item| !item.cond.is_false());
            if let Some(output) = outputs.get(round) {
                self.for_each_name(output, |this, name| this.assign(name, Binding::new(popped.clone(), is_taken)));
            }
        }
        Value::list(self.logic, items)
    }

    /// The list without each item where `is_dropped` holds for its form.
    fn without(&mut self, mut items: Vec<Item>, mut is_dropped: impl FnMut(&mut Self, &Word) -> Cond) -> Value {
        for item in &mut items {
            for form in item.value.forms(self.logic, item.cond) {
                item.cond = self.logic.and(item.cond, !self.logic.and(form.cond, is_dropped(self, &form)));
            }
        }
        Value::list(self.logic, items.into_iter().filter(|item| !item.cond.is_false()))
    }

    fn sorted(&self, items: &[Item], options: &[Arg]) -> Value {
        let mut words: Vec<Word> = items.iter().flat_map(|item| item.value.forms(self.logic, item.cond)).collect();
        words.sort_by_cached_key(|word| {
            let text = if has(options, "FILE_BASENAME") { paths::file_name(&word.text) } else { &word.text };
            let text = if has(options, "INSENSITIVE") { text.to_ascii_lowercase() } else { text.to_owned() };
            if has(options, "NATURAL") { natural_key(&text) } else { vec![(text, 0)] }
        });
        if has(options, "DESCENDING") {
            words.reverse();
        }
        Value::list(self.logic, words.into_iter().map(|word| Item { value: word.value, cond: word.cond }))
    }

    fn transformed(&mut self, name: &str, mut items: Vec<Item>, args: &[Arg]) -> Option<Value> {
        let action = args.first()?.word();
        let operand_count = match action {
            "REPLACE" => 2,
            "APPEND" | "PREPEND" => 1,
            _ => 0,
        };
        let (operands, selector) = args[1..].split_at_checked(operand_count)?;
        let selector = selector.split(|arg| arg.word() == "OUTPUT_VARIABLE").next()?;
        let places: Option<Vec<usize>> = selector.iter().skip(1).map(|index| place(index, items.len())).collect();
        let pattern = after(selector, "REGEX").and_then(Arg::known).and_then(|source| self.pattern(&source));
        for (at, item) in items.iter_mut().enumerate() {
            let is_selected = match (selector.first().map(Arg::word), places.as_deref()) {
                (None, _) => true,
                (Some("AT"), Some(places)) => places.contains(&at),
                (Some("FOR"), Some([first, last, step @ ..])) => {
                    (*first..=*last).contains(&at) && (at - first).is_multiple_of(*step.first().unwrap_or(&1))
                }
                _ => pattern.as_ref()?.is_match(&item.value.render()),
            };
            if !is_selected {
                continue;
            }
            let value = std::mem::take(&mut item.value);
            item.value = match (action, operands) {
                ("APPEND", [text]) => self.concatenated(&[Arg { value, ..text.clone() }, text.clone()]),
                ("PREPEND", [text]) => self.concatenated(&[text.clone(), Arg { value, ..text.clone() }]),
                ("REPLACE", [pattern, replacement]) => self.regex_replaced(name, pattern, replacement, &value),
                _ => self.compute(name, &[&value], |texts| super::string::converted(action, texts[0])),
            };
        }
        Some(Value::list(self.logic, items))
    }
}
