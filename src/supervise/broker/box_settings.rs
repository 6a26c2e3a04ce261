//! Git's settings in the box. They only show git the way to the broker, so nothing rests on the agent keeping them.

use super::remotes::Remotes;
use crate::{
    host::git_config::quoted,
    model::{Code, Explain, Result, text},
    supervise::{run_folder::RunFolder, sandbox::Confined},
};
use std::{collections::BTreeSet, fs, io, path::Path};

/// Stands in for ssh, whose own failure would send an agent looking for keys.
const NO_SSH: &str = "echo 'delegation: the box has no SSH key. Git reaches only the remotes that the project had \
    when the run began, by their names, as in `git push origin`. Ask the person to add a remote or to check out a submodule, \
    and to start again.' >&2; exit 255; :";
const LFS_FILTER: &str =
    "[filter \"lfs\"]\n\tprocess = git-lfs filter-process\n\trequired = true\n";

/// Has git in the box use the remote helper for each remote that is brokered.
pub fn send_git_to_the_broker(
    confined: &mut Confined,
    remotes: &Remotes,
    folder: &RunFolder,
) -> Result<()> {
    write_settings(confined, remotes, folder).explain(
        Code::Unavailable,
        "cannot write git's settings for the box",
        "check TMPDIR and the free space",
    )
}

fn write_settings(
    confined: &mut Confined,
    remotes: &Remotes,
    folder: &RunFolder,
) -> io::Result<()> {
    let settings = confined.places.settings.clone();
    fs::create_dir_all(&settings)?;
    let mut all = format!(
        "[include]\n\tpath = gitconfig\n\
         [protocol \"delegation\"]\n\tallow = always\n\
         [ssh]\n\tvariant = ssh\n\
         [core]\n\tsshCommand = {}\n",
        quoted(NO_SSH)
    );
    for (index, repository) in remotes.repositories.iter().enumerate() {
        // An alias is found even where a login shell has reset PATH.
        let helper = format!(
            "!{} git-remote {} {index}",
            text::quoted(&folder.program().to_string_lossy()),
            text::quoted(&folder.socket().to_string_lossy())
        );
        let mut own = format!("[alias]\n\tremote-delegation = {}\n", quoted(&helper));
        let routes = &repository.routes;
        let names: BTreeSet<_> = routes.iter().map(|route| &route.remote_name).collect();
        for name in names {
            own += &format!("[remote {}]\n\tvcs = delegation\n", quoted(name));
        }
        if routes.iter().any(|route| route.uses_lfs) {
            own += LFS_FILTER;
            // Its hook would fail for want of a credential, before the broker could give the reason.
            confined.plan.set("GIT_LFS_SKIP_PUSH", "1");
        }
        fs::write(settings.join(format!("git-remotes-{index}")), own)?;

        let pattern = as_pattern(&repository.git_folder);
        for condition in [
            format!("gitdir:{pattern}"),
            format!("gitdir:{pattern}/worktrees/*"),
        ] {
            all += &format!(
                "[includeIf {}]\n\tpath = git-remotes-{index}\n",
                quoted(&condition)
            );
        }
    }
    let file = settings.join("git-remotes");
    fs::write(&file, all)?;
    confined.plan.set("GIT_CONFIG_SYSTEM", file);
    Ok(())
}

fn as_pattern(path: &Path) -> String {
    let mut pattern = String::new();
    for character in path.to_string_lossy().chars() {
        match character {
            '*' | '?' | '[' | '\\' => pattern.extend(['\\', character]),
            '\n' => pattern.push('?'),
            _ => pattern.push(character),
        }
    }
    pattern
}
