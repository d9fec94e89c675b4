//! nvcc is given a host compiler's flag that it refuses.

use rustc_hash::FxHashSet;

use super::{message_when, severity_when};
use crate::catalog::{NVCC, RuleId, Severity};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{Cond, Flag, Flow, Model, Sink};
use crate::nvcc::rejects_host_flag;
use crate::project::Project;

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let (model, logic) = (project.model, &project.model.logic);
    let flow = Flow::new(model);
    let mut seen = FxHashSet::default();
    for target in model.cuda_targets() {
        let flags = model.nvcc_flags(target);
        let forwards = |flag: &&Flag| matches!(flag.name, "forward-unknown-to-host-compiler" | "forward-unknown-opts");
        let forwarding = logic.any(flags.iter().filter(forwards).map(|flag| flag.cond));
        for (index, flag) in flags.iter().enumerate() {
            let word = &flag.words[0];
            let refused = match flag.name {
                _ if !word.is_known() => continue,
                // The Visual Studio generators take these for a definition and an include directory.
                "" if !flag.channel.is_legacy() && matches!(word.text.get(..2), Some("/D" | "/I")) => continue,
                "" if is_msvc_option(&word.text) => model.machine.msvc,
                "" if flag.channel.is_legacy() && NVCC.is_host_option(&word.text) => !forwarding,
                name if flag.is_known() && rejects_host_flag(name, &flag.value) => Cond::TRUE,
                _ => continue,
            };
            // What we cannot see just before it may be an `-Xcompiler`.
            let wrapper = flags[..index].last().filter(|before| before.is_opaque() && !before.words[0].is_users());
            let cond = logic.all([flag.cond, refused, !wrapper.map_or(Cond::FALSE, |before| before.cond)]);
            let is_new = seen.insert((word.origin(), cond));
            let Some(severity) = is_new.then(|| severity_when(model, cond, Severity::Error)).flatten() else {
                continue;
            };
            let message = format!("nvcc refuses `{}`, which is a flag for the host compiler,", word.text);
            let message = message_when(model, cond, format!("{message} in `{}`", target.name));
            findings.push(
                Finding::new(RuleId::HostFlagReachesNvcc, severity, word.origin(), message)
                    .help("pass it with `-Xcompiler`, or keep it from CUDA sources")
                    .fix(fix(model, &flow, flag)),
            );
        }
    }
}

/// `/W4` or `/std:c++17`, but not a path.
fn is_msvc_option(word: &str) -> bool {
    word.strip_prefix('/').is_some_and(|name| name.starts_with(char::is_alphabetic) && !name.contains(['/', '.']))
}

fn fix(model: &Model, flow: &Flow, flag: &Flag) -> Option<Fix> {
    let word = &flag.words[0];
    // nvcc would split the value at a comma.
    let span =
        word.literal_span().filter(|&span| model.files.text(span) == word.text && !word.text.contains([',', ' ']))?;
    let command = model.files.command(model.files.site_at(span)?);
    let argument = model.files.text(command.arguments.iter().find(|argument| argument.span.contains(span))?.span);
    let is_for_cuda_alone = argument.trim_start_matches('"').starts_with("$<$<COMPILE_LANGUAGE:CUDA>:");
    // nvcc must agree with the host compiler on the standard, so that flag cannot be passed behind its back.
    let (text, title) = match (flow.sink_of(span), flag.name == "std") {
        (Sink::NvccFlags, false) => ("-Xcompiler=".to_owned() + &word.text, "pass it with `-Xcompiler`"),
        (Sink::CompileOptions, false) if is_for_cuda_alone => {
            ("-Xcompiler=".to_owned() + &word.text, "pass it with `-Xcompiler`")
        }
        (Sink::CompileOptions, false) => (
            format!("$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>{}", word.text),
            "pass it with `-Xcompiler` for CUDA sources",
        ),
        (Sink::CompileOptions, true) if !is_for_cuda_alone => {
            (format!("$<$<NOT:$<COMPILE_LANGUAGE:CUDA>>:{}>", word.text), "keep it from CUDA sources")
        }
        _ => return None,
    };
    let mut editor = Editor::new(model.files);
    editor.replace(span, text);
    editor.into_fix(FixKind::Safe, title)
}
