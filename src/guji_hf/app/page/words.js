// A sentence word by word: pinyin, notes, and the card with a word's meaning. Offsets count code points.

const CLOSING = /[，。、；：？！”’」』》）]/;
const OPENING = /[“‘「『《（]$/;
const studied = new WeakMap();
let pointed = null; // the word whose card is open: { pair, number }
let turn = 0; // an answer that comes after the user has moved on is dropped

const question = (pair) => ({ ...shown.options, source: rowOf.get(pair).sentence.source, text: sides(pair)[1].textContent });
const pinyinNode = (tag, reading) => Object.assign(node(tag, "pinyin", reading), { lang: "zh-Latn-pinyin" });

// The server is asked once, when a pair is first needed, and again after an edit.
function study(pair) {
  if (!studied.has(pair)) {
    const asked = answer("words", { ...shown.options, sentence: sentenceOf(rowOf.get(pair)) }).then(
      (found) => (studied.get(pair) === asked ? split(pair, found) : study(pair)),
      (error) => {
        studied.delete(pair);
        throw error;
      },
    );
    studied.set(pair, asked);
  }
  return studied.get(pair);
}

function split(pair, { words, pinyin, notes }) {
  const [{ sentence, marks }, [original, text]] = [rowOf.get(pair), sides(pair)];
  const first = sentence.source.search(pair.closest(".heading") ? /[^\s#]/ : /\S/);
  const [characters, groups] = [[], []];
  for (const [typed] of sentence.source.trimEnd().matchAll(/.\p{Variation_Selector}?/gsu)) {
    const place = characters.length;
    const one = pinyin[place] ? node("ruby", "", typed, pinyinNode("rt", pinyin[place])) : node("span", "", typed);
    characters.push(...[...typed].map(() => one));
    if (place < first) continue;
    // A mark stays on the line of its character, also where ruby makes each character a box.
    if (groups.length && (CLOSING.test(typed) || OPENING.test(groups.at(-1).textContent))) groups.at(-1).append(one);
    else groups.push(node("span", "group", one));
    for (let own = place; own < characters.length; own++) groups.at(-1).append(marks[own] ?? "");
  }
  for (let own = characters.length; own < [...sentence.source].length; own++) groups.at(-1)?.append(marks[own] ?? "");
  words.forEach(({ start, end }, number) => characters.slice(start, end).forEach((one) => (one.dataset.word = number)));
  notes.forEach(({ start, end }) => characters.slice(start, end).forEach((one) => one.classList.add("noted")));
  original.replaceChildren(...groups);
  const rendered = [...text.textContent].map((character) => node("span", "", character));
  text.replaceChildren(...rendered);
  pair.querySelector(".glosses")?.remove();
  const listed = notes.map((note) => node("li", "", node("b", "", note.word), " ", pinyinNode("span", note.pinyin), " ", note.gloss));
  if (listed.length) (pair.querySelector(".origin") ?? pair.querySelector(".text")).after(node("ul", "glosses", ...listed));
  return { words, characters, rendered };
}

function cardOf({ word, pinyin, gloss, sure, others }) {
  const meaning = (one) => [pinyinNode("span", one.pinyin), " ", one.gloss];
  const none = others.length ? both("这里像是专名。", "It seems to be a name here.") : both("词典未收。", "The dictionary lacks it.");
  const [rival, rest] = sure ? [null, others] : [others[0], others.slice(1)];
  const label = node("summary", "", ...both(`其他义项（${rest.length}）`, `Other senses (${rest.length})`));
  return [
    node("p", "head", node("b", "", word), " ", pinyinNode("span", pinyin)),
    gloss ? node("p", "gloss", gloss) : node("p", "faint", ...none),
    rival && node("p", "", node("span", "faint", ...both("也可能是：", "Or perhaps: ")), ...meaning(rival)),
    rest.length && node("details", "", label, node("ul", "", ...rest.map((one) => node("li", "", ...meaning(one))))),
  ].filter(Boolean);
}

// It keeps clear of the translation: that is beside the source on a wide screen, and under it on a narrow one.
function placeCard() {
  const lit = [...(pointed?.pair.querySelectorAll(".original .lit") ?? [])].map((one) => one.getBoundingClientRect());
  if (!lit.length) return;
  const [column, text, frame, card] = [pointed.pair.querySelector(".source"), pointed.pair.querySelector(".text"), page, $("card")].map(
    (one) => one.getBoundingClientRect(),
  );
  const reading = pointed.pair.querySelector(".lit rt")?.getBoundingClientRect();
  const [above, below] = [(reading?.height ? reading.top : lit[0].top) - card.height, lit.at(-1).bottom];
  const goesAbove = above > 0 && (text.left < column.right - 1 || below + card.height > innerHeight);
  const left = Math.max(column.left, Math.min(lit[0].left - 16, column.right - card.width));
  Object.assign($("card").style, { left: `${left - frame.left}px`, top: `${(goesAbove ? above : below) - frame.top}px` });
}

function closeCard() {
  turn++;
  pointed = null;
  $("card").hidden = true;
  element.querySelectorAll(".lit").forEach((one) => one.classList.remove("lit"));
}

async function openCard(pair, found, number) {
  if (pointed?.pair === pair && pointed.number === number) return;
  closeCard();
  const [word, own] = [found.words[number], (pointed = { pair, number })];
  found.characters.slice(word.start, word.end).forEach((one) => one.classList.add("lit"));
  $("card").hidden = false;
  $("card").lang = pair.querySelector(".text").lang;
  $("card").replaceChildren(...cardOf(word));
  placeCard();
  found.links ??= answer("alignment", question(pair)).catch(() => []); // the meaning is of use without them
  for (const [start, end, places] of await found.links) {
    if (pointed === own && start < word.end && word.start < end) places.forEach((at) => found.rendered[at]?.classList.add("lit"));
  }
}

async function point(event) {
  if (event.target.closest("#card")) return void turn++;
  const pair = event.target.closest(".source")?.closest(".pair");
  if (!pair) return closeCard();
  const own = ++turn;
  const found = await study(pair);
  if (own !== turn) return;
  const word = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-word]");
  if (pair.contains(word)) await openCard(pair, found, Number(word.dataset.word));
  else if (event.type === "click" || pointed?.pair !== pair) closeCard();
}

async function pressOnSource(event) {
  const pair = event.target.closest(".pair");
  const [word, sentence] = [{ ArrowRight: 1, ArrowLeft: -1 }[event.key], { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || !(word || sentence || event.key === "Enter")) return;
  event.preventDefault();
  if (sentence) return pairs[pairs.indexOf(pair) + sentence]?.querySelector(".source").focus();
  const found = await study(pair);
  if (document.activeElement !== event.target || !found.words.length) return;
  if (pointed?.pair !== pair) return openCard(pair, found, word < 0 ? found.words.length - 1 : 0);
  if (word) return openCard(pair, found, (pointed.number + word + found.words.length) % found.words.length);
  $("card").querySelector("details")?.toggleAttribute("open");
}

page.addEventListener("pointermove", (event) => event.pointerType === "mouse" && point(event).catch(tell));
page.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && closeCard());
page.addEventListener("click", (event) => point(event).catch(tell));
page.addEventListener("focusin", ({ target }) => target.closest("#card") || pointed?.pair === target.parentElement || (pointed && closeCard()));
$("pages").addEventListener("keydown", (event) => event.target.matches(".source") && pressOnSource(event).catch(tell));
$("card").addEventListener("toggle", placeCard, true);
