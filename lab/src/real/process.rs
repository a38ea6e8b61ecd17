//! Processes and directories that go away when the lab does, even if it is killed.
//!
//! Each has a small shell beside it that reads a pipe from this process, and cleans up when the pipe closes.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, bail};
use tokio::time::{Instant, sleep};

const START_TIMEOUT: Duration = Duration::from_secs(240);

struct Watcher(Child);

impl Watcher {
    fn command(script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, "lab"]).stdin(Stdio::piped()).process_group(0);
        shell
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // This closes the pipe first.
        let _ = self.0.wait();
    }
}

pub struct Daemon {
    watcher: Watcher,
    log: PathBuf,
}

impl Daemon {
    pub fn start(program: &Path, args: &[String], env: &[(&str, impl AsRef<OsStr>)], log: PathBuf) -> Result<Daemon> {
        let file = File::create(&log)?;
        // `kill 0` is this process group, which holds only the shell and the server.
        let mut command = Watcher::command(r#"("$@"; kill -9 0) </dev/null & read -r _; kill -9 0"#);
        command.arg(program).args(args).envs(env.iter().map(|(name, value)| (name, value)));
        Ok(Daemon { watcher: Watcher(command.stdout(file.try_clone()?).stderr(file).spawn()?), log })
    }

    pub async fn wait_until_ready(&mut self, is_ready: impl AsyncFn() -> bool) -> Result<()> {
        let started = Instant::now();
        while !is_ready().await {
            if self.watcher.0.try_wait()?.is_some() || started.elapsed() > START_TIMEOUT {
                let log = fs::read_to_string(&self.log)?;
                let lines: Vec<&str> = log.lines().collect();
                bail!(
                    "the server did not start. The end of {}:\n{}",
                    self.log.display(),
                    lines[lines.len().saturating_sub(25)..].join("\n")
                );
            }
            sleep(Duration::from_millis(200)).await;
        }
        Ok(())
    }
}

pub struct Scratch {
    path: PathBuf,
    _watcher: Watcher,
}

impl Scratch {
    pub fn new() -> Result<Scratch> {
        let path = tempfile::Builder::new().prefix("solrctl-lab.").tempdir()?.keep().canonicalize()?;
        // The second try is for a server that was still writing when the first began.
        let mut command = Watcher::command(r#"read -r _; rm -rf "$1" 2>/dev/null || { sleep 2; rm -rf "$1"; }"#);
        let watcher = Watcher(command.arg(&path).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        Ok(Scratch { path, _watcher: watcher })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// A free port for a server that binds it later. It is below the ephemeral range, where a client's outgoing
/// connection could take it meanwhile, and this process never gives it out twice.
pub fn free_port() -> Result<u16> {
    const RANGE: std::ops::Range<u16> = 10_000..30_000;
    static NEXT: Mutex<Option<u16>> = Mutex::new(None);
    let mut next = NEXT.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let first = next.unwrap_or(RANGE.start + (std::process::id() % 350 * 50) as u16);
    let Some(port) = (first..RANGE.end).find(|port| is_free(*port)) else {
        bail!("no free port from {first} to {}", RANGE.end);
    };
    *next = Some(port + 1);
    Ok(port)
}

pub fn is_free(port: u16) -> bool {
    TcpListener::bind(("127.0.0.1", port)).is_ok()
}
