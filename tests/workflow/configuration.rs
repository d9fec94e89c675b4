//! `.cmake-cuda-lint.yaml`, and the flags that override it.

use crate::folder::*;

const NONE: [&str; 0] = [];

fn configured(code: &str, config: &str) -> Folder {
    Folder::with(&[("sub/CMakeLists.txt", &project(code)), (CONFIG, config)])
}

#[test]
fn the_toolkit_comes_from_above_the_project_unless_a_flag_gives_it() {
    let folder = configured("set(CMAKE_CUDA_ARCHITECTURES 60)\n", "cuda-version: 13.0\n");
    assert_eq!(folder.faults("sub"), ["sub/CMakeLists.txt:3 unsupported-arch"]);
    assert_eq!(folder.faults("sub --cuda-version 12.9"), NONE);
}

#[test]
fn the_nearest_file_wins_and_the_named_one_beats_it() {
    let folder = configured(FAULT, "fail-on: never\n");
    folder.write("sub/.cmake-cuda-lint.yaml", "# Nothing yet.\n");
    folder.run("").exits(1);
    folder.run(&format!("--config {CONFIG}")).exits(0);
    folder.run("--config nowhere.yaml").exits(2).says("nowhere.yaml: no such file");
}

#[test]
fn rules_are_selected_and_ignored() {
    for config in ["select: [legacy-command]\n", "ignore: [invalid-arch]\n"] {
        let folder = configured(FAULT, config);
        folder.fix_changes_nothing("").exits(0);
        folder.run("--select missing-pic,invalid-arch").exits(1);
    }
    configured(FAULT, "").fix_changes_nothing("--ignore invalid-arch").exits(0);
}

#[test]
fn severities_decide_the_exit_status() {
    let folder = configured(FAULT, "severity:\n  invalid-arch: warning\nfail-on: error\n");
    folder.run("").exits(0).prints("warning[invalid-arch]");
    folder.run("--fail-on warning").exits(1);
}

#[test]
fn excluded_and_ignored_files_are_neither_reported_nor_edited() {
    for config in ["exclude: [sub]", "exclude: [./sub/]", "per-file-ignores:\n  'sub/*.txt': [invalid-arch]"] {
        configured(FAULT, config).fix_changes_nothing("sub/CMakeLists.txt").exits(0);
    }
    configured(FAULT, "").fix_changes_nothing("--exclude sub").exits(0);
    configured(FAULT, "exclude: [other]\nper-file-ignores: {sub: [missing-pic]}").run("").exits(1);
}

#[test]
fn known_options_decide_branches() {
    let code = format!("option(OLD \"\" OFF)\n{MENDED}if(OLD)\n{FAULT}endif()\n");
    configured(&code, "").run("").exits(1).prints("warning[invalid-arch]");
    configured(&code, "define: {OLD: OFF}").run("").exits(0);
    configured(&code, "define: {OLD: true}").run("").exits(1).prints("error[invalid-arch]");
    configured(&code, "define: {OLD: ON}").run("-DOLD:BOOL=OFF").exits(0);
}

#[test]
fn a_mistake_is_an_error_with_its_line_and_the_nearest_name() {
    for (config, line, advice) in [
        ("fail-on: error\ncuda_version: 12.9\n", 2, "did you mean `cuda-version`?"),
        ("ignore:\n  - missing-pic\n  - legacy-comand\n", 3, "did you mean `legacy-command`?"),
        ("severity:\n  missing-pic: warn\n", 2, "did you mean `warning`?"),
        ("severity:\n\tmissing-pic: note\n", 2, "blanks, not tabs"),
        ("\ncuda-version: latest\n", 2, "such as 12.9"),
    ] {
        configured(FAULT, config).fix_changes_nothing("").exits(2).says(&format!("{CONFIG}: line {line}")).says(advice);
    }
}

#[test]
fn a_file_saved_on_windows_means_the_same() {
    configured(FAULT, "\u{FEFF}ignore:\r\n  - invalid-arch\r\n").run("").exits(0);
}
