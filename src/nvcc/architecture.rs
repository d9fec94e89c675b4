//! Architectures, the code that flags ask for, and the spelling of both in `CUDA_ARCHITECTURES`.

use std::collections::BTreeSet;
use std::fmt;

use smol_str::SmolStr;

use crate::catalog::{FINDCUDA, TOOLKITS};
use crate::syntax::Version;

/// `75`, `90a`, or text that stands for a number, such as `${ARCH}`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Architecture {
    number: Option<u32>,
    text: SmolStr,
}

impl Architecture {
    pub fn parse(text: &str) -> Option<Architecture> {
        let digits = text.strip_suffix(['a', 'f']).unwrap_or(text);
        let number = digits.parse().ok().filter(|&number| number >= 10 && !digits.starts_with('+'));
        (number.is_some() || text.contains('$')).then(|| Architecture { number, text: text.into() })
    }

    pub fn number(&self) -> Option<u32> {
        self.number
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    fn suffix(&self) -> Option<char> {
        self.number.and(self.text.chars().last()).filter(char::is_ascii_alphabetic)
    }

    /// The toolkits that build it: from the first version, up to but without the second. `None` if none does.
    pub fn lifetime(&self) -> Option<(Version, Option<Version>)> {
        let number = self.number?.to_string();
        let changes = &TOOLKITS.architectures;
        let mut since = changes.iter().find(|change| change.adds.contains(&number))?.since;
        if let Some(suffix) = self.suffix() {
            let suffix = TOOLKITS.suffixes.get(&suffix).filter(|suffix| self.number >= Some(suffix.from))?;
            since = since.max(suffix.since);
        }
        Some((since, changes.iter().find(|change| change.drops.contains(&number)).map(|change| change.since)))
    }

    pub fn is_built_by(&self, toolkit: Version) -> bool {
        self.lifetime().is_some_and(|(since, until)| since <= toolkit && until.is_none_or(|until| toolkit < until))
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

pub fn oldest_architecture(toolkit: Version) -> Option<Architecture> {
    let all = TOOLKITS.architectures.iter().flat_map(|change| change.adds.iter()).filter_map(Architecture::parse);
    all.filter(|architecture| architecture.is_built_by(toolkit)).min()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Output {
    /// Machine code.
    Real,
    /// PTX, which newer GPUs compile when they load it.
    Virtual,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Code {
    pub architecture: Architecture,
    pub output: Output,
}

/// What one flag, or one item of `CUDA_ARCHITECTURES`, asks for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Request {
    Codes(Vec<Code>),
    /// `all`, `all-major` or `native`.
    Keyword(SmolStr),
    /// Valid, but `CUDA_ARCHITECTURES` cannot say it; with the architectures it names.
    FlagsOnly(Vec<Architecture>),
    /// Computed in a way that hides its form.
    Unknown,
    Invalid(String),
}

impl Request {
    /// One item of `CUDA_ARCHITECTURES`.
    pub fn of_item(item: &str) -> Request {
        if is_keyword(item) {
            return Request::Keyword(item.into());
        }
        let (name, outputs): (&str, &[Output]) = match item.rsplit_once('-') {
            Some((name, "real")) => (name, &[Output::Real]),
            Some((name, "virtual")) => (name, &[Output::Virtual]),
            _ => (item, &[Output::Real, Output::Virtual]),
        };
        match Architecture::parse(name) {
            Some(architecture) => Request::Codes(
                outputs.iter().map(|&output| Code { architecture: architecture.clone(), output }).collect(),
            ),
            None => Request::Invalid(format!("`{item}` is not an architecture")),
        }
    }

    /// The value of `-gencode`.
    pub fn of_gencode(value: &str) -> Request {
        let (mut arch, mut code) = (None, None);
        let mut in_list = false;
        let fields = value.split(|character| {
            in_list ^= matches!(character, '[' | ']' | '"');
            character == ',' && !in_list
        });
        for field in fields {
            match field.split_once('=') {
                Some(("arch", name)) => arch = Some(name),
                Some(("code", names)) => code = Some(names),
                _ => {
                    return invalid(
                        value,
                        "it needs the form `arch=compute_NN,code=sm_NN`, with brackets around a list",
                    );
                }
            }
        }
        match arch.zip(code) {
            Some((arch, code)) => Request::of_arch(arch, Some(code)),
            None => invalid(value, "it needs both `arch=` and `code=`"),
        }
    }

    /// The values of `-arch` and `-code`.
    pub fn of_arch(arch: &str, codes: Option<&str>) -> Request {
        if is_keyword(arch) && codes.is_none() {
            return Request::Keyword(arch.into());
        }
        let Some((kind, architecture)) = parse_name(arch) else {
            return invalid(arch, "nvcc takes names such as `sm_75` and `compute_75`");
        };
        let Some(codes) = codes else { return shorthand(kind, architecture) };
        if kind != "compute" {
            return invalid(arch, "beside a list of code, the architecture must be a `compute_NN`");
        }
        let mut outputs = Vec::new();
        let mut others = Vec::new();
        for name in codes.trim_matches(['[', ']', '"', '\\']).split(',') {
            match parse_name(name) {
                None => return invalid(name, "nvcc takes names such as `sm_75` and `compute_75`"),
                Some(("sm", code)) if code == architecture => outputs.push(Output::Real),
                Some(("compute", code)) if code == architecture => outputs.push(Output::Virtual),
                Some((kind, code)) => match code.number.zip(architecture.number) {
                    Some((code, arch)) if code < arch || (kind == "compute" && code != arch) => {
                        return Request::Invalid(format!("`{name}` cannot be built from `compute_{arch}`"));
                    }
                    _ => others.push(code),
                },
            }
        }
        if others.is_empty() {
            return Request::Codes(
                outputs.into_iter().map(|output| Code { architecture: architecture.clone(), output }).collect(),
            );
        }
        others.push(architecture);
        Request::FlagsOnly(others)
    }

    pub fn architectures(&self) -> Vec<&Architecture> {
        match self {
            Request::Codes(codes) => codes.iter().map(|code| &code.architecture).collect(),
            Request::FlagsOnly(architectures) => architectures.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether `CUDA_ARCHITECTURES` can say the same.
    pub fn has_property_form(&self) -> bool {
        matches!(self, Request::Codes(_) | Request::Keyword(_))
    }
}

fn is_keyword(text: &str) -> bool {
    matches!(text, "all" | "all-major" | "native")
}

fn invalid(text: &str, why: &str) -> Request {
    if text.contains('$') { Request::Unknown } else { Request::Invalid(format!("`{text}` is not valid: {why}")) }
}

fn parse_name(name: &str) -> Option<(&str, Architecture)> {
    let (kind, number) = name.split_once('_').filter(|(kind, _)| matches!(*kind, "sm" | "compute" | "lto"))?;
    Some((kind, Architecture::parse(number)?))
}

/// `-arch` with no `-code`. It always adds PTX, and generic PTX beside that of a suffixed architecture.
fn shorthand(kind: &str, architecture: Architecture) -> Request {
    // sm_21 has no virtual architecture of its own.
    if kind == "lto" || architecture.number == Some(21) {
        return Request::FlagsOnly(vec![architecture]);
    }
    let generic =
        architecture.suffix().and(architecture.number).and_then(|number| Architecture::parse(&number.to_string()));
    let mut codes = vec![Code { architecture: architecture.clone(), output: Output::Virtual }];
    codes.extend((kind == "sm").then_some(Code { architecture, output: Output::Real }));
    codes.extend(generic.map(|architecture| Code { architecture, output: Output::Virtual }));
    Request::Codes(codes)
}

/// The union of requests that have a property form.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CodeSet {
    codes: BTreeSet<Code>,
    keyword: Option<SmolStr>,
}

impl CodeSet {
    pub fn add(&mut self, request: &Request) {
        match request {
            Request::Codes(codes) => self.codes.extend(codes.iter().cloned()),
            Request::Keyword(keyword) => self.keyword = Some(keyword.clone()),
            _ => {}
        }
    }

    pub fn is_empty(&self) -> bool {
        self.codes.is_empty() && self.keyword.is_none()
    }

    /// The items of `CUDA_ARCHITECTURES`, oldest first.
    pub fn items(&self) -> Vec<String> {
        let codes: Vec<&Code> = self.codes.iter().collect();
        let spelt = codes.chunk_by(|a, b| a.architecture == b.architecture).map(|same| match same {
            [Code { architecture, output: Output::Real }] => format!("{architecture}-real"),
            [Code { architecture, output: Output::Virtual }] => format!("{architecture}-virtual"),
            _ => same[0].architecture.to_string(),
        });
        spelt.chain(self.keyword.iter().map(SmolStr::to_string)).collect()
    }
}

impl<'a> FromIterator<&'a Request> for CodeSet {
    fn from_iter<I: IntoIterator<Item = &'a Request>>(requests: I) -> CodeSet {
        let mut set = CodeSet::default();
        requests.into_iter().for_each(|request| set.add(request));
        set
    }
}

/// The `-gencode` values for one name that `cuda_select_nvcc_arch_flags` takes, such as `7.5+PTX` or `Pascal`.
pub fn gencode_for_names(name: &str) -> Option<Vec<String>> {
    let (name, with_ptx) = name.strip_suffix("+PTX").map_or((name, false), |name| (name, true));
    if let Some(members) = FINDCUDA.architecture_names.get(name) {
        let mut names: Vec<String> = members.iter().map(str::to_owned).collect();
        names.last_mut().filter(|_| with_ptx).into_iter().for_each(|last| last.push_str("+PTX"));
        return names.iter().map(|name| gencode_for_names(name)).collect::<Option<Vec<_>>>().map(|all| all.concat());
    }
    let (real, source) = name.strip_suffix(')').and_then(|pair| pair.split_once('(')).unwrap_or((name, name));
    let number = |dotted: &str| Architecture::parse(&dotted.replace('.', "")).filter(|_| dotted.contains('.'));
    let (real, source) = (number(real)?, number(source)?);
    let ptx = with_ptx.then(|| format!("arch=compute_{source},code=compute_{source}"));
    Some(std::iter::once(format!("arch=compute_{source},code=sm_{real}")).chain(ptx).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn items(request: Request) -> String {
        CodeSet::from_iter([&request]).items().join(";")
    }

    #[test]
    fn flags_translate_to_the_same_code() {
        assert_eq!(items(Request::of_arch("sm_75", None)), "75");
        assert_eq!(items(Request::of_arch("compute_75", None)), "75-virtual");
        assert_eq!(items(Request::of_arch("compute_75", Some("sm_75"))), "75-real");
        assert_eq!(items(Request::of_arch("sm_90a", None)), "90-virtual;90a");
        assert_eq!(items(Request::of_gencode("code=[sm_75,compute_75],arch=compute_75")), "75");
        assert_eq!(items(Request::of_gencode("arch=compute_${N},code=\"sm_${N}\"")), "${N}-real");
        assert!(matches!(Request::of_gencode("arch=compute_75,code=sm_86"), Request::FlagsOnly(_)));
    }

    #[test]
    fn what_nvcc_refuses_is_invalid() {
        for value in [
            "arch=sm_75,code=sm_75",
            "arch=compute_75",
            "arch=compute_80,code=sm_75",
            "arch=compute_75,code=sm_75,compute_75",
        ] {
            assert!(matches!(Request::of_gencode(value), Request::Invalid(_)), "{value}");
        }
        assert!(matches!(Request::of_arch("sm_7.5", None), Request::Invalid(_)));
    }

    #[test]
    fn toolkits_gain_and_lose_architectures() {
        let built = |name, major, minor| Architecture::parse(name).unwrap().is_built_by(Version::new(major, minor));
        assert!(built("50", 12, 9) && !built("50", 13, 0) && !built("35", 12, 0));
        assert!(built("100f", 12, 9) && !built("100f", 12, 8) && !built("80a", 12, 9));
        assert_eq!(oldest_architecture(Version::new(13, 2)).unwrap().as_str(), "75");
    }
}
