//! All reads: what Kubernetes and Solr say now. Nothing here judges what it has read.

mod backups;
mod cached;
mod checkup;
mod choose;
mod copies;
mod cores;
mod documents;
mod examiner;
mod in_place;
mod layouts;
mod live;
mod locks;
mod logs;
mod names;
mod neighbours;
mod offline;
mod operator;
mod proofs;
mod recovery;
mod replica_counts;
mod repository;
mod repository_room;
mod restore_targets;
mod restores;
mod routes;
mod snapshot;
mod snapshot_file;
mod source;
mod storages;
mod stored;
mod surroundings;
mod topology;
mod turns;
mod upkeep;
mod vitals;

pub use choose::{Namespace, Scope, Selection};
pub use examiner::Examiner;
pub use names::Named;
pub use offline::Offline;
pub use routes::Access;
pub use snapshot::Snapshot;
pub use source::source_of;
pub use storages::{BucketAccess, Place};

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use tokio::sync::OnceCell;
use tokio::time::Instant;

use crate::cloud::{Event, Meta, Pod, SolrBackup, SolrCloud, StatefulSet, Version, resources};
use crate::k8s::{Kube, Listed, Query};
use crate::plan::{Failure, Resource, Result};
use crate::solr::{Dialer, Solr};
use crate::user::Console;
use crate::user::stop::Stop;
use crate::wire::Clock;
use cached::Cached;
use turns::Turns;

pub struct Observer {
    pub kube: Kube,
    pub clock: Rc<dyn Clock>,
    pub console: Rc<dyn Console>,
    pub dialer: Rc<dyn Dialer>,
    pub scope: Scope,
    pub access: Access,
    pub stop: Stop,
    /// As the user gave it.
    pub operator_version: Option<Version>,
    pub cache: Cache,
}

/// During a repair its own object is read anew for every decision, and all around it this often.
pub const RECENT: Duration = Duration::from_secs(5);

/// What fails together mostly fails alike, and a finding shows only so many.
const MOST_EXPLAINED: usize = 6;

/// What need not be asked again within one invocation, or not at once.
#[derive(Default)]
pub struct Cache {
    solr: RefCell<BTreeMap<String, Rc<Connecting>>>,
    backups: Cached<Listed<Rc<SolrBackup>>>,
    clouds: Cached<Listed<Rc<SolrCloud>>>,
    pods: Cached<Vec<Pod>>,
    sets: Cached<Listed<StatefulSet>>,
    sightings: Cached<operator::Sightings>,
    installed: OnceCell<operator::Installed>,
    /// How many clouds share the connections.
    clouds_in_play: Cell<usize>,
    turns: Turns,
    catalogs: layouts::Catalogs,
    neighbours: neighbours::Neighbours,
    storages: storages::Storages,
    documents: documents::Documents,
    proofs: proofs::Proofs,
    log_searches: Cell<usize>,
    /// The last minutes of each operator's.
    operator_logs: OnceCell<Vec<String>>,
}

type Connecting = Cached<Result<Rc<Solr>>>;

pub struct Survey<Observation> {
    /// The last look at each object.
    pub observations: Vec<Observation>,
    /// The looks before those, oldest first.
    pub earlier: Vec<Observation>,
    /// Objects that could not be parsed.
    pub unreadable: Vec<Failure>,
}

impl<Observation> Survey<Observation> {
    fn new(observations: Vec<Observation>, unreadable: Vec<Failure>) -> Survey<Observation> {
        Survey { observations, earlier: Vec::new(), unreadable }
    }
}

impl Observer {
    /// Connects once, and keeps the connections for the whole run.
    pub async fn solr(&self, cloud: &SolrCloud) -> Result<Rc<Solr>> {
        let slot = self.cache.solr.borrow_mut().entry(cloud.metadata.path()).or_default().clone();
        // All who waited for a failed attempt share its failure; only a later caller tries again.
        let max_age = |solr: &Result<Rc<Solr>>| if solr.is_ok() { Duration::MAX } else { Duration::ZERO };
        let connect = async { Ok::<_, Failure>(self.reach(cloud).await.map(Rc::new)) };
        slot.get_aged(max_age, connect).await?.as_ref().clone()
    }

    /// Those of all clouds in scope.
    async fn solr_pods(&self, max_age: Duration) -> Result<Rc<Vec<Pod>>> {
        let query = Query::of(self.scope.namespace.as_deref()).labelled(Pod::SOLR_SELECTOR);
        self.cache.pods.get(max_age, async { self.kube.list(resources::PODS, query).await?.whole() }).await
    }

    async fn statefulsets(&self, max_age: Duration) -> Result<Rc<Listed<StatefulSet>>> {
        let query = Query::of(self.scope.namespace.as_deref());
        self.cache.sets.get(max_age, self.kube.list(resources::STATEFULSETS, query)).await
    }

    async fn pods_of(&self, cloud: &SolrCloud) -> Result<Vec<Pod>> {
        // Only for routes and the operator's version, where names that stay the same are all that matters.
        Ok(self.solr_pods(Duration::MAX).await?.iter().filter(|pod| cloud.has_pod(pod)).cloned().collect())
    }

    async fn backups(&self, max_age: Duration) -> Result<Rc<Listed<Rc<SolrBackup>>>> {
        self.cache.backups.get(max_age, self.list_solr(resources::backups, None)).await
    }

    async fn clouds(&self, max_age: Duration) -> Result<Rc<Listed<Rc<SolrCloud>>>> {
        self.cache.clouds.get(max_age, self.list_solr(resources::clouds, None)).await
    }

    /// The operator's warnings about an object.
    async fn warnings(&self, object: &Meta) -> Result<Vec<Event>, String> {
        let fields = format!("involvedObject.uid={},type=Warning", object.uid);
        self.evidence(resources::EVENTS, Query { fields: Some(&fields), ..Query::of(Some(&object.namespace)) }).await
    }

    /// The time at an earlier moment. It is worked out afterwards, as the API server's first answer sets the clock.
    fn time_of(&self, moment: Instant) -> Timestamp {
        self.clock.now().checked_sub(moment.elapsed()).unwrap_or(Timestamp::MIN)
    }

    /// Lists one of the operator's kinds, from the former API group if the current one has none.
    async fn list_solr<T: DeserializeOwned>(
        &self,
        kind: fn(&'static str) -> Resource,
        labels: Option<&str>,
    ) -> Result<Listed<T>> {
        let query = Query { namespace: self.scope.namespace.as_deref(), labels, fields: None };
        let [current, former] = resources::SOLR_API_VERSIONS.map(kind);
        let listed = self.kube.list(current, query).await;
        if listed.as_ref().map_or_else(|failure| failure.passing, |listed| !listed.items.is_empty()) {
            return listed;
        }
        match self.kube.list(former, query).await {
            Ok(old) if listed.is_err() || !old.items.is_empty() => Ok(old),
            _ => listed,
        }
    }
}
