//! Runs the real binary, and the real CMake, on projects in temporary folders.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use cmake_cuda_lint::catalog::Severity;
use cmake_cuda_lint::files::{Files, is_cmake_file};
use rayon::prelude::*;
use serde::Deserialize;
use tempfile::TempDir;

/// File contents by relative path.
pub type Tree = BTreeMap<String, String>;

/// `Err` says how a case falls short.
pub type Outcome<T = ()> = Result<T, String>;

#[derive(Debug, Deserialize)]
pub struct Reported {
    pub rule: String,
    pub severity: Severity,
    pub message: String,
    pub path: String,
    pub line: usize,
}

pub fn data_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

/// Every file below `folder`, by its relative path with `/`.
pub fn files_below(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    files.map(|path| (path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/"), path)).collect()
}

pub fn read_tree(folder: &Path) -> Tree {
    files_below(folder).into_iter().map(|(name, path)| (name, fs::read_to_string(path).unwrap())).collect()
}

/// Checks every named case, and fails with all that fall short.
pub fn check_all<T: Sync>(cases: &[(String, T)], check: impl Fn(&T) -> Outcome + Sync) {
    assert!(!cases.is_empty(), "there are no cases");
    let only = std::env::var("CASE").unwrap_or_default();
    let chosen = cases.par_iter().filter(|(name, _)| name.contains(&only));
    let failures: Vec<String> =
        chosen.filter_map(|(name, case)| Some(format!("{name}: {}", check(case).err()?))).collect();
    assert!(failures.is_empty(), "{} of {} cases fall short\n\n{}", failures.len(), cases.len(), failures.join("\n\n"));
}

pub fn ensure(holds: bool, otherwise: impl FnOnce() -> String) -> Outcome {
    if holds { Ok(()) } else { Err(otherwise()) }
}

pub fn diff(expected: &Tree, actual: &Tree) -> String {
    let text = |tree: &Tree, name: &str| tree.get(name).cloned().unwrap_or_default();
    let names = expected.keys().chain(actual.keys().filter(|name| !expected.contains_key(*name)));
    let patches = names.map(|name| {
        let (old, new) = (text(expected, name), text(actual, name));
        similar::TextDiff::from_lines(&old, &new).unified_diff().header(name, name).to_string()
    });
    patches.collect()
}

/// Adds a trivial file for each source that the CMake code names and the case does not care about.
pub fn with_stub_sources(mut tree: Tree) -> Tree {
    for (name, text) in tree.clone().iter().filter(|(name, _)| name.ends_with("CMakeLists.txt")) {
        let words = text.split(|it: char| it.is_whitespace() || "()\";".contains(it));
        let is_plain = |word: &&str| word.chars().all(|it| it.is_alphanumeric() || "._".contains(it));
        for source in words.filter(is_plain).filter(|word| [".cu", ".cpp", ".c"].iter().any(|it| word.ends_with(it))) {
            let code = if source.starts_with("main.") { "int main() {}\n" } else { "\n" };
            tree.entry(name.replace("CMakeLists.txt", source)).or_insert_with(|| code.to_owned());
        }
    }
    tree
}

/// Fails, rather than skips, where the real tools are missing.
pub fn require_tools(tools: &[&str]) {
    for tool in tools {
        assert!(Command::new(tool).arg("--version").output().is_ok(), "this test needs `{tool}` on PATH");
    }
}

/// A project on disk, with the arguments that every run of the linter on it gets.
pub struct Sandbox {
    folder: TempDir,
    arguments: Vec<String>,
}

impl Sandbox {
    pub fn new(tree: &Tree, arguments: &[impl AsRef<str>]) -> Sandbox {
        let folder = tempfile::Builder::new().prefix("project").tempdir().unwrap();
        for (name, text) in tree {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Sandbox { folder, arguments: arguments.iter().map(|it| it.as_ref().to_owned()).collect() }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        let mut linter = Command::new(env!("CARGO_BIN_EXE_cmake-cuda-lint"));
        linter.current_dir(self.path()).args(&self.arguments).args(arguments).output().unwrap()
    }

    fn findings_after(&self, arguments: &[&str]) -> Outcome<Vec<Reported>> {
        let output = self.run(&[arguments, &["--output-format", "json"]].concat());
        let failure = || format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
        ensure(matches!(output.status.code(), Some(0 | 1)), failure)?;
        serde_json::from_slice(&output.stdout).map_err(|error| format!("{error}, with {}", failure()))
    }

    pub fn lint(&self) -> Outcome<Vec<Reported>> {
        self.findings_after(&[])
    }

    /// The files after fixing. What parsed must still parse, and a second run must change nothing.
    pub fn fix(&self, is_unsafe: bool) -> Outcome<Tree> {
        let arguments = if is_unsafe { &["--fix", "--unsafe-fixes"][..] } else { &["--fix"] };
        let before = read_tree(self.path());
        self.findings_after(arguments)?;
        let fixed = read_tree(self.path());
        if fixed == before {
            return Ok(fixed);
        }
        let files = Files::default();
        for (name, text) in fixed.iter().filter(|(name, text)| is_cmake_file(name) && before.get(*name) != Some(text)) {
            let parses = files.draft(name, text.clone().into_bytes()).script().is_ok();
            ensure(parses, || format!("the fixed {name} does not parse:\n{text}"))?;
        }
        self.findings_after(arguments)?;
        let again = read_tree(self.path());
        ensure(again == fixed, || format!("a second fix changes the files again:\n{}", diff(&fixed, &again)))?;
        Ok(fixed)
    }

    /// Configures and builds with the tools on `PATH`. `Err` holds the log.
    pub fn build(&self, cmake_arguments: &[String]) -> Outcome {
        let run = |command: &mut Command| {
            let output = command.current_dir(self.path()).output().unwrap();
            ensure(output.status.success(), || String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
        };
        if !self.path().join("CMakeLists.txt").exists() {
            return run(&mut Command::new("make"));
        }
        let build = TempDir::new().unwrap();
        run(Command::new("cmake").args(["-S", ".", "-B"]).arg(build.path()).args(cmake_arguments))?;
        run(Command::new("cmake").arg("--build").arg(build.path()))
    }
}
