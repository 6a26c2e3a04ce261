//! Keeps a credential out of a tool's output. It is the last guard, and knows a value only as it is written.

const MASK: &[u8] = b"[hidden]";
/// A shorter value would be found all over ordinary output.
const MIN_BYTES: usize = 6;
/// In a file of settings, the key of a credential has one of these in it.
const KEY_WORDS: [&str; 6] = ["token", "secret", "password", "_auth", "key-data", "key\""];

/// The values in a file that look like credentials: those of such keys in YAML, TOML, INI or JSON, or the file's only word.
pub fn secrets_in(text: &str) -> Vec<String> {
    if let [only] = text.split_whitespace().collect::<Vec<_>>()[..]
        && !only.trim_end_matches('=').contains(['=', '{'])
    {
        return vec![only.into()];
    }
    let mut secrets = Vec::new();
    for entry in text.split(['\n', ',']) {
        let lower = entry.to_ascii_lowercase();
        let Some(key) = KEY_WORDS.iter().filter_map(|word| lower.find(word)).min() else {
            continue;
        };
        if let Some((_, value)) = entry
            .get(key..)
            .and_then(|rest| rest.split_once(['=', ':']))
        {
            secrets.push(value.trim_matches([' ', '\t', '\r', '"', '\'', '}']).into());
        }
    }
    secrets
}

/// Masks one stream, however it is cut into pieces.
pub struct Mask<'a> {
    /// The longest first, so that one which starts with another is masked whole.
    secrets: Vec<&'a [u8]>,
    /// The end of the stream so far, which may be the start of a secret.
    held: Vec<u8>,
}

impl<'a> Mask<'a> {
    /// A mask for these values.
    pub fn new(secrets: &'a [String]) -> Self {
        let mut secrets: Vec<_> = secrets
            .iter()
            .map(|secret| secret.trim().as_bytes())
            .collect();
        secrets.retain(|secret| secret.len() >= MIN_BYTES);
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self {
            secrets,
            held: Vec::new(),
        }
    }

    /// What can be shown once this piece has come. An empty piece is the end of the stream.
    pub fn pass(&mut self, piece: &[u8]) -> Vec<u8> {
        let more_may_come = !piece.is_empty();
        let text = [&self.held, piece].concat();
        let (mut rest, mut shown) = (&text[..], Vec::with_capacity(text.len()));
        while let Some((first, others)) = rest.split_first() {
            let mut candidates = self
                .secrets
                .iter()
                .filter(|secret| secret.first() == Some(first));
            let is_cut_off = |secret: &&[u8]| secret.len() > rest.len() && secret.starts_with(rest);
            if more_may_come && candidates.clone().any(is_cut_off) {
                break;
            }
            match candidates.find_map(|secret| rest.strip_prefix(*secret)) {
                Some(after) => {
                    shown.extend(MASK);
                    rest = after;
                }
                None => {
                    shown.push(*first);
                    rest = others;
                }
            }
        }
        self.held = rest.into();
        shown
    }
}

#[cfg(test)]
mod tests {
    use super::{Mask, secrets_in};

    #[test]
    fn a_secret_is_masked_wherever_the_stream_is_cut() {
        let secrets = ["abcabd".into(), "abcabd-long".into(), "on".into()];
        let text = b"on abcabcabd, abcabd-long and abcabd-lo abcab";
        for size in 1..=text.len() {
            let mut mask = Mask::new(&secrets);
            let pieces = text.chunks(size).chain([&[][..]]);
            let shown: Vec<u8> = pieces.flat_map(|piece| mask.pass(piece)).collect();
            assert_eq!(
                shown, b"on abc[hidden], [hidden] and [hidden]-lo abcab",
                "{size}"
            );
        }
    }

    #[test]
    fn credentials_are_found_in_each_kind_of_file() {
        for text in [
            "github.com:\r\n    user: me\r\n    oauth_token: decoy==\r\n",
            "[default]\nregion = eu\naws_secret_access_key = decoy==\n",
            "//registry.npmjs.org/:_authToken=decoy==",
            "[registry]\ntoken = \"decoy==\"",
            r#"{"region":"eu","accessToken":"decoy=="}"#,
            "decoy==\n",
        ] {
            assert_eq!(secrets_in(text), ["decoy=="], "{text}");
        }
    }
}
