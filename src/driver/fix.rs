//! Applies fixes in memory and lints again, until nothing changes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::check::{Verdict, check};
use super::shared_fixes::withhold_disputed_fixes;
use super::workspace::Workspace;
use crate::files::Change;
use crate::finding::{Edit, Fix, FixKind, edited};
use crate::syntax::Span;

const MAX_PASSES: usize = 10;

/// The changes to one project, or to several that share files.
#[derive(Default)]
pub struct Patch<'f> {
    /// The repository, or else the folder that was walked. It holds every changed file.
    pub boundary: String,
    /// One for each file, by path.
    pub changes: Vec<Change<'f>>,
    /// In the order in which they were applied.
    pub fixes: Vec<Arc<Fix>>,
}

/// The patch and the verdicts after it, if there is anything to fix.
pub type Fixed<'f> = Result<Option<(Patch<'f>, Vec<Verdict>)>, String>;

pub fn in_memory<'f>(workspace: &Workspace<'f>, group: &[Verdict], unsafe_fixes: bool) -> Fixed<'f> {
    let boundary = workspace.roots[group[0].project].boundary.clone();
    let mut fixer = Fixer { workspace, unsafe_fixes, changes: BTreeMap::new(), fixes: Vec::new() };
    let verdicts = fixer.settle(group.to_vec())?;
    let patch = Patch { changes: fixer.distinct_changes(&boundary)?, fixes: fixer.fixes, boundary };
    Ok((!patch.changes.is_empty()).then_some((patch, verdicts)))
}

struct Fixer<'a, 'f> {
    workspace: &'a Workspace<'f>,
    unsafe_fixes: bool,
    changes: BTreeMap<&'f str, Change<'f>>,
    fixes: Vec<Arc<Fix>>,
}

impl<'f> Fixer<'_, 'f> {
    fn settle(&mut self, mut verdicts: Vec<Verdict>) -> Result<Vec<Verdict>, String> {
        let workspace = self.workspace;
        for pass in 0.. {
            let edits = self.choose(&verdicts);
            if edits.is_empty() {
                break;
            } else if pass == MAX_PASSES {
                return Err(format!("the fixes do not settle within the limit of {MAX_PASSES} passes"));
            }
            for of_file in edits.chunk_by(|a, b| a.span.file == b.span.file) {
                self.apply(of_file)?;
            }
            for verdict in verdicts.iter_mut().filter(|verdict| verdict.refusals.is_empty()) {
                let model = workspace.roots[verdict.project].evaluate(workspace.files);
                *verdict = check(workspace, verdict.project, &model);
                if let Some(refusal) = verdict.refusals.first() {
                    return Err(format!("after the fixes, {refusal}"));
                }
            }
            withhold_disputed_fixes(workspace, &mut verdicts);
        }
        Ok(verdicts)
    }

    /// The edits of one pass, sorted: every repair that overlaps no earlier one, or once none is left, the migrations.
    fn choose(&mut self, verdicts: &[Verdict]) -> Vec<Edit> {
        let mut chosen = Chosen::default();
        let is_repair = |kind| kind == FixKind::Safe || (kind == FixKind::Unsafe && self.unsafe_fixes);
        let mut seen = FxHashSet::default();
        for fix in verdicts.iter().flat_map(fixes).filter(|fix| is_repair(fix.kind)) {
            if seen.insert(Arc::as_ptr(fix)) && chosen.take(fix) {
                self.fixes.push(fix.clone());
            }
        }
        if chosen.0.is_empty() {
            let migrations = verdicts.iter().filter_map(|it| fixes(it).find(|fix| fix.kind == FixKind::Migration));
            self.fixes.extend(migrations.filter(|fix| chosen.take(fix)).cloned());
        }
        chosen.0.into_iter().cloned().collect()
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<(), String> {
        let files = self.workspace.files;
        let before = files.get(edits[0].span.file);
        let after = edited(files, before, edits);
        if let (Ok(_), Err(error)) = (before.script(), after.script()) {
            let place = files.place(error.span, &self.workspace.current_folder);
            return Err(format!("the fixed text would not parse ({place}: {}); please report this", error.message));
        }
        files.adopt(after);
        self.changes.entry(&before.path).or_insert(Change { before, after }).after = after;
        Ok(())
    }

    /// Links can give one file several names.
    fn distinct_changes(&self, boundary: &str) -> Result<Vec<Change<'f>>, String> {
        let mut by_real_path = BTreeMap::new();
        for change in self.changes.values().filter(|change| change.before.bytes() != change.after.bytes()) {
            let path = &change.before.path;
            let first = by_real_path.entry(self.workspace.files.real_path(path, boundary)).or_insert(*change);
            if first.after.bytes() != change.after.bytes() {
                let (a, b) = (self.workspace.shown(&first.before.path), self.workspace.shown(path));
                return Err(format!("{a} and {b} are one file, and need different fixes"));
            }
        }
        Ok(by_real_path.into_values().collect())
    }
}

fn fixes(verdict: &Verdict) -> impl Iterator<Item = &Arc<Fix>> {
    verdict.findings.iter().filter_map(|finding| finding.fix.as_ref())
}

/// Edits of which none overlaps another.
#[derive(Default)]
struct Chosen<'a>(BTreeSet<&'a Edit>);

impl<'a> Chosen<'a> {
    /// Takes all of a fix or none of it. An edit that is already there is made once.
    fn take(&mut self, fix: &'a Fix) -> bool {
        let new: Vec<&Edit> = fix.edits.iter().filter(|edit| !self.0.contains(edit)).collect();
        let fits = |edit: &&Edit| {
            let (before, after) =
                (self.0.range::<&Edit, _>(..edit).next_back(), self.0.range::<&Edit, _>(edit..).next());
            before.is_none_or(|before| is_clear_of(before.span, edit.span))
                && after.is_none_or(|after| is_clear_of(edit.span, after.span))
        };
        let is_taken = !new.is_empty() && new.iter().all(fits);
        self.0.extend(new.into_iter().filter(|_| is_taken));
        is_taken
    }
}

/// Two insertions at one spot have no order, and one beside a removal may have meant to follow what goes.
fn is_clear_of(first: Span, second: Span) -> bool {
    let inserts = |span: Span| span.start == span.end;
    first.file != second.file
        || first.end < second.start
        || (first.end == second.start && !inserts(first) && !inserts(second))
}
