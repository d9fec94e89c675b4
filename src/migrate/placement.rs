//! Where new code can go so that it means the same.

use super::Plan;
use crate::model::{Cond, FrameKind, Step};
use crate::syntax::{Site, references};

/// Where a setting is finished: after all that adds to it, and before all that reads it.
pub enum Commit {
    /// Right after the language is enabled.
    Setup,
    After(Site),
}

impl Plan<'_> {
    /// The step itself, or the call of the outermost function that it is in. What is set there lasts for the directory.
    pub(super) fn outside_functions(&self, step: Step) -> Step {
        self.model.stack(step).find(|&outer| !self.model.is_in_function(outer)).unwrap_or(step)
    }

    /// Whether the command stands in a macro's own text, where its parameters and `${ARGN}` are replaced.
    pub(super) fn is_in_macro(&self, step: Step) -> bool {
        self.model.frame(step.frame).kind == FrameKind::Macro
    }

    /// The commands that make the targets, and the outputs, which have CUDA sources.
    pub(super) fn reader_steps(&self) -> Vec<Step> {
        let targets = self.makers.iter().filter(|it| it.has_cuda()).flat_map(|it| &it.targets).map(|it| it.step);
        targets.chain(self.compiles.iter().map(|compile| compile.step)).collect()
    }

    /// The one place after the last of `writes` from which a directory's variable reaches every CUDA target.
    pub(super) fn commit_point(&self, writes: &[Step]) -> Option<Commit> {
        let (model, readers) = (self.model, self.reader_steps());
        let last = *writes.iter().max_by_key(|write| write.order)?;
        let is_seen_by_all = |step: Step| {
            readers.iter().all(|reader| step.order < reader.order && model.is_within(reader.directory, step.directory))
        };
        if !is_seen_by_all(last)
            || writes.iter().any(|&it| model.is_in_function(it) || !model.is_within(last.directory, it.directory))
        {
            return None;
        }
        if self.is_before_setup(last) {
            return (self.setup.anchors.len() == 1).then_some(Commit::Setup);
        }
        // Leave the blocks and the included files that not every write and target is in.
        let holds = |outer: &Step, other: &Step| model.stack(*other).find(|it| it.frame == outer.frame);
        let all = || writes.iter().filter(|it| !model.entails(last.cond, it.cond)).chain(&readers);
        let outer = model.stack(last).find(|outer| all().all(|it| model.entails(it.cond, self.entry_cond(*outer))))?;
        let script = self.files.script_of(outer.site);
        let is_left = |&clause: &u32| {
            let command = script.command(clause);
            let is_inside = |it: Step| (clause..command.body_end.unwrap_or(clause)).contains(&it.site.index);
            !command.is_definition() && !readers.iter().all(|reader| holds(&outer, reader).is_some_and(is_inside))
        };
        let index = script.enclosing(outer.site.index).take_while(is_left).last().unwrap_or(outer.site.index);
        let end = script.statement_end(index);
        let comes_later = |reader: &Step| holds(&outer, reader).is_none_or(|it| it.site.index > end);
        let runs_once = model.runs(outer.site.with_index(script.statement_start(index))).len() == 1;
        (outer.directory == last.directory && runs_once && readers.iter().all(comes_later))
            .then_some(Commit::After(outer.site.with_index(end)))
    }

    /// When the file or macro that a step is in starts to run. Never, for a macro, whose body is no place for new code.
    fn entry_cond(&self, step: Step) -> Cond {
        let frame = self.model.frame(step.frame);
        if frame.kind == FrameKind::Macro { false.into() } else { frame.caller.map_or(true.into(), |it| it.cond) }
    }

    pub(super) fn commit(&mut self, point: &Commit, code: String) {
        match point {
            Commit::Setup => self.setup.after_enabling.push(code),
            Commit::After(site) => self.editor.insert_after(*site, code),
        }
    }

    /// `code`, which stands for the command at `site`, as it must be written where the language is enabled: inside
    /// copies of the `if()`s around it. `None` if something that they read is different there.
    pub(super) fn moved_to_setup(&self, site: Site, code: &str) -> Option<String> {
        let (model, script) = (self.model, self.files.script_of(site));
        let ([anchor], [run]) = (&self.setup.anchors[..], model.runs(site)) else { return None };
        let mut moved = code.to_owned();
        let mut names: Vec<&str> = Vec::new();
        let mut outermost = *run;
        for clause in script.enclosing(site.index) {
            if model.entails(anchor.step.cond, outermost.cond) {
                break;
            }
            let start = site.with_index(script.statement_start(clause));
            let test = &self.files.command(start).arguments;
            let text = self.editor.current_text(test.first()?.span.to(test.last()?.span));
            let text = match script.command(clause).name.as_str() {
                _ if text.contains(['\n', '#']) => return None,
                "if" => text,
                "else" if self.files.command(start).body_end == Some(clause) && test.len() == 1 => {
                    format!("NOT {text}")
                }
                "else" if self.files.command(start).body_end == Some(clause) => format!("NOT ({text})"),
                _ => return None,
            };
            names.extend(test.iter().map(|it| self.files.text(it.content).trim_matches(['$', '{', '}'])));
            moved = format!("if({text})\n  {}\nendif()", moved.replace('\n', "\n  "));
            outermost = *model.runs(start).first()?;
        }
        let is_same = names.into_iter().all(|name| !self.may_change(name, outermost, anchor.step))
            && references(code).into_iter().all(|(_, name)| !self.may_change(&code[name], *run, anchor.step));
        let is_in_body = self.is_in_macro(*run) || model.is_in_function(*run);
        (model.entails(anchor.step.cond, outermost.cond) && !is_in_body && is_same).then_some(moved)
    }

    /// Whether a variable may have another value at one step than at the other.
    fn may_change(&self, name: &str, one: Step, other: Step) -> bool {
        let sets_it = |step: &Step| {
            let (command, first) = (self.files.command(step.site), self.files.argument(step.site, 0));
            match command.name.as_str() {
                "if" | "elseif" => false,
                "find_package" => name.to_ascii_uppercase().starts_with(&first.to_ascii_uppercase()),
                _ => command.arguments.iter().any(|it| self.files.text(it.content) == name),
            }
        };
        let between = &self.model.steps[one.order.min(other.order) as usize..one.order.max(other.order) as usize];
        let is_variable = name.starts_with(char::is_alphabetic) && !matches!(name, "NOT" | "AND" | "OR");
        ["CUDA_", "CMAKE_CURRENT_", "ARG"].iter().any(|start| name.starts_with(start))
            || (is_variable && between.iter().any(sets_it))
    }

    /// As `moved_to_setup`, for a command that goes, and takes its comments along.
    pub(super) fn move_to_setup(&mut self, site: Site, code: &str) -> Option<String> {
        self.moved_to_setup(site, code)?;
        let comments = self.editor.take_comments(&[site]);
        self.editor.remove(site);
        Some(comments + &self.moved_to_setup(site, code)?)
    }
}
