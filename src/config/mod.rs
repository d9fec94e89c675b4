//! Settings, exclusions and suppressions.

mod options;
mod patterns;
mod suppression;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use options::{CudaVersion, FailOn, Options};
pub use suppression::{Suppression, suppressions};

use crate::catalog::{RuleId, Severity};
use crate::eval::Assumptions;
use crate::files::{Files, paths};
use crate::syntax::Version;
use patterns::Patterns;

pub const FILE_NAME: &str = ".cmake-cuda-lint.yaml";

/// The settings of one project: a configuration file, overridden by flags.
#[derive(Default)]
pub struct Config {
    cuda_version: Option<Version>,
    defines: Vec<(String, String)>,
    /// Every rule, if `None`.
    select: Option<Vec<RuleId>>,
    ignore: Vec<RuleId>,
    severities: BTreeMap<RuleId, Severity>,
    exclude: Vec<Patterns>,
    per_file_ignores: Vec<(Patterns, Vec<RuleId>)>,
    pub fail_on: FailOn,
}

impl Config {
    /// Lays `options` over the settings so far. Their patterns are relative to `folder`.
    fn apply(&mut self, options: &Options, folder: &str) -> Result<(), String> {
        self.cuda_version = options.cuda_version.map(|version| version.0).or(self.cuda_version);
        self.defines.retain(|(name, _)| !options.define.contains_key(name));
        self.defines.extend(options.define.clone());
        if options.select.is_some() {
            self.select.clone_from(&options.select);
            self.ignore.clear();
        }
        self.ignore.extend(&options.ignore);
        self.severities.extend(&options.severity);
        if !options.exclude.is_empty() {
            self.exclude.push(Patterns::new(folder, &options.exclude)?);
        }
        for (pattern, rules) in &options.per_file_ignores {
            self.per_file_ignores.push((Patterns::new(folder, [pattern])?, rules.clone()));
        }
        self.fail_on = options.fail_on.unwrap_or(self.fail_on);
        Ok(())
    }

    pub fn assumptions(&self) -> Assumptions<'_> {
        Assumptions { cuda_version: self.cuda_version, defines: &self.defines }
    }

    pub fn is_selected(&self, rule: RuleId) -> bool {
        self.select.as_ref().is_none_or(|selected| selected.contains(&rule)) && !self.ignore.contains(&rule)
    }

    /// The severity that the user gives a rule.
    pub fn severity(&self, rule: RuleId) -> Option<Severity> {
        self.severities.get(&rule).copied()
    }

    pub fn excludes(&self, path: &str) -> bool {
        self.exclude.iter().any(|patterns| patterns.cover(path))
    }

    pub fn rules_ignored_in(&self, path: &str) -> impl Iterator<Item = RuleId> {
        let covering = self.per_file_ignores.iter().filter(|(patterns, _)| patterns.cover(path));
        covering.flat_map(|(_, rules)| rules).copied()
    }
}

/// Finds the settings of each project, and reads each configuration file once.
pub struct Configs<'a> {
    files: &'a Files,
    flags: &'a Options,
    current_folder: &'a str,
    /// The file that `--config` names, which takes the place of any other.
    named: Option<String>,
    loaded: FxHashMap<Option<String>, Arc<Config>>,
}

impl<'a> Configs<'a> {
    pub fn new(files: &'a Files, flags: &'a Options, current_folder: &'a str, named: Option<&Path>) -> Configs<'a> {
        let named = named.map(|path| paths::join(current_folder, &paths::from_native(path)));
        Configs { files, flags, current_folder, named, loaded: FxHashMap::default() }
    }

    pub fn of_project(&mut self, root: &str) -> Result<Arc<Config>, String> {
        let path = self.named.clone().or_else(|| nearest_file(self.files, root));
        if let Some(config) = self.loaded.get(&path) {
            return Ok(config.clone());
        }
        let mut config = Config::default();
        if let Some(path) = &path {
            let file = self.files.read(path).map_err(|error| error.to_string());
            file.and_then(|file| Options::parse(&file.text))
                .and_then(|options| config.apply(&options, paths::parent(path)))
                .map_err(|error| format!("{}: {error}", paths::shown(path, self.current_folder)))?;
        }
        config.apply(self.flags, self.current_folder)?;
        Ok(self.loaded.entry(path).or_insert(Arc::new(config)).clone())
    }
}

/// The search ends at the top of the repository, so that every checkout gives the same answer.
fn nearest_file(files: &Files, root: &str) -> Option<String> {
    let top = files.repository_root(root);
    let folders = paths::ancestors(root).take_while(|folder| top.is_none_or(|top| paths::is_within(folder, top)));
    folders.map(|folder| paths::join(folder, FILE_NAME)).find(|path| files.exists(path))
}
