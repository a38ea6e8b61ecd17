//! The pages of `backup verify` and `backup restore`.

use jiff::Timestamp;

use super::{Item, Page, Tone};
use crate::facts::Point;
use crate::plan::{Finding, Plan, words};
use crate::restore::{AliasMove, CollectionPoints, Ending, Restoration, Restored, Verification, VerifiedState};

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
    let names = [collection.name.clone()];
    let without_point = |verdict: &str| {
        vec![(names.iter().cloned().chain(["-", "-", "-", "-", verdict].map(str::to_owned)).collect(), Tone::Bad)]
    };
    let row = |(place, point): (usize, &Point)| {
        let trial = collection.trial.as_ref().filter(|trial| trial.point == point.id);
        let cells = [
            point.id.to_string(),
            words::time(point.start_time),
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
        page.line(tone, &format!("{}: {}", report.title, report.verdict));
        page.repository(report.repository.as_deref(), report.location.as_deref());
        if !report.collections.is_empty() {
            page.field(
                "Solr's names",
                &words::list(report.collections.iter().filter_map(|it| it.backup_name.as_ref())),
            );
            let rows = report.collections.iter().flat_map(|collection| rows(collection, now)).collect();
            page.gap();
            page.table(&["COLLECTION", "POINT", "BEGAN", "AGE", "SIZE", "VERDICT"], rows);
        }
        findings_in_full(&mut page, findings);
        if dry_run && !plan.is_empty() {
            page.plan(plan);
        }
    }
    page
}

/// One of the backups of `backup find`, with the command that restores it.
pub fn found(page: &mut Page, Item { report, findings, .. }: &Item<Verification>, restore: &str, now: Timestamp) {
    let row = |it: &CollectionPoints| {
        let of_newest = |cell: &dyn Fn(&Point) -> Option<String>| {
            it.points.iter().flatten().next_back().and_then(cell).unwrap_or("-".to_owned())
        };
        let cells = vec![
            it.name.clone(),
            it.points.as_ref().map_or("?".to_owned(), |points| points.len().to_string()),
            of_newest(&|point| Some(words::time(point.start_time))),
            of_newest(&|point| Some(words::span(now.duration_since(point.start_time)))),
            of_newest(&|point| point.size_bytes.map(words::size)),
        ];
        (cells, Tone::Plain)
    };
    page.gap();
    page.line(Tone::Strong, &format!("Backup {}", report.name));
    page.repository(report.repository.as_deref(), report.location.as_deref());
    page.gap();
    page.table(&["COLLECTION", "POINTS", "NEWEST", "AGE", "SIZE"], report.collections.iter().map(row).collect());
    findings_in_full(page, findings);
    if report.collections.iter().any(|it| it.points.iter().flatten().next().is_some()) {
        page.gap();
        page.line(Tone::Plain, "To restore all of it:");
        page.unbroken("    ", Tone::Plain, restore);
    }
}

/// `plan` is given in a dry run.
pub fn restored(items: &[Item<Restoration>], plan: Option<&Plan>) -> Page {
    let mut page = Page::default();
    match items {
        [Item { report: report @ Restoration { result: Some(result), .. }, .. }] => {
            one_restore(&mut page, report, result)
        }
        [only] if plan.is_some_and(|plan| !plan.is_empty()) => page.line(Tone::Strong, &only.report.title),
        [Item { report: Restoration { into, was_there: true, .. }, error: None, .. }] => {
            page.line(Tone::Plain, &format!("{into} is there already, from an earlier run, and was not checked."));
            page.line(Tone::Plain, "To check it, run this without --dry-run.");
        }
        [] | [_] => {}
        [first, ..] => {
            page.line(Tone::Strong, &first.report.title);
            page.gap();
            page.table(&["INTO", "POINT", "BEGAN", "RESULT"], items.iter().map(restore_row).collect());
        }
    }
    items.iter().for_each(|item| findings_in_full(&mut page, &item.findings));
    plan.filter(|plan| !plan.is_empty()).into_iter().for_each(|plan| page.plan(plan));
    page
}

fn restore_row(Item { report, error, .. }: &Item<Restoration>) -> (Vec<String>, Tone) {
    let (result, tone) = match (&report.result, error) {
        (Some(result), _) if report.was_there => (format!("{}, by an earlier run", result.verdict()), tone(result)),
        (Some(result), _) => (result.verdict(), tone(result)),
        (None, Some(_)) => ("not restored; see the error".to_owned(), Tone::Bad),
        (None, None) => (if report.was_there { "there already" } else { "to restore" }.to_owned(), Tone::Plain),
    };
    let point =
        report.point.as_ref().map_or(["-"; 2].map(str::to_owned), |it| [it.id.to_string(), words::time(it.start_time)]);
    ([report.into.clone()].into_iter().chain(point).chain([result]).collect(), tone)
}

fn one_restore(page: &mut Page, report: &Restoration, result: &Restored) {
    let Restoration { title, collection, into, point, alias, .. } = report;
    page.line(tone(result), &format!("{into}: {}", result.verdict()));
    page.fields("Note", report.was_there.then(|| "an earlier run made it; this one only counted it".to_owned()));
    page.field("From", &format!("{collection} in {title}"));
    let made = point.as_ref().map(|point| format!(", made at {}", words::time(point.start_time)));
    page.field("Point", &format!("{}{}", result.point, made.unwrap_or_default()));
    let Some(AliasMove { name, before }) = alias else { return };
    if before.as_ref() == Some(into) {
        return page.field("Alias", &format!("{name} points at it, as before"));
    }
    page.field("Alias", &format!("{name} points at it. To switch back, call Solr with:"));
    let back = before
        .as_ref()
        .map_or(format!("DELETEALIAS&name={name}"), |it| format!("CREATEALIAS&name={name}&collections={it}"));
    page.unbroken("    ", Tone::Plain, &format!("/solr/admin/collections?action={back}"));
}
