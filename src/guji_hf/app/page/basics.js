// What the other scripts share: making elements, asking the server, and telling of a refusal. Gradio supplies `element`.
// Users' text only ever goes into the page as text, or as markup that the server has escaped.

const $ = (id) => element.querySelector(`#${id}`);
const page = element.querySelector(".reader");
const limits = JSON.parse(page.dataset.limits);
const english = () => page.classList.contains("english");
const copyOf = (template) => $(template).content.firstElementChild.cloneNode(true);

function node(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// A label in both languages, of which the style sheet shows one.
function both(chinese, inEnglish) {
  const [zh, en] = [node("span", "", chinese), node("span", "", inEnglish)];
  zh.dataset.zh = en.dataset.en = "";
  [zh.lang, en.lang] = ["zh-Hans", "en"];
  return [zh, en];
}

class Refusal extends Error {
  constructor(chinese, inEnglish) {
    super(inEnglish);
    this.chinese = chinese;
  }
}
const broken = () => new Refusal("连接不上服务器，或服务器出错。请重试。", "The server cannot be reached, or has failed. Try again.");

async function ask(route, body, signal) {
  const text = JSON.stringify(body, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: text, signal };
  const response = await fetch(`reader/${route}`, request);
  if (response.ok) return response;
  if (response.status === 413) throw new Refusal(...limits.tooLarge);
  const { chinese, error } = await response.json().catch(() => ({}));
  throw chinese ? new Refusal(chinese, error) : broken();
}
const answer = async (route, body) => (await ask(route, body)).json();

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
    const whole = (rest + chunk.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

function tell(error) {
  if (error.name === "AbortError") return;
  if (!(error instanceof Refusal)) console.error(error);
  const { chinese, message } = error instanceof Refusal ? error : broken();
  $("error").replaceChildren(...both(chinese, message));
  $("error").hidden = false;
}

// Wraps an event handler, so that a refusal is shown in place of the last one.
const telling = (work) => async (event) => {
  $("error").hidden = true;
  try {
    await work(event);
  } catch (error) {
    tell(error);
  }
};

// The file that an input holds, as the server takes it. The input is emptied, so that the same file can be chosen again.
async function chosenFile(input) {
  const [file] = input.files;
  try {
    if (file.size > limits.bytes) throw new Refusal(...limits.tooLarge);
    const address = await new Promise((resolve, reject) => {
      const onerror = () => reject(new Refusal(`无法打开 ${file.name}。请重新选择。`, `Cannot open ${file.name}. Choose it again.`));
      const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror });
      reader.readAsDataURL(file);
    });
    return { name: file.name, file: address.split(",")[1] ?? "" };
  } finally {
    input.value = "";
  }
}

async function saveAs(name, response) {
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
