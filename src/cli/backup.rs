//! `solrctl backup ...`

use std::time::Duration;

use clap::Subcommand;

use super::args::{Writing, duration, object_name};
use super::session::Session;
use crate::apply::{self, BackupJob, Outcome, Settings};
use crate::backup::{Depth, Driver, Goal, Options, Report};
use crate::observe::BackupSurvey;
use crate::plan::{Code, Exit, Failure, Finding, exit_for};
use crate::ui::{self, Item, Output, Page, Tone};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List each collection's status beside Solr's own state
    ///
    /// Use it to find out whether any backup is stuck. It reads a repository only for a run that is still open.
    #[command(
        visible_alias = "ls",
        after_help = "Examples:\n  solrctl backup list -n search\n  solrctl backup list -A -o json"
    )]
    List,
    /// Explain one SolrBackup: status, Solr's state, restore points and what to do
    ///
    /// Use it to learn why a backup is stuck, or to see that its last run really left its points.
    #[command(after_help = "Example:\n  solrctl backup show nightly -n search")]
    Show {
        #[arg(value_parser = name)]
        name: String,
    },
    /// Bring SolrBackups and Solr back into agreement, and see their runs to the end
    ///
    /// Use it when a backup is stuck. It adopts what this run has already made and takes a new backup only of the
    /// rest. It is safe beside a live operator, safe to interrupt, and writes nothing when nothing is wrong.
    #[command(after_help = "Examples:\n  solrctl backup reconcile nightly -n search --dry-run\n  \
        solrctl backup reconcile nightly -n search\n  solrctl backup reconcile -n search --yes --timeout 2h")]
    Reconcile {
        /// [default: all in the namespace]
        #[arg(value_name = "NAME", value_parser = name)]
        names: Vec<String>,
        #[command(flatten)]
        writing: Writing,
        /// Stop waiting after this long; 0 for never. Solr's work goes on
        #[arg(long, value_name = "DURATION", default_value = "1h", value_parser = duration)]
        timeout: Duration,
        /// Make the moves that can be made now, and do not wait for Solr or the operator
        #[arg(long)]
        no_wait: bool,
        /// Take failed and omitted collections again
        #[arg(long)]
        retry_failed: bool,
        /// Who submits, polls and records
        #[arg(long, value_enum, default_value_t)]
        driver: Driver,
    },
    /// Close a run that cannot succeed as failed, so that the schedule resumes
    ///
    /// Use it when reconcile names a cause that you cannot remove now. Collections that this run provably backed up
    /// stay successful. It starts no backup and deletes no data.
    #[command(after_help = "Example:\n  solrctl backup abort nightly -n search --dry-run")]
    Abort {
        #[arg(value_parser = name)]
        name: String,
        #[command(flatten)]
        writing: Writing,
        /// Give up after this long; 0 for never
        #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = duration)]
        timeout: Duration,
    },
}

fn name(typed: &str) -> Result<String, String> {
    object_name(typed, &["solrbackup"])
}

pub async fn run(command: &Command, mut session: Session) -> Result<Output, Failure> {
    let all_namespaces = session.observer.scope.namespace.is_none();
    match command {
        Command::List => read(&session, &[], Depth::Open, |items| ui::backups::list(items, all_namespaces)).await,
        Command::Show { name } => {
            let page = |items: &[Item<Report>]| ui::backups::show(items, session.observer.clock.now());
            read(&session, std::slice::from_ref(name), Depth::Everything, page).await
        }
        Command::Reconcile { names, writing, timeout, no_wait, retry_failed, driver } => {
            session.check_one_namespace(names)?;
            let settings = session.begin_writing(writing, *timeout, !no_wait);
            let options = Options {
                rules: session.rules.clone(),
                goal: Goal::Reconcile,
                driver: *driver,
                retry_failed: *retry_failed,
            };
            // With --no-wait, a run that is left open on purpose is no problem.
            write(&session, names, &options, writing, settings, no_wait.then_some(Code::OperatorInactive)).await
        }
        Command::Abort { name, writing, timeout } => {
            let names = std::slice::from_ref(name);
            session.check_one_namespace(names)?;
            let settings = session.begin_writing(writing, *timeout, true);
            let options = Options { rules: session.rules.clone(), goal: Goal::Abort, ..Options::default() };
            write(&session, names, &options, writing, settings, None).await
        }
    }
}

async fn read(
    session: &Session,
    names: &[String],
    depth: Depth,
    page: impl Fn(&[Item<Report>]) -> Page,
) -> Result<Output, Failure> {
    let options = Options { rules: session.rules.clone(), ..Options::default() };
    let BackupSurvey { looks, unreadable } = session.observer.survey_backups(names, depth, &options, None).await?;
    let items: Vec<Item<Report>> =
        looks.into_iter().map(|look| item(&BackupJob::new(look, &options), Outcome::default())).collect();
    let is_blind = items.iter().any(|item| exit_for(&item.findings) == Exit::Error);
    Ok(output(session, &items, page(&items), if is_blind { Exit::Error } else { Exit::Fine }, unreadable))
}

async fn write(
    session: &Session,
    names: &[String],
    options: &Options,
    writing: &Writing,
    settings: Settings,
    expected: Option<Code>,
) -> Result<Output, Failure> {
    let observer = &session.observer;
    let BackupSurvey { looks, unreadable } =
        observer.survey_backups(names, Depth::Everything, options, Some(settings.deadline)).await?;
    let mut jobs: Vec<BackupJob> = looks.into_iter().map(|look| BackupJob::new(look, options)).collect();
    let outcomes = match writing.dry_run {
        true => jobs.iter().map(apply::foresee).collect(),
        false => apply::run(observer, &mut jobs, settings, &session.interrupt).await,
    };
    let items: Vec<Item<Report>> = jobs.iter().zip(outcomes).map(|(job, outcome)| item(job, outcome)).collect();
    let verdict = |item: &Item<Report>| {
        let counts = |finding: &&Finding| match options.goal {
            Goal::Reconcile => writing.dry_run || Some(finding.code) != expected,
            // It was asked to close the run, whatever is wrong with it.
            Goal::Abort => false,
        };
        let has_plan = writing.dry_run && !item.plan.is_empty();
        Exit::worst(
            item.findings.iter().filter(counts).map(Finding::exit).chain(has_plan.then_some(Exit::ProblemRemains)),
        )
    };
    let mut page = ui::backups::repaired(&items, writing.dry_run);
    if writing.dry_run && items.iter().any(|item| !item.plan.is_empty()) {
        page.dry_run_footer();
    }
    Ok(output(session, &items, page, Exit::worst(items.iter().map(verdict)), unreadable))
}

fn item(job: &BackupJob<'_>, outcome: Outcome) -> Item<Report> {
    let (decision, report) = job.judge();
    Item { report, findings: decision.findings, plan: decision.plan, applied: outcome.applied, error: outcome.failure }
}

fn output(
    session: &Session,
    items: &[Item<Report>],
    mut page: Page,
    verdict: Exit,
    unreadable: Vec<Failure>,
) -> Output {
    if items.is_empty() {
        page = Page::default();
        page.line(Tone::Plain, &session.nothing_found("SolrBackups"));
    }
    let mut output = Output::new("backups", items, page, verdict);
    output.errors.extend(unreadable);
    output
}
