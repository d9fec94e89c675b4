//! What a project builds: targets, sources, links and settings, each with its origin and its condition.
//!
//! Plain data, which `eval` and `make` fill, and queries on it.

mod calls;
mod device_code;
mod device_links;
mod diagram;
mod events;
mod flags;
mod flow;
mod includes;
mod linked_code;
mod links;
mod logic;
mod machine;
mod members;
mod outside;
mod settings;
mod sources;
mod split;
mod spread;
mod target;
mod value;

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use smol_str::SmolStr;

pub use calls::Call;
pub use device_code::{Definition, DeviceReference};
pub use device_links::{DeviceInput, RESOLVES, SEPARABLE, Unlinked};
pub use diagram::Cond;
pub use events::*;
pub use flags::{ArchChoice, Channel, Flag};
pub use flow::{Flow, Sink};
pub use includes::IncludeGraph;
pub use linked_code::{LinkedCode, UndefinedCall};
pub use links::Linked;
pub use logic::{Atom, AtomKind, Fate, Logic, MAX_TOTAL_BYTES};
pub use machine::{BUILD_TYPES, Language, Machine};
pub use members::Member;
pub use sources::{Located, Unit};
pub use split::{Item, Separators};
pub use target::*;
pub use value::{Forms, MAX_ALTERNATIVES, Piece, PieceKind, Unknown, Value, Word, is_false_constant};

use crate::files::Files;
use crate::syntax::{FileId, Site, Span, Version};

