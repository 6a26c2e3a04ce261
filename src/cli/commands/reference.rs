//! Completions and man pages, generated from the commands' own definitions.

use crate::{
    cli::invocation::Exit,
    host::terminal,
    model::{Code, Explain},
};
use std::path::Path;

pub(super) fn completions(mut program: clap::Command, shell: clap_complete::Shell) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "delegation", &mut script);
    terminal::print_line(script.trim_ascii_end())?;
    Ok(0)
}

pub(super) fn man(program: clap::Command, folder: &Path) -> Exit {
    clap_mangen::generate_to(program, folder).explain(
        Code::Invalid,
        folder.display(),
        "name a folder that exists",
    )?;
    Ok(0)
}
