
// Draws the report. Data reaches the page only as text nodes, and the page's policy forbids any other way.
"use strict";
const byId = (id) => document.getElementById(id);
const [about, told] = JSON.parse(byId("data").textContent);
const LANES = ["allowed", "asked", "refused"];
const form = byId("filters");

/** An element, from "tag class class" and its children. */
function el(kind, ...children) {
  const [tag, ...classes] = kind.split(" ");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}
const number = (n) => n.toLocaleString("en");
const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;
const when = (time) => time.slice(0, 19).replace("T", " ");
const short = (who) => (who.startsWith("uid_hash:") ? who.slice(0, 21) : who);
const labels = new Map(Object.entries(told.labels));
// A label is anybody's words, so the id always stands beside it.
const name = (who) => el("span", labels.has(who) && [el("bdi", labels.get(who)), " "], el("code faint", short(who)));

/** Appends the items a page at a time. */
function paged(parent, items, size, draw, from = 0) {
  parent.append(...items.slice(from, from + size).map(draw));
  const left = items.length - from - size;
  if (left > 0) {
    const more = parent.appendChild(el("button more", `Show ${Math.min(left, size)} more of ${number(left)}`));
    more.onclick = () => (more.remove(), paged(parent, items, size, draw, from + size));
  }
  return parent;
}

/** A fold whose inside is drawn when it is first opened. */
function fold(summary, open, draw) {
  const details = el("details", el("summary", summary), open && draw());
  details.open = open;
  details.ontoggle = () => details.open && details.children.length === 1 && details.append(...[draw()].flat());
  return details;
}

const grants = new Map(told.grants.map((grant) => [grant.id, Object.assign(grant, { marks: [], state: grant.blocked ? "blocked" : grant.status })]));
const others = [];
for (const [seq, at, lane, what, detail, ids] of [...told.notable, ...told.routine].sort((a, b) => b[0] - a[0])) {
  const mark = { seq, at, lane, what, detail, words: `${what} ${detail}`.toLowerCase() };
  const owners = ids.filter((id) => grants.has(id));
  owners.forEach((id) => grants.get(id).marks.push(mark));
  if (!owners.length) others.push(mark);
}
// A path runs from the principal, through the first agent, down the line of grants.
for (const grant of told.grants.toReversed()) {
  grant.path = [...(grants.get(grant.parent)?.path ?? [grant.principal, grant.agent]), grant.id];
  const parties = [grant.principal, grant.agent].flatMap((who) => [who, labels.get(who)]);
  grant.words = [grant.id, ...parties, ...grant.terms.map(([, line]) => line)].join("\n").toLowerCase();
}

function drawVerdict() {
  const { verified, failure } = about;
  const [kept, all] = [told.notable.length + told.routine.length, grants.size + told.grants_left_out];
  const period = [told.since && `from ${when(told.since)}`, told.until && `until ${when(told.until)}`];
  const made = `made ${when(about.made)} by delegation ${about.version}`;
  byId("about").append([verified?.ledger_id, ...period, made, "times are UTC"].filter(Boolean).join(" · "));
  const result = verified
    ? [
        el("h2 allowed", `Verified: ${count(verified.entries, "entry", "entries")} and ${count(verified.signatures, "signature")}`),
        el("p", "Every link and signature holds", verified.state_checked && ", and the ledger's state equals the replay of its log",
          ". Founded by ", name(verified.first_admin), "."),
        verified.anchored
          ? el("p", `A checkpoint vouches for entries 1 to ${number(verified.anchored_to)}.`)
          : el("p asked", "Unanchored: no checkpoint was given, so a cut tail or a full rewrite would pass."),
        el("p faint", "Head ", el("code", verified.head)),
      ]
    : [
        el("h2 refused", "Verification failed"),
        el("p", failure.error),
        el("p", "Below is only what the log says before the point at which the check stopped. Do not rely on it."),
      ];
  const notes = [
    told.halted_since && el("p refused", `All work has been halted since ${when(told.halted_since)}.`),
    (told.grants_left_out > 0 || kept < told.entries) &&
      el("p asked", `This page holds the newest ${number(grants.size)} of ${number(all)} grants, `,
        `and ${number(kept)} of ${number(told.entries)} entries. The counts are complete. For the rest, make a report with --since and --until.`),
  ];
  byId("verdict").classList.toggle("failed", !verified);
  byId("verdict").append(
    el("div", result, notes),
    el("div total", el("b", number(all)), all === 1 ? "grant" : "grants"),
    ...LANES.map((lane, index) => el(`div total ${lane}`, el("b", number(told.counts[index])), lane)),
  );
}

/** The branches at this depth of the grants' paths. */
function branches(list, below, depth, chosen) {
  const groups = [...Map.groupBy(below.filter((grant) => grant.path.length > depth), (grant) => grant.path[depth])];
  return paged(list, groups, 25, ([id, members]) => {
    const [grant, path] = [grants.get(id), members[0].path.slice(0, depth + 1).join("/")];
    const handed = grant?.parent && grants.get(grant.parent).agent !== grant.agent && el("div", "to ", name(grant.agent));
    const node = grant
      ? el("button node", el(`code ${grant.state}`, id), " ", el(`small ${grant.elevated ? "elevated" : "faint"}`, `${grant.level}, ${grant.state}`), handed)
      : el("button node", name(id), " ", el("small", count(members.length, "grant")));
    node.ariaPressed = path === chosen;
    node.onclick = () => ((form.under.value = path === chosen ? "" : path), remember());
    const open = groups.length <= 8 || `${chosen}/`.startsWith(`${path}/`);
    const isLeaf = grant && members.every((member) => member === grant);
    return el("li", isLeaf ? node : fold(node, open, () => branches(el("ul"), members, depth + 1, chosen)));
  });
}

