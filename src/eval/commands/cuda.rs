//! The CUDA language and FindCUDAToolkit, and the variables that they and FindCUDA provide.

use smol_str::format_smolstr;

use crate::catalog::{CMAKE, FINDCUDA};
use crate::eval::expand::has;
use crate::eval::policies::{CACHES_ARCHITECTURE, OMITS_DEFAULT_STANDARD};
use crate::eval::provided::{Reader, build_type_of};
use crate::eval::scope::Binding;
use crate::eval::{Arg, Evaluator};
use crate::model::{Cond, Package, Search, Unknown, Value};
use crate::syntax::{Span, Version};

// Variables, under names that no project can write, which are defined where each of the three has been loaded. The
// cache entries of the same names say whether that has happened in any scope.
const LANGUAGE: &str = " CUDA language";
const TOOLKIT: &str = " CUDAToolkit";
pub const FINDCUDA_MODULE: &str = " FindCUDA";

/// Stands for the last part of a version such as 12.9.86, which is never 0.
const SOME_PATCH: u32 = 50;

impl Evaluator<'_, '_> {
    pub(super) fn mark_loaded(&mut self, name: &'static str) {
        self.bind(name, Binding::of(Value::default()));
        self.set_cache(&name.into(), Binding::of(Value::default()));
    }

    fn is_loaded_here(&self, name: &str) -> Cond {
        self.scopes.get(name).map_or(Cond::FALSE, |marker| marker.defined)
    }

    pub(super) fn language_is_enabled(&self) -> Cond {
        self.is_loaded_here(LANGUAGE)
    }

    pub(super) fn toolkit_is_found(&self) -> Cond {
        self.logic.and(self.is_loaded_here(TOOLKIT), self.model.machine.has_toolkit)
    }

    pub(super) fn findcuda_is_loaded(&self) -> Cond {
        self.is_cached(FINDCUDA_MODULE)
    }

    pub(super) fn require_toolkit(&mut self) {
        self.model.failures.push(self.logic.and(self.cond, !self.model.machine.has_toolkit));
    }

    pub(super) fn enable_language(&mut self, args: &[Arg]) {
        let logic = self.logic;
        let forms = args.iter().flat_map(|arg| arg.value.forms(logic, arg.cond));
        self.under(logic.any(forms.filter(|form| form.text == "CUDA").map(|form| form.cond)), |this| {
            this.model.enablings.push(this.step());
            this.require_toolkit();
            this.mark_loaded(LANGUAGE);
            this.choose_default_architecture();
        });
    }

    fn choose_default_architecture(&mut self) {
        let name = "CMAKE_CUDA_ARCHITECTURES";
        let from_environment = self.environment_variable("CUDAARCHS").clone();
        let is_stored = self.logic.or(self.is_cached(name), self.is_loaded_here(name));
        let caches = self.is_new(CACHES_ARCHITECTURE);
        self.model.caches_default_architecture |= caches;
        self.model.omits_default_standard |= self.is_new(OMITS_DEFAULT_STANDARD);
        self.under(!is_stored, |this| {
            let mut entry = this.users(name);
            entry.fall_back_on(this.logic, from_environment);
            if caches {
                entry.fall_back_on(this.logic, Binding::of(Value::unknown(name, Span::NOWHERE, Unknown::Toolkit)));
            }
            this.set_cache(&name.into(), entry);
        });
    }

    pub(super) fn check_language(&mut self, args: &[Arg]) {
        let Some(language) = args.first() else { return };
        let name = format_smolstr!("CMAKE_{}_COMPILER", language.word());
        let result = if language.word() == "CUDA" { self.nvcc_or_not_found(&name) } else { self.unknown(name.clone()) };
        let is_defined = self.lookup(&name, Reader::Quiet).defined;
        self.under(!is_defined, |this| this.set_cache(&name, Binding::of(result)));
    }

    pub(super) fn find_toolkit(&mut self, args: &[Arg]) {
        let is_required = has(args, "REQUIRED");
        let step = self.step();
        let search =
            Search { package: Package::Toolkit, step, is_required, is_removed: false, static_runtime: Cond::TRUE };
        self.model.searches.push(search);
        self.mark_loaded(TOOLKIT);
        if is_required {
            self.require_toolkit();
        }
    }

    /// When FindCUDA has set the result `name`. Those that it caches are seen everywhere.
    pub(in crate::eval) fn findcuda_provides(&self, name: &str) -> Cond {
        match self.findcuda_is_loaded() {
            loaded if loaded.is_false() || !name.starts_with("CUDA_") => Cond::FALSE,
            loaded if FINDCUDA.caches(name) => loaded,
            _ if FINDCUDA.result(name).is_some() => self.is_loaded_here(FINDCUDA_MODULE),
            _ => Cond::FALSE,
        }
    }

