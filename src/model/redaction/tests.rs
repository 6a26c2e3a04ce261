//! Commands with secrets, and commands that only look as if they had one.

use super::*;

/// Each secret stands between « and ».
const WITH_SECRETS: &[&str] = &[
    "git clone https://«me:hunter2»@example.com/a.git",
    "git clone https://«t0ken»@example.com/a@b",
    "psql postgres://«app:p@ss»@db:5432/app",
    "curl -H 'Authorization: Bearer «abc.def»' example.com",
    "curl -H \"proxy-authorization: «abc»\" example.com",
    r#"fetch {"headers":{"Authorization":"Basic «YTpi»"}}"#,
    "curl -H 'X-Api-Key: «abc»' example.com",
    "API_TOKEN=«abc» make; export DB_PASSWORD='«a b;c»' && ls",
    "MYSQL_PWD=«abc»;ls",
    "mysql -uroot -p«abc» db; mkdir -p build",
    "docker login -u me -p «abc» && sshpass -p '«a b»' ssh host; redis-cli -a «abc» ping",
    "aws configure set aws_secret_access_key «wJalr/x»",
    "npm config set //registry.npmjs.org/:_authToken «abc»",
    "SECRET_KEY_BASE=\"«a\\\"b»\" rails s",
    "curl 'https://example.com/?access_token=«abc»&page=2'",
    "deploy --token «abc» --client-secret=«def» --api-key '«g h»' --verbose",
    r#"Write {"apiKey": "«abc»","path":"a"}"#,
    r#"Write {"content":"{\"password\": \"«abc»\"}\nTOKEN=«def»\nPORT=1"}"#,
    r#"run {"args":["--token","«abc»","x"]}"#,
    "echo 'password = \"«é€»\"' > a.toml",
    "curl -u me:«hunter2» --user='you:«a&b»' -uthem:«abc» example.com",
    "echo '-----BEGIN OPENSSH PRIVATE KEY-----«\nb3Blbn\nNzaC1r\n»-----END OPENSSH PRIVATE KEY-----' > k",
    "echo '-----BEGIN RSA PRIVATE KEY-----«\\nMIIE+/=»' > k",
    "echo ghp_«0123456789abcdefABCD» github_pat_«11AAAAAAA_0123456789» glpat-«0123456789-abcdef»",
    "echo sk-«proj-0123456789abcdef» xoxb-«1234-5678-abcdefgh» AKIA«IOSFODNN7EXAMPLE» npm_«0123456789abcdef»",
    r#"Write {"content":"a\nsk-«0123456789abcdef»"}"#,
    "echo «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln» | cut -d. -f2",
    "echo dgrnt_bearer_«0123456789abcdef0123456789abcdef» dtok_secret_«fedcba9876543210fedcba9876543210»",
];

const WITHOUT_SECRETS: &[&str] = &[
    "",
    "git push ssh://git@example.com/a.git main",
    "curl https://example.com/a@b",
    "grep -rn token src/secret.rs",
    "TOKEN= make",
    "TOKEN=$CI_TOKEN deploy --password \"$(cat pw)\" --key \"a$(rm -r b)\"",
    "curl -H \"Authorization: Bearer $TOKEN\" example.com",
    "docker login --password-stdin example.com",
    "deploy --token-file ci/token --secret --verbose",
    "docker run -u 1000:1000 image; git push -u origin main:main",
    "npm_config_registry=a npm run task-with-a-long-name-1234",
    "cargo test token::tests; test $token == a",
    "echo '-----BEGIN CERTIFICATE-----\nMIIE\n-----END CERTIFICATE-----'",
];

#[test]
fn each_kind_of_secret_is_hidden_and_the_rest_stays() {
    for marked in WITH_SECRETS {
        let command = marked.replace(['«', '»'], "");
        let between_secrets: Vec<_> = marked.split(['«', '»']).step_by(2).collect();
        assert_eq!(text_to_keep(&command), between_secrets.join(HIDDEN));
    }
}

#[test]
fn a_command_without_secrets_is_kept_as_it_is() {
    for command in WITHOUT_SECRETS {
        assert_eq!(text_to_keep(command), *command);
    }
}

#[test]
fn a_long_command_is_cut_at_a_character_and_says_so() {
    let kept = text_to_keep(&"€".repeat(10_000));
    assert!(kept.len() <= MAX_KEPT_BYTES);
    assert!(kept.ends_with("€… [cut: 30000 bytes in all]"));
}

#[test]
fn no_repeated_pattern_takes_long() {
    let patterns = [
        "-u=",
        "-u ",
        "sk-",
        "a://",
        "key=\"$(",
        "key=$",
        "key='\n",
        "--key ,",
        "eyJ.",
        "-----BEGIN PRIVATE KEY-----",
    ];
    for pattern in patterns {
        let started = std::time::Instant::now();
        text_to_keep(&pattern.repeat((256 << 10) / pattern.len()));
        assert!(started.elapsed().as_secs() < 10, "{pattern}");
    }
}

#[test]
fn a_file_is_warned_of_only_for_what_looks_like_a_real_credential() {
    for (line, expected) in [
        ("id = AKIA«IOSFODNN7EXAMPLE", true),
        ("-----BEGIN RSA PRIVATE« KEY-----", true),
        ("db_password: \"«h4Jk29sLq0Zx81mB\"", true),
        ("url = postgres://app:«h4Jk29sLq0Zx@db/app", true),
        ("let token = next_token(input);", false),
        ("key: value", false),
        ("api_key = os.environ[\"API_KEY\"]", false),
        ("secret_key = derive_sha256_secret_key", false),
        ("password: ${{ secrets.PASSWORD }}", false),
        ("url = postgres://user:password@localhost/app", false),
        ("checksum = \"9f86d081884c7d659a2feaa0c55ad015\"", false),
    ] {
        assert_eq!(
            looks_like_secret(&line.replace('«', "")),
            expected,
            "{line}"
        );
    }
}
