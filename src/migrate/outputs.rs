//! The outputs of `cuda_compile*` and `cuda_wrap_srcs`. PTX, cubins and fatbins come from an object library.

use std::collections::BTreeSet;

use super::Plan;
use super::makers::MakerKind;
use crate::catalog::CMAKE;
use crate::files::paths;
use crate::finding::argument;
use crate::model::OutputFormat;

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

    pub(super) fn sources_text(&self, at: usize) -> String {
        let maker = &self.makers[at];
        let sources = maker.sources.iter().filter(|it| !self.is_target_keyword(maker.site, it));
        sources.map(|source| self.editor.current_text(source.span)).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn write_outputs(&mut self) {
        let objects = (0..self.makers.len()).filter(|&at| self.makers[at].kind == MakerKind::Objects);
        let variables: BTreeSet<String> = objects.map(|at| self.output_variable(at).to_owned()).collect();
        variables.iter().for_each(|variable| self.check_object_uses(variable));
        for at in 0..self.makers.len() {
            match self.makers[at].kind {
                MakerKind::Objects => self.write_objects(at),
                MakerKind::Module(_) => self.write_module(at),
                _ => continue,
            }
            self.check_removed_definitions(at);
        }
    }

    /// These calls read their directory's macros at once, and a target reads them at the end.
    fn check_removed_definitions(&mut self, at: usize) {
        let removal = self.makers[at].compiles.iter().find_map(|call| {
            let given = self.model.directory(call.step.directory).removed_definitions.iter();
            given.map(|removal| removal.step).find(|&removal| self.sees(removal, call.step))
        });
        if let Some(removal) = removal {
            let message = "this would also take the macros from the CUDA sources that an earlier call compiles";
            self.block_at(removal.site, message, "give those macros to that call as `OPTIONS`");
        }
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
            format!("add_library({name} OBJECT EXCLUDE_FROM_ALL {source})\n{}\n{copy}", settings.join("\n"))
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
