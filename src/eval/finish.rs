//! What CMake settles only when all code has run.

use rustc_hash::FxHashSet;

use super::Evaluator;
use crate::model::{Model, TargetKind};

impl<'f> Evaluator<'_, 'f> {
    pub(super) fn finish(mut self) -> Model<'f> {
        let mut targets = std::mem::take(&mut self.model.targets);
        for target in targets.iter_mut().filter(|it| !matches!(it.kind, TargetKind::Custom | TargetKind::Imported)) {
            let directory = target.directory();
            let enabled = self.model.directory(directory).cuda_enabled;
            if enabled.is_false() {
                continue;
            }
            // A target that lists a source beside FindCUDA's object of it compiles it once.
            let by_findcuda: FxHashSet<_> = target.cuda_sources().map(|source| source.path.clone()).collect();
            for source in target.sources.iter_mut().filter(|it| it.compile.is_none() && !by_findcuda.contains(&it.path))
            {
                source.as_cuda = self.logic.and(self.model.language_takes(directory, source), enabled);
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
}
