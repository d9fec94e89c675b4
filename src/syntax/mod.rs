//! Text to commands and blocks, with byte spans. Nothing is ever reprinted from the tree.

mod parser;
mod reference;
mod tree;
mod version;

pub use parser::{SyntaxError, parse};
pub use reference::{Namespace, Part, parts, references};
pub use tree::{Argument, Command, FileId, Quoting, Script, Site, Span};
pub use version::Version;

/// How deep blocks, parentheses and variable references may nest.
pub const MAX_NESTING: usize = 64;
