"""The parties in story.sh that are no command: a passkey, and the OIDC issuer of a CI job. Their keys are openssl's."""

import base64
import functools
import hashlib
import http.server
import json
import os
import subprocess
import sys
import time
import urllib.request
from pathlib import Path
from typing import Any

SITE = "delegation.example.com"
CREDENTIAL_ID = bytes(range(16))
PRESENT_AND_VERIFIED = 0x05
HAS_NEW_KEY = 0x40


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def openssl(*words: str, given: bytes = b"") -> bytes:
    return subprocess.run(["openssl", *words], input=given, capture_output=True, check=True).stdout


def call(route: str, body: object = None) -> Any:
    request = urllib.request.Request(
        f"{os.environ['DELEGATION_URL']}/api/v1/delegation/{route}",
        data=None if body is None else json.dumps(body).encode(),
        headers={"Authorization": f"Bearer {os.environ['DELEGATION_TOKEN']}", "Content-Type": "application/json"},
    )
    with urllib.request.urlopen(request) as answer:
        return json.load(answer)


def client_data(kind: str, challenge: bytes) -> bytes:
    return json.dumps({"type": kind, "challenge": encode(challenge), "origin": f"https://{SITE}"}).encode()


def authenticator_data(flags: int) -> bytes:
    return hashlib.sha256(SITE.encode()).digest() + bytes([flags]) + bytes(4)


def credential(**response: bytes) -> dict[str, object]:
    encoded = {name: encode(value) for name, value in response.items()}
    return {"id": encode(CREDENTIAL_ID), "rawId": encode(CREDENTIAL_ID), "type": "public-key", "response": encoded}


def enrol_passkey(key: str) -> None:
    """Makes a passkey, and proposes it."""
    openssl("ecparam", "-genkey", "-name", "prime256v1", "-out", key)
    point = openssl("ec", "-in", key, "-pubout", "-outform", "DER")[-64:]
    # In CBOR: {1: 2, 3: -7, -1: 1, -2: x, -3: y}
    cose_key = b"\xa5\x01\x02\x03\x26\x20\x01\x21\x58\x20" + point[:32] + b"\x22\x58\x20" + point[32:]
    data = authenticator_data(PRESENT_AND_VERIFIED | HAS_NEW_KEY) + bytes(16) + b"\x00\x10" + CREDENTIAL_ID + cose_key
    # In CBOR: {"fmt": "none", "attStmt": {}, "authData": data}
    attestation = b"\xa3\x63fmt\x64none\x67attStmt\xa0\x68authData\x58" + bytes([len(data)]) + data
    challenge = bytes(32)
    made = credential(clientDataJSON=client_data("webauthn.create", challenge), attestationObject=attestation)
    call("passkeys", {"origin": f"https://{SITE}", "label": "phone", "challenge": encode(challenge), "credential": made})


def approve_by_passkey(key: str, proposal_id: str) -> None:
    log = call("checkpoint")
    terms = json.dumps(call(f"proposals/{proposal_id}")["terms"], sort_keys=True, separators=(",", ":"))
    message = (
        f"delegation approval v1\nledger {log['ledger_id']}\nproposal {proposal_id}\n"
        f"terms {hashlib.sha256(terms.encode()).hexdigest()}\nhead {log['checkpoint']}\n"
    )
    said = client_data("webauthn.get", hashlib.sha256(message.encode()).digest())
    data = authenticator_data(PRESENT_AND_VERIFIED)
    signature = openssl("dgst", "-sha256", "-sign", key, given=data + hashlib.sha256(said).digest())
    assertion = credential(authenticatorData=data, clientDataJSON=said, signature=signature)
    call(f"proposals/{proposal_id}/approve", {"head": log["checkpoint"], "signature": json.dumps(assertion)})


def be_issuer(folder: str) -> None:
    """Writes a job's token to `token` in the folder, prints its own address, and serves its keys until it is ended."""
    files, key = Path(folder), f"{folder}/key.pem"
    (files / ".well-known").mkdir(parents=True)
    server = http.server.HTTPServer(("127.0.0.1", 0), functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder))
    url = f"http://127.0.0.1:{server.server_port}"
    openssl("genrsa", "-out", key, "2048")
    modulus = bytes.fromhex(openssl("rsa", "-in", key, "-noout", "-modulus").decode().split("=")[1])
    public = {"kty": "RSA", "alg": "RS256", "kid": "first", "n": encode(modulus), "e": "AQAB"}
    (files / "keys").write_text(json.dumps({"keys": [public]}))
    (files / ".well-known/openid-configuration").write_text(json.dumps({"issuer": url, "jwks_uri": f"{url}/keys"}))

    now = int(time.time())
    claims = {"iss": url, "aud": "delegation", "sub": "repo:acme/site", "repository": "acme/site", "jti": "1", "iat": now, "exp": now + 600}
    signed = ".".join(encode(json.dumps(part).encode()) for part in [{"alg": "RS256", "kid": "first"}, claims])
    (files / "token").write_text(f"{signed}.{encode(openssl('dgst', '-sha256', '-sign', key, given=signed.encode()))}")
    print(url, flush=True)
    server.serve_forever()


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["enrol-passkey", key_file]:
            enrol_passkey(key_file)
        case ["approve-by-passkey", key_file, proposal]:
            approve_by_passkey(key_file, proposal)
        case ["narrow", action]:
            call("policy/narrow", {"deny": action})
        case ["issuer", served]:
            be_issuer(served)
        case _:
            sys.exit("see story.sh for how this is called")
