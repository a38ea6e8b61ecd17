//! `cargo lab demo`: wedge a backup, repair it, and restore from it.

use anyhow::{Context, Result, ensure};

use crate::scenario::{Scenario, one_off};
use crate::site::{COLLECTIONS, LOCATION, REPOSITORY, Site, until};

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
