// The page: it sends a text or a file, shows the rows as they come, and comes back as it was after a reload.

const OPTIONS = ["genre", "script", "glossary", "column", "memory"]; // a change of one translates again
const VIEWS = { pinyin: "with-pinyin", notes: "with-notes", hide: "hiding" };
const FIELDS = ["text", ...OPTIONS, ...Object.keys(VIEWS)];
const [FIRST_ROWS, DRAW_EVERY_MS] = [20, 400]; // laying out a book after each row would take longer than translating it
let reading = new AbortController();
let streamed = Promise.resolve();

const held = (id) => ($(id).type === "checkbox" ? "checked" : "value");
const valuesOf = (ids) => Object.fromEntries(ids.map((id) => [id, $(id)[held(id)]]));
const keepFields = () => keep("fields", { ...valuesOf(FIELDS), english: english() });

function showSummary() {
  const [genre, chance] = shown?.rows.at(-1)?.genre ?? [];
  const { labelZh, labelEn } = genre ? $("genre").querySelector(`[value=${genre}]`).dataset : {};
  const percent = `${Math.round(100 * chance)}%`;
  $("detected").replaceChildren(...(genre ? both(`判为${labelZh} ${percent}`, `Detected: ${labelEn} ${percent}`) : []));
  const [chinese, inEnglish] = shown?.skipped ?? [];
  $("skipped").replaceChildren(...both(`未译：${chinese}`, `Skipped: ${inEnglish}`));
  $("skipped").hidden = !chinese;
}

function show(next) {
  reading.abort();
  shown = next;
  clearRows();
  $("tools").hidden = !shown;
  $("progress").hidden = true;
  $("opened").textContent = shown?.source.name ?? "";
  $("table").hidden = !/\.(csv|tsv|jsonl)$/i.test($("opened").textContent);
  $("status").replaceChildren();
  shown?.rows.forEach(drawRow);
  showSummary();
}

const read = (source) => (streamed = stream(source));

async function stream(source) {
  if (source === shown?.source) placeWanted ??= (keepPlace(), recall("place"));
  else keep("place", (placeWanted = null));
  const own = { source, options: valuesOf(OPTIONS), rows: [], stamp: page.dataset.stamp };
  show(own);
  keepFields();
  keepShown(own);
  const [{ signal }, sent] = [(reading = new AbortController()), edits];
  $("progress").removeAttribute("value");
  $("progress").hidden = false;
  let [drawn, timer] = [0, null];
  const draw = () => {
    timer = null;
    if (signal.aborted) return;
    while (drawn < own.rows.length) drawRow(own.rows[drawn++]);
    $("progress").value = own.rows.at(-1)?.done ?? 0;
    showSummary();
  };
  try {
    for await (const row of lines(await ask("read", { ...source, ...own.options, edits: [...sent] }, signal))) {
      signal.throwIfAborted();
      if (row.finished) {
        Object.assign(own, row);
        break;
      }
      if (row.sentence.origin === "memory" || !own.options.memory) row.known = sent.get(keyOf(row));
      own.rows.push(row);
      timer ??= setTimeout(draw, drawn < FIRST_ROWS ? 0 : DRAW_EVERY_MS);
    }
  } finally {
    clearTimeout(timer);
    draw();
    if (!signal.aborted) $("progress").hidden = true;
    if (!signal.aborted && placeWanted?.pair >= pairs.length) placeWanted = null;
  }
  if (!own.finished) throw new Refusal("连接中断，译文不完整。请重新翻译。", "The connection broke, so the translation is incomplete. Translate again.");
  $("status").replaceChildren(...both(`已译完，共 ${pairs.length} 句。`, `Done. Sentences: ${pairs.length}.`));
  keepShown(own);
}

// It waits for the last sentence, and sends what is on the page.
async function download(button) {
  const { format, extension, layout } = button.dataset;
  if ($("download").open) $("download").querySelector("summary").focus();
  $("download").open = false;
  if (button.ariaBusy) return;
  button.ariaBusy = true;
  try {
    // A change of option starts the translation again, and then it is that one that counts.
    for (let awaited; awaited !== streamed; ) await (awaited = streamed).catch((error) => awaited === streamed && Promise.reject(error));
    const { source, options, rows } = shown;
    const sentences = rows.map((row) => [row.paragraph, sentenceOf(row)]);
    const isHandout = ["handout", "blank"].includes(layout);
    const choices = { ...(!isHandout && valuesOf(["notes", "pinyin"])), ...(layout && { [layout]: true }) };
    const kind = (isHandout ? ["讲义", "handout"] : ["译文", "translation"])[Number(english())];
    const name = (source.name ? `${source.name.replace(/\.\w+$/, "")}-` : "") + kind + extension;
    await saveAs(name, await ask("download", { ...source, ...options, ...choices, sentences, format }));
  } finally {
    button.ariaBusy = null;
  }
}

