//! Whose objects a binary holds. Unlike a library's, an object library's go only to the target that names it.

use super::*;

/// A target whose objects are in a binary or a process.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub target: &'a Target,
    /// The target itself, or for an object library the one that takes its objects.
    pub holder: &'a Target,
    pub cond: Cond,
    /// The argument that brings it in.
    pub through: Span,
}

impl Source {
    /// The object library, if this is `$<TARGET_OBJECTS:name>`.
    pub fn object_library(&self) -> Option<&str> {
        self.entry.word.value.pieces.first()?.text.strip_prefix("TARGET_OBJECTS:")
    }
}

impl Model<'_> {
    /// The target, then the object libraries whose objects it takes.
    pub fn own_members<'a>(&'a self, holder: &'a Target, given: Cond, through: Span) -> Vec<Member<'a>> {
        let mut members = vec![Member { target: holder, holder, cond: given, through }];
        let linked = self.links(holder).filter(|link| link.is_own).map(|link| (link.word.text.as_str(), link));
        let listed = holder.sources.iter().filter_map(|source| Some((source.object_library()?, &source.entry)));
        for (name, entry) in linked.chain(listed).filter(|_| holder.kind != TargetKind::Objects) {
            let named = self.targets_named(name).iter().map(|&id| self.target(id));
            for target in named.filter(|target| target.kind == TargetKind::Objects) {
                let cond = self.logic.all([given, entry.word.cond, target.cond()]);
                members.extend((!cond.is_false()).then_some(Member { target, holder, cond, through: entry.argument }));
            }
        }
        members
    }

    fn members_of(&self, parts: &[Linked], cond_of: impl Fn(&Linked, &Target) -> Cond) -> Vec<Member<'_>> {
        let mut members = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let holder = self.target(part.target);
            let cond = if index == 0 { part.cond } else { cond_of(part, holder) };
            let has_objects = index == 0 || !matches!(holder.kind, TargetKind::Objects | TargetKind::Interface);
            if has_objects && !cond.is_false() {
                members.extend(self.own_members(holder, cond, part.through));
            }
        }
        members
    }

    /// What is in the binary itself.
    pub fn members(&self, binary: &Target) -> Vec<Member<'_>> {
        self.members_of(&self.contents(binary), |part, _| part.inside)
    }

    /// What is in the binary and in the shared libraries that it loads.
    pub fn process(&self, root: &Target) -> Vec<Member<'_>> {
        self.members_of(&self.parts(root), |part, _| part.cond)
    }

    /// The members, and for a program also the static libraries that its shared ones pass on to it.
    pub fn link_line(&self, binary: &Target) -> Vec<Member<'_>> {
        if binary.kind != TargetKind::Executable {
            // A library that may be shared holds its own objects also where it is static.
            let mut members = self.members(binary);
            members[0].cond = binary.cond();
            return members;
        }
        self.members_of(&self.parts(binary), |part, holder| self.logic.and(part.visible, !holder.is_linked_binary()))
    }
}
