//! The real wire to the API server, and its port-forward.

use std::rc::Rc;
use std::sync::Arc;

use async_trait::async_trait;
use http::header::{ACCEPT, CONTENT_TYPE, DATE, USER_AGENT};
use hyper_rustls::HttpsConnectorBuilder;
use hyper_util::client::legacy;
use hyper_util::rt::TokioExecutor;
use k8s_openapi::api::core::v1::Pod;
use kube::client::{AuthError, Body, ConfigExt};
use kube::{Api, Client, Config};
use tokio::io::{AsyncRead, AsyncWrite};
use tower::{BoxError, ServiceBuilder};

use crate::seams::{ClusterClock, KubeRequest, KubeWire, NoReply, Reply, root_cause};
use crate::trust::Verifier;

pub struct HttpKube {
    pub client: Client,
    pub clock: Rc<ClusterClock>,
}

#[async_trait(?Send)]
impl KubeWire for HttpKube {
    async fn send(&self, request: &KubeRequest) -> Result<Reply, NoReply> {
        let head = http::Request::builder()
            .method(&request.method)
            .uri(&request.path)
            .header(ACCEPT, "application/json")
            .header(USER_AGENT, concat!("solrctl/", env!("CARGO_PKG_VERSION")));
        let request = match &request.body {
            Some((content_type, body)) => head.header(CONTENT_TYPE, *content_type).body(Body::from(body.clone())),
            None => head.body(Body::empty()),
        };
        let request = request.map_err(|error| NoReply::lasting(error.to_string(), "check the names given"))?;
        let response = self.client.send(request).await.map_err(|error| explain(&error))?;
        let date = response.headers().get(DATE).map(|date| date.as_bytes());
        if let Some(Ok(date)) = date.map(|date| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date)) {
            self.clock.set_by(date);
        }
        Reply::read(response).await
    }
}

/// kube's own client, unless the API server's certificate is its own authority, as in many a hand-made cluster.
pub fn client(config: Config) -> Result<Client, kube::Error> {
    let name = config.tls_server_name.as_deref().or(config.cluster_url.host()).unwrap_or_default();
    let authorities = config.root_cert.iter().flatten().map(|der| der.clone().into()).collect();
    let is_direct = config.proxy_url.is_none() && !config.accept_invalid_certs;
    let Some(mut verifier) =
        Verifier::trusting(authorities).ok().filter(|it| is_direct && it.has_serving_authority(name))
    else {
        return Client::try_from(config);
    };
    verifier.names = vec![name.to_owned()];
    let mut tls = config.rustls_client_config()?;
    tls.dangerous().set_certificate_verifier(Arc::new(verifier));
    let connector = HttpsConnectorBuilder::new().with_tls_config(tls).https_or_http().enable_http1().build();
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(legacy::Client::builder(TokioExecutor::new()).build::<_, Body>(connector));
    Ok(Client::new(service, config.default_namespace))
}

/// Says what went wrong without quoting a proxy's URL or a credential plugin's output, which may hold secrets.
pub fn explain(error: &kube::Error) -> NoReply {
    if let kube::Error::ProxyProtocolUnsupported { .. } | kube::Error::ProxyProtocolDisabled { .. } = error {
        return NoReply::lasting(
            "the proxy's protocol is not supported",
            "make proxy-url or HTTPS_PROXY http, https or socks5",
        );
    }
    let mut chain = std::iter::successors(Some(error as &(dyn std::error::Error + 'static)), |error| (*error).source());
    let log_in = "run the kubeconfig's credential command by hand, or log in again";
    match chain.find_map(|error| error.downcast_ref::<AuthError>()) {
        Some(AuthError::AuthExecRun { out, .. }) => {
            NoReply::lasting(format!("the credential plugin failed ({})", out.status), log_in)
        }
        Some(AuthError::AuthExecStart(error)) => {
            NoReply::lasting(format!("the credential plugin cannot be started: {error}"), log_in)
        }
        Some(_) => NoReply::lasting("the kubeconfig's user gives no usable credentials", log_in),
        None => match root_cause(error) {
            cause if cause.contains("certificate") => {
                NoReply::lasting(cause, "check the certificates in the kubeconfig")
            }
            cause => NoReply::passing(cause),
        },
    }
}

/// One TCP connection to a pod's port. An open tunnel does not prove that anything listens there: if nothing does,
/// the stream ends and the future gives the node's reason.
pub async fn open_tunnel(
    client: &Client,
    namespace: &str,
    pod: &str,
    port: u16,
) -> Result<(impl AsyncRead + AsyncWrite + Unpin + Send + use<>, impl Future<Output = Option<String>> + use<>), NoReply>
{
    let pods: Api<Pod> = Api::namespaced(client.clone(), namespace);
    let mut forwarder = pods.portforward(pod, &[port]).await.map_err(|error| match error {
        kube::Error::Api(status) if status.code == 403 => NoReply::lasting(
            format!("forbidden: you may not get or create pods/portforward in namespace {namespace}"),
            "ask for that right, or give a --solr-url",
        ),
        kube::Error::Api(status) => NoReply::passing(format!("port-forward refused: {}", status.message)),
        error => explain(&error),
    })?;
    let ends = forwarder.take_stream(port).zip(forwarder.take_error(port));
    ends.ok_or_else(|| NoReply::passing("the port-forward has no stream"))
}
