//! Puts a setting ahead of the command that reads it.

use crate::finding::{Editor, Fix, FixKind};
use crate::model::{Model, Step, Target};
use crate::syntax::{Command, Site, references};

/// The command or block that holds `site` and follows `anchor` in the same body.
fn statement_after(model: &Model, site: Site, anchor: Site) -> Option<Site> {
    let script = model.files.script_of(site);
    let level = model.files.command(anchor).parent;
    let outward = std::iter::once(site.index).chain(script.enclosing(site.index));
    let index = outward.into_iter().find(|&index| script.command(index).parent == level)?;
    Some(site.with_index(script.statement_start(index))).filter(|start| site.file == anchor.file && *start > anchor)
}

fn commands<'a>(model: &'a Model, first: Site, last: u32) -> &'a [Command] {
    &model.files.script_of(first).commands[first.index as usize..=last as usize]
}

/// Whether a statement does nothing but set `variable`, and depends on no other, so that it means the same earlier.
fn is_self_contained(model: &Model, statement: Site, variable: &str) -> bool {
    let last = model.files.script_of(statement).statement_end(statement.index);
    commands(model, statement, last).iter().all(|command| {
        let mut texts = command.arguments.iter().map(|argument| model.files.text(argument.content));
        let refers_to_no_other =
            texts.clone().all(|text| references(text).into_iter().all(|(_, name)| &text[name] == variable));
        let is_own_test = |text: &str| {
            matches!(text, "NOT" | "DEFINED" | "AND" | "OR" | "STREQUAL" | "(" | ")" | "")
                || text.contains(variable)
                || text.contains("ENV{")
        };
        refers_to_no_other
            && match command.name.as_str() {
                "if" | "elseif" => texts.all(is_own_test),
                "set" => texts.next() == Some(variable),
                "list" | "string" => texts.next() == Some("APPEND") && texts.next() == Some(variable),
                name => matches!(name, "else" | "endif" | "message"),
            }
    })
}

/// Moves the statement that sets `variable` at `site` above `anchor`. `None` if that could change its meaning.
fn move_before(model: &Model, editor: &mut Editor, site: Site, variable: &str, anchor: Site) -> Option<()> {
    let statement = statement_after(model, site, anchor).filter(|&it| is_self_contained(model, it, variable))?;
    let overtaken = commands(model, anchor, statement.index - 1);
    // A minimum that comes later would leave the moved code with no policy version.
    let is_in_the_way =
        |it: &Command| it.name == "cmake_minimum_required" || model.files.text(it.span).contains(variable);
    (!overtaken.iter().any(is_in_the_way)).then(|| editor.move_before(statement, anchor))
}

/// Moves the write at `step` above the command that makes `target`, or that leads to its making.
pub fn set_before_target(model: &Model, step: Step, variable: &str, target: &Target) -> Option<Fix> {
    let maker = model.stack(target.step).find(|outer| outer.frame == step.frame)?;
    let mut editor = Editor::new(model.files);
    move_before(model, &mut editor, step.site, variable, maker.site)?;
    editor.into_fix(FixKind::Unsafe, "set it before the target is made")
}

/// Makes the write to `variable` at `site` come before CUDA is enabled, by moving the one or the other.
pub fn set_before_enabling(
    model: &Model,
    mut editor: Editor,
    site: Site,
    variable: &str,
    enabling: Step,
) -> Option<Fix> {
    move_before(model, &mut editor, site, variable, enabling.site)
        .or_else(|| enable_after(model, &mut editor, site, variable, enabling.site))?;
    editor.into_fix(FixKind::Unsafe, "set it before CUDA is enabled")
}

fn enable_after(model: &Model, editor: &mut Editor, site: Site, variable: &str, enabling: Site) -> Option<()> {
    let files = model.files;
    let statement = statement_after(model, site, enabling)?;
    let last = statement.with_index(files.script_of(site).statement_end(statement.index));
    let works_without_cuda = |command: &Command| {
        let is_plain = matches!(
            command.name.as_str(),
            "set" | "list" | "string" | "option" | "message" | "if" | "elseif" | "else" | "endif" | "find_program"
        );
        is_plain && !files.text(command.span).replace(variable, "").replace("CUDAARCHS", "").contains("CMAKE_CUDA_")
    };
    if !commands(model, enabling.with_index(enabling.index + 1), last.index).iter().all(works_without_cuda) {
        return None;
    }
    let command = files.command(enabling);
    let is_language = |text: &str| matches!(text, "C" | "CXX" | "CUDA" | "Fortran" | "ASM" | "HIP");
    let arguments = &command.arguments[usize::from(command.name == "project")..];
    let cuda = arguments.iter().find(|argument| files.text(argument.content) == "CUDA")?.span;
    let is_alone = arguments.iter().filter(|argument| is_language(files.text(argument.content))).count() == 1;
    // A project() that names no language would enable C and C++.
    if is_alone && command.name == "project" {
        editor.replace(cuda, "NONE");
    } else {
        editor.remove_text(cuda);
    }
    editor.insert_after(last, "enable_language(CUDA)");
    Some(())
}
