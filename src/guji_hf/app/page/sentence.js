// Help with one sentence: word alignment, pinyin, other translations and the tree. Users' text only ever goes in as text.

const BEFORE_CHARACTERS = 1500;
const CLOSING = /[，。、；：？！”’」』》）]/;
const studied = new WeakMap();

function node(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// The elements that hold a pair's own words: not its number, and not the reasons for doubt.
const sides = (pair) => [pair.querySelector(".original"), pair.querySelector(".words")];

function question(pair) {
  const [source, text] = sides(pair).map((side) => side.textContent);
  return { ...shown.options, source, text };
}

// Splits a pair into characters that can be lit. The server is asked once, when the pair is first needed.
function study(pair) {
  if (!studied.has(pair)) studied.set(pair, split(pair).catch(() => studied.delete(pair)));
  return studied.get(pair);
}

async function split(pair) {
  const { words, pinyin } = await (await ask("alignment", question(pair))).json();
  const [source, text] = sides(pair);
  const characters = [...source.textContent].map((character, place) => {
    const readings = node("span", pinyin[place].length > 1 ? "readings several" : "readings");
    readings.dataset.readings = pinyin[place].join("\n");
    return pinyin[place].length ? node("span", "character", readings, character) : node("span", "", character);
  });
  const rendered = [...text.textContent].map((character) => node("span", "", character));
  words.forEach(([start, end], word) => characters.slice(start, end).forEach((one) => (one.dataset.word = word)));
  // A mark stays on the line of the character before it, also where pinyin makes each character a box.
  const groups = [];
  for (const one of characters) {
    if (groups.length && CLOSING.test(one.textContent)) groups.at(-1).append(one);
    else groups.push(node("span", "group", one));
  }
  source.replaceChildren(...groups);
  text.replaceChildren(...rendered);
  return words.map(([start, end, places]) => [...characters.slice(start, end), ...places.map((at) => rendered[at])]);
}

let pointer;
async function point(event) {
  pointer = event;
  const pair = event.target.closest(".source")?.closest(".pair");
  const words = pair && (await study(pair));
  if (pointer !== event) return;
  element.querySelectorAll(".lit").forEach((one) => one.classList.remove("lit"));
  const word = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-word]");
  if (word && pair?.contains(word)) words[word.dataset.word].forEach((one) => one.classList.add("lit"));
}

async function toggleAids(button) {
  const pair = button.closest(".pair");
  const open = pair.querySelector("aside");
  button.ariaExpanded = !open;
  if (open) return open.remove();
  const aside = $("sentence-help").content.firstElementChild.cloneNode(true);
  pair.append(aside);
  pair.classList.add("shown");
  const all = [...$("pages").querySelectorAll(".original")];
  const earlier = all.slice(0, all.indexOf(sides(pair)[0])).slice(-200).map((one) => one.textContent);
  const before = [...earlier.join("\n")].slice(-BEFORE_CHARACTERS).join("");
  const others = await (await ask("alternatives", { ...question(pair), before })).json();
  aside.querySelector("ul").append(...others.map((other) => node("li", "", other)));
  aside.querySelector(".none").hidden = others.length > 0;
  aside.querySelector(".tree").innerHTML = await (await ask("tree", { ...question(pair), english: english() })).json();
  const image = aside.querySelector("svg");
  const { x, y, width, height } = image.getBBox();
  image.setAttribute("viewBox", [x - 8, y - 8, width + 16, height + 16].join(" "));
  Object.assign(image.style, { width: `${width + 16}px`, height: `${height + 16}px` });
}
