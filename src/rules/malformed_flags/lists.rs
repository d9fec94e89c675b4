//! A list in `CMAKE_CUDA_FLAGS`, which is a command line.

use rustc_hash::FxHashSet;

use super::finding;
use crate::catalog::Severity;
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{Cond, Model, Piece, Target, Unknown, Value, Write, WriteKind};
use crate::syntax::{Quoting, Span};

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    let (mut directories, mut reported) = (FxHashSet::default(), FxHashSet::default());
    for target in model.targets.iter().filter(|target| target.is_native()) {
        let given = model.compiles_natively(target);
        if directories.insert((target.directory(), given)) {
            lists_in_variables(model, target, given, &mut reported, findings);
        }
    }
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
    let mut editor = Editor::new(files);
    let own_value = format!("${{{name}}}");
    let join = format!("string(REPLACE \";\" \" \" {name} \"{own_value}\")");
    let title = "separate the flags with blanks";
    match write.kind {
        WriteKind::Replace | WriteKind::Append if files.text(command.span).contains(name) => {}
        WriteKind::ParentScope if files.argument(site, 0) == name => {
            editor.remove_text(command.arguments.last()?.span);
            editor.insert_after(site, format!("{join}\nset({name} \"{own_value}\" PARENT_SCOPE)"));
            return editor.into_fix(FixKind::Safe, title);
        }
        _ => return None,
    }
    let is_append = command.name == "list" && files.argument(site, 0) == "APPEND";
    let items = command.arguments.get(1 + usize::from(is_append)..)?;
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
        editor.insert_after(site, join);
    } else if is_append {
        editor.rename(site, "string");
        editor.replace(items.first()?.span.to(items.last()?.span), format!("\" {joined}\""));
    } else {
        editor.replace(items.first()?.span.to(items.last()?.span), format!("\"{joined}\""));
    }
    editor.into_fix(FixKind::Safe, title)
}