    /// When FindCUDAToolkit has set `name`.
    pub(in crate::eval) fn toolkit_provides(&self, name: &str) -> Cond {
        match name.strip_prefix("CUDA_").and_then(|rest| rest.strip_suffix("_LIBRARY")) {
            Some(library) if library.contains(char::is_lowercase) && library != "cudadevrt" => self.is_cached(TOOLKIT),
            _ if name.starts_with("CUDAToolkit_") && !name.starts_with("CUDAToolkit_ROOT") => {
                self.is_loaded_here(TOOLKIT)
            }
            _ => Cond::FALSE,
        }
    }

    /// Whether users set `name` to say where the toolkit is.
    pub(in crate::eval) fn is_search_hint(&self, name: &str) -> bool {
        name == "CMAKE_CUDA_COMPILER" || FINDCUDA.result(name).is_some_and(|result| result.hint)
    }

    /// The installed toolkit's version, as the variable `name` spells it.
    fn toolkit_version(&mut self, name: &str, spell: impl Fn(Version) -> String) -> Value {
        let (logic, machine) = (self.logic, &self.model.machine);
        let compute = || {
            let spelt: Vec<String> = machine.toolkits.iter().copied().map(spell).collect();
            let firsts = spelt.iter().enumerate().filter(|&(at, text)| !spelt[..at].contains(text));
            let when = |text| machine.toolkit_among(logic, spelt.iter().map(|other| other == text));
            Value::one_of(firsts.map(|(_, text)| (text, when(text))), Span::NOWHERE)
        };
        self.provided.toolkit_versions.entry(name.into()).or_insert_with(compute).clone()
    }

    /// `None` for a name that nothing loaded so far sets.
    pub(in crate::eval) fn cuda_variable(&mut self, name: &str) -> Option<Binding> {
        let enabled = self.language_is_enabled();
        let is_set = match name.strip_prefix("CMAKE_CUDA_") {
            _ if name == "CMAKE_CUDA_FLAGS" || name == "CUDA_NVCC_FLAGS" => {
                let is_cached = if name == "CMAKE_CUDA_FLAGS" { enabled } else { self.findcuda_is_loaded() };
                let mut flags = self.users(name);
                flags.defined = self.logic.or(flags.defined, is_cached);
                return Some(flags);
            }
            Some("COMPILER_LAUNCHER") => Cond::FALSE,
            Some("COMPILER") => self.is_cached(LANGUAGE),
            Some(rest) => {
                let starts = ["COMPILER_", "FLAGS_", "TOOLKIT_", "IMPLICIT_", "ARCHITECTURES_", "STANDARD_DEFAULT"];
                if starts.iter().any(|start| rest.starts_with(start)) { enabled } else { Cond::FALSE }
            }
            None => self.logic.or(self.findcuda_provides(name), self.toolkit_provides(name)),
        };
        if is_set.is_false() {
            let default = FINDCUDA.input(name).filter(|_| !self.findcuda_is_loaded().is_false())?.default.as_deref();
            let default = Value::derived(default.unwrap_or_default(), Span::NOWHERE);
            return Some(Binding::when(self.logic, self.findcuda_is_loaded(), default));
        }
        let has_toolkit = self.model.machine.has_toolkit;
        let text = |text: &str| Value::derived(text, Span::NOWHERE);
        let value = match name.trim_start_matches("CMAKE_").split_once('_')?.1 {
            "FOUND" => Value::one_of([("TRUE", has_toolkit), ("FALSE", !has_toolkit)], Span::NOWHERE),
            "VERSION" | "VERSION_STRING" if name.starts_with("CUDA_") => {
                self.toolkit_version(name, |it| it.to_string())
            }
            "VERSION" | "COMPILER_VERSION" | "COMPILER_TOOLKIT_VERSION" => {
                self.toolkit_version(name, |it| format!("{it}.{SOME_PATCH}"))
            }
            "VERSION_MAJOR" => self.toolkit_version(name, |it| it.major().to_string()),
            "VERSION_MINOR" => self.toolkit_version(name, |it| it.minor().to_string()),
            "COMPILER_ID" => text("NVIDIA"),
            "HAS_FP16" | "COMPILER_LOADED" => text("TRUE"),
            rest => match rest.strip_prefix("FLAGS_") {
                Some(suffix) => text(&CMAKE.default_flags["nvcc"][build_type_of(suffix)?]),
                None if self.is_search_hint(name) => self.nvcc_or_not_found(name),
                None => Value::unknown(name, Span::NOWHERE, Unknown::Toolkit),
            },
        };
        Some(Binding::when(self.logic, is_set, value))
    }
}
