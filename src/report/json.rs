//! An array of findings, for other programs.

use std::io::{self, Write};

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Location, Reporter};
use crate::catalog::Severity;
use crate::finding::{Finding, Fix, FixKind};

#[derive(Serialize)]
struct JsonFinding<'a> {
    rule: &'a str,
    severity: Severity,
    message: &'a str,
    #[serde(flatten)]
    location: Location<'a>,
    labels: Vec<Text<'a>>,
    help: Option<&'a str>,
    fix: Option<JsonFix<'a>>,
}

/// A label, or the new text of an edit.
#[derive(Serialize)]
struct Text<'a> {
    #[serde(flatten)]
    location: Location<'a>,
    text: &'a str,
}

#[derive(Serialize)]
struct JsonFix<'a> {
    title: &'a str,
    safe: bool,
    edits: Vec<Text<'a>>,
}

/// Each finding, and whether it is the first with its fix. Hundreds may share a migration, whose edits are listed once.
pub(super) fn with_first_use_of_fix(findings: &[Finding]) -> impl Iterator<Item = (&Finding, bool)> {
    let mut seen: FxHashSet<*const Fix> = FxHashSet::default();
    findings.iter().map(move |finding| (finding, finding.fix.as_deref().is_some_and(|fix| seen.insert(fix))))
}

pub fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut text = serde_json::to_vec_pretty(value)?;
    text.push(b'\n');
    out.write_all(&text)
}

impl Reporter<'_> {
    pub(super) fn json(&self, out: &mut dyn Write, findings: &[Finding]) -> io::Result<()> {
        let text_at = |span, text| Text { location: self.location(span), text };
        let findings = with_first_use_of_fix(findings).map(|(finding, lists_edits)| JsonFinding {
            rule: finding.rule.name(),
            severity: finding.severity,
            message: &finding.message,
            location: self.location(finding.span),
            labels: finding.labels.iter().map(|(span, text)| text_at(*span, text)).collect(),
            help: finding.help.as_deref(),
            fix: finding.fix.as_ref().map(|fix| JsonFix {
                title: &fix.title,
                safe: fix.kind != FixKind::Unsafe,
                edits: fix.edits.iter().take_while(|_| lists_edits).map(|it| text_at(it.span, &it.text)).collect(),
            }),
        });
        write_json(out, &findings.collect::<Vec<_>>())
    }
}
