//! The floor: the requests that solrctl makes, from a bare client at the same concurrency, deciding nothing.
//! It runs inside the lab's process, so it pays for no start either.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use http_body_util::{BodyExt, Empty};
use hyper::body::Bytes;
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use solrctl::k8s::{ClusterChoice, connect, open_tunnel};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::real::Rig;
use crate::site::{Site, list};

/// solrctl's default for one Solr.
const IN_FLIGHT: usize = 8;

pub type Connection = SendRequest<Empty<Bytes>>;

pub struct Floor<'a> {
    rig: &'a Rig,
    names: &'a [String],
    location: String,
}

pub async fn speak(stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) -> Result<Connection> {
    let (sender, driver) = handshake(TokioIo::new(stream)).await?;
    tokio::spawn(driver);
    Ok(sender)
}

pub async fn dial(port: u16) -> Result<TcpStream> {
    let stream = TcpStream::connect(("127.0.0.1", port)).await?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

async fn direct(port: u16) -> Result<Vec<Connection>> {
    try_join_all((0..IN_FLIGHT).map(async |_| speak(dial(port).await?).await)).await
}

async fn ask(connections: &mut [Connection], queries: &[String]) -> Result<()> {
    let share = queries.len().div_ceil(connections.len()).max(1);
    let one = async |(connection, queries): (&mut Connection, &[String])| {
        for query in queries {
            connection.ready().await?;
            let request = http::Request::get(format!("/solr/admin/collections?wt=json&action={query}"))
                .header("host", "localhost");
            let response = connection.send_request(request.body(Empty::new())?).await?;
            ensure!(response.status() == 200, "{query}: {}", response.status());
            response.into_body().collect().await?;
        }
        Ok(())
    };
    try_join_all(connections.iter_mut().zip(queries.chunks(share)).map(one)).await.map(drop)
}

impl<'a> Floor<'a> {
    pub fn new(rig: &'a Rig, names: &'a [String], location: &str) -> Result<Floor<'a>> {
        Ok(Floor { rig, names, location: form_urlencoded::byte_serialize(location.as_bytes()).collect() })
    }

    fn each(&self, action: &str) -> Vec<String> {
        self.names.iter().map(|name| self.query(action, &self.rig.id(name))).collect()
    }

    fn query(&self, action: &str, id: &str) -> String {
        match action {
            "LISTBACKUP" => format!("LISTBACKUP&repository=local&location={}&name={id}", self.location),
            _ => format!("{action}&requestid={id}"),
        }
    }

    async fn look(&self, solr: &mut [Connection], lists: bool) -> Result<()> {
        self.rig.get(&self.rig.backup_path("")).await?;
        ask(solr, &["LIST".to_owned()]).await?;
        ask(solr, &self.each("REQUESTSTATUS")).await?;
        if lists { ask(solr, &self.each("LISTBACKUP")).await } else { Ok(()) }
    }

    /// Two looks, and only the second reads the repository.
    pub async fn diagnose(&self, port: u16) -> Result<()> {
        let mut solr = direct(port).await?;
        self.look(&mut solr, false).await?;
        self.look(&mut solr, true).await
    }

    /// Two looks; then adopt, purge and settle, each with its Event and a look after it.
    pub async fn repair(&self, port: u16) -> Result<()> {
        let (rig, mut solr) = (self.rig, direct(port).await?);
        let entries = |fields: Value| {
            let entry = |name: &String| {
                Value::Object(
                    fields
                        .as_object()
                        .into_iter()
                        .flatten()
                        .chain([(&"collection".to_owned(), &json!(name))])
                        .map(|(key, value)| (key.clone(), value.clone()))
                        .collect(),
                )
            };
            self.names.iter().map(entry).collect::<Vec<_>>()
        };
        self.look(&mut solr, true).await?;
        self.look(&mut solr, true).await?;
        for step in ["adopt", "purge", "settle"] {
            match step {
                "adopt" => {
                    rig.edit_status(json!({"collectionBackupStatuses": entries(json!({"inProgress": true}))})).await?
                }
                "purge" => {
                    rig.get(&rig.backup_path("")).await?;
                    ask(&mut solr, &self.each("REQUESTSTATUS")).await?;
                    ask(&mut solr, &self.each("DELETESTATUS")).await?;
                }
                _ => {
                    let finished = entries(json!({"finished": true, "successful": true}));
                    rig.edit_status(json!({"collectionBackupStatuses": finished, "finished": true, "successful": true, "finishTimestamp": rig.in_seconds(0)})).await?;
                }
            }
            let event = json!({"metadata": {"generateName": "floor-"}, "involvedObject": {"namespace": rig.namespace}});
            rig.post(&rig.path("events", ""), event).await?;
            self.look(&mut solr, true).await?;
        }
        Ok(())
    }

    /// Each namespace with the queries for its SolrBackups.
    async fn fleet_queries(&self) -> Result<Vec<(String, Vec<String>)>> {
        let backups = self.rig.get("/apis/solr.apache.org/v1beta1/solrbackups").await?;
        let queries = |backup: &Value| {
            let name = backup["metadata"]["name"].as_str().unwrap_or_default().to_owned();
            list(&backup["spec"]["collections"])
                .iter()
                .map(|it| format!("{name}-{}", it.as_str().unwrap_or_default()))
                .flat_map(|id| ["REQUESTSTATUS", "LISTBACKUP"].map(|action| self.query(action, &id)))
                .collect::<Vec<_>>()
        };
        let clouds = list(&backups["items"]).chunk_by(|a, b| a["metadata"]["namespace"] == b["metadata"]["namespace"]);
        Ok(clouds
            .map(|all| {
                (
                    all[0]["metadata"]["namespace"].as_str().unwrap_or_default().to_owned(),
                    all.iter().flat_map(queries).collect(),
                )
            })
            .collect())
    }

    pub async fn fleet(&self, port: u16) -> Result<()> {
        let queries: Vec<String> = self.fleet_queries().await?.into_iter().flat_map(|(_, queries)| queries).collect();
        ask(&mut direct(port).await?, &queries).await
    }

    /// With 50 clouds, solrctl opens two tunnels to each.
    pub async fn fleet_by_tunnels(&self) -> Result<()> {
        let choice = ClusterChoice { kubeconfig: Some(&self.rig.kubeconfig()), context: None, impersonate: None };
        let client = connect(&choice, Default::default()).await.ok().context("the kubeconfig")?.wire;
        let clouds = self.fleet_queries().await?;
        let cloud = async |number: usize| {
            let (namespace, queries) = &clouds[number];
            let tunnel = async |_| {
                speak(open_tunnel(&client, namespace, &Site::pod_name(0), 8983).await.ok().context("a tunnel")?.0).await
            };
            ask(&mut try_join_all((0..2).map(tunnel)).await?, queries).await
        };
        super::many(0..clouds.len(), 64, cloud).await
    }
}

/// A port that leads to `target`, and holds each request back.
pub async fn delayed(target: u16, delay: Duration) -> Result<u16> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let port = listener.local_addr()?.port();
    let relay = move |mut client: TcpStream| async move {
        client.set_nodelay(true)?;
        let (mut server, mut buffer) = (dial(target).await?, vec![0; 8192]);
        let ((mut from_client, mut to_client), (mut from_server, mut to_server)) = (client.split(), server.split());
        let requests = async {
            while let length @ 1.. = from_client.read(&mut buffer).await? {
                tokio::time::sleep(delay).await;
                to_server.write_all(&buffer[..length]).await?;
            }
            Ok(0)
        };
        anyhow::Ok(
            tokio::select! { sent = requests => sent, answered = tokio::io::copy(&mut from_server, &mut to_client) => answered }?,
        )
    };
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(relay(client));
        }
    });
    Ok(port)
}
