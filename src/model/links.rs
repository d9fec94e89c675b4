//! The link graph: which targets end up in one binary, and in one process.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::*;

/// Conditions only widen, so a cycle of links settles. This bound is for blurred ones, which never compare equal.
pub(super) const MAX_TURNS: u8 = 4;

/// A target that a program or library brings with it.
#[derive(Clone, Copy, Debug)]
pub struct Linked {
    pub target: TargetId,
    pub cond: Cond,
    /// When its objects are in the binary itself, with no shared library between.
    pub inside: Cond,
    /// When it is on the binary's link line, which a shared library's private links are not.
    pub visible: Cond,
    /// The argument that first links it.
    pub through: Span,
}

impl Linked {
    /// Adds another way to reach the target. False if that adds nothing.
    fn widen(&mut self, logic: &Logic, other: &Linked) -> bool {
        let before = (self.cond, self.inside, self.visible);
        self.cond = logic.or(self.cond, other.cond);
        self.inside = logic.or(self.inside, other.inside);
        self.visible = logic.or(self.visible, other.visible);
        before != (self.cond, self.inside, self.visible)
    }
}

pub(super) struct LinkOrder {
    /// Each target comes after those that it links, but for cycles.
    pub libraries_first: Vec<TargetId>,
    /// By target, its place in that list.
    places: Vec<usize>,
    pub has_cycle: bool,
}

impl Target {
    /// When the linker runs for it.
    pub fn is_linked_binary(&self) -> Cond {
        match self.kind {
            TargetKind::Executable | TargetKind::Module => Cond::TRUE,
            TargetKind::Library => self.shared,
            _ => Cond::FALSE,
        }
    }
}

