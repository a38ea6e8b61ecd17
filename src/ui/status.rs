//! The pages of `status` and `repair`: findings across many objects, worst first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::Timestamp;

use super::grouping::Object;
use super::{Grouping, Item, Page, Tone};
use crate::plan::{Failure, Finding, words};
use crate::replica::Tally;
use crate::{backup, lock};

const MOST_SOUND_ROWS: usize = 20;

pub struct Fleet<'a> {
    pub clouds: &'a [Item<lock::Report>],
    pub backups: &'a [Item<backup::Report>],
    /// The objects that do not parse.
    pub unreadable: &'a [Failure],
    pub now: Timestamp,
}

impl<'a> Fleet<'a> {
    pub fn objects(&self) -> impl Iterator<Item = Object<'a>> {
        let clouds = self.clouds.iter().map(|Item { report, findings, plan, applied, .. }| {
            let lock::Report { namespace, name, verdict, .. } = report;
            Object { kind: "SolrCloud", namespace, name, cloud: name, verdict, findings, plan, applied }
        });
        clouds.chain(self.backups.iter().map(|Item { report, findings, plan, applied, .. }| {
            let backup::Report { namespace, name, cloud, verdict, .. } = report;
            Object { kind: "SolrBackup", namespace, name, cloud, verdict, findings, plan, applied }
        }))
    }

    pub fn is_empty(&self) -> bool {
        self.objects().next().is_none() && self.unreadable.is_empty()
    }

    fn checked(&self) -> String {
        let tallies: Vec<&Tally> = self.clouds.iter().filter_map(|item| item.report.replicas.as_ref()).collect();
        let examined = words::count(tallies.iter().map(|tally| tally.total()).sum(), "replica");
        let replicas = match (tallies.len(), self.clouds.len() - tallies.len()) {
            (0, 0) => String::new(),
            (0, _) => " (replicas not examined)".to_owned(),
            (_, 0) => format!(" ({examined})"),
            (_, unseen) => format!(" ({examined}; those of {unseen} not examined)"),
        };
        format!(
            "{}{replicas} and {}",
            words::count(self.clouds.len(), "cloud"),
            words::count(self.backups.len(), "backup")
        )
    }

    pub fn status(&self, grouping: &Grouping<'_>) -> Page {
        let mut page = Page::default();
        self.table(&mut page, grouping);
        grouping.findings(&mut page, self.objects(), self.now);
        page.gap();
        match self.objects().filter(Object::has_problem).count() + self.unreadable.len() {
            0 => page.line(Tone::Good, &format!("Nothing is stuck in {}.", self.checked())),
            count => page.line(Tone::Strong, &format!("Checked {}: {} with a problem.", self.checked(), count)),
        }
        page
    }

    /// A row for each of several clouds, those with a problem first. Of a large fleet, only those.
    fn table(&self, page: &mut Page, grouping: &Grouping<'_>) {
        let mut backups: BTreeMap<(&str, &str), Vec<&Item<backup::Report>>> = BTreeMap::new();
        for item in self.backups {
            backups.entry((&item.report.namespace, &item.report.cloud)).or_default().push(item);
        }
        let row = |Item { report, findings, .. }: &Item<lock::Report>| {
            let backups = backups.get(&(&*report.namespace, &*report.name)).map_or(&[][..], Vec::as_slice);
            let mut problems: Vec<&Finding> = findings
                .iter()
                .chain(backups.iter().flat_map(|it| &it.findings))
                .filter(|it| it.is_problem())
                .collect();
            problems.sort_by_key(|it| (Reverse(it.severity), it.code));
            problems.dedup_by_key(|it| it.code);
            let sound = backups.iter().filter(|it| !it.findings.iter().any(Finding::is_problem)).count();
            let replicas =
                report.replicas.as_ref().map_or("?".to_owned(), |it| format!("{}/{}", it.active(), it.total()));
            let (verdict, tone) = match (problems.first(), &report.lock) {
                (Some(worst), _) => (words::list(problems.iter().map(|it| it.code.name())), Tone::of(worst.severity)),
                (None, Some(lock)) => (format!("ok, at work on {}", lock.operation), Tone::Good),
                (None, None) => ("ok".to_owned(), Tone::Good),
            };
            let cells = vec![
                report.namespace.clone(),
                report.name.clone(),
                replicas,
                format!("{sound}/{}", backups.len()),
                verdict,
            ];
            (problems.first().map(|it| it.severity), (cells, tone))
        };
        let mut rows: Vec<_> = self.clouds.iter().map(row).collect();
        rows.sort_by_key(|(severity, _)| Reverse(*severity));
        rows.retain(|(severity, _)| severity.is_some() || grouping.is_verbose || self.clouds.len() <= MOST_SOUND_ROWS);
        if self.clouds.len() > 1 && !rows.is_empty() {
            let header = ["NAMESPACE", "CLOUD", "REPLICAS", "BACKUPS", "VERDICT"];
            page.table(&header, rows.into_iter().map(|(_, row)| row).collect());
        }
    }

    pub fn repaired(&self, dry_run: bool, grouping: &Grouping<'_>) -> Page {
        let mut page = Page::default();
        let is_planned = |object: &Object| dry_run && !object.plan.is_empty();
        for object in self.objects().filter(|object| is_planned(object) || !object.applied.is_empty()) {
            page.gap();
            page.line(Tone::Strong, &format!("{}: {}", object.title(), object.verdict));
            object.applied.iter().for_each(|applied| page.hanging("  done: ", applied, Tone::Plain));
            if dry_run {
                page.plan(object.plan);
            }
        }
        let remaining = || self.objects().filter(|object| object.has_problem() && !is_planned(object));
        grouping.findings(&mut page, remaining(), self.now);
        page.gap();
        for object in remaining().filter(|object| object.plan.is_empty()) {
            object.plan.notes.iter().for_each(|note| page.line(Tone::Plain, &format!("{}: {note}", object.title())));
        }
        let (mended, verb) = match dry_run {
            true => (self.objects().filter(is_planned).count(), "to repair"),
            false => {
                (self.objects().filter(|object| !object.applied.is_empty() && object.is_mended()).count(), "repaired")
            }
        };
        match (mended, remaining().count() + self.unreadable.len()) {
            (0, 0) => page.line(Tone::Good, &format!("Nothing to repair in {}.", self.checked())),
            (_, left) => page
                .line(Tone::Strong, &format!("Checked {}: {mended} {verb}, {left} left for a person.", self.checked())),
        }
        page
    }
}
