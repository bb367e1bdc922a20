// Follows a running job's log, which grows without any change of the controller's state.
'use strict';
(() => {
  const POLL_MILLIS = 1500;

  function show(element, text) {
    const selection = getSelection();
    const isSelected = !selection.isCollapsed && element?.contains(selection.anchorNode);
    if (element && !isSelected && element.textContent !== text) element.textContent = text;
  }

  async function follow() {
    const address = document.querySelector('[data-log]')?.dataset.log;
    if (!address || document.hidden) return;
    // The header puts the request under the budget for refreshes.
    const response = await fetch(address, {headers: {'Berth-Revision': 'old'}});
    if (response.status !== 200) return;
    for (const {stream, text, note} of (await response.json()).logs) {
      show(document.getElementById(`text-${stream}`), text);
      show(document.getElementById(`note-${stream}`), note);
    }
  }

  // The page's own pulse reports a lost connection.
  const poll = () => follow().catch(() => {}).then(() => setTimeout(poll, POLL_MILLIS));
  setTimeout(poll, POLL_MILLIS);
})();
