//! Fixing harms no file, whatever the state of the disk.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use cmake_cuda_lint::files::{Change, Files, write_together};

use crate::folder::*;

/// Directories that each have a fault to fix, `d0` first.
fn project_of_many_files(count: usize) -> Folder {
    let added: String = (0..count).map(|index| format!("add_subdirectory(d{index})\n")).collect();
    let folder = Folder::with(&[(LIST, &format!("{HEAD}{added}")), ("main.cu", "int main() {}\n")]);
    for index in 0..count {
        folder.write(&format!("d{index}/{LIST}"), format!("{FAULT}add_executable(app{index} ../main.cu)\n"));
    }
    folder
}

#[test]
fn the_mode_is_kept() {
    let folder = Folder::faulty();
    fs::set_permissions(folder.path(LIST), Permissions::from_mode(0o751)).unwrap();
    folder.run("--fix").exits(0).says("Changed");
    assert_eq!(fs::metadata(folder.path(LIST)).unwrap().permissions().mode() & 0o777, 0o751);
}

#[test]
fn a_link_stays_a_link() {
    let folder = Folder::with(&[("real/list.txt", &project(FAULT)), ("main.cu", "")]);
    symlink("real/list.txt", folder.path(LIST)).unwrap();
    folder.run("--diff").prints("--- a/real/list.txt");
    folder.run("--fix").exits(0);
    assert!(folder.path(LIST).is_symlink());
    assert_eq!(folder.read("real/list.txt"), project(MENDED));
}

#[test]
fn nothing_is_written_through_a_link_that_leaves_the_project() {
    let outside = Folder::with(&[("arch.cmake", FAULT)]);
    for (target, link, included) in [("arch.cmake", "arch.cmake", "arch.cmake"), ("", "cmake", "cmake/arch.cmake")] {
        let folder = Folder::with(&[(LIST, &project(&format!("include({included})\n")))]);
        symlink(outside.path(target), folder.path(link)).unwrap();
        folder.fix_changes_nothing("").exits(0);
        assert_eq!(outside.read("arch.cmake"), FAULT);
    }
}

#[test]
fn one_read_only_file_keeps_the_whole_project_as_it_is() {
    let folder = project_of_many_files(2);
    fs::set_permissions(folder.path("d1/CMakeLists.txt"), Permissions::from_mode(0o444)).unwrap();
    let run = folder.fix_changes_nothing("").exits(2).says("cannot write d1/CMakeLists.txt: the file is read-only");
    run.says("Found 2 errors");
}

/// A limit on file size fails a write part of the way through, as a full disk does, and needs no privileges.
#[test]
fn a_write_that_runs_out_of_room_changes_nothing() {
    let folder = project_of_many_files(2);
    folder.write("d1/CMakeLists.txt", folder.read("d1/CMakeLists.txt") + &"# padding\n".repeat(1000));
    let before = folder.contents();
    let run = Run::of(folder.command("sh").args(["-c", "ulimit -f 2 && exec \"$0\" --fix", BINARY]));
    run.exits(2).says("nothing was fixed: cannot write d1/CMakeLists.txt");
    assert!(folder.contents() == before);
}

#[test]
fn ctrl_c_while_writing_waits_until_every_file_is_replaced() {
    const FILES: usize = 300;
    let is_interrupted = || {
        let folder = project_of_many_files(FILES);
        let count = folder.contents().len();
        let mut fixer =
            folder.command(BINARY).arg("--fix").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // The first temporary file shows that writing has begun.
        while fixer.try_wait().unwrap().is_none() {
            if fs::read_dir(folder.path("d0")).unwrap().count() > 1 {
                Run::of(folder.command("sh").args(["-c", &format!("kill -INT {}", fixer.id())]));
                break;
            }
        }
        let status = fixer.wait().unwrap();
        assert!((0..FILES).all(|index| folder.read(&format!("d{index}/{LIST}")).starts_with(MENDED)));
        assert_eq!(folder.contents().len(), count, "a temporary file is left");
        status.signal() == Some(signal_hook::consts::SIGINT)
    };
    assert!((0..20).any(|_| is_interrupted()), "the signal never came in time");
}

#[test]
fn a_file_that_changed_meanwhile_keeps_the_whole_project_as_it_is() {
    let (folder, files) = (Folder::with(&[("a.cmake", "old"), ("b.cmake", "old")]), Files::default());
    let changes = ["a.cmake", "b.cmake"].map(|name| {
        let before = files.read(folder.path(name).to_str().unwrap()).unwrap();
        Change { before, after: files.draft(&before.path, b"fixed".into()) }
    });
    folder.write("b.cmake", "edited");
    let before = folder.contents();
    assert!(write_together(&changes).unwrap_err().contains("b.cmake: the file changed while it was being fixed"));
    assert!(folder.contents() == before);
}

#[test]
fn fifos_and_looping_links_are_harmless() {
    let folder = Folder::with(&[(LIST, &project(&format!("file(GLOB_RECURSE all *.cu)\n{FAULT}")))]);
    fs::create_dir(folder.path("sub")).unwrap();
    Run::of(folder.command("mkfifo").args(["pipe.cmake", "pipe.cu", ".gitignore", "sub/CMakeLists.txt"])).exits(0);
    for (target, link) in [("..", "sub/up"), ("self.cmake", "self.cmake"), ("gone", "gone.cmake")] {
        symlink(target, folder.path(link)).unwrap();
    }
    folder.run("--fix").exits(0).says("Changed 1 file");
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let folder = Folder::with(&[(LIST, &project(&format!("include(pipe.cmake)\n{FAULT}")))]);
    Run::of(folder.command("mkfifo").arg("pipe.cmake")).exits(0);
    folder.fix_changes_nothing("").exits(2).says("pipe.cmake").says("not a regular file");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::faulty();
    for (arguments, status) in [("", 1), ("--diff", 1), ("explain", 0), ("targets", 0), ("completions bash", 0)] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = folder.command(BINARY);
        Run::of(command.args(arguments.split_whitespace()).stdout(closed.try_clone().unwrap()).stderr(closed))
            .exits(status);
    }
}
