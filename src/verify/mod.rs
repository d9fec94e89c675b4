//! Lets the real CMake and nvcc compare two versions of a project. The only code that starts other programs.
//!
//! The evidence is what CMake generated; the model plays no part, so that its mistakes cannot hide themselves.

mod compare;
mod copy;
mod dry_run;
mod evidence;
mod host;
mod jobs;
mod makefiles;
mod process;
mod report;
mod setting;
mod weigh;

use std::process::Command;

pub use jobs::{against_fixes, against_folder};
pub use process::is_interrupted;
pub use report::{Report, Verdict};

use crate::files::{Files, paths};
use crate::syntax::Version;
use compare::Comparison;
use copy::{BuildTree, Failure, ProjectCopy};
use weigh::Scale;

/// Lets CMake 4 configure a project that declares a minimum below 3.5.
const OLD_MINIMUM: &str = "-DCMAKE_POLICY_VERSION_MINIMUM=3.5";

/// One version of a project.
pub struct Source {
    /// Holds the top `CMakeLists.txt`.
    folder: String,
    /// The folder to copy, since a project may reach above its own.
    boundary: String,
    /// The files that differ from those on disk.
    edits: Vec<(String, Vec<u8>)>,
}

/// Two versions to compare.
pub struct Job {
    before: Source,
    after: Source,
    /// The toolkit that the second version is meant for.
    cuda_version: Option<Version>,
    /// The titles of the fixes that are meant to change the build.
    repairs: Vec<String>,
}

impl Job {
    pub fn folder(&self) -> &str {
        &self.before.folder
    }
}

pub struct Verifier<'a> {
    files: &'a Files,
    cmake_arguments: Vec<String>,
    build_types: Vec<String>,
    builds: bool,
    progress: &'a dyn Fn(&str),
}

impl<'a> Verifier<'a> {
    /// Fails if CMake is missing, or if an argument would take it away from the copies.
    pub fn new(
        files: &'a Files,
        cmake_arguments: Vec<String>,
        builds: bool,
        progress: &'a dyn Fn(&str),
    ) -> Result<Verifier<'a>, String> {
        let is_ours = |word: &&String| ["-G", "-S", "-B"].iter().any(|option| word.starts_with(option));
        if let Some(word) = cmake_arguments.iter().find(is_ours) {
            return Err(format!("leave out `{word}`: `verify` chooses CMake's folders and its generator"));
        }
        for program in ["cmake", "make"] {
            let mut command = Command::new(program);
            command.arg("--version");
            process::run(command)?;
        }
        let definitions = cmake_arguments.iter().map(|word| word.strip_prefix("-D").unwrap_or(word));
        let given = definitions.filter_map(|it| it.strip_prefix("CMAKE_BUILD_TYPE")?.split_once('=')).next_back();
        let build_types = given.map_or(vec!["Release".into(), "Debug".into()], |(_, name)| vec![name.to_owned()]);
        Ok(Verifier { files, cmake_arguments, build_types, builds, progress })
    }

    /// `Err` where a tool is missing or cannot be run.
    pub fn verify(&self, job: &Job) -> Result<Report, String> {
        let name = paths::file_name(&job.before.boundary);
        (self.progress)("Copying the project");
        let before = ProjectCopy::new(self.files, &job.before, name)?;
        let after = ProjectCopy::new(self.files, &job.after, name)?;
        let scale = Scale::new(&job.before, job.cuda_version);
        let has_cuda_version = job.cuda_version.is_some();
        let mut report = Report { repairs: job.repairs.clone(), has_cuda_version, ..Report::default() };
        let mut arguments = self.cmake_arguments.clone();
        for build_type in &self.build_types {
            arguments.push(format!("-DCMAKE_BUILD_TYPE={build_type}"));
            let shown = if build_type.is_empty() { "no build type" } else { build_type };
            (self.progress)(&format!("Configuring the original ({shown})"));
            let old = configure_original(&before, &mut arguments)?;
            require_nvcc(&old)?;
            (self.progress)(&format!("Configuring the result ({shown})"));
            let new = after.configure(&arguments)?;
            if let Ok(old) = &old {
                let before = evidence::gather(old)?;
                let after = new.as_ref().ok().map(evidence::gather).transpose()?;
                report.add_original(&before);
                if let Some(after) = &after {
                    (self.progress)(&format!("Comparing the commands ({shown})"));
                    let differences = &mut report.differences;
                    Comparison { before: &before, after, scale: &scale, build_type: shown, differences }.run()?;
                    report.build_types.push(shown.to_owned());
                }
            }
            if let (true, Ok(new)) = (self.builds && report.builds.is_none(), &new) {
                report.builds = Some(self.build(old.as_ref().ok(), new)?);
            }
            report.configure_failures = [old.err(), new.err()];
            if report.configure_failures.iter().any(Option::is_some) {
                break;
            }
        }
        Ok(report)
    }

    /// The original is built only to tell whose fault a failure is.
    fn build(&self, old: Option<&BuildTree>, new: &BuildTree) -> Result<report::Build, String> {
        (self.progress)("Building the result");
        let Err(failure) = new.build(self.progress)? else { return Ok(report::Build::Succeeds) };
        let original_builds = match old {
            Some(old) => {
                (self.progress)("That failed; building the original");
                old.build(self.progress)?.is_ok()
            }
            None => false,
        };
        Ok(report::Build::Fails { failure, original_builds })
    }
}

/// Adds to `arguments` what both versions need to configure at all.
fn configure_original<'c>(
    copy: &'c ProjectCopy,
    arguments: &mut Vec<String>,
) -> Result<Result<BuildTree<'c>, Failure>, String> {
    match copy.configure(arguments)? {
        Err(failure) if failure.iter().any(|line| line.contains("Compatibility with CMake < 3.5")) => {
            arguments.push(OLD_MINIMUM.to_owned());
            copy.configure(arguments)
        }
        configured => Ok(configured),
    }
}

/// CMake finds toolkits that are not on `PATH`, so only its result tells whether nvcc is missing.
fn require_nvcc(original: &Result<BuildTree, Failure>) -> Result<(), String> {
    let is_found = match original {
        Ok(tree) => tree.has_found_nvcc(),
        Err(failure) => !failure.iter().any(|line| line.contains("CUDA") || line.contains("nvcc")),
    };
    if is_found {
        return Ok(());
    }
    let mut nvcc = Command::new("nvcc");
    nvcc.arg("--version");
    process::run(nvcc)?;
    match original {
        Ok(_) => Err("the project leaves CUDA off; give the option that turns it on, as in `-- -DUSE_CUDA=ON`".into()),
        Err(_) => Ok(()),
    }
}
