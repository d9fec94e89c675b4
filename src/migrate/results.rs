//! The variables that FindCUDA sets.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Plan;
use super::runtime::LIBRARIES;
use super::uses::Mention;
use super::without_cuda::FOUND;
use crate::catalog::{FINDCUDA, LegacyResult};
use crate::model::{Read, Sink, TargetKind};
use crate::syntax::{Quoting, Site, Span};

impl<'a> Plan<'a> {
    pub(super) fn translate_results(&mut self) {
        let unseen = [self.names_in_templates(), self.computed_names()].concat();
        let mut by_name: BTreeMap<&str, Vec<Mention>> = unseen.iter().map(|&name| (name, Vec::new())).collect();
        for mention in self.uses.variables.iter().filter(|mention| FINDCUDA.result(mention.name).is_some()) {
            if self.is_idle_default(mention) {
                self.editor.remove(mention.site);
            } else {
                by_name.entry(mention.name).or_default().push(*mention);
            }
        }
        for (name, mentions) in by_name {
            let is_shared_runtime = name == LIBRARIES && self.setup.runtime.is_shared;
            let Some(result) = FINDCUDA.result(if is_shared_runtime { "CUDA_CUDART_LIBRARY" } else { name }) else {
                continue;
            };
            if name == LIBRARIES && self.setup.runtime.is_variable {
                continue;
            }
            // The project's own variable of the same name.
            let is_own = |mention: &Mention| {
                let reads = self.model.reads.iter().filter(|read| read.name == name && read.step.site == mention.site);
                let is_shadowed = reads
                    .clone()
                    .all(|read| !self.logic.overlap(read.from_findcuda, read.step.cond) && read.is_set.is_true());
                (mention.is_assigned || reads.count() > 0) && is_shadowed
            };
            let is_written = mentions.iter().any(|mention| mention.is_assigned);
            if is_written && name != FOUND && mentions.iter().all(is_own) && !result.hint {
                continue;
            }
            if result.hint && mentions.iter().all(|mention| mention.is_assigned) && !unseen.contains(&name) {
                self.check_hint(name, &mentions);
                continue;
            }
            self.setup.needs_toolkit |=
                !result.gone && (mentions.is_empty() || !mentions.iter().all(|it| self.is_implicit_link(it)));
            let keeps_name = if name == FOUND { self.found_differs(is_written) } else { is_written };
            let is_replaceable = !keeps_name
                && !unseen.contains(&name)
                && mentions.iter().all(|mention| self.replacement(mention, &result).is_some());
            if name == FOUND {
                self.setup.expands_found = !is_replaceable || !mentions.iter().all(|it| self.needs_only_truth(it));
            }
            if is_replaceable {
                mentions.iter().for_each(|mention| self.replace_result(mention, &result));
            } else if name == FOUND && !self.uses.searches.is_empty() {
                self.setup.keeps_found = true;
            } else {
                self.check_hint(name, &mentions);
                self.define_result(name, &result, mentions.first());
                if unseen.contains(&name) {
                    self.keep_cached(name);
                }
            }
        }
    }

    /// A default for a cache entry that FindCUDA has already made has had no effect, and would start to.
    fn is_idle_default(&self, mention: &Mention) -> bool {
        let runs = self.model.runs(mention.site);
        mention.is_assigned
            && FINDCUDA.caches(mention.name)
            && self.assignment(mention.site).is_some_and(|write| write.is_default)
            && !runs.is_empty()
            && runs.iter().all(|&run| self.searches.iter().any(|search| self.model.precedes(search.step, run)))
    }

