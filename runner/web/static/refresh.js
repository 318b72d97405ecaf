// Keeps a page current: fetches it again, and swaps the sections that changed. Every page works without this.
const main = document.querySelector("main");
const served = new Map([...main.children].map((section) => [section.id, section.outerHTML]));
const FOCUSABLE = "a, button, summary, select, textarea";

function swap(old, fresh) {
  const questions = old.querySelectorAll("[data-question]");
  if (questions.length) {
    // Never put another draft under a finger that is about to approve, or throw away a note.
    const waiting = [...fresh.querySelectorAll("[name=question]")].map((input) => input.value);
    for (const form of questions) {
      const overtaken = !waiting.includes(form.elements.question.value);
      form.querySelector("[data-overtaken]").hidden = !overtaken;
      for (const button of form.querySelectorAll("button")) button.disabled = overtaken;
    }
    return;
  }
  const open = [...old.querySelectorAll("details")].map((details) => details.open);
  const focused = [...old.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  fresh.querySelectorAll("details").forEach((details, place) => (details.open = open[place]));
  old.replaceWith(fresh);
  fresh.querySelectorAll(FOCUSABLE)[focused]?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(30000) }).catch(() => null);
  const text = response?.ok && (await response.text().catch(() => null));
  document.getElementById("stale").hidden = Boolean(text);
  if (!text) return;
  const page = new DOMParser().parseFromString(text, "text/html");
  const next = page.querySelector("main");
  document.title = page.title;
  main.dataset.refresh = next.dataset.refresh;
  for (const fresh of [...next.children]) {
    const old = document.getElementById(fresh.id);
    if (!old || served.get(fresh.id) === fresh.outerHTML) continue;
    served.set(fresh.id, fresh.outerHTML);
    swap(old, fresh);
  }
}

(async () => {
  while (main.dataset.refresh) {
    await new Promise((resolve) => setTimeout(resolve, main.dataset.refresh * 1000));
    if (!document.hidden) await refresh();
  }
})();
