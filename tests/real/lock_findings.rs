//! The lock failure catalogue, as `lock show` reports it.

use lab::real::proxy::{Fault, Proxy, When};
use lab::site::GATES;
use serde_json::json;

use crate::*;

const NONE: Value = Value::Null;

/// Each lock finding that reading can tell, by its code, and some states that are healthy.
pub const CASES: [&str; 20] = [
    "free",
    "working",
    "lock-stalled",
    "lock-request-running",
    "lock-request-failed",
    "lock-cycling",
    "lock-pods-unready",
    "lock-solr-unreachable",
    "lock-malformed",
    "queue-malformed",
    "lock-bad-metadata",
    "lock-unknown-operation",
    "queue-conflicting-scale",
    "queue-stale-operation",
    "pvc-expansion-stuck",
    "pod-left-unready",
    "pod-needed",
    "stale-operation-record",
    "reconcile-blocked",
    "operator-inactive",
];

/// Gives the codes that must then be found.
pub async fn set_up(rig: &Rig, case: &'static str) -> anyhow::Result<Vec<&'static str>> {
    let old = |name: &str, metadata: &str| rig.operation(name, metadata, 3600);
    let (balance, update) = (old("BalanceReplicas", "ScaleUp"), rig.operation("RollingUpdate", "{}", 0));
    if case != "operator-inactive" {
        rig.add_operator_pod("v0.10.0").await?;
    }
    match case {
        "free" => {}
        "working" => rig.set_lock(update, json!([balance])).await?,
        "lock-stalled" | "operator-inactive" => rig.set_lock(balance, NONE).await?,
        "lock-request-running" => {
            let running = json!({"responseHeader": {}, "status": {"state": "running"}}).to_string();
            rig.solr_proxy.inject(
                Proxy::ALWAYS,
                |seen| seen.path.contains("balance-replicas-ScaleUp"),
                Fault::Answer(200, vec![], running),
            );
            rig.set_lock(balance, NONE).await?;
        }
        "lock-request-failed" => {
            rig.fail_backup("maps").await?;
            alias_request(rig, "balance-replicas-ScaleUp", "maps");
            rig.set_lock(balance, NONE).await?;
        }
        "lock-cycling" => {
            let uid = rig.get(&rig.path("solrclouds", &format!("/{CLOUD}"))).await?["metadata"]["uid"].take();
            let event = json!({
                "metadata": {"name": "retry"}, "involvedObject": {"uid": uid, "namespace": rig.namespace}, "type": "Warning",
                "reason": "ClusterOperationRetry", "message": "paused BalanceReplicas", "lastTimestamp": rig.in_seconds(600),
            });
            rig.post(&rig.path("events", ""), event).await?;
            rig.set_lock(rig.operation("BalanceReplicas", "ScaleUp", 0), NONE).await?;
        }
        "lock-pods-unready" => Scenario::BlockedUpdate.set_up(rig, NONE).await?,
        "lock-solr-unreachable" => {
            rig.solr_proxy.inject(Proxy::ALWAYS, |_| true, Fault::Answer(401, vec![], String::new()));
            rig.set_lock(old("RollingUpdate", "{}"), NONE).await?;
            return Ok(vec!["solr-unreachable", case]);
        }
        "lock-malformed" => rig.set_lock("".into(), NONE).await?,
        "queue-malformed" => rig.set_lock(NONE, balance).await?,
        "lock-bad-metadata" => rig.set_lock(old("ScalingUp", "three"), NONE).await?,
        "lock-unknown-operation" => rig.set_lock("null".into(), NONE).await?,
        "queue-conflicting-scale" => {
            rig.set_lock(update, json!([old("ScalingUp", "1"), old("ScalingDown", "1")])).await?
        }
        "queue-stale-operation" => rig.set_lock(update, json!([old("ScalingUp", "9")])).await?,
        "pvc-expansion-stuck" => {
            rig.edit_cloud(json!({"dataStorage": {"persistent": {"pvcTemplate": {"spec": {"resources": {"requests": {"storage": "1Ti"}}}}}}})).await?;
            rig.set_lock(old("PVCExpansion", "1024Gi"), NONE).await?;
        }
        "pod-left-unready" => rig.set_condition(0, GATES[0], false, "PodUpdate").await?,
        "pod-needed" => {
            rig.patch(&rig.pod_path(0, ""), json!({"metadata": {"labels": {"controller-revision-hash": "old"}}}))
                .await?;
            rig.set_condition(0, GATES[0], false, "PodUpdate").await?;
            rig.set_lock(update, NONE).await?;
        }
        "stale-operation-record" => {
            rig.back_up(&["maps"]).await?;
            alias_request(rig, "balance-replicas-UndoFailedScaleDown", "maps");
        }
        "reconcile-blocked" => {
            rig.set_lock(balance, NONE).await?;
            rig.patch(
                &rig.statefulset_path(""),
                json!({"metadata": {"annotations": {"solrctl/nudged": rig.in_seconds(-60)}}}),
            )
            .await?;
        }
        _ => unreachable!("{case}"),
    }
    Ok(if matches!(case, "free" | "working" | "pod-needed" | "lock-request-running") { vec![] } else { vec![case] })
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn each_state_gives_exactly_its_finding() {
    let one = async |case: &'static str| {
        let rig = rig().await;
        let expected = set_up(&rig, case).await.unwrap();
        let shown = lock_shown(&rig).await;
        assert_eq!(codes(&shown), expected, "{case}: {shown:#}");
        assert_eq!(matches!(shown["state"].as_str(), Some("free" | "working")), expected.is_empty(), "{case}");
        let is_told_to_wait = lab::site::list(&shown["findings"]).iter().any(|it| it["code"] == "lock-request-running");
        assert_eq!(is_told_to_wait, case == "lock-request-running", "{case}");
        assert_no_writes(&rig);
    };
    futures::future::join_all(CASES.map(one)).await;
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_scale_up_that_blocks_its_own_cure_is_explained() {
    let rig = stuck(Scenario::BlockedUpdate).await;
    let shown = rig.solrctl(&["lock", "show", "solrcloud/example"]).await.exits(0).says("blocks the rolling update");
    shown
        .says("example-solrcloud-1 is not ready")
        .says("1 of 3 pods do not exist")
        .says("solrctl lock requeue example");
    rig.solrctl(&["lock", "show", "exmaple"]).await.exits(1).says("did you mean example?");
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_forbidden_balance_is_listed_as_a_possible_cause() -> Test {
    let rig = rig().await;
    set_up(&rig, "lock-stalled").await?;
    rig.edit_cloud(json!({"solrSecurity": {"authenticationType": "Basic", "basicAuthSecret": "auth"}})).await?;
    rig.post(
        &rig.path("secrets", ""),
        json!({"metadata": {"name": "auth"}, "stringData": {"username": "u", "password": "p"}}),
    )
    .await?;
    assert!(lock_shown(&rig).await["findings"][0]["possibleCauses"].to_string().contains("balance-forbidden"));
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn what_the_operator_mends_between_two_looks_is_not_stuck() -> Test {
    let rig = rig().await;
    set_up(&rig, "lock-stalled").await?;
    let first_look = rig.solr_proxy.pause(When::AfterServer, |seen| seen.is("REQUESTSTATUS"));
    let running = rig.spawn(&["lock", "show"]);
    let first_look = first_look.await;
    rig.set_lock(NONE, NONE).await?;
    first_look.resume();
    running.finish().await.exits(0).says("example: free");
    Ok(())
}
