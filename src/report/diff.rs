//! Patches that `git apply` takes.

use std::io::{self, Write};

use colored::Colorize;
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

use super::Reporter;
use crate::driver::Patch;
use crate::files::{Change, paths};

const CONTEXT_LINES: usize = 3;

impl Reporter<'_> {
    pub fn diff(&self, out: &mut dyn Write, patches: &[Patch]) -> io::Result<()> {
        let base = self.base_of_diff(patches);
        for patch in patches {
            for change in &patch.changes {
                let path = self.files.real_path(&change.before.path, &patch.boundary);
                write_diff(out, &paths::relative(&path, base), change)?;
            }
        }
        Ok(())
    }

    /// Where the patch applies. `git apply` refuses paths that lead upward, so it cannot always be the current folder.
    pub(super) fn base_of_diff<'a>(&'a self, patches: &'a [Patch]) -> &'a str {
        let changed = patches.iter().flat_map(|patch| {
            patch.changes.iter().map(|change| self.files.real_path(&change.before.path, &patch.boundary))
        });
        let holds_all = |folder: &&str| changed.clone().all(|path| paths::is_within(&path, folder));
        let boundaries = patches.iter().take(1).flat_map(|patch| paths::ancestors(&patch.boundary));
        std::iter::once(self.folder.as_str()).chain(boundaries).find(holds_all).unwrap_or(&self.folder)
    }
}

/// Lines end at `\n` alone and keep their bytes, as git reads them.
fn write_diff(out: &mut dyn Write, path: &str, change: &Change) -> io::Result<()> {
    let [before, after] = [change.before, change.after]
        .map(|file| file.bytes().split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let is_colored = colored::control::SHOULD_COLORIZE.should_colorize();
    writeln!(out, "{}", format!("--- {}", header_name("a", path)).bold())?;
    writeln!(out, "{}", format!("+++ {}", header_name("b", path)).bold())?;
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, &before, &after), CONTEXT_LINES) {
        writeln!(out, "{}", UnifiedHunkHeader::new(&hunk).to_string().cyan())?;
        for line in hunk.iter().flat_map(|step| step.iter_changes(&before, &after)) {
            let (text, is_ended) = line.value().strip_suffix(b"\n").map_or((line.value(), false), |text| (text, true));
            let shown = || format!("{}{}", line.tag(), String::from_utf8_lossy(text));
            match line.tag() {
                ChangeTag::Delete if is_colored => write!(out, "{}", shown().red())?,
                ChangeTag::Insert if is_colored => write!(out, "{}", shown().green())?,
                tag => write!(out, "{tag}").and_then(|()| out.write_all(text))?,
            }
            out.write_all(if is_ended { b"\n" } else { b"\n\\ No newline at end of file\n" })?;
        }
    }
    Ok(())
}

/// Git quotes odd names as C does, and ends one that has a blank with a tab.
fn header_name(side: &str, path: &str) -> String {
    let is_odd = |character: char| character.is_ascii_control() || matches!(character, '"' | '\\');
    if path.contains(is_odd) {
        let escaped = path.chars().map(|it| if is_odd(it) { format!("\\{:03o}", it as u32) } else { it.to_string() });
        format!("\"{side}/{}\"", escaped.collect::<String>())
    } else {
        format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" })
    }
}
