//! Lost, refused and raced writes, and solrctl or Solr killed half-way. Each ends in one point and a true status.

use lab::real::proxy::{Fault, Proxy, Seen, When};
use lab::real::solr::Security;
use lab::site::until;
use serde_json::json;

use crate::*;

async fn unstarted() -> Rig {
    let rig = rig().await;
    rig.add_backup(json!({"collections": ["books"]})).await.unwrap();
    rig
}

/// A repair of an old record makes every kind of write: hold, purge, mark, submit, purge, settle.
async fn old_record() -> Rig {
    let rig = rig().await;
    rig.back_up(&["maps"]).await.unwrap();
    rig.next_second().await;
    rig.add_backup(json!({"collections": ["maps"]})).await.unwrap();
    rig
}

/// Each write of that repair: whether it goes to Solr, and how many go to that server before it.
const WRITES: [(bool, usize); 6] = [(false, 0), (true, 0), (false, 1), (true, 1), (true, 2), (false, 2)];

fn nth_change(rig: &Rig, (to_solr, mut before): (bool, usize)) -> (&Proxy, impl FnMut(&Seen) -> bool + Send + use<>) {
    let matches = move |seen: &Seen| seen.is_change() && before.checked_sub(1).map(|left| before = left).is_none();
    (if to_solr { &rig.solr_proxy } else { &rig.kube_proxy }, matches)
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn any_write_may_be_dropped_or_lose_its_answer() {
    for fault in [Fault::Drop, Fault::LoseAnswer] {
        let one = async |write: (bool, usize)| {
            let rig = old_record().await;
            let (proxy, matches) = nth_change(&rig, write);
            proxy.inject(1, matches, fault.clone());
            reconcile(&rig, &[]).await.exits(0).says("looking to see");
            assert!(proxy.faults_are_spent());
            assert_eq!(ledger(&rig, &["maps"]).await, ["succeeded notfound 2"], "{write:?}");
            assert_closed(&rig, true).await;
        };
        futures::future::join_all(WRITES.map(one)).await;
    }
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn killed_before_or_after_any_write_one_more_run_converges() {
    for when in [When::BeforeServer, When::AfterServer] {
        let one = async |write: (bool, usize)| {
            let rig = old_record().await;
            let (proxy, matches) = nth_change(&rig, write);
            let reached = proxy.pause(when, matches);
            let running = rig.spawn(&["backup", "reconcile", "--yes"]);
            let paused = reached.await;
            running.signal("KILL").await;
            running.finish().await;
            drop(paused);
            reconcile(&rig, &[]).await.exits(0);
            assert_eq!(ledger(&rig, &["maps"]).await, ["succeeded notfound 2"], "{when:?} {write:?}");
            assert_closed(&rig, true).await;
        };
        futures::future::join_all(WRITES.map(one)).await;
    }
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_conflict_is_decided_again_and_keeps_the_other_write() -> Test {
    let rig = stuck(Scenario::LostWrite).await;
    let patch = rig.kube_proxy.pause(When::BeforeServer, Seen::is_patch);
    let running = rig.spawn(&["backup", "reconcile", "--yes"]);
    let patch = patch.await;
    let theirs =
        json!({"collection": "maps", "finished": true, "successful": false, "finishTimestamp": rig.in_seconds(0)});
    rig.edit_status(json!({"collectionBackupStatuses": [theirs]})).await?;
    patch.resume();
    running.finish().await.exits(3).says("changed meanwhile");
    assert_eq!(entry(&rig.status().await?, "maps"), theirs);
    assert_eq!(ledger(&rig, &["books", "films"]).await, [DONE; 2]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_conflict_before_a_submit_ends_in_one_point() -> Test {
    let rig = unstarted().await;
    let patch = rig.kube_proxy.pause(When::BeforeServer, Seen::is_patch);
    let running = rig.spawn(&["backup", "reconcile", "--yes"]);
    let patch = patch.await;
    rig.submit("books").await?;
    rig.edit_status(json!({"collectionBackupStatuses": [{"collection": "books", "inProgress": true}]})).await?;
    patch.resume();
    running.finish().await.exits(0).says("changed meanwhile");
    assert_eq!(ledger(&rig, &["books"]).await, [DONE]);
    assert_closed(&rig, true).await;
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn no_layer_resends_a_write() {
    let rig = unstarted().await;
    rig.kube_proxy.inject(1, Seen::is_patch, Fault::Answer(503, vec![], String::new()));
    reconcile(&rig, &[]).await.exits(0);
    let sent = rig.kube_proxy.take();
    let first = sent.iter().position(Seen::is_patch).unwrap();
    let before_second = sent[first + 1..].iter().take_while(|seen| !seen.is_patch());
    assert!(before_second.filter(|seen| seen.path.ends_with(&rig.backup)).count() > 0, "{sent:#?}");
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_forbidden_submit_takes_its_mark_back() {
    let rig = unstarted().await;
    rig.solr_proxy.inject(Proxy::ALWAYS, |seen| seen.is("BACKUP"), Fault::Answer(403, vec![], String::new()));
    reconcile(&rig, &[]).await.exits(1).says("wants credentials for BACKUP");
    assert_eq!(ledger(&rig, &["books"]).await, ["held notfound 0"]);
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_backup_made_again_meanwhile_is_not_written_to() -> Test {
    let rig = unstarted().await;
    let patch = rig.kube_proxy.pause(When::BeforeServer, Seen::is_patch);
    let running = rig.spawn(&["backup", "reconcile", "--yes"]);
    let patch = patch.await;
    rig.delete(&rig.backup_path("")).await?;
    rig.add_backup(json!({"collections": ["films"]})).await?;
    patch.resume();
    running.finish().await.exits(1).says("was deleted meanwhile");
    assert_eq!(rig.status().await?, Value::Null);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn ctrl_c_and_sigterm_report_how_far_it_got() {
    for signal in ["INT", "TERM"] {
        let rig = unstarted().await;
        let submit = rig.solr_proxy.pause(When::AfterServer, |seen| seen.is("BACKUP"));
        let running = rig.spawn(&["backup", "reconcile", "--yes", "-o", "json"]);
        let _submit = submit.await;
        running.signal(signal).await;
        let result = running.finish().await.exits(130).says("safe to run the command again").json();
        assert_eq!(result["backups"][0]["applied"], json!(["mark books in progress"]));
        reconcile(&rig, &[]).await.exits(0);
        assert_eq!(ledger(&rig, &["books"]).await, [DONE]);
    }
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn an_event_that_cannot_be_written_is_only_a_warning() {
    let rig = unstarted().await;
    rig.kube_proxy.inject(
        Proxy::ALWAYS,
        |seen| seen.path.ends_with("/events"),
        Fault::Answer(403, vec![], String::new()),
    );
    let result = reconcile(&rig, &["-q"]).await.exits(0).says("warning: changes leave no Event");
    assert_eq!(result.stderr.lines().count(), 1, "{}", result.stderr);
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn solr_killed_in_mid_backup() -> Test {
    let mut solr = Servers::from_env()?.another_solr(Security::default()).await?;
    let rig = rig_on(&solr.address).await;
    let own = own_collection(&rig).await;
    rig.add_backup(json!({"collections": [own]})).await?;
    rig.start_held(&own).await?;
    let running = rig.spawn(&["backup", "reconcile", "--yes"]);
    until("the adoption", async || Ok(entry(&rig.status().await?, &own)["inProgress"].as_bool())).await?;
    solr.kill();
    rig.store.forget_hold(lab::site::LOCATION, &rig.id(&own)).await?;
    solr.boot().await?;

    // Solr runs the request again as it starts, which usually fails. Either result must be reported truly.
    let first = running.finish().await.says("cannot reach Solr");
    if first.code != 1 {
        let truth = if first.code == 0 { DONE } else { "failed notfound 0" };
        assert_eq!(ledger(&rig, &[&own]).await, [truth], "{}", first.all());
    }
    until("the collection", async || rig.count(&own).await).await?;
    reconcile(&rig, &["--retry-failed"]).await.exits(0);
    assert_eq!(ledger(&rig, &[&own]).await, [DONE]);
    Ok(())
}
