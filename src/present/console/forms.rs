//! A form that calls an operation. `console.js` sends it to that operation's route, as the person who is signed in.

use crate::{
    model::{Digest, ProposalId, Result, Terms},
    ops::routes::Routed,
};
use maud::{Markup, html};
use serde_json::Value;

/// One form. Each of its inputs becomes a field of the request, unless it is empty.
#[derive(Default)]
pub struct Form {
    call: String,
    body: Option<Value>,
    terms: Option<Digest>,
    proposal: Option<ProposalId>,
    phrase: Option<String>,
    then: Option<String>,
}

impl Form {
    /// A form for an operation. `id` fills the parameter of its route, if that has one.
    pub fn calling<O: Routed>(id: &str) -> Self {
        let mut path = O::ROUTE.path.trim_start_matches("/api/v1/").to_owned();
        for name in O::ROUTE.parameters() {
            path = path.replace(&format!("{{{name}}}"), id);
        }
        Self::of_script(&format!("{} {path}", O::ROUTE.method))
    }

    /// A form for one of the console's own routes, or for something that the script does by itself.
    pub fn of_script(call: &str) -> Self {
        Self {
            call: call.into(),
            ..Self::default()
        }
    }

    /// The request's fields that nobody types.
    pub fn with(mut self, body: Value) -> Self {
        self.body = Some(body);
        self
    }

    /// Has a passkey sign these terms first. With no proposal, they are filed under a new id.
    pub fn signing(mut self, terms: &Terms, proposal: Option<&ProposalId>) -> Result<Self> {
        self.terms = Some(Digest::of_json(terms)?);
        self.phrase = terms.phrase()?;
        self.proposal = proposal.cloned();
        Ok(self)
    }

    /// Goes to this address afterwards. `proposal` stands for the page of the proposal that the operation answers with.
    pub fn then(mut self, address: &str) -> Self {
        self.then = Some(address.into());
        self
    }

    /// Draws it around its inputs and its button. Terms with a phrase get a box to type that in.
    pub fn around(self, inputs_and_button: Markup) -> Markup {
        let body = self.body.as_ref().map(Value::to_string);
        html! {
            form data-call=(self.call) data-body=[body] data-terms=[self.terms.as_deref()] data-proposal=[self.proposal.as_deref()]
                data-phrase=[&self.phrase] data-then=[&self.then] {
                @if let (Some(phrase), Some(terms)) = (&self.phrase, &self.terms) {
                    label {
                        span { "To approve, type " code { (phrase) } }
                        input id={ "phrase-" (**terms) } name="confirm" required autocomplete="off" autocapitalize="off" spellcheck="false";
                    }
                }
                (inputs_and_button)
                output role="alert" {}
            }
        }
    }
}
