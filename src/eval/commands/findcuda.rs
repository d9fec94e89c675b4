//! FindCUDA, which is modelled and never run.

use smol_str::{SmolStr, format_smolstr};

use super::cuda::FINDCUDA_MODULE;
use crate::catalog::{CommandRole, FINDCUDA};
use crate::eval::expand::has;
use crate::eval::policies::{CACHE_KEEPS_VARIABLE, FINDCUDA_IS_REMOVED, OPTION_KEEPS_VARIABLE};
use crate::eval::provided::{Reader, build_type_of};
use crate::eval::scope::Binding;
use crate::eval::{Arg, Evaluator};
use crate::files::File;
use crate::model::*;
use crate::nvcc::gencode_for_names;

const TARGET_KEYWORDS: [&str; 6] = ["STATIC", "SHARED", "MODULE", "WIN32", "MACOSX_BUNDLE", "EXCLUDE_FROM_ALL"];

impl Evaluator<'_, '_> {
    /// If `file` is a copy of FindCUDA or of a part of it, stands in for it.
    pub(super) fn recognise_findcuda(&mut self, file: &File, args: &[Arg]) -> bool {
        let is_whole = file.defines("cuda_wrap_srcs") && file.defines("cuda_add_library");
        let selects_architectures =
            || file.defines("cuda_select_nvcc_arch_flags") && file.defines("cuda_detect_installed_gpus");
        if !is_whole && !selects_architectures() {
            return false;
        }
        self.model.vendored.extend((!self.model.vendored.contains(&file.id)).then_some(file.id));
        if is_whole {
            self.find_cuda(args, Some(file));
        }
        true
    }

    pub(super) fn find_cuda(&mut self, args: &[Arg], copy: Option<&File>) {
        let is_first = !self.findcuda_is_loaded();
        self.under(is_first, |this| this.erase_earlier_settings(copy));
        for (name, result) in &FINDCUDA.results {
            if !result.hint && !name.ends_with("_LIBRARY") && self.scopes.get(name).is_some() {
                self.bind(name.as_str(), Binding::unset());
            }
        }
        self.mark_loaded(FINDCUDA_MODULE);

        let option = "CUDA_USE_STATIC_CUDA_RUNTIME";
        let static_runtime =
            if copy.is_none_or(|copy| copy.text.contains(option)) { self.is_on(option) } else { Cond::FALSE };
        let is_required = has(args, "REQUIRED");
        let is_removed = copy.is_none() && self.is_new(FINDCUDA_IS_REMOVED);
        self.model.searches.push(Search {
            package: Package::FindCuda,
            step: self.step(),
            is_required,
            is_removed,
            static_runtime,
        });
        if is_required {
            self.require_toolkit();
        }
    }

    /// Under old policies, FindCUDA's own cache entries replace the variables that were set before it.
    fn erase_earlier_settings(&mut self, copy: Option<&File>) {
        if copy.is_some_and(|copy| copy.text.contains("set(CUDA_NVCC_FLAGS \"\" CACHE"))
            && !self.is_new(CACHE_KEEPS_VARIABLE)
        {
            self.erase_earlier_flags();
        }
        for (name, input) in &FINDCUDA.inputs {
            let keeps = if input.default.is_some() { OPTION_KEEPS_VARIABLE } else { CACHE_KEEPS_VARIABLE };
            let is_cached_by_it = input.default.is_some() || name == "CUDA_HOST_COMPILER";
            if is_cached_by_it && !self.is_new(keeps) && self.scopes.get(name).is_some() {
                self.under(!self.is_cached(name), |this| this.bind(name, Binding::unset()));
            }
        }
    }

    /// Old copies of FindCUDA make cache entries for nvcc's flags too.
    fn erase_earlier_flags(&mut self) {
        let is_flags = |write: &&Write| {
            write.name.starts_with("CUDA_NVCC_FLAGS")
                && matches!(write.kind, WriteKind::Replace | WriteKind::Append)
                && self.model.is_within(self.directory, write.step.directory)
                && self.is_cached(&write.name).is_false()
                && self.logic.overlap(write.step.cond, self.cond)
        };
        for write in self.model.writes.iter().filter(is_flags).cloned().collect::<Vec<_>>() {
            self.bind(write.name, Binding::unset());
            self.model.erased_flags.push((write.step, self.step()));
        }
    }

    /// One of FindCUDA's options, with its default also where FindCUDA comes from code that we cannot read.
    fn is_on(&mut self, name: &str) -> Cond {
        let binding = self.lookup(name, Reader::Quiet);
        let by_default = FINDCUDA.input(name).is_some_and(|input| input.default.as_deref() == Some("ON"));
        let is_on = self.value_is_true(&binding.value);
        self.logic.choose(binding.defined, is_on, by_default.into())
    }

