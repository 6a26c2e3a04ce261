//! A planned box, summed up for the log.

use super::{confined::Confined, mounts::Mount};
use crate::{host::paths, model::BoxRecord};
use std::path::Path;

impl Confined<'_> {
    /// The outermost of the machine's paths that the box can read and change. The run's own private folders are left out.
    pub fn record(&self) -> BoxRecord {
        let (mut read, mut write) = (Vec::new(), Vec::new());
        for (_, mount) in self.plan.mounts.in_order() {
            match mount {
                Mount::ReadOnly(from) => read.push(from.as_path()),
                Mount::Writable(from) => write.push(from.as_path()),
                Mount::Link(_) | Mount::Empty => {}
            }
        }
        let is_users = |path: &&Path| {
            !path.starts_with(&self.places.run) && !path.starts_with(&self.places.private_home)
        };
        write.retain(is_users);
        read.retain(|path| {
            is_users(path) && !write.iter().any(|writable| path.starts_with(writable))
        });

        let mut record = BoxRecord::default();
        let mut room = BoxRecord::MAX_PATH_BYTES;
        for (mounted, listed) in [(write, &mut record.write), (read, &mut record.read)] {
            for path in outermost(mounted) {
                match paths::absolute(path) {
                    Ok(path) if path.len() <= room => {
                        room -= path.len();
                        listed.insert(path);
                    }
                    Ok(_) | Err(_) => record.unlisted += 1,
                }
            }
        }
        record
    }
}

fn outermost(mut paths: Vec<&Path>) -> Vec<&Path> {
    paths.sort();
    paths.dedup_by(|later, earlier| later.starts_with(earlier));
    paths
}
