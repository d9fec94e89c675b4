//! Directories, projects and included files.

use smol_str::format_smolstr;

use crate::catalog::CMAKE;
use crate::eval::expand::{after, has};
use crate::eval::provided::Reader;
use crate::eval::scope::Binding;
use crate::eval::{Arg, BINARY_ROOT, Evaluator};
use crate::files::{File, paths};
use crate::model::*;
use crate::syntax::{Site, Span};

fn start_of(file: &File) -> Site {
    Site { file: file.id, index: 0 }
}

impl<'f> Evaluator<'_, 'f> {
    pub(in crate::eval) fn run_project(&mut self, entry: &str) {
        let root = self.model.root.clone();
        for (name, value) in [("SOURCE_DIR", root.as_str()), ("BINARY_DIR", BINARY_ROOT)] {
            // CMake makes up a `project()` where there is none.
            self.bind_text(format_smolstr!("CMAKE_{name}"), value);
            self.bind_text(format_smolstr!("PROJECT_{name}"), value);
        }
        self.bind_text("PROJECT_NAME", "Project");
        self.enter_directory(root, BINARY_ROOT.to_owned());
        if let Some(file) = self.open(entry) {
            self.in_frame(FrameKind::Directory, start_of(file), |this| this.run_list_file(file));
        }
        self.leave_directory();
    }

    /// Runs a directory's own file, and then the directories that it has named in `subdirs()`.
    fn run_list_file(&mut self, file: &'f File) {
        let (entry, outer) = (self.cond, std::mem::take(&mut self.postponed));
        self.run_file(file);
        for (step, folder) in std::mem::replace(&mut self.postponed, outer) {
            (self.site, self.cond) = (step.site, step.cond);
            self.count_command();
            self.add_subdirectory(&[folder]);
        }
        self.cond = entry;
    }

    pub(super) fn subdirs(&mut self, args: &[Arg]) {
        let (step, folders) =
            (self.step(), args.iter().filter(|arg| !matches!(arg.word(), "EXCLUDE_FROM_ALL" | "PREORDER")));
        self.postponed.extend(folders.map(|folder| (step, folder.clone())));
    }

    fn enter_directory(&mut self, path: String, binary_path: String) {
        self.bind_text("CMAKE_CURRENT_SOURCE_DIR", &path);
        self.bind_text("CMAKE_CURRENT_BINARY_DIR", &binary_path);
        let added_at = self.model.frames.last().and_then(|frame| frame.caller);
        self.directory = DirectoryId(self.model.directories.len() as u32);
        self.model.directories.push(Directory::new(path, binary_path, added_at, self.model.machine.build_types));
    }

    pub(super) fn current_directory(&mut self) -> &mut Directory {
        &mut self.model.directories[self.directory.0 as usize]
    }

    fn leave_directory(&mut self) {
        let cuda_enabled = self.logic.and(self.cond, self.language_is_enabled());
        self.current_directory().cuda_enabled = cuda_enabled;
        // Without CUDA, no rule asks.
        if !cuda_enabled.is_false() || !self.model.searches.is_empty() || !self.model.compiles.is_empty() {
            let (cuda_flags, cxx_flags) =
                (self.flag_variables("CMAKE_CUDA_FLAGS"), self.flag_variables("CMAKE_CXX_FLAGS"));
            let build_types = self.build_types();
            let directory = self.current_directory();
            (directory.cuda_flags, directory.cxx_flags, directory.build_types) = (cuda_flags, cxx_flags, build_types);
        }
    }

    pub(super) fn flag_variables(&mut self, name: &str) -> FlagVariables {
        let suffixes = ["DEBUG", "RELEASE", "RELWITHDEBINFO", "MINSIZEREL"];
        let per_build_type = suffixes.map(|suffix| self.value_of(&format_smolstr!("{name}_{suffix}")));
        let common = self.value_of(name);
        self.count_value(&common);
        FlagVariables { common, per_build_type }
    }

    pub(super) fn build_types(&mut self) -> [Cond; 5] {
        let forms = self.value_of("CMAKE_BUILD_TYPE").forms(self.logic, Cond::TRUE);
        std::array::from_fn(|index| {
            let name = BUILD_TYPES.get(index).unwrap_or(&"");
            self.logic.any(forms.iter().filter(|form| form.text.eq_ignore_ascii_case(name)).map(|form| form.cond))
        })
    }

    pub(super) fn add_subdirectory(&mut self, args: &[Arg]) {
        let path = args.first().and_then(Arg::known).filter(|path| !path.is_empty());
        let path = path.map(|path| paths::join(self.source_folder(), &path));
        let Some(path) = path else { return self.mark_unread(UnreadKind::Package) };
        let Some(file) = self.open(&paths::join(&path, "CMakeLists.txt")) else {
            let has_files = self.is_readable(&path) && !self.files.names_in(&path).is_empty();
            self.model.policy_signs.extend(has_files.then_some("subdirectory-without-list"));
            return self.mark_unread(UnreadKind::Package);
        };
        let (outer, policies) = (self.directory, self.policies.current.clone());
        let own_binary = args.get(1).and_then(Arg::known).filter(|it| it != "EXCLUDE_FROM_ALL" && it != "SYSTEM");
        let binary = own_binary.map_or_else(|| paths::relative(&path, self.source_folder()), Into::into);
        let binary = paths::join(&self.model.directory(outer).binary_path, &binary);
        self.in_frame(FrameKind::Directory, start_of(file), |this| {
            this.in_scope(|this| {
                this.enter_directory(path, binary);
                this.run_list_file(file);
                this.leave_directory();
            })
        });
        (self.directory, self.policies.current) = (outer, policies);
    }

    pub(super) fn project(&mut self, args: &[Arg]) {
        let Some((name, rest)) = args.split_first() else { return };
        let directory = self.model.directory(self.directory);
        let (source, binary) = (self.text(&directory.path), self.text(&directory.binary_path));
        let is_top = directory.parent.is_none();
        let mut values = vec![("SOURCE_DIR", source), ("BINARY_DIR", binary)];
        values.push(("IS_TOP_LEVEL", self.either(is_top.into(), "ON", "OFF")));
        for (suffix, value) in &values {
            self.set_cache(&format_smolstr!("{}_{suffix}", name.value.render()), Binding::of(value.clone()));
        }
        if let Some(version) = after(rest, "VERSION") {
            values.push(("VERSION", version.value.clone()));
            for (index, suffix) in ["VERSION_MAJOR", "VERSION_MINOR", "VERSION_PATCH"].into_iter().enumerate() {
                let part = |texts: &[&str]| Some(texts[0].split('.').nth(index).unwrap_or_default().to_owned());
                values.push((suffix, self.compute(suffix, &[&version.value], part)));
            }
        }
        for (suffix, value) in values {
            self.bind(format_smolstr!("{}_{suffix}", name.value.render()), Binding::of(value.clone()));
            self.bind(format_smolstr!("PROJECT_{suffix}"), Binding::of(value));
        }
        self.bind("PROJECT_NAME", Binding::of(name.value.clone()));
        if is_top {
            self.bind("CMAKE_PROJECT_NAME", Binding::of(name.value.clone()));
            // From here on the entry exists, if only empty, and a default without FORCE is too late.
            self.under(!self.is_cached("CMAKE_BUILD_TYPE"), |this| {
                let chosen = this.provide("CMAKE_BUILD_TYPE", Reader::Quiet).unwrap_or_else(Binding::unset);
                this.set_cache(&"CMAKE_BUILD_TYPE".into(), Binding::of(chosen.value));
            });
        }
        self.enable_language(rest);
    }

    /// The project's own module of this file name.
    pub(super) fn find_module(&mut self, name: &str) -> Vec<(Cond, &'f File)> {
        let (mut found, mut is_found) = (Vec::new(), Cond::FALSE);
        for folder in self.value_of("CMAKE_MODULE_PATH").words(self.logic, Separators::List, self.cond) {
            let path = folder.known().map(|folder| paths::join(&paths::join(self.source_folder(), folder), name));
            if let Some(file) =
                path.filter(|it| self.is_readable(it) && self.files.is_file(it)).and_then(|it| self.open(&it))
            {
                found.push((self.logic.and(folder.cond, !is_found), file));
                is_found = self.logic.or(is_found, folder.cond);
            }
        }
        found
    }

    /// Runs the module `name` where the project has it, and `otherwise` where it has not.
    pub(super) fn with_module(&mut self, name: &str, args: &[Arg], otherwise: impl FnOnce(&mut Self)) {
        let modules = self.find_module(name);
        modules.iter().for_each(|&(cond, file)| self.under(cond, |this| this.include_file(file, args)));
        self.under(!self.logic.any(modules.iter().map(|(cond, _)| *cond)), otherwise);
    }

    pub(super) fn include(&mut self, args: &[Arg]) {
        after(args, "RESULT_VARIABLE").into_iter().for_each(|output| self.output_unknown(output));
        let Some(first) = args.first() else { return };
        let name = first.value.render();
        self.with_module(&format!("{name}.cmake"), args, |this| {
            let file =
                first.known().and_then(|path| this.open_unless_folder(&paths::join(this.source_folder(), &path)));
            let module = paths::file_name(&name).trim_end_matches(".cmake");
            match (file, module.strip_prefix("Find")) {
                (Some(file), _) => this.include_file(file, args),
                (_, Some(package)) => this.outside_package(package, args),
                _ if module == "select_compute_arch" || has(args, "OPTIONAL") && first.known().is_some() => {}
                _ if CMAKE.modules.starts(module) && (module == name || name.contains("CMAKE_ROOT")) => {}
                // What the user adds is theirs to mind.
                _ if first.value.pieces.iter().any(|piece| piece.unknown() == Some(Unknown::User))
                    && this.logic.by_default(this.cond).is_false() => {}
                // A package's own file, such as `${VTK_USE_FILE}`.
                _ if name.ends_with("_USE_FILE}") => this.mark_unread(UnreadKind::Package),
                _ => this.mark_unread(UnreadKind::Include),
            }
        });
    }

    fn open_unless_folder(&mut self, path: &str) -> Option<&'f File> {
        (self.is_readable(path) && self.files.is_file(path)).then(|| self.open(path)).flatten()
    }

    fn include_file(&mut self, file: &'f File, args: &[Arg]) {
        if !self.model.reached.contains(&file.id) && self.recognise_findcuda(file, args) {
            return;
        }
        let policies = (!has(args, "NO_POLICY_SCOPE")).then(|| self.policies.current.clone());
        self.in_frame(FrameKind::Include, start_of(file), |this| this.run_file(file));
        if let Some(policies) = policies {
            self.policies.current = policies;
        }
    }

    pub(super) fn include_guard(&mut self, args: &[Arg]) {
        let name = format_smolstr!(" guard {}", self.site.file.0);
        let has_run = self.lookup(&name, Reader::Quiet).defined;
        if has(args, "GLOBAL") {
            self.set_cache(&name, Binding::of(Value::default()));
        } else {
            self.bind(name, Binding::of(Value::default()));
        }
        self.cond = self.logic.and(self.cond, !has_run);
    }

    /// `cmake_language(EVAL CODE)`. The code is in no file, so nothing can be reported or fixed in it.
    pub(super) fn evaluate_code(&mut self, args: &[Arg]) {
        let code = self.joined(&args.iter().map(Arg::item).collect::<Vec<_>>(), &Value::derived(" ", Span::NOWHERE));
        let Some(code) = code.known().filter(|code| !code.to_ascii_lowercase().contains("cuda")) else {
            return self.mark_unread(UnreadKind::Include);
        };
        self.count_bytes(code.len() * size_of::<Value>());
        let file = self.files.draft(&paths::join(BINARY_ROOT, "evaluated"), code.as_bytes().to_vec());
        let end = file.commands().count() as u32;
        if end > 0 {
            self.in_frame(FrameKind::Macro, self.site, |this| this.run_block(start_of(file), end));
        }
    }
}
