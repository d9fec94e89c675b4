//! What has had no effect on FindCUDA's sources, or another one, and would change the build under the language.

use super::Plan;
use crate::catalog::FINDCUDA;
use crate::model::{Entry, Language, Read, Setting, Write, is_false_constant};

impl Plan<'_> {
    pub(super) fn drop_idle_settings(&mut self) {
        if !self.setup.needs_language {
            return;
        }
        // A project that enables the language has chosen its compiler.
        if self.model.enablings.is_empty() {
            self.drop_idle_variable("CMAKE_CUDA_COMPILER");
            self.check_compiler_tests();
        }
        for (property, idle) in &FINDCUDA.idle_properties {
            let is_harmful = |text: &str| !idle.only_if_off || is_false_constant(text);
            let variable = format!("CMAKE_{property}");
            if self.model.writes_to(&variable).any(|write| is_harmful(&write.value.render())) {
                self.drop_idle_variable(&variable);
            }
            let mut targets = self.makers.iter().flat_map(|maker| &maker.targets);
            if targets.any(|target| target.property(property).is_some_and(|value| is_harmful(&value.render()))) {
                self.drop_ignored_property(property);
            }
        }
        for name in FINDCUDA.newly_shared.iter() {
            if self.uses.has_text(name) {
                self.note(format!("{name} now applies to CUDA sources too."));
            }
        }
        self.check_language_tests();
    }

    fn drop_idle_variable(&mut self, name: &str) {
        if !self.is_mixed && self.drop_ignored(|it| it == name) {
            return;
        }
        let is_seen = |write: &&Write| self.compiles.iter().any(|compile| self.sees(compile.step, write.step));
        if let Some(write) = self.model.writes_to(name).find(is_seen) {
            let message = format!("`{name}` has no effect on FindCUDA's targets, and would start to");
            self.block_at(write.step.site, message, "remove it, or set it for the other targets alone");
        }
    }

    fn check_compiler_tests(&mut self) {
        let changes = |read: &&Read| {
            read.name.starts_with("CMAKE_CUDA_COMPILER")
                && self.files.command(read.step.site).is_test()
                && !self.is_before_setup(read.step)
                && !self.model.entails(read.step.cond, read.is_set)
        };
        if let Some(read) = self.model.reads.iter().find(changes) {
            let message = format!("`{}` is empty with FindCUDA, so this test would get another result", read.name);
            self.block(read.span, message, "test `CUDA_FOUND` or `CUDA_VERSION`, or remove the branch that never ran");
        }
    }

    /// FindCUDA gives nvcc the macros and folders that are for C++.
    fn check_language_tests(&mut self) {
        if !self.uses.has_text("COMPILE_LANG") {
            return;
        }
        let model = self.model;
        let holds = |entry: &Entry, language| model.machine.for_language(self.logic, entry.word.cond, language);
        let is_lost = |it: &Entry| !model.entails(holds(it, Language::Cxx), holds(it, Language::Cuda));
        let is_gained = |it: &Entry| !model.entails(holds(it, Language::Cuda), holds(it, Language::Cxx));
        let mut targets = self.makers.iter().flat_map(|maker| &maker.targets).filter(|it| it.has_cuda());
        let changed = targets.find_map(|target| {
            let macros =
                model.entries(target, Setting::Definitions).into_iter().find(|it| is_lost(it) || is_gained(it));
            macros.or_else(|| model.entries(target, Setting::Includes).into_iter().find(is_lost))
        });
        if let Some(entry) = changed {
            let message = "FindCUDA takes CUDA sources for C++ in this test, and the language does not";
            self.block(entry.argument, message, "give this to both languages, or to neither");
        }
    }
}
