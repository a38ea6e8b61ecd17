//! The pages of `status` and `repair`: findings across many objects, worst first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{Item, Page, Tone};
use crate::plan::{Code, Failure, Finding, Plan, Severity, words};
use crate::replica::Tally;
use crate::{backup, lock};

pub struct Fleet<'a> {
    pub clouds: &'a [Item<lock::Report>],
    pub backups: &'a [Item<backup::Report>],
    /// The objects that do not parse.
    pub unreadable: &'a [Failure],
    pub now: Timestamp,
}

/// What a cloud's item and a backup's have in common.
pub struct Object<'a> {
    pub kind: &'static str,
    pub namespace: &'a str,
    pub name: &'a str,
    pub cloud: &'a str,
    pub verdict: &'a str,
    pub findings: &'a [Finding],
    pub plan: &'a Plan,
    pub applied: &'a [String],
}

impl Object<'_> {
    fn title(&self) -> String {
        format!("{} {}/{}", self.kind, self.namespace, self.name)
    }

    /// Whatever became of the operator meanwhile.
    fn is_mended(&self) -> bool {
        self.findings.iter().all(|it| !it.is_problem() || it.code == Code::OperatorInactive)
    }

    fn has_problem(&self) -> bool {
        self.findings.iter().any(Finding::is_problem)
    }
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

    pub fn status(&self) -> Page {
        let mut page = Page::default();
        self.findings(&mut page, self.objects());
        page.gap();
        match self.objects().filter(Object::has_problem).count() + self.unreadable.len() {
            0 => page.line(Tone::Good, &format!("Nothing is stuck in {}.", self.checked())),
            count => page.line(Tone::Strong, &format!("Checked {}: {} with a problem.", self.checked(), count)),
        }
        page
    }

    /// One unreachable Solr or absent operator is told once, not for each object that it affects.
    fn findings(&self, page: &mut Page, objects: impl Iterator<Item = Object<'a>>) {
        type Sameness<'a> = (Reverse<(Severity, bool)>, Timestamp, Code, &'a str, &'a [String], Option<&'a str>);
        let mut groups: BTreeMap<Sameness, (&Finding, Vec<String>)> = BTreeMap::new();
        for object in objects {
            for it in object.findings {
                let key = (
                    Reverse((it.severity, it.blocks)),
                    it.since.unwrap_or(Timestamp::MIN),
                    it.code,
                    &*it.summary,
                    &*it.evidence,
                    it.remedy.command.as_deref(),
                );
                groups.entry(key).or_insert((it, Vec::new())).1.push(object.title());
            }
        }
        for (finding, titles) in groups.into_values() {
            let age = finding.since.map(|since| format!(", for {}", words::span(self.now.duration_since(since))));
            page.finding_about(&format!(" in {}{}", words::list(titles), age.unwrap_or_default()), finding, false);
            page.remedy(finding);
        }
    }

    pub fn repaired(&self, dry_run: bool) -> Page {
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
        self.findings(&mut page, remaining());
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
