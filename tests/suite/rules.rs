//! Runs `tests/rules/<rule>.yaml`: where each rule must fire, where it must not, and what its fix writes.
//!
//! ```yaml
//! prelude: |              # put before each `cmake` that has no cmake_minimum_required of its own
//!   cmake_minimum_required(VERSION 3.20)
//!   project(demo CXX CUDA)
//! files: {a.cu: ...}      # for every case; a source that is named and not given is a stub
//! cases:
//!   what it shows:
//!     cmake: |            # the top CMakeLists.txt. With no marker in any file, the case is a near miss.
//!       set(x y) #~ error: part of the message
//!     files: {sub/CMakeLists.txt: ...}   # in C++ and CUDA the marker is //~
//!     args: --cuda-version 12.9
//!     fixed: |            # `cmake` after --fix, or a map of the files that change. Without it, none may change.
//!     fixed-unsafely: |   # the same, after --unsafe-fixes too
//!     build: fails        # or `works`: what real CMake and nvcc do with the case. Once fixed, it must build.
//! ```

use std::collections::BTreeMap;

use cmake_cuda_lint::catalog::{RuleId, yaml};
use serde::Deserialize;

use crate::harness::*;

const TOP: &str = "CMakeLists.txt";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleFile {
    #[serde(default)]
    prelude: String,
    #[serde(default)]
    files: Tree,
    cases: BTreeMap<String, Written>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    cmake: Option<String>,
    #[serde(default)]
    files: Tree,
    #[serde(default)]
    args: String,
    fixed: Option<Changes>,
    fixed_unsafely: Option<Changes>,
    build: Option<Build>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Changes {
    Top(String),
    Files(Tree),
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Build {
    Fails,
    Works,
}

/// A finding that a comment asks for on its line.
struct Marker {
    path: String,
    line: usize,
    severity: String,
    text: String,
}

pub struct Case {
    rule: RuleId,
    pub tree: Tree,
    /// Without the `--select` of its rule.
    pub arguments: Vec<String>,
    markers: Vec<Marker>,
    fixed: Tree,
    fixed_unsafely: Tree,
    build: Option<Build>,
}

/// Takes the markers out of the files, so that no fix has to step around them.
fn take_markers(tree: &mut Tree) -> Vec<Marker> {
    let mut markers = Vec::new();
    for (path, text) in tree {
        let mut bare = String::new();
        for (index, line) in text.split_inclusive('\n').enumerate() {
            let mut parts = line.split(if line.contains(" //~ ") { " //~ " } else { " #~ " });
            let code = parts.next().unwrap();
            bare.extend([code, if code.len() < line.len() { "\n" } else { "" }]);
            markers.extend(parts.map(|marker| {
                let (severity, text) = marker.split_once(':').unwrap_or((marker, ""));
                Marker {
                    path: path.clone(),
                    line: index + 1,
                    severity: severity.trim().into(),
                    text: text.trim().into(),
                }
            }));
        }
        *text = bare;
    }
    markers
}

impl RuleFile {
    fn top(&self, text: &str) -> (String, String) {
        let stands_alone = text.to_ascii_lowercase().contains("cmake_minimum_required");
        (TOP.to_owned(), if stands_alone { text.to_owned() } else { [&self.prelude, text].concat() })
    }

    fn changed(&self, mut tree: Tree, changes: Option<&Changes>) -> Tree {
        match changes {
            Some(Changes::Top(text)) => tree.extend([self.top(text)]),
            Some(Changes::Files(files)) => tree.extend(
                files
                    .iter()
                    .map(|(name, text)| if name == TOP { self.top(text) } else { (name.clone(), text.clone()) }),
            ),
            None => {}
        }
        tree
    }

    fn case(&self, rule: RuleId, written: &Written) -> Case {
        let mut tree = self.files.clone();
        tree.extend(written.files.clone().into_iter().chain(written.cmake.as_ref().map(|text| self.top(text))));
        let markers = take_markers(&mut tree);
        let tree = with_stub_sources(tree);
        let fixed = self.changed(tree.clone(), written.fixed.as_ref());
        let fixed_unsafely = self.changed(fixed.clone(), written.fixed_unsafely.as_ref());
        let arguments = written.args.split_whitespace().map(str::to_owned).collect();
        Case { rule, tree, arguments, markers, fixed, fixed_unsafely, build: written.build }
    }
}

pub fn cases() -> Vec<(String, Case)> {
    let mut cases = Vec::new();
    for (file_name, text) in read_tree(&data_folder("rules")) {
        let rule: RuleId = file_name.trim_end_matches(".yaml").parse().unwrap();
        let file: RuleFile = yaml::parse(&text).unwrap_or_else(|error| panic!("{file_name}: {error}"));
        cases.extend(file.cases.iter().map(|(name, written)| (format!("{rule}: {name}"), file.case(rule, written))));
    }
    cases
}

impl Case {
    /// A case may select more rules; only the findings of its own are compared.
    pub fn sandbox(&self, tree: &Tree) -> Sandbox {
        let mut arguments = self.arguments.clone();
        if !arguments.iter().any(|argument| argument == "--select") {
            arguments.extend(["--select".to_owned(), self.rule.to_string()]);
        }
        Sandbox::new(tree, &arguments)
    }

    pub fn own_findings(&self, sandbox: &Sandbox) -> Outcome<Vec<Reported>> {
        Ok(sandbox.lint()?.into_iter().filter(|finding| finding.rule == self.rule.name()).collect())
    }

    fn check_findings(&self, sandbox: &Sandbox) -> Outcome {
        let mut unexpected = self.own_findings(sandbox)?;
        let mut faults = Vec::new();
        for Marker { path, line, severity, text } in &self.markers {
            let matches = |it: &Reported| {
                (&it.path, it.line, &it.severity.to_string()) == (path, *line, severity) && it.message.contains(text)
            };
            match unexpected.iter().position(matches) {
                Some(index) => drop(unexpected.remove(index)),
                None => faults.push(format!("\n  missing    {path}:{line}: {severity}: {text}")),
            }
        }
        let show = |it: &Reported| format!("\n  unexpected {}:{}: {}: {}", it.path, it.line, it.severity, it.message);
        faults.extend(unexpected.iter().map(show));
        ensure(faults.is_empty(), || faults.concat())
    }

    fn check(&self) -> Outcome {
        let sandbox = self.sandbox(&self.tree);
        self.check_findings(&sandbox)?;
        for (is_unsafe, expected) in [(false, &self.fixed), (true, &self.fixed_unsafely)] {
            let fixed = self.sandbox(&self.tree).fix(is_unsafe)?;
            let key = if is_unsafe { "fixed-unsafely" } else { "fixed" };
            ensure(fixed == *expected, || format!("the fix differs from `{key}`:\n{}", diff(expected, &fixed)))?;
        }
        Ok(())
    }

    fn check_builds(&self) -> Outcome {
        match (self.sandbox(&self.tree).build(&[]), self.build) {
            (Ok(()), Some(Build::Fails)) => return Err("it builds".to_owned()),
            (Err(log), Some(Build::Works)) => return Err(format!("it does not build:\n{log}")),
            _ => {}
        }
        if self.fixed_unsafely == self.tree {
            return Ok(());
        }
        self.sandbox(&self.fixed_unsafely).build(&[]).map_err(|log| format!("once fixed, it does not build:\n{log}"))
    }
}

#[test]
fn rules_fire_and_fix_as_their_cases_say() {
    check_all(&cases(), Case::check);
}

#[test]
fn each_rule_has_a_case_that_fires_and_a_near_miss() {
    let cases = cases();
    for rule in RuleId::ALL {
        for fires in [true, false] {
            let has_it = cases.iter().any(|(_, case)| case.rule == *rule && case.markers.is_empty() != fires);
            assert!(has_it, "`{rule}` has no case where it {}", if fires { "fires" } else { "is silent" });
        }
    }
}

#[test]
#[ignore = "needs CMake and nvcc"]
fn real_tools_agree_with_the_cases() {
    require_tools(&["cmake", "nvcc"]);
    let mut cases = cases();
    cases.retain(|(_, case)| case.build.is_some());
    check_all(&cases, Case::check_builds);
}
