//! What takes the place of `find_package(CUDA)`: finding nvcc, enabling the language and finding the toolkit.

use super::Plan;
use super::makers::MakerKind;
use super::results::Runtime;
use crate::model::{FrameKind, Package, Search, Setting, Step, Target, Unknown, Unread, UnreadKind};
use crate::syntax::Site;

const FIND_NVCC: &str = "\
# Find nvcc also where it is not on PATH.
if(NOT DEFINED ENV{CUDACXX})
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ${CUDA_TOOLKIT_ROOT_DIR} ENV CUDA_PATH PATH_SUFFIXES bin cuda/bin)
endif()";

const SUFFIXES: &str = "CMAKE_FIND_LIBRARY_SUFFIXES";
const SEE_SHARED: &str =
    "list(APPEND CMAKE_FIND_LIBRARY_SUFFIXES ${CMAKE_SHARED_LIBRARY_SUFFIX}) # the search needs the shared runtime";
const HIDE_SHARED: &str = "list(POP_BACK CMAKE_FIND_LIBRARY_SUFFIXES)";

/// A place where the language is enabled and the toolkit is found.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub step: Step,
    /// The search whose arguments it has.
    search: Option<Site>,
    pub is_required: bool,
}

/// The code for the anchors, which the other parts of the plan add to.
#[derive(Default)]
pub struct Setup {
    pub anchors: Vec<Anchor>,
    /// The project's own enabling, if that already comes first.
    pub enabled_at: Option<Step>,
    pub needs_language: bool,
    pub needs_toolkit: bool,
    /// Options are given to the device link, which takes policy CMP0105.
    pub uses_device_link: bool,
    pub before_enabling: Vec<String>,
    /// The old names of results that cannot be replaced where they are used, each with its definition.
    pub definitions: Vec<(String, String)>,
    pub after_enabling: Vec<String>,
    pub runtime: Runtime,
    /// Functions, which are defined whether or not CUDA is found.
    pub functions: Vec<String>,
}

