//! Every pairing of a status entry with Solr's state, with no operator running.

use lab::real::proxy::{Fault, Proxy, When};
use lab::scenario::recurring;
use lab::site::{COLLECTIONS, LOCATION, time};
use serde_json::json;

use crate::*;

async fn in_progress(rig: &Rig, collections: &[&str]) -> Test {
    let now = rig.in_seconds(0);
    let entries: Vec<_> =
        collections.iter().map(|name| json!({"collection": name, "inProgress": true, "startTimestamp": now})).collect();
    rig.add_backup(json!({"collections": collections})).await?;
    rig.edit_status(json!({"solrVersion": "9", "startTimestamp": now, "collectionBackupStatuses": entries})).await
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn unstarted_is_submitted_with_the_operators_parameters() -> Test {
    let rig = rig().await;
    Scenario::Unstarted.set_up(&rig, recurring("@daily", 3)).await?;
    let books = rig.id("books");
    rig.edit_status(json!({"collectionBackupStatuses": [{"collection": "films"}]})).await?;
    reconcile(&rig, &[]).await.exits(0).says("New backups: 3 (books, films, maps)");

    let submits: Vec<_> = rig.requests().into_iter().filter(|seen| seen.is("BACKUP")).collect();
    let submit = submits.iter().find(|seen| seen.param("collection").unwrap() == "books").unwrap();
    let sent =
        ["name", "async", "location", "repository", "maxNumBackupPoints"].map(|name| submit.param(name).unwrap());
    assert_eq!(sent, [&books, &books, LOCATION, "local", "3"]);
    assert_eq!((submits.len(), submit.path.matches('=').count()), (3, 8));
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE; 3]);
    assert_closed(&rig, true).await;
    assert_eq!(rig.status().await?["nextScheduledTime"], Value::Null);
    let table = rig.servers.kubectl(&["get", "solrbackups", "-n", &rig.namespace]).await?;
    assert_eq!(table.matches(" true").count(), 2, "{table}");

    reconcile(&rig, &[]).await.exits(0).says("nothing to do");
    assert_no_writes(&rig);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn an_untracked_running_request_is_adopted() -> Test {
    let rig = rig().await;
    let own = own_collection(&rig).await;
    rig.add_backup(json!({"collections": [own]})).await?;
    rig.start_held(&own).await?;
    reconcile(&rig, &["--no-wait"]).await.exits(0).says("Run this again");
    assert_eq!(ledger(&rig, &[&own]).await, ["in-progress running 0"]);
    assert_eq!(changes(&rig), ["PATCH"]);

    // In progress and running is healthy: there is only waiting to do.
    timed_out(&rig, &["backup", "reconcile", &rig.backup, "--yes"]).await.says("timed out waiting for Solr to back up");
    assert_no_writes(&rig);
    let polling = rig.solr_proxy.pause(When::AfterServer, |seen| seen.is("REQUESTSTATUS"));
    let running = rig.spawn(&["backup", "reconcile", "--yes"]);
    polling.await.resume();
    rig.release(&own).await?;
    running.finish().await.exits(0);
    assert_eq!(changes(&rig), ["PATCH", "DELETESTATUS"]);
    assert_eq!(ledger(&rig, &[&own]).await, [DONE]);
    assert_closed(&rig, true).await;
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn completed_by_this_run_is_adopted_with_solrs_times() -> Test {
    let rig = stuck(Scenario::LostWrite).await;
    let result = reconcile(&rig, &["-o", "json"]).await.exits(0).json();
    assert_eq!(result["backups"][0]["state"], "succeeded");
    assert_eq!(list(&result["backups"][0]["applied"]).len(), 3);
    assert_eq!(changes(&rig), ["PATCH", "PATCH", "DELETESTATUS", "DELETESTATUS", "DELETESTATUS"]);
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE; 3]);
    assert_closed(&rig, true).await;
    let (entry, point) = (entry(&rig.status().await?, "books"), &rig.points("books").await?[0]);
    for (stored, real) in [("startTimestamp", &point["startTime"]), ("finishTimestamp", end_of(point))] {
        assert_eq!(time(&entry[stored]).unwrap().as_second(), time(real).unwrap().as_second());
    }
    assert_eq!(entry["backupName"], rig.id("books"));
    let events = rig.events().await?;
    assert_eq!(events.len(), 3);
    assert!(events.iter().all(|event| event["message"].as_str().unwrap().starts_with("By lab-admin: ")));
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_record_from_before_the_run_is_replaced_by_a_fresh_backup() -> Test {
    let rig = rig().await;
    Scenario::OldRecords.set_up(&rig, recurring("@daily", 1)).await?;
    let order = rig.solr_proxy.pause(When::BeforeServer, |seen| seen.is("DELETESTATUS"));
    let running = rig.spawn(&["backup", "reconcile", "--yes"]);
    let first_purge = order.await;
    assert!(ledger(&rig, &COLLECTIONS).await.iter().all(|line| line.starts_with("held")));
    first_purge.resume();
    running.finish().await.exits(0).says("books: evicts point 0 of");
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE; 3]);
    assert_eq!(rig.points("books").await?[0]["backupId"], 1);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn the_previous_runs_record_is_not_claimed() -> Test {
    let rig = rig().await;
    rig.add_backup(json!({"collections": ["books"], "recurrence": {"schedule": "@daily"}})).await?;
    rig.back_up(&["books"]).await?;
    rig.edit_status(json!({"history": [{"finished": true, "successful": true, "finishTimestamp": rig.in_seconds(0)}]}))
        .await?;
    reconcile(&rig, &[]).await.exits(0).says("is older than this run");
    assert_eq!(ledger(&rig, &["books"]).await, ["succeeded notfound 2"]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_completed_record_without_its_point_is_no_success() -> Test {
    let rig = rig().await;
    rig.add_backup(json!({"collections": ["books"]})).await?;
    rig.back_up(&["books"]).await?;
    rig.store.remove(&format!("{LOCATION}/{}", rig.id("books"))).await?;
    reconcile(&rig, &[]).await.exits(0).says("has no point in the repository");
    assert!(changes(&rig).contains(&"BACKUP".to_owned()));
    assert_eq!(ledger(&rig, &["books"]).await, [DONE]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_failure_is_recorded_with_its_cause_and_retried_on_request() -> Test {
    let rig = stuck(Scenario::UnrecordedFailure).await;
    let result = reconcile(&rig, &[]).await.exits(3);
    assert!(
        result.stdout.split_whitespace().collect::<String>().contains(&obstacle(&rig).replace(' ', "")),
        "{}",
        result.stdout
    );
    assert!(!changes(&rig).contains(&"BACKUP".to_owned()));
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE, "failed notfound 0", DONE]);
    assert_closed(&rig, false).await;

    reconcile(&rig, &[]).await.exits(3).says("--retry-failed");
    assert_no_writes(&rig);
    reconcile(&rig, &["--retry-failed"]).await.exits(0).says("New backups: 1 (films)");
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE; 3]);
    assert_closed(&rig, true).await;
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn retry_failed_submits_once_and_no_more() -> Test {
    let rig = rig().await;
    rig.add_backup(json!({"collections": ["books"]})).await?;
    rig.fail_backup("books").await?;
    reconcile(&rig, &["--retry-failed"]).await.exits(3).says(obstacle(&rig));
    assert_eq!(changes(&rig).iter().filter(|change| *change == "BACKUP").count(), 1);
    assert_eq!(ledger(&rig, &["books"]).await, ["failed notfound 0"]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_failure_that_may_be_the_previous_runs_is_submitted_once_more() -> Test {
    let rig = stuck(Scenario::UnrecordedFailure).await;
    let entries = json!([{"collection": "films", "finished": true, "successful": false}]);
    let previous =
        json!({"finished": true, "finishTimestamp": rig.in_seconds(-600), "collectionBackupStatuses": entries});
    rig.edit_status(json!({"history": [previous]})).await?;
    reconcile(&rig, &[]).await.exits(0).says("New backups: 1 (films)");
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE; 3]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_collection_that_does_not_exist_fails_alone() -> Test {
    let rig = stuck(Scenario::MissingCollection).await;
    reconcile(&rig, &[]).await.exits(3).says("Solr has no collection nope");
    assert_eq!(ledger(&rig, &["books", "nope", "maps"]).await, [DONE, "failed notfound 0", DONE]);
    assert_closed(&rig, false).await;
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_collection_deleted_just_before_its_submit_fails_with_solrs_words() -> Test {
    let rig = rig().await;
    let own = own_collection(&rig).await;
    rig.add_backup(json!({"collections": [own]})).await?;
    let submit = rig.solr_proxy.pause(When::BeforeServer, |seen| seen.is("BACKUP"));
    let running = rig.spawn(&["backup", "reconcile", "--yes"]);
    let submit = submit.await;
    rig.action("DELETE", &[("name", &own)]).await?;
    submit.resume();
    running.finish().await.exits(3).says("does not exist, no action taken");
    assert_eq!(ledger(&rig, &[&own]).await, ["failed notfound 0"]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn in_progress_and_ended_is_cleaned_up_and_recorded() -> Test {
    let rig = rig().await;
    in_progress(&rig, &["books", "films"]).await?;
    rig.back_up(&["books"]).await?;
    rig.fail_backup("films").await?;
    reconcile(&rig, &[]).await.exits(3).says(obstacle(&rig));
    assert_eq!(changes(&rig), ["PATCH", "DELETESTATUS", "DELETESTATUS"]);
    assert_eq!(ledger(&rig, &["books", "films"]).await, [DONE, "failed notfound 0"]);
    assert_closed(&rig, false).await;
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_lost_request_is_settled_by_its_point_or_submitted_again() -> Test {
    let rig = stuck(Scenario::LostRequest).await;
    reconcile(&rig, &[]).await.exits(0).says("request-lost").says("New backups: 2 (films, maps)");
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE; 3]);
    assert_closed(&rig, true).await;
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn an_older_point_does_not_settle_a_lost_request() -> Test {
    let rig = rig().await;
    rig.back_up(&["books"]).await?;
    rig.purge("books").await?;
    rig.next_second().await;
    in_progress(&rig, &["books"]).await?;
    reconcile(&rig, &[]).await.exits(0);
    assert_eq!(ledger(&rig, &["books"]).await, ["succeeded notfound 2"]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn an_unreadable_repository_means_no_write() -> Test {
    let rig = stuck(Scenario::LostRequest).await;
    rig.store.rename(LOCATION, "away").await?;
    reconcile(&rig, &[]).await.exits(1).says("repository-unreadable").says("does not exist");
    assert_no_writes(&rig);
    rig.store.rename("away", LOCATION).await?;
    assert_eq!(
        ledger(&rig, &COLLECTIONS).await,
        ["in-progress notfound 1", "in-progress notfound 0", "in-progress notfound 0"]
    );
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn one_false_notfound_changes_nothing() -> Test {
    let rig = rig().await;
    let own = own_collection(&rig).await;
    in_progress(&rig, &[&own]).await?;
    rig.start_held(&own).await?;
    let notfound = json!({"responseHeader": {}, "status": {"state": "notfound"}}).to_string();
    rig.solr_proxy.inject(1, |seen| seen.is("REQUESTSTATUS"), Fault::Answer(200, vec![], notfound));
    reconcile(&rig, &["--no-wait"]).await.exits(0);
    assert!(rig.solr_proxy.faults_are_spent());
    assert_no_writes(&rig);
    rig.release(&own).await
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn leftovers_are_purged_unless_a_run_is_due() -> Test {
    let rig = rig().await;
    Scenario::Leftovers.set_up(&rig, recurring("@every 24h", 5)).await?;
    let later = rig.status().await?["nextScheduledTime"].clone();
    rig.edit_status(json!({"nextScheduledTime": rig.in_seconds(50)})).await?;
    reconcile(&rig, &[]).await.exits(0).says("may be that run's");
    assert_no_writes(&rig);

    rig.edit_status(json!({"nextScheduledTime": later})).await?;
    reconcile(&rig, &[]).await.exits(0).says("leftover-record");
    assert_eq!(changes(&rig), ["DELETESTATUS"; 3]);
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE; 3]);

    // One that began after the run ended is somebody else's.
    rig.next_second().await;
    rig.back_up(&["books"]).await?;
    reconcile(&rig, &[]).await.exits(0);
    assert_no_writes(&rig);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn all_collections_means_those_that_solr_lists() -> Test {
    let rig = rig().await;
    rig.add_backup(json!({})).await?;
    // Other tests keep adding collections to this Solr.
    let listed = json!({"responseHeader": {}, "collections": ["maps", "books"]}).to_string();
    rig.solr_proxy.inject(Proxy::ALWAYS, |seen| seen.is("LIST"), Fault::Answer(200, vec![], listed));
    reconcile(&rig, &[]).await.exits(0);
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE, "absent notfound 0", DONE]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn s3_and_gcs_have_their_own_locations() -> Test {
    for (repository, asked, location) in [
        (json!({"name": "local", "s3": {"bucket": "b", "region": "r", "baseLocation": "ignored"}}), "", "/"),
        (json!({"name": "local", "gcs": {"bucket": "b", "baseLocation": "base"}}), "", "base"),
        (json!({"name": "local", "gcs": {"bucket": "b", "baseLocation": "base"}}), "a b&c", "a b&c"),
    ] {
        let rig = rig().await;
        rig.edit_cloud(json!({"backupRepositories": [repository]})).await?;
        rig.backstage.make_location(location).await?;
        rig.add_backup(json!({"collections": ["books"], "repositoryName": "local", "location": asked})).await?;
        reconcile(&rig, &[]).await.exits(0);
        assert_eq!(rig.requests().iter().find(|seen| seen.is("BACKUP")).unwrap().param("location").unwrap(), location);
        assert_eq!(rig.points_at(location, "books").await?.len(), 1);
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn reading_dry_runs_and_refusals_send_no_write() -> Test {
    for scenario in [Scenario::LostWrite, Scenario::LostRequest, Scenario::OldRecords, Scenario::Leftovers] {
        let rig = stuck(scenario).await;
        let (list, show, dry, unasked) = tokio::join!(
            rig.solrctl(&["backup", "list"]),
            async { rig.solrctl(&["backup", "show", &rig.backup]).await },
            rig.solrctl(&["backup", "reconcile", "--dry-run", "--yes", "--force"]),
            rig.solrctl(&["backup", "reconcile"]),
        );
        list.exits(0).says("solrctl backup reconcile");
        show.exits(0).says("solrctl backup reconcile");
        dry.exits(3).says("Nothing was changed");
        unasked.exits(4).says("no terminal to ask on");
        assert_no_writes(&rig);
    }
    Ok(())
}
