//! Where flags are the same for a whole directory, each command that sets them comes to set `CMAKE_CUDA_FLAGS`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Plan;
use super::flags::{BLANK_BUILD_TYPES, NVCC_FLAGS, PROPAGATES};
use super::makers::MakerKind;
use super::template::{Assignment, needs_shell_quotes, reference};
use super::uses::Mention;
use crate::model::{DirectoryId, Flag, Piece, Step, Unknown, UnreadKind, Word, is_false_constant};
use crate::syntax::Site;

const STRIP_BUILD_TYPES: &str = "\
foreach(config DEBUG RELEASE RELWITHDEBINFO MINSIZEREL)
  string(REGEX REPLACE \"^-O.( -g)? -DNDEBUG|^-g\" \"\" CMAKE_CUDA_FLAGS_${config} \"${CMAKE_CUDA_FLAGS_${config}}\")
endforeach()";
const YIELD_OPTIMISATION: &str = "\
# Let the project's own -O win over the build type's.
foreach(config RELEASE RELWITHDEBINFO MINSIZEREL)
  string(REGEX REPLACE \"^-O\" \"-Xcompiler=-O\" CMAKE_CUDA_FLAGS_${config} \"${CMAKE_CUDA_FLAGS_${config}}\")
endforeach()";

/// With more commands that set C++ flags, one function is shorter than a copy of each.
const MAX_COPIES: usize = 5;
const LINE_LENGTH: usize = 80;

/// A command that sets flags, with what takes its place or goes beside it.
struct Rewrite<'a> {
    write: Assignment<'a>,
    /// As they stand between quotes.
    words: Vec<String>,
    /// One of them may be a list.
    has_list: bool,
    optimisation: Option<String>,
}

/// The level of `-O2` or `-Xcompiler -O2`.
fn optimisation(flag: &Flag) -> Option<&str> {
    match flag.name {
        "O" => Some(&flag.value),
        "Xcompiler" => flag.value.strip_prefix("-O").filter(|level| matches!(*level, "0" | "1" | "2" | "3")),
        _ => None,
    }
}

/// `command(variable " -a -b")`, on several lines if it is long.
fn string_command(command: &str, words: &[String]) -> String {
    let mut lines = vec![String::new()];
    for word in words {
        match lines.last_mut() {
            Some(line) if line.is_empty() || line.len() + word.len() < LINE_LENGTH => line.extend([" ", word]),
            _ => lines.push(format!(" {word}")),
        }
    }
    let separator = if lines.len() > 1 { "\n  " } else { " " };
    format!("{command}{})", lines.iter().map(|line| format!("{separator}\"{line}\"")).collect::<String>())
}

impl<'a> Plan<'a> {
    /// `None`, with nothing changed, where that would not keep what each call has seen.
    pub(super) fn set_for_directories(&mut self) -> Option<()> {
        let model = self.model;
        let (is_on, is_off) = self.propagation();
        let is_copied = |it: &Mention| {
            it.reference.is_some()
                && !self.is_inspection(it.site)
                && self.flow.assigned_variable(it.site) != Some(it.name)
        };
        let has_standard_flag = self.compiles.iter().flat_map(|it| model.legacy_flags(it)).any(|it| {
            it.name == "std"
                && !it.words.iter().any(|it| self.taken.iter().any(|span| span.contains(it.value.origin())))
        });
        let opt_outs = if is_on || is_off { Vec::new() } else { self.opt_outs()? };

        if has_standard_flag
            || self.makers.iter().any(|maker| maker.has_hidden_options)
            || self.has_other_flag_writes()
            || !self.flag_tests.is_empty()
            || self.has_foreign_flags()
            || (!is_off && self.has_initial_host_flags())
            || self.nvcc_mentions().any(is_copied)
            || model.unread.iter().any(|it| {
                it.kind == UnreadKind::Include
                    && model.holds_by_default(it.step.cond)
                    && self.compiles.iter().any(|compile| self.sees(compile.step, it.step))
            })
        {
            return None;
        }
        let host_sites = Some(self.host_writes()).filter(|sites| sites.len() <= MAX_COPIES)?;
        let host = host_sites.into_iter().map(|site| self.host_rewrite(self.assignment(site)?));
        let mut rewrites: Vec<Rewrite> = host.collect::<Option<_>>()?;
        let levels = self.optimisation_levels()?;
        let yields =
            !is_off && (levels.iter().any(|level| level != "3") || rewrites.iter().any(|it| it.optimisation.is_some()));
        for write in self.nvcc_writes.clone() {
            rewrites.push(self.nvcc_rewrite(write, !is_off && !yields)?);
        }
        rewrites.sort_by_key(|it| model.runs(it.write.site).first().map_or(u32::MAX, |run| run.order));
        let has_modules = self.makers.iter().any(|maker| matches!(maker.kind, MakerKind::Module(_)));
        if has_modules && rewrites.iter().any(|it| !it.words.is_empty() && it.write.variable != NVCC_FLAGS) {
            return None;
        }
        let mut earlier: FxHashMap<DirectoryId, Vec<&Rewrite>> = FxHashMap::default();
        let mut codes = Vec::new();
        for rewrite in &rewrites {
            let runs = model.runs(rewrite.write.site);
            let above = runs.iter().flat_map(|run| model.directory_chain(run.directory));
            codes.push(self.placed_code(rewrite, above.filter_map(|id| earlier.get(&id)).flatten().copied())?);
            let scopes: FxHashSet<DirectoryId> = runs.iter().map(|&run| self.scope_of(run)).collect();
            scopes.into_iter().for_each(|scope| earlier.entry(scope).or_default().push(rewrite));
        }
        let debug_writes = rewrites.iter().filter(|it| it.write.suffix() == "_DEBUG" && !it.words.is_empty());
        let debug_steps: Vec<Step> = debug_writes.flat_map(|it| model.runs(it.write.site)).copied().collect();
        let debug_point =
            if self.has_debug_default(&debug_steps) { Some(self.commit_point(&debug_steps)?) } else { None };

        if is_off {
            self.setup.after_enabling.push(BLANK_BUILD_TYPES.to_owned());
        }
        self.setup.after_enabling.extend(yields.then(|| YIELD_OPTIMISATION.to_owned()));
        for (rewrite, (code, is_moved)) in rewrites.iter().zip(codes) {
            let site = rewrite.write.site;
            if rewrite.write.variable.starts_with(NVCC_FLAGS) {
                self.editor.remove(site);
            }
            match code {
                Some(code) if is_moved => {
                    let is_gone = rewrite.write.variable.starts_with(NVCC_FLAGS);
                    let comments = if is_gone { self.editor.take_comments(&[site]) } else { String::new() };
                    self.setup.after_enabling.push(comments + &code)
                }
                Some(code) if rewrite.write.variable.starts_with(NVCC_FLAGS) => self.editor.replace_command(site, code),
                Some(code) => self.editor.insert_after(site, code),
                None => {}
            }
        }
        if let Some(point) = debug_point {
            let code = "if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)\n  string(APPEND CMAKE_CUDA_FLAGS \" ${CMAKE_CUDA_FLAGS_DEBUG}\")\nendif()";
            self.commit(&point, code.to_owned());
        }
        opt_outs.into_iter().for_each(|site| self.editor.replace_command(site, STRIP_BUILD_TYPES));
        self.rename_inspections();
        self.drop_input(PROPAGATES);
        (0..self.makers.len()).for_each(|at| self.write_options(at, true));
        self.note(
            "Flags for nvcc now go in -DCMAKE_CUDA_FLAGS; -DCUDA_NVCC_FLAGS and -DCMAKE_CXX_FLAGS no longer reach it.",
        );
        Some(())
    }

    /// Whether a command's flags reach a call, and whether it runs after a call in its own directory.
    fn timing(&self, site: Site) -> (bool, bool) {
        let runs = self.model.runs(site);
        let later = |run: &Step| &self.compiles[self.compiles.partition_point(|it| it.step.order < run.order)..];
        let reaches = |run: &Step| later(run).iter().any(|compile| self.sees(compile.step, *run));
        let is_late = |run: &Step| {
            let is_missed = |reader: &Step| reader.directory == run.directory && self.sees(*run, *reader);
            let start = self.model.directory(run.directory).added_at.map_or(0, |added| added.order);
            let earlier = self.compiles[..self.compiles.len() - later(run).len()].iter().rev();
            earlier.take_while(|it| it.step.order >= start).any(|it| it.step.directory == run.directory)
                && self.reader_steps().iter().any(is_missed)
        };
        (runs.is_empty() || runs.iter().any(reaches), runs.iter().any(is_late))
    }

    /// The commands that keep the host's flags from nvcc in some cases, where the build type's are all there are.
    fn opt_outs(&self) -> Option<Vec<Site>> {
        let sites: Vec<Site> = self.uses.writes_of(PROPAGATES).collect();
        let is_plain = |&site: &Site| {
            let is_in_time = |&run: &Step| !self.is_before_setup(run) && !self.model.is_in_function(run);
            self.assignment(site)
                .is_some_and(|it| !it.is_cached && !it.is_for_parent && is_false_constant(self.files.argument(site, 1)))
                && self.model.runs(site).iter().all(is_in_time)
                && !self.timing(site).1
        };
        let is_all = sites.len() == self.uses.mentions_of(PROPAGATES).count() && self.optimisation_levels()?.is_empty();
        (is_all && self.host_writes().is_empty() && sites.iter().all(is_plain)).then_some(sites)
    }

    fn rename_inspections(&mut self) {
        for mention in self.nvcc_mentions().filter(|mention| self.is_inspection(mention.site)).collect::<Vec<_>>() {
            if self.files.command(mention.site).name == "mark_as_advanced" {
                self.editor.remove_text(mention.span);
            } else {
                let new = mention.name.replace(NVCC_FLAGS, "CMAKE_CUDA_FLAGS");
                self.replace_mention(mention, &if mention.reference.is_some() { format!("${{{new}}}") } else { new });
            }
        }
    }

    /// Those of nvcc's flags for all build types. `None` if the language could not keep which of them wins.
    fn optimisation_levels(&self) -> Option<Vec<String>> {
        let flags: Vec<Flag> = self.compiles.iter().flat_map(|compile| self.model.legacy_flags(compile)).collect();
        let for_host: Vec<&Flag> =
            flags.iter().filter(|flag| flag.name == "Xcompiler" && flag.gives_host("-O")).collect();
        let common = self.nvcc_writes.iter().filter(|write| write.suffix().is_empty()).flat_map(|write| &write.flags);
        let written: FxHashSet<_> = common.filter(|it| it.is_known()).map(|it| it.words[0].value.origin()).collect();
        let is_written = |flag: &Flag| optimisation(flag).is_some() && written.contains(&flag.words[0].value.origin());
        let own = || flags.iter().filter(|flag| flag.name == "O");
        let clashes = |host: &&Flag| {
            own().any(|it| Some(&*it.value) != optimisation(host) && self.logic.overlap(it.cond, host.cond))
        };
        if !for_host.iter().all(|flag| is_written(flag)) || for_host.iter().any(clashes) {
            return None;
        }
        // One that we do not move can win only where the build type's yields, unless it is Release's own -O3.
        let release =
            |it: &Flag| self.compiles.iter().any(|compile| self.logic.implies(it.cond, compile.build_types[1]));
        let level = |flag: &Flag| {
            if is_written(flag) || (flag.value == "3" && release(flag)) {
                optimisation(flag).unwrap_or_default()
            } else {
                "other"
            }
            .to_owned()
        };
        Some(own().chain(for_host.iter().copied()).map(level).collect())
    }

    /// Whether the words that a reference stands for are the same to a shell.
    fn is_plain_reference(&self, word: &Word) -> bool {
        let references = word.value.pieces.iter().filter(|piece| piece.unknown().is_some());
        references
            .flat_map(|piece| self.words_behind(piece))
            .all(|it| !needs_shell_quotes(&it) && !it.text.contains("$<"))
    }

    fn nvcc_rewrite(&self, write: Assignment<'a>, splits_optimisation: bool) -> Option<Rewrite<'a>> {
        let mut rewrite = Rewrite { write, words: Vec::new(), has_list: false, optimisation: None };
        for flag in rewrite.write.flags.iter().filter(|flag| !self.is_taken(flag)) {
            // The build type's -DNDEBUG would come later, and win.
            let keeps_asserts = flag.value.ends_with("NDEBUG") && flag.text().contains("-U");
            if keeps_asserts || flag.words.iter().any(|word| word.text.contains("$<") || !self.is_plain_reference(word))
            {
                return None;
            }
            match optimisation(flag).filter(|_| rewrite.write.suffix().is_empty() && flag.is_known()) {
                Some(level) if splits_optimisation => rewrite.optimisation = Some(format!("-O{level}")),
                Some(level) => rewrite.words.push(format!("-O{level}")),
                None => rewrite
                    .words
                    .push(flag.words.iter().map(|word| self.spell_for_shell(word)).collect::<Vec<_>>().join(" ")),
            }
            let is_list = |piece: &Piece| {
                self.model
                    .expansions
                    .get(&piece.origin)
                    .is_none_or(|values| values.iter().any(|it| it.has_unknown() || it.render().contains(';')))
            };
            rewrite.has_list |= flag.words.iter().filter_map(reference).any(is_list);
        }
        Some(rewrite)
    }

    /// Whether nvcc's own flags hold, or override, a host flag wherever the command at `site` has run.
    fn is_given_anyway(&self, site: Site, text: &str) -> bool {
        let has_run = self.logic.any(self.model.runs(site).iter().map(|run| run.cond));
        let is_same = |flag: &Flag| {
            (flag.name == "O" && text.starts_with("-O"))
                || (flag.name == "Xcompiler" && flag.value == text)
                || (flag.name == "D" && flag.text() == text)
        };
        self.compiles.iter().all(|compile| {
            let given = self.model.legacy_flags(compile).into_iter().filter(is_same).map(|flag| flag.cond);
            self.model.entails(self.logic.and(compile.step.cond, has_run), self.logic.any(given))
        })
    }

    fn host_rewrite(&self, write: Assignment<'a>) -> Option<Rewrite<'a>> {
        let mut rewrite = Rewrite { write, words: Vec::new(), has_list: false, optimisation: None };
        let mut for_host: Vec<String> = Vec::new();
        let is_left_out =
            |text: &str| text.trim_start_matches(['-', '/']).starts_with("std=") || text.starts_with("/std:");
        let is_fragile = |text: &str| text.contains([',', '"', '\'', '(', '<', '\\', ' ']);
        for word in rewrite.write.flags.iter().flat_map(|flag| &flag.words).filter(|word| !is_left_out(&word.text)) {
            // nvcc splits at commas outside double quotes.
            if word.known().is_some_and(|text| {
                text.starts_with("-Wl,") && !is_fragile(&text.replace(',', "")) && !text.contains('$')
            }) {
                rewrite.words.push(format!(r#"-Xcompiler='\"{}\"'"#, word.text));
                continue;
            }
            let references = word.value.pieces.iter().filter(|piece| piece.unknown().is_some());
            let behind: Vec<Word> = references.flat_map(|piece| self.words_behind(piece)).collect();
            let is_flags = reference(word).is_some_and(|it| matches!(&*it.text, "CMAKE_CXX_FLAGS" | "CMAKE_C_FLAGS"));
            let is_unsure = |it: &Word| reference(word).is_some() && !it.is_known() && !it.is_only(Unknown::User);
            if is_fragile(&word.text)
                || is_flags
                || behind.iter().any(|it| is_fragile(&it.text) || is_left_out(&it.text) || is_unsure(it))
            {
                return None;
            }
            let sets_level = std::iter::once(word).chain(&behind).any(|it| it.text.starts_with("-O"));
            if sets_level && !rewrite.write.suffix().is_empty() && !rewrite.write.replaces {
                rewrite.optimisation = Some(String::new());
            }
            if rewrite.write.suffix().is_empty() && self.is_given_anyway(rewrite.write.site, &word.text) {
                continue;
            }
            let spelt = self.spell(word);
            // If its value expanded to nothing, nvcc would take the next flag for it.
            let has_value = word
                .text
                .get(2..)
                .is_some_and(|value| !(value.is_empty() || value.starts_with("${") && value.ends_with('}')));
            if has_value && ["-D", "-U", "-I"].iter().any(|start| word.text.starts_with(start)) {
                rewrite.words.push(spelt);
            } else if reference(word).is_some() {
                rewrite.words.extend(
                    (!for_host.is_empty()).then(|| format!("-Xcompiler={}", std::mem::take(&mut for_host).join(","))),
                );
                rewrite.words.push(format!("-Xcompiler=\\\"{spelt}\\\""));
            } else {
                for_host.push(spelt);
            }
        }
        rewrite.words.extend((!for_host.is_empty()).then(|| format!("-Xcompiler={}", for_host.join(","))));
        Some(rewrite)
    }

    /// The code for a rewrite, if it needs any, and whether it goes where the language is enabled.
    /// `None` if the directory's variable would not end up as each call has seen the old one.
    fn placed_code<'r>(
        &self,
        rewrite: &Rewrite,
        earlier: impl Iterator<Item = &'r Rewrite<'r>>,
    ) -> Option<(Option<String>, bool)> {
        let Rewrite { write, words, has_list, optimisation } = rewrite;
        let (runs, is_host) = (self.model.runs(write.site), !write.variable.starts_with(NVCC_FLAGS));
        let (reaches, is_late) = self.timing(write.site);
        let is_early = runs.iter().any(|&run| self.is_before_setup(run));
        // It reaches no call and cannot stay where it is, or the cache entry is there already.
        let is_cached = if is_host { !self.precedes_project(write.site) } else { !is_early };
        if ((is_late || is_early) && !reaches) || (write.is_default && is_cached) {
            return Some((None, false));
        }
        let earlier =
            earlier.filter(|it| it.write.suffix() == write.suffix() && self.may_follow(write.site, it.write.site));
        let earlier: Vec<&Rewrite> = earlier.filter(|it| !it.words.is_empty() || it.optimisation.is_some()).collect();
        let has_defaults = !write.suffix().is_empty();
        let drops = write.replaces
            && (earlier.iter().any(|it| it.write.variable == write.variable) || (is_host && has_defaults));
        let drops_others = drops
            && (earlier.iter().any(|it| it.write.variable != write.variable || it.optimisation.is_some())
                || (!is_host && has_defaults));
        let is_overriding = |flag: &Flag| matches!(flag.name, "O" | "maxrregcount" | "arch");
        let is_out_of_order = write.prepends && !earlier.is_empty() && write.flags.iter().any(is_overriding);
        let optimisation = optimisation.as_ref().filter(|_| !is_host);
        if words.is_empty() && optimisation.is_none() && !drops {
            return Some((None, false));
        }
        let is_local = runs.iter().any(|&run| self.model.is_in_function(run));
        if is_late
            || is_local
            || self.reaches_out(write.site)
            || drops_others
            || is_out_of_order
            || write.is_default
            || (is_host && !self.owns(write.site))
        {
            return None;
        }
        let variable = format!("CMAKE_CUDA_FLAGS{}", write.suffix());
        let code = match (drops, has_list) {
            (false, _) if words.is_empty() => None,
            (true, false) => Some(format!("set({variable} \"{}\")", words.join(" "))),
            (false, false) => Some(string_command(&format!("string(APPEND {variable}"), words)),
            (_, true) => {
                let argument = |word: &String| {
                    if word.starts_with("${") && !word.contains(' ') { word.clone() } else { format!("\"{word}\"") }
                };
                let old = (!drops).then(|| format!("${{{variable}}}"));
                let is_plain = |word: &String| !word.contains(['"', '(', '#']);
                let arguments =
                    old.into_iter().chain(words.iter().map(|it| if is_plain(it) { it.clone() } else { argument(it) }));
                Some(format!("string(JOIN \" \" {variable} {})", arguments.collect::<Vec<_>>().join(" ")))
            }
        };
        // As an option it comes after the build type's -O, and so wins.
        let option = optimisation.map(|flag| format!("add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:{flag}>)"));
        let code = code.into_iter().chain(option).collect::<Vec<_>>().join("\n");
        Some((Some(if is_early { self.moved_to_setup(write.site, &code)? } else { code }), is_early))
    }
}
