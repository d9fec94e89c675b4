//! A C or C++ file includes one of the toolkit's headers, which are not on its include path.

use std::collections::BTreeSet;

use super::{fault, link_from_toolkit};
use crate::catalog::TOOLKITS;
use crate::files::{SourceFile, paths};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{Cond, Language, Located, Model, Package, Setting, Source, Target, Unit, Word};
use crate::nvcc::parse_option;
use crate::project::Project;
use crate::rules::repair::{Mends, after_targets};

/// When a target's C++ sources lack all of the toolkit's headers, and when only Thrust and CUB.
struct Lack<'a> {
    target: &'a Target,
    toolkit: Cond,
    cccl: Cond,
}

/// What mends one include.
enum Need<'a> {
    Library(&'a Target, &'static str),
    FindCudasFolders(&'a Target),
    CcclFolder(&'a Target),
}

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;

    let targets = model
        .to_judge(&model.targets)
        .filter(|it| it.is_built() && !it.is_opaque && it.sources.iter().any(Source::is_host_source));
    let lacks = lacks(model, targets);
    let changes_search = |command: &str| {
        command.contains("STANDARD_INCLUDE_DIRECTORIES")
            || command.contains("CPATH")
            || (command.contains("CMAKE_CXX_COMPILER ") && command.to_lowercase().contains("nv"))
    };
    if lacks.is_empty() || model.code_mentions(changes_search) {
        return;
    }
    let graph =
        model.include_graph(lacks.iter().flat_map(|lack| &lack.target.sources).filter(|it| it.is_host_source()));
    let includes_toolkit = |file: &SourceFile| {
        file.outline.includes.iter().any(|it| it.certain && TOOLKITS.library_of_header(&it.name).is_some())
    };
    let including = graph.reaching(includes_toolkit);

    let mut mends = Mends::default();
    for Lack { target, toolkit, cccl } in lacks {
        let has_own_flags = |source: &Source| {
            source
                .path
                .as_ref()
                .is_some_and(|path| model.directory(target.directory()).source_properties.contains_key(path))
        };
        let mut seen = BTreeSet::new();
        for (source, unit) in
            model.units(target, |it| it.is_host_source() && it.is_among(&including) && !has_own_flags(it))
        {
            for include in unit.outside_includes().filter(|include| include.certain) {
                let header = &include.at.name;
                let Some(library) = TOOLKITS.library_of_header(header) else { continue };
                let lacks_cccl =
                    TOOLKITS.cccl_headers.starts(header) && model.can_hold(model.logic.and(cccl, source.cond()));
                let cond = model.logic.and(if lacks_cccl { cccl } else { toolkit }, source.cond());
                if !model.can_hold(cond) || !seen.insert(header.clone()) || may_be_projects(project, target, include) {
                    continue;
                }
                let library = library_to_link(model, target, &unit, library);
                let (why, help, need) = match lacks_cccl {
                    true => (
                        "which CUDA 13 has moved out of FindCUDA's include path",
                        "add the toolkit's `include/cccl`".into(),
                        Need::CcclFolder(target),
                    ),
                    false if model.enablings.is_empty() && model.searches_for(Package::Toolkit).next().is_none() => (
                        "but the toolkit is not on its include path",
                        "add `${CUDA_INCLUDE_DIRS}` to its include directories".into(),
                        Need::FindCudasFolders(target),
                    ),
                    false => (
                        "but the toolkit is not on its include path",
                        format!("link `CUDA::{library}`, from `find_package(CUDAToolkit)`"),
                        Need::Library(target, library),
                    ),
                };
                let message = format!("`{}` of `{}` includes `{header}`, {why}", source.name(), target.name);
                let finding = fault(model, cond, model.place_of(target), message);
                mends.add(finding.map(|it| it.label(model.span_of(include), "included here").help(help)), need);
            }
        }
    }
    mends.report(findings, |needs| fix(project, needs));
}

fn may_name_toolkit(model: &Model, word: &Word) -> bool {
    let text = word.text.to_ascii_lowercase();
    let is_own = || word.known().is_some_and(|path| paths::is_within(&paths::join(&model.root, path), &model.boundary));
    (!word.is_known() && !word.is_from_plain_package() || text.contains("cuda") || text.contains("nvidia")) && !is_own()
}

fn is_findcudas(folder: &Word) -> bool {
    folder.is_from_toolkit() && folder.text.starts_with("${CUDA_") && !folder.text.contains("cccl")
}

