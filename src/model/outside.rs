//! What code and libraries outside the project may bring with them.

use super::*;
use crate::catalog::{CMAKE, FINDCUDA, NVCC};

impl Word {
    /// Whether it names a part of the CUDA toolkit, by a target or by a variable that a search for CUDA has set.
    pub fn is_from_toolkit(&self) -> bool {
        self.text.starts_with("CUDA::") || self.value.pieces.iter().any(|it| it.unknown() == Some(Unknown::Toolkit))
    }

    /// Whether the package or library that it names, or each variable that it is made of, passes `test`.
    fn names_pass(&self, test: impl Fn(&str) -> bool) -> bool {
        let mut unknowns = self.value.pieces.iter().filter(|piece| piece.unknown().is_some());
        match self.known() {
            Some(text) => test(text.strip_prefix("-l").unwrap_or(text)),
            None => unknowns.all(|piece| test(&piece.text)),
        }
    }

    /// Whether it is a target or a result of a package that has nothing to do with CUDA.
    pub fn is_from_plain_package(&self) -> bool {
        self.names_pass(|name| {
            let package = &name[..name.bytes().position(|byte| matches!(byte, b':' | b'_')).unwrap_or(name.len())];
            CMAKE.plain_packages.iter().any(|plain| plain.eq_ignore_ascii_case(package))
        })
    }

    fn is_well_known_library(&self) -> bool {
        let is_listed = |name: &str| {
            let lower = name.to_ascii_lowercase();
            name.starts_with('-')
                || NVCC.system_libraries.contains(name)
                || FINDCUDA.libraries.contains(name)
                || CMAKE.well_known_names.contains(&lower)
                || CMAKE.well_known_libraries.starts(&lower)
        };
        self.is_from_toolkit() || self.is_from_plain_package() || self.names_pass(is_listed)
    }
}

impl Model<'_> {
    fn is_own_target(&self, link: &Word) -> bool {
        self.targets_named(&link.text).iter().any(|&id| self.target(id).kind != TargetKind::Imported)
    }

    /// Whether a link may be to a target that we cannot see, which brings any flags and headers.
    pub fn may_be_unknown_target(&self, link: &Word) -> bool {
        let is_found_file = |piece: &Piece| {
            self.files.site_at(piece.origin).is_some_and(|site| self.files.command(site).name == "find_library")
        };
        match link.known() {
            _ if link.is_from_toolkit() || link.is_from_plain_package() || self.is_own_target(link) => false,
            None => !link.value.pieces.iter().filter(|piece| piece.unknown().is_some()).all(is_found_file),
            Some(text) if text.starts_with('-') || text.contains('/') || NVCC.system_libraries.contains(text) => false,
            Some(text) => text.contains("::") || !self.unread.is_empty() || !self.targets_named(text).is_empty(),
        }
    }

    /// Whether a link is to a library that may define any symbol.
    pub fn may_define_anything(&self, link: &Word) -> bool {
        !self.is_own_target(link) && !link.is_well_known_library()
    }

    /// When the project includes a file that we cannot read, which may set any variable.
    pub fn unread_includes(&self) -> Cond {
        let includes = self.unread.iter().filter(|unread| unread.kind == UnreadKind::Include);
        *self.memo.unread_includes.get_or_init(|| self.logic.any(includes.map(|unread| unread.step.cond)))
    }

    pub fn has_unread(&self, kind: UnreadKind) -> bool {
        self.unread.iter().any(|unread| unread.kind == kind || unread.kind == UnreadKind::Include)
    }

    /// When code that we cannot read has run in the target's directory or above.
    pub fn unread_above(&self, target: &Target) -> Cond {
        let above = self.unread.iter().filter(|unread| self.is_within(target.directory(), unread.step.directory));
        self.logic.any(above.map(|unread| unread.step.cond))
    }

    /// Whether the text of a command, in any file that the project runs, passes `test`.
    /// For the settings that the model does not follow, so that a rule can stay silent about them.
    pub fn code_mentions(&self, test: impl Fn(&str) -> bool) -> bool {
        let files = self.reached.iter().filter(|file| !self.vendored.contains(file)).map(|&file| self.files.get(file));
        files.flat_map(|file| file.commands()).any(|(_, command)| test(self.files.text(command.span)))
    }

    /// Whether a `get_*` command of the project's names the property.
    pub fn reads_property(&self, name: &str) -> bool {
        self.code_mentions(|it| {
            it.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("get_")) && it.contains(name)
        })
    }

    fn code_mentions_together(&self, settings: &[&str], words: &[&str]) -> bool {
        self.code_mentions(|command| [words, settings].iter().all(|any| any.iter().any(|it| command.contains(it))))
    }

    /// Whether one of the words is given to the linker of all targets.
    pub fn linker_variables_mention(&self, words: &[&str]) -> bool {
        self.code_mentions_together(&["LINKER_FLAGS", "LINK_EXECUTABLE", "STANDARD_LIBRARIES"], words)
    }

    /// Whether one of the words is given to some linker as a flag.
    pub fn linker_flags_mention(&self, words: &[&str]) -> bool {
        self.linker_variables_mention(words)
            || self.code_mentions_together(&["LINK_FLAGS", "LINK_OPTIONS", "link_options"], words)
    }
}
