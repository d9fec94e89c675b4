//! One CUDA source is compiled twice into one program.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::fault;
use super::repair::{Mends, remove_source};
use crate::catalog::{RuleId, Severity, TOOLKITS};
use crate::cuda::{self, Symbol};
use crate::finding::{Editor, Finding, FixKind};
use crate::model::{Cond, Directory, Flow, Member, Model, Setting, Source, Target, TargetId, TargetKind, Word};
use crate::project::Project;

/// One compilation of the file.
#[derive(Clone, Copy)]
struct Copy<'a> {
    member: Member<'a>,
    source: &'a Source,
}

/// Two copies in one process. If one of their targets links the other, that one is the `consumer`.
struct Pair<'a> {
    consumer: Copy<'a>,
    library: Copy<'a>,
    /// The link fails, or the device code is registered twice.
    clashes: bool,
    /// The consumer's has a setting that the library's lacks.
    has_extra_settings: bool,
    /// The other way round.
    lacks_settings: bool,
}

/// What changes the code of a copy, and when.
type Settings = BTreeMap<SmolStr, Cond>;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let repeated = repeated_sources(model);
    let mut mends = Mends::default();
    let mut seen = BTreeSet::new();
    for root in model.to_judge(model.roots()).take_while(|_| !repeated.is_empty()) {
        let mut copies: BTreeMap<&str, Vec<Copy>> = BTreeMap::new();
        for member in model.process(root) {
            for &(path, source) in repeated.get(&member.target.id).into_iter().flatten() {
                copies.entry(path).or_default().push(Copy { member, source });
            }
        }
        for (path, copies) in copies {
            for (index, &second) in copies.iter().enumerate() {
                let cond = |first: &Copy| {
                    model.logic.all([first, &second].iter().flat_map(|it| [it.member.cond, it.source.as_cuda]))
                };
                // No build has two targets of one name, and blurred conditions may hide that others exclude each other.
                let is_possible = |cond| model.can_hold(cond) && !model.logic.is_blurred(cond);
                let is_other =
                    |first: &&Copy| first.member.target.name != second.member.target.name && is_possible(cond(first));
                if let Some(first) = copies[..index].iter().find(is_other)
                    && seen.insert((path, first.member.target.id, second.member.target.id))
                    && let Some((finding, pair)) = judge(model, root, path, [*first, second], cond(first))
                {
                    mends.add(Some(finding), pair);
                }
            }
        }
    }
    let flow = Flow::new(model);
    mends.report(findings, |pairs| {
        let mut editor = Editor::new(model.files);
        let mut kind = FixKind::Safe;
        for pair in pairs {
            kind = kind.max(safety(model, pair, pairs)?);
            remove_source(model, &flow, &mut editor, pair.consumer.member.target, pair.consumer.source)?;
        }
        editor.into_fix(kind, format!("remove the file from `{}`", pairs[0].consumer.member.target.name))
    });
}

/// For each target, its CUDA sources that another target has too.
fn repeated_sources<'a>(model: &'a Model) -> FxHashMap<TargetId, Vec<(&'a str, &'a Source)>> {
    let mut by_path: FxHashMap<&str, Vec<(TargetId, &Source)>> = FxHashMap::default();
    for target in model.cuda_targets().filter(|target| !model.compiles_to_images(target)) {
        for (path, source) in target.cuda_sources().filter_map(|source| Some((source.path.as_deref()?, source))) {
            by_path.entry(path).or_default().push((target.id, source));
        }
    }
    let mut repeated: FxHashMap<TargetId, Vec<_>> = FxHashMap::default();
    for (path, users) in by_path.into_iter().filter(|(_, users)| users.iter().any(|(id, _)| *id != users[0].0)) {
        users.into_iter().for_each(|(id, source)| repeated.entry(id).or_default().push((path, source)));
    }
    repeated
}

