//! Fixes that say a setting in the terms of the mode that builds the targets.

use crate::finding::{Editor, Fix, FixKind, argument, escaped};
use crate::model::{Channel, Cond, Entry, Flag, Model, Separators, Setting, Step, Target, Value, Write, WriteKind};
use crate::nvcc::{Code, Output, Request, is_architecture_option};
use crate::syntax::Version;

/// The first CMake that has `string(JOIN)`.
const STRING_JOIN: Version = Version::new(3, 12);

pub fn rename(model: &Model, write: &Write, modern: &str) -> Option<Fix> {
    let command = Some(model.files.command(write.step.site)).filter(|command| command.name == "set")?;
    let mut editor = Editor::new(model.files);
    editor.replace(command.arguments.first()?.content, modern);
    editor.into_fix(FixKind::Unsafe, format!("set `{modern}`"))
}

/// Flags that nvcc has never been given may be stale, so those that commonly break a build are left to the maintainer.
fn is_safe_to_revive(flag: &Flag) -> bool {
    flag.is_known()
        && !is_architecture_option(flag.name)
        && !matches!(flag.name, "std" | "ccbin" | "rdc" | "dc" | "Werror" | "m")
}

/// The flags that a write adds to its variable, as arguments of a command, if they are safe to give to nvcc.
fn added_flags(model: &Model, write: &Write) -> Option<Added> {
    let (files, site) = (model.files, write.step.site);
    let command = files.command(site);
    let own_value = format!("${{{}}}", write.name);
    let is_written_out = !files.text(command.span).replace(&own_value, "").contains('$');
    let mut words = write.value.words(&model.logic, Separators::Words, write.step.cond);
    words.retain(|word| !word.is_users() && (!is_written_out || command.span.contains(word.origin())));
    let can_revive = matches!(write.kind, WriteKind::Replace | WriteKind::Append)
        && (command.name == "set" || files.argument(site, 0) == "APPEND")
        && !words.is_empty()
        && !model.is_in_function(write.step)
        && Flag::parse(&model.logic, &words, Channel::NvccFlags).iter().all(is_safe_to_revive);
    if is_written_out {
        return can_revive.then(|| Added::Words(words.iter().map(|word| word.text.to_string()).collect()));
    }
    let arguments = command.arguments.get(if command.name == "set" { 1 } else { 2 }..)?;
    let texts: Vec<&str> = arguments.iter().map(|it| files.text(it.span)).filter(|it| *it != own_value).collect();
    // Between quotes, a list would keep its semicolons.
    (can_revive && !texts.iter().any(|text| text.contains(['"', '\n']))).then(|| Added::Arguments(texts.join(" ")))
}

enum Added {
    Words(Vec<String>),
    /// CMake code, with references.
    Arguments(String),
}

fn replace_command(model: &Model, step: Step, code: String, variable: &str) -> Option<Fix> {
    let mut editor = Editor::new(model.files);
    editor.replace_command(step.site, code);
    editor.into_fix(FixKind::Unsafe, format!("append the flags to `{variable}`"))
}

fn arguments(words: &[String]) -> String {
    words.iter().map(|word| argument(word)).collect::<Vec<_>>().join(" ")
}

/// From `CUDA_NVCC_FLAGS` to the language's variable `modern`.
pub fn as_language_flags(model: &Model, write: &Write, modern: &str) -> Option<Fix> {
    let step = write.step;
    model.enablings.iter().find(|&&enabling| model.precedes(enabling, step))?;
    let code = match added_flags(model, write)? {
        Added::Words(words) => format!("string(APPEND {modern} \" {}\")", escaped(&words.join(" "))),
        Added::Arguments(_) if model.minimum_at(step)? < STRING_JOIN => return None,
        Added::Arguments(code) => format!("string(JOIN \" \" {modern} \"${{{modern}}}\" {code})"),
    };
    replace_command(model, step, code, modern)
}

/// From a variable of the language to FindCUDA's.
pub fn as_legacy_variable(model: &Model, write: &Write) -> Option<Fix> {
    let step = write.step;
    // FindCUDA resets its options when it is loaded, and reads them when a target is made.
    model.searches.iter().find(|search| model.precedes(search.step, step))?;
    if write.kind == WriteKind::CacheDefault || !model.serves_later_target(write, |_| true) {
        return None;
    }
    let property = write.name.strip_prefix("CMAKE_")?;
    let (suffix, added) = match property.strip_prefix("CUDA_FLAGS") {
        Some(suffix) => (suffix, added_flags(model, write)?),
        None if property == "CUDA_SEPARABLE_COMPILATION" => return rename(model, write, property),
        None => ("", Added::Words(flags_for(model, step, property, &write.value, model.cuda_targets())?)),
    };
    let added = match added {
        Added::Words(words) => arguments(&words),
        Added::Arguments(code) => code,
    };
    let variable = ["CUDA_NVCC_FLAGS", suffix].concat();
    replace_command(model, step, format!("list(APPEND {variable} {added})"), &variable)
}

