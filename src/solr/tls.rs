//! TLS to Solr. Through a tunnel there is no host name, so the certificate may carry any of the cloud's own names.

use std::error::Error;
use std::io;
use std::sync::Arc;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, ring, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use crate::plan::{Failure, words};
use crate::seams::NoReply;

/// PEM, each with where it came from.
#[derive(Clone, Default)]
pub struct TlsMaterial {
    /// With none, the system's authorities are trusted.
    pub authority: Option<(Vec<u8>, String)>,
    /// Certificate chain and key.
    pub identity: Option<(Vec<u8>, Vec<u8>, String)>,
    /// The certificate that the cloud's own secret says it serves. Its names are the cloud's too.
    pub served: Option<Vec<u8>>,
    pub insecure: bool,
}

#[derive(Clone)]
pub struct Tls {
    config: ClientConfig,
    verifier: Verifier,
    trusts: String,
    identity: Option<String>,
}

impl Tls {
    pub fn new(material: &TlsMaterial) -> Result<Tls, Failure> {
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, as Solr does; kube uses it, and one provider is enough"
        )]
        let provider = Arc::new(ring::default_provider());
        let (chain, authorities, trusts): (Option<Arc<dyn ServerCertVerifier>>, _, _) = match &material.authority {
            _ if material.insecure => (None, Vec::new(), "anyone (--solr-insecure)".to_owned()),
            Some((pem, source)) => {
                let authorities = certificates(pem, source)?;
                let mut roots = RootCertStore::empty();
                roots.add_parsable_certificates(authorities.iter().cloned());
                let verifier = WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone()).build();
                (Some(verifier.map_err(|error| unusable(source, &error))?), authorities, source.clone())
            }
            None => {
                let source = "this machine's trust store";
                let verifier = rustls_platform_verifier::Verifier::new(provider.clone());
                (Some(Arc::new(verifier.map_err(|error| unusable(source, &error))?)), Vec::new(), source.to_owned())
            }
        };
        let served = material.served.as_ref().and_then(|pem| CertificateDer::from_pem_slice(pem).ok());
        let names = served.as_ref().map(names_in).unwrap_or_default();
        let verifier = Verifier { provider: provider.clone(), chain, authorities, names };
        let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
        let builder = builder.map_err(|error| unusable("TLS", &error))?.dangerous();
        let builder = builder.with_custom_certificate_verifier(Arc::new(verifier.clone()));
        let config = match &material.identity {
            None => builder.with_no_client_auth(),
            Some((certificate, key, source)) => {
                // The parser's error may quote the key.
                let key =
                    PrivateKeyDer::from_pem_slice(key).map_err(|_| unusable(source, &"no unencrypted private key"))?;
                builder
                    .with_client_auth_cert(certificates(certificate, source)?, key)
                    .map_err(|error| unusable(source, &error))?
            }
        };
        Ok(Tls { config, verifier, trusts, identity: material.identity.as_ref().map(|(_, _, source)| source.clone()) })
    }

    pub fn describe(&self) -> String {
        let identity = self.identity.as_ref().map(|source| format!(", client certificate from {source}"));
        format!("trusting {}{}", self.trusts, identity.unwrap_or_default())
    }

    /// Also gives the name to send as `Host`: Jetty answers "Invalid SNI" to one that its certificate lacks.
    pub async fn connect<S>(&self, stream: S, names: &[String]) -> io::Result<(TlsStream<S>, String)>
    where
        S: AsyncRead + AsyncWrite + Unpin,
    {
        let mut verifier = self.verifier.clone();
        verifier.names.splice(..0, names.iter().cloned());
        let names = verifier.names.clone();
        let first = names.first().cloned().unwrap_or_default();
        let mut config = self.config.clone();
        config.dangerous().set_certificate_verifier(Arc::new(verifier));
        let asked = server_name(&first).ok_or_else(|| io::Error::other(format!("{first} is not a host name")))?;
        let stream = TlsConnector::from(Arc::new(config)).connect(asked, stream).await?;
        let leaf = stream.get_ref().1.peer_certificates().and_then(<[_]>::first);
        let carried = leaf.and_then(|leaf| names.into_iter().chain(names_in(leaf)).find(|name| carries(leaf, name)));
        Ok((stream, carried.unwrap_or(first)))
    }

    /// `None` if the error is not one of TLS.
    pub fn explain(&self, error: &(dyn Error + 'static), names: &[String]) -> Option<NoReply> {
        let mut chain = std::iter::successors(Some(error), |error| (*error).source());
        let error: &rustls::Error =
            chain.find_map(|error| error.downcast_ref::<io::Error>()?.get_ref()?.downcast_ref())?;
        let skip = "or skip the check with --solr-insecure";
        Some(match error {
            rustls::Error::InvalidCertificate(CertificateError::Expired | CertificateError::ExpiredContext { .. }) => {
                NoReply::lasting("its certificate has expired", format!("renew it and restart Solr, {skip}"))
            }
            rustls::Error::InvalidCertificate(CertificateError::NotValidForName) => NoReply::lasting(
                format!("its certificate is for none of this cloud's names ({})", words::list(names)),
                format!("give a --solr-url with a name that it carries, {skip}"),
            ),
            rustls::Error::InvalidCertificate(why) => NoReply::lasting(
                format!("its certificate is not signed by an authority in {} ({why})", self.trusts),
                format!("give the right authority with --solr-ca, {skip}"),
            ),
            rustls::Error::AlertReceived(alert) => NoReply::lasting(
                match &self.identity {
                    Some(source) => format!("it refused TLS with the client certificate from {source} ({alert:?})"),
                    None => format!("it refused TLS without a client certificate ({alert:?})"),
                },
                "give one that Solr trusts with --solr-cert and --solr-key",
            ),
            error => NoReply::lasting(format!("TLS failed: {error}"), "check that Solr serves TLS on this port"),
        })
    }
}

