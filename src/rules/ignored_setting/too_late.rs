//! Settings that are made after they were read, or that a function's end takes back.

use super::ignored;
use crate::catalog::CMAKE;
use crate::finding::{Editor, Finding};
use crate::model::{Flow, Model, Package, Piece, PieceKind, Step, Target, Write, WriteKind};
use crate::rules::repair::{set_before_enabling, set_before_target};

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    let flow = Flow::new(model);
    for write in &model.writes {
        let name = write.name.as_str();
        let is_default = |property: &str| property != "CUDA_ARCHITECTURES" && CMAKE.cuda_properties.contains(property);
        findings.extend(match name {
            "CMAKE_CUDA_COMPILER" | "CMAKE_CUDA_HOST_COMPILER" | "CMAKE_CUDA_FLAGS_INIT" => {
                after_enabling(model, &flow, write)
            }
            "CUDA_USE_STATIC_CUDA_RUNTIME" => after_search(model, &flow, write),
            "CUDA_SEPARABLE_COMPILATION" => after_targets(model, &flow, write, |target| !target.is_native()),
            _ if name.starts_with("CUDA_NVCC_FLAGS") => after_targets(model, &flow, write, |it| !it.is_native()),
            _ if name.starts_with("CMAKE_CUDA_FLAGS") => lost_in_function(model, &flow, write),
            _ if name.strip_prefix("CMAKE_").is_some_and(is_default) => {
                after_targets(model, &flow, write, Target::is_native)
            }
            _ => None,
        });
    }
}

fn late(model: &Model, write: &Write, reader: Step, event: &str) -> Option<Finding> {
    let message = format!("`{}` has no effect once {event}", write.name);
    let finding = ignored(model, write.step, message, format!("set it before {event}"))?;
    Some(finding.label(model.files.command(reader.site).span, "it is read here"))
}

fn after_enabling(model: &Model, flow: &Flow, write: &Write) -> Option<Finding> {
    let &enabling = model.enablings.iter().find(|&&enabling| model.precedes(enabling, write.step))?;
    let was_set_in_time = model.writes_to(&write.name).any(|earlier| earlier.step.order < enabling.order);
    let is_passed_on = flow.users(&write.name).any(|user| model.files.command(user).name != "if");
    if was_set_in_time || is_passed_on {
        return None;
    }
    let mut finding = late(model, write, enabling, "CUDA is enabled")?;
    // It still replaces the compiler in the commands of the build, but not what CMake has learnt about it.
    if write.name == "CMAKE_CUDA_COMPILER" && write.kind != WriteKind::CacheDefault {
        finding.message = format!("`{}` is set when CMake has already chosen and examined a compiler", write.name);
    }
    Some(finding.fix(set_before_enabling(model, Editor::new(model.files), write.step.site, &write.name, enabling)))
}

fn after_search(model: &Model, flow: &Flow, write: &Write) -> Option<Finding> {
    let search = model.searches_for(Package::FindCuda).last().filter(|it| model.precedes(it.step, write.step))?;
    // In the cache, it takes effect from the second run on.
    let asks_for_change = write.kind == WriteKind::Replace && model.is_on(&write.value) != search.static_runtime;
    (asks_for_change && flow.users(&write.name).next().is_none())
        .then(|| late(model, write, search.step, "FindCUDA is loaded"))?
}

/// `reads` tells the targets that copy the variable when they are made.
fn after_targets(model: &Model, flow: &Flow, write: &Write, reads: fn(&Target) -> bool) -> Option<Finding> {
    let step = write.step;
    let is_read_later = model.compiles.last().is_some_and(|compile| compile.step.order > step.order)
        || model.unread.last().is_some_and(|unread| unread.step.order > step.order);
    if is_read_later {
        return None;
    }
    let is_new = |piece: &Piece| {
        let mut earlier = model.writes_to(&write.name).filter(|it| it.step.order < step.order);
        let is_written = piece.kind == PieceKind::Literal || model.files.command(step.site).span.contains(piece.origin);
        is_written && earlier.all(|it| it.value.pieces.iter().all(|old| old.origin != piece.origin))
    };
    // Turning a setting off, or restoring it, after a target is how it is kept to that target.
    let says_something_new = write.value.pieces.iter().any(is_new) && !model.is_on(&write.value).is_false();
    let is_plain = matches!(write.kind, WriteKind::Replace | WriteKind::Append);
    if !is_plain || !says_something_new || model.serves_later_target(write, reads) {
        return None;
    }
    let mut earlier = model.cuda_targets().filter(|target| {
        reads(target) && target.directory() == step.directory && model.logic.overlap(target.cond(), step.cond)
    });
    let target = earlier.next().filter(|target| target.step.order < step.order)?;
    let has_it_anyway = write.name.strip_prefix("CMAKE_").and_then(|name| target.property(name)).is_some();
    let runs_once =
        model.frames.iter().all(|frame| frame.caller.is_none_or(|it| it.order < step.order || it.frame != step.frame))
            && model.stack(step).count() == model.directory_chain(step.directory).count();
    if has_it_anyway || !runs_once || flow.users(&write.name).next().is_some() {
        return None;
    }
    let fix = set_before_target(model, step, &write.name, target);
    Some(late(model, write, target.step, &format!("`{}` is made", target.name))?.fix(fix))
}

/// CMake reads the flags at the end of the directory.
fn lost_in_function(model: &Model, flow: &Flow, write: &Write) -> Option<Finding> {
    if !matches!(write.kind, WriteKind::Replace | WriteKind::Append) || !model.is_in_function(write.step) {
        return None;
    }
    let (files, site) = (model.files, write.step.site);
    let script = files.script_of(site);
    let function = script.enclosing(site.index).find(|&index| script.command(index).name == "function")?;
    let rest = &script.commands[site.index as usize..script.statement_end(function) as usize];
    let passes_on = rest.iter().any(|command| {
        let is_builtin =
            ["set", "string", "list", "if", "else", "end", "foreach", "message", "target_", "add_lib", "add_exe"];
        !is_builtin.iter().any(|start| command.name.starts_with(start))
            || model.own_commands.contains(&command.name)
            || ["PARENT_SCOPE", "CACHE"].iter().any(|word| files.text(command.span).contains(word))
    });
    let message = format!("this `{}` is lost when the function returns, before CMake reads it", write.name);
    (!passes_on && flow.users(&write.name).next().is_none())
        .then(|| ignored(model, write.step, message, "use `target_compile_options`, or set it with `PARENT_SCOPE`"))?
}
