//! The pages of `backup verify` and `backup restore`.

use jiff::Timestamp;

use super::{Item, Page, Tone};
use crate::facts::Point;
use crate::plan::{Finding, words};
use crate::restore::{CollectionPoints, Ending, Restoration, Restored, Verification, VerifiedState};

fn tone(result: &Restored) -> Tone {
    if result.ending == Ending::Restored { Tone::Good } else { Tone::Bad }
}

fn findings_in_full(page: &mut Page, findings: &[Finding]) {
    for finding in findings {
        page.finding(finding, false);
        page.remedy(finding);
    }
}

/// Newest first, with the collection named once.
fn rows(collection: &CollectionPoints, now: Timestamp) -> Vec<(Vec<String>, Tone)> {
    let names = [collection.name.clone(), collection.backup_name.clone().unwrap_or("-".to_owned())];
    let without_point = |verdict: &str| {
        vec![(names.iter().cloned().chain(["-", "-", "-", verdict].map(str::to_owned)).collect(), Tone::Bad)]
    };
    let row = |(place, point): (usize, &Point)| {
        let trial = collection.trial.as_ref().filter(|trial| trial.point == point.id);
        let cells = [
            point.id.to_string(),
            words::span(now.duration_since(point.start_time)),
            point.size_bytes.map_or("?".to_owned(), words::size),
            trial.map_or("listed".to_owned(), Restored::verdict),
        ];
        let names = if place == 0 { names.clone() } else { Default::default() };
        (names.into_iter().chain(cells).collect(), trial.map_or(Tone::Plain, tone))
    };
    match collection.points.as_deref() {
        None => without_point("not listed"),
        Some([]) => without_point("no point"),
        Some(points) => points.iter().rev().enumerate().map(row).collect(),
    }
}

pub fn verified(items: &[Item<Verification>], now: Timestamp, dry_run: bool) -> Page {
    let mut page = Page::default();
    for Item { report, findings, plan, .. } in items {
        let tone = match report.state {
            VerifiedState::Proven => Tone::Good,
            VerifiedState::Listed => Tone::Strong,
            VerifiedState::Failed | VerifiedState::Unknown => Tone::Bad,
        };
        page.gap();
        page.line(tone, &format!("SolrBackup {}/{}: {}", report.namespace, report.name, report.verdict));
        page.repository(report.repository.as_deref(), report.location.as_deref());
        if !report.collections.is_empty() {
            let rows = report.collections.iter().flat_map(|collection| rows(collection, now)).collect();
            page.gap();
            page.table(&["COLLECTION", "NAME", "POINT", "AGE", "SIZE", "VERDICT"], rows);
        }
        findings_in_full(&mut page, findings);
        if dry_run && !plan.is_empty() {
            page.plan(plan);
        }
    }
    page
}

pub fn restored(items: &[Item<Restoration>], dry_run: bool) -> Page {
    let mut page = Page::default();
    for Item { report, findings, plan, .. } in items {
        let Restoration { namespace, name, collection, into, point, result, .. } = report;
        let title = format!("SolrBackup {namespace}/{name}");
        match result {
            Some(result) => {
                page.line(tone(result), &format!("{into}: {}", result.verdict()));
                page.fields(
                    "Note",
                    report.was_there.then(|| "an earlier run made it; this one only counted it".to_owned()),
                );
                page.field("From", &format!("{collection} in {title}"));
                let made = point.as_ref().map(|point| format!(", made at {}", words::time(point.start_time)));
                page.field("Point", &format!("{}{}", result.point, made.unwrap_or_default()));
            }
            _ if dry_run && !plan.is_empty() => {
                page.line(Tone::Strong, &title);
                page.plan(plan);
            }
            _ => {}
        }
        findings_in_full(&mut page, findings);
    }
    page
}
