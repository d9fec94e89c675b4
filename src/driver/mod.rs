//! The library's entry point: finds the projects, lints them, and fixes them until nothing changes.

mod check;
mod discover;
mod fix;
mod scope;
mod silence;

use std::path::PathBuf;
use std::{panic, thread};

use rustc_hash::FxHashSet;

pub use fix::Patch;

use crate::config::Options;
use crate::files::Files;
use crate::finding::Finding;
use crate::model::Model;
use check::Verdict;
use discover::Workspace;

/// Room for the evaluator's deepest recursion. Only the part that is used takes memory.
const STACK_SIZE: usize = 512 << 20;

/// What to look at, and with which settings.
#[derive(Clone, Default)]
pub struct Request {
    /// Folders, or files that stand for their projects.
    pub paths: Vec<PathBuf>,
    /// They override the configuration file.
    pub options: Options,
    /// Takes the place of each project's own configuration file.
    pub config_file: Option<PathBuf>,
    pub unsafe_fixes: bool,
}

impl Request {
    pub fn of(path: impl Into<PathBuf>) -> Request {
        Request { paths: vec![path.into()], ..Request::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Lint,
    /// Fix in memory only.
    Preview,
    Fix,
}

#[derive(Default)]
pub struct Outcome<'f> {
    /// What is left once `patches` are applied, by path and place.
    pub findings: Vec<Finding>,
    pub patches: Vec<Patch<'f>>,
    /// The top `CMakeLists.txt` or Makefile of each project.
    pub projects: Vec<String>,
    /// The files on disk have a finding that fails the run.
    pub fails: bool,
    /// What kept the tool from doing its job.
    pub errors: Vec<String>,
}

impl Outcome<'_> {
    fn add(&mut self, verdicts: Vec<Verdict>) {
        for verdict in verdicts {
            self.findings.extend(verdict.findings);
            self.errors.extend(verdict.refusals);
        }
    }
}

/// A project that cannot be linted or fixed adds to `Outcome::errors`, and the others go on.
pub fn run<'f>(files: &'f Files, request: &Request, mode: Mode) -> Outcome<'f> {
    with_large_stack(|| {
        let mut outcome = Outcome::default();
        let (workspace, models) = Workspace::discover(files, request, mode, &mut outcome.errors);
        outcome.projects = workspace.roots.iter().filter_map(|root| root.entry.clone()).collect();
        let verdicts: Vec<Verdict> =
            models.into_iter().enumerate().map(|(index, model)| check::check(&workspace, index, &model)).collect();
        for mut group in workspace.groups(verdicts) {
            check::withhold_disputed_fixes(&workspace, &mut group);
            let fails = |verdicts: &[Verdict]| verdicts.iter().any(|verdict| verdict.fails);
            let failed_before = fails(&group);
            match fix::fix(&workspace, &group, mode, request.unsafe_fixes) {
                Ok(Some((patch, verdicts))) => {
                    outcome.patches.push(patch);
                    group = verdicts;
                }
                Ok(None) => {}
                Err(error) => outcome.errors.push(error),
            }
            outcome.fails |= if mode == Mode::Fix { fails(&group) } else { failed_before };
            outcome.add(group);
        }
        // Projects that share a file find the same things in it.
        let place = |finding: &Finding| (&files.get(finding.span.file).path, finding.span.start, finding.rule);
        outcome.findings.sort_by(|a, b| place(a).cmp(&place(b)).then(b.severity.cmp(&a.severity)));
        outcome.findings.dedup_by(|a, b| place(a) == place(b) && a.span.end == b.span.end);
        let mut said = FxHashSet::default();
        outcome.errors.retain(|error| said.insert(error.clone()));
        outcome
    })
}

/// Shows the model of each project to `visit`, and returns the errors.
pub fn inspect(files: &Files, request: &Request, mut visit: impl FnMut(&Model) + Send) -> Vec<String> {
    with_large_stack(|| {
        let mut errors = Vec::new();
        let (workspace, models) = Workspace::discover(files, request, Mode::Lint, &mut errors);
        for model in &models {
            errors.extend(check::refusals(&workspace, model));
            visit(model);
        }
        errors
    })
}

fn with_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work);
        worker.expect("a thread can be started").join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}
