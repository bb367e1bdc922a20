@param dev.berth.portal.web.Visitor visitor
@param String words
@param int page
@param boolean hasMore
<nav class="row" aria-label="Pages">
  <span class="faint">${words}</span>
  @if(page > 1)<a id="previous" class="button" href="${visitor.withField("page", String.valueOf(page - 1))}">Previous</a>@endif
  @if(hasMore)<a id="next" class="button" href="${visitor.withField("page", String.valueOf(page + 1))}">Next</a>@endif
</nav>
