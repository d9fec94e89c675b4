//! The result for one project, and its text.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use colored::Colorize;

use super::compare::{Change, Difference, Differences, Extent};
use super::copy::Failure;
use super::evidence::Evidence;
use crate::report::{counted, printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Same,
    /// The original is at fault, so some or all of it could not be compared.
    Unknown,
    Differs,
}

pub(super) enum Build {
    Succeeds,
    Fails { failure: Failure, original_builds: bool },
}

#[derive(Default)]
pub struct Report {
    pub(super) targets: BTreeSet<String>,
    pub(super) cuda_sources: BTreeSet<String>,
    /// The original names architectures that this nvcc refuses.
    pub(super) is_outdated: bool,
    pub(super) has_cuda_version: bool,
    /// Those that were compared.
    pub(super) build_types: Vec<String>,
    pub(super) differences: Differences,
    /// Of the original, and of the result.
    pub(super) configure_failures: [Option<Failure>; 2],
    pub(super) builds: Option<Build>,
    pub(super) repairs: Vec<String>,
}

impl Report {
    pub(super) fn add_original(&mut self, evidence: &Evidence) {
        self.targets.extend(evidence.iter().filter(|(_, it)| it.builds_something()).map(|(name, _)| name.clone()));
        for compile in evidence.values().flat_map(|target| &target.compiles).filter(|compile| compile.is_cuda()) {
            self.cuda_sources.insert(compile.source.clone());
            self.is_outdated |= !compile.meaning.refused_architectures.is_empty();
        }
    }

    fn significant(&self) -> impl Iterator<Item = (&Difference, &Extent)> {
        self.differences.iter().filter(|(difference, _)| difference.harmless.is_none())
    }

    pub fn verdict(&self) -> Verdict {
        let blame = |is_ours: bool| if is_ours { Verdict::Differs } else { Verdict::Unknown };
        let configuring = match &self.configure_failures {
            [None, None] => None,
            [original, _] => Some(blame(original.is_none())),
        };
        let building = match self.builds {
            Some(Build::Fails { original_builds, .. }) => Some(blame(original_builds)),
            _ => None,
        };
        let comparing = self.significant().map(|(it, _)| blame(!matches!(it.change, Change::Unchecked(_))));
        comparing.chain(configuring).chain(building).max().unwrap_or(Verdict::Same)
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if !self.build_types.is_empty() {
            self.write_targets(out)?;
            self.write_harmless(out)?;
        }
        self.write_failures(out)?;
        self.write_conclusion(out)
    }

    fn write_targets(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut by_target: BTreeMap<&str, Vec<_>> = self.targets.iter().map(|it| (it.as_str(), Vec::new())).collect();
        self.significant().for_each(|entry| by_target.entry(&entry.0.target).or_default().push(entry));
        for (target, differences) in by_target {
            let state = if differences.is_empty() { " same".green() } else { "".normal() };
            writeln!(out, "{}:{state}", printable(target).bold())?;
            for (difference, extent) in differences {
                let (verb, what) = match &difference.change {
                    Change::Lost(setting) => ("lost".red(), format!("{} {}", setting.kind, setting.value)),
                    Change::Added(setting) => ("added".yellow(), format!("{} {}", setting.kind, setting.value)),
                    Change::RefusedArchitecture(name) => ("refused".red(), format!("architecture {name}")),
                    Change::Refused(message) => ("refused".red(), format!("command ({message})")),
                    Change::Unchecked(message) => ("unchecked".yellow(), format!("original command ({message})")),
                };
                writeln!(out, "  {verb} {}{}", printable(&what), printable(&self.extent(extent)).dimmed())?;
            }
        }
        writeln!(out)
    }

    fn extent(&self, extent: &Extent) -> String {
        let steps = if extent.steps.is_empty() { String::new() } else { format!(", in {}", some_of(&extent.steps, 2)) };
        match extent.build_types.len() < self.build_types.len() {
            true => format!("{steps} ({} only)", some_of(&extent.build_types, 1)),
            false => steps,
        }
    }

