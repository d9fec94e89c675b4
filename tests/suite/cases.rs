//! Runs the whole projects in `tests/cases`, whose README describes `case.json`.

use std::collections::BTreeSet;

use cmake_cuda_lint::catalog::Severity;
use serde::Deserialize;

use crate::harness::*;

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum After {
    SameBuild,
    Works,
    Manual,
}

#[derive(Deserialize)]
pub struct Case {
    #[serde(skip)]
    pub tree: Tree,
    #[serde(default)]
    pub args: Vec<String>,
    #[serde(default)]
    cmake_args: Vec<String>,
    report: BTreeSet<String>,
    #[serde(default)]
    absent: BTreeSet<String>,
    after: After,
}

pub fn cases() -> Vec<(String, Case)> {
    let descriptions = files_below(&data_folder("cases")).into_iter();
    let read = |(name, path): (String, std::path::PathBuf)| {
        let name = name.strip_suffix("/case.json")?.to_owned();
        let mut tree = read_tree(path.parent()?);
        let case: Case = serde_json::from_str(&tree.remove("case.json")?).unwrap();
        tree.retain(|file, _| !file.ends_with(".fixed"));
        Some((name, Case { tree, ..case }))
    };
    descriptions.filter_map(read).collect()
}

/// The rules that are reported with at least this severity.
fn rules(findings: &[Reported], least: Severity) -> BTreeSet<String> {
    findings.iter().filter(|it| it.severity >= least).map(|it| it.rule.clone()).collect()
}

impl Case {
    fn is_fixable(&self) -> bool {
        !self.report.is_empty() && self.after != After::Manual
    }

    /// Returns the project, fixed if the case asks for that.
    fn check(&self) -> Outcome<Sandbox> {
        let none = |what: &str, rules: BTreeSet<String>| ensure(rules.is_empty(), || format!("{what}: {rules:?}"));
        let sandbox = Sandbox::new(&self.tree, &self.args);
        let findings = sandbox.lint()?;
        let found = rules(&findings, Severity::Note);
        none("not reported", &self.report - &found)?;
        none("wrongly reported", &found & &self.absent)?;
        if self.report.is_empty() {
            none("wrongly reported", rules(&findings, Severity::Warning))?;
        }
        if self.is_fixable() {
            sandbox.fix(self.after == After::Works)?;
            let left = rules(&sandbox.lint()?, Severity::Warning);
            none("reported after the fix", &(&left & &self.report) | &(&left - &found))?;
        }
        Ok(sandbox)
    }
}

#[test]
fn cases_are_reported_and_fixed() {
    check_all(&cases(), |case| case.check().map(drop));
}

#[test]
#[ignore = "needs CMake and nvcc"]
fn what_the_fixer_writes_builds() {
    require_tools(&["cmake", "nvcc", "make"]);
    let mut cases = cases();
    cases.retain(|(_, case)| case.is_fixable());
    check_all(&cases, |case| case.check()?.build(&case.cmake_args));
}
