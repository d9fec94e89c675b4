//! What stays the same about a project while it is fixed.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::config::Config;
use crate::files::{Files, is_makefile, paths};
use crate::model::Model;
use crate::syntax::FileId;
use crate::{eval, make};

#[derive(Default)]
pub struct Root {
    /// Names the project's first model, on the thread that keeps it.
    pub key: usize,
    pub folder: String,
    /// `None` for CMake files that are in no project.
    pub entry: Option<String>,
    /// Nothing outside this folder is read.
    pub boundary: String,
    /// Nothing outside this folder is reported or edited.
    pub top: String,
    pub config: Arc<Config>,
    /// What is wrong with the configuration file. It counts only if the project is asked for.
    pub config_error: Option<String>,
    /// It has nothing to do with CUDA, and is not evaluated.
    pub is_idle: bool,
    /// The files that it runs before any fix.
    pub reached: FxHashSet<FileId>,
    /// One of its sources is named on the command line.
    pub has_named_source: bool,
    /// The CMake files that are nearer to this project than to any other, and that no other runs.
    pub owned: Vec<String>,
}

impl Root {
    pub fn evaluate<'f>(&self, files: &'f Files) -> Model<'f> {
        let assumptions = self.config.assumptions();
        match self.entry.as_ref().filter(|_| !self.is_idle) {
            Some(entry) if is_makefile(paths::file_name(entry)) => {
                make::evaluate(files, entry, &self.boundary, assumptions.cuda_version)
            }
            Some(entry) => eval::evaluate(files, entry, &self.boundary, assumptions),
            None => Model::new(files, &self.folder, &self.boundary, assumptions.cuda_version),
        }
    }

    pub fn reached_paths<'f>(&self, files: &'f Files) -> impl Iterator<Item = &'f str> {
        self.reached.iter().map(|&file| files.get(file).path.as_str())
    }

    pub fn real_path<'f>(&self, files: &'f Files, file: FileId) -> Cow<'f, str> {
        files.real_path(&files.get(file).path, &self.boundary)
    }
}
