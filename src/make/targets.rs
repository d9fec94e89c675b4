//! Turns rules into the model's targets: a program with the sources behind its objects, or a lone call of nvcc.

use rustc_hash::{FxHashMap, FxHashSet};

use super::commands::{Action, Command};
use super::parser::{Makefile, Rule};
use super::variables::{Automatic, derived_word, stem, with_stem};
use crate::cuda::SourceKind;
use crate::files::paths;
use crate::model::*;
use crate::syntax::{Site, Span};

/// How many pattern rules are tried for an object.
const MAX_PATTERNS: usize = 64;

struct Builder<'a, 'f> {
    model: &'a mut Model<'f>,
    makefile: &'a Makefile<'a>,
    /// The places among the rules of those that name each target.
    rules_for: FxHashMap<&'a str, Vec<usize>>,
    patterns: Vec<usize>,
    /// The rules whose recipes are in the model.
    used: FxHashSet<usize>,
}

pub fn fill(model: &mut Model, makefile: &Makefile) {
    model.directories.push(Directory::new(model.root.clone(), model.root.clone(), None, model.machine.build_types));
    model.frames.push(Frame { kind: FrameKind::Directory, caller: None });
    let mut rules_for: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, rule) in makefile.rules.iter().enumerate() {
        rule.targets.iter().for_each(|target| rules_for.entry(&target.text).or_default().push(index));
    }
    let is_pattern = |&index: &usize| makefile.rules[index].targets.iter().any(|target| target.text.contains('%'));
    let patterns = (0..makefile.rules.len()).filter(is_pattern).take(MAX_PATTERNS).collect();
    let mut builder = Builder { model, makefile, rules_for, patterns, used: FxHashSet::default() };
    let by_default = builder.default_goals();
    // Programs go first, since they take in the rules of their objects.
    for wants_programs in [true, false] {
        for (index, rule) in makefile.rules.iter().enumerate().filter(|(_, rule)| !rule.is_computed) {
            let Some(name) = rule.targets.first().filter(|_| !builder.used.contains(&index)) else { continue };
            for command in builder.commands(rule, name, &builder.prerequisites(&name.text)) {
                let is_program = command.action == Action::LinkProgram;
                if if wants_programs { is_program } else { command.is_nvcc } {
                    let is_default = by_default.contains(name.text.as_str()) || name.text.contains('%');
                    builder.add_target(index, name, &command, is_default);
                }
            }
        }
    }
}

