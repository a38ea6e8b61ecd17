//! Certificates, keys and tokens, made anew for each lab.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair, date_time_ymd,
};
use ring::rand::{SystemRandom, generate};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::server::danger::ClientCertVerifier;
use rustls::{ClientConfig, RootCertStore, ServerConfig};
use serde::{Deserialize, Serialize};
use solrctl::trust::provider;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pem {
    pub certificate: String,
    pub key: String,
}

pub struct Authority {
    pub certificate: String,
    issuer: Issuer<'static, KeyPair>,
}

/// A kind that clusters use. rcgen's default, P-384, would have the benchmark measure its handshakes.
fn new_key() -> Result<KeyPair> {
    Ok(KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?)
}

fn params(common_name: &str, names: &[&str]) -> Result<CertificateParams> {
    let mut params = CertificateParams::new(names.iter().map(|name| (*name).to_owned()).collect::<Vec<_>>())?;
    params.distinguished_name.push(DnType::CommonName, common_name);
    Ok(params)
}

pub fn self_signed(names: &[&str]) -> Result<Pem> {
    let key = new_key()?;
    Ok(Pem { certificate: params("lab", names)?.self_signed(&key)?.pem(), key: key.serialize_pem() })
}

pub fn administrator() -> Result<Pem> {
    let (key, mut params) = (new_key()?, params("lab-admin", &[])?);
    params.distinguished_name.push(DnType::OrganizationName, "system:masters");
    Ok(Pem { certificate: params.self_signed(&key)?.pem(), key: key.serialize_pem() })
}

/// Self-signed and marked as an authority, as `openssl req -x509` makes one.
pub fn own_authority(names: &[&str], expired: bool) -> Result<Pem> {
    let (key, mut params) = (new_key()?, params("lab", names)?);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    if expired {
        params.not_after = date_time_ymd(2020, 1, 1);
    }
    Ok(Pem { certificate: params.self_signed(&key)?.pem(), key: key.serialize_pem() })
}

impl Authority {
    pub fn new(name: &str) -> Result<Authority> {
        let (key, mut params) = (new_key()?, params(name, &[])?);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        Ok(Authority { certificate: params.self_signed(&key)?.pem(), issuer: Issuer::new(params, key) })
    }

    /// For a server and a client both, as Solr's nodes need.
    pub fn issue(&self, names: &[&str], expired: bool) -> Result<Pem> {
        let (key, mut params) = (new_key()?, params("solr", names)?);
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth, ExtendedKeyUsagePurpose::ClientAuth];
        if expired {
            params.not_after = date_time_ymd(2020, 1, 1);
        }
        Ok(Pem { certificate: params.signed_by(&key, &self.issuer)?.pem(), key: key.serialize_pem() })
    }
}

impl Pem {
    fn parse(&self) -> Result<(Vec<CertificateDer<'static>>, PrivateKeyDer<'static>)> {
        Ok((
            vec![CertificateDer::from_pem_slice(self.certificate.as_bytes())?],
            PrivateKeyDer::from_pem_slice(self.key.as_bytes())?,
        ))
    }

    pub fn server_config(&self) -> Result<Arc<ServerConfig>> {
        self.server_config_with(WebPkiClientVerifier::no_client_auth())
    }

    /// A client may show a certificate from that authority.
    pub fn server_config_asking(&self, authority: &str) -> Result<Arc<ServerConfig>> {
        let clients = WebPkiClientVerifier::builder_with_provider(roots(authority)?.into(), provider());
        self.server_config_with(clients.allow_unauthenticated().build()?)
    }

    fn server_config_with(&self, clients: Arc<dyn ClientCertVerifier>) -> Result<Arc<ServerConfig>> {
        let (chain, key) = self.parse()?;
        let builder = ServerConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()?;
        Ok(builder.with_client_cert_verifier(clients).with_single_cert(chain, key)?.into())
    }
}

fn roots(authority: &str) -> Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_slice(authority.as_bytes())?)?;
    Ok(roots)
}

pub fn client_config(authority: &str, identity: Option<&Pem>) -> Result<Arc<ClientConfig>> {
    let builder = ClientConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots(authority)?);
    Ok(Arc::new(match identity.map(Pem::parse).transpose()? {
        Some((chain, key)) => builder.with_client_auth_cert(chain, key)?,
        None => builder.with_no_client_auth(),
    }))
}

pub fn random_token() -> Result<String> {
    let bytes: [u8; 16] = generate(&SystemRandom::new()).map_err(|_| anyhow!("no randomness"))?.expose();
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}
