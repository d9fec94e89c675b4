//! An exported target links a `CUDA::` target, and its package never finds the toolkit for those who use it.

use super::fault;
use crate::catalog::CMAKE;
use crate::files::File;
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{Cond, Entry, Export, Model, PackageFile, Setting, Target, TargetKind};
use crate::syntax::{Site, Span};

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    for export in &model.exports {
        let targets = export.targets.iter().map(|&id| model.target(id));
        let Some((target, link, cond)) = targets.into_iter().find_map(|target| passed_on_link(model, export, target))
        else {
            continue;
        };
        let report = |span, message| {
            Some(fault(model, cond, span, message)?.label(link.word.origin(), "its users need this target"))
        };
        let needs = format!("`{}` needs `{}`", target.name, link.word.text);
        if ["Config.cmake", "-config.cmake"].iter().any(|ending| export.file_name.ends_with(ending)) {
            let message = format!("{needs}, but the package is only this export, which cannot find the toolkit");
            let help = "export to another file, and include that from a package file that calls `find_dependency(CUDAToolkit)`";
            findings.extend(report(model.files.command(export.step.site).name_span(), message).map(|it| it.help(help)));
        }
        for package in &model.package_files {
            if let Some(include) = package.loader_of(export).filter(|_| !may_find_toolkit(model, package)) {
                let finding = report(
                    model.files.command(include).span,
                    format!("{needs}, but this package never finds the toolkit"),
                );
                let fix = fix(model, model.files.get(package.file), include, export, cond);
                findings.extend(finding.map(|it| it.help("call `find_dependency(CUDAToolkit)` first").fix(fix)));
            }
        }
    }
}

/// A static library passes even its private links on.
fn passed_on_link<'a>(model: &Model, export: &Export, target: &'a Target) -> Option<(&'a Target, &'a Entry, Cond)> {
    let is_installed = |link: &&Entry| link.word.text.starts_with("CUDA::") && !is_for_build_only(model, link);
    // An outer project that adds a link to the target also has a package that loads this one.
    let is_own = |link: &&Entry| {
        !model.is_within(export.step.directory, link.step.directory) || link.step.directory == export.step.directory
    };
    target.settings.get(Setting::Links).iter().filter(is_installed).filter(is_own).find_map(|link| {
        let is_passed_on = if link.is_passed_on { Cond::TRUE } else { !target.is_linked_binary() };
        let cond = model.logic.all([export.step.cond, link.word.cond, is_passed_on]);
        (model.can_hold(cond) && target.kind != TargetKind::Executable).then_some((target, link, cond))
    })
}

fn is_for_build_only(model: &Model, link: &Entry) -> bool {
    let command_of =
        |span: Span| model.files.site_at(span).map_or("", |site| model.files.text(model.files.command(site).span));
    [link.argument, link.word.origin()].into_iter().any(|span| command_of(span).contains("$<BUILD_"))
}

/// Another package, an included file or a line that is filled in may each find it.
fn may_find_toolkit(model: &Model, package: &PackageFile) -> bool {
    let file = model.files.get(package.file);
    let is_placeholder = |line: &str| line.starts_with('@') && line != "@PACKAGE_INIT@";
    let is_export = |site: Site| model.exports.iter().any(|export| package.loader_of(export) == Some(site));

    file.text.lines().map(str::trim).any(is_placeholder)
        || file.commands().any(|(site, command)| {
            let first = model.files.argument(site, 0);
            match command.name.as_str() {
                // It asks its user to find the toolkit.
                _ if model.files.text(command.span).contains("CUDAToolkit_FOUND") => true,
                "find_dependency" | "find_package" => first != "CUDA" && !CMAKE.plain_packages.contains(first),
                "include" => !CMAKE.modules.starts(first) && !is_export(site) || first.contains("CUDAToolkit"),
                "add_library" => first.starts_with("CUDA::") || first.contains('$'),
                _ => false,
            }
        })
}

fn fix(model: &Model, file: &File, include: Site, export: &Export, cond: Cond) -> Option<Fix> {
    let mut editor = Editor::new(model.files);
    let has_macro =
        file.commands().any(|(site, _)| site < include && model.files.argument(site, 0) == "CMakeFindDependencyMacro");
    if !has_macro {
        editor.insert_before(include, "include(CMakeFindDependencyMacro)");
    }
    editor.insert_before(include, "find_dependency(CUDAToolkit)");
    // A package that is built without CUDA must not ask for it.
    let is_always_needed = model.entails(export.step.cond, cond);
    editor.into_fix(FixKind::Safe, "find the toolkit for the package's users").filter(|_| is_always_needed)
}
