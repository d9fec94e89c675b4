//! What takes the place of `find_package(CUDA)`: finding nvcc, enabling the language and finding the toolkit.

use super::Plan;
use super::anchors::Anchor;
use super::makers::MakerKind;
use super::runtime::{LIBRARIES, Runtime};
use crate::catalog::FINDCUDA;
use crate::model::{Package, Search, Step};
use crate::syntax::{Command, Site};

const FIND_NVCC: &str = "\
# Find nvcc also where it is not on PATH.
if(NOT DEFINED ENV{CUDACXX})
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ${CUDA_TOOLKIT_ROOT_DIR} ENV CUDA_PATH PATH_SUFFIXES bin cuda/bin)
endif()";

const DEFINE_FOUND: &str = "set(CUDA_FOUND ${CUDAToolkit_FOUND})";

const SUFFIXES: &str = "CMAKE_FIND_LIBRARY_SUFFIXES";
const SEE_SHARED: &str =
    "list(APPEND CMAKE_FIND_LIBRARY_SUFFIXES ${CMAKE_SHARED_LIBRARY_SUFFIX}) # the search needs the shared runtime";
const HIDE_SHARED: &str = "list(POP_BACK CMAKE_FIND_LIBRARY_SUFFIXES)";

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
    /// `CUDA_FOUND` is defined where each search stood.
    pub keeps_found: bool,
    /// Whether the toolkit is found is used as text, so it must not be empty.
    pub expands_found: bool,
    pub after_enabling: Vec<String>,
    pub runtime: Runtime,
    /// Functions, which are defined whether or not CUDA is found.
    pub functions: Vec<String>,
}

