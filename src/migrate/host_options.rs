//! Compile options, which FindCUDA keeps from nvcc and the language does not.

use std::collections::{BTreeMap, BTreeSet};

use super::Plan;
use crate::catalog::{CMAKE, NVCC};
use crate::finding::argument;
use crate::model::{Entry, Language, Setting, Step, Target};
use crate::syntax::{Argument, Quoting, Site, Span};

impl Plan<'_> {
    pub(super) fn guard_host_options(&mut self) {
        let model = self.model;
        // Where warnings are errors, no warning is harmless.
        let is_strict = self.compiles.iter().any(|it| {
            it.host_flags.common.render().contains("-Werror") || it.nvcc_flags.common.render().contains("Werror")
        });
        let too_old = model.older_cmake.iter().filter(|(bound, _)| *bound <= CMAKE.features["CUDA_ARCHITECTURES"]);
        let is_new_enough = !self.logic.any(too_old.map(|(_, cond)| *cond));
        let is_harmful = |entry: &Entry| {
            let is_for_cuda = self
                .logic
                .overlap(model.machine.for_language(self.logic, entry.word.cond, Language::Cuda), is_new_enough);
            let is_unknown_definition = !entry.word.is_known()
                && self.files.command(entry.step.site).name == "add_definitions"
                && entry.word.text.starts_with("${");
            let is_harmless = NVCC.harmless_host_flags.starts(&entry.word.text) && !is_strict;
            is_for_cuda && !is_unknown_definition && !is_harmless
        };
        let mut by_site: BTreeMap<Site, BTreeSet<Span>> = BTreeMap::new();
        let mut unguardable = BTreeMap::new();
        let targets: Vec<&Target> =
            self.makers.iter().flat_map(|it| &it.targets).filter(|it| it.has_cuda()).copied().collect();
        for target in &targets {
            for entry in model.option_entries(target, Language::Cuda).iter().filter(|entry| is_harmful(entry)) {
                by_site.entry(entry.step.site).or_default().insert(entry.argument);
                unguardable.extend(self.obstacle_to_guard(entry).map(|why| (entry.argument, why)));
            }
            let properties = &model.directory(target.directory()).source_properties;
            let of_sources = target.cuda_sources().filter_map(|source| properties.get(source.path.as_ref()?));
            for entry in of_sources.flat_map(|it| it.settings.get(Setting::Definitions)) {
                by_site.entry(entry.step.site).or_default();
            }
        }
        for (span, why) in unguardable {
            self.block(
                span,
                format!("these options must be kept from nvcc, but {why}"),
                "give them to the C++ sources alone",
            );
        }
        let natives = self.native_targets().into_iter();
        let native_sites: BTreeSet<Site> =
            natives.flat_map(|it| model.option_entries(it, Language::Cuda)).map(|it| it.step.site).collect();
        for (site, arguments) in by_site {
            if let Some(reader) = self.reader_of_options(site) {
                let message =
                    "options must be kept from nvcc by a generator expression, but the project reads them back";
                self.block_at(reader, message, "keep the options in a variable, and use that here");
            }
            let command = self.files.command(site);
            let is_for_sources =
                command.name == "set_source_files_properties" || self.files.argument(site, 0) == "SOURCE";
            match command.name.as_str() {
                _ if is_for_sources => self.block_at(
                    site,
                    "FindCUDA ignores this setting of a CUDA source, and the language does not",
                    "remove it, or move it to `OPTIONS`",
                ),
                _ if native_sites.contains(&site) => self.block_at(
                    site,
                    "these options reach the native targets, and would start to reach the migrated ones",
                    "set them on the native targets alone",
                ),
                _ if self.files.text(command.span).contains("COMPILE_LANGUAGE:CUDA") => self.block_at(
                    site,
                    "FindCUDA ignores these options, and the language does not",
                    "move them to `OPTIONS`, or remove them",
                ),
                "add_definitions" => self.guard_definitions(site),
                _ if (self.project.protection)(command.span).is_some() && self.guard_from_outside(site).is_some() => {}
                name if name.starts_with("set_") => self.guard_properties(site, arguments, &targets),
                _ => self.guard_options(site, &arguments),
            }
        }
    }

    /// Why an option cannot move into a generator expression.
    fn obstacle_to_guard(&self, entry: &Entry) -> Option<&'static str> {
        let command = self.files.command(entry.step.site);
        if entry.word.text.contains('>') {
            Some("a `>` would end the expression that does so")
        } else if command.name == "target_compile_options" && command.arguments[0].span == entry.argument {
            Some("one variable holds them and their target")
        } else {
            None
        }
    }

    /// A command that takes the options of the one at `site` out of their property, for more than passing them on.
    fn reader_of_options(&self, site: Site) -> Option<Site> {
        let first = self.model.runs(site).first()?.order;
        let is_reworked = |reader: Site| {
            let mut uses = self.flow.destinations(self.flow.uses(self.files.argument(reader, 0)));
            uses.any(|it| {
                let name = self.files.command(it).name.as_str();
                !name.starts_with("get_") && !name.ends_with("if") && !name.ends_with("compile_options")
            })
        };
        let mentions =
            ["COMPILE_OPTIONS", "INTERFACE_COMPILE_OPTIONS"].into_iter().flat_map(|it| self.flow.mentions(it));
        mentions.filter_map(|&span| self.files.site_at(span)).find(|&reader| {
            self.files.command(reader).name.starts_with("get_")
                && self.model.runs(reader).iter().any(|run| run.order > first)
                && is_reworked(reader)
        })
    }

    /// How a value is guarded depends on its property, so the command has to name that.
    fn guard_properties(&mut self, site: Site, values: BTreeSet<Span>, targets: &[&Target]) {
        let command = self.files.command(site);
        let property_of = |value: &Span| {
            let earlier =
                command.arguments.iter().take_while(|it| it.span != *value).map(|it| self.files.text(it.content));
            if command.name == "set_property" {
                earlier.skip_while(|it| *it != "PROPERTY").nth(1)
            } else {
                earlier.last()
            }
        };
        let (flags, options): (BTreeSet<Span>, BTreeSet<Span>) =
            values.into_iter().partition(|value| property_of(value) == Some("COMPILE_FLAGS"));
        if let Some(&value) =
            options.iter().find(|it| !property_of(it).is_some_and(|it| it.ends_with("COMPILE_OPTIONS")))
        {
            let message = "these options must be kept from nvcc, but the name of their property is computed";
            return self.block(value, message, "use `target_compile_options`");
        }
        self.guard_options(site, &options);
        if !flags.is_empty() {
            self.guard_compile_flags(site, targets);
        }
    }

    /// Options that a library passes on, from code that we must not edit, are guarded below the targets that get them.
    fn guard_from_outside(&mut self, site: Site) -> Option<()> {
        const PROPERTY: &str = "INTERFACE_COMPILE_OPTIONS";
        let model = self.model;
        let mut guards = BTreeSet::new();
        for (at, target) in
            self.cuda_makers().into_iter().flat_map(|at| self.makers[at].targets.iter().map(move |it| (at, it)))
        {
            for entry in model.option_entries(target, Language::Cuda).iter().filter(|entry| entry.step.site == site) {
                let has_it = |it: &&Target| {
                    it.settings
                        .get(Setting::Options)
                        .iter()
                        .any(|it| it.step.order == entry.step.order && it.is_passed_on)
                };
                let library =
                    model.targets.iter().find(has_it).filter(|it| !it.name.contains('$') && !it.has_cuda())?;
                guards.insert((entry.step.order < target.step.order).then(|| (at, argument(&library.name)))?);
            }
        }
        guards.first()?;
        for (at, library) in guards {
            let code = format!(
                "# These options are not for nvcc.\nif(TARGET {library})\n  \
                 get_property(host_options TARGET {library} PROPERTY {PROPERTY})\n  \
                 set_property(TARGET {library} PROPERTY {PROPERTY} {})\nendif()",
                self.guarded("${host_options}")
            );
            let lines = &mut self.makers[at].lines;
            lines.extend((!lines.contains(&code)).then_some(code));
        }
        Some(())
    }

    fn host_languages(&self) -> &'static str {
        let mut sources = self.model.targets.iter().flat_map(|target| &target.sources);
        let is_other = |name: &str| {
            [".s", ".asm", ".m", ".mm", ".f", ".f90", ".hip", ".rc"]
                .iter()
                .any(|it| name.to_ascii_lowercase().ends_with(it))
        };
        let test = || {
            if sources.any(|it| is_other(it.name())) {
                "$<NOT:$<COMPILE_LANGUAGE:CUDA>>"
            } else {
                "$<COMPILE_LANGUAGE:C,CXX>"
            }
        };
        self.host_languages.get_or_init(test)
    }

    fn guarded(&self, text: &str) -> String {
        let guarded = format!("$<{}:{text}>", self.host_languages());
        if text.contains([' ', ';', '$', '(', '#']) { format!("\"{guarded}\"") } else { guarded }
    }

    /// An argument's text as it stands between quotes.
    fn quotable(&self, argument: &Argument) -> String {
        let text = self.editor.current_text(argument.content);
        if argument.quoting == Quoting::Quoted { text } else { text.replace("\\\"", "\"").replace('"', "\\\"") }
    }

    fn guard_options(&mut self, site: Site, harmful: &BTreeSet<Span>) {
        let command = self.files.command(site);
        let (lists, plain): (BTreeSet<Span>, BTreeSet<Span>) =
            harmful.iter().partition(|span| self.model.compound_arguments.contains(span));
        lists.into_iter().for_each(|list| self.guard_items(site, list));
        let is_guarded = |argument: &Argument| plain.contains(&argument.span);
        let is_beside = |a: &Argument, b: &Argument| {
            is_guarded(a)
                && is_guarded(b)
                && self.files.text(Span { start: a.span.end, end: b.span.start, ..a.span }).trim_matches(' ').is_empty()
        };
        for run in command.arguments.chunk_by(is_beside).filter(|run| is_guarded(&run[0])) {
            let texts: Vec<String> = run.iter().map(|argument| self.quotable(argument)).collect();
            let text = texts.join(";");
            if text.matches("$<").count() != text.matches('>').count() {
                self.block(
                    run[0].span,
                    "this generator expression is spread over several arguments",
                    "put it in quotes",
                );
            } else {
                self.editor.replace(run[0].span.to(run[run.len() - 1].span), self.guarded(&text));
            }
        }
    }

    /// A list that holds the keywords too is guarded item by item, in its variable.
    fn guard_items(&mut self, site: Site, list: Span) {
        let name = self.files.text(list).strip_prefix("${").and_then(|it| it.strip_suffix('}'));
        let is_only_for_options = |name: &&str| {
            let is_own = |user: Site| user == site || self.files.command(user).name.ends_with("if");
            !name.contains('$') && (name.starts_with("ARG") || self.flow.users(name).all(is_own))
        };
        // A macro's parameters are no variables.
        let is_in_macro = self.model.runs(site).iter().any(|&run| self.is_in_macro(run));
        let is_whole = |entry: &Entry| {
            entry.argument != list
                || !entry.word.text.starts_with(char::is_uppercase)
                || entry.word.text.starts_with("SHELL:")
        };
        match name.filter(is_only_for_options) {
            Some(name) if !is_in_macro && self.model.given_entries(&[Setting::Options]).all(is_whole) => {
                let guard = format!("$<{}:\\\\0>", self.host_languages());
                self.editor
                    .insert_before(site, format!("list(TRANSFORM {name} REPLACE \"^([^A-Z]|SHELL:).*\" \"{guard}\")"));
            }
            _ => self.block(
                list,
                "these options must be kept from nvcc, but their variable holds keywords too",
                "write `PRIVATE` or `PUBLIC` in the command itself",
            ),
        }
    }

    /// `add_definitions` takes no generator expression for what is no definition.
    fn guard_definitions(&mut self, site: Site) {
        let (model, command) = (self.model, self.files.command(site));
        let entries = |setting| {
            model.directories.iter().flat_map(move |it| it.settings.get(setting)).filter(|it| it.step.site == site)
        };
        let flags: Vec<&Argument> = command
            .arguments
            .iter()
            .filter(|it| entries(Setting::RawFlags).any(|entry| entry.argument == it.span))
            .collect();
        let is_definition = |it: &Entry| it.word.text.starts_with("-D") || it.word.text.starts_with("/D");
        let is_mixed = |argument: &&&Argument| {
            entries(Setting::Definitions).chain(entries(Setting::RawFlags)).any(|it| {
                it.argument == argument.span
                    && is_definition(it)
                    && entries(Setting::Definitions).any(|it| it.argument == argument.span)
            })
        };
        if let Some(mixed) = flags.iter().find(is_mixed) {
            return self.block(
                mixed.span,
                "this holds both definitions, which nvcc gets, and options, which it must not",
                "give the options to `add_compile_options`",
            );
        }
        let mut removals = model.directories.iter().flat_map(|directory| &directory.removed_definitions);
        if let Some(removal) = removals.find(|removal| entries(Setting::RawFlags).any(|flag| removal.removes(flag))) {
            let message = "this would no longer find the option, which must be kept from nvcc";
            return self.block(removal.argument, message, "add the option only where it is wanted");
        }
        let texts: Vec<String> = flags.iter().map(|argument| self.quotable(argument)).collect();
        let has_pair = entries(Setting::RawFlags).any(|entry| !entry.word.text.starts_with(['-', '/']));
        let is_line = |argument: &&Argument| {
            let values = entries(Setting::RawFlags).filter(|it| it.argument == argument.span);
            self.files.text(argument.content).contains(' ')
                || (values.count() > 1 && self.files.text(argument.content).contains('$'))
        };
        let options = if flags.iter().any(|it| is_line(it) && self.files.text(it.content).contains('$')) {
            format!("SHELL:$<JOIN:{}, >", texts.join(";"))
        } else if has_pair || flags.iter().any(is_line) {
            format!("SHELL:{}", texts.join(" "))
        } else {
            texts.join(";")
        };
        let options = self.guarded(&options);
        // Unlike `add_definitions`, `add_compile_options` does not reach the targets that are already made.
        let mut lines = BTreeSet::new();
        for run in model.runs(site) {
            let earlier = model
                .targets
                .iter()
                .filter(|it| it.directory() == run.directory && it.step.order < run.order && !it.sources.is_empty());
            for target in earlier.filter(|it| self.logic.overlap(it.cond(), run.cond)) {
                let line = format!("target_compile_options({} PRIVATE {options})", argument(&target.name));
                lines.insert(if model.entails(run.cond, target.cond()) {
                    line
                } else {
                    format!("if(TARGET {})\n  {line}\nendif()", target.name)
                });
            }
        }
        let is_last = |run: &Step| {
            !model.targets.iter().any(|it| it.step.order > run.order && model.is_within(it.directory(), run.directory))
        };
        let for_later = (lines.is_empty() || !model.runs(site).iter().all(is_last))
            .then(|| format!("add_compile_options({options})"));
        let code = for_later.into_iter().chain(lines).collect::<Vec<_>>().join("\n");
        if flags.len() == command.arguments.len() {
            self.editor.replace_command(site, code);
        } else {
            flags.iter().for_each(|argument| self.editor.remove_text(argument.span));
            self.editor.insert_after(site, code);
        }
    }

    /// `COMPILE_FLAGS` of a target takes no generator expression.
    fn guard_compile_flags(&mut self, site: Site, targets: &[&Target]) {
        let command = self.files.command(site);
        let position =
            |word: &str| command.arguments.iter().position(|argument| self.files.text(argument.content) == word);
        let (Some(end), Some(at)) = (position("PROPERTY").or(position("PROPERTIES")), position("COMPILE_FLAGS")) else {
            let message = "`COMPILE_FLAGS` must be kept from nvcc, but a variable holds part of this command";
            return self.block_at(site, message, "use `target_compile_options`");
        };
        let Some(value) = command.arguments.get(at + 1) else { return };
        let names = command.arguments[usize::from(command.name == "set_property")..end]
            .iter()
            .map(|it| self.files.text(it.span));
        let names: Vec<&str> = names.filter(|name| !name.starts_with("APPEND")).collect();
        let options = self.guarded(&format!("SHELL:{}", self.quotable(value)));
        let code = match names[..] {
            [name] if !name.contains('$') => format!("target_compile_options({name} PRIVATE {options})"),
            _ => format!("set_property(TARGET {} APPEND PROPERTY COMPILE_OPTIONS {options})", names.join(" ")),
        };
        let reads_back = self
            .files
            .commands_of(&self.uses.files)
            .find(|(_, it)| it.name.starts_with("get_") && self.files.text(it.span).contains("COMPILE_FLAGS"));
        if let Some((reader, _)) = reads_back.filter(|(reader, _)| !self.model.runs(*reader).is_empty()) {
            return self.block_at(
                reader,
                "`COMPILE_FLAGS` must be kept from nvcc, but the project reads it back",
                "use `target_compile_options`",
            );
        }
        let is_set_here =
            |it: &&&Target| it.settings.get(Setting::RawFlags).iter().any(|entry| entry.step.site == site);
        if let Some(replacing) = targets.iter().filter(is_set_here).find_map(|target| target.replaces_raw_flags) {
            return self.block_at(
                replacing,
                "`COMPILE_FLAGS` must be kept from nvcc, but this replaces an earlier value",
                "set it once, or use `target_compile_options`",
            );
        }
        if command.name == "set_property" || command.arguments.len() == end + 3 {
            self.editor.replace_command(site, code);
        } else {
            command.arguments[at..at + 2].iter().for_each(|argument| self.editor.remove_text(argument.span));
            self.editor.insert_after(site, code);
        }
    }
}
