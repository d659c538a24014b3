//! Files that survive crashes, and work that is shared between machines.
//!
//! Nothing here knows what the bytes mean. A file is either replaced whole ([`replace_file`], usually with
//! [`seal`]ed contents) or only ever added to ([`Journal`]), so a crash never costs what was already saved.

mod claims;
mod frame;
mod identity;
mod journal;
mod lock;
mod replace;
mod sealed;
mod shard;

pub use claims::{Access, ClaimError, ClaimList};
pub use identity::{first_bytes, is_same_file, is_within, resolve};
pub use journal::{Journal, JournalContents, JournalError, JournalFault, JournalFollower};
pub use lock::wait_for_lock;
pub use replace::{check_replaceable, check_writable, has_contents, replace_file};
pub use sealed::{Format, SealError, Unsealed, seal, unseal};
pub use shard::{Shard, ShardError};
