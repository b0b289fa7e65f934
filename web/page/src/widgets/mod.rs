//! Small parts that any view may use.

mod badges;
mod copy;
mod long_list;
mod manual;
mod text;
mod theme;

pub use self::badges::{action_tag, action_tone, confidence_tag, severity_badge};
pub use self::copy::{CodeBlock, CopyButton};
pub use self::long_list::LongList;
pub use self::manual::manual;
pub use self::text::{NO_RELEASE, code, prose, source_link, text};
pub use self::theme::ThemeButton;
