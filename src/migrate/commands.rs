//! FindCUDA's commands that compile nothing.

use rustc_hash::FxHashSet;

use super::Plan;
use crate::catalog::{CommandRole, FINDCUDA};
use crate::model::{Entry, LegacyCompile, Setting, Step, Target, Unknown};
use crate::syntax::Site;

impl Plan<'_> {
    pub(super) fn translate_other_commands(&mut self) {
        for &(site, command) in &self.uses.commands {
            let argument = |position: usize| {
                let argument = self.files.command(site).arguments.get(position);
                argument.map_or(String::new(), |argument| self.editor.current_text(argument.span))
            };
            match command.role {
                CommandRole::Link => self.translate_link(site, &argument(0), &command.modern),
                CommandRole::Includes => self.translate_includes(site),
                CommandRole::Obsolete => self.editor.remove(site),
                CommandRole::FindHelper if FINDCUDA.libraries.contains(&argument(0)) => self.editor.remove(site),
                CommandRole::FindHelper => {
                    let name = argument(0);
                    self.replace_with_toolkit(site, format!("find_library(CUDA_{name}_LIBRARY {name} HINTS ${{CUDAToolkit_LIBRARY_DIR}})"));
                }
                CommandRole::FindLibrary => {
                    let (variable, names) = (argument(0), argument(1));
                    self.replace_with_toolkit(site, format!("find_library({variable} NAMES {names} HINTS ${{CUDAToolkit_LIBRARY_DIR}})"));
                }
                CommandRole::FindProgram => self.editor.rename(site, "find_program"),
                CommandRole::DeviceLink | CommandRole::DeviceLinkName => self.block_at(
                    site,
                    "the project device-links by hand",
                    "use `cuda_add_library` with `CUDA_SEPARABLE_COMPILATION`, or set `CUDA_RESOLVE_DEVICE_SYMBOLS` on a plain target",
                ),
                CommandRole::DetectGpus => {
                    self.block_at(site, "the project reads the list of installed GPUs", "use `cuda_select_nvcc_arch_flags(flags Auto)`, or `native`")
                }
                CommandRole::Target | CommandRole::Compile | CommandRole::SelectArchitectures => {}
            }
        }
        self.check_indirect_calls();
        self.check_command_tests();
    }

    fn translate_link(&mut self, site: Site, target: &str, modern: &str) {
        let variable = format!("CUDA_{}_LIBRARY", modern.trim_start_matches("CUDA::"));
        let is_unchanged = self.model.writes_to(&variable).next().is_none();
        let result = FINDCUDA.result(&variable).filter(|_| is_unchanged);
        let library = result.and_then(|it| self.link_of(&variable, &it)).unwrap_or(format!("${{{variable}}}"));
        let is_linked_here = |target: &&Target| target.link_calls.iter().any(|(call, _)| call.site == site);
        let keyword = self.link_keyword(&self.model.targets.iter().filter(is_linked_here).collect::<Vec<_>>());
        self.replace_with_toolkit(site, format!("target_link_libraries({target} {keyword}{library})"));
    }

    fn replace_with_toolkit(&mut self, site: Site, code: String) {
        self.setup.needs_toolkit = true;
        self.editor.replace_command(site, code);
    }

    fn translate_includes(&mut self, site: Site) {
        let model = self.model;
        // `include_directories` reaches its directory's earlier targets, but not its earlier subdirectories.
        let has_twin = |folders: &[Entry], folder: &Entry| {
            let is_twin = |it: &&Entry| {
                let is_missed = |added: Step| (folder.step.order..it.step.order).contains(&added.order);
                self.files.command(it.step.site).name == "include_directories"
                    && it.word.text == folder.word.text
                    && !model.directories.iter().filter_map(|it| it.added_at).any(is_missed)
            };
            model.entails(folder.word.cond, self.logic.any(folders.iter().filter(is_twin).map(|it| it.word.cond)))
        };
        // Two of these may have one name and two values.
        let is_computed = |folder: &Entry| {
            folder
                .word
                .value
                .pieces
                .iter()
                .any(|piece| matches!(piece.unknown(), Some(Unknown::Other | Unknown::Output(_))))
        };
        let is_repeated = |run: &Step| {
            let folders = model.directory(run.directory).settings.get(Setting::Includes);
            let mut own = folders.iter().filter(|it| it.step.order == run.order).peekable();
            own.peek().is_some() && own.all(|folder| !is_computed(folder) && has_twin(folders, folder))
        };
        if !model.runs(site).is_empty() && model.runs(site).iter().all(is_repeated) {
            self.editor.remove(site);
        } else {
            self.editor.rename(site, "include_directories");
        }
    }

    /// A call by `cmake_language`, or of a name that the project also defines itself, cannot be renamed.
    fn check_indirect_calls(&mut self) {
        let written: FxHashSet<Site> = self.uses.commands.iter().map(|(site, _)| *site).collect();
        let is_indirect = |it: &&LegacyCompile| {
            let is_loaded = self.logic.overlap(it.step.cond, it.findcuda_loaded);
            is_loaded && !written.contains(&it.step.site) && !self.uses.is_fallback(it.step.site)
        };
        if let Some(call) = self.model.compiles.iter().find(is_indirect) {
            let step = "call FindCUDA's command by its name, and give the project's own another";
            self.block_at(call.step.site, "this reaches a command of FindCUDA only indirectly or in some cases", step);
        }
    }

    /// `if(NOT COMMAND ...)` only supplies what is missing.
    fn check_command_tests(&mut self) {
        let files = self.files;
        let code =
            self.uses.files.iter().map(|&file| files.get(file)).filter(|file| self.model.reached.contains(&file.id));
        for (_, test) in code.flat_map(|file| file.commands()).filter(|(_, it)| it.is_test()) {
            for (at, pair) in
                test.arguments.windows(2).enumerate().filter(|(_, it)| files.text(it[0].span) == "COMMAND")
            {
                let name = files.text(pair[1].content).to_ascii_lowercase();
                let is_negated = at > 0 && files.text(test.arguments[at - 1].span) == "NOT";
                if FINDCUDA.commands.contains_key(&name) && !is_negated && !self.model.own_commands.contains(&*name) {
                    self.block(pair[1].span, "this test would fail once FindCUDA is gone", "test `CUDA_FOUND` instead");
                }
            }
        }
    }
}
