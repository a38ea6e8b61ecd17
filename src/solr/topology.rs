//! Reads the cluster state, and asks a pod whether it has a core.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::join_all;
use serde::Deserialize;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use super::{Credentials, Solr, Unanswered, Way, collections_api, in_path, query, reply};
use crate::facts::{CoreState, Counts, Replica, ReplicaState, ReplicaType, Shard, Topology};
use crate::plan::Result;
use crate::seams::{Level, Reply};

/// CLUSTERSTATUS goes straight into these types: as a JSON tree, a large cloud's would take ten times the memory.
#[derive(Deserialize)]
struct ClusterStatus {
    cluster: Cluster,
}

#[derive(Deserialize)]
struct Cluster {
    live_nodes: Vec<String>,
    collections: BTreeMap<String, CollectionState>,
}

/// Numbers and flags are strings in some versions.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CollectionState {
    shards: BTreeMap<String, ShardState>,
    replication_factor: Value,
    nrt_replicas: Value,
    tlog_replicas: Value,
    pull_replicas: Value,
    read_only: Value,
    per_replica_state: Value,
}

#[derive(Deserialize)]
struct ShardState {
    state: Option<String>,
    #[serde(default)]
    replicas: BTreeMap<String, ReplicaEntry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ReplicaEntry {
    core: String,
    node_name: String,
    state: ReplicaState,
    #[serde(rename = "type")]
    kind: ReplicaType,
    leader: Value,
}

fn is_true(flag: &Value) -> bool {
    *flag == true || *flag == "true"
}

fn number(value: &Value) -> Option<usize> {
    value.as_u64().and_then(|number| number.try_into().ok()).or_else(|| value.as_str()?.parse().ok())
}

pub fn parse_topology(body: &[u8]) -> Option<Topology> {
    let Cluster { live_nodes, collections } = serde_json::from_slice::<ClusterStatus>(body).ok()?.cluster;
    let replica = |(name, entry): (String, ReplicaEntry)| Replica {
        name,
        core: entry.core,
        node: entry.node_name,
        state: entry.state,
        kind: entry.kind,
        leader: is_true(&entry.leader),
        on_pod: None,
    };
    let shards = collections.into_iter().flat_map(|(collection, state)| {
        let declared = Counts {
            nrt: number(&state.nrt_replicas).or(number(&state.replication_factor)).unwrap_or_default(),
            tlog: number(&state.tlog_replicas).unwrap_or_default(),
            pull: number(&state.pull_replicas).unwrap_or_default(),
        };
        let (read_only, per_replica_state) = (is_true(&state.read_only), is_true(&state.per_replica_state));
        state.shards.into_iter().map(move |(name, shard)| Shard {
            collection: collection.clone(),
            name,
            state: shard.state.unwrap_or("active".to_owned()),
            declared,
            read_only,
            per_replica_state,
            replicas: shard.replicas.into_iter().map(replica).collect(),
        })
    });
    Some(Topology { live_nodes: live_nodes.into_iter().collect(), shards: shards.collect(), ..Topology::default() })
}

impl Solr {
    pub async fn topology(&self) -> Result<Topology> {
        Ok(self.cluster_status(&[]).await?)
    }

    pub(super) async fn cluster_status(&self, params: &[(&str, &str)]) -> Result<Topology, Unanswered> {
        let parse = |reply: &Reply| match parse_topology(&reply.body).filter(|_| reply.status == 200) {
            Some(topology) => Ok(Some(topology)),
            None => reply::body(reply).map(|_| None),
        };
        self.ask_at(&collections_api("CLUSTERSTATUS", params), "CLUSTERSTATUS", parse).await
    }

    pub async fn leaderless_shards(&self, collection: &str) -> Result<Vec<String>> {
        let topology = self.cluster_status(&[("collection", collection)]).await?;
        let shards = topology.shards.iter().filter(|it| it.is_serving() && topology.leader(it).is_none());
        Ok(shards.map(Shard::title).collect())
    }

    pub async fn overseer(&self) -> Result<Option<String>> {
        let leader = |json: &Value| Some(json.get("leader").and_then(Value::as_str).map(str::to_owned));
        Ok(self.ask("OVERSEERSTATUS", &[], leader).await?)
    }

    /// In the order of `cores`, with `None` for one that the pod does not tell in time. The operator's user may not call
    /// `/admin/cores`, but may ping a core and read the metrics.
    pub async fn core_states(&self, pod: &str, cores: Vec<&str>) -> Vec<Option<CoreState>> {
        let deadline = Instant::now() + self.limits.timeout;
        let ping = |core: &str| query(&format!("/{}/admin/ping", in_path(core)), &[("distrib", "false")]);
        let replies = join_all(cores.iter().map(async |core| self.ask_pod(pod, &ping(core), deadline).await)).await;
        // A path with no core falls under another permission, so it can be a 403. So can a core's, with other
        // rules; and Jetty answers 404 to anything while Solr stops. Only the node's list of cores settles it,
        // and only one that is read after the ping, as a core may have loaded since an earlier one.
        let is_unclear = |reply: &Reply| matches!(reply.status, 403 | 404);
        let listed = if replies.iter().flatten().any(is_unclear) { self.loaded_cores(pod).await } else { None };
        let state = |(core, reply): (&&str, &Option<Reply>)| match reply.as_ref()? {
            reply if reply.status == 200 => Some(CoreState::Loaded),
            reply if !is_unclear(reply) => reply::core_state(&String::from_utf8_lossy(&reply.body)),
            _ if listed.as_ref()?.contains(*core) => Some(CoreState::Loaded),
            _ => Some(CoreState::Absent),
        };
        cores.iter().zip(&replies).map(state).collect()
    }

    /// Among other words of the reply. With no `wt`, as Solr 10 has only the Prometheus format; both quote a core's name.
    pub async fn loaded_cores(&self, pod: &str) -> Option<BTreeSet<String>> {
        let (path, deadline) = ("/admin/metrics?group=core&prefix=CORE.coreName", Instant::now() + self.limits.timeout);
        let reply = self.ask_pod(pod, path, deadline).await.filter(|reply| reply.status == 200)?;
        Some(String::from_utf8_lossy(&reply.body).split('"').map(str::to_owned).collect())
    }

    /// With no retry and no failover: another pod's answer would be about its own disk.
    async fn ask_pod(&self, pod: &str, path: &str, deadline: Instant) -> Option<Reply> {
        let leads_there = |way: &Way| matches!(way, Way::Tunnel { pod: name, .. } if name == pod);
        let (_, wire) = self.routes.iter().find(|(route, _)| leads_there(&route.way))?;
        let _slot = timeout_at(deadline, self.slots.acquire()).await.ok()?;
        let authorization = self.credentials.as_ref().map(Credentials::header);
        let reply = timeout_at(deadline, wire.get(path, authorization)).await.ok().and_then(Result::ok);
        let said = reply.as_ref().map_or("no answer".to_owned(), |reply| format!("HTTP {}", reply.status));
        self.console.say(Level::Wire, &format!("solr: GET {path} on {pod}: {said}"));
        reply
    }
}
