//! The C++ standard of CUDA sources. FindCUDA takes it from nvcc's flags, or from `-std=c++11` among the host's, and
//! else leaves it to nvcc. The language takes `CUDA_STANDARD`, or else the C++ one.

use std::collections::BTreeSet;

use super::Plan;
use super::flags::PROPAGATES;
use super::makers::MakerKind;
use super::template::{Assignment, as_code};
use crate::catalog::CMAKE;
use crate::model::{
    CompileId, Cond, Flag, LegacyCompile, Separators, Setting, Step, Target, Word, Write, WriteKind, is_false_constant,
};
use crate::syntax::Site;

const VARIABLE: &str = "CMAKE_CUDA_STANDARD";
const PROPERTY: &str = "CUDA_STANDARD";
const NVCC_DEFAULT: &str = "${CMAKE_CUDA_STANDARD_DEFAULT}";

/// The property's value for that of `-std`, if every CMake that we ask for knows it.
pub fn standard_of(value: &str) -> Option<String> {
    value
        .strip_prefix("c++")
        .filter(|it| matches!(*it, "03" | "11" | "14" | "17" | "20") || it.contains('$'))
        .map(as_code)
}

impl Plan<'_> {
    fn standard_flags(&self, compile: &LegacyCompile) -> Vec<Flag> {
        self.model.legacy_flags(compile).into_iter().filter(|flag| flag.name == "std").collect()
    }

    /// FindCUDA looks for it among the flags of every build type.
    fn host_cxx11(&self, compile: &LegacyCompile) -> Vec<Word> {
        let variables = std::iter::once(&compile.host_flags.common).chain(&compile.host_flags.per_build_type);
        let given = self.logic.and(compile.step.cond, compile.propagates_host_flags);
        variables
            .flat_map(|it| it.words(self.logic, Separators::Words, given))
            .filter(|it| it.text.ends_with("-std=c++11"))
            .collect()
    }

    /// When nvcc's own flags name no standard.
    fn without_flag(&self, compile: &LegacyCompile) -> Cond {
        self.logic.and(compile.step.cond, !self.logic.any(self.standard_flags(compile).iter().map(|flag| flag.cond)))
    }

    /// Whether `CUDA_STANDARD`, which FindCUDA has ignored, already says what the flags do.
    fn property_agrees(&self, target: &Target) -> bool {
        let forms = target.property(PROPERTY).map(|value| value.forms(self.logic, target.cond())).unwrap_or_default();
        let agrees = |compile: &LegacyCompile| {
            let flags = self.standard_flags(compile);
            let is_same = |flag: &Flag| {
                forms
                    .iter()
                    .all(|it| !self.logic.overlap(it.cond, flag.cond) || flag.value == format!("c++{}", it.text))
            };
            flags.iter().all(is_same)
                && !self.model.can_hold(self.logic.and(self.without_flag(compile), !self.model.machine.msvc))
        };
        !forms.is_empty() && target.compiles().into_iter().all(|id| agrees(self.model.compile(id)))
    }

    pub(super) fn translate_standard(&mut self) {
        if !self.setup.needs_language {
            return;
        }
        let targets: Vec<&Target> =
            self.makers.iter().flat_map(|it| &it.targets).filter(|it| it.has_cuda()).copied().collect();
        let agrees = !targets.is_empty() && targets.iter().all(|target| self.property_agrees(target));
        let mut is_free = !self.is_mixed;
        if !agrees {
            self.drop_ignored_property(PROPERTY);
            is_free = is_free && self.drop_ignored(|name| name.starts_with(VARIABLE));
        }
        let flags: Vec<Flag> = self.compiles.iter().flat_map(|compile| self.standard_flags(compile)).collect();
        let versions =
            flags.iter().filter_map(|flag| CMAKE.features.get(&format!("{PROPERTY} {}", standard_of(&flag.value)?)));
        versions.for_each(|&version| self.require(version));

        let mut early = self.move_standard_flags(&flags, is_free, agrees);
        if agrees {
            return;
        }
        let has_standard = |target: &&Target| {
            target.property("CXX_STANDARD").is_some()
                || (!is_free && target.property(PROPERTY).is_some())
                || self.model.entries(target, Setting::Features).iter().any(|it| it.word.text.starts_with("cxx_std_2"))
        };
        let is_inherited =
            targets.iter().any(has_standard) || (targets.is_empty() && self.uses.has_text("CXX_STANDARD"));
        let open: Vec<(Cond, Vec<Word>)> =
            (self.compiles.iter().map(|it| (self.without_flag(it), self.host_cxx11(it))))
                .filter(|(cond, _)| !self.model.entails(*cond, Cond::FALSE))
                .collect();
        let is_cxx11 = |(cond, words): &(Cond, Vec<Word>)| {
            let elsewhere = self.logic.and(*cond, !self.logic.any(words.iter().map(|word| word.cond)));
            !words.is_empty() && !self.model.can_hold(self.logic.and(elsewhere, !self.model.machine.msvc))
        };
        let default = if open.is_empty() {
            None
        } else if open.iter().all(is_cxx11) {
            Some("11")
        } else {
            let words = open.iter().flat_map(|(cond, words)| {
                words
                    .iter()
                    .filter(|it| self.model.can_hold(self.logic.all([*cond, it.cond, !self.model.machine.windows])))
            });
            early |= self.follow_host_cxx11(words.cloned().collect(), &flags, is_free);
            is_inherited.then_some(NVCC_DEFAULT)
        };
        match default {
            None => {}
            Some(value) if !is_free => {
                let lacking = self
                    .cuda_makers()
                    .into_iter()
                    .filter(|&at| self.makers[at].properties.iter().all(|it| it.0 != PROPERTY));
                lacking.collect::<Vec<_>>().into_iter().for_each(|at| self.makers[at].set(PROPERTY, value));
            }
            Some(value) if early => self
                .setup
                .after_enabling
                .push(format!("if(NOT DEFINED {VARIABLE})\n  set({VARIABLE} {value})\nendif()")),
            Some(NVCC_DEFAULT) => self
                .setup
                .after_enabling
                .push(format!("set({VARIABLE} {NVCC_DEFAULT}) # or else it follows the C++ standard")),
            Some(value) => self.setup.after_enabling.push(format!("set({VARIABLE} {value})")),
        }
    }

    /// Turns each `-std` into a setting where it stands. Returns whether one comes before the language is enabled.
    fn move_standard_flags(&mut self, seen: &[Flag], is_free: bool, is_already_set: bool) -> bool {
        let is_standard = |flag: &&Flag| flag.name == "std" && standard_of(&flag.value).is_some();
        // A setting would outlive the flag.
        let drops = |it: &&Assignment| {
            it.replaces && !it.is_default && it.suffix().is_empty() && it.flags.iter().all(|it| it.name != "std")
        };
        let is_seen = |site| self.compiles.iter().any(|compile| self.may_follow(compile.step.site, site));
        let dropping: Vec<Site> = self.nvcc_writes.iter().filter(drops).map(|write| write.site).collect();
        let is_dropped =
            |write: &Assignment| dropping.iter().any(|&later| self.may_follow(later, write.site) && is_seen(later));
        let can_move = |write: &&Assignment| {
            write.suffix().is_empty()
                && write.flags.iter().any(|flag| is_standard(&flag))
                && !is_dropped(write)
                && !write.is_default
                && !self.reaches_out(write.site)
                && !self.runs_between_objects_and_target(write.site)
        };
        let are_followed = (is_free || is_already_set) && !self.flags_escape() && !self.has_other_flag_writes();
        let writes: Vec<_> = (self.nvcc_writes.iter().filter(can_move))
            .flat_map(|write| write.flags.iter().filter(is_standard).map(|flag| (write.site, flag.clone())))
            .filter(|(_, flag)| are_followed && !self.is_tested(flag))
            .collect();
        let options: Vec<_> = (self.makers.iter().enumerate().filter(|(_, maker)| maker.kind != MakerKind::Objects))
            .flat_map(|(at, maker)| maker.common_options().filter(is_standard).map(move |flag| (at, flag.clone())))
            .collect();
        // A flag that stays wins over any setting, so they all move or none does.
        let moving: Vec<_> = writes
            .iter()
            .map(|it| &it.1)
            .chain(options.iter().map(|it| &it.1))
            .map(|it| it.words[0].value.origin())
            .collect();
        if !seen.iter().all(|flag| moving.contains(&flag.words[0].value.origin())) {
            return false;
        }
        for (site, flag) in &writes {
            let setting =
                standard_of(&flag.value).filter(|_| !is_already_set).map(|value| format!("set({VARIABLE} {value})"));
            setting.into_iter().for_each(|code| self.editor.insert_after(*site, code));
            self.take(flag);
        }
        for (at, flag) in &options {
            standard_of(&flag.value).into_iter().for_each(|value| self.makers[*at].set(PROPERTY, value));
            self.take(flag);
        }
        writes.iter().any(|(site, _)| self.model.runs(*site).iter().any(|&run| self.is_before_setup(run)))
    }

    /// A setting made there would reach the sources of `cuda_compile`, which the flag has not.
    fn runs_between_objects_and_target(&self, site: Site) -> bool {
        let is_between = |run: &Step, target: &Target| {
            let is_earlier = |&id: &CompileId| self.sees(*run, self.model.compile(id).step);
            self.sees(target.step, *run) && target.compiles().iter().any(is_earlier)
        };
        let mut targets = self.makers.iter().filter(|it| it.kind == MakerKind::Consumer).flat_map(|it| &it.targets);
        targets.any(|target| self.model.runs(site).iter().any(|run| is_between(run, target)))
    }

    /// `-std=c++11` is among the host's flags only sometimes, so the setting goes beside it.
    fn follow_host_cxx11(&mut self, words: Vec<Word>, flags: &[Flag], is_free: bool) -> bool {
        let first_run =
            |word: &Word| self.files.site_at(word.origin()).and_then(|site| self.model.runs(site).first().copied());
        let others = flags.iter().filter(|flag| flag.value != "c++11");
        let first_flag = others.filter_map(|flag| first_run(&flag.words[0])).map(|run| run.order).min();
        let runs: Vec<Option<Step>> = words.iter().map(first_run).collect();
        let (mut is_early, mut opt_outs) = (false, BTreeSet::new());
        for (word, run) in words.iter().zip(runs) {
            let is_direct = |run: &Step| {
                self.flow.assigned_variable(run.site).is_some_and(|it| it.starts_with("CMAKE_CXX_FLAGS"))
                    && !self.reaches_out(run.site)
            };
            let run = run.filter(|run| is_free && is_direct(run) && first_flag.is_none_or(|order| run.order < order));
            match run.and_then(|run| Some((run, self.opt_outs_after(run, flags)?))) {
                Some((run, sites)) => {
                    opt_outs.extend(sites);
                    is_early |= self.is_before_setup(run);
                    self.editor.insert_after(run.site, format!("set({VARIABLE} 11)"));
                }
                None => self.block(
                    word.origin(),
                    "FindCUDA makes this the standard of CUDA sources only sometimes",
                    "give nvcc a `-std` flag of its own",
                ),
            }
        }
        opt_outs.into_iter().for_each(|site| self.editor.insert_after(site, format!("set({VARIABLE} {NVCC_DEFAULT})")));
        is_early
    }

    /// The commands that keep the host flags of `run` from nvcc. `None` if a setting beside them could not do the same.
    fn opt_outs_after(&self, run: Step, flags: &[Flag]) -> Option<Vec<Site>> {
        let model = self.model;
        let keeps_back = |compile: &&LegacyCompile| {
            let is_missed = self.logic.all([run.cond, self.without_flag(compile), !compile.propagates_host_flags]);
            self.sees(compile.step, run) && model.can_hold(is_missed)
        };
        if !self.compiles.iter().any(keeps_back) {
            return Some(Vec::new());
        }
        let is_plain = |write: &Write| {
            write.kind == WriteKind::Replace
                && write.value.known().is_some_and(|text| is_false_constant(&text))
                && write.step.order > run.order
                && !self.is_before_setup(write.step)
        };
        let has_own_setting = flags.iter().any(|flag| self.is_taken(flag) && model.can_hold(flag.cond));
        let writes = || model.writes_to(PROPAGATES);
        (!has_own_setting && writes().all(is_plain)).then(|| writes().map(|write| write.step.site).collect())
    }
}
