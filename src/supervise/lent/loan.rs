//! A tool that is ready to be lent: its program, its credential and its hosts, as this machine has them.

use super::{
    catalogue,
    mask::secrets_in,
    tool::{Login, Tool},
};
use crate::{
    host::{self, home::Home, paths, programs},
    model::{AbsolutePath, Code, Confinement, Explain, HostPattern, Result, ToolName, text},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};
use walkdir::WalkDir;

/// How many files in a folder of credentials are searched for values to mask.
const MAX_FILES_SEARCHED: usize = 200;

/// One lent tool. It has no `Debug`, since it holds the credential.
pub struct Loan {
    pub name: ToolName,
    pub tool: Tool,
    /// The real program, under the name that it was found by.
    pub(super) program: PathBuf,
    pub(super) hosts: BTreeSet<HostPattern>,
    pub(super) variables: BTreeMap<String, String>,
    /// Its files that exist: where it looks for each, and where that really is.
    pub(super) files: Vec<(PathBuf, PathBuf)>,
    /// A file that is made for it, with its text.
    pub(super) login_file: Option<(PathBuf, String)>,
    /// What is masked in its output.
    pub(super) secrets: Vec<String>,
}

/// Makes ready each tool that a box is to borrow. `writable` is what that box can change.
pub fn prepare(terms: &Confinement, home: &Home, writable: &[AbsolutePath]) -> Result<Vec<Loan>> {
    if terms.lend.is_empty() {
        return Ok(Vec::new());
    }
    let file = home.root.join("tools.toml");
    let mut tools = catalogue::read(&file)?;
    let mut loans = Vec::new();
    for name in &terms.lend {
        let tool = catalogue::take(&mut tools, name, &file)?;
        if let Some(variable) = tool
            .env
            .iter()
            .find(|variable| terms.env.contains(*variable))
        {
            return Err(Code::Invalid.because(
                format!("--env {variable} would put the credential of {name} into the box"),
                format!("leave it out; --lend {name} is enough"),
            ));
        }
        loans.push(Loan::new(name.clone(), tool, writable)?);
    }
    Ok(loans)
}

impl Loan {
    fn new(name: ToolName, mut tool: Tool, writable: &[AbsolutePath]) -> Result<Self> {
        check_server_arguments(&name, &tool, writable)?;
        let login = tool.login.take();
        let mut loan = Self {
            program: find_program(&name, &tool, writable)?,
            hosts: tool.hosts.iter().cloned().collect(),
            variables: BTreeMap::new(),
            files: Vec::new(),
            login_file: None,
            secrets: Vec::new(),
            name,
            tool,
        };
        loan.take_variables();
        loan.find_files(writable)?;
        if let Some(login) = &login {
            loan.log_in(login)?;
        }
        loan.find_hosts()?;
        Ok(loan)
    }

    /// One line for the banner.
    pub fn in_words(&self) -> String {
        let only = self.tool.only.as_ref().map(|only| format!(" {only}"));
        let hosts = Some(text::list(&self.hosts)).filter(|hosts| !hosts.is_empty());
        format!(
            "{}{}, with your login, to {}",
            self.program.display(),
            only.unwrap_or_default(),
            hosts.as_deref().unwrap_or("no host")
        )
    }

    fn take_variables(&mut self) {
        for name in self.tool.env.iter().chain(&self.tool.settings) {
            let Some(value) = host::variable(name) else {
                continue;
            };
            if self.tool.env.contains(name) {
                self.secrets.push(value.clone());
            }
            self.variables.insert(name.to_string(), value);
        }
        for (name, value) in &self.tool.set {
            self.variables.insert(name.to_string(), value.clone());
        }
    }

    fn find_files(&mut self, writable: &[AbsolutePath]) -> Result<()> {
        for written in &self.tool.read {
            let named = in_home(written)?;
            let Ok(real) = named.canonicalize() else {
                continue;
            };
            let mut folders = writable.iter().map(|folder| folder.as_path());
            if let Some(folder) = folders.find(|folder| {
                real.starts_with(folder) || named.starts_with(folder) || folder.starts_with(&real)
            }) {
                return Err(Code::Invalid.because(
                    format!(
                        "{} keeps its login in {written}, and the box can change {}",
                        self.name,
                        folder.display()
                    ),
                    "keep the two apart",
                ));
            }
            for entry in WalkDir::new(&real)
                .into_iter()
                .flatten()
                .take(MAX_FILES_SEARCHED)
            {
                if entry.file_type().is_file()
                    && let Ok(text) = host::read_text(entry.path())
                {
                    self.secrets.extend(secrets_in(&text));
                }
            }
            self.files.push((named, real));
        }
        Ok(())
    }

