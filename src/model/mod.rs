//! What a project builds: targets, sources, links and settings, each with its origin and its condition.
//!
//! Plain data, which `eval` and `make` fill, and queries on it.

mod calls;
mod configurations;
mod device_code;
mod device_links;
mod diagram;
mod entries;
mod events;
mod flags;
mod flow;
mod includes;
mod linked_code;
mod links;
mod logic;
mod machine;
mod members;
mod memo;
mod outside;
mod settings;
mod sources;
mod split;
mod spread;
mod target;
mod value;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use smol_str::SmolStr;

pub use calls::Call;
pub use device_code::{Definition, DeviceReference};
pub use device_links::{DeviceInput, RESOLVES, SEPARABLE, Unlinked};
pub use diagram::{Cond, HUGE_NODES};
pub use events::*;
pub use flags::{ArchChoice, Channel, Flag};
pub use flow::{Flow, Sink};
pub use includes::IncludeGraph;
pub use linked_code::{LinkedCode, UndefinedCall};
pub use links::Linked;
pub use logic::{Atom, AtomKind, Fate, Logic, MAX_TOTAL_BYTES};
pub use machine::{BUILD_TYPES, Language, Machine};
pub use members::Member;
pub use sources::{IncludePath, Located, Unit};
pub use split::{Item, Separators};
pub use target::*;
pub use value::{Forms, MAX_ALTERNATIVES, Piece, PieceKind, Unknown, Value, Word, is_false_constant, is_true_constant};

use crate::files::Files;
use crate::syntax::{FileId, Site, Span, Version};

pub struct Model<'f> {
    pub files: &'f Files,
    pub logic: Logic,
    pub machine: Machine,
    /// The folder of the top `CMakeLists.txt` or Makefile.
    pub root: String,
    /// Nothing outside this folder is read, so that every machine gives the same answer.
    pub boundary: String,

    pub directories: Vec<Directory>,
    pub targets: Vec<Target>,
    /// Aliases too. Targets in exclusive branches share a name.
    pub target_names: FxHashMap<SmolStr, Vec<TargetId>>,
    pub compiles: Vec<LegacyCompile>,
    /// For a Makefile, whose steps are no CMake commands: where the rule of each target starts.
    pub recipes: Option<Vec<Span>>,

    /// The files that were run.
    pub reached: FxHashSet<FileId>,
    pub frames: Vec<Frame>,
    /// Each run of each command, in order.
    pub steps: Vec<Step>,
    /// What each `${reference}` has stood for, in the commands that set flags.
    pub expansions: FxHashMap<Span, Vec<Value>>,
    pub writes: Vec<Write>,
    pub reads: Vec<Read>,
    pub searches: Vec<Search>,
    /// Where the CUDA language is enabled.
    pub enablings: Vec<Step>,
    /// Policy CMP0104 is NEW there, so nvcc's default architecture is cached and an empty list is an error.
    pub caches_default_architecture: bool,
    /// Policy CMP0128 is NEW there, so no flag is passed for the standard that is nvcc's default.
    pub omits_default_standard: bool,
    pub minimums: Vec<(Step, Version)>,
    /// "The running CMake is older than this", for each version that is tested for.
    pub older_cmake: Vec<(Version, Cond)>,
    pub probes: Vec<Step>,
    pub exports: Vec<Export>,
    pub package_files: Vec<PackageFile>,
    /// The paths of the files that `configure_file` fills in.
    pub templates: Vec<String>,
    pub spilt_lists: Vec<SpiltList>,
    /// Arguments that stand for a target's name, or for a keyword such as `PRIVATE`, and also for what follows it.
    pub compound_arguments: FxHashSet<Span>,
    /// Copies of FindCUDA that the project carries.
    pub vendored: Vec<FileId>,
    /// Each command that sets flags, with the later one that loads such a copy and so erases them on a first configure.
    pub erased_flags: Vec<(Step, Step)>,
    /// The commands that the project defines.
    pub own_commands: FxHashSet<SmolStr>,
    /// Literals that became part of a variable's name. Changing one does more than change a flag.
    pub used_as_names: FxHashSet<Span>,
    /// Behaviour that a newer policy would change, by the names in `rules/tables/policies.yaml`.
    pub policy_signs: FxHashSet<&'static str>,
    /// Code that could not be read, and may define anything.
    pub unread: Vec<Unread>,
    /// When configuring stops with an error of the project's own.
    pub failures: Vec<Cond>,
    /// The variables at the end of the top file.
    pub results: FxHashMap<SmolStr, Value>,
    /// Why the model is incomplete.
    pub troubles: Vec<Trouble>,
    /// The last calls were not followed, so only what is found by syntax can be trusted.
    pub is_cut_short: bool,

    memo: memo::Memo,
}

