//! Architecture flags become `CUDA_ARCHITECTURES`: a default if they are fixed, a list if they are computed.
//! Those that can be neither stay flags, with the property off.

use std::collections::{BTreeMap, BTreeSet};

use super::Plan;
use super::carriers::Carriers;
use super::makers::MakerKind;
use super::placement::Commit;
use super::template::{Assignment, as_code};
use crate::catalog::{CMAKE, CommandRole};
use crate::model::{ArchChoice, Cond, Flag, LegacyCompile, Model, OutputFormat, Sink, Step, Unknown};
use crate::nvcc::{CodeSet, Request, is_architecture_option};
use crate::syntax::{Site, Span};

pub const VARIABLE: &str = "CMAKE_CUDA_ARCHITECTURES";
const PROPERTY: &str = "CUDA_ARCHITECTURES";

/// A default that `-D` and `CUDAARCHS` override. It must come before the language is enabled.
pub fn default_architectures(items: &str, help: &str) -> String {
    format!(
        "if(NOT DEFINED {VARIABLE} AND \"$ENV{{CUDAARCHS}}\" STREQUAL \"\")\n  \
         set({VARIABLE} {items} CACHE STRING \"{help}\")\nendif()"
    )
}

/// The items for flags as a command spells them. `None` if the property cannot say the same.
pub fn items_of(model: &Model, flags: &[Flag]) -> Option<Vec<String>> {
    let choices = ArchChoice::of_flags(&model.logic, flags);
    let set: CodeSet = choices.iter().map(|choice| &choice.request).collect();
    choices
        .iter()
        .all(|choice| choice.request.has_property_form())
        .then(|| set.items().iter().map(|it| as_code(it)).collect())
}

impl Model<'_> {
    /// The items that some choices come to, if they are written out and the same wherever `cond` holds.
    pub fn fixed_items(&self, choices: &[ArchChoice], cond: Cond) -> Option<Vec<String>> {
        let mut conds: BTreeMap<String, Cond> = BTreeMap::new();
        for choice in choices.iter() {
            let names: Vec<String> = match &choice.request {
                _ if choice.flags.iter().any(|flag| flag.literal_spans().is_none()) => return None,
                Request::Codes(codes) => codes.iter().map(|code| format!("{code:?}")).collect(),
                Request::Keyword(keyword) => vec![keyword.to_string()],
                _ => return None,
            };
            for name in names {
                let so_far = conds.entry(name).or_insert(Cond::FALSE);
                *so_far = self.logic.or(*so_far, choice.cond);
            }
        }
        let set: CodeSet = choices.iter().map(|choice| &choice.request).collect();
        conds.values().all(|&holds| self.entails(cond, holds)).then(|| set.items())
    }
}

/// What one command adds to the architectures.
pub struct Addition {
    pub flags: Vec<Flag>,
    pub items: Vec<String>,
}

impl<'a> Plan<'a> {
    pub(super) fn architecture_flags(&self, compile: &LegacyCompile) -> Vec<Flag> {
        self.model.legacy_flags(compile).into_iter().filter(|flag| is_architecture_option(flag.name)).collect()
    }

    fn written_architecture_flags(&self) -> impl Iterator<Item = &Flag> {
        let options = self.makers.iter().flat_map(|maker| &maker.options).flat_map(|(_, flags)| flags);
        self.nvcc_writes
            .iter()
            .flat_map(|write| &write.flags)
            .chain(options)
            .filter(|flag| is_architecture_option(flag.name))
    }

