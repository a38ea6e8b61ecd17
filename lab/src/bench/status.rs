//! `status` of a sound cloud: beside a bare client that sends the same requests to real nodes, and at two sizes.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::future::try_join_all;
use http_body_util::{BodyExt, Empty};
use solrctl::k8s::{ClusterChoice, connect, open_tunnel};
use solrctl::wire::{KubeRequest, KubeWire};

use super::floor::speak;
use super::stand_in::StandIn;
use super::usage::{self, Usage};
use super::{row, variant};
use crate::model::collections::Collection;
use crate::model::replicas::Replica;
use crate::model::solr::Solr;
use crate::real::solr::USER;
use crate::real::{Cloud, Lab, Rig, Shape};
use crate::site::Site;

/// Each has three replicas.
const COLLECTIONS_PER_POD: u32 = 20;

/// What one run of `status` sent, as its trace tells.
#[derive(Default)]
struct Requests {
    kubernetes: Vec<String>,
    /// By pod. What is asked of the whole cloud goes to the first.
    solr: BTreeMap<String, Vec<String>>,
}

pub async fn run(lab: &Lab, binary: &Path) -> Result<()> {
    beside_the_floor(lab, binary).await?;
    println!("\nstatus of a sound cloud with {} replicas on each pod, and the model for Solr", COLLECTIONS_PER_POD * 3);
    let mut small: Option<Duration> = None;
    for pods in [30, 300] {
        let Usage { processor, time, megabytes, .. } = cost_of_status(lab, binary, pods).await?;
        let ratio = processor.div_duration_f64(*small.get_or_insert(processor));
        println!(
            "  {pods:>3} pods: {processor:.0?} of processor time ({ratio:.1}x), {time:.0?} in all, {megabytes} MB"
        );
    }
    Ok(())
}

async fn beside_the_floor(lab: &Lab, binary: &Path) -> Result<()> {
    let cloud = Cloud::start(&lab.servers, binary, "sound", Shape::default()).await?;
    let rig = &cloud.rig;
    rig.add_operator_pod("v0.9.1").await?;
    for number in 0..4 {
        rig.add_replicated(&format!("c{number}"), &[(0, "NRT"), (1, "NRT"), (2, "NRT")]).await?;
    }
    let requests = Requests::in_trace(&rig.solrctl(&["status", "-vv"]).await.stderr)?;
    let spec = rig.get(&rig.path("solrclouds", "/example")).await?;
    let port = spec["spec"]["solrAddressability"]["podPort"].as_u64().context("the cloud has no port")?.try_into()?;
    let variants = [
        variant("the bare client", || requests.send(rig, port)),
        variant("solrctl", || async { super::solrctl(rig, &["status"], 0).await.map(drop) }),
    ];
    let (kubernetes, solr) = (requests.kubernetes.len(), requests.solr.values().flatten().count());
    let title = format!("status of 3 sound pods by port-forward: {kubernetes} requests to Kubernetes, {solr} to Solr");
    row(&title, 31, async || Ok(()), &variants).await?;
    rig.delete(&rig.path("pods", "/solr-operator")).await.map(drop)
}

impl Requests {
    fn in_trace(trace: &str) -> Result<Requests> {
        let mut requests = Requests::default();
        let path_in = |rest: &str| rest.split(' ').next().unwrap_or_default().trim_end_matches(':').to_owned();
        for line in trace.lines() {
            if let Some((_, rest)) = line.split_once("kubernetes: GET ") {
                requests.kubernetes.push(path_in(rest));
            } else if let Some((_, rest)) = line.split_once("solr: GET ") {
                let named = rest.split_once(" to pod ").and_then(|(_, route)| route.split(',').next());
                let pod = named.map_or_else(|| Site::pod_name(0), str::to_owned);
                requests.solr.entry(pod).or_default().push(path_in(rest));
            }
        }
        ensure!(!requests.kubernetes.is_empty() && requests.solr.len() == 3, "the trace has changed: {trace}");
        Ok(requests)
    }

    /// In two rounds, as nobody can know the pods and the password before Kubernetes has answered.
    async fn send(&self, rig: &Rig, port: u16) -> Result<()> {
        let choice = ClusterChoice { kubeconfig: Some(&rig.kubeconfig()), context: None, impersonate: None };
        let client = connect(&choice, Default::default()).await.ok().context("the kubeconfig")?.wire;
        let read = async |path: &String| {
            let request =
                KubeRequest { method: http::Method::GET, path: path.clone(), accept: KubeRequest::WHOLE, body: None };
            client.send(&request).await.ok().with_context(|| format!("GET {path}"))
        };
        try_join_all(self.kubernetes.iter().map(read)).await?;

        let password = rig.solr.security.password.as_deref().context("the cloud has no password")?;
        let login = format!("Basic {}", BASE64_STANDARD.encode(format!("{USER}:{password}")));
        let ask = async |(pod, paths): (&String, &Vec<String>)| {
            let tunnel = open_tunnel(&client, &rig.namespace, pod, port).await.ok().context("a tunnel")?;
            let mut connection = speak(tunnel.0).await?;
            for path in paths {
                let request = http::Request::get(format!("/solr{path}")).header("host", pod);
                let request = request.header("authorization", &login).body(Empty::new())?;
                connection.ready().await?;
                let response = connection.send_request(request).await?;
                ensure!(response.status() == 200, "{path}: {}", response.status());
                response.into_body().collect().await?;
            }
            Ok(())
        };
        try_join_all(self.solr.iter().map(ask)).await.map(drop)
    }
}

/// Of the run that took the least processor time.
async fn cost_of_status(lab: &Lab, binary: &Path, pods: u32) -> Result<Usage> {
    let (servers, namespace) = (&lab.servers, format!("pods-{pods}"));
    let rig = Rig::new(servers, &servers.solr, binary, &namespace, "nightly").await?;
    rig.use_kubeconfig(&servers.kubeconfig(&servers.api_url(), &namespace, &servers.token))?;
    rig.add_operator_pod("v0.9.1").await?;
    rig.scale(pods, pods).await?;
    let solr = Arc::new(Mutex::new(sound_solr(pods)));
    for ordinal in 0..pods {
        let pod = StandIn::of_unchanging_pod(solr.clone(), &namespace, ordinal).await?;
        rig.node.listen(&Site::pod_name(ordinal), 8983, pod.port);
    }
    // The first run has the model make its answers.
    usage::of(&rig, &["status", "--request-timeout=5m"], 0).await?;
    let mut runs: Vec<Usage> = Vec::new();
    for _ in 0..7 {
        let run = usage::of(&rig, &["status"], 0).await?;
        let examined = format!("({} replicas)", pods * COLLECTIONS_PER_POD * 3);
        ensure!(run.finished.stdout.contains(&examined), "not all were examined: {:.2000}", run.finished.all());
        runs.push(run);
    }
    for plural in ["pods", "solrclouds"] {
        rig.delete(&rig.path(plural, "")).await?;
    }
    runs.into_iter().min_by_key(|run| run.processor).context("no run")
}

fn sound_solr(pods: u32) -> Solr {
    let collection = |number: u32| {
        let name = format!("c{number}");
        let replica = |index: u32| Replica {
            leader: index == 0,
            ..Replica::new(&name, index as usize, (number + index) % pods, "NRT")
        };
        let collection = Collection { replicas: (0..3).map(replica).collect(), ..Collection::new(&name, 1) };
        (name, collection)
    };
    let collections = (0..pods * COLLECTIONS_PER_POD).map(collection).collect();
    Solr { pods: (0..pods).collect(), collections, ..Solr::default() }
}
