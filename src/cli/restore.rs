//! `solrctl backup verify` and `solrctl backup restore`

use std::time::Duration;

use jiff::SignedDuration;

use super::flags::{Writing, backup_name, duration};
use super::session::Session;
use super::verdict::{Standard, has_plan};
use crate::apply::{BackupJob, RestoreJob, Settings, TrialJob};
use crate::backup::{self, Depth, Goal};
use crate::facts::Scratch;
use crate::observe::{Pick, Survey};
use crate::plan::{Code, Exit, Failure, Plan, Rules, Severity};
use crate::restore::{self, Aim, Verification, keep, trial};
use crate::seams::Level;
use crate::ui::{self, Item, Output};

/// List the restore points in the repository, or prove them by a trial restore
///
/// Use it from CI or a CronJob, so that a bad backup is not found on the day of a restore. A listed point can still
/// restore empty: only --restore proves one. That puts each newest point into a scratch collection, one at a time,
/// counts its documents and deletes it.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  solrctl backup verify -A --max-age 26h\n  \
    solrctl backup verify nightly -n search --restore --dry-run")]
pub struct VerifyArgs {
    /// [default: all in the namespace]
    #[arg(value_name = "NAME", value_parser = backup_name)]
    names: Vec<String>,
    /// Fail if a collection's newest point began longer ago than this, such as 26h or 8d
    #[arg(long, value_name = "DURATION", value_parser = age)]
    max_age: Option<Duration>,
    /// Restore each newest point into a scratch collection, and count it
    #[arg(long)]
    restore: bool,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    pub push: super::push::Args,
    /// Stop the trial after this long; 0 for never. The next one cleans up
    #[arg(long, value_name = "DURATION", default_value = "6h", value_parser = duration)]
    timeout: Duration,
}

/// Restore a collection's backup into a collection that does not exist yet
///
/// Use it when you need the data back. It never overwrites a collection, and the original may be gone. After an
/// interruption, run it again: it picks the same request up.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  solrctl backup restore nightly -n search --collection books --into books_2\n  \
    solrctl backup restore nightly -n search --collection books --into books_old --point 3")]
pub struct RestoreArgs {
    #[arg(value_parser = backup_name)]
    name: String,
    /// The collection that was backed up
    #[arg(long, value_name = "NAME", value_parser = collection_name)]
    collection: String,
    /// The collection to make
    #[arg(long, value_name = "NEW", value_parser = collection_name)]
    into: String,
    /// The point, as backup verify numbers it [default: the newest]
    #[arg(long, value_name = "N")]
    point: Option<u32>,
    #[command(flatten)]
    writing: Writing,
    /// Stop waiting after this long; 0 for never. Solr's work goes on
    #[arg(long, value_name = "DURATION", default_value = "6h", value_parser = duration)]
    timeout: Duration,
}

/// Nobody means seconds by a bare number here.
fn age(typed: &str) -> Result<Duration, String> {
    match typed.parse::<u64>() {
        Ok(number) => Err(format!("add a unit, as in {number}h or {number}d")),
        Err(_) => duration(typed),
    }
}

fn collection_name(typed: &str) -> Result<String, String> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-');
    if typed.is_empty() || typed.starts_with('-') || !typed.chars().all(is_allowed) {
        Err("a collection's name has only letters, digits, dots, underscores and dashes".to_owned())
    } else if typed.starts_with(Scratch::PREFIX) {
        Err("that name is kept for trial restores".to_owned())
    } else {
        Ok(typed.to_owned())
    }
}

fn exit<Report>(items: &[Item<Report>], dry_run: bool) -> Exit {
    Standard::Repair { dry_run }.judge(items).max(if items.is_empty() { Exit::ProblemRemains } else { Exit::Fine })
}

