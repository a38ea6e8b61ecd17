//! The time to a verdict and to a repair, pauses included, beside the model of the operator.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;
use solrctl::plan::Rules;

use super::{row, usage, variant};
use crate::operator::Operator;
use crate::real::{Lab, Rig};
use crate::scenario::{Scenario, one_off};
use crate::site::{Site, until};

pub async fn run(lab: &Lab, binary: &Path) -> Result<()> {
    let servers = &lab.servers;
    let rig = &Rig::new(servers, &servers.solr, binary, "verdict", "old").await?;
    rig.use_kubeconfig(&servers.kubeconfig(&servers.api_url(), "verdict", &servers.token))?;
    let twin = Site { backup: "twin".to_owned(), ..rig.site.clone() };
    for site in [&rig.site, &twin] {
        Scenario::LostWrite.set_up(site, one_off()).await?;
    }
    rig.add_operator_pod("v0.9.1").await?;
    let measure = async {
        tokio::time::sleep((Rules::LONG_PAUSE + Rules::CLOCK_TOLERANCE).unsigned_abs() + Duration::from_secs(1)).await;
        let status = async |flags: &[&str]| usage::of(rig, &[&["status"], flags].concat(), 3).await.map(drop);
        let variants = [
            variant("solrctl", || status(&[])),
            variant("with the long pause", || status(&["--confirm-after", "15s"])),
        ];
        row("status on an old wedge, live operator, by port-forward", 1, async || Ok(()), &variants).await?;

        let repair = usage::of(rig, &["backup", "reconcile", "old", "--yes"], 0).await?;
        ensure!(repair.finished.stderr.matches("done: ").count() == 1, "{}", repair.finished.all());
        let entries = crate::site::COLLECTIONS.map(|name| json!({"collection": name, "inProgress": true}));
        let started = Instant::now();
        twin.edit_status(json!({"collectionBackupStatuses": entries})).await?;
        until("the operator", async || Ok((twin.status().await?["finished"] == true).then_some(()))).await?;
        let (all, own) = (repair.time.as_millis(), started.elapsed().as_millis());
        println!("\nRepairing it\n  {all} ms; the operator alone takes {own} ms from the same write");
        Ok(())
    };
    let operators = [Operator::new(rig), Operator::new(&twin)];
    let result: Result<()> = tokio::select! {
        result = measure => result,
        _ = futures::future::join_all(operators.iter().map(Operator::run)) => unreachable!("they run for ever"),
    };
    for path in [rig.path("solrbackups", ""), rig.path("solrclouds", ""), rig.path("pods", "/solr-operator")] {
        rig.delete(&path).await?;
    }
    result
}
