//! The bounds that make every evaluation end. A project that reaches one is reported, and is not fixed.

use super::Evaluator;
use crate::model::{Cond, MAX_TOTAL_BYTES, Step, Trouble, Unread, UnreadKind, Value};

const MAX_COMMANDS: usize = 2_000_000;
pub const MAX_ITERATIONS: usize = 100_000;
const MAX_DEPTH: usize = 100;
pub const MAX_VALUE_BYTES: usize = 1 << 20;
const MAX_VALUE_PIECES: usize = 200_000;

/// What a piece costs beside its text.
const PIECE_BYTES: usize = 16;

#[derive(Default)]
pub struct Budget {
    bytes: usize,
    pub is_spent: bool,
}

impl Evaluator<'_, '_> {
    /// Stops the evaluation.
    pub(super) fn refuse(&mut self, message: String) {
        if !std::mem::replace(&mut self.budget.is_spent, true) {
            self.model.troubles.push(Trouble::Refused { span: self.span(), message });
        }
    }

    /// Passes over a call, since the conditions have grown too large to compute with. Directories are still entered.
    pub(super) fn cut_short(&mut self) {
        if !std::mem::replace(&mut self.model.is_cut_short, true) {
            self.model
                .unread
                .push(Unread { step: Step { cond: Cond::TRUE, ..self.step() }, kind: UnreadKind::Include });
        }
    }

    pub(super) fn refuse_loop(&mut self) {
        self.refuse(format!("a loop runs more than the limit of {MAX_ITERATIONS} times"));
    }

    pub(super) fn refuse_value(&mut self) {
        self.refuse(format!(
            "a value is larger than the limit of {} MiB or {MAX_VALUE_PIECES} parts",
            MAX_VALUE_BYTES >> 20
        ));
    }

    /// Records a run of the command at `self.site`.
    pub(super) fn count_command(&mut self) {
        self.order = self.model.steps.len() as u32;
        self.model.steps.push(self.step());
        if self.model.steps.len() > MAX_COMMANDS {
            self.refuse(format!("the project runs more than the limit of {MAX_COMMANDS} commands"));
        }
    }

    pub(super) fn count_bytes(&mut self, bytes: usize) {
        self.budget.bytes += bytes;
        if self.budget.bytes + self.logic.bytes() > MAX_TOTAL_BYTES {
            self.refuse(format!("the project builds more than the limit of {} MiB of values", MAX_TOTAL_BYTES >> 20));
        }
    }

    pub(super) fn count_value(&mut self, value: &Value) {
        let bytes = value.byte_length();
        // Text that is doubled from one letter has a piece for each byte, and takes far more memory than its length.
        if bytes > MAX_VALUE_BYTES || value.pieces.len() > MAX_VALUE_PIECES {
            self.refuse_value();
        }
        self.count_bytes(bytes + value.pieces.len() * PIECE_BYTES);
    }

    pub(super) fn check_depth(&mut self) {
        if self.stack.len() > MAX_DEPTH {
            self.refuse(format!("includes, subdirectories and calls nest deeper than the limit of {MAX_DEPTH}"));
        }
    }
}
