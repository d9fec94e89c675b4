//! Changes that the fixes of several rules are made of.

mod dependencies;
mod device_link;
mod mends;
mod order;
mod recipes;
mod sources;
mod targets;

pub use dependencies::{environment_guard, find_toolkit, link_library, require_cmake};
pub use device_link::{enable_language, leave_device_link};
pub use mends::Mends;
pub use order::{set_before_enabling, set_before_target};
pub use recipes::adds_only;
pub use sources::{add_source, remove_source};
pub use targets::{add_nvcc_option, after_targets, make_separable, set_property};
