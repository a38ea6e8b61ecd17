//! Beside a live operator, played by the lab's model of it.

use lab::operator::Operator;
use lab::scenario::recurring;
use lab::site::{COLLECTIONS, until};
use serde_json::json;

use crate::*;

async fn beside_operator<T>(rig: &Rig, work: impl Future<Output = T>) -> T {
    rig.add_operator_pod("v0.9.1").await.unwrap();
    let operator = Operator::new(rig);
    tokio::select! {
        () = operator.run() => unreachable!(),
        result = work => result,
    }
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn one_write_frees_the_operator_and_the_schedule_goes_on() -> Test {
    let rig = rig().await;
    Scenario::LostWrite.set_up(&rig, recurring("@every 1s", 5)).await?;
    let first_point = rig.points("books").await?[0].clone();
    beside_operator(&rig, async {
        reconcile(&rig, &["--confirm-after", "1s"]).await.exits(0).says("let the operator finish");
        assert_eq!(changes(&rig), ["PATCH"]);
        let history = until("the next run", async || {
            Ok(Some(rig.status().await?["history"].take()).filter(|it| list(it).len() >= 2))
        })
        .await?;
        assert!(
            list(&history)
                .iter()
                .all(|run| run["successful"] == true && list(&run["collectionBackupStatuses"]).len() == 3)
        );
        let repaired = entry(list(&history).last().unwrap(), "books");
        assert_eq!(repaired["finishTimestamp"].as_str().unwrap()[..19], end_of(&first_point).as_str().unwrap()[..19]);
        Ok(())
    })
    .await
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_run_is_started_now_and_the_schedule_goes_on() -> Test {
    let rig = rig().await;
    Scenario::Finished.set_up(&rig, recurring("@every 1h", 5)).await?;
    let run = ["backup", "run", &rig.backup, "--yes"];
    rig.solrctl(&run).await.exits(4).says("no operator is running");
    assert_no_writes(&rig);
    beside_operator(&rig, rig.solrctl(&run)).await.exits(0).says("New backups: 3").says("succeeded");
    assert_eq!(changes(&rig), ["PATCH"]);
    assert_eq!(ledger(&rig, &COLLECTIONS).await, ["succeeded notfound 2"; 3]);
    assert!(rig.status().await?["nextScheduledTime"].as_str().unwrap() > rig.in_seconds(3000).as_str());
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn waiting_only_reads_and_tells_how_it_ended() -> Test {
    let rig = stuck(Scenario::Unstarted).await;
    timed_out(&rig, &["backup", "wait", &rig.backup]).await;
    beside_operator(&rig, rig.solrctl(&["backup", "wait", &rig.backup])).await.exits(0).says("succeeded");

    rig.set_lock(rig.operation("ScalingUp", "1", 0), Value::Null).await?;
    let second_look =
        rig.kube_proxy.pause(lab::real::proxy::When::AfterServer, |seen| seen.path.ends_with(STATEFULSET));
    let running = rig.spawn(&["lock", "wait", CLOUD]);
    let paused = second_look.await;
    rig.set_lock(Value::Null, Value::Null).await?;
    paused.resume();
    running.finish().await.exits(0).says("waiting for ScalingUp").says("free");
    assert_no_writes(&rig);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn new_backups_are_left_to_the_operator() {
    for (scenario, points) in [(Scenario::LostRequest, 1), (Scenario::OldRecords, 2)] {
        let rig = stuck(scenario).await;
        beside_operator(&rig, reconcile(&rig, &["--confirm-after", "1s", "--driver", "operator"])).await.exits(0);
        assert!(!changes(&rig).contains(&"BACKUP".to_owned()));
        assert_eq!(ledger(&rig, &COLLECTIONS).await, vec![format!("succeeded notfound {points}"); 3]);
        assert_closed(&rig, true).await;
    }
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn an_operator_that_does_not_act_is_taken_over_from() -> Test {
    let rig = stuck(Scenario::LostWrite).await;
    rig.add_operator_pod("v0.9.1").await?;
    reconcile(&rig, &["--confirm-after", "0", "--driver", "operator", "--no-wait"]).await.exits(0);
    assert_eq!(ledger(&rig, &COLLECTIONS).await, ["in-progress completed 1"; 3]);
    reconcile(&rig, &[]).await.exits(0).says("The operator has not acted for 15s");
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE; 3]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn driver_self_does_not_wait_for_the_operator() -> Test {
    let rig = stuck(Scenario::LostWrite).await;
    rig.add_operator_pod("v0.9.1").await?;
    let result = reconcile(&rig, &["--confirm-after", "0", "--driver", "self"]).await.exits(0);
    assert!(!result.all().contains("waiting for the operator"));
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE; 3]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_healthy_run_is_only_watched() -> Test {
    let rig = rig().await;
    rig.add_backup(json!({"collections": COLLECTIONS})).await?;
    beside_operator(&rig, rig.solrctl(&["backup", "reconcile"])).await.exits(0).says("nothing to do");
    assert_no_writes(&rig);
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE; 3]);
    Ok(())
}
