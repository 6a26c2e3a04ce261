//! An OIDC issuer on loopback, which also hands out tokens as GitHub Actions does.

use crate::{serving::Server, world::*};
use aws_lc_rs::{
    encoding::AsDer,
    rsa::{KeyPair, KeySize},
    signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair},
};
use jsonwebtoken::{Algorithm, EncodingKey, Header, jwk::Jwk};
use std::{
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
};

/// What a job presents to be given a token.
pub const RUNNER_SECRET: &str = "decoy-runner-secret";

#[derive(Clone)]
pub struct Issuer {
    pub url: String,
    state: Arc<Mutex<State>>,
}

struct State {
    header: Header,
    key: EncodingKey,
    is_down: bool,
    fetches: usize,
}

fn new_key(algorithm: Algorithm) -> (Header, EncodingKey) {
    let key = if algorithm == Algorithm::RS256 {
        // A 2048-bit key's PKCS #1 form follows a PKCS #8 header of this length.
        let pkcs8 = KeyPair::generate(KeySize::Rsa2048)
            .unwrap()
            .as_der()
            .unwrap();
        EncodingKey::from_rsa_der(&pkcs8.as_ref()[26..])
    } else {
        let pair = EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING).unwrap();
        EncodingKey::from_ec_der(pair.to_pkcs8v1().unwrap().as_ref())
    };
    let mut header = Header::new(algorithm);
    header.kid = Some(fastrand::u64(..).to_string());
    (header, key)
}

pub fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

impl Issuer {
    /// It signs with RS256, as GitHub and GitLab do.
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (header, key) = new_key(Algorithm::RS256);
        let state = State {
            header,
            key,
            is_down: false,
            fetches: 0,
        };
        let issuer = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::new(state.into()),
        };
        let serving = issuer.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                serving.answer(stream);
            }
        });
        issuer
    }

    /// The `[[workloads]]` entry that lets its usual job ask under this consent.
    pub fn workload(&self, consent: &str) -> String {
        format!(
            "\n[[workloads]]\nissuer = '{}'\naudience = 'delegation'\nconsent = '{consent}'\n\
             claims = {{ repository = 'acme/site', ref = 'refs/heads/main' }}\n",
            self.url
        )
    }

    /// The usual job's claims, with these changed. A null takes one away.
    pub fn claims(&self, changes: Value) -> Value {
        let mut claims = json!({
            "iss": self.url, "aud": "delegation", "jti": fastrand::u64(..).to_string(),
            "iat": now(), "nbf": now() - 5, "exp": now() + 300,
            "sub": "repo:acme/site:ref:refs/heads/main", "repository": "acme/site",
            "ref": "refs/heads/main", "run_id": "77",
        });
        let fields = claims.as_object_mut().unwrap();
        fields.extend(changes.as_object().unwrap().clone());
        fields.retain(|_, value| !value.is_null());
        claims
    }

    pub fn token(&self, changes: Value) -> String {
        let state = self.state.lock().unwrap();
        jsonwebtoken::encode(&state.header, &self.claims(changes), &state.key).unwrap()
    }

    /// The usual job, with a fresh token.
    pub fn job(&self, world: &World, server: &Server) -> World {
        world.job(server, &self.token(json!({})))
    }

    /// Withdraws its key, for an ES256 one.
    pub fn rotate(&self) {
        let mut state = self.state.lock().unwrap();
        (state.header, state.key) = new_key(Algorithm::ES256);
    }

    pub fn go_down(&self) {
        self.state.lock().unwrap().is_down = true;
    }

    /// How often its discovery document has been asked for.
    pub fn fetches(&self) -> usize {
        self.state.lock().unwrap().fetches
    }

    fn answer(&self, mut stream: TcpStream) {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let (status, body) = match self.document(&head) {
            Some(document) => (200, document.to_string()),
            None => (503, String::new()),
        };
        let length = body.len();
        let _ = write!(
            stream,
            "HTTP/1.1 {status} X\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n{body}"
        );
    }

    fn document(&self, head: &[String]) -> Option<Value> {
        let path = head.first()?.split(' ').nth(1)?;
        if let Some(audience) = path.strip_prefix("/token?api-version=2.0&audience=") {
            head.iter()
                .find(|line| line.ends_with(&format!("Bearer {RUNNER_SECRET}")))?;
            return Some(json!({ "value": self.token(json!({ "aud": audience })) }));
        }
        let mut state = self.state.lock().unwrap();
        state.fetches += usize::from(path == "/.well-known/openid-configuration");
        match path {
            _ if state.is_down => None,
            "/.well-known/openid-configuration" => {
                Some(json!({ "issuer": self.url, "jwks_uri": format!("{}/keys", self.url) }))
            }
            "/keys" => {
                let mut key = Jwk::from_encoding_key(&state.key, state.header.alg).unwrap();
                key.common.key_id.clone_from(&state.header.kid);
                Some(json!({ "keys": [{ "kty": "unheard-of" }, key] }))
            }
            _ => None,
        }
    }
}

impl World {
    /// A machine with no ledger and no key, which has this OIDC token in a file.
    pub fn job(&self, server: &Server, token: &str) -> Self {
        let file = self.write(
            &format!("tokens/{}", fastrand::u64(..)),
            format!("{token}\r\n"),
        );
        self.remote(server)
            .keyless()
            .with("DELEGATION_OIDC_TOKEN_FILE", file)
    }

    /// Applies the starter policy with this added.
    pub fn apply_with_starter(&self, more: &str) -> String {
        let starter = std::fs::read_to_string(format!("{PROJECT}/examples/policies/coding.toml"));
        self.apply(&format!("{}\n{more}", starter.unwrap()), "")
    }
}
