//! `cuda_select_nvcc_arch_flags`, whose result becomes items of `CUDA_ARCHITECTURES`.

use super::Plan;
use super::template::words_of;
use crate::catalog::{CMAKE, CommandRole, FINDCUDA};
use crate::nvcc::{CodeSet, Request, gencode_for_names};
use crate::syntax::Site;

const FUNCTION: &str = "select_cuda_architectures";

/// `None` for a name that is unknown, or that the property cannot say.
fn items_for<'n>(names: impl IntoIterator<Item = &'n str>) -> Option<String> {
    let values: Vec<Vec<String>> = names.into_iter().map(gencode_for_names).collect::<Option<_>>()?;
    let requests: Vec<Request> = values.iter().flatten().map(|value| Request::of_gencode(value)).collect();
    requests.iter().all(Request::has_property_form).then(|| CodeSet::from_iter(&requests).items().join(" "))
}

/// The GPUs of this machine, or where it has none, FindCUDA's common ones.
fn automatic(command: &str) -> String {
    format!(
        "if(CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES \"^[0-9]\")\n  {command} ${{CMAKE_CUDA_ARCHITECTURES_NATIVE}})\n\
         else()\n  {command} {})\nendif()",
        items_for(["Common"]).unwrap_or_default()
    )
}

/// For names that users give, or that are computed.
fn function() -> String {
    let families = FINDCUDA.architecture_names.keys().filter(|name| !name.contains('+'));
    let families = families.filter_map(|name| Some(format!("  set({name} {})\n", items_for([name.as_str()])?)));
    let automatic = automatic("set(Auto").replace('\n', "\n  ");
    format!(
        "# Turns names such as 7.5, 8.6+PTX, Pascal and Auto into items of CUDA_ARCHITECTURES.\n\
         function({FUNCTION} result)\n{}  {automatic}\n  \
         string(REGEX MATCHALL \"[^; \\t]+\" names \"${{ARGN}}\")\n  \
         if(NOT names)\n    set(names Auto)\n  endif()\n  \
         set(items \"\")\n  \
         foreach(name IN LISTS names)\n    \
         string(REPLACE \"+PTX\" \"\" plain ${{name}})\n    \
         if(plain MATCHES \"^([0-9]+)[.]([0-9][af]?)\")\n      \
         list(APPEND items ${{CMAKE_MATCH_1}}${{CMAKE_MATCH_2}}-real)\n    \
         elseif(DEFINED ${{plain}})\n      list(APPEND items ${{${{plain}}}})\n    \
         else()\n      message(FATAL_ERROR \"Unknown CUDA architecture: ${{name}}\")\n    endif()\n    \
         if(items AND NOT plain STREQUAL name)\n      list(TRANSFORM items REPLACE \"-real\" \"\" AT -1)\n    endif()\n  \
         endforeach()\n  \
         set(${{result}} ${{items}} PARENT_SCOPE)\n\
         endfunction()",
        families.collect::<String>()
    )
}

impl Plan<'_> {
    pub(super) fn translate_selections(&mut self) {
        for &(site, _) in self.uses.commands.iter().filter(|(_, it)| it.role == CommandRole::SelectArchitectures) {
            self.translate_selection(site);
        }
    }

    fn translate_selection(&mut self, site: Site) {
        let Some((output, names)) = self.files.command(site).arguments.split_first() else { return };
        if !self.setup.needs_language {
            return self.block_at(
                site,
                "architectures are selected, but FindCUDA compiles nothing",
                "write the flags out",
            );
        }
        let (output, words) = (self.files.text(output.span), words_of(self.files, self.logic, names));
        let names: Option<Vec<&str>> = words.iter().map(|word| word.known()).collect();
        match names.as_deref() {
            Some([] | ["Auto"]) => {
                self.require(CMAKE.features["native"]);
                self.editor.replace_command(site, automatic(&format!("set({output}")));
            }
            Some(names) => match items_for(names.iter().copied()) {
                Some(items) => self.editor.replace_command(site, format!("set({output} {items})")),
                None => {
                    self.block_at(site, "`CUDA_ARCHITECTURES` cannot say one of these", "write its `-gencode` flag out")
                }
            },
            None => {
                self.require(CMAKE.features["native"]);
                self.editor.rename(site, FUNCTION);
                self.setup.functions.extend((!self.setup.functions.contains(&function())).then(function));
            }
        }
        if self.uses.has_text(&format!("{output}_readable")) {
            self.editor.insert_after(site, format!("string(JOIN \" \" {output}_readable ${{{output}}})"));
        }
    }
}
