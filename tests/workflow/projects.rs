//! Which projects a path stands for, and which of their files are the user's.

use crate::folder::*;

const NONE: [&str; 0] = [];

#[test]
fn any_file_or_subdirectory_stands_for_its_whole_project() {
    let top = format!("{HEAD}include(cmake/arch.cmake)\nadd_subdirectory(src/app)\n");
    let app = format!("project(app)\n{TARGET}");
    let files =
        [(LIST, &*top), ("cmake/arch.cmake", FAULT), ("src/app/CMakeLists.txt", &app), ("include/deep/app.h", "")];
    for folder in [Folder::with(&files), Folder::without_git(&files)] {
        for path in ["src/app/CMakeLists.txt", "src/app/main.cu", "include/deep/app.h", "src", "cmake/arch.cmake"] {
            assert_eq!(folder.faults(path), ["cmake/arch.cmake:1 invalid-arch"], "{path}");
        }
    }
}

#[test]
fn only_the_projects_of_the_paths_given_are_fixed() {
    let faulty = project(FAULT);
    let folder = Folder::with(&[(LIST, &faulty), ("a/CMakeLists.txt", &faulty), ("a-b/CMakeLists.txt", &faulty)]);
    folder.run("").exits(1).says("in 3 projects");
    folder.run("--fix a/main.cu a").exits(0);
    assert_eq!(folder.faults(""), ["CMakeLists.txt:3 invalid-arch", "a-b/CMakeLists.txt:3 invalid-arch"]);
}

#[test]
fn a_folder_that_nothing_adds_is_not_judged_as_a_project() {
    let folder = Folder::with(&[(LIST, &project(MENDED)), ("old/CMakeLists.txt", TARGET), ("old/bad.cmake", "if(")]);
    folder.run("").exits(0).says("in 1 project");
    folder.run("old").exits(0).says("in 1 project");
}

#[test]
fn a_minimum_makes_no_project_of_a_folder_that_does_not_set_up_cuda() {
    let minimum = "cmake_minimum_required(VERSION 3.20)\n";
    let (fragment, whole) = (format!("{minimum}{TARGET}"), format!("{minimum}enable_language(CUDA)\n{FAULT}{TARGET}"));
    let folder =
        Folder::with(&[(LIST, &project(MENDED)), ("a/CMakeLists.txt", &fragment), ("b/CMakeLists.txt", &whole)]);
    folder.run("").says("in 2 projects");
    assert_eq!(folder.faults(""), ["b/CMakeLists.txt:3 invalid-arch"]);
}

#[test]
fn a_source_outside_every_project_passes() {
    Folder::with(&[("notes/kernel.cu", "")]).run("notes/kernel.cu").exits(0);
}

#[test]
fn what_is_not_the_users_is_read_but_left_alone_unless_named() {
    let top = format!("{HEAD}add_subdirectory(vendor)\n");
    for marker in [(".gitignore", "/vendor/\n"), ("vendor/.git", "gitdir: ../.git/modules/vendor\n")] {
        let folder = Folder::with(&[(LIST, &top), ("vendor/CMakeLists.txt", &project(FAULT)), marker]);
        folder.fix_changes_nothing("").exits(0);
        folder.run("targets").prints("app: executable");
        assert_eq!(folder.faults("vendor"), ["vendor/CMakeLists.txt:3 invalid-arch"]);
    }
}

