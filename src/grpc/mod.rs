//! The service over gRPC: the server, and the client that the command line uses.
//!
//! Both pass messages through as bytes, so neither changes when an RPC is added.

pub mod address;
mod call;
pub mod certificate;
mod client;
mod codec;
mod gate;
mod health;
mod incoming;
mod pending_connections;
mod server;
mod status;
mod tls;
mod warnings;

pub use address::Address;
pub use client::Remote;
pub use gate::Gate;
pub use server::listen;
pub use tls::Identity;
