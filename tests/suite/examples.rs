//! The bad and the good example of each rule in `rules/` are what they claim to be.

use cmake_cuda_lint::catalog::{RuleId, Severity};

use crate::harness::*;

fn check(&rule: &RuleId) -> Outcome {
    let doc = rule.doc();
    let arguments: Vec<&str> = doc.cuda_version.iter().flat_map(|version| ["--cuda-version", version]).collect();
    let bad = Sandbox::new(&with_stub_sources(doc.bad.clone()), &arguments);
    let found = bad.lint()?;
    ensure(found.iter().any(|it| it.rule == rule.name()), || format!("the bad example gives only {found:#?}"))?;
    bad.fix(true)?;

    let good = doc.bad.clone().into_iter().chain(doc.good.clone()).collect();
    let mut found = Sandbox::new(&with_stub_sources(good), &arguments).lint()?;
    found.retain(|it| it.rule == rule.name() || it.severity == Severity::Error);
    ensure(found.is_empty(), || format!("the good example gives {found:#?}"))
}

#[test]
fn bad_examples_are_reported_and_good_ones_are_not() {
    check_all(&RuleId::ALL.iter().map(|&rule| (rule.to_string(), rule)).collect::<Vec<_>>(), check);
}
