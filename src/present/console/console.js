// The console's one script. It sends forms, signs with a passkey, and keeps the page up to date. The server draws everything.
"use strict";

const REST = "/console/rest/api/v1/";
const POLL_MILLISECONDS = 2000;
/** Time left runs down although the log stands still. */
const REDRAW_MILLISECONDS = 20000;
const FOCUSABLE = "a, button, input, select, textarea, summary";

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
async function call(method, path, body) {
  const hasBody = body && method !== "GET" && method !== "DELETE";
  const response = await fetch(path.startsWith("/") ? path : REST + path, { method, body: hasBody ? JSON.stringify(body) : null });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

let isLeaving = false;

/** Goes to another page, which no redraw may then overtake. @param {string} address */
function leaveFor(address) {
  isLeaving = true;
  location.assign(address);
}

// Passkeys

/** @param {ArrayBuffer | null} buffer */
function base64url(buffer) {
  if (!buffer) return null;
  return btoa(String.fromCharCode(...new Uint8Array(buffer))).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {number} count */
function random(count) {
  return crypto.getRandomValues(new Uint8Array(count));
}

/** @param {BufferSource} challenge */
async function askPasskey(challenge) {
  const credential = await navigator.credentials.get({ publicKey: { challenge, userVerification: "required" } });
  if (!(credential instanceof PublicKeyCredential) || !(credential.response instanceof AuthenticatorAssertionResponse)) {
    throw new Error("No passkey answered.");
  }
  return { id: credential.id, response: credential.response };
}

/**
 * Signs the same message as an SSH key does, for the terms that this page was drawn with.
 * @param {string} termsDigest @param {string} [proposalId] None for terms that are filed with their signature.
 */
async function sign(termsDigest, proposalId) {
  const id = proposalId ?? `prop_${Array.from(random(12), (byte) => (byte % 32).toString(32)).join("")}`;
  const { ledger_id: ledger, checkpoint: head } = await call("GET", "delegation/checkpoint");
  const message = `delegation approval v1\nledger ${ledger}\nproposal ${id}\nterms ${termsDigest}\nhead ${head}\n`;
  const passkey = await askPasskey(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(message)));
  const response = {
    authenticatorData: base64url(passkey.response.authenticatorData),
    clientDataJSON: base64url(passkey.response.clientDataJSON),
    signature: base64url(passkey.response.signature),
    userHandle: base64url(passkey.response.userHandle),
  };
  return { proposal_id: id, head, signature: JSON.stringify({ id: passkey.id, rawId: passkey.id, type: "public-key", response }) };
}

/** The terms of a sign-in name the person. A browser that has not met them yet asks the passkey whose it is. */
async function signInWithPasskey() {
  let principal = localStorage.getItem("principal");
  localStorage.removeItem("principal");
  if (!principal) {
    const { response } = await askPasskey(random(32));
    const digits = Array.from(new Uint8Array(response.userHandle ?? []), (byte) => byte.toString(16).padStart(2, "0"));
    principal = `uid_hash:${digits.join("")}`;
  }
  const { terms, terms_sha256: digest } = await call("POST", "/console/sign-in/passkey", { principal_ref: principal });
  await call("POST", "delegation/tokens", { terms, ...(await sign(digest)) });
  leaveFor(location.pathname + location.search);
}

/** Makes a passkey, and proposes it. @param {Record<string, any>} fields */
async function enrol({ principal_ref: principal, name, label }) {
  const challenge = random(32);
  const id = Uint8Array.from(String(principal).slice("uid_hash:".length).match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const credential = await navigator.credentials.create({
    publicKey: {
      challenge,
      rp: { name: "delegation" },
      user: { id, name, displayName: name },
      pubKeyCredParams: [-7, -257].map((alg) => ({ type: "public-key", alg })),
      authenticatorSelection: { residentKey: "required", userVerification: "required" },
    },
  });
  if (!(credential instanceof PublicKeyCredential) || !(credential.response instanceof AuthenticatorAttestationResponse)) {
    throw new Error("No passkey was made.");
  }
  const response = {
    clientDataJSON: base64url(credential.response.clientDataJSON),
    attestationObject: base64url(credential.response.attestationObject),
  };
  const proposal = await call("POST", "delegation/passkeys", {
    origin: location.origin,
    label,
    challenge: base64url(challenge.buffer),
    credential: { id: credential.id, rawId: credential.id, type: "public-key", response },
  });
  leaveFor(`/console/proposals/${proposal.proposal_id}`);
}

// Forms. Their attributes are described in `forms.rs`.

/** @param {HTMLFormElement} form */
async function send(form) {
  const { call: route = "", body = "{}", terms, proposal, then } = form.dataset;
  const typed = [...new FormData(form)].filter(([, value]) => value !== "");
  const fields = { ...JSON.parse(body), ...Object.fromEntries(typed) };
  if (route === "sign-in") return signInWithPasskey();
  if (route === "enrol") return enrol(fields);

  // The server checks the phrase too. Checking it here spares a signature.
  if (form.dataset.phrase && fields.confirm?.trim() !== form.dataset.phrase) throw new Error("That is not the phrase.");
  if (form.dataset.phrase) fields.confirm = form.dataset.phrase;
  if (terms) Object.assign(fields, await sign(terms, proposal));
  // That id is in the route already.
  if (proposal) delete fields.proposal_id;
  const [method = "", path = ""] = route.split(" ");
  const answer = await call(method, path, fields);
  if (then === "proposal") return leaveFor(`/console/proposals/${answer.proposal_id}`);
  if (then) return leaveFor(then);
  form.reset();
  form.closest("[popover]")?.dispatchEvent(new Event("done"));
}

/** @param {unknown} error */
function inWords(error) {
  if (error instanceof DOMException && error.name === "NotAllowedError") return "The passkey gave no answer, so nothing was signed.";
  if (error instanceof TypeError) return "The server did not answer. Look at the page again before you retry.";
  const words = error instanceof Error ? error.message : String(error);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.dataset.call) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const output = form.querySelector("output");
  output?.replaceChildren();
  form.ariaBusy = "true";
  try {
    await send(form);
  } catch (error) {
    output?.replaceChildren(inWords(error));
  }
  form.ariaBusy = null;
  await look();
});

