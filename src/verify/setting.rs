//! What a compile or link command means, apart from its spelling.

use std::collections::BTreeSet;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Target,
    Source,
    Output,
    Compiler,
    Architecture,
    Macro,
    Include,
    Standard,
    DeviceOption,
    HostOption,
    DeviceLinking,
    Library,
    LinkOption,
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Kind::Target => "target",
            Kind::Source => "source",
            Kind::Output => "output",
            Kind::Compiler => "compiler",
            Kind::Architecture => "architecture",
            Kind::Macro => "macro",
            Kind::Include => "include path",
            Kind::Standard => "standard",
            Kind::DeviceOption => "device option",
            Kind::HostOption => "host option",
            Kind::DeviceLinking => "device linking",
            Kind::Library => "library",
            Kind::LinkOption => "link option",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Setting {
    pub kind: Kind,
    pub value: String,
}

impl Kind {
    pub fn of(self, value: impl Into<String>) -> Setting {
        Setting { kind: self, value: value.into() }
    }
}

pub type Settings = BTreeSet<Setting>;
