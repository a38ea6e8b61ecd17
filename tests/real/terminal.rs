//! The prompt in a pseudo-terminal, and solrctl as a kubectl plugin.

use lab::real::Running;
use lab::site::COLLECTIONS;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::*;

/// Types `keys` at the prompt. Gives the exit code and all that was shown.
async fn answer(rig: &Rig, keys: &str, before_typing: impl Future<Output = ()>) -> (Option<i32>, String) {
    let (mut terminal, device) = pty_process::open().unwrap();
    terminal.resize(pty_process::Size::new(40, 80)).unwrap();
    let command = pty_process::Command::new(env!("CARGO_BIN_EXE_solrctl")).args(["backup", "reconcile"]).env_clear();
    let mut child =
        command.env("KUBECONFIG", rig.kubeconfig()).env("TERM", "xterm").kill_on_drop(true).spawn(device).unwrap();
    let mut shown = Vec::new();
    while !String::from_utf8_lossy(&shown).contains("Apply this in context lab? [y/N] ") {
        assert!(
            terminal.read_buf(&mut shown).await.is_ok_and(|length| length > 0),
            "{}",
            String::from_utf8_lossy(&shown)
        );
    }
    before_typing.await;
    terminal.write_all(keys.as_bytes()).await.unwrap();
    // The read ends with an error when the other side closes.
    let _ = terminal.read_to_end(&mut shown).await;
    (child.wait().await.unwrap().code(), String::from_utf8_lossy(&shown).into_owned())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn yes_no_and_ctrl_c_at_the_prompt() {
    let rig = stuck(Scenario::LostWrite).await;
    for (keys, code) in [("n\r", 4), ("\r", 4), ("\u{4}", 4), ("\u{3}", 130)] {
        assert_eq!(answer(&rig, keys, async {}).await.0, Some(code), "{keys:?}");
        assert_no_writes(&rig);
    }
    let (code, shown) = answer(&rig, "y\r", async {}).await;
    assert_eq!(
        (code, shown.contains("\u{1b}[32m"), shown.contains(" 0/1s, waiting for")),
        (Some(0), true, true),
        "{shown}"
    );
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE; 3]);
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn what_was_mended_while_the_prompt_waited_is_left_alone() {
    let rig = stuck(Scenario::Leftovers).await;
    let someone_else = async {
        for collection in COLLECTIONS {
            rig.purge(collection).await.unwrap();
        }
    };
    assert_eq!(answer(&rig, "yes\r", someone_else).await.0, Some(0));
    assert_no_writes(&rig);
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn as_a_kubectl_plugin_it_says_kubectl_solr() -> Test {
    let rig = stuck(Scenario::LostWrite).await;
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_solrctl"), rig.dir.join("kubectl-solr"))?;
    let kubectl = async |args: &[&str]| {
        let mut command = tokio::process::Command::new(&rig.servers.kubectl);
        command.args(args).env_clear().env("PATH", &rig.dir).env("KUBECONFIG", rig.kubeconfig()).env("HOME", &rig.dir);
        command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped());
        Running::start(command).finish().await
    };
    kubectl(&["solr", "status"])
        .await
        .exits(3)
        .says(&format!("kubectl solr backup reconcile {} -n {} --context lab", rig.backup, rig.namespace));
    kubectl(&["solr", "lock", "show", "--help"])
        .await
        .exits(0)
        .says("Usage: kubectl solr lock show")
        .says("kubectl solr lock show -A");
    Ok(())
}
