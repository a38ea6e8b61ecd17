//! Ways to be stuck, each written once for the tests, the demo, the simulation and `cargo lab up`.

use anyhow::Result;
use async_trait::async_trait;
use clap::ValueEnum;
use serde_json::{Value, json};

use crate::operator::Operator;
use crate::site::{COLLECTIONS, GATES, Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Scenario {
    /// A SolrBackup with no status yet
    Unstarted,
    /// The operator's status write is lost after its submits, and it loops on the duplicate ids
    LostWrite,
    /// The status says in progress and Solr says notfound; only the first collection has a point
    LostRequest,
    /// Solr holds completed records from before the SolrBackup was created
    OldRecords,
    /// One collection failed in Solr and the others completed, all unknown to the status
    UnrecordedFailure,
    /// A finished run whose records were not removed
    Leftovers,
    /// The write that opens a recurring backup's next run is lost, so Solr's records are that run's
    LostOpening,
    /// A run that the operator marked successful without its last two collections
    FalseSuccess,
    /// An entry in progress for a collection that has been taken out of the spec
    OrphanEntry,
    /// The spec names a collection that does not exist, between two that do
    MissingCollection,
    /// Nothing is wrong: a run that the operator has finished
    Finished,
    /// A finished run whose second collection has lost its index files, and is listed all the same
    HollowPoint,
    /// A scale-down that the spec no longer asks for holds the lock, and its pod is out of service
    StuckScaleDown,
    /// A scale-up whose pod cannot start holds the lock, and so blocks the rolling update that would mend it
    BlockedUpdate,
}

/// A one-off SolrBackup of all of [`COLLECTIONS`], by name.
pub fn one_off() -> Value {
    json!({"collections": COLLECTIONS})
}

pub fn recurring(schedule: &str, max_saved: u32) -> Value {
    json!({"collections": COLLECTIONS, "recurrence": {"schedule": schedule, "maxSaved": max_saved}})
}

impl Scenario {
    pub fn is_about_locks(self) -> bool {
        matches!(self, Scenario::StuckScaleDown | Scenario::BlockedUpdate)
    }

    pub fn is_about_restores(self) -> bool {
        matches!(self, Scenario::Finished | Scenario::HollowPoint)
    }

    /// Mostly by letting the operator model run and losing one of its writes, so that the state is one it can reach.
    pub async fn set_up(self, site: &Site, mut spec: Value) -> Result<()> {
        let [first, second, third] = COLLECTIONS;
        let operator = Operator::new(site);
        let pass = async || operator.reconcile(&site.get(&site.backup_path("")).await?).await.map(drop);
        let completed = async |collections: &[&str]| {
            for collection in collections {
                site.await_state(collection, "completed").await?;
            }
            anyhow::Ok(())
        };
        match self {
            Scenario::StuckScaleDown => return stuck_scale_down(site).await,
            Scenario::BlockedUpdate => return blocked_update(site).await,
            Scenario::OldRecords => site.back_up(&COLLECTIONS).await?,
            Scenario::FalseSuccess => site.back_up(&[second]).await?,
            Scenario::LostOpening => spec = recurring("@every 20s", 5),
            Scenario::MissingCollection => spec["collections"] = json!([first, "nope", third]),
            _ => {}
        }
        if matches!(self, Scenario::OldRecords | Scenario::FalseSuccess) {
            site.next_second().await;
        }
        site.add_backup(spec).await?;
        match self {
            Scenario::Unstarted | Scenario::MissingCollection | Scenario::StuckScaleDown | Scenario::BlockedUpdate => {
                Ok(())
            }
            Scenario::OldRecords => pass().await,
            Scenario::Finished | Scenario::HollowPoint => {
                operator.finish_run().await?;
                if self == Scenario::HollowPoint { site.damage(second).await } else { Ok(()) }
            }
            Scenario::LostWrite => {
                let _lost = operator.decide(&site.get(&site.backup_path("")).await?).await;
                completed(&COLLECTIONS).await?;
                pass().await
            }
            Scenario::LostRequest => {
                let started = site.in_seconds(0);
                site.back_up(&[first]).await?;
                site.purge(first).await?;
                let entry = |name: &str| json!({"collection": name, "backupName": site.id(name), "inProgress": true, "startTimestamp": started});
                let entries = COLLECTIONS.map(entry);
                site.edit_status(
                    json!({"solrVersion": "9", "startTimestamp": started, "collectionBackupStatuses": entries}),
                )
                .await?;
                pass().await
            }
            Scenario::UnrecordedFailure => {
                site.fail_backup(second).await?;
                site.mend(second).await?;
                site.back_up(&[first, third]).await?;
                pass().await
            }
            Scenario::Leftovers => {
                pass().await?;
                completed(&COLLECTIONS).await?;
                let mut status = site.status().await?;
                let now = site.in_seconds(0);
                for entry in status["collectionBackupStatuses"].as_array_mut().into_iter().flatten() {
                    (entry["finished"], entry["successful"], entry["finishTimestamp"]) =
                        (true.into(), true.into(), now.as_str().into());
                    entry["inProgress"] = Value::Null;
                }
                site.edit_status(status).await?;
                pass().await
            }
            Scenario::LostOpening => {
                pass().await?;
                completed(&COLLECTIONS).await?;
                pass().await?;
                site.edit_status(json!({"nextScheduledTime": site.in_seconds(-600)})).await?;
                site.next_second().await;
                let _lost = operator.decide(&site.get(&site.backup_path("")).await?).await;
                completed(&COLLECTIONS).await
            }
            Scenario::FalseSuccess => {
                pass().await?;
                completed(&[first]).await?;
                pass().await
            }
            Scenario::OrphanEntry => {
                pass().await?;
                completed(&COLLECTIONS).await?;
                site.patch(&site.backup_path(""), json!({"spec": {"collections": [first, third]}})).await?;
                pass().await
            }
        }
    }
}

async fn stuck_scale_down(site: &Site) -> Result<()> {
    site.scale(3, 3).await?;
    site.set_condition(2, GATES[0], false, "ScaleDown").await?;
    site.set_condition(2, "Ready", false, "ReadinessGatesNotReady").await?;
    site.set_lock(site.operation("ScalingDown", "2", 3 * 3600), Value::Null).await
}

async fn blocked_update(site: &Site) -> Result<()> {
    site.scale(3, 3).await?;
    site.delete(&site.pod_path(2, "")).await?;
    site.outdate(&[0, 1]).await?;
    site.set_condition(1, "Ready", false, "ContainersNotReady").await?;
    site.set_lock(site.operation("ScalingUp", "3", 600), Value::Null).await
}

/// The data volumes of a cloud of three nodes.
#[async_trait(?Send)]
pub trait Disks {
    /// Its Solr is up again afterwards, with no core.
    async fn lose_disk(&self, ordinal: u32) -> Result<()>;
}

/// The last of three pods came back from its update with an empty disk, and the others wait for its replica of `orders`.
pub async fn held_update(site: &Site, disks: &dyn Disks) -> Result<()> {
    site.scale(3, 3).await?;
    site.add_replicated("orders", &[(0, "NRT"), (1, "NRT"), (2, "NRT")]).await?;
    disks.lose_disk(2).await?;
    site.outdate(&[0, 1]).await?;
    site.add_operator_pod("v0.9.1").await?;
    site.set_lock(site.operation("RollingUpdate", "{}", 240), Value::Null).await
}
