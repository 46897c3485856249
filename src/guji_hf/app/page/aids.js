// What ⋯ opens: other translations of a sentence, and its tree.

const BEFORE_CHARACTERS = 1500;
const BEFORE_SENTENCES = 200;

function phraseNode({ role, parts }) {
  const inner = parts.map((part) => (typeof part === "string" ? node("li", "head", part) : phraseNode(part)));
  return node("li", "phrase", node("small", "", ...both(...role)), node("ul", "", ...inner));
}

async function toggleAids(button) {
  const pair = button.closest(".pair");
  const open = pair.querySelector(".aids");
  button.ariaExpanded = !open;
  if (open) return open.remove();
  const aids = copyOf("aids");
  pair.append(aids);
  pair.classList.add("shown");
  const earlier = pairs.slice(0, pairs.indexOf(pair)).slice(-BEFORE_SENTENCES).map((one) => rowOf.get(one).sentence.source);
  const before = [...earlier.join("\n")].slice(-BEFORE_CHARACTERS).join("");
  const showOthers = (others) => {
    aids.querySelector(".others").lang = pair.querySelector(".text").lang;
    aids.querySelector(".others").append(...others.map((other) => node("li", "", node("button", "other", other))));
    aids.querySelector(".none").hidden = others.length > 0;
  };
  const showTree = (roots) => aids.querySelector(".tree").append(node("ul", "", ...roots.map(phraseNode)));
  await Promise.all([
    answer("alternatives", { ...question(pair), before }).then(showOthers),
    answer("tree", { source: question(pair).source }).then(showTree), // a glossary would hide its terms from the parser
  ]);
}