impl<'f> Model<'f> {
    pub fn new(files: &'f Files, root: &str, boundary: &str, cuda_version: Option<Version>) -> Model<'f> {
        let logic = Logic::default();
        Model {
            files,
            machine: Machine::new(&logic, cuda_version),
            logic,
            root: root.to_owned(),
            boundary: boundary.to_owned(),
            directories: Vec::new(),
            targets: Vec::new(),
            target_names: FxHashMap::default(),
            compiles: Vec::new(),
            recipes: None,
            reached: FxHashSet::default(),
            frames: Vec::new(),
            steps: Vec::new(),
            expansions: FxHashMap::default(),
            writes: Vec::new(),
            reads: Vec::new(),
            searches: Vec::new(),
            enablings: Vec::new(),
            caches_default_architecture: false,
            omits_default_standard: false,
            minimums: Vec::new(),
            older_cmake: Vec::new(),
            probes: Vec::new(),
            exports: Vec::new(),
            package_files: Vec::new(),
            templates: Vec::new(),
            spilt_lists: Vec::new(),
            vendored: Vec::new(),
            erased_flags: Vec::new(),
            compound_arguments: FxHashSet::default(),
            own_commands: FxHashSet::default(),
            used_as_names: FxHashSet::default(),
            policy_signs: FxHashSet::default(),
            unread: Vec::new(),
            failures: Vec::new(),
            results: FxHashMap::default(),
            troubles: Vec::new(),
            is_cut_short: false,
            memo: memo::Memo::default(),
        }
    }

    /// Whether all that ran is in the model as exactly as a fix needs it.
    pub fn is_whole(&self) -> bool {
        self.troubles.is_empty() && !self.logic.is_huge()
    }

    pub fn target(&self, id: TargetId) -> &Target {
        &self.targets[id.0]
    }

    pub fn directory(&self, id: DirectoryId) -> &Directory {
        &self.directories[id.0 as usize]
    }

    pub fn frame(&self, id: FrameId) -> &Frame {
        &self.frames[id.0 as usize]
    }

    pub fn targets_named(&self, name: &str) -> &[TargetId] {
        self.target_names.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn runs(&self, site: Site) -> &[Step] {
        let by_site = self.memo.runs.get_or_init(|| {
            let mut by_site: FxHashMap<Site, SmallVec<_>> = FxHashMap::default();
            self.steps.iter().for_each(|&step| by_site.entry(step.site).or_default().push(step));
            by_site
        });
        by_site.get(&site).map_or(&[], SmallVec::as_slice)
    }

    pub fn writes_to<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Write> {
        self.writes.iter().filter(move |write| write.name == name)
    }

    pub fn searches_for(&self, package: Package) -> impl Iterator<Item = &Search> {
        self.searches.iter().filter(move |search| search.package == package)
    }

    /// A directory and those above it.
    pub fn directory_chain(&self, id: DirectoryId) -> impl Iterator<Item = DirectoryId> + '_ {
        std::iter::successors(Some(id), |&id| self.directory(id).parent)
    }

    pub fn is_within(&self, inner: DirectoryId, outer: DirectoryId) -> bool {
        self.directory_chain(inner).any(|id| id == outer)
    }

    /// The targets that are made after `step`, in its directory and below.
    pub fn targets_after(&self, step: Step) -> impl Iterator<Item = &Target> {
        let later = &self.targets[self.targets.partition_point(|target| target.step.order <= step.order)..];
        later.iter().take_while(move |target| self.is_within(target.directory(), step.directory))
    }

    /// A step, then the call, include or `add_subdirectory` that led to it, and so on up to the top file.
    pub fn stack(&self, step: Step) -> impl Iterator<Item = Step> + '_ {
        std::iter::successors(Some(step), |step| self.frame(step.frame).caller)
    }

