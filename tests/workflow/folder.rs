//! A temporary folder to run the binary in, and small projects to put there.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_cmake-cuda-lint");
pub const LIST: &str = "CMakeLists.txt";
pub const CONFIG: &str = ".cmake-cuda-lint.yaml";

pub const HEAD: &str = "cmake_minimum_required(VERSION 3.20)\nproject(demo CXX CUDA)\n";
/// An `invalid-arch` error, with a safe fix.
pub const FAULT: &str = "set(CMAKE_CUDA_ARCHITECTURES 7.5)\n";
pub const MENDED: &str = "set(CMAKE_CUDA_ARCHITECTURES 75)\n";
pub const TARGET: &str = "add_executable(app main.cu)\n";

/// A project with `code` from line 3, and a target after it.
pub fn project(code: &str) -> String {
    [HEAD, code, TARGET].concat()
}

pub struct Folder(TempDir);

pub struct Run {
    pub status: Option<i32>,
    pub raw_stdout: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it).into_owned());
        Run { status: output.status.code(), raw_stdout: output.stdout, stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Run {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Run {
        assert!(self.stdout.contains(text), "`{text}` is not in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Run {
        assert!(self.stderr.contains(text), "`{text}` is not in:\n{}", self.stderr);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Folder {
    /// Looks like the top of a git repository, so that nothing above it counts.
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder::without_git(files);
        fs::create_dir(folder.path(".git")).unwrap();
        folder
    }

    pub fn without_git(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn faulty() -> Folder {
        Folder::with(&[(LIST, &project(FAULT))])
    }

    pub fn sample(name: &str) -> Folder {
        let folder = Folder::with(&[]);
        let sample = format!("{}/samples/{name}", env!("CARGO_MANIFEST_DIR"));
        cmake_cuda_lint::files::copy_tree(&Default::default(), &sample, &folder.path("")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Code that has `TARGET` gets its source beside it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if String::from_utf8_lossy(content.as_ref()).contains(TARGET.trim_end()) {
            fs::write(path.with_file_name("main.cu"), "int main() {}\n").unwrap();
        }
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file, with its bytes.
    pub fn contents(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let entries = walkdir::WalkDir::new(self.path("")).sort_by_file_name().into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).unwrap())).collect()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// Blanks separate the arguments.
    pub fn run(&self, arguments: &str) -> Run {
        Run::of(self.command(BINARY).args(arguments.split_whitespace()))
    }

    /// The errors and warnings, as `path:line rule`.
    pub fn faults(&self, arguments: &str) -> Vec<String> {
        let findings = self.run(&format!("--fail-on never --output-format json {arguments}")).exits(0).json();
        let serious = findings.as_array().unwrap().iter().filter(|it| it["severity"] != "note");
        serious.map(|it| format!("{}:{} {}", it["path"], it["line"], it["rule"]).replace('"', "")).collect()
    }

    /// Runs with `--fix`, which must leave every file as it is.
    #[track_caller]
    pub fn fix_changes_nothing(&self, arguments: &str) -> Run {
        let before = self.contents();
        let run = self.run(&format!("--fix {arguments}"));
        assert!(self.contents() == before, "files changed:\n{}", run.stderr);
        run
    }
}
