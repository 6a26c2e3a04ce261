//! Gathering a push's warnings.

use crate::model::{PushWarning, PushWarningKind, hide_secrets, looks_like_secret};
use std::collections::{BTreeMap, BTreeSet};

const MAX_PLACES: usize = 10;
const MAX_TEXT_BYTES: usize = 200;

/// The files and folders, from the top of a repository, that say what CI runs.
const CI_PATHS: [&str; 21] = [
    ".github/workflows",
    ".github/actions",
    ".gitea/workflows",
    ".forgejo/workflows",
    ".gitlab-ci.yml",
    ".gitlab/ci",
    ".circleci",
    ".buildkite",
    ".builds",
    ".ci",
    ".cirrus.yml",
    ".drone.yml",
    ".tekton",
    ".travis.yml",
    ".woodpecker",
    ".woodpecker.yml",
    "azure-pipelines.yml",
    "bitbucket-pipelines.yml",
    "buildspec.yml",
    "cloudbuild.yaml",
    "jenkinsfile",
];

/// The warnings so far.
pub struct Warnings<'a> {
    is_excluded: &'a dyn Fn(&str) -> bool,
    places: BTreeMap<PushWarningKind, BTreeSet<String>>,
}

impl<'a> Warnings<'a> {
    /// `is_excluded` is asked about paths from the top of the repository.
    pub fn new(is_excluded: &'a dyn Fn(&str) -> bool) -> Self {
        Self {
            is_excluded,
            places: BTreeMap::new(),
        }
    }

    /// Warns of a path that the push touches, if it is one to warn of.
    pub fn note_path(&mut self, path: &str) {
        if is_ci_path(path) {
            self.add(PushWarningKind::CiWorkflow, path);
        }
        if (self.is_excluded)(path) {
            self.add(PushWarningKind::ExcludedPath, path);
        }
    }

    /// Warns of `place` if the text that the push adds there looks like a secret.
    pub fn note_text(&mut self, text: &str, place: impl FnOnce() -> String) {
        if looks_like_secret(text) {
            self.add(PushWarningKind::Secret, &place());
        }
    }

    /// Warns that `what` was not examined.
    pub fn note_unexamined(&mut self, what: &str) {
        self.add(PushWarningKind::Incomplete, what);
    }

    fn add(&mut self, kind: PushWarningKind, place: &str) {
        self.places.entry(kind).or_default().insert(to_show(place));
    }

    /// One warning of each kind that has any places.
    pub fn into_list(self) -> Vec<PushWarning> {
        let warning = |(kind, places): (_, BTreeSet<String>)| PushWarning {
            kind,
            count: places.len() as u64,
            places: places.into_iter().take(MAX_PLACES).collect(),
        };
        self.places.into_iter().map(warning).collect()
    }
}

fn is_ci_path(path: &str) -> bool {
    let lower = path.to_lowercase();
    let lower = std::path::Path::new(&lower);
    CI_PATHS.iter().any(|known| lower.starts_with(known))
}

/// A name or a subject as it is kept: short, and with no secret. The cut comes last, or it could leave half of one.
pub fn to_show(text: &str) -> String {
    let mut shown = if looks_like_secret(text) {
        hide_secrets(text)
    } else {
        text.to_owned()
    };
    if shown.len() > MAX_TEXT_BYTES {
        shown.truncate(shown.floor_char_boundary(MAX_TEXT_BYTES));
        shown.push('…');
    }
    shown
}
