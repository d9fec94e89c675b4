//! Words on nvcc's command line that can only be what is left of mangled flags.

use super::finding;
use crate::catalog::{NVCC, Severity};
use crate::finding::{Editor, Finding, FixKind};
use crate::model::{Channel, Cond, Flag, Model, Target, Word};
use crate::nvcc::parse_option;
use crate::syntax::Quoting;

pub fn check(model: &Model, target: &Target, findings: &mut Vec<Finding>) {
    let flags = model.nvcc_flags(target);
    for (index, flag) in flags.iter().enumerate().filter(|(_, flag)| flag.channel != Channel::CompileOptions) {
        findings.extend(flag.words.iter().filter_map(|word| missing_blank(model, word, flag.cond)));
        findings.extend(expression(model, flag));
        // What we cannot see just before it may be the option.
        if !flags[..index].last().is_some_and(Flag::is_opaque) {
            findings.extend(stray_value(model, flag));
        }
    }
}

fn expression(model: &Model, flag: &Flag) -> Option<Finding> {
    let word = flag.words.iter().find(|word| flag.channel == Channel::LanguageFlags && word.text.contains("$<"))?;
    let message = "CMake does not work out generator expressions in `CMAKE_CUDA_FLAGS`".to_owned();
    Some(finding(model, word.origin(), flag.cond, Severity::Error, message)?.help("use `target_compile_options`"))
}

fn stray_value(model: &Model, flag: &Flag) -> Option<Finding> {
    if !flag.name.is_empty() || !flag.value.starts_with("arch=compute_") {
        return None;
    }
    let message = format!("`{}` has no `-gencode` before it, so nvcc takes it for a file", flag.value);
    let help = "write `-gencode=arch=...` as one word, which no list operation can tear apart";
    Some(finding(model, flag.origin(), flag.cond, Severity::Error, message)?.help(help))
}

/// A flag that a command appends to the flags with nothing between them.
fn missing_blank(model: &Model, word: &Word, cond: Cond) -> Option<Finding> {
    let [.., before, appended] = &*word.value.pieces else { return None };
    let files = model.files;
    let site = files.site_at(appended.origin).filter(|&site| Some(site) != files.site_at(before.origin))?;
    let is_flag = appended.unknown().is_none()
        && (parse_option(&appended.text).is_some() || NVCC.is_host_option(&appended.text))
        && before.unknown().is_none()
        && !before.text.ends_with(['=', ',', '"', '\'', '-']);
    let is_append = || {
        let mut writes = model.writes.iter().filter(|write| write.step.site == site);
        writes.any(|write| write.name.starts_with("CMAKE_CUDA_FLAGS") || write.name.starts_with("CUDA_NVCC_FLAGS"))
    };
    if !is_flag || !is_append() {
        return None;
    }
    let mut editor = Editor::new(files);
    let mut arguments = files.command(site).arguments.iter();
    if arguments.any(|it| it.quoting == Quoting::Quoted && it.content.contains(appended.origin)) {
        editor.replace(appended.origin.at_start(), " ");
    }
    let message = format!("no blank comes before `{}`, so nvcc gets `{}`", appended.text, word.text);
    let finding = finding(model, appended.origin, cond, Severity::Error, message)?;
    Some(finding.help("start what is appended with a blank").fix(editor.into_fix(FixKind::Safe, "add the blank")))
}
