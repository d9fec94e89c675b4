//! What an nvcc command means. `nvcc --dryrun` prints the commands that it would run, and those are compared.

use std::collections::BTreeSet;
use std::process::Command;

use rustc_hash::FxHashMap;

use super::copy::BuildTree;
use super::makefiles::{Call, split};
use super::setting::{Kind, Settings};
use super::{host, process};
use crate::catalog::VERIFY;
use crate::cuda::SourceKind;
use crate::files::paths;
use crate::nvcc::{Request, is_architecture_option, parse_option};

/// Stands for every input, so that the sources of a target share one run.
const INPUT: &str = "verified_input";

/// An option of nvcc's with its value, or some other word.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    /// Empty for other words.
    pub name: &'static str,
    pub value: &'a str,
    words: &'a [String],
}

impl Argument<'_> {
    pub fn is_source(&self) -> bool {
        self.is_file() && (SourceKind::of(self.value).is_some() || self.value.ends_with(".ptx"))
    }

    fn is_file(&self) -> bool {
        self.name.is_empty() && !self.value.starts_with('-')
    }

    fn names_a_file(&self) -> bool {
        let is_linked = self.value.ends_with(".o") || host::library_name(self.value).is_some();
        matches!(self.name, "o" | "MD" | "MMD" | "MT" | "MF") || self.is_source() || (self.is_file() && is_linked)
    }
}

pub fn arguments(mut words: &[String]) -> Vec<Argument<'_>> {
    let mut arguments = Vec::new();
    while let Some(first) = words.first() {
        let (name, value, length) = match (parse_option(first), words.get(1)) {
            (Some(option), Some(next)) if option.wants_value => (option.name, next.as_str(), 2),
            (Some(option), _) => (option.name, option.value.unwrap_or_default(), 1),
            (None, _) => ("", first.as_str(), 1),
        };
        arguments.push(Argument { name, value, words: &words[..length] });
        words = &words[length..];
    }
    arguments
}

#[derive(Clone, Default)]
pub struct Meaning {
    pub settings: Settings,
    /// The command names architectures, and nvcc builds them all.
    pub names_architectures: bool,
    /// It names some that nvcc builds, so those in `settings` are not nvcc's default.
    pub builds_named: bool,
    /// The architectures that nvcc refuses. `settings` are those of the command without them.
    pub refused_architectures: BTreeSet<String>,
    /// Why nvcc refuses the command even then.
    pub refusal: Option<String>,
}

/// The words of each command that nvcc would run, or why it refuses to.
type Plan = Result<Vec<Vec<String>>, String>;

pub struct DryRuns<'t> {
    tree: &'t BuildTree<'t>,
    plans: FxHashMap<Vec<String>, Plan>,
    host_compilers: FxHashMap<String, String>,
}

