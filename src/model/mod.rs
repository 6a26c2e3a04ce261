//! The vocabulary: ids, records, events and errors. Nothing here does I/O.

mod catalogue;
mod checkpoint;
mod destination;
mod error;
mod event;
mod ids;
mod line;
mod money;
mod policy;
mod records;
mod request;
mod run;
mod secret;
mod state;
mod tags;
mod terms;
pub mod text;
mod time;
mod words;

pub use catalogue::*;
pub use checkpoint::*;
pub use destination::*;
pub use error::*;
pub use event::*;
pub use ids::*;
pub use money::*;
pub use policy::*;
pub use records::*;
pub use request::*;
pub use run::*;
pub use secret::*;
pub use state::*;
pub use tags::*;
pub use terms::*;
pub use time::*;
pub use words::*;
