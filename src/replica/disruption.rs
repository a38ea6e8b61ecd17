//! Whether some pods of a cloud may go down together now.

use std::collections::BTreeSet;

use super::{Condition, Health, ReplicaHealth, ShardHealth};
use crate::facts::{Budget, Pod, ReplicaType, Roster, Startup, Surroundings};
use crate::plan::{Code, Finding, Severity, words};

#[apply(report)]
pub struct PodCheck {
    pub namespace: String,
    /// The SolrCloud's.
    pub name: String,
    pub pods: Vec<String>,
    /// False too when that could not be found out.
    pub may_go_down: bool,
    /// Whether the PodDisruptionBudget would let them all be evicted now. `None`: it could not be read.
    pub eviction_allowed: Option<bool>,
    pub budget: String,
}

pub struct Disruption<'a> {
    pub health: &'a Health<'a>,
    pub roster: &'a Roster<'a>,
    pub surroundings: &'a Surroundings,
    /// The operator's requests that Solr is working on.
    pub moves: Vec<String>,
    pub going: &'a BTreeSet<u32>,
    /// The pods that the operator is emptying, or will take next.
    pub leaving: BTreeSet<u32>,
}

impl Disruption<'_> {
    pub fn findings(&self) -> Vec<Finding> {
        [self.shards_down(), self.data_lost(), self.work_broken(), self.read_only()].into_iter().flatten().collect()
    }

    fn goes(&self, replica: &ReplicaHealth<'_>) -> bool {
        replica.ordinal.is_some_and(|ordinal| self.going.contains(&ordinal))
    }

    /// Solr takes a dead node for live for half a minute, so its pod must say so too.
    fn has_survivor(&self, shard: &ShardHealth<'_>) -> bool {
        let is_up = |ordinal: u32| {
            self.roster.members.get(&ordinal).is_some_and(|it| it.startup == Startup::Up && it.pod.is_ready())
                && !self.leaving.contains(&ordinal)
        };
        let can_lead = |it: &&ReplicaHealth| it.condition == Condition::Active && it.replica.kind != ReplicaType::Pull;
        shard.replicas.iter().filter(can_lead).any(|it| !self.goes(it) && it.ordinal.is_none_or(is_up))
    }

    fn shards_down(&self) -> Option<Finding> {
        let is_of_use = |it: &ReplicaHealth| it.condition == Condition::Active || it.condition.passes();
        let shards = self.health.shards.iter().filter(|shard| {
            shard.shard.is_serving()
                && shard.replicas.iter().any(|it| self.goes(it) && is_of_use(it))
                && !self.has_survivor(shard)
        });
        let line = |shard: &ShardHealth| {
            let other = |it: &ReplicaHealth| {
                let state = match it.condition {
                    _ if it.replica.kind == ReplicaType::Pull => "a PULL replica, which cannot lead",
                    Condition::Active => "on a pod that is not ready, or that the operator takes next",
                    condition => condition.into_str(),
                };
                format!("the one on {} is {state}", self.roster.place(&it.replica.node))
            };
            let others = words::list_any(shard.replicas.iter().filter(|it| !self.goes(it)).map(other));
            format!("{}: {}", shard.shard.title(), others.as_deref().unwrap_or("it has no replica elsewhere"))
        };
        let lines: Vec<String> = shards.map(line).collect();
        let summary = format!("{} would have no active copy that can lead.", words::count(lines.len(), "shard"));
        let advice = "Wait for the other replicas, add one on another pod, or take fewer pods at once.";
        Finding::new(Code::ShardWouldBeDown, summary).advise(advice).if_any(lines)
    }

    fn data_lost(&self) -> Option<Finding> {
        // Before 0.7 the operator gave pods no gate to tell by.
        let has_no_volume =
            |pod: &Pod| pod.is_ephemeral() || (!pod.has_operator_gates() && self.roster.cloud.storage().is_none());
        let is_ephemeral = |ordinal: u32| self.roster.members.get(&ordinal).is_some_and(|it| has_no_volume(it.pod));
        let is_at_stake = |it: &ReplicaHealth| {
            self.goes(it) && it.condition != Condition::Lost && it.ordinal.is_some_and(is_ephemeral)
        };
        let at_stake = self.health.replicas().filter(|(_, it)| is_at_stake(it));
        let mut at_stake: Vec<_> = at_stake.map(|(shard, it)| (self.has_survivor(shard), shard, it)).collect();
        at_stake.sort_by_key(|(has_survivor, ..)| *has_survivor);
        let severity = if at_stake.first()?.0 { Severity::Warning } else { Severity::Critical };
        let line = |(has_survivor, shard, it): &(bool, &ShardHealth, &ReplicaHealth)| {
            let fate = if *has_survivor { "it would have to be replaced" } else { "no active copy would remain" };
            format!("{} {} on {}: {fate}", shard.shard.title(), it.replica.name, self.roster.place(&it.replica.node))
        };
        let summary =
            format!("{} would be deleted with the pods' ephemeral disks.", words::count(at_stake.len(), "replica"));
        let finding = Finding::new(Code::DataWouldBeLost, summary).severity(severity);
        finding
            .advise("Move the replicas off first (REPLACENODE). An eviction moves none.")
            .if_any(at_stake.iter().map(line))
    }

    /// Only information, since a collection can be read-only for good.
    fn read_only(&self) -> Option<Finding> {
        let shards = self.health.replicas().filter(|(it, replica)| it.shard.read_only && self.goes(replica));
        let names: BTreeSet<String> = shards.map(|(it, _)| it.shard.collection.clone()).collect();
        let finding =
            Finding::new(Code::WorkWouldBreak, "A collection is read-only, as it is while Solr restores over it.");
        finding.severity(Severity::Info).advise("If it does, wait for that.").if_any(names)
    }

    fn work_broken(&self) -> Option<Finding> {
        let overseer = self.health.topology.overseer.as_deref().and_then(|node| self.roster.cloud.ordinal_of(node));
        let has_overseer = overseer.is_some_and(|ordinal| self.going.contains(&ordinal));
        let touched =
            || self.health.shards.iter().filter(|it| has_overseer || it.replicas.iter().any(|it| self.goes(it)));
        let work = touched().flat_map(|ShardHealth { shard, .. }| {
            let collection = &shard.collection;
            let backup = self.surroundings.backups.get(collection);
            let repair = self.surroundings.repairs.get(&super::repair::async_id(shard)).filter(|it| it.in_flight());
            [
                backup.map(|it| format!("SolrBackup {it} is backing up {collection}")),
                shard
                    .is_being_built()
                    .then(|| format!("a restore or a split is building {}, or has left it so", shard.title())),
                repair.map(|_| format!("a replica of {} is being replaced", shard.title())),
            ]
        });
        let moves = self.moves.iter().map(|id| format!("Solr is moving replicas ({id})"));
        let lines: BTreeSet<String> = work.flatten().chain(moves).collect();
        Finding::new(Code::WorkWouldBreak, "Work that Solr has in hand could fail.")
            .advise("Wait for it to end.")
            .if_any(lines)
    }
}