pub async fn verify(args: &VerifyArgs, mut session: Session) -> Result<Output, Failure> {
    let max_age = args.max_age.and_then(|age| SignedDuration::try_from(age).ok());
    let settings = args.restore.then(|| session.begin_writing(&args.writing, true)).transpose()?;
    if !args.restore && (args.writing.dry_run || args.writing.yes || !args.writing.forced().is_empty()) {
        session
            .console
            .say(Level::Warning, "--dry-run, --yes and --force do nothing without --restore: this only lists");
    }
    settings.map(|_| session.check_one_namespace(&args.names)).transpose()?;
    let Survey { looks, unreadable, .. } = session.glance_at_backups(&args.names).await?;
    let listed = |look: &backup::Look| {
        let (findings, report) = restore::verify(look, max_age, &session.rules);
        Item { report, findings, plan: Plan::default(), applied: Vec::new(), error: None }
    };
    let (items, freed) = match settings {
        Some(settings) => try_out(&session, looks, max_age, settings).await?,
        None => (looks.iter().map(listed).collect(), Vec::new()),
    };

    let dry_run = settings.is_some_and(|settings| settings.dry_run);
    let mut page = match items.is_empty() {
        true => session.nothing_found("SolrBackups"),
        false => ui::restores::verified(&items, session.now(), dry_run),
    };
    page.dry_run_footer(has_plan(&items, dry_run));
    page.append(&ui::backups::repaired(&freed, dry_run));
    let still_wedged =
        Standard::Repair { dry_run: false }.judge_by(&freed, |_, finding| finding.code == Code::OrphanEntry);
    let verdict = still_wedged.max(exit(&items, dry_run));
    let output =
        Output::new(page, verdict).as_check(ui::metrics::of_verifications(&items, session.now()), Severity::Warning);
    let output = output.with_verifications(items).with_errors(unreadable);
    Ok(if freed.is_empty() { output } else { output.with_backups(freed) })
}

/// Also gives the SolrBackups that a scratch collection wedged all the same, after their repair.
async fn try_out(
    session: &Session,
    sources: Vec<backup::Look>,
    max_age: Option<SignedDuration>,
    settings: Settings,
) -> Result<(Vec<Item<Verification>>, Vec<Item<backup::Report>>), Failure> {
    let options = trial::Options { rules: session.rules.clone(), max_age };
    let looks = sources.into_iter().map(|source| session.look_for_restore(source, Aim::BEFORE_TRIAL));
    let looks = futures::future::join_all(looks).await;
    let mut jobs: Vec<TrialJob> = looks.into_iter().map(|look| TrialJob::new(look, &options)).collect();
    let mut items = session.carry_out(&mut jobs, settings).await;
    for (item, job) in items.iter_mut().zip(&jobs).filter(|(item, _)| item.error.is_some()) {
        item.findings.extend(job.left_behind());
    }

    let wedged: Vec<String> = jobs.iter().flat_map(|job| trial::wedged(&job.look)).collect();
    if wedged.is_empty() || items.iter().flat_map(|item| &item.error).any(|error| error.exit == Exit::Interrupted) {
        return Ok((items, Vec::new()));
    }
    let rules = Rules { only: [Code::OrphanEntry].into(), ..session.rules.clone() };
    let options = backup::Options { rules, goal: Goal::Repair, ..backup::Options::default() };
    let survey = session.survey_backups(Pick::Uids(&wedged), Depth::Open, Some(&options)).await?;
    let mut jobs: Vec<BackupJob> = survey.looks.into_iter().map(|look| BackupJob::new(look, &options)).collect();
    Ok((items, session.carry_out(&mut jobs, settings).await))
}

pub async fn restore(args: &RestoreArgs, mut session: Session) -> Result<Output, Failure> {
    let names = std::slice::from_ref(&args.name);
    session.check_one_namespace(names)?;
    let settings = session.begin_writing(&args.writing, true)?;
    let (collection, into) = (args.collection.clone(), args.into.clone());
    let options = keep::Options { rules: session.rules.clone(), collection, into, point: args.point.map(i64::from) };
    let source = session.glance_at_backups(names).await?.looks.pop();
    let source = source.ok_or_else(|| Failure::not_selected("SolrBackup", &args.name))?;
    let job = RestoreJob::new(session.look_for_restore(source, options.aim()).await, &options);
    let items = session.carry_out(&mut [job], settings).await;

    let mut page = ui::restores::restored(&items, settings.dry_run);
    page.dry_run_footer(has_plan(&items, settings.dry_run));
    Ok(Output::new(page, exit(&items, settings.dry_run)).with_restores(items))
}
