//! The toolkit cannot build an architecture.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use super::fault;
use crate::catalog::{RuleId, Severity};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::*;
use crate::nvcc::{Architecture, oldest_architecture};
use crate::project::Project;
use crate::syntax::{Site, Span, Version};

/// With no version given, what this release rejects is a warning and what only a later one does is a note.
const IN_WIDE_USE: u32 = 12;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let mut fix = None;
    let mut seen = BTreeSet::new();
    for target in model.cuda_targets() {
        for choice in choices(model, target).iter().filter(|choice| !may_be_guarded(model, choice)) {
            let Some((architecture, severity, cond, why)) = judge(model, choice) else { continue };
            let span = number_piece(choice, architecture).map_or(choice.origin(), |piece| piece.origin);
            let span = if choice.origin().contains(span) { choice.origin() } else { span };
            if !seen.insert((span, architecture.clone(), severity, cond)) {
                continue;
            }
            let finding = fault(
                model,
                RuleId::UnsupportedArch,
                severity,
                cond,
                span,
                format!("{why} architecture {architecture}"),
            );
            let fix = model
                .machine
                .cuda_version
                .and_then(|version| fix.get_or_insert_with(|| drop_all(model, version).map(Arc::new)).clone());
            findings.extend(finding.map(|finding| {
                finding
                    .label(if span == choice.origin() { Span::NOWHERE } else { choice.origin() }, "it is used here")
                    .help("remove it, or keep it for the toolkits that have it with a version test")
                    .fix(fix)
            }));
        }
    }
}

/// Where the project reworks `CUDA_NVCC_FLAGS` beyond our following, the architectures that it has put there still count.
fn choices(model: &Model, target: &Target) -> Rc<[ArchChoice]> {
    let known = model.architectures(target);
    let flags = model.nvcc_flags(target);
    let writes =
        || model.writes_to("CUDA_NVCC_FLAGS").filter(|write| model.is_within(target.directory(), write.step.directory));
    let is_blur = |flag: &Flag| {
        let has_origin = |write: &Write| {
            write.value.pieces.iter().any(|it| it.kind == PieceKind::Literal && it.origin == flag.origin())
        };
        flag.words[0].is_only(Unknown::Other) && writes().any(has_origin)
    };
    if !known.is_empty() || !flags.iter().any(is_blur) {
        return known;
    }
    let mut choices = Vec::new();
    for write in writes().filter(|write| write.step.order < target.step.order) {
        let words = write.value.words(&model.logic, Separators::Words, model.logic.and(write.step.cond, target.cond()));
        choices.extend(ArchChoice::of_flags(&model.logic, &Flag::parse(&model.logic, &words, Channel::NvccFlags)));
    }
    choices.into()
}

/// Whether it is chosen only for some values of a version that we cannot compute, which may be the toolkit's.
fn may_be_guarded(model: &Model, choice: &ArchChoice) -> bool {
    let fate = |atom: &Atom| if atom.is_upper_bound() { Fate::Set(false) } else { Fate::Keep };
    model.logic.named_rewrite("with new versions", choice.cond, &[AtomKind::Unknown], fate).is_false()
}

fn judge<'c>(model: &Model, choice: &'c ArchChoice) -> Option<(&'c Architecture, Severity, Cond, String)> {
    let numbered = choice.request.architectures().into_iter().filter(|it| it.number().is_some());
    numbered.into_iter().find_map(|architecture| {
        if let Some(version) = model.machine.cuda_version {
            return (!architecture.is_built_by(version))
                .then(|| (architecture, Severity::Error, choice.cond, format!("CUDA {version} cannot build")));
        }
        let dropped = architecture.lifetime()?.1?;
        let among = |test: &dyn Fn(Version) -> bool| {
            model.logic.and(choice.cond, model.machine.toolkit_where(&model.logic, |it| it >= dropped && test(it)))
        };
        let (soon, later) = (among(&|it| it.major() == IN_WIDE_USE), among(&|it| it.major() > IN_WIDE_USE));
        let (severity, cond) = if model.can_hold(soon) { (Severity::Warning, soon) } else { (Severity::Note, later) };
        Some((architecture, severity, cond, format!("CUDA {dropped} and later cannot build")))
    })
}

