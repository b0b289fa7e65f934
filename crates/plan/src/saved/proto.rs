//! The fields of the `tfplan` protobuf that whyplan uses. They have kept their numbers since 0.12,
//! except that 1.1 replaced an address's parts with its text.

use std::collections::BTreeMap;

use prost::Message;

#[derive(Message)]
pub struct Plan {
    #[prost(uint64, tag = "1")]
    pub format: u64,
    #[prost(btree_map = "string, message", tag = "2")]
    pub variables: BTreeMap<String, Packed>,
    #[prost(message, repeated, tag = "3")]
    pub changes: Vec<Resource>,
    #[prost(message, repeated, tag = "4")]
    pub outputs: Vec<Output>,
    #[prost(string, repeated, tag = "5")]
    pub targets: Vec<String>,
    /// OpenTofu only.
    #[prost(bytes = "vec", repeated, tag = "6")]
    pub excludes: Vec<Vec<u8>>,
    #[prost(message, tag = "13")]
    pub backend: Option<Backend>,
    #[prost(string, tag = "14")]
    pub release: String,
    #[prost(int32, tag = "17")]
    pub mode: i32,
    #[prost(message, repeated, tag = "18")]
    pub drift: Vec<Resource>,
    /// These three have other meanings in some releases, so each is decoded apart and may fail.
    #[prost(bytes = "vec", repeated, tag = "19")]
    pub checks: Vec<Vec<u8>>,
    #[prost(bytes = "vec", repeated, tag = "27")]
    pub deferred: Vec<Vec<u8>>,
    #[prost(bytes = "vec", repeated, tag = "30")]
    pub invocations: Vec<Vec<u8>>,
    #[prost(bool, tag = "20")]
    pub errored: bool,
}

#[derive(Message)]
pub struct Resource {
    #[prost(string, tag = "1")]
    pub module: String,
    #[prost(bool, tag = "2")]
    pub is_data: bool,
    #[prost(string, tag = "3")]
    pub resource_type: String,
    #[prost(string, tag = "4")]
    pub name: String,
    #[prost(string, optional, tag = "5")]
    pub key: Option<String>,
    #[prost(uint64, optional, tag = "6")]
    pub index: Option<u64>,
    #[prost(string, tag = "7")]
    pub deposed: String,
    #[prost(string, tag = "8")]
    pub provider: String,
    #[prost(message, tag = "9")]
    pub change: Option<Change>,
    #[prost(message, repeated, tag = "11")]
    pub replace_paths: Vec<Path>,
    #[prost(int32, tag = "12")]
    pub reason: i32,
    #[prost(string, tag = "13")]
    pub address: String,
    #[prost(string, tag = "14")]
    pub previous_address: String,
}

#[derive(Message)]
pub struct Change {
    #[prost(int32, tag = "1")]
    pub action: i32,
    #[prost(message, repeated, tag = "2")]
    pub values: Vec<Packed>,
    #[prost(message, repeated, tag = "3")]
    pub before_sensitive: Vec<Path>,
    #[prost(message, repeated, tag = "4")]
    pub after_sensitive: Vec<Path>,
    #[prost(message, tag = "5")]
    pub import: Option<Named>,
}

#[derive(Message)]
pub struct Output {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, tag = "2")]
    pub change: Option<Change>,
    #[prost(bool, tag = "3")]
    pub sensitive: bool,
}

#[derive(Message, PartialEq)]
pub struct Packed {
    #[prost(bytes = "vec", tag = "1")]
    pub msgpack: Vec<u8>,
}

#[derive(Message)]
pub struct Path {
    #[prost(message, repeated, tag = "1")]
    pub steps: Vec<Step>,
}

#[derive(Message)]
pub struct Step {
    #[prost(string, optional, tag = "1")]
    pub attribute: Option<String>,
    #[prost(message, tag = "2")]
    pub element: Option<Packed>,
}

#[derive(Message)]
pub struct Backend {
    #[prost(message, tag = "2")]
    pub config: Option<Packed>,
}

#[derive(Message)]
pub struct Check {
    #[prost(message, repeated, tag = "4")]
    pub objects: Vec<CheckedObject>,
}

#[derive(Message)]
pub struct CheckedObject {
    #[prost(string, tag = "1")]
    pub address: String,
    #[prost(int32, tag = "2")]
    pub status: i32,
    #[prost(string, repeated, tag = "3")]
    pub messages: Vec<String>,
}

#[derive(Message)]
pub struct Deferred {
    #[prost(message, tag = "2")]
    pub resource: Option<Resource>,
}

#[derive(Message)]
pub struct Invocation {
    #[prost(string, tag = "1")]
    pub address: String,
    #[prost(message, tag = "6")]
    pub trigger: Option<Named>,
}

/// Any message whose first field is all that is needed.
#[derive(Message)]
pub struct Named {
    #[prost(string, tag = "1")]
    pub name: String,
}
