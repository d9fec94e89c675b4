//! Walking, reading, globbing and writing. The only code that touches the project's files.

mod copy;
mod file;
mod git;
mod gitignore;
mod glob;
mod interrupt;
mod parallel;
pub mod paths;
mod read;
mod source;
mod store;
mod walk;
mod write;

pub use copy::copy_tree;
pub use file::{File, MASK};
pub use parallel::side_by_side;
pub use read::ReadError;
pub use source::SourceFile;
pub use store::{EntryKind, Files};
pub use walk::{LIST_FILE, Tree, is_build_tree, is_cmake_file, is_makefile, walk};
pub use write::{Change, write_together};
