//! CMake will mangle flags on their way to nvcc.

use rustc_hash::{FxHashMap, FxHashSet};

use super::repair::{Flow, Sink};
use super::{message_when, severity_when};
use crate::catalog::{NVCC, RuleId, Severity};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{Cond, Entry, Language, Model, Piece, Setting, Target, Unknown, Value, Word, Write, WriteKind};
use crate::nvcc::parse_option;
use crate::project::Project;
use crate::syntax::{Quoting, Span};

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let flow = Flow::new(model);
    let (mut directories, mut reported) = (FxHashSet::default(), FxHashSet::default());
    for target in model.targets.iter().filter(|target| target.is_native()) {
        let given = model.compiles_natively(target);
        if directories.insert((target.directory(), given)) {
            lists_in_variables(model, target, given, &mut reported, findings);
        }
        let mut options = model.entries(target, Setting::Options);
        options.retain_mut(|entry| {
            entry.word.cond =
                model.logic.and(given, model.machine.for_language(&model.logic, entry.word.cond, Language::Cuda));
            !entry.word.cond.is_false()
        });
        glued_options(model, &flow, &options, findings);
        torn_pairs(model, &flow, &options, findings);
    }
}

fn finding(model: &Model, span: Span, cond: Cond, highest: Severity, message: String) -> Option<Finding> {
    let severity = severity_when(model, cond, highest)?;
    Some(Finding::new(RuleId::MalformedFlags, severity, span, message_when(model, cond, message)))
}

/// The pieces that have a `;` before or in them, each with when it does and whether that takes flags of the user's.
fn separated<'a>(model: &Model, value: &'a Value) -> Vec<(&'a Piece, Cond, bool)> {
    let logic = &model.logic;
    let (mut found, mut after_own, mut after_any, mut pending) = (Vec::new(), Cond::FALSE, Cond::FALSE, Vec::new());
    for piece in &value.pieces {
        if piece.starts_item {
            pending.push((logic.and(piece.cond, after_own), false));
            pending.push((logic.and(piece.cond, after_any), true));
        }
        if piece.unknown().is_none() && piece.text.split(['"', '\'']).step_by(2).any(|bare| bare.contains(';')) {
            pending.push((piece.cond, false));
        }
        if piece.origin.is_somewhere() {
            found.extend(
                pending.drain(..).filter(|(cond, _)| !cond.is_false()).map(|(cond, by_user)| (piece, cond, by_user)),
            );
        }
        if !piece.text.is_empty() {
            after_any = logic.or(after_any, piece.cond);
            if !matches!(piece.unknown(), Some(Unknown::User | Unknown::Environment)) {
                after_own = logic.or(after_own, piece.cond);
            }
        }
    }
    found
}

fn lists_in_variables(
    model: &Model,
    target: &Target,
    given: Cond,
    reported: &mut FxHashSet<(Span, Cond)>,
    findings: &mut Vec<Finding>,
) {
    let directory = model.directory(target.directory());
    let variables = &directory.cuda_flags;
    for (value, build_type) in
        variables.per_build_type.iter().zip(directory.build_types).chain([(&variables.common, Cond::TRUE)])
    {
        for (piece, cond, by_user) in separated(model, value) {
            let cond = model.logic.all([cond, given, build_type]);
            let brings_it = |write: &&Write| {
                write.name.starts_with("CMAKE_CUDA_FLAGS")
                    && write.value.pieces.iter().any(|it| it.origin.contains(piece.origin))
            };
            let is_new = by_user || reported.insert((piece.origin, cond));
            let Some(write) = is_new.then(|| model.writes.iter().find(brings_it)).flatten() else { continue };
            let (highest, when) =
                if by_user { (Severity::Warning, " once the user gives flags too") } else { (Severity::Error, "") };
            let message = format!("`{}` becomes a list{when}, and its `;` ends nvcc's command", write.name);
            let span = model.files.command(write.step.site).span;
            let finding = finding(model, span, cond, highest, message);
            findings.extend(
                finding.map(|it| it.help("separate the flags with blanks").fix(join_with_blanks(model, write))),
            );
        }
    }
}

fn join_with_blanks(model: &Model, write: &Write) -> Option<Fix> {
    let (files, site, name) = (model.files, write.step.site, write.name.as_str());
    let command = files.command(site);
    let mut editor =
        Some(Editor::new(files)).filter(|_| matches!(write.kind, WriteKind::Replace | WriteKind::Append))?;
    let is_append = command.name == "list" && files.argument(site, 0) == "APPEND";
    let items = command.arguments.get(1 + usize::from(is_append)..)?;
    let own_value = format!("${{{name}}}");
    let is_plain = |text: &str| !text.replace(&own_value, "").contains(['$', '\\', '"', '\n']);
    let texts: Vec<&str> = items.iter().map(|item| files.text(item.content)).collect();
    let can_respell = (is_append || command.name == "set")
        && items.iter().all(|item| item.quoting != Quoting::Bracket)
        && texts.iter().all(|text| is_plain(text))
        && !files.text(command.span).contains('#');
    let joined = texts
        .iter()
        .flat_map(|text| text.split(';'))
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    if !can_respell {
        editor.insert_after(site, format!("string(REPLACE \";\" \" \" {name} \"{own_value}\")"));
    } else if is_append {
        editor.rename(site, "string");
        editor.replace(items.first()?.span.to(items.last()?.span), format!("\" {joined}\""));
    } else {
        editor.replace(items.first()?.span.to(items.last()?.span), format!("\"{joined}\""));
    }
    editor.into_fix(FixKind::Safe, "separate the flags with blanks")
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
