//! A temporary copy of one version of a project, and the runs of CMake on it.

use std::process::Command;
use std::{fs, io};

use regex_lite::Regex;
use tempfile::TempDir;

use super::{Source, process};
use crate::files::{self, Files, paths};

/// The generator whose files `makefiles.rs` reads.
const GENERATOR: &str = "Unix Makefiles";

pub struct ProjectCopy {
    _scratch: TempDir,
    /// Holds the copy and its build trees.
    pub scratch: String,
    top: String,
    project: String,
}

/// The lines of a program's output that say why it failed.
pub type Failure = Vec<String>;

impl ProjectCopy {
    /// Projects name targets after their folder, so both versions are copied under one `name`.
    pub fn new(files: &Files, source: &Source, name: &str) -> Result<ProjectCopy, String> {
        let copy = || -> io::Result<ProjectCopy> {
            let folder = tempfile::Builder::new().prefix("cuda-verify-").tempdir()?;
            let scratch = paths::resolve(folder.path())?;
            let top = paths::join(&paths::join(&scratch, "source"), name);
            let place = |path: &str| paths::join(&top, &paths::relative(path, &source.boundary));
            files::copy_tree(files, &source.boundary, top.as_ref())?;
            for (path, bytes) in &source.edits {
                // The copy of a read-only file is read-only too.
                fs::remove_file(place(path))?;
                fs::write(place(path), bytes)?;
            }
            Ok(ProjectCopy { project: place(&source.folder), _scratch: folder, scratch, top })
        };
        copy().map_err(|error| format!("cannot copy {} to a temporary folder: {error}", source.boundary))
    }

    /// Always in a fresh tree, because many projects configure differently the second time.
    pub fn configure(&self, arguments: &[String]) -> Result<Result<BuildTree<'_>, Failure>, String> {
        let folder = tempfile::Builder::new().prefix("build-").tempdir_in(&self.scratch);
        let folder = paths::from_native(&folder.map_err(|error| format!("cannot make a build tree: {error}"))?.keep());
        let mut cmake = Command::new("cmake");
        cmake.current_dir(&folder).args(["-Wno-dev", "-G", GENERATOR, "-S", &self.project, "-B", &folder]);
        cmake.args(arguments);
        let finished = process::run(cmake)?;
        let tree = BuildTree::read(self, folder);
        let excerpt = || tree.portable_lines(finished.excerpt(|line| line.starts_with("CMake Error")));
        Ok(if finished.succeeded { Ok(tree) } else { Err(excerpt()) })
    }
}

/// A folder in which CMake has generated a build.
pub struct BuildTree<'c> {
    pub copy: &'c ProjectCopy,
    pub folder: String,
    cache: String,
    /// What CMake found out about the compilers.
    compilers: String,
}

impl<'c> BuildTree<'c> {
    fn read(copy: &'c ProjectCopy, folder: String) -> BuildTree<'c> {
        let cache = read_text(&paths::join(&folder, "CMakeCache.txt"));
        let subfolders = fs::read_dir(paths::join(&folder, "CMakeFiles")).into_iter().flatten().flatten();
        let compilers = subfolders
            .flat_map(|entry| ["CMakeCXXCompiler.cmake", "CMakeCCompiler.cmake"].map(|name| entry.path().join(name)))
            .filter_map(|file| fs::read_to_string(file).ok())
            .collect();
        BuildTree { copy, folder, cache, compilers }
    }

    /// Whether FindCUDA, FindCUDAToolkit or the CUDA language found nvcc.
    pub fn has_found_nvcc(&self) -> bool {
        let entry = Regex::new(r"(?m)^(?:CUDA(?:Toolkit)?_NVCC_EXECUTABLE|CMAKE_CUDA_COMPILER):\w+=(.+)$");
        entry.expect("the pattern is valid").captures_iter(&self.cache).any(|found| !found[1].ends_with("NOTFOUND"))
    }

    /// The items of `CMAKE_CXX_<name>`, or of `CMAKE_C_<name>` in a project without C++.
    pub fn compiler_fact(&self, name: &str) -> impl Iterator<Item = &str> {
        let value = |language| {
            let start = format!("set(CMAKE_{language}_{name} \"");
            self.compilers.lines().find_map(|line| line.strip_prefix(&start)?.strip_suffix("\")"))
        };
        value("CXX").or_else(|| value("C")).into_iter().flat_map(|list| list.split(';'))
    }

    /// The text without the temporary folders, which differ between the copies.
    pub fn portable(&self, text: &str) -> String {
        let ProjectCopy { project, top, scratch, .. } = self.copy;
        let names = [(&self.folder, "<build>"), (project, "<source>"), (top, "<repository>"), (scratch, "<outside>")];
        names.into_iter().fold(text.to_owned(), |text, (folder, name)| text.replace(folder, name))
    }

    fn portable_lines(&self, lines: Vec<String>) -> Failure {
        lines.iter().map(|line| self.portable(line)).collect()
    }

    /// `progress` gets make's `[ 42%]` lines.
    pub fn build(&self, progress: &dyn Fn(&str)) -> Result<Result<(), Failure>, String> {
        const JOBS: &str = "CMAKE_BUILD_PARALLEL_LEVEL";
        let mut cmake = Command::new("cmake");
        cmake.args(["--build", &self.folder]);
        if let (None, Ok(cores)) = (std::env::var_os(JOBS), std::thread::available_parallelism()) {
            cmake.env(JOBS, cores.to_string());
        }
        let finished = process::run_watching(cmake, |line| {
            if line.starts_with('[') && line.get(4..6) == Some("%]") {
                progress(&self.portable(line));
            }
        })?;
        let signs = ["error:", "error :", "error   :", "fatal ", "undefined reference", "multiple definition", "***"];
        let excerpt = || self.portable_lines(finished.excerpt(|line| signs.iter().any(|sign| line.contains(sign))));
        Ok(if finished.succeeded { Ok(()) } else { Err(excerpt()) })
    }
}

/// Empty if CMake did not generate the file.
pub fn read_text(path: &str) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}