impl<'a> Plan<'a> {
    /// The arguments of a search after the package's name, without those that only FindCUDA takes.
    fn search_arguments(&self, search: Option<Site>) -> Vec<&'a str> {
        let command = search.map(|site| self.files.command(site)).filter(|command| command.name != "include");
        let arguments =
            command.into_iter().flat_map(|command| &command.arguments[1..]).map(|it| self.files.text(it.span));
        // FindCUDA ignores components, which may also follow `REQUIRED` without their keyword.
        let is_kept =
            |text: &&str| matches!(*text, "EXACT" | "QUIET" | "REQUIRED") || !text.starts_with(char::is_alphabetic);
        arguments.take_while(|text| !text.contains("COMPONENTS")).filter(is_kept).collect()
    }

    /// The search, and the definitions that `defines` names. `has_compiler` says that they run only if there is nvcc.
    fn toolkit_lines(
        &self,
        search: Option<Site>,
        is_required: bool,
        has_compiler: bool,
        defines: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let mut arguments = self.search_arguments(search);
        let has_version = arguments.first().is_some_and(|first| !first.starts_with(char::is_alphabetic));
        let command = search.map_or("find_package", |site| self.files.command(site).name.as_str());
        let command = if command == "find_dependency" { command } else { "find_package" };
        arguments.retain(|text| *text != "REQUIRED");
        arguments.extend((is_required && command == "find_package").then_some("REQUIRED"));
        arguments.insert(0, "CUDAToolkit");
        let is_needed = self.setup.needs_toolkit || has_version || !self.setup.needs_language;
        let definitions = self.setup.definitions.iter().filter(|(name, _)| defines(name)).map(|(_, code)| code.clone());
        let mut definitions: Vec<String> = definitions.collect();
        if !definitions.is_empty() && !is_required && !has_compiler && command == "find_package" {
            definitions =
                vec![format!("if(CUDAToolkit_FOUND)\n  {}\nendif()", definitions.join("\n").replace('\n', "\n  "))];
        }
        let search = format!("{command}({})", arguments.join(" "));
        let search =
            if self.narrows_library_suffixes() { format!("{SEE_SHARED}\n{search}\n{HIDE_SHARED}") } else { search };
        is_needed.then_some(search).into_iter().chain(definitions).collect()
    }

    /// FindCUDA is content with the static runtime, where FindCUDAToolkit must find the shared one.
    fn narrows_library_suffixes(&self) -> bool {
        self.flow.assignments(SUFFIXES).filter_map(|site| self.assignment(site)).filter(|it| it.replaces).any(|write| {
            self.model
                .runs(write.site)
                .iter()
                .any(|&run| self.searches.iter().any(|search| self.sees(search.step, run)))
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
        let otherwise = if self.setup.expands_found { "\nelse()\n  set(CUDAToolkit_FOUND FALSE)" } else { "" };
        let code = code.replace('\n', "\n  ") + otherwise;
        format!("{find_nvcc}\ninclude(CheckLanguage)\ncheck_language(CUDA)\nif(CMAKE_CUDA_COMPILER)\n  {code}\nendif()")
    }

    fn anchor_code(&self, anchor: &Anchor) -> String {
        let is_found =
            |search: &Search| self.model.precedes(search.step, anchor.step) && !self.model.is_in_function(search.step);

        let mut lines = self.toolkit_lines(anchor.search, anchor.is_required, self.setup.needs_language, |_| true);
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
        let renews =
            |name: &str| self.undoes_change(site, name) || (name == LIBRARIES && self.chooses_another_runtime(site));
        let renews_any = self.setup.definitions.iter().any(|(name, _)| renews(name));
        if is_served && !stands_alone && !renews_any && !self.setup.anchors.iter().all(asks_for_more) {
            return String::new();
        }
        let is_required =
            arguments.contains(&"REQUIRED") || (is_served && self.setup.anchors.iter().all(|it| it.is_required));

        let compiles_here = self.makers.iter().any(|it| it.site.file == site.file && it.has_cuda());
        let is_in_function = self
            .files
            .script_of(site)
            .enclosing(site.index)
            .any(|it| self.files.command(site.with_index(it)).name == "function");
        let enables = compiles_here && !is_in_function && (is_own_project || !is_served);
        let defines = |name: &str| ((!is_served || is_own_project) && file.text.contains(name)) || renews(name);
        let mut lines = self.toolkit_lines(Some(site), is_required, enables, defines);
        if runs.is_empty() && !lines.iter().any(|line| line.contains("CUDAToolkit ")) && !compiles_here {
            lines.insert(0, format!("{}(CUDAToolkit)", self.files.command(site).name));
            lines.dedup();
        }
        match (enables, is_required) {
            (true, true) => {
                std::iter::once("enable_language(CUDA)".to_owned()).chain(lines).collect::<Vec<_>>().join("\n")
            }
            (true, false) => self.enabling_code(false, &[], lines),
            _ => lines.join("\n"),
        }
    }

    fn with_found(&self, code: String) -> String {
        if self.setup.keeps_found { format!("{code}\n{DEFINE_FOUND}").trim_start().to_owned() } else { code }
    }

    /// The comment beside the old search, which is often about its version, goes beside the new one.
    fn keep_comment_of_search(&mut self, site: Site, code: &mut String) {
        if let Some(start) = code.find("(CUDAToolkit").filter(|_| code.contains('\n')) {
            let end = code[start..].find('\n').map_or(code.len(), |length| start + length);
            code.insert_str(end, &self.editor.take_trailing_comment(site));
        }
    }

    pub(super) fn write_setup(&mut self) {
        self.setup.needs_toolkit =
            self.setup.needs_toolkit || (self.project.wants_edits && self.relies_on_loaded_module());
        self.check_own_toolkit_targets();
        self.write_functions();
        if let Some(enabling) = self.setup.enabled_at {
            self.setup.before_enabling.iter().for_each(|code| self.editor.insert_before(enabling.site, code));
        }
        for anchor in self.setup.anchors.clone() {
            let mut code = self.anchor_code(&anchor);
            self.check_loop_variables(anchor.step.site, &code);
            let replaces_search = anchor.search == Some(anchor.step.site);
            if replaces_search {
                self.keep_comment_of_search(anchor.step.site, &mut code);
                code = self.with_found(code);
            }
            match replaces_search {
                true if code.is_empty() => self.editor.remove(anchor.step.site),
                true if code.lines().count() < 4 => self.editor.replace_command(anchor.step.site, code),
                true => self.editor.replace_command(anchor.step.site, self.editor.padded(anchor.step.site, &code)),
                false if code.is_empty() => {}
                false => self.editor.insert_before(anchor.step.site, code + "\n"),
            }
        }
        for &site in self.uses.searches.iter().filter(|&&site| self.setup.anchors.iter().all(|it| it.step.site != site))
        {
            match self.with_found(self.other_search_code(site)) {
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

    /// Whether the project uses a module that it leaves FindCUDA to load. FindCUDAToolkit loads the same ones.
    fn relies_on_loaded_module(&self) -> bool {
        let (model, files) = (self.model, self.files);
        let code = || files.commands_of(&self.uses.files);
        let runs = |(site, _): (Site, &Command)| model.runs(site);
        FINDCUDA.loaded_modules.iter().any(|(module, names)| {
            let is_use = |(_, it): &(Site, &Command)| {
                names.contains(&it.name)
                    || it
                        .arguments
                        .iter()
                        .any(|it| names.contains(files.text(it.content).trim_matches(['$', '{', '}'])))
            };
            let is_load = |(site, it): &(Site, &Command)| {
                matches!(&*it.name, "include" | "find_package") && files.argument(*site, 0).contains(module.as_str())
            };
            let loads: Vec<&Step> = code().filter(is_load).flat_map(runs).collect();
            let is_served = |run: &Step| {
                self.is_before_setup(*run)
                    || loads.iter().any(|load| load.order < run.order && model.entails(run.cond, load.cond))
            };
            !code().filter(is_use).flat_map(runs).all(is_served)
        })
    }

    /// A project may have made up for FindCUDA's lack of targets, under the names that FindCUDAToolkit takes.
    fn check_own_toolkit_targets(&mut self) {
        let files = self.files;
        let clashes = |step: &&Step| {
            files.command(step.site).name == "add_library"
                && files.argument(step.site, 0).starts_with("CUDA::")
                && !files.is_guarded_by(step.site, "TARGET")
                && !self.uses.is_fallback(step.site)
        };
        let finds_toolkit = self.setup.needs_toolkit || !self.setup.needs_language;
        if finds_toolkit
            && self.uses.has_text("CUDA::")
            && let Some(step) = self.model.steps.iter().find(clashes)
        {
            self.block_at(
                step.site,
                "FindCUDAToolkit makes the `CUDA::` targets itself",
                "remove this target, or rename it",
            );
        }
    }

    /// In a macro, a parameter hides a variable of the same name.
    fn check_loop_variables(&mut self, site: Site, code: &str) {
        let around = self.files.script_of(site).enclosing(site.index).map(|it| self.files.command(site.with_index(it)));
        let mut parameters = around.filter(|it| it.name == "macro").flat_map(|it| it.arguments.iter().skip(1));
        if let Some(hiding) = parameters.find(|it| code.contains(&format!("foreach({} ", self.files.text(it.content))))
        {
            self.block(hiding.span, "this parameter would hide a variable of the new code", "rename it");
        }
    }

    /// Functions follow the one anchor if that always comes before their callers, and else the top `project()` and minimum.
    fn write_functions(&mut self) {
        let functions = std::mem::take(&mut self.setup.functions);
        let callers =
            self.makers.iter().filter(|maker| maker.kind != MakerKind::Objects).flat_map(|it| self.model.runs(it.site));
        // A macro would replace the function's `${ARGN}` with its own.
        let site = match &self.setup.anchors[..] {
            _ if functions.is_empty() => return,
            [anchor]
                if anchor.search == Some(anchor.step.site)
                    && !self.is_in_macro(anchor.step)
                    && callers.clone().all(|it| self.model.precedes(anchor.step, *it)) =>
            {
                Some(anchor.step.site)
            }
            // A function keeps the policies under which it is defined.
            _ => {
                let minimum = self.model.minimums.first().map(|(step, _)| *step).filter(|it| it.directory.0 == 0);
                let opening = minimum.into_iter().chain(self.project_step()).filter(|it| it.cond.is_true());
                opening.filter(|&step| !self.is_in_macro(step)).max_by_key(|step| step.order).map(|step| step.site)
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
