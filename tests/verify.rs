//! `verify`, against the real CMake and nvcc. `CASE=text` runs only the cases that have `text` in their name.

#[allow(dead_code)]
#[path = "suite/harness.rs"]
mod harness;

use std::collections::BTreeMap;
use std::process::{Command, Output};
use std::{env, fs};

use cmake_cuda_lint::catalog::yaml;
use harness::*;
use serde::Deserialize;
use tempfile::TempDir;

const LIST_FILE: &str = "CMakeLists.txt";
const RELEASE: [&str; 2] = ["--", "-DCMAKE_BUILD_TYPE=Release"];

/// An entry of `verify/changes.yaml`, which describes the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    #[serde(default)]
    original: BTreeMap<String, String>,
    #[serde(default)]
    result: BTreeMap<String, String>,
    #[serde(default)]
    files: Tree,
    args: Option<Vec<String>>,
    status: i32,
    says: Vec<String>,
}

/// The part of a `case.json` that matters here.
#[derive(Deserialize)]
struct Case {
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    cmake_args: Vec<String>,
}

/// A project, and the same with each `.fixed` file in the place of its namesake.
fn versions(tree: &Tree) -> [Tree; 2] {
    let (fixed, original): (Tree, Tree) = tree.clone().into_iter().partition(|(name, _)| name.ends_with(".fixed"));
    let fixed = fixed.into_iter().map(|(name, text)| (name.replace(".fixed", ""), text));
    [original.clone(), original.into_iter().chain(fixed).collect()]
}

fn sandbox(tree: &Tree) -> Sandbox {
    Sandbox::new(tree, &[""; 0])
}

fn sample() -> Sandbox {
    let [original, _] = versions(&read_tree(&data_folder("verify")));
    sandbox(&original)
}

fn verify(project: &Sandbox) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cmake-cuda-lint"));
    command.current_dir(project.path()).arg("verify");
    command
}

fn expect(output: &Output, status: i32, says: &[impl AsRef<str>]) -> Outcome {
    let printed = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    ensure(output.status.code() == Some(status), || format!("{}, not {status}:\n{printed}", output.status))?;
    let mut texts = says.iter().map(AsRef::as_ref);
    texts.try_for_each(|text| ensure(printed.contains(text), || format!("no {text:?} in:\n{printed}")))
}

fn assert_run(command: &mut Command, status: i32, says: &str) {
    expect(&command.output().unwrap(), status, &[says]).unwrap_or_else(|why| panic!("{why}"));
}

/// Compares two versions, or one with its fixes. Neither they nor the temporary folder may change.
fn compare(original: &Tree, result: Option<&Tree>, arguments: &[String]) -> Outcome<Output> {
    let (project, other, scratch) = (sandbox(original), result.map(sandbox), TempDir::new().unwrap());
    let mut command = verify(&project);
    if let Some(other) = &other {
        command.arg("--against").arg(other.path());
    }
    let output = command.args(arguments).env("TMPDIR", scratch.path()).output().unwrap();
    let after = [Some(&project), other.as_ref()].map(|sandbox| sandbox.map(|it| read_tree(it.path())));
    ensure(after.each_ref().map(Option::as_ref) == [Some(original), result], || "the project has changed".into())?;
    ensure(files_below(scratch.path()).is_empty(), || "temporary files are left".into())?;
    Ok(output)
}

#[test]
#[ignore = "needs CMake and nvcc"]
fn damaged_migrations_fail_and_faithful_ones_pass() {
    require_tools(&["cmake", "nvcc", "make"]);
    let mut tree = read_tree(&data_folder("verify"));
    let changes: BTreeMap<String, Change> = yaml::parse(&tree.remove("changes.yaml").unwrap()).unwrap();
    check_all(&Vec::from_iter(changes), |change| {
        let mut versions = versions(&tree);
        for (version, replacements) in versions.iter_mut().zip([&change.original, &change.result]) {
            version.extend(change.files.clone());
            let text = version.get_mut(LIST_FILE).unwrap();
            for (old, new) in replacements {
                ensure(text.contains(old), || format!("there is no {old:?} to replace"))?;
                *text = text.replace(old, new);
            }
        }
        let arguments = change.args.clone().unwrap_or(RELEASE.map(String::from).into());
        expect(&compare(&versions[0], Some(&versions[1]), &arguments)?, change.status, &change.says)
    });
}

