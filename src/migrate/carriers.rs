//! The project's own variables that hold nothing but architecture flags. They come to hold items instead.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::Plan;
use super::architectures::{Addition, items_of};
use super::template::reference;
use crate::catalog::{CommandRole, FINDCUDA};
use crate::model::{Channel, Flag, Piece, PieceKind, Unknown};
use crate::nvcc::is_architecture_option;
use crate::syntax::Site;

#[derive(Default)]
pub struct Carriers {
    names: BTreeSet<SmolStr>,
    /// The commands that fill them.
    pub sites: BTreeSet<Site>,
    pub has_selection: bool,
    pending_names: Vec<SmolStr>,
    pending_sites: Vec<Site>,
}

impl Carriers {
    fn add_name(&mut self, name: &str) {
        self.pending_names.extend(self.names.insert(name.into()).then(|| name.into()));
    }

    fn add_site(&mut self, site: Site) {
        self.pending_sites.extend(self.sites.insert(site).then_some(site));
    }
}

impl Plan<'_> {
    fn is_selection(&self, site: Site) -> bool {
        FINDCUDA
            .commands
            .get(self.files.command(site).name.as_str())
            .is_some_and(|it| it.role == CommandRole::SelectArchitectures)
    }

    /// The architectures among a command's flags, written out or in a variable. `None` if they cannot become items.
    pub(super) fn addition(&self, flags: &[Flag], carriers: &mut Carriers) -> Option<Addition> {
        let written: Vec<Flag> = flags.iter().filter(|flag| is_architecture_option(flag.name)).cloned().collect();
        let mut addition = Addition { items: items_of(self.model, &written)?, flags: written };
        for flag in flags.iter().filter(|flag| flag.name.is_empty()) {
            if let Some(piece) = reference(&flag.words[0])
                && self.is_carrier(piece, carriers)?
            {
                carriers.add_name(&piece.text);
                addition.items.push(self.spell(&flag.words[0]));
                addition.flags.push(flag.clone());
            }
        }
        Some(addition)
    }

    /// `None` if the variable holds other flags too.
    fn is_carrier(&self, piece: &Piece, carriers: &mut Carriers) -> Option<bool> {
        let flags = Flag::parse(self.logic, &self.words_behind(piece), Channel::NvccFlags);
        let site = |flag: &Flag| self.files.site_at(flag.words[0].value.origin());
        let is_architecture =
            |flag: &Flag| is_architecture_option(flag.name) || site(flag).is_some_and(|it| self.is_selection(it));
        // The code shows it also where the model has lost track, or the flags are for a case that it has not seen.
        let mut alone = Carriers::default();
        alone.add_name(&piece.text);
        let is_by_code = self.follow_carriers(&mut alone).is_some_and(|it| !it.is_empty() || alone.has_selection);
        if !is_by_code && !flags.iter().any(is_architecture) {
            return Some(false);
        }
        for flag in &flags {
            match flag.words[0].value.pieces[0].kind {
                PieceKind::Unknown(Unknown::Other | Unknown::Output(_)) if is_by_code => {}
                _ if !is_architecture(flag) => return None,
                PieceKind::Literal => carriers.add_site(site(flag)?),
                _ => carriers.has_selection = true,
            }
        }
        Some(true)
    }

    fn follow_carriers(&self, carriers: &mut Carriers) -> Option<Vec<(Site, String)>> {
        let mut rewrites = Vec::new();
        loop {
            if let Some(site) = carriers.pending_sites.pop() {
                rewrites.extend(self.carrier_rewrite(site, carriers)?.map(|code| (site, code)));
            } else if let Some(name) = carriers.pending_names.pop() {
                self.follow_carrier(&name, carriers)?;
            } else {
                return Some(rewrites);
            }
        }
    }

    /// The new code for each command that fills a carrier. `None` if one is used for anything else.
    pub(super) fn carrier_rewrites(&self, carriers: &mut Carriers) -> Option<Vec<(Site, String)>> {
        let rewrites = self.follow_carriers(carriers)?;
        let is_followed = |site: Site| {
            let output = self.files.argument(site, 0);
            output.contains('$') || carriers.names.contains(output) || self.flow.users(output).all(|it| it == site)
        };
        let mut selections = self.uses.commands.iter().map(|(site, _)| *site).filter(|&site| self.is_selection(site));
        selections.all(is_followed).then_some(rewrites)
    }

    /// The commands by which a function sets the variable that its caller names at `position`.
    fn output_sites(&self, function: &str, position: usize) -> Vec<Site> {
        let code = self.files.commands_of(&self.uses.files);
        let mut sites = Vec::new();
        for (site, definition) in code.filter(|(_, it)| it.is_definition()) {
            let output = format!("${{{}}}", self.files.argument(site, position + 1));
            let body = (site.index..definition.body_end.unwrap_or(0)).map(|index| site.with_index(index));
            if self.files.argument(site, 0).eq_ignore_ascii_case(function) {
                sites.extend(body.filter(|&it| self.flow.assigned_variable(it) == Some(&output)));
            }
        }
        sites
    }

    fn follow_carrier(&self, name: &str, carriers: &mut Carriers) -> Option<()> {
        for &span in self.flow.mentions(name) {
            let site = self.files.site_at(span)?;
            let command = self.files.command(site);
            let position = command.arguments.iter().position(|argument| argument.content == span);
            let is_by_name = position.is_some();
            let is_sink =
                self.nvcc_writes.iter().any(|write| write.site == site) || self.makers.iter().any(|it| it.site == site);
            match self.assignment(site) {
                _ if is_sink || self.uses.is_fallback(site) => {}
                Some(_) => carriers.add_site(site),
                None if is_by_name && self.is_selection(site) => carriers.has_selection = true,
                None if is_by_name && self.model.own_commands.contains(&command.name) => {
                    self.output_sites(&command.name, position?).into_iter().for_each(|it| carriers.add_site(it))
                }
                None if command.name == "foreach" || self.flow.searches_text(site) => return None,
                None if is_by_name
                    && (command.name != "list" || self.files.argument(site, 0).ends_with("DUPLICATES")) => {}
                None if command.name == "message" => {}
                None => return None,
            }
        }
        Some(())
    }

    fn carrier_rewrite(&self, site: Site, carriers: &mut Carriers) -> Option<Option<String>> {
        let write = self.assignment(site).filter(|write| !write.is_default)?;
        // A name that is a function's parameter stands for one that the caller gives, which is followed from its use.
        if !write.variable.starts_with("${") {
            carriers.add_name(write.variable);
        }
        let (written, others): (Vec<Flag>, Vec<Flag>) =
            write.flags.iter().cloned().partition(|it| is_architecture_option(it.name));
        let mut items = items_of(self.model, &written)?;
        for flag in &others {
            carriers.add_name(&reference(&flag.words[0]).filter(|_| flag.name.is_empty())?.text);
            items.push(self.spell(&flag.words[0]));
        }
        let is_one_string =
            self.files.command(site).name == "string" || self.files.text(self.files.command(site).span).contains("} $");
        let is_list = !self.files.command(site).arguments.iter().any(|it| self.files.text(it.content).contains(' '));
        if written.is_empty() && (!is_one_string || is_list) {
            return Some(None);
        }
        let (variable, items) = (write.variable, items.join(" "));
        Some(Some(match (write.replaces, write.is_for_parent) {
            _ if write.is_cached => return None,
            (true, false) => format!("set({variable} {items})"),
            (true, true) => format!("set({variable} {items} PARENT_SCOPE)"),
            (false, false) => format!("list(APPEND {variable} {items})"),
            (false, true) => format!("set({variable} ${{{variable}}} {items} PARENT_SCOPE)"),
        }))
    }
}
