//! The command line. Each subcommand has a file, with its `Arguments` and a `run`.

mod completions;
mod diagnose;
mod explain;
mod lint;
mod settings;
mod targets;
mod verify;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use colored::Colorize;

use crate::report::printable;

const EXAMPLES: &str = "\
Examples:
  cmake-cuda-lint                                  Lint the projects in this folder
  cmake-cuda-lint --diff --cuda-version 12.9       Show the fixes, with the move from FindCUDA, as a patch
  cmake-cuda-lint verify --cuda-version 12.9       Let CMake and nvcc confirm that they lose nothing
  cmake-cuda-lint --fix --cuda-version 12.9        Apply them
  cmake-cuda-lint explain missing-cudadevrt        Read about a rule
  make 2>&1 | cmake-cuda-lint diagnose             Find the lines behind a failed build

Exit status: 0 if no error or warning is left, 1 if one is, 2 if the tool could not do its job.";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    lint: lint::Arguments,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Show what each CUDA target is built with, and where that is set
    Targets(targets::Arguments),
    /// Find the lines behind the errors in a build or run log
    Diagnose(diagnose::Arguments),
    /// Describe a rule, or list all rules
    Explain(explain::Arguments),
    /// Let CMake and nvcc compare the project before and after the fixes
    Verify(verify::Arguments),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Clean = 0,
    /// An error or a warning is left.
    Faults = 1,
    /// The tool could not do its job.
    Failed = 2,
}

pub fn main() -> ExitCode {
    exit_on_panic();
    let cli = Cli::parse();
    let result = match cli.command {
        None => lint::run(cli.lint),
        Some(Command::Targets(arguments)) => targets::run(arguments),
        Some(Command::Diagnose(arguments)) => diagnose::run(arguments),
        Some(Command::Explain(arguments)) => explain::run(arguments),
        Some(Command::Verify(arguments)) => verify::run(arguments),
        Some(Command::Completions(arguments)) => completions::run(arguments),
    };

    ExitCode::from(result.unwrap_or_else(|error| status_after(&[error], false)) as u8)
}

/// A bug, on any thread, ends the run with the status of a failure.
fn exit_on_panic() {
    let describe = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        describe(panic);
        std::process::exit(status_after(&["this is a bug; please report it".into()], false) as i32)
    }));
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no error.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), String> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}")),
        _ => Ok(()),
    }
}

/// Writes to standard error. If that fails there is nowhere left to say so.
fn tell(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    use io::IsTerminal;
    // Colour follows standard output, which is not where this goes.
    let is_redirected = io::stdout().is_terminal() && !io::stderr().is_terminal();
    if is_redirected {
        colored::control::set_override(false);
    }
    let _ = write(&mut BufWriter::new(io::stderr().lock()));
    colored::control::unset_override();
}

/// Prints the errors of a run, and gives its exit status.
fn status_after(errors: &[String], has_faults: bool) -> Status {
    tell(|out| errors.iter().try_for_each(|error| writeln!(out, "{} {}", "error:".red().bold(), printable(error))));
    match (errors, has_faults) {
        ([], false) => Status::Clean,
        ([], true) => Status::Faults,
        _ => Status::Failed,
    }
}
