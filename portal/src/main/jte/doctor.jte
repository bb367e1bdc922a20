@param dev.berth.portal.web.Visitor visitor
@param dev.berth.portal.pages.DoctorPage page
@template.layout(visitor = visitor, title = "Doctor", section = "/doctor", style = "work.css", body = @`
  <h1>Doctor</h1>
  <div id="findings" data-live>
    <dl class="figures">
      <div><dt>Hosts examined</dt><dd>${page.hosts()}</dd></div>
      <div><dt>Errors</dt><dd>${page.errors()}</dd></div>
      <div><dt>Warnings</dt><dd>${page.warnings()}</dd></div>
    </dl>
    @if(page.items().isEmpty())<p class="notice good">No faults found.</p>@endif
    @for(var item : page.items())
      <section class="card answer ${item.severity().tone()}">
        <h2 class="row">@template.work.badge(badge = item.severity())@if(!item.link().isEmpty())<a href="${item.link()}">${item.hosts()}</a>@endif</h2>
        <p>${item.message()}</p>
        @if(!item.fixes().isEmpty())<pre>${item.fixes()}</pre>@endif
      </section>
    @endfor
    @if(page.more() > 0)<p>And ${page.more()} more; <code>berth doctor</code> lists them all.</p>@endif
    @for(var note : page.notes())<p class="faint">${note}</p>@endfor
    <p class="faint small">To check Slurm's or HTCondor's files against these hosts, run <code>berth doctor --live --cluster FILE</code>.</p>
  </div>
`)
