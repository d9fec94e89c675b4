//! Making targets, and giving them and directories their sources and settings.

use std::sync::LazyLock;

use memchr::memchr2;
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::catalog::CMAKE;
use crate::eval::expand::{after, has};
use crate::eval::genex::{has_genex, unclosed};
use crate::eval::provided::Reader;
use crate::eval::{Arg, Evaluator};
use crate::files::paths;
use crate::model::*;

/// The properties that we follow and a new target takes from a variable, as (variable, property).
static INITIALISED: LazyLock<Vec<(String, SmolStr)>> = LazyLock::new(|| {
    let others = ["CXX_STANDARD", "CXX_STANDARD_REQUIRED", "POSITION_INDEPENDENT_CODE", "INTERPROCEDURAL_OPTIMIZATION"];
    CMAKE.cuda_properties.iter().chain(others).map(|name| (format!("CMAKE_{name}"), name.into())).collect()
});

/// In how many exclusive branches a target of unknown name may be made.
const MAX_BRANCHES: usize = 4;

/// Whether an entry applies to the target itself, and to what links it.
#[derive(Clone, Copy)]
pub struct Visibility(pub bool, pub bool);

pub const PRIVATE: Visibility = Visibility(true, false);

fn visibility(keyword: &str) -> Option<Visibility> {
    match keyword {
        "PRIVATE" | "LINK_PRIVATE" => Some(PRIVATE),
        "PUBLIC" | "LINK_PUBLIC" => Some(Visibility(true, true)),
        "INTERFACE" | "LINK_INTERFACE_LIBRARIES" => Some(Visibility(false, true)),
        _ => None,
    }
}

fn is_definition(flag: &str) -> bool {
    let name = flag.strip_prefix("-D").or(flag.strip_prefix("/D")).and_then(|rest| rest.split('=').next());
    name.is_some_and(|name| !name.is_empty() && !name.contains(' '))
}

impl Evaluator<'_, '_> {
    /// The targets that an argument may name, each with the condition that it does.
    pub(super) fn targets_of(&self, arg: &Arg) -> SmallVec<[(TargetId, Cond); 1]> {
        let mut targets = SmallVec::new();
        for form in arg.value.forms(self.logic, self.logic.and(self.cond, arg.cond)) {
            let named = self.model.targets_named(&form.text);
            // An unknown name is another one at each call of a wrapper, so it means what the last call has made.
            let named = named[if form.is_known() { 0 } else { named.len().saturating_sub(MAX_BRANCHES) }..].iter();
            let possible = named.map(|&id| (id, self.logic.and(form.cond, self.model.target(id).cond())));
            targets.extend(possible.filter(|(_, cond)| !cond.is_false()));
        }
        targets
    }

    /// `None` if code that we cannot read may have made it.
    pub(in crate::eval) fn is_target(&self, name: &str) -> Option<Cond> {
        let own = self.logic.any(self.model.targets_named(name).iter().map(|&id| self.model.target(id).cond()));
        match name.strip_prefix("CUDA::") {
            _ if !own.is_false() => Some(own),
            Some("cudart" | "cudart_static" | "toolkit") if !self.toolkit_is_found().is_false() => {
                Some(self.toolkit_is_found())
            }
            _ => Some(own).filter(|_| !name.contains("::") && self.model.unread.is_empty() && !name.contains('$')),
        }
    }

    /// The words of some arguments, with generator expressions worked out.
    pub(super) fn entries(&mut self, args: &[Arg], visibility: Visibility) -> Vec<Entry> {
        self.entries_between(Separators::List, args, visibility)
    }

