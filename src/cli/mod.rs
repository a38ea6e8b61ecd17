//! From arguments to a result. The commands only wire the other modules together.

mod args;
mod backup;
mod files;
mod flags;
mod lock;
mod pod;
mod repair;
mod replica;
mod restore;
mod session;
mod snapshot;
mod status;
mod verdict;

pub use args::{Cli, EXIT_CODES};
pub use flags::Global;
pub use session::World;

use std::rc::Rc;

use crate::apply::{Job, Outcome};
use crate::plan::{Exit, Failure};
use crate::seams::Console;
use crate::stop::Stop;
use crate::ui::{Format, Item, Output};
use args::{Command, OnCluster};
use session::{Call, Session};

/// `world` is awaited only once the arguments are known to make sense.
pub async fn run(
    cli: &Cli,
    world: impl Future<Output = Result<World, Failure>>,
    console: Rc<dyn Console>,
    stop: &Stop,
) -> Output {
    stop.set_deadline(cli.timeout.map(|timeout| tokio::time::Instant::now() + timeout));
    let command = async {
        if cli.global.output == Format::Prometheus && !matches!(cli.command, Command::OnCluster(OnCluster::Status(_))) {
            return Err(Failure::usage("only status has -o prometheus", "use -o json"));
        }
        let command = match &cli.command {
            Command::Completions { shell } => return Ok(Output::verbatim(completions(*shell), Exit::Fine)),
            Command::OnCluster(command) => command,
        };
        let spans_namespaces = matches!(command, OnCluster::Pod(pod) if pod.spans_namespaces());
        let call = Call { global: &cli.global, program: cli.program, timeout: cli.timeout, spans_namespaces };
        let session = Session::open(&call, world, console, stop).await?;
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
        output.document.context = Some(context);
        Ok(output)
    };
    // The command goes first: a repair notices the stop itself, and reports how far it got.
    let result = tokio::select! {
        biased;
        result = command => result,
        () = stop.due() => Err(stop.failure()),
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