impl<'a> Plan<'a> {
    pub(super) fn searches(&self) -> Vec<&'a Search> {
        self.model.searches_for(Package::FindCuda).filter(|it| !self.uses.is_fallback(it.step.site)).collect()
    }

    /// The commands that use what FindCUDA provides.
    fn dependent_steps(&self) -> Vec<Step> {
        let model = self.model;
        let reads = model.reads.iter().filter(|read| self.logic.overlap(read.from_findcuda, read.step.cond));
        let links = model.targets.iter().flat_map(|target| target.settings.get(Setting::Links));
        let links = links.filter(|link| link.word.is_only(Unknown::Toolkit) && link.word.text.starts_with("${CUDA_"));
        let commands = self.uses.commands.iter().flat_map(|(site, _)| model.runs(*site)).copied();
        let steps = reads.map(|read| read.step).chain(links.map(|link| link.step)).chain(commands);
        steps.chain(self.reader_steps()).filter(|step| !self.uses.is_fallback(step.site)).collect()
    }

    /// The programs that link CUDA objects. CMake links them rightly only where the language is enabled.
    fn linking_steps(&self) -> Vec<Step> {
        let has_cuda = |binary: &&Target| {
            self.model.contents(binary).iter().any(|part| !self.model.target(part.target).compiles().is_empty())
        };
        self.model.binaries().filter(has_cuda).map(|binary| binary.step).collect()
    }

    pub(super) fn is_in_setup_scope(&self, step: Step) -> bool {
        let places = self.setup.anchors.iter().map(|anchor| anchor.step).chain(self.setup.enabled_at);
        places.into_iter().any(|place| self.model.is_within(step.directory, place.directory))
    }

    /// Whether a command runs before the language is enabled for its directory.
    pub(super) fn is_before_setup(&self, step: Step) -> bool {
        let places = self.setup.anchors.iter().map(|anchor| anchor.step);
        !places.into_iter().any(|it| it.order < step.order && self.model.is_within(step.directory, it.directory))
    }

    /// Whether the project cannot be built without the toolkit once the search has run.
    fn is_required(&self, search: &Search) -> bool {
        let without = self.logic.and(search.step.cond, !self.model.machine.has_toolkit);
        search.is_required || self.compiles.iter().any(|compile| self.logic.implies(without, compile.step.cond))
    }

    pub(super) fn find_anchors(&mut self) {
        let model = self.model;
        self.setup.needs_language = self.makers.iter().any(|maker| maker.has_cuda());
        let searches = self.searches();
        for search in &searches {
            let step = self.outside_functions(search.step);
            if !self.setup.anchors.iter().any(|anchor| model.precedes(anchor.step, step)) {
                let is_required = self.is_required(search) && model.entails(step.cond, search.step.cond);
                self.setup.anchors.push(Anchor { step, search: Some(search.step.site), is_required });
            }
        }
        let dependents = self.dependent_steps();
        if searches.is_empty() {
            self.anchor_without_search(&dependents);
        }
        let is_served = |step: &Step| self.is_in_setup_scope(*step);
        let hint_writes = model.writes_to("CUDA_TOOLKIT_ROOT_DIR").chain(model.writes_to("CUDA_HOST_COMPILER"));
        let may_move = hint_writes.count() == 0;
        if let Some(&outside) = dependents.iter().find(|step| !is_served(step)) {
            if !may_move {
                let step = "find CUDA in a directory above all that use it";
                self.block_at(outside.site, "this uses CUDA outside the directory that finds it", step);
            }
            self.hoist(&dependents);
        }
        let linking = if self.setup.needs_language && may_move { self.linking_steps() } else { Vec::new() };
        if linking.iter().any(|step| !self.is_in_setup_scope(*step))
            && self.setup.anchors.iter().all(|it| it.is_required)
        {
            self.hoist(&linking);
        }
        let is_first = |enabling: &Step| self.reader_steps().iter().all(|reader| model.precedes(*enabling, *reader));
        self.setup.enabled_at = model.enablings.iter().copied().find(is_first).filter(|_| !self.compiles.is_empty());
        self.check_anchors();
    }

    /// Another package loads FindCUDA, or nothing does.
    fn anchor_without_search(&mut self, dependents: &[Step]) {
        let Some(&first) = dependents.iter().min_by_key(|step| step.order) else { return };
        let is_above_all = |outer: &Step| {
            !self.model.is_in_function(*outer)
                && dependents.iter().all(|it| self.model.is_within(it.directory, outer.directory))
        };
        let is_outside_macro = |outer: &Step| self.model.frame(outer.frame).kind != FrameKind::Macro;
        let step = self.model.stack(first).filter(is_outside_macro).find(is_above_all).unwrap_or(first);
        // The first use may be in a branch that later ones are not in.
        let script = self.files.script_of(step.site);
        let mut statements = std::iter::once(step.site.index)
            .chain(script.enclosing(step.site.index).map(|it| script.statement_start(it)));
        let runs = |index| self.model.runs(step.site.with_index(index)).first().copied();
        let covers = |run: &Step| dependents.iter().all(|it| self.model.entails(it.cond, run.cond));
        let step = statements.find_map(|index| runs(index).filter(covers)).unwrap_or(step);
        let is_required = dependents.iter().any(|it| self.model.entails(step.cond, it.cond));
        self.setup.anchors.push(Anchor { step, search: None, is_required });
    }

    /// Moves the anchors up to a directory that holds all of `steps`.
    fn hoist(&mut self, steps: &[Step]) {
        let model = self.model;
        for anchor in std::mem::take(&mut self.setup.anchors) {
            let holds_all = |outer: &Step| {
                !model.is_in_function(*outer) && steps.iter().all(|it| model.is_within(it.directory, outer.directory))
            };
            let step = model.stack(anchor.step).find(holds_all).unwrap_or(anchor.step);
            if !self.setup.anchors.iter().any(|earlier| model.precedes(earlier.step, step)) {
                let is_required = anchor.is_required && model.entails(step.cond, anchor.step.cond);
                self.setup.anchors.push(Anchor { step, is_required, ..anchor });
            }
        }
    }

    fn check_anchors(&mut self) {
        for &site in &self.uses.searches {
            let searches = self.model.searches_for(Package::FindCuda).filter(|search| search.step.site == site);
            if searches.count() < self.model.runs(site).len() && self.files.argument(site, 0).contains('$') {
                self.block_at(
                    site,
                    "this finds other packages as well as CUDA",
                    "call `find_package(CUDA)` on its own",
                );
            }
        }
        let Some(first) = self.setup.anchors.first().map(|anchor| anchor.step) else { return };
        let project = self.project_step().filter(|project| project.order > first.order);
        if project.is_some() && self.setup.needs_language {
            self.block_at(
                first.site,
                "CUDA is found before `project()`, where no language can be enabled",
                "move it below `project()`",
            );
        }
        let is_missing_folder = |unread: &&Unread| {
            unread.kind == UnreadKind::Package
                && unread.step.order > first.order
                && self.files.command(unread.step.site).name == "add_subdirectory"
        };
        if let Some(missing) = self.model.unread.iter().find(is_missing_folder).filter(|_| self.makers.is_empty()) {
            let step = "check out or generate the directory first";
            self.block_at(
                missing.step.site,
                "this directory cannot be read, and may be what FindCUDA is loaded for",
                step,
            );
        }
    }

    /// The `project()` of the top directory.
    pub(super) fn project_step(&self) -> Option<Step> {
        let is_project = |step: &&Step| step.directory.0 == 0 && self.files.command(step.site).name == "project";
        self.model.steps.iter().find(is_project).copied()
    }

    /// The arguments of a search after the package's name, without those that only FindCUDA takes.
    fn search_arguments(&self, search: Option<Site>) -> Vec<&'a str> {
        let command = search.map(|site| self.files.command(site)).filter(|command| command.name != "include");
        let arguments =
            command.into_iter().flat_map(|command| &command.arguments[1..]).map(|it| self.files.text(it.span));
        arguments.take_while(|text| !text.contains("COMPONENTS")).filter(|text| *text != "MODULE").collect()
    }

    fn toolkit_lines(&self, search: Option<Site>, is_required: bool, defines: impl Fn(&str) -> bool) -> Vec<String> {
        let mut arguments = self.search_arguments(search);
        let has_version = arguments.first().is_some_and(|first| !first.starts_with(char::is_alphabetic));
        let command = search.map_or("find_package", |site| self.files.command(site).name.as_str());
        let command = if command == "find_dependency" { command } else { "find_package" };
        arguments.retain(|text| *text != "REQUIRED");
        arguments.extend((is_required && command == "find_package").then_some("REQUIRED"));
        arguments.insert(0, "CUDAToolkit");
        let is_needed = self.setup.needs_toolkit || has_version || !self.setup.needs_language;
        let definitions = self.setup.definitions.iter().filter(|(name, _)| defines(name)).map(|(_, code)| code.clone());
        let search = format!("{command}({})", arguments.join(" "));
        let search =
            if self.narrows_library_suffixes() { format!("{SEE_SHARED}\n{search}\n{HIDE_SHARED}") } else { search };
        is_needed.then_some(search).into_iter().chain(definitions).collect()
    }

    /// FindCUDA is content with the static runtime, where FindCUDAToolkit must find the shared one.
    fn narrows_library_suffixes(&self) -> bool {
        let searches = self.searches();
        self.flow.assignments(SUFFIXES).filter_map(|site| self.assignment(site)).filter(|it| it.replaces).any(|write| {
            self.model.runs(write.site).iter().any(|&run| searches.iter().any(|search| self.sees(search.step, run)))
        })
    }

    /// The language's lines, and then `rest`, which runs only if there is a toolkit.
    fn enabling_code(&self, is_required: bool, before: &[String], rest: Vec<String>) -> String {
        let lines = before.iter().cloned().chain(["enable_language(CUDA)".to_owned()]).chain(rest);
        let code = lines.collect::<Vec<_>>().join("\n");
        // FindCUDA's other hints from the environment are kept where the project names them.
        let hints = ["CUDA_BIN_PATH", "CUDA_TOOLKIT_ROOT"]
            .into_iter()
            .filter(|name| self.uses.has_text(&format!("ENV{{{name}}}")));
        let hints: String = hints.map(|name| format!("ENV {name} ")).collect();
        let find_nvcc = FIND_NVCC.replace("ENV CUDA_PATH", &(hints + "ENV CUDA_PATH"));
        if is_required {
            return format!("{find_nvcc}\n{code}");
        }
        let code = code.replace('\n', "\n  ");
        format!("{find_nvcc}\ninclude(CheckLanguage)\ncheck_language(CUDA)\nif(CMAKE_CUDA_COMPILER)\n  {code}\nendif()")
    }

    fn anchor_code(&self, anchor: &Anchor) -> String {
        let is_found =
            |search: &Search| self.model.precedes(search.step, anchor.step) && !self.model.is_in_function(search.step);
        let mut lines = self.toolkit_lines(anchor.search, anchor.is_required, |_| true);
        if self.model.searches_for(Package::Toolkit).any(is_found) {
            lines.retain(|line| !line.contains("find_package(CUDAToolkit"));
        }
        lines.extend(self.setup.after_enabling.iter().cloned());
        if self.setup.needs_language && self.setup.enabled_at.is_none_or(|it| !self.model.precedes(it, anchor.step)) {
            return self.enabling_code(anchor.is_required, &self.setup.before_enabling, lines);
        }
        let is_hinted = self.model.writes_to("CUDA_TOOLKIT_ROOT_DIR").any(|write| write.step.order < anchor.step.order);
        let hint = (is_hinted && !self.setup.needs_language)
            .then(|| "set(CUDAToolkit_ROOT ${CUDA_TOOLKIT_ROOT_DIR})".to_owned());
        hint.into_iter().chain(lines).collect::<Vec<_>>().join("\n")
    }

    /// A search that an anchor already serves, or that never ran. Its file may also be used on its own.
    fn other_search_code(&self, site: Site) -> String {
        let file = self.files.get(site.file);
        let is_own_project =
            file.commands().any(|(_, it)| matches!(it.name.as_str(), "project" | "cmake_minimum_required"));
        let runs = self.model.runs(site);
        let is_served =
            !runs.is_empty() && runs.iter().all(|run| self.setup.anchors.iter().any(|it| it.step.order <= run.order));
        let arguments = self.search_arguments(Some(site));
        let asks_for_more = |anchor: &Anchor| {
            let version = arguments.first().filter(|first| !first.starts_with(char::is_alphabetic));
            (arguments.contains(&"REQUIRED") && !anchor.is_required)
                || version.is_some_and(|it| !self.search_arguments(anchor.search).contains(it))
        };
        let is_served_here = |anchor: &Anchor| {
            anchor.step.site.file == site.file && runs.iter().all(|&run| self.model.precedes(anchor.step, run))
        };
        let stands_alone = is_own_project && !self.setup.anchors.iter().any(is_served_here);
        if is_served && !stands_alone && !self.setup.anchors.iter().all(asks_for_more) {
            return String::new();
        }
        let is_required =
            arguments.contains(&"REQUIRED") || (is_served && self.setup.anchors.iter().all(|it| it.is_required));
        let mut lines = self
            .toolkit_lines(Some(site), is_required, |name| (!is_served || is_own_project) && file.text.contains(name));
        let compiles_here = self.makers.iter().any(|it| it.site.file == site.file && it.has_cuda());
        let is_in_function = self
            .files
            .script_of(site)
            .enclosing(site.index)
            .any(|it| self.files.command(site.with_index(it)).name == "function");
        if runs.is_empty() && !lines.iter().any(|line| line.contains("CUDAToolkit ")) && !compiles_here {
            lines.insert(0, format!("{}(CUDAToolkit)", self.files.command(site).name));
            lines.dedup();
        }
        match (compiles_here && !is_in_function && (is_own_project || !is_served), is_required) {
            (true, true) => {
                std::iter::once("enable_language(CUDA)".to_owned()).chain(lines).collect::<Vec<_>>().join("\n")
            }
            (true, false) => self.enabling_code(false, &[], lines),
            _ => lines.join("\n"),
        }
    }

    /// The comment beside the old search, which is often about its version, goes beside the new one.
    fn keep_comment_of_search(&mut self, site: Site, code: &mut String) {
        if let Some(start) = code.find("(CUDAToolkit").filter(|_| code.contains('\n')) {
            let end = code[start..].find('\n').map_or(code.len(), |length| start + length);
            code.insert_str(end, &self.editor.take_trailing_comment(site));
        }
    }

    pub(super) fn write_setup(&mut self) {
        self.write_functions();
        if let Some(enabling) = self.setup.enabled_at {
            self.setup.before_enabling.iter().for_each(|code| self.editor.insert_before(enabling.site, code));
        }
        for anchor in self.setup.anchors.clone() {
            let mut code = self.anchor_code(&anchor);
            if anchor.search == Some(anchor.step.site) {
                self.keep_comment_of_search(anchor.step.site, &mut code);
            }
            match anchor.search == Some(anchor.step.site) {
                true if code.is_empty() => self.editor.remove(anchor.step.site),
                true if code.lines().count() < 4 => self.editor.replace_command(anchor.step.site, code),
                true => self.editor.replace_command(anchor.step.site, self.editor.padded(anchor.step.site, &code)),
                false if code.is_empty() => {}
                false => self.editor.insert_before(anchor.step.site, code + "\n"),
            }
        }
        for &site in self.uses.searches.iter().filter(|&&site| self.setup.anchors.iter().all(|it| it.step.site != site))
        {
            match self.other_search_code(site) {
                code if code.is_empty() => self.editor.remove(site),
                code => self.editor.replace_command(site, code),
            }
        }
        if !self.model.vendored.is_empty() {
            self.note("The project's copy of FindCUDA is no longer used, and can be deleted.");
        }
        if !self.setup.needs_language && !self.setup.anchors.is_empty() {
            self.note("A toolkit is now chosen with -DCUDAToolkit_ROOT, not -DCUDA_TOOLKIT_ROOT_DIR.");
        }
    }

    /// Functions follow the one anchor if that always comes before their callers, and else the top `project()` and minimum.
    fn write_functions(&mut self) {
        let functions = std::mem::take(&mut self.setup.functions);
        let callers =
            self.makers.iter().filter(|maker| maker.kind != MakerKind::Objects).flat_map(|it| self.model.runs(it.site));
        let site = match &self.setup.anchors[..] {
            _ if functions.is_empty() => return,
            [anchor]
                if anchor.search == Some(anchor.step.site)
                    && callers.clone().all(|it| self.model.precedes(anchor.step, *it)) =>
            {
                Some(anchor.step.site)
            }
            // A function keeps the policies under which it is defined.
            _ => {
                let minimum = self.model.minimums.first().map(|(step, _)| *step).filter(|it| it.directory.0 == 0);
                let opening = minimum.into_iter().chain(self.project_step()).filter(|it| it.cond.is_true());
                opening.max_by_key(|step| step.order).map(|step| step.site)
            }
        };
        for code in functions {
            match (site, self.model.steps.first()) {
                (Some(site), _) => {
                    let is_padded = self.setup.anchors.iter().any(|it| it.step.site == site)
                        && self.editor.padded(site, "") == "\n";
                    let code = if is_padded { code + "\n" } else { format!("\n{}", self.editor.padded(site, &code)) };
                    self.editor.insert_after(site, code)
                }
                (None, first) => {
                    first.into_iter().for_each(|it| self.editor.insert_before(it.site, format!("{code}\n")))
                }
            }
        }
    }
}
