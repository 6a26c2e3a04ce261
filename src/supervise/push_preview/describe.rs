//! Puts a preview together, one ref at a time.

use super::{
    git::{Git, PLAIN_DIFF, Unreadable},
    history::Range,
    scan,
    warnings::{Warnings, to_show},
};
use crate::model::{
    ChangedFile, Commit, Commits, Diffstat, ObjectId, PushPreview, PushedRef, RefName, RefPreview,
    hide_secrets, text,
};
use std::{cmp::Reverse, collections::BTreeSet, process::Command, time::Duration};

const TIME_LIMIT: Duration = Duration::from_secs(20);
const MAX_REFS: usize = 32;
/// How many commits, dropped commits and files are listed, in all the refs together.
const MAX_LISTED: usize = 100;
const MAX_DIFF_BYTES: usize = 48 << 10;
const MAX_DIFFSTAT_BYTES: usize = 2 << 20;
const MAX_TAG_BYTES: usize = 1 << 20;

/// Where a push is read from.
pub struct Source<'a> {
    /// Makes a `git` for a bare repository that has the pushed objects.
    pub git: &'a dyn Fn() -> Command,
    /// What the remote has already.
    pub remote_tips: &'a [ObjectId],
    /// Whether a path, from the top of the repository, is excluded.
    pub is_excluded: &'a dyn Fn(&str) -> bool,
}

/// The preview of a push. What cannot be read becomes a warning, so that the person still decides.
pub fn of(source: &Source, refs: &[PushedRef]) -> PushPreview {
    let mut moved = Vec::new();
    for pushed in refs {
        if let (Some(name), Some(new)) = (&pushed.name, &pushed.new) {
            moved.push((name, new, pushed));
        }
    }
    moved.sort_by_key(|(_, _, pushed)| !pushed.force);
    let mut reader = Reader {
        git: Git::new(source.git, TIME_LIMIT),
        remote_tips: source.remote_tips,
        max_listed: MAX_LISTED / moved.len().clamp(1, MAX_REFS),
        warnings: Warnings::new(source.is_excluded),
        gained: Vec::new(),
        preview: PushPreview::default(),
    };
    for (name, new, pushed) in moved.iter().take(MAX_REFS) {
        if reader.add_ref(name, new, pushed).is_err() {
            let what = format!("{name}, which git did not read in time or at all");
            reader.warnings.note_unexamined(&what);
        }
    }
    if moved.len() > MAX_REFS {
        let left_out = text::count((moved.len() - MAX_REFS) as u64, "more ref");
        reader.warnings.note_unexamined(&left_out);
    }
    reader.finish()
}

struct Reader<'a> {
    git: Git<'a>,
    remote_tips: &'a [ObjectId],
    /// How long each list of one ref may be.
    max_listed: usize,
    warnings: Warnings<'a>,
    /// The commits that the refs gain.
    gained: Vec<ObjectId>,
    preview: PushPreview,
}

