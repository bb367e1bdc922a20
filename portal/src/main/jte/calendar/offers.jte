@param dev.berth.portal.web.Visitor visitor
@param dev.berth.portal.pages.SlotOffers found
<form class="card answer" method="post" action="${visitor.withField("page", "")}">
  <%-- The name stands outside what is refreshed, so that it is never lost. --%>
  <label class="name">Name the lease<input id="name" name="name" value="${visitor.field("name")}" required maxlength="64" autocapitalize="off" autocomplete="off" placeholder="e.g. demo"></label>
  <div id="offers" data-live>
    <h2>${found.headline()}</h2>
    @if(!found.why().isEmpty())
      <p>${found.why()}</p>
      @if(!found.advice().isEmpty())
        <h3>What would work</h3>
        <ul class="advice">
          @for(var advice : found.advice())
            <li><span class="badge ${advice.verdict().equals("now") ? "good" : "wait"}">${advice.verdict()}</span>
              @if(advice.link().isEmpty())<code>${advice.flags()}</code>@else<a href="${advice.link()}"><code>${advice.flags()}</code></a>@endif</li>
          @endfor
        </ul>
      @endif
      @if(!found.offers().isEmpty())<h3>The first slot after that</h3>@endif
    @endif
    <ol class="slots">
      @for(var offer : found.offers())
        <li id="slot-${offer.number()}">
          <a class="badge good" href="${offer.link()}" title="Show it on the timeline">Slot ${offer.number()}</a>
          <div><strong>${offer.times()}</strong>@for(var line : offer.hardware())<div class="faint">${line}</div>@endfor</div>
          <button id="book-${offer.number()}" name="slot" value="${offer.choice()}" class="${offer.number() == 1 ? "primary" : null}" aria-label="Book slot ${offer.number()}, ${offer.times()}">Book</button>
        </li>
      @endfor
    </ol>
    @if(!found.waiting().isEmpty())
      <p class="row"><button id="wait" name="slot" value="wait">Join the waiting list</button><span class="faint">${found.waiting()}</span></p>
    @endif
    <p class="command faint small"><code>${found.command()}</code></p>
  </div>
  <p id="moved" class="notice wait" role="status" hidden>The slots have changed since you searched. Look again before you book.</p>
</form>
