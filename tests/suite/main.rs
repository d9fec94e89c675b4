//! Tests whose cases are data. `docs/adding-a-rule.md` describes the formats.
//!
//! `CASE=text cargo test --test suite` runs only the cases that have `text` in their name.

mod cases;
mod diagnose;
mod differential;
mod examples;
mod harness;
mod language;
mod limits;
mod migrations;
mod properties;
mod reference;
mod rewordings;
mod rules;
