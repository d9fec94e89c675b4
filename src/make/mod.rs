//! Reads a hand-written Makefile that calls nvcc, and fills the model.
//!
//! It follows plain variables, explicit rules and pattern rules. Whatever is computed or conditional is unknown.

mod commands;
mod drafts;
mod parser;
mod targets;
mod variables;

pub use drafts::evaluate_draft;

use crate::files::{File, Files, paths};
use crate::model::Model;
use crate::syntax::Version;

/// Whether the Makefile mentions nvcc, and no generator has signed it.
pub fn is_worth_reading(files: &Files, path: &str) -> bool {
    files.probe(path, |text| {
        let has = |text: &[u8], word: &str| memchr::memmem::find(text, word.as_bytes()).is_some();
        let lines = text.split(|&byte| byte == b'\n').take(8);
        let is_generated =
            lines.filter(|line| line.starts_with(b"#")).any(|line| has(&line.to_ascii_lowercase(), "generated"));
        !is_generated && (has(text, "nvcc") || has(text, "NVCC"))
    })
}

/// The model has no targets if the file includes another, which may change any variable.
pub fn evaluate<'f>(files: &'f Files, entry: &str, boundary: &str, cuda_version: Option<Version>) -> Model<'f> {
    filled(Model::new(files, paths::parent(entry), boundary, cuda_version), files.read(entry).ok())
}

fn filled<'f>(mut model: Model<'f>, file: Option<&File>) -> Model<'f> {
    model.recipes = Some(Vec::new());
    if let Some(file) = file {
        model.reached.insert(file.id);
        if let Some(makefile) = parser::parse(file, &model.logic) {
            targets::fill(&mut model, &makefile);
        }
    }
    model
}
