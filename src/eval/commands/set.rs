//! `set()`, `unset()` and options.

use smol_str::SmolStr;

use crate::catalog::FINDCUDA;
use crate::eval::policies::{CACHE_KEEPS_VARIABLE, OPTION_KEEPS_VARIABLE};
use crate::eval::provided::Reader;
use crate::eval::scope::Binding;
use crate::eval::{Arg, Evaluator};
use crate::model::{
    AtomKind, Cond, PieceKind, ReadKind, Separators, Value, WriteKind, is_false_constant, is_true_constant,
};
use crate::syntax::{Argument, Command, Quoting};

/// A longer list is not searched for the empty items that `set(x ${x} ...)` drops.
const SHORT_LIST: usize = 32;

fn environment_name(name: &str) -> Option<&str> {
    name.strip_prefix("ENV{")?.strip_suffix('}')
}

impl Evaluator<'_, '_> {
    /// Runs `set(x ${x} ...)` and `set(x "${x} ...")` in place. False for any other `set()`.
    pub(in crate::eval) fn append_by_set(&mut self, command: &Command) -> bool {
        let [name, first, rest @ ..] = &*command.arguments else { return false };
        let name = self.files.text(name.content);
        let text = self.files.text(first.content);
        let Some(tail) = text.strip_prefix("${").and_then(|it| it.strip_prefix(name)?.strip_prefix('}')) else {
            return false;
        };
        let is_keyword = |argument: &Argument| matches!(self.files.text(argument.content), "CACHE" | "PARENT_SCOPE");
        let is_list = first.quoting == Quoting::Unquoted;
        if name.contains('$')
            || first.quoting == Quoting::Bracket
            || rest.iter().any(is_keyword)
            || (is_list && (!tail.is_empty() || rest.is_empty() || self.is_changed_by_splitting(name)))
            || self.macro_parameter(name).is_some()
        {
            return false;
        }
        let (name, reference) = (SmolStr::new(name), text.len() - tail.len());
        let is_stored = self.scopes.get(&name).map_or(Cond::FALSE, |binding| binding.defined);
        self.record_read(&name, first.content.slice(0..reference), ReadKind::Expansion, is_stored);
        let mut args = self.arguments(rest);
        if is_list {
            self.append_items(&name, &args);
        } else {
            let value = self.expand(tail, first.content.slice(reference..text.len()), PieceKind::Literal, 0);
            args.insert(0, Arg { value, cond: Cond::TRUE, span: first.span, is_quoted: true });
            let is_glued = !args[0].value.is_empty();
            let mut added = if is_glued { self.list_of(&args) } else { Value::default() };
            for arg in args.into_iter().skip(1).filter(|_| !is_glued) {
                added.append(self.logic, self.text(";").guarded(self.logic, arg.cond));
                added.append(self.logic, arg.value.guarded(self.logic, arg.cond));
            }
            self.append_text(&name, added);
        }
        true
    }

    fn is_changed_by_splitting(&self, name: &str) -> bool {
        let value = self.scopes.get(name).map(|binding| &binding.value);
        let text = value.filter(|value| value.pieces.len() <= SHORT_LIST).and_then(Value::known).unwrap_or_default();
        text.starts_with(';') || text.ends_with(';') || text.contains(";;") || text.contains("\\;")
    }

    fn binding_of(&self, values: &[Arg]) -> Binding {
        Binding::new(self.list_of(values), self.logic.any(values.iter().map(|arg| arg.cond)))
    }

    pub(super) fn set(&mut self, args: &[Arg]) {
        let Some((variable, values)) = args.split_first() else { return };
        // The type and the help text follow `CACHE`, and may have expanded to nothing.
        let cache =
            values.iter().rev().take(4).position(|arg| arg.word() == "CACHE").map(|back| values.len() - 1 - back);
        self.for_each_name(variable, |this, name| match (environment_name(name), cache, values.split_last()) {
            (Some(name), ..) => this.set_environment(name, this.binding_of(&values[..values.len().min(1)])),
            (_, _, Some((last, values))) if last.word() == "PARENT_SCOPE" => {
                this.assign_in_parent(name, this.binding_of(values))
            }
            (_, Some(at), Some((last, _))) if at + 2 < values.len() => {
                let (value, kind) = (this.list_of(&values[..at]), values[at + 1].word());
                if last.word() == "FORCE" || kind == "INTERNAL" {
                    this.force_cache(name, value);
                } else {
                    this.default_cache(name, value, kind == "BOOL");
                }
            }
            _ => this.assign(name, this.binding_of(values)),
        });
    }

    fn set_environment(&mut self, name: &str, binding: Binding) {
        let (logic, cond) = (self.logic, self.cond);
        self.environment_variable(name).overwrite(logic, cond, name, binding);
    }

    pub(super) fn unset(&mut self, args: &[Arg]) {
        let Some(variable) = args.first() else { return };
        self.for_each_name(variable, |this, name| match (environment_name(name), args.get(1).map(Arg::word)) {
            (Some(name), _) => this.set_environment(name, Binding::unset()),
            (_, Some("CACHE")) => this.set_cache(name, Binding::unset()),
            (_, Some("PARENT_SCOPE")) => this.assign_in_parent(name, Binding::unset()),
            _ => this.assign(name, Binding::unset()),
        });
    }

