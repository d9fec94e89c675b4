//! Paths as CMake spells them: text with forward slashes, on every system.

use std::io;
use std::path::Path;

use memchr::memrchr;

/// An absolute path without symbolic links.
pub fn resolve(path: &Path) -> io::Result<String> {
    dunce::canonicalize(path).map(|path| from_native(&path))
}

/// Empty if the folder is gone, so that paths are shown in full.
pub fn current_folder() -> String {
    resolve(Path::new(".")).unwrap_or_default()
}

pub fn from_native(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

fn root_length(path: &str) -> usize {
    match path.as_bytes() {
        [b'/', b'/', ..] if cfg!(windows) => 2,
        [b'/', ..] => 1,
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => 3,
        _ => 0,
    }
}

pub fn is_absolute(path: &str) -> bool {
    root_length(path) > 0
}

/// `path` seen from `base`, with `.` and `..` collapsed without looking at the disk.
pub fn join(base: &str, path: &str) -> String {
    let (mut joined, rest) = match root_length(path) {
        0 => (String::with_capacity(base.len() + 1 + path.len()) + base, path),
        root => (path[..root].to_owned(), &path[root..]),
    };
    for component in rest.split('/') {
        match component {
            "" | "." => {}
            ".." => joined.truncate(parent(&joined).len()),
            name => {
                if !joined.is_empty() && !joined.ends_with('/') {
                    joined.push('/');
                }
                joined.push_str(name);
            }
        }
    }
    joined
}

/// The folder that holds `path`. A root is its own parent.
pub fn parent(path: &str) -> &str {
    &path[..memrchr(b'/', path.as_bytes()).map_or(0, |slash| slash.max(root_length(path)))]
}

/// `path` and each folder above it.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |&path| {
        Some(parent(path)).filter(|above| !above.is_empty() && above.len() < path.len())
    })
}

pub fn file_name(path: &str) -> &str {
    &path[memrchr(b'/', path.as_bytes()).map_or(0, |slash| slash + 1)..]
}

/// The file's name without its extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether `path` is `folder` or below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || folder.ends_with('/'))
}

pub fn relative(path: &str, base: &str) -> String {
    let components = |path| str::split(path, '/').filter(|name: &&str| !name.is_empty());
    let shared = components(path).zip(components(base)).take_while(|(a, b)| a == b).count();
    let up = components(base).skip(shared).map(|_| "..");
    up.chain(components(path).skip(shared)).collect::<Vec<_>>().join("/")
}

/// A path as a user in `folder` would type it.
pub fn shown<'a>(path: &'a str, folder: &str) -> &'a str {
    match (!folder.is_empty() && is_within(path, folder)).then(|| path[folder.len()..].trim_start_matches('/')) {
        Some("") => ".",
        below => below.unwrap_or(path),
    }
}

/// The part of a sorted list that lies below `folder`.
pub fn below<'a, T: AsRef<str>>(sorted: &'a [T], folder: &str) -> &'a [T] {
    let prefix = format!("{}/", folder.trim_end_matches('/'));
    let rest = &sorted[sorted.partition_point(|path| path.as_ref() < prefix.as_str())..];
    &rest[..rest.partition_point(|path| path.as_ref().starts_with(&prefix))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_kinds_of_root_work() {
        assert_eq!(join("/a/b", "../c/./d//e"), "/a/c/d/e");
        assert_eq!(join("/a", "../../b"), "/b");
        assert_eq!(join("C:/a", "../../b"), "C:/b");
        assert_eq!(join("/a", "D:/b"), "D:/b");
        assert_eq!(ancestors("C:/a/b").collect::<Vec<_>>(), ["C:/a/b", "C:/a", "C:/"]);
        assert_eq!(relative("/a/b/c", "/a/d"), "../b/c");
        assert!(is_within("/a/b", "/a") && is_within("/a", "/") && !is_within("/ab", "/a"));
    }
}
