//! How the costs grow with size. The API server is real, and Solr is a stand-in.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use super::stand_in::StandIn;
use super::{many, usage};
use crate::real::{Lab, Rig};
use crate::site::Site;

pub struct Growth<'a> {
    pub lab: &'a Lab,
    pub binary: &'a Path,
}

fn names(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("c{number:04}")).collect()
}

/// A SolrBackup whose first write was lost.
async fn wedge(site: &Site, solr: &StandIn, collections: &[String]) -> Result<()> {
    site.add_backup(json!({"collections": collections})).await?;
    collections.iter().for_each(|name| solr.state().submit(&site.id(name), name));
    Ok(())
}

async fn clear(rig: &Rig, namespaces: impl IntoIterator<Item = String>) -> Result<()> {
    for namespace in namespaces {
        for plural in ["solrbackups", "solrclouds"] {
            rig.delete(&Site { namespace: namespace.clone(), ..rig.site.clone() }.path(plural, "")).await?;
        }
    }
    Ok(())
}

impl Growth<'_> {
    pub async fn run(&self) -> Result<()> {
        self.processor().await?;
        self.polling().await?;
        self.concurrency().await?;
        self.snapshot().await?;
        self.wedged_fleet().await?;
        self.hanging_fleet().await
    }

    async fn rig(&self, namespace: &str, collections: usize) -> Result<(Rig, StandIn)> {
        let (servers, solr) = (&self.lab.servers, StandIn::start(names(collections)).await?);
        let rig = Rig::new(servers, &servers.solr, self.binary, namespace, "nightly").await?;
        rig.use_kubeconfig(&servers.kubeconfig(&servers.api_url(), namespace, &servers.token))?;
        rig.node.listen(&Site::pod_name(0), 8983, solr.port);
        Ok((rig, solr))
    }

    async fn processor(&self) -> Result<()> {
        let commands: [(&[&str], i32); 4] = [
            (&["status"], 3),
            (&["backup", "show", "nightly"], 0),
            (&["backup", "verify"], 0),
            (&["backup", "reconcile", "--yes"], 0),
        ];
        let mut times: Vec<[Duration; 2]> = vec![Default::default(); commands.len()];
        for (place, size) in [500, 5000].into_iter().enumerate() {
            let (rig, solr) = self.rig(&format!("size-{size}"), size).await?;
            wedge(&rig, &solr, &names(size)).await?;
            for ((args, code), times) in commands.iter().zip(&mut times) {
                times[place] = usage::of(&rig, args, *code).await?.processor;
            }
            clear(&rig, [rig.namespace.clone()]).await?;
        }
        println!("\nProcessor time for a wedged backup of 500 and of 5,000 collections");
        for ((args, _), [small, large]) in commands.iter().zip(times) {
            let ratio = large.div_duration_f64(small);
            println!("  {:<28}{:>6} ms{:>7} ms{ratio:>7.1}x", args.join(" "), small.as_millis(), large.as_millis());
        }
        Ok(())
    }

    async fn polling(&self) -> Result<()> {
        println!("\nRequests to Solr while it finishes a collection each 60 ms");
        let mut first = None;
        for size in [50, 500] {
            let (rig, solr) = self.rig(&format!("poll-{size}"), size).await?;
            solr.state().pace = Duration::from_millis(60);
            rig.add_backup(json!({"collections": names(size)})).await?;
            let took = usage::of(&rig, &["backup", "reconcile", "--yes"], 0).await?.time.as_secs_f64();
            let requests = solr.state().requests.clone();
            let (all, listings) =
                (requests.values().sum::<usize>() as f64, requests["LISTBACKUP"] as f64 / size as f64);
            let ratio = all / *first.get_or_insert(all);
            println!("  {size:>4} collections: {all} ({ratio:.1}x) in {took:.1} s; {listings:.1} listings for each");
            clear(&rig, [rig.namespace.clone()]).await?;
        }
        Ok(())
    }

    async fn concurrency(&self) -> Result<()> {
        let (rig, solr) = self.rig("concurrency", 200).await?;
        solr.state().delay = Duration::from_millis(5);
        rig.add_backup(json!({"collections": names(200)})).await?;
        usage::of(&rig, &["backup", "reconcile", "--yes", "--solr-concurrency", "4"], 0).await?;
        println!("\n200 submits with --solr-concurrency 4\n  {} in flight", solr.state().most_in_flight);
        clear(&rig, [rig.namespace.clone()]).await
    }

    async fn snapshot(&self) -> Result<()> {
        println!("\nA snapshot of one cloud, with a wedged backup for each collection");
        let mut first = None;
        for size in [300, 3000] {
            let ((rig, solr), names) = (self.rig(&format!("snapshot-{size}"), size).await?, names(size));
            let one = async |number: usize| {
                wedge(&Site { backup: format!("b{number}"), ..rig.site.clone() }, &solr, &names[number..=number]).await
            };
            many(0..size, 8, one).await?;
            let file = rig.dir.join("snapshot.json").display().to_string();
            let megabytes = usage::of(&rig, &["snapshot", &file], 0).await?.megabytes;
            usage::of(&rig, &["status", "--from", &file], 3).await?;
            let mebibytes = std::fs::metadata(&file)?.len() as f64 / 1_048_576.0;
            let ratio = mebibytes / *first.get_or_insert(mebibytes);
            println!("  {size:>4} backups: {mebibytes:.1} MiB ({ratio:.1}x), read back; peak memory {megabytes} MB");
            clear(&rig, [rig.namespace.clone()]).await?;
        }
        Ok(())
    }

    async fn wedged_fleet(&self) -> Result<()> {
        let (rig, solr) = self.rig("wedged", 5).await?;
        let namespace = |number: usize| format!("wedged-{number}");
        let cloud = async |number: usize| {
            let site = Site { namespace: namespace(number), ..rig.site.clone() };
            rig.adopt(&site).await?;
            for backup in 0..20 {
                wedge(&Site { backup: format!("w{number}x{backup}"), ..site.clone() }, &solr, &names(5)).await?;
            }
            Ok(())
        };
        many(0..50, 8, cloud).await?;
        let lines = usage::of(&rig, &["status", "-A"], 3).await?.finished.stdout.lines().count();
        let before = rig.node.tunnels_opened();
        let repair = usage::of(&rig, &["repair", "-A", "--yes", "--quiet"], 0).await?;
        ensure!(
            repair.finished.stdout.contains("1000 repaired") && repair.finished.stderr.is_empty(),
            "{}",
            repair.finished.all()
        );
        let tunnels = rig.node.tunnels_opened() - before;
        let events = rig.get("/api/v1/events").await?;
        let is_own = |event: &&serde_json::Value| {
            event["metadata"]["namespace"].as_str().is_some_and(|it| it.starts_with("wedged"))
        };
        println!("\n50 clouds with 1,000 wedged backups of 5 collections\n  status -A: {lines} lines");
        println!(
            "  repair -A: {:.1} s, {} Events, peak memory {} MB; at most {} sockets, and {tunnels} tunnels in all",
            repair.time.as_secs_f64(),
            crate::site::list(&events["items"]).iter().filter(is_own).count(),
            repair.megabytes,
            repair.sockets,
        );
        clear(&rig, (0..50).map(namespace).chain([rig.namespace.clone()])).await
    }

    async fn hanging_fleet(&self) -> Result<()> {
        let (rig, solr) = self.rig("hanging", 1).await?;
        solr.state().delay = Duration::from_secs(3600);
        let namespace = |number: usize| format!("hanging-{number}");
        let cloud = async |number: usize| {
            let site = Site { namespace: namespace(number), ..rig.site.clone() };
            rig.adopt(&site).await?;
            site.add_backup(json!({})).await
        };
        many(1..200, 8, cloud).await?;
        let took = usage::of(&rig, &["status", "-A", "--request-timeout", "5s"], 1).await?.time;
        println!("\nstatus -A: 200 clouds that hang\n  {:.1} request timeouts", took.as_secs_f64() / 5.0);
        clear(&rig, (1..200).map(namespace).chain([rig.namespace.clone()])).await
    }
}
