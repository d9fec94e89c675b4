//! Functions, macros and the running of files.

use std::rc::Rc;

use smol_str::{SmolStr, StrExt, format_smolstr};

use super::Evaluator;
use super::expand::{Arg, Settle};
use super::policies::PolicySet;
use super::scope::Binding;
use crate::files::{File, ReadError, paths};
use crate::model::{Cond, Frame, FrameId, FrameKind, Trouble, UnreadKind, Value};
use crate::syntax::{Argument, Command, Site, Span};

/// How often code may run inside itself when we cannot tell whether it does.
const UNDECIDED_RECURSIONS: usize = 3;
/// A search through a graph of optional modules would otherwise follow every path in it.
const UNDECIDED_RECURSIONS_IN_ALL: usize = 200;
/// A descent through a list that we do not know, such as `SUBDIRECTORIES`, never comes to its end. Nor does one that
/// waits for a file to exist.
const RECURSIONS_ON_UNKNOWNS: usize = 8;

pub struct Definition {
    site: Site,
    end: u32,
    is_macro: bool,
    parameters: Vec<SmolStr>,
    /// Most functions do not, and setting a variable for each argument is most of a call's cost.
    reads_argv: bool,
    reads_own_folder: bool,
    policies: PolicySet,
    /// Those of the macro that defined it, which were replaced in its text.
    outer_arguments: Option<Rc<MacroArguments>>,
}

impl Definition {
    fn is_same_as(&self, other: &Definition) -> bool {
        let is_as_written = |it: &Definition| it.outer_arguments.is_none();
        (self.site, &self.parameters) == (other.site, &other.parameters)
            && self.policies == other.policies
            && is_as_written(self)
            && is_as_written(other)
    }
}

pub struct MacroArguments {
    definition: Rc<Definition>,
    args: Vec<Arg>,
}

