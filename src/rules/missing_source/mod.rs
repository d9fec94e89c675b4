//! A program calls a function whose only definition is in a `.cu` file that is not built into it.

mod candidates;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fault;
use super::repair::{Mends, add_source, adds_only, link_library};
use crate::catalog::{RuleId, Severity};
use crate::cuda::{self, Symbol};
use crate::files::{paths, side_by_side};
use crate::finding::{Editor, Finding, Fix, FixKind, argument};
use crate::model::{Cond, Located, Model, Target, UndefinedCall, Unit};
use crate::project::Project;
use candidates::{CudaFiles, Program};

/// A call, and the one file that would satisfy it.
struct Gap<'a> {
    caller: &'a Target,
    path: &'a str,
    library: Option<&'a Target>,
}

/// The functions of the files that some program lacks, by name.
type Exports<'a> = FxHashMap<&'a [u8], Vec<(&'a str, &'a Symbol)>>;

/// Each step reads more than the one before, and most projects leave at the first.
pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let Some(mut files) = CudaFiles::of(project) else { return };
    let roots = model.to_judge(model.roots()).filter(|root| model.can_hold(root.cond()));
    let mut programs: Vec<Program> = roots.filter_map(|root| files.program(model, root)).collect();
    let lacked = files.lacked_by_some(&programs);
    let (store, boundary) = (model.files, &model.boundary);
    let lacked = side_by_side(&Vec::from_iter(lacked), |&path| {
        let is_worth_a_scan = paths::is_within(path, boundary) && !store.probe(path, cuda::surely_defines_main);
        let file = is_worth_a_scan.then(|| store.source(path))??;
        file.scan().symbols.iter().all(|it| it.at.name != "main").then_some(file)
    });
    let mut exports = Exports::default();
    for file in lacked.iter().flatten() {
        let is_function = |it: &&Symbol| it.is_exported() && it.at.name.contains(char::is_lowercase);
        for symbol in file.scan().symbols.iter().filter(is_function) {
            exports.entry(symbol.at.name.as_bytes()).or_default().push((&file.path, symbol));
        }
    }
    files.keep_only(&exports.values().flatten().map(|(path, _)| *path).collect());
    programs.retain(|program| files.lacks_any(program));
    let declaring = sources_that_declare(model, programs.iter().map(|program| program.root), &exports);

    // For each unit, the files whose functions it calls. Many programs hold the same library.
    let mut imported: FxHashMap<*const Unit, FxHashSet<&str>> = FxHashMap::default();
    let mut mends = Mends::default();
    for lacking in &programs {
        let (program, process) = (lacking.root, model.process(lacking.root));
        let definitions = |symbol: &Symbol| {
            exporters(&exports, symbol).filter(|(path, _)| files.lacks(lacking, path)).collect::<Vec<_>>()
        };
        let units =
            process.iter().flat_map(|it| model.units(it.target, |it| it.is_compiled() && it.is_among(&declaring)));
        let is_lacking = |unit: Rc<Unit>| {
            let wanted = imported.entry(Rc::as_ptr(&unit)).or_insert_with(|| {
                let imports = unit.imports(|name| exports.contains_key(name.as_bytes())).into_iter();
                imports.flat_map(|(_, symbol)| exporters(&exports, symbol)).map(|(path, _)| path).collect()
            });
            wanted.iter().any(|path| files.lacks(lacking, path))
        };
        if !units.map(|(_, unit)| unit).any(is_lacking) {
            continue;
        }
        for call in model.linked_code(program, Cond::TRUE).map(|code| code.undefined_calls()).unwrap_or_default() {
            let mut definitions = definitions(&call.declaration);
            let distance =
                |path: &str| paths::relative(path, &model.files.get(call.span.file).path).matches('/').count();
            definitions.sort_by_key(|(path, _)| (distance(path), *path));
            let Some(&(path, symbol)) = definitions.first() else { continue };
            let is_clear = definitions.iter().all(|(other, _)| *other == path || distance(other) > distance(path));
            let gap = Gap { caller: call.target, path, library: files.library_of(path) };
            mends.add(finding(model, program, &call, &gap, symbol), is_clear.then_some(gap));
        }
    }
    mends.report(findings, |gaps| fix(model, gaps));
}

fn exporters<'a>(exports: &Exports<'a>, declared: &Symbol) -> impl Iterator<Item = (&'a str, &'a Symbol)> {
    let named = exports.get(declared.at.name.as_bytes()).into_iter().flatten().copied();
    named.filter(|(_, exported)| exported.is_same_as(declared))
}

/// The paths of the programs' files that declare one of the functions, or may include such a file.
fn sources_that_declare<'a>(
    model: &Model,
    programs: impl Iterator<Item = &'a Target>,
    exports: &Exports,
) -> FxHashSet<String> {
    let store = model.files;
    let members: FxHashSet<_> = programs.flat_map(|it| model.process(it)).map(|it| it.target.id).collect();
    let sources = members.iter().flat_map(|&id| &model.target(id).sources);
    model.include_graph(sources.filter(|source| source.is_compiled())).reaching_by_text(|file| {
        let is_of_another =
            |it: &Symbol| !it.is_definition && exporters(exports, it).any(|(path, _)| path != file.path);
        store.probe(&file.path, |text| may_declare(text, &file.path, exports))
            && file.scan().symbols.iter().any(is_of_another)
    })
}

/// Whether the text has both the name and the scope of something that another file exports.
fn may_declare(text: &[u8], path: &str, exports: &Exports) -> bool {
    let mut has_scope: FxHashMap<&str, bool> = FxHashMap::from_iter([("", true)]);
    let named = cuda::words_before_parenthesis(text).filter_map(|word| exports.get(word)).flatten();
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
    let gaps: Vec<&Gap> = gaps.iter().flatten().filter(|gap| seen.insert((gap.caller.id, gap.path))).collect();
    for gap in &gaps {
        match gap.library {
            Some(library) if model.entails(gap.caller.cond(), library.cond()) && !library.name.contains('$') => {
                link_library(model, &mut editor, gap.caller, &argument(&library.name))?
            }
            Some(_) => return None,
            None => add_source(model, &mut editor, gap.caller, gap.path)?,
        }
    }
    let fix = editor.into_fix(FixKind::Unsafe, "build the missing code into the program")?;
    let additions = Vec::from_iter(gaps.iter().map(|gap| (gap.caller, gap.path)));
    (model.recipes.is_none() || adds_only(model, &fix, &additions)).then_some(fix)
}
