//! `cmake-cuda-lint verify [PATH] [-- CMAKE_ARG...]`.

use std::path::PathBuf;

use colored::Colorize;

use super::settings::Settings;
use super::{Status, print, status_after, tell};
use crate::files::{Files, paths};
use crate::report::printable;
use crate::verify::{self, Verdict, Verifier};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cmake-cuda-lint verify --cuda-version 12.9           Check the fixes before applying them
  cmake-cuda-lint verify --build -- -DUSE_CUDA=ON      With an option of the project's, and build the result
  cmake-cuda-lint verify ../original --against .       Check a move from FindCUDA that is already made

This runs the project's CMake code, in temporary copies. It needs CMake, make and nvcc, but no GPU.
Exit status: 0 if nothing is lost, 1 if the result differs, 2 if the two could not be compared.")]
pub struct Arguments {
    /// The project, or a folder to search for projects
    #[arg(value_name = "PATH", default_value = ".")]
    path: PathBuf,
    /// Also build the result
    #[arg(long)]
    build: bool,
    /// Also take the fixes that change what is built
    #[arg(long)]
    unsafe_fixes: bool,
    /// Compare with the version of the project in this folder, in place of the fixed one
    #[arg(long, value_name = "FOLDER", conflicts_with = "unsafe_fixes")]
    against: Option<PathBuf>,
    /// More arguments for CMake
    #[arg(last = true, value_name = "CMAKE_ARG")]
    cmake_arguments: Vec<String>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: Arguments) -> Result<Status, String> {
    let mut request = arguments.settings.request(vec![arguments.path]);
    request.unsafe_fixes = arguments.unsafe_fixes;
    let definitions = request.options.define.iter().map(|(name, value)| format!("-D{name}={value}"));
    let cmake_arguments = definitions.chain(arguments.cmake_arguments).collect();
    let files = Files::default();
    let progress = |text: &str| tell(|out| writeln!(out, "{}", printable(text).dimmed()));
    let verifier = Verifier::new(&files, cmake_arguments, arguments.build, &progress)?;
    let (jobs, errors) = match &arguments.against {
        Some(folder) => (vec![verify::against_folder(&files, &request, folder)?], Vec::new()),
        None => verify::against_fixes(&files, &request),
    };
    if jobs.is_empty() && errors.is_empty() {
        tell(|out| writeln!(out, "Nothing to fix, so nothing to compare."));
    }
    let mut status = status_after(&errors, false);
    for job in jobs.iter().take_while(|_| !verify::is_interrupted()) {
        if jobs.len() > 1 {
            let heading = format!("== {}", printable(paths::shown(job.folder(), &paths::current_folder())));
            print(|out| writeln!(out, "{}", heading.bold()))?;
        }
        let verdict = verifier.verify(job).and_then(|report| print(|out| report.write(out)).map(|()| report.verdict()));
        status = status.max(match verdict {
            Ok(Verdict::Same) => Status::Clean,
            Ok(Verdict::Differs) => Status::Faults,
            Ok(Verdict::Unknown) => Status::Failed,
            Err(error) => status_after(&[error], false),
        });
    }
    Ok(if verify::is_interrupted() { Status::Failed } else { status })
}
