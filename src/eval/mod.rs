//! Runs CMake code abstractly, and fills the model.
//!
//! There is one state, never a copy for each branch. Every command runs under `Evaluator::cond`, the condition of the
//! path to it, and what it writes holds only under that condition.

mod calls;
mod commands;
mod compute;
mod condition;
mod expand;
mod facts;
mod finish;
mod flow;
mod genex;
mod limits;
mod policies;
mod presets;
mod provided;
mod regex;
mod scope;
mod variables;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use self::calls::{Definition, MacroArguments};
use self::expand::Arg;
use self::scope::{Binding, Scopes};
use crate::files::{Files, paths};
use crate::model::{
    Cond, DirectoryId, FrameId, Logic, Model, Properties, Step, TargetId, Unknown, Unread, UnreadKind, Value,
};
use crate::syntax::{Site, Span, Version};

/// Stands for the build tree, which is never read.
pub const BINARY_ROOT: &str = "/cmake-binary-dir";

/// What the user has told us about how the project is configured.
#[derive(Clone, Copy, Default)]
pub struct Assumptions<'a> {
    pub cuda_version: Option<Version>,
    /// Cache entries, as `-DNAME=VALUE` gives them.
    pub defines: &'a [(String, String)],
}

/// Runs the CMake file at `entry` as the top of a project. Nothing outside the folder `boundary` is read.
pub fn evaluate<'f>(files: &'f Files, entry: &str, boundary: &str, assumptions: Assumptions) -> Model<'f> {
    let model = Model::new(files, paths::parent(entry), boundary, assumptions.cuda_version);
    let logic = model.logic.clone();
    let mut evaluator = Evaluator::new(&logic, model);
    evaluator.load_presets();
    for (name, value) in assumptions.defines {
        evaluator.cache.insert(name.into(), Binding::of(Value::derived(value, Span::NOWHERE)));
    }
    evaluator.run_project(entry);
    let model = evaluator.finish();
    logic.renew_allowance();
    model
}

struct Evaluator<'e, 'f> {
    files: &'f Files,
    /// The model's, apart from it so that both can be used at once.
    logic: &'e Logic,
    model: Model<'f>,

    /// When the code that is running is reached. `return()`, `break()` and `continue()` narrow it.
    cond: Cond,
    site: Site,
    /// The place of the running command in `Model::steps`.
    order: u32,
    /// Whether it sets flags, so that what its references stand for is worth keeping.
    keeps_expansions: bool,
    directory: DirectoryId,
    frame: FrameId,
    /// The body of each call and the start of each file that is running, with the condition it was entered under.
    stack: Vec<(Site, Cond)>,
    /// The folders that the running directory has given to `subdirs()`, which CMake enters at its end.
    postponed: Vec<(Step, Arg)>,
    flow: flow::Flow,
    budget: limits::Budget,

    scopes: Scopes,
    cache: FxHashMap<SmolStr, Binding>,
    environment: FxHashMap<SmolStr, Binding>,
    /// The properties of each directory, and the global ones.
    properties: FxHashMap<Option<DirectoryId>, Properties>,
    provided: provided::Provided,
    policies: policies::Policies,
    facts: facts::Facts,
    patterns: regex::Patterns,

    /// The latest comes last.
    definitions: FxHashMap<SmolStr, Vec<(Cond, Rc<Definition>)>>,
    macro_arguments: Option<Rc<MacroArguments>>,
    function_arguments: Rc<[Arg]>,

    /// Files and programs, made while configuring, that ask the GPU about itself.
    gpu_programs: FxHashSet<SmolStr>,
    /// The names in `add_dependencies`, which may be defined later.
    dependencies: Vec<SmolStr>,
    export_sets: FxHashMap<SmolStr, Vec<TargetId>>,
    /// The set that each of `Model::exports` is of, which may grow later.
    export_requests: Vec<(usize, SmolStr)>,
    /// When `export()` has written each path.
    exported_files: FxHashMap<String, Cond>,
}

impl<'e, 'f> Evaluator<'e, 'f> {
    fn new(logic: &'e Logic, model: Model<'f>) -> Evaluator<'e, 'f> {
        Evaluator {
            files: model.files,
            logic,
            model,
            cond: Cond::TRUE,
            site: Site { file: Span::NOWHERE.file, index: 0 },
            order: 0,
            keeps_expansions: false,
            directory: DirectoryId(0),
            frame: FrameId(0),
            stack: Vec::new(),
            postponed: Vec::new(),
            flow: Default::default(),
            budget: Default::default(),
            scopes: Default::default(),
            cache: Default::default(),
            environment: Default::default(),
            properties: Default::default(),
            provided: Default::default(),
            policies: Default::default(),
            facts: Default::default(),
            patterns: Default::default(),
            definitions: Default::default(),
            macro_arguments: None,
            function_arguments: Rc::default(),
            gpu_programs: Default::default(),
            dependencies: Vec::new(),
            export_sets: Default::default(),
            export_requests: Vec::new(),
            exported_files: Default::default(),
        }
    }

    fn step(&self) -> Step {
        Step { site: self.site, cond: self.cond, directory: self.directory, frame: self.frame, order: self.order }
    }

    /// The running command.
    fn span(&self) -> Span {
        if self.site.file == Span::NOWHERE.file { Span::NOWHERE } else { self.files.command(self.site).span }
    }

    /// Runs `action` in the part of the path where `cond` holds, if there is one. It must not leave a block.
    fn under(&mut self, cond: Cond, action: impl FnOnce(&mut Self)) {
        let outer = self.cond;
        self.cond = self.logic.and(outer, cond);
        if !self.cond.is_false() {
            action(self);
        }
        self.cond = outer;
    }

    /// Text that the running command has made.
    fn text(&self, text: impl Into<SmolStr>) -> Value {
        Value::derived(text, self.span())
    }

    /// A result of the running command that we cannot know.
    fn unknown(&self, name: impl Into<SmolStr>) -> Value {
        Value::unknown(name, self.span(), Unknown::Other)
    }

    /// `then` where `cond` holds, and `otherwise` elsewhere.
    fn either(&self, cond: Cond, then: &str, otherwise: &str) -> Value {
        Value::one_of([(then, cond), (otherwise, !cond)], self.span())
    }

    fn mark_unread(&mut self, kind: UnreadKind) {
        self.provided.has_unread_include |= kind == UnreadKind::Include;
        self.model.unread.push(Unread { step: self.step(), kind });
    }

    fn source_folder(&self) -> &str {
        &self.model.directory(self.directory).path
    }

    fn is_readable(&self, path: &str) -> bool {
        paths::is_within(path, &self.model.boundary)
    }
}
