//! Walking, reading, globbing and writing. The only code that touches the project's files.

mod copy;
mod git;
mod gitignore;
mod glob;
mod interrupt;
mod parallel;
pub mod paths;
mod source;
mod store;
mod walk;
mod write;

pub use copy::copy_tree;
pub use parallel::side_by_side;
pub use source::SourceFile;
pub use store::{EntryKind, File, Files, MASK, MAX_FILE_SIZE, ReadError};
pub use walk::{Tree, is_build_tree, is_cmake_file, is_makefile, walk};
pub use write::{Change, write_together};
