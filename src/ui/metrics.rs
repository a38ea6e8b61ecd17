//! The metrics of `status` and `backup verify`, in the text exposition format.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::Item;
use super::status::Fleet;
use crate::backup;
use crate::facts::{Point, is_yet_to_come};
use crate::lock::Work;
use crate::plan::{Code, Finding, words};
use crate::restore::{CollectionPoints, Verification};

type Labels<'a> = Vec<(&'static str, &'a str)>;

pub fn of_fleet(fleet: &Fleet<'_>) -> String {
    let mut findings: BTreeMap<Labels, i64> = BTreeMap::new();
    let mut checked: BTreeMap<Labels, i64> = BTreeMap::new();
    for object in fleet.objects() {
        let cloud = vec![("namespace", object.namespace), ("cloud", object.cloud)];
        let is_blind = object.findings.iter().any(|it: &Finding| match it.code {
            Code::SolrUnreachable | Code::WrongSolr | Code::CloudMissing | Code::ObjectUnreadable => true,
            code => code == Code::ReplicasNotExamined && it.is_problem(),
        });
        *checked.entry(cloud.clone()).or_insert(1) &= i64::from(!is_blind);
        for finding in object.findings {
            let own = [
                ("kind", object.kind),
                ("name", object.name),
                ("code", finding.code.name()),
                ("severity", finding.severity.name()),
            ];
            *findings.entry([&cloud[..], &own].concat()).or_default() += 1;
        }
    }
    for object in fleet.unreadable.iter().filter_map(|failure| failure.object.as_deref()) {
        let is_cloud = object.kind == "SolrCloud";
        let cloud = vec![("namespace", &*object.namespace), ("cloud", if is_cloud { &object.name } else { "" })];
        let own = [
            ("kind", &*object.kind),
            ("name", &object.name),
            ("code", Code::ObjectUnreadable.name()),
            ("severity", "critical"),
        ];
        findings.insert([&cloud[..], &own].concat(), 1);
        checked.extend(is_cloud.then_some((cloud, 0)));
    }
    let of_backups = |time: fn(&backup::Report) -> Option<Timestamp>| {
        fleet.backups.iter().map(move |item| {
            let report = &item.report;
            let labels = vec![("namespace", &*report.namespace), ("cloud", &report.cloud), ("name", &report.name)];
            (labels, seconds(time(report), fleet.now))
        })
    };
    let clouds = || {
        fleet
            .clouds
            .iter()
            .map(|item| (vec![("namespace", &*item.report.namespace), ("cloud", &item.report.name)], &item.report))
    };
    let locks = clouds().filter_map(|(cloud, report)| {
        let held = report.lock.as_ref()?;
        Some(([cloud, vec![("operation", &held.operation)]].concat(), held.age_seconds?))
    });
    let queues = clouds().map(|(cloud, report)| (cloud, report.queue.len() as i64));
    let clock = |since: fn(&Work) -> Option<Timestamp>| {
        clouds().filter_map(move |(cloud, report)| {
            let work = report.work.as_ref()?;
            let seconds = since(work).map_or(0, |since| fleet.now.duration_since(since).as_secs().max(0));
            Some(([cloud, vec![("operation", &work.operation)]].concat(), seconds))
        })
    };
    let replicas = clouds().flat_map(|(cloud, report)| {
        let counts = report.replicas.iter().flat_map(|tally| &tally.0);
        counts.map(move |(condition, count)| ([&cloud[..], &[("condition", condition.name())]].concat(), *count as i64))
    });
    [
        gauge("findings", "Findings by object and code.", findings),
        gauge("cloud_checked", "1 if the cloud's Solr could be asked, else 0.", checked),
        gauge(
            "backup_last_success_timestamp_seconds",
            "End of the newest run recorded as wholly successful; 0 if none.",
            of_backups(|it| it.last_success_time),
        ),
        gauge(
            "backup_last_restore_timestamp_seconds",
            "Since when each collection has passed a trial restore; 0 if one never has.",
            of_backups(|it| it.last_restore_time),
        ),
        gauge("lock_age_seconds", "Time since the held lock was last taken.", locks),
        gauge(
            "operation_wanted_seconds",
            "Time since the current operation was asked for.",
            clock(|it| it.wanted_since),
        ),
        gauge(
            "operation_still_seconds",
            "Time since anything of it moved; 0 while it moves.",
            clock(|it| it.still_since),
        ),
        gauge("replicas", "Replicas by condition.", replicas),
        gauge("queued_operations", "Operations in the retry queue.", queues),
        gauge("check_timestamp_seconds", "When this check ended.", [(Vec::new(), fleet.now.as_second())]),
    ]
    .concat()
}

/// Under names of their own, so that a collector can serve them beside those of `status`.
pub fn of_verifications(items: &[Item<Verification>], now: Timestamp) -> String {
    fn labels(it: &Verification) -> Labels<'_> {
        vec![("namespace", &it.namespace), ("cloud", &it.cloud), ("name", &it.name)]
    }
    let mut findings: BTreeMap<Labels, i64> = BTreeMap::new();
    for (report, finding) in items.iter().flat_map(|item| item.findings.iter().map(|it| (&item.report, it))) {
        let own = vec![("code", finding.code.name()), ("severity", finding.severity.name())];
        *findings.entry([labels(report), own].concat()).or_default() += 1;
    }
    let each = |value: &dyn Fn(&CollectionPoints) -> Option<i64>| -> Vec<(Labels, i64)> {
        let collections = items.iter().flat_map(|item| item.report.collections.iter().map(|it| (&item.report, it)));
        collections
            .filter_map(|(report, it)| Some(([labels(report), vec![("collection", &it.name)]].concat(), value(it)?)))
            .collect()
    };
    let newest = |it: &CollectionPoints| -> Option<Option<Point>> { Some(it.points.as_ref()?.last().cloned()) };
    [
        gauge("verify_findings", "Findings of backup verify by SolrBackup and code.", findings),
        gauge(
            "verify_point_timestamp_seconds",
            "Start of the newest restore point; 0 if there is none.",
            each(&|it| Some(seconds(newest(it)?.map(|point| point.start_time), now))),
        ),
        gauge(
            "verify_point_size_bytes",
            "Size of that point's index.",
            each(&|it| newest(it)??.size_bytes?.try_into().ok()),
        ),
        gauge(
            "verify_restore_timestamp_seconds",
            "When a trial restore last passed; 0 if none has.",
            each(&|it| Some(seconds(it.last_restore_time, now))),
        ),
        gauge("verify_timestamp_seconds", "When this check ended.", [(Vec::new(), now.as_second())]),
    ]
    .concat()
}

fn seconds(time: Option<Timestamp>, now: Timestamp) -> i64 {
    time.filter(|time| !is_yet_to_come(*time, now)).map_or(0, |time| time.as_second())
}

fn gauge<'a>(name: &str, help: &str, samples: impl IntoIterator<Item = (Labels<'a>, i64)>) -> String {
    let sample = |(labels, value): (Labels, i64)| {
        let label = |(name, value): &(&str, &str)| {
            format!("{name}=\"{}\"", words::printable(value).replace('\\', r"\\").replace('"', "\\\""))
        };
        let labels = labels.iter().map(label).collect::<Vec<_>>().join(",");
        let labels = if labels.is_empty() { labels } else { format!("{{{labels}}}") };
        format!("solrctl_{name}{labels} {value}\n")
    };
    let head = format!("# HELP solrctl_{name} {help}\n# TYPE solrctl_{name} gauge\n");
    [head].into_iter().chain(samples.into_iter().map(sample)).collect()
}