    pub(super) fn legacy_command(&mut self, name: &str, role: CommandRole, args: &[Arg]) {
        let Some((first, rest)) = args.split_first() else { return };
        match role {
            CommandRole::Target => self.legacy_target(name == "cuda_add_library", first, rest),
            CommandRole::Compile => self.legacy_outputs(name, first, rest),
            CommandRole::Link => {
                let library = if name.contains("cufft") { "CUDA_cufft_LIBRARY" } else { "CUDA_cublas_LIBRARY" };
                for (id, cond) in self.targets_of(first) {
                    self.under(cond, |this| this.link_implicitly(id, library));
                }
            }
            CommandRole::Includes => {
                self.under(self.model.machine.compiles_cuda, |this| this.directory_setting(Setting::Includes, args))
            }
            CommandRole::SelectArchitectures => self.select_architectures(first, rest),
            CommandRole::DetectGpus => {
                self.model.probes.push(self.step());
                self.output(first, Value::unknown(first.value.render(), self.span(), Unknown::Probe));
            }
            CommandRole::FindHelper => {
                let name = format_smolstr!("CUDA_{}_LIBRARY", first.value.render());
                self.set_cache(&name, Binding::of(Value::unknown(name.clone(), self.span(), Unknown::Toolkit)));
            }
            CommandRole::FindLibrary | CommandRole::FindProgram => self.find(args),
            CommandRole::DeviceLinkName => self.output_unknown(first),
            CommandRole::DeviceLink => {
                let targets = rest.first().map(|target| self.targets_of(target)).unwrap_or_default();
                targets.into_iter().for_each(|(id, _)| self.model.targets[id.0].is_opaque = true);
            }
            CommandRole::Obsolete => {}
        }
    }

    /// What FindCUDA adds by itself, as an argument of the running command.
    fn implicit(&self, variable: &str) -> Arg {
        let span = self.files.command(self.site).name_span();
        Arg { value: Value::unknown(variable, span, Unknown::Toolkit), cond: Cond::TRUE, span, is_quoted: false }
    }

    /// Projects write a keyword into their copy of FindCUDA, and old copies lack the variable for it.
    fn link_keyword(&mut self) -> Value {
        let mut code = self.model.vendored.iter().flat_map(|&copy| self.files.get(copy).commands());
        let link = code.find(|(_, command)| command.name == "target_link_libraries");
        match link.map(|(site, _)| self.files.argument(site, 1).trim_start_matches("LINK_")) {
            Some(keyword @ ("PRIVATE" | "PUBLIC")) => Value::derived(keyword, self.span()),
            Some("${CUDA_LIBRARIES}") => Value::default(),
            _ => self.value_of("CUDA_LINK_LIBRARIES_KEYWORD"),
        }
    }

    fn link_implicitly(&mut self, id: TargetId, library: &str) {
        let keyword = self.link_keyword();
        let library = self.implicit(library);
        let keyword = (!keyword.is_empty()).then(|| Arg { value: keyword, ..library.clone() });
        self.link(id, &keyword.into_iter().chain([library]).collect::<Vec<_>>());
    }

    /// Records a call, and returns the words before `OPTIONS` that are keywords for the target.
    fn legacy_compile(&mut self, format: OutputFormat, output_prefix: SmolStr, args: &[Arg]) -> (CompileId, Vec<Word>) {
        let id = CompileId(self.model.compiles.len() as u32);
        let (mut keywords, mut keyword_spans, mut listed) = (Vec::new(), Vec::new(), Vec::new());
        let (mut options, mut section, mut has_hidden_keyword) = (FlagVariables::default(), None, false);
        for arg in args {
            let forms = arg.value.forms(self.logic, self.logic.and(self.cond, arg.cond));
            if forms.iter().any(|form| TARGET_KEYWORDS.contains(&form.text.as_str())) {
                has_hidden_keyword |= listed.last().is_some_and(|source: &Arg| source.span == arg.span);
                keywords.extend(forms);
                keyword_spans.push(arg.span);
                continue;
            }
            match (section, arg.word()) {
                (_, "OPTIONS") => section = Some(None),
                (None, _) => listed.push(arg.clone()),
                (Some(_), word) if !word.contains(char::is_lowercase) && build_type_of(word).is_some() => {
                    section = Some(build_type_of(word))
                }
                (Some(build_type), _) => {
                    let list = build_type.map_or(&mut options.common, |at: usize| &mut options.per_build_type[at]);
                    list.push_item(self.logic, arg.value.clone(), arg.cond);
                }
            }
        }
        let mut sources = self.sources(&listed);
        // FindCUDA goes by the end of each argument, and leaves a generator expression to the target.
        let expressions: Vec<&Arg> = listed.iter().filter(|arg| arg.value.render().ends_with('>')).collect();
        let is_seen = |Source { entry, .. }: &Source| {
            let mut pieces =
                expressions.iter().filter(|arg| arg.span == entry.argument).flat_map(|it| &it.value.pieces);
            !pieces.any(|piece| entry.word.value.pieces.last().is_some_and(|end| piece.origin.contains(end.origin)))
        };
        for source in sources.iter_mut().filter(|source| source.compile.is_none() && is_seen(source)) {
            source.as_cuda = self.compiled_by_findcuda(source);
            source.compile = Some(id).filter(|_| !source.as_cuda.is_false());
        }
        let host_language = if self.is_on("CUDA_HOST_COMPILATION_CPP").is_false() { "C" } else { "CXX" };
        let compile = LegacyCompile {
            step: self.step(),
            format,
            output_prefix,
            sources,
            keywords: keyword_spans,
            has_hidden_keyword,
            nvcc_flags: self.flag_variables("CUDA_NVCC_FLAGS"),
            options,
            host_flags: self.flag_variables(&format!("CMAKE_{host_language}_FLAGS")),
            propagates_host_flags: self.is_on("CUDA_PROPAGATE_HOST_FLAGS"),
            separable: self.is_on("CUDA_SEPARABLE_COMPILATION"),
            link_keyword: self.link_keyword(),
            build_types: self.build_types(),
            findcuda_loaded: self.findcuda_is_loaded(),
        };
        self.model.compiles.push(compile);
        (id, keywords)
    }

