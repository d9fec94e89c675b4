//! Pairs the steps of two builds, and lists what differs between them.

use std::collections::{BTreeMap, BTreeSet};

use super::dry_run::Meaning;
use super::evidence::{Compile, Evidence, Target};
use super::setting::{Kind, Setting, Settings};
use super::weigh::{Context, Scale};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Lost(Setting),
    Added(Setting),
    /// The second version asks for an architecture that nvcc does not build.
    RefusedArchitecture(String),
    /// nvcc refuses the second version's command, with this message.
    Refused(String),
    /// nvcc refuses the first version's, so there is nothing to compare with.
    Unchecked(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Difference {
    pub target: String,
    pub change: Change,
    /// Why it does not matter, if it does not.
    pub harmless: Option<&'static str>,
}

#[derive(Default)]
pub struct Extent {
    /// Sources, or "the device link". None for the target as a whole.
    pub steps: BTreeSet<String>,
    pub build_types: BTreeSet<String>,
}

pub type Differences = BTreeMap<Difference, Extent>;

const DEVICE_LINK: &str = "the device link";

/// The comparison for one build type.
pub struct Comparison<'a> {
    pub before: &'a Evidence,
    pub after: &'a Evidence,
    pub scale: &'a Scale<'a>,
    pub build_type: &'a str,
    pub differences: &'a mut Differences,
}

impl<'a> Comparison<'a> {
    pub fn run(&mut self) -> Result<(), String> {
        let mut paired = BTreeSet::new();
        for (name, old) in self.before.iter().filter(|(_, target)| target.builds_something()) {
            let Some(new) = self.after.get(name) else {
                self.record(name, None, Change::Lost(Kind::Target.of(name)), None);
                continue;
            };
            for compile in &old.compiles {
                let Some(partner) = self.partner(compile, new) else {
                    self.record(name, None, Change::Lost(Kind::Source.of(&compile.source)), None);
                    continue;
                };
                paired.insert(&partner.output);
                self.steps(name, &compile.source, &compile.meaning, &partner.meaning, Some(compile))?;
            }
            self.device_links(name, old, new)?;
            let [old_link, new_link] = [old, new].map(|it| it.link.as_ref().map(|link| link.settings.clone()));
            let context = Context { before: self.before, target: old, compile: None, meaning: None };
            self.settings(name, None, &old_link.unwrap_or_default(), &new_link.unwrap_or_default(), &context)?;
        }
        for (name, new) in self.after {
            for compile in new.compiles.iter().filter(|compile| !paired.contains(&compile.output)) {
                self.record(name, None, Change::Added(Kind::Source.of(&compile.source)), None);
            }
        }
        Ok(())
    }

    /// The most similar compilation of the same source. It may have moved to a new object library.
    fn partner(&self, compile: &Compile, target: &'a Target) -> Option<&'a Compile> {
        let new_targets = self.after.iter().filter(|(name, _)| !self.before.contains_key(*name));
        let moved = new_targets.flat_map(|(_, new)| &new.compiles);
        let moved = moved.filter(|it| target.links(&it.output) || target.link.is_none() || !it.output.ends_with(".o"));
        let candidates = target.compiles.iter().chain(moved).filter(|candidate| candidate.source == compile.source);
        candidates.min_by_key(|it| it.meaning.settings.symmetric_difference(&compile.meaning.settings).count())
    }

    fn device_links(&mut self, name: &str, old: &Target, new: &Target) -> Result<(), String> {
        let step = || Kind::DeviceLinking.of("step");
        let Some(before) = &old.device_link else {
            if new.device_link.is_some() {
                self.record(name, None, Change::Added(step()), Some("it only resolves what was unresolved"));
            }
            return Ok(());
        };
        // A static library may leave its device link to the programs and shared libraries that take it in.
        let consumers = self.after.values().filter(|it| it.archive().is_none());
        let consumers = consumers.filter(|consumer| new.archive().is_some_and(|archive| consumer.links(archive)));
        let linkers: Vec<&Target> = if new.device_link.is_some() { vec![new] } else { consumers.collect() };
        let links: Option<Vec<&Meaning>> = linkers.iter().map(|linker| linker.device_link.as_ref()).collect();
        let links = links.unwrap_or_default();
        if new.device_link.is_none() {
            let harmless = (!links.is_empty()).then_some("every target here that links the library takes it over");
            self.record(name, None, Change::Lost(step()), harmless);
        }
        for link in links {
            self.steps(name, DEVICE_LINK, before, link, None)?;
            // Where the first version is no guide, a device link must still keep the code that it is given.
            let compiled = new.compiles.iter().flat_map(|compile| &compile.meaning.settings);
            let machine_code = compiled.filter(|it| it.kind == Kind::Architecture && it.value.starts_with("sm_"));
            for setting in machine_code.filter(|_| !before.names_architectures && link.refusal.is_none()) {
                let wanted = Kind::Architecture.of(setting.value.split(' ').next().unwrap_or_default());
                if !link.settings.contains(&wanted) {
                    self.record(name, Some(DEVICE_LINK), Change::Lost(wanted), None);
                }
            }
        }
        Ok(())
    }

    fn steps(
        &mut self,
        name: &str,
        step: &str,
        old: &Meaning,
        new: &Meaning,
        compile: Option<&Compile>,
    ) -> Result<(), String> {
        let step = Some(step);
        for architecture in &new.refused_architectures {
            self.record(name, step, Change::RefusedArchitecture(architecture.clone()), None);
        }
        for architecture in old.refused_architectures.difference(&new.refused_architectures) {
            self.record(name, step, Change::Lost(Kind::Architecture.of(architecture)), Some("this nvcc refuses it"));
        }
        match (&old.refusal, &new.refusal) {
            (Some(refusal), _) => self.record(name, step, Change::Unchecked(refusal.clone()), None),
            (None, Some(refusal)) => self.record(name, step, Change::Refused(refusal.clone()), None),
            (None, None) => {
                let context = Context { before: self.before, target: &self.before[name], compile, meaning: Some(old) };
                self.settings(name, step, &old.settings, &new.settings, &context)?;
            }
        }
        Ok(())
    }

    fn settings(
        &mut self,
        name: &str,
        step: Option<&str>,
        old: &Settings,
        new: &Settings,
        context: &Context,
    ) -> Result<(), String> {
        for setting in old.difference(new) {
            let harmless = self.scale.excuse_for_losing(setting, new, context)?;
            self.record(name, step, Change::Lost(setting.clone()), harmless);
        }
        for setting in new.difference(old) {
            self.record(name, step, Change::Added(setting.clone()), Scale::excuse_for_adding(setting, old, context));
        }
        Ok(())
    }

    fn record(&mut self, target: &str, step: Option<&str>, change: Change, harmless: Option<&'static str>) {
        let extent = self.differences.entry(Difference { target: target.to_owned(), change, harmless }).or_default();
        extent.steps.extend(step.map(str::to_owned));
        extent.build_types.insert(self.build_type.to_owned());
    }
}
