//! `solrctl backup restore`

use std::rc::Rc;

use futures::{StreamExt, TryStreamExt, stream};
use itertools::Itertools;

use super::flags::{STOP_WAITING, Writing, backup_name, timeout};
use super::in_place::{self, Asked};
use super::point;
use super::session::Session;
use super::source::{self, collection_name};
use super::verdict::{Standard, has_plan};
use crate::apply::{self, Outcome};
use crate::plan::{Decision, Failure, Next, Result};
use crate::restore::permanent::{Haste, Judged, Options, Restore, Restores};
use crate::restore::{Restoration, Source};
use crate::ui::{self, Item, Output, Tone};

/// Restore backups into collections that do not exist yet, or refill a lost shard
///
/// Use it when you need the data back. It never overwrites a collection, and the original and the SolrBackup may be
/// gone. It compares the point's checksums while Solr restores it. Run again, it does only what is missing.
#[derive(Debug, clap::Args)]
#[command(
    arg = timeout("6h", STOP_WAITING),
    group(clap::ArgGroup::new("which").required(true).args(["collections", "all"])),
    after_help = "Examples:\n  solrctl backup restore nightly -n search --collection books --into books_2 --alias shelf\n  \
    solrctl backup restore nightly -n search --collection books --shard shard2\n  \
    solrctl backup restore nightly -n search --all --suffix _old --before 2026-03-01T12:00:00Z\n  \
    solrctl backup restore nightly -n search --all --cloud example"
)]
pub struct Args {
    /// The SolrBackup; with --cloud, the name that it had
    #[arg(value_parser = backup_name)]
    name: String,
    #[command(flatten)]
    source: source::Args,
    /// Every collection that the repository holds of this backup, deleted ones too
    #[arg(long, conflicts_with_all = ["into", "alias", "point"])]
    all: bool,
    /// Fill this shard of the collection itself, which has no copy left. The other shards keep all they have
    #[arg(long, value_name = "SHARD", value_parser = collection_name)]
    #[arg(conflicts_with_all = ["all", "into", "suffix", "alias", "max_shards_per_node", "properties"])]
    shard: Option<String>,
    /// The collection to make [default: the one's own name, and the suffix]
    #[arg(long, value_name = "NEW", value_parser = collection_name, conflicts_with = "suffix")]
    into: Option<String>,
    /// Added to each collection's own name
    #[arg(long, value_name = "SUFFIX", value_parser = suffix)]
    suffix: Option<String>,
    #[command(flatten)]
    point: point::Args,
    /// Point this alias at the new collection once that has passed its checks
    #[arg(long, value_name = "ALIAS", value_parser = collection_name)]
    alias: Option<String>,
    /// Once the new collection has passed, put it in the original's place in every alias that is not routed
    #[arg(long, requires = "into")]
    move_aliases: bool,
    /// For Solr 8 on fewer nodes than the backup was made on; -1 for no limit. It stays on the collection
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max_shards_per_node: Option<i32>,
    #[command(flatten)]
    properties: source::Properties,
    #[command(flatten)]
    writing: Writing,
}

fn suffix(typed: &str) -> Result<String, String> {
    collection_name(&format!("a{typed}")).map(|_| typed.to_owned())
}

pub async fn run(args: &Args, mut session: Session) -> Result<Output> {
    if let Args { shard: Some(shard), name, source, point, writing, .. } = args {
        return Box::pin(in_place::run(Asked { name, source, point, writing, shard: Some(shard) }, session)).await;
    }
    if args.source.collections.len() > 1 && (args.into.is_some() || args.alias.is_some() || args.point.point.is_some())
    {
        return Err(Failure::usage("--into, --alias and --point are for one collection", "use --suffix and --before"));
    }
    let names = std::slice::from_ref(&args.name);
    let settings = session.begin_writing(names, &args.writing, true)?;
    let limit = args.max_shards_per_node.map(|most| ("maxShardsPerNode".to_owned(), most.to_string()));
    let given: Vec<(String, String)> = limit.into_iter().chain(args.properties.parameters()?).collect();
    let source = Rc::new(args.source.examined(&session, &args.name, args.all).await?);

    let choice = args.point.choice(session.now());
    let first_look = async |collection: String| {
        let options = Options {
            into: args.into.clone().unwrap_or(format!("{collection}{}", args.suffix.as_deref().unwrap_or_default())),
            collection,
            choice,
            is_one_of_all: args.all,
            alias: args.alias.clone(),
            moves_aliases: args.move_aliases,
            are_points_kept: false,
            given: given.clone(),
            rules: session.rules.clone(),
        };
        let observed = session.observe_restore(source.clone(), &options.first_intent(&source)).await?;
        Ok::<_, Failure>(Restore::new(observed, options))
    };
    let first_looks =
        stream::iter(collections(args, &source, &session)?).map(first_look).buffered(Restores::FIRST_LOOKS_AT_A_TIME);
    let mut job = [Restores::new(first_looks.try_collect().await?, Haste::Gentle)];
    let outcome = session.run(apply::any(&mut job).collect(), settings).await.pop().unwrap_or_default();
    let (Decision { plan, .. }, each) = job[0].judge();
    let items = one_by_one(each, outcome);

    let mut page = ui::restores::restored(&items, settings.dry_run.then_some(&plan));
    if args.all {
        page.section(Tone::Plain, "This restores no aliases. backup recover does, from a saved layout.");
    }
    page.dry_run_footer(has_plan(&items, settings.dry_run));
    Ok(Output::new(page, Standard::Repair { dry_run: settings.dry_run }.judge(&items)).with(items))
}

fn collections(args: &Args, source: &Source, session: &Session) -> Result<Vec<String>> {
    if args.all {
        source.check_has_collections(&session.rules)?;
    }
    let names = if args.all { &source.collections } else { &args.source.collections };
    Ok(names.iter().sorted().dedup().cloned().collect())
}

/// What stopped the whole command is the error of each restore that had not ended.
fn one_by_one(each: Vec<Judged>, Outcome { applied, failure }: Outcome) -> Vec<Item<Restoration>> {
    let item = |(index, Judged { decision, report }): (usize, Judged)| {
        let Decision { findings, plan, next, .. } = decision;
        let error = match next {
            Next::Stop(own) => Some(own),
            Next::Done | Next::Blocked => None,
            _ => failure.clone(),
        };
        Item { report, findings, plan, applied: applied.describe(index), error }
    };
    each.into_iter().enumerate().map(item).collect()
}