/// Each migration case must pass, either as its `.fixed` files have it or as the linter fixes it.
fn check_migrations(takes_reference: bool) {
    require_tools(&["cmake", "nvcc", "make"]);
    let folders = fs::read_dir(data_folder("cases/migration")).unwrap().map(Result::unwrap);
    let cases: Vec<_> = folders.map(|it| (it.file_name().to_string_lossy().into(), read_tree(&it.path()))).collect();
    check_all(&cases, |tree| {
        let case: Case = serde_json::from_str(&tree["case.json"]).unwrap();
        let arguments = [case.args, RELEASE.map(String::from).into(), case.cmake_args].concat();
        let [original, reference] = versions(tree);
        expect(&compare(&original, takes_reference.then_some(&reference), &arguments)?, 0, &["Nothing is lost"])
    });
}

#[test]
#[ignore = "needs CMake and nvcc"]
fn the_reference_migrations_pass() {
    check_migrations(true);
}

#[test]
#[ignore = "needs CMake and nvcc"]
fn what_the_fixer_writes_passes() {
    check_migrations(false);
}

#[test]
#[ignore = "needs CMake and nvcc"]
fn a_blocked_migration_is_not_confirmed() {
    require_tools(&["cmake", "make"]);
    let text = "cmake_minimum_required(VERSION 3.18)\nproject(p CXX)\nfind_package(CUDA)\ninclude(targets.cmake)\n";
    let files = [(LIST_FILE, text), ("targets.cmake", "cuda_add_executable(app main.cu)\n"), ("main.cu", "")];
    let project = sandbox(&files.map(|(name, text)| (name.into(), text.into())).into());
    assert_run(verify(&project).args(["--exclude", "targets.cmake"]), 2, "the move from FindCUDA is blocked");
    assert_run(verify(&project).args(["--select", "syntax-error"]), 0, "Nothing to fix");
}

#[test]
#[ignore = "needs CMake and nvcc"]
fn a_project_that_leaves_cuda_off_is_not_confirmed() {
    require_tools(&["cmake", "nvcc", "make"]);
    let text = "cmake_minimum_required(VERSION 3.18)\nproject(p NONE)\nif(GPU)\n  enable_language(CUDA)\nendif()\n";
    let project = sandbox(&Tree::from([(LIST_FILE.into(), text.into())]));
    assert_run(verify(&project).args(["--against", "."]), 2, "leaves CUDA off");
    assert_run(verify(&project).args(["--against", ".", "-DGPU=ON"]).args(RELEASE), 0, "Nothing is lost");
}

#[test]
#[ignore = "needs CMake and nvcc"]
fn a_missing_nvcc_is_named() {
    require_tools(&["cmake", "make"]);
    let path = env::var_os("PATH").unwrap();
    let without_nvcc = env::join_paths(env::split_paths(&path).filter(|folder| !folder.join("nvcc").exists())).unwrap();
    // Keeps FindCUDA from a toolkit in its usual place.
    let not_found = "-DCUDA_TOOLKIT_ROOT_DIR=absent";
    let project = sample();
    let mut command = verify(&project);
    command.env("PATH", without_nvcc).env_remove("CUDA_PATH").args(["--against", ".", "--", not_found]);
    assert_run(&mut command, 2, "`nvcc` was not found");
}

#[test]
fn a_missing_cmake_is_named() {
    let project = sample();
    assert_run(verify(&project).env("PATH", project.path()), 2, "`cmake` was not found");
}

#[test]
fn cmake_arguments_cannot_leave_the_copies() {
    assert_run(verify(&sample()).args(["--", "-B", "build"]), 2, "leave out `-B`");
}
