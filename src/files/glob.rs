//! `file(GLOB)` and `file(GLOB_RECURSE)`.

use super::store::Entry;
use super::{EntryKind, Files, paths};

impl Files {
    /// The paths that an absolute pattern matches, sorted. With `recurse`, its last component matches files at any depth.
    pub fn glob(&self, pattern: &str, recurse: bool) -> Vec<String> {
        let fixed = paths::parent(&pattern[..pattern.find(['*', '?', '[']).unwrap_or(pattern.len())]);
        let components: Vec<&str> = pattern[fixed.len()..].split('/').filter(|name| !name.is_empty()).collect();
        let mut found = Vec::new();
        self.glob_in(fixed, &components, recurse, &mut found);
        found.sort_unstable();
        found
    }

    fn glob_in(&self, folder: &str, components: &[&str], recurse: bool, found: &mut Vec<String>) {
        let Some((pattern, deeper)) = components.split_first() else { return };
        for Entry { name, kind, .. } in self.list(folder).iter() {
            let is_folder = *kind != EntryKind::File;
            if recurse && deeper.is_empty() && is_folder {
                if *kind == EntryKind::Folder && name != ".git" {
                    self.glob_in(&paths::join(folder, name), components, recurse, found);
                }
            } else if matches(pattern.as_bytes(), name.as_bytes()) {
                match deeper {
                    [] => found.push(paths::join(folder, name)),
                    _ if is_folder => self.glob_in(&paths::join(folder, name), deeper, recurse, found),
                    _ => {}
                }
            }
        }
    }
}

/// CMake's wildcards. Written out because projects glob hundreds of patterns once each, where compiling a matcher
/// costs far more than the match.
fn matches(pattern: &[u8], name: &[u8]) -> bool {
    let (mut at, mut matched) = (0, 0);
    let mut last_star = None;
    while matched < name.len() {
        if pattern.get(at) == Some(&b'*') {
            at += 1;
            last_star = Some((at, matched));
        } else if let Some(length) = match_one(&pattern[at..], name[matched]) {
            (at, matched) = (at + length, matched + 1);
        } else if let Some((after_star, swallowed)) = last_star {
            (at, matched) = (after_star, swallowed + 1);
            last_star = Some((at, matched));
        } else {
            return false;
        }
    }
    pattern[at..].iter().all(|&byte| byte == b'*')
}

/// The length of the pattern's first element, if it matches `byte`.
fn match_one(pattern: &[u8], byte: u8) -> Option<usize> {
    let class_end = pattern.starts_with(b"[").then(|| pattern.iter().skip(2).position(|&it| it == b']')).flatten();
    let Some(end) = class_end.map(|length| length + 2) else {
        return pattern.first().filter(|&&it| it == byte || it == b'?').map(|_| 1);
    };
    let is_negated = matches!(pattern[1], b'!' | b'^');
    let class = &pattern[1 + usize::from(is_negated)..end];
    let in_range = class.windows(3).any(|range| range[1] == b'-' && (range[0]..=range[2]).contains(&byte));
    ((in_range || class.contains(&byte)) != is_negated).then_some(end + 1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn wildcards_match_as_in_cmake() {
        for (pattern, name, expected) in [
            ("*.cu", "a.b.cu", true),
            ("*.cu", "a.cuh", false),
            ("*.c*", "a.cpp", true),
            ("k?.[a-c]u", "k1.cu", true),
            ("[!k]*", "k", false),
        ] {
            assert_eq!(super::matches(pattern.as_bytes(), name.as_bytes()), expected, "{pattern} {name}");
        }
    }
}
