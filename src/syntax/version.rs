//! Version numbers, compared as CMake compares them.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Deserialize)]
#[serde(from = "String")]
pub struct Version(pub [u32; 4]);

impl Version {
    pub const fn new(major: u32, minor: u32) -> Version {
        Version([major, minor, 0, 0])
    }

    /// Reads leading numbers and ignores the rest, so a word is version 0.
    pub fn parse(text: &str) -> Version {
        let mut version = Version::default();
        for (slot, component) in version.0.iter_mut().zip(text.split('.')) {
            let digits = component.bytes().take_while(u8::is_ascii_digit).count();
            *slot = component[..digits].parse().unwrap_or(0);
            if digits < component.len() {
                break;
            }
        }
        version
    }

    pub fn major(self) -> u32 {
        self.0[0]
    }

    pub fn minor(self) -> u32 {
        self.0[1]
    }

    /// The smallest version above this one.
    pub fn successor(mut self) -> Version {
        self.0[3] = self.0[3].saturating_add(1);
        self
    }
}

impl From<String> for Version {
    fn from(text: String) -> Version {
        Version::parse(&text)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}", self.0[0], self.0[1])?;
        if self.0[2] > 0 { write!(out, ".{}", self.0[2]) } else { Ok(()) }
    }
}
