//! Works out what a removal takes with it: separators, emptied arguments, commands with no effect, emptied blocks.

use std::collections::{BTreeMap, BTreeSet};

use super::editor::Place;
use super::style::{indentation, line_start, next_line};
use super::{Edit, Editor};
use crate::syntax::{Argument, Command, Quoting, Site, Span};

/// Sorts spans, and joins those that touch.
fn joined(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable();
    spans.dedup_by(|next, last| {
        let touches = next.file == last.file && next.start <= last.end;
        if touches {
            last.end = last.end.max(next.end);
        }
        touches
    });
    spans
}

/// Whether an argument's text holds no word, apart from what only wraps words.
fn is_hollow(text: &str) -> bool {
    let text = text.trim_matches(is_separator);
    let inner = text.strip_prefix("$<$<").and_then(|rest| Some(rest.strip_suffix('>')?.split_once(">:")?.1));
    text.is_empty() || text == "SHELL:" || inner.is_some_and(is_hollow)
}

fn is_separator(character: char) -> bool {
    character.is_ascii_whitespace() || character == ';'
}

/// Whether a command does nothing with only these arguments left.
fn has_no_effect(name: &str, arguments: &[String]) -> bool {
    let is_keyword = |word: &String| matches!(word.as_str(), "PRIVATE" | "PUBLIC" | "INTERFACE" | "BEFORE" | "SYSTEM");
    match (name, arguments) {
        ("set", [variable, value]) => value.trim_matches(is_separator) == format!("${{{variable}}}"),
        ("list" | "string", [verb, _]) => matches!(verb.as_str(), "APPEND" | "PREPEND"),
        ("set_property", [.., verb, _, _]) => verb.starts_with("APPEND"),
        ("set_target_properties", [.., last]) => last == "PROPERTIES",
        (_, [_, rest @ ..]) if name.starts_with("target_") => rest.iter().all(is_keyword),
        (_, rest) => name != "set" && rest.iter().all(is_keyword),
    }
}

/// What removals leave of an argument.
struct Remains {
    /// All of it is removed at once.
    is_whole: bool,
    cuts: Vec<Span>,
    rest: String,
}

impl Remains {
    fn is_gone(&self) -> bool {
        self.is_whole || (!self.cuts.is_empty() && is_hollow(&self.rest))
    }
}

