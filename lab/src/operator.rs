//! A model of the operator's SolrBackup controller from release 0.7.0 on, with its bugs.
//!
//! It calls Solr before it writes, never asks before it submits, stops at the first error, tallies only the entries
//! that exist, and patches the status with no precondition.

use std::time::Duration;

use anyhow::{Result, bail};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Map, Value, json};
use tokio::time::{Instant, sleep, timeout_at};

use crate::site::{LOCATION, REPOSITORY, Site, list, stamp, time, until};

const POLL: Duration = Duration::from_secs(5);
const RETRY: Duration = Duration::from_secs(10);
const IDLE: Duration = Duration::from_secs(36_000);

pub struct Operator {
    pub site: Site,
    /// How stale the object is that a pass starts from.
    pub watch_delay: Duration,
}

impl Operator {
    pub fn new(site: &Site) -> Operator {
        Operator { site: site.clone(), watch_delay: Duration::ZERO }
    }

    /// Reconciles at every change and whenever a pass has asked to be run again.
    pub async fn run(&self) {
        let (mut seen, mut due) = (Value::Null, Instant::now());
        loop {
            let mut changed = self.site.backstage.next_change();
            // Polled once so that a change during the read below is not missed.
            let has_changed = futures::poll!(&mut changed).is_ready();
            let Ok(backup) = self.site.get(&self.site.backup_path("")).await else { continue };
            if backup["metadata"]["resourceVersion"] != seen || Instant::now() >= due {
                sleep(self.watch_delay).await;
                seen = backup["metadata"]["resourceVersion"].clone();
                let again = self.reconcile(&backup).await.unwrap_or(Duration::from_secs(1));
                due = Instant::now() + again;
            } else if !has_changed {
                let _ = timeout_at(due, changed).await;
            }
        }
    }

    /// Makes passes until the run has finished, with no pause between them.
    pub async fn finish_run(&self) -> Result<()> {
        let pass = async || {
            self.reconcile(&self.site.get(&self.site.backup_path("")).await?).await?;
            Ok((self.site.status().await?["finished"] == true).then_some(()))
        };
        until("the run to finish", pass).await
    }

    /// One pass over the object as given. Gives the time until the next.
    pub async fn reconcile(&self, backup: &Value) -> Result<Duration> {
        let (status, again) = self.decide(backup).await;
        let before = backup["status"].as_object().cloned().unwrap_or_default();
        let removed =
            before.keys().filter(|field| status.get(*field).is_none()).map(|field| (field.clone(), Value::Null));
        let changed =
            status.as_object().into_iter().flatten().filter(|(field, value)| before.get(*field) != Some(value));
        let patch: Map<String, Value> =
            changed.map(|(field, value)| (field.clone(), value.clone())).chain(removed).collect();
        if !patch.is_empty() {
            self.site.edit_status(patch.into()).await?;
        }
        Ok(again)
    }

    /// A pass up to its status write, with all its calls to Solr. Dropping the result loses that write.
    pub async fn decide(&self, backup: &Value) -> (Value, Duration) {
        let (spec, now) = (&backup["spec"], self.site.clock.now());
        let mut status = if backup["status"].is_object() { backup["status"].clone() } else { json!({}) };
        let recurs = spec["recurrence"].is_object() && spec["recurrence"]["disabled"] != true;
        if let (true, Some(next)) = (status["finished"] == true, time(&status["nextScheduledTime"])) {
            if !recurs {
                remove(&mut status, "nextScheduledTime");
            } else if next < now {
                remove(&mut status, "nextScheduledTime");
                let mut history = list(&remove(&mut status, "history")).to_vec();
                history.insert(0, status);
                history.truncate(max_saved(spec) as usize);
                status = json!({"history": history});
            }
        }
        let mut again = IDLE;
        if status["finished"] != true {
            match self.work(spec, &mut status).await {
                Err(_) => again = RETRY,
                Ok(()) if status["finished"] == true => status["finishTimestamp"] = self.site.in_seconds(0).into(),
                Ok(()) => again = POLL,
            }
        }
        let start = time(&status["startTimestamp"]).unwrap_or(Timestamp::UNIX_EPOCH);
        if let Some(next) =
            next_after(&spec["recurrence"]["schedule"], start).filter(|_| recurs && status["finished"] == true)
        {
            status["nextScheduledTime"] = stamp(next).into();
            again = again.min(next.duration_since(self.site.clock.now()).try_into().unwrap_or_default());
        }
        (status, again)
    }

