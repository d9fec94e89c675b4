//! Properties of targets, sources, directories and the whole project.

use smol_str::SmolStr;

use super::targets::Visibility;
use crate::eval::expand::{Settle, after, has};
use crate::eval::scope::Binding;
use crate::eval::{Arg, Evaluator};
use crate::files::paths;
use crate::model::*;

#[derive(Clone)]
enum Owner {
    Global,
    Directory(DirectoryId),
    Target(TargetId),
    Source(DirectoryId, String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Replace,
    Append,
    AppendString,
}

/// The properties that are kept as entries.
fn setting_of(property: &str) -> Option<(Setting, Visibility)> {
    let (name, visibility) = match property.strip_prefix("INTERFACE_") {
        Some(name) => (name, Visibility(false, true)),
        None => (property, Visibility(true, false)),
    };
    let setting = match name {
        "COMPILE_OPTIONS" => Setting::Options,
        "COMPILE_FLAGS" => Setting::RawFlags,
        "COMPILE_DEFINITIONS" => Setting::Definitions,
        "COMPILE_FEATURES" => Setting::Features,
        "INCLUDE_DIRECTORIES" => Setting::Includes,
        "LINK_LIBRARIES" => Setting::Links,
        "LINK_OPTIONS" => Setting::LinkOptions,
        "LINK_DIRECTORIES" => Setting::LinkDirectories,
        _ => return None,
    };
    Some((setting, visibility))
}

/// A property that is read and written back under one condition after another would double each time.
fn has_too_many_forms(conds: impl Iterator<Item = Cond>) -> bool {
    const MAX_CONDITIONS: usize = 12;
    let mut distinct = rustc_hash::FxHashSet::default();
    conds.filter(|&cond| distinct.insert(cond)).nth(MAX_CONDITIONS).is_some()
}

impl Evaluator<'_, '_> {
    fn owners(&self, scope: &str, args: &[Arg]) -> Vec<(Owner, Cond)> {
        match scope {
            "GLOBAL" => vec![(Owner::Global, Cond::TRUE)],
            "DIRECTORY" => {
                Vec::from_iter(self.directory_named(args.first()).map(|it| (Owner::Directory(it), Cond::TRUE)))
            }
            "TARGET" => {
                args.iter().flat_map(|it| self.targets_of(it)).map(|(id, cond)| (Owner::Target(id), cond)).collect()
            }
            "SOURCE" => {
                let of_target = after(args, "TARGET_DIRECTORY").and_then(|it| self.targets_of(it).first().copied());
                let directory = of_target.map(|(id, _)| self.model.target(id).directory());
                let directory = directory.or(self.directory_named(after(args, "DIRECTORY"))).unwrap_or(self.directory);
                let files = args.iter().take_while(|arg| !arg.word().ends_with("DIRECTORY"));
                let words = files.flat_map(|arg| arg.value.words(self.logic, Separators::List, arg.cond));
                words
                    .map(|it| (Owner::Source(directory, paths::join(self.source_folder(), &it.text)), it.cond))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn directory_named(&self, path: Option<&Arg>) -> Option<DirectoryId> {
        let Some(path) = path else { return Some(self.directory) };
        let path = paths::join(self.source_folder(), &path.known()?);
        self.model.directories.iter().rposition(|it| it.path == path).map(|index| DirectoryId(index as u32))
    }

    fn settings_of(&mut self, owner: &Owner) -> Option<&mut Settings> {
        Some(match owner {
            Owner::Global => return None,
            Owner::Directory(id) => &mut self.model.directories[id.0 as usize].settings,
            Owner::Target(id) => &mut self.model.targets[id.0].settings,
            Owner::Source(id, path) => &mut self.source_properties(*id, path).settings,
        })
    }

    fn source_properties(&mut self, directory: DirectoryId, path: &str) -> &mut SourceProperties {
        self.model.directories[directory.0 as usize].source_properties.entry(path.to_owned()).or_default()
    }

    fn properties_of(&mut self, owner: &Owner) -> &mut Properties {
        match owner {
            Owner::Global => self.properties.entry(None).or_default(),
            Owner::Directory(id) => self.properties.entry(Some(*id)).or_default(),
            Owner::Target(id) => &mut self.model.targets[id.0].properties,
            Owner::Source(id, path) => &mut self.source_properties(*id, path).properties,
        }
    }

    fn change_property(&mut self, owner: &Owner, name: &SmolStr, values: &[Arg], change: Change) {
        let (logic, step) = (self.logic, self.step());
        let guard = self.guard_for(owner);
        if let (Owner::Target(id), "SOURCES") = (owner, name.as_str()) {
            let entries = self.entries(values, Visibility(true, false));
            return self.add_sources(*id, entries);
        }
        let value = self.generate(self.list_of(values));
        self.count_value(&value);
        let property = self.properties_of(owner).entry(name.clone()).or_default();
        property.steps.push(step);
        match change {
            Change::Append if value.is_empty() => {}
            Change::Append => property.value.push_item(logic, value, guard),
            Change::AppendString => property.value.append(logic, value.guarded(logic, guard)),
            Change::Replace => {
                let mut binding = Binding::of(std::mem::take(&mut property.value));
                binding.overwrite(logic, guard, name, Binding::of(value));
                property.value = binding.value;
            }
        }
    }

    /// A property that is one of the model's settings. Its entries are worked out once, for however many owners.
    fn change_setting(
        &mut self,
        owner: &Owner,
        setting: Setting,
        visibility: Visibility,
        entries: &[Entry],
        change: Change,
    ) {
        let (logic, step) = (self.logic, self.step());
        let guard = self.guard_for(owner);
        let is_rewritten = setting == Setting::RawFlags && change == Change::Replace;
        if let (true, &Owner::Target(id)) = (is_rewritten, owner) {
            let target = &mut self.model.targets[id.0];
            let replaces = target.settings.get(setting).iter().any(|old| logic.overlap(old.word.cond, step.cond));
            target.replaces_raw_flags = replaces.then_some(step.site).or(target.replaces_raw_flags);
        }
        let unknown = entries.iter().find(|it| is_rewritten && it.word.is_only(Unknown::Other));
        if let (Some(unknown), &Owner::Target(id)) = (unknown, owner)
            && self.has_uncertain_host_flags(owner)
        {
            // What could not be read is not worth keeping apart from what is written back.
            let target = &mut self.model.targets[id.0];
            let word = Word { cond: target.cond(), ..unknown.word.clone() };
            *target.settings.get_mut(setting) = vec![Entry { word, step, ..*unknown }];
            return;
        }
        let Some(settings) = self.settings_of(owner) else { return };
        let all = settings.get_mut(setting);
        let old = all.iter_mut().filter(|_| change == Change::Replace);
        for entry in old.filter(|entry| (entry.is_own, entry.is_passed_on) == (visibility.0, visibility.1)) {
            entry.word.cond = logic.and(entry.word.cond, !guard);
        }
        all.extend(entries.iter().map(|entry| Entry { step, ..entry.under(logic.and(entry.word.cond, step.cond)) }));
        all.retain(|entry| !entry.word.cond.is_false());
        self.count_bytes(size_of_val(entries));
    }

    /// When the running command reaches an owner, given that it exists.
    fn guard_for(&self, owner: &Owner) -> Cond {
        let exists = if let Owner::Target(id) = owner { self.model.target(*id).cond() } else { Cond::TRUE };
        self.logic.given(exists, self.cond)
    }

    fn change_properties(&mut self, owners: &[(Owner, Cond)], name: &Arg, values: &[Arg], change: Change) {
        if owners.is_empty() {
            return;
        }
        self.for_each_name(name, |this, name| {
            let setting =
                setting_of(name).filter(|_| !matches!(owners[0].0, Owner::Global)).map(|(setting, visibility)| {
                    let separators = if setting == Setting::RawFlags { Separators::Words } else { Separators::List };
                    let entries = this.entries_between(separators, values, visibility);
                    (setting, visibility, this.as_setting(setting, entries))
                });
            for (owner, cond) in owners {
                this.under(*cond, |this| match &setting {
                    Some((setting, visibility, entries)) => {
                        this.change_setting(owner, *setting, *visibility, entries, change)
                    }
                    None => this.change_property(owner, name, values, change),
                });
            }
        });
    }

    pub(super) fn set_property(&mut self, args: &[Arg]) {
        let Some(at) = args.iter().position(|arg| arg.word() == "PROPERTY") else { return };
        let ([scope, owners @ ..], [_, name, values @ ..]) = args.split_at(at) else { return };
        let change = match owners.last().map(Arg::word) {
            Some("APPEND") => Change::Append,
            Some("APPEND_STRING") => Change::AppendString,
            _ => Change::Replace,
        };
        let owners = &owners[..owners.len() - usize::from(change != Change::Replace)];
        if scope.word() == "CACHE" && name.word() == "VALUE" && change == Change::Replace {
            let value = Binding::of(self.list_of(values));
            owners.iter().for_each(|it| self.for_each_name(it, |this, name| this.set_cache(name, value.clone())));
        }
        self.change_properties(&self.owners(scope.word(), owners), name, values, change);
    }

    /// `set_target_properties()` and its kin, which take names and values in pairs.
    pub(super) fn set_properties(&mut self, scope: &str, args: &[Arg]) {
        let Some(at) = args.iter().position(|arg| arg.word() == "PROPERTIES") else { return };
        let owners = self.owners(scope, &args[..at]);
        let pairs = &args[at + 1..];
        // Without one of its values the command is an error, so each such case need not be run.
        let is_pair = |pair: &[Arg]| matches!(pair, [name, _] if name.cond.is_true());
        let stays_paired = pairs.chunks(2).all(is_pair) && pairs.windows(2).all(|it| it[0].span != it[1].span);
        let settle = Settle::Presence(if stays_paired { 0 } else { usize::MAX });
        self.for_each_case(pairs.to_vec(), settle, |this, pairs| {
            this.note_spilt_list(&pairs);
            for pair in pairs.chunks_exact(2) {
                this.under(pair[1].cond, |this| {
                    let value = Arg { cond: Cond::TRUE, ..pair[1].clone() };
                    this.change_properties(&owners, &pair[0], &[value], Change::Replace)
                });
            }
        });
    }

    fn note_spilt_list(&mut self, pairs: &[Arg]) {
        let Some(at) = pairs.iter().position(|arg| arg.word() == "CUDA_ARCHITECTURES") else { return };
        let is_item = |arg: &&Arg| arg.word().starts_with(|it: char| it.is_ascii_digit());
        if let Some(last) = pairs.iter().skip(at + 2).take_while(is_item).last() {
            let span = pairs[at + 1].span.to(last.span);
            self.model.spilt_lists.push(SpiltList { step: self.step(), span, is_refused: pairs.len() % 2 == 1 });
        }
    }

    /// Test suites add to `COMPILE_FLAGS` by reading it back, option by option, for hundreds of targets. That is worth
    /// following only where nvcc gets the result.
    fn has_uncertain_host_flags(&self, owner: &Owner) -> bool {
        let Owner::Target(id) = owner else { return false };
        let target = self.model.target(*id);
        let is_unsure =
            |it: &Entry| it.word.is_only(Unknown::Other) || !self.logic.implies(target.cond(), it.word.cond);
        target.settings.get(Setting::RawFlags).iter().any(is_unsure)
            && !target.sources.iter().any(|it| it.name().ends_with(".cu"))
    }

    /// `None` if it is not known.
    fn property(&mut self, owner: &Owner, name: &str) -> Option<Value> {
        let logic = self.logic;
        let item = |entry: &Entry| Item { value: entry.word.value.clone(), cond: entry.word.cond };
        if name == "COMPILE_FLAGS" && self.has_uncertain_host_flags(owner) {
            return None;
        }
        if let Some((setting, Visibility(is_own, _))) = setting_of(name)
            && let Some(settings) = self.settings_of(owner)
        {
            let entries = settings.get(setting).iter().filter(|it| if is_own { it.is_own } else { it.is_passed_on });
            let items: Vec<Item> = entries.map(item).collect();
            if has_too_many_forms(items.iter().map(|item| item.cond)) {
                return None;
            }
            return Some(self.joined(&items, &self.text(if setting == Setting::RawFlags { " " } else { ";" })));
        }
        if let Some(property) = self.properties_of(owner).get(name) {
            let conds = property.value.pieces.iter().map(|piece| piece.cond);
            return (name.contains("CUDA") || !has_too_many_forms(conds)).then(|| property.value.clone());
        }
        match owner {
            Owner::Target(id) => {
                let target = self.model.target(*id);
                match (name, target.kind) {
                    ("NAME", _) => Some(self.text(target.name.clone())),
                    ("SOURCES", _) => Some(Value::list(logic, target.sources.iter().map(|it| item(&it.entry)))),
                    ("TYPE", TargetKind::Executable) => Some(self.text("EXECUTABLE")),
                    ("TYPE", TargetKind::Library) => {
                        Some(self.either(target.shared, "SHARED_LIBRARY", "STATIC_LIBRARY"))
                    }
                    _ if name.starts_with("CUDA_") => Some(Value::default()),
                    (_, kind) => {
                        let is_own_location = name.contains("LOCATION") && kind != TargetKind::Imported;
                        self.model.policy_signs.extend(is_own_location.then_some("reads-own-location"));
                        None
                    }
                }
            }
            Owner::Global if name == "ENABLED_LANGUAGES" => {
                Some(self.either(self.language_is_enabled(), "C;CUDA;CXX", "C;CXX"))
            }
            Owner::Directory(id) if name == "PARENT_DIRECTORY" => {
                Some(self.text(self.model.directory(*id).parent.map_or("", |it| &self.model.directory(it).path)))
            }
            Owner::Source(..) if name != "LANGUAGE" && name != "LOCATION" => Some(Value::default()),
            _ => None,
        }
    }

    fn output_property(&mut self, output: &Arg, owners: Vec<(Owner, Cond)>, name: &str, when_unset: &str) {
        if has_too_many_forms(owners.iter().map(|(_, cond)| *cond)) {
            return self.output_unknown(output);
        }
        let (logic, mut result, mut is_known) = (self.logic, Value::default(), Cond::FALSE);
        for (owner, cond) in owners.into_iter().rev() {
            let is_meant = logic.given(self.cond, cond);
            self.under(cond, |this| {
                let Some(value) = this.property(&owner, name).map(|value| value.given(logic, this.cond)) else {
                    return;
                };
                let mut binding = Binding::new(value.clone(), value.presence(logic));
                binding.fall_back_on(logic, Binding::of(this.text(when_unset)));
                // Of two owners that may both be meant, the later counts.
                result.pieces.extend(binding.value.guarded(logic, logic.and(is_meant, !is_known)).pieces);
                is_known = logic.or(is_known, is_meant);
            });
        }
        let is_unknown = logic.given(self.cond, !is_known);
        self.for_each_name(output, |this, name| {
            let mut value = result.clone();
            value.pieces.extend(this.unknown(name.clone()).guarded(logic, is_unknown).pieces);
            this.assign(name, Binding::of(value));
        });
    }

    pub(super) fn get_property(&mut self, args: &[Arg]) {
        let Some(at) = args.iter().position(|arg| arg.word() == "PROPERTY") else { return };
        let ([output, scope, owners @ ..], [_, name, options @ ..]) = args.split_at(at) else { return };
        let owners =
            if has(options, "SET") || has(options, "DEFINED") { Vec::new() } else { self.owners(scope.word(), owners) };
        self.output_property(output, owners, &name.value.render(), "");
    }

    /// `get_target_property()` and `get_source_file_property()`.
    pub(super) fn get_one_property(&mut self, scope: &str, args: &[Arg]) {
        let [output, owner, name] = args else { return };
        let owners = self.owners(scope, std::slice::from_ref(owner));
        if owners.is_empty() && owner.known().is_some_and(|name| !name.contains("::")) {
            self.model.policy_signs.insert("property-of-missing-target");
        }
        self.output_property(output, owners, &name.value.render(), &format!("{}-NOTFOUND", output.value.render()));
    }

    pub(super) fn get_directory_property(&mut self, args: &[Arg]) {
        match args {
            [output, name] => self.output_property(output, self.owners("DIRECTORY", &[]), &name.value.render(), ""),
            _ => args.iter().take(1).for_each(|output| self.output_unknown(output)),
        }
    }
}