    pub(super) fn entries_between(
        &mut self,
        separators: Separators,
        args: &[Arg],
        Visibility(is_own, is_passed_on): Visibility,
    ) -> Vec<Entry> {
        let mut entries = Vec::with_capacity(args.len());
        let (step, mut rest) = (self.step(), args);
        while let Some(first) = rest.first() {
            // An expression with blanks in it is spread over several arguments.
            let (mut length, mut open) = (1, if has_genex(&first.value) { unclosed(&first.value) } else { 0 });
            // Where a list comes before its end, each item that may be the last one closes it.
            let is_alternative = |at: usize| at > 1 && rest[at].span == rest[at - 1].span;
            while length < rest.len() && (open > 0 || is_alternative(length)) {
                (length, open) = (length + 1, open + unclosed(&rest[length].value));
            }
            let cond = self.logic.and(self.cond, first.cond);
            let entry = |word| Entry { word, step, argument: first.span, is_own, is_passed_on };
            let is_whole =
                |text: &&SmolStr| separators == Separators::List && memchr2(b';', b'<', text.as_bytes()).is_none();
            match first.plain_text().filter(|text| !text.is_empty()).filter(is_whole) {
                Some(text) => entries.push(entry(Word { text: text.clone(), cond, value: first.value.clone() })),
                None => {
                    let value = self.generate(self.list_of(&rest[..length]).given(self.logic, cond));
                    entries.extend(value.words(self.logic, separators, cond).into_iter().map(entry));
                }
            }
            rest = &rest[length..];
        }
        self.count_bytes(entries.len() * size_of::<Entry>());
        entries
    }

    pub(super) fn note_if_compound(&mut self, first: &Arg, rest: &[Arg]) {
        let mut same = rest.iter().take_while(|next| next.span == first.span);
        if same.any(|next| self.logic.overlap(first.cond, next.cond)) {
            self.model.compound_arguments.insert(first.span);
        }
    }

    /// Arguments under `PRIVATE`, `PUBLIC` and `INTERFACE`. A keyword may come from a variable.
    fn visible_entries(&mut self, args: &[Arg], initial: Visibility) -> Vec<Entry> {
        let keyword = |arg: &Arg| visibility(arg.value.pieces.first().map_or("", |piece| &piece.text));
        let mut entries = Vec::new();
        for section in args.chunk_by(|_, next| keyword(next).is_none()) {
            match keyword(&section[0]) {
                Some(visibility) => {
                    self.note_if_compound(&section[0], &section[1..]);
                    entries.extend(self.entries(&section[1..], visibility))
                }
                None => entries.extend(self.entries(section, initial)),
            }
        }
        entries
    }

    pub(super) fn as_setting(&mut self, setting: Setting, mut entries: Vec<Entry>) -> Vec<Entry> {
        let is_keyword = |text: &str| match setting {
            Setting::Links => matches!(text, "debug" | "optimized" | "general"),
            _ => matches!(text, "BEFORE" | "AFTER" | "SYSTEM"),
        };
        entries.retain(|entry| !is_keyword(&entry.word.text));
        let is_relative = |entry: &Entry| entry.word.known().is_some_and(|path| !paths::is_absolute(path));
        if setting == Setting::LinkDirectories && entries.iter().any(is_relative) {
            self.model.policy_signs.insert("relative-link-directory");
        }
        entries
    }

    pub(super) fn directory_setting(&mut self, setting: Setting, args: &[Arg]) {
        let entries = self.entries(args, Visibility(true, setting == Setting::Links));
        let entries = self.as_setting(setting, entries);
        self.current_directory().settings.get_mut(setting).extend(entries);
    }

    pub(super) fn add_definitions(&mut self, args: &[Arg]) {
        let entries = self.entries(args, PRIVATE).into_iter();
        let (definitions, flags): (Vec<Entry>, Vec<Entry>) = entries.partition(|entry| is_definition(&entry.word.text));
        let words = |entry: Entry| {
            let words = entry.word.value.words(self.logic, Separators::Words, entry.word.cond).into_iter();
            words.map(move |word| Entry { word, ..entry.clone() })
        };
        let flags: Vec<Entry> = flags.into_iter().flat_map(words).collect();
        self.current_directory().settings.get_mut(Setting::Definitions).extend(definitions);
        self.current_directory().settings.get_mut(Setting::RawFlags).extend(flags);
    }

    pub(super) fn remove_definitions(&mut self, args: &[Arg]) {
        let entries = self.entries_between(Separators::Words, args, PRIVATE);
        self.current_directory().removed_definitions.extend(entries);
    }