fn unusable(source: &str, why: &dyn std::fmt::Display) -> Failure {
    Failure::error(format!("cannot use {source}: {why}"), "give PEM files with --solr-ca, --solr-cert and --solr-key")
}

fn certificates(pem: &[u8], source: &str) -> Result<Vec<CertificateDer<'static>>, Failure> {
    let pem = pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem);
    let found: Vec<_> = CertificateDer::pem_slice_iter(pem).flatten().collect();
    if found.is_empty() { Err(unusable(source, &"no PEM certificate")) } else { Ok(found) }
}

fn server_name(name: &str) -> Option<ServerName<'static>> {
    ServerName::try_from(name.trim_matches(['[', ']']).to_owned()).ok()
}

fn carries(leaf: &CertificateDer<'_>, name: &str) -> bool {
    let leaf = webpki::EndEntityCert::try_from(leaf).ok();
    leaf.zip(server_name(name)).is_some_and(|(leaf, name)| leaf.verify_is_valid_for_subject_name(&name).is_ok())
}

/// With a label in place of each wildcard.
fn names_in(leaf: &CertificateDer<'_>) -> Vec<String> {
    let leaf = webpki::EndEntityCert::try_from(leaf);
    leaf.map(|leaf| leaf.valid_dns_names().map(|name| name.replace('*', "solr")).collect()).unwrap_or_default()
}

#[derive(Clone, Debug)]
struct Verifier {
    provider: Arc<CryptoProvider>,
    /// `None` with `--solr-insecure`.
    chain: Option<Arc<dyn ServerCertVerifier>>,
    authorities: Vec<CertificateDer<'static>>,
    names: Vec<String>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let Some(chain) = &self.chain else { return Ok(ServerCertVerified::assertion()) };
        let name = self.names.iter().find(|name| carries(leaf, name)).and_then(|name| server_name(name));
        match chain.verify_server_cert(leaf, intermediates, &name.ok_or(CertificateError::NotValidForName)?, ocsp, now)
        {
            // keytool and `openssl req -x509` make a certificate that is its own authority. webpki objects to that,
            // but only after it has checked the dates.
            Err(rustls::Error::InvalidCertificate(CertificateError::Other(why)))
                if matches!(why.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity))
                    && self.authorities.iter().any(|authority| authority == leaf) =>
            {
                Ok(ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, leaf, signature, &self.provider.signature_verification_algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, leaf, signature, &self.provider.signature_verification_algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
