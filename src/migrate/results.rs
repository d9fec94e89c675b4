//! The variables that FindCUDA sets, and the runtime that it links.

use std::collections::BTreeMap;

use super::Plan;
use super::uses::Mention;
use crate::catalog::{FINDCUDA, LegacyResult};
use crate::model::{Package, Sink, TargetKind};
use crate::syntax::{Quoting, Span};

const LIBRARIES: &str = "CUDA_LIBRARIES";
const STATIC_OPTION: &str = "CUDA_USE_STATIC_CUDA_RUNTIME";
const STATIC_BY_PATH: &str =
    "${CUDA_cudart_static_LIBRARY} ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Linux>:rt>";

#[derive(Default)]
pub struct Runtime {
    /// What a target links to get it.
    pub link: String,
    /// `CUDA_LIBRARIES` lives on as the project's own variable.
    pub is_variable: bool,
    /// Libraries are linked by their paths, since exported targets have no package file to find `CUDA::` names with.
    pub uses_paths: bool,
}

impl<'a> Plan<'a> {
    pub(super) fn translate_runtime(&mut self) {
        let model = self.model;
        let searches = || model.searches_for(Package::FindCuda);
        let is_static = searches().all(|search| model.entails(search.step.cond, search.static_runtime));
        let is_shared = !is_static && searches().all(|search| model.entails(search.step.cond, !search.static_runtime));
        let uses_paths = self.exports_without_package_file();
        let (static_link, shared_link) = if uses_paths || self.takes_libraries_apart() {
            (STATIC_BY_PATH, "${CUDA_cudart_LIBRARY}")
        } else {
            ("CUDA::cudart_static", "CUDA::cudart")
        };
        let is_changed = self.uses.writes_of(LIBRARIES).next().is_some() || self.takes_libraries_apart();
        let is_variable = is_changed || (!is_static && !is_shared) || (uses_paths && is_static);
        let link = if is_variable {
            "${CUDA_LIBRARIES}"
        } else if is_shared {
            shared_link
        } else {
            static_link
        };
        self.setup.runtime = Runtime { link: link.to_owned(), is_variable, uses_paths };

        let choose_shared = "set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)";
        if is_static || is_shared {
            let definition = format!("set({LIBRARIES} {})", if is_shared { shared_link } else { static_link });
            self.setup.definitions.extend(is_variable.then(|| (LIBRARIES.to_owned(), definition)));
            self.setup
                .after_enabling
                .extend((is_shared && self.setup.needs_language).then(|| choose_shared.to_owned()));
            if is_shared
                && self.uses.writes_of(STATIC_OPTION).any(|site| self.assignment(site).is_none_or(|it| it.is_default))
            {
                self.note(format!("{STATIC_OPTION} is gone; the project links the shared runtime, its default."));
            }
            self.drop_input(STATIC_OPTION);
        } else {
            let definition = format!(
                "if({STATIC_OPTION} OR NOT DEFINED {STATIC_OPTION})\n  set({LIBRARIES} {static_link})\n\
                 else()\n  {choose_shared}\n  set({LIBRARIES} {shared_link})\nendif()"
            );
            self.setup.definitions.push((LIBRARIES.to_owned(), definition));
        }
        self.setup.needs_toolkit |= is_variable;
    }

    /// Whether `CUDA_LIBRARIES` goes to a command that needs the paths of files, and could not use a target's name.
    fn takes_libraries_apart(&self) -> bool {
        self.uses.mentions_of(LIBRARIES).any(|mention| {
            let name = self.files.command(mention.site).name.as_str();
            let is_for_paths =
                ["get_filename_component", "cmake_path", "file", "install"].iter().any(|it| name.starts_with(it));
            is_for_paths || name == "foreach" || (name == "list" && self.files.argument(mention.site, 0) == "GET")
        })
    }

    pub(super) fn translate_results(&mut self) {
        let in_templates = self.names_in_templates();
        let mut by_name: BTreeMap<&str, Vec<Mention>> = in_templates.iter().map(|&name| (name, Vec::new())).collect();
        for mention in self.uses.variables.iter().filter(|mention| FINDCUDA.result(mention.name).is_some()) {
            by_name.entry(mention.name).or_default().push(*mention);
        }
        for (name, mentions) in by_name {
            let Some(result) = FINDCUDA.result(name) else { continue };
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
            if is_written && name != "CUDA_FOUND" && mentions.iter().all(is_own) && !result.hint {
                continue;
            }
            if result.hint && mentions.iter().all(|mention| mention.is_assigned) && !in_templates.contains(&name) {
                self.check_hint(name, &mentions);
                continue;
            }
            self.setup.needs_toolkit |=
                !result.gone && (mentions.is_empty() || !mentions.iter().all(|it| self.is_implicit_link(it)));
            let is_replaceable = (!is_written || name == "CUDA_FOUND")
                && !in_templates.contains(&name)
                && mentions.iter().all(|mention| self.replacement(mention, &result).is_some());
            if is_replaceable {
                mentions.iter().for_each(|mention| self.replace_result(mention, &result));
            } else {
                self.check_hint(name, &mentions);
                self.define_result(name, &result, mentions.first());
            }
        }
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
            _ if is_linked || name == LIBRARIES => link.or(value),
            _ => result.define.clone().or(value).or(link),
        };
        self.setup.definitions.extend(definition.map(|code| (name.to_owned(), code)));
    }

    pub(super) fn link_of(&self, name: &str, result: &LegacyResult) -> Option<String> {
        match (&result.link, &result.value) {
            _ if name == LIBRARIES => Some(self.setup.runtime.link.clone()),
            (Some(_), Some(value)) if self.setup.runtime.uses_paths => Some(format!("${{{value}}}")),
            (link, _) => link.clone().filter(|_| !self.setup.runtime.uses_paths),
        }
    }

    /// Whether the text at a mention reaches a link, and nothing that needs a file's path.
    fn is_linked(&self, mention: &Mention) -> bool {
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
                    && !reaches_template()))
    }

    /// What replaces the reference, or the bare name. `None` if only a definition of the old name will do.
    fn replacement(&self, mention: &Mention, result: &LegacyResult) -> Option<String> {
        let command = self.files.command(mention.site).name.as_str();
        let is_test = matches!(command, "if" | "elseif" | "while");
        if (self.project.protection)(mention.span).is_some() {
            return None;
        }
        if let Some(link) = self.link_of(mention.name, result).filter(|_| self.is_linked(mention)) {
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
                if is_test && mention.name == "CUDA_FOUND" && mention.argument.quoting == Quoting::Unquoted =>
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
        mention.name == "CUDA_cudadevrt_LIBRARY"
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
