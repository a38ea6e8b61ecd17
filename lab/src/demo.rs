//! `cargo lab demo`: wedge a backup and a scale-down, repair both, and restore from the backup.

use anyhow::{Context, Result, ensure};

use crate::scenario::{Scenario, one_off};
use crate::site::{CLOUD, COLLECTIONS, LOCATION, REPOSITORY, Site, until};

/// `solrctl` runs a command in the user's sight, and gives its exit code.
pub async fn play(site: &Site, solrctl: impl AsyncFn(&[&str]) -> Result<i32>) -> Result<()> {
    let step = async |args: &[&str], expected: i32| {
        println!("\n$ solrctl {}", args.join(" "));
        let code = solrctl(args).await?;
        println!("(exit code {code})");
        ensure!(code == expected, "the exit code should have been {expected}");
        Ok(())
    };
    let (name, collection) = (site.backup.as_str(), COLLECTIONS[0]);

    narrate("Three backups are submitted to Solr as the operator does it, and its status write is lost.");
    Scenario::LostWrite.set_up(site, one_off()).await?;
    step(&["backup", "show", name], 0).await?;
    step(&["backup", "reconcile", name, "--dry-run"], 3).await?;
    step(&["backup", "reconcile", name, "--yes"], 0).await?;
    narrate("A second run finds nothing to do.");
    step(&["backup", "reconcile", name, "--yes"], 0).await?;

    narrate("A scale-down was called off, but it still holds the lock and its pod gets no traffic.");
    Scenario::StuckScaleDown.set_up(site, one_off()).await?;
    step(&["lock", "show", CLOUD], 0).await?;
    step(&["lock", "clear", CLOUD, "--yes"], 0).await?;
    ensure!(site.is_in_service(2).await?, "the pod is still out of service");
    // That is a kubelet's job, and the lab has none.
    site.set_condition(2, "Ready", true, "").await?;
    step(&["status"], 0).await?;

    narrate("Is it a real backup? Solr restores it into a new collection.");
    let copy = format!("{collection}_restored");
    site.action(
        "RESTORE",
        &[("name", &site.id(collection)), ("collection", &copy), ("location", LOCATION), ("repository", REPOSITORY)],
    )
    .await?;
    let live = site.count(collection).await?.context("the collection does not answer")?;
    let restored =
        until("the restored documents", async || Ok(site.count(&copy).await?.filter(|count| *count > 0))).await?;
    println!("{collection} has {live} documents; {copy} has {restored}.");
    ensure!(live == restored, "the counts differ");
    Ok(())
}

fn narrate(text: &str) {
    println!("\n# {text}");
}
