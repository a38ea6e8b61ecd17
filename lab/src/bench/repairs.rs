//! `backup recover` and `backup restore --shard` on real Solr, beside the bare calls that they rest on.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use serde_json::json;

use super::{row, solrctl, variant};
use crate::operator::Operator;
use crate::real::{Cloud, Lab, Rig, Shape, certs};
use crate::site::{LOCATION, REPOSITORY, until};

const COLLECTIONS: usize = 12;
const SHARDS: usize = 16;

pub async fn run(lab: &Lab, binary: &Path) -> Result<()> {
    let cloud = Cloud::start(&lab.servers, binary, "repairs", Shape { size: 1, ..Shape::default() }).await?;
    // The small sizes show the fixed cost, and the large ones the cost of each byte.
    for mebibytes in [16, 1024] {
        recovery(&cloud.rig, &format!("m{mebibytes}"), mebibytes).await?;
    }
    for mebibytes in [256, 8192] {
        refill(&cloud.rig, &format!("wide{mebibytes}"), mebibytes).await?;
    }
    Ok(())
}

async fn recovery(rig: &Rig, prefix: &str, mebibytes: usize) -> Result<()> {
    let names: Vec<String> = (0..COLLECTIONS).map(|number| format!("{prefix}_{number}")).collect();
    for name in &names {
        create(rig, name, 2).await?;
        rig.add_mebibytes(name, "", mebibytes).await?;
    }
    rig.add_backup(json!({"collections": names})).await?;
    Operator::new(rig).finish_run().await?;
    let storage = format!("--storage={}", rig.store.path(LOCATION));
    solrctl(rig, &["backup", "save-layout", "--yes", &storage], 0).await?;

    let bare = async |name: &String| {
        let (backup, id) = (rig.id(name), certs::random_token()?);
        let from = [("name", backup.as_str()), ("location", LOCATION), ("repository", REPOSITORY)];
        rig.action("RESTORE", &[&from[..], &[("collection", name), ("async", &id)]].concat()).await?;
        until("a restore", async || Ok((rig.state_of(&id).await? == "completed").then_some(()))).await
    };
    let run = async |words: &[&str]| solrctl(rig, &[&["backup"], words, &[&storage]].concat(), 0).await.map(drop);
    let variants = [
        variant("bare parallel RESTOREs", || async { try_join_all(names.iter().map(&bare)).await.map(drop) }),
        variant("solrctl", || run(&["recover", "nightly", "--yes"])),
        variant("the verification alone", || run(&["verify", "--read-data"])),
    ];
    let title = format!("backup recover: {COLLECTIONS} collections of 2 shards and {mebibytes} MiB");
    row(&title, 3, async || delete_collections(rig).await, &variants).await?;
    rig.delete(&rig.backup_path("")).await?;
    delete_backups(rig).await
}

/// The shard is left with no replica at all, so Solr does not wait for a lost one.
async fn refill(rig: &Rig, name: &str, mebibytes: usize) -> Result<()> {
    create(rig, name, SHARDS).await?;
    rig.backstage.add_documents(name, 1000).await?;
    rig.add_mebibytes(name, "one!", mebibytes).await?;
    let routed = rig.action("CLUSTERSTATUS", &[("collection", name), ("_route_", "one!")]).await?;
    let shards = routed["cluster"]["collections"][name]["shards"].as_object();
    let shard = shards.and_then(|shards| shards.keys().next()).context("Solr names no shard")?.clone();
    rig.back_up(&[name]).await?;
    let storage = format!("--storage={}", rig.store.path(LOCATION));

    let lose_shard = async || {
        let status = rig.action("CLUSTERSTATUS", &[("collection", name)]).await?;
        let replicas = status["cluster"]["collections"][name]["shards"][&shard]["replicas"].as_object();
        for replica in replicas.context("the shard is gone")?.keys() {
            rig.action("DELETEREPLICA", &[("collection", name), ("shard", &shard), ("replica", replica)]).await?;
        }
        Ok(())
    };
    let add = async || {
        let core = format!("{name}_{}", certs::random_token()?);
        let replica = [("collection", name), ("shard", &shard), ("name", &core), ("waitForFinalState", "true")];
        rig.action("ADDREPLICA", &replica).await.map(|_| core)
    };
    let bare = async || {
        let (core, point) = (add().await?, format!("md_{shard}_0"));
        let location = format!("{LOCATION}/{}/{name}", rig.id(name));
        let from = [("shardBackupId", point.as_str()), ("location", &location), ("repository", REPOSITORY)];
        let params = [&from[..], &[("action", "RESTORECORE"), ("core", &core)]].concat();
        let (status, reply) = rig.solr_get("/admin/cores", &params).await?;
        ensure!(status == 200, "RESTORECORE: {reply}");
        Ok(())
    };
    let command = ["backup", "restore", "nightly", "--cloud=example", "--collection", name, "--yes"];
    let args = [&command[..], &["--shard", &shard, &storage]].concat();
    let variants = [
        variant("ADDREPLICA and RESTORECORE", bare),
        variant("ADDREPLICA alone", || async { add().await.map(drop) }),
        variant("solrctl", || async { solrctl(rig, &args, 0).await.map(drop) }),
    ];
    let title = format!("backup restore --shard: one shard of {SHARDS}, with {mebibytes} MiB");
    row(&title, 3, lose_shard, &variants).await?;
    delete_collections(rig).await?;
    delete_backups(rig).await
}

async fn delete_collections(rig: &Rig) -> Result<()> {
    for name in rig.collections().await? {
        rig.action("DELETE", &[("name", &name)]).await?;
    }
    Ok(())
}

async fn delete_backups(rig: &Rig) -> Result<()> {
    rig.store.remove(LOCATION).await?;
    rig.backstage.make_location(LOCATION).await
}

async fn create(rig: &Rig, name: &str, shards: usize) -> Result<()> {
    let shape = [("name", name), ("numShards", &shards.to_string()), ("collection.configName", "_default")];
    rig.action("CREATE", &shape).await.map(drop)
}
