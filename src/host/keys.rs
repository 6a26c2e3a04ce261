//! A principal's OpenSSH key: reading it, making one, and signing with it.

use super::{create_text, read_text, variable};
use crate::{
    decide::approval::NAMESPACE,
    model::{Code, Explain, PublicKey, Result, ShortText},
};
use ssh_key::{
    Algorithm, HashAlg, LineEnding, PrivateKey, getrandom::SysRng, private::Ed25519Keypair,
};
use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

const PASSPHRASE_TRIES: usize = 3;

/// A principal's OpenSSH key, as its file has it.
pub struct Key {
    pub path: PathBuf,
    pub public: PublicKey,
    /// What `ssh-keygen -C` wrote, which is usually its owner's name.
    pub comment: Option<ShortText>,
    /// None when the file holds only the public half.
    private: Option<PrivateKey>,
}

fn public_in(text: &str, path: &Path) -> Result<PublicKey> {
    let (text, hint) = (
        text.trim(),
        "pass the .pub file of a key made by `ssh-keygen -t ed25519`",
    );
    Code::Invalid.unless(
        !text.contains("PRIVATE KEY"),
        format_args!("{} is a private key", path.display()),
        hint,
    )?;
    Code::Invalid.unless(
        text.lines().count() <= 1,
        format_args!("{} has several lines", path.display()),
        hint,
    )?;
    text.parse().explain(Code::Invalid, path.display(), hint)
}

