//! What a harness needs in a box. In a name, `*` stands for any text.

use super::user_folder::UserFolder;
use crate::model::covers;

/// What one harness needs. Its hosts are in `model/usual_hosts.rs`, since the ledger has to know them too.
pub struct Needs {
    /// The variables that it is given, beside those of `base_urls`.
    pub variables: &'static str,
    /// Each `NAME=PATTERN` is a variable that it is given only if the value fits, since another kind of key opens more than a model.
    pub narrow_keys: &'static str,
    /// Each `NAME=VALUE` is set, to stop an errand whose host would raise a question.
    pub set: &'static str,
    /// The variables that name its model's API.
    pub base_urls: &'static str,
    /// The folders that the box has its own version of. The one with the user's settings comes first.
    pub folders: &'static [BoxedFolder],
    /// What is copied from the user's home.
    pub copied_beside: &'static str,
    /// What is cleared from the private home, since the harness would load it.
    pub cleared_beside: &'static str,
    /// What the start card says of it in a box.
    pub notes: &'static [&'static str],
}

/// One of a harness's folders. In the box it is at its usual place.
pub struct BoxedFolder {
    pub place: UserFolder,
    /// What is copied from the user's folder at each start.
    pub copied: &'static str,
    /// The history and memory in the box's folder. All else there is cleared away, since it could be a setting or code.
    pub kept: &'static str,
    pub login: Option<LoginFile>,
}

/// The JSON file that has a harness's login.
pub struct LoginFile {
    pub name: &'static str,
    /// The keys that the box is given.
    pub given: &'static str,
    /// The keys that a refresh changes. Only these come back, since another could name a server or a program.
    pub refreshed: &'static str,
}

/// Whether one of these lists has a name.
pub fn lists(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|pattern| covers(pattern, name))
}
