//! Servers that are slow, refuse or waver, objects that do not parse, and commands that are cut short, on the model.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use lab::model::between::{run, through};
use lab::model::collections::Collection;
use lab::model::{Model, solr};

use lab::scenario::{Scenario, one_off};
use lab::site::{COLLECTIONS, Site, list};
use serde_json::{Value, json};

use tokio::time::Instant;

/// Ctrl-C, as the server gets the `nth` request that has this in it.
fn interrupt_at(model: &Rc<Model>, part: &'static str, nth: usize) -> impl Fn(&str) -> Option<(u16, Value)> + 'static {
    let (model, count) = (model.clone(), Cell::new(0));
    move |request| {
        count.update(|count| count + usize::from(request.contains(part)));
        if count.get() == nth {
            model.interrupt();
        }
        None
    }
}

async fn with_many_collections() -> (Rc<Model>, Site) {
    let (model, site) = Model::stuck(Scenario::Unstarted, json!({})).await.unwrap();
    let names = (0..200).map(|number| format!("c{number}"));
    model.solr.borrow_mut().collections = names.map(|name| (name.clone(), Collection::new(&name, 1))).collect();
    (model, site)
}

#[tokio::test(start_paused = true)]
async fn a_cloud_named_like_anothers_statefulset_is_only_itself() {
    let (model, site) = Model::stuck(Scenario::LostWrite, one_off()).await.unwrap();
    run(&model, "repair example-solrcloud --dry-run").await.exits(3).says("adopt");
    let other = json!({"metadata": {"name": "example-solrcloud"}, "spec": {"replicas": 0}});
    site.post(&site.path("solrclouds", ""), other).await.unwrap();
    run(&model, "repair example-solrcloud --yes").await.says("and 0 backups");
    assert_eq!(site.state("books").await.unwrap(), "completed");
}

#[tokio::test(start_paused = true)]
async fn an_interrupted_lock_edit_says_how_to_repeat_it_safely() {
    let (model, site) = Model::furnished().await.unwrap();
    let queue = ["ScaleUp", "RollingUpdateComplete"].map(|why| site.operation("BalanceReplicas", why, 0));
    site.set_lock(Value::Null, json!(queue)).await.unwrap();
    let drop = "lock queue drop example 1 --yes";
    let cut = through(&model, 0, drop, interrupt_at(&model, "PATCH", 1)).await.exits(130);
    assert!(!cut.stderr.contains("safe to run"), "{}", cut.stderr);
    let fingerprint = &cut.stderr.split_once("--expect ").unwrap().1[..12];
    run(&model, &format!("{drop} --expect {fingerprint}")).await.exits(4);
    assert_eq!(site.lock_and_queue().await.unwrap()[1], json!([queue[1]]));
}

#[tokio::test(start_paused = true)]
async fn a_submit_that_solr_refuses_leaves_nothing_in_progress() {
    for (denied, exit) in [("BACKUP", 1), ("action=BACKUP", 3)] {
        let (model, site) = Model::stuck(Scenario::Unstarted, one_off()).await.unwrap();
        let deny = move |request: &str| request.contains(denied).then(|| solr::error(500, "AccessDenied".to_owned()));
        let finished = through(&model, 5, "backup reconcile --yes -q", deny).await.exits(exit);
        assert!(finished.stdout.contains("AccessDenied"), "{}", finished.all());
        let status = site.status().await.unwrap();
        assert_eq!(list(&status["collectionBackupStatuses"]), COLLECTIONS.map(|name| json!({"collection": name})));
    }
}

#[tokio::test(start_paused = true)]
async fn a_record_that_changes_during_the_second_look_is_still_a_wedge() {
    for (state, from, until, exit, says) in [
        ("failed", 4, 1000, 3, "duplicate-async-id"),
        ("notfound", 4, 8, 3, "duplicate-async-id"),
        ("notfound", 0, 0, 1, "unsettled"),
    ] {
        for command in ["status", "repair --dry-run"] {
            let (model, site) = Model::stuck(Scenario::LostWrite, one_off()).await.unwrap();
            site.add_operator_pod("v0.9.1").await.unwrap();
            let began = Instant::now();
            let waver = move |request: &str| {
                let second = began.elapsed().as_secs();
                // A completed record has a date, which would settle it.
                let flapping = (until == 0).then_some(if second / 10 % 2 == 1 { state } else { "running" });
                let state = flapping.or((from..until).contains(&second).then_some(state))?;
                request.contains("requestid=nightly").then(|| solr::success(json!({"status": {"state": state}})))
            };
            through(&model, 0, command, waver).await.exits(exit).says(if command == "status" {
                says
            } else {
                "Checked"
            });
        }
    }
}

#[tokio::test(start_paused = true)]
async fn what_does_not_parse_is_neither_missing_nor_fine() {
    let (model, site) = Model::stuck(Scenario::LostWrite, one_off()).await.unwrap();
    site.edit_cloud(json!({"solrAddressability": {"podPort": 70000}})).await.unwrap();
    let status = run(&model, "status").await.exits(1).says("object-unreadable").says("70000");
    assert!(!status.stdout.contains("cloud-missing"));
    run(&model, "backup abort nightly --yes").await.exits(4).says("70000");
    run(&model, "status -o prometheus").await.says(r#"solrctl_cloud_checked{namespace="search",cloud="example"} 0"#);

    site.edit_cloud(json!({"solrAddressability": null})).await.unwrap();
    site.patch(&site.backup_path(""), json!({"spec": {"collections": 7}})).await.unwrap();
    assert!(!run(&model, "status").await.exits(1).stdout.contains("Nothing is stuck"));
    run(&model, "status -o prometheus").await.says(r#"name="nightly",code="object-unreadable",severity="critical"} 1"#);

    site.patch(&site.backup_path(""), json!({"spec": {"collections": [], "solrCloud": "gone"}})).await.unwrap();
    run(&model, "status -o prometheus").await.says(r#"solrctl_cloud_checked{namespace="search",cloud="gone"} 0"#);
}

#[tokio::test(start_paused = true)]
async fn what_is_not_there_is_no_success() {
    let (model, site) = Model::stuck(Scenario::LostWrite, one_off()).await.unwrap();
    run(&model, "backup reconcile nightly -l no=match --yes").await.exits(1).says("lacks the labels");
    site.delete(&site.statefulset_path("")).await.unwrap();
    run(&model, "lock wait example").await.exits(3).says("has not created the cloud's StatefulSet");
}

#[tokio::test(start_paused = true)]
async fn a_forbidden_read_before_a_write_is_no_conflict() {
    let (model, _) = Model::stuck(Scenario::Leftovers, one_off()).await.unwrap();
    let forbid =
        |request: &str| request.ends_with("/solrbackups/nightly").then(|| (403, json!({"message": "forbidden"})));
    let finished = through(&model, 0, "backup reconcile --yes", forbid).await.exits(1);
    assert!(!finished.all().contains("changed meanwhile"), "{}", finished.all());
}

#[tokio::test(start_paused = true)]
async fn the_deadline_covers_the_first_look_and_every_write() {
    let (model, _) = with_many_collections().await;
    let began = Instant::now();
    through(&model, 500, "backup wait nightly --timeout 2s", |_| None).await.exits(5);
    assert!(began.elapsed() < Duration::from_secs(3));

    let submits_within = async |timeout: Duration| {
        let (model, _) = with_many_collections().await;
        let (began, sent) = (Instant::now(), Rc::new(RefCell::new(Vec::new())));
        let times = sent.clone();
        let note = move |request: &str| {
            times.borrow_mut().extend(request.contains("action=BACKUP").then(|| began.elapsed()));
            None
        };
        let command = format!("backup reconcile --yes --timeout={}ms", timeout.as_millis());
        (through(&model, 100, &command, note).await.code, sent.take())
    };
    let halfway = submits_within(Duration::from_secs(3600)).await.1[100] - Duration::from_millis(50);
    let (code, sent) = submits_within(halfway).await;
    assert!(code == 5 && (1..200).contains(&sent.len()), "exit {code} after {} submits", sent.len());
    assert!(sent.iter().all(|time| *time <= halfway), "{halfway:?}: {sent:?}");
}

#[tokio::test(start_paused = true)]
async fn an_interrupted_batch_is_reported_as_far_as_it_got() {
    let (model, site) = with_many_collections().await;
    let interrupt = interrupt_at(&model, "action=BACKUP", 112);
    let result = through(&model, 100, "backup reconcile --yes -o json", interrupt).await.exits(130).json();
    assert_eq!(model.solr.borrow().requests.len(), 112);
    let applied = list(&result["backups"][0]["applied"]).last().unwrap().as_str().unwrap().to_owned();
    assert!(applied.starts_with("submit a new backup of") && applied.ends_with("and 106 more"), "{applied}");
    assert!(site.events().await.unwrap().iter().any(|event| event["message"].as_str().unwrap().ends_with(&applied)));
}

#[tokio::test(start_paused = true)]
async fn a_repair_that_is_run_again_finishes_its_own_run() {
    let (model, site) = Model::stuck(Scenario::LostRequest, one_off()).await.unwrap();
    through(&model, 5, "repair --yes", interrupt_at(&model, "action=BACKUP", 2)).await.exits(130);
    site.edit_status(
        json!({"collectionBackupStatuses": list(&site.status().await.unwrap()["collectionBackupStatuses"])[1..]}),
    )
    .await
    .unwrap();
    site.patch(&site.backup_path(""), json!({"spec": {"collections": COLLECTIONS[1..]}})).await.unwrap();
    run(&model, "repair --yes").await.exits(0);
    assert_eq!(site.status().await.unwrap()["successful"], true);
}

#[tokio::test(start_paused = true)]
async fn a_restore_that_is_run_again_after_its_last_write_is_only_counted() {
    let (model, site) = Model::stuck(Scenario::Finished, one_off()).await.unwrap();
    let restore = "backup restore nightly --collection books --into copy --yes";
    through(&model, 5, restore, interrupt_at(&model, "DELETESTATUS", 1)).await.exits(130);
    run(&model, restore).await.exits(0).says("restored 100 documents").says("an earlier run made it");
    // The same words now ask for a newer point.
    site.back_up(&["books"]).await.unwrap();
    run(&model, restore).await.exits(4).says("made by a restore of point 0");
}

/// Answers each request that has `part` in it with this status, for so many seconds from the first.
fn refuse(part: &'static str, status: u16, seconds: u64) -> impl Fn(&str) -> Option<(u16, Value)> + 'static {
    let began = OnceCell::new();
    move |request| {
        let is_refused = request.contains(part) && began.get_or_init(Instant::now).elapsed().as_secs() < seconds;
        is_refused.then(|| (status, json!({})))
    }
}

#[tokio::test(start_paused = true)]
async fn a_reconcile_outlasts_throttling_that_names_no_pause() {
    for part in ["GET ", "PATCH ", "action=LIST&", "=REQUESTSTATUS", "=LISTBACKUP", "=BACKUP", "=DELETESTATUS"] {
        let (model, site) = Model::stuck(Scenario::Unstarted, one_off()).await.unwrap();
        through(&model, 5, "backup reconcile --yes", refuse(part, 429, 10)).await.exits(0);
        assert_eq!(site.points("books").await.unwrap().len(), 1, "{part}");
    }
    let (model, site) = Model::stuck(Scenario::Unstarted, one_off()).await.unwrap();
    through(&model, 5, "backup reconcile --yes", refuse("=BACKUP", 429, 999)).await.exits(1).says("HTTP 429");
    assert!(!site.status().await.unwrap().to_string().contains("inProgress"));
}

#[tokio::test(start_paused = true)]
async fn a_wait_outlasts_an_outage_at_its_start() {
    for command in ["backup wait nightly", "lock wait example", "pod check example-solrcloud-1 --wait"] {
        for part in ["GET ", "action="] {
            let (model, site) = Model::stuck(Scenario::Finished, one_off()).await.unwrap();
            site.scale(2, 2).await.unwrap();
            through(&model, 5, &format!("{command} --timeout 1m"), refuse(part, 503, 3)).await.exits(0);
        }
        let (model, _) = Model::stuck(Scenario::Finished, one_off()).await.unwrap();
        through(&model, 5, &format!("{command} --timeout 1m"), refuse("GET ", 503, 99)).await.exits(1).says("HTTP 503");
    }
}

#[tokio::test(start_paused = true)]
async fn a_list_whose_token_has_expired_starts_again() {
    let (model, site) = Model::stuck(Scenario::Finished, one_off()).await.unwrap();
    let first_page = Cell::new(Some(
        json!({"items": [site.get(&site.backup_path("")).await.unwrap()], "metadata": {"continue": "old"}}),
    ));
    let expire = move |request: &str| match request {
        _ if request.contains("continue=old") => Some((410, json!({}))),
        _ if request.contains("/solrbackups?") => first_page.take().map(|page| (200, page)),
        _ => None,
    };
    let listed = through(&model, 0, "backup list -o json", expire).await.exits(0).json();
    assert_eq!(list(&listed["backups"]).len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_snapshot_says_what_it_lacks() {
    let (model, _) = Model::stuck(Scenario::Finished, one_off()).await.unwrap();
    let partial = through(&model, 0, "snapshot -", refuse("action=", 503, 999)).await.exits(1);
    assert!(partial.json()["snapshotVersion"] == 2 && partial.stderr.contains("HTTP 503"), "{}", partial.stderr);

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, run(&model, "snapshot -l team=none").await.exits(0).stdout).unwrap();
    run(&model, &format!("status --from {}", file.path().display())).await.says("only the objects with team=none");
}

#[tokio::test(start_paused = true)]
async fn a_queue_too_large_for_its_undo_record_is_cleared_only_by_force() {
    let (model, site) = Model::furnished().await.unwrap();
    let queue = json!(vec![site.operation("BalanceReplicas", "ScaleUp", 0); 2600]);
    assert!((235_000..250_000).contains(&queue.to_string().len()), "{}", queue.to_string().len());
    site.set_lock(Value::Null, queue).await.unwrap();
    run(&model, "lock queue clear example --yes").await.exits(4).says("--force=no-undo");
    run(&model, "lock queue clear example --yes --force=no-undo").await.exits(0).says("No record is kept");
    assert_eq!(site.get(&site.statefulset_path("")).await.unwrap()["metadata"]["annotations"], json!({}));
}

#[tokio::test(start_paused = true)]
async fn flags_that_are_easy_to_misread() {
    let (model, _) = Model::stuck(Scenario::LostWrite, one_off()).await.unwrap();
    run(&model, "backup reconcile --force solr-identity").await.exits(2).says("write --force=solr-identity");
    run(&model, "backup reconcile --force nightly --dry-run").await.exits(3);
    run(&model, "backup verify --dry-run").await.exits(0).says("do nothing without --restore");
    let status =
        run(&model, "status -vv --solr-url solr:8983/solr?token=hunter2").await.says("--solr-url solr:8983/solr");
    assert!(!status.all().contains("hunter2"));
}
