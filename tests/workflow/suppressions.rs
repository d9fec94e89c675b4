//! Comments that silence rules.

use crate::folder::*;

fn with(code: &str) -> Folder {
    Folder::with(&[(LIST, &project(code))])
}

#[test]
fn a_suppressed_place_is_neither_reported_nor_edited() {
    for code in [
        "# cmake-cuda-lint: ignore invalid-arch\nset(CMAKE_CUDA_ARCHITECTURES 7.5)\n",
        "set(CMAKE_CUDA_ARCHITECTURES 7.5) # cmake-cuda-lint: ignore invalid-arch -- a reason\r\n",
        "set(CMAKE_CUDA_ARCHITECTURES\n  #cmake-cuda-lint:ignore invalid-arch\n  7.5)\n",
        "set(CMAKE_CUDA_ARCHITECTURES 7.5)\n# cmake-cuda-lint: ignore-file invalid-arch\n",
    ] {
        with(code).fix_changes_nothing("").exits(0);
    }
}

#[test]
fn a_comment_covers_one_command_and_its_own_rules() {
    let elsewhere = with(&format!("set(x 1) # cmake-cuda-lint: ignore invalid-arch\n{FAULT}"));
    assert_eq!(elsewhere.faults(""), ["CMakeLists.txt:3 unused-suppression", "CMakeLists.txt:4 invalid-arch"]);
    let two_rules = with(&format!("# cmake-cuda-lint: ignore missing-pic, invalid-arch\n{FAULT}"));
    two_rules.run("").exits(1).prints("there is no `missing-pic` finding here").says("Found 1 warning");
}

#[test]
fn a_comment_for_a_rule_that_did_not_run_is_not_unused() {
    with(&format!("# cmake-cuda-lint: ignore invalid-arch\n{FAULT}")).run("--ignore invalid-arch").exits(0);
}

#[test]
fn a_malformed_comment_is_explained() {
    with("# cmake-cuda-lint: ignore invalid-arc\n").run("").exits(1).prints("did you mean `invalid-arch`?");
    with("# cmake-cuda-lint: disable\n").run("").exits(1).prints("write `cmake-cuda-lint: ignore RULE`");
}

#[test]
fn text_in_an_argument_is_no_comment() {
    let folder = with(&format!("message(\"# cmake-cuda-lint: ignore-file invalid-arch \")\n{FAULT}"));
    assert_eq!(folder.faults(""), ["CMakeLists.txt:4 invalid-arch"]);
}

#[test]
fn a_migration_that_needs_a_protected_place_says_so() {
    let folder = Folder::sample("legacy");
    folder.fix_changes_nothing("--exclude src").exits(1).prints("migration-blocker").prints("is excluded");
    let list = "src/CMakeLists.txt";
    folder.write(list, "# cmake-cuda-lint: ignore legacy-command\n".to_owned() + &folder.read(list));
    folder.fix_changes_nothing("").exits(1).prints("migration-blocker").prints("suppression comment");
}