impl<'a> Builder<'a, '_> {
    fn rules(&self, name: &str) -> impl Iterator<Item = (usize, &'a Rule)> {
        self.rules_for.get(name).into_iter().flatten().map(|&index| (index, &self.makefile.rules[index]))
    }

    /// What a plain `make` builds: the first target, and all that it needs.
    fn default_goals(&self) -> FxHashSet<&'a str> {
        let mut names = self.makefile.rules.iter().flat_map(|rule| &rule.targets).map(|target| target.text.as_str());
        let mut pending =
            Vec::from_iter(names.find(|name| !name.contains('%') && (!name.starts_with('.') || name.contains('/'))));
        let mut reached: FxHashSet<&str> = pending.iter().copied().collect();
        let mut followed = FxHashSet::default();
        while let Some(name) = pending.pop() {
            let needed =
                self.rules(name).filter(|(index, _)| followed.insert(*index)).flat_map(|(_, rule)| &rule.prerequisites);
            pending.extend(needed.map(|word| word.text.as_str()).filter(|name| reached.insert(name)));
        }
        reached
    }

    /// Those of the rule with the recipe come first.
    fn prerequisites(&self, name: &str) -> Vec<Word> {
        let (with_recipe, others): (Vec<_>, Vec<_>) = self.rules(name).partition(|(_, rule)| !rule.recipe.is_empty());
        let mut words = Vec::new();
        for (_, rule) in with_recipe.into_iter().take(1).chain(others.into_iter().take(MAX_PATTERNS)) {
            let unknown = Value::unknown("...", rule.span, Unknown::Other).into_word(Cond::TRUE);
            words.extend(if rule.is_computed { vec![unknown] } else { rule.prerequisites.clone() });
        }
        words
    }

    fn commands(&self, rule: &Rule, target: &Word, prerequisites: &[Word]) -> Vec<Command> {
        let (logic, automatic) = (&self.model.logic, Automatic { target: Some(target), prerequisites });
        let lines = rule.recipe.iter().map(|line| self.makefile.variables.expand(logic, line.clone(), &automatic));
        lines.filter_map(|line| Command::parse(logic, &line)).collect()
    }

    fn add_target(&mut self, index: usize, name: &Word, command: &Command, is_default: bool) {
        let id = TargetId(self.model.targets.len());
        let cond = if is_default {
            Cond::TRUE
        } else {
            self.model.logic.atom(AtomKind::Choice, name.text.clone(), "is the goal")
        };
        let site = Site { file: self.makefile.file.id, index: index as u32 };
        let step = Step { site, cond, directory: DirectoryId(0), frame: FrameId(0), order: id.0 as u32 };
        let is_program = command.action == Action::LinkProgram && !name.text.contains('%');
        let mut target = Target::new(
            id,
            name.text.clone(),
            if is_program { TargetKind::Executable } else { TargetKind::Objects },
            step,
        );
        let rule = &self.makefile.rules[index];
        let listed: FxHashMap<&str, &Word> = rule.prerequisites.iter().map(|word| (word.text.as_str(), word)).collect();
        let compile = self.add_command(&mut target, command);
        for input in &command.inputs {
            let argument = listed.get(input.text.as_str()).unwrap_or(&input).origin();
            if !is_program || !input.text.ends_with(".o") || self.add_object(&mut target, input, argument).is_none() {
                self.add_source(&mut target, input, entry(input, step, argument), compile);
            }
        }
        self.used.insert(index);
        self.model.targets.push(target);
        self.model.recipes.get_or_insert_default().push(rule.span);
    }

    /// Adds what the object is compiled from. `None` if we cannot tell.
    fn add_object(&mut self, program: &mut Target, object: &Word, listed: Span) -> Option<()> {
        let explicit = self.rules(&object.text).find(|(_, rule)| !rule.recipe.is_empty());
        // A rule of the object's own says nothing on how another object would be made.
        let argument = if explicit.is_some() { Span::NOWHERE } else { listed };
        let by_pattern = || self.patterns.iter().find_map(|&index| self.apply_pattern(index, object));
        let Some((index, prerequisites)) =
            explicit.map(|(index, _)| (index, self.prerequisites(&object.text))).or_else(by_pattern)
        else {
            // Make knows by itself how to compile C and C++.
            let sources =
                ["%.c", "%.cc", "%.cpp"].into_iter().filter_map(|it| Some(with_stem(it, &stem("%.o", object)?)));
            let source = sources.into_iter().find(|source| self.exists(source))?;
            self.add_source(program, &source, entry(object, program.step, Span::NOWHERE), None);
            return Some(());
        };
        let rule = Some(&self.makefile.rules[index]).filter(|rule| !rule.is_computed)?;
        let [command] = self.commands(rule, object, &prerequisites).try_into().ok()?;
        let compile = self.add_command(program, &command);
        self.used.insert(index);
        for input in command.inputs.iter().filter(|_| command.action == Action::Compile) {
            self.add_source(program, input, entry(object, program.step, argument), compile);
        }
        matches!(command.action, Action::Compile | Action::DeviceLink).then_some(())
    }

    fn apply_pattern(&self, index: usize, object: &Word) -> Option<(usize, Vec<Word>)> {
        let rule = Some(&self.makefile.rules[index]).filter(|rule| !rule.recipe.is_empty())?;
        let stem = rule.targets.iter().find_map(|pattern| stem(&pattern.text, object))?;
        let prerequisites: Vec<Word> =
            rule.prerequisites.iter().take(1).map(|pattern| with_stem(&pattern.text, &stem)).collect();
        self.exists(prerequisites.first()?).then_some((index, prerequisites))
    }

    fn exists(&self, file: &Word) -> bool {
        self.model.files.is_file(&paths::join(&self.model.root, &file.text))
    }

    /// Gives the target the command's include folders and libraries, and records the flags of a call of nvcc.
    fn add_command(&mut self, target: &mut Target, command: &Command) -> Option<CompileId> {
        let (logic, step) = (&self.model.logic, target.step);
        for (name, setting) in [("I", Setting::Includes), ("l", Setting::Links)] {
            let entries =
                command.values_of(name).map(|flag| entry(&derived_word(flag.value.clone()), step, flag.origin()));
            target.settings.get_mut(setting).extend(entries);
        }
        let words = command.flags.iter().flat_map(|flag| &flag.words);
        let flags = Value::list(logic, words.map(|word| Item { value: word.value.clone(), cond: Cond::TRUE }));
        self.model.compiles.extend(command.is_nvcc.then(|| LegacyCompile::of_recipe(step, flags)));
        command.is_nvcc.then(|| CompileId(self.model.compiles.len() as u32 - 1))
    }

    fn add_source(&mut self, target: &mut Target, file: &Word, entry: Entry, compile: Option<CompileId>) {
        let path =
            file.known().filter(|name| !name.contains(['*', '?', '%'])).map(|name| paths::join(&self.model.root, name));
        let is_cuda =
            compile.is_some() && SourceKind::of(&file.text).map_or(path.is_none(), |kind| kind == SourceKind::Cuda);
        let as_cuda = if is_cuda { target.cond() } else { Cond::FALSE };
        target.sources.push(Source { path, entry, compile: compile.filter(|_| is_cuda), as_cuda });
    }
}

/// `word` is what the link names, and `argument` the same name among the rule's prerequisites.
fn entry(word: &Word, step: Step, argument: Span) -> Entry {
    Entry { word: Word { cond: step.cond, ..word.clone() }, step, argument, is_own: true, is_passed_on: false }
}
