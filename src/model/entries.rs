//! The options, definitions, include directories and links that reach a target, from wherever they are given.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::*;

impl Entry {
    /// Whether this argument of `remove_definitions` names what an earlier command has added.
    pub fn removes(&self, added: &Entry) -> bool {
        added.step.order < self.step.order
            && added.word.text.trim_start_matches("-D") == self.word.text.trim_start_matches("-D")
    }
}

impl Model<'_> {
    /// The entries of a directory and those above it that reach a target made in it at `step`.
    pub fn directory_entries(&self, step: Step, setting: Setting) -> Vec<&Entry> {
        // These reach the directory's earlier targets too.
        let reaches_back = matches!(setting, Setting::Includes | Setting::Definitions | Setting::RawFlags);
        let mut until = if reaches_back { u32::MAX } else { step.order };
        let (mut levels, mut removals) = (Vec::new(), Vec::new());
        for directory in self.directory_chain(step.directory).map(|id| self.directory(id)) {
            let entries = directory.settings.get(setting);
            levels.push(&entries[..entries.partition_point(|entry| entry.step.order < until)]);
            removals.extend(directory.removed_definitions.iter().filter(|removal| removal.step.order < until));
            until = directory.added_at.map_or(0, |added| added.order);
        }
        let mut entries: Vec<&Entry> = levels.into_iter().rev().flatten().collect();
        if matches!(setting, Setting::Definitions | Setting::RawFlags) && !removals.is_empty() {
            entries.retain(|entry| {
                let removed = self.logic.any(removals.iter().filter(|it| it.removes(entry)).map(|it| it.word.cond));
                !self.logic.implies(self.logic.and(entry.word.cond, step.cond), removed)
            });
        }
        entries
    }

    /// Whether an installed library passes the option at `origin` on to other projects.
    pub fn is_passed_to_users(&self, origin: Span) -> bool {
        let mut options =
            self.targets.iter().filter(|it| it.is_installed).flat_map(|it| it.settings.get(Setting::Options));
        options.any(|it| it.is_passed_on && origin.contains(it.word.origin()))
    }

    /// The entries of these kinds as they were given, to any target or directory.
    pub fn given_entries<'a>(&'a self, kinds: &'a [Setting]) -> impl Iterator<Item = &'a Entry> {
        let settings = self.targets.iter().map(|it| &it.settings).chain(self.directories.iter().map(|it| &it.settings));
        settings.flat_map(|settings| kinds.iter().flat_map(|&kind| settings.get(kind)))
    }

    /// Everything of one kind that applies to a target: its directory's, its own, and what its libraries pass on.
    pub fn entries(&self, target: &Target, setting: Setting) -> Vec<Entry> {
        let own = target.settings.get(setting).iter().filter(|entry| entry.is_own);
        let mut entries: Vec<Entry> =
            self.directory_entries(target.step, setting).into_iter().chain(own).cloned().collect();
        let passed_on = |library| self.passed_on(library, setting, &mut FxHashMap::default()).0;
        self.add_from_links(self.links(target).filter(|link| link.is_own), setting, &mut entries, passed_on);
        entries.retain_mut(|entry| {
            entry.word.cond = self.logic.and(entry.word.cond, target.cond());
            !entry.word.cond.is_false()
        });
        entries
    }

    fn add_from_links<'a>(
        &self,
        links: impl Iterator<Item = &'a Entry>,
        setting: Setting,
        entries: &mut Vec<Entry>,
        mut passed_on: impl FnMut(TargetId) -> Rc<[Entry]>,
    ) {
        // An entry that comes by several ways stays one, or a dense graph would have one for each path.
        let mut places = FxHashMap::default();
        for link in links {
            for &library in self.targets_named(&link.word.text) {
                for entry in passed_on(library).iter() {
                    // Links to our own targets have done their work here, and would make long chains quadratic.
                    if setting == Setting::Links && !self.targets_named(&entry.word.text).is_empty() {
                        continue;
                    }
                    let cond = self.logic.and(entry.word.cond, link.word.cond);
                    if cond.is_false() {
                        continue;
                    }
                    let place = *places.entry((entry.word.origin(), entry.word.text.clone())).or_insert(entries.len());
                    match entries.get_mut(place) {
                        Some(earlier) => earlier.word.cond = self.logic.or(earlier.word.cond, cond),
                        None => entries.push(entry.under(cond)),
                    }
                }
            }
        }
    }

    /// What a library passes on, and whether that is all. A cycle of links ends where it has begun, which is enough
    /// only for the library that was asked about. What the others on it have so far is kept in `partial`.
    fn passed_on(
        &self,
        id: TargetId,
        setting: Setting,
        partial: &mut FxHashMap<TargetId, Rc<[Entry]>>,
    ) -> (Rc<[Entry]>, bool) {
        if let Some(known) = self.memo.passed_on.get(&(id, setting)) {
            return (known, true);
        }
        if let Some(so_far) = partial.get(&id) {
            return (so_far.clone(), false);
        }
        let is_asked_about = partial.is_empty();
        partial.insert(id, Rc::default());
        let passed = |setting| self.target(id).settings.get(setting).iter().filter(|entry| entry.is_passed_on);
        let (mut entries, mut is_whole) = (passed(setting).cloned().collect(), true);
        self.add_from_links(passed(Setting::Links), setting, &mut entries, |library| {
            let (theirs, is_all) = self.passed_on(library, setting, partial);
            is_whole &= is_all;
            theirs
        });
        if is_whole || is_asked_about {
            return (self.memo.passed_on.get_or((id, setting), || entries.into()), true);
        }
        (partial.entry(id).insert_entry(entries.into()).get().clone(), false)
    }
}
