//! Getting the data back: with no SolrBackup, many collections at once, behind an alias, and on Solr 8. On the model.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use lab::model::between::{run, through};
use lab::model::{Model, solr};
use lab::scenario::{Scenario, one_off, recurring};
use lab::site::{COLLECTIONS, Site, list};
use serde_json::{Value, json};
use solrctl::cloud::Disk;
use tokio::time::sleep;

async fn backed_up(is_solr_8: bool) -> (Rc<Model>, Site) {
    let (model, site) = Model::stuck(Scenario::Finished, recurring("@daily", 5)).await.unwrap();
    model.solr.borrow_mut().is_solr_8 = is_solr_8;
    (model, site)
}

async fn another_point(model: &Model, site: &Site, collection: &str, documents: usize) {
    sleep(Duration::from_secs(3600)).await;
    model.solr.borrow_mut().collections.get_mut(collection).unwrap().documents = documents;
    site.back_up(&[collection]).await.unwrap();
    site.purge(collection).await.unwrap();
}

const ALL: &str = "backup restore nightly --cloud example --repository local --location backups --all";

#[tokio::test(start_paused = true)]
async fn only_the_repository_is_left() {
    for is_solr_8 in [false, true] {
        let (model, site) = backed_up(is_solr_8).await;
        site.delete(&site.backup_path("")).await.unwrap();
        model.solr.borrow_mut().collections.clear();
        run(&model, "backup restore nightly --all").await.exits(1).says("backup find CLOUD");
        run(&model, "backup find example").await.exits(0).says("films 1 2026-03-01T03:00:00Z").says(ALL);
        run(&model, "backup verify nightly --cloud example --restore --yes")
            .await
            .exits(0)
            .says("restored and counted");
        run(&model, &format!("{ALL} --dry-run")).await.exits(3).says("restore 3 new collections");
        run(&model, "backup restore nightly --cloud example --collection maps --yes").await.exits(0);

        let all =
            run(&model, &format!("{ALL} --yes")).await.exits(0).says("restores no aliases").says("by an earlier run");
        assert_eq!(all.stderr.matches("Plan").count(), 1);
        let again = run(&model, &format!("{ALL} -o json")).await.exits(0).json();
        let outcome = |it: &serde_json::Value| json!([it["wasThere"], it["result"]["documents"], it["applied"]]);
        assert_eq!(list(&again["restores"]).iter().map(outcome).collect::<Vec<_>>(), vec![json!([true, 100, []]); 3]);
        assert!(model.solr.borrow().requests.is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn a_backup_that_is_found_but_that_solr_cannot_list_comes_with_the_reason() {
    let (model, _) = backed_up(false).await;
    model.solr.borrow_mut().locations.clear();
    run(&model, "backup find example").await.exits(1).says("does not exist");
}

#[tokio::test(start_paused = true)]
async fn the_manifest_is_applied_again_to_an_empty_cloud() {
    let (model, site) = backed_up(false).await;
    site.delete(&site.backup_path("")).await.unwrap();
    model.solr.borrow_mut().collections.clear();
    site.add_backup(json!({})).await.unwrap();
    site.add_operator_pod("v0.9.1").await.unwrap();
    run(&model, "backup verify").await.exits(3).says("backup find example");
    run(&model, "backup restore nightly --all --yes")
        .await
        .exits(4)
        .says("delete solrbackup nightly")
        .says("--cloud example");
}

type Answer = Option<(u16, Value)>;

/// The number, and what keeps it up to date when given to `through`.
fn most_requests_at_once(model: &Rc<Model>) -> (Rc<Cell<usize>>, impl Fn(&str) -> Answer + use<>) {
    let (model, most) = (model.clone(), Rc::new(Cell::new(0)));
    (most.clone(), move |_: &str| {
        most.update(|most| most.max(model.solr.borrow().requests.len()));
        None
    })
}

/// Each request of a command that succeeds, with the time since its start.
async fn timed_calls(model: &Rc<Model>, command: &str) -> Vec<(Duration, String)> {
    let calls: Rc<RefCell<Vec<(Duration, String)>>> = Rc::default();
    let (log, started) = (calls.clone(), tokio::time::Instant::now());
    let keep = move |call: &str| {
        log.borrow_mut().push((started.elapsed(), call.to_owned()));
        None
    };
    through(model, 0, command, keep).await.exits(0);
    calls.take()
}

#[tokio::test(start_paused = true)]
async fn while_solr_restores_only_its_record_is_read_and_the_end_is_seen_soon() {
    let (model, _) = backed_up(false).await;
    model.solr.borrow_mut().backup_takes = jiff::SignedDuration::from_secs(30);
    let restore = "backup restore nightly --collection books --into copy --yes --confirm-after 0";
    let calls = timed_calls(&model, restore).await;
    let meanwhile: Vec<&String> =
        calls.iter().filter(|(time, _)| (2..29).contains(&time.as_secs())).map(|(_, call)| call).collect();
    assert!(meanwhile.len() > 10 && meanwhile.iter().all(|call| call.contains("REQUESTSTATUS")), "{meanwhile:?}");
    assert!((30..33).contains(&calls.last().unwrap().0.as_secs()), "{:?}", calls.last());
}

#[tokio::test(start_paused = true)]
async fn restores_share_their_looks_and_count_each_copy_only_until_its_verdict() {
    let mut listings = Vec::new();
    for which in ["--collection books", "--all"] {
        let (model, _) = backed_up(false).await;
        let calls = timed_calls(&model, &format!("backup restore nightly {which} --suffix _2 --yes")).await;
        let after_verdict =
            calls.iter().map(|(_, call)| call).skip_while(|call| !call.contains("action=COLLECTIONPROP"));
        assert_eq!(after_verdict.clone().filter(|call| call.contains("COLSTATUS")).count(), 0, "{which}");
        listings.push(after_verdict.filter(|call| call.contains("LISTALIASES")).count());
    }
    assert!(listings[0] > 0 && listings[0] == listings[1], "{listings:?}");
}

#[tokio::test(start_paused = true)]
async fn restores_that_are_sent_together_each_report_their_own_changes() {
    let (model, _) = backed_up(false).await;
    let done = run(&model, "backup restore nightly --all --suffix _2 --yes -o json").await.exits(0);
    assert!(done.stderr.lines().any(|line| line.contains("done:") && COLLECTIONS.iter().all(|it| line.contains(it))));
    let document = done.json();
    assert_eq!(list(&document["restores"]).len(), COLLECTIONS.len());
    for restore in list(&document["restores"]) {
        let applied = restore["applied"].to_string();
        let named: Vec<&str> = COLLECTIONS.into_iter().filter(|name| applied.contains(name)).collect();
        assert_eq!(named, [&restore["collection"]], "{applied}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_few_go_at_a_time_and_one_failure_stops_no_other() {
    let (model, site) = backed_up(false).await;
    for name in ["a", "b", "c", "d"] {
        site.add_collection(name, 5).await.unwrap();
        another_point(&model, &site, name, 5).await;
    }
    site.damage("b").await.unwrap();
    site.add_collection("c_2", 1).await.unwrap();
    let (most, count) = most_requests_at_once(&model);
    let restored = through(&model, 5, "backup restore nightly --all --suffix _2 --yes", count).await.exits(4);
    restored.says("c_2 is already a collection").says("not restored: damaged");
    for (name, documents) in [("a_2", 5), ("c_2", 1), ("d_2", 5), ("maps_2", 100)] {
        assert_eq!(site.count(name).await.unwrap(), Some(documents), "{name}");
    }
    assert_eq!(most.get(), 3);
}

#[tokio::test(start_paused = true)]
async fn restores_that_fit_the_disk_only_alone_go_one_at_a_time() {
    for (flags, expected) in [("--yes", 1), ("--yes --force=disk-space", 3)] {
        let (model, site) = backed_up(false).await;
        // So that the size is the listed one.
        model.hide_storage();
        let size = 100 * lab::model::collections::BYTES_PER_DOCUMENT as u64;
        model.solr.borrow_mut().disks.insert(0, Disk { free_bytes: size * 3 / 2, size_bytes: size * 2 });
        let (most, count) = most_requests_at_once(&model);
        let restore = "backup restore nightly --collection books --collection films --collection maps --suffix _2";
        through(&model, 5, &format!("{restore} {flags}"), count).await.exits(0);
        assert_eq!(most.get(), expected, "{flags}");
        assert_eq!(site.count("maps_2").await.unwrap(), Some(100));
    }
}

#[tokio::test(start_paused = true)]
async fn where_nothing_is_listed_or_found_it_says_why() {
    let (model, _) = backed_up(false).await;
    let forbid = |request: &str| (request == "EXEC").then(|| (403, json!({})));
    through(&model, 0, "backup find example", forbid).await.exits(1).says("HTTP 403").says("--collection");
    through(&model, 0, "backup restore nightly --all --suffix 2", forbid)
        .await
        .exits(1)
        .says("such as books, films, maps");
    through(&model, 0, "backup restore nightly --collection books --collection maps --suffix 2 -y", forbid)
        .await
        .exits(0);
    run(&model, "backup find example --location other").await.exits(0).says("sees only cloud/example of the volume");
    run(&model, "backup restore weekly --cloud example --all").await.exits(1).says("holds nothing under this name");
}

#[tokio::test(start_paused = true)]
async fn a_point_that_shrank_is_named_with_the_last_full_one() {
    let (model, site) = backed_up(false).await;
    model.hide_storage();
    another_point(&model, &site, "books", 60).await;
    run(&model, "backup verify").await.exits(0);
    another_point(&model, &site, "books", 0).await;
    another_point(&model, &site, "books", 0).await;
    let verified = run(&model, "backup verify").await.exits(3).says("warning: restore-point-shrank");
    verified.says("the last full one is point 1 of 2026-03-01T04").says("evicted in 3 runs").says(r#""disabled":true"#);

    let tried =
        run(&model, "backup verify --collection books --point 1 --restore -y").await.exits(0).says("restored 60");
    assert!(!tried.all().contains("films") && !tried.all().contains("keep the verdicts"), "{}", tried.all());
    run(&model, "backup verify --collection books --point 9").await.exits(3).says("it has no point 9");
    let before = "backup restore nightly --collection books --into old --yes --before";
    run(&model, &format!("{before} 2026-03-01T02:00:00Z")).await.exits(1).says("its oldest began at");
    run(&model, &format!("{before} 2026-03-01T05:30+01:00")).await.exits(0).says("restored 60 documents");
}

#[tokio::test(start_paused = true)]
async fn an_alias_moves_only_to_a_restore_that_passed() {
    let (model, site) = backed_up(false).await;
    let aliases = [("shelf", "books"), ("both", "books,maps")].map(|(name, to)| (name.to_owned(), to.to_owned()));
    model.solr.borrow_mut().aliases = aliases.into();
    let restore = |words: &str| format!("backup restore nightly --yes --collection {words}");
    run(&model, &restore("shelf --into x")).await.exits(1).says("shelf is an alias of books");
    run(&model, &restore("books --into x --alias maps")).await.exits(4).says("a collection, which an alias would hide");
    run(&model, &restore("books --into x --alias both")).await.exits(4).says("several collections");
    let routed = json!({"aliases": {"logs": "books"}, "properties": {"logs": {"router.name": "time"}}});
    let route = move |request: &str| request.contains("LISTALIASES").then(|| solr::success(routed.clone()));
    through(&model, 0, &restore("books --into x --alias logs"), route).await.exits(4).says("a routed alias");
    assert_eq!(site.collections().await.unwrap(), COLLECTIONS);

    site.damage("films").await.unwrap();
    run(&model, &restore("films --into bad --alias shelf")).await.exits(3);
    assert_eq!(model.solr.borrow().aliases["shelf"], "books");
    run(&model, &restore("books --into good --alias shelf"))
        .await
        .exits(0)
        .says("CREATEALIAS&name=shelf&collections=books");
    assert_eq!(model.solr.borrow().aliases["shelf"], "good");
    run(&model, &restore("books --into good --alias shelf")).await.exits(0).says("as before");
}

#[tokio::test(start_paused = true)]
async fn a_damaged_point_is_not_cured_by_another_beside_it() {
    for is_solr_8 in [false, true] {
        let (model, site) = backed_up(is_solr_8).await;
        model.hide_storage();
        site.damage("films").await.unwrap();
        let tried =
            run(&model, "backup verify --restore --yes").await.exits(3).says("The backup of films did not restore");
        let tried = tried.says("inherit the damage").says(r#"{"spec":{"location":"backups-20260301"#);
        tried.says("backup find example lists them");
    }
}

#[tokio::test(start_paused = true)]
async fn on_solr_8_an_interrupted_restore_is_known_by_its_id() {
    let (model, site) = backed_up(true).await;
    let restore = |collection: &str| format!("backup restore nightly --collection {collection} --into copy --yes");
    run(&model, &format!("{} --timeout 1500ms", restore("books"))).await.exits(5);
    sleep(Duration::from_secs(60)).await;
    run(&model, &restore("films")).await.exits(4).says("already a collection");
    run(&model, &restore("books")).await.exits(0).says("restored 100 documents");
    run(&model, &restore("films")).await.exits(4).says("point 0 of nightly-books");
    assert_eq!(site.count("copy").await.unwrap(), Some(100));
}

#[tokio::test(start_paused = true)]
async fn a_trial_touches_no_other_collection_or_site() {
    let (model, _) = backed_up(true).await;
    model
        .solr
        .borrow_mut()
        .collections
        .get_mut("films")
        .unwrap()
        .declared
        .insert("withCollection".into(), "maps".into());
    let check = |request: &str| {
        let is_write = request.contains("=RESTORE") || request.contains("=DELETE&");
        assert!(!is_write || (request.contains("shouldMirror=false") && !request.contains("films")), "{request}");
        None
    };
    let tried =
        through(&model, 0, "backup verify --restore --yes", check).await.exits(1).says("would add replicas to maps");
    assert_eq!(tried.stdout.matches("restored 100").count(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_user_who_may_not_query_counts_by_segments() {
    let (model, _) = Model::stuck(Scenario::Finished, one_off()).await.unwrap();
    let forbid = |request: &str| request.contains("/select").then(|| (403, json!({})));
    through(&model, 0, "backup verify --restore --yes", forbid)
        .await
        .exits(0)
        .says("restored 100 documents; the original has 100");
}

#[tokio::test(start_paused = true)]
async fn what_a_backup_does_not_hold_is_no_verdict_on_it() {
    for (cause, advice) in [
        ("No system property or default value specified for shelf value:${shelf}", "--property shelf=VALUE"),
        ("The configset for this collection was uploaded without any authentication in place", "--suffix _proof"),
        ("Solr cloud with available number of nodes:1 is insufficient, maxShardsPerNode 1", "--max-shards-per-node=-1"),
    ] {
        let (model, site) = backed_up(false).await;
        let solr = model.clone();
        let fail = move |_: &str| {
            solr.solr.borrow_mut().requests.values_mut().for_each(|it| it.result = Some(Err(cause.to_owned())));
            None
        };
        let words = "backup verify --restore --yes -vv --property key=hunter2";
        let tried = through(&model, 0, words, fail).await.exits(1).says("could not be tried").says(advice);
        assert!(!tried.all().contains("hunter2"));
        assert!(site.get(&site.backup_path("")).await.unwrap()["metadata"]["annotations"].is_null());
    }
}

#[tokio::test(start_paused = true)]
async fn a_point_of_the_same_number_from_elsewhere_is_another_point() {
    for is_solr_8 in [false, true] {
        let (model, site) = backed_up(is_solr_8).await;
        let restore = "backup restore nightly --collection books --into copy --yes";
        run(&model, restore).await.exits(0);
        model.solr.borrow_mut().points.clear();
        another_point(&model, &site, "books", 7).await;
        run(&model, &format!("{restore} --alias shelf")).await.exits(4).says("made by a restore of point 0");
        assert!(model.solr.borrow().aliases.is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn a_failed_restore_does_not_pass_once_clients_have_written_to_it() {
    let (model, site) = backed_up(false).await;
    model.hide_storage();
    site.damage("films").await.unwrap();
    let restore = "backup restore nightly --collection films --into copy --alias shelf --yes";
    run(&model, restore).await.exits(3);
    model.solr.borrow_mut().collections.get_mut("copy").unwrap().documents = 1000;
    run(&model, restore).await.exits(3).says("an earlier run found it incomplete");
    assert!(model.solr.borrow().aliases.is_empty());
}

#[tokio::test(start_paused = true)]
async fn an_empty_copy_passes_only_beside_a_witness() {
    let (model, site) = backed_up(true).await;
    model.hide_storage();
    site.damage("films").await.unwrap();
    model.solr.borrow_mut().collections.get_mut("films").unwrap().documents = 0;
    run(&model, "backup verify --restore --collection films --yes").await.exits(3).says("Solr did not restore it");
    run(&model, "backup restore nightly --collection films --into copy --yes")
        .await
        .exits(3)
        .says("did not restore it");

    let (model, site) = backed_up(false).await;
    another_point(&model, &site, "books", 0).await;
    let restore = |into: &str| format!("backup restore nightly --collection books --point 1 --into {into} --yes");
    let silence = |request: &str| request.contains("/books/select").then(|| (500, json!({})));
    through(&model, 0, &restore("a"), silence).await.exits(1).says("the live collection did not answer");
    run(&model, &restore("b")).await.exits(0);
}

#[tokio::test(start_paused = true)]
async fn the_newest_point_is_not_taken_silently_when_it_shrank() {
    let (model, site) = backed_up(false).await;
    another_point(&model, &site, "books", 0).await;
    let restore = "backup restore nightly --collection books --yes --into";
    run(&model, &format!("{restore} a --alias shelf")).await.exits(4).says("choose the point with --point");
    run(&model, &format!("{restore} a")).await.exits(3).says("the last full one is point 0");
}
