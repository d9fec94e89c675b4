//! Chooses the versions to compare.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Job, Source};
use crate::catalog::RuleId;
use crate::driver::{self, Mode, Patch, Request};
use crate::files::{Files, LIST_FILE, paths};
use crate::finding::FixKind;
use crate::syntax::Version;

/// A project as it is on disk.
struct Project {
    source: Source,
    cuda_version: Option<Version>,
    /// The files that it runs.
    reached: Vec<String>,
}

fn projects(files: &Files, request: &Request) -> (Vec<Project>, Vec<String>) {
    let (projects, errors) = driver::inspect(files, request, |model| {
        let reached: Vec<String> = model.reached.iter().map(|&file| files.get(file).path.clone()).collect();
        reached.contains(&paths::join(&model.root, LIST_FILE)).then(|| {
            let source = Source { folder: model.root.clone(), boundary: model.boundary.clone(), edits: Vec::new() };
            Project { source, cuda_version: model.machine.cuda_version, reached }
        })
    });
    (projects.into_iter().flatten().collect(), errors)
}

/// A job for each project that the fixes change, and what stands in the way of the others.
pub fn against_fixes(files: &Files, request: &Request) -> (Vec<Job>, Vec<String>) {
    let (projects, _) = projects(files, request);
    let mut outcome = driver::run(files, request, Mode::Preview);
    let current_folder = paths::current_folder();
    for blocker in outcome.findings.iter().filter(|finding| finding.rule == RuleId::MigrationBlocker) {
        let place = files.place(blocker.span, &current_folder);
        outcome.errors.push(format!("{place}: the move from FindCUDA is blocked: {}", blocker.message));
    }
    let jobs = projects.into_iter().filter_map(|project| job_of_fixes(files, project, &outcome.patches));
    (jobs.collect(), outcome.errors)
}

fn job_of_fixes(files: &Files, project: Project, patches: &[Patch]) -> Option<Job> {
    let Project { source: before, cuda_version, reached } = project;
    // In a copy each link is a file of its own, so every name of a changed file needs the change.
    let real_path = |path: &str| files.real_path(path, &before.boundary).into_owned();
    let (patch, edits) = patches.iter().find_map(|patch| {
        let changed: FxHashMap<String, &[u8]> =
            patch.changes.iter().map(|change| (real_path(&change.before.path), change.after.bytes())).collect();
        let edit = |path: &String| Some((path.clone(), changed.get(&real_path(path))?.to_vec()));
        let named = patch.changes.iter().map(|change| &change.before.path);
        let is_changed = reached.iter().any(|path| edit(path).is_some());
        is_changed.then(|| (patch, reached.iter().chain(named).filter_map(edit).collect()))
    })?;
    let repairs = patch.fixes.iter().filter(|fix| fix.kind != FixKind::Migration).map(|fix| fix.title.clone());
    let after = Source { folder: before.folder.clone(), boundary: before.boundary.clone(), edits };
    Some(Job { before, after, cuda_version, repairs: repairs.collect() })
}

/// The project at the request's path, and another version of it in `folder`.
pub fn against_folder(files: &Files, request: &Request, folder: &Path) -> Result<Job, String> {
    let source = |folder: &Path| {
        let missing = || format!("{}: no {LIST_FILE} in this folder", folder.display());
        let folder = paths::resolve(folder).ok().filter(|_| folder.join(LIST_FILE).is_file()).ok_or_else(missing)?;
        let boundary = files.repository_root(&folder).unwrap_or(&folder).to_owned();
        Ok::<_, String>(Source { folder, boundary, edits: Vec::new() })
    };
    let (before, after) = (source(&request.paths[0])?, source(folder)?);
    let configured = projects(files, request).0.into_iter().find_map(|project| project.cuda_version);
    let cuda_version = configured.or(request.options.cuda_version.map(|version| version.0));
    Ok(Job { before, after, cuda_version, repairs: Vec::new() })
}
