//! The binary in a team's workflow: paths, settings, output formats, and what fixing does to files on disk.

mod command_line;
mod configuration;
#[cfg(unix)]
mod file_safety;
mod folder;
mod formats;
mod projects;
mod readme;
mod suppressions;
mod targets;
