//! A blocking client.

use std::path::Path;
use std::time::Duration;

use http::uri::PathAndQuery;
use tokio::runtime::{Builder, Runtime};
use tonic::client::Grpc;
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Request, Response, Status};

use super::address::{Address, host, is_loopback};
use super::codec::Raw;
use super::{status, tls, warnings};
use crate::service::{Caller, Error, Kind, Outlet, Result};

/// How long a connection may take to open, or to answer a ping.
const PATIENCE: Duration = Duration::from_secs(10);

/// A server, which is first contacted by the first call.
pub struct Remote {
    url: String,
    runtime: Runtime,
    channel: Channel,
    authorization: Option<AsciiMetadataValue>,
    /// Why no call may be made. It is kept for the first, since some commands make none.
    refusal: Option<Error>,
}

impl Remote {
    /// Over TLS, the certificates in `ca` replace the system's. TLS is expected if there are any, or
    /// off loopback unless `plain_http` is set; a token is then never sent without it.
    pub fn new(
        address: &Address,
        token: Option<&str>,
        ca: Option<&Path>,
        plain_http: bool,
    ) -> Result<Self> {
        let Address { authority, via, .. } = address;
        let expected = ca.is_some() || !(plain_http || is_loopback(authority));
        let secure = address.tls.unwrap_or(expected);
        let scheme = if secure { "https" } else { "http" };
        let url = format!("{scheme}://{authority}");
        let refusal = (token.is_some() && expected && !secure && !plain_http).then(|| {
            Error::invalid(format!("the token would go to {url} in the clear")).hint(format!(
                "use https://{authority}, or allow it with --plain-http"
            ))
        });
        let malformed = |_| Error::invalid(format!("\"{url}\" is not a server's address"));
        let target = via.map_or_else(|| url.clone(), |via| format!("{scheme}://{via}"));
        let mut endpoint = (Endpoint::from_shared(target).map_err(malformed)?)
            .connect_timeout(PATIENCE)
            .http2_keep_alive_interval(PATIENCE)
            .keep_alive_timeout(PATIENCE);
        if secure {
            let trust = tls::trusting(ca)?.domain_name(host(authority));
            endpoint = (endpoint.tls_config(trust.timeout(PATIENCE))).map_err(malformed)?;
        }
        let runtime = Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Error::new(Kind::Unavailable, error.to_string()))?;
        let authorization = token.map(|token| format!("Bearer {}", token.trim()).parse());
        Ok(Self {
            channel: runtime.block_on(async { endpoint.connect_lazy() }),
            authorization: (authorization.transpose())
                .map_err(|_| Error::invalid("the token has characters that no token has"))?,
            refusal,
            url,
            runtime,
        })
    }

    /// Calls the RPC at `path`, and passes each reply to `outlet`. The store's warning, if the
    /// server sends one, goes to `warn`.
    pub fn call(
        &self,
        path: &'static str,
        request: Vec<u8>,
        outlet: &dyn Outlet,
        warn: fn(&str),
    ) -> Result<()> {
        if let Some(refusal) = &self.refusal {
            return Err(refusal.clone());
        }
        let longest = Caller::local().longest_request();
        if request.len() > longest {
            return Err(Error::too_long(longest));
        }
        let mut request = Request::new(request);
        if let Some(value) = &self.authorization {
            request
                .metadata_mut()
                .insert("authorization", value.clone());
        }
        let mut grpc = Grpc::new(self.channel.clone()).max_decoding_message_size(usize::MAX);
        // On the wire a unary call is a stream of one reply.
        let mut replies = self.block_on(async {
            (grpc.ready().await).map_err(|error| Status::from_error(error.into()))?;
            let path = PathAndQuery::from_static(path);
            let answer = grpc.server_streaming(request, path, Raw).await;
            let metadata = (answer.as_ref()).map_or_else(Status::metadata, Response::metadata);
            warnings::read(metadata).inspect(|warning| warn(warning));
            Ok(answer?.into_inner())
        })?;
        while let Some(reply) = self.block_on(replies.message())? {
            outlet.send(reply.into())?;
        }
        Ok(())
    }

    fn block_on<T>(&self, work: impl Future<Output = Result<T, Status>>) -> Result<T> {
        self.runtime.block_on(work).map_err(|status| {
            status::error_in(&status).unwrap_or_else(|| self.transport_error(&status))
        })
    }

    fn transport_error(&self, status: &Status) -> Error {
        let first: &dyn std::error::Error = status;
        let causes = std::iter::successors(first.source(), |error| error.source());
        let cause =
            (causes.last()).map_or_else(|| status.message().to_owned(), ToString::to_string);
        let error = Error::new(
            Kind::Unavailable,
            format!("cannot use the server at {}: {cause}", self.url),
        );
        match status.code() {
            Code::Unimplemented => error.hint("it is not gavel, or an older gavel than this one"),
            _ if cause.contains("CaUsedAsEndEntity") => {
                error.hint("the server's own certificate must be made with CA:FALSE")
            }
            _ if cause.contains("UnknownIssuer") => {
                error.hint("name its certificate, or its authority's, with --ca or GAVEL_CA")
            }
            _ if cause.contains("certificate") => error,
            _ => error.hint("is `gavel serve` running there, and is it http or https?"),
        }
    }
}
