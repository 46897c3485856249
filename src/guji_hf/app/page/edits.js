// The user's corrections: a memory that lives in the browser, by source sentence, the newest last.

let edits = new Map(recall("edits"));

const keyOf = (row) => row.sentence.source.trim().replace(/^#+\s+/, ""); // without the mark of a Markdown heading

// The edit that a row does not show yet. `row.known` is the one that the server's answer has taken into account.
const editOf = (row) => (edits.get(keyOf(row)) === row.known ? undefined : edits.get(keyOf(row)));

function sentenceOf(row) {
  const { sentence, words } = row;
  const edit = editOf(row);
  if (edit === undefined || !words) return sentence;
  return { ...sentence, text: sentence.text.replace(words, () => edit), confidence: 1, flags: [], origin: "memory", work: "" };
}

function showEdit(pair) {
  const [row, text] = [rowOf.get(pair), sides(pair)[1]];
  const edit = editOf(row);
  if (text.textContent === (edit ?? row.words) && pair.classList.contains("edited") === (edit !== undefined)) return;
  pair.classList.toggle("edited", edit !== undefined);
  pair.dataset.origin = sentenceOf(row).origin;
  text.textContent = edit ?? row.words;
  pair.querySelector(".mine")?.remove();
  if (edit !== undefined) pair.querySelector(".buttons").before(node("small", "mine", ...both("已修改", "Edited")));
  if (studied.delete(pair)) study(pair).catch(tell);
}

function showEdits() {
  pairs.forEach(showEdit);
  $("edit-count").replaceChildren(...both(`已存 ${edits.size} 句`, `Sentences kept: ${edits.size}`));
  $("save-memory").disabled = !edits.size;
}

// Takes pairs of source and translation; one without a translation is removed.
function changeEdits(changes) {
  const changed = new Map(edits);
  for (const [source, translation] of changes) {
    changed.delete(source);
    if (translation) changed.set(source, translation);
  }
  if ([...[...changed].flat().join("")].length > limits.memory) throw new Refusal(...limits.memoryTooLarge);
  edits = changed;
  showEdits();
  if (keep("edits", [...edits])) return;
  tell(new Refusal("浏览器没能存下修改。关闭页面前，请在“翻译记忆”中存为 CSV。", "The browser did not keep your edits. Before you leave, save them as CSV under Memory."));
}

function openEditor(pair, draft = sides(pair)[1].textContent) {
  pair.querySelector(".editor")?.remove();
  const [row, form] = [rowOf.get(pair), copyOf("editor")];
  const box = Object.assign(form.querySelector("textarea"), { value: draft, lang: pair.querySelector(".text").lang });
  const close = () => {
    form.remove();
    pair.querySelector(".edit").focus();
  };
  const forget = async () => {
    changeEdits([[keyOf(row)]]);
    close();
    if (row.sentence.origin === "memory") await read(shown.source); // the page has no other translation of it
  };
  const save = telling(async () => {
    const typed = box.value.replace(/\s*[\n\t]\s*/g, " ").trim();
    if (!typed) return forget();
    if (typed !== sides(pair)[1].textContent) changeEdits([[keyOf(row), typed]]);
    close();
  });
  form.onsubmit = (event) => (event.preventDefault(), save());
  form.onkeydown = (event) => {
    if (event.isComposing || event.keyCode === 229) return; // the key belongs to the input method
    if (event.key === "Escape") close();
    if (event.key === "Enter" && event.target === box) (event.preventDefault(), save());
  };
  form.querySelector(".cancel").onclick = close;
  Object.assign(form.querySelector(".forget"), { onclick: telling(forget), hidden: !edits.has(keyOf(row)) });
  pair.classList.add("shown");
  pair.querySelector(".text").after(form);
  box.focus();
}

$("save-memory").onclick = telling(async () => saveAs(english() ? "memory.csv" : "翻译记忆.csv", await ask("save-memory", { edits: [...edits] })));
$("memory-file").onchange = telling(async ({ target }) => {
  if (!target.files.length) return;
  changeEdits(await answer("open-memory", await chosenFile(target)));
  if (shown) await read(shown.source);
});
// Another tab's edits must not be overwritten by this one's.
addEventListener("storage", ({ key }) => {
  if (key !== `${STORE}/edits`) return;
  edits = new Map(recall("edits"));
  showEdits();
});
