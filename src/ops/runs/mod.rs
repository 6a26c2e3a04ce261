//! Creating, showing, recovering and closing runs. `leases` has what a worker does with one.

mod close;
mod create;
mod recover;
mod refusals;
mod show;
mod view;

pub use close::Close;
pub use create::Create;
pub use recover::Recover;
pub(super) use refusals::log_refused_run;
pub use show::{List, Show};
pub use view::RunView;