    pub(super) fn translate_architectures(&mut self) {
        if !self.setup.needs_language {
            return self.translate_selections();
        }
        let selects = self.uses.commands.iter().any(|(_, command)| command.role == CommandRole::SelectArchitectures);
        let flags: Vec<Flag> = self.compiles.iter().flat_map(|compile| self.model.legacy_flags(compile)).collect();
        let is_named = selects
            || self.written_architecture_flags().next().is_some()
            || flags.iter().any(|flag| is_architecture_option(flag.name));
        let may_be_named = self.has_foreign_flags()
            || flags
                .iter()
                .any(|flag| flag.is_opaque() && !flag.words[0].is_users() && !flag.words[0].is_only(Unknown::Toolkit));
        if !is_named && !may_be_named {
            if self.model.writes_to(VARIABLE).next().is_some() && !self.is_mixed {
                self.note(format!("{VARIABLE}, which FindCUDA ignored, now takes effect."));
            }
            return;
        }
        self.drop_ignored_property(PROPERTY);
        let is_free =
            !self.is_mixed && self.drop_ignored(|name| name == VARIABLE) && self.flow.users(VARIABLE).next().is_none();
        // A package's flags may override an `-arch`, but only add to the `-gencode` flags of a selection.
        let is_tested = flags.iter().any(|flag| is_architecture_option(flag.name) && self.is_tested(flag));
        let can_move = is_named && !is_tested && !self.flags_escape() && (selects || !self.has_foreign_flags());
        let is_done =
            can_move && ((!selects && self.set_fixed(is_free).is_some()) || self.set_computed(is_free).is_some());
        if is_done {
            return self.translate_selections();
        }
        for &(site, _) in self.uses.commands.iter().filter(|(_, it)| it.role == CommandRole::SelectArchitectures) {
            let step = "append its result to `CUDA_NVCC_FLAGS` and use it nowhere else, or write the architectures out";
            self.block_at(site, "these architectures are used in a way that `CUDA_ARCHITECTURES` cannot follow", step);
        }
        self.keeps_architecture_flags = true;
        if is_free {
            self.setup.before_enabling.push(format!("set({VARIABLE} OFF) # nvcc's flags choose them"));
        } else {
            self.cuda_makers().into_iter().for_each(|at| self.makers[at].set(PROPERTY, "OFF"));
        }
    }

    fn use_default(&mut self, items: &str, help: &str) {
        self.setup.before_enabling.push(default_architectures(items, help));
        self.require(CMAKE.features["CUDAARCHS"]);
        self.note(format!("Architectures can be chosen with -D{VARIABLE} or the environment variable CUDAARCHS."));
    }

