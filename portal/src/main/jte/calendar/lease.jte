@import dev.berth.portal.web.Visitor
@param Visitor visitor
@param dev.berth.portal.pages.LeaseSection.One page
!{var facts = page.facts();}
!{var lease = facts.lease();}
@template.layout(visitor = visitor, title = "Lease " + lease.name(), section = "/calendar", style = "calendar.css", body = @`
  <div class="row spread heading"><h1>${lease.spec().maintenance() ? "Maintenance" : "Lease"} ${lease.name()}</h1><div class="row"><a href="${facts.calendar()}">On the timeline</a><a href="/leases">All leases</a></div></div>
  @if(page.notice().isPresent())<p id="outcome" class="notice ${page.notice().get().tone()}" role="alert">${page.notice().get().text()}</p>@endif
  <div class="columns">
    <section id="lease" class="card" data-live>
      <h2><span class="badge ${facts.tone()}">${facts.state()}</span> ${facts.times()}</h2>
      <dl class="facts ${facts.hasHardware() ? "renewable" : ""}">
        @if(!lease.note().isEmpty())<dt>Note</dt><dd class="sentence">${lease.note()}</dd>@endif
        @if(!page.holdings().isEmpty())
          <dt>Hardware</dt>
          <dd>
            @for(var holding : page.holdings())<div><a href="/hosts/${Visitor.encode(holding.host())}">${holding.host()}</a>@if(!holding.site().isEmpty()) at ${holding.site()}@endif: ${holding.gets()}</div>@endfor
            @if(page.moreHosts() > 0)<div>and ${page.moreHosts()} more hosts</div>@endif
          </dd>
        @endif
        <dt>Length</dt><dd>${facts.length()}</dd>
        <dt>Time zone</dt><dd>${visitor.zone().getId()}</dd>
        <dt>Owner</dt><dd>${lease.owner().name()}</dd>
        @if(!lease.spec().users().isEmpty())<dt>Users</dt><dd>${String.join(", ", lease.spec().users())}</dd>@endif
        @if(!lease.spec().project().isEmpty())<dt>Project</dt><dd>${lease.spec().project()}</dd>@endif
        @if(!facts.request().isEmpty())<dt>Request</dt><dd><code>${facts.request()}</code></dd>@endif
        @if(page.jobCount() > 0)
          <dt>Jobs</dt><dd>@for(long job : page.jobs())<a href="/jobs/${job}">${job}</a> @endfor<span class="faint">(${page.jobCount()} in all)</span></dd>
        @endif
        @if(facts.hasHardware() && !lease.spec().maintenance())
          <dt>To use it</dt><dd><code>berth lease shell ${lease.name()}</code><br><code>sbatch --reservation=${lease.name()} job.sh</code></dd>
        @endif
      </dl>
    </section>
    <div>
      <%-- A style hides this while the lease has no hardware, so that a refresh never clears its fields. --%>
      <form class="card renewal" method="post" action="${facts.link()}">
        <h2>Renew</h2>
        <input type="hidden" name="id" value="${lease.id()}">
        <div class="fields">
          <label>Length, or + to add<input name="time" value="${visitor.field("time")}" placeholder="e.g. +2h"></label>
          <label>Or its end<input name="until" value="${visitor.field("until")}" placeholder="e.g. tomorrow 18:00"></label>
          <button id="renew">Renew</button>
        </div>
      </form>
      <div id="ending" data-live>
        @if(facts.hasHardware() || facts.isWaiting())
          <form class="card row spread" method="post" action="${facts.link()}" data-confirm="Release ${lease.name()}? Its jobs are cancelled.">
            <input type="hidden" name="id" value="${lease.id()}"><input type="hidden" name="action" value="release">
            <span>${facts.isWaiting() ? "Give up its place in line." : "Free its hardware and cancel its jobs."}</span>
            <button id="release" class="danger">Release</button>
          </form>
        @endif
      </div>
    </div>
  </div>
`)