function showLanguage(inEnglish) {
  page.classList.toggle("english", inEnglish);
  page.lang = document.documentElement.lang = inEnglish ? "en" : "zh-Hans";
  for (const one of element.querySelectorAll("[data-sets]")) one[one.dataset.sets] = one.dataset[inEnglish ? "labelEn" : "labelZh"];
}

function showViews() {
  closeCard();
  for (const [id, name] of Object.entries(VIEWS)) page.classList.toggle(name, $(id).checked);
  onScreen.disconnect(); // observing afresh reports the pairs that are already on screen
  pairs.forEach((pair) => onScreen.observe(pair));
}

function showFields(values) {
  for (const id of FIELDS) $(id)[held(id)] = values[id];
  showLanguage(values.english ?? false);
  showViews();
  showEdits();
}

async function clearAll() {
  const warning = [`这也会删去你修改过的 ${edits.size} 句译文。要清除吗？`, `This also removes your edited sentences (${edits.size}). Clear them?`];
  if (edits.size && !confirm(warning[Number(english())])) return;
  show(null);
  edits = new Map();
  showFields({ ...defaults, english: english() });
  await forgetAll();
  $("text").focus();
}

async function restore() {
  const kept = await recallShown();
  if (!kept || shown) return;
  placeWanted = recall("place");
  const isCurrent = kept.stamp === page.dataset.stamp && OPTIONS.every((id) => kept.options[id] === $(id)[held(id)]);
  if (kept.finished && isCurrent) show(kept);
  else await read((shown = kept).source);
  if (placeWanted?.pair >= pairs.length) placeWanted = null;
}

const readTyped = telling(() => ($("text").value.trim() ? read({ text: $("text").value }) : $("text").focus()));
const readAgain = telling(() => shown && read(shown.source));
$("translate").onclick = () => (shown?.source.name && !$("text").value.trim() ? readAgain() : readTyped());
$("text").onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && readTyped());
for (const id of FIELDS) $(id).addEventListener("input", keepFields);
for (const id of OPTIONS) $(id).onchange = readAgain;
for (const id of Object.keys(VIEWS)) $(id).onchange = showViews;
$("hide").addEventListener("change", () => pairs.forEach((pair) => pair.classList.remove("shown")));
for (const button of element.querySelectorAll("[data-example]")) {
  button.onclick = () => {
    $("text").value = button.dataset.example;
    readTyped();
  };
}
for (const button of element.querySelectorAll("[data-format]")) button.onclick = telling(() => download(button));
$("file").onchange = telling(async ({ target }) => {
  if (!target.files.length) return;
  const source = await chosenFile(target);
  $("text").value = "";
  await read(source);
});
$("language").onclick = () => (showLanguage(!english()), keepFields());
$("clear").onclick = telling(clearAll);
$("pages").onclick = ({ target }) => {
  const [button, pair] = [target.closest("button"), target.closest(".pair")];
  if (button?.matches(".reveal")) pair.classList.toggle("shown");
  if (button?.matches(".edit")) openEditor(pair);
  if (button?.matches(".other")) openEditor(pair, button.textContent);
  if (button?.matches(".more")) telling(toggleAids)(button);
};
for (const type of ["click", "focusin"]) {
  page.addEventListener(type, ({ target }) => target.closest("#download") || ($("download").open = false));
}
addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  if (target.closest("#card")) pointed?.pair.querySelector(".source").focus();
  if (target.closest("#download")) $("download").querySelector("summary").focus();
  $("download").open = false;
  closeCard();
});
let resting;
addEventListener("scroll", () => (clearTimeout(resting), (resting = setTimeout(keepPlace, 150))), { passive: true });
addEventListener("pagehide", keepPlace);
for (const type of ["wheel", "touchmove"]) addEventListener(type, () => (placeWanted = null), { passive: true });

history.scrollRestoration = "manual";
const defaults = valuesOf(FIELDS);
showFields({ ...defaults, ...recall("fields") });
telling(restore)();
