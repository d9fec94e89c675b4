//! Changes some targets, and leaves alone the others that the same function or loop makes.
//!
//! Each function returns `None` where it cannot.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::{Editor, argument};
use crate::model::{CompileId, Cond, FrameKind, Model, Property, SEPARABLE, Step, Target, is_false_constant};
use crate::syntax::Site;

/// The statement in the directory's own file that leads to `step`, runs once, and does wherever `target` is made.
/// Also when it runs.
fn statement_for(model: &Model, step: Step, target: &Target) -> Option<(Site, Cond)> {
    let outer = model.stack(step).find(|outer| model.frame(outer.frame).kind == FrameKind::Directory)?;
    let script = model.files.script_of(outer.site);
    let blocks = script.enclosing(outer.site.index).map(|clause| script.statement_start(clause));
    let statements: Vec<u32> = std::iter::once(outer.site.index).chain(blocks).collect();
    let is_loop = |&index: &u32| matches!(script.command(index).name.as_str(), "foreach" | "while");
    statements[statements.iter().rposition(is_loop).unwrap_or(0)..].iter().find_map(|&index| {
        let run = model.runs(outer.site.with_index(index)).iter().find(|run| run.frame == outer.frame)?;
        model.entails(target.cond(), run.cond).then(|| (outer.site.with_index(script.statement_end(index)), run.cond))
    })
}

/// Writes `command(name)` where it runs after `step`, for this one target.
fn after_step(
    model: &Model,
    editor: &mut Editor,
    step: Step,
    target: &Target,
    command: impl Fn(&str) -> String,
) -> Option<()> {
    let (end, cond) = statement_for(model, step, target).filter(|_| !target.name.contains('$'))?;
    let name = argument(&target.name);
    let is_surely_made = model.entails(cond, target.cond());
    let code =
        if is_surely_made { command(&name) } else { format!("if(TARGET {name})\n  {}\nendif()", command(&name)) };
    editor.insert_after(end, code);
    Some(())
}

/// Writes `command(name)` where it runs as soon as each of the targets is made.
pub fn after_targets(
    model: &Model,
    editor: &mut Editor,
    targets: &[&Target],
    command: impl Fn(&str) -> String,
) -> Option<()> {
    let wanted: FxHashSet<u32> = targets.iter().map(|target| target.step.order).collect();
    let mut makes_no_other = FxHashMap::default();
    for target in targets {
        let site = target.step.site;
        let is_exclusive = || model.runs(site).iter().all(|run| wanted.contains(&run.order));
        match model.name_of_target_at(site).filter(|_| *makes_no_other.entry(site).or_insert_with(is_exclusive)) {
            Some(name) => editor.insert_after(site, command(&name)),
            None => after_step(model, editor, target.step, target, &command)?,
        }
    }
    Some(())
}

/// Turns a property on or off, whatever the project has set it to.
pub fn set_property(model: &Model, editor: &mut Editor, targets: &[&Target], name: &str, is_on: bool) -> Option<()> {
    let value = if is_on { "ON" } else { "OFF" };
    let command = |target: &str| format!("set_target_properties({target} PROPERTIES {name} {value})");
    let mut unset = Vec::new();
    for &target in targets {
        let contrary = |property: &&Property| {
            let may_be_empty = |step: &Step| !model.entails(step.cond, property.value.presence(&model.logic));
            let is_contrary = property.value.pieces.iter().any(|it| is_false_constant(&it.text) == is_on);
            property.steps.iter().any(|step| is_contrary || may_be_empty(step))
        };
        let Some(property) = target.properties.get(name).filter(contrary) else {
            unset.push(target);
            continue;
        };
        let last = *property.steps.last()?;
        let written = property.value.origin();
        let shares = |other: &&Target| other.property(name).is_some_and(|value| value.origin() == written);
        let is_theirs_alone = property.value.pieces.len() == 1
            && model.files.site_at(written) == Some(last.site)
            && model.targets.iter().filter(shares).all(|other| targets.iter().any(|it| it.id == other.id));
        if is_theirs_alone {
            editor.replace(written, value);
        } else {
            after_step(model, editor, last, target, command)?;
        }
    }
    after_targets(model, editor, &unset, command)
}

/// Has the targets' CUDA sources compiled for a device link, by the language or by FindCUDA.
pub fn make_separable(model: &Model, editor: &mut Editor, targets: &[&Target]) -> Option<()> {
    let native: Vec<&Target> = targets.iter().copied().filter(|target| target.is_native()).collect();
    set_property(model, editor, &native, SEPARABLE, true)?;
    let legacy = || targets.iter().filter(|target| !target.compiles().is_empty());
    let steps: Vec<Step> = legacy().map(|target| target.step).collect();
    for target in legacy() {
        // Only `cuda_add_*` runs a device link, and the variable must get back the value that it had.
        let compile = model.compile(target.legacy.filter(|&id| target.compiles() == [id])?);
        let site = call_for(model, compile.step, &steps).filter(|_| compile.separable.is_false())?;
        editor.insert_before(site, format!("set({SEPARABLE} ON)"));
        let is_later =
            |other: &Step| other.order > compile.step.order && model.is_within(other.directory, target.directory());
        if model.compiles.iter().any(|other| is_later(&other.step) && !steps.contains(&other.step)) {
            editor.insert_after(site, format!("set({SEPARABLE} OFF)"));
        }
    }
    Some(())
}

/// A command that leads to the FindCUDA call at `step`, and to none that is not `wanted`.
fn call_for(model: &Model, step: Step, wanted: &[Step]) -> Option<Site> {
    let others = || model.compiles.iter().map(|compile| compile.step).filter(|other| !wanted.contains(other));
    let is_exclusive = |site: &Site| !others().any(|other| model.stack(other).any(|outer| outer.site == *site));
    model.stack(step).take_while(|outer| outer.directory == step.directory).map(|outer| outer.site).find(is_exclusive)
}

/// Adds to the `OPTIONS` of a FindCUDA call, for every run of it.
pub fn add_nvcc_option(model: &Model, editor: &mut Editor, id: CompileId, option: &str) -> Option<()> {
    let compile = model.compile(id);
    let arguments = &model.files.command(compile.step.site).arguments;
    let runs = || model.compiles.iter().filter(|other| other.step.site == compile.step.site);
    match arguments.iter().find(|argument| model.files.text(argument.content) == "OPTIONS") {
        Some(keyword) => editor.replace(keyword.span.at_end(), format!(" {option}")),
        // After a keyword such as `DEBUG`, which may come in a variable, it would hold for that build type only.
        None if runs().any(|run| run.options.per_build_type.iter().any(|it| !it.is_empty())) => return None,
        None => editor.append_arguments(compile.step.site, &format!("OPTIONS {option}")),
    }
    Some(())
}
