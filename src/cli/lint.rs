//! `cmake-cuda-lint [PATH...]`.

use std::path::PathBuf;

use super::settings::Settings;
use super::{Status, print, status_after, tell};
use crate::config::FailOn;
use crate::driver::{self, Mode};
use crate::files::Files;
use crate::report::{Format, Reporter};

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders to search for projects, or files that stand for their projects
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Apply the safe fixes, the move from FindCUDA among them
    #[arg(long)]
    fix: bool,
    /// Print the fixes as a patch for `git apply`, and write nothing
    #[arg(long)]
    diff: bool,
    /// With --fix or --diff, also take the fixes that change what is built
    #[arg(long)]
    unsafe_fixes: bool,
    /// How to print findings
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t)]
    output_format: Format,
    /// The least severity that gives exit status 1 [default: warning]
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<FailOn>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: Arguments) -> Result<Status, String> {
    let mut request = arguments.settings.request(arguments.paths);
    request.unsafe_fixes = arguments.unsafe_fixes;
    request.omits_edits = !matches!(arguments.output_format, Format::Json | Format::Sarif);
    request.options.fail_on = arguments.fail_on;
    let mode = match (arguments.diff, arguments.fix) {
        (true, _) => Mode::Preview,
        (false, true) => Mode::Fix,
        (false, false) => Mode::Lint,
    };
    // The process is about to end, which frees the files faster than dropping them would.
    let files = Box::leak(Box::<Files>::default());
    let outcome = driver::run(files, &request, mode);
    let reporter = Reporter::new(files);
    let printed = print(|out| match mode {
        Mode::Preview => reporter.diff(out, &outcome.patches),
        Mode::Lint | Mode::Fix => reporter.findings(out, &outcome.findings, arguments.output_format),
    });
    tell(|out| {
        if mode == Mode::Preview {
            reporter.findings(out, &outcome.findings, Format::Concise)?;
        }
        reporter.summary(out, &outcome, mode)
    });
    let status = status_after(&outcome.errors, outcome.fails);
    printed.map(|()| status)
}
