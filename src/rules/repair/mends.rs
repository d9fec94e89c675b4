//! Gathers the findings that share a fix.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::finding::{Finding, Fix};
use crate::syntax::Span;

/// Findings, each with what its fix must change. Those at one place are reported once, so one fix serves them all.
pub struct Mends<T>(BTreeMap<Span, (Vec<Finding>, Vec<T>)>);

impl<T> Default for Mends<T> {
    fn default() -> Mends<T> {
        Mends(BTreeMap::new())
    }
}

impl<T> Mends<T> {
    pub fn add(&mut self, finding: Option<Finding>, subject: T) {
        if let Some(finding) = finding {
            let (findings, subjects) = self.0.entry(finding.span).or_default();
            findings.push(finding);
            subjects.push(subject);
        }
    }

    pub fn report(self, out: &mut Vec<Finding>, fix: impl Fn(&[T]) -> Option<Fix>) {
        for (findings, subjects) in self.0.into_values() {
            let fix = fix(&subjects).map(Arc::new);
            out.extend(findings.into_iter().map(|finding| finding.fix(fix.clone())));
        }
    }
}