impl PodCheck {
    /// `budgets` is `None` if they were not asked for.
    pub fn new(
        roster: &Roster<'_>,
        going: &BTreeSet<u32>,
        budgets: Option<&Result<Vec<Budget>, String>>,
        findings: &[Finding],
    ) -> PodCheck {
        let pods: Vec<&Pod> = going.iter().filter_map(|ordinal| Some(roster.members.get(ordinal)?.pod)).collect();
        // A pod that is not ready has used up its share already, and may go while the budget is met.
        let needed = pods.iter().filter(|pod| pod.is_ready()).count();
        let (eviction_allowed, budget) = match budgets.map(|it| it.as_deref()) {
            None => (None, "not examined".to_owned()),
            Some(Err(why)) => (None, format!("not examined: {why}")),
            Some(Ok([])) => (Some(true), "there is none, so any eviction goes through".to_owned()),
            Some(Ok([Budget { metadata, status, .. }])) => {
                let (allowed, name) = (status.disruptions_allowed, &metadata.name);
                let is_allowed =
                    if needed == 0 { status.current_healthy >= status.desired_healthy } else { needed <= allowed };
                let outcome = if is_allowed { "go through" } else { "wait" };
                let allows = words::count(allowed, "disruption");
                (Some(is_allowed), format!("{name} allows {allows} now, so an eviction would {outcome}"))
            }
            Some(Ok(several)) => {
                let names = words::list(several.iter().map(|budget| &budget.metadata.name));
                (Some(false), format!("{names} all select these pods, so Kubernetes refuses any eviction"))
            }
        };
        PodCheck {
            namespace: roster.cloud.metadata.namespace.clone(),
            name: roster.cloud.metadata.name.clone(),
            pods: going.iter().map(|ordinal| roster.cloud.pod_name(*ordinal)).collect(),
            may_go_down: !findings.iter().any(Finding::is_problem),
            eviction_allowed,
            budget,
        }
    }
}
