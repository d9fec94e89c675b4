//! `cmake-cuda-lint diagnose [LOG] [PATH]`.

use std::fs::File;
use std::io::{self, BufReader, IsTerminal, Write};
use std::path::{Path, PathBuf};

use colored::Colorize;

use super::settings::Settings;
use super::{Status, print, status_after, tell};
use crate::config::CudaVersion;
use crate::diagnose::{BuildTree, Diagnosis, Log, diagnose};
use crate::driver::{self, Mode};
use crate::files::{Files, paths};
use crate::report::{Format, Reporter, printable};

#[derive(clap::Args)]
pub struct Arguments {
    /// The output of CMake, of the build or of the program; `-` or nothing reads standard input
    #[arg(value_name = "LOG")]
    log: Option<PathBuf>,
    /// The project, or a folder that it is built in
    #[arg(value_name = "PATH", default_value = ".")]
    path: PathBuf,
    /// How to print findings
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t)]
    output_format: Format,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: Arguments) -> Result<Status, String> {
    let log = read(arguments.log.as_deref())?;
    let files = Files::default();
    let build = paths::resolve(&arguments.path).ok().and_then(|folder| BuildTree::around(&files, &folder));
    let seen_version = log.cuda_version.or(build.as_ref().and_then(|build| build.cuda_version));
    let mut request =
        arguments.settings.request(vec![build.map_or(arguments.path, |build| build.source_folder.into())]);
    request.options.cuda_version = request.options.cuda_version.or(seen_version.map(CudaVersion));
    let outcome = if log.symptoms.is_empty() { Default::default() } else { driver::run(&files, &request, Mode::Lint) };
    let diagnoses = diagnose(&files, &log, &outcome.findings);

    let (reporter, format) = (Reporter::new(&files), arguments.output_format);
    let in_words = |out: &mut dyn Write, shows_findings: bool| {
        for diagnosis in &diagnoses {
            describe(out, diagnosis)?;
            if shows_findings {
                reporter.findings(out, &diagnosis.findings, format)?;
            }
        }
        describe_rest(out, &log)
    };
    if matches!(format, Format::Full | Format::Concise) {
        print(|out| in_words(out, true))?;
    } else {
        let findings: Vec<_> = diagnoses.iter().flat_map(|diagnosis| diagnosis.findings.clone()).collect();
        print(|out| reporter.findings(out, &findings, format))?;
        tell(|out| in_words(out, false));
    }
    Ok(status_after(&outcome.errors, !diagnoses.is_empty() || log.unknown_error.is_some()))
}

fn read(path: Option<&Path>) -> Result<Log, String> {
    match path.filter(|path| path.as_os_str() != "-") {
        Some(path) => File::open(path)
            .and_then(|file| Log::read(BufReader::new(file)))
            .map_err(|error| format!("{}: {error}", path.display())),
        None if path.is_none() && io::stdin().is_terminal() => {
            Err("name a log, or pipe one in: make 2>&1 | cmake-cuda-lint diagnose".into())
        }
        None => Log::read(io::stdin().lock()).map_err(|error| format!("cannot read standard input: {error}")),
    }
}

fn describe(
    out: &mut dyn Write,
    Diagnosis { symptom, findings, usual_rules, outside_causes }: &Diagnosis,
) -> io::Result<()> {
    let more = if symptom.count > 1 { format!(" (and {} more like it)", symptom.count - 1) } else { String::new() };
    writeln!(out, "{} {}{more}", format!("Line {} of the log:", symptom.line).bold(), printable(&symptom.quote))?;
    if findings.is_empty() {
        writeln!(out, "Nothing in the project explains this. Its usual causes:")?;
        outside_causes.iter().try_for_each(|cause| writeln!(out, "  - {cause}"))?;
        usual_rules.iter().try_for_each(|rule| writeln!(out, "  - {} (`explain {rule}`)", rule.doc().summary))?;
    }
    writeln!(out)
}

fn describe_rest(out: &mut dyn Write, log: &Log) -> io::Result<()> {
    match &log.unknown_error {
        _ if log.symptoms.iter().any(|symptom| !symptom.is_warning) => Ok(()),
        Some((line, quote)) => {
            writeln!(out, "{} {}", format!("Line {line} of the log:").bold(), printable(quote))?;
            writeln!(out, "This is not one of the CUDA build errors that cmake-cuda-lint knows.")
        }
        None if log.symptoms.is_empty() => writeln!(out, "The log has no error that cmake-cuda-lint knows."),
        None => Ok(()),
    }
}
