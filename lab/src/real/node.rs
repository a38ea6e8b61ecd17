//! Stands in for the kubelet in two things that the API server relays to it: a port-forward, and a command.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use futures::{SinkExt, StreamExt};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;
use tokio::sync::watch;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::{Request, Response};

use super::certs::Pem;

const DATA: u8 = 0;
const ERROR: u8 = 1;

/// From a pod and its port to a port on loopback.
type Listeners = BTreeMap<(String, u16), u16>;

pub struct Node {
    pub port: u16,
    listeners: watch::Sender<Listeners>,
    traffic: Arc<Traffic>,
}

#[derive(Default)]
struct Traffic {
    tunnels: AtomicUsize,
    input: Mutex<Vec<u8>>,
}

impl Node {
    /// A command sees `/var/solr` below `root`.
    pub async fn start(identity: &Pem, root: String) -> Result<Node> {
        let (socket, tls) = (TcpListener::bind("127.0.0.1:0").await?, TlsAcceptor::from(identity.server_config()?));
        let node =
            Node { port: socket.local_addr()?.port(), listeners: watch::Sender::default(), traffic: Arc::default() };
        let (listeners, traffic) = (node.listeners.subscribe(), node.traffic.clone());
        tokio::spawn(async move {
            while let Ok((stream, _)) = socket.accept().await {
                tokio::spawn(forward(stream, tls.clone(), listeners.clone(), root.clone(), traffic.clone()));
            }
        });
        Ok(node)
    }

    pub fn listen(&self, pod: &str, port: u16, target: u16) {
        self.listeners.send_modify(|listeners| _ = listeners.insert((pod.to_owned(), port), target));
    }

    /// Its open tunnels close without a word, and new ones are refused.
    pub fn kill(&self, pod: &str) {
        self.listeners.send_modify(|listeners| listeners.retain(|(name, _), _| name != pod));
    }

    pub fn tunnels_opened(&self) -> usize {
        self.traffic.tunnels.load(Ordering::Relaxed)
    }

    /// What all commands have been fed since the last call, such as the names of the files to read.
    pub fn take_input(&self) -> String {
        let input = std::mem::take(&mut *self.traffic.input.lock().expect("no panic holds it"));
        String::from_utf8_lossy(&input).into_owned()
    }
}

#[allow(clippy::result_large_err, reason = "tungstenite's callback type")]
async fn forward(
    stream: TcpStream,
    tls: TlsAcceptor,
    mut listeners: watch::Receiver<Listeners>,
    root: String,
    traffic: Arc<Traffic>,
) -> Result<()> {
    stream.set_nodelay(true)?;
    let (mut wanted, mut command): ((String, u16), Vec<String>) = Default::default();
    let accept = |request: &Request, mut response: Response| {
        let pod = request.uri().path().rsplit('/').next().unwrap_or_default();
        let port = request.uri().query().and_then(|query| query.strip_prefix("port=")?.parse().ok());
        wanted = (pod.to_owned(), port.unwrap_or_default());
        let params = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
        command = params
            .filter(|(key, _)| key == "command")
            .map(|(_, word)| word.replace("/var/solr", &format!("{root}/var/solr")))
            .collect();
        response.headers_mut().insert("sec-websocket-protocol", http::HeaderValue::from_static("v4.channel.k8s.io"));
        Ok(response)
    };
    let mut client = tokio_tungstenite::accept_hdr_async(tls.accept(stream).await?, accept).await?;
    if !command.is_empty() {
        return run(&command, client, &traffic).await;
    }
    traffic.tunnels.fetch_add(1, Ordering::Relaxed);
    for channel in [DATA, ERROR] {
        client.send(frame(channel, &wanted.1.to_le_bytes())).await?;
    }
    let target = listeners.borrow().get(&wanted).copied().unwrap_or_default();
    let Ok(mut pod) = TcpStream::connect(("127.0.0.1", target)).await else {
        let (name, port) = &wanted;
        client
            .send(frame(
                ERROR,
                format!("error forwarding port {port} to pod {name}: connect: connection refused").as_bytes(),
            ))
            .await?;
        return Ok(client.close(None).await?);
    };
    pod.set_nodelay(true)?;
    let mut buffer = vec![0; 32_768];
    loop {
        tokio::select! {
            () = async { _ = listeners.wait_for(|listeners| !listeners.contains_key(&wanted)).await } => break,
            message = client.next() => match message.transpose()? {
                Some(Message::Binary(bytes)) => pod.write_all(bytes.get(1..).unwrap_or_default()).await?,
                Some(Message::Close(_)) | None => break,
                Some(_) => {}
            },
            read = pod.read(&mut buffer) => match read? {
                0 => break,
                length => client.send(frame(DATA, &buffer[..length])).await?,
            },
        }
    }
    Ok(client.close(None).await?)
}

fn frame(channel: u8, bytes: &[u8]) -> Message {
    Message::binary([&[channel], bytes].concat())
}

/// Channel 0 is the command's input, 1 and 2 are its output and errors, and 3 tells how it ended.
async fn run(command: &[String], client: WebSocketStream<TlsStream<TcpStream>>, traffic: &Traffic) -> Result<()> {
    let mut process = Command::new(&command[0]);
    process.args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = process.kill_on_drop(true).spawn()?;
    let mut stdin = process.stdin.take().context("no input")?;
    let mut stdout = process.stdout.take().context("no output")?;
    let (mut to_client, mut from_client) = client.split();
    let feed = async {
        while let Some(message) = from_client.next().await.transpose()? {
            if let Message::Binary(bytes) = message {
                let input = bytes.get(1..).unwrap_or_default();
                traffic.input.lock().expect("no panic holds it").extend(input);
                _ = stdin.write_all(input).await;
            }
        }
        anyhow::Ok(())
    };
    let relay = async {
        let output = async {
            let mut buffer = vec![0; 32_768];
            while let length @ 1.. = stdout.read(&mut buffer).await? {
                to_client.send(frame(1, &buffer[..length])).await?;
            }
            anyhow::Ok(())
        };
        let ((), ended) = tokio::try_join!(output, async { Ok(process.wait_with_output().await?) })?;
        let status = if ended.status.success() { r#"{"status":"Success"}"# } else { r#"{"status":"Failure"}"# };
        to_client.send(frame(2, &ended.stderr)).await?;
        to_client.send(frame(3, status.as_bytes())).await?;
        Ok(to_client.close().await?)
    };
    tokio::select! { fed = feed => fed, relayed = relay => relayed }
}