    /// Runs `action` for each target that the first argument may name, with the other arguments.
    fn for_each_target(&mut self, args: &[Arg], action: impl Fn(&mut Self, TargetId, &[Arg])) {
        let Some((name, rest)) = args.split_first() else { return };
        self.note_if_compound(name, rest);
        for (id, cond) in self.targets_of(name) {
            self.under(cond, |this| action(this, id, rest));
        }
    }

    pub(super) fn target_setting(&mut self, setting: Setting, args: &[Arg]) {
        self.for_each_target(args, |this, id, args| {
            let entries = this.visible_entries(args, PRIVATE);
            let entries = this.as_setting(setting, entries);
            this.model.targets[id.0].settings.get_mut(setting).extend(entries);
        });
    }

    pub(super) fn target_link_libraries(&mut self, args: &[Arg]) {
        self.for_each_target(args, Self::link);
    }

    pub(super) fn link(&mut self, id: TargetId, args: &[Arg]) {
        let Some(first) = args.first() else { return };
        let has_keyword = first.value.pieces.first().is_some_and(|piece| visibility(&piece.text).is_some());
        let entries = self.visible_entries(args, Visibility(true, true));
        let (entries, step) = (self.as_setting(Setting::Links, entries), self.step());
        let target = &mut self.model.targets[id.0];
        target.settings.get_mut(Setting::Links).extend(entries);
        target.link_calls.push((step, has_keyword));
    }

    pub(super) fn sources(&mut self, args: &[Arg]) -> Vec<Source> {
        let entries = self.entries(args, PRIVATE);
        self.as_sources(entries)
    }

    fn as_sources(&self, entries: Vec<Entry>) -> Vec<Source> {
        let mut sources = Vec::with_capacity(entries.len());
        for entry in entries {
            if let Some(Unknown::Objects(id)) = entry.word.value.pieces.first().and_then(Piece::unknown)
                && self.model.compile(id).format == OutputFormat::Object
            {
                let compiled = self.model.compile(id).sources.iter().filter(|source| source.compile == Some(id));
                sources.extend(compiled.cloned().map(|mut source| {
                    source.as_cuda = self.logic.and(source.as_cuda, entry.word.cond);
                    source.entry.word.cond = source.as_cuda;
                    source
                }));
                continue;
            }
            let path = entry.word.known().map(|path| paths::join(self.source_folder(), path));
            sources.push(Source { path, entry, compile: None, as_cuda: Cond::FALSE });
        }
        sources
    }

    /// The objects of another target count as a link to it.
    pub(super) fn add_sources(&mut self, id: TargetId, entries: Vec<Entry>) {
        let objects_of =
            |entry: &Entry| Some(SmolStr::new(entry.word.text.strip_prefix("${TARGET_OBJECTS:")?.strip_suffix('}')?));
        let (objects, files): (Vec<Entry>, Vec<Entry>) = entries.into_iter().partition(|it| objects_of(it).is_some());
        let sources = self.as_sources(files);
        let target = &mut self.model.targets[id.0];
        target.sources.extend(sources);
        for mut entry in objects {
            entry.word.text = objects_of(&entry).unwrap_or_default();
            entry.word.value = Value::derived(entry.word.text.clone(), entry.argument);
            target.settings.get_mut(Setting::Links).push(entry);
        }
    }

    pub(super) fn target_sources(&mut self, args: &[Arg]) {
        self.for_each_target(args, |this, id, args| {
            let entries =
                this.visible_entries(args.split(|arg| arg.word() == "FILE_SET").next().unwrap_or(args), PRIVATE);
            // Whoever links it compiles these, which we do not follow.
            this.model.targets[id.0].is_opaque |= entries.iter().any(|it| !it.is_own && it.word.text.ends_with(".cu"));
            this.add_sources(id, entries.into_iter().filter(|entry| entry.is_own).collect());
        });
    }

