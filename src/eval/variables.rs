//! Reading and writing variables, and recording the uses of those that bear on CUDA.

use smol_str::SmolStr;

use super::provided::Reader;
use super::scope::Binding;
use super::{Arg, Evaluator};
use crate::model::{Cond, Item, PieceKind, Read, ReadKind, Separators, Value, Write, WriteKind};
use crate::syntax::Span;

pub fn bears_on_cuda(name: &str) -> bool {
    let is_cuda = |letters: &[u8]| letters[1] | 0x20 == b'u' && letters.eq_ignore_ascii_case(b"CUDA");
    name.as_bytes().windows(4).any(is_cuda)
        || name.starts_with("CMAKE_CXX_")
        || name.starts_with("CMAKE_C_FLAGS")
        || name == "CMAKE_BUILD_TYPE"
}

impl Evaluator<'_, '_> {
    /// What the project has put in a variable or its cache entry, as it is where `cond` holds.
    fn stored(&self, name: &str, cond: Cond) -> Binding {
        let seen = |stored: &Binding| match () {
            _ if stored.defined.is_true() && stored.value.is_unconditional() => stored.clone(),
            _ if stored.is_tangled(self.logic, name) => stored.blurred(self.logic, name).given(self.logic, cond),
            _ => stored.given(self.logic, cond),
        };
        let mut binding = self.scopes.get(name).map_or_else(Binding::unset, seen);
        if let Some(cached) = (!binding.defined.is_true()).then(|| self.cache.get(name)).flatten() {
            binding.fall_back_on(self.logic, seen(cached));
        }
        binding
    }

    fn complete(&mut self, name: &str, mut binding: Binding, reader: Reader, cond: Cond) -> Binding {
        if !binding.defined.is_true()
            && let Some(provided) = self.provide(name, reader)
        {
            binding.fall_back_on(self.logic, provided.given(self.logic, cond));
        }
        binding
    }

    /// A variable as CMake itself reads it, which is no use by the project.
    pub(super) fn lookup(&mut self, name: &str, reader: Reader) -> Binding {
        self.complete(name, self.stored(name, self.cond), reader, self.cond)
    }

    pub(super) fn value_of(&mut self, name: &str) -> Value {
        self.lookup(name, Reader::Quiet).value
    }

    /// A variable that the project's code names at `span`.
    pub(super) fn read(&mut self, name: &str, span: Span, kind: ReadKind, reader: Reader) -> Binding {
        let stored = self.stored(name, self.cond);
        self.record_read(name, span, kind, stored.defined);
        let mut binding = self.complete(name, stored, reader, self.cond);
        for piece in binding.value.pieces.iter_mut().filter(|it| !it.origin.is_somewhere() && !it.text.is_empty()) {
            piece.origin = span;
        }
        binding
    }

    /// The variable that an argument of a command such as `list()` names.
    pub(super) fn read_named(&mut self, name: &str, arg: &Arg) -> Binding {
        self.read(name, arg.value.origin(), ReadKind::Expansion, Reader::Quiet)
    }

    pub(super) fn record_read(&mut self, name: &str, span: Span, kind: ReadKind, is_stored: Cond) {
        if bears_on_cuda(name) {
            let from_findcuda = self.logic.and(self.findcuda_provides(name), !is_stored);
            let is_set = self.logic.any([is_stored, from_findcuda, self.toolkit_provides(name)]);
            self.model.reads.push(Read { name: name.into(), span, step: self.step(), kind, is_set, from_findcuda });
        }
    }

    pub(super) fn record_write(&mut self, name: &SmolStr, kind: WriteKind, value: &Value) {
        if bears_on_cuda(name) {
            self.count_bytes(value.pieces.len() * size_of::<Value>());
            self.model.writes.push(Write { name: name.clone(), step: self.step(), kind, value: value.clone() });
        }
    }

    /// Changes a variable of the current scope without recording it, as CMake itself does.
    pub(super) fn bind(&mut self, name: impl Into<SmolStr>, binding: Binding) {
        self.bind_at(self.scopes.level(), &name.into(), binding);
    }

    pub(super) fn bind_text(&mut self, name: impl Into<SmolStr>, text: &str) {
        self.bind(name, Binding::of(Value::derived(text, Span::NOWHERE)));
    }

    pub(super) fn bind_at(&mut self, level: usize, name: &SmolStr, binding: Binding) {
        let guard = self.scopes.guard(level, self.cond);
        self.scopes.own(level, name, !guard.is_true()).overwrite(self.logic, guard, name, binding);
    }

    /// The variable in the current scope, apart from the cache, to be put back later.
    pub(super) fn saved(&self, name: &str) -> Binding {
        self.scopes.get(name).cloned().unwrap_or_else(Binding::unset)
    }

