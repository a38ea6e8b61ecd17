//! From arguments to a result. The commands only wire the other modules together.

mod args;
mod backup;
mod session;

pub use args::{Cli, Global};
pub use session::World;

use std::rc::Rc;

use crate::apply::Interrupt;
use crate::plan::Failure;
use crate::seams::Console;
use crate::ui::Output;
use args::Command;
use session::Session;

/// `world` is awaited only once the arguments are known to make sense.
pub async fn run(
    cli: &Cli,
    world: impl Future<Output = Result<World, Failure>>,
    console: Rc<dyn Console>,
    interrupt: Interrupt,
) -> Output {
    let command = async {
        let session = Session::open(&cli.global, world, console, interrupt.clone()).await?;
        let context = session.context().to_owned();
        let mut output = match &cli.command {
            Command::Backup(command) => backup::run(command, session).await?,
        };
        output.fields.shift_insert(0, "context".to_owned(), context.into());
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
