//! Runs CMake code abstractly, and fills the model.

use crate::files::Files;
use crate::model::Model;
use crate::syntax::Version;

/// What the user has told us about how the project is configured.
#[derive(Clone, Copy, Default)]
pub struct Assumptions<'a> {
    pub cuda_version: Option<Version>,
    /// Cache entries, as `-DNAME=VALUE` gives them.
    pub defines: &'a [(String, String)],
}

/// Runs the CMake file at `entry` as the top of a project. Nothing outside the folder `boundary` is read.
pub fn evaluate<'f>(files: &'f Files, entry: &str, boundary: &str, assumptions: Assumptions) -> Model<'f> {
    Model::new(files, crate::files::paths::parent(entry), boundary, assumptions.cuda_version)
}
