// Brings a report to life. Each one ends in <pinocchio-start-1>, which the browser announces
// whenever a page or a notebook attaches it. Saved notebooks keep old copies of this script:
// give the element a new number when the markup changes.
(() => {
  "use strict";
  if (customElements.get("pinocchio-start-1")) return;

  // A longer summary is one tab stop, with the arrow keys inside it.
  const MOST_TAB_STOPS = 12;
  const SHADES = {
    coverage: ["Coverage", "Shade the source by all the attention that it drew"],
    "p-gen": ["p_gen", "Shade each word by the weight given to generating over copying"],
  };

  const all = (root, selector) => [...root.querySelectorAll(selector)];

  function element(name, className, ...children) {
    const made = document.createElement(name);
    if (className) made.className = className;
    made.append(...children);
    return made;
  }

  function record(word) {
    const [check, pGen, entropy, repeated, flat, ...vetoes] = JSON.parse(word.dataset.w);
    const attention = [];
    for (let at = 0; at < flat.length; at += 3) attention.push(flat.slice(at, at + 3));
    return { check, pGen, entropy, repeated, attention, vetoes };
  }

  function wordText(word) {
    const nodes = [...word.childNodes].filter((node) => node.nodeName !== "SUP");
    return nodes.map((node) => node.textContent).join("");
  }

  // Unlike scrollIntoView, this never moves the page under the pointer.
  function reveal(pane, target) {
    const view = pane.getBoundingClientRect();
    const box = target.getBoundingClientRect();
    if (box.top >= view.top && box.bottom <= view.bottom) return;
    pane.scrollTop += box.top - view.top - Math.max((view.height - box.height) / 2, 8);
  }

  class View {
    constructor(root) {
      this.root = root;
      this.source = root.querySelector(".pin-source");
      this.list = root.querySelector(".pin-sentences");
      this.pieces = all(this.source, "[data-c]");
      this.words = all(root, "[data-w]");
      // A notebook may have copied an output that was already alive.
      all(root, ".pin-details, .pin-head label").forEach((old) => old.remove());
      for (const name in SHADES) if (root.hasAttribute(`data-${name}`)) this.addShade(name);
      if (!this.list) return;

      this.sentences = [...this.list.children];
      this.checks = JSON.parse(this.list.dataset.checks);
      this.vetoes = all(root, ".pin-vetoes > li");
      this.details = element("div", "pin-details");
      this.details.setAttribute("aria-live", "polite");
      this.list.after(this.details);
      this.roving = this.sentences.length > MOST_TAB_STOPS;
      this.sentences.forEach((each, n) => (each.tabIndex = this.roving && n ? -1 : 0));
      this.listen();
      this.show(null);
    }

    addShade(name) {
      const [text, title] = SHADES[name];
      const box = Object.assign(element("input"), { type: "checkbox" });
      const label = Object.assign(element("label", "", box, text), { title });
      this.root.classList.remove(`pin-show-${name}`);
      this.root.querySelector(".pin-head").append(label);
      box.addEventListener("change", () => {
        const shade = (each, value) => each.style.setProperty("--shade", Math.min(value ?? 0, 1));
        if (name === "p-gen") this.words.forEach((word) => shade(word, record(word).pGen));
        else this.pieces.forEach((piece) => shade(piece, piece.dataset.c));
        this.root.classList.toggle(`pin-show-${name}`, box.checked);
      });
    }

    listen() {
      const { root, list } = this;
      const item = (event) => event.target.closest("[data-w], .pin-sentences > li");
      const point = (event) => item(event) && this.show(item(event));
      // Not pointerover, which also comes when the keys scroll text under a resting pointer.
      list.addEventListener("pointermove", (event) => event.pointerType !== "touch" && point(event));
      list.addEventListener("focusin", (event) => this.show((this.held = item(event))));
      list.addEventListener("click", (event) => this.focus(item(event)));
      list.addEventListener("keydown", (event) => this.key(event, item(event)));
      // What is lit stays lit while the reader goes over to the source, and what was chosen wins.
      list.addEventListener("pointerleave", () => this.held && this.show(this.held));
      root.addEventListener("pointerleave", () => this.show(this.held));
      root.addEventListener("focusout", (event) => {
        if (!root.contains(event.relatedTarget)) this.held = null;
        if (!this.held && !root.matches(":hover")) this.show(null);
      });
    }

    focus(item) {
      if (!item) return;
      const sentence = item.closest("li");
      if (item !== sentence) item.tabIndex = -1;
      if (this.roving) for (const each of this.sentences) each.tabIndex = each === sentence ? 0 : -1;
      item.focus({ preventScroll: true });
      this.show((this.held = item));
    }

    key(event, item) {
      if (!item || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
      const sentence = item.closest("li");
      const place = this.words.indexOf(item);
      const next = place < 0 ? sentence.querySelector("[data-w]") : this.words[place + 1];
      const previous = place < 0 ? all(sentence, "[data-w]").pop() : this.words[place - 1];
      const rightToLeft = getComputedStyle(sentence.firstElementChild).direction === "rtl";
      const moves = {
        ArrowDown: sentence.nextElementSibling,
        ArrowUp: sentence.previousElementSibling,
        ArrowRight: rightToLeft ? previous : next,
        ArrowLeft: rightToLeft ? next : previous,
        Home: this.sentences[0],
        End: this.sentences.at(-1),
        Escape: sentence,
      };
      if (event.key === "Enter") this.advance();
      else if (event.key in moves) {
        const target = moves[event.key] ?? item;
        this.focus(target);
        reveal(this.list, target);
      } else return;
      event.preventDefault();
      event.stopPropagation();
    }

    show(item = null) {
      if (item === this.current) return;
      this.current = item;
      const states = ["pin-current", "pin-lit", "pin-attended"];
      for (const each of all(this.root, `.${states.join(",.")}`)) each.classList.remove(...states);
      this.places = [];
      if (!item) return this.details.replaceChildren(...this.hints());

      const sentence = item.closest("li");
      const marks = all(this.source, `mark[data-s~="${sentence.value}"]`);
      for (const each of [item, sentence]) each.classList.add("pin-current");
      for (const mark of marks) mark.classList.add("pin-lit");
      this.places.push(...marks);
      const lines = item === sentence ? [] : this.lightWord(item);
      this.details.replaceChildren(...lines, this.aboutSentence(sentence, marks));
      this.place = 0;
      if (this.places.length) reveal(this.source, this.places[0]);
      if (this.places.length > 1 && this.source.scrollHeight > this.source.clientHeight) {
        const button = element("button", "", "Next place in the source ↵");
        button.type = "button";
        button.addEventListener("click", () => this.advance());
        this.details.lastChild.append(" ", button);
      }
    }

    // Lights a word's attention, and gives the lines that describe the word.
    lightWord(word) {
      const { check, pGen, entropy, repeated, attention, vetoes } = record(word);
      const attended = attention.map(([first, count, percent]) => {
        const pieces = this.pieces.slice(first, first + count);
        for (const piece of pieces) {
          piece.classList.add("pin-attended");
          piece.style.setProperty("--weight", percent === null ? 1 : percent / attention[0][2]);
        }
        this.places.push(pieces[0]);
        const text = pieces.map((piece) => piece.textContent).join("");
        return percent === null ? `“${text}”` : `“${text}”\u00a0${percent}%`;
      });
      const figures = [["p_gen", pGen], ["entropy", entropy], ["coverage loss", repeated]]
        .filter(([, value]) => value !== null)
        .map(([name, value]) => `${name}\u00a0${value.toFixed(2)}`);
      const name = element("b", "", element("bdi", "", wordText(word)));
      const lines = [[name, ` · ${[this.checks[check], ...figures].join(" · ")}`]];
      if (attended.length) lines.push([`attention: ${attended.join(", ")}`]);
      for (const veto of vetoes.length ? this.vetoes.slice(...vetoes) : []) {
        lines.push([...veto.cloneNode(true).childNodes]);
      }
      return lines.map((line) => element("div", "", ...line));
    }

    aboutSentence(sentence, marks) {
      const verdict = sentence.querySelector(".pin-verdict").cloneNode(true);
      const supported = verdict.classList.contains("pin-supported");
      const lit = supported ? "its evidence is lit" : "the closest source text is lit";
      const origin = sentence.querySelector(".pin-origin")?.title;
      const notes = [origin, marks.length ? lit : "no evidence is recorded"].filter(Boolean);
      const name = sentence.value ? `sentence ${sentence.value}: ` : "this text: ";
      return element("div", "", name, verdict, ` · ${notes.join(" · ")}`);
    }

    hints() {
      const has = (selector) => this.list.querySelector(selector);
      const hints = [
        "Point at, touch or tab to a sentence to light its evidence.",
        this.words.length && "A word shows its attention and its check. Keys: ↑ ↓ ← →",
        has(".pin-taken-back") && "↶ marks a backtrack.",
        has(".pin-refused") && "Dots mark where another word was refused.",
        has(".pin-invented") && "A wavy line and ✗ mark unsupported words.",
      ];
      return hints.filter(Boolean).map((hint) => element("div", "pin-faint", hint));
    }

    advance() {
      if (this.places.length) reveal(this.source, this.places[++this.place % this.places.length]);
    }
  }

  customElements.define("pinocchio-start-1", class extends HTMLElement {
    connectedCallback() {
      this.view ??= new View(this.parentElement);
    }
  });
})();