/// Every question on a condition is joined with `Model::configures`, which must therefore stay small.
const MAX_CONFIGURES_NODES: usize = 128;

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
    pub minimums: Vec<(Step, Version)>,
    /// "The running CMake is older than this", for each version that is tested for.
    pub older_cmake: Vec<(Version, Cond)>,
    pub probes: Vec<Step>,
    pub exports: Vec<Export>,
    pub package_files: Vec<PackageFile>,
    /// The paths of the files that `configure_file` fills in.
    pub templates: Vec<String>,
    pub spilt_lists: Vec<SpiltList>,
    /// Copies of FindCUDA that the project carries.
    pub vendored: Vec<FileId>,
    /// The commands that set flags before such a copy is loaded, which erases them on a first configure.
    pub erased_flags: Vec<Step>,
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

    steps_by_site: OnceCell<FxHashMap<Site, SmallVec<[Step; 1]>>>,
    configures: OnceCell<Cond>,
    relevant: OnceCell<Cond>,
    memo: settings::Memo,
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
            minimums: Vec::new(),
            older_cmake: Vec::new(),
            probes: Vec::new(),
            exports: Vec::new(),
            package_files: Vec::new(),
            templates: Vec::new(),
            spilt_lists: Vec::new(),
            vendored: Vec::new(),
            erased_flags: Vec::new(),
            own_commands: FxHashSet::default(),
            used_as_names: FxHashSet::default(),
            policy_signs: FxHashSet::default(),
            unread: Vec::new(),
            failures: Vec::new(),
            results: FxHashMap::default(),
            troubles: Vec::new(),
            steps_by_site: OnceCell::new(),
            configures: OnceCell::new(),
            relevant: OnceCell::new(),
            memo: settings::Memo::default(),
        }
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
        let by_site = self.steps_by_site.get_or_init(|| {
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
        let in_force =
            |declared: &Step| declared.order <= step.order && self.is_within(step.directory, declared.directory);
        let minimums = self
            .minimums
            .iter()
            .filter(|(declared, _)| in_force(declared) && self.logic.overlap(declared.cond, step.cond));
        minimums.map(|(_, version)| *version).max()
    }

    /// When the project does not stop itself with an error.
    pub fn configures(&self) -> Cond {
        *self.configures.get_or_init(|| {
            self.failures.iter().fold(Cond::TRUE, |so_far, &failure| {
                // A project that refuses its own defaults expects some option; we cannot tell which value.
                let narrowed = self.logic.try_and(so_far, !failure);
                let is_useful = |cond| {
                    self.logic.is_within([cond], MAX_CONFIGURES_NODES) && !self.logic.by_default(cond).is_false()
                };
                narrowed.filter(|&cond| is_useful(cond)).unwrap_or(so_far)
            })
        })
    }

    /// The part of `cond` in which the project configures, on a machine that findings are about.
    pub fn relevant(&self, cond: Cond) -> Cond {
        if cond.is_false() {
            return cond;
        }
        let relevant = *self.relevant.get_or_init(|| {
            let machines = self.machine.of_interest(&self.logic);
            Some(self.logic.and(machines, self.configures())).filter(|cond| !cond.is_false()).unwrap_or(machines)
        });
        self.logic.try_and(cond, relevant).unwrap_or(Cond::FALSE)
    }

    pub fn can_hold(&self, cond: Cond) -> bool {
        !self.relevant(cond).is_false()
    }

    pub fn holds_by_default(&self, cond: Cond) -> bool {
        !self.logic.by_default(self.relevant(cond)).is_false()
    }

    /// Whether `b` holds in every successful configuration in which `a` does, with any toolkit.
    pub fn entails(&self, a: Cond, b: Cond) -> bool {
        let otherwise = self.logic.and(a, !b);
        otherwise.is_false() || !self.logic.overlap(otherwise, self.configures())
    }

    /// When something is `needed` and surely not `provided`. A test that we cannot decide counts in its favour.
    pub fn lacking(&self, needed: Cond, provided: Cond) -> Cond {
        self.logic.and(needed, !self.logic.perhaps(self.logic.and(needed, provided)))
    }

    /// As `lacking`, for what a build cannot do without. A project that provides it at all need not do so for every
    /// variable that a user could set, but only for the options that it declares. Nobody sets a search's result.
    pub fn unmet(&self, needed: Cond, provided: Cond) -> Cond {
        let cond = self.lacking(needed, provided);
        if cond.is_false() || self.holds_by_default(cond) {
            return cond;
        }
        let is_ever_provided = self.logic.overlap(needed, provided);
        let is_far_fetched = |atom: &Atom| {
            let is_declared = matches!(&*atom.predicate, "is on" | "is off");
            !is_declared && (is_ever_provided || atom.subject.ends_with("_FOUND"))
        };
        let likely = self
            .logic
            .rewrite(cond, AtomKind::Choice, |atom| if is_far_fetched(atom) { Fate::Set(false) } else { Fate::Keep });
        self.logic.and(cond, likely)
    }

    /// "when `USE_CDP` is on", or nothing if `cond` holds for everyone.
    pub fn describe(&self, cond: Cond) -> String {
        let relevant = self.relevant(cond);
        let by_default = self.logic.by_default(relevant);
        let plainest = if by_default.is_false() { relevant } else { by_default };
        // What it takes to configure the project at all is no part of this fault.
        let own = self.logic.subjects(cond);
        let is_telling = |atom: &Atom| !atom.predicate.is_empty() && own.contains(&atom.subject);
        let atoms = self.logic.witness(plainest).into_iter().filter(is_telling);
        // That the project configures at all goes without saying.
        let implied = self.logic.witness(self.logic.by_default(self.configures()));
        let is_news =
            |atom: &Atom| implied.iter().all(|it| (&it.subject, &it.predicate) != (&atom.subject, &atom.predicate));
        let mut facts: Vec<Atom> = atoms.filter(is_news).collect();
        // "is set" says nothing beside a more exact fact about the same variable.
        facts.reverse();
        facts.dedup_by(|a, b| a.subject == b.subject);
        let facts: Vec<String> =
            facts.iter().rev().take(3).map(|atom| format!("`{}` {}", atom.subject, atom.predicate)).collect();
        let mut parts = self.machine.describe(&self.logic, plainest);
        parts.extend((!facts.is_empty()).then(|| format!("when {}", facts.join(" and "))));
        parts.join(" ")
    }
}
