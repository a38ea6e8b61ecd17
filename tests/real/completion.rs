//! Tab, as bash and as kubectl press it.

use std::path::Path;

use lab::real::{Rig, Running};
use lab::scenario::one_off;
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
        let (mut bash, mut kubectl) = (Command::new("bash"), Command::new(&link));
        bash.args(["-c", press, "bash", "solrctl"]).args(line.split(' '));
        kubectl.args(line.split(' '));
        let has = |offered: String| offered == expected || (!expected.is_empty() && offered.starts_with(expected));
        assert!(has(offered(&rig, bash).await), "bash: {line}");
        assert!(has(offered(&rig, kubectl).await.rsplit_once(':').unwrap().0.trim().to_owned()), "kubectl: {line}");
    }
}
