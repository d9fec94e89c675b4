//! Programs that run while configuring. Their output is unknown, and some of them ask the GPU about itself.

use memchr::memmem;

use crate::catalog::CMAKE;
use crate::cuda::SourceKind;
use crate::eval::{Arg, Evaluator};
use crate::files::paths;
use crate::model::{Unknown, Value};

fn has_probe_sign(text: &str) -> bool {
    CMAKE.probe_signs.iter().any(|sign| text.contains(sign))
}

impl Evaluator<'_, '_> {
    /// `file(WRITE)`.
    pub(super) fn note_written(&mut self, path: &Arg, texts: &[Arg]) {
        if texts.iter().any(|text| has_probe_sign(&text.value.render())) {
            self.gpu_programs.insert(paths::file_name(&path.value.render()).into());
        }
    }

    fn asks_gpu(&self, text: &str) -> bool {
        let path = paths::join(self.source_folder(), text);
        let holds_sign =
            |text: &[u8]| CMAKE.probe_signs.iter().any(|sign| memmem::find(text, sign.as_bytes()).is_some());
        let is_program = SourceKind::of(&path).is_some() || path.ends_with(".py") || path.ends_with(".sh");
        has_probe_sign(text)
            || self.gpu_programs.contains(paths::file_name(text))
            || (is_program && self.is_readable(&path) && self.files.probe(&path, holds_sign))
    }

    pub(super) fn run_process(&mut self, args: &[Arg]) {
        let command = self.files.command(self.site).name.as_str();
        // One argument may be a whole command for a shell.
        let texts: Vec<_> = args.iter().map(|arg| arg.value.render()).collect();
        let words: Vec<&str> = texts.iter().flat_map(|text| text.split([' ', '"', '\''])).collect();
        let mut candidates =
            words.iter().copied().chain(texts.iter().map(|text| &**text).filter(|it| it.contains(' ')));
        let mut is_probe = command != "try_compile" && candidates.any(|text| self.asks_gpu(text));
        if let Some(at) = words.iter().position(|word| *word == "-o").filter(|_| is_probe)
            && let [program, rest @ ..] = &words[at + 1..]
        {
            let program = paths::file_name(program);
            self.gpu_programs.insert(program.into());
            is_probe = words.iter().any(|word| matches!(*word, "--run" | "-run"))
                || rest.iter().any(|word| paths::file_name(word) == program);
        }
        self.model.probes.extend(is_probe.then_some(self.step()));
        let results = ["try_compile", "try_run"].iter().position(|name| *name == command).map_or(0, |at| at + 1);
        let named =
            args.windows(2).filter(|pair| pair[0].word().ends_with("_VARIABLE") || pair[0].word() == "RETURN_VALUE");
        for output in args.iter().take(results).chain(named.map(|pair| &pair[1])) {
            let why = if is_probe { Unknown::Probe } else { Unknown::Output(self.order) };
            self.output(output, Value::unknown(output.value.render(), self.span(), why));
        }
    }
}