    /// One line for each reason, since every migration brings the same few for all its targets.
    fn write_harmless(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut groups: BTreeMap<_, [BTreeSet<String>; 2]> = BTreeMap::new();
        for Difference { target, change, harmless } in self.differences.keys() {
            if let (Change::Lost(setting) | Change::Added(setting), Some(reason)) = (change, harmless) {
                let is_added = matches!(change, Change::Added(_));
                let [values, targets] = groups.entry((is_added, setting.kind, reason)).or_default();
                values.insert(setting.value.clone());
                targets.insert(target.clone());
            }
        }
        if groups.is_empty() {
            return Ok(());
        }
        writeln!(out, "{}", "Harmless:".bold())?;
        for ((is_added, kind, reason), [values, targets]) in groups {
            let verb = if is_added { "added" } else { "lost" };
            let line = format!("{verb} {kind} {}, in {}: {reason}", some_of(&values, 8), some_of(&targets, 2));
            writeln!(out, "  {}", printable(&line))?;
        }
        writeln!(out)
    }

    fn write_failures(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut quote = |heading: &str, failure: &Failure| {
            writeln!(out, "{}", heading.red().bold())?;
            failure.iter().try_for_each(|line| writeln!(out, "  | {}", printable(line)))?;
            writeln!(out)
        };
        match &self.configure_failures {
            [Some(failure), Some(_)] => quote("Neither version configures. The original says:", failure)?,
            [Some(failure), None] => quote("The result configures, but the original does not:", failure)?,
            [None, Some(failure)] => quote("The result does not configure:", failure)?,
            [None, None] => {}
        }
        match &self.builds {
            Some(Build::Fails { failure, original_builds: true }) => quote("The result does not build:", failure),
            Some(Build::Fails { failure, .. }) => quote("Neither version builds. The result says:", failure),
            Some(Build::Succeeds) => writeln!(out, "The result builds."),
            None => Ok(()),
        }
    }

    fn write_conclusion(&self, out: &mut dyn Write) -> io::Result<()> {
        let verdict = self.verdict();
        let conclusion = match verdict {
            Verdict::Same => "Nothing is lost.".green(),
            Verdict::Unknown => "The result is not confirmed.".yellow(),
            Verdict::Differs => "The result differs from the original.".red(),
        };
        write!(out, "{}", conclusion.bold())?;
        if !self.build_types.is_empty() {
            let (targets, sources) = (counted(self.targets.len(), "target"), self.cuda_sources.len());
            let build_types = printable(&self.build_types.join(" and "));
            write!(out, " Compared {targets} with {} ({build_types}).", counted(sources, "CUDA source"))?;
        }
        writeln!(out)?;
        let mut help = |text: &str| writeln!(out, "{} {}", "help:".bold(), printable(text));
        let [original_fails, result_fails] = self.configure_failures.each_ref().map(Option::is_some);
        let is_refused = self.differences.keys().any(|it| matches!(it.change, Change::RefusedArchitecture(_)));
        if original_fails {
            help("give CMake the arguments that the project needs after `--`")?;
        } else if self.is_outdated && !self.has_cuda_version && (is_refused || result_fails) {
            help("this nvcc refuses architectures of the original; `--cuda-version` with its version replaces them")?;
        }
        if verdict == Verdict::Differs && !self.repairs.is_empty() {
            let repairs = some_of(&self.repairs.iter().map(|title| format!("\"{title}\"")).collect(), 3);
            help(&format!("the fixes include repairs, which may be meant to change the build: {repairs}"))?;
        }
        Ok(())
    }
}

/// "a, b and 3 more".
fn some_of(items: &BTreeSet<String>, most: usize) -> String {
    let shown = items.iter().take(most).map(String::as_str).collect::<Vec<_>>().join(", ");
    if items.len() > most { format!("{shown} and {} more", items.len() - most) } else { shown }
}
