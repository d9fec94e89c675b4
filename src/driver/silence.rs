//! Where a project's findings are not reported, and where its files are not edited.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::root::Root;
use super::workspace::Workspace;
use crate::catalog::{RuleId, Severity};
use crate::config::{Suppression, suppressions};
use crate::files::paths;
use crate::finding::Finding;
use crate::syntax::{FileId, Span};

struct Comment {
    suppression: Suppression,
    is_used: Cell<bool>,
}

/// What the configuration and a file's own comments say about it.
struct Standing {
    /// Why the file is not the user's to lint.
    foreign: Option<&'static str>,
    ignored: Vec<RuleId>,
    file_comments: Vec<Comment>,
    /// In the order of their commands.
    command_comments: Vec<(Span, Comment)>,
}

impl Standing {
    fn comments_on(&self, span: Span) -> impl Iterator<Item = &Comment> {
        let first = self.command_comments.partition_point(|(covers, _)| covers.end <= span.start);
        let comments = self.command_comments[first..].iter();
        // Several comments above one command start at different places, and end together.
        comments.take_while(move |(covers, _)| covers.start < span.end).map(|(_, comment)| comment)
    }
}

pub struct Silence<'a> {
    workspace: &'a Workspace<'a>,
    root: &'a Root,
    standings: RefCell<FxHashMap<FileId, Rc<Standing>>>,
}

impl<'a> Silence<'a> {
    pub fn new(workspace: &'a Workspace<'a>, root: &'a Root) -> Silence<'a> {
        Silence { workspace, root, standings: RefCell::default() }
    }

    /// Why the file at `path` is neither reported nor edited.
    pub fn foreign(&self, path: &str) -> Option<&'static str> {
        let reason = |path: &str| match () {
            _ if !paths::is_within(path, &self.root.top) => Some("is outside the paths given"),
            _ if self.root.config.excludes(path) => Some("is excluded"),
            _ => self.workspace.tree.passes_over(path),
        };
        reason(path).or_else(|| reason(&self.workspace.files.real_path(path, &self.root.boundary)))
    }

    fn standing(&self, id: FileId) -> Rc<Standing> {
        let look_up = || {
            let file = self.workspace.files.get(id);
            let (mut file_comments, mut command_comments) = (Vec::new(), Vec::new());
            for suppression in suppressions(file) {
                let comment = Comment { suppression, is_used: Cell::new(false) };
                match comment.suppression.covers {
                    Some(covers) => command_comments.push((covers, comment)),
                    None => file_comments.push(comment),
                }
            }
            command_comments.sort_by_key(|(covers, _)| (covers.end, covers.start));
            let ignored = self.root.config.rules_ignored_in(&file.path).collect();
            Rc::new(Standing { foreign: self.foreign(&file.path), ignored, file_comments, command_comments })
        };
        self.standings.borrow_mut().entry(id).or_insert_with(look_up).clone()
    }

    /// Whether a finding is kept from the user.
    pub fn hides(&self, finding: &Finding) -> bool {
        self.suppresses(finding) || self.standing(finding.span.file).foreign.is_some()
    }

    /// Whether a finding's rule is silenced at its place. The comments that do it count as used.
    pub fn suppresses(&self, finding: &Finding) -> bool {
        let standing = self.standing(finding.span.file);
        let start = Span { end: finding.span.start + 1, ..finding.span };
        let comments = standing.file_comments.iter().chain(standing.comments_on(start));
        let naming = comments.filter(|comment| comment.suppression.rule == Ok(finding.rule));
        let is_suppressed = naming.map(|comment| comment.is_used.set(true)).count() > 0;
        is_suppressed || standing.ignored.contains(&finding.rule)
    }

    /// Why a fix may not edit `span`. A comment on a command keeps every fix away from it;
    /// a rule that is silenced in a whole file keeps away only its own, which `is_own` picks.
    pub fn protection(&self, span: Span, is_own: impl Fn(RuleId) -> bool) -> Option<String> {
        let standing = span.is_somewhere().then(|| self.standing(span.file))?;
        let in_comments = standing.file_comments.iter().filter_map(|it| it.suppression.rule.as_ref().ok());
        if let Some(reason) = standing.foreign {
            Some(format!("the file {reason}"))
        } else if let Some(rule) = in_comments.chain(&standing.ignored).find(|&&rule| is_own(rule)) {
            Some(format!("`{rule}` is ignored in the file"))
        } else {
            standing.comments_on(span).next().map(|_| "the command has a suppression comment".to_owned())
        }
    }

    /// The comments in a file that are malformed, or have hidden nothing though their rule ran.
    pub fn unused_comments(&self, file: FileId) -> Vec<Finding> {
        let standing = self.standing(file);
        let comments = standing.file_comments.iter().chain(standing.command_comments.iter().map(|(_, it)| it));
        // Another project that runs the file may need the comment.
        let is_judged = |rule: RuleId| {
            rule != RuleId::UnusedSuppression
                && self.root.config.is_selected(rule)
                && self.workspace.sharers(self.root, file).is_none()
        };
        let report = |Comment { suppression, is_used }: &Comment| {
            let (message, help) = match &suppression.rule {
                Ok(rule) if is_used.get() || !is_judged(*rule) => return None,
                Ok(rule) => (format!("there is no `{rule}` finding here to suppress"), "remove it from the comment"),
                Err(mistake) => ("this comment suppresses nothing".to_owned(), mistake.as_str()),
            };
            Some(Finding::new(RuleId::UnusedSuppression, Severity::Warning, suppression.name, message).help(help))
        };
        comments.filter_map(report).filter(|finding| !self.hides(finding)).collect()
    }
}
