//! Flags as a command spells them, with its references left in, and the spelling of them in new code.

use smol_str::SmolStr;

use super::Plan;
use crate::files::Files;
use crate::finding::escaped;
use crate::model::{Channel, Cond, Flag, Logic, Piece, PieceKind, Separators, Unknown, Value, Word};
use crate::syntax::{Argument, Namespace, Part, Quoting, Site, Span, parts};

/// A command that sets a variable of flags, or adds to it.
#[derive(Clone)]
pub struct Assignment<'a> {
    pub site: Site,
    pub variable: &'a str,
    /// The old value is not kept.
    pub replaces: bool,
    /// The new words come before the old value.
    pub prepends: bool,
    /// It makes a cache entry, unless there is one.
    pub is_default: bool,
    pub is_cached: bool,
    pub is_for_parent: bool,
    pub flags: Vec<Flag>,
}

impl Assignment<'_> {
    /// `_DEBUG` and the like, or nothing.
    pub fn suffix(&self) -> &str {
        self.variable.split_once("_FLAGS").map_or("", |(_, suffix)| suffix)
    }
}

fn value_of(files: &Files, argument: &Argument) -> Value {
    let (content, text) = (argument.content, files.text(argument.content));
    if argument.quoting == Quoting::Bracket {
        return Piece::new(text, content, PieceKind::Literal).into();
    }
    let piece = |(range, part): (std::ops::Range<usize>, Part)| match part {
        Part::Text => Piece::new(&text[range.clone()], content.slice(range), PieceKind::Literal),
        Part::Escape(meaning) => Piece::new(meaning, content.slice(range), PieceKind::Literal),
        Part::Reference { namespace, name } => {
            let name = if namespace == Namespace::Variable { &text[name] } else { &text[range.start + 1..range.end] };
            Piece::new(name, content.slice(range), PieceKind::Unknown(Unknown::Other))
        }
    };
    parts(text).map(piece).filter(|piece| !piece.text.is_empty()).collect()
}

pub fn words_of(files: &Files, logic: &Logic, arguments: &[Argument]) -> Vec<Word> {
    arguments.iter().flat_map(|it| value_of(files, it).words(logic, Separators::Words, Cond::TRUE)).collect()
}

/// Where a word of a template is written.
pub fn span_of(word: &Word) -> Span {
    let pieces = &word.value.pieces;
    pieces[0].origin.to(pieces[pieces.len() - 1].origin)
}

/// The reference that is all of a word.
pub fn reference(word: &Word) -> Option<&Piece> {
    word.value.pieces.first().filter(|piece| word.value.pieces.len() == 1 && piece.unknown().is_some())
}

/// The text that `Word::text` has for a template, as CMake code.
pub fn as_code(text: &str) -> String {
    match text.split_once("${ENV{").and_then(|(before, rest)| Some((before, rest.split_once("}}")?))) {
        Some((before, (name, after))) => format!("{before}$ENV{{{name}}}{}", as_code(after)),
        None => text.to_owned(),
    }
}

/// Whether a shell would take out or act on something in a word that FindCUDA hands to nvcc as it is.
/// Quotes around all of it only hold it together, for both.
pub fn needs_shell_quotes(word: &Word) -> bool {
    let is_wrapped = word.text.len() > 1 && word.text.starts_with('"') && word.text.ends_with('"');
    let mut known = word.value.pieces.iter().filter(|piece| piece.unknown().is_none());
    !is_wrapped
        && !word.text.contains("$<")
        && known.any(|piece| piece.text.contains(['"', '\'', '(', ')', '<', '>', '&', '|', '*']))
}

impl<'a> Plan<'a> {
    /// `None` for a command that does more than set or add to its variable.
    pub(super) fn assignment(&self, site: Site) -> Option<Assignment<'a>> {
        let (files, command) = (self.files, self.files.command(site));
        let (position, is_append) = match (command.name.as_str(), files.argument(site, 0)) {
            ("set" | "unset", _) => (0, false),
            ("list" | "string", "APPEND") => (1, true),
            ("string", "CONCAT") => (1, false),
            _ => return None,
        };
        let variable = files.argument(site, position);
        let rest = command.arguments.get(position + 1..)?;
        let is_keyword = |argument: &Argument| matches!(files.text(argument.content), "CACHE" | "PARENT_SCOPE");
        let (values, keywords) = rest.split_at(rest.iter().position(is_keyword).unwrap_or(rest.len()));
        let has = |keyword| keywords.iter().any(|argument| files.text(argument.content) == keyword);
        let mut words = words_of(files, self.logic, values);
        let own = SmolStr::new(format!("${{{variable}}}"));
        let old_value = words.iter().position(|word| word.text == own);
        old_value.into_iter().for_each(|place| drop(words.remove(place)));
        (!words.iter().any(|word| word.text.contains(&*own))).then(|| Assignment {
            site,
            variable,
            replaces: !is_append && old_value.is_none(),
            prepends: old_value.is_some_and(|place| place > 0),
            is_default: has("CACHE") && !has("FORCE") && !has("INTERNAL"),
            is_cached: has("CACHE"),
            is_for_parent: has("PARENT_SCOPE"),
            flags: Flag::parse(self.logic, &words, Channel::NvccFlags),
        })
    }

    /// A word as it stands between quotes, with the renames made so far.
    pub(super) fn spell(&self, word: &Word) -> String {
        let spell = |piece: &Piece| match piece.unknown() {
            Some(_) => self.editor.current_text(piece.origin),
            None => escaped(&piece.text).replace("\\$<", "$<"),
        };
        word.value.pieces.iter().map(spell).collect()
    }

    /// The same, for text that a shell will read.
    pub(super) fn spell_for_shell(&self, word: &Word) -> String {
        let spelt = self.spell(word);
        if needs_shell_quotes(word) { format!("\\\"{}\\\"", spelt.replace("\\\"", "\\\\\\\"")) } else { spelt }
    }

    /// Every word that a reference has stood for.
    pub(super) fn words_behind(&self, reference: &Piece) -> Vec<Word> {
        let values = self.model.expansions.get(&reference.origin).into_iter().flatten();
        values.flat_map(|value| value.words(self.logic, Separators::Words, Cond::TRUE)).collect()
    }

    pub(super) fn is_taken(&self, flag: &Flag) -> bool {
        self.taken.contains(&span_of(&flag.words[0]))
    }

    /// Removes a flag, which is written out, from the command that has it.
    pub(super) fn take(&mut self, flag: &Flag) {
        for span in flag.words.iter().map(span_of) {
            self.taken.insert(span);
            self.editor.remove_text(span);
        }
    }
}
