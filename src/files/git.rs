//! What git knows about a folder, read from its files, since linting starts no program.

use std::fs;

use super::{Files, paths};

impl Files {
    /// The top of the git repository that holds `folder`.
    pub fn repository_root<'a>(&self, folder: &'a str) -> Option<&'a str> {
        paths::ancestors(folder).find(|above| self.exists(&paths::join(above, ".git")))
    }

    /// The folders that the `.gitmodules` in `folder` names.
    pub fn declared_submodules(&self, folder: &str) -> Vec<String> {
        let Ok(file) = self.read(&paths::join(folder, ".gitmodules")) else { return Vec::new() };
        let settings = file.text.lines().filter_map(|line| line.split_once('='));
        let named = settings.filter(|(key, _)| key.trim() == "path");
        named.map(|(_, path)| paths::join(folder, path.trim().trim_matches('"'))).collect()
    }
}

/// The paths in the repository's index, relative to its top and sorted.
pub fn tracked_paths(repository: &str) -> Vec<String> {
    // In a submodule or a linked work tree, `.git` is a file that names the folder.
    let link = fs::read_to_string(paths::join(repository, ".git")).unwrap_or_default();
    let folder = paths::join(repository, link.strip_prefix("gitdir: ").map_or(".git", str::trim_end));
    let index = fs::read(paths::join(&folder, "index")).unwrap_or_default();
    let hash_lengths = [20, 32];
    hash_lengths.into_iter().find_map(|length| parse_index(&index, length)).unwrap_or_default()
}

/// Versions 2 to 4 of gitformat-index(5).
fn parse_index(index: &[u8], hash_length: usize) -> Option<Vec<String>> {
    const FILE_STATUS_LENGTH: usize = 40;
    const IS_EXTENDED: u16 = 0x4000;
    const NAME_LENGTH: u16 = 0x0FFF;
    let number = |at: usize| Some(u32::from_be_bytes(*index.get(at..)?.first_chunk()?));
    let (version, count) = (number(4).filter(|_| index.starts_with(b"DIRC"))?, number(8)?);
    let (mut names, mut name, mut at) = (Vec::new(), Vec::new(), 12);
    for _ in 0..count {
        let start = at;
        at += FILE_STATUS_LENGTH + hash_length;
        let flags = u16::from_be_bytes(*index.get(at..)?.first_chunk()?);
        at += if flags & IS_EXTENDED == 0 { 2 } else { 4 };
        // Version 4 says how much of the name before to drop, in groups of seven bits.
        let mut dropped = name.len();
        if version == 4 {
            let length = index.get(at..)?.iter().take(4).position(|byte| byte & 0x80 == 0)? + 1;
            dropped = index[at..at + length].iter().fold(0, |sum, byte| (sum << 7) + usize::from(byte & 0x7F) + 1) - 1;
            at += length;
        }
        let end = at + memchr::memchr(0, index.get(at..)?)?;
        name.truncate(name.len().checked_sub(dropped)?);
        name.extend_from_slice(&index[at..end]);
        if usize::from(flags & NAME_LENGTH) != name.len().min(NAME_LENGTH.into()) {
            return None;
        }
        names.push(String::from_utf8_lossy(&name).into_owned());
        at = if version == 4 { end + 1 } else { start + (end + 1 - start).next_multiple_of(8) };
    }
    Some(names)
}
