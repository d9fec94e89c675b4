//! CUDA sources use OpenMP, but its flag reaches only C++ sources.

use std::cell::LazyCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::fault;
use super::repair::{Mends, add_nvcc_option, after_targets};
use crate::catalog::{RuleId, Severity};
use crate::cuda;
use crate::finding::{Editor, Finding, FixKind};
use crate::model::{Cond, Language, Located, Model, Setting, Target, Unit};
use crate::project::Project;
use crate::syntax::{Site, Span};

const FLAGS: [&str; 4] = ["-fopenmp", "/openmp", "-openmp", "-qopenmp"];
const PACKAGE_FLAGS: &str = "${OpenMP_CXX_FLAGS}";

/// How a target's C++ sources get OpenMP.
struct Route<'a> {
    target: &'a Target,
    /// The flag as it is to be written.
    flag: String,
    span: Span,
    cond: Cond,
}

pub fn check(project: &Project, findings: &mut Vec<Finding>) {
    let (model, logic) = (project.model, &project.model.logic);
    let parallel = model.cuda_graph().reaching(|file| !file.outline.openmp.is_empty());
    if parallel.is_empty()
        || model.code_mentions(|it| it.contains("OpenMP::") && it.contains("INTERFACE_COMPILE_OPTIONS"))
    {
        return;
    }
    let links_package = model.has_entry(&[Setting::Links], |link| link.text == "OpenMP::OpenMP_CUDA");
    let mut pragmas = FxHashMap::default();
    let mut mends = Mends::default();
    for target in model.cuda_targets().filter(|target| target.cuda_sources().any(|it| it.is_among(&parallel))) {
        let by_flag = FLAGS.iter().map(|flag| model.host_gets(target, flag));
        let provided = logic.any(by_flag.chain([links_package(target), model.has_hidden_flags(target)]));
        if logic.implies(target.cond(), provided) {
            continue;
        }
        for route in routes(model, target) {
            let cond = model.unmet(route.cond, provided);
            let mut units =
                model.units(target, |it| it.is_among(&parallel) && model.can_hold(logic.and(cond, it.as_cuda)));
            let pragma = units.find_map(|(source, unit)| {
                Some((source, (*pragmas.entry(Rc::as_ptr(&unit)).or_insert_with(|| first_pragma(model, &unit)))?))
            });
            let Some((source, pragma)) = pragma else { continue };
            let message = format!(
                "OpenMP is on only for the C++ sources of `{}`, so `{}` runs on one thread",
                target.name,
                source.name()
            );
            let span = if route.span.is_somewhere() { route.span } else { model.place_of(target) };
            let finding = fault(
                model,
                RuleId::HostFlagMissesCuda,
                Severity::Warning,
                logic.and(cond, source.as_cuda),
                span,
                message,
            );
            let help = format!("give nvcc `-Xcompiler={}`", route.flag);
            mends.add(finding.map(|it| it.label(pragma, "this is ignored").help(help)), route);
            break;
        }
    }
    mends.report(findings, |routes| {
        let mut editor = Editor::new(model.files);
        routes.iter().try_for_each(|route| pass_on(model, &mut editor, route))?;
        editor.into_fix(FixKind::Unsafe, "turn on OpenMP for CUDA sources")
    });
}

fn first_pragma(model: &Model, unit: &Unit) -> Option<Span> {
    // Code that asks whether OpenMP is on still wants it.
    let counts = |it: &Located| it.certain || model.files.probe(it.path, |text| cuda::tests_macro(text, "_OPENMP"));
    unit.openmp_pragmas().into_iter().find(counts).map(|pragma| model.span_of(pragma))
}

fn routes<'a>(model: &Model, target: &'a Target) -> Vec<Route<'a>> {
    let links = model.entries(target, Setting::Links).into_iter();
    let by_target = links.filter(|link| link.word.text.starts_with("OpenMP::OpenMP_C"));
    let mut routes: Vec<Route> = by_target
        .map(|link| Route { target, flag: PACKAGE_FLAGS.into(), span: link.argument, cond: link.word.cond })
        .collect();
    let flags = model.language_flags(target, Language::Cxx, target.cond());
    let package_use = LazyCell::new(|| use_of_package_flags(model, target));
    for word in flags.iter().map(|flag| &flag.words[0]).filter(|word| FLAGS.contains(&word.text.as_str())) {
        let (flag, span) = match word.literal_span() {
            Some(span) => (word.text.to_string(), span),
            None => (PACKAGE_FLAGS.into(), *package_use),
        };
        // The package has a flag for each compiler.
        match routes.iter_mut().find(|route| route.span == span) {
            Some(route) => route.cond = model.logic.or(route.cond, word.cond),
            None => routes.push(Route { target, flag, span, cond: word.cond }),
        }
    }
    routes
}

/// The argument that gives FindOpenMP's flags to the target, or to all C++ sources of its directory.
fn use_of_package_flags(model: &Model, target: &Target) -> Span {
    let files = model.files;
    let options = model.option_entries(target, Language::Cxx);
    let outer = model.stack(target.step).map(|step| files.get(step.site.file));
    let commands = outer.filter(|file| file.text.contains("${OpenMP_C")).flat_map(|file| file.commands());
    let writes = commands.filter(|(site, _)| sets_cxx_flags(model, *site)).flat_map(|(_, command)| &command.arguments);
    let mut arguments = options.iter().map(|entry| entry.argument).chain(writes.map(|argument| argument.span));
    arguments.find(|&span| files.text(span).contains("${OpenMP_C")).unwrap_or(Span::NOWHERE)
}

fn sets_cxx_flags(model: &Model, site: Site) -> bool {
    (0..2).any(|position| model.files.argument(site, position) == "CMAKE_CXX_FLAGS")
}

/// The best place is beside the command that gives C++ the flag: it has the same condition, and the package is found.
fn pass_on(model: &Model, editor: &mut Editor, Route { target, flag, span, cond }: &Route) -> Option<()> {
    let files = model.files;
    let option = format!("-Xcompiler={flag}");
    let command = |name: &str| format!("target_compile_options({name} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:{option}>)");
    if let Some(site) = files.site_at(*span).filter(|_| target.is_native()) {
        let own = [Setting::Links, Setting::Options].map(|setting| target.settings.get(setting));
        let is_plain = !files.text(files.command(site).span).contains("$<");
        if is_plain
            && files.command(site).name.starts_with("target_")
            && own.concat().iter().any(|it| it.step.site == site)
        {
            editor.insert_after(site, command(&model.name_of_target_at(site)?));
            return Some(());
        }
        if sets_cxx_flags(model, site) && !files.text(files.command(site).span).contains("SCOPE") {
            editor.insert_after(site, format!("string(APPEND CMAKE_CUDA_FLAGS \" {option}\")"));
            return Some(());
        }
    }
    let is_found = model.stack(target.step).any(|step| {
        let mut earlier = files.get(step.site.file).commands().take_while(|(site, _)| *site < step.site);
        earlier.any(|(site, command)| command.name == "find_package" && files.argument(site, 0) == "OpenMP")
    });
    if !model.entails(model.compiles_cuda(target), *cond) || (flag.contains('$') && !is_found) {
        return None;
    }
    for id in target.compiles() {
        (model.runs(model.compile(id).step.site).len() == 1).then(|| add_nvcc_option(model, editor, id, &option))??;
    }
    if target.is_native() { after_targets(model, editor, &[target], command) } else { Some(()) }
}
