//! Why a run failed, after the operator has removed Solr's record of it.

use std::collections::BTreeSet;

use super::assessment::Assessment;
use crate::plan::{Finding, LogSearch};

/// Of the Events in which solrctl keeps a cause.
pub const CAUSE_REASON: &str = "BackupFailureCause";

/// Adds what is known of the cause to a `backup-failed`, or else where to look for it.
pub fn with_cause(run: &Assessment<'_>, mut finding: Finding) -> Finding {
    let (observed, backup) = (run.observed, run.backup);
    let failed: BTreeSet<&str> = finding.collections.iter().map(String::as_str).collect();
    let is_seen = run.cases().any(|case| failed.contains(case.collection) && case.attempt.failure.is_some());
    let leaderless = observed.solr.iter().flat_map(|solr| &solr.leaderless);
    let mut causes: Vec<String> = leaderless.map(|shard| format!("{shard} has no live replica to back up")).collect();
    if !causes.is_empty() {
        let list = run.rules.solrctl(&backup.metadata.namespace, &["replica", "list", &backup.spec.solr_cloud]);
        finding.remedy.advice = "See what the shard needs. Until it is back, each backup of it fails.".to_owned();
        finding.remedy.command = Some(list);
    }
    let unreadable: BTreeSet<&str> = failed.iter().filter_map(|name| observed.listing(name)?.points().err()).collect();
    causes.extend(unreadable.into_iter().map(|why| format!("the repository cannot be listed: {why}")));
    causes.extend(observed.kept_causes.iter().filter(|_| !is_seen).map(|event| event.quote()));
    // What is wrong now need not be what was wrong then.
    if is_seen || !observed.kept_causes.is_empty() || failed.is_empty() {
        return finding.evidence(causes);
    }
    let search = LogSearch {
        since: backup.status.run.start_timestamp,
        in_solr: Some((backup.spec.solr_cloud.clone(), finding.collections.clone())),
        ..observed.log_search()
    };
    finding.evidence(causes).with_cause_in(search)
}
