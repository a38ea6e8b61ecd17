//! Tab, as bash and as kubectl press it.

use std::path::Path;

use lab::real::{Rig, Running};
use lab::scenario::one_off;
use lab::site::until;
use tokio::process::Command;

use crate::*;

async fn offered(rig: &Rig, mut command: Command) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_solrctl")).parent().unwrap().display();
    command.env_clear().env("KUBECONFIG", rig.kubeconfig()).env("PATH", format!("{binaries}:/usr/bin:/bin"));
    command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped());
    let finished = Running::start(command).finish().await.exits(0);
    finished.stdout.lines().filter(|it| !it.starts_with('-')).collect::<Vec<_>>().join(" ")
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn names_come_from_the_cluster() {
    let rig = rig().await;
    rig.add_backup(one_off()).await.unwrap();
    let (backup, namespace) = (rig.backup.as_str(), rig.namespace.as_str());
    let link = rig.dir.join("kubectl_complete-solr");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_solrctl"), &link).unwrap();
    let press = r#"source <(solrctl completions bash); COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _clap_complete_solrctl solrctl "${COMP_WORDS[-1]}"; printf '%s\n' "${COMPREPLY[@]}""#;
    for (line, expected) in [
        ("backup sh", "show"),
        ("backup show ", backup),
        ("backup reconcile ", backup),
        ("lock clear ", "example"),
        ("status ex", "example"),
        ("pod check ", "example-solrcloud-0"),
        (&format!("backup restore {backup} --collection "), "books films maps"),
        ("replica repair example --collection film", "films"),
        (&format!("status -n {namespace}"), namespace),
        ("status --context ", "lab"),
        ("-n default backup show ", ""),
        ("backup show --kubeconfig /nowhere ", ""),
    ] {
        // A completion that takes too long offers nothing, as it may on a busy machine.
        let is_answer = |offered: &String| expected.is_empty() || !offered.is_empty();
        let in_bash = async || {
            let mut bash = Command::new("bash");
            bash.args(["-c", press, "bash", "solrctl"]).args(line.split(' '));
            Ok(Some(offered(&rig, bash).await).filter(is_answer))
        };
        let in_kubectl = async || {
            let mut kubectl = Command::new(&link);
            kubectl.args(line.split(' '));
            Ok(Some(offered(&rig, kubectl).await.rsplit_once(':').unwrap().0.trim().to_owned()).filter(is_answer))
        };
        let has = |offered: String| offered == expected || (!expected.is_empty() && offered.starts_with(expected));
        assert!(has(until(line, in_bash).await.unwrap()), "bash: {line}");
        assert!(has(until(line, in_kubectl).await.unwrap()), "kubectl: {line}");
    }
}
