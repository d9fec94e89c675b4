//! The same device code, or the device runtime, is device-linked twice in one process.

use std::collections::BTreeMap;

use super::fault;
use super::repair::{Mends, after_targets, leave_device_link};
use crate::catalog::{RuleId, Severity};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{Channel, Cond, Model, Setting, Target, TargetId, TargetKind};
use crate::project::Project;
use crate::syntax::{Span, Version};

/// Linker options that make a shared library use its own copy of a symbol.
const SHIELDS: [&str; 3] = ["Bsymbolic", "version-script", "exclude-libs"];
/// Given to the device link, it does the same for the symbols that register kernels.
const HIDES: &str = "-fvisibility=hidden";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Code {
    Of(TargetId),
    DeviceRuntime,
}

/// A device link that takes some code.
#[derive(Clone, Copy)]
struct Link<'a> {
    linker: &'a Target,
    binary: &'a Target,
    cond: Cond,
    /// What brings it into the process.
    through: Span,
    launch: Span,
}

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let mut mends = Mends::default();
    for root in model.to_judge(model.roots()).take_while(|_| model.has_relocatable_code()) {
        for (code, links) in links_by_code(model, root) {
            for (index, second) in links.iter().enumerate().skip(1) {
                let clash =
                    links[..index].iter().find_map(|first| Some((finding(model, root, code, first, second)?, *first)));
                if let Some((finding, first)) = clash {
                    mends.add(Some(finding), [first, *second]);
                }
            }
        }
    }
    mends.report(findings, |pairs| fix(model, pairs));
}

fn links_by_code<'a>(model: &'a Model, root: &'a Target) -> BTreeMap<Code, Vec<Link<'a>>> {
    let logic = &model.logic;
    let mut links = Vec::new();
    for part in model.parts(root).iter().filter(|part| !model.target(part.target).is_linked_binary().is_false()) {
        let binary = model.target(part.target);
        for linker in model.device_linkers(binary) {
            // The linker takes a static library's device link only for the sake of that library's own code.
            let own = model.own_members(linker.target, Cond::TRUE, Span::NOWHERE);
            let is_taken = logic.any(own.iter().map(|it| model.is_relocatable(it.target)));
            let (is_taken, through) =
                if linker.target.id == binary.id { (Cond::TRUE, part.through) } else { (is_taken, linker.through) };
            let cond = logic.all([part.cond, linker.cond, is_taken]);
            links.push(Link { linker: linker.target, binary, cond, through, launch: Span::NOWHERE });
        }
    }
    let mut by_code: BTreeMap<Code, Vec<Link>> = BTreeMap::new();
    for link in links.iter().filter(|_| links.len() > 1) {
        let mut runtime: Option<Link> = None;
        for &(input, taken) in model.device_link(link.linker).iter() {
            let cond = logic.and(link.cond, taken);
            by_code.entry(Code::Of(input)).or_default().push(Link { cond, ..*link });
            if let Some((launches, launch)) = model.device_launch(model.target(input)) {
                let so_far = runtime.get_or_insert(Link { cond: Cond::FALSE, launch, ..*link });
                so_far.cond = logic.or(so_far.cond, logic.and(cond, launches));
            }
        }
        by_code.entry(Code::DeviceRuntime).or_default().extend(runtime);
    }
    by_code
}