    async fn work(&self, spec: &Value, status: &mut Value) -> Result<()> {
        if tally(status) {
            return Ok(());
        }
        if status["startTimestamp"].is_null() {
            self.site.backstage.make_location(LOCATION).await?;
            status["solrVersion"] = "9".into();
            status["startTimestamp"] = self.site.in_seconds(0).into();
        }
        let targets = match list(&spec["collections"]) {
            [] => list(&self.site.action("LIST", &[]).await?["collections"]).to_vec(),
            named => named.to_vec(),
        };
        let mut result = Ok(());
        for collection in targets.iter().filter_map(Value::as_str) {
            result = self.work_on(spec, status, collection).await;
            if result.is_err() {
                break;
            }
        }
        tally(status);
        result
    }

    async fn work_on(&self, spec: &Value, status: &mut Value, collection: &str) -> Result<()> {
        let (site, id, now) = (&self.site, self.site.id(collection), self.site.in_seconds(0));
        let mut entries = list(&status["collectionBackupStatuses"]).to_vec();
        let place = entries.iter().rposition(|entry| entry["collection"] == collection);
        let mut entry = place.map_or(json!({"collection": collection}), |place| entries[place].clone());
        let keep_or =
            |entry: &mut Value, field: &str, value: Value| entry[field] = entry.get(field).cloned().unwrap_or(value);
        let mut result = Ok(());
        if entry["finished"] == true {
            return Ok(());
        } else if entry["inProgress"] != true {
            let max = max_saved(spec).to_string();
            let mut params = vec![
                ("collection", collection),
                ("name", &id),
                ("async", &id),
                ("location", LOCATION),
                ("repository", REPOSITORY),
            ];
            params.extend(
                (spec["recurrence"].is_object() && spec["recurrence"]["disabled"] != true)
                    .then_some(("maxNumBackupPoints", &*max)),
            );
            site.action("BACKUP", &params).await?;
            (entry["inProgress"], entry["backupName"]) = (true.into(), id.into());
            keep_or(&mut entry, "startTimestamp", now.into());
        } else {
            match site.action("REQUESTSTATUS", &[("requestid", &id)]).await?["status"]["state"]
                .as_str()
                .unwrap_or_default()
            {
                state @ ("completed" | "failed") => {
                    remove(&mut entry, "inProgress");
                    remove(&mut entry, "asyncBackupStatus");
                    entry["finished"] = true.into();
                    keep_or(&mut entry, "successful", (state == "completed").into());
                    keep_or(&mut entry, "finishTimestamp", now.into());
                    result = site.purge(collection).await;
                }
                "" => bail!("no state"),
                state => entry["asyncBackupStatus"] = state.into(),
            }
        }
        match place {
            Some(place) => entries[place] = entry,
            None => entries.push(entry),
        }
        status["collectionBackupStatuses"] = entries.into();
        result
    }
}

fn remove(object: &mut Value, field: &str) -> Value {
    object.as_object_mut().and_then(|fields| fields.shift_remove(field)).unwrap_or_default()
}

fn max_saved(spec: &Value) -> u64 {
    spec["recurrence"]["maxSaved"].as_u64().unwrap_or(5)
}

fn tally(status: &mut Value) -> bool {
    let entries = list(&status["collectionBackupStatuses"]);
    let all = |field: &str| !entries.is_empty() && entries.iter().all(|entry| entry[field] == true);
    let (finished, successful) = (all("finished"), all("successful"));
    if finished {
        status["finished"] = true.into();
        status["successful"] = status.get("successful").cloned().unwrap_or(successful.into());
    }
    finished
}

/// Only `@every` and `@daily`: the rest of cron changes nothing about the races.
fn next_after(schedule: &Value, start: Timestamp) -> Option<Timestamp> {
    const DAY: i64 = 86_400;
    match schedule.as_str()? {
        "@daily" => Timestamp::from_second((start.as_second() / DAY + 1) * DAY).ok(),
        other => Some(start + other.strip_prefix("@every ")?.parse::<SignedDuration>().ok()?),
    }
}
