//! Blocks, branches and loops.

use smol_str::{SmolStr, format_smolstr};

use super::Evaluator;
use super::expand::{Arg, Settle, has};
use super::limits::MAX_ITERATIONS;
use super::scope::Binding;
use crate::model::{Cond, Item, Separators, Value};
use crate::syntax::{Command, Script, Site};

/// How often a `while()` is followed when we cannot tell whether it goes on.
const UNDECIDED_ROUNDS: usize = 8;

/// A path whose condition has more nodes than this runs under a blurred one.
const MAX_PATH_NODES: usize = 64;

/// Where the paths that have left the innermost loop's body go on.
#[derive(Clone, Copy)]
struct Exits {
    broken: Cond,
    continued: Cond,
}

#[derive(Default)]
pub struct Flow {
    loops: Vec<Exits>,
    /// The exact conditions of the enclosing branches that run under a blurred one.
    before_blurring: Vec<Cond>,
    /// The level of the scope that the running function or directory has opened.
    pub own_level: usize,
    /// How often code has been entered from inside itself, under a narrower condition.
    pub undecided_recursions: usize,
}

/// Parts of the path that run one after the other, and are joined again.
pub struct Branches {
    start: Cond,
    /// The paths that have left by `return()`, `break()` or `continue()`.
    left: Cond,
}

/// The values of a loop's variables in one round.
struct Round {
    cond: Cond,
    values: Vec<Binding>,
}

impl From<Item> for Round {
    fn from(item: Item) -> Round {
        Round { cond: item.cond, values: vec![Binding::of(item.value)] }
    }
}

