//! The library's entry point: finds the projects, lints them, and fixes them until nothing changes.

mod check;
mod crew;
mod discover;
mod fix;
mod root;
mod scope;
mod shared_fixes;
mod signs;
mod silence;
mod workspace;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use rustc_hash::{FxHashMap, FxHashSet};

pub use fix::Patch;

use crate::config::Options;
use crate::files::{Files, write_together};
use crate::finding::Finding;
use crate::model::Model;
use check::Verdict;
use fix::Fixed;
use scope::Named;
use workspace::Workspace;

/// Its threads keep models, by `Root::key`.
type Crew<'scope, 'env, 'f> = crew::Crew<'scope, 'env, FxHashMap<usize, Model<'f>>>;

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
    /// In `Mode::Lint`, a fix need only say that it exists, which saves planning a migration in full.
    pub omits_edits: bool,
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
    /// No project was judged against one toolkit.
    pub lacks_cuda_version: bool,
    /// The files on disk have a finding that fails the run.
    pub fails: bool,
    /// Why the findings of some projects may not be all.
    pub cautions: Vec<String>,
    /// What kept the tool from doing its job.
    pub errors: Vec<String>,
}

/// A project that cannot be linted or fixed adds to `Outcome::errors`, and the others go on.
pub fn run<'f>(files: &'f Files, request: &Request, mode: Mode) -> Outcome<'f> {
    let (named, errors) = Named::resolve_all(&request.paths);
    let mut outcome = Outcome { errors, ..Outcome::default() };
    let (named, result) = (&named, &mut outcome);
    thread::scope(|scope| {
        crew::lead(scope, move |crew| {
            let workspace = Arc::new(Workspace::discover(files, crew, request, named, mode));
            result.errors.extend_from_slice(&workspace.errors);
            result.projects = workspace.roots.iter().filter_map(|root| root.entry.clone()).collect();
            result.lacks_cuda_version = workspace.roots.iter().all(|it| it.config.assumptions().cuda_version.is_none());
            let verdicts = with_each_model(crew, &workspace, check::check);
            let (shared, unsafe_fixes) = (workspace.clone(), request.unsafe_fixes);
            let groups = crew.map(workspace.groups(verdicts), move |_, mut group| {
                shared_fixes::withhold_disputed_fixes(&shared, &mut group);
                let fixed = if mode == Mode::Lint { Ok(None) } else { fix::in_memory(&shared, &group, unsafe_fixes) };
                (group, fixed)
            });
            groups.into_iter().for_each(|(group, fixed)| result.add(&workspace, group, fixed, mode));
        })
    });
    // Projects that share a file find the same things in it.
    let place = |finding: &Finding| (&files.get(finding.span.file).path, finding.span.start, finding.rule);
    outcome.findings.sort_by(|a, b| place(a).cmp(&place(b)).then(b.severity.cmp(&a.severity)));
    outcome.findings.dedup_by(|a, b| place(a) == place(b) && a.span.end == b.span.end);
    let mut said = FxHashSet::default();
    outcome.errors.retain(|error| said.insert(error.clone()));
    outcome
}

/// What `visit` makes of the model of each project, and the errors.
pub fn inspect<T: Send>(files: &Files, request: &Request, visit: impl Fn(&Model) -> T + Sync) -> (Vec<T>, Vec<String>) {
    let (named, mut errors) = Named::resolve_all(&request.paths);
    let (named, visit, all_errors) = (&named, &visit, &mut errors);
    let results = thread::scope(|scope| {
        crew::lead(scope, move |crew| {
            let workspace = Arc::new(Workspace::discover(files, crew, request, named, Mode::Lint));
            let look = move |workspace: &Workspace, _, model: &Model| (visit(model), check::refusals(workspace, model));
            let (results, refusals): (Vec<T>, Vec<_>) = with_each_model(crew, &workspace, look).into_iter().unzip();
            all_errors.extend(workspace.errors.iter().cloned().chain(refusals.into_iter().flatten()));
            results
        })
    });
    (results, errors)
}

fn with_each_model<'scope, 'f: 'scope, T: Send + 'scope>(
    crew: &mut Crew<'scope, '_, 'f>,
    workspace: &Arc<Workspace<'f>>,
    work: impl Fn(&Workspace, usize, &Model) -> T + Send + Sync + 'scope,
) -> Vec<T> {
    let workspace = workspace.clone();
    crew.gather(move |models| {
        workspace.take_models(models).map(|(place, model)| (place, work(&workspace, place, &model))).collect()
    })
}

impl<'f> Outcome<'f> {
    /// Adds a group of projects, and in `Mode::Fix` writes its files.
    fn add(&mut self, workspace: &Workspace, mut group: Vec<Verdict>, mut fixed: Fixed<'f>, mode: Mode) {
        if let (Ok(Some((patch, _))), Mode::Fix) = (&fixed, mode) {
            fixed = write_together(&patch.changes).and(fixed);
        }
        let fails = |verdicts: &[Verdict]| verdicts.iter().any(|verdict| verdict.fails);
        let failed_before = fails(&group);
        match fixed {
            Ok(Some((patch, verdicts))) => {
                self.patches.push(patch);
                group = verdicts;
            }
            Ok(None) => {}
            Err(error) => {
                let root = &workspace.roots[group[0].project];
                let project = workspace.shown(root.entry.as_ref().unwrap_or(&root.folder));
                self.errors.push(format!("{project}: nothing was fixed: {error}"));
            }
        }
        self.fails |= if mode == Mode::Fix { fails(&group) } else { failed_before };
        for verdict in group {
            self.findings.extend(verdict.findings);
            self.cautions.extend(verdict.caution);
            self.errors.extend(verdict.refusals);
        }
    }
}
