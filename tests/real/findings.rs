//! The rest of the failure catalogue, refusals, and `backup abort`.

use lab::real::proxy::{Fault, Proxy};
use lab::scenario::recurring;
use lab::site::{CLOUD, COLLECTIONS, LOCATION, Site};
use serde_json::json;

use crate::*;

async fn shown(rig: &Rig, flags: &[&str]) -> Value {
    rig.solrctl(&[&["backup", "show", &rig.backup, "-o", "json"], flags].concat()).await.exits(0).json()["backups"][0]
        .take()
}

async fn abort(rig: &Rig, flags: &[&str]) -> Finished {
    rig.solrctl(&[&["backup", "abort", &rig.backup, "--yes"], flags].concat()).await
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_false_success_is_reported_and_reopened_on_request() {
    let rig = stuck(Scenario::FalseSuccess).await;
    assert_eq!(rig.status().await.unwrap()["successful"], true);
    assert_eq!(codes(&shown(&rig, &[]).await), ["false-success", "leftover-record"]);
    reconcile(&rig, &["--retry-failed"]).await.exits(0);
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE, "succeeded notfound 2", DONE]);
    assert_closed(&rig, true).await;
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_success_without_a_point_is_not_reported_as_one() -> Test {
    let rig = stuck(Scenario::LostWrite).await;
    reconcile(&rig, &[]).await.exits(0);
    rig.store.rename(LOCATION, "away").await?;
    reconcile(&rig, &[]).await.exits(1).says("repository-unreadable");
    rig.store.rename("away", LOCATION).await?;
    rig.store.remove(&format!("{LOCATION}/{}", rig.id("films"))).await?;
    reconcile(&rig, &[]).await.exits(3).says("stale-success");
    abort(&rig, &[]).await.exits(0);
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE, "failed notfound 0", DONE]);
    assert_closed(&rig, false).await;
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn an_orphan_entry_is_removed_and_a_missing_finish_time_filled_in() -> Test {
    let rig = stuck(Scenario::OrphanEntry).await;
    assert_eq!(codes(&shown(&rig, &[]).await), ["orphan-entry"]);
    reconcile(&rig, &[]).await.exits(0);
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE, "absent notfound 1", DONE]);
    rig.edit_status(json!({"finishTimestamp": null})).await?;
    reconcile(&rig, &[]).await.exits(0).says("missing-finish-time");
    assert_closed(&rig, true).await;
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn colliding_ids_are_refused() -> Test {
    let rig = rig().await;
    rig.add_backup(json!({"collections": ["a-books", "films"]})).await?;
    Site { backup: format!("{}-a", rig.backup), ..rig.site.clone() }
        .add_backup(json!({"collections": ["books"]}))
        .await?;
    rig.solrctl(&["backup", "reconcile", "--yes", "--force"])
        .await
        .exits(4)
        .says(&format!("both use the async id {}", rig.id("a-books")));
    assert_no_writes(&rig);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn an_id_held_without_a_record_names_the_node_to_remove() -> Test {
    let rig = rig().await;
    rig.add_backup(json!({"collections": ["books", "films"]})).await?;
    rig.backstage.claim(&rig.id("books")).await?;
    let node = format!("/overseer/async_ids/mn-{}", rig.id("books"));
    reconcile(&rig, &[]).await.exits(3).says("claimed-without-record").says(&format!("solr zk rm zk:{node}"));
    assert_eq!(ledger(&rig, &["books", "films"]).await, ["held notfound 0", DONE]);
    rig.solr.zk(&["rm", &format!("zk:{node}")]).await?;
    reconcile(&rig, &[]).await.exits(0);
    assert_eq!(ledger(&rig, &["books", "films"]).await, [DONE; 2]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_missing_cloud_repository_or_directory_is_named_and_can_be_aborted() -> Test {
    for (spec, code, advice) in [
        (json!({"solrCloud": "gone"}), "cloud-missing", "Correct spec.solrCloud"),
        (json!({"repositoryName": "nope"}), "repository-missing", "[local]"),
        (json!({"location": "it's"}), "mkdir-failed", r#"-- mkdir -p "/var/solr/data/backup-restore/local/it's""#),
    ] {
        let rig = rig().await;
        let mut spec = spec;
        spec["collections"] = json!(["books"]);
        rig.add_backup(spec).await?;
        reconcile(&rig, &[CURRENT_OPERATOR]).await.exits(3).says(code).says(advice);
        assert_no_writes(&rig);
        abort(&rig, &[CURRENT_OPERATOR]).await.exits(0);
        assert_eq!(ledger(&rig, &["books"]).await, ["failed notfound 0"]);
        assert_eq!(rig.status().await?["successful"], false);
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_repository_that_the_pods_lack_is_not_written_to() -> Test {
    let rig = stuck(Scenario::Unstarted).await;
    rig.patch(
        &rig.path("solrclouds", &format!("/{CLOUD}/status")),
        json!({"status": {"backupRepositoriesAvailable": {"local": false}}}),
    )
    .await?;
    reconcile(&rig, &[]).await.exits(3).says("repository-unavailable");
    assert_no_writes(&rig);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn abort_keeps_what_succeeded_and_starts_nothing() {
    let rig = stuck(Scenario::LostRequest).await;
    abort(&rig, &["--dry-run"]).await.exits(3).says("New backups: none");
    rig.solr_proxy.inject(Proxy::ALWAYS, |_| true, Fault::Drop);
    abort(&rig, &[]).await.exits(4).says("--force=solr-unreachable");
    assert_no_writes(&rig);
    rig.solr_proxy.heal();
    abort(&rig, &[]).await.exits(0);
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE, "failed notfound 0", "failed notfound 0"]);
    assert_closed(&rig, false).await;
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_request_in_flight_is_not_aborted_and_is_reported_when_very_old() -> Test {
    let rig = rig().await;
    let own = own_collection(&rig).await;
    rig.add_backup(json!({"collections": [own]})).await?;
    rig.start_held(&own).await?;
    let entry = json!({"collection": own, "inProgress": true, "startTimestamp": rig.in_seconds(-7 * 3600)});
    rig.edit_status(json!({"collectionBackupStatuses": [entry]})).await?;
    assert!(codes(&shown(&rig, &[]).await).contains(&"request-stalled"));
    abort(&rig, &[])
        .await
        .exits(4)
        .says(&format!("Solr is still working on {}", rig.id(&own)))
        .says("--force=request-in-flight");
    assert_no_writes(&rig);
    abort(&rig, &["--force=request-in-flight"]).await.exits(0);
    assert_eq!(ledger(&rig, &[&own]).await, ["failed running 0"]);
    rig.release(&own).await
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn schedules_that_are_overdue_or_invalid() -> Test {
    let rig = rig().await;
    Scenario::LostWrite.set_up(&rig, recurring("not cron", 5)).await?;
    reconcile(&rig, &[]).await.exits(3).says("bad-schedule");
    assert_closed(&rig, true).await;
    rig.add_operator_pod("v0.9.1").await?;
    assert_eq!(codes(&shown(&rig, &["--confirm-after", "0"]).await), ["bad-schedule"]);
    rig.patch(&rig.backup_path(""), json!({"spec": {"recurrence": {"schedule": "@hourly"}}})).await?;
    rig.edit_status(json!({"nextScheduledTime": rig.in_seconds(-3600)})).await?;
    reconcile(&rig, &[]).await.exits(3).says("schedule-overdue").says("due 60m ago");
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn operator_0_6_0_is_not_made_to_crash() -> Test {
    let rig = stuck(Scenario::LostRequest).await;
    rig.add_operator_pod("v0.6.0").await?;
    rig.set_operator_ready(false).await?;
    reconcile(&rig, &[]).await.exits(3).says("repository-missing");
    rig.patch(&rig.backup_path(""), json!({"spec": {"repositoryName": "local"}})).await?;
    let refusal = reconcile(&rig, &["--force", "-o", "json"]).await.exits(4).says("crash loop").json();
    assert_no_writes(&rig);
    let remedy = list(&refusal["backups"][0]["findings"]).iter().find(|it| it["code"] == "v060-finish-panic").unwrap();
    let words = shlex::split(remedy["remedy"]["command"].as_str().unwrap()).unwrap();
    // The lab serves both API groups, so the bare kind is ambiguous only here.
    let words: Vec<&str> =
        words[1..].iter().map(|word| if word == "solrbackup" { "solrbackup.solr.apache.org" } else { word }).collect();
    rig.servers.kubectl(&words).await?;
    reconcile(&rig, &[]).await.exits(0);
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE; 3]);
    Ok(())
}

/// Up to 0.4: in the former API group, or in the current one when the lab runs with those releases' CRDs.
async fn legacy_rig() -> Rig {
    let rig = rig().await;
    let crd =
        rig.get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/solrbackups.solr.apache.org").await.unwrap();
    if !crd.to_string().contains("persistenceStatus\",\"solrVersion") {
        rig.delete(&rig.path("solrclouds", &format!("/{CLOUD}"))).await.unwrap();
        rig.api_version.set("solr.bloomberg.com/v1beta1");
        rig.add_cloud().await.unwrap();
    }
    rig.add_backup(json!({"collections": ["books", "films"], "persistence": {"volume": {"source": {"emptyDir": {}}}}}))
        .await
        .unwrap();
    rig
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn legacy_backups_are_only_held_purged_and_reset() -> Test {
    let rig = legacy_rig().await;
    rig.back_up(&["books"]).await?;
    assert_eq!(codes(&shown(&rig, &[]).await), ["duplicate-async-id", "legacy-wipe-hazard"]);
    reconcile(&rig, &["--driver", "self"]).await.exits(4).says("only the operator can finish");
    abort(&rig, &[]).await.exits(4).says("only the persistence Job");
    assert_no_writes(&rig);
    reconcile(&rig, &[]).await.exits(3).says("No operator is running");
    assert_eq!(ledger(&rig, &["books", "films"]).await, ["held notfound 1", "held notfound 0"]);
    assert_eq!(rig.status().await?["solrVersion"], "");

    let entries = json!([{"collection": "books", "inProgress": true}, {"collection": "films"}]);
    rig.edit_status(json!({"solrVersion": "8", "collectionBackupStatuses": entries})).await?;
    reconcile(&rig, &[]).await.exits(3).says("request-lost");
    assert_eq!(ledger(&rig, &["books"]).await, ["held notfound 1"]);
    assert_eq!(rig.status().await?["solrVersion"], "8");
    assert!(!changes(&rig).contains(&"BACKUP".to_owned()));
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn legacy_persistence_job_is_part_of_the_verdict() -> Test {
    let rig = legacy_rig().await;
    rig.add_operator_pod("v0.4.0").await?;
    let finished = |ago: i64| {
        let entry = |name: &str| json!({"collection": name, "finished": true, "successful": true, "finishTimestamp": rig.in_seconds(-ago)});
        json!({"solrVersion": "8", "persistenceStatus": {"inProgress": true}, "collectionBackupStatuses": [entry("books"), entry("films")]})
    };
    rig.edit_status(finished(7200)).await?;
    assert_eq!(codes(&shown(&rig, &[]).await), ["legacy-persistence-stuck"]);
    let name = format!("{}-solr-backup-persistence", rig.backup);
    let pod = json!({"restartPolicy": "Never", "containers": [{"name": "tar", "image": "tar"}]});
    rig.post(&rig.path("jobs", ""), json!({"metadata": {"name": name}, "spec": {"template": {"spec": pod}}})).await?;
    rig.patch(&rig.path("jobs", &format!("/{name}/status")), json!({"status": {"active": 1}})).await?;
    assert_eq!(shown(&rig, &[]).await["verdict"], "running: persistence Job has 1 active, 0 succeeded, 0 failed");
    Ok(())
}