impl<'f> Evaluator<'_, 'f> {
    /// Runs the commands from `first` up to, but without, the one at `end`.
    pub(super) fn run_block(&mut self, first: Site, end: u32) {
        let script = self.files.script_of(first);
        let mut index = first.index;
        while index < end && !self.cond.is_false() && !self.budget.is_spent {
            let command = self.arrive(first.with_index(index), script);
            match (command.body_end, command.name.as_str()) {
                (None, _) => self.run_command(command),
                (_, "if") => self.run_if(script),
                (Some(end), "foreach") => self.run_foreach(command, end),
                (Some(end), "while") => self.run_while(script, end),
                (Some(end), "block") => self.run_scope_block(command, end),
                (Some(end), _) => self.define(command, end),
            }
            index = script.statement_end(index) + 1;
        }
    }

    fn arrive(&mut self, site: Site, script: &'f Script) -> &'f Command {
        self.site = site;
        self.count_command();
        script.command(site.index)
    }

    fn run_body(&mut self, clause: Site, end: u32) {
        self.run_block(clause.with_index(clause.index + 1), end);
    }

    pub(super) fn branches(&self) -> Branches {
        Branches { start: self.cond, left: Cond::FALSE }
    }

    pub(super) fn branch(&mut self, branches: &mut Branches, cond: Cond, action: impl FnOnce(&mut Self)) {
        if !cond.is_false() {
            let exact = Some(cond).filter(|&cond| !self.logic.is_within([cond], MAX_PATH_NODES));
            let cond = exact.map_or(cond, |exact| self.logic.bounded(exact));
            self.cond = cond;
            self.flow.before_blurring.extend(exact);
            action(self);
            self.flow.before_blurring.pop_if(|_| exact.is_some());
            branches.left = self.logic.or(branches.left, self.logic.and(cond, !self.cond));
        }
    }

    /// `cond`, or a plain truth where the branches that lead here decide it.
    pub(super) fn on_this_path(&self, cond: Cond) -> Cond {
        let paths = self.flow.before_blurring.iter().chain([&self.cond]);
        paths.fold(cond, |cond, &path| self.logic.given(path, cond))
    }

    pub(super) fn join(&mut self, branches: Branches) {
        self.cond = self.logic.and(branches.start, !branches.left);
    }

    fn run_if(&mut self, script: &'f Script) {
        let mut branches = self.branches();
        let (mut clause, mut rest) = (self.site, self.cond);
        while let Some(end) = script.command(clause.index).body_end.filter(|_| !rest.is_false()) {
            self.cond = rest;
            let command = script.command(clause.index);
            if command.name != "if" {
                self.arrive(clause, script);
            }
            let test = if command.name == "else" { Cond::TRUE } else { self.test(&command.arguments) };
            self.branch(&mut branches, self.logic.and(rest, test), |this| this.run_body(clause, end));
            (clause, rest) = (clause.with_index(end), self.logic.and(rest, !test));
        }
        self.join(branches);
    }

    pub(super) fn leave_loop(&mut self, is_break: bool) {
        if let Some(exits) = self.flow.loops.last_mut() {
            let exit = if is_break { &mut exits.broken } else { &mut exits.continued };
            *exit = self.logic.or(*exit, self.cond);
            self.cond = Cond::FALSE;
        }
    }

    /// Runs a loop's body where `cond` holds. Returns the paths that break out of the loop.
    fn run_round(&mut self, head: Site, end: u32, cond: Cond) -> Cond {
        let mut branches = self.branches();
        let mut broken = Cond::FALSE;
        self.branch(&mut branches, self.logic.and(self.cond, cond), |this| {
            this.flow.loops.push(Exits { broken: Cond::FALSE, continued: Cond::FALSE });
            this.run_body(head, end);
            if let Some(exits) = this.flow.loops.pop() {
                this.cond = this.logic.or(this.cond, exits.continued);
                broken = exits.broken;
            }
        });
        self.join(branches);
        broken
    }

    fn run_while(&mut self, script: &'f Script, end: u32) {
        let head = self.site;
        let (mut done, mut undecided) = (Cond::FALSE, 0);
        for round in 0.. {
            let questions = self.facts.questions;
            let test = self.test(&script.command(head.index).arguments);
            let going_on = self.logic.and(self.cond, test);
            // An unknown that each round computes anew looks the same to us, and would pass the test for ever.
            undecided += usize::from(going_on != self.cond || self.facts.questions > questions);
            if going_on.is_false() || undecided > UNDECIDED_ROUNDS || self.budget.is_spent {
                break;
            }
            if round == MAX_ITERATIONS {
                return self.refuse_loop();
            }
            done = self.logic.or(done, self.logic.and(self.cond, !test));
            self.cond = going_on;
            let broken = self.run_round(head, end, Cond::TRUE);
            // A loop that only an undecided `break()` ends would otherwise run to the limit.
            undecided += usize::from(!broken.is_false());
            done = self.logic.or(done, broken);
            self.arrive(head, script);
        }
        self.cond = self.logic.or(self.cond, done);
    }

    fn run_foreach(&mut self, command: &Command, end: u32) {
        let head = self.site;
        let args = self.arguments(&command.arguments);
        let is_range = args.get(1).is_some_and(|arg| arg.word() == "RANGE");
        self.for_each_case(args, Settle::Text(if is_range { 5 } else { 1 }), |this, args| {
            this.site = head;
            let (names, rounds) = this.rounds(args);
            if rounds.len() > MAX_ITERATIONS {
                return this.refuse_loop();
            }
            let saved: Vec<Binding> = names.iter().map(|name| this.saved(name)).collect();
            let mut broken = Cond::FALSE;
            for round in rounds {
                if this.cond.is_false() || this.budget.is_spent {
                    break;
                }
                this.site = head;
                this.count_command();
                names.iter().zip(round.values).for_each(|(name, value)| this.restore(name, value));
                broken = this.logic.or(broken, this.run_round(head, end, round.cond));
            }
            this.cond = this.logic.or(this.cond, broken);
            names.iter().zip(saved).for_each(|(name, binding)| this.restore(name, binding));
        });
    }

    fn rounds(&mut self, mut args: Vec<Arg>) -> (Vec<SmolStr>, Vec<Round>) {
        let name = |arg: &Arg| SmolStr::new(arg.value.render());
        let mut names: Vec<SmolStr> = args.iter().take(1).map(name).collect();
        if let Some(at) = args.windows(2).position(|pair| pair[0].word() == "IN" && pair[1].word() == "ZIP_LISTS") {
            let lists: Vec<Vec<Item>> = args[at + 2..].iter().map(|arg| self.named_list(arg)).collect();
            names = match &args[..at] {
                [one] => (0..lists.len()).map(|index| format_smolstr!("{}_{index}", name(one))).collect(),
                several => several.iter().map(name).collect(),
            };
            return (names, self.zipped(&lists));
        }
        let items = match args.get(1).map(Arg::word) {
            None => Vec::new(),
            Some("RANGE") => self.range(&args[2..]),
            Some("IN") => {
                let (mut items, mut names_lists) = (Vec::new(), false);
                for arg in &args[2..] {
                    match arg.word() {
                        word @ ("LISTS" | "ITEMS") => names_lists = word == "LISTS",
                        _ if names_lists => items.extend(self.named_list(arg)),
                        _ => items.push(arg.item()),
                    }
                }
                items
            }
            _ => args.drain(1..).map(|arg| Item { value: arg.value, cond: arg.cond }).collect(),
        };
        (names, items.into_iter().map(Round::from).collect())
    }

    fn named_list(&mut self, arg: &Arg) -> Vec<Item> {
        let mut items = Vec::new();
        let outer = self.cond;
        self.for_each_name(arg, |this, name| {
            let list = this.read_named(name, arg).value;
            this.count_value(&list);
            let named = this.logic.given(outer, this.cond);
            let narrowed = |item: Item| Item { cond: this.logic.and(named, item.cond), ..item };
            items.extend(this.items_of(&list).into_iter().map(narrowed));
        });
        items
    }

    fn zipped(&self, lists: &[Vec<Item>]) -> Vec<Round> {
        if lists.iter().flatten().any(|item| !item.cond.is_true()) {
            let values = lists.iter().map(|_| Binding::of(self.unknown("ZIP_LISTS"))).collect();
            return vec![Round { cond: Cond::TRUE, values }];
        }
        let round = |index: usize| {
            let value = |list: &Vec<Item>| list.get(index).map_or(Binding::unset(), |it| Binding::of(it.value.clone()));
            Round { cond: Cond::TRUE, values: lists.iter().map(value).collect() }
        };
        (0..lists.iter().map(Vec::len).max().unwrap_or(0)).map(round).collect()
    }

    fn range(&self, bounds: &[Arg]) -> Vec<Item> {
        let item = |value: Value| Item { value, cond: Cond::TRUE };
        let numbers: Option<Vec<i32>> = bounds.iter().map(|arg| arg.known()?.trim().parse().ok()).collect();
        let (start, stop, step) = match numbers.as_deref() {
            Some(&[stop]) => (0, stop, 0),
            Some(&[start, stop]) => (start, stop, 0),
            Some(&[start, stop, step]) => (start, stop, step),
            _ => return vec![item(self.unknown("RANGE"))],
        };
        let step = if step != 0 {
            i64::from(step)
        } else if start > stop {
            -1
        } else {
            1
        };
        let count = ((i64::from(stop) - i64::from(start)) / step + 1).min(MAX_ITERATIONS as i64 + 1);
        (0..count).map(|index| item(self.text(format_smolstr!("{}", i64::from(start) + index * step)))).collect()
    }

    fn run_scope_block(&mut self, command: &Command, end: u32) {
        let (head, entry) = (self.site, self.cond);
        let args = self.arguments(&command.arguments);
        let scopes = |kind| !has(&args, "SCOPE_FOR") || has(&args, kind);
        let policies = scopes("POLICIES").then(|| self.policies.current.clone());
        if scopes("VARIABLES") {
            self.scopes.push(entry);
        }
        self.run_body(head, end);
        if scopes("VARIABLES") {
            let left = std::mem::replace(&mut self.cond, entry);
            for arg in args.iter().skip_while(|arg| arg.word() != "PROPAGATE").skip(1) {
                self.for_each_name(arg, |this, name| this.assign_in_parent(name, this.saved(name)));
            }
            self.scopes.pop();
            self.cond = left;
        }
        if let Some(policies) = policies {
            self.policies.current = policies;
        }
    }

    pub(super) fn run_return(&mut self, args: &[Arg]) {
        let propagated = args.iter().skip(1).flat_map(|arg| arg.value.words(self.logic, Separators::List, arg.cond));
        for name in propagated.collect::<Vec<_>>() {
            let binding = self.saved(&name.text);
            for level in self.flow.own_level.saturating_sub(1)..self.scopes.level() {
                self.bind_at(level, &name.text, binding.clone());
            }
        }
        self.cond = Cond::FALSE;
    }
}
