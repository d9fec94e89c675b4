//! `cmake-cuda-lint targets [PATH...]`.

use std::path::PathBuf;

use super::settings::Settings;
use super::{Status, print, status_after, tell};
use crate::driver;
use crate::files::Files;
use crate::report::{Reporter, write_json, write_target_tables};

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders to search for projects, or files that stand for their projects
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// How to print the targets
    #[arg(long, value_name = "FORMAT", value_enum, default_value = "table")]
    output_format: Format,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

pub fn run(arguments: Arguments) -> Result<Status, String> {
    let files = Files::default();
    let reporter = Reporter::new(&files);
    let request = arguments.settings.request(arguments.paths);
    let (targets, errors) = driver::inspect(&files, &request, |model| reporter.summarize_targets(model));
    let targets: Vec<_> = targets.into_iter().flatten().collect();
    print(|out| match arguments.output_format {
        Format::Table => write_target_tables(out, &targets),
        Format::Json => write_json(out, &targets),
    })?;
    if targets.is_empty() && errors.is_empty() {
        tell(|out| writeln!(out, "No target has a CUDA source."));
    }
    Ok(status_after(&errors, false))
}
