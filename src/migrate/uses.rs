//! Every use of FindCUDA, found by syntax so that code which never ran counts too.

use crate::catalog::{FINDCUDA, LegacyCommand};
use crate::files::File;
use crate::model::{Cond, Model, Package};
use crate::project::Project;
use crate::syntax::{Argument, Command, FileId, Quoting, Site, Span, references};

/// A place where one of FindCUDA's variables is named.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub name: &'a str,
    pub span: Span,
    /// The `${...}` around the name, if there is one.
    pub reference: Option<Span>,
    pub argument: &'a Argument,
    pub site: Site,
    /// The command gives the variable a value, or takes it away.
    pub is_assigned: bool,
}

impl Mention<'_> {
    pub fn is_whole_argument(&self) -> bool {
        self.reference.unwrap_or(self.span) == self.argument.content
    }
}

pub struct Uses<'a> {
    model: &'a Model<'a>,
    /// The project's own CMake files, whether they ran or not.
    pub files: Vec<FileId>,
    pub searches: Vec<Site>,
    pub commands: Vec<(Site, &'static LegacyCommand)>,
    /// Empty unless there are searches or commands.
    pub variables: Vec<Mention<'a>>,
    /// That the running CMake is one of the older ones that the project tests for.
    is_old_cmake: Cond,
}

fn is_copy_of_findcuda(file: &File) -> bool {
    file.path.contains("/FindCUDA/") || file.defines("cuda_wrap_srcs") || file.defines("cuda_select_nvcc_arch_flags")
}

/// The place of the argument that names the variable which a command changes.
fn assigned_position(name: &str, verb: &str) -> Option<usize> {
    match (name, verb) {
        ("set" | "unset" | "option" | "cmake_dependent_option" | "separate_arguments", _) => Some(0),
        ("get_filename_component" | "find_library" | "find_path" | "find_program", _) => Some(0),
        ("list", "LENGTH" | "GET" | "FIND" | "JOIN") => None,
        ("list", _) | ("string", "APPEND" | "PREPEND" | "CONCAT") => Some(1),
        ("string", "REPLACE") => Some(3),
        ("string", "REGEX") => Some(4),
        _ => None,
    }
}

impl<'a> Uses<'a> {
    pub fn of(project: &'a Project<'a>) -> Uses<'a> {
        let model = project.model;
        let is_own = |file: &FileId| {
            let start = Span::new(*file, 0..0);
            !model.vendored.contains(file) && (project.protection)(start).is_none()
        };
        let mut files: Vec<FileId> = model.reached.iter().copied().collect();
        files.extend(project.unreached.iter().copied().filter(is_own));
        files.sort_unstable_by_key(|&file| &model.files.get(file).path);
        let is_old_cmake = model.logic.any(model.older_cmake.iter().map(|(_, cond)| *cond));
        let (searches, commands, variables) = Default::default();
        let mut uses = Uses { model, files, searches, commands, variables, is_old_cmake };

        let mentions_cuda = |file: &&File| {
            ["CUDA", "cuda_", "Cuda_"]
                .iter()
                .any(|word| memchr::memmem::find(file.text.as_bytes(), word.as_bytes()).is_some())
        };
        let files = uses.files.iter().map(|&file| model.files.get(file)).filter(mentions_cuda);
        let files: Vec<&File> =
            files.filter(|file| model.reached.contains(&file.id) || !is_copy_of_findcuda(file)).collect();
        let code = || files.iter().flat_map(|file| file.commands());
        uses.searches.extend(model.searches_for(Package::FindCuda).map(|search| search.step.site));
        code().for_each(|(site, command)| uses.add_command(site, command));
        uses.searches.sort_unstable();
        uses.searches.dedup();
        uses.searches = uses.searches.iter().copied().filter(|&site| !uses.is_fallback(site)).collect();

        // That part of FindCUDA works on its own.
        let has_selection = || {
            code()
                .any(|(site, it)| it.name == "include" && model.files.argument(site, 0).contains("select_compute_arch"))
        };
        if uses.searches.is_empty() && !uses.commands.is_empty() && has_selection() {
            uses.commands.retain(|(_, command)| command.modern != "CUDA_ARCHITECTURES");
        }
        if !uses.is_empty() {
            code().for_each(|(site, command)| uses.add_variables(site, command));
        }
        uses
    }

    pub fn is_empty(&self) -> bool {
        self.searches.is_empty() && self.commands.is_empty()
    }

    /// Whether a command is there only for an old CMake.
    pub fn is_fallback(&self, site: Site) -> bool {
        let logic = &self.model.logic;
        if self.is_old_cmake.is_false() && !self.model.files.is_guarded_by(site, "CMAKE_VERSION") {
            return false;
        }
        match self.model.runs(site) {
            [] => self.model.files.is_guarded_by(site, "CMAKE_VERSION"),
            runs => runs.iter().all(|run| logic.implies(run.cond, self.is_old_cmake)),
        }
    }

    fn add_command(&mut self, site: Site, command: &Command) {
        let name = command.name.as_str();
        let loads = match name {
            "find_package" | "find_dependency" | "find_host_package" => self.model.files.argument(site, 0) == "CUDA",
            "include" => self.model.files.argument(site, 0) == "FindCUDA",
            _ => false,
        };
        // One that has run without loading FindCUDA has found a module of the project's own.
        self.searches.extend((loads && self.model.runs(site).is_empty()).then_some(site));
        if (name.starts_with("cuda_") || name.starts_with("find_"))
            && let Some(legacy) = FINDCUDA.commands.get(name)
            && !self.model.own_commands.contains(name)
            && !self.model.files.get(site.file).defines(name)
            && !self.is_fallback(site)
        {
            self.commands.push((site, legacy));
        }
    }

    fn add_variables(&mut self, site: Site, command: &'a Command) {
        let files = self.model.files;
        if !files.text(command.span).contains("CUDA_") || command.name.starts_with("end") || command.name == "else" {
            return;
        }
        let assigned = assigned_position(&command.name, files.argument(site, 0));
        for (position, argument) in
            command.arguments.iter().enumerate().filter(|(_, it)| it.quoting != Quoting::Bracket)
        {
            let content = argument.content;
            let is_assigned = assigned == Some(position);
            // In a message, a bare name is prose.
            let is_name = is_assigned || (argument.quoting == Quoting::Unquoted && command.name != "message");
            let referred = references(files.text(content)).into_iter();
            let referred = referred.map(|(whole, name)| (content.slice(name), Some(content.slice(whole))));
            for (span, reference) in referred.chain(is_name.then_some((content, None))) {
                let name = files.text(span);
                let is_property = reference.is_none() && command.name.contains("propert");
                if FINDCUDA.is_variable(name) && !is_property && !self.is_fallback(site) {
                    let is_assigned = is_assigned && reference.is_none();
                    self.variables.push(Mention { name, span, reference, argument, site, is_assigned });
                }
            }
        }
    }

    pub fn mentions_of(&self, name: &'a str) -> impl Iterator<Item = &Mention<'a>> {
        self.variables.iter().filter(move |mention| mention.name == name)
    }

    /// The commands that give a variable a value.
    pub fn writes_of(&self, name: &'a str) -> impl Iterator<Item = Site> {
        self.mentions_of(name).filter(|mention| mention.is_assigned).map(|mention| mention.site)
    }

    /// Whether any of the project's CMake files holds `text`.
    pub fn has_text(&self, text: &str) -> bool {
        self.files.iter().any(|&file| self.model.files.get(file).text.contains(text))
    }
}
