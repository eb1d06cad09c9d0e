// Each file goes to the API by itself, a few at a time, so that its row can show how it fares.
const AT_ONCE = 3;
const form = document.querySelector("#upload");
const drop = form.querySelector(".drop");
const chooser = form.querySelector("[type=file]");
const { root, limit } = form.dataset;
const wording = JSON.parse(form.dataset.wording);
const waiting = [];
const counts = { all: 0, done: 0, failed: 0, running: 0 };

chooser.classList.add("unseen");
chooser.addEventListener("change", () => {
  [...chooser.files].forEach(enqueue);
  chooser.value = "";
});
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
document.addEventListener("dragleave", () => drop.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  for (const item of event.dataTransfer.items) {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) walk(entry);
    else if (item.kind === "file") enqueue(item.getAsFile());
  }
});
addEventListener("beforeunload", (event) => counts.done < counts.all && event.preventDefault());

function walk(entry) {
  if (entry.name.startsWith(".")) return;
  if (entry.isFile) return entry.file(enqueue);
  const reader = entry.createReader();
  const more = () => reader.readEntries((entries) => entries.length && (entries.forEach(walk), more()));
  more();
}

function enqueue(file) {
  const row = document.querySelector("#uploads tbody").insertRow();
  row.insertCell().textContent = file.name;
  row.insertCell();
  row.insertCell();
  show(row, "Waiting");
  waiting.push({ file, row });
  counts.all++;
  advance();
}

function advance() {
  while (counts.running < AT_ONCE && waiting.length) send(waiting.shift());
  document.querySelector("#progress").hidden = false;
  document.querySelector("#summary").textContent =
    `${counts.done} of ${counts.all} processed` + (counts.failed ? `, ${counts.failed} failed` : "");
}

async function send({ file, row }) {
  counts.running++;
  show(row, "Reading…", "warn");
  try {
    report(row, await post(file));
  } catch (error) {
    counts.failed++;
    show(row, wording.failed, "error", error.message);
  }
  counts.running--;
  counts.done++;
  advance();
}

async function post(file) {
  if (file.size > limit) throw new Error(`larger than the limit of ${limit / 1e6} MB`);
  const body = new FormData();
  body.append("files", file);
  const headers = { "X-CSRF-Token": form.elements.csrf.value };
  const response = await fetch(`${root}/api/uploads`, { method: "POST", body, headers });
  const answer = await response.json().catch(() => ({ detail: response.statusText }));
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

function report(row, outcomes) {
  const good = outcomes.filter((outcome) => outcome.paper);
  const errors = outcomes.filter((outcome) => outcome.error).map((outcome) => outcome.error);
  const problems = errors.slice(0, 20).join("; ") + (errors.length > 20 ? `; and ${errors.length - 20} more` : "");
  if (!good.length) throw new Error(problems || "no papers in it");
  const notes = outcomes[0].notices.flatMap((notice) => [document.createElement("br"), `Note: ${notice}`]);
  if (outcomes.length === 1) {
    const link = document.createElement("a");
    link.href = `${root}/paper/${good[0].paper}/edit`;
    link.textContent = good[0].title ?? "Untitled";
    return show(row, wording[good[0].status], good[0].status === "added" ? "good" : "", link, ...notes);
  }
  const added = good.filter((outcome) => outcome.status === "added").length;
  const summary = `${added} new, ${good.length - added} already known`;
  show(row, `${good.length} records`, errors.length ? "warn" : "good", problems ? `${summary}. Not read: ${problems}` : summary, ...notes);
}

function show(row, status, tone = "", ...details) {
  const tag = Object.assign(document.createElement("span"), { className: `tag ${tone}`, textContent: status });
  row.cells[1].replaceChildren(tag);
  row.cells[2].replaceChildren(...details);
}
