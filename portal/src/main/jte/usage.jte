@import dev.berth.portal.pages.UsagePage
@param dev.berth.portal.web.Visitor visitor
@param UsagePage page
@template.layout(visitor = visitor, title = "Usage", section = "/usage", style = "work.css", body = @`
  <div class="row spread title">
    <h1>Usage</h1>
    <form class="row fields" action="/usage">
      <nav class="periods" aria-label="Period">
        @for(var choice : UsagePage.PERIODS)<a href="/usage?days=${choice.days()}" aria-current="${choice.days().equals(page.period()) ? "true" : null}">${choice.words()}</a>@endfor
      </nav>
      <label>First day <input type="date" name="since" value="${page.since()}"></label>
      <label>Last day <input type="date" name="until" value="${page.until()}"></label>
      <button>Show</button>
    </form>
  </div>
  <div id="usage" data-live>
    <dl class="figures">
      <div><dt>GPU-hours allocated</dt><dd>${page.total().allocated()}</dd></div>
      <div><dt>Used</dt><dd>${page.total().used()}</dd></div>
      <div><dt>Leased</dt><dd>${page.total().leased()}</dd></div>
    </dl>
    <p class="row spread faint small">
      <span>From ${page.span()}.@if(!page.measured().isEmpty()) Use was measured for ${page.measured()} of the hours allocated.@endif</span>
      <span class="row"><span><i class="key used"></i> used</span><span><i class="key idle"></i> allocated and idle</span><span><i class="key unmeasured"></i> allocated, use unknown</span></span>
    </p>
    @if(page.groups().isEmpty())<div class="card empty">No GPU was allocated or leased in this period.</div>@endif
    @for(var group : page.groups())
      <section class="card">
        <h2>By ${group.key()}</h2>
        <table class="usage">
          <thead><tr><th class="sentence">${group.key()}</th><th class="share"><span class="unseen">Used against allocated</span></th><th class="number">Allocated</th><th class="number">Used</th><th class="number">Leased</th></tr></thead>
          <tbody>
            @for(var row : group.rows())
              <tr>
                <td>${row.name()}</td>
                <td><span class="layers"><i class="unmeasured" style="width: ${row.allocatedWidth()}%"></i><i class="idle" style="width: ${row.measuredWidth()}%"></i><i class="used" style="width: ${row.usedWidth()}%"></i></span></td>
                <td class="number">${row.allocated()}</td><td class="number">${row.used()}</td><td class="number">${row.leased()}</td>
              </tr>
            @endfor
          </tbody>
        </table>
        @if(group.more() > 0)<p class="faint small none">And ${group.more()} more; <code>berth usage</code> lists them all.</p>@endif
      </section>
    @endfor
  </div>
`)
