@param dev.berth.portal.web.Visitor visitor
@param dev.berth.portal.pages.FitPage page
<div id="hint" class="small" role="status">
  @if(!page.hint().isEmpty())<p class="unfinished">${page.hint()}</p>@endif
  @for(var note : page.notes())<p class="faint">${note}</p>@endfor
</div>
