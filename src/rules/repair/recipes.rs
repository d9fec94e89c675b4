//! Adds a source to a program of a Makefile.

use crate::files::paths;
use crate::finding::{Editor, Fix, edited};
use crate::make;
use crate::model::{Model, Source, Target};
use crate::syntax::Span;

/// Each target may have a fix, and each fix is tried on the whole file. This bounds the bytes of all trials.
const MAX_TRIAL_BYTES: usize = 4 << 20;

/// Names the file, or its object, after another `.cu` file of the program, in the recipe and among the prerequisites.
pub fn add_to_recipe(model: &Model, editor: &mut Editor, program: &Target, path: &str) -> Option<()> {
    let is_nearby = |source: &&Source| source.path.as_deref().map(paths::parent) == Some(paths::parent(path));
    let siblings = || program.cuda_sources().filter(|source| source.entry.argument.is_somewhere());
    let sibling = siblings().filter(is_nearby).last().or_else(|| siblings().last())?;
    let relative = paths::relative(path, &model.root);
    if !relative.chars().all(|it| it.is_alphanumeric() || "_-+./".contains(it)) {
        return None;
    }
    let (old, new) = (paths::stem(sibling.name()), paths::stem(path));
    let mut pieces = sibling.entry.word.value.pieces.iter().rev();
    for inside in [pieces.find(|piece| piece.text.contains(old))?.origin, sibling.entry.argument] {
        let word = word_around(model, inside)?;
        let addition = match model.files.text(word).rsplit_once(old) {
            Some((before, after)) if is_nearby(&sibling) => [before, new, after].concat(),
            Some((_, ".cu")) if sibling.entry.word.text.ends_with(".cu") && word == inside => relative.clone(),
            _ => return None,
        };
        editor.replace(word.at_end(), format!(" {addition}"));
    }
    Some(())
}

fn word_around(model: &Model, inside: Span) -> Option<Span> {
    let text = &inside.is_somewhere().then(|| model.files.get(inside.file))?.text;
    let is_edge = |it: char| it.is_ascii_whitespace() || "=:\\#".contains(it);
    let start = text[..inside.start as usize].rfind(is_edge).map_or(0, |edge| edge + 1);
    Some(Span::new(inside.file, start..text[start..].find(is_edge).map_or(text.len(), |edge| start + edge)))
}

/// Whether the edited Makefile builds each file into its program, and all else as before.
///
/// A longer list does not reach a recipe that takes `$<`, and garbles one that makes other names from it.
pub fn adds_only(model: &Model, fix: &Fix, additions: &[(&Target, &str)]) -> bool {
    let Some(file) = fix.edits.first().map(|edit| model.files.get(edit.span.file)) else { return false };
    let has_unknown_name = additions.iter().any(|(program, _)| program.name.contains('$'));
    if has_unknown_name || model.targets.len() * file.text.len() > MAX_TRIAL_BYTES {
        return false;
    }
    let Some(after) = make::evaluate_draft(model, file, edited(model.files, file, &fix.edits)) else { return false };
    let is_as_meant = |(old, new): (&Target, &Target)| {
        let added = additions.iter().filter(|(program, _)| program.id == old.id).map(|(_, path)| Some(*path));
        old.name == new.name && sorted(source_paths(old).chain(added)) == sorted(source_paths(new))
    };
    model.targets.len() == after.targets.len() && model.targets.iter().zip(&after.targets).all(is_as_meant)
}

fn source_paths(target: &Target) -> impl Iterator<Item = Option<&str>> {
    target.sources.iter().map(|source| source.path.as_deref())
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items
}
