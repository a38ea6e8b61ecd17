//! What cannot be found or reached gets one clear message and its exit code.

use lab::real::proxy::{Fault, Proxy};
use lab::site::Site;
use serde_json::json;

use crate::*;

#[track_caller]
fn fails_once(result: Finished, message: &str) -> Finished {
    let result = result.exits(1).says(message);
    assert_eq!(
        result.stderr.matches("error: ").count() + result.stdout.matches("critical: ").count(),
        1,
        "{}",
        result.all()
    );
    result
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_wrong_namespace_or_name_suggests_the_near_one() {
    let rig = stuck(Scenario::Unstarted).await;
    let (namespace, name) = (format!("{}x", rig.namespace), format!("{}x", rig.backup));
    fails_once(rig.solrctl(&["backup", "list", "-n", &namespace]).await, "has no namespace")
        .says(&format!("did you mean {}?", rig.namespace));
    fails_once(rig.solrctl(&["backup", "reconcile", &name, "-y"]).await, "there is no SolrBackup")
        .says(&format!("did you mean {}?", rig.backup));
    fails_once(
        rig.solrctl(&["backup", "show", &rig.backup, "-n", "default"]).await,
        "in namespace default of context lab",
    );
    rig.solrctl(&["backup", "list", "-n", "default"]).await.exits(0).says("No SolrBackups in namespace default");
    rig.solrctl(&["backup", "list", "-l", "a=b"]).await.exits(0).says("No SolrBackups with a=b");
    rig.solrctl(&["backup", "list", "-l", "a b c"]).await.exits(2).says("check the --selector");
    rig.solrctl(&["backup", "reconcile", "-A", &rig.backup]).await.exits(2).says("give its namespace with -n");
    assert_no_writes(&rig);
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn crds_not_installed() -> Test {
    let rig = rig().await;
    // Other tests need the CRDs, so this gives what the API server gives for a group that it does not know.
    assert_eq!(rig.request(http::Method::GET, "/apis/nope.apache.org/v1beta1/solrbackups", None).await?.0, 404);
    rig.kube_proxy.inject(
        Proxy::ALWAYS,
        |seen| seen.path.starts_with("/apis/solr."),
        Fault::Answer(404, vec![], "404 page not found".into()),
    );
    fails_once(rig.solrctl(&["backup", "list"]).await, "has no SolrBackup resource")
        .says("install the Solr Operator's CRDs");
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn forbidden_and_unauthenticated() -> Test {
    let rig = rig().await;
    fails_once(
        rig.solrctl(&["backup", "list", "--as", "nobody"]).await,
        &format!("you may not list solrbackups in namespace {}", rig.namespace),
    );
    rig.use_kubeconfig(&rig.servers.kubeconfig(&rig.servers.api_url(), &rig.namespace, "expired"))?;
    fails_once(rig.solrctl(&["backup", "list"]).await, "does not accept your credentials");
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn no_ready_pod() -> Test {
    let rig = stuck(Scenario::Unstarted).await;
    rig.patch(&rig.pod_path(0, "/status"), json!({"status": {"phase": "Pending", "conditions": null}})).await?;
    fails_once(reconcile(&rig, &[]).await, "has no ready pod to reach Solr by: example-solrcloud-0 is Pending");
    rig.delete(&rig.pod_path(0, "")).await?;
    fails_once(rig.solrctl(&["backup", "show", &rig.backup, CURRENT_OPERATOR]).await, "it has no pods")
        .says("books no entry ?");
    assert_no_writes(&rig);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn solr_down_hanging_or_answering_html() {
    let rig = stuck(Scenario::Unstarted).await;
    let page = "<html><title>Sign in</title></html>".to_owned();
    for (fault, message) in [
        (Fault::Hang, "no answer within 4s"),
        (Fault::Answer(200, vec![], page.clone()), "answered LIST with an HTML page titled \"Sign in\" (HTTP 200)"),
        (Fault::Answer(503, vec![], page), "(HTTP 503)"),
        (Fault::Answer(200, vec![], " ".repeat(65 << 20)), "larger than 64 MiB"),
    ] {
        let timeout = if matches!(fault, Fault::Hang) { "4s" } else { "1m" };
        rig.solr_proxy.inject(Proxy::ALWAYS, |_| true, fault);
        fails_once(reconcile(&rig, &["--request-timeout", timeout]).await, message);
        rig.solr_proxy.heal();
    }
    rig.node.kill(&Site::pod_name(0));
    fails_once(reconcile(&rig, &[]).await, "nothing listens on that port");
    fails_once(reconcile(&rig, &["--solr-url", "127.0.0.1:1"]).await, "Connection refused");
    let listed = rig.solrctl(&["backup", "list", "-o", "json"]).await.exits(1).json();
    assert_eq!(
        (&listed["backups"][0]["state"], codes(&listed["backups"][0])),
        (&"unknown".into(), vec!["solr-unreachable"])
    );
    assert_no_writes(&rig);
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn odd_names_stay_text() -> Test {
    let rig = rig().await;
    let names = ["a b&async=x", "it's \"größe\"", "\u{1b}[2J\u{9b}31m\u{202e}\nx"];
    rig.add_backup(json!({"collections": names, "location": "$(x) y"})).await?;
    for format in ["table", "json", "yaml"] {
        let result = rig.solrctl(&["backup", "show", &rig.backup, "-vv", "-o", format]).await.exits(0);
        assert!(!result.all().contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{format}: {:?}", result.all());
    }
    let asked: Vec<String> = rig.requests().iter().filter_map(|seen| seen.param("requestid")).collect();
    assert!(names.iter().all(|name| asked.contains(&rig.id(name))));
    let result = reconcile(&rig, &["-o", "json"]).await.exits(3);
    assert_eq!(result.json()["backups"][0]["collections"][2]["name"], names[2]);
    assert!(!result.all().contains('\u{1b}'));
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_closed_pipe_is_no_panic() {
    let rig = stuck(Scenario::Unstarted).await;
    let mut running = rig.spawn(&["backup", "list"]);
    drop(running.0.stdout.take());
    assert!(!running.finish().await.exits(0).stderr.contains("panicked"));
}
