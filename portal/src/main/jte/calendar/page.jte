@import dev.berth.portal.pages.CalendarPage
@import dev.berth.portal.web.Visitor
@param Visitor visitor
@param CalendarPage page
@template.layout(visitor = visitor, title = "Calendar", section = "/calendar", style = "calendar.css", script = "calendar.js", body = @`
  <div class="row spread heading"><h1>Calendar</h1><div class="row"><a class="jump" href="#timeline">Timeline</a><a href="/leases">Leases<span class="wide-only"> and the waiting list</span></a></div></div>
  <form class="card search" action="/calendar" aria-labelledby="find">
    <h2 id="find">Find a slot</h2>
    <div class="fields">
      @template.calendar.devices(visitor = visitor, kind = "gpu", title = "GPU", models = page.models("gpu"))
      @template.calendar.devices(visitor = visitor, kind = "nic", title = "NIC", models = page.models("nic"))
      <label class="short">CPUs<input name="cpus" value="${visitor.field("cpus")}" inputmode="numeric" placeholder="Default"></label>
      <label class="short">Memory<input name="mem" value="${visitor.field("mem")}" placeholder="e.g. 16G"></label>
      <label class="long">Or flags, with : between parts<input name="request" value="${visitor.field("request")}" placeholder="e.g. --site=east -G1 : --site=west -G1" autocapitalize="off" spellcheck="false"></label>
    </div>
    <div class="fields">
      <label class="short">For<input name="time" value="${visitor.field("time")}" placeholder="1h"></label>
      <label class="start">From<input name="start" value="${visitor.field("start")}" placeholder="Now, or tomorrow 9:00"></label>
      <label>Ending within<input name="within" value="${visitor.field("within")}" placeholder="Any time, or 24h"></label>
      <button id="search" class="primary">Find slots</button>
      <span class="hint faint small">Its jobs get only the CPUs and memory that it books.</span>
    </div>
    </form>
  @if(!page.refusal().isEmpty())<p id="refusal" class="notice bad" role="alert">${page.refusal()}</p>@endif
  @if(!page.fault().isEmpty())<p id="fault" class="notice bad" role="alert">${page.fault()}</p>@endif
  @if(page.offers().isPresent())@template.calendar.offers(visitor = visitor, found = page.offers().get())@endif
  @template.calendar.timeline(visitor = visitor, page = page)
`)
