//! What happened while the project's code ran.

use smol_str::SmolStr;

use super::{Cond, DirectoryId, TargetId, Value};
use crate::syntax::{FileId, Site, Span, SyntaxError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameId(pub u32);

/// One run of one command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub site: Site,
    pub cond: Cond,
    pub directory: DirectoryId,
    pub frame: FrameId,
    /// Counts the commands run so far.
    pub order: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameKind {
    Directory,
    Include,
    Macro,
    Function,
}

pub struct Frame {
    pub kind: FrameKind,
    pub caller: Option<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteKind {
    Replace,
    Append,
    ParentScope,
    /// A default, which an earlier entry or the user overrides.
    CacheDefault,
    CacheForce,
}

/// An assignment to a variable that bears on CUDA.
#[derive(Clone, Debug)]
pub struct Write {
    pub name: SmolStr,
    pub step: Step,
    pub kind: WriteKind,
    /// The new value, or for an append the new part.
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadKind {
    Expansion,
    Test,
    /// `if(DEFINED name)`.
    Existence,
}

/// A use of a variable that bears on CUDA.
#[derive(Clone, Debug)]
pub struct Read {
    pub name: SmolStr,
    pub span: Span,
    pub step: Step,
    pub kind: ReadKind,
    /// When the project, or a module that it loads, has given it a value.
    pub is_set: Cond,
    /// When that value is FindCUDA's.
    pub from_findcuda: Cond,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Package {
    FindCuda,
    Toolkit,
}

/// A `find_package` for CUDA.
#[derive(Clone, Debug)]
pub struct Search {
    pub package: Package,
    pub step: Step,
    pub is_required: bool,
    /// CMP0146 is NEW, so FindCUDA is not there.
    pub is_removed: bool,
    pub static_runtime: Cond,
}

/// An unquoted list of architectures in `set_target_properties`, which takes its second item for a property's name.
pub struct SpiltList {
    pub step: Step,
    /// The arguments that hold it.
    pub span: Span,
    /// The arguments do not come out in pairs, so CMake stops.
    pub is_refused: bool,
}

/// Targets that other projects import.
pub struct Export {
    pub step: Step,
    pub targets: Vec<TargetId>,
    /// The name of the file that CMake writes for them.
    pub file_name: SmolStr,
}

/// A package's configuration file, or its template.
pub struct PackageFile {
    pub file: FileId,
    /// Each `include()` with the name of its file, in which a known `@VARIABLE@` is filled in.
    pub includes: Vec<(Site, String)>,
}

impl PackageFile {
    /// The `include()` that loads an export.
    pub fn loader_of(&self, export: &Export) -> Option<Site> {
        let fits = |name: &str| {
            // A name from a variable counts if what is written out of it fits.
            let written = name.rsplit(['@', '}']).next().unwrap_or(name);
            name == export.file_name || (written != name && export.file_name.ends_with(written))
        };
        self.includes.iter().find(|(_, name)| fits(name)).map(|(site, _)| *site)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnreadKind {
    /// An included file, which may set any variable.
    Include,
    /// A package, a missing subdirectory or a command that we do not know, which may load FindCUDA or define targets.
    Package,
}

pub struct Unread {
    pub step: Step,
    pub kind: UnreadKind,
}

/// What kept a project from being evaluated in full.
#[derive(Clone, Debug)]
pub enum Trouble {
    Syntax(SyntaxError, Cond),
    /// A limit was reached, or a file could not be read.
    Refused {
        span: Span,
        message: String,
    },
}
