//! Compile options are a list: each item is one argument, and a repeated one is dropped.

use rustc_hash::FxHashMap;

use super::finding;
use crate::catalog::{NVCC, Severity};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{Cond, Entry, Flow, Language, Model, Setting, Sink, Target, Word};
use crate::nvcc::parse_option;
use crate::syntax::Span;

pub fn check(model: &Model, flow: &Flow, target: &Target, findings: &mut Vec<Finding>) {
    let given = model.compiles_natively(target);
    let mut options = model.entries(target, Setting::Options);
    options.retain_mut(|entry| {
        entry.word.cond =
            model.logic.and(given, model.machine.for_language(&model.logic, entry.word.cond, Language::Cuda));
        !entry.word.cond.is_false()
    });
    glued_options(model, flow, &options, findings);
    torn_pairs(model, flow, &options, findings);
}

/// Items with a blank in them, which nvcc gets as one argument.
fn glued_options(model: &Model, flow: &Flow, options: &[Entry], findings: &mut Vec<Finding>) {
    for word in options.iter().map(|entry| &entry.word) {
        let Some((first, rest)) = word.text.split_once(' ').filter(|(_, rest)| !rest.trim().is_empty()) else {
            continue;
        };
        // nvcc hands an argument that it does not know to the host compiler, whose shell splits it.
        let breaks = parse_option(first).is_some_and(|option| match option.value {
            Some(_) => matches!(option.name, "O" | "std" | "arch" | "gencode" | "rdc") && rest.starts_with('-'),
            None => NVCC.rejected_by_host(option.name, first),
        });
        if !breaks {
            continue;
        }
        let message = format!("`{}` is one item, so nvcc gets it as one argument", word.text);
        let start = word.value.origin().at_start();
        let is_written_out =
            word.value.pieces[0].text.starts_with(first) && model.files.text(word.value.origin()).starts_with(first);
        let mut editor = Editor::new(model.files);
        if is_written_out && flow.sink_of(start) == Sink::CompileOptions {
            editor.replace(start, "SHELL:");
        }
        let fix = editor.into_fix(FixKind::Safe, "let CMake split it, with `SHELL:`");
        let finding = finding(model, word.origin(), word.cond, Severity::Error, message);
        findings.extend(finding.map(|it| it.help("start it with `SHELL:`").fix(fix)));
    }
}

/// Pairs of an option and its value of which CMake drops one half, as a repeat.
fn torn_pairs(model: &Model, flow: &Flow, options: &[Entry], findings: &mut Vec<Finding>) {
    let logic = &model.logic;
    let mut earlier: FxHashMap<&str, Cond> = FxHashMap::default();
    for (index, word) in options.iter().map(|entry| &entry.word).enumerate() {
        let seen = |word: &Word| earlier.get(word.text.as_str()).copied().unwrap_or(Cond::FALSE);
        let before = seen(word);
        if let Some(option) = parse_option(&word.text).filter(|option| option.wants_value)
            && let Some(value) = options.get(index + 1).map(|next| &next.word)
        {
            let cond = logic.all([word.cond, value.cond, logic.choose(before, !seen(value), seen(value))]);
            let loses_option = logic.overlap(cond, before);
            // Left alone, a flag that nvcc does not know still reaches the host compiler.
            let is_forwarded = loses_option
                && option.name == "Xcompiler"
                && (!value.is_known() || (value.text.starts_with('-') && parse_option(&value.text).is_none()));
            if !cond.is_false() && !is_forwarded {
                let dropped = if loses_option { word } else { value };
                let message = format!(
                    "CMake drops the repeated `{}`, which tears `{} {}` apart",
                    dropped.text, word.text, value.text
                );
                let fix = join_pair(model, flow, word, value).filter(|_| NVCC.host_rejects.contains(option.name));
                let finding = finding(model, word.origin(), cond, Severity::Error, message);
                let help = format!("write `\"SHELL:{} {}\"`", word.text, value.text);
                findings.extend(finding.map(|it| it.help(help).fix(fix)));
            }
        }
        earlier.insert(&word.text, logic.or(before, word.cond));
    }
}

fn join_pair(model: &Model, flow: &Flow, option: &Word, value: &Word) -> Option<Fix> {
    let (first, second) = (option.literal_span()?, value.value.origin());
    let gap = Some(Span { start: first.end, end: second.start, ..first }).filter(|_| first.file == second.file)?;
    let text = model.files.text(gap);
    let between = text.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(text);
    let is_adjacent = !between.is_empty() && between.trim_matches([' ', '\t', '\r', '\n', ';']).is_empty();
    let mut editor = (is_adjacent && flow.sink_of(first) == Sink::CompileOptions).then(|| Editor::new(model.files))?;
    editor.replace(gap, "=");
    editor.into_fix(FixKind::Safe, "join the option and its value with `=`")
}
