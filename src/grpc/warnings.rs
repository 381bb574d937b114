//! The store's warnings, in the metadata of every answer to an official.

use std::sync::Arc;

use http::HeaderMap;
use tokio::task::spawn_blocking;
use tonic::metadata::{MetadataMap, MetadataValue};

use crate::service::{Caller, Service};

const KEY: &str = "gavel-warning-bin";
/// Of UTF-8. Beside the longest status, it must stay within the 8 KiB that clients accept.
const MOST_BYTES: usize = 450;

/// The first warning, and how many more there are. They name files and games.
pub async fn headers(service: &Arc<Service>, caller: &Caller) -> HeaderMap {
    let mut metadata = MetadataMap::new();
    if caller.is_official() && service.may_have_warnings() {
        let service = service.clone();
        let all = spawn_blocking(move || service.warnings()).await;
        if let [first, others @ ..] = &all.unwrap_or_default()[..] {
            let mut text = first[..first.floor_char_boundary(MOST_BYTES)].to_owned();
            if !others.is_empty() {
                text += &format!("; the server's log names {} more", others.len());
            }
            metadata.insert_bin(KEY, MetadataValue::from_bytes(text.as_bytes()));
        }
    }
    metadata.into_headers()
}

pub fn read(metadata: &MetadataMap) -> Option<String> {
    let bytes = metadata.get_bin(KEY)?.to_bytes().ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