impl Reader<'_> {
    fn add_ref(
        &mut self,
        name: &RefName,
        new: &ObjectId,
        pushed: &PushedRef,
    ) -> Result<(), Unreadable> {
        if !self.leads_to_a_commit(name, new)? {
            let what = format!("{name}, which does not lead straight to a commit");
            self.warnings.note_unexamined(&what);
            return Ok(());
        }
        let gained = self.read_gained(name, new, pushed.old.as_ref())?;
        let (base, dropped) = match &pushed.old {
            Some(old) if pushed.force => {
                let dropped = Range::read(&self.git, old, std::slice::from_ref(new))?;
                (old.clone(), dropped)
            }
            Some(old) => (old.clone(), Range::default()),
            None => (gained.base(&self.git, new)?, Range::default()),
        };
        let changes = self.diffstat(&base, new)?;
        self.preview.refs.push(RefPreview {
            name: name.clone(),
            commits: self.listed(&gained),
            dropped: self.listed(&dropped),
            changes,
        });
        self.add_diff(&base, new)
    }

    /// A ref can also point at a file or a folder, which no list of commits would show. A tag's message is examined here.
    fn leads_to_a_commit(&mut self, name: &RefName, id: &ObjectId) -> Result<bool, Unreadable> {
        let arguments = ["cat-file", "--batch=%(objecttype)"];
        let object = self
            .git
            .read(&arguments, &format!("{id}\n"), MAX_TAG_BYTES)?;
        let mut lines = object.text.lines();
        match lines.next() {
            Some("commit") => Ok(true),
            Some("tag") => {
                let place = || format!("the message of {name}");
                self.warnings.note_text(&object.text, place);
                if object.is_cut {
                    self.warnings.note_unexamined(&place());
                }
                Ok(lines.nth(1) == Some("type commit"))
            }
            Some("blob" | "tree") => Ok(false),
            _ => Err(Unreadable),
        }
    }

    /// A ref that exists gains commits even if another ref of the remote has them, as when a branch is merged.
    fn read_gained(
        &mut self,
        name: &RefName,
        new: &ObjectId,
        old: Option<&ObjectId>,
    ) -> Result<Range, Unreadable> {
        let had = old.map_or(self.remote_tips, std::slice::from_ref);
        let gained = Range::read(&self.git, new, had)?;
        for commit in &gained.commits {
            let place = || format!("the message of {:.9}", commit.id);
            self.warnings.note_text(&commit.message, place);
            self.gained.push(commit.id.clone());
        }
        if gained.is_cut {
            let newest = gained.commits.len();
            let what = format!("the commits of {name} before the newest {newest}");
            self.warnings.note_unexamined(&what);
        }
        Ok(gained)
    }

    fn listed(&self, range: &Range) -> Commits {
        let mut newest = Vec::new();
        for commit in range.commits.iter().take(self.max_listed) {
            newest.push(Commit {
                id: commit.id.clone(),
                author: to_show(&commit.author),
                subject: to_show(commit.message.lines().next().unwrap_or_default()),
            });
        }
        Commits {
            count: range.commits.len() as u64,
            has_more: range.is_cut,
            newest,
        }
    }

    /// Its paths are warned of too, since a force or a merge can change a file that no gained commit shows.
    fn diffstat(&mut self, base: &ObjectId, new: &ObjectId) -> Result<Diffstat, Unreadable> {
        let arguments = [
            &["diff-tree", "--numstat", "-z"],
            &PLAIN_DIFF[..],
            &[base, new],
        ]
        .concat();
        let printed = self.git.read(&arguments, "", MAX_DIFFSTAT_BYTES)?;
        if printed.is_cut {
            self.warnings
                .note_unexamined("some files, which the diffstat does not count");
        }
        let mut stat = Diffstat::default();
        for record in printed.text.split_terminator('\0') {
            let fields: Vec<&str> = record.splitn(3, '\t').collect();
            let [added, removed, path] = fields[..] else {
                continue;
            };
            self.warnings.note_path(path);
            let file = ChangedFile {
                path: to_show(path),
                added: added.parse().ok(),
                removed: removed.parse().ok(),
            };
            stat.files += 1;
            stat.added += file.added.unwrap_or(0);
            stat.removed += file.removed.unwrap_or(0);
            stat.largest.push(file);
        }
        let lines = |file: &ChangedFile| file.added.unwrap_or(0) + file.removed.unwrap_or(0);
        stat.largest.sort_by_key(|file| Reverse(lines(file)));
        stat.largest.truncate(self.max_listed);
        Ok(stat)
    }

    fn add_diff(&mut self, base: &ObjectId, new: &ObjectId) -> Result<(), Unreadable> {
        if self.preview.is_diff_cut {
            return Ok(());
        }
        let room = MAX_DIFF_BYTES.saturating_sub(self.preview.diff.len());
        let arguments = [&["diff-tree", "-p"], &PLAIN_DIFF[..], &[base, new]].concat();
        let printed = self.git.read(&arguments, "", room)?;
        // Half a line could hold half a secret, which would no longer be recognised.
        let whole_lines = printed.text.rsplit_once('\n').map(|(lines, _)| lines);
        if let Some(lines) = whole_lines {
            self.preview.diff += &hide_secrets(lines);
            self.preview.diff.push('\n');
        }
        self.preview.is_diff_cut = printed.is_cut;
        Ok(())
    }

    fn finish(mut self) -> PushPreview {
        let mut seen = BTreeSet::new();
        self.gained.retain(|id| seen.insert(id.clone()));
        if scan::commits(&self.git, &self.gained, &mut self.warnings).is_err() {
            self.warnings
                .note_unexamined("the commits' changes, which git did not read in time or at all");
        }
        PushPreview {
            warnings: self.warnings.into_list(),
            ..self.preview
        }
    }
}
