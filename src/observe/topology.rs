//! Reads what explains a cloud's pods and replicas: the cluster state, doubtful cores, warnings and restore points.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use futures::future::join_all;
use jiff::Timestamp;

use super::{MOST_EXPLAINED, Observer, RECENT};
use crate::facts::{Event, Meta, Object, Pod, Replica, ReplicaState, Topology, resources};
use crate::lock::Observation;
use crate::plan::Result;
use crate::replica::{RestorePoint, ShardFault};
use crate::solr::Solr;

impl Observer {
    pub(super) async fn topology(&self, observed: &Observation, with_overseer: bool) -> Result<Rc<Topology>> {
        let solr = self.solr(&observed.cloud).await?;
        let overseer = async { if with_overseer { solr.overseer().await } else { Ok(None) } };
        let (mut topology, overseer) = futures::try_join!(solr.topology(), overseer)?;
        topology.overseer = overseer;
        if observed.cloud.solr_version().is_none_or(|(major, _)| major < 9) {
            topology.set_aside_misreported();
        }
        ask_pods_for_cores(&solr, observed, &mut topology).await;
        Ok(Rc::new(topology))
    }

    /// A rollback takes up an old revision again, and writes to it.
    pub(super) async fn template_changed(&self, observed: &Observation) -> Option<Timestamp> {
        let (Meta { namespace, .. }, name) = (&observed.set.metadata, &observed.set.status.update_revision);
        if name.is_empty() || !observed.has_rolling_update() {
            return None;
        }
        self.kube.get::<Object>(resources::REVISIONS, Some(namespace), name).await.ok()??.metadata.last_written()
    }

    /// Why a pod's containers, or the pod itself, are not created. By the name of the pod, or of the StatefulSet.
    pub(super) async fn pod_warnings(&self, observed: &Observation) -> BTreeMap<String, Event> {
        const REASONS: [&str; 4] = ["FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox", "FailedCreate"];
        let pending =
            observed.pods.iter().filter(|pod| !pod.is_running()).map(|pod| &pod.metadata).take(MOST_EXPLAINED);
        let set = observed.roster().missing().next().map(|_| &observed.set.metadata);
        let newest = async |object: &Meta| {
            let events = self.warnings(object).await.ok()?.into_iter().filter(|it| REASONS.contains(&&*it.reason));
            Some((object.name.clone(), events.max_by_key(|event| event.last_timestamp)?))
        };
        join_all(pending.chain(set).map(newest)).await.into_iter().flatten().collect()
    }

    /// For the collections that have a shard with no live copy. One whose backups cannot be read gets no entry.
    pub(super) async fn restore_points(&self, observed: &Observation) -> BTreeMap<String, Option<RestorePoint>> {
        let health = observed.health(&observed.roster());
        let lost = health.iter().flat_map(|it| &it.shards).filter(|it| it.fault == Some(ShardFault::NoLiveCopy));
        let collections: BTreeSet<&String> = lost.map(|it| &it.shard.collection).collect();
        let newest =
            async |collection: &String| Some((collection.clone(), self.restore_point(observed, collection).await?));
        join_all(collections.into_iter().take(MOST_EXPLAINED).map(newest)).await.into_iter().flatten().collect()
    }

    async fn restore_point(&self, observed: &Observation, collection: &str) -> Option<Option<RestorePoint>> {
        let (backups, solr) = (self.backups(RECENT).await.ok()?, self.solr(&observed.cloud).await.ok()?);
        let (existing, mut points) = ([collection.to_owned()], Vec::new());
        for backup in backups.items.iter().filter(|backup| backup.is_of(&observed.cloud)) {
            let behaviour = backup.behaviour(observed.operator.version);
            if backup.collections(&existing, behaviour).contains(&collection) {
                let listing = solr.listing(&backup.request(&observed.cloud, behaviour, collection)?).await.ok()?;
                let newest = listing.points().ok()?.last().map(|point| point.start_time);
                points.extend(newest.map(|began| RestorePoint { backup: backup.metadata.name.clone(), began }));
            }
        }
        backups.unreadable.is_empty().then(|| points.into_iter().max_by_key(|point| point.began))
    }
}

/// A replica that is down on a live node looks the same whether its core is loading or its disk is empty. Before
/// Solr 9.7 (SOLR-17049), a node that crashes and comes back with an empty disk does not even mark its replicas down.
async fn ask_pods_for_cores(solr: &Solr, observed: &Observation, topology: &mut Topology) {
    let Topology { live_nodes, shards, .. } = topology;
    // By pod, not by node: after a change of port, a pod is live under another name than its old replicas have.
    let live: BTreeSet<u32> = live_nodes.iter().filter_map(|node| observed.cloud.ordinal_of(node)).collect();
    let doubts_all = observed.cloud.solr_version().is_none_or(|version| version < (9, 7));
    let is_down = |replica: &Replica| matches!(replica.state, ReplicaState::Down | ReplicaState::RecoveryFailed);
    let mut doubtful: BTreeMap<u32, Vec<&mut Replica>> = BTreeMap::new();
    for replica in shards.iter_mut().flat_map(|shard| &mut shard.replicas) {
        if (doubts_all || is_down(replica))
            && let Some(ordinal) = observed.cloud.ordinal_of(&replica.node)
            && live.contains(&ordinal)
        {
            doubtful.entry(ordinal).or_default().push(replica);
        }
    }
    let ask = async |(ordinal, mut replicas): (u32, Vec<&mut Replica>)| {
        let is_up = |pod: &&Pod| pod.has_solr_started() && pod.metadata.deletion_timestamp.is_none();
        let Some(pod) = observed.pods.iter().filter(is_up).find(|pod| pod.ordinal() == Some(ordinal)) else { return };
        let loaded = if doubts_all { solr.loaded_cores(&pod.metadata.name).await } else { None };
        replicas.retain(|it| is_down(it) || loaded.as_ref().is_some_and(|loaded| !loaded.contains(&it.core)));
        let states = solr.core_states(&pod.metadata.name, replicas.iter().map(|it| it.core.as_str()).collect()).await;
        replicas.into_iter().zip(states).for_each(|(replica, state)| replica.on_pod = state);
    };
    join_all(doubtful.into_iter().map(ask)).await;
}
