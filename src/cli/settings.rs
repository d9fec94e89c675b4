//! The flags that override the configuration file, for every subcommand that looks at projects.

use std::path::PathBuf;

use clap::builder::{PossibleValue, TypedValueParser};

use crate::catalog::RuleId;
use crate::config::{CudaVersion, Options};
use crate::driver::Request;

#[derive(clap::Args)]
#[command(next_help_heading = "Settings")]
pub struct Settings {
    /// The CUDA toolkit to judge against
    #[arg(long, value_name = "X.Y")]
    cuda_version: Option<CudaVersion>,
    /// The value of one of the project's options, as CMake takes it
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = definition)]
    define: Vec<(String, String)>,
    /// Run only these rules, separated by commas
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = RuleName, hide_possible_values = true)]
    select: Option<Vec<RuleId>>,
    /// Do not run these rules
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = RuleName, hide_possible_values = true)]
    ignore: Vec<RuleId>,
    /// Neither report nor edit these paths, written as in a .gitignore
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Use this file in place of the nearest .cmake-cuda-lint.yaml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Settings {
    pub fn request(self, paths: Vec<PathBuf>) -> Request {
        let Settings { cuda_version, define, select, ignore, exclude, config } = self;
        let define = define.into_iter().collect();
        let options = Options { cuda_version, define, select, ignore, exclude, ..Options::default() };
        Request { paths, options, config_file: config, ..Request::default() }
    }
}

/// `NAME=VALUE` or `NAME:TYPE=VALUE`.
fn definition(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("write it as NAME=VALUE")?;
    Ok((name.split_once(':').map_or(name, |(name, _)| name).to_owned(), value.to_owned()))
}

/// Suggests the nearest name after a slip, and gives the shells all of them.
#[derive(Clone)]
pub struct RuleName;

impl TypedValueParser for RuleName {
    type Value = RuleId;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<RuleId, clap::Error> {
        (|name: &str| name.trim().parse::<RuleId>()).parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(RuleId::ALL.iter().map(|rule| PossibleValue::new(rule.name()))))
    }
}
