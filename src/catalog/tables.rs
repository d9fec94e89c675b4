//! The tables in `rules/tables/`, which explain their own fields.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::syntax::Version;

/// `build.rs` has made JSON of each. The tests load every one, so a failure cannot reach users.
macro_rules! table {
    ($name:literal) => {
        LazyLock::new(|| {
            let text = include_str!(concat!(env!("OUT_DIR"), "/", $name, ".json"));
            serde_json::from_str(text).expect(concat!("rules/tables/", $name, ".yaml fits its type"))
        })
    };
}

pub static FINDCUDA: LazyLock<FindCuda> = table!("findcuda");
pub static TOOLKITS: LazyLock<Toolkits> = table!("toolkits");
pub static NVCC: LazyLock<Nvcc> = table!("nvcc");
pub static CMAKE: LazyLock<CMake> = table!("cmake");
pub static VERIFY: LazyLock<Verify> = table!("verify");
pub static ERRORS: LazyLock<Errors> = table!("errors");
pub static POLICIES: LazyLock<Vec<Policy>> = table!("policies");

/// Names with blanks between them.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct Names(Vec<&'static str>);

impl From<String> for Names {
    fn from(text: String) -> Names {
        // A table is loaded once, and lives as long as the program.
        Names(text.leak().split_ascii_whitespace().collect())
    }
}

impl Names {
    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().copied()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.starts_of(name).any(|known| known.len() == name.len())
    }

    /// Whether `text` starts with one of the names.
    pub fn starts(&self, text: &str) -> bool {
        self.starts_of(text).next().is_some()
    }

    fn starts_of(&self, text: &str) -> impl Iterator<Item = &str> {
        // Many names start alike, so the last letter rules out most.
        let ends_alike = move |name: &str| name.as_bytes().last() == text.as_bytes().get(name.len() - 1);
        self.iter().filter(move |name| ends_alike(name) && text.starts_with(name))
    }
}

#[derive(Deserialize)]
pub struct FindCuda {
    pub commands: BTreeMap<String, LegacyCommand>,
    pub inputs: BTreeMap<String, LegacyInput>,
    pub results: BTreeMap<String, LegacyResult>,
    pub libraries: Names,
    pub idle_properties: BTreeMap<String, IdleProperty>,
    pub newly_shared: Names,
    pub cxx_linker_settings: Names,
    pub initial_host_flags: Names,
    pub loaded_modules: BTreeMap<String, Names>,
    pub unkept_inputs: BTreeMap<String, String>,
    pub packages_with_flags: Names,
    pub architecture_names: BTreeMap<String, Names>,
}

