//! Directories, targets and FindCUDA's compile calls.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Cond, Step, Value, Word};
use crate::syntax::{Site, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DirectoryId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TargetId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CompileId(pub u32);

/// A flags variable and its variants for each of `BUILD_TYPES`.
#[derive(Clone, Debug, Default)]
pub struct FlagVariables {
    pub common: Value,
    pub per_build_type: [Value; 4],
}

/// One item that a command gave to a target, a directory or a source, with generator expressions worked out.
#[derive(Clone, Debug)]
pub struct Entry {
    pub word: Word,
    pub step: Step,
    /// The argument that held it.
    pub argument: Span,
    /// It applies to the target itself: `PRIVATE` or `PUBLIC`.
    pub is_own: bool,
    /// It applies to what links the target: `PUBLIC` or `INTERFACE`.
    pub is_passed_on: bool,
}

impl Entry {
    /// The same entry, with another condition.
    pub fn under(&self, cond: Cond) -> Entry {
        Entry { word: Word { cond, ..self.word.clone() }, ..*self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Setting {
    Options,
    /// `COMPILE_FLAGS`, and what `add_definitions` is given that is no definition.
    RawFlags,
    Definitions,
    Includes,
    Features,
    Links,
    LinkOptions,
    LinkDirectories,
}

#[derive(Clone, Debug, Default)]
pub struct Settings([Vec<Entry>; 8]);

impl Settings {
    pub fn get(&self, setting: Setting) -> &[Entry] {
        &self.0[setting as usize]
    }

    pub fn get_mut(&mut self, setting: Setting) -> &mut Vec<Entry> {
        &mut self.0[setting as usize]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Property {
    pub value: Value,
    /// The commands that set it; none if a variable did.
    pub steps: Vec<Step>,
}

pub type Properties = FxHashMap<SmolStr, Property>;

#[derive(Default)]
pub struct SourceProperties {
    pub properties: Properties,
    pub settings: Settings,
}

pub struct Directory {
    pub path: String,
    pub binary_path: String,
    pub parent: Option<DirectoryId>,
    /// The `add_subdirectory` that made it.
    pub added_at: Option<Step>,
    /// Its own entries; `Model::entries` adds the inherited ones.
    pub settings: Settings,
    /// The words of its calls of `remove_definitions`.
    pub removed_definitions: Vec<Entry>,
    pub source_properties: FxHashMap<String, SourceProperties>,

    // As they are at the directory's end, which is when CMake reads them.
    pub cuda_flags: FlagVariables,
    pub cxx_flags: FlagVariables,
    pub cuda_enabled: Cond,
    /// When `CMAKE_BUILD_TYPE` is each of `BUILD_TYPES`, and last, empty.
    pub build_types: [Cond; 5],
}

impl Directory {
    pub fn new(path: String, binary_path: String, added_at: Option<Step>, build_types: [Cond; 5]) -> Directory {
        let (settings, source_properties, cuda_flags, cxx_flags) = Default::default();
        let (parent, cuda_enabled) = (added_at.map(|step| step.directory), Cond::FALSE);
        Directory {
            path,
            binary_path,
            parent,
            added_at,
            settings,
            removed_definitions: Vec::new(),
            source_properties,
            cuda_flags,
            cxx_flags,
            cuda_enabled,
            build_types,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetKind {
    Executable,
    /// Static, unless `Target::shared` holds.
    Library,
    Module,
    Objects,
    Interface,
    Imported,
    Custom,
}

#[derive(Clone, Debug)]
pub struct Source {
    /// Absolute; `None` if it is not known.
    pub path: Option<String>,
    pub entry: Entry,
    /// The FindCUDA call that compiles it.
    pub compile: Option<CompileId>,
    /// When nvcc compiles it.
    pub as_cuda: Cond,
}

pub struct Target {
    pub id: TargetId,
    pub name: SmolStr,
    pub kind: TargetKind,
    pub shared: Cond,
    pub step: Step,
    /// The `cuda_add_*` call that made it.
    pub legacy: Option<CompileId>,
    pub sources: Vec<Source>,
    pub settings: Settings,
    pub properties: Properties,
    /// Each `target_link_libraries`, and whether it has a keyword.
    pub link_calls: Vec<(Step, bool)>,
    /// A command that has replaced earlier `COMPILE_FLAGS`.
    pub replaces_raw_flags: Option<Site>,
    pub is_installed: bool,
    /// Code that we cannot read was given the target, and may have changed anything about it.
    pub is_opaque: bool,
}

impl Target {
    pub fn new(id: TargetId, name: SmolStr, kind: TargetKind, step: Step) -> Target {
        let (legacy, sources, settings, properties, link_calls, is_installed, is_opaque) = Default::default();
        Target {
            id,
            name,
            kind,
            shared: Cond::FALSE,
            step,
            legacy,
            sources,
            settings,
            properties,
            link_calls,
            replaces_raw_flags: None,
            is_installed,
            is_opaque,
        }
    }

    pub fn cond(&self) -> Cond {
        self.step.cond
    }

    pub fn directory(&self) -> DirectoryId {
        self.step.directory
    }

    pub fn property(&self, name: &str) -> Option<&Value> {
        self.properties.get(name).map(|property| &property.value)
    }

    /// Whether the build compiles sources for it.
    pub fn is_built(&self) -> bool {
        !matches!(self.kind, TargetKind::Interface | TargetKind::Imported | TargetKind::Custom)
    }

    pub fn cuda_sources(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().filter(|source| !source.as_cuda.is_false())
    }

    pub fn has_cuda(&self) -> bool {
        self.cuda_sources().next().is_some()
    }

    /// Whether the CUDA language compiles some of its sources.
    pub fn is_native(&self) -> bool {
        self.cuda_sources().any(|source| source.compile.is_none())
    }

    /// The FindCUDA calls that compile its sources.
    pub fn compiles(&self) -> Vec<CompileId> {
        let mut compiles: Vec<CompileId> = self.cuda_sources().filter_map(|source| source.compile).collect();
        compiles.dedup();
        compiles
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    Object,
    Ptx,
    Fatbin,
    Cubin,
}

/// A call of `cuda_add_*`, `cuda_compile*` or `cuda_wrap_srcs`, with the variables as it read them; or a call of nvcc
/// in a Makefile.
pub struct LegacyCompile {
    pub step: Step,
    pub format: OutputFormat,
    /// What starts the names of its outputs.
    pub output_prefix: SmolStr,
    pub sources: Vec<Source>,
    /// The arguments that say what kind of target to make, such as `SHARED`.
    pub keywords: Vec<Span>,
    /// One of them follows a source inside one argument.
    pub has_hidden_keyword: bool,
    pub nvcc_flags: FlagVariables,
    /// What follows `OPTIONS`.
    pub options: FlagVariables,
    pub host_flags: FlagVariables,
    pub propagates_host_flags: Cond,
    pub separable: Cond,
    pub link_keyword: Value,
    pub build_types: [Cond; 5],
    pub findcuda_loaded: Cond,
}

impl LegacyCompile {
    pub fn of_recipe(step: Step, flags: Value) -> LegacyCompile {
        let (output_prefix, sources, keywords, options, host_flags, link_keyword) = Default::default();
        LegacyCompile {
            has_hidden_keyword: false,
            step,
            format: OutputFormat::Object,
            output_prefix,
            sources,
            keywords,
            nvcc_flags: FlagVariables { common: flags, ..FlagVariables::default() },
            options,
            host_flags,
            propagates_host_flags: Cond::FALSE,
            separable: Cond::FALSE,
            link_keyword,
            build_types: [Cond::FALSE; 5],
            findcuda_loaded: Cond::FALSE,
        }
    }
}
