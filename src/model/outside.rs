//! What a link to something outside the project may bring with it.

use super::*;
use crate::catalog::{CMAKE, NVCC};

impl Word {
    /// Whether it names a part of the CUDA toolkit, by a target or by a variable that a search for CUDA has set.
    pub fn is_from_toolkit(&self) -> bool {
        self.text.starts_with("CUDA::") || self.value.pieces.iter().any(|it| it.unknown() == Some(Unknown::Toolkit))
    }

    /// Whether it is a target or a result of a package that has nothing to do with CUDA.
    pub fn is_from_plain_package(&self) -> bool {
        let is_plain = |name: &str| {
            let package = name.split([':', '_']).next().unwrap_or(name);
            CMAKE.plain_packages.iter().any(|plain| plain.eq_ignore_ascii_case(package))
                || CMAKE.plain_variables.starts(name)
        };
        let mut unknowns = self.value.pieces.iter().filter(|piece| piece.unknown().is_some());
        if self.is_known() { is_plain(&self.text) } else { unknowns.all(|piece| is_plain(&piece.text)) }
    }
}

impl Model<'_> {
    /// Whether a link may be to a target that we cannot see, which brings any flags, headers and libraries.
    pub fn is_unknown_library(&self, link: &Word) -> bool {
        let is_own = |&id: &TargetId| self.target(id).kind != TargetKind::Imported;
        let text = link.text.as_str();
        match link.known() {
            _ if link.is_from_toolkit() || link.is_from_plain_package() => false,
            None => true,
            Some(_) if self.targets_named(text).iter().any(is_own) => false,
            Some(_) if text.starts_with('-') || text.contains('/') || NVCC.system_libraries.contains(text) => false,
            Some(_) => text.contains("::") || !self.unread.is_empty() || !self.targets_named(text).is_empty(),
        }
    }

    /// When the binary, or a library of it, links something that passes `test`.
    pub fn links_any(&self, binary: &Target, test: impl Fn(&Word) -> bool) -> Cond {
        let parts = self.parts(binary);
        let links = parts.iter().flat_map(|part| self.links(self.target(part.target)).map(move |link| (part, link)));
        let passing = links.filter(|(_, link)| test(&link.word));
        self.logic.any(passing.map(|(part, link)| self.logic.and(part.cond, link.word.cond)))
    }
}
