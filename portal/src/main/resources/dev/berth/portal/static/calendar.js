// A refresh may put another slot under a button that is about to be pressed. That must not pass unseen.
'use strict';
(() => {
  const PAUSE_MILLIS = 1500;
  const offers = document.getElementById('offers');
  if (!offers) return;
  // The start and hosts of each.
  const slots = () => [...offers.querySelectorAll('button')].map(button => button.value.split(' ', 2)).join();
  let shown = slots();
  let changedAt = -PAUSE_MILLIS;

  offers.addEventListener('berth:refreshed', () => {
    if (slots() === shown) return;
    shown = slots();
    changedAt = performance.now();
    document.getElementById('moved').hidden = false;
  });
  offers.closest('form').addEventListener('submit', event => {
    if (performance.now() - changedAt < PAUSE_MILLIS) event.preventDefault();
  });
})();
