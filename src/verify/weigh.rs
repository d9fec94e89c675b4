//! Tells the differences that cannot change the program from those that can. Without a reason here, one matters.

use std::cell::OnceCell;
use std::path::Path;

use super::Source;
use super::copy::read_text;
use super::dry_run::Meaning;
use super::evidence::{Compile, Evidence, Target};
use super::host;
use super::setting::{Kind, Setting, Settings};
use crate::catalog::{NVCC, VERIFY};
use crate::cuda::{SourceKind, needs_exported_symbols, tests_macro};
use crate::files::paths;
use crate::nvcc::Architecture;
use crate::syntax::Version;

type Excuse = Option<&'static str>;

const DIAGNOSTICS: &str = "only the compiler's messages change";
const NOW_FOUND: &str = "the original asks for it, and the result also says where it is";

/// Where a setting stands in the first version.
pub struct Context<'a> {
    pub before: &'a Evidence,
    pub target: &'a Target,
    pub compile: Option<&'a Compile>,
    /// `None` for the host link.
    pub meaning: Option<&'a Meaning>,
}

pub struct Scale<'a> {
    original: &'a Source,
    cuda_version: Option<Version>,
    tests_nvcc_macro: OnceCell<bool>,
    looks_up_symbols: OnceCell<bool>,
}

impl<'a> Scale<'a> {
    pub fn new(original: &'a Source, cuda_version: Option<Version>) -> Scale<'a> {
        Scale { original, cuda_version, tests_nvcc_macro: OnceCell::new(), looks_up_symbols: OnceCell::new() }
    }

    /// `kept` are the settings of the step in the second version.
    pub fn excuse_for_losing(&self, lost: &Setting, kept: &Settings, context: &Context) -> Result<Excuse, String> {
        let value = lost.value.as_str();
        Ok(match lost.kind {
            Kind::Architecture if !context.meaning.is_some_and(|it| it.builds_named) => Some("it was nvcc's default"),
            Kind::Architecture => self.is_ruled_out(value).then_some("the toolkit of `--cuda-version` refuses it"),
            Kind::Macro if value == "NVCC" => (!self.tests_nvcc_macro()).then_some("no source tests it"),
            Kind::Include if host::is_toolkit_include(value) => {
                let is_read = |compile: &Compile| compile.reads(|header| paths::is_within(header, value));
                (!context.compile.map_or(Ok(true), is_read)?).then_some("these sources include nothing from it")
            }
            Kind::Include => (paths::is_absolute(value) && !Path::new(value).exists()).then_some("it does not exist"),
            Kind::HostOption | Kind::DeviceOption => is_diagnostic(value).then_some(DIAGNOSTICS),
            Kind::Library
                if value.strip_suffix(host::NOT_FOUND).is_some_and(|it| kept.contains(&Kind::Library.of(it))) =>
            {
                Some(NOW_FOUND)
            }
            Kind::Library => excuse_for_unlinking(value, context)?,
            Kind::LinkOption if value == "-rdynamic" => {
                (!self.looks_up_symbols(context.before)).then_some("only backtraces use a program's own symbols here")
            }
            Kind::LinkOption if value == "-fopenmp" => {
                let has_runtime = ["gomp", "omp"].iter().any(|name| kept.contains(&Kind::Library.of(*name)));
                has_runtime.then_some("OpenMP's library is linked by name")
            }
            _ => None,
        })
    }

    /// `had` are those of the step in the first version.
    pub fn excuse_for_adding(added: &Setting, had: &Settings, context: &Context) -> Excuse {
        let value = added.value.as_str();
        match added.kind {
            Kind::Architecture if context.compile.is_none() => Some("a device link only keeps code that was compiled"),
            Kind::Architecture if !context.meaning.is_some_and(|it| it.names_architectures) => {
                Some("the original names none, or one that this nvcc refuses")
            }
            Kind::Macro => value.ends_with("_EXPORTS").then_some("CMake defines it for every shared library"),
            Kind::Include => Some("more headers can be found"),
            Kind::HostOption | Kind::DeviceOption if is_diagnostic(value) => Some(DIAGNOSTICS),
            Kind::HostOption => VERIFY.host_harmless_to_add.starts(value).then_some("the code computes the same"),
            Kind::Library if had.contains(&Kind::Library.of([value, host::NOT_FOUND].concat())) => Some(NOW_FOUND),
            // A program that is linked with the driver does not start on a machine without one.
            Kind::Library if value == "cuda" || value.ends_with(host::NOT_FOUND) => None,
            Kind::Library => Some("it only offers more symbols"),
            _ => None,
        }
    }

    /// For a name such as `sm_35`, which the nvcc at hand builds.
    fn is_ruled_out(&self, name: &str) -> bool {
        let numbers = name.split([' ', '_']).filter_map(Architecture::parse);
        let mut known = numbers.filter(|number| number.lifetime().is_some());
        self.cuda_version.is_some_and(|toolkit| known.any(|number| !number.is_built_by(toolkit)))
    }

    /// FindCUDA defines `NVCC` for every project, and few look at it.
    fn tests_nvcc_macro(&self) -> bool {
        *self.tests_nvcc_macro.get_or_init(|| self.has_source(|text| tests_macro(text, "NVCC")))
    }

    /// CMake before 3.4 links every program with `-rdynamic`, and few use the symbols that it exports.
    fn looks_up_symbols(&self, build: &Evidence) -> bool {
        *self.looks_up_symbols.get_or_init(|| {
            let mut outputs = build.values().filter_map(|target| target.link.as_ref()).map(|link| &link.output);
            let has_plugin = outputs.any(|file| file.ends_with(".so") && !build.values().any(|it| it.links(file)));
            self.has_source(|text| needs_exported_symbols(text, has_plugin))
        })
    }

    fn has_source(&self, test: impl Fn(&[u8]) -> bool) -> bool {
        let entries = walkdir::WalkDir::new(&self.original.boundary).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| paths::from_native(entry.path()));
        files.filter(|path| SourceKind::of(path).is_some()).any(|path| test(read_text(&path).as_bytes()))
    }
}

