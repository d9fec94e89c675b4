//! A target's flags, architectures and properties, as CMake and FindCUDA compute them.

use std::rc::Rc;

use super::*;

impl Model<'_> {
    pub fn compile(&self, id: CompileId) -> &LegacyCompile {
        &self.compiles[id.0 as usize]
    }

    pub fn cuda_targets(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(|target| target.has_cuda())
    }

    /// When the target has a source that nvcc compiles.
    pub fn compiles_cuda(&self, target: &Target) -> Cond {
        self.logic.any(target.cuda_sources().map(|source| source.as_cuda))
    }

    /// When it has one that the CUDA language compiles.
    pub fn compiles_natively(&self, target: &Target) -> Cond {
        self.logic.any(target.cuda_sources().filter(|source| source.compile.is_none()).map(|source| source.as_cuda))
    }

    /// When a value is true to CMake. One that is not known counts as true.
    pub fn is_on(&self, value: &Value) -> Cond {
        let forms = value.forms(&self.logic, Cond::TRUE);
        self.logic.any(forms.iter().filter(|word| !word.known().is_some_and(is_false_constant)).map(|word| word.cond))
    }

    /// When a property of a source is on, as a directory has it so far.
    pub fn source_property_is_on(&self, directory: DirectoryId, source: &Source, name: &str) -> Cond {
        self.source_property(directory, source, name).map_or(Cond::FALSE, |value| self.is_on(value))
    }

    fn source_property(&self, directory: DirectoryId, source: &Source, name: &str) -> Option<&Value> {
        Some(&self.directory(directory).source_properties.get(source.path.as_ref()?)?.properties.get(name)?.value)
    }

    /// When the CUDA language, once it is enabled, compiles a source of a target in `directory`.
    pub fn language_takes(&self, directory: DirectoryId, source: &Source) -> Cond {
        let logic = &self.logic;
        let mut is_cuda = Cond::from(source.name().ends_with(".cu"));
        if let Some(language) =
            self.source_property(directory, source, "LANGUAGE").map(|it| it.forms(logic, Cond::TRUE))
        {
            let when = |text: &str| logic.any(language.iter().filter(|it| it.text == text).map(|it| it.cond));
            is_cuda = logic.choose(when(""), is_cuda, when("CUDA"));
        }
        logic.all([is_cuda, !self.source_property_is_on(directory, source, "HEADER_FILE_ONLY"), source.cond()])
    }

    pub fn property_is_on(&self, target: &Target, name: &str) -> Cond {
        target.property(name).map_or(Cond::FALSE, |value| self.is_on(value))
    }

    /// When its CUDA sources are compiled for a device link that CMake or FindCUDA knows of.
    pub fn is_separable(&self, target: &Target) -> Cond {
        let native = self.logic.and(self.compiles_natively(target), self.property_is_on(target, SEPARABLE));
        let legacy = target
            .compiles()
            .into_iter()
            .map(|id| self.logic.and(self.compile(id).step.cond, self.compile(id).separable));
        self.logic.and(target.cond(), self.logic.or(native, self.logic.any(legacy)))
    }

    /// When a flag makes its device code relocatable.
    pub fn has_rdc_flag(&self, target: &Target) -> Cond {
        self.logic.any(self.nvcc_flags(target).iter().filter(|flag| flag.turns_on_rdc()).map(|flag| flag.cond))
    }

    /// The words of a flags variable and of its variant for the build type.
    pub fn variable_words(&self, variables: &FlagVariables, build_types: [Cond; 4], given: Cond) -> Vec<Word> {
        let mut words = variables.common.words(&self.logic, Separators::Words, given);
        for (value, build_type) in
            variables.per_build_type.iter().zip(build_types).filter(|(value, _)| !value.is_empty())
        {
            words.extend(value.words(&self.logic, Separators::Words, self.logic.and(given, build_type)));
        }
        words
    }

    /// FindCUDA takes no build type for Debug.
    pub fn legacy_words(&self, compile: &LegacyCompile, variables: &FlagVariables) -> Vec<Word> {
        let [debug, release, with_info, small, none] = compile.build_types;
        self.variable_words(variables, [self.logic.or(debug, none), release, with_info, small], compile.step.cond)
    }

    /// What a FindCUDA call gives nvcc, apart from the host's flags.
    pub fn legacy_flags(&self, compile: &LegacyCompile) -> Vec<Flag> {
        let parse = |variables, channel| Flag::parse(&self.logic, &self.legacy_words(compile, variables), channel);
        [parse(&compile.nvcc_flags, Channel::NvccFlags), parse(&compile.options, Channel::LegacyOptions)].concat()
    }

    /// The words that entries put on the command line of one language's compiler.
    pub fn option_words(&self, entries: &[Entry], language: Language, given: Cond) -> Vec<Word> {
        let mut words = Vec::new();
        for entry in entries {
            let cond = self.logic.and(given, self.machine.for_language(&self.logic, entry.word.cond, language));
            match entry.word.value.pieces.split_first() {
                _ if cond.is_false() => {}
                Some((first, rest)) if first.text.starts_with("SHELL:") => {
                    let value: Value = std::iter::once(first.slice("SHELL:".len()..first.text.len()))
                        .chain(rest.iter().cloned())
                        .collect();
                    words.extend(value.words(&self.logic, Separators::Words, cond));
                }
                _ => words.push(Word { cond, ..entry.word.clone() }),
            }
        }
        words
    }

    /// A target's compile options and raw flags, and those of its sources in `language`.
    pub fn option_entries(&self, target: &Target, language: Language) -> Vec<Entry> {
        let mut entries = [Setting::RawFlags, Setting::Options].map(|setting| self.entries(target, setting)).concat();
        let properties = &self.directory(target.directory()).source_properties;
        let is_in_language =
            |it: &&Source| if language == Language::Cxx { it.is_host_source() } else { !it.as_cuda.is_false() };
        let sources = target.sources.iter().filter(is_in_language);
        for of_source in sources.filter_map(|source| properties.get(source.path.as_ref()?)) {
            entries.extend(
                [Setting::RawFlags, Setting::Options]
                    .iter()
                    .flat_map(|&setting| of_source.settings.get(setting))
                    .cloned(),
            );
        }
        entries
    }

    /// The flags in a directory's `CMAKE_CUDA_FLAGS` or `CMAKE_CXX_FLAGS`, and in its variants.
    pub fn directory_flags(&self, id: DirectoryId, language: Language) -> Rc<[Flag]> {
        self.memo.directory_flags.get_or((id, language), || {
            let directory = self.directory(id);
            let variables = if language == Language::Cuda { &directory.cuda_flags } else { &directory.cxx_flags };
            let [build_types @ .., _] = directory.build_types;
            let words = self.variable_words(variables, build_types, Cond::TRUE);
            Flag::parse(&self.logic, &words, Channel::LanguageFlags).into()
        })
    }

    /// What CMake puts on the command line of one language's compiler.
    pub fn language_flags(&self, target: &Target, language: Language, given: Cond) -> Vec<Flag> {
        let of_directory = self.directory_flags(target.directory(), language);
        let mut flags: Vec<Flag> = of_directory.iter().filter_map(|flag| flag.given(&self.logic, given)).collect();
        let options = self.option_words(&self.option_entries(target, language), language, given);
        flags.extend(Flag::parse(&self.logic, &options, Channel::CompileOptions));
        flags
    }

    /// What nvcc is given for the target's sources, through FindCUDA or the language.
    pub fn nvcc_flags(&self, target: &Target) -> Rc<[Flag]> {
        self.memo.nvcc_flags.get_or(target.id, || {
            let mut flags: Vec<Flag> =
                target.compiles().into_iter().flat_map(|id| self.legacy_flags(self.compile(id))).collect();
            if target.is_native() {
                flags.extend(self.language_flags(target, Language::Cuda, self.compiles_natively(target)));
            }
            flags.into()
        })
    }

    /// When the host compiler is given `flag` for the target's CUDA sources, or may be.
    pub fn host_gets(&self, target: &Target, flag: &str) -> Cond {
        let from_nvcc = self.nvcc_flags(target);
        let direct = from_nvcc
            .iter()
            .filter(|it| it.gives_host(flag) || (matches!(it.name, "" | "Xcompiler") && !it.is_known()));
        let propagated = target.compiles().into_iter().map(|id| self.compile(id)).flat_map(|compile| {
            let words = self.legacy_words(compile, &compile.host_flags).into_iter();
            words
                .filter(|word| word.text.starts_with(flag) || !word.is_known())
                .map(|word| self.logic.and(word.cond, compile.propagates_host_flags))
        });
        self.logic.any(direct.map(|it| it.cond).chain(propagated))
    }

    /// The items of the target's `CUDA_ARCHITECTURES`, where the language compiles its sources.
    pub fn architecture_items(&self, target: &Target, given: Cond) -> Vec<ArchChoice> {
        let items =
            target.property("CUDA_ARCHITECTURES").map(|value| value.words(&self.logic, Separators::List, given));
        items.into_iter().flatten().filter(|word| !is_false_constant(&word.text)).map(ArchChoice::of_item).collect()
    }

    /// When the language compiles the target's sources, and the project has given it no `CUDA_ARCHITECTURES`.
    pub fn lacks_architecture_items(&self, target: &Target) -> Cond {
        let native = self.compiles_natively(target);
        let items = target.property("CUDA_ARCHITECTURES").map(|it| it.words(&self.logic, Separators::List, native));
        let chosen = items.into_iter().flatten().map(ArchChoice::of_item).filter(|item| !item.is_left_to_others());
        let chosen = self.logic.any(chosen.map(|item| item.cond).chain([Cond::from(target.is_opaque)]));
        self.lacking(native, chosen)
    }

    /// Whether one of the targets that `reads` a variable is made after any run of the command that writes it.
    pub fn serves_later_target(&self, write: &Write, reads: fn(&Target) -> bool) -> bool {
        let first = self.runs(write.step.site).first().unwrap_or(&write.step);
        let later = &self.targets[self.targets.partition_point(|target| target.step.order < first.order)..];
        later.iter().any(|target| target.has_cuda() && reads(target))
    }

    /// The targets that get the flag for nvcc which is written at `origin`.
    pub fn targets_with_flag(&self, origin: Span) -> impl Iterator<Item = &Target> {
        let by_origin = self.memo.targets_by_flag.get_or_init(|| {
            let mut by_origin: FxHashMap<Span, Vec<TargetId>> = FxHashMap::default();
            for target in self.cuda_targets() {
                for flag in self.nvcc_flags(target).iter() {
                    let targets = by_origin.entry(flag.origin()).or_default();
                    targets.extend((targets.last() != Some(&target.id)).then_some(target.id));
                }
            }
            by_origin
        });
        by_origin.get(&origin).into_iter().flatten().map(|&id| self.target(id))
    }

    /// All that asks for architectures, by flag or by property.
    pub fn architectures(&self, target: &Target) -> Rc<[ArchChoice]> {
        self.memo.architectures.get_or(target.id, || {
            let mut choices = ArchChoice::of_flags(&self.logic, &self.nvcc_flags(target));
            choices.extend(self.architecture_items(target, self.compiles_natively(target)));
            choices.into()
        })
    }

    /// When something that we cannot see may give nvcc any flag for the target.
    pub fn has_hidden_flags(&self, target: &Target) -> Cond {
        let opaque =
            self.logic.any(self.nvcc_flags(target).iter().filter(|flag| flag.is_opaque()).map(|flag| flag.cond));
        self.logic.any([opaque, Cond::from(target.is_opaque), self.unread_includes()])
    }
}