#[derive(Deserialize)]
pub struct LegacyCommand {
    pub role: CommandRole,
    pub modern: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CommandRole {
    Target,
    Link,
    Includes,
    Compile,
    DeviceLinkName,
    DeviceLink,
    SelectArchitectures,
    DetectGpus,
    Obsolete,
    FindHelper,
    FindLibrary,
    FindProgram,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct IdleProperty {
    pub only_if_off: bool,
}

#[derive(Deserialize)]
pub struct LegacyInput {
    pub modern: Option<String>,
    pub default: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct LegacyResult {
    pub link: Option<String>,
    pub value: Option<String>,
    pub path: Option<String>,
    pub define: Option<String>,
    pub hint: bool,
    pub gone: bool,
}

impl FindCuda {
    /// The input that `name` is, with `CUDA_NVCC_FLAGS_DEBUG` counted as `CUDA_NVCC_FLAGS`.
    pub fn input(&self, name: &str) -> Option<&LegacyInput> {
        let is_config = |config: &str| {
            matches!(config, "DEBUG" | "RELEASE" | "RELWITHDEBINFO" | "MINSIZEREL") || config.starts_with('$')
        };
        let per_config = name.strip_prefix("CUDA_NVCC_FLAGS_").is_some_and(is_config);
        self.inputs.get(if per_config { "CUDA_NVCC_FLAGS" } else { name })
    }

    pub fn result(&self, name: &str) -> Option<Cow<'_, LegacyResult>> {
        if let Some(result) = self.results.get(name) {
            return Some(Cow::Borrowed(result));
        }
        let library = name.strip_prefix("CUDA_")?.strip_suffix("_LIBRARY").filter(|it| self.libraries.contains(it))?;
        let link = Some(format!("CUDA::{library}"));
        Some(Cow::Owned(LegacyResult { link, value: Some(name.to_owned()), ..LegacyResult::default() }))
    }

    /// Whether FindCUDA keeps a result in the cache, where every directory sees it.
    pub fn caches(&self, name: &str) -> bool {
        self.result(name).is_some_and(|it| it.hint || name.ends_with("_LIBRARY") || name == "CUDA_TOOLKIT_INCLUDE")
    }

    pub fn is_variable(&self, name: &str) -> bool {
        name.starts_with("CUDA_") && (self.input(name).is_some() || self.result(name).is_some())
    }
}

#[derive(Deserialize)]
pub struct Toolkits {
    pub releases: Names,
    pub architectures: Vec<ArchitectureChange>,
    pub suffixes: BTreeMap<char, Suffix>,
    pub removed_libraries: BTreeMap<String, RemovedLibrary>,
    pub installations: Vec<String>,
    pub headers: BTreeMap<String, Names>,
    pub runtime_functions: Names,
    pub cccl_headers: Names,
    pub system_headers: Names,
}

#[derive(Deserialize)]
pub struct ArchitectureChange {
    pub since: Version,
    #[serde(default)]
    pub adds: Names,
    #[serde(default)]
    pub drops: Names,
}

#[derive(Deserialize)]
pub struct Suffix {
    pub from: u32,
    pub since: Version,
}

#[derive(Deserialize)]
pub struct RemovedLibrary {
    pub since: Version,
    pub successor: Option<String>,
    pub cmake: Option<Version>,
    pub advice: String,
}

impl Toolkits {
    /// The library that goes with one of the toolkit's headers.
    pub fn library_of_header(&self, header: &str) -> Option<&str> {
        let listed =
            self.headers.iter().find(|(_, headers)| headers.starts(header)).map(|(library, _)| library.as_str());
        listed.or(self.cccl_headers.starts(header).then_some("cudart_static"))
    }
}

#[derive(Deserialize)]
pub struct Nvcc {
    pub with_value: Names,
    pub attached: Names,
    pub without_value: Names,
    pub werror_values: Names,
    host_werror_values: Names,
    pub host_values: BTreeMap<String, Names>,
    pub host_rejects: Names,
    pub harmless_host_flags: Names,
    host_options: Names,
    pub system_libraries: Names,
    pub host_compilers: Names,
}

impl Nvcc {
    /// Whether a word that is no option of nvcc's is surely one of GCC's or Clang's.
    pub fn is_host_option(&self, word: &str) -> bool {
        self.host_options.starts(word)
    }

    /// Whether GCC refuses the `value` of `-Werror`.
    pub fn is_own_warning_kind(&self, value: &str) -> bool {
        value.split(',').any(|kind| self.werror_values.contains(kind) && !self.host_werror_values.contains(kind))
    }

    /// Whether GCC refuses nvcc's option `name` when it is spelt as in `word`.
    pub fn rejected_by_host(&self, name: &str, word: &str) -> bool {
        // It takes these for its own -d, -e, -l and -u with a value.
        self.host_rejects.contains(name) && !["-d", "-e", "-l", "-u"].iter().any(|start| word.starts_with(start))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Verify {
    pub host_with_value: Names,
    pub host_ignored: Names,
    pub host_for_linker: Names,
    pub host_forwarding: Names,
    pub host_harmless_to_add: Names,
    pub diagnostics: Names,
    pub nvcc_macros: Names,
    pub device_ignored: Names,
    pub device_link_options: Names,
    pub link_options: Names,
    pub link_ignored: Names,
    pub standards: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub struct CMake {
    pub modules: Names,
    pub plain_packages: Names,
    pub well_known_libraries: Names,
    pub well_known_names: Names,
    pub opaque_source_extensions: Names,
    pub inert_commands: Names,
    pub universal_cxx_flags: Names,
    pub provided_variables: Names,
    pub default_flags: BTreeMap<String, [String; 4]>,
    pub probe_signs: Names,
    pub cuda_properties: Names,
    pub cuda_variables: Names,
    pub cuda_lookalikes: Names,
    pub features: BTreeMap<String, Version>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    pub id: String,
    pub since: Version,
    pub sign: Option<String>,
    #[serde(default)]
    pub word: Names,
    /// Text whose presence shows that the project has dealt with the policy.
    pub absent: Option<String>,
    pub check: Option<String>,
    pub keep: Option<String>,
    #[serde(default)]
    pub global: bool,
    pub why: String,
}

#[derive(Deserialize)]
pub struct Errors {
    pub synonyms: BTreeMap<String, String>,
    pub toolkit_versions: Vec<String>,
    pub outside_causes: Vec<OutsideCauses>,
}

#[derive(Deserialize)]
pub struct OutsideCauses {
    pub errors: Vec<String>,
    pub causes: Vec<String>,
}
