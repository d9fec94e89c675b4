//! Fixes to files that several projects run.

use rustc_hash::{FxHashMap, FxHashSet};

use super::check::{Verdict, retain_fixes};
use super::workspace::Workspace;
use crate::catalog::{RuleId, Severity};
use crate::finding::{Edit, Finding, FixKind};

/// A fix may edit a file that several projects run only if each of them asks for the same edit.
pub fn withhold_disputed_fixes(workspace: &Workspace, group: &mut [Verdict]) {
    let key = |project: usize, edit: &Edit| {
        let root = &workspace.roots[project];
        let sharers = workspace.sharers(root, edit.span.file)?;
        Some((sharers, (root.real_path(workspace.files, edit.span.file), edit.span.range(), edit.text.clone())))
    };
    // Withholding one fix takes its votes from others.
    let mut has_withheld = true;
    while std::mem::take(&mut has_withheld) {
        let mut votes: FxHashMap<_, FxHashSet<usize>> = FxHashMap::default();
        for Verdict { project, findings, .. } in &mut *group {
            retain_fixes(findings, |_, fix| {
                for (_, edit) in fix.edits.iter().filter_map(|edit| key(*project, edit)) {
                    votes.entry(edit).or_default().insert(*project);
                }
                true
            });
        }
        for Verdict { project, findings, .. } in group.iter_mut().filter(|_| !votes.is_empty()) {
            let mut blocked = None;
            retain_fixes(findings, |_, fix| {
                let is_disputed = |edit: &&Edit| key(*project, edit).is_some_and(|(all, it)| votes[&it].len() < all);
                let disputed = fix.edits.iter().find(is_disputed).map(|edit| edit.span);
                blocked = blocked.or(disputed.filter(|_| fix.kind == FixKind::Migration));
                has_withheld |= disputed.is_some();
                disputed.is_none()
            });
            let is_reported = workspace.roots[*project].config.is_selected(RuleId::MigrationBlocker);
            findings.extend(blocked.filter(|_| is_reported).map(|span| {
                let message = "other projects run this file too, and do not all need the same change to it";
                Finding::new(RuleId::MigrationBlocker, Severity::Note, span, message)
                    .help("fix all of them in one run, or give each its own copy of the file")
            }));
        }
    }
}