function row({ seq, at, lane, what, detail }) {
  return el("div row", el("code faint", `#${seq}`), el("span faint", when(at)), el(`span ${lane}`, what), el("span", detail));
}

/** Time is to scale from the grant's start to its last entry. A dotted tail stands for the idle rest of its life. */
function timeline(grant, marks) {
  const { revoked } = grant;
  const [start, end] = [grant.issued, revoked?.[0] ?? grant.expires].map(Date.parse);
  const last = grant.marks.reduce((latest, mark) => Math.max(latest, Date.parse(mark.at)), revoked ? end : start);
  const width = last < end ? 88 : 100;
  const place = (time) => (Math.max(time - start, 0) / Math.max(last - start, 1)) * width;
  const ticks = (lane, shown) => {
    const slots = Map.groupBy(shown.filter((mark) => mark.lane === lane), (mark) => Math.round(place(Date.parse(mark.at)) * 2));
    return [...slots].map(([slot, [mark, ...rest]]) => {
      const tick = el("i");
      tick.style.left = `${slot / 2}%`;
      tick.title = `${when(mark.at)} ${mark.what} ${mark.detail}${rest.length ? `, and ${rest.length} more` : ""}`;
      return tick;
    });
  };
  const [bar, tail] = [el("hr"), last < end && el("hr idle")];
  bar.style.width = `${Math.min(place(end), width)}%`;
  if (tail) tail.style.left = `${width}%`;
  const ending = revoked
    ? el("span revoked", `revoked ${when(revoked[0])}`)
    : `${grant.expires > about.made ? "expires" : "expired"} ${when(grant.expires)}`;
  const latest = last > start && last !== end && `last entry ${when(grant.marks[0].at)}`;
  const ends = !latest ? [ending] : tail ? [latest, " · ", ending] : [ending, " · ", latest];
  return el("div timeline",
    el("span turn", "life"), el("div track turn", bar, tail, ticks("turn", grant.marks)),
    LANES.flatMap((lane, index) => [el(`span ${lane}`, `${number(grant.counts[index])} ${lane}`), el(`div track ${lane}`, ticks(lane, marks))]),
    el("div axis", el("span", when(grant.issued)), el("span", ends)));
}

function card({ grant, marks }, open) {
  const how = grant.by === grant.parent ? "handed on by " : grant.by.startsWith("uid_hash:") ? "signed by " : "minted with ";
  const inside = () => [
    el("dl", grant.terms.flatMap(([label, line]) => [el("dt", label), el("dd", line)]),
      grant.revoked && [el("dt", "Revoked by"), el("dd", name(grant.revoked[1] ?? "unknown"))]),
    paged(el("div"), marks, 50, row),
  ];
  return el(grant.elevated ? "article raised" : "article",
    el("h3", el("code", grant.id), el(`span badge ${grant.elevated ? "elevated" : "faint"}`, grant.elevated && "elevated: ", grant.level),
      el(`span badge ${grant.state}`, grant.state)),
    el("p", name(grant.agent), " for ", name(grant.principal), ", ", how, grant.by === grant.principal ? "them" : name(grant.by),
      grant.parent && grant.by !== grant.parent && [", under ", name(grant.parent)]),
    grant.blocked && el("p blocked", grant.blocked),
    timeline(grant, marks),
    fold(`Terms, and ${count(marks.length, "entry", "entries")}`, open, inside));
}

function draw() {
  const { text, lane, level, status, from, to, under } = Object.fromEntries(new FormData(form));
  const sought = text.trim().toLowerCase();
  const during = (first, last) => (!from || last >= from) && (!to || first.slice(0, 10) <= to);
  const pick = (marks, named) =>
    marks.filter((mark) => (!lane || mark.lane === lane) && during(mark.at, mark.at) && (named || mark.words.includes(sought)));
  const found = told.grants.flatMap((grant) => {
    if ((level && level !== grant.level && !(level === "elevated" && grant.elevated)) || (status && status !== grant.state)) return [];
    const named = grant.words.includes(sought);
    const marks = pick(grant.marks, named);
    const lived = during(grant.issued, grant.revoked?.[0] ?? grant.expires);
    return marks.length || (named && lived && (!lane || (!from && !to && grant.counts[LANES.indexOf(lane)]))) ? [{ grant, marks }] : [];
  });
  const shown = found.filter(({ grant }) => !under || `${grant.path.join("/")}/`.startsWith(`${under}/`));
  const loose = level || status || under ? [] : pick(others, false);
  ["tree", "grants", "others"].forEach((id) => byId(id).replaceChildren());
  byId("matching").textContent = `${number(shown.length)} of ${number(grants.size)}, newest first`;
  branches(byId("tree"), found.map(({ grant }) => grant), 0, under);
  paged(byId("grants"), shown, 25, (each) => card(each, shown.length === 1));
  paged(byId("others"), loose, 25, row);
  for (const id of ["grants", "others"]) if (!byId(id).firstChild) byId(id).append(el("p faint", "None."));
}

// The filters live in the address, so that a view can be kept and sent.
function remember() {
  location.replace(`#${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`);
}
function recall() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  for (const field of form.querySelectorAll("[name]")) {
    const value = wanted.get(field.name) ?? "";
    if (field.value !== value) field.value = value;
  }
  draw();
}
form.oninput = remember;
form.onsubmit = (event) => event.preventDefault();
byId("clear").onclick = () => location.replace("#");
onhashchange = recall;
drawVerdict();
recall();
