//! How each target of a generated build is compiled and linked.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::copy::BuildTree;
use super::dry_run::{self, DryRuns, Meaning};
use super::host;
use super::makefiles::{self, Call, Tool};
use super::setting::Settings;
use crate::files::paths;

/// Every target, by name.
pub type Evidence = BTreeMap<String, Target>;

#[derive(Default)]
pub struct Target {
    pub compiles: Vec<Compile>,
    pub device_link: Option<Meaning>,
    pub link: Option<Link>,
}

pub struct Compile {
    /// Relative to the project, if it is inside.
    pub source: String,
    pub output: String,
    pub meaning: Meaning,
    /// `None` where nvcc compiles it.
    host_call: Option<Call>,
    headers: OnceCell<Result<Vec<String>, String>>,
}

pub struct Link {
    pub output: String,
    pub inputs: BTreeSet<String>,
    pub settings: Settings,
}

impl Compile {
    pub fn is_cuda(&self) -> bool {
        self.host_call.is_none()
    }

    /// Whether a C or C++ source reads such a header. Asking runs the preprocessor, once.
    pub fn reads(&self, is_wanted: impl Fn(&str) -> bool) -> Result<bool, String> {
        let headers = self.headers.get_or_init(|| self.host_call.as_ref().map_or(Ok(Vec::new()), host::headers_read));
        Ok(headers.as_ref()?.iter().any(|header| is_wanted(header)))
    }
}

impl Target {
    pub fn builds_something(&self) -> bool {
        !self.compiles.is_empty() || self.link.is_some()
    }

    pub fn links(&self, file: &str) -> bool {
        self.link.as_ref().is_some_and(|link| link.inputs.contains(file))
    }

    /// The file of a static library.
    pub fn archive(&self) -> Option<&str> {
        self.link.as_ref().map(|link| link.output.as_str()).filter(|output| output.ends_with(".a"))
    }

    fn add(&mut self, tree: &BuildTree, nvcc: &mut DryRuns, call: Call) -> Result<(), String> {
        let output = host::value_of("-o", &call.arguments);
        let compile = |source: &str, meaning| {
            let source = tree.portable(&host::locate(&call.folder, source));
            let source = source.strip_prefix("<source>/").unwrap_or(&source).to_owned();
            let output = paths::join(&call.folder, output.unwrap_or_default());
            Compile { source, output, meaning, host_call: None, headers: OnceCell::new() }
        };
        match call.tool {
            Tool::Nvcc => {
                let arguments = dry_run::arguments(&call.arguments);
                if arguments.iter().any(|argument| argument.name == "dlink") {
                    self.device_link = Some(nvcc.meaning(&call, "o")?);
                } else if !arguments.iter().any(|argument| matches!(argument.name, "E" | "M" | "MM")) {
                    for source in arguments.iter().filter(|argument| argument.is_source()) {
                        let extension = source.value.rsplit('.').next().unwrap_or_default();
                        self.compiles.push(compile(source.value, nvcc.meaning(&call, extension)?));
                    }
                }
            }
            Tool::HostCompiler => {
                let mut settings = host::compile_settings(tree, &call.folder, &call.arguments);
                settings.insert(host::compiler(&call));
                let source = host::value_of("-c", &call.arguments).unwrap_or_default();
                let compile = compile(source, Meaning { settings, ..Meaning::default() });
                self.compiles.push(Compile { host_call: Some(call), ..compile });
            }
            // An archive takes several commands, each of which names it first.
            Tool::Linker => {
                let archive = call.arguments.iter().map(String::as_str).find(|word| word.ends_with(".a"));
                let Some(output) = output.or(archive) else { return Ok(()) };
                let link = self.link.get_or_insert_with(|| Link {
                    output: paths::join(&call.folder, output),
                    inputs: BTreeSet::new(),
                    settings: host::link_settings(tree, &call, output),
                });
                let files = call.arguments.iter().filter(|word| !word.starts_with('-') && *word != output);
                link.inputs.extend(files.map(|file| paths::join(&call.folder, file)));
            }
        }
        Ok(())
    }
}

pub fn gather(tree: &BuildTree) -> Result<Evidence, String> {
    let mut nvcc = DryRuns::new(tree);
    let mut evidence = Evidence::new();
    for (name, calls) in makefiles::calls_by_target(tree)? {
        let target = evidence.entry(name).or_default();
        calls.into_iter().try_for_each(|call| target.add(tree, &mut nvcc, call))?;
    }
    Ok(evidence)
}
