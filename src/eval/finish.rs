//! What CMake settles only when all code has run.

use rustc_hash::FxHashSet;

use super::Evaluator;
use crate::model::{Cond, Model, Source, TargetKind};

impl<'f> Evaluator<'_, 'f> {
    pub(super) fn finish(mut self) -> Model<'f> {
        let mut targets = std::mem::take(&mut self.model.targets);
        for target in targets.iter_mut().filter(|it| !matches!(it.kind, TargetKind::Custom | TargetKind::Imported)) {
            self.directory = target.directory();
            if self.model.directory(self.directory).cuda_enabled.is_false() {
                continue;
            }
            // A target that lists a source beside FindCUDA's object of it compiles it once.
            let by_findcuda: FxHashSet<_> = target.cuda_sources().map(|source| source.path.clone()).collect();
            for source in target.sources.iter_mut().filter(|it| it.compile.is_none() && !by_findcuda.contains(&it.path))
            {
                source.as_cuda = self.compiled_by_language(source);
            }
        }
        self.model.targets = targets;
        if self.dependencies.iter().any(|name| self.model.targets_named(name).is_empty()) {
            self.model.policy_signs.insert("missing-dependency");
        }
        for (export, set) in &self.export_requests {
            self.model.exports[*export].targets = self.export_sets.get(set).cloned().unwrap_or_default();
        }
        self.model.results = self.scopes.into_values().collect();
        self.model
    }

    fn compiled_by_language(&self, source: &Source) -> Cond {
        let (model, logic) = (&self.model, self.logic);
        let directory = model.directory(self.directory);
        let mut is_cuda = Cond::from(source.name().ends_with(".cu"));
        if let Some(own) = source.path.as_ref().and_then(|path| directory.source_properties.get(path)) {
            if let Some(language) = own.properties.get("LANGUAGE").map(|it| it.value.forms(logic, Cond::TRUE)) {
                let when = |text: &str| logic.any(language.iter().filter(|it| it.text == text).map(|it| it.cond));
                is_cuda = logic.choose(when(""), is_cuda, when("CUDA"));
            }
            let is_header = own.properties.get("HEADER_FILE_ONLY").map_or(Cond::FALSE, |it| model.is_on(&it.value));
            is_cuda = logic.and(is_cuda, !is_header);
        }
        logic.all([is_cuda, source.cond(), directory.cuda_enabled])
    }
}
