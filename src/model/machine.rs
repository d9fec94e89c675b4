//! What differs between the machines that build a project. Alternatives exclude each other by construction.

use std::array::from_fn;
use std::cell::OnceCell;

use super::{AtomKind, Cond, Fate, Logic};
use crate::catalog::TOOLKITS;
use crate::syntax::Version;

pub const BUILD_TYPES: [&str; 4] = ["Debug", "Release", "RelWithDebInfo", "MinSizeRel"];

/// The compiler that a flag is meant for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Cuda,
    Cxx,
}

const CUDA_LANGUAGE: &str = "the language is CUDA";

pub struct Machine {
    pub windows: Cond,
    pub apple: Cond,
    pub linux: Cond,
    pub msvc: Cond,
    pub clang: Cond,
    pub gcc: Cond,
    pub has_toolkit: Cond,
    /// Holds while a CUDA source is compiled: `$<COMPILE_LANGUAGE:CUDA>`.
    pub compiles_cuda: Cond,
    /// The user's choice among `BUILD_TYPES`, and last, of none.
    pub build_types: [Cond; 5],
    /// The toolkit that the user asked to be judged against.
    pub cuda_version: Option<Version>,
    toolkit_bits: [Cond; 6],
    /// Oldest first.
    pub toolkits: Vec<Version>,
    /// For each of them, the condition that it is the one installed.
    installed: OnceCell<Vec<Cond>>,
}

/// The condition that `bits`, the lowest first, spell a number that is `chosen`. The last number takes the spare codes.
fn spell(logic: &Logic, bits: &[Cond], chosen: &[bool]) -> Cond {
    match bits.split_last() {
        Some((&highest, lower)) if chosen.contains(&!chosen[0]) => {
            let half = 1 << lower.len();
            let (low, high) = (&chosen[..half.min(chosen.len())], &chosen[half.min(chosen.len() - 1)..]);
            logic.choose(highest, spell(logic, lower, high), spell(logic, lower, low))
        }
        _ => chosen[0].into(),
    }
}

impl Machine {
    pub fn new(logic: &Logic, cuda_version: Option<Version>) -> Machine {
        let bit = || logic.atom(AtomKind::Machine, "", "");
        let toolkit_bits = [(); 6].map(|()| bit());
        let (windows, apple, other_compiler) = (bit(), bit(), bit());
        let apple = logic.and(!windows, apple);
        let linux = logic.and(!windows, !apple);
        let msvc = logic.and(windows, !other_compiler);
        let clang = logic.or(apple, logic.and(linux, other_compiler));
        let type_bits = [bit(), bit(), bit()];
        let mut toolkits: Vec<Version> = TOOLKITS.releases.iter().map(Version::parse).chain(cuda_version).collect();
        toolkits.sort_unstable();
        toolkits.dedup();
        Machine {
            windows,
            apple,
            linux,
            msvc,
            clang,
            gcc: logic.and(!msvc, !clang),
            has_toolkit: bit(),
            compiles_cuda: logic.atom(AtomKind::Machine, CUDA_LANGUAGE, ""),
            build_types: from_fn(|index| spell(logic, &type_bits, &from_fn::<_, 5, _>(|other| other == index))),
            cuda_version,
            toolkit_bits,
            toolkits,
            installed: OnceCell::new(),
        }
    }

    /// When the installed toolkit passes `test`.
    pub fn toolkit_where(&self, logic: &Logic, test: impl Fn(Version) -> bool) -> Cond {
        self.toolkit_among(logic, self.toolkits.iter().copied().map(test))
    }

    /// The same, with an answer for each of `toolkits`.
    pub fn toolkit_among(&self, logic: &Logic, chosen: impl Iterator<Item = bool>) -> Cond {
        spell(logic, &self.toolkit_bits, &chosen.collect::<Vec<_>>())
    }

    /// The toolkits with which `cond` can hold.
    pub fn toolkits_of(&self, logic: &Logic, cond: Cond) -> Vec<Version> {
        let only = |&version: &Version| self.toolkit_where(logic, |it| it == version);
        let installed = self.installed.get_or_init(|| self.toolkits.iter().map(only).collect());
        self.toolkits.iter().zip(installed).filter(|(_, it)| logic.overlap(**it, cond)).map(|(it, _)| *it).collect()
    }

    /// The machines that findings are about: with a toolkit, and the one asked for or any that is still in use.
    pub fn of_interest(&self, logic: &Logic) -> Cond {
        let is_current = |version| self.cuda_version.map_or(version >= Version::new(11, 0), |asked| version == asked);
        // No toolkit since CUDA 10.2 runs on macOS.
        let platform = if self.cuda_version.is_some_and(|asked| asked.major() < 11) { Cond::TRUE } else { !self.apple };
        logic.all([self.has_toolkit, platform, self.toolkit_where(logic, is_current)])
    }

    /// `cond` as it is while a source of `language` is compiled.
    pub fn for_language(&self, logic: &Logic, cond: Cond, language: Language) -> Cond {
        if cond.is_true() {
            return cond;
        }
        logic.named_rewrite(
            if language == Language::Cuda { "for CUDA" } else { "for C++" },
            cond,
            &[AtomKind::Machine],
            |atom| {
                if atom.subject == CUDA_LANGUAGE { Fate::Set(language == Language::Cuda) } else { Fate::Keep }
            },
        )
    }

    /// What a machine must be like for `cond` to hold.
    pub fn describe(&self, logic: &Logic, cond: Cond) -> Vec<String> {
        let platforms = [(self.msvc, "with MSVC"), (self.windows, "on Windows"), (self.apple, "on macOS")];
        let platform =
            platforms.iter().find(|(platform, _)| logic.implies(cond, *platform)).map(|(_, words)| words.to_string());
        let mut build_types = BUILD_TYPES.iter().zip(self.build_types);
        let build_type =
            build_types.find(|(_, chosen)| logic.implies(cond, *chosen)).map(|(name, _)| format!("in a {name} build"));
        platform.into_iter().chain(build_type).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_one_toolkit_is_installed() {
        let logic = Logic::default();
        let machine = Machine::new(&logic, Some(Version::new(12, 7)));
        let only = |version| machine.toolkit_where(&logic, |it| it == version);
        assert!(logic.any(machine.toolkits.iter().copied().map(only)).is_true());
        for &version in &machine.toolkits {
            assert_eq!(machine.toolkits_of(&logic, only(version)), [version]);
        }
    }
}
