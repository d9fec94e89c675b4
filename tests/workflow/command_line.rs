//! Exit statuses, streams, colour and messages.

use crate::folder::*;

#[test]
fn the_exit_status_follows_what_is_left() {
    let folder = Folder::faulty();
    folder.run("").exits(1).prints("error[invalid-arch]").says("Found 1 error").says("`--fix` mends 1");
    folder.run("--fail-on never").exits(0);
    folder.run("--fix").exits(0).says("Changed 1 file: CMakeLists.txt");
    assert_eq!(folder.read(LIST), project(MENDED));
    folder.fix_changes_nothing("").exits(0).says("Nothing to fix.");
}

#[test]
fn notes_never_fail_a_run() {
    Folder::with(&[(LIST, &project("set(CMAKE_CUDA_ARCHITECTURES 75-real)\n"))])
        .run("")
        .exits(0)
        .prints("note[no-ptx-fallback]");
}

#[test]
fn unsafe_fixes_wait_for_their_flag() {
    let folder = Folder::with(&[(LIST, &project("set(CMAKE_CUDA_ARCHITECTURE 75)\n"))]);
    folder.fix_changes_nothing("").exits(1).says("`--fix --unsafe-fixes` mends 1");
    folder.run("--fix --unsafe-fixes").exits(0);
    assert!(folder.read(LIST).contains("set(CMAKE_CUDA_ARCHITECTURES"));
}

#[test]
fn the_summary_of_a_migration_names_the_files_and_the_minimum() {
    let folder = Folder::sample("legacy");
    folder.run("--fix").exits(0).says("cmake/CudaFlags.cmake").says("now needs CMake 3.");
}

#[test]
fn bad_paths_are_named_and_the_others_are_still_linted() {
    let folder = Folder::with(&[("good/CMakeLists.txt", &project(FAULT)), ("docs/index.md", "")]);
    let run = folder.run("nowhere docs good").exits(2).prints("invalid-arch");
    run.says("error: nowhere: no such file or folder").says("error: docs: no CMake files in this folder");
}

#[test]
fn a_refused_project_does_not_stop_the_others() {
    let endless = project(&format!("{FAULT}function(again)\n  again()\nendfunction()\nagain()\n"));
    let folder = Folder::with(&[("a/CMakeLists.txt", &endless), ("b/CMakeLists.txt", &project(FAULT))]);
    folder.run("--fix").exits(2).says("error: a/CMakeLists.txt:");
    assert_eq!(folder.read("a/CMakeLists.txt"), endless);
    assert_eq!(folder.read("b/CMakeLists.txt"), project(MENDED));
}

#[test]
fn a_project_with_a_syntax_error_is_not_fixed() {
    let folder = Folder::with(&[(LIST, &(project(FAULT) + "include(bad.cmake)\n")), ("bad.cmake", "if(\n")]);
    folder.fix_changes_nothing("").exits(1).prints("syntax-error");
}

#[test]
fn a_file_that_lone_crs_turn_into_one_comment_is_reported() {
    let folder = Folder::with(&[(LIST, &format!("# The demo.\n{}", project(FAULT)).replace('\n', "\r"))]);
    folder.run("").exits(0).prints("lines end in a lone CR");
}

#[test]
fn the_summary_asks_for_the_toolkit_where_it_matters() {
    let folder = Folder::sample("faulty");
    folder.run("").says("Give yours with `--cuda-version X.Y`");
    assert!(!folder.run("--cuda-version 12.9").stderr.contains("Give yours"));
}

#[test]
fn a_descent_through_unknown_folders_is_not_refused() {
    let descent = "function(visit folder)\n  get_directory_property(below DIRECTORY ${folder} SUBDIRECTORIES)\n  \
        foreach(inner ${below})\n    visit(${inner})\n  endforeach()\nendfunction()\nvisit(.)\n";
    Folder::with(&[(LIST, &project(&format!("{MENDED}{descent}")))]).run("").exits(0);
}

#[test]
fn slips_in_flags_are_explained() {
    let folder = Folder::faulty();
    folder.run("--select legacy-comand").exits(2).says("did you mean `legacy-command`?");
    folder.run("--cuda-version twelve").exits(2).says("such as 12.9");
    folder.run("-DNAME").exits(2).says("NAME=VALUE");
}

#[test]
fn colour_follows_the_terminal_and_the_environment() {
    let folder = Folder::faulty();
    let is_coloured = |variables: &[&str]| {
        let run = Run::of(folder.command(BINARY).envs(variables.iter().map(|name| (name, "1"))));
        (run.stdout + &run.stderr).contains('\u{1b}')
    };
    assert!(!is_coloured(&[]) && !is_coloured(&["NO_COLOR"]) && is_coloured(&["CLICOLOR_FORCE"]));
}

#[test]
fn help_has_examples_and_completions_know_the_rules() {
    let folder = Folder::with(&[]);
    folder.run("--help").exits(0).prints("Examples:");
    for shell in ["bash", "zsh", "fish"] {
        folder.run(&format!("completions {shell}")).exits(0).prints("cuda-version").prints("missing-cudadevrt");
    }
}
