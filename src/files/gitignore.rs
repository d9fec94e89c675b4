//! One `.gitignore`. Compiling all its patterns would cost more than the rest of a small run,
//! so each is compiled only when a path has the text that it asks for.

use std::cell::OnceCell;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::paths;

pub struct IgnoreFile {
    folder: String,
    patterns: Vec<Pattern>,
}

struct Pattern {
    line: String,
    in_name: String,
    in_path: String,
    matcher: OnceCell<Gitignore>,
}

impl IgnoreFile {
    pub fn new(folder: &str, text: &str) -> IgnoreFile {
        let lines = text.trim_start_matches('\u{FEFF}').lines();
        let patterns = lines.filter(|line| !line.starts_with('#') && !line.trim().is_empty()).map(|line| {
            let glob = line.trim_start_matches('!').trim_end().trim_end_matches('/');
            // What stands between brackets or braces is one choice among several.
            let glob = match glob.find(['[', '{']).zip(glob.rfind([']', '}'])) {
                Some((open, close)) => format!("{}/*{}", &glob[..open], &glob[close + 1..]),
                None => glob.to_owned(),
            };
            let (in_name, in_path) = (longest_literal(paths::file_name(&glob)), longest_literal(&glob));
            Pattern { line: line.to_owned(), in_name, in_path, matcher: OnceCell::new() }
        });
        IgnoreFile { folder: folder.to_owned(), patterns: patterns.collect() }
    }

    /// Whether the last pattern that matches `path` ignores it. Folders above it are not looked at.
    pub fn verdict(&self, path: &str, is_folder: bool) -> Option<bool> {
        let (name, path) = (paths::file_name(path), paths::shown(path, &self.folder));
        let may_match = |pattern: &&Pattern| name.contains(&pattern.in_name) && path.contains(&pattern.in_path);
        let mut verdicts = self.patterns.iter().rev().filter(may_match).map(|it| it.matcher().matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).map(|verdict| verdict.is_ignore())
    }
}

impl Pattern {
    /// As in git, a malformed pattern matches nothing.
    fn matcher(&self) -> &Gitignore {
        let compile = || GitignoreBuilder::new(".").add_line(None, &self.line)?.build();
        self.matcher.get_or_init(|| compile().unwrap_or_else(|_| Gitignore::empty()))
    }
}

fn longest_literal(glob: &str) -> String {
    glob.split(['*', '?', '\\', '/']).max_by_key(|literal| literal.len()).unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn skipping_patterns_changes_no_verdict(
            line in r"!?(a|b|/|\*|\*\*|\?|\[ab\]|\[!a\]|\\a|\{a,b\}){1,4} ?",
            path in "[ab]{1,2}(/[ab]{1,2}){0,2}",
            is_folder: bool,
        ) {
            let file = IgnoreFile::new("/top", &line);
            let expected = file.patterns[0].matcher().matched(&path, is_folder);
            let expected = (!expected.is_none()).then(|| expected.is_ignore());
            prop_assert_eq!(file.verdict(&format!("/top/{path}"), is_folder), expected);
        }
    }
}
