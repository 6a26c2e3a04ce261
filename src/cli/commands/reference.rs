//! Completions and man pages, generated from the commands' own definitions.

use crate::{
    cli::{Cli, Exit, terminal},
    model::{Code, Explain},
};
use clap::CommandFactory;
use std::path::Path;

pub fn completions(shell: clap_complete::Shell) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "delegation", &mut script);
    terminal::stream(script.trim_ascii_end()).map(|_| 0)
}

pub fn man(folder: &Path) -> Exit {
    clap_mangen::generate_to(Cli::command(), folder).explain(
        Code::Invalid,
        folder.display(),
        "name a folder that exists",
    )?;
    Ok(0)
}
