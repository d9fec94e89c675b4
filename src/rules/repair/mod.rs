//! Changes that the fixes of several rules are made of.

mod dependencies;
mod flow;
mod order;

pub use dependencies::{environment_guard, find_toolkit, link_library, require_cmake};
pub use flow::{Flow, Sink};
pub use order::{set_before_enabling, set_before_target};
