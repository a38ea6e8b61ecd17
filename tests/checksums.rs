//! What the stored files change for restores, trials and the guards against eviction. On the model.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use lab::model::between::{follow, run, through};
use lab::model::{Model, solr};
use lab::scenario::{Scenario, recurring};
use lab::site::{COLLECTIONS, LOCATION, Site};
use serde_json::json;
use solrctl::wire::Clock;
use tokio::time::sleep;

const RESTORE: &str = "backup restore nightly --collection books --into copy --alias shelf --yes";
const TRIAL: &str = "backup verify nightly --collection books --restore --yes";

/// `books` has a point of 100 documents, and then one of so many.
async fn two_points(documents: usize) -> (Rc<Model>, Site) {
    let (model, site) = Model::stuck(Scenario::Finished, recurring("@daily", 2)).await.unwrap();
    site.add_operator_pod("v0.9.1").await.unwrap();
    model.solr.borrow_mut().set_documents("books", documents, model.now());
    sleep(Duration::from_secs(3600)).await;
    site.back_up(&["books"]).await.unwrap();
    site.purge("books").await.unwrap();
    (model, site)
}

async fn newest_is_corrupt() -> (Rc<Model>, Site) {
    let (model, site) = two_points(100).await;
    model.volume.borrow_mut().corrupt.insert(("books".to_owned(), 1));
    (model, site)
}

#[tokio::test(start_paused = true)]
async fn no_alias_leads_to_a_point_with_a_changed_bit() {
    let (model, _) = newest_is_corrupt().await;
    run(&model, RESTORE).await.exits(3).says("Checksums: solrctl reads").says("does not match its checksum");
    assert!(model.solr.borrow().aliases.is_empty());
    run(&model, RESTORE).await.exits(3).says("an earlier run found it incomplete");

    let (model, _) = newest_is_corrupt().await;
    run(&model, &format!("{RESTORE} --force=checksums")).await.exits(0).says("not compared (--force=checksums");
    run(&model, &format!("{RESTORE} --timeout 1m")).await.exits(3).says("does not match its checksum");
    run(&model, &RESTORE.replace("copy", "older --point 0")).await.exits(0).says("Checksums: all match");
}

#[tokio::test(start_paused = true)]
async fn a_point_with_a_missing_file_is_not_restored_and_the_sound_one_is_offered() {
    let (model, site) = two_points(100).await;
    model.solr.borrow_mut().points.values_mut().flat_map(|it| &mut it[1..]).for_each(|it| it.is_damaged = true);
    run(&model, "status").await.exits(3).says("backup-damaged").says("books: point 1");
    run(&model, "backup run nightly --yes").await.exits(4).says("would evict point 0").says("the last sound one");
    let refused = run(&model, RESTORE).await.exits(3).says("backup-damaged");
    assert_eq!(site.collections().await.unwrap(), COLLECTIONS);
    follow(&model, &site, &refused, "--point 0").await.exits(0);
    assert_eq!(model.solr.borrow().aliases["shelf"], "copy");
}

#[tokio::test(start_paused = true)]
async fn a_trial_fails_on_a_checksum_and_only_checksums_end_that() {
    let (model, _) = newest_is_corrupt().await;
    let no_restore = |call: &str| {
        assert!(!call.contains("action=RESTORE"));
        None
    };
    through(&model, 0, TRIAL, no_restore).await.exits(3).says("the newest sound point is 0");
    model.hide_storage();
    run(&model, TRIAL).await.exits(0).says("checksums were not compared");
    run(&model, "status").await.exits(3).says("trial-failed");
    *model.volume.borrow_mut() = Default::default();
    run(&model, TRIAL).await.exits(0).says("proven by its checksums");
    run(&model, "status").await.exits(0);
}

#[tokio::test(start_paused = true)]
async fn without_the_storage_nothing_is_called_proven() {
    let (model, _) = newest_is_corrupt().await;
    model.hide_storage();
    run(&model, "backup verify").await.exits(0).says("listed, not proven").says("pods/exec").says("--storage");
    run(&model, "backup verify --read-data").await.exits(1).says("critical: storage-unreadable");
    let tried = run(&model, &format!("{TRIAL} -o json")).await.exits(0).json();
    assert_eq!(tried["verifications"][0]["state"], "restored");
    run(&model, &format!("{TRIAL} --read-data")).await.exits(1);
    run(&model, RESTORE).await.exits(0).says("Checksums: not compared");
}

#[tokio::test(start_paused = true)]
async fn a_storage_that_fails_during_the_restore_moves_no_alias() {
    let (model, _) = two_points(100).await;
    let seen = model.clone();
    let fail_later = move |call: &str| {
        let has_begun = seen.solr.borrow().requests.keys().any(|id| id.starts_with("solrctl-restore"));
        (call == "EXEC" && has_begun).then(|| (500, json!({})))
    };
    through(&model, 0, RESTORE, fail_later).await.exits(1).says("its checksums could not be compared");
    assert!(model.solr.borrow().aliases.is_empty());
    run(&model, RESTORE).await.exits(0).says("all match");
}