    /// Removes the normal variable that would hide a new cache entry, as CMake did before the policy named by `sign`.
    fn uncover_cache(&mut self, name: &SmolStr, sign: &'static str) {
        if self.scopes.get(name).is_some_and(|normal| self.logic.overlap(normal.defined, self.cond)) {
            self.model.policy_signs.insert(sign);
            self.bind(name.clone(), Binding::unset());
        }
    }

    fn force_cache(&mut self, name: &SmolStr, value: Value) {
        self.record_write(name, WriteKind::CacheForce, &value);
        self.set_cache(name, Binding::of(value));
        if !self.is_new(CACHE_KEEPS_VARIABLE) {
            self.uncover_cache(name, "cache-over-variable");
        }
    }

    pub(super) fn is_cached(&self, name: &str) -> Cond {
        self.cache.get(name).map_or(Cond::FALSE, |entry| entry.defined)
    }

    /// When the project, CMake or FindCUDA has made a cache entry.
    fn has_entry(&mut self, name: &str) -> Cond {
        let is_provided = self.provide(name, Reader::Quiet).is_some_and(|it| self.logic.implies(self.cond, it.defined));
        let is_entry = name.contains("_FLAGS") || FINDCUDA.input(name).is_some_and(|input| input.default.is_some());
        self.logic.or(self.is_cached(name), Cond::from(is_provided && is_entry))
    }

    pub(super) fn default_cache(&mut self, name: &SmolStr, value: Value, is_switch: bool) {
        self.record_write(name, WriteKind::CacheDefault, &value);
        let is_there = self.has_entry(name);
        self.under(!is_there, |this| {
            let entry = this.users_or(name, value, is_switch);
            this.set_cache(name, entry);
            if !this.is_new(CACHE_KEEPS_VARIABLE) {
                this.uncover_cache(name, "cache-over-variable");
            }
        });
    }

    /// A new cache entry: what CMake or the user has put there, or else `default`.
    fn users_or(&mut self, name: &str, default: Value, is_switch: bool) -> Binding {
        let mut entry = self.provide(name, Reader::Quiet).unwrap_or_else(Binding::unset);
        let is_switch = is_switch || default.known().is_some_and(|text| matches!(&*text, "ON" | "OFF"));
        if entry.defined.is_false() && is_switch {
            let is_on = self.value_is_true(&default);
            let is_flipped = self.logic.atom(AtomKind::Choice, name, if is_on.is_true() { "is off" } else { "is on" });
            let flipped = self.either(is_on, "OFF", "ON");
            entry = Binding::when(self.logic, is_flipped, flipped);
        } else if entry.defined.is_false() {
            entry = self.users(name);
        }
        entry.fall_back_on(self.logic, Binding::of(default));
        entry
    }

    pub(super) fn option(&mut self, args: &[Arg]) {
        let Some(variable) = args.first() else { return };
        let default = args.get(2).map(|arg| arg.value.clone()).unwrap_or_default();
        let is_on = self.any_form(&default, |this, word| match word.known() {
            Some(text) => Cond::from(is_true_constant(text)),
            None => this.is_true(word),
        });
        let default = self.either(is_on, "ON", "OFF");
        self.for_each_name(variable, |this, name| this.declare_option(name, default.clone()));
    }

    fn declare_option(&mut self, name: &SmolStr, default: Value) {
        self.record_write(name, WriteKind::CacheDefault, &default);
        let normal = self.scopes.get(name).filter(|_| self.is_new(OPTION_KEEPS_VARIABLE));
        let is_hidden = normal.map_or(Cond::FALSE, |normal| normal.defined);
        let is_decided = self.logic.or(self.has_entry(name), is_hidden);
        self.under(!is_decided, |this| {
            let entry = this.users_or(name, default, true);
            this.set_cache(name, entry);
            this.uncover_cache(name, "option-over-variable");
        });
    }

    pub(super) fn dependent_option(&mut self, args: &[Arg]) {
        let [variable, _, default, depends, forced, ..] = args else { return };
        let mut is_offered = Cond::TRUE;
        for test in depends.value.items(self.logic, Separators::List) {
            let words = test.value.items(self.logic, Separators::Words).into_iter();
            let args =
                words.map(|word| Arg { value: word.value, cond: word.cond, span: depends.span, is_quoted: false });
            let holds = self.test_args(args.collect());
            is_offered = self.logic.and(is_offered, self.logic.or(holds, !test.cond));
        }
        let is_on = self.any_form(&default.value, |_, word| Cond::from(!is_false_constant(&word.text)));
        self.for_each_name(variable, |this, name| {
            this.under(is_offered, |this| this.declare_option(name, this.either(is_on, "ON", "OFF")));
            this.under(!is_offered, |this| this.assign(name, Binding::of(forced.value.clone())));
        });
    }
}
