// Lafz: type Bengali, Hindi or Urdu from a Latin keyboard, in any field that has data-lafz="bn",
// "hi" or "ur". docs/typing.md says how to use it.
//
// The script never holds back a key. It follows each run of typed letters through later edits, so
// an answer that comes late still finds its own word.
(() => {
  "use strict";
  if (window.lafz?.isLoaded) return;

  const script = document.currentScript;
  const settings = (window.lafz = {
    server: script?.dataset.server ?? new URL(".", script?.src || location.href).href,
    key: script?.dataset.key ?? "",
    ...window.lafz,
    isLoaded: true,
  });

  const CONTEXT = 80; // UTF-16 units before a word, which are sent with it
  const EARLIER_RUNS = 2; // that an ending may join, as in "bag er"
  const MOST_RUNS = 500;
  const PATIENCE = 10_000; // milliseconds, like the next two
  const RETRIES = [500, 1000, 2000, 4000, 8000, 15_000];
  const SUBMIT_PATIENCE = 1500;
  const LATIN = /[a-z]/i;
  const ADDRESS = /\S@|:\/\/|^www\./i;
  const ENDED = /[^\p{L}\p{N}'’@_\p{M}]\ufe0f?$/u;
  const MAY_BE_AN_ADDRESS = /[.:/]$/;

  // ---- Fields: the same few operations for <input>, <textarea> and contenteditable ----

  class PlainField {
    constructor(element) {
      this.element = element;
    }

    read() {
      return this.element.value;
    }

    selection() {
      return [this.element.selectionStart, this.element.selectionEnd];
    }

    select(start, end) {
      this.element.setSelectionRange(start, end);
    }

    // React replaces the element's own setter, and would take a change through it for its own.
    write(start, end, text) {
      const { element } = this;
      const kind = element instanceof HTMLTextAreaElement ? HTMLTextAreaElement : HTMLInputElement;
      const value = element.value.slice(0, start) + text + element.value.slice(end);
      Object.getOwnPropertyDescriptor(kind.prototype, "value").set.call(element, value);
    }

    // A browser does not say where a position is, so a hidden copy of the field is measured. It is kept
    // and edited while the field has the focus, because a long text is slow to lay out anew.
    box(position) {
      const { element } = this;
      this.copy ??= document.createElement("div");
      const { copy } = this;
      const [style, frame] = [getComputedStyle(element), element.getBoundingClientRect()];
      for (const name of style) {
        if (/^(font|text|padding|border|letter|word|line|direction|tab-size|overflow-wrap)/.test(name)) {
          copy.style.setProperty(name, style.getPropertyValue(name));
        }
      }
      Object.assign(copy.style, {
        position: "fixed",
        visibility: "hidden",
        boxSizing: "border-box",
        whiteSpace: element instanceof HTMLTextAreaElement ? "pre-wrap" : "pre",
        width: `${element.clientWidth + 2 * element.clientLeft}px`,
        left: `${frame.left - element.scrollLeft}px`,
        top: `${frame.top - element.scrollTop}px`,
      });
      const [node, text] = [copy.firstChild ?? copy.appendChild(new Text()), element.value.slice(0, position + 1)];
      const { data } = node;
      let same = 0;
      while (same < text.length && data[same] === text[same]) same++;
      if (data !== text) node.replaceData(same, data.length - same, text.slice(same));
      if (!copy.isConnected) document.body.append(copy);
      const range = new Range();
      range.setStart(node, Math.min(position, text.length));
      range.setEnd(node, text.length);
      return range.getBoundingClientRect();
    }
  }

  class RichField {
    constructor(element) {
      this.element = element;
    }

    read() {
      const walker = document.createTreeWalker(this.element, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
      let text = "";
      this.nodes = [];
      while (walker.nextNode()) {
        const node = walker.currentNode;
        if (node.nodeType === Node.TEXT_NODE) {
          this.nodes.push({ node, start: text.length });
          text += node.data.replaceAll("\u00a0", " ");
        } else if (text && /^(BR|DIV|P|LI|H\d|TD|BLOCKQUOTE|PRE|IMG)$/.test(node.nodeName)) text += "\n";
      }
      this.length = text.length;
      return text;
    }

    offset(container, offset) {
      const own = this.nodes.find(({ node }) => node === container);
      if (own) return own.start + offset;
      const point = new Range();
      point.setStart(container, offset);
      return this.nodes.find(({ node }) => point.comparePoint(node, 0) >= 0)?.start ?? this.length;
    }

    selection() {
      const chosen = getSelection();
      if (!chosen.rangeCount) return [this.length, this.length];
      const { startContainer, startOffset, endContainer, endOffset } = chosen.getRangeAt(0);
      return [this.offset(startContainer, startOffset), this.offset(endContainer, endOffset)];
    }

    range(start, end) {
      const range = new Range();
      const first = this.nodes.findLast((one) => one.start <= start);
      const last = start === end ? first : this.nodes.findLast((one) => one.start < end);
      range.setStart(first.node, Math.min(start - first.start, first.node.length));
      range.setEnd(last.node, Math.min(end - last.start, last.node.length));
      return range;
    }

    select(start, end) {
      const range = this.range(start, end);
      getSelection().setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
    }

    write(start, end, text) {
      const range = this.range(start, end);
      if (range.startContainer === range.endContainer) {
        return range.startContainer.replaceData(range.startOffset, end - start, text);
      }
      range.deleteContents();
      range.insertNode(new Text(text));
    }

    box(position) {
      return this.range(position, position + 1).getBoundingClientRect();
    }
  }

  // ---- The server ----

  async function transliterate(fields, isWanted) {
    const headers = { "Content-Type": "application/json" };
    if (settings.key) headers.Authorization = `Bearer ${settings.key}`;
    const address = new URL("transliterate", new URL(settings.server.replace(/\/?$/, "/"), location.href));
    for (const pause of RETRIES) {
      try {
        const signal = AbortSignal.timeout(PATIENCE);
        const response = await fetch(address, { method: "POST", headers, body: JSON.stringify(fields), signal });
        if (response.ok) return await response.json();
        if (response.status !== 429 && response.status < 500) return console.warn("Lafz:", await response.text());
      } catch {
        // The server may come back. Until then the words stay in Latin letters.
      }
      await new Promise((resolve) => setTimeout(resolve, pause));
      if (!isWanted()) break;
    }
  }

  // Cuts an answer into pieces that cover the text. Lafz counts code points, and a field UTF-16 units.
  function piecesOf(text, { words, transliterated }) {
    const [source, result, pieces] = [[...text], [...transliterated], []];
    let [read, written, start] = [0, 0, 0];
    const add = (typed, spellings, isWord) => {
      pieces.push({ start, end: (start += typed.length), typed, spellings, isWord });
      read += [...typed].length;
      written += [...spellings[0]].length;
    };
    for (const word of [...words, { start: source.length }]) {
      while (read < word.start) add(source[read], [result[written]], false);
      if (word.word) add(word.word, word.suggestions.map((one) => one.word), true);
    }
    return pieces;
  }

  // ---- The list of offers ----

  const offers = {
    make() {
      const style = (element, rules) => (Object.assign(element.style, rules), element);
      this.list = style(document.createElement("div"), {
        position: "fixed",
        zIndex: 2147483647,
        minWidth: "7em",
        padding: "0.2em",
        border: "1px solid GrayText",
        borderRadius: "0.5em",
        background: "Canvas",
        color: "CanvasText",
        font: "1.05rem/1.6 system-ui, sans-serif",
      });
      Object.assign(this.list, { id: "lafz-offers", role: "listbox", ariaLabel: "Spellings" });
      // A tap must not take the focus, which would close a phone's keyboard.
      this.list.addEventListener("mousedown", (event) => event.preventDefault());
      this.voice = style(document.createElement("div"), { position: "fixed", clipPath: "inset(50%)" });
      this.voice.ariaLive = "polite";
    },

    attach(element) {
      if (!this.list) this.make();
      const parent = element.closest("dialog") ?? document.body;
      if (this.voice.parentNode !== parent) parent.append(this.voice);
      return parent;
    },

    show(typing, run, piece) {
      const { element } = typing.field;
      const parent = this.attach(element);
      const words = [...new Set([...piece.spellings, piece.typed])];
      const box = this.run === run ? this.box : typing.field.box(run.start);
      Object.assign(this, { typing, run, piece, words, box });
      this.list.lang = typing.language();
      this.list.replaceChildren(
        ...words.map((word, index) => {
          const option = Object.assign(document.createElement("div"), { id: `lafz-offer-${index}`, role: "option" });
          Object.assign(option.style, { padding: "0.1em 0.6em", borderRadius: "0.3em", cursor: "pointer" });
          option.append(word);
          option.onclick = () => (this.mark(index), typing.take(run));
          return option;
        }),
      );
      parent.append(this.list);
      const { offsetWidth: width, offsetHeight: height } = this.list;
      const isBelow = box.bottom + height < (visualViewport?.height ?? innerHeight) || box.top < height;
      this.list.style.top = `${isBelow ? box.bottom + 4 : box.top - height - 4}px`;
      this.list.style.left = `${Math.max(0, Math.min(box.left, innerWidth - width))}px`;
      element.setAttribute("aria-controls", this.list.id);
      this.mark(Math.max(0, words.indexOf(run.choices.get(piece.typed))), false);
    },

    mark(index, isChosen = true) {
      this.marked = index = (index + this.words.length) % this.words.length;
      if (isChosen) this.run.choices.set(this.piece.typed, this.words[index]);
      for (const [position, option] of [...this.list.children].entries()) {
        option.ariaSelected = position === index;
        option.style.background = position === index ? "#0b7266" : "";
        option.style.color = position === index ? "#fff" : "";
      }
      this.typing.field.element.setAttribute("aria-activedescendant", `lafz-offer-${index}`);
    },

    hide() {
      for (const name of ["aria-controls", "aria-activedescendant"]) this.typing?.field.element.removeAttribute(name);
      this.list?.remove();
      this.typing = this.run = undefined;
    },

    say(element, text) {
      this.attach(element);
      this.voice.textContent = text;
    },
  };

  // ---- Runs of typed text, from Latin letters to the script ----

  // A run is what was typed between two spaces, or one paste. `typed` keeps its Latin letters,
  // since "google." is a sentence until "com" follows.
  const newRun = (start, typed) => ({ start, typed, shown: typed, isClosed: false, choices: new Map() });
  const endOf = (run) => run.start + run.shown.length;
  const hasWords = ({ typed }) => LATIN.test(typed) && (/\s/.test(typed) || !ADDRESS.test(typed));
  const isEnded = (run) => run.isClosed || ENDED.test(run.typed);
  const isWaiting = (run) => hasWords(run) && isEnded(run) && run.converted !== run.typed;

  class Typing {
    runs = [];
    isComposing = false;

    constructor(element) {
      this.field = element.isContentEditable ? new RichField(element) : new PlainField(element);
      this.text = this.field.read();
    }

    language() {
      return languageOf(this.field.element);
    }

    hasFocus() {
      return this.field.element.getRootNode().activeElement === this.field.element && !this.isLeaving;
    }

    // Finds what changed since the last look. The caret says where, if the text alone cannot.
    follow(inputType = "") {
      const [old, text] = [this.text, (this.text = this.field.read())];
      if (old === text) return;
      const shortest = Math.min(old.length, text.length);
      const afterCaret = inputType ? text.length - this.field.selection()[1] : shortest;
      let [start, tail] = [0, 0];
      while (tail < Math.min(shortest, afterCaret) && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
      while (start < shortest - tail && old[start] === text[start]) start++;
      const [end, inserted] = [old.length - tail, text.slice(start, text.length - tail)];
      const isOwn = /^(insert|delete)/.test(inputType);
      const isPaste = /^insertFrom(Paste|Drop|Yank)/.test(inputType);
      const touched = this.runs.find((run) => run.start <= start && end <= endOf(run));
      const isAppended = touched && start === endOf(touched);
      const edited = isOwn && !isPaste && touched && (isAppended || touched.shown === touched.typed) && touched;
      this.move(start, end, inserted.length, edited);
      this.last = undefined;
      if (edited) this.edit(edited, start, end, inserted);
      else if (isPaste && inserted) this.add(start, inserted).isClosed = true;
      else if (isOwn) this.insert(start, inserted);
    }

    move(start, end, length, except) {
      this.runs = this.runs.filter((run) => run === except || endOf(run) <= start || run.start >= end);
      for (const run of this.runs) if (run !== except && run.start >= end) run.start += length - (end - start);
    }

    edit(run, start, end, inserted) {
      if (run.shown === run.typed) {
        const typed = run.typed.slice(0, start - run.start) + inserted + run.typed.slice(end - run.start);
        [inserted, run.typed, run.shown, start] = [typed, "", "", run.start];
      }
      const [letters] = inserted.match(/^\S*/);
      run.mustGoBack = letters && run.shown && MAY_BE_AN_ADDRESS.test(run.typed);
      run.typed += letters;
      run.shown += letters;
      run.isClosed = letters !== inserted;
      if (!run.shown) this.runs.splice(this.runs.indexOf(run), 1);
      this.insert(start + letters.length, inserted.slice(letters.length));
    }

    insert(start, inserted) {
      for (const { 0: letters, index } of inserted.matchAll(/\S+/g)) {
        // Part of a word is never converted alone. Within an older Latin word, nothing is.
        const [first, end] = [start + index, start + index + letters.length];
        const [before] = LATIN.test(letters) ? this.text.slice(Math.max(0, first - CONTEXT), first).match(/[!-~]*$/) : [""];
        if (/\w/.test(this.text[end] ?? "") && !/^$|\s/.test(this.text[first - 1] ?? "")) continue;
        this.move(first - before.length, first, before.length);
        this.add(first - before.length, before + letters).isClosed = end < start + inserted.length;
      }
    }

    add(start, typed) {
      const run = newRun(start, typed);
      this.runs = [...this.runs.slice(-MOST_RUNS), run].sort((a, b) => a.start - b.start);
      return run;
    }

    // Closes the runs that the caret has left, converts those that have ended, and offers spellings.
    advance() {
      this.follow();
      if (!this.language()) return offers.typing === this && offers.hide();
      const selection = () => (this.hasFocus() ? this.field.selection() : [-1, -1]);
      let [start, caret] = selection();
      for (const run of this.runs) run.isClosed ||= caret <= run.start || caret > endOf(run);
      for (const run of [...this.runs]) {
        if (!this.runs.includes(run)) continue;
        if (run.mustGoBack && !this.isComposing) this.show(run, run.typed);
        if (isWaiting(run) && this.answer(run) && !this.isComposing) this.convert(run);
      }
      [start, caret] = selection(); // a conversion moves the caret
      const run = this.runs.find((one) => !isEnded(one) && hasWords(one) && start === caret && caret === endOf(one));
      const piece = run && this.answer(run)?.pieces.at(-1);
      if (piece?.isWord && piece !== (offers.run && offers.piece)) offers.show(this, run, piece);
      else if (offers.typing === this && (offers.run !== run || (piece && !piece.isWord))) offers.hide();
    }

    // Returns the server's answer for a run. If it is not here yet, asks for it.
    answer(run) {
      const { typed } = run;
      if (run.asked?.typed === typed && run.asked.language === this.language()) return run.asked.answer;
      const group = [run];
      for (const earlier of this.runs.slice(0, this.runs.indexOf(run)).slice(-EARLIER_RUNS).reverse()) {
        const isAdjacent = this.text.slice(endOf(earlier), group[0].start) === " ";
        if (!isAdjacent || earlier.choices.size || earlier.typed.length > CONTEXT || !hasWords(earlier)) break;
        group.unshift(earlier);
      }
      const before = this.text.slice(Math.max(0, group[0].start - CONTEXT), group[0].start);
      const context = before.match(/[^\n]*$/)[0].replace(/[!-~]*[a-z][!-~]*/gi, "").toWellFormed();
      const parts = group.map((one) => one.typed);
      const text = context + parts.join(" ").toWellFormed();
      const asked = (run.asked = { typed, language: this.language() });
      const isWanted = () => run.asked === asked && this.runs.includes(run);
      asked.done = transliterate({ text, to: asked.language }, isWanted).then((found) => {
        if (!found || !isWanted()) return;
        asked.answer = { pieces: piecesOf(text, found), group, parts, offset: context.length };
        this.advance();
      });
    }

    // An ending may have joined its word. Then the runs of the two become one.
    convert(run) {
      const { pieces, group, parts, offset } = run.asked.answer;
      const starts = parts.map((_, index) => offset + parts.slice(0, index).join(" ").length + Math.sign(index));
      const isWhole = (position) => pieces.some((piece) => piece.start === position);
      const isIntact = group.every(
        (one, index) =>
          this.runs.includes(one) &&
          one.typed === parts[index] &&
          (one === run || (!one.choices.size && this.text.slice(endOf(one), group[index + 1].start) === " ")),
      );
      const isJoined = (index) => index + 1 < parts.length && !isWhole(starts[index + 1] - 1);
      let first = parts.findIndex((_, index) => isWhole(starts[index]) && isJoined(index));
      if (first < 0 || !isIntact) first = parts.length - 1;
      if (!isWhole(starts[first])) {
        // It joined a word that may no longer change, so it is asked for alone.
        group.slice(0, -1).forEach((one) => one.choices.set("", ""));
        run.asked = undefined;
        if (group.length > 1) return void this.answer(run);
        return void (run.converted = run.typed);
      }
      const own = pieces.filter((piece) => piece.start >= starts[first]);
      const shown = this.text.slice(group[first].start, endOf(run));
      this.runs = this.runs.filter((one) => one === run || !group.slice(first).includes(one));
      Object.assign(run, { start: group[first].start, shown, typed: parts.slice(first).join(" ") });
      run.converted = run.typed;
      const text = own.map((piece) => run.choices.get(piece.typed) ?? piece.spellings[0]).join("");
      if (text === shown) return;
      this.show(run, text);
      this.last = run;
      offers.say(this.field.element, text);
    }

    show(run, text, end = endOf(run)) {
      const { field } = this;
      const { start } = run;
      const growth = text.length - (end - start);
      run.mustGoBack = false;
      if (field.element.maxLength > 0 && this.text.length + growth > field.element.maxLength) return;
      this.isWriting = true;
      if (this.hasFocus()) {
        const selection = field.selection().map((at) => (at >= end ? at + growth : Math.min(at, start + text.length)));
        const { scrollTop } = field.element;
        const kept = field instanceof RichField && selection[0] > start + text.length && getSelection().getRangeAt(0).cloneRange();
        const isElsewhere = kept && kept.startContainer !== field.range(start, end).endContainer;
        field.select(start, end);
        // No other API keeps the undo history.
        if (!document.execCommand("insertText", false, text)) this.writeQuietly(start, end, text);
        field.read();
        if (isElsewhere) getSelection().setBaseAndExtent(kept.startContainer, kept.startOffset, kept.endContainer, kept.endOffset);
        else field.select(...selection);
        field.element.scrollTop = scrollTop;
      } else this.writeQuietly(start, end, text);
      this.isWriting = false;
      this.move(start, end, text.length, run);
      run.shown = text;
      this.text = this.text.slice(0, start) + text + this.text.slice(end);
      this.follow();
    }

    writeQuietly(start, end, text) {
      const { element } = this.field;
      this.field.write(start, end, text);
      element.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true, inputType: "insertReplacementText" }));
      if (!this.hasFocus()) element.dispatchEvent(new Event("change", { bubbles: true }));
    }

    take(run) {
      if (this.isComposing) {
        this.field.element.blur(); // this ends the composition
        this.field.element.focus();
      }
      run.isClosed = true;
      this.advance();
    }

    finish() {
      this.follow();
      for (const run of this.runs) run.isClosed = true;
      this.advance();
    }

    // Backspace just after a conversion brings the Latin letters back, and with them the offers.
    reopen() {
      const run = this.last;
      const [start, caret] = this.field.selection();
      if (!run || start !== caret || run.typed.length > CONTEXT) return false;
      const gap = this.text.slice(endOf(run), caret);
      if (caret < endOf(run) || !/^ ?$/.test(gap)) return false;
      const typed = gap || !ENDED.test(run.typed) ? run.typed : run.typed.replace(ENDED, "");
      if (ENDED.test(typed)) return false;
      this.show(run, typed, caret);
      Object.assign(run, { typed, isClosed: false, converted: undefined });
      this.last = undefined;
      this.advance();
      return true;
    }
  }

  // ---- Events. They are heard at the document, so that fields added later work too ----

  const typings = new WeakMap();
  const secrets = new WeakSet(); // a password stays one while a "show" button makes it a text field

  function languageOf(element) {
    if (element.type === "password" || /password|one-time-code|^cc-/.test(element.autocomplete ?? "")) secrets.add(element);
    const isText = element.isContentEditable || ["textarea", "text", "search"].includes(element.type);
    const language = element.closest("[data-lafz]")?.dataset.lafz;
    return isText && !secrets.has(element) && !element.readOnly && language !== "off" ? language : undefined;
  }

  function listen(type, act) {
    const hear = (event) => {
      const [element] = event.composedPath();
      if (!(element instanceof HTMLElement) || !(languageOf(element) || typings.has(element))) return;
      if (!typings.has(element)) typings.set(element, new Typing(element));
      const typing = typings.get(element);
      if (typing.isWriting) return;
      if (typing.language()) act(typing, event);
      else typing.runs = [];
    };
    document.addEventListener(type, hear, true);
  }

  // The page's own listeners must see the writer's edit before they see Lafz's.
  const soon = (typing) => setTimeout(() => typing.advance());

  listen("focusin", (typing) => {
    typing.isLeaving = false;
    typing.field.element.setAttribute("aria-autocomplete", "list");
    offers.attach(typing.field.element);
  });
  listen("beforeinput", (typing, event) => {
    typing.follow();
    const isBackspace = event.inputType === "deleteContentBackward" && event.cancelable && !typing.isComposing;
    if (isBackspace && typing.reopen()) event.preventDefault();
  });
  listen("input", (typing, { inputType = "" }) => {
    typing.follow(inputType);
    // An undo selects what it brought back, which the next key would then delete.
    const [, end] = typing.field.selection();
    if (inputType === "historyUndo" && typing.text) typing.field.select(...Array(2).fill(end + (typing.text[end] === " ")));
    soon(typing);
  });
  listen("compositionstart", (typing) => (typing.isComposing = true));
  listen("compositionend", (typing) => ((typing.isComposing = false), soon(typing)));
  listen("keyup", soon);
  listen("pointerup", soon);
  listen("focusout", (typing) => {
    if (!document.hasFocus()) return; // the writer has only turned to another window
    Object.assign(typing, { isLeaving: true, isComposing: false });
    typing.finish();
    typing.field.copy?.remove();
  });
  listen("keydown", (typing, event) => {
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Enter") return typing.finish(); // a chat box sends its text on this key
    if (offers.typing !== typing || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) offers.mark(offers.marked + step);
    else if (event.key === "Escape") {
      offers.run.choices.set(offers.run.typed.match(/[a-z']*$/i)[0], offers.run.typed.match(/[a-z']*$/i)[0]);
      offers.mark(offers.words.length - 1);
      typing.take(offers.run);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  });
  addEventListener("scroll", () => offers.run && ((offers.box = offers.typing.field.box(offers.run.start)), offers.show(offers.typing, offers.run, offers.piece)), true);

  // A form waits a moment for its last words. If the server is slow, it goes as it was typed.
  const released = new WeakSet();
  document.addEventListener(
    "submit",
    async (event) => {
      const { target: form, submitter } = event;
      if (released.has(form)) return;
      const own = [...form.elements, ...form.querySelectorAll("[contenteditable]")].map((one) => typings.get(one)).filter((one) => one?.language());
      own.forEach((typing) => typing.finish());
      const answers = own.flatMap((typing) => typing.runs.filter(isWaiting).map((run) => run.asked?.done));
      if (!answers.length) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      await Promise.race([Promise.all(answers), new Promise((resolve) => setTimeout(resolve, SUBMIT_PATIENCE))]);
      await new Promise((resolve) => setTimeout(resolve)); // a form cannot be sent within its own event
      released.add(form);
      form.requestSubmit(submitter);
      released.delete(form);
    },
    true,
  );
})();