fn lacks<'a>(model: &'a Model, targets: impl Iterator<Item = &'a Target>) -> Vec<Lack<'a>> {
    let logic = &model.logic;
    let is_search_flag = |word: &Word| {
        parse_option(&word.text).is_none_or(|it| matches!(it.name, "I" | "isystem")) && may_name_toolkit(model, word)
    };
    let by_findcuda = model.has_entry(&[Setting::Includes], is_findcudas);
    let by_folder = model.has_entry(&[Setting::Includes], |it| !is_findcudas(it) && may_name_toolkit(model, it));
    let by_link =
        model.has_entry(&[Setting::Links], |it| it.text.starts_with("CUDA::") || model.may_be_unknown_target(it));
    let by_option = model.has_entry(&[Setting::RawFlags, Setting::Options], is_search_flag);
    let by_option = |target: &Target| model.machine.for_language(logic, by_option(target), Language::Cxx);
    let by_variable = |target: &Target| {
        let flags = model.directory_flags(target.directory(), Language::Cxx);
        logic.any(flags.iter().flat_map(|flag| &flag.words).filter(|it| is_search_flag(it)).map(|word| word.cond))
    };

    let has_moved = model.machine.cuda_version.is_some_and(|version| version.major() >= 13);
    let lack = |target: &'a Target| {
        let falls_short = |provided: &Cond| !logic.implies(target.cond(), *provided);
        let mut otherwise = Some(model.unread_above(target)).filter(falls_short)?;
        let by_findcuda = Some(by_findcuda(target)).filter(|cond| has_moved || falls_short(cond))?;
        for way in [&by_folder as &dyn Fn(&Target) -> Cond, &by_link, &by_option, &by_variable] {
            otherwise = Some(logic.or(otherwise, way(target))).filter(falls_short)?;
        }
        let toolkit = model.unmet(target.cond(), logic.or(otherwise, by_findcuda));
        let cccl = if has_moved { model.unmet(logic.and(target.cond(), by_findcuda), otherwise) } else { Cond::FALSE };
        (model.can_hold(toolkit) || model.can_hold(cccl)).then_some(Lack { target, toolkit, cccl })
    };
    targets.filter_map(lack).collect()
}

/// The project may carry a header of that name, perhaps in a submodule that is not checked out.
fn may_be_projects(project: &Project, target: &Target, include: Located) -> bool {
    let (model, ending) = (project.model, format!("/{}", include.at.name));
    let is_hollow = |folder: &String| paths::ancestors(folder).any(|above| model.files.is_empty_folder(above));
    project.sources.iter().any(|path| path.ends_with(&ending))
        || model.include_path(target).folders.iter().any(is_hollow)
}

/// A header alone is no reason to depend on the driver, or on a library that the project links by name.
fn library_to_link(model: &Model, target: &Target, unit: &Unit, library: &'static str) -> &'static str {
    let calls_driver = || {
        unit.calls().iter().any(|it| {
            it.used
                .at
                .name
                .strip_prefix("cu")
                .is_some_and(|rest| it.used.is_call && rest.starts_with(char::is_uppercase))
        })
    };
    let is_linked = || model.outside_links(target).iter().any(|link| link.text.contains(library));
    match library {
        "cuda_driver" if !calls_driver() => "cudart_static",
        _ if library != "cudart_static" && is_linked() => "cudart_static",
        _ => library,
    }
}

fn fix(project: &Project, needs: &[Need]) -> Option<Fix> {
    let model = project.model;
    let mut editor = Editor::new(model.files);
    let mut kind = FixKind::Safe;
    for need in needs {
        match *need {
            Need::Library(target, library) => kind = kind.max(link_from_toolkit(model, &mut editor, target, library)?),
            Need::FindCudasFolders(target) => {
                model.has_results_of(Package::FindCuda, target.step).then_some(())?;
                add_folder(model, &mut editor, target, "${CUDA_INCLUDE_DIRS}")?;
            }
            // The migration brings the folder by itself.
            Need::CcclFolder(_) if project.migrates => return None,
            Need::CcclFolder(target) => add_folder(model, &mut editor, target, "\"${CUDA_TOOLKIT_INCLUDE}/cccl\"")?,
        }
    }
    editor.into_fix(kind, "give the C++ sources the toolkit's headers")
}

fn add_folder(model: &Model, editor: &mut Editor, target: &Target, folder: &str) -> Option<()> {
    after_targets(model, editor, &[target], |name| format!("target_include_directories({name} PRIVATE {folder})"))
}
