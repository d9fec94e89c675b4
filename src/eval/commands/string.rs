//! `string()`.

use crate::eval::compute::Replacement;
use crate::eval::expand::{Settle, has, unsettled};
use crate::eval::limits::MAX_VALUE_BYTES;
use crate::eval::policies::ANCHOR_MATCHES_ONCE;
use crate::eval::regex::Captures;
use crate::eval::{Arg, Evaluator};
use crate::model::{Cond, Value};

/// The operations that take one text and give another.
pub fn converted(verb: &str, text: &str) -> Option<String> {
    Some(match verb {
        "TOUPPER" => text.to_ascii_uppercase(),
        "TOLOWER" => text.to_ascii_lowercase(),
        "STRIP" => text.trim_ascii().to_owned(),
        "LENGTH" => text.len().to_string(),
        "GENEX_STRIP" if !text.contains("$<") => text.to_owned(),
        "MAKE_C_IDENTIFIER" => {
            let start = if text.starts_with(|it: char| it.is_ascii_digit()) { "_" } else { "" };
            let letters = text.bytes().map(|byte| if byte.is_ascii_alphanumeric() { char::from(byte) } else { '_' });
            start.chars().chain(letters).collect()
        }
        _ => return None,
    })
}

/// A replacement with its `\1` filled in.
fn substituted(replacement: &str, text: &str, groups: &Captures) -> String {
    let mut result = String::new();
    let mut characters = replacement.chars();
    while let Some(character) = characters.next().filter(|_| result.len() <= MAX_VALUE_BYTES) {
        match (character == '\\').then(|| characters.next()).flatten() {
            None => result.push(character),
            Some('n') => result.push('\n'),
            Some(digit @ '0'..='9') => {
                result += &text[groups.get(digit as usize - '0' as usize).cloned().flatten().unwrap_or_default()]
            }
            Some(other) => result.push(other),
        }
    }
    result
}

/// Stops once the result is past the limit, which the assignment then reports.
fn within_limit(replacements: impl Iterator<Item = Replacement>) -> Vec<Replacement> {
    let mut bytes = 0;
    let fits = |(_, text): &Replacement| {
        bytes += text.len();
        bytes - text.len() <= MAX_VALUE_BYTES
    };
    replacements.take_while(fits).collect()
}

impl Evaluator<'_, '_> {
    pub(super) fn string(&mut self, args: &[Arg]) {
        // What follows these places is joined, so it may come and go freely.
        let fixed = match args.first().map_or("", Arg::word) {
            "APPEND" | "PREPEND" | "CONCAT" => 2,
            "JOIN" => 3,
            "REGEX" if args.get(1).is_some_and(|mode| mode.word() == "REPLACE") => 5,
            "REPLACE" | "REGEX" => 4,
            _ => usize::MAX,
        };
        match unsettled(args, Settle::Presence(fixed)) {
            None => self.string_case(args),
            Some(_) => self.for_each_case(args.to_vec(), Settle::Presence(fixed), |this, args| this.string_case(&args)),
        }
    }

