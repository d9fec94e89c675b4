//! The project runs a program at configure time to pick the architecture.

use super::repair::require_cmake;
use super::{message_when, severity_when};
use crate::catalog::{RuleId, Severity};
use crate::finding::{Editor, Finding, Fix, FixKind};
use crate::model::{Flow, Model, Sink, Step, Unknown, Word};
use crate::project::Project;
use crate::syntax::{Site, references};

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let model = project.model;
    let flow = Flow::new(model);
    for &probe in model.probes.iter().filter(|probe| !is_only_shown(model, &flow, probe.site)) {
        let Some(severity) = severity_when(model, probe.cond, Severity::Warning) else { continue };
        // One that the user has to ask for is no trap.
        let severity = if model.holds_by_default(probe.cond) { severity } else { Severity::Note };
        let command = model.files.command(probe.site);
        let message = format!("`{}` asks this machine's GPU for the architecture", command.name);
        findings.push(
            Finding::new(RuleId::ArchProbe, severity, command.name_span(), message_when(model, probe.cond, message))
                .help("make `native` the default of `CMAKE_CUDA_ARCHITECTURES`, which needs CMake 3.24")
                .fix(fix(model, &flow, probe)),
        );
    }
}

/// Whether the answer goes to the terminal, and nowhere else.
fn is_only_shown(model: &Model, flow: &Flow, site: Site) -> bool {
    let command = model.files.command(site);
    let is_own_name = |name: &&str| !name.contains('$') && !name.starts_with("CMAKE_") && !name.starts_with("CUDA_");
    (command.name == "execute_process" && !model.files.text(command.span).contains("OUTPUT_"))
        || only_output(model, site)
            .filter(is_own_name)
            .is_some_and(|output| flow.users(output).all(|it| only_output(model, it) == Some(output)))
}

/// The variable that an `execute_process` stores its output in, if it stores nothing else.
fn only_output<'a>(model: &'a Model, site: Site) -> Option<&'a str> {
    let command = Some(model.files.command(site)).filter(|command| command.name == "execute_process")?;
    let mut outputs = (0..command.arguments.len()).filter(|&at| model.files.argument(site, at).ends_with("_VARIABLE"));
    let at = outputs.next().filter(|&at| model.files.argument(site, at) == "OUTPUT_VARIABLE")?;
    outputs.next().is_none().then(|| model.files.argument(site, at + 1))
}

/// Only for a probe whose output is used as it is, as flags or as the list, and for nothing else.
fn fix(model: &Model, flow: &Flow, probe: Step) -> Option<Fix> {
    let files = model.files;
    let output = only_output(model, probe.site)?;
    let tidies_output = |site: &Site| {
        let last = files.command(*site).arguments.len().saturating_sub(1);
        files.command(*site).name == "string"
            && [last, last.saturating_sub(1)]
                .iter()
                .all(|&at| files.argument(*site, at).trim_matches(['$', '{', '}']) == output)
    };
    let (tidying, users): (Vec<Site>, Vec<Site>) =
        flow.users(output).filter(|&site| site != probe.site).partition(tidies_output);
    let is_glued = |word: &Word| {
        word.value.pieces.len() > 1 && word.value.pieces.iter().any(|piece| piece.unknown() == Some(Unknown::Probe))
    };
    for target in model.cuda_targets() {
        let is_part_of_flag = model
            .nvcc_flags(target)
            .iter()
            .any(|flag| flag.words.iter().any(is_glued) || (flag.words.len() > 1 && !flag.words[1].is_known()));
        if is_part_of_flag || model.architectures(target).iter().any(|choice| choice.words.iter().any(is_glued)) {
            return None;
        }
    }

    let mut editor = Editor::new(files);
    let value = match flow.common_sink(users.into_iter().map(|site| files.command(site).span)) {
        Sink::NvccFlags => "-arch=native",
        Sink::Architectures => require_cmake(model, &mut editor, probe, "native").map(|()| "native")?,
        _ => return None,
    };
    editor.replace_command(probe.site, format!("set({output} {value})"));
    tidying.into_iter().for_each(|site| editor.remove(site));
    remove_preparations(model, flow, &mut editor, probe.site);
    editor.into_fix(FixKind::Unsafe, "use `native` in place of the probe")
}

/// The commands just above the probe that build its program and name its path.
fn remove_preparations(model: &Model, flow: &Flow, editor: &mut Editor, probe: Site) {
    let files = model.files;
    let text = files.text(files.command(probe).span);
    let inputs: Vec<&str> = references(text).into_iter().map(|(_, name)| &text[name]).collect();
    for site in (0..probe.index).rev().map(|index| probe.with_index(index)) {
        let (command, text) = (files.command(site), files.text(files.command(site).span));
        let is_preparation = match flow.assigned_variable(site) {
            Some(name) => {
                inputs.contains(&name)
                    && !name.starts_with("CMAKE_")
                    && !name.starts_with("CUDA_")
                    && flow.users(name).all(|user| (site..=probe).contains(&user))
            }
            None => {
                command.name == "execute_process"
                    && text.to_ascii_lowercase().contains("nvcc")
                    && !text.contains("_VARIABLE")
            }
        };
        if !is_preparation {
            break;
        }
        editor.remove(site);
    }
}