    /// Sets a variable under every condition. For one that is put back, or is read only where it is set.
    pub(super) fn restore(&mut self, name: &SmolStr, binding: Binding) {
        *self.scopes.own(self.scopes.level(), name, false) = binding;
    }

    pub(super) fn assign(&mut self, name: &SmolStr, binding: Binding) {
        self.count_value(&binding.value);
        self.record_write(name, WriteKind::Replace, &binding.value);
        self.bind_at(self.scopes.level(), name, binding);
    }

    pub(super) fn assign_in_parent(&mut self, name: &SmolStr, binding: Binding) {
        let Some(parent) = self.scopes.level().checked_sub(1) else { return };
        self.record_write(name, WriteKind::ParentScope, &binding.value);
        // The current scope keeps what it sees.
        self.scopes.own(parent + 1, name, true);
        self.bind_at(parent, name, binding);
    }

    pub(super) fn set_cache(&mut self, name: &SmolStr, binding: Binding) {
        self.cache.entry(name.clone()).or_insert_with(Binding::unset).overwrite(self.logic, self.cond, name, binding);
    }

    /// Runs `action` for each name that an argument may be.
    pub(super) fn for_each_name(&mut self, arg: &Arg, mut action: impl FnMut(&mut Self, &SmolStr)) {
        self.note_name(&arg.value, arg.span);
        if let Some(name) = arg.plain_text().filter(|_| arg.cond.is_true()) {
            return action(self, name);
        }
        for form in arg.value.forms(self.logic, arg.cond) {
            self.under(form.cond, |this| action(this, &form.text));
        }
    }

    /// Remembers the numbers, written outside `span`, that become part of a variable's name.
    pub(super) fn note_name(&mut self, name: &Value, span: Span) {
        let numbers = name.pieces.iter().filter(|piece| piece.text.starts_with(|it: char| it.is_ascii_digit()));
        let elsewhere = numbers.filter(|piece| piece.kind == PieceKind::Literal && !span.contains(piece.origin));
        self.model.used_as_names.extend(elsewhere.map(|piece| piece.origin));
    }

    /// Stores a command's result in the variable that `arg` names.
    pub(super) fn output(&mut self, arg: &Arg, value: Value) {
        self.for_each_name(arg, |this, name| this.assign(name, Binding::of(value.clone())));
    }

    pub(super) fn output_unknown(&mut self, arg: &Arg) {
        self.for_each_name(arg, |this, name| this.assign(name, Binding::of(this.unknown(name.clone()))));
    }

    /// The variable's own binding, made ready to grow in place, and the guard that a change needs.
    fn extensible(&mut self, name: &SmolStr) -> (&mut Binding, Cond) {
        let level = self.scopes.level();
        let is_ready = self.scopes.get(name).is_some_and(|own| own.is_complete || own.defined.is_true());
        let whole = (!is_ready).then(|| self.complete(name, self.stored(name, Cond::TRUE), Reader::Quiet, Cond::TRUE));
        let guard = self.scopes.guard(level, self.cond);
        let binding = self.scopes.own(level, name, is_ready);
        if let Some(whole) = whole {
            *binding = whole;
            binding.is_complete = true;
        }
        (binding, guard)
    }

    fn record_append(&mut self, name: &SmolStr, added: &Value) {
        self.count_value(added);
        self.record_write(name, WriteKind::Append, added);
    }

    pub(super) fn append_text(&mut self, name: &SmolStr, text: Value) {
        self.record_append(name, &text);
        let logic = self.logic;
        let (binding, guard) = self.extensible(name);
        binding.defined = logic.or(binding.defined, guard);
        binding.value.append(logic, text.guarded(logic, guard));
    }

    pub(super) fn append_items(&mut self, name: &SmolStr, items: &[Arg]) {
        let logic = self.logic;
        let added = if bears_on_cuda(name) { self.list_of(items) } else { Value::default() };
        self.record_append(name, &added);
        let (binding, guard) = self.extensible(name);
        if binding.value.is_empty() && guard.is_true() {
            binding.value = Value::list(logic, items.iter().map(Arg::item));
        } else {
            items.iter().for_each(|it| binding.value.push_item(logic, it.value.clone(), logic.and(guard, it.cond)));
        }
        binding.defined = logic.or(binding.defined, logic.and(guard, logic.any(items.iter().map(|it| it.cond))));
    }

    pub(super) fn list_of(&self, args: &[Arg]) -> Value {
        Value::list(self.logic, args.iter().map(Arg::item))
    }

    /// A list's items. Empty ones count only in a list that is the same under all conditions.
    pub(super) fn items_of(&self, list: &Value) -> Vec<Item> {
        if list.is_unconditional() {
            list.clone().into_all_items(self.logic, Separators::List)
        } else {
            list.items(self.logic, Separators::List)
        }
    }
}