impl Editor<'_> {
    /// Every stretch of text that goes, sorted and apart.
    pub(super) fn removals(&mut self) -> Vec<Span> {
        let mut by_command: BTreeMap<Site, Vec<Span>> = BTreeMap::new();
        for &span in &self.removed_text {
            self.files.site_at(span).into_iter().for_each(|site| by_command.entry(site).or_default().push(span));
        }
        let mut spans: Vec<Span> = self.removed_comments.iter().copied().filter(|span| span.start < span.end).collect();
        for (site, removed) in by_command {
            match self.thin_out(self.files.command(site), &removed) {
                Some(cuts) => spans.extend(cuts),
                None => self.remove(site),
            }
        }
        let is_rewritten = |blanks: &&Span| self.has_changed(**blanks);
        spans.extend(self.shifted.iter().filter(|blanks| !is_rewritten(blanks)));
        self.remove_emptied_blocks();
        spans.extend(self.removed.iter().flat_map(|&site| self.command_cuts(site)));
        joined(spans)
    }

    /// The cuts that take `removed` out of a command, or `None` if the command can go.
    fn thin_out(&mut self, command: &Command, removed: &[Span]) -> Option<Vec<Span>> {
        let (mut cuts, mut left, mut gone) = (Vec::new(), Vec::new(), Vec::new());
        let remains: Vec<Remains> = command.arguments.iter().map(|it| self.remains(it, removed)).collect();
        let mut values = remains.iter().skip(1).take_while(|it| !matches!(it.rest.as_str(), "CACHE" | "PARENT_SCOPE"));
        let loses_every_value = command.name == "set" && values.all(Remains::is_gone);
        for (position, (argument, remains)) in command.arguments.iter().zip(remains).enumerate() {
            // `set(x "")` defines x, and a property needs its value.
            let needs_value =
                (loses_every_value && position == 1) || (command.name.ends_with("_properties") && !remains.is_whole);
            match (remains.is_gone(), needs_value) {
                (true, false) => gone.push(position),
                (true, true) => {
                    match argument.quoting {
                        Quoting::Quoted => cuts.push(argument.content),
                        _ => self.replace(argument.span, "\"\""),
                    }
                    left.push(String::new());
                }
                (false, _) => {
                    cuts.extend(remains.cuts);
                    left.push(remains.rest);
                }
            }
        }
        if has_no_effect(&command.name, &left) {
            return None;
        }
        for run in gone.chunk_by(|a, b| a + 1 == *b) {
            cuts.extend(self.argument_cuts(command, run[0], run[run.len() - 1]));
        }
        Some(cuts)
    }

    fn remains(&self, argument: &Argument, removed: &[Span]) -> Remains {
        let cuts = self.word_cuts(argument, removed);
        let (mut rest, mut done) = (String::new(), argument.content.start);
        for cut in cuts.iter().chain([&argument.content.at_end()]) {
            rest.push_str(&self.current_text(Span { start: done, end: cut.start, ..*cut }));
            done = cut.end;
        }
        Remains { is_whole: removed.iter().any(|span| span.contains(argument.content)), cuts, rest }
    }

    /// The removed words of an argument, each run with the separators on one side.
    fn word_cuts(&self, argument: &Argument, removed: &[Span]) -> Vec<Span> {
        let content = argument.content;
        let text = &self.files.get(content.file).text;
        let is_gap = |character| is_separator(character) || character == '\\';
        let with_gap_before = |span: &Span| {
            let before = text[content.start as usize..span.start as usize].trim_end_matches(is_gap);
            Span { start: content.start + before.len() as u32, ..*span }
        };
        let mut cuts = joined(removed.iter().filter(|span| content.contains(**span)).map(with_gap_before).collect());
        for cut in &mut cuts {
            let (before, after) =
                (&text[content.start as usize..cut.start as usize], &text[cut.end as usize..content.end as usize]);
            let took_gap = self.files.text(*cut).starts_with(is_gap);
            if !took_gap && (before.is_empty() || before.ends_with(':')) {
                cut.end += (after.len() - after.trim_start_matches(is_separator).len()) as u32;
            } else if !after.is_empty() && !after.starts_with(is_gap) && !after.starts_with('>') {
                // What follows was glued to the word, and still needs the separator.
                cut.start = cut.end - self.files.text(*cut).trim_start_matches(is_gap).len() as u32;
            }
        }
        joined(cuts)
    }

    /// The cuts for a run of arguments. Comments between them stay.
    fn argument_cuts(&self, command: &Command, first: usize, last: usize) -> Vec<Span> {
        let arguments = &command.arguments;
        let text = &self.files.get(command.span.file).text;
        let between = |start, end| Span { start, end, ..command.span };
        let before = if first == 0 { arguments[0].span.start } else { arguments[first - 1].span.end };
        let after = arguments.get(last + 1).map_or(command.span.end - 1, |next| next.span.start);
        let gaps = (first..=last)
            .map(|at| between(if at == first { before } else { arguments[at - 1].span.end }, arguments[at].span.start));
        let (run, trailing) =
            (arguments[first].span.to(arguments[last].span), between(arguments[last].span.end, after));
        if gaps.chain([trailing]).any(|gap| self.files.text(gap).contains('#')) {
            let own_line = |argument: &Argument| {
                let (start, end) =
                    (line_start(text, argument.span.start as usize), next_line(text, argument.span.end as usize));
                let is_alone = text[start..end].trim() == self.files.text(argument.span);
                let blanks = text[argument.span.end as usize..].bytes().take_while(|&byte| byte == b' ').count();
                if is_alone {
                    between(start as u32, end as u32)
                } else {
                    between(argument.span.start, argument.span.end + blanks as u32)
                }
            };
            return arguments[first..=last].iter().map(own_line).collect();
        }
        // Of the gaps on either side, the one with a line break stays, unless the command ends there.
        let breaks = |span| self.files.text(span).contains('\n');
        let takes_trailing =
            first == 0 || (last + 1 < arguments.len() && breaks(between(before, run.start)) && !breaks(trailing));
        vec![if takes_trailing { run.to(trailing) } else { between(before, run.end) }]
    }

    /// Whole lines, but for the comments in them.
    fn command_cuts(&self, site: Site) -> Vec<Span> {
        let (text, command) = (&self.files.get(site.file).text, self.files.command(site));
        let mut comments = Vec::new();
        let gap_starts = std::iter::once(command.name_span().end).chain(command.arguments.iter().map(|it| it.span.end));
        let gap_ends = command.arguments.iter().map(|it| it.span.start).chain([command.span.end]);
        for (start, end) in gap_starts.zip(gap_ends) {
            if let Some(hash) = text[start as usize..end as usize].find('#').map(|at| start as usize + at)
                && let Some(last_break) = text[hash..end as usize].rfind('\n')
            {
                comments.push(text[..hash].trim_end_matches([' ', '\t']).len()..hash + last_break + 1);
            }
        }
        let (start, end) = (line_start(text, command.span.start as usize), next_line(text, command.span.end as usize));
        let trailing = text[command.span.end as usize..end].trim_start();
        let mut from = if trailing.is_empty() || !comments.is_empty() { start } else { command.span.start as usize };
        let mut cuts = Vec::new();
        for comment in comments {
            cuts.push(Span::new(site.file, from..comment.start));
            from = comment.end;
        }
        cuts.push(Span::new(site.file, from..end - trailing.len()));
        cuts
    }

    /// Blocks whose every command is removed, and emptied clauses at the end of an `if()`.
    fn remove_emptied_blocks(&mut self) {
        let opener = |site: Site| {
            let script = self.files.script_of(site);
            script.command(site.index).parent.map(|clause| site.with_index(script.statement_start(clause)))
        };
        let mut pending: BTreeSet<Site> = self.removed.iter().copied().filter_map(opener).collect();
        while let Some(start) = pending.pop_last() {
            let script = self.files.script_of(start);
            if self.removed.contains(&start) || !matches!(script.command(start.index).name.as_str(), "if" | "foreach") {
                continue;
            }
            let clauses: Vec<u32> =
                std::iter::successors(Some(start.index), |&at| script.command(at).body_end).collect();
            let is_empty = |pair: &&[u32]| {
                let (clause, end) = (start.with_index(pair[0]), start.with_index(pair[1]));
                (pair[0] + 1..pair[1]).all(|index| self.removed.contains(&start.with_index(index)))
                    && self.inserted.range((clause, Place::After)..=(end, Place::Before)).next().is_none()
            };
            let emptied: Vec<u32> = clauses.windows(2).rev().take_while(is_empty).map(|pair| pair[0]).collect();
            self.removed.extend(emptied.iter().map(|&clause| start.with_index(clause)));
            if emptied.last() == Some(&start.index) {
                self.removed.extend(clauses.last().map(|&end| start.with_index(end)));
                pending.extend(opener(start));
            }
        }
    }

    /// Lines that go take the blank one below them along, if it would follow another or start a block.
    pub(super) fn drop_doubled_blank_lines(&self, removals: &mut Vec<Span>, insertions: &[Edit]) {
        let inserted: BTreeSet<Span> = insertions.iter().map(|edit| edit.span).collect();
        for removal in removals.iter_mut() {
            let span = *removal;
            let text = &self.files.get(span.file).text;
            let (start, end) = (span.start as usize, span.end as usize);
            let is_lines = line_start(text, start) == start && text[..end].ends_with('\n');
            if !is_lines || inserted.range(span.at_start()..=span.at_end()).next().is_some() {
                continue;
            }
            let above = if start == 0 { 0 } else { line_start(text, start - 1) };
            let below = next_line(text, end);
            let opens_block = |site: Site| self.files.command(site).body_end.is_some();
            let follows_gap = text[above..start].trim().is_empty()
                || (below > end
                    && self
                        .files
                        .site_at(
                            Span::new(span.file, above..above).slice(indentation(text, above).len()..start - above),
                        )
                        .is_some_and(opens_block));
            if follows_gap && text[end..below].trim().is_empty() {
                *removal = Span::new(span.file, if below > end { start..below } else { above..end });
            }
        }
        *removals = joined(std::mem::take(removals));
    }
}
