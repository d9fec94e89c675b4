//! The only use of the YAML library, so that it can be replaced in one place.

use serde::de::DeserializeOwned;

/// An error names the line and column.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_yaml::from_str(text).map_err(|error| error.to_string())
}

/// Parses a file of `rules/`. The tests load every one, so a failure cannot reach users.
pub(super) fn built_in<T: DeserializeOwned>(text: &str) -> T {
    parse(text).unwrap_or_else(|error| panic!("a file in rules/ is malformed: {error}"))
}
