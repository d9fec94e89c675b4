//! A C++ or CUDA file, read only as deeply as the rules ask.

use std::sync::OnceLock;

use super::read::with_bytes;
use crate::cuda::{self, Outline, Scan};

/// The text is not kept: most files need no more than their outline, and few are ever shown.
pub struct SourceFile {
    pub path: String,
    pub outline: Outline,
    scan: OnceLock<Scan>,
}

impl SourceFile {
    pub(super) fn read(path: &str) -> Option<SourceFile> {
        let outline = with_bytes(path, cuda::outline)?;
        Some(SourceFile { path: path.to_owned(), outline, scan: OnceLock::new() })
    }

    pub fn is_scanned(&self) -> bool {
        self.scan.get().is_some()
    }

    pub fn scan(&self) -> &Scan {
        self.scan.get_or_init(|| with_bytes(&self.path, cuda::scan).unwrap_or_default())
    }
}
