//! The variables that the project has not set: CMake's, the packages' and the user's.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Evaluator;
use super::scope::Binding;
use crate::catalog::CMAKE;
use crate::model::{AtomKind, BUILD_TYPES, Cond, Unknown, Value};
use crate::syntax::Span;

/// How a variable is asked for, which decides whether an unset one may be the user's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// It is not.
    Quiet,
    /// It is if it looks like an option, in capitals.
    Expansion,
    /// It is unless it looks private.
    Test,
}

#[derive(Default)]
pub struct Provided {
    known: FxHashMap<SmolStr, Binding>,
    /// The starts, in capitals, of the names that packages outside the project may have set.
    foreign_prefixes: Vec<String>,
    /// When each package that has been searched for is there.
    pub found: FxHashMap<SmolStr, Cond>,
    /// The values of the variables that hold the toolkit's version.
    pub toolkit_versions: FxHashMap<SmolStr, Value>,
    pub has_unread_include: bool,
}

impl Provided {
    pub fn add_package(&mut self, name: &str) {
        let prefix = name.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end_matches("Libs");
        let prefix = prefix.trim_end_matches("Interp").to_ascii_uppercase();
        if !self.foreign_prefixes.contains(&prefix) {
            self.foreign_prefixes.push(prefix);
        }
    }

    fn is_foreign(&self, name: &str) -> bool {
        let is_of = |prefix: &String| name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
        name.contains('_') && self.foreign_prefixes.iter().any(is_of)
    }
}

/// The place among `BUILD_TYPES` of the suffix of a name such as `CMAKE_CXX_FLAGS_DEBUG`.
pub fn build_type_of(suffix: &str) -> Option<usize> {
    BUILD_TYPES.iter().position(|name| name.eq_ignore_ascii_case(suffix))
}

impl Evaluator<'_, '_> {
    pub(super) fn provide(&mut self, name: &str, reader: Reader) -> Option<Binding> {
        if name.contains("CUDA")
            && let Some(mut binding) = self.cuda_variable(name)
        {
            let is_settable = !binding.defined.is_true() && reader != Reader::Quiet && self.is_search_hint(name);
            binding.fall_back_on(self.logic, if is_settable { self.users(name) } else { Binding::unset() });
            return Some(binding);
        }
        if let Some(known) = self.provided.known.get(name) {
            return Some(known.clone());
        }
        let binding = match self.machine_variable(name) {
            Some(binding) => binding,
            None if self.scopes.has_seen(name) || reader == Reader::Quiet => return None,
            None if self.provided.is_foreign(name) => Binding::of(Value::unknown(name, Span::NOWHERE, Unknown::Other)),
            None if !could_be_given(name, reader) => return None,
            None if self.provided.has_unread_include && !name.starts_with("CMAKE_") => {
                Binding::when(self.logic, self.logic.unknown(), Value::unknown(name, Span::NOWHERE, Unknown::Other))
            }
            None => return Some(self.users(name)),
        };
        self.provided.known.insert(name.into(), binding.clone());
        Some(binding)
    }

    /// What the user gives with `-D`, if they do.
    pub(super) fn users(&mut self, name: &str) -> Binding {
        let logic = self.logic;
        let given = || {
            let is_given = logic.atom(AtomKind::Choice, name, "is set");
            Binding::when(logic, is_given, Value::unknown(name, Span::NOWHERE, Unknown::User))
        };
        self.provided.known.entry(name.into()).or_insert_with(given).clone()
    }

    /// Whether anything has asked what the user gives for `name`.
    pub(super) fn is_asked_for(&self, name: &str) -> bool {
        self.provided.known.contains_key(name)
    }

