@param dev.berth.portal.pages.PlacedView placed
<section class="card placed">
  <h2>${placed.title()}</h2>
  @for(var part : placed.drawn())
    <figure>
      <figcaption><a href="${part.link()}">${part.host()}</a> <span class="faint">${part.summary()}</span></figcaption>
      <div class="scroll" id="drawing-${part.host()}">$unsafe{part.svg()}</div>
    </figure>
  @endfor
  @if(!placed.listed().isEmpty())
    <dl class="facts small">
      @for(var part : placed.listed())
        <dt>@if(part.link().isEmpty())${part.host()}@else<a href="${part.link()}">${part.host()}</a>@endif</dt><dd>${part.summary()}</dd>
      @endfor
    </dl>
  @endif
  @if(!placed.rest().isEmpty())<p class="faint small none">${placed.rest()}</p>@endif
</section>
