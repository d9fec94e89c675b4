//! A light scan of CUDA and C++ sources: a lexer, not a compiler.
//!
//! It skips comments, strings and dead preprocessor branches. What stands in a branch that it cannot decide is
//! marked as not `certain`, so that a rule can count it as perhaps there and perhaps not.

mod lexer;
mod preprocessor;
mod scan;

use smol_str::SmolStr;

pub use scan::scan;

/// Something in a source file, by name and byte offset.
#[derive(Clone, Debug)]
pub struct Mention {
    pub name: SmolStr,
    pub offset: u32,
    pub certain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    HostFunction,
    DeviceFunction,
    Kernel,
    DeviceVariable,
}

/// A function or device variable at namespace or class scope.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub at: Mention,
    pub kind: SymbolKind,
    pub is_definition: bool,
    /// Static, inline, or defined inside its class: no other file links to it.
    pub is_local: bool,
    pub is_template: bool,
    pub is_member: bool,
}

/// The first use of a name in code that is always compiled.
#[derive(Clone, Debug)]
pub struct Use {
    pub at: Mention,
    pub in_device_code: bool,
}

#[derive(Debug, Default)]
pub struct Scan {
    pub includes: Vec<Mention>,
    /// An `#include` takes its name from a macro.
    pub has_computed_include: bool,
    /// Every word of the file's macro definitions. A macro may define any of them.
    pub macro_words: Vec<SmolStr>,
    pub symbols: Vec<Symbol>,
    pub uses: Vec<Use>,
    /// Kernels launched from device code.
    pub device_launches: Vec<Mention>,
    /// Names among the template arguments of a launched kernel.
    pub kernel_type_arguments: Vec<SmolStr>,
    pub classes: Vec<Mention>,
    pub structs: Vec<Mention>,
    /// The first `#pragma omp`.
    pub openmp: Option<Mention>,
}

const CUDA_EXTENSION: &str = "cu";
const HOST_EXTENSIONS: [&str; 6] = ["c", "cc", "cpp", "cxx", "C", "c++"];
const HEADER_EXTENSIONS: [&str; 9] = ["h", "hh", "hpp", "hxx", "cuh", "inl", "inc", "tpp", "tcc"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    Cuda,
    C,
    Cxx,
    Header,
}

impl SourceKind {
    pub fn of(path: &str) -> Option<SourceKind> {
        match path.rsplit_once('.')?.1 {
            CUDA_EXTENSION => Some(SourceKind::Cuda),
            "c" => Some(SourceKind::C),
            extension if HOST_EXTENSIONS.contains(&extension) => Some(SourceKind::Cxx),
            extension => HEADER_EXTENSIONS.contains(&extension).then_some(SourceKind::Header),
        }
    }
}

/// Whether a preprocessor condition in `text` tests the macro `name`.
pub fn tests_macro(text: &[u8], name: &str) -> bool {
    memchr::memmem::find_iter(text, name).any(|at| {
        let line = text[memchr::memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1)..at].trim_ascii_start();
        let directive = line.strip_prefix(b"#").unwrap_or_default().trim_ascii_start();
        let is_whole_word = !line.last().is_some_and(|&byte| lexer::is_word_byte(byte))
            && !text.get(at + name.len()).is_some_and(|&byte| lexer::is_word_byte(byte));
        is_whole_word && (directive.starts_with(b"if") || directive.starts_with(b"elif"))
    })
}

#[cfg(test)]
mod tests;
