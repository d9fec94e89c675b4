//! The only use of the YAML library, so that it can be replaced in one place.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{self, DeserializeOwned, Deserializer, Visitor};

/// An error starts with its line.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_yaml::from_str(text).map_err(|error| match error.location() {
        Some(at) => {
            let place = format!(" at line {} column {}", at.line(), at.column());
            format!("line {}: {}", at.line(), error.to_string().replacen(&place, "", 1))
        }
        None => error.to_string(),
    })
}

/// Parses a file of `rules/`. The tests load every one, so a failure cannot reach users.
pub(super) fn built_in<T: DeserializeOwned>(text: &str) -> T {
    parse(text).unwrap_or_else(|error| panic!("a file in rules/ is malformed: {error}"))
}

/// Deserializes by `FromStr`. Unlike an error from serde's `try_from`, one raised here names the value's own line.
pub fn from_text<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(
    input: D,
    expected: &'static str,
) -> Result<T, D::Error> {
    struct Text<T>(&'static str, PhantomData<T>);

    impl<T: FromStr<Err = String>> Visitor<'_> for Text<T> {
        type Value = T;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str(self.0)
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            text.parse().map_err(E::custom)
        }
    }

    input.deserialize_str(Text(expected, PhantomData))
}
