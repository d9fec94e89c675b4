//! The faithful translation of flags: they stay in their variables, and one function gives them to each target.

use super::Plan;
use super::flags::{BLANK_BUILD_TYPES, NVCC_FLAGS, PROPAGATES};
use super::makers::{Maker, MakerKind};
use super::template::{Assignment, needs_shell_quotes, span_of, words_of};
use crate::model::{BUILD_TYPES, Channel, Flag, Language, LegacyCompile, Step, UnreadKind, Value, Word, WriteKind};
use crate::nvcc::is_architecture_option;
use crate::syntax::Quoting;

const FUNCTION: &str = "target_nvcc_flags";

/// The parts of the function that a project needs.
struct Forwarding {
    host: bool,
    /// Whether the host's flags go along depends on `CUDA_PROPAGATE_HOST_FLAGS`.
    asks: bool,
    nvcc: bool,
    per_build_type: bool,
    host_per_build_type: bool,
    debug_default: bool,
    /// The build type is changed after targets are made.
    late_build_type: bool,
    device_link: bool,
    /// Some call has `OPTIONS`.
    arguments: bool,
    /// It clears the language's flags for the build type itself, which it can where no function calls it.
    blanks: bool,
}

impl Forwarding {
    fn function(&self) -> String {
        let variables = |name: &str, per_build_type: bool| {
            format!("${{{name}}}{}", if per_build_type { format!(" ${{{name}_${{suffix}}}}") } else { String::new() })
        };
        let mut body = Vec::new();
        let has_loop = self.per_build_type || self.host_per_build_type;
        if has_loop {
            let config = if self.debug_default {
                "\"${config}\" suffix)\nif(NOT suffix)\n  set(suffix DEBUG)\nendif("
            } else {
                "\"${config}\" suffix"
            };
            body.push(format!("string(TOUPPER {config})"));
        }
        if self.host {
            let split = format!(
                "separate_arguments(host NATIVE_COMMAND \"{}\")",
                variables("CMAKE_CXX_FLAGS", self.host_per_build_type)
            );
            let asked = format!("set(host \"\")\nif({PROPAGATES} OR NOT DEFINED {PROPAGATES})\n  {split}\nendif()");
            body.push(if self.asks { asked } else { split });
            body.push("list(FILTER host EXCLUDE REGEX \"^[-/]+std[=:]\")".to_owned());
            body.push("list(TRANSFORM host REPLACE \"(.+)\" [[-Xcompiler '\"\\1\"']])".to_owned());
        }
        if self.blanks {
            body.push("set(CMAKE_CUDA_FLAGS_${suffix} \"\" PARENT_SCOPE)".to_owned());
        }
        let own = [
            (self.nvcc, format!(" ${{{NVCC_FLAGS}}}")),
            (self.arguments, " ${ARGN}".to_owned()),
            (self.per_build_type, format!(" ${{{NVCC_FLAGS}_${{suffix}}}}")),
        ];
        let own: String = own.into_iter().filter_map(|(has, text)| has.then_some(text)).collect();
        body.push(format!("string(JOIN \" \" flags{}{own})", if self.host { " ${host}" } else { "" }));
        let when =
            if has_loop { "$<AND:$<COMPILE_LANGUAGE:CUDA>,$<CONFIG:${config}>>" } else { "$<COMPILE_LANGUAGE:CUDA>" };
        body.push(format!("target_compile_options(${{target}} PRIVATE \"$<{when}:SHELL:${{flags}}>\")"));
        if self.device_link {
            let options = "$<DEVICE_LINK:SHELL:${flags}>";
            let options = if has_loop { format!("$<$<CONFIG:${{config}}>:{options}>") } else { options.to_owned() };
            body.push(format!(
                "string(JOIN \" \" flags{own})\nstring(REPLACE \",\" \"$<COMMA>\" flags \"${{flags}}\")"
            ));
            body.push(format!("target_link_options(${{target}} PRIVATE \"{options}\")"));
        }
        let mut body = body.join("\n");
        if has_loop {
            let configs = if self.late_build_type {
                "Debug Release RelWithDebInfo MinSizeRel \"\""
            } else {
                "${CMAKE_CONFIGURATION_TYPES} \"${CMAKE_BUILD_TYPE}\""
            };
            body = format!("foreach(config {configs})\n  {}\nendforeach()", body.replace('\n', "\n  "));
        }
        let given = [(self.host, "the C++ flags"), (self.nvcc, NVCC_FLAGS), (self.arguments, "any further arguments")];
        let given: Vec<&str> = given.into_iter().filter_map(|(has, name)| has.then_some(name)).collect();
        let given = match &given[..] {
            [first, second, third] => format!("{first}, {second} and {third}"),
            fewer => fewer.join(" and "),
        };
        format!(
            "# Gives a target's CUDA sources {given}.\nfunction({FUNCTION} target)\n  {}\nendfunction()",
            body.replace('\n', "\n  ")
        )
    }
}

