//! Raises `cmake_minimum_required`, and keeps the old behaviour of each policy that the project relies on.

use std::collections::{BTreeMap, BTreeSet};

use memchr::memmem;
use regex_lite::Regex;

use super::Plan;
use crate::catalog::{POLICIES, Policy};
use crate::cuda::needs_exported_symbols;
use crate::files::{paths, side_by_side};
use crate::model::{Setting, Step, Target, TargetKind};
use crate::syntax::{Command, Quoting, Site, Version};

/// The first CMake with `CUDA_ARCHITECTURES`.
pub const BASE: Version = Version::new(3, 18);
/// The first with FindCUDAToolkit, which is all that a project without CUDA sources needs.
const TOOLKIT_ONLY: Version = Version::new(3, 17);

impl Plan<'_> {
    pub(super) fn raise_minimum(&mut self) {
        let model = self.model;
        let needed = if self.setup.needs_language { self.minimum } else { TOOLKIT_ONLY };
        let mut places: Vec<Step> = self.setup.anchors.iter().map(|anchor| anchor.step).collect();
        places.extend(self.uses.searches.iter().flat_map(|&site| model.runs(site)));
        places.extend(if self.setup.uses_device_link { self.reader_steps() } else { Vec::new() });
        let Some(&first) = places.first() else { return };
        let is_in_force = |declared: &Step| {
            declared.directory.0 == 0 || places.iter().any(|it| model.is_within(it.directory, declared.directory))
        };
        let low = model.minimums.iter().filter(|(declared, version)| *version < needed && is_in_force(declared));
        let low: BTreeSet<Site> = low
            .map(|(declared, _)| declared.site)
            .filter(|&site| self.owns(site) || !model.minimums.iter().any(|it| self.owns(it.0.site)))
            .collect();
        let is_declared = model.minimums.iter().any(|(declared, _)| declared.directory.0 == 0);
        if low.is_empty() && is_declared {
            return;
        }
        self.note(format!("The project now needs CMake {needed}."));
        let code = self.plain_code(&low);
        let mut kept_since = BTreeMap::new();
        for site in low {
            let Some(range) = self.files.command(site).arguments.get(1).map(|argument| argument.content) else {
                continue;
            };
            let declared =
                model.minimums.iter().find(|(it, _)| it.site == site).map_or(needed, |(_, version)| *version);
            let newest = self.files.text(range).split_once("...").map(|(_, newest)| newest);
            let policies = newest.map_or(declared, Version::parse);
            let kept = newest.filter(|newest| newest.contains('$') || policies >= needed);
            self.editor.replace(range, kept.map_or(needed.to_string(), |newest| format!("{needed}...{newest}")));
            if kept.is_none() {
                let lines = kept_since.entry(policies).or_insert_with(|| self.kept_policies(policies, needed, &code));
                lines.iter().for_each(|line| self.editor.insert_after(site, line));
            }
        }
        if !is_declared {
            let top = model.stack(first).last().map_or(first.site, |outermost| outermost.site).with_index(0);
            let lines = [
                vec![format!("cmake_minimum_required(VERSION {needed})")],
                self.kept_policies(Version::default(), needed, &code),
            ];
            self.editor.insert_first(top, lines.concat().join("\n"));
        }
    }

    /// The project's code without comments, one command to a line, as the signs in the table expect it: first that
    /// which the `raised` minimums govern, and then all of it.
    fn plain_code(&self, raised: &BTreeSet<Site>) -> [String; 2] {
        let model = self.model;
        let kept = model
            .minimums
            .iter()
            .map(|(declared, _)| declared)
            .filter(|it| !raised.contains(&it.site) && it.directory.0 > 0);
        let kept: Vec<&str> = kept.map(|declared| model.directory(declared.directory).path.as_str()).collect();
        let (mut governed, mut others) = (String::new(), String::new());
        let files = self.uses.files.iter().filter(|it| self.project.wants_edits && model.reached.contains(it));
        for file in files.map(|&file| self.files.get(file)) {
            let code = if kept.iter().any(|folder| paths::is_within(&file.path, folder)) {
                &mut others
            } else {
                &mut governed
            };
            for (_, command) in file.commands() {
                let arguments: Vec<&str> =
                    command.arguments.iter().map(|argument| self.files.text(argument.span)).collect();
                code.extend([&command.name, "(", &arguments.join(" "), ")\n"]);
            }
        }
        let all = governed.clone() + &others;
        [governed, all]
    }

    fn kept_policies(&mut self, from: Version, to: Version, code: &[String; 2]) -> Vec<String> {
        let mut lines = Vec::new();
        for policy in
            POLICIES.iter().filter(|policy| self.project.wants_edits && from < policy.since && policy.since <= to)
        {
            // A policy has a row for each of its signs.
            let is_kept = lines.iter().any(|line: &String| line.contains(&policy.id));
            if !is_kept && self.relies_on(policy, &code[usize::from(policy.global)]) {
                let keep = policy.keep.clone().unwrap_or_else(|| format!("cmake_policy(SET {} OLD)", policy.id));
                lines.push(format!("{keep} # {}", policy.why));
                self.note(format!("Policy {} keeps its old behaviour, because {}.", policy.id, policy.why));
            }
        }
        lines
    }

    fn relies_on(&self, policy: &Policy, code: &str) -> bool {
        let is_dealt_with = code.contains(&policy.id) || policy.absent.as_ref().is_some_and(|text| code.contains(text));
        let has_sign = |sign: &String| {
            let first = policy.word.iter().filter_map(|word| memmem::find(code.as_bytes(), word.as_bytes())).min();
            let line = first.map(|at| code[..at].rfind('\n').map_or(0, |end| end + 1));
            line.is_some_and(|line| Regex::new(sign).is_ok_and(|sign| sign.is_match(&code[line..])))
        };
        let is_wanted = policy.id == "CMP0105" && self.setup.uses_device_link;
        !is_dealt_with
            && !is_wanted
            && policy.check.as_ref().is_none_or(|check| self.passes(check))
            && policy.sign.as_ref().is_none_or(has_sign)
    }

    fn commands_that_ran_with(&self, text: &str) -> impl Iterator<Item = &Command> {
        let commands = self.files.commands_of(&self.model.reached);
        let holding = commands.filter(move |(_, command)| self.files.text(command.span).contains(text));
        holding.filter(|(site, _)| !self.model.runs(*site).is_empty()).map(|(_, command)| command)
    }

    fn looks_up_symbols(&self) -> bool {
        let has_plugin = self.model.roots().any(|binary| binary.kind != TargetKind::Executable);
        let sources = self.model.targets.iter().flat_map(|target| &target.sources);
        let paths: BTreeSet<&String> = sources.filter_map(|source| source.path.as_ref()).collect();
        let needs_them = |path: &&String| self.files.probe(path, |text| needs_exported_symbols(text, has_plugin));
        side_by_side(&Vec::from_iter(paths), needs_them).contains(&true)
    }

    /// The checks that `rules/tables/policies.yaml` names. The evaluator makes those that are not here.
    fn passes(&self, check: &str) -> bool {
        let model = self.model;
        let mut built = model.targets.iter().filter(|target| target.kind != TargetKind::Imported);
        let links = |target: &'_ Target| target.settings.get(Setting::Links).to_vec();
        match check {
            "duplicate-target" => built.any(|a| {
                let is_twin = |b: &Target| {
                    a.id < b.id
                        && a.kind == TargetKind::Custom
                        && model.holds_by_default(self.logic.and(a.cond(), b.cond()))
                };
                model.targets_named(&a.name).iter().any(|&id| is_twin(model.target(id)))
            }),
            "padded-library" => built.flat_map(links).any(|link| link.word.text.trim() != link.word.text),
            "self-link" => built.any(|target| {
                links(target).iter().any(|link| model.targets_named(&link.word.text).contains(&target.id))
            }),
            "linked-utility" => built.any(|target| target.kind == TargetKind::Custom && !target.link_calls.is_empty()),
            "stray-break" => self.files.commands_of(&model.reached).any(|(site, command)| {
                let mut blocks =
                    self.files.script_of(site).enclosing(site.index).map(|it| self.files.command(site.with_index(it)));
                command.name == "break" && !blocks.any(|it| matches!(&*it.name, "foreach" | "while" | "macro"))
            }),
            "mixed-link-signatures" => built.any(|target| {
                let own = || {
                    target
                        .link_calls
                        .iter()
                        .filter(|(call, _)| !self.files.command(call.site).name.starts_with("cuda_"))
                };
                own().any(|(a, is_keyed)| {
                    own().any(|(b, other)| is_keyed != other && self.logic.overlap(a.cond, b.cond))
                })
            }),
            "reserved-target-name" => {
                let is_reserved = |name: &str| {
                    matches!(name, "all" | "clean" | "help" | "install")
                        || (name == "test"
                            && (self.uses.has_text("nable_testing")
                                || self.uses.has_text("NABLE_TESTING")
                                || self.uses.has_text("CTest")))
                        || (name == "package" && self.uses.has_text("CPack"))
                        || (!name.contains('$') && name.contains([' ', '/', ':']))
                };
                built.any(|target| is_reserved(&target.name))
            }
            "plugin-host" => {
                built.clone().any(|it| it.kind == TargetKind::Executable)
                    && (built.any(|it| it.kind == TargetKind::Module) || self.looks_up_symbols())
            }
            "source-without-extension" => {
                let lacks_extension = |path: &String| {
                    self.files.kind(path).is_none()
                        && ["c", "cpp", "cc", "cxx", "h", "hpp"]
                            .iter()
                            .any(|it| self.files.is_file(&format!("{path}.{it}")))
                };
                built.flat_map(|target| &target.sources).filter_map(|source| source.path.as_ref()).any(lacks_extension)
            }
            "at-reference" => self.commands_that_ran_with("@").any(|command| {
                let is_name = |name: &str| !self.flow.mentions(name).is_empty() && name.len() > 2;
                let texts = command
                    .arguments
                    .iter()
                    .filter(|it| it.quoting != Quoting::Bracket)
                    .map(|it| self.files.text(it.content));
                !matches!(command.name.as_str(), "string" | "file" | "message")
                    && texts
                        .filter(|it| it.matches('@').count() == 2)
                        .any(|it| it.split('@').nth(1).is_some_and(is_name))
            }),
            _ => model.policy_signs.contains(check),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A sign that is no regular expression, or has no word, would never match.
    #[test]
    fn every_sign_can_match() {
        for (policy, sign) in POLICIES.iter().filter_map(|policy| Some((policy, policy.sign.as_ref()?))) {
            assert!(Regex::new(sign).is_ok() && policy.word.iter().next().is_some(), "{}", policy.id);
        }
    }
}
