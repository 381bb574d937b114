//! One gRPC call, from its headers to its last reply.

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use prost::bytes::Bytes;
use tonic::codec::CompressionEncoding;
use tonic::server::Grpc;
use tonic::{Code, Status};
use tower::service_fn;

use super::codec::Raw;
use super::{Gate, status, warnings};
use crate::service::{Caller, Error, Job, Method};

pub async fn answer(gate: Gate, method: &'static Method, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let caller = match gate.admit(&head).await {
        Ok(caller) => caller,
        Err(error) => return Status::from(error).into_http(),
    };
    let request = Request::from_parts(head, body);
    // The limit holds both before and after a request is decompressed.
    let mut grpc = Grpc::new(Raw)
        .accept_compressed(CompressionEncoding::Gzip)
        .max_decoding_message_size(caller.longest_request());
    let turn = || Job::wait(gate.service.clone(), method, caller.clone());
    let response = if method.streams {
        let stream = service_fn(|request: tonic::Request<Bytes>| async move {
            let replies = turn().await?.replies(
                |reply| Ok(Ok(reply)),
                move |job, outlet| {
                    let failed = job.run(request.get_ref(), outlet).err();
                    failed.map(|error| Err(Status::from(error)))
                },
            );
            Ok::<_, Status>(tonic::Response::new(replies))
        });
        grpc.server_streaming(stream, request).await
    } else {
        let unary = service_fn(|request: tonic::Request<Bytes>| async move {
            let reply = turn().await?.reply(request.into_inner()).await?;
            Ok::<_, Status>(tonic::Response::new(reply))
        });
        grpc.unary(unary, request).await
    };
    let mut response = match Status::from_header_map(response.headers()) {
        Some(bare) if bare.details().is_empty() => explained(&bare, &caller).into_http(),
        _ => response.into_response(),
    };
    let warnings = warnings::headers(&gate.service, &caller).await;
    response.headers_mut().extend(warnings);
    response
}

/// tonic's refusal of a request that it could not read, as an error of gavel's own.
fn explained(bare: &Status, caller: &Caller) -> Status {
    let unread = || Error::invalid(format!("the request cannot be read: {}", bare.message()));
    match bare.code() {
        Code::OutOfRange | Code::ResourceExhausted => {
            Error::too_long(caller.longest_request()).into()
        }
        // gRPC prescribes this code for an unknown compression, and a header that names the known.
        Code::Unimplemented => {
            let mut status = status::of(Code::Unimplemented, unread());
            *status.metadata_mut() = bare.metadata().clone();
            status
        }
        _ => unread().into(),
    }
}
