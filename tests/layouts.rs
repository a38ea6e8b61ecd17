//! `backup save-layout` and `backup recover` on the model. `real/recover.rs` has the whole way on real Solr.

use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use lab::model::Model;
use lab::model::between::{follow, run, through};
use lab::operator::Operator;
use lab::site::{COLLECTIONS, LOCATION, Site};
use serde_json::{Value, json};
use solrctl::cloud::Disk;
use solrctl::wire::Clock;

const SAVE: &str = "backup save-layout --yes";
const RECOVER: &str = "backup recover nightly --yes";

/// One point of books, films and maps, and the aliases shelf and both.
async fn backed_up() -> (Rc<Model>, Site) {
    let (model, site) = Model::furnished().await.unwrap();
    site.add_backup(json!({"recurrence": {"schedule": "@daily"}})).await.unwrap();
    Operator::new(&site).finish_run().await.unwrap();
    let aliases = [("shelf", "books"), ("both", "maps,books")];
    model.solr.borrow_mut().aliases.extend(aliases.map(|(name, to)| (name.to_owned(), to.to_owned())));
    (model, site)
}

async fn saved() -> (Rc<Model>, Site) {
    let (model, site) = backed_up().await;
    run(&model, SAVE).await.exits(0);
    (model, site)
}

async fn another_point(site: &Site, collection: &str) {
    site.back_up(&[collection]).await.unwrap();
    site.purge(collection).await.unwrap();
}

/// The SolrCloud stays.
async fn lose_data(model: &Model, site: &Site) {
    site.delete(&site.backup_path("")).await.unwrap();
    let mut solr = model.solr.borrow_mut();
    solr.collections.clear();
    solr.aliases.clear();
    solr.alias_properties.clear();
}

fn layouts(model: &Model) -> Vec<(String, Value)> {
    let files = model.all_files().into_iter().filter(|(path, _)| path.contains("solrctl-layout-"));
    files.map(|(path, bytes)| (path, serde_json::from_slice(&bytes).unwrap())).collect()
}

fn counts(model: &Model) -> Value {
    model.solr.borrow().collections.iter().map(|(name, it)| (name.clone(), it.documents)).collect()
}

/// Takes the cloud away, and gives the command that recovers it from a copy of the volume.
async fn lose_all(model: &Model, site: &Site, directory: &Path) -> String {
    model.copy_location_to(directory).unwrap();
    site.remove_cloud().await.unwrap();
    model.solr.borrow_mut().collections.clear();
    format!("backup recover nightly --storage {}", directory.display())
}

#[tokio::test(start_paused = true)]
async fn a_layout_is_written_only_when_something_has_changed() {
    let (model, site) = backed_up().await;
    let verified = run(&model, "backup verify").await.exits(0).says("layout-outdated").says("No layout has been saved");
    follow(&model, &site, &verified, "save-layout").await.exits(0);
    run(&model, SAVE).await.exits(0).says("unchanged since");
    assert!(!run(&model, "backup verify").await.all().contains("layout"));

    tokio::time::sleep(Duration::from_secs(1)).await;
    model.solr.borrow_mut().aliases.remove("shelf");
    run(&model, "backup verify").await.exits(0).says(": the aliases.");
    run(&model, "backup save-layout --dry-run").await.exits(3);
    run(&model, SAVE).await.exits(0);
    let aliases: Vec<usize> = layouts(&model).iter().map(|(_, it)| it["aliases"].as_object().unwrap().len()).collect();
    assert_eq!(aliases, [2, 1]);
}

#[tokio::test(start_paused = true)]
async fn create_keep_and_run_save_one_and_delete_takes_it_along() {
    let (model, site) = backed_up().await;
    site.add_operator_pod("v0.9.1").await.unwrap();
    run(&model, "backup create example --into gate --dry-run").await.exits(3).says("manifests beside gate");
    run(&model, "backup create example --into gate --yes").await.exits(0);
    run(&model, "backup keep nightly --into kept --yes").await.exits(0);
    run(&model, "backup run nightly --yes --timeout 1s").await.exits(5);
    run(&model, "backup delete gate --cloud example --yes").await.exits(0);
    let directories: Vec<String> =
        layouts(&model).iter().map(|(path, _)| path.rsplit('/').nth(1).unwrap().to_owned()).collect();
    assert_eq!(directories, ["solrctl-layout-kept", "solrctl-layout-nightly"]);
}

