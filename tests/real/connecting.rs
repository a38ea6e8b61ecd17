//! Routes to Solr, kubeconfigs as people have them, and least privilege.

use std::fs;

use lab::real::Running;
use lab::real::proxy::{Fault, Proxy, When};
use lab::site::{CLOUD, COLLECTIONS, Site, until};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use crate::*;

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn tunnels_are_reused_and_bounded() {
    let rig = stuck(Scenario::Unstarted).await;
    let mut command = rig.command(&["backup", "reconcile", "-y", "-v", "--solr-concurrency", "2"]);
    command.env("HTTP_PROXY", "http://127.0.0.1:1");
    Running::start(command)
        .finish()
        .await
        .exits(0)
        .says("http port-forward to pod example-solrcloud-0, port 8983, without credentials");
    assert!(rig.solr_proxy.take().len() > 20);
    assert!(rig.node.tunnels_opened() <= 2, "{}", rig.node.tunnels_opened());
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_pod_that_dies_in_mid_poll_is_left_for_another() -> Test {
    let rig = rig().await;
    let own = own_collection(&rig).await;
    rig.add_pod(1).await?;
    rig.add_backup(json!({"collections": [own]})).await?;
    rig.start_held(&own).await?;
    let running = rig.spawn(&["backup", "reconcile", "-y", "-v"]);
    until("the adoption", async || Ok(entry(&rig.status().await?, &own)["inProgress"].as_bool())).await?;
    let unanswered = rig.solr_proxy.pause(When::BeforeServer, |seen| seen.is("REQUESTSTATUS")).await;
    rig.node.kill(&Site::pod_name(0));
    rig.delete(&rig.pod_path(0, "")).await?;
    rig.release(&own).await?;
    running.finish().await.exits(0).says("moving to http port-forward to pod example-solrcloud-1");
    drop(unanswered);
    assert_eq!(ledger(&rig, &[&own]).await, [DONE]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn ready_pods_come_first_then_running_ones_on_the_clouds_own_port() -> Test {
    let rig = stuck(Scenario::Unstarted).await;
    rig.edit_cloud(json!({"solrAddressability": {"podPort": 9000}})).await?;
    rig.add_pod(1).await?;
    (0..2).for_each(|ordinal| rig.node.listen(&Site::pod_name(ordinal), 9000, rig.solr_port()));
    rig.set_condition(0, "Ready", false, "").await?;
    rig.solrctl(&["backup", "list", "-v"]).await.exits(0).says("pod example-solrcloud-1, port 9000");
    rig.solr_proxy.inject(1, |seen| seen.is("LIST"), Fault::Answer(404, vec![], "<html>".into()));
    rig.solrctl(&["backup", "list", "-v"])
        .await
        .exits(0)
        .says("HTTP 404; moving to http port-forward to pod example-solrcloud-0");
    rig.set_condition(1, "Ready", false, "").await?;
    rig.solrctl(&["backup", "list", "-v"]).await.exits(0).says("pod example-solrcloud-0, port 9000");
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn another_clouds_solr_is_not_repaired() -> Test {
    let rig = stuck(Scenario::Unstarted).await;
    let url = format!("127.0.0.1:{}/solr/", rig.solr_proxy.port);
    rig.solrctl(&["backup", "reconcile", "--dry-run", "--solr-url", &url]).await.exits(3);
    assert_eq!(rig.node.tunnels_opened(), 0);
    rig.patch(&rig.path("solrclouds", &format!("/{CLOUD}/status")), json!({"status": {"solrNodes": []}})).await?;
    reconcile(&rig, &["--solr-url", &url]).await.exits(4).says("another cloud's Solr").says("--force=solr-identity");
    let other = Site { backup: "other".into(), ..rig.site.clone() };
    other.add_backup(json!({"solrCloud": "second"})).await?;
    rig.solrctl(&["backup", "reconcile", "-y", "--force", "--solr-url", &url]).await.exits(4).says("several clouds");
    assert_no_writes(&rig);
    rig.solrctl(&["backup", "show", &rig.backup, "--solr-url", &url]).await.exits(1).says("wrong-solr");
    reconcile(&rig, &["--solr-url", &url, "--force=solr-identity"]).await.exits(0);
    assert_eq!(ledger(&rig, &COLLECTIONS).await, [DONE; 3]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn reads_are_retried_and_lists_paged() -> Test {
    let rig = rig().await;
    let add = async |number: usize| {
        let spec = json!({"solrCloud": "gone"});
        Site { backup: format!("many-{number}"), ..rig.site.clone() }.add_backup(spec).await
    };
    for batch in 0..11 {
        futures::future::try_join_all((0..47).map(|number| add(batch * 47 + number))).await?;
    }
    rig.add_backup(json!({"collections": ["books"]})).await?;
    let busy = |status| Fault::Answer(status, vec![("retry-after", "1".into())], String::new());
    rig.kube_proxy.inject(1, |seen| seen.param("continue").is_some(), busy(429));
    rig.solr_proxy.inject(1, |seen| seen.is("LIST"), busy(503));
    rig.solr_proxy.inject(1, |seen| seen.is("REQUESTSTATUS"), Fault::Drop);
    let queue_in_use = include_str!("../replies/9.10.1/requeststatus-queue-in-use.json").to_owned();
    rig.solr_proxy.inject(4, |seen| seen.is("REQUESTSTATUS"), Fault::Answer(500, vec![], queue_in_use));
    let listed = rig.solrctl(&["backup", "list", "-o", "json"]).await.exits(0).json();
    assert_eq!(list(&listed["backups"]).len(), 518);
    assert!(rig.kube_proxy.faults_are_spent() && rig.solr_proxy.faults_are_spent());

    // A wait that the deadline does not allow is not cut short: the request is given up.
    rig.requests();
    rig.kube_proxy.inject(
        Proxy::ALWAYS,
        |seen| seen.path.contains("solrclouds"),
        Fault::Answer(429, vec![("retry-after", "600".into())], String::new()),
    );
    rig.solrctl(&["backup", "list"]).await.exits(1).says("HTTP 429");
    assert_eq!(rig.requests().iter().filter(|seen| seen.path.contains("solrclouds")).count(), 1);
    Ok(())
}

/// An HTTP proxy that tunnels to the API server, whatever is asked for.
async fn connect_proxy(api_port: u16) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(async move {
                let (mut client, mut head) = (BufReader::new(client), String::new());
                while !head.ends_with("\r\n\r\n") && client.read_line(&mut head).await? > 0 {}
                client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
                tokio::io::copy_bidirectional(&mut client, &mut TcpStream::connect(("127.0.0.1", api_port)).await?)
                    .await
            });
        }
    });
    port
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn kubeconfigs_as_people_have_them() -> Test {
    let rig = stuck(Scenario::Unstarted).await;
    let (servers, name) = (&rig.servers, format!("solrbackup.solr.apache.org/{}", rig.backup));
    let plain = servers.kubeconfig(&servers.api_url(), &rig.namespace, &servers.token);
    let with = |pointer: &str, value: Value| {
        let mut config = plain.clone();
        *config.pointer_mut(pointer).unwrap() = value;
        config.to_string().into_bytes()
    };
    let credential = json!({"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": servers.token}});
    let exec = json!({"apiVersion": "client.authentication.k8s.io/v1", "command": "/bin/echo", "args": [credential.to_string()]});
    let client = servers.client_certificate()?;
    fs::write(rig.dir.join("me.crt"), client.certificate)?;
    fs::write(rig.dir.join("me.key"), client.key)?;
    let mut proxied = plain["clusters"][0]["cluster"].clone();
    proxied["server"] = "https://127.0.0.1:1".into();
    proxied["proxy-url"] = format!("http://127.0.0.1:{}", connect_proxy(servers.api_port).await).into();
    let windows = format!("\u{feff}{}", serde_saphyr::to_string(&plain)?.replace('\n', "\r\n"));
    for config in [
        with("/users/0/user", json!({"exec": exec})),
        with("/users/0/user", json!({"client-certificate": "me.crt", "client-key": "me.key"})),
        with("/clusters/0/cluster", proxied),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
    ] {
        fs::write(rig.kubeconfig(), config)?;
        rig.solrctl(&["backup", "show", &name, "--confirm-after", "0"])
            .await
            .exits(0)
            .says("books no entry no request");
    }

    fs::write(rig.dir.join("first"), json!({"current-context": "", "users": plain["users"]}).to_string())?;
    fs::write(rig.dir.join("second"), with("/users", json!([])))?;
    let mut command = rig.command(&["backup", "list", "--context", "lab"]);
    command.env("KUBECONFIG", std::env::join_paths(["missing", "first", "second"].map(|file| rig.dir.join(file)))?);
    Running::start(command).finish().await.exits(0).says(&format!("-n {} --context lab", rig.namespace));
    Ok(())
}

/// Makes the rig's kubeconfig that of a service account with exactly this role, in this namespace alone.
pub async fn become_holder_of(rig: &Rig, role: &str) -> Test {
    let kubectl = async |args: &[&str]| rig.servers.kubectl(&[&["-n", &rig.namespace], args].concat()).await;
    kubectl(&["apply", "--server-side", "-f", concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/roles.yaml")]).await?;
    kubectl(&["create", "serviceaccount", role]).await?;
    let account = format!("{}:{role}", rig.namespace);
    kubectl(&["create", "rolebinding", role, "--clusterrole", role, "--serviceaccount", &account]).await?;
    let can_read = ["auth", "can-i", "list", "pods", "--as", &format!("system:serviceaccount:{account}")];
    until("the binding", async || Ok(kubectl(&can_read).await.ok())).await?;
    let token = kubectl(&["create", "token", role]).await?;
    rig.use_kubeconfig(&rig.servers.kubeconfig(&rig.kube_proxy.url(), &rig.namespace, token.trim()))
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn the_two_roles_are_enough_within_one_namespace() -> Test {
    let rig = stuck(Scenario::OldRecords).await;
    let quick = ["--confirm-after", "0", "--driver", "self"];
    become_holder_of(&rig, "solrctl-read").await?;
    rig.solrctl(&["backup", "show", &rig.backup, "--confirm-after", "0"])
        .await
        .exits(0)
        .says("Operator: unknown, taken to be running (forbidden");
    reconcile(&rig, &quick).await.exits(1).says("you may not patch solrbackups/status");
    assert_eq!(changes(&rig), [""; 0]);

    become_holder_of(&rig, "solrctl-repair").await?;
    let result = reconcile(&rig, &quick).await.exits(0);
    assert!(!result.stderr.contains("warning"), "{}", result.stderr);
    assert_eq!(ledger(&rig, &COLLECTIONS).await, ["succeeded notfound 2"; 3]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the real servers: cargo lab test"]
async fn a_hidden_operator_version_refuses_only_where_it_matters() -> Test {
    let rig = stuck(Scenario::Unstarted).await;
    rig.delete(&rig.pod_path(0, "")).await?;
    become_holder_of(&rig, "solrctl-repair").await?;
    let url = rig.solr_proxy.url();
    let flags = ["--confirm-after", "0", "--driver", "self", "--solr-url", &url];
    reconcile(&rig, &flags).await.exits(4).says("--operator-version");
    reconcile(&rig, &[&flags[..], &["--operator-version", "v0.9.1"]].concat()).await.exits(0);
    Ok(())
}
