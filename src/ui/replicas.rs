//! The pages of the `replica` and `pod` commands.

use super::{Item, Page, Tone};
use crate::plan::{Code, Finding, words};
use crate::replica::{Condition, PodCheck, Report, Tally};

fn headline(page: &mut Page, Item { report, findings, .. }: &Item<Report>) {
    let is_fine = report.counts.is_some() && !findings.iter().any(Finding::is_problem);
    let counts = report.counts.as_ref().map_or("not examined".to_owned(), Tally::describe);
    page.gap();
    page.line(
        if is_fine { Tone::Good } else { Tone::Bad },
        &format!("SolrCloud {}/{}: replicas: {counts}", report.namespace, report.name),
    );
}

pub fn list(items: &[Item<Report>]) -> Page {
    let mut page = Page::default();
    for item in items {
        headline(&mut page, item);
        let rows = item.report.replicas.iter().map(|it| {
            let condition = match it.why {
                "" if it.leader => "active, leader".to_owned(),
                "" => "active".to_owned(),
                why => format!("{}: {why}", it.condition.name()),
            };
            let holds = it.holds.as_ref().map(|work| format!("; holds up {work}")).unwrap_or_default();
            let (shard, pod) = (format!("{}/{}", it.collection, it.shard), it.pod.as_ref().unwrap_or(&it.node));
            let tone = match it.condition {
                Condition::Active => Tone::Plain,
                condition if condition.passes() => Tone::Warning,
                _ => Tone::Bad,
            };
            (vec![shard, it.name.clone(), it.kind.name().to_owned(), pod.clone(), condition + &holds], tone)
        });
        if !item.report.replicas.is_empty() {
            page.gap();
            page.table(&["SHARD", "REPLICA", "TYPE", "POD", "CONDITION"], rows.collect());
        }
        for finding in item.findings.iter().filter(|finding| finding.code != Code::ReplicaRecovering) {
            let is_in_table = matches!(finding.code, Code::ReplicaLost | Code::ReplicaDown);
            page.finding_with_remedy(&Finding {
                evidence: if is_in_table { Vec::new() } else { finding.evidence.clone() },
                ..finding.clone()
            });
        }
    }
    page
}

pub fn repaired(items: &[Item<Report>], dry_run: bool) -> Page {
    let mut page = Page::default();
    for item @ Item { findings, plan, applied, error, .. } in items {
        let is_planned = dry_run && !plan.is_empty();
        let problems = || findings.iter().filter(|finding| finding.is_problem());
        if plan.is_empty() && applied.is_empty() && error.is_none() && problems().next().is_none() {
            page.line(Tone::Good, "No replica is lost.");
        }
        headline(&mut page, item);
        for finding in problems() {
            page.finding(finding, false);
            // Its remedy is this command.
            if finding.code != Code::ReplicaLost {
                page.remedy(finding);
            }
        }
        if is_planned {
            page.plan(plan);
        }
    }
    page
}

pub fn pod_checks(items: &[Item<PodCheck>]) -> Page {
    let mut page = Page::default();
    for Item { report, findings, .. } in items {
        let (tone, answer) = match report.may_go_down {
            true => (Tone::Good, "yes, {} may go down now"),
            false if findings.iter().any(Finding::is_blind) => (Tone::Bad, "it is not known whether {} may go down"),
            false => (Tone::Bad, "no, {} must not go down now"),
        };
        page.gap();
        let answer = answer.replacen("{}", &words::list(&report.pods), 1);
        page.line(tone, &format!("SolrCloud {}/{}: {answer}", report.namespace, report.name));
        page.hanging("  PodDisruptionBudget: ", &report.budget, Tone::Plain);
        findings.iter().for_each(|finding| page.finding_with_remedy(finding));
    }
    page
}
