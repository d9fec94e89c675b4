//! Pairs the errors of a log with the findings that can cause them, most likely first.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::log::{Log, Symptom};
use super::patterns::{Cause, PATTERNS, Pattern};
use crate::catalog::RuleId;
use crate::files::{Files, paths};
use crate::finding::Finding;

/// How many findings are shown for one error.
const MAX_FINDINGS: usize = 5;

pub struct Diagnosis<'a> {
    pub symptom: &'a Symptom,
    /// Most likely first, without those that an earlier diagnosis has.
    pub findings: Vec<Finding>,
    /// If no finding explains it: the rules whose faults can cause it, and the causes that no rule can see.
    pub usual_rules: Vec<RuleId>,
    pub outside_causes: Vec<&'static str>,
}

/// Errors come in the order of the log, since the first often causes the rest, and warnings after them.
pub fn diagnose<'a>(files: &Files, log: &'a Log, findings: &[Finding]) -> Vec<Diagnosis<'a>> {
    let mut symptoms: Vec<&Symptom> = log.symptoms.iter().collect();
    symptoms.sort_by_key(|symptom| symptom.is_warning);
    let mut shown = FxHashSet::default();
    let mut diagnoses: Vec<Diagnosis> = Vec::new();
    for symptom in symptoms {
        let matched: Vec<&Pattern> = symptom.patterns.iter().map(|&place| &PATTERNS.all[place]).collect();
        let is_exact = |pattern: &&Pattern| {
            !matched.iter().any(|other| other.refines(pattern) && is_rule(other) >= is_rule(pattern))
        };
        let exact: Vec<&Pattern> = matched.iter().copied().filter(is_exact).collect();
        let ranked = rank(files, symptom, &matched, &exact, findings);
        let mut diagnosis =
            Diagnosis { symptom, findings: Vec::new(), usual_rules: Vec::new(), outside_causes: Vec::new() };
        for cause in exact.iter().map(|pattern| pattern.cause).filter(|_| ranked.is_empty()) {
            match cause {
                Cause::Rule(rule) if diagnosis.usual_rules.contains(&rule) => {}
                Cause::Rule(rule) => diagnosis.usual_rules.push(rule),
                Cause::Outside(causes) => diagnosis.outside_causes.extend(causes.iter().map(String::as_str)),
            }
        }
        diagnosis.outside_causes.dedup();
        // Beside an error that is explained, a warning is noise.
        let is_explained = diagnoses.iter().any(|it| !it.symptom.is_warning && !it.findings.is_empty());
        let is_worth_showing = match ranked.is_empty() {
            true => !symptom.is_warning || diagnoses.is_empty(),
            false => !(symptom.is_warning && is_explained) && ranked.iter().any(|it| !shown.contains(it)),
        };
        diagnosis
            .findings
            .extend(ranked.into_iter().filter(|&place| shown.insert(place)).map(|place| findings[place].clone()));
        diagnoses.extend(is_worth_showing.then_some(diagnosis));
    }
    diagnoses
}

fn is_rule(pattern: &Pattern) -> bool {
    matches!(pattern.cause, Cause::Rule(_))
}

/// The places among `findings` of the likeliest ones.
fn rank(
    files: &Files,
    symptom: &Symptom,
    matched: &[&Pattern],
    exact: &[&Pattern],
    findings: &[Finding],
) -> Vec<usize> {
    let weight = |patterns: &[&Pattern], rule| {
        patterns.iter().filter(|it| it.cause == Cause::Rule(rule)).map(|it| it.weight()).max()
    };
    let mut scored = Vec::new();
    for (place, finding) in findings.iter().enumerate() {
        let Some(weight_of_any) = weight(matched, finding.rule) else { continue };
        let (names, is_exact) =
            (shared_names(files, finding, &symptom.evidence), weight(exact, finding.rule).is_some());
        // A rule that only a general pattern points to needs a name in common with the error.
        scored.extend(
            (is_exact || names > 0).then_some((place, (is_exact, names > 0, finding.severity, names, weight_of_any))),
        );
    }
    scored.sort_by_key(|(_, score)| Reverse(*score));
    // Of one rule's findings, those that the error names make the others unlikely.
    let named: FxHashSet<RuleId> =
        scored.iter().filter(|(_, score)| score.1).map(|(place, _)| findings[*place].rule).collect();
    scored.retain(|(place, score)| score.1 || !named.contains(&findings[*place].rule));
    scored.into_iter().take(MAX_FINDINGS).map(|(place, _)| place).collect()
}

/// How many of the targets, files, symbols and flags that a finding speaks of are in the text of the error.
fn shared_names(files: &Files, finding: &Finding, evidence: &str) -> usize {
    let quoted = finding.message.split('`').skip(1).step_by(2);
    let marked = finding.labels.iter().map(|(span, _)| *span).chain([finding.span]).map(|span| files.text(span));
    let names: FxHashSet<String> =
        quoted.chain(marked).map(|name| paths::file_name(name).to_ascii_lowercase()).collect();
    let is_letter = |side: Option<char>| side.is_some_and(|it| it.is_ascii_alphabetic());
    let stands_in_evidence = |name: &&String| {
        // A short name must not be part of a longer word, unless that is a library's file.
        evidence.match_indices(name.as_str()).any(|(at, _)| {
            let (before, after) = (evidence[..at].trim_end_matches("lib"), &evidence[at + name.len()..]);
            name.len() >= 6 || !(is_letter(before.chars().next_back()) || is_letter(after.chars().next()))
        })
    };
    names.iter().filter(|name| name.len() >= 2).filter(stands_in_evidence).count()
}
