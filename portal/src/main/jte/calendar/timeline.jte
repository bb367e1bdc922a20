@import dev.berth.portal.pages.TimeAxis
@param dev.berth.portal.web.Visitor visitor
@param dev.berth.portal.pages.CalendarPage page
<section id="timeline" class="card" aria-label="Timeline">
  <form class="fields filters" action="/calendar#timeline">
    @for(var field : page.keptFields())@if(!visitor.field(field).isEmpty())<input type="hidden" name="${field}" value="${visitor.field(field)}">@endif@endfor
    @if(!page.agenda().sites().isEmpty())
      <label>Site<select name="site"><option value="">All sites</option>@template.calendar.options(values = page.agenda().sites(), chosen = visitor.field("site"))</select></label>
    @endif
    <label>Model<select name="model"><option value="">All models</option>@template.calendar.options(values = page.agenda().kindByModel().keySet(), chosen = visitor.field("model"))</select></label>
    <label>Host<input name="host" value="${visitor.field("host")}" placeholder="Part of a name" autocapitalize="off"></label>
    <button>Filter</button>
  </form>
  <div id="chart" data-live>
    <div class="row spread">
      <div><h2>${page.axis().range()}</h2><div class="faint small">Times are in ${page.axis().zone()}</div></div>
      <div class="row">
        <nav class="steps" aria-label="Span">
          @for(var span : TimeAxis.Span.values())<a id="span-${span.word()}" href="${visitor.withField("span", span.word())}#timeline" aria-current="${span == page.axis().span() ? "true" : null}">${span.label()}</a>@endfor
        </nav>
        <nav class="steps" aria-label="Time">
          <a id="earlier" href="${visitor.withField("from", page.earlier())}#timeline">Earlier</a>
          <a id="present" href="${visitor.withField("from", "now")}#timeline">Now</a>
          <a id="later" href="${visitor.withField("from", page.later())}#timeline">Later</a>
        </nav>
      </div>
    </div>
    @if(page.groups().isEmpty())
      <p class="empty">No host is on this page. <a href="/calendar">Show all hosts</a></p>
    @else
      <div class="chart ${page.axis().span().word()}">
        <div class="axis" aria-hidden="true"><div>
          @for(var tick : page.axis().ticks())<span class="${tick.startsDay() ? "midnight" : null}" style="left:${tick.left()}">${tick.label()}</span>@endfor
          @if(page.showsNow())<b style="left:${page.past()}">now</b>@endif
        </div></div>
        <div class="grid" aria-hidden="true">
          <span class="past" style="width:${page.past()}"></span>
          @for(var tick : page.axis().ticks())<i class="${tick.startsDay() ? "midnight" : null}" style="left:${tick.left()}"></i>@endfor
          @if(page.showsNow())<b style="left:${page.past()}"></b>@endif
        </div>
        @for(var group : page.groups())
          <section class="host">
            <h3><a href="/hosts/${dev.berth.portal.web.Visitor.encode(group.host())}">${group.host()}</a> <span class="faint">${group.site()}</span></h3>
            @for(var row : group.rows())
              <div class="device"><div title="${row.name()} ${row.model()}">${row.name()} <span class="faint">${row.model()}</span></div><div class="track" style="--lanes:${row.lanes()}">@for(var bar : row.bars())<a class="${bar.look()}" href="${bar.link()}" style="${bar.place()}" title="${bar.description()}" tabindex="${bar.isFirst() ? null : "-1"}">${bar.label()}</a>@endfor</div></div>
            @endfor
            @if(group.omitted() > 0)<p class="faint small">${group.omitted()} more are not drawn here.</p>@endif
          </section>
        @endfor
      </div>
      @if(page.agenda().cutShort())<p class="notice wait">A host has more in this span than can be drawn. Choose a shorter one.</p>@endif
      <div class="row spread small">
        <ul class="key" aria-label="Key">
          <li class="busy">Running</li><li class="planned busy">Planned</li><li class="leased">Lease</li><li class="closed wait">Maintenance</li><li class="out bad">Out of service</li>
          @if(page.offers().isPresent())<li class="offer good">Slot</li>@endif
        </ul>
        @template.calendar.pager(visitor = visitor, words = page.hostRange(), page = page.page(), hasMore = page.hasMoreHosts())
      </div>
      <p class="faint small">Planned starts can move. What has ended is not drawn.</p>
    @endif
  </div>
</section>
