//! The variables that steer FindCUDA and need nothing in their place, and native settings that have had no effect.

use super::Plan;
use super::uses::Mention;
use crate::catalog::FINDCUDA;
use crate::model::{DirectoryId, Step, Target, Write, is_false_constant};
use crate::syntax::Site;

/// Those that the other parts of the plan see to.
const TRANSLATED: [&str; 6] = [
    "CUDA_NVCC_FLAGS",
    "CUDA_HOST_COMPILER",
    "CUDA_USE_STATIC_CUDA_RUNTIME",
    "CUDA_SEPARABLE_COMPILATION",
    "CUDA_PROPAGATE_HOST_FLAGS",
    "CUDA_LINK_LIBRARIES_KEYWORD",
];

impl<'a> Plan<'a> {
    /// Whether a command is in a bundled project, in a part that nobody builds unasked, such as its tests.
    fn is_aside(&self, step: Step) -> bool {
        let model = self.model;
        let is_bundled = |directory: DirectoryId| {
            let has_legacy = model.compiles.iter().any(|compile| model.is_within(compile.step.directory, directory));
            !has_legacy && model.minimums.iter().any(|(declared, _)| declared.directory == directory)
        };
        model.directory_chain(step.directory).any(is_bundled) && !model.holds_by_default(step.cond)
    }

    pub(super) fn native_targets(&self) -> Vec<&'a Target> {
        let is_aside =
            |target: &Target| self.is_aside(Step { cond: self.model.compiles_natively(target), ..target.step });
        self.model.targets.iter().filter(|target| target.is_native() && !is_aside(target)).collect()
    }

    /// Whether the language compiles anything already, or may.
    pub(super) fn has_native_code(&self) -> bool {
        let model = self.model;
        let is_setting = |name: &str| name.starts_with("CMAKE_CUDA_FLAGS") || name.starts_with("CMAKE_CUDA_SEPARABLE");
        !self.native_targets().is_empty()
            || (model.enablings.iter().any(|&it| !self.is_aside(it))
                && model.writes.iter().any(|write| is_setting(&write.name)))
    }

    fn is_idle(&self, mention: &Mention) -> bool {
        mention.is_assigned || self.files.command(mention.site).name == "mark_as_advanced"
    }

    /// Removes the commands that set an input. One that the project reads itself stays, with FindCUDA's default.
    pub(super) fn drop_input(&mut self, name: &'a str) {
        let mentions: Vec<Mention> = self.uses.mentions_of(name).copied().collect();
        if mentions.iter().any(|mention| !self.is_idle(mention)) {
            if let Some(default) =
                FINDCUDA.input(name).and_then(|input| input.default.as_deref()).filter(|it| *it == "ON")
            {
                let definition = format!("if(NOT DEFINED {name})\n  set({name} {default})\nendif()");
                self.setup.definitions.push((name.to_owned(), definition));
            }
            return;
        }
        for mention in mentions.iter().filter(|mention| (self.project.protection)(mention.span).is_none()) {
            if mention.is_assigned { self.editor.remove(mention.site) } else { self.editor.remove_text(mention.span) }
        }
    }

    pub(super) fn drop_inputs(&mut self) {
        let is_off = |site: Site| is_false_constant(self.files.argument(site, 1));
        let host_is_c = self.uses.writes_of("CUDA_HOST_COMPILATION_CPP").find(|&site| is_off(site));
        if let Some(site) = host_is_c {
            self.block_at(
                site,
                "the language always compiles host code as C++",
                "remove this, and move the C flags that CUDA sources need",
            );
        }
        let folder_use = self.uses.mentions_of("CUDA_GENERATED_OUTPUT_DIR").find(|mention| !self.is_idle(mention));
        if let Some(mention) = folder_use
            .filter(|it| !matches!(self.files.command(it.site).name.as_str(), "file" | "make_directory" | "message"))
        {
            let step = "use `$<TARGET_OBJECTS:...>`, or copy the files that are needed";
            self.block(mention.span, "the language does not put its outputs in `CUDA_GENERATED_OUTPUT_DIR`", step);
        }
        for (name, step) in &FINDCUDA.unkept_inputs {
            for write in self.model.writes_to(name) {
                self.block_at(write.step.site, format!("only FindCUDA heeds `{name}`"), step);
            }
        }
        self.check_cache_entries();
        if self.uses.writes_of("CUDA_VERBOSE_BUILD").any(|site| !is_off(site)) {
            self.note("CUDA_VERBOSE_BUILD is gone; `cmake --build . --verbose` shows nvcc's commands.");
        }
        for name in FINDCUDA.inputs.keys().filter(|name| !TRANSLATED.contains(&name.as_str())) {
            self.drop_input(name);
        }
    }

    fn check_cache_entries(&mut self) {
        let files = self.files;
        let code = files.commands_of(&self.uses.files);
        for (site, _) in code.filter(|(site, it)| it.name == "set_property" && files.argument(*site, 0) == "CACHE") {
            let name = files.argument(site, 1);
            if FINDCUDA.is_variable(name) && !self.uses.is_fallback(site) {
                self.block_at(site, format!("`{name}` will not be in the cache"), "use `set()`, or remove this");
            }
        }
    }

    /// Removes what sets a variable of the language's, which FindCUDA has ignored. False if the project reads it.
    pub(super) fn drop_ignored(&mut self, is_meant: impl Fn(&str) -> bool) -> bool {
        let writes: Vec<_> =
            self.model.writes.iter().filter(|it| is_meant(&it.name) && !self.is_aside(it.step)).collect();
        let is_use = |site: Site| !self.files.command(site).is_test();
        let is_removable = |write: &&Write| {
            self.flow.assigned_variable(write.step.site) == Some(&write.name)
                && !self.flow.users(&write.name).any(is_use)
        };
        if !writes.iter().all(is_removable) {
            return false;
        }
        for write in writes.into_iter().filter(|write| !self.uses.is_fallback(write.step.site)) {
            self.editor.remove(write.step.site);
            self.note(format!(
                "{} had no effect with FindCUDA, and is removed so that the build stays the same.",
                write.name
            ));
        }
        true
    }

    /// The same for a property of the targets that are migrated.
    pub(super) fn drop_ignored_property(&mut self, name: &str) {
        let targets = self.makers.iter().flat_map(|maker| &maker.targets);
        let sites: Vec<Site> =
            targets.filter_map(|it| it.properties.get(name)).flat_map(|it| &it.steps).map(|it| it.site).collect();
        for site in sites {
            let arguments = &self.files.command(site).arguments;
            let serves_native = |target: &Target| {
                target.is_native()
                    && target.properties.get(name).is_some_and(|it| it.steps.iter().any(|step| step.site == site))
            };
            match arguments.iter().position(|argument| self.files.text(argument.content) == name) {
                Some(at) if at + 1 < arguments.len() && !self.model.targets.iter().any(serves_native) => {
                    if self.files.command(site).name == "set_property" {
                        self.editor.remove(site);
                    } else {
                        arguments[at..at + 2].iter().for_each(|argument| self.editor.remove_text(argument.span));
                    }
                    self.note(format!("The property {name} had no effect with FindCUDA, and is removed so that the build stays the same."));
                }
                _ => self.block_at(
                    site,
                    format!("`{name}` has no effect on a FindCUDA target, and would start to"),
                    "set it only for the other targets",
                ),
            }
        }
    }
}
