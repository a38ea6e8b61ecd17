//! Each lock and queue edit, each refusal, and writers that race with them.

use lab::real::proxy::{Fault, Proxy, Seen, When};
use lab::site::{GATES, LOCK, QUEUE, until};
use serde_json::json;

use crate::*;

const MOVE: &str = "move-replicas-example-solrcloud-2";
const NONE: Value = Value::Null;

async fn statefulset(rig: &Rig) -> Value {
    rig.get(&rig.statefulset_path("")).await.unwrap()
}

/// All of the StatefulSet that no edit may change.
async fn the_rest(rig: &Rig) -> Value {
    let mut set = statefulset(rig).await;
    let annotations = set["metadata"]["annotations"].as_object_mut().unwrap();
    annotations.retain(|key, _| ![LOCK, QUEUE].contains(&key.as_str()) && !key.starts_with("solrctl/"));
    json!([set["metadata"]["annotations"], set["metadata"]["labels"], set["metadata"]["generation"], set["spec"]])
}

async fn annotate(rig: &Rig, key: &str, value: &str) {
    rig.patch(&rig.statefulset_path(""), json!({"metadata": {"annotations": {key: value}}})).await.unwrap();
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn clear_frees_the_lock_restores_the_pod_and_removes_the_record() -> Test {
    let rig = stuck(Scenario::StuckScaleDown).await;
    rig.back_up(&["books"]).await?;
    alias_request(&rig, MOVE, "books");
    annotate(&rig, "theirs", "kept").await;
    let before = the_rest(&rig).await;
    lock(&rig, &["clear"], &["--dry-run"])
        .await
        .exits(3)
        .says("Lock before: ScalingDown (moving replicas off pod 2, to scale to 2) Lock after: free");
    rig.solrctl(&["lock", "clear", CLOUD]).await.exits(4).says("no terminal");
    assert_no_writes(&rig);

    lock(&rig, &["clear"], &[])
        .await
        .exits(0)
        .says("will leave the lock free")
        .says("The balance that would follow")
        .says("The lock is free.");
    assert_eq!(changes(&rig), ["PATCH", "PATCH", "DELETESTATUS"]);
    assert_eq!(
        (rig.lock_and_queue().await?, rig.is_in_service(2).await?, rig.state("books").await?),
        ([NONE, NONE], true, "notfound".into())
    );
    assert_eq!(list(&rig.get(&rig.pod_path(2, "")).await?["status"]["conditions"]).len(), 3);
    assert_eq!(the_rest(&rig).await, before);
    let events = rig.events().await?;
    assert!(events.iter().any(|event| event["reason"] == "LockEdited"
        && event["message"].as_str().unwrap().starts_with("By lab-admin: remove the lock of ScalingDown")));

    lock(&rig, &["clear"], &[]).await.exits(0).says("Nothing to do.");
    assert_no_writes(&rig);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn edits_are_refused_while_solr_works_or_cannot_be_asked() -> Test {
    let rig = stuck(Scenario::StuckScaleDown).await;
    let own = own_collection(&rig).await;
    rig.start_held(&own).await?;
    alias_request(&rig, MOVE, &own);
    let held = rig.lock_and_queue().await?[0].clone();
    assert_eq!(lock_shown(&rig).await["requests"], json!([{"asyncId": MOVE, "solr": "running", "cause": null}]));
    for verb in ["clear", "requeue"] {
        lock(&rig, &[verb], &["--force=solr-unreachable"])
            .await
            .exits(4)
            .says(&format!("{MOVE} (running)"))
            .says("--force=request-in-flight");
    }
    rig.set_lock(NONE, json!([held])).await?;
    for verb in [&["queue", "retry"][..], &["queue", "drop"], &["queue", "clear"], &["clear"]] {
        lock(&rig, verb, &[]).await.exits(4).says(MOVE);
    }
    rig.set_lock(held.clone(), NONE).await?;
    rig.solr_proxy.inject(Proxy::ALWAYS, |_| true, Fault::Drop);
    lock(&rig, &["clear"], &[])
        .await
        .exits(4)
        .says(&format!("Solr cannot be asked about {MOVE}"))
        .says("--force=solr-unreachable");
    rig.solrctl(&["lock", "show"])
        .await
        .exits(1)
        .says("Lock: ScalingDown, taken 3h ago")
        .says(&format!("{MOVE}: not seen"));
    assert_no_writes(&rig);

    lock(&rig, &["requeue"], &["--force=solr-unreachable"])
        .await
        .exits(0)
        .says("The risk is that another operation starts");
    rig.solr_proxy.heal();
    lock(&rig, &["queue", "clear"], &["--force"]).await.exits(0).says("Forced, although Solr is still working on");
    assert_eq!((rig.lock_and_queue().await?, rig.is_in_service(2).await?), ([NONE, NONE], true));
    rig.release(&own).await
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_racing_writer_loses_no_update() -> Test {
    for race in ["new lock", "restarted", "unrelated field", "queue"] {
        let rig = stuck(Scenario::StuckScaleDown).await;
        annotate(&rig, "theirs", "old").await;
        let patch = rig.kube_proxy.pause(When::BeforeServer, Seen::is_patch);
        let running = rig.spawn(&["lock", "clear", CLOUD, "--yes"]);
        let patch = patch.await;
        let (held, balance) = (rig.lock_and_queue().await?[0].clone(), rig.operation("BalanceReplicas", "ScaleUp", 0));
        match race {
            "new lock" => rig.set_lock(balance, NONE).await?,
            "restarted" => rig.set_lock(rig.operation("ScalingDown", "2", 0), NONE).await?,
            "queue" => rig.set_lock(held, json!([balance])).await?,
            _ => annotate(&rig, "theirs", "new").await,
        }
        let (theirs, rest) = (rig.lock_and_queue().await?, the_rest(&rig).await);
        patch.resume();
        let is_same_lock = matches!(race, "unrelated field" | "queue");
        running.finish().await.exits(if is_same_lock { 0 } else { 4 }).says("changed meanwhile");
        let expected = if is_same_lock { [NONE, theirs[1].clone()] } else { theirs };
        assert_eq!(
            (rig.lock_and_queue().await?, rig.is_in_service(2).await?, the_rest(&rig).await),
            (expected, is_same_lock, rest),
            "{race}"
        );
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn expect_holds_across_two_commands() -> Test {
    let rig = stuck(Scenario::StuckScaleDown).await;
    let seen = lock_shown(&rig).await["fingerprint"].as_str().unwrap().to_owned();
    let [held, _] = rig.lock_and_queue().await?;
    rig.set_lock(held.clone(), json!([rig.operation("BalanceReplicas", "ScaleUp", 0)])).await?;
    lock(&rig, &["clear"], &["--expect", &seen, "--force"]).await.exits(4).says(&format!("not {seen}"));
    assert_no_writes(&rig);
    rig.set_lock(held, NONE).await?;
    lock(&rig, &["clear"], &["--expect", &seen]).await.exits(0);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_lock_taken_again_keeps_its_pod_out_of_service() -> Test {
    let rig = stuck(Scenario::StuckScaleDown).await;
    rig.scale(2, 3).await?;
    rig.add_operator_pod("v0.9.1").await?;
    let released = rig.kube_proxy.pause(When::AfterServer, Seen::is_patch);
    let running = rig.spawn(&["lock", "clear", CLOUD, "--yes", "--confirm-after", "1s"]);
    let released = released.await;
    rig.set_lock(rig.operation("ScalingDown", "2", 0), NONE).await?;
    released.resume();
    running
        .finish()
        .await
        .exits(3)
        .says("will take the lock straight back for ScalingDown")
        .says("took the lock again for the same work");
    assert_eq!((changes(&rig), rig.is_in_service(2).await?), (vec!["PATCH".to_owned()], false));
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn what_an_interruption_leaves_is_found_and_healed() -> Test {
    let rig = stuck(Scenario::StuckScaleDown).await;
    let released = rig.kube_proxy.pause(When::AfterServer, Seen::is_patch);
    let running = rig.spawn(&["lock", "clear", CLOUD, "--yes"]);
    let _released = released.await;
    running.signal("INT").await;
    running.finish().await.exits(130);
    let shown = lock_shown(&rig).await;
    assert_eq!(codes(&shown), ["pod-left-unready"]);
    let remedy = shlex::split(shown["findings"][0]["remedy"]["command"].as_str().unwrap()).unwrap();
    rig.solrctl(&remedy[1..].iter().map(String::as_str).chain(["--yes"]).collect::<Vec<_>>()).await.exits(0);
    assert!(rig.is_in_service(2).await?);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_lost_answer_does_not_make_the_edit_twice() -> Test {
    for fault in [Fault::LoseAnswer, Fault::Drop] {
        let rig = rig().await;
        let twin = rig.operation("BalanceReplicas", "ScaleUp", 0);
        rig.set_lock(NONE, json!([twin, twin, twin])).await?;
        rig.kube_proxy.inject(1, Seen::is_patch, fault);
        rig.solrctl(&["lock", "queue", "drop", CLOUD, "1", "--yes"]).await.exits(0).says("looking to see");
        assert_eq!(rig.lock_and_queue().await?, [NONE, json!([twin, twin])]);
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn requeue_and_undo_keep_what_solrctl_does_not_know() -> Test {
    let rig = stuck(Scenario::BlockedUpdate).await;
    let held =
        r#"{ "operation":"ScalingUp", "metadata":"3", "lastStartTime":null, "extra":[1.10, 12345678901234567890123] }"#;
    let queue = r#"[{"operation":"Defrag","x":{}}]"#;
    rig.set_lock(held.into(), queue.into()).await?;
    let before = statefulset(&rig).await["metadata"]["annotations"].clone();
    lock(&rig, &["requeue"], &[])
        .await
        .exits(0)
        .says("will take the lock for RollingUpdate")
        .says("Queue after: Defrag, ScalingUp");
    let after = statefulset(&rig).await["metadata"]["annotations"].clone();
    assert_eq!(
        (&after[LOCK], &after[QUEUE]),
        (&NONE, &format!(r#"[{{"operation":"Defrag","x":{{}}}},{held}]"#).into())
    );
    assert_eq!(changes(&rig), ["PATCH"]);

    lock(&rig, &["undo"], &[]).await.exits(0);
    assert_eq!(statefulset(&rig).await["metadata"]["annotations"], before);
    lock(&rig, &["undo"], &[]).await.exits(4).says("no edit to undo");
    lock(&rig, &["clear"], &[]).await.exits(0);
    rig.set_lock(NONE, NONE).await?;
    lock(&rig, &["undo"], &["--force"]).await.exits(4).says("has changed since the clear");
    annotate(&rig, "solrctl/undo", r#"{"version":99}"#).await;
    lock(&rig, &["undo"], &[]).await.exits(1).says("from a newer solrctl");
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn requeue_of_a_rolling_update_restores_both_conditions() -> Test {
    let rig = stuck(Scenario::BlockedUpdate).await;
    rig.set_lock(rig.operation("RollingUpdate", r#"{"requiresReplicaMigration":true}"#, 700), NONE).await?;
    rig.set_condition(0, GATES[0], false, "PodUpdate").await?;
    rig.set_condition(0, GATES[1], false, "EvictingReplicas").await?;
    lock(&rig, &["requeue"], &[]).await.exits(0);
    assert!(rig.is_in_service(0).await?);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn queue_entries_are_retried_and_dropped_by_position_or_name() -> Test {
    let rig = rig().await;
    let [first, second, update] =
        [("BalanceReplicas", "ScaleUp"), ("BalanceReplicas", "RollingUpdateComplete"), ("RollingUpdate", "{}")]
            .map(|(name, metadata)| rig.operation(name, metadata, 600));
    let queue = async |verb: &str, entry: &[&str]| {
        rig.solrctl(&[&["lock", "queue", verb, CLOUD, "--yes"], entry].concat()).await
    };
    queue("retry", &[]).await.exits(1).says("is empty");
    queue("clear", &[]).await.exits(0).says("Nothing to do.");
    rig.set_lock(NONE, json!([first, update, second])).await?;
    queue("drop", &[]).await.exits(2).says("give a position");
    queue("drop", &["BalanceReplicas"]).await.exits(2);
    queue("drop", &["4"]).await.exits(1).says("2 (RollingUpdate)");
    assert_no_writes(&rig);

    queue("retry", &["rollingupdate"]).await.exits(0).says("RollingUpdate holds the lock");
    let [held, rest] = rig.lock_and_queue().await?;
    assert_eq!(
        (&held["operation"], &held["metadata"], rest),
        (&update["operation"], &update["metadata"], json!([first, second]))
    );
    assert!(held["lastStartTime"].as_str() > Some(&rig.in_seconds(-300)));
    queue("retry", &["--force"]).await.exits(4).says("is held by RollingUpdate");
    queue("drop", &["1"]).await.exits(0).says("The balance is not started again");
    queue("drop", &[]).await.exits(0);
    assert_eq!(rig.lock_and_queue().await?, [held, NONE]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn no_state_is_made_that_the_operator_mishandles_or_the_spec_does_not_want() -> Test {
    let rig = stuck(Scenario::StuckScaleDown).await;
    let [down, _] = rig.lock_and_queue().await?;
    rig.set_lock(down.clone(), json!([rig.operation("ScalingUp", "3", 0)])).await?;
    lock(&rig, &["requeue"], &["--force"]).await.exits(4).says("both ScalingUp and ScalingDown");
    rig.set_lock(rig.operation("ScalingUp", "5", 0), NONE).await?;
    lock(&rig, &["requeue"], &[]).await.exits(4).says("no longer asks for ScalingUp");
    rig.set_lock(NONE, json!([down])).await?;
    lock(&rig, &["queue", "retry"], &[])
        .await
        .exits(4)
        .says("no longer asks for ScalingDown")
        .says("--force=spec-mismatch");
    assert_no_writes(&rig);

    lock(&rig, &["queue", "retry"], &["--force=spec-mismatch"]).await.exits(0);
    lock(&rig, &["clear"], &[]).await.exits(0);
    lock(&rig, &["undo"], &[]).await.exits(4).says("no longer asks for ScalingDown");
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn annotations_that_do_not_parse_are_shown_raw_and_can_be_removed() -> Test {
    let rig = rig().await;
    rig.set_lock(r#"{"operation":"ScalingDown","metadata":2}"#.into(), "[\u{1b}[2J".into()).await?;
    let shown =
        rig.solrctl(&["lock", "show"]).await.exits(0).says(r#"as stored: '{"operation":"ScalingDown","metadata":2}'"#);
    assert!(!shown.says("metadata is not a string").says("queue-malformed").all().contains('\u{1b}'));
    lock(&rig, &["requeue"], &["--force"]).await.exits(4).says("remove it with lock clear");
    lock(&rig, &["queue", "drop"], &["--force"]).await.exits(4).says("remove it with lock queue clear");
    lock(&rig, &["clear"], &[]).await.exits(0);
    lock(&rig, &["queue", "clear"], &[]).await.exits(0);
    assert_eq!(rig.lock_and_queue().await?, [NONE, NONE]);
    lock(&rig, &["undo"], &[]).await.exits(4).says("--force=unsound-state");
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn nudge_changes_nothing_else_and_tells_whether_it_helped() -> Test {
    let rig = stuck(Scenario::StuckScaleDown).await;
    rig.scale(2, 3).await?;
    rig.add_operator_pod("v0.9.1").await?;
    let (stored, rest) = (rig.lock_and_queue().await?, the_rest(&rig).await);
    lock(&rig, &["nudge"], &["--confirm-after", "1s"])
        .await
        .exits(3)
        .says("can restart pods")
        .says("reconcile-blocked");
    assert_eq!((rig.lock_and_queue().await?, the_rest(&rig).await, changes(&rig).len()), (stored, rest, 1));

    let first = statefulset(&rig).await["metadata"]["resourceVersion"].clone();
    let running = rig.spawn(&["lock", "nudge", CLOUD, "--yes"]);
    until("the nudge", async || Ok((statefulset(&rig).await["metadata"]["resourceVersion"] != first).then_some(())))
        .await?;
    rig.set_lock(rig.operation("RollingUpdate", "{}", 0), NONE).await?;
    running.finish().await.exits(0).says("The operator took the lock for RollingUpdate");
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn missing_rights_are_found_before_the_lock_is_touched() -> Test {
    let rig = stuck(Scenario::StuckScaleDown).await;
    let quick = ["--confirm-after", "0"];
    connecting::become_holder_of(&rig, "solrctl-read").await?;
    rig.servers
        .kubectl(&["-n", &rig.namespace, "create", "role", "half", "--verb=patch", "--resource=statefulsets"])
        .await?;
    let account = format!("{}:solrctl-read", rig.namespace);
    rig.servers
        .kubectl(&["-n", &rig.namespace, "create", "rolebinding", "half", "--role=half", "--serviceaccount", &account])
        .await?;
    let can_patch = [
        "-n",
        &rig.namespace,
        "auth",
        "can-i",
        "patch",
        "statefulsets",
        "--as",
        &format!("system:serviceaccount:{account}"),
    ];
    until("the binding", async || Ok(rig.servers.kubectl(&can_patch).await.ok())).await?;
    lock(&rig, &["clear"], &quick).await.exits(1).says("you may not patch pods/status");
    assert_eq!(changes(&rig), [""; 0]);
    connecting::become_holder_of(&rig, "solrctl-repair").await?;
    lock(&rig, &["clear"], &quick).await.exits(0);
    assert!(rig.is_in_service(2).await?);
    Ok(())
}
