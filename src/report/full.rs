//! Findings in the manner of rustc.

use std::io::{self, Write};

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use rustc_hash::FxHashMap;

use super::{Reporter, flags_that_apply, printable};
use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::syntax::Span;

/// How many of the folded places are listed.
const LISTED_REPEATS: usize = 5;
/// Marks that are further apart than this many bytes get a snippet each, so that the text between is never scanned.
const SNIPPET_REACH: u32 = 4000;

impl<'f> Reporter<'f> {
    /// Uses of FindCUDA come first, folded into one finding for each rule, so that real faults end up on the screen.
    pub(super) fn full(&self, out: &mut dyn Write, findings: &[Finding]) -> io::Result<()> {
        let is_colored = colored::control::SHOULD_COLORIZE.should_colorize();
        let renderer = if is_colored { Renderer::styled() } else { Renderer::plain() };
        let is_folded = |finding: &&Finding| finding.rule.is_legacy_use() && finding.severity < Severity::Error;
        let (legacy, faults): (Vec<&Finding>, Vec<&Finding>) = findings.iter().partition(is_folded);
        let mut repeats: FxHashMap<RuleId, Vec<Span>> = FxHashMap::default();
        legacy.iter().for_each(|finding| repeats.entry(finding.rule).or_default().push(finding.span));
        for finding in legacy {
            if let Some(spans) = repeats.remove(&finding.rule) {
                writeln!(out, "{}\n", renderer.render(&[self.group(finding, &spans[1..])]))?;
            }
        }
        faults.iter().try_for_each(|finding| writeln!(out, "{}\n", renderer.render(&[self.group(finding, &[])])))
    }

    fn group<'a>(&'a self, finding: &'a Finding, repeats: &[Span]) -> Group<'a> {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let title = level.primary_title(printable(&finding.message)).id(finding.rule.name());
        let met = (finding.severity == Severity::Error).then(|| finding.rule.doc().errors.first()).flatten();
        let met = met.map(|error| Level::NOTE.message(format!("this can show as: {error}")));
        let help = finding.help.iter().map(|help| help.split('\n').map(printable).collect::<Vec<_>>().join("\n"));
        let fix = finding.fix.iter().map(|fix| format!("{} (`{}`)", printable(&fix.title), flags_that_apply(fix.kind)));
        Group::with_title(title)
            .elements(self.snippets(finding))
            .elements(met)
            .elements(self.list_of_repeats(repeats).map(|list| Level::NOTE.message(list)))
            .elements(help.map(|help| Level::HELP.message(help)))
            .elements(fix.map(|fix| Level::HELP.with_name("fix").message(fix)))
    }

    fn list_of_repeats(&self, repeats: &[Span]) -> Option<String> {
        let places = repeats.iter().take(LISTED_REPEATS).map(|&span| self.location(span));
        let mut places: Vec<String> = places.map(|at| format!("{}:{}", printable(at.path), at.line)).collect();
        places.dedup();
        let rest = if repeats.len() > LISTED_REPEATS { ", ... (`--output-format concise` lists all)" } else { "" };
        (!repeats.is_empty()).then(|| format!("{} more like this: {}{rest}", repeats.len(), places.join(", ")))
    }

    /// The snippet of the finding itself comes first.
    fn snippets<'a>(&'a self, finding: &'a Finding) -> Vec<Snippet<'a, Annotation<'a>>> {
        let mut marks: Vec<(Span, Option<&str>)> =
            finding.labels.iter().map(|(at, text)| (*at, Some(&**text))).collect();
        if marks.iter().all(|(span, _)| *span != finding.span) {
            marks.push((finding.span, None));
        }
        marks.sort_by_key(|(span, _)| *span);
        marks.dedup();
        let mut runs: Vec<_> =
            marks.chunk_by(|(a, _), (b, _)| a.file == b.file && b.start < a.end + SNIPPET_REACH).collect();
        runs.sort_by_key(|run| run.iter().all(|(span, _)| *span != finding.span));
        runs.into_iter().map(|run| self.snippet(run, finding.span)).collect()
    }

    fn snippet<'a>(&'a self, marks: &[(Span, Option<&str>)], primary: Span) -> Snippet<'a, Annotation<'a>> {
        let (file, first) = (self.files.get(marks[0].0.file), self.location(marks[0].0));
        let last = marks.iter().map(|(span, _)| span.end).max().unwrap_or_default();
        let lines = file.lines_around(marks[0].0.start, last);
        let annotations = marks.iter().map(|&(span, label)| {
            let kind = if span == primary { AnnotationKind::Primary } else { AnnotationKind::Context };
            let within = |offset: u32| (offset as usize).clamp(lines.start, lines.end) - lines.start;
            kind.span(within(span.start)..within(span.end)).label(label.map(printable))
        });
        Snippet::source(&file.text[lines.clone()])
            .line_start(first.line)
            .path(printable(first.path))
            .annotations(annotations)
    }
}
