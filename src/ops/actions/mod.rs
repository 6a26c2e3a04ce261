//! The action boundary: may this request go ahead? Start reading at `judge.rs`.

mod approvals;
mod briefing;
mod case;
mod decision;
mod judge;
mod record;
mod request;
mod ruled_out;
mod trial;

pub use briefing::{Briefing, GetBriefing};
pub use decision::Decision;
pub use judge::{Begin, Check};
pub use request::ActionRequest;
pub use ruled_out::FindRuledOut;
pub use trial::Trial;
