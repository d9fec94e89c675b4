//! `find_package()` and the other searches.

use smol_str::{SmolStr, format_smolstr};

use crate::catalog::CMAKE;
use crate::eval::expand::has;
use crate::eval::scope::Binding;
use crate::eval::{Arg, Evaluator};
use crate::model::{AtomKind, Cond, Unknown, UnreadKind, Value, WriteKind};

impl Evaluator<'_, '_> {
    pub(super) fn find_package(&mut self, args: &[Arg]) {
        let Some(name) = args.first().and_then(Arg::known) else { return self.mark_unread(UnreadKind::Package) };
        // A project's own FindCUDAToolkit is a copy of CMake's, for older versions.
        if name == "CUDAToolkit" || has(args, "CONFIG") || has(args, "NO_MODULE") {
            return self.outside_package(&name, args);
        }
        let module = format!("Find{name}.cmake");
        // A module that wraps CMake's own of the same name has hidden itself from the search.
        if self.stack.iter().any(|(site, _)| self.files.get(site.file).path.ends_with(&module)) {
            return self.outside_package(&name, args);
        }
        for (suffix, keyword) in [("REQUIRED", "REQUIRED"), ("QUIETLY", "QUIET")] {
            let binding = if has(args, keyword) { Binding::of(self.text("1")) } else { Binding::unset() };
            self.bind(format_smolstr!("{name}_FIND_{suffix}"), binding);
        }
        self.with_module(&module, args, |this| this.outside_package(&name, args));
    }

    /// A package that CMake or the machine provides.
    pub(super) fn outside_package(&mut self, name: &str, args: &[Arg]) {
        match name {
            "CUDA" => return self.find_cuda(args, None),
            "CUDAToolkit" => return self.find_toolkit(args),
            "PackageHandleStandardArgs" | "PackageMessage" => return,
            "OpenMP" => {
                let flag = self.either(self.model.machine.msvc, "-openmp", "-fopenmp");
                ["OpenMP_C_FLAGS", "OpenMP_CXX_FLAGS"]
                    .into_iter()
                    .for_each(|it| self.set_cache(&it.into(), Binding::of(flag.clone())));
            }
            _ if CMAKE.plain_packages.contains(name) => {}
            _ => self.mark_unread(UnreadKind::Package),
        }
        self.provided.add_package(name);
        self.set_found(name, has(args, "REQUIRED"));
    }

    fn set_found(&mut self, package: &str, is_required: bool) {
        let name = format_smolstr!("{package}_FOUND");
        let is_found = match self.provided.found.get(&name) {
            _ if is_required => Cond::TRUE,
            Some(&known) => known,
            None => self.logic.atom(AtomKind::Unknown, package, "is found"),
        };
        self.provided.found.insert(name.clone(), is_found);
        let value = self.either(is_found, "TRUE", "FALSE");
        self.bind(name.to_ascii_uppercase(), Binding::of(value.clone()));
        self.bind(name, Binding::of(value));
    }

    pub(super) fn handle_standard_args(&mut self, args: &[Arg]) {
        args.iter().take(1).for_each(|package| self.set_found(&package.value.render(), false));
    }

    pub(super) fn pkg_check_modules(&mut self, args: &[Arg]) {
        let Some(prefix) = args.first().and_then(Arg::known) else { return };
        self.provided.add_package(&prefix);
        self.set_found(&prefix, has(args, "REQUIRED"));
    }

    /// `find_library()` and its kin. What is already found stays.
    pub(super) fn find(&mut self, args: &[Arg]) {
        let Some((variable, rest)) = args.split_first() else { return };
        let name = SmolStr::new(variable.value.render());
        let current = self.value_of(&name);
        let is_found = self.value_is_true(&current);
        self.under(!is_found, |this| {
            let result = if has(rest, "nvcc") { this.nvcc_or_not_found(&name) } else { this.unknown(name.clone()) };
            this.record_write(&name, WriteKind::CacheDefault, &result);
            this.set_cache(&name, Binding::of(result));
            if this.scopes.get(&name).is_some() {
                this.bind(name.clone(), Binding::unset());
            }
        });
    }

    pub(super) fn nvcc_or_not_found(&self, name: &str) -> Value {
        let has_toolkit = self.model.machine.has_toolkit;
        let mut result = Binding::when(self.logic, has_toolkit, Value::unknown(name, self.span(), Unknown::Toolkit));
        result.fall_back_on(self.logic, Binding::of(self.text(format_smolstr!("{name}-NOTFOUND"))));
        result.value
    }
}