    fn string_case(&mut self, args: &[Arg]) {
        let Some((verb, rest)) = args.split_first() else { return };
        match (verb.word(), rest) {
            ("APPEND", [_]) => {}
            ("APPEND", [variable, texts @ ..]) => {
                self.for_each_name(variable, |this, name| this.append_text(name, this.concatenated(texts)))
            }
            ("PREPEND", [variable, texts @ ..]) => {
                let mut value = self.concatenated(texts);
                value.append(self.logic, self.read_named(&variable.value.render(), variable).value);
                self.output(variable, value);
            }
            ("CONCAT", [output, texts @ ..]) => self.output(output, self.concatenated(texts)),
            ("JOIN", [glue, output, texts @ ..]) => {
                self.output(output, self.joined(&texts.iter().map(Arg::item).collect::<Vec<_>>(), &glue.value))
            }
            ("REPLACE", [old, new, output, texts @ ..]) => {
                let (name, input) = (output.value.render(), self.concatenated(texts));
                let value = self.for_each_pair(&name, old, new, |this, old, new| {
                    Some(this.replace(&name, &input, true, |text| {
                        let found = text.match_indices(old).filter(|_| !old.is_empty());
                        within_limit(found.map(|(at, _)| (at..at + old.len(), new.to_owned())))
                    }))
                });
                self.output(output, value);
            }
            ("REGEX", [mode, pattern, replacement, output, texts @ ..]) if mode.word() == "REPLACE" => {
                let value =
                    self.regex_replaced(&output.value.render(), pattern, replacement, &self.concatenated(texts));
                self.output(output, value);
            }
            ("REGEX", [mode, pattern, output, texts @ ..]) => {
                self.regex_match(mode.word() == "MATCHALL", pattern, output, &self.concatenated(texts))
            }
            ("SUBSTRING", [text, start, length, output]) => {
                self.compute_into(output, &[&text.value, &start.value, &length.value], |texts| {
                    let rest = texts[0].get(texts[1].parse().ok()?..)?;
                    rest.get(..texts[2].parse().unwrap_or(usize::MAX).min(rest.len())).map(str::to_owned)
                })
            }
            ("FIND", [text, wanted, output, options @ ..]) => {
                self.compute_into(output, &[&text.value, &wanted.value], |texts| {
                    let found =
                        if has(options, "REVERSE") { texts[0].rfind(texts[1]) } else { texts[0].find(texts[1]) };
                    Some(found.map_or("-1".to_owned(), |at| at.to_string()))
                })
            }
            ("REPEAT", [text, count, output]) => self.compute_into(output, &[&text.value, &count.value], |texts| {
                let count: usize = texts[1].parse().ok()?;
                Some(texts[0].repeat(count.min(MAX_VALUE_BYTES / texts[0].len().max(1) + 1)))
            }),
            ("COMPARE", [relation, left, right, output]) => {
                let keyword = format!("STR{}", relation.word().trim_start_matches("NOT"));
                let holds = self.any_form(&left.value, |this, left| {
                    this.any_form(&right.value, |this, right| {
                        this.compare_by(left, &keyword, right).unwrap_or(Cond::FALSE)
                    })
                });
                self.output(output, self.either(if relation.word() == "NOTEQUAL" { !holds } else { holds }, "1", "0"));
            }
            ("ASCII", [codes @ .., output]) => {
                let text: Option<String> =
                    codes.iter().map(|code| code.word().parse::<u8>().ok().map(char::from)).collect();
                self.compute_into(output, &[], |_| text.clone());
            }
            ("TIMESTAMP" | "JSON" | "UUID" | "MD5" | "SHA1" | "SHA256" | "SHA512", [output, ..])
            | ("CONFIGURE", [_, output, ..]) => self.output_unknown(output),
            (verb, [text, output]) => self.compute_into(output, &[&text.value], |texts| converted(verb, texts[0])),
            _ => rest.last().into_iter().for_each(|output| self.output_unknown(output)),
        }
    }

    /// The value that `make` gives for each pair of forms of two arguments, which must be known.
    fn for_each_pair(
        &mut self,
        name: &str,
        first: &Arg,
        second: &Arg,
        make: impl Fn(&mut Self, &str, &str) -> Option<Value>,
    ) -> Value {
        let mut result = Value::default();
        for first in first.value.forms(self.logic, Cond::TRUE) {
            for second in second.value.forms(self.logic, first.cond) {
                let value = first.known().zip(second.known()).and_then(|(first, second)| make(self, first, second));
                let value = value.unwrap_or_else(|| self.unknown(name));
                result.pieces.extend(value.guarded(self.logic, second.cond).pieces);
            }
        }
        result
    }

    pub(super) fn regex_replaced(&mut self, name: &str, pattern: &Arg, replacement: &Arg, input: &Value) -> Value {
        let anchors_once = self.is_new(ANCHOR_MATCHES_ONCE);
        self.for_each_pair(name, pattern, replacement, |this, pattern, replacement| {
            let pattern = this.pattern(pattern)?;
            if this.reads_matches() {
                this.set_matches(&pattern, &input.forms(this.logic, Cond::TRUE), |it| {
                    pattern.find_all(it, anchors_once).pop()
                });
            }
            Some(this.replace(name, input, pattern.is_local(), |text| {
                let matches = pattern.find_all(text, anchors_once).into_iter();
                within_limit(matches.filter_map(|it| Some((it[0].clone()?, substituted(replacement, text, &it)))))
            }))
        })
    }

    fn regex_match(&mut self, wants_all: bool, pattern: &Arg, output: &Arg, input: &Value) {
        let Some(pattern) = pattern.known().and_then(|source| self.pattern(&source)) else {
            return self.output_unknown(output);
        };
        let anchors_once = self.is_new(ANCHOR_MATCHES_ONCE);
        let find = |text: &str| {
            if wants_all { pattern.find_all(text, anchors_once) } else { Vec::from_iter(pattern.find(text, 0)) }
        };
        if self.reads_matches() {
            self.set_matches(&pattern, &input.forms(self.logic, Cond::TRUE), |text| find(text).pop());
        }
        self.compute_into(output, &[input], |texts| {
            let matches = find(texts[0]).into_iter().filter_map(|groups| texts[0].get(groups[0].clone()?));
            Some(matches.collect::<Vec<_>>().join(";"))
        });
    }
}
