@import dev.berth.portal.pages.DeviceTile
@import dev.berth.portal.pages.HostPage
@import dev.berth.portal.web.Visitor
@import dev.berth.protocol.Enforcement
@param Visitor visitor
@param HostPage page
!{var row = page.row();}
@template.layout(visitor = visitor, title = row.name(), section = "/", style = "hardware.css", body = @`
  <div id="host" data-live>
    <div class="row heading">
      <h1>${row.name()}</h1>
      <span id="state" class="badge ${row.tone()}">${row.host().state()}</span>
      @if(!row.site().isEmpty())<a href="/?site=${Visitor.encode(row.site())}">${row.site()}</a>@endif
      <span class="faint">${row.free()}</span>
      @for(var feature : row.host().view().host().features())<span class="badge plain">${feature}</span>@endfor
    </div>
    @if(!row.host().view().isInService())<p class="notice bad sentence">${String.join("\n", row.faults())}</p>@endif
    <section class="card wiring"><div id="diagram" class="scroll" tabindex="0" role="group" aria-label="Diagram">$unsafe{page.diagram()}</div></section>
    @if(!row.host().devices().isEmpty())
      <section class="card">
        <h2>Devices</h2>
        <div id="devices" class="scroll">
          <table class="folding">
            <thead><tr><th>Device</th><th>State</th><th>Held by</th><th>Use and faults</th><th class="wide-only">Identity</th></tr></thead>
            <tbody>
              @for(var tile : page.devices())
                <tr data-device="${tile.device().name()}" data-state="${tile.state().word()}" data-free="${tile.free()}">
                  <td><b>${tile.device().name()}</b> <span class="faint">${tile.device().label()}</span></td>
                  <td><span class="badge ${tile.state().tone}">${tile.state().word()}@if(tile.state() == DeviceTile.State.SHARED), ${100 - tile.takenPercent()}% free@endif</span></td>
                  <td class="words">@for(var holder : tile.holders())<div><a href="${holder.path()}">${holder.words()}</a></div>@endfor</td>
                  <td class="words"><div class="fault">${tile.fault()}</div>@for(var line : page.use(tile.device()))<div>${line}</div>@endfor</td>
                  <td class="wide-only faint"><code>${tile.device().pciAddress()} ${tile.device().uuid()}</code></td>
                </tr>
              @endfor
            </tbody>
          </table>
        </div>
      </section>
    @endif
    <section class="card">
      <h2>Jobs and leases</h2>
      @if(page.jobs().isEmpty() && row.host().leases().isEmpty())
        <p class="faint">No job or lease holds anything here now.</p>
      @else
        <div id="holders" class="scroll">
          <table class="folding">
            <thead><tr><th>Holder</th><th>User</th><th>Holds</th><th>Until</th></tr></thead>
            <tbody>
              @for(var part : row.host().leases())
                <tr>
                  <td class="words"><a href="/leases/${Visitor.encode(part.lease().name())}">lease ${part.lease().name()}</a></td>
                  <td>${part.lease().owner().name()}</td><td>${page.held(part.resources())}</td>
                  <td class="whole">${part.lease().slot().map(slot -> visitor.moment(slot.end())).orElse("")}</td>
                </tr>
              @endfor
              @for(var held : page.jobs())
                <tr>
                  <td class="words"><a href="/jobs/${held.job().id()}">job ${held.job().id()} ${held.job().spec().name()}</a></td>
                  <td>${held.job().user().name()}</td><td>${page.held(held.resources())}</td>
                  <td class="whole">${held.job().end().map(visitor::moment).orElse("no limit")}</td>
                </tr>
              @endfor
            </tbody>
          </table>
        </div>
        @if(page.unlistedJobs() > 0)<p class="faint">And ${page.unlistedJobs()} more jobs.</p>@endif
      @endif
    </section>
    <section id="enforced" class="card">
      <h2>What jobs are held to</h2>
      <dl class="facts">
        @for(var subject : Enforcement.Subject.values())
          <dt class="sentence">${subject == Enforcement.Subject.CPUS ? "CPUs" : subject.key()}</dt>
          <dd>@if(page.enforcement().covers(subject))Enforced by ${page.enforcement().mechanism()}@else Not enforced, because ${page.enforcement().gaps().get(subject)}@endif</dd>
        @endfor
      </dl>
    </section>
  </div>
`)
