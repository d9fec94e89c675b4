//! Runs the rules on one project, and keeps the findings and fixes that the settings allow.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::root::Root;
use super::silence::Silence;
use super::workspace::Workspace;
use crate::catalog::{RuleId, Severity};
use crate::files::{ReadError, paths};
use crate::finding::{Edit, Finding, Fix, FixKind};
use crate::model::{HUGE_NODES, MAX_TOTAL_BYTES, Model, Package, Trouble};
use crate::project::Project;
use crate::rules;
use crate::syntax::FileId;

#[derive(Clone)]
pub struct Verdict {
    /// An index into `Workspace::roots`.
    pub project: usize,
    pub findings: Vec<Finding>,
    /// Limits that were reached, and files that could not be read.
    pub refusals: Vec<String>,
    /// Why the findings may not be all.
    pub caution: Option<String>,
    pub fails: bool,
}

impl Verdict {
    fn refused(project: usize, refusals: Vec<String>) -> Verdict {
        Verdict { project, findings: Vec::new(), refusals, caution: None, fails: false }
    }
}

pub fn check(workspace: &Workspace, project: usize, model: &Model) -> Verdict {
    let root = &workspace.roots[project];
    let (config, silence) = (&root.config, Silence::new(workspace, root));
    let mut refusals = refusals(workspace, model);
    // Half a model would raise false alarms about what the other half provides.
    if !refusals.is_empty() {
        return Verdict::refused(project, refusals);
    }
    let unreached = unreached_files(workspace, root, model, &silence, &mut refusals);
    let loads_findcuda = model.searches_for(Package::FindCuda).next().is_some();
    let migration_owner = if loads_findcuda { RuleId::LegacyFindCuda } else { RuleId::LegacyCommand };
    let migrates = root.entry.is_some() && config.is_selected(migration_owner);
    let seen = Project {
        model,
        unreached: &unreached,
        sources: paths::below(&workspace.tree.sources, &root.folder),
        protection: &|span| silence.protection(span, RuleId::is_legacy_use),
        is_shared: &|file| workspace.sharers(root, file).is_some(),
        migrates,
        wants_edits: workspace.wants_edits,
    };
    let (hidden, mut findings): (Vec<_>, Vec<_>) =
        rules::check(&seen, &|rule| config.is_selected(rule)).into_iter().partition(|finding| silence.hides(finding));

    if model.logic.is_exhausted() {
        let (folder, limit) = (workspace.shown(&model.root), MAX_TOTAL_BYTES >> 20);
        refusals.push(format!("{folder}: the project builds more than the limit of {limit} MiB of conditions"));
        return Verdict::refused(project, refusals);
    }

    let is_whole = refusals.is_empty() && root.entry.is_some() && model.is_whole();
    let silenced: FxHashSet<*const Fix> = hidden.iter().filter_map(|it| it.fix.as_ref()).map(Arc::as_ptr).collect();
    let mut blockers = Vec::new();
    retain_fixes(&mut findings, |rule, fix| match fix.kind {
        _ if !is_whole => false,
        FixKind::Migration => {
            let blocker = fix.edits.iter().find_map(|edit| (seen.protection)(edit.span).map(|why| (edit.span, why)));
            blockers.extend(blocker.clone().filter(|_| migrates && config.is_selected(RuleId::MigrationBlocker)));
            migrates && blocker.is_none()
        }
        _ => {
            let is_free = |edit: &Edit| silence.protection(edit.span, |silenced| silenced == rule).is_none();
            !silenced.contains(&Arc::as_ptr(fix)) && fix.edits.iter().all(is_free)
        }
    });
    findings.extend(blockers.into_iter().map(|(span, why)| {
        let message = format!("the migration has to edit this place, but {why}");
        Finding::new(RuleId::MigrationBlocker, Severity::Note, span, message)
    }));
    // Whoever sees a use of FindCUDA must learn why it stays, wherever the cause is.
    if findings.iter().any(|finding| finding.rule.is_legacy_use()) {
        findings.extend(hidden.into_iter().filter(|it| it.rule == RuleId::MigrationBlocker && !silence.suppresses(it)));
    }
    if is_whole && config.is_selected(RuleId::UnusedSuppression) {
        findings.extend(model.reached.iter().chain(&unreached).flat_map(|&file| silence.unused_comments(file)));
    }
    for finding in &mut findings {
        finding.severity = config.severity(finding.rule).unwrap_or(finding.severity);
    }
    let fails = findings.iter().any(|finding| config.fail_on.includes(finding.severity));
    let caution = model.logic.is_huge().then(|| {
        format!(
            "{}: the conditions pass the limit of {HUGE_NODES} decisions, so not all rules have run and \
             nothing is fixed; settle some options with `-D` or `define`",
            workspace.shown(&model.root)
        )
    });
    Verdict { project, findings, refusals, caution, fails }
}

pub fn refusals(workspace: &Workspace, model: &Model) -> Vec<String> {
    let refusal = |trouble: &Trouble| {
        let (span, message) = match trouble {
            Trouble::Refused { span, message } => (*span, message),
            Trouble::Syntax(error, _) if error.is_limit => (error.span, &error.message),
            Trouble::Syntax(..) => return None,
        };
        let place = span.is_somewhere().then(|| model.files.place(span, &workspace.current_folder));
        Some(format!("{}: {message}", place.as_deref().unwrap_or(workspace.shown(&model.root))))
    };
    model.troubles.iter().filter_map(refusal).collect()
}

fn unreached_files(
    workspace: &Workspace,
    root: &Root,
    model: &Model,
    silence: &Silence,
    refusals: &mut Vec<String>,
) -> Vec<FileId> {
    let mut unreached = Vec::new();
    for path in &root.owned {
        match workspace.files.read(path) {
            Ok(file) => unreached.extend((!model.reached.contains(&file.id)).then_some(file.id)),
            Err(error) if error == ReadError::Missing || silence.foreign(path).is_some() => {}
            Err(error) => refusals.push(format!("{}: {error}", workspace.shown(path))),
        }
    }
    unreached
}

/// Judges each fix once, however many findings share it.
pub fn retain_fixes(findings: &mut [Finding], mut keeps: impl FnMut(RuleId, &Arc<Fix>) -> bool) {
    let mut judged: FxHashMap<*const Fix, bool> = FxHashMap::default();
    for Finding { rule, fix, .. } in findings {
        fix.take_if(|fix| !*judged.entry(Arc::as_ptr(fix)).or_insert_with(|| keeps(*rule, fix)));
    }
}