#[test]
fn what_git_tracks_is_never_ignored() {
    let long = format!("build/{}.cmake", "a".repeat(200));
    let top = project(&format!("include({long})\ninclude(build/local.cmake)\ninclude(tracked.cmake)\n"));
    for (hash, version) in [("sha1", "2"), ("sha1", "4"), ("sha256", "2")] {
        let folder = Folder::without_git(&[(LIST, &top), (".gitignore", "*.txt\n*.cmake\n[Bb]uild/\n")]);
        for (index, name) in [&long, "build/local.cmake", "tracked.cmake"].iter().enumerate() {
            folder.write(name, format!("{FAULT}add_executable(app{index} main.cu)\n"));
        }
        let git = |arguments: &[&str]| Run::of(folder.command("git").args(arguments)).exits(0);
        git(&["init", "--object-format", hash]);
        git(&["add", "--force", LIST, &long]);
        git(&["add", "--force", "--intent-to-add", "tracked.cmake"]);
        git(&["update-index", "--index-version", version]);
        assert_eq!(folder.faults(""), [format!("{long}:1 invalid-arch"), "tracked.cmake:1 invalid-arch".into()]);
    }
}

#[test]
fn build_trees_are_passed_over() {
    let fetched = ("out/_deps/lib-src/CMakeLists.txt", &*project(FAULT));
    assert_eq!(Folder::with(&[(LIST, &project(MENDED)), ("out/CMakeCache.txt", ""), fetched]).faults(""), NONE);
}

#[test]
fn a_submodule_in_a_source_archive_is_passed_over() {
    let declaration = (".gitmodules", "[submodule \"lib\"]\r\n\tpath = third party/lib\r\n");
    let folder =
        Folder::with(&[(LIST, &project(MENDED)), declaration, ("third party/lib/CMakeLists.txt", &project(FAULT))]);
    assert_eq!(folder.faults(""), NONE);
}

fn sharing() -> Folder {
    let list = project("include(../arch.cmake)\n");
    Folder::with(&[("arch.cmake", FAULT), ("a/CMakeLists.txt", &list), ("b/CMakeLists.txt", &list)])
}

#[test]
fn a_shared_file_is_reported_once_and_fixed_if_all_its_projects_agree() {
    let folder = sharing();
    assert_eq!(folder.faults("arch.cmake"), ["arch.cmake:1 invalid-arch"]);
    folder.fix_changes_nothing("a");
    folder.run("--fix").exits(0);
    assert_eq!(folder.read("arch.cmake"), MENDED);
}

#[test]
fn a_shared_file_is_left_alone_if_one_of_its_projects_does_not_want_the_fix() {
    let folder = sharing();
    folder.write("b/.cmake-cuda-lint.yaml", "ignore: [invalid-arch]");
    folder.fix_changes_nothing("").exits(1);
}

#[test]
fn a_project_is_not_fixed_at_the_cost_of_a_neighbour_that_was_not_named() {
    let folder = Folder::with(&[
        ("a/CMakeLists.txt", &project("include(arch.cmake)\n")),
        ("a/arch.cmake", FAULT),
        ("b/CMakeLists.txt", &project("include(../a/arch.cmake)\n")),
    ]);
    folder.fix_changes_nothing("a").exits(1);
}

#[test]
fn a_large_tree_is_evaluated_only_if_something_in_it_can_matter() {
    let endless = "cmake_minimum_required(VERSION 3.20)\nproject(demo CXX)\nwhile(TRUE)\nendwhile()\n";
    let large = |top: &str, extra: (&str, &str)| {
        let folder = Folder::with(&[(LIST, top), ("config.h.cmake", "/* no CMake */\n"), extra]);
        (0..200).for_each(|number| folder.write(&format!("parts/{number}.cmake"), "option(FAST \"As CUDA is\")\n"));
        folder
    };
    large(endless, ("notes.txt", "")).run("").exits(0);
    Folder::with(&[(LIST, endless), ("long.cmake", &"set(a b)\n".repeat(15_000))]).run("").exits(0);
    for sign in [("kernel.cu", ""), ("gpu.cmake", "enable_language(CUDA)\n"), ("gpu.cmake", "CUDA_ADD_LIBRARY(a)\n")] {
        large(endless, sign).run("").exits(2).says("a loop runs more than the limit");
    }
    assert_eq!(large("include(flags.cmake)\n", ("flags.cmake", "if(")).faults(""), ["flags.cmake:1 syntax-error"]);
}
