//! The wedges with Solr's S3 repository on a real S3 server, whose errors are not a file system's.

use lab::real::s3::S3;
use lab::real::solr::{Security, SolrServer};
use serde_json::json;

use crate::*;

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn both_wedges_and_a_first_backup() -> Test {
    let dir = Servers::from_env()?.dir.join(certs::random_token()?);
    let s3 = S3::start(&dir.join("s3")).await?;
    let solr = SolrServer::start(dir.join("solr"), Security::default(), Some(s3.bucket.clone())).await?;
    let rig = rig_on(&solr.address).await;
    rig.edit_cloud(
        json!({"backupRepositories": [{"name": "local", "s3": {"bucket": "backups", "region": "us-east-1"}}]}),
    )
    .await?;
    let collections = ["untracked", "lost", "never_made", "unstarted"];
    for collection in collections {
        rig.add_collection(collection, 10).await?;
    }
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
    Ok(())
}