impl Key {
    /// Reads a private key, locked or not, or the public half of one that an ssh-agent holds.
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        if !text.contains("PRIVATE KEY") {
            return Self::public_half(&text, path);
        }
        let private = PrivateKey::from_openssh(text.trim()).explain(
            Code::Invalid,
            format_args!("{} is not an OpenSSH private key", path.display()),
            "`ssh-keygen -p -f FILE` rewrites an older key in OpenSSH's format",
        )?;
        Self::holding(private, path)
    }

    /// Reads a `.pub` file, and refuses a private key.
    pub fn read_public(path: &Path) -> Result<Self> {
        Self::public_half(&read_text(path)?, path)
    }

    fn public_half(line: &str, path: &Path) -> Result<Self> {
        let public = public_in(line, path)?;
        let after_type_and_key: Vec<&str> = line.split_whitespace().skip(2).collect();
        let comment = Some(after_type_and_key.join(" ")).filter(|comment| !comment.is_empty());
        Ok(Self {
            path: path.to_owned(),
            public,
            comment: comment.and_then(|comment| comment.parse().ok()),
            private: None,
        })
    }

    fn holding(private: PrivateKey, path: &Path) -> Result<Self> {
        let mut key =
            Self::public_half(&private.public_key().to_openssh().unwrap_or_default(), path)?;
        // A locked key's comment is locked with it.
        if private.is_encrypted()
            && let Ok(beside) = Self::read_public(&path.with_added_extension("pub"))
            && beside.public == key.public
        {
            key.comment = beside.comment;
        }
        Ok(Self {
            private: Some(private),
            ..key
        })
    }

    /// Makes an Ed25519 key at `path`, and `path.pub` beside it. It is returned unlocked.
    pub fn generate(path: &Path, comment: &str, passphrase: Option<&str>) -> Result<Self> {
        let mut private = PrivateKey::from(Ed25519Keypair::from_seed(&super::random()?));
        private.set_comment(comment);
        let stored = passphrase.map_or_else(
            || Ok(private.clone()),
            |phrase| private.encrypt(&mut SysRng, phrase),
        );
        let text = stored.and_then(|stored| stored.to_openssh(LineEnding::LF));
        create_text(
            path,
            &text.explain(
                Code::Unavailable,
                "cannot make a key",
                "use `ssh-keygen -t ed25519`",
            )?,
        )?;
        let key = Self::holding(private, path)?;
        create_text(
            &path.with_added_extension("pub"),
            &format!("{} {comment}\n", key.public),
        )?;
        Ok(key)
    }

    /// Whether signing may take a passphrase.
    pub fn is_locked(&self) -> bool {
        self.private
            .as_ref()
            .is_some_and(|private| private.is_encrypted() && !on_hardware(private))
    }

    /// Whether anything that can read the file can sign with it.
    pub fn is_unprotected(&self) -> bool {
        self.private
            .as_ref()
            .is_some_and(|private| !private.is_encrypted() && !on_hardware(private))
    }

    /// Signs in this process if it can, else through `ssh-keygen`. `ask` is called only if a passphrase is the
    /// one way left, and the key then stays unlocked.
    pub fn sign(
        &mut self,
        message: &str,
        ask: impl Fn(&Path, bool) -> Result<String>,
    ) -> Result<String> {
        let private = match &self.private {
            Some(private) if on_hardware(private) => {
                return self.ssh_keygen(&self.path, &[], message);
            }
            Some(private) if !private.is_encrypted() => private,
            Some(locked) => {
                if let Ok(signature) = self.through_agent(message) {
                    return Ok(signature);
                }
                let unlocked = unlock(locked, &self.path, ask)?;
                self.private.insert(unlocked)
            }
            None => return self.through_agent(message),
        };
        let signature = private.sign(NAMESPACE, HashAlg::Sha512, message.as_bytes());
        let armored = signature.and_then(|signature| signature.to_pem(LineEnding::LF));
        armored.explain(
            Code::KeyUnavailable,
            format_args!("cannot sign with {}", self.path.display()),
            "use an Ed25519 key",
        )
    }

    fn through_agent(&self, message: &str) -> Result<String> {
        Code::KeyUnavailable.unless(
            variable("SSH_AUTH_SOCK").is_some(),
            format_args!(
                "{} is a public key, and no ssh-agent is running",
                self.path.display()
            ),
            "pass the private key as --key, or load it with `ssh-add`",
        )?;
        let public = tempfile::NamedTempFile::new()
            .and_then(|mut file| writeln!(file, "{}", self.public).map(|()| file));
        let public = public.explain(
            Code::KeyUnavailable,
            "cannot write a temporary file",
            "check TMPDIR",
        )?;
        self.ssh_keygen(public.path(), &["-U"], message)
    }

    fn ssh_keygen(&self, file: &Path, options: &[&str], message: &str) -> Result<String> {
        let output = run_ssh_keygen(file, options, message).explain(
            Code::KeyUnavailable,
            "cannot run ssh-keygen",
            "install OpenSSH",
        )?;
        Code::KeyUnavailable.unless(
            output.status.success(),
            format_args!("ssh-keygen could not sign with {}", self.path.display()),
            "load the key with `ssh-add`, or plug in its token",
        )?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

fn unlock(
    locked: &PrivateKey,
    path: &Path,
    ask: impl Fn(&Path, bool) -> Result<String>,
) -> Result<PrivateKey> {
    for attempt in 0..PASSPHRASE_TRIES {
        if let Ok(unlocked) = locked.decrypt(ask(path, attempt > 0)?) {
            return Ok(unlocked);
        }
    }
    Err(Code::KeyUnavailable.because("wrong passphrase", "try again"))
}

fn run_ssh_keygen(
    file: &Path,
    options: &[&str],
    message: &str,
) -> std::io::Result<std::process::Output> {
    // A hardware token asks for a touch on stderr.
    let stderr = if options.is_empty() {
        Stdio::inherit()
    } else {
        Stdio::null()
    };
    let mut command =
        Command::new(super::programs::find("ssh-keygen", &[]).ok_or(std::io::ErrorKind::NotFound)?);
    command
        .args(["-Y", "sign", "-n", NAMESPACE])
        .args(options)
        .arg("-f")
        .arg(file);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(stderr)
        .spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        // If it has ended already, its status says why.
        let _ = stdin.write_all(message.as_bytes());
    }
    child.wait_with_output()
}

fn on_hardware(private: &PrivateKey) -> bool {
    matches!(
        private.algorithm(),
        Algorithm::SkEd25519 | Algorithm::SkEcdsaSha2NistP256
    )
}