fn judge<'a>(
    model: &Model,
    root: &Target,
    path: &str,
    [first, second]: [Copy<'a>; 2],
    cond: Cond,
) -> Option<(Finding, Pair<'a>)> {
    let is_reversed = model.parts(second.member.target)[1..].iter().any(|part| part.target == first.member.target.id);
    let (consumer, library) = if is_reversed { (second, first) } else { (first, second) };
    let targets = [consumer.member.target, library.member.target];
    let [own, theirs] = [consumer, library].map(|copy| settings(model, &copy, cond));
    let only_in = |one: &Settings, other: &Settings| -> Settings {
        let lacks = |text: &SmolStr| !other.get(text).copied().unwrap_or(Cond::FALSE);
        let only = one.iter().map(|(text, &when)| (text.clone(), model.logic.and(when, lacks(text))));
        only.filter(|(_, when)| model.can_hold(*when)).collect()
    };
    let (extra, lacking) = (only_in(&own, &theirs), only_in(&theirs, &own));
    // A fault of the default build is judged by that build's settings.
    let counts = |when| model.holds_by_default(when) || !model.holds_by_default(cond);
    let differing: BTreeSet<&SmolStr> =
        extra.iter().chain(&lacking).filter(|(_, when)| counts(**when)).map(|(text, _)| text).collect();
    let known_difference = differing.iter().find(|setting| !setting.contains("${"));
    if !defines_the_same_symbols(model, targets[0], path, &differing) {
        return None;
    }
    let is_relocatable = targets.iter().any(|target| model.logic.overlap(cond, model.is_relocatable(target)));
    let clashes = is_relocatable || consumer.member.holder.id == library.member.holder.id;
    let how = match known_difference {
        _ if is_relocatable => ", as relocatable code".to_owned(),
        Some(setting) if !clashes => format!(", once with `{setting}` and once without"),
        _ => String::new(),
    };
    let severity = if clashes || known_difference.is_some() { Severity::Error } else { Severity::Warning };
    let (name, [a, b]) = (consumer.source.name(), targets.map(|target| &target.name));
    let message = format!("`{name}` is compiled into `{}` twice{how}: by `{a}` and by `{b}`", root.name);
    let finding = fault(model, RuleId::DuplicateCudaSource, severity, cond, consumer.source.entry.argument, message)?
        .label(library.source.entry.argument, format!("also compiled by `{b}`"))
        .label(library.member.through, format!("this links `{b}`"))
        .help("compile it in one library, and link that");
    Some((
        finding,
        Pair { consumer, library, clashes, has_extra_settings: !extra.is_empty(), lacks_settings: !lacking.is_empty() },
    ))
}

fn settings(model: &Model, copy: &Copy, given: Cond) -> Settings {
    let target = copy.member.target;
    let changes_code = |name: &str, value: &str| {
        let is_harmless = |flag: &str| flag.starts_with("-W") || flag.eq_ignore_ascii_case("-fPIC");
        !matches!(name, "I" | "isystem" | "l" | "L" | "w" | "v")
            && !name.starts_with('W')
            && !value.split(',').all(is_harmless)
    };
    let flags = model.nvcc_flags(target);
    let flags = flags.iter().filter(|flag| changes_code(flag.name, &flag.value));
    let definitions = model.entries(target, Setting::Definitions).into_iter().map(|entry| entry.word);
    let definitions = definitions.filter(|word| !word.text.ends_with("_EXPORTS"));
    let items = model.architecture_items(target, given).into_iter().filter(|item| !item.is_left_to_others());
    let macro_of = |word: Word| (format_smolstr!("-D{}", word.text.trim_start_matches("-D")), word.cond);
    let all = (flags.map(|flag| (flag.text().into(), flag.cond)))
        .chain(definitions.map(macro_of))
        .chain(items.map(|item| (format_smolstr!("CUDA_ARCHITECTURES {}", item.words[0].text), item.cond)));
    let mut settings = Settings::new();
    for (text, cond) in all {
        let when = settings.entry(text).or_insert(Cond::FALSE);
        *when = model.logic.or(*when, model.logic.and(cond, given));
    }
    settings
}