    fn log_in(&mut self, login: &Login) -> Result<()> {
        let credential = self.ask_outside(&login.run).explain(
            Code::Unavailable,
            format!("{} has no login to lend", self.name),
            &login.cure,
        )?;
        for name in &login.variables {
            self.variables.insert(name.to_string(), credential.clone());
            self.secrets.push(credential.clone());
        }
        if let Some(file) = &login.file {
            self.secrets.extend(secrets_in(&credential));
            self.login_file = Some((in_home(file)?, credential));
        }
        Ok(())
    }

    fn find_hosts(&mut self) -> Result<()> {
        if self.tool.hosts_from.is_empty() {
            return Ok(());
        }
        let what = format!("the hosts of {} cannot be told", self.name);
        let hint = "see that it works outside the box";
        let printed =
            self.ask_outside(&self.tool.hosts_from)
                .explain(Code::Unavailable, &what, hint)?;
        for address in printed.split_whitespace() {
            let host = host_of(address).ok_or("it printed something that is no address");
            self.hosts
                .insert(host.explain(Code::Unavailable, &what, hint)?);
        }
        Ok(())
    }

    /// What the real program prints. It runs in `/` and with the trusted `PATH`, so that it finds no setting or program of the project's.
    fn ask_outside(&self, arguments: &[String]) -> anyhow::Result<String> {
        let output = Command::new(&self.program)
            .args(arguments)
            .env("PATH", programs::trusted_path())
            .envs(&self.variables)
            .current_dir("/")
            .stdin(Stdio::null())
            .output()?;
        let printed = String::from_utf8(output.stdout)?.trim().to_owned();
        let said = String::from_utf8_lossy(&output.stderr);
        anyhow::ensure!(
            output.status.success() && !printed.is_empty(),
            "`{} {}` said: {}",
            self.name,
            arguments.join(" "),
            said.lines().next().unwrap_or("nothing")
        );
        Ok(printed)
    }
}

/// A file of the project's among them may be the server's code, which the agent could then rewrite.
fn check_server_arguments(name: &ToolName, tool: &Tool, writable: &[AbsolutePath]) -> Result<()> {
    Code::Invalid.unless(
        tool.mcp || tool.args.is_empty(),
        format!("[{name}] has args, which only an MCP server can have"),
        "add `mcp = true`, or remove them",
    )?;
    for argument in &tool.args {
        let path = Path::new("/").join(argument.rsplit('=').next().unwrap_or_default());
        let is_writable = |name: AbsolutePath| writable.iter().any(|it| it.encloses(&name));
        if !path.is_dir() && paths::both_names(&path).any(is_writable) {
            return Err(Code::Invalid.because(
                format!("{name} would be started with {argument}, which the box can change"),
                "keep the server's code and settings outside the project, and list them in `read`",
            ));
        }
    }
    Ok(())
}

fn find_program(name: &ToolName, tool: &Tool, writable: &[AbsolutePath]) -> Result<PathBuf> {
    let mut program = tool.program.clone().unwrap_or(name.to_string());
    if program.contains('/') {
        let path = in_home(&program)?;
        let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
        let in_real_folder = folder
            .zip(path.file_name())
            .map(|(folder, name)| folder.join(name));
        program = in_real_folder.unwrap_or(path).to_string_lossy().into();
    }
    let is_writable = |path: &PathBuf| writable.iter().any(|folder| path.starts_with(&**folder));
    let found = programs::find_as_named(&program, writable).filter(|path| !is_writable(path));
    found.ok_or_else(|| {
        Code::Invalid.because(
            format!("{name} cannot be lent, since {program} is not installed where the box cannot change it"),
            "install it outside the project, or set its `program` in tools.toml",
        )
    })
}

fn in_home(written: &str) -> Result<PathBuf> {
    match (written.strip_prefix("~/"), paths::user_home()) {
        (Some(rest), Some(home)) => Ok(home.join(rest)),
        _ if written.starts_with('/') => Ok(written.into()),
        _ => Err(Code::Invalid.because(
            format!("tools.toml names {written}, which is relative"),
            "start it with / or ~/",
        )),
    }
}

fn host_of(address: &str) -> Option<HostPattern> {
    HostPattern::of_url(&address.parse().ok()?)
}