/// The piece of a flag or an item that holds the number.
fn number_piece<'c>(choice: &'c ArchChoice, architecture: &Architecture) -> Option<&'c Piece> {
    choice.words.iter().flat_map(|word| &word.value.pieces).find(|piece| piece.text.contains(architecture.as_str()))
}

fn unsupported(choice: &ArchChoice, version: Version) -> Option<&Architecture> {
    choice.request.architectures().into_iter().find(|it| it.number().is_some() && !it.is_built_by(version))
}

/// What says an unsupported architecture, and can be removed.
struct Written {
    spans: Vec<Span>,
    /// The first span's text for the toolkit's oldest architecture.
    substitute: String,
    /// A bare number may be all of a variable's value, which must not be left empty.
    is_number: bool,
}

fn written(model: &Model, choice: &ArchChoice, architecture: &Architecture, oldest: &Architecture) -> Option<Written> {
    if let Some(spans) = choice.words.iter().map(|word| word.literal_span()).collect::<Option<Vec<Span>>>() {
        let substitute = if choice.flags.is_empty() { oldest.to_string() } else { format!("-arch=sm_{oldest}") };
        let is_free = !choice.flags.is_empty() || !is_used_otherwise(model, spans[0]);
        return is_free.then_some(Written { spans, substitute, is_number: false });
    }
    let piece = number_piece(choice, architecture)?;
    let text = model.files.text(piece.origin);
    let number = text.trim_start_matches(|it: char| it.is_ascii_lowercase() || it == '_');
    let is_all_of_it = choice.request.architectures().iter().all(|other| *other == architecture);
    let is_own = (piece.kind == PieceKind::Literal || number.contains('.'))
        && number.trim_end_matches("+PTX").replace('.', "") == architecture.as_str();
    let dotted = oldest.number().map(|it| format!("{}.{}+PTX", it / 10, it % 10)).filter(|_| number.contains('.'));
    let substitute = dotted.unwrap_or_else(|| text.replace(number, oldest.as_str()));
    (is_own && is_all_of_it && !is_used_otherwise(model, piece.origin)).then(|| Written {
        spans: vec![piece.origin],
        substitute,
        is_number: true,
    })
}

/// Whether a number also ends up in a macro or in the name of a variable.
fn is_used_otherwise(model: &Model, number: Span) -> bool {
    let has_it = |pieces: &[Piece]| pieces.iter().any(|piece| piece.origin == number);

    let in_flags = |target: &Target| {
        model.nvcc_flags(target).iter().any(|it| it.name == "D" && it.words.iter().any(|it| has_it(&it.value.pieces)))
    };
    model.used_as_names.contains(&number)
        || model.given_entries(&[Setting::Definitions]).any(|entry| has_it(&entry.word.value.pieces))
        || model.compiles.iter().any(|compile| has_it(&compile.host_flags.common.pieces))
        || model.cuda_targets().any(in_flags)
}

