//! From arguments to a result. The commands only wire the other modules together.

mod args;
mod backup;
mod files;
mod lock;
mod pod;
mod repair;
mod replica;
mod restore;
mod session;
mod snapshot;
mod status;

pub use args::{Cli, EXIT_CODES, Global};
pub use session::World;

use std::rc::Rc;

use crate::apply::{Interrupt, Job, Outcome, Settings};
use crate::plan::{Code, Exit, Failure, Finding};
use crate::seams::Console;
use crate::ui::{Format, Item, Output};
use args::{Command, OnCluster};
use session::Session;

/// `world` is awaited only once the arguments are known to make sense.
pub async fn run(
    cli: &Cli,
    world: impl Future<Output = Result<World, Failure>>,
    console: Rc<dyn Console>,
    interrupt: Interrupt,
) -> Output {
    let command = async {
        if cli.global.output == Format::Prometheus && !matches!(cli.command, Command::OnCluster(OnCluster::Status(_))) {
            return Err(Failure::usage("only status has -o prometheus", "use -o json"));
        }
        let command = match &cli.command {
            Command::Completions { shell } => return Ok(Output::verbatim(completions(*shell), Exit::Fine)),
            Command::OnCluster(command) => command,
        };
        let session = Session::open(cli, world, console, interrupt.clone()).await?;
        let context = session.context.clone();
        let mut output = match command {
            OnCluster::Status(args) => status::run(args, &session, cli.global.output).await?,
            OnCluster::Repair(args) => repair::run(args, session).await?,
            OnCluster::Backup(command) => backup::run(command, session).await?,
            OnCluster::Lock(command) => lock::run(command, session).await?,
            OnCluster::Replica(command) => replica::run(command, session).await?,
            OnCluster::Pod(command) => pod::run(command, session).await?,
            OnCluster::Snapshot(args) => snapshot::run(args, &session).await?,
        };
        output.document.iter_mut().for_each(|document| document.context = Some(context.clone()));
        Ok(output)
    };
    // The command goes first: a repair notices the interrupt itself, and reports how far it got.
    let result = tokio::select! {
        biased;
        result = command => result,
        () = interrupt.clone() => Err(Failure::interrupted()),
    };
    result.unwrap_or_else(Output::from)
}

fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut <Cli as clap::CommandFactory>::command(), "solrctl", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

fn item<J: Job>(job: &J, outcome: Outcome) -> Item<J::Report> {
    let (decision, report) = job.judge();
    Item { report, findings: decision.findings, plan: decision.plan, applied: outcome.applied, error: outcome.failure }
}

/// A dry run with something to do, which is exit code 3.
fn has_plan<Report>(items: &[Item<Report>], dry_run: bool) -> bool {
    dry_run && items.iter().any(|item| !item.plan.is_empty())
}

/// The exit of a command that only shows: stuck is not its failure, but not seeing is.
fn blindness<Report>(items: &[Item<Report>]) -> Exit {
    if items.iter().any(|item| item.findings.iter().any(Finding::is_blind)) { Exit::Error } else { Exit::Fine }
}

/// The exit that an object's findings call for after a repair.
fn remaining<Report>(item: &Item<Report>, settings: Settings) -> Exit {
    // With --no-wait, a run that is left open on purpose is no problem.
    let is_left_open = !settings.waits && !settings.dry_run && !item.plan.is_empty();
    Exit::worst(
        item.findings.iter().filter(|it| !(is_left_open && it.code == Code::OperatorInactive)).map(Finding::exit),
    )
}
