//! A target's settings as CMake computes them, from variables, properties and the link graph.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::*;
use crate::files::SourceFile;

type Lists<K, T> = RefCell<FxHashMap<K, Rc<[T]>>>;

/// Answers that many rules ask for.
#[derive(Default)]
pub(super) struct Memo {
    passed_on: Lists<(TargetId, Setting), Entry>,
    nvcc_flags: RefCell<FxHashMap<TargetId, Rc<[Flag]>>>,
    architectures: RefCell<FxHashMap<TargetId, Rc<[ArchChoice]>>>,
    pub(super) parts: RefCell<FxHashMap<TargetId, Rc<[Linked]>>>,
    pub(super) units: RefCell<FxHashMap<(TargetId, usize), Rc<Unit>>>,
    pub(super) headers: Lists<(TargetId, *const SourceFile), sources::Header>,
    pub(super) include_paths: RefCell<FxHashMap<TargetId, Rc<[String]>>>,
    pub(super) contents: RefCell<FxHashMap<TargetId, Rc<[Linked]>>>,
    pub(super) relocatable: RefCell<FxHashMap<TargetId, Cond>>,
    pub(super) device_links: RefCell<FxHashMap<TargetId, Rc<[DeviceInput]>>>,
    pub(super) link_order: OnceCell<links::LinkOrder>,
    pub(super) hidden_code: OnceCell<Vec<Cond>>,
    unread_includes: OnceCell<Cond>,
    pub(super) has_relocatable: OnceCell<bool>,
    pub(super) links_by_hand: OnceCell<bool>,
    pub(super) unlinked: OnceCell<Vec<Unlinked>>,
    pub(super) launches: RefCell<FxHashMap<TargetId, Option<(Cond, Span)>>>,
    pub(super) cuda_graph: OnceCell<IncludeGraph>,
    pub(super) launching_sources: OnceCell<FxHashSet<String>>,
    pub(super) device_references: OnceCell<Vec<DeviceReference>>,
}