fn is_diagnostic(option: &str) -> bool {
    VERIFY.diagnostics.starts(option) && !VERIFY.host_forwarding.starts(option)
}

fn excuse_for_unlinking(library: &str, context: &Context) -> Result<Excuse, String> {
    Ok(match library {
        _ if library.ends_with(host::NOT_FOUND) => None,
        _ if NVCC.system_libraries.contains(library) => Some("it is part of the C library since glibc 2.34"),
        "cudart" | "cudart_static" | "cudadevrt" => {
            (!may_call_runtime(library, context.target, context.before)?).then_some("nothing in these targets calls it")
        }
        _ => None,
    })
}

/// Whether code that is linked into the target itself may call a runtime. Only CUDA sources call the device's.
fn may_call_runtime(library: &str, target: &Target, build: &Evidence) -> Result<bool, String> {
    let is_own = |archive: &str| build.values().any(|it| it.archive() == Some(archive));
    let is_known = |name: &str| name.starts_with("cuda") || NVCC.system_libraries.contains(name);
    let mut archives = target.link.iter().flat_map(|link| &link.inputs).filter(|input| input.ends_with(".a"));
    if archives.any(|archive| !is_own(archive) && !host::library_name(archive).is_some_and(is_known)) {
        return Ok(true);
    }
    for other in build.values() {
        let is_archived = other.archive().is_some_and(|archive| target.links(archive));
        for compile in other.compiles.iter().filter(|compile| is_archived || target.links(&compile.output)) {
            let is_runtime = |header: &str| paths::file_name(header) == "cuda_runtime_api.h";
            if compile.is_cuda() || (library != "cudadevrt" && compile.reads(is_runtime)?) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
