//! The path of one CUDA installation is written out.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::repair::find_toolkit;
use crate::catalog::{RuleId, Severity, TOOLKITS};
use crate::files::Files;
use crate::finding::{Editor, Finding, FixKind};
use crate::model::{Entry, Flow, Model, Package, Setting, Word, WriteKind};
use crate::project::Project;
use crate::syntax::{Quoting, Site, Span};

const SETTINGS: [Setting; 4] = [Setting::Includes, Setting::LinkDirectories, Setting::Links, Setting::Options];

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let (model, flow) = (project.model, Flow::new(project.model));
    let mut places: BTreeMap<Span, (String, Vec<&Entry>)> = BTreeMap::new();
    let mut note = |word: &Word, entry| {
        if let Some(span) = written_path(model, &flow, word) {
            places.entry(span).or_insert_with(|| (word.text.to_string(), Vec::new())).1.extend(entry);
        }
    };
    for entry in model.given_entries(&SETTINGS) {
        note(&entry.word, Some(entry));
    }
    for target in model.cuda_targets() {
        let flags = model.nvcc_flags(target);
        let paths = flags.iter().filter(|flag| matches!(flag.name, "I" | "isystem" | "L"));
        paths.flat_map(|flag| &flag.words).for_each(|word| note(word, None));
    }
    for write in model.writes_to("CMAKE_CUDA_COMPILER").filter(|write| write.kind != WriteKind::CacheDefault) {
        write.value.forms(&model.logic, write.step.cond).iter().for_each(|word| note(word, None));
    }

    // One fix for all, so that headers and libraries never come from two toolkits.
    let mut editor = Editor::new(model.files);
    let are_all_mended =
        places.iter().all(|(&span, (_, uses))| take_from_toolkit(model, &mut editor, span, uses).is_some());
    let fix =
        editor.into_fix(FixKind::Unsafe, "take the paths from the toolkit that is found").filter(|_| are_all_mended);
    let fix = fix.map(Arc::new);
    findings.extend(places.into_iter().map(|(span, (path, _))| {
        let message = format!("`{path}` is the path of one CUDA installation");
        Finding::new(RuleId::HardcodedToolkitPath, Severity::Warning, span, message)
            .help("let `find_package(CUDAToolkit)` and the user say where the toolkit is")
            .fix(fix.clone())
    }));
}

/// What follows the root of an installation in `text`.
fn below_installation(text: &str) -> Option<&str> {
    let root = TOOLKITS.installations.iter().find(|root| text.contains(root.as_str()))?;
    let (_, after) = text.split_once(root.as_str())?;
    let rest = after.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.' || it == '-');
    (rest.is_empty() || rest.starts_with('/')).then_some(rest)
}

/// Where the word's path is written, unless it is there as a default or is tested for first.
fn written_path(model: &Model, flow: &Flow, word: &Word) -> Option<Span> {
    below_installation(&word.text).filter(|_| model.can_hold(word.cond))?;
    let piece = word.value.pieces.iter().find(|piece| below_installation(&piece.text).is_some())?;
    let (files, site) = (model.files, model.files.site_at(piece.origin)?);
    let users = || flow.assigned_variable(site).into_iter().flat_map(|name| flow.users(name));
    let is_only_for_defaults = || users().next().is_some() && users().all(|user| is_default(files, user));
    let is_tested = ["EXISTS", "IS_DIRECTORY"].iter().any(|test| files.is_guarded_by(site, test));
    (!is_default(files, site) && !is_tested && !is_only_for_defaults()).then_some(piece.origin)
}

/// Whether a command sets a variable in a way that the user can override.
fn is_default(files: &Files, site: Site) -> bool {
    let command = files.command(site);
    let has = |keyword| command.arguments.iter().any(|argument| files.text(argument.span) == keyword);
    command.name == "set"
        && ((has("CACHE") && !has("FORCE"))
            || files.is_guarded_by(site, files.argument(site, 0))
            || files.is_guarded_by(site, "ENV{"))
}

fn take_from_toolkit(model: &Model, editor: &mut Editor, span: Span, uses: &[&Entry]) -> Option<()> {
    let text = Some(model.files.text(span)).filter(|text| !text.starts_with('-') && !uses.is_empty())?;
    let rest = below_installation(text)?.trim_end_matches('/');
    // Only a path that starts here, in text that can hold a reference, can be replaced.
    let site = model.files.site_at(span)?;
    let argument = model.files.command(site).arguments.iter().find(|it| it.span.contains(span))?;
    if argument.quoting == Quoting::Bracket || uses.iter().any(|entry| !entry.word.text.starts_with(text)) {
        return None;
    }
    // FindCUDA's and FindCUDAToolkit's variables are those of the platform that is built for.
    let inner = rest.strip_prefix("/targets/").and_then(|it| Some(&it[it.find('/')?..])).unwrap_or(rest);
    let is_whole = uses.iter().all(|entry| entry.word.text == text);
    let library = ["/lib64", "/lib/x64", "/lib"].iter().find_map(|folder| inner.strip_prefix(folder));
    for &step in model.runs(site) {
        let has_findcuda = model.has_results_of(Package::FindCuda, step);
        let path = match (inner, library.filter(|it| it.is_empty() || it.starts_with('/'))) {
            ("/include", _) if is_whole && has_findcuda => "${CUDA_INCLUDE_DIRS}".to_owned(),
            ("/include", _) if is_whole => "${CUDAToolkit_INCLUDE_DIRS}".to_owned(),
            _ if has_findcuda => ["${CUDA_TOOLKIT_ROOT_DIR}", below_installation(text)?].concat(),
            (_, Some(file)) if is_whole => ["${CUDAToolkit_LIBRARY_DIR}", file].concat(),
            _ => ["${CUDAToolkit_BIN_DIR}/..", below_installation(text)?].concat(),
        };
        if !has_findcuda {
            find_toolkit(model, editor, step)?;
        }
        editor.replace(span, path);
    }
    Some(())
}