/// A file may be compiled twice on purpose: with a macro that picks the names or types, or with nothing to export.
fn defines_the_same_symbols(model: &Model, target: &Target, path: &str, differing: &BTreeSet<&SmolStr>) -> bool {
    let Some(file) = model.source_file(path) else { return true };
    let symbols = &file.scan().symbols;
    let macros = differing.iter().filter_map(|setting| setting.strip_prefix("-D")?.trim_start().split('=').next());
    let unit = model.unit(target, Some(path));
    let may_rename = |name: &str| {
        unit.files().any(|file| {
            let is_in_body = |at: usize| file.scan().symbols.iter().any(|symbol| symbol.body.contains(&(at as u32)));
            model.files.probe(&file.path, |text| !cuda::find_word(text, name).all(is_in_body))
        })
    };
    let has_own_flags = |directory: &Directory| {
        directory.source_properties.get(path).is_some_and(|it| !it.settings.get(Setting::Definitions).is_empty())
    };
    (symbols.is_empty() || symbols.iter().any(Symbol::is_exported))
        && !macros.into_iter().any(may_rename)
        && !model.directories.iter().any(has_own_flags)
}

/// How safe it is to take the file from the consumer. `None` if the library cannot stand in for it.
fn safety(model: &Model, pair: &Pair, all: &[Pair]) -> Option<FixKind> {
    let (consumer, library) = (pair.consumer.member.target, pair.library.member.target);
    let path = pair.consumer.source.path.as_deref()?;
    let is_shared = !library.shared.is_false();
    let linked = model.parts(consumer).iter().find(|part| part.target == library.id).map(|part| part.visible);
    let taken = model
        .own_members(consumer, consumer.cond(), pair.consumer.member.through)
        .into_iter()
        .find(|it| it.target.id == library.id);
    let reaches = if library.kind == TargetKind::Objects { taken?.cond } else { linked? };
    let stays = |source: &&Source| !all.iter().any(|it| std::ptr::eq(it.consumer.source, *source));
    let needs_device_code = model
        .device_references()
        .iter()
        .any(|it| it.user == consumer.id && it.definitions.iter().any(|at| at.path == path));
    let hides_symbols = || {
        library.property("CUDA_VISIBILITY_PRESET").is_some() || model.code_mentions(|it| it.contains("-fvisibility"))
    };
    if !model.entails(pair.consumer.source.as_cuda, model.logic.and(reaches, pair.library.source.as_cuda))
        || !consumer.sources.iter().filter(stays).any(Source::is_compiled)
        || (is_shared && hides_symbols())
        || (needs_device_code && !model.resolves_device_symbols(library).is_false())
    {
        return None;
    }
    // The linker takes from a static library only what the rest calls, and a DLL exports only what it is told to.
    let registers_itself = |symbol: &Symbol| symbol.at.name == "main" || !symbol.at.name.contains(char::is_lowercase);
    let may_lose_code = is_shared
        || consumer.kind != TargetKind::Executable
        || model.source_file(path).is_none_or(|it| it.scan().symbols.iter().any(registers_itself));
    let is_sure = !pair.has_extra_settings
        && (pair.clashes || !(pair.lacks_settings || may_lose_code))
        && !(is_shared && loses_runtime(model, consumer, library));
    Some(if is_sure { FixKind::Safe } else { FixKind::Unsafe })
}

/// A program's C++ code may call the runtime, which it gets only by having CUDA sources.
fn loses_runtime(model: &Model, consumer: &Target, library: &Target) -> bool {
    let uses_toolkit = || {
        let mut units = model.units(consumer, Source::is_host_source);
        units.any(|(_, unit)| unit.outside_includes().any(|it| TOOLKITS.library_of_header(&it.at.name).is_some()))
    };
    consumer.legacy.or(library.legacy).is_none() && uses_toolkit()
}
