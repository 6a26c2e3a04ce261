//! Whether an argument may name one of the second box's own files, such as the credential.

use super::{
    named_paths::{absolute, by_spelling, parts_of, touches},
    second_box::SecondBox,
};
use crate::model::Result;
use std::path::{Path, PathBuf};

/// Devices that an argument may name.
const STREAMS: [&str; 4] = ["/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr"];

impl SecondBox<'_> {
    /// The first part of an argument that may name a file of this box's own.
    pub fn first_forbidden<'b>(&self, arguments: &'b [String]) -> Result<Option<&'b str>> {
        let mut parts = parts_of(arguments)?.into_iter();
        Ok(parts.find(|part| self.is_forbidden(part, &self.working_folder)))
    }

    /// Whether a text, read as a path from `folder`, may name such a file.
    pub(super) fn is_forbidden(&self, part: &str, folder: &Path) -> bool {
        if STREAMS.contains(&part) {
            return false;
        }
        let path = absolute(part, folder, &self.confined.survey.home);
        let followed = self.followed(&path);
        // Most text that cannot be followed is no path at all. One that the system can follow may lead anywhere.
        if followed.is_none() && path.exists() {
            return true;
        }
        let mut readings = followed.into_iter().chain([by_spelling(&path)]);
        readings.any(|path| self.touches_own_place(&path))
    }

    fn touches_own_place(&self, path: &Path) -> bool {
        let granted = self.copies.granted_folder(path);
        // A granted folder hides the place that it lies in, as a project in the home does.
        let is_hidden = |place: &Path| {
            granted.is_some_and(|granted| granted != place && granted.starts_with(place))
        };
        self.own_places
            .iter()
            .any(|place| touches(path, place) && !is_hidden(place))
    }

    /// Whether an MCP call's text, read as a path, leads to one of the tool's own files or to `/proc`, which has its variables.
    pub fn is_credential(&self, text: &str) -> bool {
        let text = text.trim().trim_start_matches("file://");
        let path = absolute(text, &self.working_folder, &self.confined.survey.home);
        let mut places = vec![Path::new("/proc")];
        places.extend(self.loan.files.iter().map(|(named, _)| &**named));
        places.extend(self.loan.login_file.iter().map(|(at, _)| &**at));
        let mut readings = self.followed(&path).into_iter().chain([by_spelling(&path)]);
        readings.any(|path| places.iter().any(|place| path.starts_with(place)))
    }

    /// Where a path leads, by the links that the agent's box has.
    fn followed(&self, path: &Path) -> Option<PathBuf> {
        Some(self.confined.view().resolve(path).ok()?.as_path().into())
    }
}