    fn compiled_by_findcuda(&self, source: &Source) -> Cond {
        let is_on = |name| self.model.source_property_is_on(self.directory, source, name);
        let is_cuda = self.logic.or(source.name().ends_with(".cu").into(), is_on("CUDA_SOURCE_PROPERTY_FORMAT"));
        self.logic.all([source.cond(), is_cuda, !is_on("HEADER_FILE_ONLY")])
    }

    fn legacy_target(&mut self, is_library: bool, name: &Arg, args: &[Arg]) {
        self.note_if_compound(name, args);
        let (compile, keywords) = self.legacy_compile(OutputFormat::Object, name.value.render().into(), args);
        let (kind, shared) =
            if is_library { self.library_kind(&keywords) } else { (TargetKind::Executable, Cond::FALSE) };
        let id = self.add_target(name, kind, shared);
        self.model.targets[id.0].legacy = Some(compile);
        self.model.targets[id.0].sources = self.model.compile(compile).sources.clone();
        self.directory_setting(Setting::Includes, &[self.implicit("CUDA_INCLUDE_DIRS")]);
        self.link_implicitly(id, "CUDA_LIBRARIES");
        if is_library {
            self.under(self.model.compile(compile).separable, |this| {
                this.link_implicitly(id, "CUDA_cudadevrt_LIBRARY")
            });
        }
    }

    /// `cuda_compile*` and `cuda_wrap_srcs`.
    fn legacy_outputs(&mut self, command: &str, first: &Arg, rest: &[Arg]) {
        let (format, prefix, output, args) = match rest {
            [format, output, args @ ..] if command == "cuda_wrap_srcs" => {
                (format.word().to_ascii_lowercase(), first.value.render().into(), output, args)
            }
            _ => {
                let is_counted = |it: &&LegacyCompile| {
                    it.step.directory == self.directory && it.output_prefix.starts_with("cuda_compile")
                };
                let number = self.model.compiles.iter().filter(is_counted).count() + 1;
                (
                    command.trim_start_matches("cuda_compile_").to_owned(),
                    format_smolstr!("{command}_{number}"),
                    first,
                    rest,
                )
            }
        };
        let format = match format.as_str() {
            "ptx" => OutputFormat::Ptx,
            "fatbin" => OutputFormat::Fatbin,
            "cubin" => OutputFormat::Cubin,
            _ => OutputFormat::Object,
        };
        let (id, _) = self.legacy_compile(format, prefix, args);
        self.output(output, Value::unknown(output.value.render(), self.span(), Unknown::Objects(id)));
    }

    fn select_architectures(&mut self, output: &Arg, names: &[Arg]) {
        let names = self.list_of(names);
        let mut words = names.words(self.logic, Separators::Words, Cond::TRUE);
        let mut is_automatic = !names.presence(self.logic);
        words.retain(|word| {
            is_automatic = self.logic.or(is_automatic, if word.text == "Auto" { word.cond } else { Cond::FALSE });
            word.text != "Auto"
        });
        let mut flags = Value::default();
        for word in words {
            let Some(values) = word.known().and_then(gencode_for_names) else {
                let why = if word.is_users() { Unknown::User } else { Unknown::Other };
                flags.push_item(self.logic, Value::unknown(output.value.render(), self.span(), why), word.cond);
                continue;
            };
            for text in values.into_iter().flat_map(|value| ["-gencode".to_owned(), value]) {
                flags.push_item(self.logic, Value::derived(text, word.origin()), word.cond);
            }
        }
        self.under(is_automatic, |this| {
            this.model.probes.push(this.step());
            flags.push_item(
                this.logic,
                Value::unknown(output.value.render(), this.span(), Unknown::Probe),
                is_automatic,
            );
        });
        self.output(output, flags);
        let readable = format_smolstr!("{}_readable", output.value.render());
        self.bind(readable.clone(), Binding::of(self.unknown(readable)));
    }
}
