//! The parts of a pod that solrctl reads, for Solr's pods and the operator's.

use serde::{Deserialize, Serialize};

use super::{Meta, or_default};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Pod {
    pub metadata: Meta,
    pub spec: PodSpec,
    pub status: PodStatus,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PodSpec {
    /// Never stored in a snapshot: arguments can hold secrets.
    #[serde(deserialize_with = "or_default", skip_serializing)]
    pub containers: Vec<Container>,
    #[serde(deserialize_with = "or_default")]
    pub readiness_gates: Vec<ReadinessGate>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Container {
    pub name: String,
    pub image: String,
    pub args: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReadinessGate {
    pub condition_type: String,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PodStatus {
    phase: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
    #[serde(deserialize_with = "or_default")]
    container_statuses: Vec<ContainerStatus>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
struct ContainerStatus {
    state: ContainerState,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
struct ContainerState {
    waiting: Option<Waiting>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
struct Waiting {
    reason: String,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Condition {
    #[serde(rename = "type")]
    pub kind: String,
    pub status: String,
    pub reason: String,
    pub last_transition_time: Option<jiff::Timestamp>,
}

impl Condition {
    pub fn describe(&self) -> String {
        format!("{} is {} ({})", self.kind.rsplit('/').next().unwrap_or_default(), self.status, self.reason)
    }
}

impl Pod {
    /// Every Solr pod of the operator's has this label.
    pub const SOLR_SELECTOR: &str = "technology=solr-cloud";

    pub fn ordinal(&self) -> Option<u32> {
        self.metadata.name.rsplit('-').next()?.parse().ok()
    }

    /// The readiness conditions that an operation has turned off.
    pub fn closed_gates(&self) -> impl Iterator<Item = &Condition> {
        self.status.conditions.iter().filter(|condition| {
            matches!(condition.kind.as_str(), "solr.apache.org/isNotStopped" | "solr.apache.org/replicasNotEvicted")
                && condition.status == "False"
                && matches!(condition.reason.as_str(), "ScaleDown" | "PodUpdate" | "EvictingReplicas")
        })
    }

    /// Why it is not ready, in Kubernetes' own word.
    pub fn trouble(&self) -> &str {
        let waiting = self.status.container_statuses.iter().find_map(|container| container.state.waiting.as_ref());
        let unscheduled = self.status.conditions.iter().find(|it| it.kind == "PodScheduled" && it.status == "False");
        waiting
            .map(|waiting| waiting.reason.as_str())
            .or(unscheduled.map(|it| it.reason.as_str()))
            .unwrap_or(self.phase())
    }

    pub fn is_ready(&self) -> bool {
        self.status.conditions.iter().any(|condition| condition.kind == "Ready" && condition.status == "True")
    }

    pub fn phase(&self) -> &str {
        self.status.phase.as_deref().unwrap_or("Pending")
    }

    pub fn is_running(&self) -> bool {
        self.phase() == "Running" || self.is_ready()
    }

    /// The operator gives Solr pods these from release 0.7.0.
    pub fn has_operator_gates(&self) -> bool {
        self.spec.readiness_gates.iter().any(|gate| gate.condition_type.starts_with("solr.apache.org/"))
    }
}
