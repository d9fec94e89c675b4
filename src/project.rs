//! A model, with what the walk found around it. Rules and the migration see nothing else.

use crate::model::Model;
use crate::syntax::{FileId, Span};

pub struct Project<'a> {
    pub model: &'a Model<'a>,
    /// The project's CMake files that never ran: unused fragments, package templates, folders that nothing adds.
    pub unreached: &'a [FileId],
    /// The paths of the C, C++ and CUDA files below its root, sorted.
    pub sources: &'a [String],
    /// Why the migration may not edit a place, such as "the file is excluded"; `None` if it may.
    pub protection: &'a dyn Fn(Span) -> Option<String>,
    /// Whether another project runs the file too.
    pub is_shared: &'a dyn Fn(FileId) -> bool,
    /// Whether the rule that owns the migration is selected.
    pub migrates: bool,
    /// Whether the edits of fixes are applied or shown. If not, it is enough to know that there is a fix.
    pub wants_edits: bool,
}
