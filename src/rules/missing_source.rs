//! A program calls a function whose only definition is in a `.cu` file that is not built into it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fault;
use super::repair::{Mends, add_source, link_library};
use crate::catalog::{RuleId, Severity};
use crate::cuda::{self, Symbol};
use crate::files::{SourceFile, paths, side_by_side};
use crate::finding::{Editor, Finding, Fix, FixKind, argument};
use crate::model::{Cond, Located, Model, Source, Target, TargetKind, UndefinedCall};
use crate::project::Project;

/// The project's `.cu` files, by who builds them.
struct CudaFiles<'a> {
    builders: FxHashMap<&'a str, Vec<&'a Target>>,
    unbuilt: Vec<&'a str>,
    built_by_folder: FxHashMap<&'a str, Vec<&'a str>>,
    in_library_by_stem: FxHashMap<&'a str, Vec<&'a str>>,
}

/// A call, and the one file that would satisfy it.
struct Gap<'a> {
    caller: &'a Target,
    path: &'a str,
    library: Option<&'a Target>,
}

fn paths_of(target: &Target) -> impl Iterator<Item = &str> {
    target.sources.iter().filter_map(|source| source.path.as_deref())
}

impl<'a> CudaFiles<'a> {
    fn of(project: &'a Project) -> CudaFiles<'a> {
        let is_cuda = |path: &&str| path.ends_with(".cu");
        let (builders, built_by_folder, in_library_by_stem) = Default::default();
        let mut files = CudaFiles { builders, unbuilt: Vec::new(), built_by_folder, in_library_by_stem };
        for target in &project.model.targets {
            for path in paths_of(target).filter(is_cuda) {
                let builders = files.builders.entry(path).or_default();
                if builders.is_empty() {
                    files.built_by_folder.entry(paths::parent(path)).or_default().push(path);
                }
                if target.kind == TargetKind::Library {
                    files.in_library_by_stem.entry(paths::stem(path)).or_default().push(path);
                }
                builders.push(target);
            }
        }
        // A folder with a `CMakeLists.txt` that never runs is built some other way.
        let unreached = project.unreached.iter().map(|&file| project.model.files.get(file).path.as_str());
        let foreign: FxHashSet<&str> =
            unreached.filter(|it| it.ends_with("/CMakeLists.txt")).map(paths::parent).collect();
        let images: FxHashSet<_> =
            project.model.compiles.iter().flat_map(|it| &it.sources).filter_map(|it| it.path.as_deref()).collect();
        let is_unbuilt = |path: &&str| {
            !files.builders.contains_key(path)
                && !images.contains(path)
                && !paths::ancestors(path).any(|it| foreign.contains(it))
        };
        files.unbuilt = project.sources.iter().map(String::as_str).filter(is_cuda).filter(is_unbuilt).collect();
        files
    }

    /// The built files that a program may lack: those beside its sources, and the libraries' whose headers it includes.
    fn near(&self, model: &Model, program: &Target, own: &FxHashSet<&str>) -> Vec<&'a str> {
        let folders: FxHashSet<&str> = paths_of(program).map(paths::parent).collect();
        let mut near: Vec<&str> =
            folders.iter().filter_map(|it| self.built_by_folder.get(it)).flatten().copied().collect();
        if self.in_library_by_stem.values().flatten().any(|path| !own.contains(path)) {
            for file in paths_of(program).filter_map(|path| model.source_file(path)) {
                near.extend(
                    file.outline
                        .includes
                        .iter()
                        .filter_map(|it| self.in_library_by_stem.get(paths::stem(&it.name)))
                        .flatten(),
                );
            }
        }
        near.retain(|path| !own.contains(path));
        near
    }
}

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let files = CudaFiles::of(project);
    if files.unbuilt.is_empty() && (files.builders.is_empty() || model.targets.len() < 2) {
        return;
    }
    let (mut programs, mut candidates) = (Vec::new(), FxHashSet::from_iter(files.unbuilt.iter().copied()));
    for root in model.roots().filter(|root| model.can_hold(root.cond())) {
        let own: FxHashSet<&str> = model.process(root).iter().flat_map(|member| paths_of(member.target)).collect();
        // A module may take functions from the program that loads it.
        let near = if root.kind == TargetKind::Executable { files.near(model, root, &own) } else { Vec::new() };
        if !near.is_empty() || !files.unbuilt.is_empty() {
            candidates.extend(near);
            programs.push(root);
        }
    }
    if programs.is_empty() {
        return;
    }
    let (store, boundary) = (model.files, &model.boundary);
    let candidates = side_by_side(&Vec::from_iter(candidates), |&path| {
        let is_worth_a_scan = paths::is_within(path, boundary) && !store.probe(path, cuda::surely_defines_main);
        let file = is_worth_a_scan.then(|| store.source(path))??;
        file.scan().symbols.iter().all(|it| it.at.name != "main").then_some((path, file))
    });
    let candidates: Vec<(&str, Arc<SourceFile>)> = candidates.into_iter().flatten().collect();
    let mut exports: FxHashMap<&[u8], Vec<(&str, &Symbol)>> = FxHashMap::default();
    for (path, file) in &candidates {
        let is_function = |it: &&Symbol| it.is_exported() && it.at.name.contains(char::is_lowercase);
        for symbol in file.scan().symbols.iter().filter(is_function) {
            exports.entry(symbol.at.name.as_bytes()).or_default().push((path, symbol));
        }
    }
    if exports.is_empty() {
        return;
    }

    let members: FxHashSet<_> = programs.iter().flat_map(|it| model.process(it)).map(|it| it.target.id).collect();
    let is_compiled = |source: &&Source| source.is_host_source() || !source.as_cuda.is_false();
    let graph = model.include_graph(members.iter().flat_map(|&id| &model.target(id).sources).filter(is_compiled));
    let exporters = |symbol: &Symbol| {
        let named = exports.get(symbol.at.name.as_bytes()).into_iter().flatten();
        named.filter(|(_, exported)| exported.is_same_as(symbol)).copied().collect::<Vec<_>>()
    };
    let declaring = graph.reaching_by_text(|file| {
        store.probe(&file.path, |text| may_declare(text, &file.path, &exports))
            && file
                .scan()
                .symbols
                .iter()
                .any(|it| !it.is_definition && exporters(it).iter().any(|(path, _)| *path != file.path))
    });

    let mut mends = Mends::default();
    for program in programs {
        let process = model.process(program);
        let own: FxHashSet<&str> = process.iter().flat_map(|member| paths_of(member.target)).collect();
        let lacked = |symbol: &Symbol| {
            Some(exporters(symbol)).filter(|all| !all.is_empty() && all.iter().all(|(path, _)| !own.contains(path)))
        };
        let mut units =
            process.iter().flat_map(|it| model.units(it.target, |it| is_compiled(&it) && it.is_among(&declaring)));
        if !units.any(|(_, unit)| unit.imports().iter().any(|(_, symbol)| lacked(symbol).is_some())) {
            continue;
        }
        for call in model.linked_code(program, Cond::TRUE).map(|code| code.undefined_calls()).unwrap_or_default() {
            let Some(mut definitions) = lacked(&call.declaration) else { continue };
            let distance =
                |path: &str| paths::relative(path, &model.files.get(call.span.file).path).matches('/').count();
            definitions.sort_by_key(|(path, _)| (distance(path), *path));
            let (path, symbol) = definitions[0];
            let is_clear = definitions.iter().all(|(other, _)| *other == path || distance(other) > distance(path));
            let library =
                files.builders.get(path).into_iter().flatten().copied().find(|it| it.kind == TargetKind::Library);
            let gap = Gap { caller: call.target, path, library };
            mends.add(finding(model, program, &call, &gap, symbol), is_clear.then_some(gap));
        }
    }
    mends.report(findings, |gaps| fix(model, gaps));
}