    pub(super) fn add_target(&mut self, name: &Arg, kind: TargetKind, shared: Cond) -> TargetId {
        let (id, name) = (TargetId(self.model.targets.len()), SmolStr::new(name.value.render()));
        let mut properties = Properties::default();
        for (variable, property) in
            INITIALISED.iter().filter(|_| !matches!(kind, TargetKind::Custom | TargetKind::Imported))
        {
            let binding = self.lookup(variable, Reader::Quiet);
            if !binding.defined.is_false() {
                properties.insert(property.clone(), Property { value: binding.value, steps: Vec::new() });
            }
        }
        self.count_bytes(size_of::<Target>());
        self.model.target_names.entry(name.clone()).or_default().push(id);
        self.model.targets.push(Target { shared, properties, ..Target::new(id, name, kind, self.step()) });
        id
    }

    /// The kind that a library's keywords ask for, and when it is shared.
    pub(super) fn library_kind(&mut self, keywords: &[Word]) -> (TargetKind, Cond) {
        let logic = self.logic;
        let when = |keyword: &str| logic.any(keywords.iter().filter(|word| word.text == keyword).map(|word| word.cond));
        let others =
            [("MODULE", TargetKind::Module), ("OBJECT", TargetKind::Objects), ("INTERFACE", TargetKind::Interface)];
        if let Some((_, kind)) = others.into_iter().find(|(keyword, _)| logic.implies(self.cond, when(keyword))) {
            return (kind, Cond::FALSE);
        }
        let is_open = logic.and(self.cond, !logic.any(["STATIC", "SHARED", "OBJECT", "MODULE"].map(when)));
        let by_default = self.value_of("BUILD_SHARED_LIBS");
        let by_default = logic.and(is_open, self.value_is_true(&by_default));
        (TargetKind::Library, logic.given(self.cond, logic.any([when("SHARED"), when("MODULE"), by_default])))
    }

    fn add_built_target(&mut self, args: &[Arg], is_library: bool) {
        let Some((name, rest)) = args.split_first() else { return };
        self.note_if_compound(name, rest);
        if let Some(original) = after(rest, "ALIAS") {
            let originals = self.targets_of(original).into_iter().map(|(id, _)| id);
            return self.model.target_names.entry(name.value.render().into()).or_default().extend(originals);
        }
        let all = ["STATIC", "SHARED", "MODULE", "OBJECT", "INTERFACE", "WIN32", "MACOSX_BUNDLE", "EXCLUDE_FROM_ALL"];
        let is_keyword = |arg: &&Arg| arg.value.pieces.iter().any(|piece| all.contains(&piece.text.as_str()));
        let (keywords, files) = rest.split_at(rest.iter().take_while(is_keyword).count());
        let forms = |arg: &Arg| arg.value.forms(self.logic, self.logic.and(self.cond, arg.cond));
        let keywords: Vec<Word> = keywords.iter().flat_map(forms).collect();
        let (kind, shared) =
            if is_library { self.library_kind(&keywords) } else { (TargetKind::Executable, Cond::FALSE) };
        if has(&rest[..rest.len().min(3)], "IMPORTED") {
            self.add_target(name, TargetKind::Imported, shared);
        } else {
            let (id, entries) = (self.add_target(name, kind, shared), self.entries(files, PRIVATE));
            self.add_sources(id, entries);
        }
    }

    pub(super) fn add_executable(&mut self, args: &[Arg]) {
        self.add_built_target(args, false);
    }

    pub(super) fn add_library(&mut self, args: &[Arg]) {
        self.add_built_target(args, true);
    }

    pub(super) fn add_custom_target(&mut self, args: &[Arg]) {
        if let Some(name) = args.first() {
            self.add_target(name, TargetKind::Custom, Cond::FALSE);
        }
    }

    pub(super) fn add_custom_command(&mut self, args: &[Arg]) {
        if args.first().is_some_and(|it| it.word() == "TARGET")
            && args.get(1).is_some_and(|it| self.targets_of(it).is_empty())
        {
            self.model.policy_signs.insert("command-for-missing-target");
        }
    }

    pub(super) fn add_dependencies(&mut self, args: &[Arg]) {
        let forms = args.iter().flat_map(|arg| arg.value.forms(self.logic, arg.cond));
        self.dependencies.extend(forms.filter(|form| !form.is_users()).map(|form| form.text));
    }
}
