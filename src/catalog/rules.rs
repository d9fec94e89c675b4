//! The rules' names, and the description of each from `rules/<name>.yaml`.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleDoc {
    /// The highest severity that the rule reports.
    pub severity: Severity,
    pub summary: String,
    pub why: String,
    pub fix: Option<String>,
    /// What users meet in a log, with `...` for the parts that vary.
    #[serde(default)]
    pub errors: Vec<String>,
    /// The toolkit that the examples are judged against.
    pub cuda_version: Option<String>,
    /// A project that has the fault, by file name.
    pub bad: BTreeMap<String, String>,
    /// The files to replace so that it does not.
    pub good: BTreeMap<String, String>,
}

macro_rules! rules {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum RuleId { $($variant),* }

        impl RuleId {
            pub const ALL: &[RuleId] = &[$(RuleId::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(RuleId::$variant => $name),* }
            }

            fn yaml(self) -> &'static str {
                match self { $(RuleId::$variant => include_str!(concat!("../../rules/", $name, ".yaml"))),* }
            }
        }
    };
}

rules! {
    LegacyFindCuda "legacy-find-cuda",
    LegacyCommand "legacy-command",
    LegacyVariable "legacy-variable",
    FindCudaRemoved "find-cuda-removed",
    MixedCudaModes "mixed-cuda-modes",
    MigrationBlocker "migration-blocker",
    UndefinedLegacyVariable "undefined-legacy-variable",
    LinkSignatureConflict "link-signature-conflict",
    MissingCudadevrt "missing-cudadevrt",
    DuplicateCudaSource "duplicate-cuda-source",
    MissingSeparableCompilation "missing-separable-compilation",
    ManualRdcFlag "manual-rdc-flag",
    MissingDeviceLink "missing-device-link",
    DuplicateDeviceLink "duplicate-device-link",
    DeviceLinkAcrossSharedLibrary "device-link-across-shared-library",
    MissingSource "missing-source",
    CudaSourceNotCompiled "cuda-source-not-compiled",
    MissingPic "missing-pic",
    ClassStructMismatch "class-struct-mismatch",
    ManualArchFlags "manual-arch-flags",
    ArchProbe "arch-probe",
    UnsupportedArch "unsupported-arch",
    InvalidArch "invalid-arch",
    ArchSetTooLate "arch-set-too-late",
    ArchMismatch "arch-mismatch",
    UserSettingOverwritten "user-setting-overwritten",
    MissingArch "missing-arch",
    NoPtxFallback "no-ptx-fallback",
    NativeArch "native-arch",
    IgnoredSetting "ignored-setting",
    MisspeltSetting "misspelt-setting",
    MalformedFlags "malformed-flags",
    LinkFlagInCompileFlags "link-flag-in-compile-flags",
    HostFlagReachesNvcc "host-flag-reaches-nvcc",
    NvccFlagReachesHost "nvcc-flag-reaches-host",
    HostFlagMissesCuda "host-flag-misses-cuda",
    ManualStdFlag "manual-std-flag",
    DeviceDebugInRelease "device-debug-in-release",
    MissingToolkitDependency "missing-toolkit-dependency",
    RemovedLibrary "removed-library",
    HardcodedToolkitPath "hardcoded-toolkit-path",
    CmakeMinimumTooLow "cmake-minimum-too-low",
    SyntaxError "syntax-error",
    UnusedSuppression "unused-suppression",
}

impl RuleId {
    pub fn doc(self) -> &'static RuleDoc {
        static DOCS: [OnceLock<RuleDoc>; RuleId::ALL.len()] = [const { OnceLock::new() }; RuleId::ALL.len()];
        DOCS[self as usize].get_or_init(|| super::yaml::built_in(self.yaml()))
    }

    /// Whether the rule reports a use of FindCUDA. Such findings come by the dozen and share one fix.
    pub fn is_legacy_use(self) -> bool {
        matches!(self, RuleId::LegacyFindCuda | RuleId::LegacyCommand | RuleId::LegacyVariable)
    }
}

impl fmt::Display for RuleId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for RuleId {
    type Err = String;

    fn from_str(name: &str) -> Result<RuleId, String> {
        RuleId::ALL.iter().copied().find(|rule| rule.name() == name).ok_or_else(|| {
            let nearest = super::nearest(name, RuleId::ALL.iter().map(|rule| rule.name())).unwrap_or_default();
            format!("unknown rule `{name}`; did you mean `{nearest}`?")
        })
    }
}
