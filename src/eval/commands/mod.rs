//! CMake's commands, and those of the modules that we model.

mod arguments;
mod cuda;
mod directory;
mod findcuda;
mod install;
mod list;
mod math;
mod packages;
mod path;
mod processes;
mod properties;
mod set;
mod string;
mod targets;

use smol_str::StrExt;

use super::Evaluator;
use super::expand::{Arg, Settle, after};
use super::provided::Reader;
use super::scope::Binding;
use crate::catalog::{CMAKE, FINDCUDA};
use crate::model::{Cond, Setting, UnreadKind};
use crate::syntax::{Argument, Command};

type Handler<'e, 'f> = fn(&mut Evaluator<'e, 'f>, &[Arg]);

impl<'e, 'f> Evaluator<'e, 'f> {
    /// The arguments that can bear on the model. Those of tests and custom commands are many, and few do.
    pub(super) fn telling_arguments(&self, command: &'f Command) -> &'f [Argument] {
        let first = || self.files.argument(self.site, 0);
        let count = match command.name.as_str() {
            "add_test" | "set_tests_properties" | "mark_as_advanced" | "source_group" => 0,

            "message" => usize::from(first().ends_with("_ERROR")),
            "add_custom_target" => 1,
            "add_custom_command" if first() == "OUTPUT" => 0,
            "install" if matches!(first(), "DIRECTORY" | "PROGRAMS" | "CODE" | "SCRIPT") => 0,
            "file" if matches!(first(), "MAKE_DIRECTORY" | "REMOVE" | "COPY" | "GENERATE") => 0,
            _ => return &command.arguments,
        };
        // Rules ask where CUDA's variables are read, and whatever for.
        let is_needed = self.files.text(command.span).contains("CUDA");
        command.arguments.get(..count).filter(|_| !is_needed).unwrap_or(&command.arguments)
    }

    /// A fatal error does not end the path: it is one of the ways that the project fails to configure.
    fn message(&mut self, mode: &str) {
        if matches!(mode, "FATAL_ERROR" | "SEND_ERROR") {
            self.model.failures.push(self.cond);
        }
    }

    pub(super) fn run_builtin(&mut self, name: &str, args: Vec<Arg>) {
        match Self::handler(name) {
            Some((settle, handler)) => self.for_each_case(args, settle, |this, args| handler(this, &args)),
            None => match FINDCUDA.commands.get(name) {
                Some(command) => self.for_each_case(args, Settle::Text(1), |this, args| {
                    this.legacy_command(name, command.role, &args);
                }),
                None => self.other_command(name, &args),
            },
        }
    }

    /// What runs a command, and how many of its first arguments decide what it does.
    fn handler(name: &str) -> Option<(Settle, Handler<'e, 'f>)> {
        use Settle::{Presence, Text};
        Some(match name {
            "set" => (Presence(1), Self::set),
            "unset" => (Presence(1), Self::unset),
            "option" => (Presence(3), Self::option),
            "cmake_dependent_option" => (Presence(5), Self::dependent_option),
            "list" => (Text(2), Self::list),
            "string" => (Presence(0), Self::string),
            "math" => (Presence(3), Self::math),
            "separate_arguments" => (Text(1), Self::separate_arguments),
            "cmake_parse_arguments" => (Text(4), Self::parse_arguments),
            "file" => (Presence(2), Self::file),
            "get_filename_component" => (Presence(3), Self::get_filename_component),
            "cmake_path" => (Presence(usize::MAX), Self::cmake_path),
            "aux_source_directory" => (Text(2), Self::aux_source_directory),

            "return" => (Presence(0), Self::run_return),
            "break" => (Presence(0), |this, _| this.leave_loop(true)),
            "continue" => (Presence(0), |this, _| this.leave_loop(false)),
            "message" => (Presence(0), |this, args| this.message(args.first().map_or("", Arg::word))),
            "cmake_language" => (Text(2), Self::cmake_language),
            "cmake_minimum_required" => (Text(2), Self::cmake_minimum_required),
            "cmake_policy" => (Text(3), Self::cmake_policy),

            "project" => (Presence(1), Self::project),
            "enable_language" => (Presence(0), Self::enable_language),
            "check_language" => (Text(1), Self::check_language),
            "add_subdirectory" => (Text(1), Self::add_subdirectory),
            "subdirs" => (Text(usize::MAX), Self::subdirs),
            "include" => (Text(1), Self::include),
            "include_guard" => (Presence(0), Self::include_guard),
            "find_package" | "find_dependency" | "find_host_package" => (Text(1), Self::find_package),
            "find_package_handle_standard_args" => (Text(1), Self::handle_standard_args),
            "find_program" | "find_library" | "find_path" | "find_file" => (Text(1), Self::find),
            "pkg_check_modules" | "pkg_search_module" => (Text(1), Self::pkg_check_modules),
            "execute_process" | "exec_program" | "try_run" | "try_compile" => (Presence(0), Self::run_process),
            "site_name" => (Presence(1), |this, args| args.iter().for_each(|it| this.output_unknown(it))),

            "add_executable" => (Text(1), Self::add_executable),
            "add_library" => (Text(1), Self::add_library),
            "add_custom_target" => (Text(1), Self::add_custom_target),
            "add_custom_command" => (Presence(0), Self::add_custom_command),
            "add_dependencies" => (Presence(0), Self::add_dependencies),
            "target_sources" => (Text(1), Self::target_sources),
            "target_link_libraries" => (Text(1), Self::target_link_libraries),
            "target_link_options" => (Text(1), |this, args| this.target_setting(Setting::LinkOptions, args)),
            "target_link_directories" => (Text(1), |this, args| this.target_setting(Setting::LinkDirectories, args)),
            "target_compile_options" => (Text(1), |this, args| this.target_setting(Setting::Options, args)),
            "target_compile_definitions" => (Text(1), |this, args| this.target_setting(Setting::Definitions, args)),
            "target_compile_features" => (Text(1), |this, args| this.target_setting(Setting::Features, args)),
            "target_include_directories" => (Text(1), |this, args| this.target_setting(Setting::Includes, args)),
            "link_libraries" => (Presence(0), |this, args| this.directory_setting(Setting::Links, args)),
            "add_link_options" => (Presence(0), |this, args| this.directory_setting(Setting::LinkOptions, args)),
            "link_directories" => (Presence(0), |this, args| this.directory_setting(Setting::LinkDirectories, args)),
            "add_compile_options" => (Presence(0), |this, args| this.directory_setting(Setting::Options, args)),
            "add_compile_definitions" => (Presence(0), |this, args| this.directory_setting(Setting::Definitions, args)),
            "include_directories" => (Presence(0), |this, args| this.directory_setting(Setting::Includes, args)),
            "add_definitions" => (Presence(0), Self::add_definitions),
            "remove_definitions" => (Presence(0), Self::remove_definitions),

            "set_property" => (Presence(1), Self::set_property),
            "get_property" => (Text(usize::MAX), Self::get_property),
            "set_target_properties" => (Presence(0), |this, args| this.set_properties("TARGET", args)),
            "set_source_files_properties" => (Presence(0), |this, args| this.set_properties("SOURCE", args)),
            "set_directory_properties" => (Presence(0), |this, args| this.set_properties("DIRECTORY", args)),
            "get_target_property" => (Text(3), |this, args| this.get_one_property("TARGET", args)),
            "get_source_file_property" => (Text(3), |this, args| this.get_one_property("SOURCE", args)),
            "get_directory_property" => (Text(2), Self::get_directory_property),
            "get_cmake_property" | "get_test_property" => (Presence(1), |this, args| {
                args.iter().take(1).for_each(|output| this.output_unknown(output));
            }),

            "install" | "export" => (Presence(0), Self::install),
            "configure_file" | "configure_package_config_file" => (Text(2), Self::configure_file),
            _ => return None,
        })
    }

    /// `None` if a module that we cannot read may define it.
    pub(super) fn is_command(&mut self, name: &str) -> Option<Cond> {
        let own = self.is_own_command(name);
        match FINDCUDA.commands.contains_key(name) {
            _ if Self::handler(name).is_some() || CMAKE.inert_commands.contains(name) => Some(true.into()),
            true => Some(self.logic.or(own, self.findcuda_is_loaded())).filter(|cond| !cond.is_false()),
            false => Some(own).filter(|own| !own.is_false() || self.model.unread.is_empty()),
        }
    }

    fn cmake_language(&mut self, args: &[Arg]) {
        match (args.first().map(Arg::word), args.get(1).and_then(Arg::known)) {
            (Some("CALL"), Some(name)) if !name.eq_ignore_ascii_case("cmake_language") => {
                self.call(&name.to_ascii_lowercase_smolstr(), args[2..].to_vec())
            }
            (Some("EVAL"), _) => self.evaluate_code(args.get(2..).unwrap_or_default()),
            _ => self.other_command("cmake_language", args),
        }
    }

    /// A command that we do not know may change the targets, and set the variables, that it is given.
    fn other_command(&mut self, name: &str, args: &[Arg]) {
        if CMAKE.inert_commands.contains(name) {
            return;
        }
        if let ("check_cxx_compiler_flag", [flag, output]) = (name, args)
            && CMAKE.universal_cxx_flags.contains(flag.word())
        {
            return self.output(output, self.either(self.model.machine.msvc, "", "1"));
        }
        let is_query = name.starts_with("check_") || name.starts_with("test_") || name.starts_with("cmake_host_");
        if is_query {
            let output = if name.starts_with("cmake_host_") { after(args, "RESULT") } else { args.last() };
            return output.into_iter().for_each(|output| self.output_unknown(output));
        }
        self.mark_unread(UnreadKind::Package);
        for arg in args {
            let targets = self.targets_of(arg);
            targets.iter().for_each(|(id, _)| self.model.targets[id.0].is_opaque = true);
            let is_name =
                |word: &str| word.contains('_') && word.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
            if targets.is_empty() && is_name(arg.word()) && self.lookup(arg.word(), Reader::Quiet).value.is_empty() {
                self.bind(arg.word(), Binding::of(self.unknown(arg.word())));
            }
        }
    }
}
