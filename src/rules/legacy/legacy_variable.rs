//! One of FindCUDA's variables is used where FindCUDA is loaded.

use crate::catalog::{FINDCUDA, RuleId, Severity};
use crate::finding::Finding;
use crate::migrate::Uses;

pub fn check(uses: &Uses, findings: &mut Vec<Finding>) {
    let mut mentions: Vec<_> = uses.variables.iter().filter(|_| !uses.searches.is_empty()).collect();
    mentions.dedup_by_key(|mention| (mention.site, mention.name));
    for mention in mentions {
        let message = format!("`{}` is a variable of the deprecated FindCUDA", mention.name);
        let of_result = FINDCUDA.result(mention.name).and_then(|result| result.link.clone().or(result.value.clone()));
        let modern = of_result.or_else(|| FINDCUDA.input(mention.name)?.modern.clone());
        let finding = Finding::new(RuleId::LegacyVariable, Severity::Warning, mention.span, message);
        findings.push(Finding { help: modern.map(|modern| format!("use `{modern}`")), ..finding });
    }
}