impl<'t> DryRuns<'t> {
    pub fn new(tree: &'t BuildTree) -> DryRuns<'t> {
        DryRuns { tree, plans: FxHashMap::default(), host_compilers: FxHashMap::default() }
    }

    /// `extension` is that of the file to compile, or `o` for a device link.
    pub fn meaning(&mut self, call: &Call, extension: &str) -> Result<Meaning, String> {
        let mut options = arguments(&call.arguments);
        options.retain(|argument| !argument.names_a_file());
        let mut meaning = Meaning::default();
        let mut plan = self.plan(call, &options, extension)?;
        if plan.is_err() {
            meaning.refused_architectures = self.remove_refused_architectures(call, &mut options, extension)?;
            plan = self.plan(call, &options, extension)?;
        }
        meaning.builds_named = options.iter().any(|option| is_architecture_option(option.name));
        meaning.names_architectures = meaning.builds_named && meaning.refused_architectures.is_empty();
        match plan {
            Ok(steps) => meaning.settings = self.settings(call, &options, &steps)?,
            Err(refusal) => meaning.refusal = Some(self.tree.portable(&refusal)),
        }
        Ok(meaning)
    }

    fn plan(&mut self, call: &Call, options: &[Argument], extension: &str) -> Result<Plan, String> {
        let words: Vec<String> =
            options.iter().flat_map(|it| it.words).cloned().chain([format!("{INPUT}.{extension}")]).collect();
        let key = [&[call.program.clone(), call.folder.clone()], &words[..]].concat();
        if let Some(plan) = self.plans.get(&key) {
            return Ok(plan.clone());
        }
        let mut nvcc = call.command();
        nvcc.arg("--dryrun").args(&words);
        let finished = process::run(nvcc)?;
        let plan = match finished.succeeded {
            true => Ok(finished.output.lines().filter_map(|line| line.strip_prefix("#$ ")).map(split).collect()),
            false => Err(finished.output.lines().next_back().unwrap_or_default().to_owned()),
        };
        self.plans.insert(key, plan.clone());
        Ok(plan)
    }

    /// Tries each architecture option alone, so that a project written for an older toolkit can still be compared.
    fn remove_refused_architectures(
        &mut self,
        call: &Call,
        options: &mut Vec<Argument>,
        extension: &str,
    ) -> Result<BTreeSet<String>, String> {
        let (named, others): (Vec<Argument>, Vec<_>) = options.iter().partition(|it| is_architecture_option(it.name));
        let mut refused = BTreeSet::new();
        if self.plan(call, &others, extension)?.is_err() {
            return Ok(refused);
        }
        // -arch and -code only make sense together.
        let (gencodes, pair): (Vec<Argument>, Vec<_>) = named.iter().partition(|it| it.name == "gencode");
        options.clone_from(&others);
        for unit in gencodes.chunks(1).chain([&pair[..]]) {
            if self.plan(call, &[&others, unit].concat(), extension)?.is_ok() {
                options.extend(unit);
            } else {
                refused.extend(unit.iter().map(architecture_named));
            }
        }
        Ok(refused)
    }

    fn settings(&mut self, call: &Call, options: &[Argument], steps: &[Vec<String>]) -> Result<Settings, String> {
        let mut settings = device_settings(steps);
        if options.iter().any(|option| option.name == "arch" && option.value == "native") {
            // What nvcc makes of it depends on this machine.
            settings.retain(|setting| setting.kind != Kind::Architecture);
            settings.insert(Kind::Architecture.of("native"));
        }
        let forms = options.iter().filter(|option| matches!(option.name, "ptx" | "cubin" | "fatbin" | "optix-ir"));
        settings.extend(forms.map(|option| Kind::Output.of(option.name)));
        let preprocessing = steps.iter().find(|step| step.iter().any(|word| word == "-E"));
        if let Some((compiler, flags)) = preprocessing.and_then(|step| step.split_first()) {
            let is_own = |name: &str| !call.arguments.iter().any(|word| word.contains(name));
            let mut of_host = host::compile_settings(self.tree, &call.folder, flags);
            of_host.retain(|setting| match setting.kind {
                Kind::Macro => !(VERIFY.nvcc_macros.starts(&setting.value) && is_own(&setting.value)),
                Kind::Include => !host::is_toolkit_include(&setting.value),
                Kind::Standard => false,
                _ => true,
            });
            settings.append(&mut of_host);
            settings.insert(host::compiler(call));
            settings.insert(Kind::Compiler.of(self.host_compiler(compiler)?));
        }
        Ok(settings)
    }

    /// `cc`, `gcc` and `g++` of one release are one compiler, so it goes by what follows its name in `--version`.
    fn host_compiler(&mut self, program: &str) -> Result<String, String> {
        if !self.host_compilers.contains_key(program) {
            let mut command = Command::new(program);
            command.arg("--version");
            let output = process::run(command)?.output;
            let release = output.lines().next().and_then(|line| line.split_once(' ')).map_or(program, |(_, rest)| rest);
            self.host_compilers.insert(program.to_owned(), format!("for host code {release}"));
        }
        Ok(self.host_compilers[program].clone())
    }
}

fn architecture_named(option: &Argument) -> String {
    let request =
        if option.name == "gencode" { Request::of_gencode(option.value) } else { Request::of_arch(option.value, None) };
    request.architectures().first().map_or_else(|| option.value.to_owned(), |number| format!("sm_{number}"))
}

/// What cicc, ptxas, nvlink and fatbinary are told.
fn device_settings(steps: &[Vec<String>]) -> Settings {
    let mut settings = Settings::new();
    let (mut ptx, mut machine_code, mut embedded) = (Vec::new(), Vec::new(), None);
    for (program, words) in steps.iter().filter_map(|step| step.split_first()) {
        let architecture = words.iter().find_map(|word| word.trim_start_matches('-').strip_prefix("arch="));
        match paths::file_name(program) {
            "cicc" => {
                ptx.extend(host::value_of("-o", words).zip(host::value_of("-arch", words)));
                settings.extend(device_options(words).into_iter().map(|option| match option.as_str() {
                    "--device-c" => Kind::DeviceLinking.of("relocatable device code"),
                    standard if standard.starts_with("--c++") => Kind::Standard.of(&standard[2..]),
                    _ => Kind::DeviceOption.of(option),
                }));
            }
            "ptxas" => {
                // ptxas need not follow its cicc, so the file tells which PTX this is.
                let source = ptx.iter().find(|(file, _)| words.iter().any(|word| word == file));
                machine_code.extend(architecture.map(|name| machine_code_name(name, source.map(|(_, name)| *name))));
                settings.extend(device_options(words).iter().map(|it| Kind::DeviceOption.of(format!("{it} (ptxas)"))));
            }
            "nvlink" => {
                machine_code.extend(architecture.map(str::to_owned));
                let options = words.iter().filter(|word| VERIFY.device_link_options.starts(word));
                settings.extend(options.map(|option| Kind::DeviceLinking.of(option)));
            }
            "fatbinary" => embedded = Some(words.iter().filter_map(|word| embedded_code(word)).collect()),
            _ => {}
        }
    }
    // Without a fat binary, the output is the last thing that was made.
    let bare_ptx = ptx.iter().filter(|_| machine_code.is_empty()).map(|(_, name)| name.to_string());
    let portable: Vec<String> = embedded.unwrap_or_else(|| bare_ptx.collect());
    settings.extend(machine_code.into_iter().chain(portable).map(|name| Kind::Architecture.of(name)));
    settings
}

/// The PTX that machine code is made from decides `__CUDA_ARCH__`.
fn machine_code_name(name: &str, ptx: Option<&str>) -> String {
    match ptx.filter(|ptx| ptx.strip_prefix("compute_") != name.strip_prefix("sm_")) {
        Some(ptx) => format!("{name} from {ptx}"),
        None => name.to_owned(),
    }
}

/// The PTX or LTO code that one of fatbinary's options embeds.
fn embedded_code(option: &str) -> Option<String> {
    let fields: Vec<&str> = option.strip_prefix("--image")?.split(['=', ',']).collect();
    match fields[1..] {
        ["kind", "ptx", "sm", number, ..] => Some(format!("compute_{number}")),
        ["kind", "nvvm", "sm", number, ..] => Some(format!("lto_{number}")),
        ["profile", name, ..] if !name.starts_with("sm_") => Some(name.to_owned()),
        _ => None,
    }
}

/// Each option with its value, without those that name files.
fn device_options(words: &[String]) -> Vec<String> {
    let mut options: Vec<String> = Vec::new();
    for word in words.iter().filter(|word| !word.contains(INPUT) && !word.contains("tmpxft")) {
        match options.last_mut() {
            Some(option) if !word.starts_with('-') => option.extend([" ", word]),
            _ => options.push(word.clone()),
        }
    }
    let is_ignored = |name: &str| VERIFY.device_ignored.contains(name) || name.ends_with("_name");
    options.retain(|option| !option.split([' ', '=']).next().is_some_and(is_ignored));
    options
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings_of(plan: &str) -> Vec<String> {
        let steps: Vec<Vec<String>> = plan.lines().map(split).collect();
        device_settings(&steps).iter().map(|setting| format!("{} {}", setting.kind, setting.value)).collect()
    }

    #[test]
    fn a_plan_gives_the_code_and_the_options_without_the_files() {
        let plan = r#""$CICC_PATH/cicc" --c++14 --device-c -arch compute_75 -maxreg 32 --stub_file_name tmpxft_1.c -o tmpxft_2
            ptxas -arch=sm_86 -m64 -dlcm=cg "tmpxft_2" -o "tmpxft_3"
            fatbinary "--image3=kind=elf,sm=86,file=tmpxft_3" "--image3=kind=ptx,sm=75,file=tmpxft_2" -64"#;
        let expected = [
            "architecture compute_75",
            "architecture sm_86 from compute_75",
            "standard c++14",
            "device option -dlcm=cg (ptxas)",
            "device option -maxreg 32",
            "device linking relocatable device code",
        ];
        assert_eq!(settings_of(plan), expected);
    }

    #[test]
    fn machine_code_is_paired_with_its_ptx_by_file() {
        let plan = "cicc -arch compute_70 -o tmpxft_1\ncicc -arch compute_90 -o tmpxft_2\nptxas -arch=sm_70 tmpxft_1";
        assert_eq!(settings_of(plan), ["architecture sm_70"]);
    }

    #[test]
    fn ptx_counts_only_where_it_is_kept() {
        let (ptx, cubin) = ("cicc -arch compute_50 -o tmpxft_1", "\nptxas -arch=sm_50 tmpxft_1");
        assert_eq!(settings_of(ptx), ["architecture compute_50"]);
        assert_eq!(settings_of(&[ptx, cubin].concat()), ["architecture sm_50"]);
        let of_old_toolkit = [ptx, cubin, "\nfatbinary --image=profile=compute_50,file=a"].concat();
        assert_eq!(settings_of(&of_old_toolkit), ["architecture compute_50", "architecture sm_50"]);
    }
}
