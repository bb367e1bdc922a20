@param dev.berth.portal.web.Visitor visitor
@param dev.berth.portal.pages.JobPage page
@template.layout(visitor = visitor, title = "Job " + page.label(), section = "/jobs", style = "work.css", script = "job.js", body = @`
  <div id="job" data-live>
    <div class="row spread title">
      <div class="row"><h1><span class="faint">Job ${page.label()}</span> ${page.name()}</h1>@template.work.badge(badge = page.badge())</div>
      @if(page.mayCancel())
        <form method="post" action="${page.path()}/cancel" data-confirm="Cancel job ${page.label()}${page.elements().isEmpty() ? "" : ", with all of its elements"}?">
          <button id="cancel" class="danger">${page.elements().isEmpty() ? "Cancel job" : "Cancel array"}</button>
        </form>
      @endif
    </div>
    @if(!page.note().isEmpty())<p class="notice sentence ${page.badge().tone()}">${page.note()}</p>@endif
    <div class="aside">
      <section class="card">
        <h2>Facts</h2>
        <dl class="facts">
          @for(var fact : page.facts())
            <dt>${fact.name()}</dt><dd>@if(fact.link().isEmpty())${fact.value()}@else<a href="${fact.link()}">${fact.value()}</a>@endif</dd>
          @endfor
        </dl>
        <h3>Request</h3>
        <pre>${page.request().isEmpty() ? "The site's defaults" : page.request()}</pre>
        @if(!page.fitLink().isEmpty())<p class="small none"><a href="${page.fitLink()}">Would it fit now?</a></p>@endif
      </section>
      <div>
        @if(page.answer().isPresent())
          @template.work.answer(answer = page.answer().get(), lead = @`<h2>Why it waits</h2>`)
          @if(page.answer().get().placed().isPresent())@template.work.placed(placed = page.answer().get().placed().get())@endif
        @endif
        @if(page.placed().isPresent())@template.work.placed(placed = page.placed().get())@endif
        @for(var log : page.logs())
          <section class="card" data-log="${log.mayGrow() ? page.path() + "/log" : null}">
            <div class="row spread heading"><h2 class="sentence">${log.stream()}</h2><code class="faint path">${log.path()}</code></div>
            <div class="log" id="log-${log.stream()}" tabindex="0" role="region" aria-label="End of the ${log.stream()}"><pre id="text-${log.stream()}">${log.text()}</pre></div>
            <p class="faint small none" id="note-${log.stream()}">${log.note()}</p>
          </section>
        @endfor
        @if(!page.steps().isEmpty())
          <section class="card">
            <h2>Steps <span class="faint count">${page.steps().size() < page.stepCount() ? "the last " + page.steps().size() + " of " : ""}${page.stepCount()}</span></h2>
            <div class="scroll" id="steps">
              <table>
                <thead><tr><th>Step</th><th>Name</th><th>State</th><th>Time</th><th>Hardware</th><th>End</th></tr></thead>
                <tbody>
                  @for(var step : page.steps())
                    <tr><td>${step.label()}</td><td>${step.name()}</td><td>@template.work.badge(badge = step.badge())</td><td>${step.time()}</td><td><code>${step.hardware()}</code></td><td class="whole">${step.ending()}</td></tr>
                  @endfor
                </tbody>
              </table>
            </div>
          </section>
        @endif
      </div>
    </div>
    @for(var table : page.elements())@template.work.table(table = table)@endfor
  </div>
`)