#[tokio::test(start_paused = true)]
async fn a_copy_must_have_exactly_the_points_documents() {
    let (model, _) = two_points(100).await;
    let seen = model.clone();
    let lose_one = move |_: &str| {
        let mut solr = seen.solr.borrow_mut();
        solr.advance(seen.now());
        solr.collections.get_mut("copy").into_iter().for_each(|copy| copy.documents = copy.documents.min(99));
        None
    };
    through(&model, 0, RESTORE, lose_one).await.exits(1).says("shard1 has 99 documents, and the point has 100");
    assert!(model.solr.borrow().aliases.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_third_of_the_documents_is_a_loss_on_every_solr() {
    for is_solr_8 in [false, true] {
        let (model, _) = two_points(66).await;
        model.solr.borrow_mut().is_solr_8 = is_solr_8;
        for words in ["status", "backup verify"] {
            run(&model, words).await.exits(3).says("point 1 has 66 documents; the last full one is point 0");
        }
        run(&model, "backup run nightly --yes").await.exits(4).says("would evict point 0");
        run(&model, RESTORE).await.exits(4).says("the last full one is 0");

        let (model, _) = two_points(67).await;
        model.solr.borrow_mut().is_solr_8 = is_solr_8;
        run(&model, "status").await.exits(0);
        run(&model, RESTORE).await.exits(0);
    }
}

#[tokio::test(start_paused = true)]
async fn a_storage_is_not_blamed_for_points_that_were_evicted_after_solr_listed_them() {
    let (model, _) = two_points(100).await;
    let directory = tempfile::tempdir().unwrap();
    model.copy_location_to(directory.path()).unwrap();
    let verify = format!(
        "backup verify nightly --cloud example --collection books --read-data --storage {}",
        directory.path().display()
    );
    for (outdated_answers, code, expected) in [(1, 0, "every checksum matches"), (usize::MAX, 1, "holds none")] {
        let (servers, left) = (model.clone(), Cell::new(outdated_answers));
        let list_older_points = move |call: &str| {
            if !call.contains("LISTBACKUP") || !call.contains("nightly-books") || left.get() == 0 {
                return None;
            }
            left.update(|left| left - 1);
            let (status, mut reply) = servers.solr_call(call).unwrap();
            for point in reply["backups"].as_array_mut().unwrap() {
                point["startTime"] = json!("2001-01-01T00:00:00Z");
            }
            Some((status, reply))
        };
        through(&model, 0, &verify, list_older_points).await.exits(code).says(expected);
    }
}

#[tokio::test(start_paused = true)]
async fn a_listing_that_an_eviction_has_broken_is_no_unreadable_repository() {
    let (model, _) = two_points(100).await;
    for (evicted, code) in [(vec![7], 0), (vec![7, 8], 0), (vec![7, 7], 1), ((0..99).collect(), 1)] {
        let evicted = RefCell::new(evicted);
        let miss_a_file = move |call: &str| {
            let point =
                (call.contains("LISTBACKUP") && call.contains("nightly-books")).then(|| evicted.borrow_mut().pop());
            Some(solr::error(500, format!("{LOCATION}/nightly-books/books/backup_{}.properties", point??)))
        };
        let verified = through(&model, 0, "backup verify nightly", miss_a_file).await.exits(code);
        assert_eq!(verified.all().contains("repository-unreadable"), code == 1);
    }
}

#[tokio::test(start_paused = true)]
async fn points_that_are_all_evicted_while_they_are_read_give_way_to_the_new_ones() {
    let (model, _) = two_points(100).await;
    let (servers, commands, listings) = (model.clone(), Cell::new(0), Rc::new(Cell::new(0)));
    let counted = listings.clone();
    let evict_after_the_listing = move |call: &str| {
        counted.update(|count| count + usize::from(call.contains("LISTBACKUP") && call.contains("nightly-books")));
        commands.update(|count| count + usize::from(call == "EXEC"));
        if call == "EXEC" && commands.get() == 2 {
            servers.solr.borrow_mut().points.values_mut().flatten().for_each(|point| point.id += 2);
        }
        None
    };
    let verify = "backup verify nightly --collection books --read-data -o json";
    let document = through(&model, 0, verify, evict_after_the_listing).await.exits(0).json();
    assert_eq!(document["verifications"][0]["collections"][0]["points"][0]["id"], 2, "{document:#}");
    assert_eq!(listings.get(), 1, "the storage alone must tell, as there may be no Solr to ask");
}
