//! The `OPTIONS` of a FindCUDA call, which become options of its target or its sources.

use super::Plan;
use super::forwarding::is_for_device_link;
use super::makers::MakerKind;
use super::template::reference;
use crate::model::Word;

impl<'a> Plan<'a> {
    /// The `OPTIONS` of a call. Those for all build types may have gone to the function instead.
    pub(super) fn write_options(&mut self, at: usize, with_common: bool) {
        let maker = &self.makers[at];
        let mut lines = Vec::new();
        for (build_type, flags) in maker.options.iter().filter(|(build_type, _)| with_common || build_type.is_some()) {
            let words: Vec<&Word> =
                flags.iter().filter(|flag| !self.is_taken(flag)).flat_map(|flag| &flag.words).collect();
            if words.is_empty() || (!maker.has_cuda() && maker.kind != MakerKind::Objects) {
                continue;
            }
            let is_list = |word: &&Word| {
                let values = reference(word).map(|piece| self.model.expansions.get(&piece.origin));
                values.is_some_and(|values| {
                    values.is_none_or(|it| it.iter().any(|it| it.render().contains(';') || it.has_unknown()))
                })
            };
            let config = build_type.map(|name| {
                if name == "Debug" {
                    "$<OR:$<CONFIG:Debug>,$<CONFIG:>>".to_owned()
                } else {
                    format!("$<CONFIG:{name}>")
                }
            });
            if maker.kind == MakerKind::Objects {
                lines.push(self.source_options(at, config.as_deref(), &words));
                continue;
            }
            let spelt: Vec<String> = words.iter().map(|word| self.spell_for_shell(word)).collect();
            let text = if words.iter().any(is_list) {
                let argument = |word: &String| {
                    if word.contains([' ', '"', '(', '#']) { format!("\"{word}\"") } else { word.clone() }
                };
                lines.push(format!(
                    "string(JOIN \" \" nvcc_options {})",
                    spelt.iter().map(argument).collect::<Vec<_>>().join(" ")
                ));
                "SHELL:${nvcc_options}".to_owned()
            } else if words.len() == 1 && words[0].is_known() && !spelt[0].contains('"') {
                spelt.concat()
            } else {
                format!("SHELL:{}", spelt.join(" "))
            };
            let when = config
                .as_ref()
                .map_or("$<COMPILE_LANGUAGE:CUDA>".to_owned(), |it| format!("$<AND:$<COMPILE_LANGUAGE:CUDA>,{it}>"));
            lines.push(format!("target_compile_options({} PRIVATE \"$<{when}:{text}>\")", maker.name));
            let links = maker.compiles.iter().any(|it| self.needs_device_link_flags(it));
            if links && flags.iter().any(|flag| !self.is_taken(flag) && is_for_device_link(flag)) {
                lines.push(format!("string(REPLACE \",\" \"$<COMMA>\" nvcc_options \"{text}\")"));
                let options = config.map_or("$<DEVICE_LINK:${nvcc_options}>".to_owned(), |it| {
                    format!("$<{it}:$<DEVICE_LINK:${{nvcc_options}}>>")
                });
                lines.push(format!("target_link_options({} PRIVATE \"{options}\")", maker.name));
                self.setup.uses_device_link = true;
            }
        }
        self.makers[at].lines.extend(lines);
    }

    /// A source's options are not de-duplicated, and take no `SHELL:`, but its flags do as a command line.
    fn source_options(&self, at: usize, config: Option<&str>, words: &[&Word]) -> String {
        let spelt: Vec<String> = words.iter().map(|word| self.spell_for_shell(word)).collect();
        let flags = if words.iter().any(|word| reference(word).is_some()) {
            "${nvcc_options}".to_owned()
        } else {
            spelt.join(" ")
        };
        let join = format!("string(JOIN \" \" nvcc_options {})\n", spelt.join(" "));
        let flags = config.map_or(flags.clone(), |config| format!("$<{config}:{flags}>"));
        let command = format!(
            "set_property(SOURCE ${{{}}} APPEND_STRING PROPERTY COMPILE_FLAGS \" {flags}\")",
            self.output_variable(at)
        );
        if flags.contains("${nvcc_options}") { join + &command } else { command }
    }
}
