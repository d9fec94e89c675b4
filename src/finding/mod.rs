//! Findings, their fixes, and the laying out of edits in a file's own style.

mod editor;
mod layout;
mod removal;
mod style;

use std::sync::Arc;

pub use editor::Editor;
pub use style::{argument, escaped, quoted};

use crate::catalog::{RuleId, Severity};
use crate::files::{File, Files};
use crate::syntax::Span;

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: RuleId,
    pub severity: Severity,
    /// The fault, in one sentence.
    pub message: String,
    pub span: Span,
    /// The lines involved, each with its part in the fault. One may be `span` itself.
    pub labels: Vec<(Span, String)>,
    /// What to do.
    pub help: Option<String>,
    /// Findings that one change mends share it.
    pub fix: Option<Arc<Fix>>,
}

impl Finding {
    pub fn new(rule: RuleId, severity: Severity, span: Span, message: impl Into<String>) -> Finding {
        Finding { rule, severity, message: message.into(), span, labels: Vec::new(), help: None, fix: None }
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Finding {
        self.labels.extend(span.is_somewhere().then(|| (span, text.into())));
        self
    }

    pub fn help(self, text: impl Into<String>) -> Finding {
        Finding { help: Some(text.into()), ..self }
    }

    pub fn fix(self, fix: Option<impl Into<Arc<Fix>>>) -> Finding {
        Finding { fix: fix.map(Into::into), ..self }
    }
}

/// Replaces the bytes of a span. An empty span inserts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FixKind {
    /// Leaves a working build as it was, or makes the one possible repair of a broken one.
    Safe,
    /// Changes what is built, on a judgement of intent.
    Unsafe,
    /// The move from FindCUDA. It is safe, and waits for the repairs, since it would keep their faults faithfully.
    Migration,
}

/// Edits that are applied together or not at all.
#[derive(Debug, PartialEq, Eq)]
pub struct Fix {
    pub kind: FixKind,
    /// What it does, in the imperative.
    pub title: String,
    /// Sorted, and none overlaps another.
    pub edits: Vec<Edit>,
    /// What users of the project should know once it is applied.
    pub notes: Vec<String>,
}

impl Fix {
    pub fn note(mut self, note: impl Into<String>) -> Fix {
        self.notes.push(note.into());
        self
    }
}

/// A draft of `file` with the edits made. They are in order, and do not overlap.
pub fn edited<'f>(files: &'f Files, file: &File, edits: &[Edit]) -> &'f File {
    let (mut bytes, mut done) = (Vec::with_capacity(file.text.len()), 0);
    for edit in edits {
        bytes.extend_from_slice(&file.bytes()[done..edit.span.start as usize]);
        bytes.extend_from_slice(edit.text.as_bytes());
        done = edit.span.end as usize;
    }
    bytes.extend_from_slice(&file.bytes()[done..]);
    files.draft(&file.path, bytes)
}
