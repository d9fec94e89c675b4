//! The facts in `rules/`, built into the binary and parsed when first needed.

mod rules;
mod tables;
pub mod yaml;

pub use rules::{RuleDoc, RuleId, Severity};
pub use tables::{
    CMAKE, CommandRole, ERRORS, FINDCUDA, LegacyCommand, LegacyResult, NVCC, Names, POLICIES, Policy, RemovedLibrary,
    TOOLKITS, VERIFY,
};

/// The candidate that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |candidate: &&str| strsim::jaro_winkler(name, candidate);
    candidates.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