impl Model<'_> {
    /// Executables, modules and shared libraries.
    pub fn binaries(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(|target| !target.is_linked_binary().is_false())
    }

    /// The target's own links and its directory's.
    pub fn links<'a>(&'a self, target: &'a Target) -> impl Iterator<Item = &'a Entry> {
        self.directory_entries(target.step, Setting::Links).into_iter().chain(target.settings.get(Setting::Links))
    }

    /// The binaries that no target links: each starts a process, or is loaded into one.
    pub fn roots(&self) -> impl Iterator<Item = &Target> {
        let links = self.targets.iter().flat_map(|target| self.links(target));
        let linked: FxHashSet<&str> = links.map(|link| link.word.text.as_str()).collect();
        let linked: FxHashSet<TargetId> =
            linked.into_iter().flat_map(|name| self.targets_named(name)).copied().collect();
        self.binaries().filter(move |binary| binary.kind == TargetKind::Executable || !linked.contains(&binary.id))
    }

    /// `targets`, for as long as their links can be followed well enough to find a fault.
    pub fn to_judge<'t>(&self, targets: impl IntoIterator<Item = &'t Target>) -> impl Iterator<Item = &'t Target> {
        targets.into_iter().take_while(|_| !self.logic.is_huge())
    }

    /// The target itself, then every target of the project that it links, directly or not.
    pub fn parts(&self, top: &Target) -> Rc<[Linked]> {
        self.memo.parts.get_or(top.id, || self.follow_links(top, Cond::TRUE, |part| part.cond))
    }

    /// The parts whose objects are in the binary itself. A library that may be shared is taken as shared.
    pub fn contents(&self, top: &Target) -> Rc<[Linked]> {
        let given = Some(top.is_linked_binary()).filter(|cond| !cond.is_false()).unwrap_or(Cond::TRUE);
        self.memo.contents.get_or(top.id, || self.follow_links(top, given, |part| part.inside))
    }

    pub(super) fn link_order(&self) -> &LinkOrder {
        self.memo.link_order.get_or_init(|| {
            const OPEN: usize = usize::MAX;
            let (mut places, mut is_met) = (vec![OPEN; self.targets.len()], vec![false; self.targets.len()]);
            let (mut libraries_first, mut has_cycle) = (Vec::new(), false);
            let mut pending: Vec<(TargetId, bool)> = self.targets.iter().map(|target| (target.id, false)).collect();
            while let Some((id, is_done)) = pending.pop() {
                if is_done {
                    places[id.0] = libraries_first.len();
                    libraries_first.push(id);
                } else if std::mem::replace(&mut is_met[id.0], true) {
                    has_cycle |= places[id.0] == OPEN;
                } else {
                    let linked = self.links(self.target(id)).flat_map(|link| self.targets_named(&link.word.text));
                    pending.push((id, true));
                    pending.extend(linked.filter(|&&library| library != id).map(|&library| (library, false)));
                }
            }
            LinkOrder { libraries_first, places, has_cycle }
        })
    }

    fn follow_links(&self, top: &Target, given: Cond, is_wanted: fn(&Linked) -> Cond) -> Rc<[Linked]> {
        let logic = &self.logic;
        let cond = logic.and(top.cond(), given);
        let mut parts = vec![Linked { target: top.id, cond, inside: cond, visible: cond, through: Span::NOWHERE }];
        let mut places = FxHashMap::from_iter([(top.id, 0)]);
        // Each target has its turn after all that link it. Only a cycle gives it another.
        let heights = &self.link_order().places;
        let mut pending = BTreeSet::from([(heights[top.id.0], 0)]);
        let mut turns = vec![0];
        while let Some((_, index)) = pending.pop_last() {
            turns[index] += 1;
            let (from, linker) = (parts[index], self.target(parts[index].target));
            for link in self.links(linker).filter(|link| index > 0 || link.is_own) {
                let is_hidden = if index == 0 || link.is_passed_on { Cond::FALSE } else { linker.is_linked_binary() };
                for library in self.targets_named(&link.word.text).iter().map(|&id| self.target(id)) {
                    let edge = logic.and(link.word.cond, library.cond());
                    let part = Linked {
                        target: library.id,
                        cond: logic.and(from.cond, edge),
                        inside: logic.all([from.inside, edge, !library.is_linked_binary()]),
                        visible: logic.all([from.visible, edge, !is_hidden]),
                        through: link.argument,
                    };
                    if is_wanted(&part).is_false() {
                        continue;
                    }
                    let place = *places.entry(library.id).or_insert(parts.len());
                    if place == parts.len() {
                        parts.push(part);
                        turns.push(0);
                    } else if !parts[place].widen(logic, &part) || turns[place] == MAX_TURNS {
                        continue;
                    }
                    pending.insert((heights[library.id.0], place));
                }
            }
        }
        parts.into()
    }

    /// The parts that have CUDA sources.
    pub fn cuda_parts(&self, top: &Target) -> Vec<(Linked, &Target)> {
        self.parts(top)
            .iter()
            .map(|part| (*part, self.target(part.target)))
            .filter(|(_, target)| target.has_cuda())
            .collect()
    }

    /// Everything linked into `top` that is no target of the project's.
    pub fn outside_links(&self, top: &Target) -> Vec<Word> {
        let mut words = Vec::new();
        for part in self.parts(top).iter() {
            let outside =
                self.links(self.target(part.target)).filter(|link| self.targets_named(&link.word.text).is_empty());
            words.extend(
                outside.map(|link| Word { cond: self.logic.and(part.cond, link.word.cond), ..link.word.clone() }),
            );
        }
        words
    }

    /// When the target device-links its relocatable code itself.
    pub fn resolves_device_symbols(&self, target: &Target) -> Cond {
        match target.legacy {
            Some(id) => self.logic.and(self.compiles_cuda(target), self.compile(id).separable),
            None => self.may_link_natively(target),
        }
    }

    /// When CMake runs a device link for the target, if it sees a need for one.
    pub(super) fn may_link_natively(&self, target: &Target) -> Cond {
        let logic = &self.logic;
        let enabled = logic.and(target.cond(), self.directory(target.directory()).cuda_enabled);
        let is_told = target.property(RESOLVES).map_or(Cond::FALSE, |value| value.presence(logic));
        logic.and(enabled, logic.choose(is_told, self.property_is_on(target, RESOLVES), target.is_linked_binary()))
    }
}
