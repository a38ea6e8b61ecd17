//! A real S3 server with one bucket, SeaweedFS, behind a relay that can hold or refuse a backup's last upload.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use http::{Method, Request};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use super::conda;
use super::http::Upstream;
use super::process::{Daemon, free_port};

pub const BUCKET: &str = "backups";
/// Both the access key and its secret.
pub const KEY: &str = "lab";

/// It runs while this lives.
pub struct S3 {
    pub bucket: Bucket,
    /// The server's own, past the relay.
    pub port: u16,
    _daemon: Daemon,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bucket {
    /// The relay's.
    pub port: u16,
    filer_port: u16,
    /// A file here for each backup that is steered, since the tests run in processes of their own.
    steering: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Steering {
    Hold,
    Fail,
}

impl S3 {
    pub async fn start(dir: &Path) -> Result<S3> {
        fs::create_dir_all(dir)?;
        let solr = json!({"name": "solr", "credentials": [{"accessKey": KEY, "secretKey": KEY}], "actions": ["Admin"]});
        let users = dir.join("users.json");
        fs::write(&users, json!({"identities": [solr, {"name": "anonymous", "actions": ["Admin"]}]}).to_string())?;
        let (port, dir_flag, users_flag) =
            (free_port()?, format!("-dir={}", dir.display()), format!("-s3.config={}", users.display()));
        let fixed = [
            "server",
            "-s3",
            "-ip=127.0.0.1",
            "-s3.port.iceberg=0",
            "-master.volumeSizeLimitMB=1000",
            "-volume.max=32",
        ];
        let mut args: Vec<String> =
            fixed.map(str::to_owned).into_iter().chain([dir_flag, users_flag, format!("-s3.port={port}")]).collect();
        let filer_port = free_port()?;
        args.push(format!("-filer.port={filer_port}"));
        for flag in
            ["master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port.grpc", "s3.port.grpc"]
        {
            args.push(format!("-{flag}={}", free_port()?));
        }
        let mut daemon = Daemon::start(&conda::seaweedfs()?, &args, &[("TMPDIR", dir)], dir.join("weed.log"))?;
        let put = async |path: String| {
            let reply =
                Upstream::plain(port).call(&Method::PUT, &path, Some(&("text/plain", path.clone().into_bytes()))).await;
            reply.is_ok_and(|reply| reply.status == 200)
        };
        let has_bucket = async || {
            Upstream::plain(port)
                .call(&Method::PUT, &format!("/{BUCKET}"), None)
                .await
                .is_ok_and(|reply| reply.status < 500)
        };
        daemon.wait_until_ready(async || has_bucket().await && put(format!("/{BUCKET}/ready")).await).await?;
        keep_empty_folders(filer_port).await?;

        let relay = TcpListener::bind("127.0.0.1:0").await?;
        let bucket = Bucket { port: relay.local_addr()?.port(), filer_port, steering: dir.join("steering") };
        fs::create_dir(&bucket.steering)?;
        let serving = bucket.clone();
        tokio::spawn(async move {
            while let Ok((solr, _)) = relay.accept().await {
                tokio::spawn(serving.clone().relay(solr, port));
            }
        });
        Ok(S3 { bucket, port, _daemon: daemon })
    }
}

impl Bucket {
    pub async fn make_dir(&self, path: &str) -> Result<()> {
        let body = ("application/x-directory", Vec::new());
        expect(self.port, Method::PUT, &format!("/{BUCKET}{}/", escaped(path)), Some(&body)).await
    }

    pub async fn put(&self, path: &str, bytes: Vec<u8>) -> Result<()> {
        let body = ("application/octet-stream", bytes);
        expect(self.port, Method::PUT, &format!("/{BUCKET}{}", escaped(path)), Some(&body)).await
    }

    pub async fn remove(&self, path: &str) -> Result<()> {
        expect(self.filer_port, Method::DELETE, &format!("/buckets/{BUCKET}{}?recursive=true", escaped(path)), None)
            .await
    }

    pub async fn rename(&self, from: &str, to: &str) -> Result<()> {
        let [from, to] = [from, to].map(|path| format!("/buckets/{BUCKET}{}", escaped(path)));
        expect(self.filer_port, Method::POST, &format!("{to}?mv.from={from}"), None).await
    }

    /// `backup` is its location and name.
    pub fn steer(&self, backup: &str, steering: Option<Steering>) -> Result<()> {
        Ok(fs::write(self.steering.join(backup.replace('/', "_")), serde_json::to_vec(&steering)?)?)
    }

    /// For a request that uploads `<backup>/<collection>/zk_backup_N/collection_state.json`.
    fn steering_of(&self, request: &[u8]) -> Option<Steering> {
        let head = String::from_utf8_lossy(request.get(..request.iter().position(|byte| *byte == b'\r')?)?);
        let key = ["PUT", "POST"].iter().find_map(|method| head.strip_prefix(&format!("{method} /{BUCKET}")))?;
        let backup = key.split_once("/collection_state.json")?.0.rsplitn(3, '/').nth(2)?;
        serde_json::from_slice(&fs::read(self.steering.join(backup.replace('/', "_"))).ok()?).ok()?
    }

    /// Byte for byte, as the requests are signed.
    async fn relay(self, mut solr: TcpStream, port: u16) -> Result<()> {
        let (mut server, mut buffer) = (TcpStream::connect(("127.0.0.1", port)).await?, vec![0; 65_536]);
        [&solr, &server].iter().try_for_each(|stream| stream.set_nodelay(true))?;
        let ((mut from_solr, mut to_solr), (mut from_server, mut to_server)) = (solr.split(), server.split());
        let requests = async {
            while let length @ 1.. = from_solr.read(&mut buffer).await? {
                while self.steering_of(&buffer[..length]) == Some(Steering::Hold) {
                    tokio::time::sleep(Duration::from_millis(50)).await;
                }
                if self.steering_of(&buffer[..length]) == Some(Steering::Fail) {
                    // That breaks the signature, so the server itself refuses it.
                    buffer[..length].iter_mut().skip(BUCKET.len() + 8).take(1).for_each(|byte| *byte = b'x');
                }
                to_server.write_all(&buffer[..length]).await?;
            }
            Ok(0)
        };
        tokio::select! { sent = requests => sent, answered = tokio::io::copy(&mut from_server, &mut to_solr) => answered }?;
        Ok(())
    }
}

/// SeaweedFS sweeps empty folders every few seconds, and can take with them an upload that has just begun
/// (seaweedfs/seaweedfs#10270). Solr's backup then fails.
async fn keep_empty_folders(filer_port: u16) -> Result<()> {
    let request = Request::put(format!("/buckets/{BUCKET}?tagging"))
        .header("Seaweed-X-Amz-Allow-Empty-Folders", "true")
        .body(Default::default())?;
    let status = Upstream::plain(filer_port).request(request).await?.status();
    ensure!(status.is_success(), "SeaweedFS does not keep empty folders: {status}");
    Ok(())
}

fn escaped(path: &str) -> String {
    let segment =
        |segment: &str| form_urlencoded::byte_serialize(segment.as_bytes()).collect::<String>().replace('+', "%20");
    path.split('/').map(segment).collect::<Vec<_>>().join("/")
}

async fn expect(port: u16, method: Method, path: &str, body: Option<&(&str, Vec<u8>)>) -> Result<()> {
    let reply = Upstream::plain(port).call(&method, path, body).await;
    ensure!(reply.as_ref().is_ok_and(|reply| reply.status < 300), "{method} {path}: {reply:?}");
    Ok(())
}
