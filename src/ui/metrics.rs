//! `status -o prometheus`, in the text exposition format.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::Page;
use super::status::Fleet;
use crate::lock::Work;
use crate::plan::{Code, Finding, words};

type Labels<'a> = Vec<(&'static str, &'a str)>;

pub fn page(fleet: &Fleet<'_>) -> Page {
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
    let backups = fleet.backups.iter().map(|item| {
        let report = &item.report;
        let labels = vec![("namespace", &*report.namespace), ("cloud", &report.cloud), ("name", &report.name)];
        (labels, report.last_success_time.map_or(0, |time| time.as_second()))
    });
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
    Page::verbatim(
        [
            gauge("findings", "Findings by object and code.", findings),
            gauge("cloud_checked", "1 if the cloud's Solr could be asked, else 0.", checked),
            gauge(
                "backup_last_success_timestamp_seconds",
                "End of the newest run recorded as wholly successful; 0 if none.",
                backups,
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
        .concat(),
    )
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
