//! Sets of paths, written as in a `.gitignore`.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::files::paths;

pub struct Patterns {
    folder: String,
    matcher: Gitignore,
}

impl Patterns {
    pub fn new<'a>(folder: &str, patterns: impl IntoIterator<Item = &'a String>) -> Result<Patterns, String> {
        let mut builder = GitignoreBuilder::new(folder);
        for pattern in patterns {
            // Git would match nothing with a leading `./`, which shells like to complete.
            let line = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(pattern);
            builder.add_line(None, line).map_err(|error| error.to_string())?;
        }
        Ok(Patterns { folder: folder.to_owned(), matcher: builder.build().map_err(|error| error.to_string())? })
    }

    /// Whether the file at `path`, or a folder above it, matches.
    pub fn cover(&self, path: &str) -> bool {
        self.matcher.matched_path_or_any_parents(paths::relative(path, &self.folder), false).is_ignore()
    }
}
