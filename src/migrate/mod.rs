//! Plans the move from FindCUDA for one project: all of it, or none of it.
//!
//! Each file translates one concern. It writes the tidy form where the model proves that to be the same, and else a
//! faithful one that needs no known values. What neither can keep is a blocker.

mod anchors;
mod architectures;
mod carriers;
mod commands;
mod directory_flags;
mod enabling;
mod exports;
mod flags;
mod forwarding;
mod headers;
mod host_compiler;
mod host_options;
mod idle_settings;
mod inputs;
mod makers;
mod minimum;
mod objects;
mod options;
mod outputs;
mod placement;
mod results;
mod runtime;
mod selection;
mod sources;
mod standard;
mod targets;
mod template;
mod uses;
mod vendored;
mod without_cuda;

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

pub use architectures::default_architectures;
pub use standard::standard_of;
pub use uses::Uses;

use self::enabling::Setup;
use self::makers::Maker;
use self::template::Assignment;
use self::uses::Mention;
use crate::files::Files;
use crate::finding::{Editor, Fix, FixKind};
use crate::model::{Cond, Flow, LegacyCompile, Logic, Model, Package, Search};
use crate::project::Project;
use crate::syntax::{Site, Span, Version};

/// Something that the migration cannot keep.
pub struct Blocker {
    pub span: Span,
    pub message: String,
    /// What to do by hand.
    pub step: String,
}

struct Plan<'a> {
    project: &'a Project<'a>,
    model: &'a Model<'a>,
    files: &'a Files,
    logic: &'a Logic,
    uses: &'a Uses<'a>,
    flow: &'a Flow<'a>,

    /// FindCUDA's calls that compile something, apart from fallbacks for an old CMake.
    compiles: Vec<&'a LegacyCompile>,
    /// Its searches, likewise.
    searches: Vec<&'a Search>,
    /// The keyword that it links with, if that is always the same.
    constant_keyword: Option<String>,
    /// When it is known that there is a toolkit. What compiles CUDA sources without one has never worked.
    has_toolkit: Cond,
    /// The test for every language but CUDA, which few plans need.
    host_languages: OnceCell<&'static str>,
    makers: Vec<Maker<'a>>,
    /// The plain assignments to `CUDA_NVCC_FLAGS` and its variants.
    nvcc_writes: Vec<Assignment<'a>>,
    /// Where an `if()` or its kin looks at them.
    flag_tests: Vec<&'a Mention<'a>>,
    /// The language already compiles other targets, so nothing may be set for a whole directory.
    is_mixed: bool,
    /// The words of flags that have become a setting of their own.
    taken: FxHashSet<Span>,
    /// Some architectures are still chosen by flag.
    keeps_architecture_flags: bool,
    setup: Setup,
    minimum: Version,

    editor: Editor<'a>,
    notes: Vec<String>,
    blockers: Vec<Blocker>,
}

pub fn plan(project: &Project, uses: &Uses) -> Result<Fix, Vec<Blocker>> {
    let (model, flow) = (project.model, Flow::new(project.model));
    let is_live = |compile: &&LegacyCompile| {
        !uses.is_fallback(compile.step.site) && compile.sources.iter().any(makers::may_be_cuda)
    };
    let compiles: Vec<&LegacyCompile> = model.compiles.iter().filter(is_live).collect();
    let mut plan = Plan {
        project,
        model,
        files: model.files,
        logic: &model.logic,
        uses,
        flow: &flow,
        searches: model.searches_for(Package::FindCuda).filter(|it| !uses.is_fallback(it.step.site)).collect(),
        constant_keyword: runtime::constant_keyword(model),
        has_toolkit: model.logic.any(compiles.iter().map(|it| it.step.cond).chain([model.machine.has_toolkit])),
        host_languages: OnceCell::new(),
        compiles,
        makers: Vec::new(),
        nvcc_writes: Vec::new(),
        flag_tests: Vec::new(),
        is_mixed: false,
        taken: FxHashSet::default(),
        keeps_architecture_flags: false,
        setup: Setup::default(),
        minimum: minimum::BASE,
        editor: Editor::new(model.files),
        notes: Vec::new(),
        blockers: Vec::new(),
    };
    plan.translate();
    plan.finish()
}

impl Plan<'_> {
    /// The order matters: text is renamed before it is copied, and flags are taken out before the rest are forwarded.
    fn translate(&mut self) {
        self.is_mixed = self.has_native_code();
        self.find_makers();
        self.name_modules();
        self.find_nvcc_writes();
        self.find_anchors();

        self.translate_runtime();
        self.translate_results();
        self.check_gained_results();
        self.translate_other_commands();
        self.check_vendored_copies();
        self.translate_host_compiler();
        self.translate_architectures();
        self.translate_standard();
        self.translate_flags();
        self.translate_targets();
        self.guard_host_options();
        self.drop_inputs();
        self.drop_idle_settings();

        self.write_outputs();
        self.write_makers();
        self.mend_packages();
        self.write_setup();
        self.raise_minimum();
    }

    fn finish(mut self) -> Result<Fix, Vec<Blocker>> {
        match self.editor.clone().into_edits() {
            Ok(edits) if self.blockers.is_empty() => {
                let title = "migrate from FindCUDA to the CUDA language".to_owned();
                return Ok(Fix { kind: FixKind::Migration, title, edits, notes: self.notes });
            }
            Ok(_) => {}
            Err(span) => self.block(
                span,
                "this has to be rewritten in two ways at once, or holds bytes that are not UTF-8",
                "split the command in two, and save the file as UTF-8",
            ),
        }
        Err(self.blockers)
    }

    fn block(&mut self, span: Span, message: impl Into<String>, step: impl Into<String>) {
        self.blockers.push(Blocker { span, message: message.into(), step: step.into() });
    }

    fn block_at(&mut self, site: Site, message: impl Into<String>, step: impl Into<String>) {
        self.block(self.files.command(site).name_span(), message, step);
    }

    /// Something that those who build the project should know.
    fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        self.notes.extend((!self.notes.contains(&note)).then_some(note));
    }

    fn require(&mut self, version: Version) {
        self.minimum = self.minimum.max(version);
    }

    /// Whether we may edit the command for this project's sake alone.
    fn owns(&self, site: Site) -> bool {
        (self.project.protection)(self.files.command(site).span).is_none() && !(self.project.is_shared)(site.file)
    }
}
