//! Decides about one cloud's replicas: pure functions from its cluster state and pods to findings and a repair.

mod attempts;
mod disruption;
mod findings;
mod health;
mod placement;
pub mod repair;
mod report;

pub use attempts::{Attempts, Purpose};
pub use disruption::{Disruption, PodCheck};
pub use findings::{Diagnosis, Hold, RestorePoint, replica_key, suspicions};
pub use health::{Condition, Health, ReplicaHealth, ShardFault, ShardHealth};
pub use report::{Report, Tally};
