//! `backup restore --shard`, and a rollback of followers, on three real Solr nodes as the operator's user.

use std::fs;

use lab::scenario::Disks;
use lab::site::until;
use serde_json::json;

use crate::rollback::QUICK;
use crate::stored::{spawn_with_storage, with_storage};
use crate::*;

/// One cloud serves all, as three more JVMs are dear.
#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn only_from_solr_9_on_three_nodes() -> Test {
    let cloud = cloud_of(3).await?;
    let rig = &cloud.rig;
    add_two_shards(rig, "orders").await?;
    rig.add_replicated("mixed", &[(2, "TLOG"), (1, "PULL")]).await?;
    rig.add_replicated("all", &[(0, "NRT"), (1, "TLOG"), (1, "PULL")]).await?;
    backed_up(rig, &["orders", "mixed", "all"]).await?;
    for name in ["orders", "mixed", "all"] {
        rig.backstage.add_documents(name, 50).await?;
    }
    every_type_of_replica_is_rolled_back(rig).await?;

    with_storage(rig, &refill("orders", "shard2", &["--force"])).await.exits(4).says("has a copy that can lead");
    until("the PULL replica to follow", async || Ok((counts(rig, "mixed").await? == [150, 150]).then_some(()))).await?;
    let kept = count_in(rig, "orders", "shard1").await?;
    cloud.lose_disk(2).await?;
    let status = rig.solrctl(&["status", "--confirm-after=1s"]).await.exits(3);
    status.says("backup restore nightly --collection orders --shard shard2");

    rig.node.take_input();
    let start = || spawn_with_storage(rig, &refill("orders", "shard2", &[]));
    // The last kill has come after the last write.
    killed_at_each_write(rig, When::AfterServer, start, async || ()).await.exits(4).says("has a copy that can lead");
    assert_eq!(count_in(rig, "orders", "shard2").await?, Some(44));
    assert_eq!(count_in(rig, "orders", "shard1").await?, kept);
    if rig.solr.bucket.is_none() {
        // Solr reads only what solrctl has staged, and that is named in the same way.
        let named = rig.node.take_input();
        assert!(stored_data_of(rig, "shard2")?.iter().all(|file| named.contains(file)));
        assert!(!stored_data_of(rig, "shard1")?.iter().any(|file| named.contains(file)));
    }

    no_rollback_removes_what_was_staged_of_the_survivor(rig).await?;
    with_storage(rig, &refill("mixed", "shard1", &[])).await.exits(0).says("the PULL replica");
    assert_eq!(rig.layout("mixed").await?, ["1 PULL active", "2 TLOG active"]);
    assert_eq!(counts(rig, "mixed").await?, [150, 150]);
    rig.backstage.add_documents("mixed", 1).await
}

/// The stored names of a shard of `orders`, without the small files that tell the number of documents.
fn stored_data_of(rig: &Rig, shard: &str) -> anyhow::Result<Vec<String>> {
    let directory = rig.store.path(&format!("{LOCATION}/{}/orders", rig.id("orders")));
    let metadata = fs::read(format!("{directory}/shard_backup_metadata/md_{shard}_0.json"))?;
    let files: serde_json::Map<String, Value> = serde_json::from_slice(&metadata)?;
    let is_data = |name: &str| !name.ends_with(".si") && !name.starts_with("segments");
    let data = files.into_iter().filter(|(_, file)| is_data(file["fileName"].as_str().unwrap()));
    let names: Vec<String> = data.map(|(name, _)| name).collect();
    assert!(!names.is_empty());
    Ok(names)
}

async fn no_rollback_removes_what_was_staged_of_the_survivor(rig: &Rig) -> Test {
    let begins_to_replace = |seen: &Seen| {
        seen.is("MODIFYCOLLECTION")
            && seen.param("property.solrctl.inPlace").is_some_and(|note| note.contains(r#""isMixed":true"#))
    };
    let paused = rig.solr_proxy.pause(When::AfterServer, begins_to_replace);
    let mut running = spawn_with_storage(rig, &refill("mixed", "shard1", &[]));
    let _unanswered = tokio::select! {
        paused = paused => paused,
        _ = running.0.wait() => panic!("{}", running.finish().await.all()),
    };
    running.0.kill().await?;
    rig.solr_proxy.heal();
    let rollback = [&["backup", "rollback", "nightly", "--collection", "mixed"], &QUICK[..]].concat();
    with_storage(rig, &rollback).await.exits(4).says("the 150 documents of the PULL replica");
    Ok(())
}

fn refill<'a>(collection: &'a str, shard: &'a str, flags: &[&'a str]) -> Vec<&'a str> {
    [&["backup", "restore", "nightly", "--collection", collection, "--shard", shard], &QUICK[..], flags].concat()
}

/// With 100 documents. `shard1` is on pod 0, and `shard2` on pod 2.
async fn add_two_shards(rig: &Rig, name: &str) -> Test {
    let empty = [("name", name), ("numShards", "2"), ("collection.configName", "_default"), ("createNodeSet", "EMPTY")];
    rig.action("CREATE", &empty).await?;
    for (shard, ordinal) in [("shard1", 0), ("shard2", 2)] {
        let node = rig.node_name(ordinal).await?;
        let replica = [("collection", name), ("shard", shard), ("node", &node), ("waitForFinalState", "true")];
        rig.action("ADDREPLICA", &replica).await?;
    }
    let documents: Value = (0..100).map(|id| json!({"id": id.to_string()})).collect();
    rig.store.post(&format!("/{name}/update?commit=true"), &documents).await
}

async fn count_in(rig: &Rig, collection: &str, shard: &str) -> anyhow::Result<Option<u64>> {
    let found = rig.solr_get(&format!("/{collection}/select"), &[("q", "*:*"), ("shards", shard)]).await?.1;
    Ok(found["response"]["numFound"].as_u64())
}

/// Of each replica of its first shard.
async fn counts(rig: &Rig, collection: &str) -> anyhow::Result<Vec<u64>> {
    let status = rig.action("CLUSTERSTATUS", &[("collection", collection)]).await?;
    let mut counts = Vec::new();
    let replicas = &status["cluster"]["collections"][collection]["shards"]["shard1"]["replicas"];
    for replica in replicas.as_object().unwrap().values() {
        let url = format!("{}/{}", replica["base_url"].as_str().unwrap(), replica["core"].as_str().unwrap());
        counts.extend(count_in(rig, collection, &url).await?);
    }
    Ok(counts)
}

async fn every_type_of_replica_is_rolled_back(rig: &Rig) -> Test {
    let rollback = [&["backup", "rollback", "nightly", "--collection", "all"], &QUICK[..]].concat();
    with_storage(rig, &rollback).await.exits(0).says("rolled back to 100 documents; it had 150");
    assert_eq!(counts(rig, "all").await?, [100; 3]);
    rig.backstage.add_documents("all", 1).await?;
    until("the followers to follow", async || Ok((counts(rig, "all").await? == [101; 3]).then_some(()))).await
}
