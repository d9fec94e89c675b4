//! nvcc's flags and the host's: where they are set, and which translation takes them. `directory_flags` is the tidy
//! one, and `forwarding` the one that always holds.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Plan;
use super::uses::Mention;
use crate::catalog::FINDCUDA;
use crate::cuda::{SourceKind, tests_macro};
use crate::files::{paths, side_by_side};
use crate::model::{BUILD_TYPES, Cond, DirectoryId, Flag, LegacyCompile, Sink, Step, Write};
use crate::syntax::{Quoting, Site};

pub const NVCC_FLAGS: &str = "CUDA_NVCC_FLAGS";
const HOST_FLAGS: &str = "CMAKE_CXX_FLAGS";
pub const PROPAGATES: &str = "CUDA_PROPAGATE_HOST_FLAGS";
pub const BLANK_BUILD_TYPES: &str = "\
# CUDA sources get no flags for the build type but the project's own.
foreach(config DEBUG RELEASE RELWITHDEBINFO MINSIZEREL)
  set(CMAKE_CUDA_FLAGS_${config} \"\")
endforeach()";

impl<'a> Plan<'a> {
    pub(super) fn nvcc_mentions(&self) -> impl Iterator<Item = &'a Mention<'a>> + use<'a> {
        self.uses.variables.iter().filter(|mention| mention.name.starts_with(NVCC_FLAGS))
    }

    pub(super) fn find_nvcc_writes(&mut self) {
        let sites = self.nvcc_mentions().filter(|mention| mention.is_assigned).map(|mention| mention.site);
        self.nvcc_writes =
            sites.filter_map(|site| self.assignment(site)).filter(|it| !it.variable.contains('$')).collect();
        self.nvcc_writes.sort_by_key(|write| self.model.runs(write.site).first().map_or(u32::MAX, |run| run.order));
        self.drop_erased_writes();
        let is_tested = |it: &&Mention| self.files.command(it.site).is_test() && !self.model.runs(it.site).is_empty();
        self.flag_tests = self.nvcc_mentions().filter(is_tested).collect();
    }

    /// Whether the flags are changed by anything but the plain assignments.
    pub(super) fn has_other_flag_writes(&self) -> bool {
        let plain: FxHashSet<Site> = self.nvcc_writes.iter().map(|write| write.site).collect();
        let is_plain =
            |site: Site| plain.contains(&site) || self.uses.is_fallback(site) || self.is_erased_by_findcuda(site);
        let is_by_name = |it: &&Mention| it.reference.is_none() && !self.is_inspection(it.site);
        !self.nvcc_mentions().filter(is_by_name).all(|mention| is_plain(mention.site))
            || !self.model.writes.iter().filter(|it| it.name.starts_with(NVCC_FLAGS)).all(|it| is_plain(it.step.site))
    }

    /// Whether a command only shows a variable, or tests it.
    pub(super) fn is_inspection(&self, site: Site) -> bool {
        let command = self.files.command(site);
        command.is_test() || matches!(command.name.as_str(), "message" | "mark_as_advanced")
    }

    /// Whether something other than FindCUDA is given the flags, and so needs all of them.
    pub(super) fn flags_escape(&self) -> bool {
        let escapes = |it: &Mention| !self.is_inspection(it.site) && self.flow.sink_of(it.span) != Sink::NvccFlags;
        self.nvcc_mentions().filter(|it| it.reference.is_some() && !self.model.runs(it.site).is_empty()).any(escapes)
    }

    /// Whether a test may get another result without `flag`. One that searches for some other word does not.
    pub(super) fn is_tested(&self, flag: &Flag) -> bool {
        self.flag_tests.iter().any(|test| {
            let arguments = self.files.command(test.site).arguments.iter();
            let mut rest =
                arguments.skip_while(|it| it.span != test.argument.span).map(|it| self.files.text(it.content));
            let is_word = |text: &&str| text.chars().all(|it| it.is_ascii_alphabetic() || it == '-');
            let word = (rest.nth(1) == Some("MATCHES")).then(|| rest.next()).flatten().filter(is_word);
            word.is_none_or(|word| flag.text().contains(word))
        })
    }

    /// Whether a package that we cannot read adds to them.
    pub(super) fn has_foreign_flags(&self) -> bool {
        let is_source = |site: Site| {
            self.files.command(site).name == "find_package"
                && FINDCUDA.packages_with_flags.contains(self.files.argument(site, 0))
        };
        self.model.unread.iter().any(|unread| is_source(unread.step.site))
    }

    /// Whether a run of `later` can see what a run of `earlier` has set.
    pub(super) fn may_follow(&self, later: Site, earlier: Site) -> bool {
        self.model
            .runs(later)
            .iter()
            .any(|&later| self.model.runs(earlier).iter().any(|&earlier| self.sees(later, earlier)))
    }

    pub(super) fn sees(&self, later: Step, earlier: Step) -> bool {
        earlier.order < later.order
            && self.model.is_within(later.directory, self.scope_of(earlier))
            && self.logic.overlap(later.cond, earlier.cond)
    }

    /// Whether a call sees the normal variables that the command at `step` sets.
    pub(super) fn is_in_scope_of(&self, compile: &LegacyCompile, step: Step) -> bool {
        self.sees(compile.step, step) && (!self.model.is_in_function(step) || self.model.is_in_function(compile.step))
    }

    fn sets_with(&self, site: Site, keyword: &str) -> bool {
        let command = self.files.command(site);
        command.name == "set" && command.arguments.iter().any(|it| self.files.text(it.span) == keyword)
    }

    /// The highest directory that sees what a command sets.
    pub(super) fn scope_of(&self, step: Step) -> DirectoryId {
        match self.model.directory(step.directory).parent {
            Some(_) if self.sets_with(step.site, "CACHE") => DirectoryId(0),
            Some(parent) if self.sets_with(step.site, "PARENT_SCOPE") && !self.model.is_in_function(step) => parent,
            _ => step.directory,
        }
    }

    /// Whether a call sees what a command sets, and would not see a plain variable that is set beside it.
    pub(super) fn reaches_out(&self, site: Site) -> bool {
        let is_outside = |compile: &LegacyCompile, run: Step| {
            !self.model.is_within(compile.step.directory, run.directory) || self.model.is_in_function(run)
        };
        let reaches = |&run: &Step| self.compiles.iter().any(|it| self.sees(it.step, run) && is_outside(it, run));
        self.sets_with(site, "PARENT_SCOPE")
            || (self.sets_with(site, "CACHE") && self.model.runs(site).iter().any(reaches))
    }

    /// As `CMAKE_CXX_FLAGS_COVERAGE` is. One that the project reads itself is only named like it.
    pub(super) fn is_for_own_build_type(&self, name: &str) -> bool {
        let is_own = |suffix: &str| {
            !suffix.contains(char::is_lowercase)
                && !suffix.ends_with("INIT")
                && BUILD_TYPES.iter().all(|it| !it.eq_ignore_ascii_case(suffix))
        };
        name.strip_prefix("CMAKE_CXX_FLAGS_").is_some_and(is_own) && self.flow.users(name).next().is_none()
    }

    /// Whether a command comes before `project()` has given the C++ flags their first values.
    pub(super) fn precedes_project(&self, site: Site) -> bool {
        let first = self.model.runs(site).first();
        first.is_some_and(|run| self.project_step().is_some_and(|project| run.order < project.order))
    }

    /// Whether the project chooses those first values, which the model does not follow.
    pub(super) fn has_initial_host_flags(&self) -> bool {
        let mut names = FINDCUDA.initial_host_flags.iter().filter(|name| self.uses.has_text(name));
        names.any(|name| self.flow.assignments(name).any(|site| self.precedes_project(site)))
    }

    /// The commands that set C++ flags which FindCUDA hands on.
    pub(super) fn host_writes(&self) -> Vec<Site> {
        let is_handed_on = |step: Step| {
            let hands_on = |it: &&LegacyCompile| {
                let both_run = self.logic.and(step.cond, it.step.cond);
                self.sees(it.step, step) && !self.model.entails(both_run, !it.propagates_host_flags)
            };
            self.compiles.iter().any(hands_on)
        };
        let writes = self.model.writes.iter().filter(|write| write.name.starts_with(HOST_FLAGS));
        let is_flags = |name: &str| {
            matches!(&name[HOST_FLAGS.len()..], "" | "_DEBUG" | "_RELEASE" | "_RELWITHDEBINFO" | "_MINSIZEREL")
                || self.is_for_own_build_type(name)
        };
        let mut sites: Vec<Site> = Vec::new();
        for write in writes.filter(|write| is_flags(&write.name) && is_handed_on(write.step)) {
            sites.extend((!sites.contains(&write.step.site)).then_some(write.step.site));
        }
        sites
    }

    pub(super) fn translate_flags(&mut self) {
        // FindCUDA gives these to no linker, and the language links both by itself.
        let written = self
            .nvcc_writes
            .iter()
            .flat_map(|write| &write.flags)
            .chain(self.makers.iter().flat_map(|it| it.common_options()));
        let idle: Vec<Flag> = written
            .filter(|flag| flag.name == "l" && matches!(&*flag.value, "cudart" | "cudadevrt"))
            .cloned()
            .collect();
        idle.iter().for_each(|flag| self.take(flag));
        if !self.setup.needs_language {
            if !self.flags_escape() && self.flag_tests.is_empty() {
                self.nvcc_writes.iter().for_each(|write| self.editor.remove(write.site));
            }
            return self.drop_input(PROPAGATES);
        }
        let is_free = !self.is_mixed && self.drop_ignored(|name| name.starts_with("CMAKE_CUDA_FLAGS"));
        if !is_free || self.set_for_directories().is_none() {
            self.forward_flags(is_free);
        }
        self.define_tested_flags();
        self.define_nvcc_macro();
        self.note_restored_flags();
        // They may now be empty, and `message()` needs an argument.
        for mention in
            self.nvcc_mentions().filter(|it| it.is_whole_argument() && it.argument.quoting == Quoting::Unquoted)
        {
            if self.files.command(mention.site).name == "message" {
                self.editor.replace(mention.argument.span.at_start(), "\"");
                self.editor.replace(mention.argument.span.at_end(), "\"");
            }
        }
    }

    /// FindCUDA leaves its variables defined, and `if()` would take the name of an undefined one for text.
    fn define_tested_flags(&mut self) {
        let is_compared =
            |it: &&Mention| it.reference.is_none() && !self.needs_only_truth(it) && !self.flow.searches_text(it.site);
        let names: BTreeSet<&str> =
            self.flag_tests.iter().copied().filter(is_compared).map(|mention| mention.name).collect();
        let definition = |name: &str| (name.to_owned(), format!("set({name} \"${{{name}}}\")"));
        self.setup.definitions.extend(names.into_iter().map(definition));
    }

    /// FindCUDA defines `NVCC`.
    fn define_nvcc_macro(&mut self) {
        let tests_it = |path: &String| self.files.probe(path, |text| tests_macro(text, "NVCC"));
        // Headers have many extensions, submodules are compiled too, and CMake code may write sources.
        let may_hold_code = |path: &&String| {
            SourceKind::of(path).is_some()
                || [".inl", ".inc", ".ipp", ".tpp", ".tcu", ".in", ".cmake"].iter().any(|it| path.ends_with(it))
        };
        if !self.project.wants_edits {
            return;
        }
        let everything = self.files.glob(&paths::join(&self.model.root, "*"), true);
        if !side_by_side(&everything, |path| may_hold_code(&path) && tests_it(path)).contains(&true) {
            return;
        }
        for at in self.cuda_makers() {
            let line = format!(
                "target_compile_definitions({} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:NVCC>)",
                self.makers[at].name
            );
            self.makers[at].lines.extend(self.is_mixed.then_some(line));
        }
        let line = "add_compile_definitions($<$<COMPILE_LANGUAGE:CUDA>:NVCC>)".to_owned();
        self.setup.after_enabling.extend((!self.is_mixed).then_some(line));
    }

    /// Whether flags that the project sets for Debug are used with no build type, as FindCUDA has it.
    pub(super) fn has_debug_default(&self, writes: &[Step]) -> bool {
        let is_used = |write: &Step| {
            self.compiles
                .iter()
                .any(|it| self.model.can_hold(self.logic.all([write.cond, it.step.cond, it.build_types[4]])))
        };
        writes.iter().any(is_used)
    }

    /// Whether the build type is changed after a call has read it.
    pub(super) fn has_late_build_type(&self) -> bool {
        self.compiles.iter().any(|compile| {
            let last = self.model.directory(compile.step.directory).build_types;
            let stays = compile.build_types.into_iter().zip(last).map(|(seen, last)| self.logic.and(seen, last));
            !self.model.entails(compile.step.cond, self.logic.any(stays))
        })
    }

    /// Tells of flags that FindCUDA has dropped by accident, and that now do what they say.
    fn note_restored_flags(&mut self) {
        let model = self.model;
        // FindCUDA keeps its list of build types in a normal variable.
        let is_seen = |compile: &LegacyCompile| self.searches.iter().any(|it| self.is_in_scope_of(compile, it.step));
        if !model.searches.is_empty() && !self.compiles.iter().all(|compile| is_seen(compile)) {
            self.note("CUDA sources outside the scope of the search for CUDA now get their build type's flags, such as -DNDEBUG.");
        }
        let is_late = |write: &Write| self.compiles.iter().any(|compile| self.sees(write.step, compile.step));
        if model.writes_to("CMAKE_BUILD_TYPE").any(is_late) && self.has_late_build_type() {
            self.note(
                "CUDA sources now follow the CMAKE_BUILD_TYPE that is set after their target, as C++ sources do.",
            );
        }
    }

    /// Whether every call hands the host's flags to nvcc, and whether none does.
    pub(super) fn propagation(&self) -> (bool, bool) {
        let is_always = |wanted: fn(&LegacyCompile) -> Cond| {
            self.compiles.iter().all(|it| self.model.entails(it.step.cond, wanted(it)))
        };
        let is_on = is_always(|it| it.propagates_host_flags);
        (is_on, !is_on && is_always(|it| !it.propagates_host_flags))
    }
}
