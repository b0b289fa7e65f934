//! What a caller hands in.

use crate::limits;
use crate::model::Provider;
use crate::role::Role;

/// One file or paste: a plan, several plans, or what belongs beside one, such as a lock file.
#[derive(Debug, Clone)]
pub struct Input(pub(crate) Handed);

#[derive(Debug, Clone)]
pub(crate) enum Handed {
    File(File),
    Version(Provider),
}

#[derive(Debug, Clone)]
pub(crate) struct File {
    pub name: Option<String>,
    pub bytes: Vec<u8>,
    /// `None` where the content is to tell.
    pub role: Option<Role>,
}

impl Input {
    /// The size past which an input is refused, before or after decompression.
    pub const MAX_BYTES: usize = limits::MAX_BYTES;

    /// `name` labels errors, and the plan itself where there are several. The form is told by content.
    pub fn new(name: Option<String>, bytes: Vec<u8>) -> Self {
        let role = None;
        Self(Handed::File(File { name, bytes, role }))
    }

    /// States the release of a provider, such as `aws` and `5.25.0`. It outranks every file.
    pub fn provider_version(provider: &str, version: &str) -> Self {
        Self(Handed::Version(Provider::exact(provider, version)))
    }

    /// For a role that content cannot tell, as with an earlier plan or an empty diff.
    #[doc(hidden)]
    pub fn in_role(role: Role, name: Option<String>, bytes: Vec<u8>) -> Self {
        let role = Some(role);
        Self(Handed::File(File { name, bytes, role }))
    }
}
