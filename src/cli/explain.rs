//! `cmake-cuda-lint explain [RULE]`: what a rule means, from its file in `rules/`.

use std::collections::BTreeMap;

use colored::Colorize;

use super::{Status, print};
use crate::catalog::RuleId;

const WIDTH: usize = 100;

#[derive(clap::Args)]
pub struct Arguments {
    /// The rule's name; without one, all rules are listed
    rule: Option<RuleId>,
}

pub fn run(arguments: Arguments) -> Result<Status, String> {
    print(|out| out.write_all(arguments.rule.map_or_else(list, describe).as_bytes())).map(|()| Status::Clean)
}

fn list() -> String {
    let width = RuleId::ALL.iter().map(|rule| rule.name().len()).max().unwrap_or(0);
    let line = |rule: &RuleId| {
        format!("{}  {:7}  {}\n", format!("{rule:width$}").bold(), rule.doc().severity, rule.doc().summary)
    };
    RuleId::ALL.iter().map(line).collect::<String>() + "\nFor more on one, run `cmake-cuda-lint explain RULE`.\n"
}

fn describe(rule: RuleId) -> String {
    let doc = rule.doc();
    let version = doc.cuda_version.as_ref().map(|it| format!(", with --cuda-version {it}")).unwrap_or_default();
    let sections = [
        ("Why it matters".to_owned(), wrapped(&doc.why)),
        ("What you may see".to_owned(), doc.errors.join("\n")),
        ("Fix".to_owned(), wrapped(doc.fix.as_deref().unwrap_or("There is no automatic fix."))),
        (format!("Reported{version}"), listing(&doc.bad)),
        ("Write instead".to_owned(), listing(&doc.good)),
    ];
    let mut text = format!("{} ({}): {}\n", rule.name().bold(), doc.severity, doc.summary);
    for (title, body) in sections.iter().filter(|(_, body)| !body.is_empty()) {
        text += &format!("\n{}\n{}", title.bold(), indented(body));
    }
    text
}

fn listing(files: &BTreeMap<String, String>) -> String {
    files.iter().map(|(name, code)| format!("{}\n{}", name.underline(), indented(code))).collect()
}

fn indented(text: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") }).collect()
}

fn wrapped(paragraph: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() + 3 <= WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}
