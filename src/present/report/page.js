// Draws the report. Data reaches the page only as text nodes, and the page's policy forbids any other way.
"use strict";

/**
 * @typedef {{seq: number, at: string, lane: string, what: string, detail: string, about: string[], proposals: string[], words?: string}} Mark
 * @typedef {{id: string, parent?: string, principal: string, agent: string, made: string, level: string, elevated: boolean, status: string,
 *   blocked?: string, issued: string, expires: string, revoked?: string, counts: number[], terms: [string, string][]}} Life
 * @typedef {Life & {marks: Mark[], state: string, path: string[], words?: string}} Grant
 * @typedef {{ledger_id: string, entries: number, signatures: number, head: string, first_admin: string, anchored_to?: number, state_checked: boolean}} Verified
 * @typedef {Node | string | false | 0 | null | undefined} Child
 */

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
/**
 * @type {[{made: string, version: string, verified: Verified | null, failure: {error: string} | null},
 *   {since: string | null, until: string | null, counts: number[], entries: number, last_seq: number, notable: Mark[], routine: Mark[],
 *   outcomes: Record<string, string>, grants: Life[], grants_left_out: number, labels: Record<string, string>, has_texts: boolean, halted_since: string | null}]}
 */
const [about, told] = JSON.parse(byId("data").textContent ?? "");
const LANES = ["allowed", "asked", "denied"];
const form = /** @type {HTMLFormElement} */ (byId("filters"));
const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
const number = (/** @type {number} */ n) => n.toLocaleString("en");
const count = (/** @type {number} */ n, one = "", many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;
const when = (/** @type {string} */ time) => time.slice(0, 19).replace("T", " ");
const labels = new Map(Object.entries(told.labels));
const nameOf = (/** @type {string} */ who) => el("bdi", labels.get(who) ?? who);

/** An element, from "tag class class" and its children. @param {string} kind @param {(Child | Child[])[]} children */
function el(kind, ...children) {
  const [tag, ...classes] = kind.split(" ");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * Appends the items a page at a time. The focus goes from the button to the first that it brought.
 * @template T @param {HTMLElement} list @param {T[]} items @param {number} size @param {(item: T) => HTMLElement} drawOne
 */
function paged(list, items, size, drawOne, from = 0) {
  const drawn = items.slice(from, from + size).map((item) => drawOne(item));
  list.append(...drawn);
  if (from) Object.assign(drawn[0], { tabIndex: -1 }).focus();
  const left = items.length - from - size;
  if (left > 0) {
    const more = list.appendChild(el("li more", el("button", `Show ${Math.min(left, size)} more of ${number(left)}`)));
    more.onclick = () => {
      more.remove();
      paged(list, items, size, drawOne, from + size);
    };
  }
  return list;
}

/** A button that sets a filter, or clears it. Its id lets the focus find it again. @param {string} id @param {string} name @param {string} value @param {Child[]} words */
function chooser(id, name, value, words) {
  const [button, isChosen] = [el("button chooser", words), field(name).value === value];
  button.id = id;
  button.ariaPressed = String(isChosen);
  button.onclick = () => {
    // A proposal is shown whole, whichever search led to it.
    if (name === "proposal") for (const other of ["text", "lane", "from", "to"]) field(other).value = "";
    field(name).value = isChosen ? "" : value;
    remember();
  };
  return button;
}

// A path runs from the principal, through the first agent, down the line of grants.
/** @type {Map<string, Grant>} */
const grants = new Map();
for (const life of told.grants.toReversed()) {
  const path = [...(grants.get(life.parent ?? "")?.path ?? [life.principal, life.agent]), life.id];
  grants.set(life.id, { ...life, path, marks: [], state: life.blocked ? "blocked" : life.status });
}
const newestGrants = [...grants.values()].reverse();
const allMarks = [...told.notable, ...told.routine].sort((a, b) => b.seq - a.seq);
for (const mark of allMarks) for (const id of mark.about) grants.get(id)?.marks.push(mark);

/** Only a checkpoint at the very end earns green. @returns {[string, string, ...string[]]} A colour, a heading, and what it means. */
function verdict() {
  if (!about.verified) {
    const shown = told.last_seq
      ? `This page shows and applies only entries 1 to ${number(told.last_seq)}. What happened later, such as a revocation, is missing, so do not rely on it.`
      : "No entry can be relied on, so this page shows none.";
    return ["refused", "Verification failed", about.failure?.error ?? "", shown];
  }
  const { entries, signatures, anchored_to: anchor, state_checked: hasState } = about.verified;
  const size = `${count(entries, "entry", "entries")} and ${count(signatures, "signature")}`;
  const holds = `Every link and signature holds${hasState ? ", and the ledger's state equals the replay of its log" : ""}.`;
  if (anchor === entries) return ["allowed", `Verified: ${size}`, `${holds} A checkpoint vouches for every entry.`];
  const risk = anchor
    ? `The checkpoint vouches only for entries 1 to ${number(anchor)}. Those after it could have been edited, added or cut`
    : "No checkpoint was given. The last entries could have been edited, added or cut, or the whole log rewritten";
  const heading = anchor ? `Unanchored after entry ${number(anchor)}` : "Unanchored";
  return ["asked", `${heading}: ${size}`, `${risk}, and this page would not know. Make it again with a checkpoint that was kept elsewhere.`, holds];
}

function drawVerdict() {
  const { verified } = about;
  const all = grants.size + told.grants_left_out;
  const period = [told.since && `from ${when(told.since)}`, told.until && `until ${when(told.until)}`];
  const made = `made ${when(about.made)} by delegation ${about.version}`;
  byId("about").append([verified?.ledger_id, ...period, made, "times are UTC"].filter(Boolean).join(" · "));
  const [colour, heading, ...lines] = verdict();
  const notes = [
    verified && el("p faint", "Founded by ", nameOf(verified.first_admin.slice(0, 21)), "."),
    verified && el("p faint", "Head ", el("code", verified.head)),
    verified && !told.has_texts && el("p faint", "No names or commands came with this log. An export has them if it is made with --texts."),
    told.halted_since && el("p refused", `All work has been halted since ${when(told.halted_since)}.`),
    (told.grants_left_out > 0 || allMarks.length < told.entries) &&
      el("p asked", `This page holds the newest ${number(grants.size)} of ${number(all)} grants, and ${number(allMarks.length)} of `,
        `${number(told.entries)} entries. The totals are complete. For the rest, make a report with --since and --until.`),
  ];
  byId("verdict").style.borderLeftColor = `var(--${colour})`;
  byId("verdict").append(
    el("div", el(`h2 ${colour}`, heading), lines.map((line) => el("p", line)), notes),
    el("div totals", el("div", el("b", number(all)), all === 1 ? "grant" : "grants"),
      LANES.map((lane, index) => el(`div ${lane}`, el("b", number(told.counts[index])), lane))),
  );
}

/**
 * The branches at this depth of the grants' paths. Where there are many, only the chosen one is open.
 * @param {HTMLElement} list @param {Grant[]} below @param {number} depth @returns {HTMLElement}
 */
function branches(list, below, depth) {
  /** @type {Map<string, Grant[]>} */
  const groups = new Map();
  for (const grant of below) {
    const id = grant.path[depth];
    if (id) (groups.get(id) ?? groups.set(id, []).get(id))?.push(grant);
  }
  const chosen = field("under").value.split("/")[depth];
  return paged(list, [...groups], Math.max(25, [...groups.keys()].indexOf(chosen) + 1), ([id, members]) => {
    const [grant, path] = [grants.get(id), members[0].path.slice(0, depth + 1).join("/")];
    const handed = grant?.parent && grants.get(grant.parent)?.agent !== grant.agent && el("div", "to ", nameOf(grant.agent));
    const words = grant
      ? [el(`code ${grant.state}`, id), " ", el(grant.elevated ? "small elevated" : "small", `${grant.level}, ${grant.state}`), handed]
      : [nameOf(id), " ", el("small", count(members.length, "grant"))];
    const isOpen = (groups.size <= 8 || id === chosen) && members.some((member) => member !== grant);
    return el("li", chooser(`node-${path}`, "under", path, words), isOpen && branches(el("ul"), members, depth + 1));
  });
}

/** @param {Mark} mark */
function row({ seq, at, lane, what, detail, proposals }) {
  const isRequest = LANES.includes(lane) || what === "proposed";
  const ties = proposals.map((id) => el("p tie", chooser(`tie-${seq}-${id}`, "proposal", id, [el("code", id)]), " ", isRequest && told.outcomes[id]));
  return el("li row", el("code faint", `#${seq}`), el("time faint", when(at)), el(`b ${lane}`, what), el("div", detail, ties));
}

/** Time is to scale from the grant's start to its last entry. A dotted tail stands for the idle rest of its life. @param {Grant} grant @param {Mark[]} marks */
function timeline(grant, marks) {
  const { revoked } = grant;
  const [start, end] = [grant.issued, revoked ?? grant.expires].map(Date.parse);
  const last = grant.marks.reduce((latest, mark) => Math.max(latest, Date.parse(mark.at)), revoked ? end : start);
  const width = last < end ? 88 : 100;
  const place = (/** @type {number} */ time) => (Math.max(time - start, 0) / Math.max(last - start, 1)) * width;
  const ticks = (/** @type {string} */ lane) => {
    const slots = new Map(marks.filter((mark) => mark.lane === lane).map((mark) => [Math.round(place(Date.parse(mark.at)) * 2), mark]));
    return [...slots].map(([slot, mark]) => {
      const tick = el("i");
      tick.style.left = `${slot / 2}%`;
      tick.title = `#${mark.seq} ${when(mark.at)} ${mark.what} ${mark.detail}`;
      return tick;
    });
  };
  const [bar, tail] = [el("hr"), last < end && el("hr idle")];
  bar.style.width = `${Math.min(place(end), width)}%`;
  if (tail) tail.style.left = `${width}%`;
  const ending = revoked
    ? el("time revoked", `revoked ${when(revoked)}`)
    : el("time", `${grant.expires > about.made ? "expires" : "expired"} ${when(grant.expires)}`);
  return el("div timeline",
    el("span turn", "life"), el("div track turn", bar, tail, ticks("turn")),
    LANES.flatMap((lane, index) => [el(`span ${lane}`, `${number(grant.counts[index])} ${lane}`), el(`div track ${lane}`, ticks(lane))]),
    el("div axis", el("time", when(grant.issued)), ending));
}

/** @param {Grant} grant @param {Mark[]} marks */
function card(grant, marks) {
  return el(grant.elevated ? "li grant raised" : "li grant",
    el("h3", el("code", grant.id), el(`span badge ${grant.elevated ? "elevated" : "faint"}`, grant.elevated && "elevated: ", grant.level),
      el(`span badge ${grant.state}`, grant.state)),
    el("p", nameOf(grant.agent), " for ", nameOf(grant.principal), `, ${grant.made}`, grant.parent && !grant.made.endsWith(grant.parent) && `, under ${grant.parent}`),
    grant.blocked && el("p blocked", grant.blocked),
    timeline(grant, marks),
    el("details", el("summary", "Terms"), el("dl", grant.terms.flatMap(([label, line]) => [el("dt", label), el("dd", line)]))));
}

/** A search goes by what is drawn, and every word of it has to be there. @param {{words?: string}} item @param {() => HTMLElement} drawn @param {string[]} sought */
function says(item, drawn, sought) {
  if (sought.length === 0) return true;
  item.words ??= (drawn().textContent ?? "").toLowerCase();
  return sought.every((word) => item.words?.includes(word));
}

/** The grants and the entries that pass every filter but the tree's. */
function filtered() {
  const [text, lane, level, status, from, to, proposal] = ["text", "lane", "level", "status", "from", "to", "proposal"].map((name) => field(name).value);
  const sought = text.toLowerCase().split(/\s+/).filter(Boolean);
  const during = (/** @type {string} */ first, last = first) => (!from || last >= from) && (!to || first.slice(0, 10) <= to);
  const fits = (/** @type {Grant | undefined} */ grant) =>
    (!level || level === grant?.level || (level === "elevated" && grant?.elevated)) && (!status || status === grant?.state);
  const marks = new Set(allMarks.filter((mark) =>
    (!lane || mark.lane === lane) && (!proposal || mark.proposals.includes(proposal)) && during(mark.at) &&
    (fits(undefined) || mark.about.some((id) => fits(grants.get(id)))) && says(mark, () => row(mark), sought)));
  const fitsByItself = (/** @type {Grant} */ grant) =>
    !lane && !proposal && during(grant.issued, grant.revoked ?? grant.expires) && says(grant, () => card(grant, []), sought);
  return { marks, found: newestGrants.filter((grant) => fits(grant) && (grant.marks.some((mark) => marks.has(mark)) || fitsByItself(grant))) };
}

function draw() {
  const focused = document.activeElement;
  const { marks, found } = filtered();
  // A grant or a person has the entries that `audit list` gives for them. An agent has those of the grants in its branch.
  const path = field("under").value.split("/").filter(Boolean);
  const shown = found.filter((grant) => (path.length > 2 ? grant.id === path.at(-1) : path.every((id, depth) => grant.path[depth] === id)));
  const chosen = new Set(path.length === 2 ? shown.map((grant) => grant.id) : path.slice(-1));
  const rows = [...marks].filter((mark) => !path.length || mark.about.some((id) => chosen.has(id)));

  for (const id of ["tree", "grants", "entries"]) byId(id).replaceChildren();
  byId("grant-count").textContent = `${number(shown.length)} of ${number(grants.size)}, newest first`;
  const only = [...path.slice(-1), field("proposal").value].filter(Boolean).map((id) => `, about ${labels.get(id) ?? id}`);
  byId("entry-count").textContent = `${number(rows.length)} of ${number(allMarks.length)}${only.join("")}`;
  branches(byId("tree"), found, 0);
  paged(byId("grants"), shown, 6, (grant) => card(grant, grant.marks.filter((mark) => marks.has(mark))));
  paged(byId("entries"), rows, 50, row);
  for (const id of ["tree", "grants", "entries"]) if (!byId(id).firstChild) byId(id).append(el("li faint", "None."));
  if (focused && !focused.isConnected) (document.getElementById(focused.id) ?? byId("entries-title")).focus();
}

/** The filters live in the address, so that a view can be kept and sent. Going to that address would take the focus away. */
function remember() {
  const given = [...form.querySelectorAll("[name]")].map((input) => input.getAttribute("name") ?? "").filter((name) => field(name).value);
  history.replaceState(null, "", `#${new URLSearchParams(given.map((name) => [name, field(name).value]))}`);
  draw();
}

/** @param {string} query */
function recall(query) {
  const wanted = new URLSearchParams(query);
  for (const input of form.querySelectorAll("[name]")) Object.assign(input, { value: wanted.get(input.getAttribute("name") ?? "") ?? "" });
  remember();
}

form.oninput = remember;
form.addEventListener("submit", (event) => event.preventDefault());
byId("clear").onclick = () => recall("");
addEventListener("hashchange", () => recall(location.hash.slice(1)));
drawVerdict();
recall(location.hash.slice(1));
