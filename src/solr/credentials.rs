//! Basic-auth credentials. The password lives only inside the header, which is never printed.

use base64::prelude::{BASE64_STANDARD, Engine};
use http::HeaderValue;

#[derive(Clone, derive_more::Display)]
#[display("user {user} from {source}")]
pub struct Credentials {
    user: String,
    /// Such as `secret prod/main-solrcloud-basic-auth`.
    source: String,
    header: HeaderValue,
}

impl Credentials {
    pub fn new(user: &str, password: &[u8], source: String) -> Credentials {
        let encoded = BASE64_STANDARD.encode([user.as_bytes(), b":", password].concat());
        // Base64 is always a valid header value.
        let mut header = HeaderValue::try_from(format!("Basic {encoded}")).unwrap_or(HeaderValue::from_static(""));
        header.set_sensitive(true);
        Credentials { user: user.to_owned(), source, header }
    }

    pub fn header(&self) -> &HeaderValue {
        &self.header
    }
}
