//! The table of RPCs. All calls pass through a [`Method`], so no front end can skip a check.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::time::Instant;

use prost::Message;

use super::caller::Roles;
use super::traffic::Admission;
use super::{Caller, Error, Kind, Result, Service};
use crate::api::{self, Call};

/// Where a call's replies go, encoded.
pub trait Outlet: Sync {
    /// May block while the reader is slow. Fails once the reader has gone.
    fn send(&self, reply: Vec<u8>) -> Result<()>;
}

/// The replies of a streaming call.
pub struct Replies<'a, T> {
    service: &'a Service,
    caller: &'a Caller,
    outlet: &'a dyn Outlet,
    reply: PhantomData<fn(T)>,
}

impl<T: Message> Replies<'_, T> {
    pub fn send(&self, reply: &T) -> Result<()> {
        self.service.check_pass(self.caller)?;
        self.outlet.send(reply.encode_to_vec())
    }

    /// Fails once the caller has gone or lost their token, so that long work can stop.
    pub fn check_open(&self) -> Result<()> {
        self.caller.check_present()?;
        self.service.check_pass(self.caller)
    }
}

type Streaming<C> = fn(&Service, &Caller, C, &Replies<<C as Call>::Reply>) -> Result<()>;
type Run = dyn Fn(&Service, &Caller, &[u8], &dyn Outlet) -> Result<()> + Send + Sync;

/// One RPC.
pub struct Method {
    pub path: &'static str,
    /// Whether it has any number of replies, rather than one.
    pub streams: bool,
    roles: Roles,
    run: Box<Run>,
}

static METHODS: LazyLock<HashMap<&str, Method>> = LazyLock::new(|| {
    let all = super::methods().into_iter();
    all.map(|method| (method.path, method)).collect()
});

fn decode<C: Call>(request: &[u8]) -> Result<C> {
    C::decode(request).map_err(|error| Error::invalid(format!("the request is malformed: {error}")))
}

impl Method {
    pub(super) fn unary<C: Call>(
        roles: Roles,
        work: fn(&Service, &Caller, C) -> Result<C::Reply>,
    ) -> Self {
        Self {
            path: C::PATH,
            streams: false,
            roles,
            run: Box::new(move |service, caller, request, outlet| {
                outlet.send(work(service, caller, decode(request)?)?.encode_to_vec())
            }),
        }
    }

    pub(super) fn streaming<C: Call>(roles: Roles, work: Streaming<C>) -> Self {
        Self {
            path: C::PATH,
            streams: true,
            roles,
            run: Box::new(move |service, caller, request, outlet| {
                let replies = Replies {
                    service,
                    caller,
                    outlet,
                    reply: PhantomData,
                };
                work(service, caller, decode(request)?, &replies)
            }),
        }
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        METHODS.values()
    }

    /// The method at `/gavel.v1.Service/Method`.
    pub fn at(path: &str) -> Result<&'static Self> {
        let missing = || Error::new(Kind::NotFound, format!("there is no RPC {path}"));
        METHODS.get(path).ok_or_else(missing)
    }

    pub fn name(&self) -> &'static str {
        self.path.rsplit('/').next().unwrap_or(self.path)
    }

    /// Whether it is called without a token.
    pub fn is_public(&self) -> bool {
        self.path == api::SignInRequest::PATH
    }

    /// Whether it is a stream that waits for events, rather than one that works towards its end.
    pub(super) fn follows(&self) -> bool {
        self.path == api::WatchLogRequest::PATH
    }

    /// Carries out an encoded request. A fault in gavel fails this call, and no other.
    pub fn call(
        &self,
        service: &Service,
        caller: &Caller,
        request: &[u8],
        outlet: &dyn Outlet,
    ) -> Result<()> {
        let began = Instant::now();
        let run = || caller.while_present(|| (self.run)(service, caller, request, outlet));
        let outcome = (self.admit(service, caller, request)).and_then(|_place| Self::guard(run)?);
        (service.metrics).record(self, caller, began.elapsed(), outcome.as_ref().err());
        outcome
    }

    fn admit<'a>(
        &self,
        service: &'a Service,
        caller: &Caller,
        request: &[u8],
    ) -> Result<Admission<'a>> {
        caller.check_present()?;
        if !self.roles.contains(&caller.role) {
            return Err(caller.denied("do this"));
        }
        if !caller.is_official() && request.len() > caller.longest_request() {
            return Err(Error::too_long(caller.longest_request()));
        }
        service.traffic.admit(caller, self.streams)
    }

    fn guard<T>(work: impl FnOnce() -> T) -> Result<T> {
        catch_unwind(AssertUnwindSafe(work))
            .map_err(|_| Error::new(Kind::Internal, "the request met a fault in gavel itself"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::POOL;

    #[test]
    fn every_rpc_of_the_proto_has_its_method() {
        let mut rpcs = 0;
        for service in POOL.services() {
            for rpc in service.methods() {
                let path = format!("/{}/{}", service.full_name(), rpc.name());
                assert_eq!(
                    Method::at(&path).unwrap().streams,
                    rpc.is_server_streaming()
                );
                rpcs += 1;
            }
        }
        assert_eq!(rpcs, Method::all().count());
    }
}
