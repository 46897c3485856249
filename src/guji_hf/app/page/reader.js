// The page: it sends a text or a file, and shows the rows that the server renders. Gradio supplies `element`.

const $ = (id) => element.querySelector(`#${id}`);
const page = element.querySelector(".reader");
const english = () => page.classList.contains("english");
let shown = null; // the source on the page, and the options that it was translated with
let reading = new AbortController();

async function ask(route, body, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal };
  const response = await fetch(`reader/${route}`, request);
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).error ?? response.statusText);
  return response;
}

// Wraps an event handler, so that a refusal is shown.
const telling = (work) => async (event) => {
  $("error").hidden = true;
  try {
    await work(event);
  } catch (error) {
    if (error.name !== "AbortError") Object.assign($("error"), { hidden: false, textContent: error.message });
  }
};

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
    const whole = (rest + chunk.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

const onScreen = new IntersectionObserver((entries) =>
  entries.forEach(({ target, isIntersecting }) => isIntersecting && $("pinyin").checked && study(target)),
);

function addRows({ html, continues }) {
  const rows = Object.assign(document.createElement("template"), { innerHTML: html }).content;
  const pairs = [...rows.querySelectorAll(".pair")];
  pairs.forEach((pair) => pair.querySelector(".text").append($("more").content.cloneNode(true)));
  if (continues && $("pages").lastElementChild) $("pages").lastElementChild.append(...pairs);
  else $("pages").append(rows);
  pairs.forEach((pair) => onScreen.observe(pair));
}

function showGenre() {
  const name = shown?.genre && $("genre").querySelector(`[value=${shown.genre[0]}]`).textContent;
  $("detected").textContent = name ? `${english() ? "Detected:" : "判为"} ${name} ${Math.round(100 * shown.genre[1])}%` : "";
}

async function read(source) {
  reading.abort();
  const { signal } = (reading = new AbortController());
  const options = Object.fromEntries(["genre", "script", "glossary", "column"].map((id) => [id, $(id).value]));
  shown = { source, options };
  onScreen.disconnect();
  $("pages").replaceChildren();
  $("skipped").hidden = true;
  $("table").hidden = !/\.(csv|tsv|jsonl)$/i.test(source.name ?? "");
  showGenre();
  const response = await ask("read", { ...source, ...options }, signal);
  $("tools").hidden = $("progress").hidden = false;
  for await (const part of lines(response)) {
    if (signal.aborted) return;
    if (part.finished) {
      const skipped = Object.entries(part.skipped).map(([thing, count]) => `${thing} × ${count}`);
      $("skipped").lastElementChild.textContent = skipped.join(", ");
      $("skipped").hidden = !skipped.length;
      $("progress").hidden = true;
      return;
    }
    addRows(part);
    $("progress").value = part.done;
    shown.genre = part.genre;
    showGenre();
  }
  throw new Error("连接中断，译文不完整。The connection broke, so the translation is incomplete.");
}

async function readFile() {
  const [file] = $("file").files;
  if (!file) return;
  try {
    if (file.size > page.dataset.mostBytes) throw new Error(page.dataset.tooLarge);
    const address = await new Promise((resolve, reject) => {
      const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror: () => reject(reader.error) });
      reader.readAsDataURL(file);
    });
    $("text").value = "";
    await read({ name: file.name, file: address.split(",")[1] ?? "" });
  } finally {
    $("file").value = "";
  }
}

async function download() {
  const [format, extension] = $("download").value.split(".");
  const { source, options } = shown;
  $("download").value = "";
  $("download").disabled = true;
  try {
    const href = URL.createObjectURL(await (await ask("download", { ...source, ...options, format })).blob());
    const stem = source.name ? `${source.name.replace(/\.\w+$/, "")}-译文` : "译文";
    Object.assign(document.createElement("a"), { href, download: `${stem}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } finally {
    $("download").disabled = false;
  }
}

function switchLanguage() {
  page.classList.toggle("english");
  for (const labelled of element.querySelectorAll("[data-label-zh]")) {
    labelled[labelled.matches("option") ? "textContent" : "placeholder"] = labelled.dataset[english() ? "labelEn" : "labelZh"];
  }
  showGenre();
}

const readTyped = telling(() => ($("text").value.trim() ? read({ text: $("text").value }) : $("text").focus()));
const readAgain = telling(() => shown && read(shown.source));
$("translate").onclick = () => (shown?.source.name && !$("text").value.trim() ? readAgain() : readTyped());
$("text").onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && readTyped());
for (const id of ["genre", "script", "glossary", "column"]) $(id).onchange = readAgain;
for (const button of element.querySelectorAll("[data-example]")) {
  button.onclick = () => {
    $("text").value = button.dataset.example;
    readTyped();
  };
}
$("file").onchange = telling(readFile);
$("download").onchange = telling(download);
$("language").onclick = switchLanguage;
$("hide").onchange = () => {
  page.classList.toggle("hiding", $("hide").checked);
  element.querySelectorAll(".shown").forEach((pair) => pair.classList.remove("shown"));
};
$("pinyin").onchange = () => {
  page.classList.toggle("with-pinyin", $("pinyin").checked);
  onScreen.disconnect(); // observing afresh reports the pairs that are already on screen
  element.querySelectorAll(".pair").forEach((pair) => onScreen.observe(pair));
};
$("pages").onpointermove = $("pages").onpointerdown = point;
$("pages").onclick = telling(async ({ target }) => {
  if (target.closest(".words")) target.closest(".pair").classList.toggle("shown");
  if (target.matches(".more")) await toggleAids(target);
});
