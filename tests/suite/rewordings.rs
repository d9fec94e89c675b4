//! Every case of every rule, said in other ways: through functions, through variables and in exclusive branches.
//! What must fire still does, as severely, and a near miss stays one.

use cmake_cuda_lint::catalog::Severity;
use cmake_cuda_lint::files::Files;
use cmake_cuda_lint::syntax::{Command, Quoting};

use crate::harness::*;
use crate::rules::{self, Case};

const TOP: &str = "CMakeLists.txt";

/// Rewrites each command of a file that `reword` gives new text for. It gets the command's number and its text.
fn reworded(text: &str, reword: impl Fn(u32, &Command, &Files) -> Option<String>) -> String {
    let files = Files::default();
    let (mut result, mut done) = (String::new(), 0);
    for (site, command) in files.draft(TOP, text.into()).commands() {
        if let Some(code) = reword(site.index, command, &files) {
            result.extend([&text[done..command.span.start as usize], &code]);
            done = command.span.end as usize;
        }
    }
    result + &text[done..]
}

/// Whether a command means the same in a function of its own: it acts on targets or the directory, and sets no variable.
fn is_scope_free(command: &Command, files: &Files) -> bool {
    let starts = ["add_", "target_", "set_target_", "set_source_", "cuda_add_", "include_directories", "link_"];
    starts.iter().any(|start| command.name.starts_with(start))
        && command.name != "add_subdirectory"
        && !files.get(command.span.file).defines(&command.name)
        && !files.text(command.span).contains("${ARG")
}

fn through_functions(text: &str) -> String {
    reworded(text, |number, command, files| {
        let code = files.text(command.span);
        let file = files.get(command.span.file);
        let is_in_definition = file
            .script()
            .ok()?
            .enclosing(number)
            .any(|it| file.script().is_ok_and(|script| script.command(it).is_definition()));
        (is_scope_free(command, files) && !is_in_definition)
            .then(|| format!("function(step_{number})\n{code}\nendfunction()\nstep_{number}()"))
    })
}

fn through_variables(text: &str) -> String {
    reworded(text, |number, command, files| {
        let (first, values) = command.arguments.split_first()?;
        let is_keyword = |text: &str| text.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
        let (mut settings, mut arguments) = (String::new(), files.text(first.span).to_owned());
        for (place, value) in values.iter().enumerate() {
            let (text, name) = (files.text(value.span), format!("value_{number}_{place}"));
            if is_keyword(text) || text.contains(['$', '\\']) || value.quoting == Quoting::Bracket {
                arguments += &format!(" {text}");
            } else {
                let quote = if value.quoting == Quoting::Quoted { "\"" } else { "" };
                settings += &format!("set({name} {text})\n");
                arguments += &format!(" {quote}${{{name}}}{quote}");
            }
        }
        (is_scope_free(command, files) || command.name == "set")
            .then(|| format!("{settings}{}({arguments})", command.name))
    })
}

/// All that follows `project()` stands in both branches of a test that cannot be decided.
fn in_exclusive_branches(text: &str) -> String {
    let files = Files::default();
    let mut commands = files.draft(TOP, text.into()).commands().map(|(_, command)| command);
    let Some(project) = commands.find(|it| it.name == "project" && it.parent.is_none()) else { return text.to_owned() };
    let (head, body) = text.split_at(project.span.end as usize);
    format!("{head}\nif(CMAKE_SYSTEM_PROCESSOR MATCHES arm){body}\nelse(){body}\nendif()\n")
}

fn keeps_its_verdict(case: &Case, reword: fn(&str) -> String) -> Outcome {
    let worst = |tree: &Tree| -> Outcome<Option<Severity>> {
        Ok(case.own_findings(&case.sandbox(tree))?.iter().map(|finding| finding.severity).max())
    };
    let mut other = case.tree.clone();
    other.entry(TOP.to_owned()).and_modify(|text| *text = reword(text));
    let (before, after) = (worst(&case.tree)?, worst(&other)?);
    ensure(before == after, || format!("{before:?} became {after:?} in\n{}", other[TOP]))
}

#[test]
fn functions_change_no_verdict() {
    check_all(&rules::cases(), |case| keeps_its_verdict(case, through_functions));
}

#[test]
fn variables_change_no_verdict() {
    check_all(&rules::cases(), |case| keeps_its_verdict(case, through_variables));
}

#[test]
fn exclusive_branches_change_no_verdict() {
    check_all(&rules::cases(), |case| keeps_its_verdict(case, in_exclusive_branches));
}
