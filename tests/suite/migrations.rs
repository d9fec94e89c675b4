//! Runs `tests/migrations.yaml`: the patch for each project, and with real tools, that it loses nothing.

use std::collections::BTreeMap;

use cmake_cuda_lint::catalog::yaml;
use serde::Deserialize;

use crate::harness::*;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Project {
    cmake: String,
    #[serde(default)]
    files: Tree,
    /// One argument for CMake each, or none.
    #[serde(default = "release")]
    configurations: Vec<String>,
    /// The argument that turns CUDA off, which `verify` cannot judge. The migrated project must build with it.
    without_cuda: Option<String>,
}

fn release() -> Vec<String> {
    vec!["-DCMAKE_BUILD_TYPE=Release".to_owned()]
}

impl Project {
    fn sandbox(&self, arguments: &[&str]) -> Sandbox {
        let stands_alone = self.cmake.to_ascii_lowercase().contains("cmake_minimum_required");
        let prelude = if stands_alone { "" } else { "cmake_minimum_required(VERSION 3.10)\nproject(demo CXX)\n" };
        let mut tree = self.files.clone();
        tree.insert("CMakeLists.txt".to_owned(), [prelude, &self.cmake].concat());
        Sandbox::new(&with_stub_sources(tree), arguments)
    }
}

fn projects() -> Vec<(String, Project)> {
    let projects: BTreeMap<String, Project> = yaml::parse(include_str!("../migrations.yaml")).unwrap();
    projects.into_iter().collect()
}

#[test]
fn each_project_gets_its_patch_or_its_blockers() {
    let mut report = String::new();
    for (name, project) in projects() {
        let sandbox = project.sandbox(&["--select", "legacy-find-cuda,legacy-command,migration-blocker"]);
        let before = read_tree(sandbox.path());
        let fixed = sandbox.fix(false).unwrap_or_else(|error| panic!("{name}: {error}"));
        let left = sandbox.lint().unwrap();
        let blockers: Vec<&Reported> = left.iter().filter(|finding| finding.rule == "migration-blocker").collect();
        assert_eq!(left.is_empty(), blockers.is_empty(), "{name}: {left:?}");
        assert_eq!(fixed == before, !blockers.is_empty(), "{name}");
        report += &format!("==== {name}\n{}", diff(&before, &fixed));
        report.extend(blockers.iter().map(|it| format!("blocked at {}:{}: {}\n", it.path, it.line, it.message)));
    }
    insta::assert_snapshot!(report);
}

#[test]
#[ignore = "needs CMake and nvcc"]
fn no_patch_loses_a_setting() {
    require_tools(&["cmake", "nvcc"]);
    check_all(&projects(), |project| {
        if let Some(argument) = &project.without_cuda {
            let sandbox = project.sandbox(&["--select", "legacy-find-cuda"]);
            sandbox.fix(false)?;
            sandbox.build(std::slice::from_ref(argument))?;
        }
        project.configurations.iter().try_for_each(|argument| {
            let arguments = ["verify", "--select", "legacy-find-cuda", "--", argument];
            let output = project.sandbox(&[]).run(&arguments[..if argument.is_empty() { 3 } else { 5 }]);
            let log = || String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
            ensure(output.status.success(), || format!("with `{argument}`:\n{}", log()))
        })
    });
}
