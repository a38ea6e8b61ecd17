//! Runs the command, prints its result, and turns it into an exit code.

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::rc::Rc;

use clap::ColorChoice;
use futures::FutureExt;
use solrctl::cli::{self, Cli, World};
use solrctl::plan::{Exit, Failure};
use solrctl::ui::{Format, Output, Terminal};

fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    let cli = match Cli::from_words(&words) {
        Ok(cli) => cli,
        Err(error) => return wrong_usage(&error, &words),
    };
    match cli.global.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let output = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
        Ok(runtime) => {
            let console = Rc::new(Terminal::new(cli.global.level()));
            let output = runtime.block_on(async {
                cli::run(&cli, World::real(&cli.global), console, interrupt().boxed_local().shared()).await
            });
            // A name lookup that hangs must not keep the process alive.
            runtime.shutdown_background();
            output
        }
        Err(error) => Failure::error(format!("cannot start: {error}"), "check the limit on open files").into(),
    };
    let printed = print(&output.stdout(cli.global.output));
    let _ = anstream::stderr().write_all(output.stderr().as_bytes());
    ExitCode::from(output.exit().max(printed).code())
}

/// A reader that has seen enough and closed the pipe is no error. A full disk is.
fn print(text: &str) -> Exit {
    let mut stdout = anstream::stdout();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            let _ = writeln!(std::io::stderr(), "error: cannot write the result: {error}");
            Exit::Error
        }
        _ => Exit::Fine,
    }
}

/// Also `--help` and `--version`. A script that asked for a document gets one even now.
fn wrong_usage(error: &clap::Error, words: &[OsString]) -> ExitCode {
    let _ = error.print();
    if !error.use_stderr() {
        return ExitCode::SUCCESS;
    }
    let words: Vec<String> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let rendered = error.render().to_string();
    let message = rendered.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    let output = Output::from(Failure::usage(message, "see --help"));
    print(&output.stdout(Format::asked_for(&words)));
    ExitCode::from(output.exit().code())
}

/// Listens from the call on, not only from the first poll.
#[cfg(unix)]
fn interrupt() -> impl Future<Output = ()> {
    use tokio::signal::unix::{SignalKind, signal};
    let signals =
        signal(SignalKind::interrupt()).and_then(|interrupt| Ok((interrupt, signal(SignalKind::terminate())?)));
    async {
        match signals {
            Ok((mut interrupt, mut terminate)) => tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            },
            Err(_) => std::future::pending().await,
        }
    }
}

#[cfg(not(unix))]
async fn interrupt() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
