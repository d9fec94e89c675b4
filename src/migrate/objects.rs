//! `cuda_compile` and `cuda_wrap_srcs(OBJ)`, whose objects become sources of their target.

use std::collections::BTreeSet;

use super::Plan;
use super::makers::MakerKind;
use crate::cuda::tests_macro;
use crate::files::paths;
use crate::model::{Entry, Flag, LegacyCompile, Setting, Source, Target};
use crate::syntax::Span;

impl Plan<'_> {
    pub(super) fn write_objects(&mut self, at: usize) {
        let site = self.makers[at].site;
        let is_ours = |compile: &LegacyCompile| compile.step.site == site;
        let consumers =
            self.makers.iter().filter(|it| it.kind != MakerKind::Objects && it.compiles.iter().any(|it| is_ours(it)));
        let consumers: Vec<_> = consumers.flat_map(|maker| maker.targets.clone()).collect();
        let mut unseen: BTreeSet<String> = BTreeSet::new();
        for compile in self.makers[at].compiles.clone() {
            let own = consumers
                .iter()
                .filter(|target| target.compiles().iter().any(|&id| std::ptr::eq(self.model.compile(id), compile)));
            let own: Vec<&Target> = own.copied().collect();
            let is_relative = compile.sources.iter().any(|source| !paths::is_absolute(&source.entry.word.text));
            let obstacle = if own.is_empty() {
                Some("its objects go to no target that we can see")
            } else if self.logic.overlap(compile.step.cond, compile.separable) {
                Some("its objects are relocatable, and nothing here device-links them")
            } else {
                (is_relative && own.iter().any(|it| it.directory() != compile.step.directory))
                    .then_some("its objects are used in another directory")
            };
            if let Some(obstacle) = obstacle {
                return self.block_at(
                    site,
                    obstacle,
                    "list the sources in a `cuda_add_library` or `cuda_add_executable`",
                );
            }
            let flags = self.model.legacy_flags(compile);
            let names = self.unseen_definitions(compile, &flags, &own);
            if !flags.iter().any(|flag| flag.is_opaque() && !flag.words[0].is_users()) {
                unseen.extend(names.into_iter().map(|(name, _)| format!("-U{name}")));
            } else if let Some((name, _)) =
                names.iter().find(|(name, origin)| !self.is_copied(*origin) && self.sources_test(name, compile, &own))
            {
                // Flags that we cannot see may hold the very same definition, so neither giving nor hiding it is safe.
                return self.block_at(
                    site,
                    format!("these sources test `{name}`, which their target defines and this call may not"),
                    format!("define `{name}` in this call's `OPTIONS`, or as a property of the C++ sources alone"),
                );
            }
        }
        let output = self.output_variable(at).to_owned();
        let mut lines = vec![format!("set({output} {})", self.sources_text(at))];
        lines.extend(self.filter_for_objects(at, &consumers));
        if !unseen.is_empty() {
            let flags = unseen.into_iter().collect::<Vec<_>>().join(" ");
            lines.push("# These sources are compiled without the target's later definitions.".to_owned());
            lines.push(format!("set_property(SOURCE ${{{output}}} APPEND PROPERTY COMPILE_OPTIONS {flags})"));
        }
        lines.extend(self.makers[at].lines.iter().cloned());
        if lines.iter().any(|line| line.contains("set_property(SOURCE")) {
            self.check_sources_are_own(at);
        }
        self.editor.replace_command(site, lines.join("\n"));
    }

    /// The macros of `targets` that the call is not known to give to its sources, and where each is written.
    fn unseen_definitions(&self, compile: &LegacyCompile, flags: &[Flag], targets: &[&Target]) -> Vec<(String, Span)> {
        // `cuda_wrap_srcs` asks the target that it names for them.
        if targets.iter().all(|target| target.name == compile.output_prefix) {
            return Vec::new();
        }
        let given: Vec<String> = flags.iter().map(Flag::text).collect();
        let given: Vec<&str> = given.iter().flat_map(|it| it.split([' ', ',', '=', '"', '\'', '\\'])).collect();
        let definitions = targets.iter().flat_map(|target| self.model.entries(target, Setting::Definitions));
        let is_seen = |entry: &Entry| {
            let command = self.files.command(entry.step.site).name.as_str();
            matches!(command, "add_definitions" | "add_compile_definitions") && entry.step.order < compile.step.order
        };
        let names = definitions
            .filter(|entry| !is_seen(entry) && self.logic.overlap(entry.word.cond, self.model.machine.compiles_cuda))
            .filter_map(|it| {
                Some((it.word.text.trim_start_matches("-D").split('=').next()?.to_owned(), it.word.origin()))
            });
        let is_idle = |name: &str| {
            name.contains('$')
                || name.ends_with("_EXPORTS")
                || given.iter().any(|it| it.trim_start_matches("-D") == name)
        };
        names.filter(|(name, _)| !is_idle(name)).collect()
    }

    /// Whether the project takes the definition at `origin` to a second place, as those do that hand theirs to nvcc.
    fn is_copied(&self, origin: Span) -> bool {
        self.flow.destinations([origin]).nth(1).is_some() || self.model.reads_property("COMPILE_DEFINITIONS")
    }

    fn sources_test(&self, name: &str, compile: &LegacyCompile, targets: &[&Target]) -> bool {
        let is_ours = |source: &Source| source.compile.is_some_and(|id| self.model.compile(id).step == compile.step);
        let mut units = targets.iter().flat_map(|target| self.model.units(target, is_ours));
        units.any(|(_, unit)| unit.files().any(|file| self.files.probe(&file.path, |text| tests_macro(text, name))))
    }

    /// The variable will hold sources, which only a target can take in the place of objects.
    pub(super) fn check_object_uses(&mut self, variable: &str) {
        for site in self.flow.destinations(self.flow.uses(variable)).collect::<Vec<_>>() {
            let command = self.files.command(site);
            let texts: Vec<&str> = command.arguments.iter().map(|it| self.files.text(it.content)).collect();
            let is_mark = |pair: &[&str]| matches!(pair[0], "EXTERNAL_OBJECT" | "GENERATED");
            match (command.name.as_str(), &texts[..]) {
                ("set_source_files_properties", [files, "PROPERTIES", pairs @ ..])
                    if *files == format!("${{{variable}}}") && pairs.chunks(2).all(is_mark) =>
                {
                    self.editor.remove(site)
                }
                (
                    "set_source_files_properties" | "target_link_libraries" | "link_libraries" | "add_custom_command",
                    _,
                )
                | ("set_property", ["SOURCE", ..]) => self.block_at(
                    site,
                    "this would get CUDA sources in the place of their objects",
                    "give the objects to a target alone, as its sources",
                ),
                _ => {}
            }
        }
    }

    /// A property of a source holds for all targets of its directory, and a target compiles a source once.
    fn check_sources_are_own(&mut self, at: usize) {
        let is_shared = |compile: &LegacyCompile, source: &Source| {
            let is_beside = |other: &&&LegacyCompile| {
                other.step != compile.step
                    && other.step.directory == compile.step.directory
                    && self.logic.overlap(other.step.cond, compile.step.cond)
            };
            let mut others = self.compiles.iter().filter(is_beside).flat_map(|other| &other.sources);
            source.compile.is_some() && source.path.is_some() && others.any(|it| it.path == source.path)
        };
        let shared =
            self.makers[at].compiles.iter().find_map(|call| call.sources.iter().find(|it| is_shared(call, it)));
        if let Some(source) = shared {
            let message =
                format!("`{}` is compiled more than once, and this call's flags would reach every copy", source.name());
            self.block_at(self.makers[at].site, message, "give each copy a `cuda_add_library` of its own");
        }
    }

    /// `cuda_compile` passes over the C and C++ files that it is given, and a target would not.
    fn filter_for_objects(&mut self, at: usize, consumers: &[&Target]) -> Option<String> {
        let sources: Vec<&Source> = self.makers[at].compiles.iter().flat_map(|compile| &compile.sources).collect();
        let is_listed =
            |source: &Source| consumers.iter().all(|target| target.sources.iter().any(|it| it.path == source.path));
        let extra = sources.iter().find(|source| source.is_host_source() && !is_listed(source))?;
        if sources.iter().any(|source| source.compile.is_some() && !source.name().ends_with(".cu")) {
            self.block(
                extra.entry.argument,
                "FindCUDA passes over this file, and the target would compile it",
                "remove it",
            );
        }
        Some(format!("list(FILTER {} INCLUDE REGEX \"[.]cu$\")", self.output_variable(at)))
    }
}
