//! Reads an edited Makefile beside the one on disk.

use super::commands::Command;
use super::variables::Automatic;
use super::{filled, parser};
use crate::files::File;
use crate::model::{Logic, Model};

/// They do to each file of a longer list what they did to each of the shorter.
const TAKE_ANY_LIST: [&str; 3] = ["rm", "${RM}", "echo"];

/// The model that the draft gives. `None` if the edit reaches anything whose effect a model does not show.
pub fn evaluate_draft<'f>(original: &Model<'f>, before: &File, draft: &File) -> Option<Model<'f>> {
    let model = Model::new(original.files, &original.root, &original.boundary, None);
    (unfollowed(before, &model.logic)? == unfollowed(draft, &model.logic)?).then(|| filled(model, Some(draft)))
}

/// The text of functions, tests and other programs' command lines, with the variables in it replaced.
fn unfollowed(file: &File, logic: &Logic) -> Option<Vec<String>> {
    let parser::Makefile { variables, rules, unfollowed, .. } = parser::parse(file, logic)?;
    for range in unfollowed {
        variables.pass_over(&variables.expand(logic, range, &Automatic::default()));
    }
    for rule in &rules {
        let automatic = Automatic { target: rule.targets.first(), prerequisites: &rule.prerequisites };
        for line in rule.recipe.iter().map(|line| variables.expand(logic, line.clone(), &automatic)) {
            let text = line.render();
            let program = text.trim_start_matches(['@', '-', ' ']).split(' ').next().unwrap_or_default();
            let is_judged = !rule.is_computed && Command::parse(logic, &line).is_some();
            if !is_judged && (!TAKE_ANY_LIST.contains(&program) || text.contains(Command::OPERATORS)) {
                variables.pass_over(&line);
            }
        }
    }
    variables.into_unfollowed()
}
