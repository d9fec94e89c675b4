//! One file per rule: a project in, findings out. No parsing, printing or I/O.

mod arch_mismatch;
mod arch_probe;
mod arch_set_too_late;
mod class_struct_mismatch;
mod cmake_minimum_too_low;
mod cuda_source_not_compiled;
mod device_debug_in_release;
mod device_link_across_shared_library;
mod duplicate_cuda_source;
mod duplicate_device_link;
mod hardcoded_toolkit_path;
mod host_flag_misses_cuda;
mod host_flag_reaches_nvcc;
mod ignored_setting;
mod invalid_arch;
mod legacy;
mod link_flag_in_compile_flags;
mod malformed_flags;
mod manual_arch_flags;
mod manual_rdc_flag;
mod manual_std_flag;
mod missing_arch;
mod missing_cudadevrt;
mod missing_device_link;
mod missing_pic;
mod missing_separable_compilation;
mod missing_source;
mod missing_toolkit_dependency;
mod misspelt_setting;
mod native_arch;
mod no_ptx_fallback;
mod nvcc_flag_reaches_host;
mod removed_library;
mod repair;
mod syntax_error;
mod undefined_legacy_variable;
mod unsupported_arch;
mod user_setting_overwritten;

use crate::catalog::{RuleId, Severity};
use crate::finding::Finding;
use crate::model::{Cond, Model};
use crate::project::Project;
use crate::syntax::Span;

type Check = fn(&Project, &mut Vec<Finding>);

/// Each check, after the rules that it reports.
const CHECKS: &[(&[RuleId], Check)] = &[
    // FindCUDA
    (legacy::RULES, legacy::check),
    (&[RuleId::UndefinedLegacyVariable], undefined_legacy_variable::check),
    // Sources and device linking
    (&[RuleId::MissingCudadevrt], missing_cudadevrt::check),
    (&[RuleId::DuplicateCudaSource], duplicate_cuda_source::check),
    (&[RuleId::MissingSeparableCompilation], missing_separable_compilation::check),
    (&[RuleId::ManualRdcFlag], manual_rdc_flag::check),
    (&[RuleId::MissingDeviceLink], missing_device_link::check),
    (&[RuleId::DuplicateDeviceLink], duplicate_device_link::check),
    (&[RuleId::DeviceLinkAcrossSharedLibrary], device_link_across_shared_library::check),
    (&[RuleId::MissingSource], missing_source::check),
    (&[RuleId::CudaSourceNotCompiled], cuda_source_not_compiled::check),
    (&[RuleId::MissingPic], missing_pic::check),
    (&[RuleId::ClassStructMismatch], class_struct_mismatch::check),
    // Architectures
    (&[RuleId::ManualArchFlags], manual_arch_flags::check),
    (&[RuleId::UnsupportedArch], unsupported_arch::check),
    (&[RuleId::ArchProbe], arch_probe::check),
    (&[RuleId::InvalidArch], invalid_arch::check),
    (&[RuleId::ArchSetTooLate], arch_set_too_late::check),
    (&[RuleId::ArchMismatch], arch_mismatch::check),
    (&[RuleId::UserSettingOverwritten], user_setting_overwritten::check),
    (&[RuleId::MissingArch], missing_arch::check),
    (&[RuleId::NoPtxFallback], no_ptx_fallback::check),
    (&[RuleId::NativeArch], native_arch::check),
    // Flags and the toolkit
    (&[RuleId::IgnoredSetting], ignored_setting::check),
    (&[RuleId::MisspeltSetting], misspelt_setting::check),
    (&[RuleId::MalformedFlags], malformed_flags::check),
    (&[RuleId::LinkFlagInCompileFlags], link_flag_in_compile_flags::check),
    (&[RuleId::HostFlagReachesNvcc], host_flag_reaches_nvcc::check),
    (&[RuleId::NvccFlagReachesHost], nvcc_flag_reaches_host::check),
    (&[RuleId::HostFlagMissesCuda], host_flag_misses_cuda::check),
    (&[RuleId::MissingToolkitDependency], missing_toolkit_dependency::check),
    (&[RuleId::ManualStdFlag], manual_std_flag::check),
    (&[RuleId::DeviceDebugInRelease], device_debug_in_release::check),
    (&[RuleId::RemovedLibrary], removed_library::check),
    (&[RuleId::HardcodedToolkitPath], hardcoded_toolkit_path::check),
    (&[RuleId::CmakeMinimumTooLow], cmake_minimum_too_low::check),
    // The language
    (&[RuleId::SyntaxError], syntax_error::check),
];

fn applies(model: &Model, rule: RuleId) -> bool {
    match rule {
        _ if model.recipes.is_some() => matches!(rule, RuleId::MissingSource | RuleId::UnsupportedArch),
        _ if model.is_cut_short => rule.is_legacy_use() || rule == RuleId::SyntaxError,
        _ => true,
    }
}

/// The findings of the selected rules, in the order of their places.
pub fn check(project: &Project, is_selected: &dyn Fn(RuleId) -> bool) -> Vec<Finding> {
    let is_selected = |rule| is_selected(rule) && applies(project.model, rule);
    let mut findings = Vec::new();
    for (_, check) in CHECKS.iter().filter(|(rules, _)| rules.iter().copied().any(is_selected)) {
        check(project, &mut findings);
    }
    findings.retain(|finding| is_selected(finding.rule) && finding.span.is_somewhere());
    // A line that runs many times is reported once, at its worst, and under the fewest conditions.
    findings.sort_by_key(|finding| {
        (finding.span, finding.rule, std::cmp::Reverse(finding.severity), finding.message.len())
    });
    findings.dedup_by_key(|finding| (finding.span, finding.rule));
    findings
}

/// The severity of a fault that is there when `cond` holds: at most a warning if it takes a choice of the user's.
/// `None` if it cannot happen.
fn severity_when(model: &Model, cond: Cond, highest: Severity) -> Option<Severity> {
    model.plainest(cond).map(|(_, is_default)| if is_default { highest } else { highest.min(Severity::Warning) })
}

/// The finding for a fault that is there when `cond` holds. `None` if it cannot happen.
fn fault(model: &Model, rule: RuleId, highest: Severity, cond: Cond, span: Span, message: String) -> Option<Finding> {
    let severity = severity_when(model, cond, highest)?;
    Some(Finding::new(rule, severity, span, message_when(model, cond, message)))
}

/// A message with its condition, if it has one: "... when `USE_CDP` is on".
fn message_when(model: &Model, cond: Cond, message: impl Into<String>) -> String {
    match model.describe(cond) {
        condition if condition.is_empty() => message.into(),
        condition => format!("{} {condition}", message.into()),
    }
}
