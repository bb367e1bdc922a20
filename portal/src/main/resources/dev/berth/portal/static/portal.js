// What every page shares: the viewer's time zone, keeping [data-live] parts current, and showing failures.
'use strict';
(() => {
  const POLL_MILLIS = 2000;
  // Clocks and loads move without any change of state.
  const STALE_MILLIS = 15000;
  const root = document.documentElement;
  const pulse = document.getElementById('pulse');
  const trouble = document.getElementById('trouble');
  let revision = root.dataset.revision;
  let shownAt = Date.now();
  let swaps = 0;

  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zoneCookie = `berth_zone=${encodeURIComponent(zone)}`;
  if (!document.cookie.split('; ').includes(zoneCookie)) {
    document.cookie = `${zoneCookie}; path=/; max-age=31536000; samesite=lax`;
    if (zone !== root.dataset.zone && document.cookie.includes(zoneCookie)) location.reload();
  }

  function beat(words) {
    if (pulse.textContent !== words) pulse.textContent = words;
    pulse.classList.toggle('lost', words !== 'Live');
  }

  // The reader's place is kept: focus by id, open details, scrolling, and a selection or a field in use.
  function replace(part, fresh) {
    const selection = getSelection();
    const focus = part.contains(document.activeElement) ? document.activeElement : null;
    if (focus?.matches('input, textarea, select') || (!selection.isCollapsed && part.contains(selection.anchorNode))) return false;
    const stops = 'a[href], button, summary, [tabindex]';
    const position = [...part.querySelectorAll(stops)].indexOf(focus);
    const kept = [...part.querySelectorAll('[id]')].filter(each => each.open || each.scrollTop || each.scrollLeft).map(each => ({
      id: each.id, open: each.open, left: each.scrollLeft,
      top: each.scrollTop && each.scrollTop + each.clientHeight >= each.scrollHeight - 2 ? Number.MAX_SAFE_INTEGER : each.scrollTop,
    }));
    part.replaceChildren(...fresh.childNodes);
    htmx.process(part);
    for (const {id, open, left, top} of kept) {
      const element = document.getElementById(id);
      if (element && open) element.open = true;
      element?.scrollTo(left, Math.min(top, element.scrollHeight));
    }
    if (focus) (document.getElementById(focus.id) ?? part.querySelectorAll(stops)[position])?.focus({preventScroll: true});
    part.dispatchEvent(new Event('berth:refreshed', {bubbles: true}));
    return true;
  }

  async function refresh() {
    const before = swaps;
    const response = await fetch(location.href, {headers: {'Berth-Revision': Date.now() - shownAt > STALE_MILLIS ? 'old' : revision}});
    if (!response.ok) return beat(response.status === 401 ? 'Signed out' : 'Not current');
    if (response.status === 200) {
      const page = new DOMParser().parseFromString(await response.text(), 'text/html');
      // The user has asked for something else meanwhile.
      if (swaps !== before) return;
      const parts = [...document.querySelectorAll('[data-live]')].filter(part => page.getElementById(part.id));
      if (parts.map(part => replace(part, page.getElementById(part.id))).every(Boolean)) revision = page.documentElement.dataset.revision;
      shownAt = Date.now();
    }
    beat(Date.now() - shownAt > 2 * STALE_MILLIS ? 'Not current' : 'Live');
  }

  async function poll() {
    if (!document.hidden) await refresh().catch(() => beat('No connection'));
    setTimeout(poll, POLL_MILLIS * (0.75 + Math.random() / 2));
  }
  if (document.querySelector('[data-live]')) setTimeout(poll, POLL_MILLIS);
  else pulse.hidden = true;

  function complain(words) {
    trouble.textContent = words;
    trouble.hidden = !words;
  }
  document.addEventListener('htmx:beforeSwap', () => swaps++);
  document.addEventListener('htmx:afterSwap', () => complain(''));
  document.addEventListener('htmx:sendError', () => complain('The portal does not answer.'));
  document.addEventListener('htmx:responseError', ({detail: {xhr}}) =>
    complain(xhr.getResponseHeader('Content-Type')?.includes('json') ? JSON.parse(xhr.responseText).detail : xhr.statusText));
  document.addEventListener('submit', event => {
    const question = event.target.dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
  });
})();
