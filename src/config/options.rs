//! Settings as a configuration file or the command line states them.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Deserializer};

use crate::catalog::{self, RuleId, Severity, yaml};
use crate::syntax::Version;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "settings, as `key: value`")]
pub struct Options {
    pub cuda_version: Option<CudaVersion>,
    pub select: Option<Vec<RuleId>>,
    pub ignore: Vec<RuleId>,
    pub severity: BTreeMap<RuleId, Severity>,
    pub exclude: Vec<String>,
    pub per_file_ignores: BTreeMap<String, Vec<RuleId>>,
    pub fail_on: Option<FailOn>,
    /// The values of cache entries, as `-DNAME=VALUE` gives them to CMake.
    pub define: BTreeMap<String, String>,
}

impl Options {
    pub fn parse(text: &str) -> Result<Options, String> {
        yaml::parse(text.trim_start_matches('\u{FEFF}')).map_err(|error| {
            let tabbed = text.lines().position(|line| line.trim_start_matches(' ').starts_with('\t'));
            match tabbed.map(|index| format!("line {}:", index + 1)) {
                _ if text.contains('\0') => "the file is UTF-16 or UTF-32; save it as UTF-8".to_owned(),
                Some(line) if error.starts_with(&line) => format!("{line} YAML is indented with blanks, not tabs"),
                _ => with_nearest_name(error),
            }
        })
    }
}

/// Serde quotes an unknown key or word, and then the valid ones.
fn with_nearest_name(error: String) -> String {
    let mut quoted = error.split('`').skip(1).step_by(2);
    let is_unknown = error.contains("unknown field `") || error.contains("unknown variant `");
    match quoted.next().filter(|_| is_unknown).and_then(|unknown| catalog::nearest(&unknown.to_lowercase(), quoted)) {
        Some(nearest) => format!(
            "{}; did you mean `{nearest}`?",
            error.replacen("unknown field", "unknown key", 1).replacen("unknown variant", "unknown value", 1)
        ),
        None => error,
    }
}

/// The least severity that fails a run.
#[derive(Clone, Copy, Default, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    Error,
    #[default]
    Warning,
    Never,
}

impl FailOn {
    pub fn includes(self, severity: Severity) -> bool {
        match self {
            FailOn::Error => severity >= Severity::Error,
            FailOn::Warning => severity >= Severity::Warning,
            FailOn::Never => false,
        }
    }
}

#[derive(Clone, Copy)]
pub struct CudaVersion(pub Version);

impl FromStr for CudaVersion {
    type Err = String;

    fn from_str(text: &str) -> Result<CudaVersion, String> {
        if text.contains('.') && text.split('.').all(|number| number.parse::<u32>().is_ok()) {
            Ok(CudaVersion(Version::parse(text)))
        } else {
            Err(format!("`{text}` is not a CUDA version; write it as X.Y, such as 12.9"))
        }
    }
}

impl<'de> Deserialize<'de> for CudaVersion {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<CudaVersion, D::Error> {
        yaml::from_text(input, "a CUDA version")
    }
}

impl<'de> Deserialize<'de> for RuleId {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<RuleId, D::Error> {
        yaml::from_text(input, "the name of a rule")
    }
}
