//! `cuda_compile*` and `cuda_wrap_srcs`. Objects become sources of their target, and PTX an object library.

use std::collections::BTreeSet;

use super::Plan;
use super::makers::MakerKind;
use crate::catalog::CMAKE;
use crate::files::paths;
use crate::finding::argument;
use crate::model::{Entry, LegacyCompile, OutputFormat, Setting, Source, Target};

impl Plan<'_> {
    pub(super) fn output_variable(&self, at: usize) -> &str {
        let site = self.makers[at].site;
        self.files.argument(site, if self.files.command(site).name == "cuda_wrap_srcs" { 2 } else { 0 })
    }

    /// The object library of a call that makes PTX is named after its one source, or in a loop after each.
    pub(super) fn name_modules(&mut self) {
        for at in (0..self.makers.len())
            .filter(|&at| matches!(self.makers[at].kind, MakerKind::Module(_)))
            .collect::<Vec<_>>()
        {
            let name =
                self.only_source(at).map(|source| format!("{}_{}", source.trim_end_matches(".cu"), self.extension(at)));
            let is_free = |name: &String| {
                argument(name) == *name
                    && self.model.targets_named(name).is_empty()
                    && self.makers[..at].iter().all(|it| it.name != *name)
            };
            self.makers[at].name = name.filter(is_free).unwrap_or("${module_target}".to_owned());
        }
    }

    fn only_source(&self, at: usize) -> Option<&str> {
        let maker = &self.makers[at];
        let ([_], [source]) = (&maker.compiles[..], maker.sources) else { return None };
        Some(paths::file_name(self.files.text(source.content)))
            .filter(|name| name.ends_with(".cu") && !name.contains('$'))
    }

    fn extension(&self, at: usize) -> &'static str {
        match self.makers[at].kind {
            MakerKind::Module(OutputFormat::Cubin) => "cubin",
            MakerKind::Module(OutputFormat::Fatbin) => "fatbin",
            _ => "ptx",
        }
    }

    fn sources_text(&self, at: usize) -> String {
        let maker = &self.makers[at];
        let sources = maker.sources.iter().filter(|it| !self.is_target_keyword(maker.site, it));
        sources.map(|source| self.editor.current_text(source.span)).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn write_outputs(&mut self) {
        for at in 0..self.makers.len() {
            match self.makers[at].kind {
                MakerKind::Objects => self.write_objects(at),
                MakerKind::Module(_) => self.write_module(at),
                _ => {}
            }
        }
    }

    /// The variable will hold sources, which only a target can take in the place of objects.
    fn check_object_uses(&mut self, variable: &str) {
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

    fn write_objects(&mut self, at: usize) {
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
            let own: Vec<_> = own.collect();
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
            // Flags that we cannot see may hold the very same definitions, and `cuda_wrap_srcs` asks its target for them.
            let asks_target = own.iter().all(|target| target.name == compile.output_prefix);
            if asks_target || flags.iter().any(|flag| flag.is_opaque() && !flag.words[0].is_users()) {
                continue;
            }
            let given: Vec<String> = flags.iter().map(|flag| flag.text()).collect();
            let given: Vec<&str> = given.iter().flat_map(|it| it.split([' ', ',', '=', '"'])).collect();
            let definitions = own.iter().flat_map(|target| self.model.entries(target, Setting::Definitions));
            let is_seen = |entry: &Entry| {
                let is_of_directory = matches!(
                    self.files.command(entry.step.site).name.as_str(),
                    "add_definitions" | "add_compile_definitions"
                );
                is_of_directory && entry.step.order < compile.step.order
            };
            let names = definitions
                .filter(|entry| !is_seen(entry))
                .filter_map(|it| Some(it.word.text.trim_start_matches("-D").split('=').next()?.to_owned()));
            let is_idle = |name: &str| {
                name.contains('$')
                    || name.ends_with("_EXPORTS")
                    || given.iter().any(|it| it.trim_start_matches("-D") == name)
            };
            unseen.extend(names.filter(|name| !is_idle(name)).map(|name| format!("-U{name}")));
        }
        let output = self.output_variable(at).to_owned();
        self.check_object_uses(&output);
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

    /// Programs load such a file by its path, so it is copied to where FindCUDA has put it.
    fn write_module(&mut self, at: usize) {
        let (site, extension) = (self.makers[at].site, self.extension(at));
        let property = match extension {
            "ptx" => "CUDA_PTX_COMPILATION",
            "cubin" => "CUDA_CUBIN_COMPILATION",
            _ => "CUDA_FATBIN_COMPILATION",
        };
        CMAKE.features.get(property).into_iter().for_each(|&version| self.require(version));
        let prefixes: BTreeSet<&str> =
            self.makers[at].compiles.iter().map(|compile| compile.output_prefix.as_str()).collect();
        let prefix = match (self.files.command(site).name.as_str(), prefixes.first()) {
            ("cuda_wrap_srcs", _) => self.files.argument(site, 0).to_owned(),
            (command, first) => first.map_or(format!("{command}_1"), |it| it.to_string()),
        };
        let is_numbered = prefixes.len() > 1 && prefix.starts_with("cuda_compile");
        let names_outputs =
            |path: &String| self.files.probe(path, |text| memchr::memmem::find(text, b"_generated_").is_some());
        if is_numbered && (self.uses.has_text("_generated_") || self.project.sources.iter().any(names_outputs)) {
            return self.block_at(
                site,
                "the outputs are used by names that count FindCUDA's calls",
                "use the variable that the call sets",
            );
        }
        if extension == "cubin" && self.makers[at].properties.iter().all(|(name, _)| *name != "CUDA_ARCHITECTURES") {
            return self.block_at(site, "a cubin needs exactly one architecture", "give the call one `-arch` flag");
        }
        let is_in_folder = self.uses.writes_of("CUDA_GENERATED_OUTPUT_DIR").next().is_some();
        let folder = if is_in_folder { "${CUDA_GENERATED_OUTPUT_DIR}" } else { "${CMAKE_CURRENT_BINARY_DIR}" };
        let defines_ndebug =
            self.makers[at].compiles.iter().flat_map(|it| self.model.legacy_flags(it)).any(|it| it.value == "NDEBUG");
        self.makers[at].properties.insert(0, (property, "ON".to_owned()));
        let (name, output) = (self.makers[at].name.clone(), self.output_variable(at).to_owned());
        let mut settings = self.makers[at].settings();
        settings.extend((!defines_ndebug).then(|| format!("target_compile_options({name} PRIVATE -UNDEBUG)")));
        let library = |source: &str, path: &str| {
            let copy = format!(
                "add_custom_command(OUTPUT {path}\n  COMMAND ${{CMAKE_COMMAND}} -E copy $<TARGET_OBJECTS:{name}> {path}\n  DEPENDS {name} $<TARGET_OBJECTS:{name}>)"
            );
            format!("add_library({name} OBJECT {source})\n{}\n{copy}", settings.join("\n"))
        };
        let path = |file: &str| format!("{folder}/{prefix}_generated_{file}.{extension}");
        let code = match self.only_source(at).filter(|_| !name.contains('$')) {
            Some(file) => {
                format!("set({output} {})\n{}", path(file), library(&self.sources_text(at), &format!("${{{output}}}")))
            }
            None => format!(
                "set({output} \"\")\nforeach(module_source {})\n  if(NOT module_source MATCHES \"[.]cu$\")\n    continue()\n  endif()\n  \
                 get_filename_component(module_name ${{module_source}} NAME)\n  set(module_path {})\n  \
                 file(RELATIVE_PATH module_target ${{CMAKE_BINARY_DIR}} ${{module_path}})\n  \
                 string(MAKE_C_IDENTIFIER ${{module_target}} module_target)\n  {}\n  list(APPEND {output} ${{module_path}})\nendforeach()",
                self.sources_text(at),
                path("${module_name}"),
                library("${module_source}", "${module_path}").replace('\n', "\n  "),
            ),
        };
        self.editor.replace_command(site, code);
    }
}
