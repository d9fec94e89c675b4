//! A Makefile's lines, sorted into assignments and rules.

use std::ops::Range;

use super::variables::{Automatic, Part, Variables, blank, derived_word, reference_length, words};
use crate::files::File;
use crate::model::{Logic, Unknown, Value, Word};
use crate::syntax::Span;

pub struct Rule {
    pub targets: Vec<Word>,
    pub prerequisites: Vec<Word>,
    pub recipe: Vec<Range<usize>>,
    /// Some of it is conditional, or in a form that we do not follow.
    pub is_computed: bool,
    /// What stands before the colon.
    pub span: Span,
}

pub struct Makefile<'f> {
    pub file: &'f File,
    pub variables: Variables<'f>,
    pub rules: Vec<Rule>,
    /// Tests, the bodies of `define`, and assignments whose values we take for unknown.
    pub unfollowed: Vec<Range<usize>>,
}

/// Each line with those that continue it.
fn logical_lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut start, mut end) = (0, 0);
    text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let content = line.trim_end_matches(['\n', '\r']);
        let is_last = !content.ends_with('\\') || end == text.len();
        is_last.then(|| std::mem::replace(&mut start, end)..end - (line.len() - content.len()))
    })
}

/// The first of `signs` that is not inside a reference.
fn find_outside_references(text: &str, signs: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += text[at..].bytes().position(|byte| byte == b'$' || signs.contains(&byte))?;
        if !text[at..].starts_with('$') {
            return Some(at);
        }
        at += reference_length(&text[at..]);
    }
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_start().len();
    start..start + text[range].trim().len()
}

/// `None` if the file includes another that is not a list of dependencies.
pub fn parse<'f>(file: &'f File, logic: &Logic) -> Option<Makefile<'f>> {
    let text = file.text.as_str();
    let mut makefile = Makefile { file, variables: Variables::new(file), rules: Vec::new(), unfollowed: Vec::new() };
    let (mut conditions, mut is_in_define, mut is_in_rule) = (0_usize, false, false);
    for line in logical_lines(text) {
        let code = trimmed(text, line.start..text[line.clone()].find('#').map_or(line.end, |at| line.start + at));
        let mut words =
            text[code.clone()].split([' ', '\t', '(']).filter(|word| !matches!(*word, "" | "export" | "override"));
        match words.next().unwrap_or_default() {
            first if is_in_define => {
                is_in_define = first != "endef";
                makefile.unfollowed.push(code);
            }
            _ if is_in_rule && text[line.clone()].starts_with('\t') => {
                let rule = makefile.rules.last_mut()?;
                rule.recipe.extend((!code.is_empty()).then_some(code));
                rule.is_computed |= conditions > 0;
            }
            "" => {}
            keyword @ ("ifeq" | "ifneq" | "ifdef" | "ifndef" | "else") => {
                conditions += usize::from(keyword != "else");
                makefile.unfollowed.push(code);
            }
            "endif" => conditions = conditions.saturating_sub(1),
            "define" => {
                makefile.forget(words.next().unwrap_or_default(), code);
                is_in_define = true;
            }
            "include" | "-include" | "sinclude" => {
                let names = text[code].to_ascii_lowercase();
                (names.contains(".d") || names.contains("dep")).then_some(())?;
            }
            _ if text[code.clone()].contains("$(eval") => return None,
            _ => is_in_rule = makefile.statement(logic, code, conditions > 0),
        }
    }
    Some(makefile)
}

impl Makefile<'_> {
    /// Whether the line starts a rule.
    fn statement(&mut self, logic: &Logic, line: Range<usize>, is_conditional: bool) -> bool {
        let text = &self.file.text;
        let Some(at) = find_outside_references(&text[line.clone()], b":=").map(|at| line.start + at) else {
            return false;
        };
        let after_colons = line.end - text[at..line.end].trim_start_matches(':').len();
        match find_outside_references(&text[after_colons..line.end], b"=;").map(|at| after_colons + at) {
            Some(equals) if equals == after_colons && text[equals..].starts_with('=') => {
                self.assign(logic, line, equals, is_conditional)
            }
            // A variable that has another value for some targets.
            Some(equals) if text[equals..].starts_with('=') => self.assign(logic, after_colons..line.end, equals, true),
            semicolon => {
                self.rule(logic, line.start..at, after_colons..semicolon.unwrap_or(line.end), is_conditional);
                self.rules
                    .last_mut()
                    .into_iter()
                    .for_each(|rule| rule.recipe.extend(semicolon.map(|at| at + 1..line.end)));
                return true;
            }
        }
        false
    }

    fn unknown(&self, name: &str, place: Range<usize>) -> Part {
        Part::Expanded(Value::unknown(name, Span::new(self.file.id, place), Unknown::Other))
    }

    fn forget(&mut self, name: &str, place: Range<usize>) {
        let unknown = self.unknown(name, place);
        self.variables.values.insert(name.to_owned(), vec![unknown]);
    }

    fn assign(&mut self, logic: &Logic, line: Range<usize>, equals: usize, is_conditional: bool) {
        let text = &self.file.text;
        let left = &text[line.start..equals];
        let name = left.trim_end_matches([':', '+', '?', '!']).split_whitespace().last().unwrap_or_default();
        let value = trimmed(text, equals + 1..line.end);
        let earlier = self.variables.values.get(name);
        let is_simple =
            left.ends_with(':') || (left.ends_with('+') && matches!(earlier.map(|it| &it[0]), Some(Part::Expanded(_))));
        let part = match () {
            _ if left.ends_with('?') && earlier.is_some() => return,
            _ if is_conditional || left.ends_with('!') => {
                self.unfollowed.push(value);
                self.unknown(name, line)
            }
            _ if is_simple => Part::Expanded(self.variables.expand(logic, value, &Automatic::default())),
            _ => Part::Deferred(value),
        };
        match self.variables.values.get_mut(name).filter(|_| left.ends_with('+')) {
            Some(parts) => parts.extend([Part::Expanded(blank().into()), part]),
            None => drop(self.variables.values.insert(name.to_owned(), vec![part])),
        }
    }

    fn rule(&mut self, logic: &Logic, left: Range<usize>, right: Range<usize>, is_conditional: bool) {
        let expand = |range| words(logic, &self.variables.expand(logic, range, &Automatic::default()));
        let (mut targets, mut prerequisites) = (expand(left.clone()), expand(right.clone()));
        // What follows `|` only orders the work.
        prerequisites.truncate(prerequisites.iter().position(|word| word.text == "|").unwrap_or(prerequisites.len()));
        if let ([suffixes], []) = (targets.as_slice(), prerequisites.as_slice())
            && let Some(from) =
                suffixes.text.strip_suffix(".o").filter(|from| from.starts_with('.') && !from.contains('/'))
        {
            (prerequisites, targets) = (vec![derived_word(format!("%{from}"))], vec![derived_word("%.o")]);
        }
        let is_static_pattern = find_outside_references(&self.file.text[right], b":").is_some();
        let span = Span::new(self.file.id, trimmed(&self.file.text, left));
        self.rules.push(Rule {
            targets,
            prerequisites,
            recipe: Vec::new(),
            is_computed: is_conditional || is_static_pattern,
            span,
        });
    }
}
