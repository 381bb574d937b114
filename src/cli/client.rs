//! Typed calls, to a server or to the service in this process.

use std::path::PathBuf;

use parking_lot::Mutex;
use prost::Message;

use super::serve::Folder;
use super::{Context, Global, given, warn};
use crate::api::{self, Call};
use crate::grpc::{Address, Remote};
use crate::service::{Caller, Error, Kind, Method, Outlet, Result, Service};

pub enum Client {
    /// The service, and the token to act under, if any.
    Embedded(Box<Service>, Option<String>),
    Remote(Box<Remote>),
}

struct Each<F>(Mutex<F>);

impl<F: FnMut(Vec<u8>) -> Result<()> + Send> Outlet for Each<F> {
    fn send(&self, reply: Vec<u8>) -> Result<()> {
        self.0.lock()(reply)
    }
}

fn bad_reply(cause: impl std::fmt::Display) -> Error {
    Error::new(Kind::Unavailable, format!("the server's reply {cause}"))
}

impl Global {
    /// The server at `url`. If that runs on this data folder, its owner's token and its certificate
    /// are found there.
    pub(super) fn remote(&self, url: &str) -> Result<Remote> {
        let (typed, token): (Address, _) = (url.parse()?, given(&self.token));
        let ca = given(&self.ca).map(PathBuf::from);
        let folder = (self.service().ok()).map(|own| Folder::within(own.data_folder()));
        let note = (folder.as_ref().and_then(|folder| folder.note_of(&typed)))
            .filter(|note| typed.tls.unwrap_or(note.tls || ca.is_some()) == note.tls);
        let Some((folder, note)) = folder.zip(note) else {
            return Remote::new(&typed, token, ca.as_deref(), self.plain_http);
        };
        // A name such as localhost has several addresses, and someone else may listen on another.
        let via = note.address();
        let (ca, name) = match note.self_signed && ca.is_none() {
            true => (Some(folder.certificate()), via.to_string().parse()?),
            false => (ca, typed),
        };
        let address = Address {
            tls: Some(note.tls),
            via: Some(via),
            ..name
        };
        Remote::new(&address, token.or(Some(&note.token)), ca.as_deref(), true)
    }
}

impl Client {
    /// Makes a call, and passes each reply to `each` as it comes.
    pub fn stream<C: Call>(
        &self,
        request: &C,
        mut each: impl FnMut(C::Reply) -> Result<()> + Send,
    ) -> Result<()> {
        let outlet = Each(Mutex::new(|reply: Vec<u8>| {
            each(C::Reply::decode(&*reply).map_err(|e| bad_reply(format!("is malformed: {e}")))?)
        }));
        let request = request.encode_to_vec();
        match self {
            Self::Embedded(service, token) => {
                // Some calls never open the store, which would warn of these itself.
                service.warnings().iter().for_each(|warning| warn(warning));
                let caller = match token {
                    Some(token) => service.identify(Some(token))?,
                    None => Caller::local(),
                };
                Method::at(C::PATH)?.call(service, &caller, &request, &outlet)
            }
            Self::Remote(remote) => remote.call(C::PATH, request, &outlet, warn),
        }
    }

    pub fn call<C: Call>(&self, request: &C) -> Result<C::Reply> {
        let mut last = None;
        self.stream(request, |reply| {
            last = Some(reply);
            Ok(())
        })?;
        last.ok_or_else(|| bad_reply("is missing"))
    }

    /// Fetches page after page. `request` is given a page's token, and `each` gives the next.
    pub fn pages<C: Call>(
        &self,
        request: impl Fn(String) -> C,
        mut each: impl FnMut(C::Reply) -> Result<String>,
    ) -> Result<()> {
        let mut token = String::new();
        loop {
            token = each(self.call(&request(token))?)?;
            if token.is_empty() {
                return Ok(());
            }
        }
    }
}

impl Context {
    /// Takes the first of these words out if it names a ruleset, and otherwise gives no name.
    pub fn take_ruleset(&self, words: &mut Vec<String>) -> Result<String> {
        let all = self.client.call(&api::ListRulesetsRequest {})?.rulesets;
        let names = |word: &String| all.iter().any(|own| own.name.eq_ignore_ascii_case(word));
        Ok(match words.first().is_some_and(names) {
            true => words.remove(0),
            false => String::new(),
        })
    }
}
