//! Exported targets. One that links a `CUDA::` target needs a package file that finds the toolkit.

use super::Plan;
use crate::files::File;
use crate::model::{Export, PackageFile, Setting, Target, TargetKind, Unknown};
use crate::syntax::{Command, Site};

impl<'a> Plan<'a> {
    pub(super) fn is_exported(&self, target: &Target) -> bool {
        self.model.exports.iter().any(|export| export.targets.contains(&target.id))
    }

    fn exports_toolkit(&self) -> bool {
        self.model.exports.iter().any(|export| self.needs_toolkit(export))
    }

    fn needs_toolkit(&self, export: &Export) -> bool {
        let links_toolkit = |target: &Target| {
            target.kind != TargetKind::Executable
                && target
                    .settings
                    .get(Setting::Links)
                    .iter()
                    .any(|it| it.word.is_only(Unknown::Toolkit) && it.word.text.starts_with("${CUDA_"))
        };
        export.targets.iter().any(|&id| links_toolkit(self.model.target(id)))
    }

    /// The package files that may load those targets. A bundled library has one too, which loads its own.
    fn package_files(&self) -> Vec<&'a File> {
        let is_for_them = |package: &&PackageFile| {
            let mut loaded = self.model.exports.iter().filter(|export| package.loader_of(export).is_some()).peekable();
            if loaded.peek().is_none() {
                !package.includes.is_empty()
            } else {
                loaded.any(|export| self.needs_toolkit(export))
            }
        };
        self.model.package_files.iter().filter(is_for_them).map(|package| self.files.get(package.file)).collect()
    }

    pub(super) fn exports_without_package_file(&self) -> bool {
        self.exports_toolkit() && self.package_files().is_empty()
    }

    pub(super) fn mend_packages(&mut self) {
        if !self.setup.needs_toolkit || !self.exports_toolkit() {
            return;
        }
        let is_required = self.setup.anchors.iter().all(|anchor| anchor.is_required && anchor.step.cond.is_true());
        for file in self.package_files() {
            let finds_it =
                file.text.contains("CUDAToolkit") || self.uses.searches.iter().any(|site| site.file == file.id);
            let has_macro = file.text.contains("CMakeFindDependencyMacro");
            let loads_targets = |(site, command): &(Site, &Command)| {
                command.name == "include" && self.files.argument(*site, 0).contains(['/', '@', '$'])
            };
            let Some((site, _)) = file.commands().find(loads_targets).filter(|_| !finds_it) else { continue };
            let script = self.files.script_of(site);
            let outermost =
                script.enclosing(site.index).last().map_or(site.index, |clause| script.statement_start(clause));
            let code = match (is_required, has_macro) {
                (false, _) => "find_package(CUDAToolkit QUIET)",
                (true, true) => "find_dependency(CUDAToolkit)",
                (true, false) => "include(CMakeFindDependencyMacro)\nfind_dependency(CUDAToolkit)",
            };
            self.editor.insert_before(site.with_index(outermost), code);
            self.note("Projects that use the installed package need CMake 3.17, for FindCUDAToolkit.");
        }
    }
}
