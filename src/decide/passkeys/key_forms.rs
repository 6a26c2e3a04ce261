//! A passkey's public key in WebAuthn's form, and in OpenSSH's, which is how the log has every key.

use crate::model::PublicKey;
use ssh_key::{
    Mpint,
    public::{EcdsaPublicKey, KeyData, RsaPublicKey},
};
use webauthn_rs_core::proto::{
    COSEAlgorithm, COSEEC2Key, COSEKey, COSEKeyType, COSERSAKey, ECDSACurve,
};

/// SEC 1 writes a point as this byte, then x, then y.
const UNCOMPRESSED: u8 = 4;

/// The OpenSSH form of an ES256 or RS256 key.
pub fn to_openssh(key: &COSEKey) -> Option<PublicKey> {
    let data = match (&key.type_, &key.key) {
        (COSEAlgorithm::ES256, COSEKeyType::EC_EC2(point))
            if point.curve == ECDSACurve::SECP256R1 =>
        {
            let sec1 = [&[UNCOMPRESSED], point.x.as_slice(), point.y.as_slice()].concat();
            KeyData::Ecdsa(EcdsaPublicKey::from_sec1_bytes(&sec1).ok()?)
        }
        (COSEAlgorithm::RS256, COSEKeyType::RSA(COSERSAKey { n, e })) => {
            let (e, n) = (Mpint::from_bytes(e).ok()?, Mpint::from_bytes(n).ok()?);
            KeyData::Rsa(RsaPublicKey::new(e, n).ok()?)
        }
        _ => return None,
    };
    let line = ssh_key::PublicKey::from(data).to_openssh().ok()?;
    line.parse().ok()
}

/// The reverse of `to_openssh`.
pub fn to_cose(key: &PublicKey) -> Option<COSEKey> {
    match ssh_key::PublicKey::from_openssh(key).ok()?.key_data() {
        KeyData::Ecdsa(EcdsaPublicKey::NistP256(point)) => Some(COSEKey {
            type_: COSEAlgorithm::ES256,
            key: COSEKeyType::EC_EC2(COSEEC2Key {
                curve: ECDSACurve::SECP256R1,
                x: point.x()?.to_vec(),
                y: point.y()?.to_vec(),
            }),
        }),
        KeyData::Rsa(rsa) => Some(COSEKey {
            type_: COSEAlgorithm::RS256,
            key: COSEKeyType::RSA(COSERSAKey {
                n: rsa.n().as_bytes().to_vec(),
                e: rsa.e().as_bytes().try_into().ok()?,
            }),
        }),
        _ => None,
    }
}