#[tokio::test(start_paused = true)]
async fn an_emptied_cloud_does_not_take_the_good_layouts_place() {
    for is_solr_8 in [false, true] {
        let (model, site) = saved().await;
        model.solr.borrow_mut().is_solr_8 = is_solr_8;
        model.solr.borrow_mut().collections.clear();
        run(&model, SAVE).await.exits(4).says("lacks books, films, maps");
        tokio::time::sleep(Duration::from_secs(1)).await;
        site.add_collection("books", 100).await.unwrap();
        run(&model, SAVE).await.exits(4).says("lacks films, maps");
        run(&model, &format!("{SAVE} --force=emptied-cloud")).await.exits(0);
        assert_eq!(layouts(&model).len(), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn what_is_missing_is_named_before_any_write_and_no_secret_is_stored() {
    let (model, site) = backed_up().await;
    let variables = json!([{"name": "DB_PASSWORD", "value": "hunter2"}, {"name": "A", "valueFrom": {"secretKeyRef": {"name": "env", "key": "a"}}}]);
    let options = json!({"podOptions": {"envVars": variables}, "configMapOptions": {"providedConfigMap": "xml"}});
    site.edit_cloud(json!({"customSolrKubeOptions": options})).await.unwrap();
    site.post(
        &site.path("configmaps", ""),
        json!({"metadata": {"name": "xml"}, "data": {"solr.xml": "password=hunter2"}}),
    )
    .await
    .unwrap();
    run(&model, SAVE).await.exits(0).says("envVars[DB_PASSWORD]");
    let (_, layout) = &layouts(&model)[0];
    assert_eq!((layout.to_string().contains("hunter2"), &layout["secrets"]), (false, &json!({"env": ["a"]})));

    let directory = tempfile::tempdir().unwrap();
    let recover = lose_all(&model, &site, directory.path()).await;
    site.delete(&site.path("configmaps", "/xml")).await.unwrap();
    let refused = run(&model, &format!("{recover} --yes --timeout=0")).await.exits(4);
    refused.says(
        "Secret env with a; PersistentVolumeClaim backups; ConfigMap xml (the layout has it without data.solr.xml)",
    );
    assert_eq!(model.kube.borrow().all("solrclouds").count(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_stored_manifest_chooses_neither_its_kind_nor_its_namespace() {
    let (model, site) = saved().await;
    site.post(&site.path("persistentvolumeclaims", ""), json!({"metadata": {"name": "backups"}})).await.unwrap();
    let (path, mut layout) = layouts(&model).remove(0);
    layout["solrCloud"]["kind"] = json!("ClusterRoleBinding");
    layout["solrCloud"]["metadata"]["namespace"] = json!("kube-system");
    layout["solrCloud"]["spec"]["solrImage"] = json!({"repository": "elsewhere/solr"});
    layout["configMaps"] = json!([{"kind": "Secret", "metadata": {"name": "unnamed"}}]);
    // As an editor on Windows saves it.
    model.volume.borrow_mut().received.insert(path, format!("\u{feff}{layout:#}").replace('\n', "\r\n").into());
    let directory = tempfile::tempdir().unwrap();
    let recover = lose_all(&model, &site, directory.path()).await;
    let plan = run(&model, &format!("{recover} --dry-run --timeout=0")).await.exits(3);
    let plan =
        plan.says("kind: SolrCloud metadata: name: example namespace: search").says("repository: elsewhere/solr");
    assert!(!["ClusterRole", "kube-system", "unnamed"].iter().any(|it| plan.all().contains(it)), "{}", plan.all());
}

#[tokio::test(start_paused = true)]
async fn a_copy_beside_the_original_shares_neither_its_zookeeper_nor_its_schedule() {
    let (model, site) = backed_up().await;
    site.edit_cloud(json!({"zookeeperRef": {"connectionInfo": {"internalConnectionString": "zk:2181"}}}))
        .await
        .unwrap();
    run(&model, SAVE).await.exits(0);
    let directory = tempfile::tempdir().unwrap();
    let recover = lose_all(&model, &site, directory.path()).await;
    site.add_cloud().await.unwrap();
    site.post("/api/v1/namespaces", json!({"metadata": {"name": "drill"}})).await.unwrap();
    let beside = format!("{recover} -n drill --dry-run --timeout=0");
    run(&model, &beside).await.exits(4).says("would join the ZooKeeper at zk:2181");
    Site { namespace: "drill".to_owned(), ..site }.add_cloud().await.unwrap();
    let plan = run(&model, &beside).await.exits(3).says("would evict the points of the one in namespace search");
    assert!(!plan.all().contains("create the SolrBackup"));
}

#[tokio::test(start_paused = true)]
async fn all_comes_back_but_what_was_deleted_and_a_second_run_writes_nothing() {
    let (model, site) = backed_up().await;
    model.solr.borrow_mut().collections.remove("films");
    run(&model, SAVE).await.exits(0);
    site.add_collection("later", 7).await.unwrap();
    another_point(&site, "later").await;
    lose_data(&model, &site).await;
    let recovered = run(&model, RECOVER).await.exits(0);
    insta::assert_snapshot!(recovered.stdout);
    assert_eq!(counts(&model), json!({"books": 100, "later": 7, "maps": 100}));
    assert_eq!(json!(model.solr.borrow().aliases), json!({"both": "maps,books", "shelf": "books"}));
    assert_eq!(site.get(&site.backup_path("")).await.unwrap()["spec"]["recurrence"]["schedule"], "@daily");
    assert_eq!(run(&model, &format!("{RECOVER} -o json")).await.exits(0).json()["recoveries"][0]["applied"], json!([]));
}

#[tokio::test(start_paused = true)]
async fn before_takes_the_layout_of_its_time() {
    let (model, site) = saved().await;
    tokio::time::sleep(Duration::from_secs(3600)).await;
    model.solr.borrow_mut().collections.remove("films");
    model.solr.borrow_mut().aliases.remove("shelf");
    run(&model, SAVE).await.exits(0);
    lose_data(&model, &site).await;
    run(&model, &format!("{RECOVER} --before 30m")).await.exits(0);
    assert_eq!((counts(&model)["films"].clone(), model.solr.borrow().aliases.len()), (json!(100), 2));
}

#[tokio::test(start_paused = true)]
async fn a_corrupt_point_gives_way_to_the_one_before_it() {
    let (model, site) = saved().await;
    model.solr.borrow_mut().set_documents("books", 120, model.now());
    another_point(&site, "books").await;
    model.volume.borrow_mut().corrupt.insert(("books".to_owned(), 1));
    lose_data(&model, &site).await;
    run(&model, RECOVER).await.exits(0);
    assert_eq!(counts(&model)["books"], 100);
}

#[tokio::test(start_paused = true)]
async fn points_that_cannot_be_listed_are_named_and_stop_no_other_collection() {
    let (model, site) = saved().await;
    lose_data(&model, &site).await;
    let refuse = |call: &str| {
        (call.contains("LISTBACKUP") && call.contains("nightly-films"))
            .then(|| lab::model::solr::error(400, "no".to_owned()))
    };
    let finished = through(&model, 0, RECOVER, refuse).await;
    finished.exits(3).says("its points cannot be listed");
    assert_eq!(counts(&model), json!({"books": 100, "maps": 100}));
}

#[tokio::test(start_paused = true)]
async fn restores_are_sent_together_as_far_as_the_disks_allow() {
    // A stored point of the model has 1.8 KiB.
    for (free_bytes, expected) in [(10_000, 3), (3_000, 1)] {
        let (model, site) = saved().await;
        lose_data(&model, &site).await;
        model.solr.borrow_mut().disks.insert(0, Disk { free_bytes, size_bytes: 10_000 });
        let done = run(&model, RECOVER).await.exits(0);
        let batches = done.stderr.lines().filter(|line| line.contains("done: ask Solr to restore"));
        let sizes = batches.map(|line| COLLECTIONS.iter().filter(|name| line.contains(**name)).count());
        assert_eq!(sizes.max(), Some(expected), "{}", done.all());
        assert_eq!(counts(&model), json!({"books": 100, "films": 100, "maps": 100}));
    }
}

#[tokio::test(start_paused = true)]
async fn a_shrunken_point_waits_for_a_choice_and_stops_nothing_else() {
    let (model, site) = saved().await;
    model.solr.borrow_mut().set_documents("books", 3, model.now());
    another_point(&site, "books").await;
    lose_data(&model, &site).await;
    let stopped =
        run(&model, RECOVER).await.exits(4).says("point 1 of books has shrunk").says("SolrBackup is not created");
    assert_eq!((counts(&model), model.solr.borrow().aliases.len()), (json!({"films": 100, "maps": 100}), 0));
    let restore = stopped.stderr.split_once(": solrctl ").unwrap().1.split_once(';').unwrap().0;
    run(&model, &format!("{restore} --yes")).await.exits(0);
    run(&model, RECOVER).await.exits(0);
    assert_eq!((counts(&model)["books"].clone(), model.solr.borrow().aliases.len()), (json!(100), 2));
}

#[tokio::test(start_paused = true)]
async fn a_collection_that_was_created_empty_is_not_overwritten_aliased_or_backed_up() {
    let (model, site) = saved().await;
    lose_data(&model, &site).await;
    site.add_collection("maps", 0).await.unwrap();
    let left = run(&model, RECOVER).await.exits(3).says("recovery-incomplete").says("far fewer documents");
    assert_eq!(json!(model.solr.borrow().aliases), json!({"shelf": "books"}));
    assert_eq!((counts(&model)["maps"].clone(), model.kube.borrow().all("solrbackups").count()), (json!(0), 0));
    follow(&model, &site, &left, "backup rollback").await.exits(0);
    run(&model, RECOVER).await.exits(0);
}

#[tokio::test(start_paused = true)]
async fn one_alias_that_solr_refuses_stops_no_other() {
    let (model, site) = saved().await;
    lose_data(&model, &site).await;
    let refuse =
        |call: &str| call.contains("CREATEALIAS&name=both").then(|| lab::model::solr::error(400, "no".to_owned()));
    through(&model, 0, RECOVER, refuse).await.exits(3).says("alias both: Solr refused it: no");
    assert_eq!(json!(model.solr.borrow().aliases), json!({"shelf": "books"}));
}

#[tokio::test(start_paused = true)]
async fn beside_its_solrbackup_every_point_is_kept_before_the_first_restore() {
    let (model, site) = saved().await;
    another_point(&site, "books").await;
    lose_data(&model, &site).await;
    site.add_operator_pod("v0.9.1").await.unwrap();
    site.add_backup(json!({"recurrence": {"schedule": "@daily", "maxSaved": 1}})).await.unwrap();
    let seen = model.clone();
    let check = move |call: &str| {
        let kept = || {
            seen.solr
                .borrow()
                .points
                .iter()
                .filter(|(place, _)| place.contains("-before-recovery-"))
                .flat_map(|it| it.1)
                .count()
        };
        assert!(!call.contains("action=RESTORE") || kept() == 4);
        None
    };
    through(&model, 0, RECOVER, check).await.exits(0).says("restored 100 documents");
}

#[tokio::test(start_paused = true)]
async fn with_no_layout_or_a_broken_one_it_says_what_it_cannot_know() {
    let (model, site) = backed_up().await;
    lose_data(&model, &site).await;
    run(&model, RECOVER).await.exits(0).says("No layout was saved, so the aliases");
    assert_eq!(counts(&model), json!({"books": 100, "films": 100, "maps": 100}));
    let newer = format!("{LOCATION}/solrctl-layout-nightly/20300101T000000.000Z.json");
    model.volume.borrow_mut().received.insert(newer, br#"{"version": 2}"#.into());
    run(&model, RECOVER).await.exits(3).says("it has version 2");
}

#[tokio::test(start_paused = true)]
async fn the_drill_tells_the_age_the_room_the_time_and_what_would_be_missing() {
    let (model, site) = backed_up().await;
    run(&model, "backup verify --restore --yes").await.exits(0);
    site.add_collection("new", 5).await.unwrap();
    run(&model, SAVE).await.exits(0);
    tokio::time::sleep(Duration::from_secs(3 * 3600)).await;
    model.solr.borrow_mut().disks.insert(0, solrctl::cloud::Disk { free_bytes: 1000, size_bytes: 4000 });
    insta::assert_snapshot!(run(&model, "backup recover nightly --dry-run").await.exits(3).all());
}

#[test]
fn version_1_is_read() {
    let layout = solrctl::repository::layout::Layout::parse(include_bytes!("stored/layout-1.json")).unwrap();
    assert_eq!(layout.aliases["both"].collections, ["orders", "books"]);
}

#[tokio::test(start_paused = true)]
async fn a_point_of_the_collection_that_was_created_empty_does_not_excuse_it() {
    let (model, site) = saved().await;
    lose_data(&model, &site).await;
    site.next_second().await;
    site.add_collection("maps", 0).await.unwrap();
    site.next_second().await;
    another_point(&site, "maps").await;
    run(&model, RECOVER).await.exits(3).says("far fewer documents");
    assert_eq!(json!(model.solr.borrow().aliases), json!({"shelf": "books"}));
}

#[tokio::test(start_paused = true)]
async fn a_layout_from_after_the_chosen_time_leaves_nothing_out() {
    let (model, site) = backed_up().await;
    tokio::time::sleep(Duration::from_secs(3600)).await;
    model.solr.borrow_mut().collections.remove("films");
    run(&model, SAVE).await.exits(0);
    lose_data(&model, &site).await;
    run(&model, &format!("{RECOVER} --before 30m")).await.exits(0);
    assert_eq!(counts(&model)["films"], 100);
}