for (const popover of document.querySelectorAll("[popover]")) {
  if (popover instanceof HTMLElement) popover.addEventListener("done", () => popover.hidePopover());
}

// Keeping up to date

/** @param {string} address */
async function fetchPage(address) {
  const response = await fetch(address);
  if (response.status === 401) location.reload();
  if (response.status >= 500) throw new Error(response.statusText);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** Puts a part in the place of its old self, and keeps what was typed, opened and focused there. @param {HTMLElement} old @param {HTMLElement} fresh */
function replace(old, fresh) {
  if (old.dataset.live === fresh.dataset.live) return;
  for (const before of old.querySelectorAll("details[id], input[id]")) {
    const after = fresh.querySelector(`#${CSS.escape(before.id)}`);
    if (before instanceof HTMLDetailsElement && after instanceof HTMLDetailsElement) after.open = before.open;
    if (before instanceof HTMLInputElement && after instanceof HTMLInputElement) after.value = before.value;
  }
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  // An answered card keeps its height, or the next one's button would slide into the place of its own.
  if (old.matches("article:has(+ article)")) fresh.style.minHeight = `${old.offsetHeight}px`;
  old.replaceWith(fresh);
  if (!focused) return;
  const place = [...old.querySelectorAll(FOCUSABLE)].indexOf(focused);
  // The focus must not land on another button than the one that it was on.
  const same = fresh.querySelectorAll(FOCUSABLE)[place];
  const isSame = same instanceof HTMLElement && same.id === focused.id && same.textContent === focused.textContent;
  if (!isSame) fresh.tabIndex = -1;
  (isSame ? same : fresh).focus({ preventScroll: true });
}

/** @param {Document} page @returns {HTMLElement[]} */
function liveParts(page) {
  return [...page.querySelectorAll("[data-live]")].filter((part) => part instanceof HTMLElement);
}

/** A new card comes last and an answered one stays, so that no button moves under a finger. */
async function redraw() {
  const page = await fetchPage(location.href);
  for (const old of liveParts(document)) {
    const isGone = !page.getElementById(old.id) && old.dataset.page;
    const fresh = isGone ? (await fetchPage(isGone)).getElementById(old.id) : null;
    if (fresh) replace(old, fresh);
  }
  for (const fresh of liveParts(page)) {
    const old = document.getElementById(fresh.id);
    if (old) replace(old, fresh);
    else document.getElementById(fresh.parentElement?.id ?? "")?.append(fresh);
  }
  document.title = page.title;
}

let drawn = { head: "", at: 0 };

async function look() {
  const lost = document.getElementById("lost");
  if (!lost || isLeaving) return;
  try {
    const response = await fetch(`${REST}delegation/checkpoint`, { signal: AbortSignal.timeout(8000) });
    if (!response.ok) throw new Error(response.statusText);
    const head = (await response.json()).checkpoint;
    if (head !== drawn.head || Date.now() - drawn.at > REDRAW_MILLISECONDS) {
      await redraw();
      drawn = { head, at: Date.now() };
    }
    lost.hidden = true;
  } catch {
    lost.hidden = false;
  }
}

async function keepLooking() {
  if (!document.hidden) await look();
  setTimeout(keepLooking, POLL_MILLISECONDS);
}

/** A link's code comes after its `#`, which a chat's preview of the link does not send. */
async function signInWithLink() {
  const code = location.hash.match(/^#code=(\w+)$/)?.[1];
  if (!code) return;
  history.replaceState(null, "", location.pathname);
  try {
    await call("POST", "/console/sign-in/link", { code });
    location.reload();
  } catch (error) {
    document.querySelector("main output")?.replaceChildren(inWords(error));
  }
}

if (document.body.dataset.principal) localStorage.setItem("principal", document.body.dataset.principal);
document.addEventListener("visibilitychange", look);
addEventListener("pageshow", () => {
  isLeaving = false;
});
addEventListener("hashchange", signInWithLink);
signInWithLink();
setTimeout(keepLooking, POLL_MILLISECONDS);
