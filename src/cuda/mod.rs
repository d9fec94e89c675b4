//! A light scan of CUDA and C++ sources: a lexer, not a compiler.
//!
//! It skips comments, strings and dead preprocessor branches. What stands in a branch that it cannot decide is
//! marked as not `certain`, so that a rule can count it as perhaps there and perhaps not.

mod lexer;
mod outline;
mod preprocessor;
mod scan;

use std::ops::Range;

use smol_str::SmolStr;

pub use outline::outline;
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
    /// A function that is both `__host__` and `__device__`.
    SharedFunction,
    Kernel,
    DeviceVariable,
}

/// A function or device variable at namespace or class scope.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub at: Mention,
    /// The innermost class or namespace that it belongs to.
    pub scope: SmolStr,
    pub kind: SymbolKind,
    pub is_definition: bool,
    /// Static, inline, or defined inside its class: no other file links to it.
    pub is_local: bool,
    pub is_template: bool,
    /// It stands inside its class.
    pub is_member: bool,
    /// The bytes between its braces.
    pub body: Range<u32>,
    /// The names in its body.
    pub uses: Vec<Use>,
    /// The kernels that its body launches when it runs on the device.
    pub device_launches: Vec<Mention>,
}

impl Symbol {
    /// Whether other files can link to this definition.
    pub fn is_exported(&self) -> bool {
        self.is_definition && !self.is_local
    }

    /// Whether both name the same function or variable. Overloads are not told apart.
    pub fn is_same_as(&self, other: &Symbol) -> bool {
        let is_variable = |it: &Symbol| it.kind == SymbolKind::DeviceVariable;
        self.at.name == other.at.name && self.scope == other.scope && is_variable(self) == is_variable(other)
    }
}

/// The first use of a name in a function's body.
#[derive(Clone, Debug)]
pub struct Use {
    pub at: Mention,
    /// Arguments follow it.
    pub is_call: bool,
    /// It follows `.` or `->`.
    pub is_of_object: bool,
    /// It is surely compiled for the host.
    pub on_host: bool,
    /// It is surely compiled for the device.
    pub on_device: bool,
}

/// A declaration or definition of a type at namespace scope.
#[derive(Clone, Debug)]
pub struct Type {
    pub at: Mention,
    pub scope: SmolStr,
    /// It is written with `class`, not with `struct`.
    pub is_class: bool,
    pub is_definition: bool,
}

/// `class` or `struct`, before a name that it seems to declare.
#[derive(Debug)]
pub struct TypeKeyword {
    pub name: SmolStr,
    pub is_class: bool,
    pub is_forward: bool,
}

/// What is cheap to find in a file, and tells which files are worth a `Scan`.
/// Only what it says of directives is exact: the rest may come from a comment or a dead branch.
#[derive(Debug, Default)]
pub struct Outline {
    pub includes: Vec<Mention>,
    /// An `#include` takes its name from a macro.
    pub has_computed_include: bool,
    /// Each `#pragma omp`.
    pub openmp: Vec<Mention>,
    pub may_launch_on_device: bool,
    pub may_launch_template: bool,
    /// The kernels, device functions and device variables that it declares or defines.
    pub device_names: Vec<SmolStr>,
    /// Those that it declares without a definition.
    pub device_declarations: Vec<SmolStr>,
    pub type_keywords: Vec<TypeKeyword>,
}

/// What a file's code says.
#[derive(Debug, Default)]
pub struct Scan {
    /// Every word of the file's macro definitions, and of the macro calls between its declarations, sorted.
    macro_words: Vec<SmolStr>,
    pub symbols: Vec<Symbol>,
    /// Names among the template arguments of a launched kernel.
    pub kernel_type_arguments: Vec<SmolStr>,
    pub types: Vec<Type>,
}

impl Scan {
    /// Whether a macro mentions `name`, and so may define or replace it.
    pub fn macro_mentions(&self, name: &str) -> bool {
        self.macro_words.binary_search_by(|word| word.as_str().cmp(name)).is_ok()
    }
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
        match &path[path.bytes().rposition(|byte| byte == b'.')? + 1..] {
            CUDA_EXTENSION => Some(SourceKind::Cuda),
            "c" => Some(SourceKind::C),
            extension if HOST_EXTENSIONS.contains(&extension) => Some(SourceKind::Cxx),
            extension => HEADER_EXTENSIONS.contains(&extension).then_some(SourceKind::Header),
        }
    }
}

/// Where `word` stands in `text`, if only in a comment.
pub fn find_word<'a>(text: &'a [u8], word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_inside = |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(|&byte| lexer::is_word_byte(byte));
    memchr::memmem::find_iter(text, word)
        .filter(move |&at| !is_inside(at.checked_sub(1)) && !is_inside(Some(at + word.len())))
}

/// Whether `word` stands anywhere in `text`, if only in a comment.
pub fn has_word(text: &[u8], word: &str) -> bool {
    find_word(text, word).next().is_some()
}

/// The words of `text`, those of its comments too.
fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !lexer::is_word_byte(byte)).filter(|word| !word.is_empty())
}

/// The words of `text` that may name a function, those of its comments too.
pub fn words_before_parenthesis(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    memchr::memchr2_iter(b'(', b'<', text).filter_map(|at| {
        let before = text[..at].trim_ascii_end();
        before.rsplit(|&byte| !lexer::is_word_byte(byte)).next().filter(|word| !word.is_empty())
    })
}

/// A quick look that saves most programs a `Scan`. Where `main` may be in a comment or a dead branch, it says no.
pub fn surely_defines_main(text: &[u8]) -> bool {
    use memchr::memmem::{find, rfind};
    rfind(text, b"\nint main(").map(|at| &text[..at]).is_some_and(|before| {
        rfind(before, b"/*").is_none_or(|open| find(&before[open..], b"*/").is_some())
            && find(before, b"#if 0").is_none()
    })
}

/// Whether a preprocessor condition in `text` tests the macro `name`.
pub fn tests_macro(text: &[u8], name: &str) -> bool {
    find_word(text, name).any(|at| {
        let line = text[memchr::memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1)..at].trim_ascii_start();
        let directive = line.strip_prefix(b"#").unwrap_or_default().trim_ascii_start();
        directive.starts_with(b"if") || directive.starts_with(b"elif")
    })
}

/// Whether `text` may look up the running program's own symbols, or load one of the project's plug-ins, which may need them.
pub fn needs_exported_symbols(text: &[u8], has_plugin: bool) -> bool {
    let opens_program = |at: usize| {
        let arguments = text[at + "dlopen".len()..].trim_ascii_start().strip_prefix(b"(");
        let first = arguments.map(|it| words(it).next().unwrap_or_default());
        first.is_some_and(|first| has_plugin || matches!(first, b"NULL" | b"nullptr" | b"0"))
    };
    find_word(text, "dlopen").any(opens_program) || has_word(text, "RTLD_DEFAULT")
}

#[cfg(test)]
mod tests;
