//! SARIF 2.1.0.

use std::collections::BTreeSet;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json::{with_first_use_of_fix, write_json};
use super::{Reporter, message_with_help};
use crate::catalog::RuleId;
use crate::files::paths;
use crate::finding::{Edit, Finding, Fix, FixKind};
use crate::syntax::Span;

const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

impl Reporter<'_> {
    pub(super) fn sarif(&self, out: &mut dyn Write, findings: &[Finding]) -> io::Result<()> {
        let rules: BTreeSet<RuleId> = findings.iter().map(|finding| finding.rule).collect();
        let mut run = json!({
            "tool": { "driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_iter().map(describe).collect::<Value>(),
            } },
            "columnKind": "unicodeCodePoints",
        });
        run["results"] = with_first_use_of_fix(findings).map(|(it, lists_fix)| self.result(it, lists_fix)).collect();
        let mut log = json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0" });
        log["runs"] = Value::Array(vec![run]);
        write_json(out, &log)
    }

    fn result(&self, finding: &Finding, lists_fix: bool) -> Value {
        let place = |span| json!({ "artifactLocation": self.artifact(span), "region": self.region(span) });
        let related = finding.labels.iter().enumerate().map(
            |(id, (span, label))| json!({ "id": id, "physicalLocation": place(*span), "message": message(label) }),
        );
        let mut result = json!({
            "ruleId": finding.rule.name(),
            "level": finding.severity,
            "message": message(&message_with_help(finding)),
            "locations": [{ "physicalLocation": place(finding.span) }],
            "relatedLocations": related.collect::<Value>(),
        });
        if let Some(fix) = finding.fix.as_ref().filter(|_| lists_fix) {
            result["fixes"] = Value::Array(vec![self.fix(fix)]);
        }
        result
    }

    fn fix(&self, fix: &Fix) -> Value {
        let replacement =
            |edit: &Edit| json!({ "deletedRegion": self.region(edit.span), "insertedContent": { "text": edit.text } });
        let changes = fix.edits.chunk_by(|a, b| a.span.file == b.span.file).map(|edits| {
            let replacements: Value = edits.iter().map(replacement).collect();
            json!({ "artifactLocation": self.artifact(edits[0].span), "replacements": replacements })
        });
        json!({
            "description": message(&fix.title),
            "artifactChanges": changes.collect::<Value>(),
            "properties": { "safe": fix.kind != FixKind::Unsafe },
        })
    }

    fn artifact(&self, span: Span) -> Value {
        let path = self.location(span).path;
        let encoded = utf8_percent_encode(path.trim_start_matches('/'), ENCODED);
        json!({ "uri": format!("{}{encoded}", if paths::is_absolute(path) { "file:///" } else { "" }) })
    }

    fn region(&self, span: Span) -> Value {
        let at = self.location(span);
        json!({ "startLine": at.line, "startColumn": at.column, "endLine": at.end_line, "endColumn": at.end_column })
    }
}

fn describe(rule: RuleId) -> Value {
    let doc = rule.doc();
    json!({
        "id": rule.name(),
        "shortDescription": { "text": doc.summary },
        "fullDescription": { "text": doc.why },
        "help": { "text": format!("{}\n\nRun `cmake-cuda-lint explain {rule}` for an example.", doc.why) },
        "defaultConfiguration": { "level": doc.severity },
    })
}

/// In a message, braces mark placeholders and brackets mark links.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]") })
}
