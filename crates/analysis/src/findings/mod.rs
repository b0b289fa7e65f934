//! What rules return: causes, risks, version notes and fixes, all made of messages.

mod cause;
mod fix;
mod risk;
mod version;

pub use self::cause::{Cause, Causes, Follows, Role};
pub use self::fix::{Code, Fix};
pub use self::risk::Risk;
pub use self::version::VersionNote;