/// Whether the text has both the name and the scope of something that another file exports.
fn may_declare(text: &[u8], path: &str, exports: &FxHashMap<&[u8], Vec<(&str, &Symbol)>>) -> bool {
    let mut has_scope: FxHashMap<&str, bool> = FxHashMap::from_iter([("", true)]);
    let named = cuda::words(text).filter_map(|word| exports.get(word)).flatten();
    named
        .filter(|(exporter, _)| *exporter != path)
        .any(|(_, Symbol { scope, .. })| *has_scope.entry(scope).or_insert_with(|| cuda::has_word(text, scope)))
}

fn finding(model: &Model, program: &Target, call: &UndefinedCall, gap: &Gap, symbol: &Symbol) -> Option<Finding> {
    let (name, file) = (&symbol.at.name, paths::relative(gap.path, &model.root));
    let message = format!("`{name}` is defined only in `{file}`, which is not built into `{}`", program.name);
    let help = match gap.library {
        Some(library) => format!("link `{}` to `{}`", library.name, gap.caller.name),
        None => format!("add the file to `{}`", gap.caller.name),
    };
    let defined = model.span_of(Located { path: gap.path, at: &symbol.at, certain: true });
    let finding = fault(model, RuleId::MissingSource, Severity::Error, call.cond, model.place_of(gap.caller), message)?;
    Some(finding.label(call.span, "called here").label(defined, "defined here").help(help))
}

fn fix(model: &Model, gaps: &[Option<Gap>]) -> Option<Fix> {
    let mut editor = Editor::new(model.files);
    let mut seen = FxHashSet::default();
    for gap in gaps.iter().flatten().filter(|gap| seen.insert((gap.caller.id, gap.path))) {
        match gap.library {
            Some(library) if model.entails(gap.caller.cond(), library.cond()) && !library.name.contains('$') => {
                link_library(model, &mut editor, gap.caller, &argument(&library.name))?
            }
            Some(_) => return None,
            None => add_source(model, &mut editor, gap.caller, gap.path)?,
        }
    }
    editor.into_fix(FixKind::Unsafe, "build the missing code into the program")
}