/// One fix for the project, since whether anything is left depends on all that goes.
fn drop_all(model: &Model, version: Version) -> Option<Fix> {
    let (oldest, mut editor) = (oldest_architecture(version)?, Editor::new(model.files));
    let mut removals: BTreeMap<Span, (Written, bool)> = BTreeMap::new();
    let mut computed: BTreeMap<Site, BTreeSet<Architecture>> = BTreeMap::new();
    for target in model.cuda_targets() {
        let choices = choices(model, target);
        let supported = choices.iter().filter(|it| unsupported(it, version).is_none() && !it.is_left_to_others());
        let mut covered = model.logic.any(supported.map(|choice| choice.cond));
        // The last one is replaced, as that is where PTX usually is.
        for choice in
            choices.iter().rev().filter(|choice| model.can_hold(choice.cond) && !may_be_guarded(model, choice))
        {
            let Some(architecture) = unsupported(choice, version) else { continue };
            match written(model, choice, architecture, &oldest) {
                Some(written) => {
                    let is_last = model.holds_by_default(model.logic.and(choice.cond, !covered))
                        || (covered.is_false() && !written.is_number);
                    covered = if is_last { model.logic.or(covered, choice.cond) } else { covered };
                    removals.entry(written.spans[0]).or_insert((written, false)).1 |= is_last;
                }
                None if choice.flags.is_empty() => {
                    let steps = target.properties.get("CUDA_ARCHITECTURES").map_or(&[][..], |property| &property.steps);
                    let writes = model.writes_to("CMAKE_CUDA_ARCHITECTURES").filter(|it| {
                        steps.is_empty()
                            && it.value.pieces.iter().any(|it| choice.words[0].value.pieces[0].origin == it.origin)
                    });
                    for step in steps.iter().copied().chain(writes.map(|write| write.step)) {
                        computed.entry(step.site).or_default().insert(architecture.clone());
                    }
                }
                None => {}
            }
        }
    }
    let flow = Flow::new(model);
    let is_replaced = removals.values().any(|(_, is_last)| *is_last);
    for (Written { spans, substitute, is_number }, is_last) in removals.values() {
        if model.recipes.is_some() {
            edit_makefile(model, &mut editor, spans, (*is_last || *is_number).then_some(substitute));
            continue;
        }
        let site = model.files.site_at(spans[0])?;
        let is_only_value = *is_number
            && model.files.command(site).name == "set"
            && model.files.argument(site, 1) == model.files.text(spans[0])
            && model.files.command(site).arguments.get(2).is_none_or(|it| model.files.text(it.content) == "CACHE");
        let replaced = usize::from(*is_last || is_only_value || flow.is_positional(spans[0]));
        spans[..replaced].iter().for_each(|&span| editor.replace(span, substitute));
        spans[replaced..].iter().for_each(|&span| editor.remove_text(span));
    }
    computed.into_iter().for_each(|(site, architectures)| filter_list(model, &mut editor, site, &architectures));
    let fix = editor.into_fix(FixKind::Safe, format!("drop the architectures that CUDA {version} cannot build"))?;
    let fix = fix.note(format!("GPUs that CUDA {version} does not support are no longer built for."));
    Some(if is_replaced {
        fix.note(format!("Where no architecture was left, {oldest} takes their place."))
    } else {
        fix
    })
}

/// Replaces the first of the words, or removes them all, each with the blanks and continued lines before it.
fn edit_makefile(model: &Model, editor: &mut Editor, words: &[Span], substitute: Option<&String>) {
    substitute.into_iter().for_each(|text| editor.replace(words[0], text));
    for &word in &words[usize::from(substitute.is_some())..] {
        let before = model.files.text(Span { start: 0, end: word.start, ..word });
        let line_start = before.trim_end_matches([' ', '\t']);
        let after = model.files.get(word.file).text[words[words.len() - 1].end as usize..].trim_start_matches(' ');
        let ends_line = after.is_empty() || after.starts_with(['\\', '\r', '\n']);
        let continued = ["\\\n", "\\\r\n"].iter().find_map(|it| line_start.strip_suffix(it)).filter(|_| ends_line);
        editor.replace(Span { start: continued.unwrap_or(before).trim_end_matches(' ').len() as u32, ..word }, "");
    }
}

/// Where the numbers cannot be removed, the list that `site` uses is filtered first.
fn filter_list(model: &Model, editor: &mut Editor, site: Site, architectures: &BTreeSet<Architecture>) {
    let files = model.files;
    let last = files.command(site).arguments.last().map_or("", |argument| files.text(argument.content));
    let Some(list) = last.strip_prefix("${").and_then(|it| it.strip_suffix('}')).filter(|it| !it.contains('$')) else {
        return;
    };
    let is_filtered = Flow::new(model).users(list).any(|user| files.argument(user, 0) == "FILTER");
    // An `if()` around it may test whether the list is empty.
    let guard = files
        .command(site)
        .parent
        .map(|clause| site.with_index(clause))
        .filter(|&it| it.index + 1 == site.index && files.command(it).name == "if");
    let numbers: Vec<&str> = architectures.iter().map(Architecture::as_str).collect();
    if !is_filtered {
        editor.insert_before(
            guard.unwrap_or(site),
            format!("list(FILTER {list} EXCLUDE REGEX \"^({})(-|$)\")", numbers.join("|")),
        );
    }
}