fn finding(model: &Model, root: &Target, code: Code, first: &Link, second: &Link) -> Option<Finding> {
    let mut cond = model.logic.and(first.cond, second.cond);
    let is_static = first.binary.id == second.binary.id;
    if first.linker.id == second.linker.id || cond.is_false() {
        return None;
    }
    // Blurred conditions no longer show that two variants of a library exclude each other.
    if model.logic.is_blurred(cond) {
        return None;
    }
    if !is_static {
        let is_harmed =
            |link: &Link, other: &Link| link.binary.kind == TargetKind::Executable || is_hijacked(model, link, other);
        if !is_harmed(first, second) || !is_harmed(second, first) {
            return None;
        }
        cond = model.logic.and(cond, !model.machine.windows);
    }
    let what = match code {
        Code::Of(id) => format!("the code of `{}`", model.target(id).name),
        Code::DeviceRuntime => "the device runtime".to_owned(),
    };
    let message = format!(
        "`{}` and `{}` each device-link {what}, and both are in `{}`",
        first.linker.name, second.linker.name, root.name
    );
    let help = match (is_static, first.linker.legacy.or(second.linker.legacy)) {
        (true, Some(_)) => {
            "FindCUDA device-links each library by itself; with the CUDA language the program does it once"
        }
        (true, None) => "turn off `CUDA_RESOLVE_DEVICE_SYMBOLS`, so that the program runs the only device link",
        (false, _) => {
            "this links cleanly and loses kernels; use one device link, or link the libraries with `-Bsymbolic`"
        }
    };
    let span = if second.through.is_somewhere() { second.through } else { model.place_of(second.linker) };
    let mut finding = fault(model, RuleId::DuplicateDeviceLink, Severity::Error, cond, span, message)?.help(help);
    for link in [first, second] {
        finding = finding
            .label(model.place_of(link.linker), "runs a device link")
            .label(link.launch, "launched from device code");
    }
    Some(finding)
}

/// A device link registers its kernels once all its inputs have reported to it. The dynamic linker sends the report
/// of shared code to the first binary that has it, so a later one never registers the kernels that only it has.
fn is_hijacked(model: &Model, link: &Link, other: &Link) -> bool {
    let theirs = model.device_link(other.linker);
    let has_own_code = model.device_link(link.linker).iter().any(|(input, _)| theirs.iter().all(|(it, _)| it != input));
    let options = [Setting::LinkOptions, Setting::Links].map(|setting| model.entries(link.binary, setting)).concat();
    let flags = options
        .iter()
        .map(|entry| entry.word.text.to_string())
        .chain(link.binary.property("LINK_FLAGS").map(|it| it.render().into()));
    let is_shielded =
        flags.into_iter().any(|flag| SHIELDS.iter().any(|shield| flag.contains(shield)) || flag.contains(HIDES));
    has_own_code
        && !is_shielded
        && !hides_symbols(model, link.linker)
        && !link.binary.is_opaque
        && !model.linker_variables_mention(&SHIELDS)
}

/// A target's own compile options do not reach its device link.
fn hides_symbols(model: &Model, linker: &Target) -> bool {
    linker.property("CUDA_VISIBILITY_PRESET").is_some_and(|preset| preset.render().contains("hidden"))
        || model.nvcc_flags(linker).iter().any(|it| it.channel != Channel::CompileOptions && it.gives_host(HIDES))
}

fn fix(model: &Model, pairs: &[[Link; 2]]) -> Option<Fix> {
    let mut editor = Editor::new(model.files);
    let (together, apart): (Vec<&[Link; 2]>, Vec<_>) = pairs.iter().partition(|[a, b]| a.binary.id == b.binary.id);
    if apart.is_empty() {
        let libraries = together.iter().copied().flatten().filter(|link| link.linker.id != link.binary.id);
        let kind = leave_device_link(model, &mut editor, &libraries.map(|link| link.linker).collect::<Vec<_>>())?;
        return editor.into_fix(kind, "leave the device link to the program");
    }
    for library in apart.into_iter().flatten().map(|link| link.binary).filter(|it| it.kind != TargetKind::Executable) {
        let has_host_link = model.minimum_at(library.step) >= Some(Version::new(3, 18));
        after_targets(model, &mut editor, &[library], |name| match has_host_link {
            true => format!("target_link_options({name} PRIVATE \"$<HOST_LINK:LINKER:-Bsymbolic>\")"),
            false => format!("set_property(TARGET {name} APPEND_STRING PROPERTY LINK_FLAGS \" -Wl,-Bsymbolic\")"),
        })?;
    }
    editor.into_fix(FixKind::Unsafe, "link the shared libraries with `-Bsymbolic`")
}
