//! Real remotes on loopback that take a credential: `sshd`, and `git http-backend` behind a password.

use crate::world::*;
use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    os::fd::OwnedFd,
    process::Stdio,
};

pub const PASSWORD: &str = "decoy-password-7f3a";
/// `me:` and that password.
const AUTHORIZATION: &str = "Basic bWU6ZGVjb3ktcGFzc3dvcmQtN2YzYQ==";

fn listen(world: &World, answer: fn(&World, TcpStream)) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let world = world.detached();
    std::thread::spawn(move || {
        listener
            .incoming()
            .for_each(|stream| answer(&world, stream.unwrap()))
    });
    port
}

/// The address of `remote.git` over SSH. The user's own git config names the key.
pub fn over_ssh(world: &World) -> String {
    // Only root needs this folder, and only root can make it.
    let _ = std::fs::create_dir("/run/sshd");
    world.sh("cd; ssh-keygen -q -N '' -t ed25519 -f id; ssh-keygen -q -N '' -t ed25519 -f host
        printf 'HostKey %s\\nAuthorizedKeysFile %s\\nStrictModes no\\n' ~/host ~/id.pub > sshd_config
        echo \"* $(cat host.pub)\" > known
        git config --global core.sshCommand \"ssh -F /dev/null -i $HOME/id -o UserKnownHostsFile=$HOME/known\"");
    let port = listen(world, |world, stream| {
        world
            .program("/usr/sbin/sshd")
            .args(["-i", "-f", &world.path("user/sshd_config")])
            .stdin(OwnedFd::from(stream.try_clone().unwrap()))
            .stdout(OwnedFd::from(stream))
            .status()
            .unwrap();
    });
    format!("ssh://127.0.0.1:{port}{}", world.path("remote.git"))
}

/// The address of `remote.git` over HTTP, with no credential in it.
pub fn over_http(world: &World) -> String {
    format!("http://127.0.0.1:{}/remote.git", listen(world, answer_http))
}

fn answer_http(world: &World, mut stream: TcpStream) {
    let mut reader = BufReader::new(stream.try_clone().unwrap());
    let mut lines = reader.by_ref().lines().map(Result::unwrap);
    let request = lines.next().unwrap();
    let headers: BTreeMap<_, _> = lines
        .take_while(|line| !line.is_empty())
        .filter_map(|line| {
            line.split_once(": ")
                .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        })
        .collect();
    let header = |name: &str| headers.get(name).cloned().unwrap_or_default();
    let mut body = vec![0; header("content-length").parse().unwrap_or(0)];
    reader.read_exact(&mut body).unwrap();
    if header("authorization") != AUTHORIZATION {
        let refusal = "HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm=\"git\"\r\n\r\n";
        return stream.write_all(refusal.as_bytes()).unwrap();
    }

    let words: Vec<_> = request.split(' ').collect();
    let (path, query) = words[1].split_once('?').unwrap_or((words[1], ""));
    stream.write_all(b"HTTP/1.0 200 OK\r\n").unwrap();
    let mut backend = world
        .program("git")
        .arg("http-backend")
        .env("GIT_PROJECT_ROOT", &world.root)
        .env("GIT_HTTP_EXPORT_ALL", "1")
        .env("REMOTE_USER", "me")
        .env("REQUEST_METHOD", words[0])
        .env("PATH_INFO", path)
        .env("QUERY_STRING", query)
        .env("CONTENT_TYPE", header("content-type"))
        .env("HTTP_CONTENT_ENCODING", header("content-encoding"))
        .env("HTTP_GIT_PROTOCOL", header("git-protocol"))
        .stdin(Stdio::piped())
        .stdout(OwnedFd::from(stream))
        .spawn()
        .unwrap();
    backend.stdin.take().unwrap().write_all(&body).unwrap();
    backend.wait().unwrap();
}
