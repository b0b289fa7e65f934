//! Tests of the crates together, through the public interface and the report's JSON.
#![allow(clippy::unwrap_used)]

mod bad_input;
mod corpus;
mod fixes;
mod founding;
mod plan_json;
mod schema;
mod secrets;
mod support;
