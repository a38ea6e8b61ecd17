//! A model of the part of the operator that takes the lock: scaling down, balancing, timeouts and the retry queue.
//!
//! As the real one, it patches annotations with no precondition, and carries a held scale-down through whatever the
//! spec says.

use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::site::{CLOUD, GATES, LOCK, QUEUE, Site, list, time};

const POLL: Duration = Duration::from_secs(5);

pub async fn run(site: &Site, watch_delay: Duration) {
    loop {
        let changed = site.backstage.next_change();
        if !pass(site, watch_delay).await.unwrap_or(false) {
            let _ = timeout(POLL, changed).await;
        }
        sleep(Duration::from_millis(20)).await;
    }
}

/// True if it changed the StatefulSet, which starts another pass.
async fn pass(site: &Site, watch_delay: Duration) -> Result<bool> {
    let set = site.get(&site.statefulset_path("")).await?;
    let wanted = site.get(&site.path("solrclouds", &format!("/{CLOUD}"))).await?["spec"]["replicas"]
        .as_u64()
        .unwrap_or_default();
    sleep(watch_delay).await;
    let replicas = set["spec"]["replicas"].as_u64().unwrap_or_default();
    let read =
        |key: &str| serde_json::from_str::<Value>(set["metadata"]["annotations"][key].as_str().unwrap_or("null"));
    let (held, mut queue) = (read(LOCK)?, list(&read(QUEUE)?).to_vec());
    let write = async |lock: Option<&Value>, queue: Option<&[Value]>| {
        let mut annotations = json!({LOCK: lock.map(Value::to_string)});
        if let Some(queue) = queue {
            annotations[QUEUE] = json!((!queue.is_empty()).then(|| json!(queue).to_string()));
        }
        site.patch(&site.statefulset_path(""), json!({"metadata": {"annotations": annotations}})).await.map(|_| true)
    };

    if held.is_null() {
        let queued = queue.iter().position(|operation| operation["operation"] == "ScalingDown");
        let needed = match queued {
            _ if wanted < replicas => Some(site.operation("ScalingDown", &(replicas - 1).to_string(), 0)),
            Some(_) => Some(site.operation("BalanceReplicas", "UndoFailedScaleDown", 0)),
            None => None,
        };
        match (needed, queued) {
            (Some(needed), None) => return write(Some(&needed), None).await,
            (Some(needed), Some(place)) => queue[place] = needed,
            (None, _) if queue.is_empty() => return Ok(false),
            (None, _) => {}
        }
        let mut head = queue.remove(0);
        head["lastStartTime"] = site.in_seconds(0).into();
        return write(Some(&head), Some(&queue)).await;
    }

    let metadata = held["metadata"].as_str().unwrap_or_default();
    let victim: Option<u32> = metadata.parse().ok().filter(|_| held["operation"] == "ScalingDown");
    let id = match victim {
        Some(victim) if replicas <= victim.into() => return write(None, None).await,
        Some(victim) => {
            site.set_condition(victim, GATES[0], false, "ScaleDown").await?;
            Some(format!("move-replicas-{}", Site::pod_name(victim)))
        }
        None => (held["operation"] == "BalanceReplicas").then(|| format!("balance-replicas-{metadata}")),
    };
    if let Some(id) = &id {
        match site.state_of(id).await?.as_str() {
            "notfound" => return site.action("REPLACENODE", &[("async", id)]).await.map(|_| false),
            "submitted" | "running" => return Ok(false),
            finished => {
                site.action("DELETESTATUS", &[("requestid", id)]).await?;
                match (finished, victim) {
                    ("completed", Some(victim)) => {
                        site.patch(&site.statefulset_path(""), json!({"spec": {"replicas": victim}})).await?;
                        return site.delete(&site.pod_path(victim, "")).await.map(|_| true);
                    }
                    ("completed", None) => return write(None, None).await,
                    _ => {}
                }
            }
        }
    }
    if time(&held["lastStartTime"]).is_some_and(|started| site.clock.now().duration_since(started).as_secs() <= 60) {
        return Ok(false);
    }
    if let Some(victim) = victim {
        site.set_condition(victim, GATES[0], true, "PodStarted").await?;
    }
    queue.push(held);
    write(None, Some(&queue)).await
}
