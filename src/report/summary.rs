//! The closing lines of a run: what was fixed, what is left, and what to do next.

use std::io::{self, Write};

use colored::Colorize;
use rustc_hash::FxHashSet;

use super::{Reporter, counted, printable};
use crate::catalog::{RuleId, Severity};
use crate::driver::{Mode, Outcome, Patch};
use crate::files::paths;
use crate::finding::{Finding, FixKind};

impl Reporter<'_> {
    pub fn summary(&self, out: &mut dyn Write, outcome: &Outcome, mode: Mode) -> io::Result<()> {
        for caution in &outcome.cautions {
            writeln!(out, "{} {}", "note:".bold(), printable(caution))?;
        }
        if !outcome.patches.is_empty() {
            self.patches(out, &outcome.patches, mode)?;
        } else if mode != Mode::Lint && outcome.errors.is_empty() {
            writeln!(out, "Nothing to fix.")?;
        }
        let count = |severity| outcome.findings.iter().filter(|finding| finding.severity == severity).count();
        let counts = [Severity::Error, Severity::Warning, Severity::Note].map(|severity| (count(severity), severity));
        let counts = counts.iter().filter(|(count, _)| *count > 0);
        let counts: Vec<String> = counts.map(|(count, severity)| counted(*count, &severity.to_string())).collect();
        let projects = counted(outcome.projects.len(), "project");
        match (counts.join(", "), outcome.patches.is_empty()) {
            (counts, _) if counts.is_empty() && !outcome.errors.is_empty() => {}
            (counts, true) if counts.is_empty() => writeln!(out, "No findings in {projects}.")?,
            (counts, false) if counts.is_empty() => writeln!(out, "No findings are left.")?,
            (counts, true) => writeln!(out, "Found {} in {projects}.", counts.bold())?,
            (counts, false) => writeln!(out, "Left after the fixes: {}.", counts.bold())?,
        }
        let fixes = || outcome.findings.iter().filter_map(|finding| finding.fix.as_ref());
        let unsafe_ones = fixes().filter(|fix| fix.kind == FixKind::Unsafe).count();
        let safe = fixes().count() - unsafe_ones;
        if safe > 0 && mode == Mode::Lint {
            // A migration also ends findings that have no fix of their own.
            let may_mend_more = safe < outcome.findings.len() && fixes().any(|fix| fix.kind == FixKind::Migration);
            let least = if may_mend_more { "at least " } else { "" };
            writeln!(out, "`--fix` mends {least}{safe} of them; `--diff` shows how.")?;
        }
        if unsafe_ones > 0 {
            writeln!(out, "`--fix --unsafe-fixes` mends {unsafe_ones} by changing what is built.")?;
        }
        let depends_on_toolkit = |it: &Finding| matches!(it.rule, RuleId::UnsupportedArch | RuleId::RemovedLibrary);
        if outcome.lacks_cuda_version && outcome.findings.iter().any(depends_on_toolkit) {
            writeln!(
                out,
                "Some depend on the toolkit. Give yours with `--cuda-version X.Y` to have them judged and fixed."
            )?;
        }
        Ok(())
    }

    fn patches(&self, out: &mut dyn Write, patches: &[Patch], mode: Mode) -> io::Result<()> {
        for patch in patches {
            let changed = patch.changes.iter().map(|change| paths::shown(&change.before.path, &self.folder));
            let heading = if mode == Mode::Fix { "Changed" } else { "Would change" };
            let heading = format!("{heading} {}:", counted(patch.changes.len(), "file"));
            writeln!(out, "{} {}", heading.bold(), printable(&changed.collect::<Vec<_>>().join(", ")))?;
            let mut said = FxHashSet::default();
            for title in patch.fixes.iter().map(|fix| &fix.title).filter(|title| said.insert(*title)) {
                writeln!(out, "  - {}", printable(title))?;
            }
            for note in patch.fixes.iter().flat_map(|fix| &fix.notes).filter(|note| said.insert(*note)) {
                writeln!(out, "  {} {}", "note:".bold(), printable(note))?;
            }
        }
        match self.base_of_diff(patches) {
            base if mode == Mode::Preview && base != self.folder => {
                writeln!(out, "Apply the patch in {}.", printable(base))
            }
            _ => Ok(()),
        }
    }
}
