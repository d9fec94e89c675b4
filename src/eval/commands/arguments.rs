//! `cmake_parse_arguments()` and `separate_arguments()`.

use smol_str::{SmolStr, format_smolstr};

use crate::eval::scope::Binding;
use crate::eval::{Arg, Evaluator};
use crate::model::{Cond, Item, Separators, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Takes {
    Nothing,
    One,
    Many,
}

struct Keyword {
    name: SmolStr,
    takes: Takes,
    is_given: Cond,
    /// When the next argument is its value.
    is_open: Cond,
    items: Vec<Item>,
}

/// The quotes and backslashes that a shell would take out of a word, as ranges to replace.
fn shell_marks(word: &str, is_windows: bool) -> Vec<(std::ops::Range<usize>, String)> {
    let (mut marks, mut quote) = (Vec::new(), None);
    let mut characters = word.char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' if !is_windows || characters.peek().is_some_and(|(_, next)| *next == '"') => drop(characters.next()),
            '"' | '\'' if quote.is_none_or(|open| open == character) => quote = quote.xor(Some(character)),
            _ => continue,
        }
        marks.push((at..at + 1, String::new()));
    }
    marks
}

/// The words of a command line, split by one system's rules.
fn command_words(line: &str, is_windows: bool) -> String {
    let (mut words, mut quote, mut is_escaped) = (vec![String::new()], None, false);
    for character in line.chars() {
        let is_mark = !is_escaped && (character == '"' || (character == '\'' && !is_windows));
        match (words.last_mut(), character) {
            _ if is_mark && quote.is_none_or(|open| open == character) => quote = quote.xor(Some(character)),
            (_, '\\') if !is_escaped && !is_windows => {}
            (_, ' ' | '\t' | '\n') if quote.is_none() && !is_escaped => words.push(String::new()),
            (Some(word), ';') => word.push_str("\\;"),
            (word, _) => word.into_iter().for_each(|word| word.push(character)),
        }
        is_escaped = character == '\\' && !is_escaped && !is_windows;
    }
    words.retain(|word| !word.is_empty());
    words.join(";")
}

impl Evaluator<'_, '_> {
    pub(super) fn separate_arguments(&mut self, args: &[Arg]) {
        let Some((variable, rest)) = args.split_first() else { return };
        let name = variable.value.render();
        let Some((mode, lines)) = rest.split_first() else {
            let value = self.read_named(&name, variable).value;
            let blanks = |text: &str| text.match_indices(' ').map(|(at, _)| (at..at + 1, ";".to_owned())).collect();
            return self.output(variable, self.replace(&name, &value, true, blanks));
        };
        let (line, is_windows) = (self.concatenated(lines), mode.word() == "WINDOWS_COMMAND");
        if line.known().is_some_and(|line| line.contains([';', '\\', '\''])) {
            return self.compute_into(variable, &[&line], |texts| Some(command_words(texts[0], is_windows)));
        }
        // The same, for flags whose origins and conditions matter.
        let unquoted = |item: Item| Item {
            value: self.replace(&name, &item.value, true, |word| shell_marks(word, is_windows)),
            cond: item.cond,
        };
        let words = line.items(self.logic, Separators::Words).into_iter().map(unquoted);
        self.output(variable, Value::list(self.logic, words));
    }

    pub(super) fn parse_arguments(&mut self, args: &[Arg]) {
        let is_argv = args.first().is_some_and(|arg| arg.word() == "PARSE_ARGV");
        let Some([prefix, lists @ ..]) = args.get(if is_argv { 2..6 } else { 0..4 }) else { return };
        let given: Vec<Item> = if is_argv {
            let escape = |text: &str| text.match_indices(';').map(|(at, _)| (at..at, "\\".to_owned())).collect();
            let arguments = self.function_arguments.iter().skip(args[1].word().parse().unwrap_or(0));
            arguments
                .map(|arg| Item { value: self.replace("ARGV", &arg.value, true, escape), cond: arg.cond })
                .collect()
        } else {
            let split = |arg: &Arg| {
                let items = arg.value.items(self.logic, Separators::List).into_iter();
                items.map(|item| Item { cond: self.logic.and(arg.cond, item.cond), ..item }).collect::<Vec<_>>()
            };
            args[4..].iter().flat_map(split).collect()
        };

        let keyword =
            |name, takes| Keyword { name, takes, is_given: Cond::FALSE, is_open: Cond::FALSE, items: Vec::new() };
        let mut keywords = vec![Keyword { is_open: Cond::TRUE, ..keyword("UNPARSED_ARGUMENTS".into(), Takes::Many) }];
        for (list, takes) in lists.iter().zip([Takes::Nothing, Takes::One, Takes::Many]) {
            let names = list.value.words(self.logic, Separators::List, Cond::TRUE);
            keywords.extend(names.into_iter().map(|name| keyword(name.text, takes)));
        }
        given.into_iter().for_each(|item| self.take_argument(&mut keywords, item));

        let prefix = prefix.value.render();
        let mut missing = Vec::new();
        for Keyword { name, takes, is_given, items, .. } in keywords {
            let has_value = self.logic.any(items.iter().map(|item| item.cond));
            let binding = if takes == Takes::Nothing {
                Binding::of(self.either(is_given, "TRUE", "FALSE"))
            } else {
                missing.push(Item { value: self.text(name.clone()), cond: self.logic.and(is_given, !has_value) });
                Binding::new(Value::list(self.logic, items), has_value)
            };
            self.bind(format_smolstr!("{prefix}_{name}"), binding);
        }
        missing.retain(|item| !item.cond.is_false());
        let defined = self.logic.any(missing.iter().map(|item| item.cond));
        let binding = Binding::new(Value::list(self.logic, missing), defined);
        self.bind(format_smolstr!("{prefix}_KEYWORDS_MISSING_VALUES"), binding);
    }

    /// The first keyword collects what no other takes.
    fn take_argument(&self, keywords: &mut [Keyword], item: Item) {
        let logic = self.logic;
        let text = item.value.known();
        if let Some(place) = keywords.iter().skip(1).position(|keyword| Some(&*keyword.name) == text.as_deref()) {
            keywords.iter_mut().for_each(|keyword| keyword.is_open = logic.and(keyword.is_open, !item.cond));
            keywords[place + 1].is_given = logic.or(keywords[place + 1].is_given, item.cond);
            let opened = &mut keywords[if keywords[place + 1].takes == Takes::Nothing { 0 } else { place + 1 }];
            opened.is_open = logic.or(opened.is_open, item.cond);
            return;
        }
        let mut closed = Cond::FALSE;
        for keyword in keywords.iter_mut() {
            let cond = logic.and(keyword.is_open, item.cond);
            if cond.is_false() {
                continue;
            }
            if keyword.takes == Takes::One {
                keyword.items.iter_mut().for_each(|earlier| earlier.cond = logic.and(earlier.cond, !cond));
                keyword.items.retain(|earlier| !earlier.cond.is_false());
                keyword.is_open = logic.and(keyword.is_open, !cond);
                closed = logic.or(closed, cond);
            }
            keyword.items.push(Item { value: item.value.clone(), cond });
        }
        keywords[0].is_open = logic.or(keywords[0].is_open, closed);
    }
}
