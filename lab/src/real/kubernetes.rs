//! etcd and kube-apiserver, with RBAC on and no controllers.

use std::fs;
use std::path::Path;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use http::Method;
use serde_json::json;

use super::Servers;
use super::certs::{self, Pem};
use super::http::Upstream;
use super::process::{Daemon, free_port};

pub async fn start(tools: &Path, dir: &Path, identity: &Pem, token: &str) -> Result<(u16, [Daemon; 2])> {
    let file =
        |name: &str, content: &str| fs::write(dir.join(name), content).map(|()| dir.join(name).display().to_string());
    let (certificate, key) = (file("api.crt", &identity.certificate)?, file("api.key", &identity.key)?);
    let tokens = file("tokens.csv", &format!("{token},lab-admin,lab-admin,system:masters\n"))?;
    let admin = certs::administrator()?;
    let (admin_certificate, _) = (file("admin.crt", &admin.certificate)?, file("admin.key", &admin.key)?);
    let (client, peer) = (format!("http://127.0.0.1:{}", free_port()?), format!("http://127.0.0.1:{}", free_port()?));
    let port = free_port()?;
    let etcd = [
        format!("--data-dir={}", dir.join("etcd").display()),
        format!("--listen-client-urls={client}"),
        format!("--advertise-client-urls={client}"),
        format!("--listen-peer-urls={peer}"),
        format!("--initial-advertise-peer-urls={peer}"),
        format!("--initial-cluster=default={peer}"),
    ];
    let apiserver = [
        format!("--etcd-servers={client}"),
        format!("--secure-port={port}"),
        format!("--tls-cert-file={certificate}"),
        format!("--tls-private-key-file={key}"),
        format!("--client-ca-file={admin_certificate}"),
        format!("--service-account-key-file={certificate}"),
        format!("--service-account-signing-key-file={key}"),
        format!("--token-auth-file={tokens}"),
        "--service-account-issuer=lab".to_owned(),
        "--bind-address=127.0.0.1".to_owned(),
        "--advertise-address=127.0.0.1".to_owned(),
        "--endpoint-reconciler-type=none".to_owned(),
        "--authorization-mode=RBAC".to_owned(),
        // The node speaks only WebSocket.
        "--feature-gates=TranslateStreamCloseWebsocketRequests=false".to_owned(),
        "--disable-admission-plugins=ServiceAccount".to_owned(),
    ];
    let arch = [("ETCD_UNSUPPORTED_ARCH", "arm64")];
    let etcd = Daemon::start(&tools.join("etcd"), &etcd, &arch, dir.join("etcd.log"))?;
    let mut apiserver =
        Daemon::start(&tools.join("kube-apiserver"), &apiserver, &arch[..0], dir.join("apiserver.log"))?;
    let api = upstream(port, identity, Some(token))?;
    apiserver
        .wait_until_ready(async || api.call(&Method::GET, "/readyz", None).await.is_ok_and(|reply| reply.status == 200))
        .await?;
    Ok((port, [apiserver, etcd]))
}

fn upstream(port: u16, identity: &Pem, token: Option<&str>) -> Result<Upstream> {
    let tls = Some(certs::client_config(&identity.certificate, None)?);
    Ok(Upstream { port, host: "127.0.0.1", tls, authorization: token.map(|token| format!("Bearer {token}")) })
}

impl Servers {
    pub(super) fn api(&self) -> Result<Upstream> {
        upstream(self.api_port, &self.identity, Some(&self.token))
    }

    /// An administrator's.
    pub fn client_certificate(&self) -> Result<Pem> {
        Ok(Pem {
            certificate: fs::read_to_string(self.dir.join("admin.crt"))?,
            key: fs::read_to_string(self.dir.join("admin.key"))?,
        })
    }

    pub fn api_url(&self) -> String {
        format!("https://127.0.0.1:{}", self.api_port)
    }

    /// With one context, `lab`.
    pub fn kubeconfig(&self, server: &str, namespace: &str, token: &str) -> serde_json::Value {
        let authority = BASE64_STANDARD.encode(&self.identity.certificate);
        json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": {"server": server, "certificate-authority-data": authority}}],
            "users": [{"name": "lab", "user": {"token": token}}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab", "namespace": namespace}}],
        })
    }

    pub(super) fn admin_kubeconfig(&self) -> std::path::PathBuf {
        self.dir.join("kubeconfig")
    }

    /// Runs kubectl as the administrator, and gives its output.
    pub async fn kubectl(&self, args: &[&str]) -> Result<String> {
        let mut kubectl = tokio::process::Command::new(&self.kubectl);
        let output =
            kubectl.env("KUBECONFIG", self.admin_kubeconfig()).env("HOME", &self.dir).args(args).output().await?;
        anyhow::ensure!(output.status.success(), "kubectl {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    }
}
