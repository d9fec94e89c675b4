//! Adds a source to one target, or takes one from it. Each function returns `None` where it cannot.

use super::after_targets;
use super::recipes::add_to_recipe;
use crate::files::paths;
use crate::finding::{Editor, argument, escaped, quoted};
use crate::model::{Flow, Model, Source, Target};
use crate::syntax::{Argument, Quoting, Site};

pub fn add_source(model: &Model, editor: &mut Editor, target: &Target, path: &str) -> Option<()> {
    if model.recipes.is_some() {
        return add_to_recipe(model, editor, target, path);
    }
    let name = argument(&paths::relative(path, &model.directory(target.directory()).path));
    let is_compiled =
        target.legacy.is_some() || model.entails(target.cond(), model.directory(target.directory()).cuda_enabled);
    if !is_compiled || name.contains(';') {
        return None;
    }
    let command = model.files.command(target.step.site);
    let mut listed = target.sources.iter().map(|source| source.entry.argument).filter(|it| command.span.contains(*it));
    let last = listed.next_back().filter(|_| model.runs(target.step.site).len() == 1);
    let last = last.and_then(|last| command.arguments.iter().find(|argument| argument.span.contains(last)));
    // Inside a generator expression, the source would be built only sometimes.
    let is_outside = |last: &&Argument| {
        let so_far = model.files.text(command.span.at_start().to(last.span));
        so_far.matches("$<").count() <= so_far.matches('>').count()
    };
    match last.filter(is_outside) {
        Some(last) if last.span == command.arguments.last()?.span => editor.append_arguments(target.step.site, &name),
        Some(last) => editor.replace(last.span.at_end(), format!(" {name}")),
        // FindCUDA compiles only what its own call lists.
        None if target.legacy.is_some() => return None,
        None => after_targets(model, editor, &[target], |target| format!("target_sources({target} PRIVATE {name})"))?,
    }
    Some(())
}

/// Takes a source from the arguments of the command that lists it, or from the variable that it is given.
pub fn remove_source(model: &Model, flow: &Flow, editor: &mut Editor, target: &Target, source: &Source) -> Option<()> {
    let files = model.files;
    // A function that makes several targets gets the file from its caller.
    let written = source.entry.word.origin();
    let steps = model.stack(source.entry.step).take_while(|step| step.directory == source.entry.step.directory);
    let call = steps.map(|step| step.site).find(|&site| files.command(site).span.contains(written));
    let uses = || model.targets.iter().flat_map(|it| &it.sources).filter(|it| it.entry.word.origin() == written);
    if let Some(site) = call.filter(|_| uses().count() == 1) {
        let mut arguments = files.command(site).arguments.iter();
        if let Some(own) =
            arguments.find(|it| it.span.contains(written) && files.text(it.content).ends_with(source.name()))
        {
            editor.remove_text(if files.text(own.content).contains(';') {
                source.entry.word.literal_span()?
            } else {
                own.content
            });
            return Some(());
        }
    }

    let site = Some(source.entry.step.site).filter(|&site| model.runs(site).len() == 1)?;
    let reference = files.command(site).arguments.iter().find(|it| it.span.contains(source.entry.argument))?;
    let variable =
        files.text(reference.content).strip_prefix("${")?.strip_suffix('}').filter(|it| !it.contains('$'))?;
    if reference.quoting == Quoting::Bracket || variable.starts_with("ARG") {
        return None;
    }
    let is_here_alone = flow.users(variable).all(|user| user == site);
    let is_in_its_set = |span| files.site_at(span).is_some_and(|it| flow.assigned_variable(it) == Some(variable));
    if let Some(span) =
        source.entry.word.literal_span().filter(|&span| is_here_alone && is_in_its_set(span) && uses().count() == 1)
    {
        editor.remove_text(span);
        return Some(());
    }
    let is_done_with = |user: Site| user == site || is_before(model, user, site) || fills(model, user, variable);
    let list = if flow.users(variable).all(is_done_with) {
        variable.to_owned()
    } else {
        let copy = format!("{variable}_{}", target.name.replace(|it: char| !it.is_ascii_alphanumeric(), "_"));
        flow.mentions(&copy).is_empty().then_some(())?;
        editor.insert_before(site, format!("set({copy} ${{{variable}}})"));
        editor.replace(reference.content, format!("${{{copy}}}"));
        copy
    };
    editor.insert_before(site, removal(model, &list, target, source)?);
    Some(())
}

/// Whether the command has always run by the time the one at `site` does.
fn is_before(model: &Model, user: Site, site: Site) -> bool {
    let script = model.files.script_of(user);
    user.file == site.file && user < site && !script.enclosing(user.index).any(|it| script.command(it).is_definition())
}

fn fills(model: &Model, site: Site, variable: &str) -> bool {
    matches!(model.files.command(site).name.as_str(), "file" | "aux_source_directory")
        && model.files.argument(site, 1) == variable
}

/// The command that takes the source out of `list`, which holds it as a relative or an absolute path.
fn removal(model: &Model, list: &str, target: &Target, source: &Source) -> Option<String> {
    let item = source.entry.word.known()?;
    let folder = &model.directory(source.entry.step.directory).path;
    let spelt = match item.strip_prefix(folder.as_str()).filter(|rest| rest.starts_with('/')) {
        Some(rest) => format!("\"${{CMAKE_CURRENT_SOURCE_DIR}}{}\"", escaped(rest)),
        None if !paths::is_absolute(item) => argument(item),
        None => {
            let is_unique = target.sources.iter().filter(|other| other.name() == source.name()).count() == 1;
            let pattern = quoted(&format!("/{}$", regex_lite::escape(source.name())));
            return is_unique.then(|| format!("list(FILTER {list} EXCLUDE REGEX {pattern})"));
        }
    };
    Some(format!("list(REMOVE_ITEM {list} {spelt})"))
}
