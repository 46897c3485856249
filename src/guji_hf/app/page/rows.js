// The sentences on the page. A row is a line of the server's answer, and a pair is the element that shows it.

let shown = null; // the source on the page, the options that it was translated with, and its rows
let pairs = [];
let placeWanted = null; // a kept place that has not been reached yet
const rowOf = new WeakMap();

const sides = (pair) => [pair.querySelector(".original"), pair.querySelector(".words")];

const onScreen = new IntersectionObserver(
  (entries) => {
    if (!($("pinyin").checked || $("notes").checked)) return;
    for (const { target, isIntersecting } of entries) if (isIntersecting) study(target).catch(tell);
  },
  { rootMargin: "50%" },
);

function clearRows() {
  closeCard();
  onScreen.disconnect();
  pairs = [];
  $("pages").replaceChildren($("pages").firstElementChild);
}

// Where the headings of a text skip a level, assistive software is told the level that they have in effect.
let headingLevels = [];
function levelHeading(heading) {
  const level = Number(heading.tagName[1]);
  headingLevels = [...headingLevels.filter((above) => pairs.length && above < level), level];
  heading.ariaLevel = 2 + headingLevels.length;
}

function drawRow(row) {
  const drawn = Object.assign(document.createElement("template"), { innerHTML: row.html }).content;
  const pair = drawn.querySelector(".pair");
  if (!pairs.length) headingLevels = [];
  if (pair && pairs.length && rowOf.get(pairs.at(-1)).paragraph === row.paragraph) pairs.at(-1).after(pair);
  else $("pages").append(drawn);
  if (!pair) return;
  const text = pair.querySelector(".text");
  if (text.tagName !== "P") levelHeading(text);
  text.append(copyOf("buttons"));
  pair.querySelector(".source").tabIndex = 0;
  rowOf.set(pair, row);
  row.words ??= sides(pair)[1].textContent;
  pairs.push(pair);
  showEdit(pair);
  onScreen.observe(pair);
  goToPlace();
}

function keepPlace() {
  if (placeWanted || !pairs.length) return;
  // Sections first: asking a pair in one that is far off screen for its box would have it laid out.
  const isSeen = (one) => one.getBoundingClientRect().bottom > 0;
  const pair = pairs.find((one) => isSeen(one.parentElement) && isSeen(one)) ?? pairs.at(-1);
  keep("place", scrollY ? { pair: pairs.indexOf(pair), top: pair.getBoundingClientRect().top } : null);
}

function goToPlace() {
  if (placeWanted?.pair !== pairs.length - 1) return;
  const [pair, { top }] = [pairs.at(-1), placeWanted];
  // The sections around it get their true heights only as they are drawn, so it takes a few frames to settle.
  const settle = (frames) => {
    scrollBy(0, pair.getBoundingClientRect().top - top);
    if (frames && pair.isConnected) requestAnimationFrame(() => settle(frames - 1));
    else placeWanted = null;
  };
  requestAnimationFrame(() => settle(8));
}