impl<'f> Evaluator<'_, 'f> {
    pub(super) fn define(&mut self, command: &Command, end: u32) {
        let args = self.arguments(&command.arguments);
        let Some((name, parameters)) = args.split_first() else { return };
        let name = name.value.render().to_ascii_lowercase_smolstr();
        let body = self.files.text(command.span.to(self.files.command(self.site.with_index(end)).span));
        let definition = Definition {
            site: self.site,
            end,
            is_macro: command.name == "macro",
            parameters: parameters.iter().map(|arg| arg.value.render().into()).collect(),
            reads_argv: body.contains("ARGV"),
            reads_own_folder: body.contains("CMAKE_CURRENT_FUNCTION_LIST_DIR"),
            policies: self.policies.current.clone(),
            outer_arguments: self.macro_arguments.clone(),
        };
        let (logic, mut cond) = (self.logic, self.cond);
        let definitions = self.definitions.entry(name.clone()).or_default();
        let earlier = definitions.clone();
        // A file that each optional directory includes would otherwise make every call run once for each of them.
        if let Some((defined, _)) = definitions.pop_if(|(_, latest)| latest.is_same_as(&definition)) {
            cond = logic.or(cond, defined);
        }
        definitions.retain(|(defined, _)| !logic.implies(*defined, cond));
        definitions.push((cond, Rc::new(definition)));
        if !earlier.is_empty() {
            self.definitions.insert(format_smolstr!("_{name}"), earlier);
        }
        self.model.own_commands.insert(name);
    }

    /// When the project has defined a command of this name.
    pub(super) fn is_own_command(&self, name: &str) -> Cond {
        self.logic.any(self.definitions.get(name).into_iter().flatten().map(|(cond, _)| *cond))
    }

    pub(super) fn run_command(&mut self, command: &'f Command) {
        let is_flags = |argument: &Argument| {
            let name = self.files.text(argument.content);
            name.starts_with("CUDA_NVCC_FLAGS") || name.starts_with("CMAKE_CXX_FLAGS")
        };
        self.keeps_expansions = command.name.starts_with("cuda_") || command.arguments.iter().take(2).any(is_flags);
        let is_builtin = !self.definitions.contains_key(&command.name);
        let is_done = is_builtin && command.name == "set" && self.append_by_set(command);
        let arguments = if is_builtin { self.telling_arguments(command) } else { &command.arguments };
        let args = (!is_done).then(|| self.arguments(arguments));
        self.keeps_expansions = false;
        args.into_iter().for_each(|args| self.call(&command.name, args));
    }

    pub(super) fn call(&mut self, name: &str, mut args: Vec<Arg>) {
        if self.budget.is_spent {
            return;
        }
        let Some(definitions) = self.definitions.get(name).cloned() else {
            let hidden = name.strip_prefix('_').filter(|name| self.definitions.contains_key(*name));
            return self.run_builtin(hidden.unwrap_or(name), args);
        };
        let mut branches = self.branches();
        let mut rest = self.cond;
        for (defined, definition) in definitions.iter().rev() {
            let here = self.logic.and(rest, *defined);
            rest = self.logic.and(rest, !*defined);
            self.branch(&mut branches, here, |this| {
                let args = if rest.is_false() { std::mem::take(&mut args) } else { args.clone() };
                // Each parameter must know its argument.
                let named = Settle::Presence(definition.parameters.len());
                this.for_each_case(args, named, |this, args| this.run_definition(definition, args));
            });
        }
        self.branch(&mut branches, rest, |this| this.run_builtin(name, args));
        self.join(branches);
    }

    /// Runs `action` as a call, an include or a directory whose code starts at `start`.
    pub(super) fn in_frame(&mut self, kind: FrameKind, start: Site, action: impl FnOnce(&mut Self)) {
        let entries = self.stack.iter().filter(|(site, _)| *site == start).map(|(_, cond)| *cond);
        let is_undecided = entries.clone().next().is_some_and(|outer| outer != self.cond);
        self.flow.undecided_recursions += usize::from(is_undecided);
        let is_spent = is_undecided && self.flow.undecided_recursions > UNDECIDED_RECURSIONS_IN_ALL;
        let rests_on_unknown =
            entries.clone().count() >= RECURSIONS_ON_UNKNOWNS && self.logic.perhaps(!self.cond).is_true();
        let narrowings = entries.clone().zip(entries.skip(1)).filter(|(outer, inner)| outer != inner).count();
        if narrowings >= UNDECIDED_RECURSIONS || is_spent || rests_on_unknown {
            return self.mark_unread(UnreadKind::Package);
        }
        self.check_depth();
        let (caller, outer_arguments) = (self.step(), self.macro_arguments.take());
        self.frame = FrameId(self.model.frames.len() as u32);
        self.model.frames.push(Frame { kind, caller: (!self.stack.is_empty()).then_some(caller) });
        self.stack.push((start, self.cond));
        action(self);
        self.stack.pop();
        // `return()` in a macro leaves its caller.
        if kind != FrameKind::Macro {
            self.cond = caller.cond;
        }
        (self.site, self.order, self.frame) = (caller.site, caller.order, caller.frame);
        self.macro_arguments = outer_arguments;
    }

    /// Runs `action` in a variable scope of its own.
    pub(super) fn in_scope(&mut self, action: impl FnOnce(&mut Self)) {
        self.scopes.push(self.cond);
        let outer_level = std::mem::replace(&mut self.flow.own_level, self.scopes.level());
        action(self);
        self.flow.own_level = outer_level;
        self.scopes.pop();
    }

    fn run_definition(&mut self, definition: &Rc<Definition>, args: Vec<Arg>) {
        if self.logic.is_huge() {
            return self.cut_short();
        }
        let body = definition.site.with_index(definition.site.index + 1);
        if self.stack.iter().filter(|(site, _)| *site == body).count() >= RECURSIONS_ON_UNKNOWNS
            && args.iter().any(|arg| arg.value.has_unknown())
        {
            return self.mark_unread(UnreadKind::Package);
        }
        let outer_policies = std::mem::replace(&mut self.policies.current, definition.policies.clone());
        if definition.is_macro {
            self.in_frame(FrameKind::Macro, body, |this| {
                this.macro_arguments = Some(Rc::new(MacroArguments { definition: definition.clone(), args }));
                this.run_block(body, definition.end);
            });
        } else {
            self.in_frame(FrameKind::Function, body, |this| {
                this.in_scope(|this| {
                    this.macro_arguments = definition.outer_arguments.clone();
                    this.bind_parameters(definition, &args);
                    let outer_arguments = std::mem::replace(&mut this.function_arguments, args.into());
                    this.run_block(body, definition.end);
                    this.function_arguments = outer_arguments;
                })
            });
        }
        self.policies.current = outer_policies;
    }

    fn bind_parameters(&mut self, definition: &Definition, args: &[Arg]) {
        let mut names = definition.parameters.clone();
        names.extend(["ARGN", "ARGC"].map(SmolStr::new_static));
        if definition.reads_argv {
            names.extend((0..args.len()).map(|index| format_smolstr!("ARGV{index}")).chain(["ARGV".into()]));
        }
        for name in names {
            let value = self.parameter(definition, args, &name).unwrap_or_default();
            self.bind(name, Binding::of(value));
        }
        if definition.reads_own_folder {
            let file = self.files.get(definition.site.file);
            self.bind_text("CMAKE_CURRENT_FUNCTION_LIST_DIR", paths::parent(&file.path));
        }
    }

    fn parameter(&self, definition: &Definition, args: &[Arg], name: &str) -> Option<Value> {
        let position = match definition.parameters.iter().position(|parameter| parameter == name) {
            Some(position) => position,
            None => match name.strip_prefix("ARG")? {
                "N" => return Some(self.list_of(args.get(definition.parameters.len()..).unwrap_or_default())),
                "V" => return Some(self.list_of(args)),
                "C" => return Some(self.count(args.iter().map(|arg| arg.cond))),
                numbered => numbered.strip_prefix('V')?.parse().ok()?,
            },
        };
        (position < args.len()).then(|| self.nth(args.iter().map(|arg| (&arg.value, arg.cond)), position))
    }

    pub(super) fn macro_parameter(&self, name: &str) -> Option<Value> {
        let mut call = self.macro_arguments.as_ref();
        let mut found = None;
        // The outermost macro replaced the name first.
        while let Some(MacroArguments { definition, args }) = call.map(|it| &**it) {
            found = self.parameter(definition, args, name).or(found);
            call = definition.outer_arguments.as_ref();
        }
        found.map(|value| value.given(self.logic, self.cond))
    }

    /// A CMake file of the project. One that cannot be read stops the evaluation.
    pub(super) fn open(&mut self, path: &str) -> Option<&'f File> {
        if !self.is_readable(path) {
            return None;
        }
        match self.files.read(path) {
            Ok(file) => Some(file),
            Err(ReadError::Missing) => None,
            Err(error) => {
                self.refuse(format!("cannot read `{}`: {error}", paths::relative(path, &self.model.boundary)));
                None
            }
        }
    }

    /// Runs a file in the current scope and frame.
    pub(super) fn run_file(&mut self, file: &'f File) {
        self.model.reached.insert(file.id);
        let script = match file.script() {
            Ok(script) => script,
            Err(error) if error.is_limit => {
                self.budget.is_spent = true;
                return self.model.troubles.push(Trouble::Refused { span: error.span, message: error.message.clone() });
            }
            Err(error) => {
                self.model.troubles.push(Trouble::Syntax(error.clone(), self.cond));
                return self.mark_unread(UnreadKind::Include);
            }
        };
        let names = ["CMAKE_CURRENT_LIST_FILE", "CMAKE_CURRENT_LIST_DIR"].map(SmolStr::new_static);
        let outer = names.each_ref().map(|name| self.saved(name));
        for (name, path) in names.iter().zip([&file.path, paths::parent(&file.path)]) {
            self.restore(name, Binding::of(Value::derived(path, Span::NOWHERE)));
        }
        self.run_block(Site { file: file.id, index: 0 }, script.commands.len() as u32);
        names.iter().zip(outer).for_each(|(name, binding)| self.restore(name, binding));
    }
}
