// Brings the newest turn into view, once for each thing that happens. Streamlit only follows the very end,
// which would hide the best card.
function showTurn(sequence, token) {
  if (window.shownTurn === token) return;
  window.shownTurn = token;
  const until = Date.now() + 1500;  // cards and buttons arrive one by one
  const stop = new AbortController();
  for (const event of ["wheel", "touchmove", "keydown", "pointerdown"]) {
    addEventListener(event, () => stop.abort(), {signal: stop.signal});
  }

  function settle() {
    if (window.shownTurn !== token || stop.signal.aborted || Date.now() > until) return stop.abort();
    requestAnimationFrame(settle);
    const turn = document.querySelector(`.st-key-turn-${sequence}`);
    const page = turn?.closest("[data-testid=stMain], [data-testid=stAppScrollToBottomContainer]");
    if (!page) return;
    // From the turn's start, unless that leaves out what the shopper has to decide on.
    const find = (selector) => [...turn.querySelectorAll(selector)].find((each) => !each.closest("[data-stale=true]"));
    const decision = document.querySelector(".st-key-next") ? turn : find(".st-key-approval, [class*=st-key-draft-]") ?? find("[class*=st-key-gift-]") ?? turn;
    const top = document.querySelector("[data-testid=stHeader]").offsetHeight + 4;
    const bottom = document.querySelector("[data-testid=stBottom]").getBoundingClientRect().top - 4;
    page.scrollTop += Math.max(turn.getBoundingClientRect().top - top, decision.getBoundingClientRect().bottom - bottom);
    // The button that was pressed is gone, so Tab would start again from the top. Nothing that acts gets the focus.
    // While a run is paused, the arrow key belongs to Next and not to the message box.
    if (document.querySelector(".st-key-next") || document.activeElement === document.body || document.activeElement.closest("[class*=st-key-turn-]")) {
      turn.tabIndex = -1;
      turn.focus({preventScroll: true});
    }
  }
  settle();
}
