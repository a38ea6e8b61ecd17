//! `cargo lab bench`: solrctl beside what people do by hand, and beside the least that the same requests can cost.
//!
//! The variants of a row take turns within one run, and only their ratios mean anything.

mod floor;
mod growth;
mod repairs;
pub mod replicas;
mod restores;
mod shell;
mod stand_in;
mod status;
mod stored;
mod usage;
mod verdict;

use std::os::unix::fs::symlink;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};

use crate::real::proxy::{Fault, Proxy};
use crate::real::{Lab, Rig};
use crate::site::{Site, list};
use floor::Floor;

const COLLECTION_COUNT: usize = 70;
const BACKUPS_PER_CLOUD: usize = 20;
const SLOW_TRIP: Duration = Duration::from_millis(20);
/// The pause before a second look is left out; the second look itself is not.
const NO_PAUSE: [&str; 2] = ["--confirm-after", "0"];

type Variant<'a> = (&'a str, Box<dyn Fn() -> LocalBoxFuture<'a, Result<()>> + 'a>);

fn variant<'a, F: Future<Output = Result<()>> + 'a>(name: &'a str, run: impl Fn() -> F + 'a) -> Variant<'a> {
    (name, Box::new(move || run().boxed_local()))
}

/// Prints each variant's median beside the first's, and gives the first's.
async fn row(
    title: &str,
    rounds: usize,
    prepare: impl AsyncFn() -> Result<()>,
    variants: &[Variant<'_>],
) -> Result<Duration> {
    let mut times: Vec<Vec<Duration>> = vec![Vec::new(); variants.len()];
    for _ in 0..rounds {
        for ((name, run), times) in variants.iter().zip(&mut times) {
            prepare().await?;
            let started = Instant::now();
            run().await.with_context(|| format!("{title}: {name}"))?;
            times.push(started.elapsed());
        }
    }
    let medians: Vec<Duration> = times.into_iter().map(|mut times| (times.sort(), times[times.len() / 2]).1).collect();
    println!("\n{title} (median of {rounds})");
    for ((name, _), median) in variants.iter().zip(&medians) {
        println!("  {name:<28}{:>9.0} ms{:>8.2}x", median.as_secs_f64() * 1e3, median.div_duration_f64(medians[0]));
    }
    Ok(medians[0])
}

async fn solrctl(rig: &Rig, args: &[&str], code: i32) -> Result<String> {
    let finished = rig.solrctl(&[args, &NO_PAUSE].concat()).await;
    ensure!(finished.code == code, "exit {}: {:.2000}", finished.code, finished.all());
    Ok(finished.stdout)
}

async fn many<F: Future<Output = Result<()>>>(
    count: std::ops::Range<usize>,
    at_once: usize,
    one: impl Fn(usize) -> F,
) -> Result<()> {
    stream::iter(count).map(one).buffer_unordered(at_once).try_collect().await
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Part {
    /// An old wedge beside a live operator
    Verdict,
    /// `status` of a sound cloud, beside a bare client and at two sizes
    Status,
    /// Costs at two sizes, with a stand-in for Solr
    Growth,
    /// Restores and trials at two sizes, with the model for Solr
    Restores,
    /// A recovery and a refill on real Solr, beside the bare calls. It needs 30 GB of disk
    Repairs,
    /// The reading of stored files, in a directory and on S3. It needs 13 GB of disk
    Stored,
    /// One backup of 70 collections, and fleets of healthy ones
    Solr,
}

pub async fn run(lab: &Lab, binary: &Path, parts: &[Part]) -> Result<()> {
    let (servers, wants) = (&lab.servers, |part: Part| parts.is_empty() || parts.contains(&part));
    if wants(Part::Verdict) {
        verdict::run(lab, binary).await?;
    }
    if wants(Part::Status) {
        status::run(lab, binary).await?;
    }
    if wants(Part::Growth) {
        growth::Growth { lab, binary }.run().await?;
        replicas::run().await?;
    }
    if wants(Part::Restores) {
        restores::run(lab, binary).await?;
    }
    if wants(Part::Repairs) {
        repairs::run(lab, binary).await?;
    }
    if wants(Part::Stored) {
        stored::run(lab, binary).await?;
    }
    if !wants(Part::Solr) {
        return Ok(());
    }
    let rig = Rig::new(servers, &servers.solr, binary, "bench", "nightly").await?;
    rig.use_kubeconfig(&servers.kubeconfig(&servers.api_url(), "bench", &servers.token))?;
    many_replicas(&rig).await?;
    one_backup(&rig).await?;
    fleet(&rig).await
}

/// Two cores cannot run 4,000 Solr cores, so the proxy gives this cluster state. One lost replica makes it look often.
async fn many_replicas(rig: &Rig) -> Result<()> {
    let node = |ordinal: usize| format!("{}:8983_solr", Site::host(&rig.namespace, ordinal as u32));
    let collection = |number: usize| {
        let replica = |ordinal: usize| {
            let replica = json!({
                "core": format!("c{number}_shard1_replica_n{ordinal}"), "type": "NRT", "force_set_state": "false",
                "node_name": node(if number + ordinal == 0 { 9 } else { 0 }), "base_url": format!("http://{}", node(0)),
                "state": "active", "leader": (ordinal == 1).to_string(),
            });
            (format!("core_node{ordinal}"), replica)
        };
        let shard = json!({"range": "80000000-7fffffff", "state": "active", "replicas": (0..4).map(replica).collect::<Value>()});
        (
            format!("c{number}"),
            json!({"nrtReplicas": 4, "router": {"name": "compositeId"}, "shards": {"shard1": shard}}),
        )
    };
    let cluster = json!({"collections": (0..1000).map(collection).collect::<Value>(), "live_nodes": [node(0)]});
    let state = format!("{:#}", json!({"responseHeader": {"status": 0}, "cluster": cluster}));
    rig.solr_proxy.inject(Proxy::ALWAYS, |seen| seen.is("CLUSTERSTATUS"), Fault::Answer(200, Vec::new(), state));
    rig.node.listen(&Site::pod_name(0), 8983, rig.solr_proxy.port);
    ensure!(solrctl(rig, &["status"], 3).await?.contains("(4000 replicas)"), "the replicas were not examined");
    rig.requests();
    let peak = usage::of(rig, &["status"], 3).await?.megabytes;
    let seen = rig.requests();
    let count = |part: &str| seen.iter().filter(|it| it.path.contains(part)).count();
    println!("\nstatus: 1,000 collections of 4 replicas, one of them lost");
    println!(
        "  {} CLUSTERSTATUS in {} looks; peak memory {peak} MB",
        count("CLUSTERSTATUS"),
        count("balance-replicas-ScaleUp")
    );
    rig.solr_proxy.heal();
    rig.node.listen(&Site::pod_name(0), 8983, rig.solr.port);
    Ok(())
}

/// With an S3 repository in the spec, a SolrBackup's location reaches Solr as it is written.
async fn use_plain_locations(site: &Site) -> Result<()> {
    site.edit_cloud(json!({"backupRepositories": [{"name": "local", "s3": {"bucket": "b", "region": "r"}}]})).await
}

/// Leaves a `completed` record, and one point.
async fn back_up(rig: &Rig, name: &str) -> Result<()> {
    let id = rig.id(name);
    if rig.state(name).await? != "completed" {
        let params = [
            ("collection", name),
            ("name", &id),
            ("async", &id),
            ("location", "/"),
            ("repository", "local"),
            ("maxNumBackupPoints", "1"),
        ];
        rig.action("BACKUP", &params).await?;
    }
    rig.await_state(name, "completed").await
}

async fn one_backup(rig: &Rig) -> Result<()> {
    eprintln!("lab: creating {COLLECTION_COUNT} collections");
    let names: Vec<String> = (0..COLLECTION_COUNT).map(|number| format!("c{number:02}")).collect();
    many(0..COLLECTION_COUNT, 4, |number| rig.add_collection(&names[number], 10)).await?;
    let location = rig.store.path("");
    use_plain_locations(rig).await?;
    rig.add_backup(json!({"collections": names, "location": location})).await?;
    let wedge = async || {
        rig.patch(&rig.backup_path("/status"), json!({"status": null})).await?;
        many(0..COLLECTION_COUNT, 35, |number| back_up(rig, &names[number])).await
    };
    wedge().await?;

    let (port, nothing) = (rig.solr.port, async || Ok(()));
    let (url, floor) = (format!("127.0.0.1:{port}"), Floor::new(rig, &names, &location)?);
    let diagnose = async |flags: &[&str]| {
        let listed = solrctl(rig, &[&["backup", "list"], flags].concat(), 0).await?;
        ensure!(listed.matches(" completed ").count() == COLLECTION_COUNT, "{listed}");
        Ok(())
    };
    let direct = ["--solr-url", &url];
    for _ in 0..30 {
        floor.diagnose(port).await?;
    }
    let variants = [
        variant("solrctl", || diagnose(&direct)),
        variant("solrctl, by port-forward", || diagnose(&[])),
        variant("curl and jq loop", || shell::scan(rig, port, "one_by_one", "nightly", COLLECTION_COUNT)),
        variant("parallel curl", || shell::scan(rig, port, "in_parallel", "nightly", COLLECTION_COUNT)),
        variant("floor", || floor.diagnose(port)),
    ];
    row("Diagnose one wedged backup of 70 collections, with no pause", 9, nothing, &variants).await?;

    let status = async |flags: &[&str], code: i32| {
        let finished = rig.solrctl(&[&["status"], flags].concat()).await;
        ensure!(finished.code == code, "exit {}: {:.2000}", finished.code, finished.all());
        Ok(())
    };
    let variants = [variant("by --solr-url", || status(&direct, 3)), variant("by port-forward", || status(&[], 3))];
    row("status on it, with its pause", 5, nothing, &variants).await?;

    let far = floor::delayed(port, SLOW_TRIP).await?;
    let far_url = format!("127.0.0.1:{far}");
    let distant = ["--solr-url", &far_url];
    let variants = [variant("solrctl", || diagnose(&distant)), variant("floor", || floor.diagnose(far))];
    row("The same with Solr 20 ms away", 5, nothing, &variants).await?;

    let variants = [
        variant("solrctl", || async {
            solrctl(rig, &[&["backup", "reconcile", "--yes"], &direct[..]].concat(), 0).await.map(drop)
        }),
        variant("floor", || floor.repair(port)),
    ];
    row("Repair 70 wedged collections, no operator", 3, wedge, &variants).await?;

    let variants = [
        variant("status, by port-forward", || status(&[], 0)),
        variant("backup list, by --solr-url", || diagnose_finished(rig, &direct)),
        variant("curl and jq loop", || shell::scan(rig, port, "one_by_one", "nightly", 0)),
        variant("parallel curl", || shell::scan(rig, port, "in_parallel", "nightly", 0)),
    ];
    row("Diagnose one healthy backup of 70 collections", 9, nothing, &variants).await?;

    let variants = [
        variant("solrctl", || async { solrctl(rig, &[&["lock", "show"], &direct[..]].concat(), 0).await.map(drop) }),
        variant("kubectl get statefulset", || shell::get_statefulset(rig)),
    ];
    row("lock show of a free lock", 15, nothing, &variants).await?;
    rig.delete(&rig.backup_path("")).await.map(drop)
}

async fn diagnose_finished(rig: &Rig, flags: &[&str]) -> Result<()> {
    let listed = solrctl(rig, &[&["backup", "list"], flags].concat(), 0).await?;
    ensure!(listed.matches(" succeeded ").count() == COLLECTION_COUNT, "{listed}");
    Ok(())
}

/// Every cloud is in a namespace of its own, and all are served by the one Solr.
/// `status` looks for the points that a run claims, so each backup is a link to a real one.
async fn add_clouds(rig: &Rig, numbers: std::ops::Range<usize>) -> Result<()> {
    eprintln!("lab: growing the fleet to {} clouds", numbers.end);
    let (collections, location) = (["c00", "c01", "c02", "c03", "c04"], rig.store.path(""));
    let site = |cloud: usize, backup: usize| Site {
        namespace: format!("fleet-{cloud}"),
        backup: format!("f{cloud}x{backup}"),
        ..rig.site.clone()
    };
    let backups_of = |cloud: usize| (0..BACKUPS_PER_CLOUD).map(move |backup| site(cloud, backup));
    let create = async |cloud: usize| {
        rig.adopt(&site(cloud, 0)).await?;
        use_plain_locations(&site(cloud, 0)).await?;
        for site in backups_of(cloud) {
            for collection in collections {
                symlink(rig.id(collection), Path::new(&location).join(site.id(collection)))?;
            }
            site.add_backup(json!({"collections": collections, "location": location})).await?;
        }
        Ok(())
    };
    many(numbers.clone(), 8, create).await?;

    // A point that is older than a SolrBackup is not of its run.
    for collection in collections {
        back_up(rig, collection).await?;
        rig.purge(collection).await?;
    }
    let now = rig.in_seconds(0);
    let entries = collections
        .map(|name| json!({"collection": name, "finished": true, "successful": true, "finishTimestamp": now}));
    let status =
        json!({"finished": true, "successful": true, "finishTimestamp": now, "collectionBackupStatuses": entries});
    let finish = async |cloud: usize| {
        for site in backups_of(cloud) {
            site.edit_status(status.clone()).await?;
        }
        Ok(())
    };
    many(numbers, 8, finish).await
}

async fn fleet(rig: &Rig) -> Result<()> {
    let (port, nothing, floor) = (rig.solr.port, async || Ok(()), Floor::new(rig, &[], &rig.store.path(""))?);
    let status = async |clouds: usize| {
        let said = solrctl(rig, &["status", "-A"], 0).await?;
        ensure!(said.contains(&format!("{} backups", clouds * BACKUPS_PER_CLOUD)), "{said}");
        Ok(())
    };
    add_clouds(rig, 0..50).await?;
    floor.fleet(port).await?;
    let variants = [
        variant("solrctl, by port-forward", || status(50)),
        variant("floor, by port-forward", || floor.fleet_by_tunnels()),
        variant("floor, direct", || floor.fleet(port)),
        variant("parallel curl, direct", || shell::scan(rig, port, "in_parallel", "--all-namespaces", 0)),
    ];
    let small = row("status -A: 50 clouds, 1,000 backups of 5 collections", 3, nothing, &variants).await?;
    println!("  peak memory {} MB", usage::of(rig, &["status", "-A"], 0).await?.megabytes);
    let traced = rig.solrctl(&["status", "-A", "-vv"]).await.stderr;
    println!(
        "  {} Kubernetes requests, besides the tunnels",
        traced.lines().filter(|line| line.starts_with("kubernetes: ")).count()
    );
    hanging(rig).await?;

    add_clouds(rig, 50..500).await?;
    let large =
        row("status -A: ten times the size", 1, nothing, &[variant("solrctl, by port-forward", || status(500))])
            .await?;
    println!(
        "  {:.1}x the time; peak memory {} MB",
        large.div_duration_f64(small),
        usage::of(rig, &["status", "-A"], 0).await?.megabytes
    );
    Ok(())
}

async fn hanging(rig: &Rig) -> Result<()> {
    rig.solr_proxy.inject(Proxy::ALWAYS, |_| true, Fault::Hang);
    rig.node.listen(&Site::pod_name(0), 9999, rig.solr_proxy.port);
    let sites: Vec<Site> =
        (0..5).map(|number| Site { namespace: format!("fleet-{number}"), ..rig.site.clone() }).collect();
    let use_port = async |port: u16| {
        many(0..5, 5, |number| sites[number].edit_cloud(json!({"solrAddressability": {"podPort": port}}))).await
    };
    use_port(9999).await?;
    let started = Instant::now();
    let document: Value =
        serde_json::from_str(&solrctl(rig, &["status", "-A", "-o", "json", "--request-timeout", "10s"], 1).await?)?;
    let seen = list(&document["clouds"])
        .iter()
        .filter(|cloud| cloud["state"] == "free" && cloud["namespace"] != "bench" && cloud["namespace"] != "search");
    println!(
        "  with 5 clouds hanging: {:.2} deadlines of 10 s, {} clouds reported",
        started.elapsed().as_secs_f64() / 10.0,
        seen.count()
    );
    use_port(8983).await
}