pub(super) fn remember<K: std::hash::Hash + Eq, V: Clone>(
    memo: &RefCell<FxHashMap<K, V>>,
    key: K,
    make: impl FnOnce() -> V,
) -> V {
    if let Some(known) = memo.borrow().get(&key) {
        return known.clone();
    }
    let made = make();
    memo.borrow_mut().insert(key, made.clone());
    made
}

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

    pub fn property_is_on(&self, target: &Target, name: &str) -> Cond {
        target.property(name).map_or(Cond::FALSE, |value| self.is_on(value))
    }

    /// When its CUDA sources are compiled for a device link that CMake or FindCUDA knows of.
    pub fn is_separable(&self, target: &Target) -> Cond {
        let native =
            self.logic.and(self.compiles_natively(target), self.property_is_on(target, "CUDA_SEPARABLE_COMPILATION"));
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

    /// The entries of a directory and those above it that reach a target made in it at `step`.
    pub fn directory_entries(&self, step: Step, setting: Setting) -> Vec<&Entry> {
        // These reach the directory's earlier targets too.
        let reaches_back = matches!(setting, Setting::Includes | Setting::Definitions | Setting::RawFlags);
        let mut until = if reaches_back { u32::MAX } else { step.order };
        let mut levels = Vec::new();
        for directory in self.directory_chain(step.directory).map(|id| self.directory(id)) {
            let entries = directory.settings.get(setting);
            levels.push(&entries[..entries.partition_point(|entry| entry.step.order < until)]);
            until = directory.added_at.map_or(0, |added| added.order);
        }
        levels.into_iter().rev().flatten().collect()
    }

    /// The entries of these kinds as they were given, to any target or directory.
    pub fn given_entries<'a>(&'a self, kinds: &'a [Setting]) -> impl Iterator<Item = &'a Entry> {
        let settings = self.targets.iter().map(|it| &it.settings).chain(self.directories.iter().map(|it| &it.settings));
        settings.flat_map(|settings| kinds.iter().flat_map(|&kind| settings.get(kind)))
    }

    /// Everything of one kind that applies to a target: its directory's, its own, and what its libraries pass on.
    pub fn entries(&self, target: &Target, setting: Setting) -> Vec<Entry> {
        let own = target.settings.get(setting).iter().filter(|entry| entry.is_own);
        let mut entries: Vec<Entry> =
            self.directory_entries(target.step, setting).into_iter().chain(own).cloned().collect();
        self.add_from_links(self.links(target).filter(|link| link.is_own), setting, &mut entries);
        entries.retain_mut(|entry| {
            entry.word.cond = self.logic.and(entry.word.cond, target.cond());
            !entry.word.cond.is_false()
        });
        entries
    }

    fn add_from_links<'a>(&self, links: impl Iterator<Item = &'a Entry>, setting: Setting, entries: &mut Vec<Entry>) {
        let mut seen = FxHashSet::default();
        for link in links {
            for &library in self.targets_named(&link.word.text) {
                for entry in self.passed_on(library, setting).iter() {
                    let cond = self.logic.and(entry.word.cond, link.word.cond);
                    // Links to our own targets have done their work here, and would make long chains quadratic.
                    let is_spent = setting == Setting::Links && !self.targets_named(&entry.word.text).is_empty();
                    if !cond.is_false()
                        && !is_spent
                        && seen.insert((entry.word.origin(), entry.word.text.clone(), cond))
                    {
                        entries.push(Entry { word: Word { cond, ..entry.word.clone() }, ..entry.clone() });
                    }
                }
            }
        }
    }

    fn passed_on(&self, id: TargetId, setting: Setting) -> Rc<[Entry]> {
        remember(&self.memo.passed_on, (id, setting), || {
            // A cycle of libraries ends at this placeholder.
            self.memo.passed_on.borrow_mut().insert((id, setting), Rc::default());
            let passed = |setting| self.target(id).settings.get(setting).iter().filter(|entry| entry.is_passed_on);
            let mut entries: Vec<Entry> = passed(setting).cloned().collect();
            self.add_from_links(passed(Setting::Links), setting, &mut entries);
            entries.into()
        })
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
        let sources = target.sources.iter().filter(|source| source.as_cuda.is_false() == (language == Language::Cxx));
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

    /// What CMake puts on the command line of one language's compiler.
    pub fn language_flags(&self, target: &Target, language: Language, given: Cond) -> Vec<Flag> {
        let directory = self.directory(target.directory());
        let variables = if language == Language::Cuda { &directory.cuda_flags } else { &directory.cxx_flags };
        let [build_types @ .., _] = directory.build_types;
        let mut flags =
            Flag::parse(&self.logic, &self.variable_words(variables, build_types, given), Channel::LanguageFlags);
        let options = self.option_words(&self.option_entries(target, language), language, given);
        flags.extend(Flag::parse(&self.logic, &options, Channel::CompileOptions));
        flags
    }

    /// What nvcc is given for the target's sources, through FindCUDA or the language.
    pub fn nvcc_flags(&self, target: &Target) -> Rc<[Flag]> {
        remember(&self.memo.nvcc_flags, target.id, || {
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

    /// All that asks for architectures, by flag or by property.
    pub fn architectures(&self, target: &Target) -> Rc<[ArchChoice]> {
        remember(&self.memo.architectures, target.id, || {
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

    /// When the project includes a file that we cannot read, which may set any variable.
    pub fn unread_includes(&self) -> Cond {
        let includes = self.unread.iter().filter(|unread| unread.kind == UnreadKind::Include);
        *self.memo.unread_includes.get_or_init(|| self.logic.any(includes.map(|unread| unread.step.cond)))
    }

    pub fn has_unread(&self, kind: UnreadKind) -> bool {
        self.unread.iter().any(|unread| unread.kind == kind || unread.kind == UnreadKind::Include)
    }
}
