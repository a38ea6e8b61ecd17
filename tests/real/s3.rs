//! Solr's S3 repository on a real S3 server, whose errors are not a file system's.

use lab::forge::{Forge, Point};
use lab::real::Running;
use lab::real::s3::{BUCKET, KEY, S3};
use lab::real::solr::{Security, SolrServer};
use lab::site::Site;
use serde_json::json;

use crate::*;

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn only_from_solr_9_both_wedges_a_first_backup_and_a_recovery() -> Test {
    let dir = Servers::from_env()?.dir.join(certs::random_token()?);
    let s3 = S3::start(&dir.join("s3")).await?;
    let solr = SolrServer::start(dir.join("solr"), Security::default(), Some(s3.bucket.clone())).await?;
    let rig = rig_on(&solr.address).await;
    rig.post(&rig.path("secrets", ""), json!({"metadata": {"name": "s3"}, "stringData": {"key": KEY}})).await?;
    let (key, endpoint) = (json!({"name": "s3", "key": "key"}), format!("http://127.0.0.1:{}", s3.bucket.port));
    let credentials = json!({"accessKeyIdSecret": key, "secretAccessKeySecret": key});
    let bucket = json!({"bucket": BUCKET, "region": "us-east-1", "endpoint": endpoint, "credentials": credentials});
    rig.edit_cloud(json!({"backupRepositories": [{"name": "local", "s3": bucket}]})).await?;
    let collections = ["untracked", "lost", "never_made", "unstarted"];
    for collection in collections {
        rig.add_collection(collection, 10).await?;
    }
    rig.action("ADDREPLICA", &[("collection", "lost"), ("shard", "shard1"), ("waitForFinalState", "true")]).await?;
    rig.add_backup(json!({"collections": collections})).await?;
    let in_progress = ["lost", "never_made"].map(|name| json!({"collection": name, "inProgress": true}));
    rig.edit_status(json!({"collectionBackupStatuses": in_progress})).await?;
    for collection in ["untracked", "lost"] {
        let id = rig.id(collection);
        rig.action(
            "BACKUP",
            &[("collection", collection), ("name", &id), ("async", &id), ("location", "/"), ("repository", "local")],
        )
        .await?;
        rig.await_state(collection, "completed").await?;
    }
    rig.purge("lost").await?;

    reconcile(&rig, &[]).await.exits(0).says("New backups: 2 (never_made, unstarted)");
    assert_closed(&rig, true).await;
    for collection in collections {
        assert_eq!(
            (rig.state(collection).await?, rig.points_at("/", collection).await?.len()),
            ("notfound".to_owned(), 1)
        );
    }
    rig.patch(&rig.backup_path(""), json!({"spec": {"location": "nope"}})).await?;
    reconcile(&rig, &[]).await.exits(1).says("repository-unreadable").says("does not exist");

    // solrctl lists the bucket itself, so it must see the locations as Solr does, past the proxy that moves them.
    rig.node.listen(&Site::pod_name(0), 8983, solr.address.port);
    let verify = ["backup", "verify", &rig.backup, "--cloud", CLOUD, "--location", &rig.store.path(""), "--read-data"];
    rig.solrctl(&verify).await.exits(0).says("proven: every checksum matches");
    recovery::recovers(&rig, &collections, 10).await?;
    let restored = rig.action("CLUSTERSTATUS", &[("collection", "lost")]).await?;
    assert_eq!(
        restored["cluster"]["collections"]["lost"]["shards"]["shard1"]["replicas"].as_object().unwrap().len(),
        2
    );
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_file_that_is_read_in_ranges_is_proven_to_its_last_range() -> Test {
    let (rig, mut files) = (rig().await, Vec::new());
    let s3 = S3::start(&rig.dir.join("s3")).await?;
    let mut keep = |path, bytes| files.push((format!("/large/nightly-books/books/{path}"), bytes));
    let mut forge = Forge { collection: "books", write: &mut keep };
    let segments = [forge.segment("_0", "large", 10, &[65 << 20])];
    let start = jiff::Timestamp::now();
    forge.point(&Point { id: 0, start, end: None, last_commit: Some(start), segments: &segments, replicas: json!({}) });
    let (path, mut bytes) = files.iter().max_by_key(|(_, bytes)| bytes.len()).unwrap().clone();
    for (path, bytes) in files {
        s3.bucket.put(&path, bytes).await?;
    }
    let verify = || {
        let storage = format!("--storage=s3://{BUCKET}/large");
        let mut command = rig.command(&["backup", "verify", "--read-data", "--confirm-after=0", &storage]);
        command.env("AWS_ENDPOINT_URL", format!("http://127.0.0.1:{}", s3.port));
        command.env("AWS_ACCESS_KEY_ID", KEY).env("AWS_SECRET_ACCESS_KEY", KEY);
        Running::start(command).finish()
    };
    verify().await.exits(0).says("every checksum matches");
    bytes[(64 << 20) + 100] ^= 1;
    s3.bucket.put(&path, bytes).await?;
    verify().await.exits(3).says("does not match its checksum");
    Ok(())
}
