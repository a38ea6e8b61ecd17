//! What `backup verify` and `backup restore` found, with a verdict in plain words. This is also their JSON.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Ending, Restored, listing};
use crate::backup;
use crate::facts::Point;
use crate::plan::Finding;

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    pub namespace: String,
    pub name: String,
    pub cloud: String,
    pub repository: Option<String>,
    pub location: Option<String>,
    pub state: VerifiedState,
    pub verdict: String,
    pub collections: Vec<CollectionPoints>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum VerifiedState {
    /// Every collection has a point, and not all of them were restored.
    Listed,
    /// Every collection's newest point was restored.
    Proven,
    Failed,
    Unknown,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CollectionPoints {
    pub name: String,
    /// The name that Solr was asked for.
    pub backup_name: Option<String>,
    /// Oldest first. `None`: the repository could not be read.
    pub points: Option<Vec<Point>>,
    /// `None`: no point was tried.
    pub trial: Option<Restored>,
    /// When a trial of it last passed, this one included.
    pub last_restore_time: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Restoration {
    pub namespace: String,
    /// The SolrBackup's.
    pub name: String,
    pub cloud: String,
    pub collection: String,
    pub into: String,
    pub point: Option<Point>,
    /// `None` until it has ended.
    pub result: Option<Restored>,
    /// An earlier run had restored this point into it. It was only counted, as it is now.
    pub was_there: bool,
}

impl Verification {
    pub fn new(look: &backup::Look, findings: &[Finding], trials: &BTreeMap<String, Restored>) -> Verification {
        let kept = backup::Trials::of(&look.backup.metadata).unwrap_or_default();
        let collection = |name: &str| CollectionPoints {
            name: name.to_owned(),
            backup_name: look.request(name).map(|request| request.name),
            points: look.points(name).map(<[Point]>::to_vec),
            trial: trials.get(name).cloned(),
            last_restore_time: trials
                .get(name)
                .filter(|it| it.ending == Ending::Restored)
                .map(|_| look.ended)
                .or(kept.last_passed(name, look.ended)),
        };
        let collections: Vec<CollectionPoints> = listing::collections(look).map(collection).collect();
        let (state, word) = if findings.iter().any(Finding::is_blind) {
            (VerifiedState::Unknown, "unknown")
        } else if findings.iter().any(Finding::is_problem) {
            (VerifiedState::Failed, "failed")
        } else if collections.iter().all(|collection| collection.trial.is_some()) {
            (VerifiedState::Proven, "proven by a restore")
        } else {
            (VerifiedState::Listed, "listed, not proven")
        };
        let (repository, location) = look.request("").map(|request| (request.repository, request.location)).unzip();
        Verification {
            namespace: look.backup.metadata.namespace.clone(),
            name: look.backup.metadata.name.clone(),
            cloud: look.backup.spec.solr_cloud.clone(),
            repository: repository.flatten(),
            location,
            state,
            verdict: crate::plan::verdict(word, None, findings),
            collections,
        }
    }
}
