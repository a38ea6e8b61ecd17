//! `--push`: sends a check's metrics to a Prometheus Pushgateway.

use std::sync::Arc;
use std::time::Duration;

use http::header::CONTENT_TYPE;
use http::{Request, Uri};
use http_body_util::Full;
use hyper::body::Bytes;
use hyper_rustls::HttpsConnectorBuilder;
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use rustls::ClientConfig;

use crate::plan::{Failure, words};
use crate::seams::{Reply, root_cause};
use crate::trust::{Verifier, provider};

const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Also send the metrics to this Pushgateway, such as http://pushgateway.monitoring:9091
    #[arg(long, value_name = "URL")]
    push: Option<String>,
}

pub struct Gateway(Uri);

impl Args {
    /// The error does not repeat the text: it may hold a password.
    pub fn gateway(&self) -> Result<Option<Gateway>, Failure> {
        let parse = |typed: &String| {
            let url = typed.trim().parse::<Uri>().ok().filter(|url| matches!(url.scheme_str(), Some("http" | "https")));
            let hint = "write it like http://pushgateway.monitoring:9091, with no credentials and no query";
            url.filter(|_| !typed.contains(['@', '?']))
                .map(Gateway)
                .ok_or(Failure::usage("--push is not a plain URL", hint))
        };
        self.push.as_ref().map(parse).transpose()
    }
}

impl Gateway {
    /// Replaces the group of this check and namespace, so that a finding which has ended goes with it.
    pub async fn push(&self, check: &str, namespace: Option<&str>, metrics: &str) -> Result<(), Failure> {
        let base = self.0.to_string();
        let url = match base.trim_end_matches('/') {
            own if own.contains("/metrics/job/") => own.to_owned(),
            base => format!("{base}/metrics/job/solrctl/check/{check}/scope/{}", namespace.unwrap_or("_all")),
        };
        let why = match tokio::time::timeout(PATIENCE, self.put(&url, metrics)).await {
            Ok(Ok(Reply { status: 200..300, .. })) => return Ok(()),
            Ok(Ok(reply)) => {
                format!("HTTP {}: {}", reply.status, words::cut(String::from_utf8_lossy(&reply.body).trim(), 200))
            }
            Ok(Err(error)) => root_cause(&*error),
            Err(_) => format!("no answer within {PATIENCE:?}"),
        };
        Err(Failure::error(format!("cannot push the metrics to {url}: {why}"), "check that --push names a Pushgateway"))
    }

    async fn put(&self, url: &str, metrics: &str) -> Result<Reply, Box<dyn std::error::Error>> {
        // An image that only ever pushes by plain HTTP need not have a trust store.
        let is_plain = self.0.scheme_str() == Some("http");
        let mut verifier = if is_plain { Verifier::trusting_anyone() } else { Verifier::trusting_system()? };
        verifier.names.extend(self.0.host().map(str::to_owned));
        let tls = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()?.dangerous();
        let tls = tls.with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth();
        let connector = HttpsConnectorBuilder::new().with_tls_config(tls).https_or_http().enable_http1().build();
        let request = Request::put(url).header(CONTENT_TYPE, "text/plain; version=0.0.4");
        let request = request.body(Full::new(Bytes::from(metrics.to_owned())))?;
        let response = Client::builder(TokioExecutor::new()).build(connector).request(request).await?;
        Ok(Reply::read(response).await.map_err(|silence| silence.cause)?)
    }
}