/// Whether a flag matters when device code is linked.
pub(super) fn is_for_device_link(flag: &Flag) -> bool {
    is_architecture_option(flag.name)
        || flag.is_opaque()
        || matches!(flag.name, "G" | "Xnvlink" | "ccbin" | "dlto" | "maxrregcount")
}

impl Plan<'_> {
    fn remaining_flags(&self, compile: &LegacyCompile) -> Vec<Flag> {
        let is_taken = |flag: &Flag| {
            self.taken.contains(&flag.words[0].origin())
                || (is_architecture_option(flag.name) && !self.keeps_architecture_flags)
        };
        self.model
            .legacy_flags(compile)
            .into_iter()
            .filter(|flag| !is_taken(flag) && !flag.words[0].is_users())
            .collect()
    }

    pub(super) fn needs_device_link_flags(&self, compile: &LegacyCompile) -> bool {
        self.logic.overlap(compile.step.cond, compile.separable)
            && self.remaining_flags(compile).iter().any(is_for_device_link)
    }

    pub(super) fn forward_flags(&mut self, is_free: bool) {
        let model = self.model;
        let (is_on, is_off) = self.propagation();
        let flags: Vec<Flag> = self.compiles.iter().flat_map(|compile| self.remaining_flags(compile)).collect();
        let host_sites = self.host_writes();
        let writes_of = |prefix: &'static str| model.writes.iter().filter(move |write| write.name.starts_with(prefix));
        let host_variants: Vec<_> =
            writes_of("CMAKE_CXX_FLAGS_").filter(|it| host_sites.contains(&it.step.site)).collect();
        let sets_level = flags.iter().any(|flag| flag.name == "O" || flag.gives_host("-O"));
        let blanks = is_free && (!is_on || sets_level || !host_variants.is_empty() || self.has_initial_host_flags());
        if !is_free {
            let replaced = host_variants.iter().find(|it| {
                it.kind != WriteKind::Append && model.can_hold(self.logic.and(it.step.cond, !model.machine.msvc))
            });
            self.check_shared_flags(
                &flags,
                replaced.map(|write| write.step).or(self.compiles.first().map(|it| it.step).filter(|_| !is_on)),
            );
        }
        let has_words = |write: &Assignment| write.flags.iter().any(|flag| !self.is_taken(flag));
        let debug_steps: Vec<Step> = (writes_of("CUDA_NVCC_FLAGS_DEBUG")
            .chain(host_variants.iter().copied().filter(|it| it.name.ends_with("DEBUG"))))
        .map(|write| write.step)
        .collect();
        let nvcc = self.nvcc_writes.iter().any(has_words)
            || self.has_other_flag_writes()
            || self.has_foreign_flags()
            || model.has_unread(UnreadKind::Include);
        let is_called_in_directory = |maker: &Maker| {
            matches!(maker.kind, MakerKind::Target | MakerKind::Consumer)
                && maker.has_run()
                && maker.targets.iter().all(|target| !model.is_in_function(target.step))
        };
        let forwarding = Forwarding {
            host: !is_off && (blanks || !host_sites.is_empty()),
            asks: !is_on,
            nvcc,
            per_build_type: nvcc && self.uses.has_text("CUDA_NVCC_FLAGS_"),
            host_per_build_type: !is_off && (blanks || !host_variants.is_empty()),
            debug_default: self.has_debug_default(&debug_steps),
            late_build_type: self.has_late_build_type(),
            device_link: self.compiles.iter().any(|compile| self.needs_device_link_flags(compile)),
            arguments: self
                .makers
                .iter()
                .any(|it| it.has_hidden_options || it.common_options().any(|it| !self.is_taken(it))),
            blanks: blanks && !is_off && self.makers.iter().filter(|it| it.has_cuda()).all(is_called_in_directory),
        };
        if blanks && !forwarding.blanks {
            self.setup.after_enabling.push(BLANK_BUILD_TYPES.to_owned());
        }
        if is_on || is_off {
            self.drop_input(PROPAGATES);
        }
        self.quote_for_shell(&flags);
        self.drop_idle_defaults();
        let is_needed = forwarding.host || forwarding.nvcc || self.makers.iter().any(|maker| maker.has_hidden_options);
        for at in 0..self.makers.len() {
            match self.makers[at].kind {
                MakerKind::Target | MakerKind::Consumer if is_needed && self.makers[at].has_cuda() => {
                    self.call_function(at)
                }
                MakerKind::Module(_) if forwarding.nvcc => {
                    let name = &self.makers[at].name;
                    let code = format!(
                        "string(JOIN \" \" nvcc_flags ${{{NVCC_FLAGS}}})\ntarget_compile_options({name} PRIVATE \"SHELL:${{nvcc_flags}}\")"
                    );
                    self.makers[at].lines.push(code);
                    self.write_options(at, true);
                }
                _ => self.write_options(at, true),
            }
        }
        if is_needed && self.makers.iter().any(|maker| maker.lines.iter().any(|line| line.starts_with(FUNCTION))) {
            self.setup.functions.push(forwarding.function());
        }
        self.setup.uses_device_link |= forwarding.device_link;
    }

    /// In a directory with native targets, the language's own flags reach the migrated ones too.
    fn check_shared_flags(&mut self, legacy: &[Flag], drops_defaults: Option<Step>) {
        if let Some(step) = drops_defaults {
            let message = "FindCUDA's targets lack the build type's flags, which the native targets need";
            self.block_at(step.site, message, "give both kinds of target the same flags");
        }
        for target in
            self.makers.iter().flat_map(|maker| maker.targets.clone()).filter(|it| it.has_cuda()).collect::<Vec<_>>()
        {
            let flags = self.model.language_flags(target, Language::Cuda, self.model.compiles_cuda(target));
            let is_new = |flag: &&Flag| {
                let is_written = flag.channel == Channel::LanguageFlags && flag.words[0].literal_span().is_some();
                let is_warning = flag.text().starts_with("-W") || flag.name == "w" || flag.name == "std";
                is_written && !is_warning && !legacy.iter().any(|it| (it.name, &it.value) == (flag.name, &flag.value))
            };
            if let Some(flag) = flags.iter().find(is_new) {
                let message = format!("`{}` would start to reach `{}`", flag.text(), target.name);
                self.block(
                    flag.origin(),
                    message,
                    "set it on the native targets alone, or add it to `CUDA_NVCC_FLAGS`",
                );
            }
        }
    }

    /// FindCUDA gives nvcc a word with quotes in it as it is. `SHELL:` does once they are escaped.
    fn quote_for_shell(&mut self, flags: &[Flag]) {
        let words: Vec<&Word> = flags
            .iter()
            .flat_map(|flag| &flag.words)
            .filter(|word| word.text.contains(['"', '\'']) && needs_shell_quotes(word))
            .collect();
        for word in words {
            let site = self.files.site_at(word.value.origin());
            let arguments = site.map_or(&[][..], |site| &self.files.command(site).arguments);
            let written = words_of(self.files, self.logic, arguments);
            let written = written.iter().find(|it| span_of(it).contains(word.value.origin()));
            match written.zip(arguments.iter().find(|it| it.content.contains(word.value.origin()))) {
                Some((written, argument)) if argument.quoting == Quoting::Quoted => {
                    self.editor.replace(span_of(written), self.spell_for_shell(written))
                }
                Some((written, argument)) if argument.content == span_of(written) => {
                    self.editor.replace(argument.span, format!("\"{}\"", self.spell_for_shell(written)))
                }
                _ => self.block(
                    word.origin(),
                    "the quotes in this flag would be lost",
                    "write the flag as one quoted argument",
                ),
            }
        }
    }

    /// FindCUDA has made the cache entry, so these defaults have had no effect, and would start to.
    fn drop_idle_defaults(&mut self) {
        let is_idle = |site| self.model.runs(site).iter().all(|&run| !self.is_before_setup(run));
        let idle: Vec<_> = self
            .nvcc_writes
            .iter()
            .filter(|write| write.is_default && is_idle(write.site))
            .map(|write| write.site)
            .collect();
        idle.into_iter().for_each(|site| self.editor.remove(site));
    }

    fn call_function(&mut self, at: usize) {
        let maker = &self.makers[at];
        let change = |compile| maker.targets.iter().find_map(|target| self.change_between(compile, target.step));
        if maker.kind == MakerKind::Consumer
            && let Some(step) = maker.compiles.iter().copied().find_map(change)
        {
            return self.block_at(
                step.site,
                "the flags change between `cuda_compile` and the target that gets its objects",
                "use `cuda_add_library`, or make the target first",
            );
        }
        let flags = maker.common_options().filter(|flag| !self.is_taken(flag));
        let argument = |word: &Word| {
            if word.text.contains([' ', '"', '(', '#']) {
                format!("\"{}\"", self.spell_for_shell(word))
            } else {
                self.spell(word)
            }
        };
        let words: Vec<String> = std::iter::once(maker.name.clone())
            .chain(flags.flat_map(|flag| &flag.words).map(argument))
            .chain(maker.has_hidden_options.then(|| "${nvcc_OPTIONS}".to_owned()))
            .collect();
        self.makers[at].lines.push(format!("{FUNCTION}({})", words.join(" ")));
        self.write_options(at, false);
    }

    /// A command that gives a variable of flags another value between a call and the making of its target.
    fn change_between(&self, compile: &LegacyCompile, made: Step) -> Option<Step> {
        let between = compile.step.order.min(made.order)..compile.step.order.max(made.order);
        let is_same = |name: &str, value: &Value| {
            let variables = if name.starts_with(NVCC_FLAGS) { &compile.nvcc_flags } else { &compile.host_flags };
            let variant = BUILD_TYPES.iter().position(|it| name.ends_with(&format!("_{}", it.to_ascii_uppercase())));
            variant.map_or(&variables.common, |at| &variables.per_build_type[at]).render() == value.render()
        };
        let is_flags = |name: &str| {
            name.starts_with(NVCC_FLAGS) || (name.starts_with("CMAKE_CXX_FLAGS") && !name.contains(char::is_lowercase))
        };
        let writes =
            self.model.writes.iter().filter(|write| between.contains(&write.step.order) && is_flags(&write.name));
        let is_local = self.model.is_in_function(compile.step) && compile.step.frame != made.frame;
        let is_set_locally = |step: Step| {
            is_local
                && self.model.is_in_function(step)
                && self.outside_functions(step) == self.outside_functions(compile.step)
        };
        let local = self.model.writes.iter().filter(|write| is_flags(&write.name) && is_set_locally(write.step));
        writes.filter(|write| !is_same(&write.name, &write.value)).chain(local).map(|write| write.step).next()
    }
}
