//! The policies that are in force. They are the same under all conditions: the last command that may set one wins.

use smallvec::SmallVec;

use super::{Arg, Evaluator};
use crate::syntax::Version;

/// A policy that changes how we evaluate: its name, and the CMake that brought it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Policy(&'static str, Version);

pub const QUOTED_IS_TEXT: Policy = Policy("CMP0054", Version::new(3, 1));
pub const OPTION_KEEPS_VARIABLE: Policy = Policy("CMP0077", Version::new(3, 13));
pub const CACHES_ARCHITECTURE: Policy = Policy("CMP0104", Version::new(3, 18));
pub const CACHE_KEEPS_VARIABLE: Policy = Policy("CMP0126", Version::new(3, 21));
pub const OMITS_DEFAULT_STANDARD: Policy = Policy("CMP0128", Version::new(3, 22));
pub const FINDCUDA_IS_REMOVED: Policy = Policy("CMP0146", Version::new(3, 27));
pub const ANCHOR_MATCHES_ONCE: Policy = Policy("CMP0186", Version::new(4, 1));

const FOLLOWED: [Policy; 7] = [
    QUOTED_IS_TEXT,
    OPTION_KEEPS_VARIABLE,
    CACHES_ARCHITECTURE,
    CACHE_KEEPS_VARIABLE,
    OMITS_DEFAULT_STANDARD,
    FINDCUDA_IS_REMOVED,
    ANCHOR_MATCHES_ONCE,
];

#[derive(Clone, Default, PartialEq)]
pub struct PolicySet([bool; FOLLOWED.len()]);

#[derive(Default)]
pub struct Policies {
    pub current: PolicySet,
    pushed: SmallVec<[PolicySet; 4]>,
}

impl Evaluator<'_, '_> {
    #[inline]
    pub(super) fn is_new(&self, policy: Policy) -> bool {
        FOLLOWED.iter().zip(self.policies.current.0).any(|(followed, is_new)| is_new && *followed == policy)
    }

    /// Takes `3.10` or `3.10...3.25`.
    fn set_policy_version(&mut self, range: &str) {
        let version = Version::parse(range.rsplit("...").next().unwrap_or(range));
        self.policies.current = PolicySet(FOLLOWED.map(|Policy(_, since)| since <= version));
    }

    pub(super) fn cmake_minimum_required(&mut self, args: &[Arg]) {
        let range = args.get(1).and_then(Arg::known);
        let Some(range) = range.filter(|range| range.starts_with(|it: char| it.is_ascii_digit())) else { return };
        self.model.minimums.push((self.step(), Version::parse(range.split("...").next().unwrap_or_default())));
        self.set_policy_version(&range);
    }

    pub(super) fn cmake_policy(&mut self, args: &[Arg]) {
        let word = |at: usize| args.get(at).and_then(Arg::known).unwrap_or_default();
        match &*word(0) {
            "PUSH" => self.policies.pushed.push(self.policies.current.clone()),
            "POP" => self.policies.current = self.policies.pushed.pop().unwrap_or(self.policies.current.clone()),
            "GET" => args.get(2).into_iter().for_each(|output| self.output_unknown(output)),
            // Only for an old CMake, or at the user's wish.
            _ if self.logic.by_default(self.cond).is_false() && word(2) != "OLD" => {}
            "VERSION" if !word(1).is_empty() => self.set_policy_version(&word(1)),
            "SET" => {
                let place = FOLLOWED.iter().position(|Policy(name, _)| *name == word(1));
                place.into_iter().for_each(|place| self.policies.current.0[place] = word(2) == "NEW");
            }
            _ => {}
        }
    }
}
