//! The host compiler, which the language must know before it is enabled.

use super::Plan;
use super::uses::Mention;
use crate::model::{Read, Step};
use crate::syntax::{Site, Version};

const OLD: &str = "CUDA_HOST_COMPILER";
const NEW: &str = "CMAKE_CUDA_HOST_COMPILER";

impl Plan<'_> {
    pub(super) fn translate_host_compiler(&mut self) {
        let keeps_default = self.keep_default_host_compiler();
        if !self.setup.needs_language {
            return self.drop_input(OLD);
        }
        let can_choose = self.setup.enabled_at.is_none();
        if can_choose {
            self.drop_ignored(|name| name == NEW);
        }
        for mention in self.uses.mentions_of(OLD).copied().collect::<Vec<Mention>>() {
            let runs = self.model.runs(mention.site);
            let is_early = can_choose && runs.iter().all(|&run| self.is_before_setup(run));
            if mention.is_assigned && !is_early {
                self.move_host_compiler(mention);
            } else if mention.is_assigned && runs.iter().any(|&run| self.is_erased(mention.site, run)) {
                let message = "FindCUDA ignores this on the first configure, and uses it from the second";
                self.block(mention.span, message, "move it below `find_package(CUDA)`, or remove it");
            } else if mention.is_assigned || is_early || !keeps_default {
                self.editor.replace(mention.span, NEW);
            }
        }
        // As a flag it would come too late for CMake's test of the compiler.
        let can_move = can_choose && !self.flags_escape();
        for write in self.nvcc_writes.clone().iter().filter(|it| can_move && it.suffix().is_empty()) {
            for flag in write.flags.iter().filter(|flag| flag.name == "ccbin") {
                if self.is_tested(flag) {
                    continue;
                }
                let spelt = self.spell(&flag.words[flag.words.len() - 1]);
                let value =
                    if flag.words.len() == 1 { spelt.split_once('=').map_or("", |(_, value)| value) } else { &spelt };
                if let Some(code) = self.moved_to_setup(write.site, &format!("set({NEW} {value})")) {
                    self.setup.before_enabling.push(code);
                    self.take(flag);
                }
            }
        }
    }

    /// FindCUDA's variable has the C compiler where nobody chooses one, and the language's is empty.
    fn keep_default_host_compiler(&mut self) -> bool {
        let relies_on_it = |read: &Read| {
            read.name == OLD
                && !self.is_inspection(read.step.site)
                && !self.is_before_setup(read.step)
                && !self.model.entails(read.step.cond, read.is_set)
        };
        let is_needed = self.model.reads.iter().any(relies_on_it);
        let definition = format!(
            "if({NEW})\n  set({OLD} \"${{{NEW}}}\")\nelseif(NOT {OLD})\n  set({OLD} \"${{CMAKE_C_COMPILER}}\")\nendif()"
        );
        self.setup.definitions.extend(is_needed.then(|| (OLD.to_owned(), definition)));
        is_needed
    }

    /// Whether a Linux build, on its first configure, has had another compiler than the one that is set at `site`.
    fn is_erased(&self, site: Site, run: Step) -> bool {
        let text = self.files.text(self.files.command(site).span);
        let has_new_policy = self.model.minimum_at(run) >= Some(Version::new(3, 21));
        !has_new_policy
            && !text.contains("CACHE")
            && !text.contains("_COMPILER}")
            && self.model.holds_by_default(self.logic.and(run.cond, self.model.machine.linux))
    }

    fn move_host_compiler(&mut self, mention: Mention) {
        let (site, command) = (mention.site, self.files.command(mention.site));
        let Some(write) = self.assignment(site).filter(|write| write.replaces && !write.is_for_parent) else {
            return self.block(
                mention.span,
                "the host compiler is computed after CUDA is found",
                "set it before `find_package(CUDA)`, in the cache",
            );
        };
        let value = command.arguments.get(1).map_or(String::new(), |value| self.editor.current_text(value.span));
        // FindCUDA has already made the entry, so a default has no effect.
        if write.is_default || write.flags.is_empty() {
            return self.editor.remove(site);
        }
        let can_move = self.setup.enabled_at.is_none();
        match can_move.then(|| self.move_to_setup(site, &format!("set({NEW} {value})"))).flatten() {
            Some(code) if self.setup.before_enabling.contains(&code) => {}
            Some(code) => self.setup.before_enabling.push(code),
            None => {
                let flag = format!("-ccbin \\\"{}\\\"", value.trim_matches('"'));
                if self.is_mixed {
                    self.block(
                        mention.span,
                        "this host compiler would also be used for the native targets",
                        "set `CMAKE_CUDA_HOST_COMPILER` before CUDA is enabled",
                    );
                } else if self.model.runs(site).iter().any(|&run| self.model.is_in_function(run)) {
                    self.block(
                        mention.span,
                        "the language takes no host compiler from inside a function",
                        "set it where CUDA is found, outside functions",
                    );
                }
                self.editor.replace_command(site, format!("string(APPEND CMAKE_CUDA_FLAGS \" {flag}\")"));
            }
        }
    }
}
