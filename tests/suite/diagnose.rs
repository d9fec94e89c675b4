//! `diagnose`, on real logs and on the other tools' wordings.
//!
//! `tests/logs/<case>.<rule>.log` is what CMake and nvcc print for a case of `tests/cases`, and the rule that explains it.

use std::process::Output;

use crate::cases::{Case, cases};
use crate::harness::*;

const RDC_FLAG: &str = "cmake_minimum_required(VERSION 3.20)\nproject(demo CXX CUDA)\nadd_executable(app main.cu)\n\
                        target_compile_options(app PRIVATE -rdc=true)\n";

struct Logged {
    case: Case,
    rule: String,
    log: String,
}

fn logged_cases() -> Vec<(String, Logged)> {
    let mut cases = cases();
    let logged = |(file, log): (String, String)| {
        let (name, rule) = file.trim_end_matches(".log").split_once('.').unwrap();
        let place = cases.iter().position(|(path, _)| path.ends_with(&format!("/{name}"))).unwrap();
        (name.to_owned(), Logged { case: cases.swap_remove(place).1, rule: rule.to_owned(), log })
    };
    read_tree(&data_folder("logs")).into_iter().map(logged).collect()
}

fn diagnose(tree: &Tree, log: &str, arguments: &[&str]) -> Output {
    let mut tree = with_stub_sources(tree.clone());
    tree.insert("build.log".to_owned(), log.to_owned());
    Sandbox::new(&tree, &["diagnose", "build.log"]).run(arguments)
}

fn rules_for(tree: &Tree, log: &str, arguments: &[&str]) -> Vec<String> {
    let output = diagnose(tree, log, &[arguments, &["--output-format", "json"]].concat());
    serde_json::from_slice::<Vec<Reported>>(&output.stdout).unwrap().into_iter().map(|it| it.rule).collect()
}

fn project(cmake: &str) -> Tree {
    Tree::from([("CMakeLists.txt".to_owned(), cmake.to_owned())])
}

fn puts_first(Logged { case, rule, .. }: &Logged, log: &str) -> Outcome {
    let rules = rules_for(&case.tree, log, &case.args.iter().map(String::as_str).collect::<Vec<_>>());
    ensure(rules.first() == Some(rule), || format!("it gives {rules:?}, for this log:\n{log}"))
}

#[test]
fn the_right_rule_comes_first_for_each_real_log() {
    check_all(&logged_cases(), |logged| puts_first(logged, &logged.log));
}

#[test]
fn other_tools_wordings_are_understood() {
    for log in [
        "main.obj : error LNK2019: unresolved external symbol __cudaRegisterLinkedBinary_7_main_cu referenced in f\r\n",
        "\u{1B}[1mld.lld: \u{1B}[0;31merror: \u{1B}[0mundefined symbol: __cudaRegisterLinkedBinary_7_main_cu\n",
        "main.cu:(.text+0x2a): undefined reference to \u{2018}__cudaRegisterLinkedBinary_7_main_cu\u{2019}",
    ] {
        assert_eq!(rules_for(&project(RDC_FLAG), log, &[]), ["manual-rdc-flag"], "{log}");
    }
}

#[test]
fn the_finding_that_the_error_names_hides_the_others_of_its_rule() {
    let cmake = format!("{RDC_FLAG}add_executable(tool main.cu)\ntarget_compile_options(tool PRIVATE -dc)\n");
    let log = "CMakeFiles/tool.dir/main.cu.o: undefined reference to `__cudaRegisterLinkedBinary_7_main_cu'";
    let shown = String::from_utf8(diagnose(&project(&cmake), log, &["--output-format", "concise"]).stdout).unwrap();
    assert!(shown.contains("CMakeLists.txt:6:") && !shown.contains("CMakeLists.txt:4:"), "{shown}");
}

#[test]
fn the_log_tells_the_toolkit() {
    let cmake = "cmake_minimum_required(VERSION 3.20)\nset(CMAKE_CUDA_ARCHITECTURES 120)\nproject(demo CUDA)\n\
                 add_executable(app main.cu)\n";
    let error = "nvcc fatal   : Unsupported gpu architecture 'compute_120'\n";
    assert!(rules_for(&project(cmake), error, &[]).is_empty());
    let log = format!("-- The CUDA compiler identification is NVIDIA 12.4.131\n{error}");
    assert_eq!(rules_for(&project(cmake), &log, &[]), ["unsupported-arch"]);
}

#[test]
fn a_build_folder_stands_for_its_project() {
    let sources = Sandbox::new(&with_stub_sources(project(RDC_FLAG)), &[""; 0]);
    let cache = format!("CMAKE_HOME_DIRECTORY:INTERNAL={}\n", sources.path().display());
    let build = Tree::from([("CMakeCache.txt".to_owned(), cache)]);
    assert_eq!(rules_for(&build, "undefined reference to `__cudaRegisterLinkedBinary_7'", &[]), ["manual-rdc-flag"]);
}

#[test]
fn what_is_not_explained_is_said_so() {
    for (log, status, expected) in [
        ("what(): cudaErrorInsufficientDriver", 1, "usual causes:\n  - The driver is older than the toolkit"),
        ("nvlink error   : Undefined reference to '_Z1fv'", 1, "(`explain device-link-across-shared-library`)"),
        ("main.cpp:3:1: error: expected ';'", 1, "This is not one of the CUDA build errors"),
        ("[100%] Built target app", 0, "The log has no error"),
    ] {
        let output = diagnose(&project(RDC_FLAG), log, &[]);
        let shown = String::from_utf8(output.stdout).unwrap();
        assert!(shown.contains(expected) && !shown.contains("manual-rdc-flag"), "{log}:\n{shown}");
        assert_eq!(output.status.code(), Some(status), "{log}");
    }
}

#[test]
fn a_missing_log_is_an_error() {
    let output = Sandbox::new(&project(RDC_FLAG), &["diagnose", "absent.log"]).run(&[]);
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("absent.log"));
}
