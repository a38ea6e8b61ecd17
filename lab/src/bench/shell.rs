//! The baselines that need only kubectl, curl and jq.

use anyhow::{Result, ensure};
use tokio::process::Command;

use crate::real::Rig;
use crate::site::STATEFULSET;

async fn output(rig: &Rig, mut command: Command) -> Result<String> {
    let tools = rig.servers.kubectl.parent().into_iter().map(Into::into);
    let path = std::env::join_paths(tools.chain(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())))?;
    let output = command
        .env_clear()
        .env("PATH", path)
        .env("KUBECONFIG", rig.kubeconfig())
        .env("HOME", &rig.dir)
        .output()
        .await?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

pub async fn scan(rig: &Rig, solr_port: u16, how: &str, which: &str, expected: usize) -> Result<()> {
    let mut bash = Command::new("bash");
    bash.args(["-c", include_str!("by-hand.sh"), "by-hand", how, &solr_port.to_string(), which]);
    let found = output(rig, bash).await?;
    ensure!(found.lines().count() == expected, "{found}");
    Ok(())
}

pub async fn get_statefulset(rig: &Rig) -> Result<()> {
    let mut kubectl = Command::new(&rig.servers.kubectl);
    kubectl.args(["get", "statefulset", STATEFULSET]);
    output(rig, kubectl).await.map(drop)
}
