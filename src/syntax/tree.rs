//! The syntax tree: a flat list of commands, linked into blocks by index.

use std::ops::Range;

use smol_str::SmolStr;

/// One version of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The origin of what CMake itself provides.
    pub const NOWHERE: Span = Span { file: FileId(u32::MAX), start: 0, end: 0 };

    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_somewhere(self) -> bool {
        self.file != Span::NOWHERE.file
    }

    /// The part at `range`, counted from this span's start.
    pub fn slice(self, range: Range<usize>) -> Span {
        Span { file: self.file, start: self.start + range.start as u32, end: self.start + range.end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    pub fn at_start(self) -> Span {
        Span { end: self.start, ..self }
    }

    pub fn at_end(self) -> Span {
        Span { start: self.end, ..self }
    }
}

/// Names one command of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    pub file: FileId,
    pub index: u32,
}

impl Site {
    /// Another command of the same file.
    pub fn with_index(self, index: u32) -> Site {
        Site { index, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    Unquoted,
    Quoted,
    Bracket,
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// With its quotes or brackets.
    pub span: Span,
    /// Without them.
    pub content: Span,
    pub quoting: Quoting,
}

#[derive(Debug)]
pub struct Command {
    /// In lower case.
    pub name: SmolStr,
    /// From the name to the closing parenthesis.
    pub span: Span,
    pub arguments: Box<[Argument]>,
    /// The clause (`if`, `else`, `foreach`, `function`, ...) whose body holds this command.
    pub parent: Option<u32>,
    /// For a clause, the command that ends its body: the next clause or the `end...()`.
    pub body_end: Option<u32>,
}

impl Command {
    pub fn name_span(&self) -> Span {
        self.span.slice(0..self.name.len())
    }

    pub fn is_test(&self) -> bool {
        matches!(self.name.as_str(), "if" | "elseif" | "while")
    }

    pub fn is_definition(&self) -> bool {
        matches!(self.name.as_str(), "function" | "macro")
    }
}

#[derive(Debug, Default)]
pub struct Script {
    pub commands: Vec<Command>,
}

impl Script {
    pub fn command(&self, index: u32) -> &Command {
        &self.commands[index as usize]
    }

    /// The last command of the statement that starts at `index`: itself, or the end of its block.
    pub fn statement_end(&self, mut index: u32) -> u32 {
        while let Some(next) = self.command(index).body_end {
            index = next;
        }
        index
    }

    /// The `if` that an `elseif` or `else` belongs to; any other command is its own start.
    pub fn statement_start(&self, index: u32) -> u32 {
        let clause = self.command(index);
        if !matches!(clause.name.as_str(), "elseif" | "else") {
            return index;
        }
        let opens =
            |&earlier: &u32| self.command(earlier).name == "if" && self.command(earlier).parent == clause.parent;
        (0..index).rev().find(opens).unwrap_or(index)
    }

    /// The clauses around a command, innermost first.
    pub fn enclosing(&self, index: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(self.command(index).parent, |&clause| self.command(clause).parent)
    }

    /// The command whose text holds the byte at `offset`.
    pub fn command_at(&self, offset: u32) -> Option<u32> {
        let index = self.commands.partition_point(|command| command.span.end <= offset);
        self.commands.get(index).filter(|command| command.span.start <= offset).map(|_| index as u32)
    }
}