    /// Whether `earlier` has always run, in the same directory or above, by the time `step` does.
    pub fn precedes(&self, earlier: Step, step: Step) -> bool {
        earlier.order < step.order
            && self.is_within(step.directory, earlier.directory)
            && self.entails(step.cond, earlier.cond)
    }

    /// Whether the variables that a search sets, apart from its cache entries, are always there at `step`.
    pub fn has_results_of(&self, package: Package, step: Step) -> bool {
        let is_still_running = |frame: FrameId| self.stack(step).any(|outer| outer.frame == frame);
        let is_kept =
            |outer: Step| self.frame(outer.frame).kind != FrameKind::Function || is_still_running(outer.frame);
        self.searches_for(package)
            .any(|search| self.precedes(search.step, step) && self.stack(search.step).all(is_kept))
    }

    /// Where a reader looks for a target: at the command that makes it, or at the call of the function that does.
    pub fn place_of(&self, target: &Target) -> Span {
        if let Some(recipes) = &self.recipes {
            return recipes[target.id.0];
        }
        let is_written_out =
            |step: &Step| matches!(self.frame(step.frame).kind, FrameKind::Directory | FrameKind::Include);
        let command = self.files.command(self.stack(target.step).find(is_written_out).unwrap_or(target.step).site);
        command.arguments.first().map_or(command.span, |name| name.span)
    }

    /// The code by which a new command beside the one at `site` can name the target that it starts with.
    pub fn name_of_target_at(&self, site: Site) -> Option<String> {
        let (script, first) = (self.files.script_of(site), self.files.command(site).arguments.first()?.span);
        let definition = script.enclosing(site.index).map(|it| script.command(it)).find(|it| it.is_definition());
        match (self.files.text(first), definition) {
            ("${ARGV}", Some(_)) => Some("${ARGV0}".to_owned()),
            ("${ARGN}", Some(head)) => Some(format!("${{ARGV{}}}", head.arguments.len().saturating_sub(1))),
            (name, _) => (!self.compound_arguments.contains(&first)).then(|| name.to_owned()),
        }
    }

    /// Whether a variable set at `step` is lost when a function returns.
    pub fn is_in_function(&self, step: Step) -> bool {
        let in_directory = self.stack(step).take_while(|outer| outer.directory == step.directory);
        in_directory.into_iter().any(|outer| self.frame(outer.frame).kind == FrameKind::Function)
    }

    /// Whether a function or a macro is running, whose parameters may hide variables.
    pub fn is_in_call(&self, step: Step) -> bool {
        self.stack(step).any(|outer| matches!(self.frame(outer.frame).kind, FrameKind::Function | FrameKind::Macro))
    }

    /// The highest `cmake_minimum_required` that has run, in the same directory or above, when `step` does.
    pub fn minimum_at(&self, step: Step) -> Option<Version> {
        let by_directory = self.memo.minimums.get_or_init(|| {
            let mut by_directory = vec![Vec::new(); self.directories.len()];
            self.minimums.iter().for_each(|&minimum| by_directory[minimum.0.directory.0 as usize].push(minimum));
            by_directory
        });
        let minimums = (self.directory_chain(step.directory).flat_map(|id| &by_directory[id.0 as usize]))
            .filter(|(declared, _)| declared.order <= step.order && self.logic.overlap(declared.cond, step.cond));
        minimums.map(|(_, version)| *version).max()
    }
}
