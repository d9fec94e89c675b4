//! From a build or run log to the findings that explain its errors.

mod build_tree;
mod log;
mod patterns;
mod ranking;

pub use build_tree::BuildTree;
pub use log::{Log, Symptom};
pub use ranking::{Diagnosis, diagnose};