/// nvcc's flags for the written value of a property, unless one of the targets has flags that would contradict them.
fn flags_for<'a>(
    model: &Model,
    step: Step,
    property: &str,
    value: &Value,
    mut targets: impl Iterator<Item = &'a Target>,
) -> Option<Vec<String>> {
    let value = value.known().filter(|_| !model.files.text(model.files.command(step.site).span).contains('$'))?;
    let gencode = |item| {
        let Request::Codes(codes) = Request::of_item(item) else { return None };
        let kind = |output| if output == Output::Real { "sm" } else { "compute" };
        let flag = |it: Code| format!("-gencode=arch=compute_{0},code={1}_{0}", it.architecture, kind(it.output));
        Some(codes.into_iter().map(flag).collect::<Vec<_>>())
    };
    let (flags, contradicts): (Vec<String>, fn(&str) -> bool) = match property {
        "CUDA_STANDARD" => (vec![format!("-std=c++{value}")], |name| name == "std"),
        "CUDA_ARCHITECTURES" => {
            (value.split(';').map(gencode).collect::<Option<Vec<_>>>()?.concat(), is_architecture_option)
        }
        _ => return None,
    };
    targets.all(|target| !model.nvcc_flags(target).iter().any(|flag| contradicts(flag.name))).then_some(flags)
}

/// An editor that has put `flags` at the end of the call that makes the target.
fn with_options<'f>(model: &Model<'f>, target: &Target, flags: &[String]) -> Option<Editor<'f>> {
    let compile = model.compile(target.legacy?);
    // After a build type's keyword, they would be for that type alone.
    if model.runs(compile.step.site).len() > 1 || compile.options.per_build_type.iter().any(|it| !it.is_empty()) {
        return None;
    }
    let keyword = if compile.options.common.is_empty() { "OPTIONS " } else { "" };
    let mut editor = Editor::new(model.files);
    editor.append_arguments(compile.step.site, &[keyword, &arguments(flags)].concat());
    Some(editor)
}

/// From a property of the language, set at `step`, to what FindCUDA reads when it makes the target.
pub fn as_legacy_property(model: &Model, target: &Target, step: Step, property: &str) -> Option<Fix> {
    let (files, value) = (model.files, target.property(property)?);
    let command = files.command(step.site);
    let at = command.arguments.iter().position(|it| files.text(it.content) == property)?;
    let is_for_one_target = files.argument(step.site, 1) == "PROPERTIES" || files.argument(step.site, 2) == "PROPERTY";
    if !is_for_one_target || step.cond != target.cond() || model.runs(target.step.site).len() > 1 {
        return None;
    }
    let mut editor = if property == "CUDA_SEPARABLE_COMPILATION" {
        let mut editor = (!model.is_on(value).is_false()).then(|| Editor::new(files))?;
        if !model.entails(target.cond(), model.compile(target.legacy?).separable) {
            // What else sets the variable would be undone.
            model.writes_to(property).next().is_none().then_some(())?;
            editor.insert_before(target.step.site, format!("set({property} ON)"));
            editor.insert_after(target.step.site, format!("set({property} OFF)"));
        }
        editor
    } else {
        with_options(model, target, &flags_for(model, step, property, value, [target].into_iter())?)?
    };
    match command.name.as_str() {
        "set_property" => editor.remove(step.site),
        _ => command.arguments.get(at..at + 2)?.iter().for_each(|argument| editor.remove_text(argument.span)),
    }
    editor.into_fix(FixKind::Unsafe, "give the setting to FindCUDA")
}

pub fn move_to_options(model: &Model, target: &Target, entries: &[Entry], flags: &[Flag]) -> Option<Fix> {
    let (files, step) = (model.files, entries[0].step);
    let command = files.command(step.site);
    let given: Cond = model.compiles_cuda(target);
    let moves_as_it_is = |flag: &Flag| {
        is_safe_to_revive(flag)
            && !flag.name.is_empty()
            && model.logic.implies(given, flag.cond)
            && flag.words.iter().all(|word| command.span.contains(word.origin()) && !word.text.contains([' ', '"']))
    };
    // Anything that it gives to other languages or other targets would be lost with it.
    let holds_only_these = command.name == "target_compile_options"
        && !files.text(command.span).replace("$<$<COMPILE_LANGUAGE:CUDA>:", "").contains("$<")
        && target.settings.get(Setting::Options).iter().filter(|entry| entry.step == step).count() == entries.len();
    let words: Vec<String> = flags.iter().flat_map(|flag| &flag.words).map(|word| word.text.to_string()).collect();
    let mut editor =
        with_options(model, target, &words).filter(|_| holds_only_these && flags.iter().all(moves_as_it_is))?;
    editor.remove(step.site);
    editor.into_fix(FixKind::Unsafe, "move the options to `OPTIONS`")
}