    pub(super) fn environment_variable(&mut self, name: &str) -> &mut Binding {
        let logic = self.logic;
        self.environment.entry(name.into()).or_insert_with(|| {
            // A project may expect any variable to be there, but not those that override CMake's defaults.
            let is_override = matches!(name, "CUDAARCHS" | "CUDACXX" | "CUDAFLAGS" | "CUDAHOSTCXX");
            let name = format!("ENV{{{name}}}");
            let is_set = logic.atom(if is_override { AtomKind::Choice } else { AtomKind::Unknown }, &name, "is set");
            Binding::when(logic, is_set, Value::unknown(name, Span::NOWHERE, Unknown::Environment))
        })
    }

    fn machine_variable(&mut self, name: &str) -> Option<Binding> {
        let (logic, machine) = (self.logic, &self.model.machine);
        let flag = |cond| Binding::when(logic, cond, Value::derived("1", Span::NOWHERE));
        let one_of = |options: &[(&str, Cond)]| Binding::of(Value::one_of(options.iter().copied(), Span::NOWHERE));
        let unknown = || Value::unknown(name, Span::NOWHERE, Unknown::Other);
        let host_free = name.strip_prefix("CMAKE_HOST_").or(name.strip_prefix("CMAKE_")).unwrap_or(name);
        Some(match host_free {
            "WIN32" => flag(machine.windows),
            "UNIX" => flag(!machine.windows),
            "APPLE" => flag(machine.apple),
            "LINUX" => flag(machine.linux),
            "MSVC" => flag(machine.msvc),
            "MINGW" => flag(logic.and(machine.windows, !machine.msvc)),
            _ if name.starts_with("MSVC_VERSION") || name == "MSVC_IDE" || name == "CMAKE_CL_64" => {
                Binding::when(logic, machine.msvc, unknown())
            }
            _ if !name.starts_with("CMAKE_") => return None,
            "COMPILER_IS_GNUCC" | "COMPILER_IS_GNUCXX" => flag(machine.gcc),
            "SYSTEM_NAME" => {
                one_of(&[("Linux", machine.linux), ("Windows", machine.windows), ("Darwin", machine.apple)])
            }
            "C_COMPILER_ID" | "CXX_COMPILER_ID" => {
                one_of(&[("GNU", machine.gcc), ("Clang", machine.clang), ("MSVC", machine.msvc)])
            }
            "SIZEOF_VOID_P" => {
                let is_small = logic.atom(AtomKind::Choice, name, "is 4");
                one_of(&[("8", !is_small), ("4", is_small)])
            }
            "BUILD_TYPE" => {
                let value = Value::one_of(BUILD_TYPES.into_iter().zip(machine.build_types), Span::NOWHERE);
                Binding::new(value, !machine.build_types[4])
            }
            "DL_LIBS" => one_of(&[("dl", machine.linux)]),
            "THREAD_LIBS_INIT" => one_of(&[("-lpthread", !machine.windows)]),
            "FILES_DIRECTORY" => one_of(&[("/CMakeFiles", Cond::TRUE)]),
            "C_FLAGS" | "CXX_FLAGS" => Binding::of(self.users(name).value),
            _ => match host_free.strip_prefix("CXX_FLAGS_").or(host_free.strip_prefix("C_FLAGS_")) {
                Some(suffix) => {
                    let flags = |compiler: &str| Some(CMAKE.default_flags[compiler][build_type_of(suffix)?].as_str());
                    one_of(&[(flags("gcc")?, !machine.msvc), (flags("msvc")?, machine.msvc)])
                }
                None if CMAKE.provided_variables.starts(name) => Binding::of(unknown()),
                None => return None,
            },
        })
    }
}

fn could_be_given(name: &str, reader: Reader) -> bool {
    let is_letter = |byte: u8| byte.is_ascii_uppercase() || (reader == Reader::Test && byte.is_ascii_lowercase());
    // In a name such as `OpenCV_DIR`, the end counts.
    let end = name.rsplit('_').next().filter(|end| end.len() > 1).unwrap_or(name);
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
        && end.bytes().all(|byte| is_letter(byte) || byte.is_ascii_digit() || byte == b'_')
        && !["ARGV", "ARGN", "ARGC", "CMAKE_MATCH_"].iter().any(|start| name.starts_with(start))
}
