//! Moves a device link, and enables the language that runs one. Each function returns `None` where it cannot.

use super::set_property;
use crate::finding::{Editor, FixKind};
use crate::model::{Cond, Model, RESOLVES, Step, Target};

/// Stops static libraries from running a device link, if every binary that holds them can run it in their place.
pub fn leave_device_link(model: &Model, editor: &mut Editor, libraries: &[&Target]) -> Option<FixKind> {
    let architectures = |target: &Target| target.property("CUDA_ARCHITECTURES").map(|it| it.render().into_owned());
    if libraries.iter().any(|it| it.legacy.is_some() && it.has_cuda() || !it.is_linked_binary().is_false()) {
        return None;
    }
    for binary in model.binaries() {
        for member in
            model.members(binary).iter().filter(|it| libraries.iter().any(|library| library.id == it.target.id))
        {
            let takes_over = binary.legacy.is_none()
                && model.entails(member.cond, model.resolves_device_symbols(binary))
                && (!member.target.has_cuda() || architectures(binary) == architectures(member.target));
            takes_over.then_some(())?;
        }
    }
    set_property(model, editor, libraries, RESOLVES, false)?;
    // A project that imports the library may have no CUDA to run the device link with.
    Some(if libraries.iter().any(|library| library.is_installed) { FixKind::Unsafe } else { FixKind::Safe })
}

/// Enables CUDA before `step`, as high up as it is `needed` in every configuration.
pub fn enable_language(model: &Model, editor: &mut Editor, step: Step, needed: Cond) -> Option<()> {
    let fits = |outer: &Step| !model.is_in_function(*outer) && model.entails(outer.cond, needed);
    let outer = model.stack(step).filter(fits).last()?;
    let files = model.files;
    let is_read_on_enabling = |name: &str| name == "CMAKE_CUDA_ARCHITECTURES" || name.ends_with("COMPILER");
    let project =
        files.get(outer.site.file).commands().find(|(site, command)| command.name == "project" && *site < outer.site);
    let last_language = project.filter(|(_, command)| command.parent.is_none()).and_then(|(site, command)| {
        let is_set_between = |step: Step| step.order < outer.order && (step.site.file != site.file || step.site > site);
        let is_early_enough = model.entails(Cond::TRUE, needed)
            && !model.writes.iter().any(|write| is_read_on_enabling(&write.name) && is_set_between(write.step));
        let mut languages = command.arguments.iter().skip(1).filter(|it| matches!(files.text(it.content), "C" | "CXX"));
        languages.next_back().filter(|_| is_early_enough)
    });
    match last_language {
        Some(language) => editor.replace(language.span.at_end(), " CUDA"),
        None => editor.insert_before(outer.site, "enable_language(CUDA)"),
    }
    Some(())
}