    /// The results that are read by a name which is not written out, as in `${${package}_FOUND}`.
    fn computed_names(&self) -> Vec<&'a str> {
        let written: FxHashSet<_> = self.uses.variables.iter().map(|mention| (mention.name, mention.site)).collect();
        let is_computed = |read: &&Read| {
            !written.contains(&(&read.name, read.step.site))
                && self.logic.overlap(read.from_findcuda, read.step.cond)
                && !self.uses.is_fallback(read.step.site)
        };
        self.model.reads.iter().filter(is_computed).map(|read| read.name.as_str()).collect()
    }

    /// The results that `configure_file` puts into files other than the project's CMake code.
    fn names_in_templates(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        for file in self.model.templates.iter().filter_map(|path| self.files.read(path).ok()) {
            for (at, _) in file.text.match_indices("CUDA_") {
                let name = file.text[at..]
                    .split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
                    .next()
                    .unwrap_or_default();
                let before = &file.text[..at];
                let is_code = self.uses.files.contains(&file.id) && file.script().is_ok();
                let is_read = before.ends_with('@')
                    || before.trim_end().ends_with("cmakedefine")
                    || before.trim_end().ends_with("cmakedefine01")
                    || (before.ends_with("${") && !is_code);
                names.extend((is_read && FINDCUDA.result(name).is_some()).then_some(name));
            }
        }
        names
    }

    /// Only the toolkit's root steers the new search.
    fn check_hint(&mut self, name: &str, mentions: &[Mention]) {
        let is_early = |mention: &&Mention| self.model.runs(mention.site).iter().any(|&run| self.is_before_setup(run));
        if name == "CUDA_NVCC_EXECUTABLE"
            && let Some(mention) = mentions.iter().filter(|mention| mention.is_assigned).find(is_early)
        {
            let step = "set `CUDA_TOOLKIT_ROOT_DIR` instead, or leave the choice to `CMAKE_CUDA_COMPILER`";
            self.block(mention.span, "the project chooses nvcc itself", step);
        }
    }

    fn define_result(&mut self, name: &str, result: &LegacyResult, first: Option<&Mention>) {
        let link = self.link_of(name, result).map(|link| format!("set({name} {link})"));
        let value = result.value.as_ref().map(|value| format!("set({name} ${{{value}}})"));
        let is_linked = first.is_some_and(|_| self.flow.common_sink(self.flow.uses(name)) == Sink::Links);
        let definition = match result.value.as_deref() {
            Some(value) if value == name => return,
            _ if result.gone => return,
            _ if is_linked || name == LIBRARIES => link.or(value).or(result.define.clone()),
            _ => result.define.clone().or(value).or(link),
        };
        self.setup.definitions.extend(definition.map(|code| (name.to_owned(), code)));
    }

    /// Whether the search at `site` gives a result its value again, after the project has changed it.
    pub(super) fn undoes_change(&self, site: Site, name: &str) -> bool {
        let mut changes = self.model.writes_to(name).map(|write| write.step).filter(|&it| !self.is_before_setup(it));
        !FINDCUDA.caches(name) && changes.any(|change| self.model.runs(site).iter().any(|&run| self.sees(run, change)))
    }

    /// A template may be filled in above the directory that finds CUDA.
    fn keep_cached(&mut self, name: &str) {
        let is_below_top = self.setup.anchors.iter().any(|anchor| anchor.step.directory.0 != 0);
        let definition = self.setup.definitions.iter_mut().find(|(defined, _)| defined == name);
        if let Some((_, code)) = definition.filter(|_| is_below_top && FINDCUDA.caches(name)) {
            *code += &format!("\nset({name} \"${{{name}}}\" CACHE INTERNAL \"\")");
        }
    }

    pub(super) fn link_of(&self, name: &str, result: &LegacyResult) -> Option<String> {
        match (&result.link, &result.value) {
            _ if name == LIBRARIES => Some(self.setup.runtime.link.clone()),
            (Some(_), Some(value)) if self.setup.runtime.uses_paths => Some(format!("${{{value}}}")),
            (link, _) => link.clone().filter(|_| !self.setup.runtime.uses_paths),
        }
    }

    /// Whether the text at a mention reaches a link, and nothing that needs a file's path.
    pub(super) fn is_linked(&self, mention: &Mention) -> bool {
        let command = self.files.command(mention.site);
        let is_link = |name: &str| name.ends_with("link_libraries") || name == "try_run" || name == "try_compile";
        let is_separate = mention.reference.is_some_and(|reference| {
            let content = mention.argument.content;
            let before = self.files.text(Span { end: reference.start, ..content });
            let after = self.files.text(Span { start: reference.end, ..content });
            before.chars().last().is_none_or(|it| it == ';') && after.chars().next().is_none_or(|it| it == ';')
        });
        let is_passed_on =
            self.model.own_commands.contains(&command.name) || self.flow.assigned_variable(mention.site).is_some();
        let reaches_link = || {
            let links = self.model.targets.iter().flat_map(|target| self.model.links(target));
            links.into_iter().any(|link| Some(link.word.origin()) == mention.reference)
        };
        // A template is read by other projects, which have no `CUDA::` targets.
        let reaches_template = || {
            let variable = self.flow.assigned_variable(mention.site).map(|name| format!("@{name}@"));
            let mut templates = self.model.templates.iter().filter_map(|path| self.files.read(path).ok());
            variable.is_some_and(|name| templates.any(|file| file.text.contains(&name))) && mention.name != LIBRARIES
        };
        is_separate
            && (is_link(&command.name)
                || (is_passed_on
                    && (reaches_link() || self.flow.sink_of(mention.span) == Sink::Links)
                    && !reaches_template()
                    && !self.needs_paths(mention)))
    }

    /// Whether a library goes to a command that needs the path of its file, and could not use a target's name.
    pub(super) fn needs_paths(&self, mention: &Mention) -> bool {
        self.flow.destinations([mention.span]).any(|site| {
            let command = self.files.command(site);
            let has = |word| command.arguments.iter().any(|it| self.files.text(it.content).starts_with(word));
            match command.name.as_str() {
                "get_filename_component" | "cmake_path" | "file" | "install" | "foreach" | "string" => true,
                "add_custom_command" | "add_custom_target" | "execute_process" => true,
                "list" => matches!(self.files.argument(site, 0), "GET" | "FIND" | "FILTER" | "REMOVE_ITEM"),
                _ if self.flow.assigned_variable(site).is_some_and(|name| name.contains("_FLAGS")) => true,
                _ => ["EXISTS", "IMPORTED_LOCATION", "LINK_FLAGS"].into_iter().any(has),
            }
        })
    }

    /// What replaces the reference, or the bare name. `None` if only a definition of the old name will do.
    fn replacement(&self, mention: &Mention, result: &LegacyResult) -> Option<String> {
        let command = self.files.command(mention.site).name.as_str();
        let is_test = self.files.command(mention.site).is_test();
        if (self.project.protection)(mention.span).is_some() {
            return None;
        }
        let takes_target = || self.is_linked(mention) && !self.may_lack_toolkit(mention);
        if let Some(link) = self.link_of(mention.name, result).filter(|_| takes_target()) {
            return Some(if mention.argument.quoting == Quoting::Quoted { link.replace(' ', ";") } else { link });
        }
        match (mention.reference, &result.value, &result.path) {
            (Some(_), ..) if result.gone => mention.is_whole_argument().then(String::new),
            (Some(reference), _, Some(path)) if !mention.is_whole_argument() && command != "message" => {
                let is_item =
                    self.files.text(mention.argument.content).split(';').any(|it| it == self.files.text(reference));
                Some(if is_item || command.starts_with("try_") {
                    "${CUDAToolkit_INCLUDE_DIRS}".to_owned()
                } else {
                    path.clone()
                })
            }
            // Where the search is skipped, the reference would expand to nothing.
            (Some(_), Some(value), _)
                if is_test && mention.name == FOUND && mention.argument.quoting == Quoting::Unquoted =>
            {
                Some(value.clone())
            }
            (Some(_), Some(value), _) => Some(format!("${{{value}}}")),
            (None, Some(value), _) if is_test || mention.is_assigned => Some(value.clone()),
            (None, ..) if command == "mark_as_advanced" => Some(String::new()),
            _ => None,
        }
    }

    fn replace_result(&mut self, mention: &Mention, result: &LegacyResult) {
        let span = mention.reference.unwrap_or(mention.span);
        match self.replacement(mention, result) {
            Some(text) if text.is_empty() || self.is_implicit_link(mention) => self.editor.remove_text(span),
            Some(text) => self.replace_mention(mention, &text),
            None => {}
        }
    }

    /// The language links the device runtime into every target that it compiles for.
    fn is_implicit_link(&self, mention: &Mention) -> bool {
        let linking =
            self.model.targets.iter().filter(|it| it.link_calls.iter().any(|(call, _)| call.site == mention.site));
        let before =
            self.files.command(mention.site).arguments.iter().take_while(|it| it.span != mention.argument.span);
        mention.name == "CUDA_cudadevrt_LIBRARY"
            && !before.last().is_some_and(|it| matches!(self.files.text(it.content), "debug" | "optimized" | "general"))
            && linking.clone().count() > 0
            && linking.into_iter().all(|it| it.has_cuda() && it.kind == TargetKind::Executable)
    }

    /// Also in `else(CUDA_FOUND)` and `endif(CUDA_FOUND)`, which must repeat their `if()`.
    pub(super) fn replace_mention(&mut self, mention: &Mention, text: &str) {
        self.editor.replace(mention.reference.unwrap_or(mention.span), text);
        let (script, site) = (self.files.script_of(mention.site), mention.site);
        let old = self.files.text(mention.reference.unwrap_or(mention.span));
        let later = std::iter::successors(script.command(site.index).body_end, |&index| script.command(index).body_end);
        for clause in later.map(|index| script.command(index)).filter(|clause| clause.name != "elseif") {
            for content in clause.arguments.iter().map(|argument| argument.content) {
                let written = self.files.text(content);
                let found = written.find(old).filter(|_| written == old || mention.reference.is_some());
                found.into_iter().for_each(|at| self.editor.replace(content.slice(at..at + old.len()), text));
            }
        }
    }
}
