//! The real wire to the API server, and its port-forward.

use std::rc::Rc;

use async_trait::async_trait;
use http::header::{ACCEPT, CONTENT_TYPE, DATE, USER_AGENT};
use k8s_openapi::api::core::v1::Pod;
use kube::client::{AuthError, Body};
use kube::{Api, Client};
use tokio::io::{AsyncRead, AsyncWrite};

use crate::seams::{ClusterClock, KubeRequest, KubeWire, NoReply, Reply, root_cause};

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

/// Says what went wrong without quoting what a credential plugin printed: that may be a token.
pub fn explain(error: &kube::Error) -> NoReply {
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