    fn require_items<'i>(&mut self, items: impl IntoIterator<Item = &'i String>) {
        items.into_iter().filter_map(|item| CMAKE.features.get(item)).for_each(|&version| self.require(version));
    }

    /// Every target has a list that is written out, and the same under all conditions.
    fn set_fixed(&mut self, is_free: bool) -> Option<()> {
        let (mut lists, mut flags) = (Vec::new(), Vec::new());
        for at in self.cuda_makers() {
            let mut of_runs = BTreeSet::new();
            for compile in &self.makers[at].compiles {
                let of_run = self.architecture_flags(compile);
                of_runs.insert(self.model.fixed_items(&ArchChoice::of_flags(self.logic, &of_run), compile.step.cond)?);
                flags.extend(of_run);
            }
            if of_runs.len() > 1
                || (!self.makers[at].has_run()
                    && self.makers[at].common_options().any(|it| is_architecture_option(it.name)))
            {
                return None;
            }
            lists.extend(of_runs.pop_first().map(|items| (at, items)));
        }
        let spans: BTreeSet<_> =
            flags.iter().map(Flag::literal_spans).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
        // One that has not reached a target is for a case that we have not seen.
        let is_seen = |flag: &Flag| flag.literal_spans().is_some_and(|it| spans.contains(&it[0]));
        let is_unused = |flag: &Flag| {
            self.makers
                .iter()
                .any(|it| it.has_run() && !it.has_cuda() && self.files.command(it.site).span.contains(flag.origin()))
        };
        let is_only_flag = |span: &Span| self.flow.sink_of(*span) == Sink::NvccFlags;
        if !self.written_architecture_flags().all(|it| is_seen(it) || is_unused(it)) || !spans.iter().all(is_only_flag)
        {
            return None;
        }
        let is_uniform = is_free && lists.iter().all(|(_, items)| *items == lists[0].1) && !lists.is_empty();
        if !is_uniform && self.makers.iter().any(|maker| maker.has_cuda() && !maker.has_run()) {
            return None;
        }
        flags.iter().for_each(|flag| self.take(flag));
        self.require_items(lists.iter().flat_map(|(_, items)| items));
        if is_uniform {
            let is_emptied =
                |write: &&Assignment| !write.flags.is_empty() && write.flags.iter().all(|it| self.is_taken(it));
            let emptied: Vec<Site> = self.nvcc_writes.iter().filter(is_emptied).map(|write| write.site).collect();
            let comments = self.editor.take_comments(&emptied);
            self.setup.before_enabling.extend(comments.lines().map(str::to_owned));
            self.use_default(&format!("\"{}\"", lists[0].1.join(";")), "CUDA architectures");
        }
        for (at, items) in lists.into_iter().filter(|(_, items)| !items.is_empty()) {
            match self.makers[at].kind {
                MakerKind::Module(OutputFormat::Cubin) => {
                    self.makers[at].set(PROPERTY, format!("{}-real", items[0].trim_end_matches("-real")))
                }
                _ if is_uniform => {}
                _ => self.makers[at].set(PROPERTY, format!("\"{}\"", items.join(";"))),
            }
        }
        Some(())
    }

    /// The commands that add flags add items to a list instead, under the same conditions.
    fn set_computed(&mut self, is_free: bool) -> Option<()> {
        let mut carriers = Carriers::default();
        let mut writes: Vec<(Assignment, Addition)> = Vec::new();
        for write in self.nvcc_writes.clone() {
            let addition = self.addition(&write.flags, &mut carriers)?;
            if !addition.flags.is_empty()
                && (!write.suffix().is_empty() || self.reaches_out(write.site) || write.is_default)
            {
                return None;
            }
            let drops_earlier = write.replaces
                && write.suffix().is_empty()
                && writes.iter().any(|(it, _)| self.may_follow(write.site, it.site));
            if !addition.flags.is_empty() || drops_earlier {
                writes.push((Assignment { replaces: drops_earlier, ..write }, addition));
            }
        }
        let mut options = Vec::new();
        for at in 0..self.makers.len() {
            for (build_type, flags) in &self.makers[at].options {
                let addition = self.addition(flags, &mut carriers)?;
                if !addition.flags.is_empty() && (build_type.is_some() || self.makers[at].kind == MakerKind::Objects) {
                    return None;
                }
                options.extend((!addition.flags.is_empty()).then_some((at, addition)));
            }
        }
        let rewrites = self.carrier_rewrites(&mut carriers)?;
        let written = writes.iter().map(|(it, _)| it.site).chain(options.iter().map(|(at, _)| self.makers[*at].site));
        let sites: BTreeSet<_> = written.chain(carriers.sites.iter().copied()).collect();
        if self.has_other_flag_writes()
            || !self.compiles.iter().all(|compile| self.is_all_at(compile, &sites, &carriers))
        {
            return None;
        }

        rewrites.into_iter().for_each(|(site, code)| self.editor.replace_command(site, code));
        for addition in writes.iter().map(|(_, it)| it).chain(options.iter().map(|(_, it)| it)) {
            addition.flags.iter().for_each(|flag| self.take(flag));
            self.require_items(&addition.items);
        }
        self.write_list(&writes, options, &carriers, is_free);
        Some(())
    }

    /// Whether each of a call's architecture flags is written in one of `sites`, and none overrides another.
    fn is_all_at(&self, compile: &LegacyCompile, sites: &BTreeSet<Site>, carriers: &Carriers) -> bool {
        let flags = self.architecture_flags(compile);
        let singles: Vec<&Flag> = flags.iter().filter(|flag| flag.name == "arch").collect();
        let overrides = |a: &&Flag| singles.iter().any(|b| a.value != b.value && self.logic.overlap(a.cond, b.cond));
        let is_known = |flag: &Flag| {
            self.files.site_at(flag.words[0].value.origin()).is_some_and(|site| sites.contains(&site))
                || (carriers.has_selection && flag.words[0].literal_span().is_none())
        };
        flags.iter().all(is_known) && !singles.iter().any(overrides)
    }

    /// The items in the `OPTIONS` of every call, if all calls have the same: none, or variables that we have followed.
    fn common_items<'o>(&self, options: &'o [(usize, Addition)], carriers: &Carriers) -> Option<&'o [String]> {
        let Some((_, first)) = options.first() else { return Some(&[]) };
        let has_them =
            |at: &usize| options.iter().filter(|(maker, _)| maker == at).map(|(_, it)| &it.items).eq([&first.items]);
        let is_followed = !carriers.has_selection && first.flags.iter().all(|flag| flag.name.is_empty());
        let is_global =
            |at: &usize| self.model.runs(self.makers[*at].site).iter().all(|&run| !self.model.is_in_call(run));
        (is_followed && self.cuda_makers().iter().all(|at| has_them(at) && is_global(at))).then_some(&first.items)
    }

    fn write_list(
        &mut self,
        writes: &[(Assignment, Addition)],
        options: Vec<(usize, Addition)>,
        carriers: &Carriers,
        is_free: bool,
    ) {
        let names = ["GPU_ARCHITECTURES", "NVCC_ARCHITECTURES", "NVCC_ARCHITECTURE_LIST"];
        let list = names.into_iter().find(|name| !self.uses.has_text(name)).unwrap_or(names[2]);
        let common = self.common_items(&options, carriers);
        let fillers = carriers.sites.iter().copied().filter(|_| !options.is_empty());
        let sites = writes.iter().map(|(write, _)| write.site).chain(fillers);
        let steps: Vec<Step> = sites.flat_map(|site| self.model.runs(site)).copied().collect();
        let point = self.commit_point(&steps).filter(|_| is_free && common.is_some());
        // A single command needs no list.
        let only = match (writes, &point) {
            ([(write, addition)], Some(Commit::After(site))) if *site == write.site => Some(&addition.items),
            _ => None,
        };
        for (write, addition) in writes.iter().filter(|_| only.is_none()) {
            let command = if write.replaces { "set(" } else { "list(APPEND " };
            let words: Vec<&str> = std::iter::once(list).chain(addition.items.iter().map(String::as_str)).collect();
            self.editor.insert_after(write.site, format!("{command}{})", words.join(" ")));
        }
        let from_list = Vec::from_iter((!writes.is_empty()).then(|| format!("${{{list}}}")));
        if let Some(point) = point {
            let items = [only.unwrap_or(&from_list), common.unwrap_or_default()].concat();
            let test = presence_test(&items).map_or(String::new(), |test| format!(" AND {test}"));
            self.use_default("OFF", "CUDA architectures, or OFF for the project's own choice");
            return self
                .commit(&point, format!("if(NOT {VARIABLE}{test})\n  set({VARIABLE} {})\nendif()", items.join(" ")));
        }
        for at in self.cuda_makers() {
            let own = options.iter().filter(|(maker, _)| *maker == at).flat_map(|(_, addition)| &addition.items);
            let items: Vec<String> = from_list.iter().chain(own).cloned().collect();
            let code = format!("set_property(TARGET {} PROPERTY {PROPERTY} {})", self.makers[at].name, items.join(" "));
            let is_sure = |compile: &&LegacyCompile| {
                self.model.entails(
                    compile.step.cond,
                    self.logic.any(self.architecture_flags(compile).iter().map(|it| it.cond)),
                )
            };
            let may_be_empty = !self.makers[at].has_run() || !self.makers[at].compiles.iter().all(is_sure);
            match presence_test(&items).filter(|_| may_be_empty) {
                _ if items.is_empty() => {}
                Some(test) => self.makers[at].lines.push(format!("if({test})\n  {code}\nendif()")),
                None => self.makers[at].lines.push(code),
            }
        }
    }
}

/// The test that some items are not all empty. `None` if they never are.
fn presence_test(items: &[String]) -> Option<String> {
    let names = items.iter().map(|item| item.strip_prefix("${")?.strip_suffix('}').filter(|name| !name.contains('}')));
    let names: Vec<&str> = names.collect::<Option<_>>()?;
    Some(if names.len() > 1 { format!("({})", names.join(" OR ")) } else { names.concat() })
}
