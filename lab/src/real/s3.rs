//! A real S3 server with one bucket: SeaweedFS.

use std::fs;
use std::path::Path;

use anyhow::Result;
use http::Method;
use serde_json::json;

use super::conda;
use super::http::Upstream;
use super::process::{Daemon, free_port};

pub const BUCKET: &str = "backups";
/// Both the access key and its secret.
pub const KEY: &str = "lab";

/// It runs while this lives.
pub struct S3 {
    pub port: u16,
    _daemon: Daemon,
}

impl S3 {
    pub async fn start(dir: &Path) -> Result<S3> {
        fs::create_dir_all(dir)?;
        let solr = json!({"name": "solr", "credentials": [{"accessKey": KEY, "secretKey": KEY}], "actions": ["Admin"]});
        let users = dir.join("users.json");
        fs::write(&users, json!({"identities": [solr, {"name": "anonymous", "actions": ["Admin"]}]}).to_string())?;
        let (port, dir_flag, users_flag) =
            (free_port()?, format!("-dir={}", dir.display()), format!("-s3.config={}", users.display()));
        let fixed =
            ["server", "-s3", "-ip=127.0.0.1", "-s3.port.iceberg=0", "-master.volumeSizeLimitMB=32", "-volume.max=32"];
        let mut args: Vec<String> =
            fixed.map(str::to_owned).into_iter().chain([dir_flag, users_flag, format!("-s3.port={port}")]).collect();
        for flag in [
            "master.port",
            "master.port.grpc",
            "volume.port",
            "volume.port.grpc",
            "filer.port",
            "filer.port.grpc",
            "s3.port.grpc",
        ] {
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
        Ok(S3 { port, _daemon: daemon })
    }
}
