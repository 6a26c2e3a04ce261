//! Fetching kept texts by their digests, for an export.

use crate::{
    model::{Code, Digest, Result},
    ops::{
        Access, Operation,
        callers::{Admin, ForAdmins},
        context::Cx,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Fetches the texts that entries name.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct FetchTexts {
    /// At most 250 digests.
    pub digests: Vec<Digest>,
}

impl FetchTexts {
    /// How many texts one request can ask for.
    pub const MAX_TEXTS: usize = 250;
}

/// Some kept texts.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct TextList {
    pub schema: String,
    /// By digest. One that has been erased is left out.
    pub texts: BTreeMap<Digest, String>,
}

impl ForAdmins for FetchTexts {
    const REFUSAL: &str = "only an admin or an auditor exports texts from a server";
    const HINT: &str = "delegation audit list";
}

impl Operation for FetchTexts {
    type Caller = Admin;
    type Output = TextList;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, _: Admin) -> Result<TextList> {
        Code::Invalid.unless(
            self.digests.len() <= Self::MAX_TEXTS,
            format_args!("at most {} texts are fetched at once", Self::MAX_TEXTS),
            "ask for fewer",
        )?;
        Ok(TextList {
            schema: "delegation.text_list/v1".into(),
            texts: kept_texts(cx, self.digests)?,
        })
    }
}

/// Each of these texts that is still kept.
pub fn kept_texts(
    cx: &Cx,
    digests: impl IntoIterator<Item = Digest>,
) -> Result<BTreeMap<Digest, String>> {
    let mut texts = BTreeMap::new();
    for digest in digests {
        if let Some(text) = cx.tx.text_of_entry(&digest)? {
            texts.insert(digest, text);
        }
    }
    Ok(texts)
}
