//! What a misspelt architecture was meant to be.

use super::Request;

/// `sm_7.5` is `75`.
fn number(name: &str) -> String {
    let prefixes = ["compute_", "compute", "sm_", "sm", "SM_"];
    prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name).replace('.', "")
}

/// The items of `CUDA_ARCHITECTURES` for text such as `7.5,sm_80`, if each is an architecture that exists.
pub fn respell_items(text: &str) -> Option<Vec<String>> {
    let item = |name: &str| {
        let item = number(name.trim_end_matches("+PTX")) + if name.starts_with("compute") { "-virtual" } else { "" };
        let exists = Request::of_item(&item).architectures().first().is_some_and(|it| it.lifetime().is_some());
        exists.then_some(item)
    };
    text.split([',', ' '])
        .filter(|name| !name.is_empty())
        .map(item)
        .collect::<Option<Vec<_>>>()
        .filter(|it| !it.is_empty())
}

/// The value of `-arch`, `-code` or `-gencode` with each name in nvcc's form. It may still be invalid.
pub fn respell_option(option: &str, value: &str, has_code: bool) -> String {
    let name = |name: &str, is_virtual: bool| {
        format!("{}_{}", if is_virtual || name.starts_with("compute") { "compute" } else { "sm" }, number(name))
    };
    let list = |names: &str| names.split(',').map(|it| name(it, false)).collect::<Vec<_>>().join(",");
    match (option, value.strip_prefix("arch=").and_then(|rest| rest.split_once(",code="))) {
        ("arch", _) => name(value, has_code),
        ("code", _) => list(value),
        (_, Some((arch, codes))) => {
            let codes = list(codes.trim_matches(['[', ']']));
            let codes = if codes.contains(',') { format!("[{codes}]") } else { codes };
            format!("arch={},code={codes}", name(arch, true))
        }
        _ => value.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_respelt_only_as_architectures_that_exist() {
        assert_eq!(respell_items("7.5, sm_80 compute_90a").unwrap(), ["75", "80", "90a-virtual"]);
        assert_eq!(respell_items("7.6"), None);
        assert_eq!(respell_items("Auto"), None);
    }

    #[test]
    fn options_get_the_prefixes_and_brackets_that_nvcc_wants() {
        assert_eq!(respell_option("arch", "7.5", false), "sm_75");
        assert_eq!(respell_option("arch", "sm_75", true), "compute_75");
        let value = respell_option("gencode", "arch=sm_75,code=sm_75,compute_75", false);
        assert_eq!(value, "arch=compute_75,code=[sm_75,compute_75]");
    }
}
