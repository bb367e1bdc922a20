@import dev.berth.portal.pages.ClusterPage
@import dev.berth.portal.pages.DeviceTile
@import dev.berth.portal.pages.HostFilter
@import dev.berth.portal.web.Visitor
@param Visitor visitor
@param ClusterPage page
!{var whole = page.sums().getWhole();}
!{var filter = page.filter();}
@template.layout(visitor = visitor, title = "Cluster", section = "/", style = "hardware.css", body = @`
  <h1>Cluster</h1>
  <dl id="figures" class="figures" data-live>
    <div><dt>GPUs free</dt><dd>${ClusterPage.figure(whole.getFreeGpus())} <small>of ${ClusterPage.figure(whole.getGpus())}</small></dd></div>
    <div><dt>Most free on one host</dt><dd>${whole.getMostFreeGpus()} <small>${whole.getMostFreeGpus() == 1 ? "GPU" : "GPUs"}</small></dd></div>
    <div><dt>GPUs out of service</dt><dd>${ClusterPage.figure(whole.getGpusOut())}</dd></div>
    <div><dt>NICs free</dt><dd>${ClusterPage.figure(whole.getFreeNics())} <small>of ${ClusterPage.figure(whole.getNics())}</small></dd></div>
    <div><dt>CPUs free</dt><dd>${ClusterPage.figure(whole.getFreeCpus())} <small>of ${ClusterPage.figure(whole.getCpus())}</small></dd></div>
    <div><dt>Hosts in service</dt><dd>${ClusterPage.figure(whole.getHosts() - whole.getHostsOut())} <small>of ${ClusterPage.figure(whole.getHosts())}</small></dd></div>
  </dl>
  <form id="filter" class="card filter" action="/" role="search" hx-get="/" hx-trigger="input delay:250ms, submit" hx-sync="this:replace" hx-target="#found" hx-select="#found" hx-swap="outerHTML" hx-replace-url="true">
    <fieldset>
      <legend>Has these free together</legend>
      @template.choice(label = "GPU", name = "gpu", chosen = filter.gpu(), known = page.sums().getGpuModelsList(), none = "Not needed", offersAny = true)
      @template.choice(label = "NIC", name = "nic", chosen = filter.nic(), known = page.sums().getNicModelsList(), none = "Not needed", offersAny = true)
      <label class="flags">Request flags<input name="request" value="${filter.request()}" placeholder="-c 8 --mem=16G" autocomplete="off" autocapitalize="off" spellcheck="false"></label>
    </fieldset>
    <fieldset>
      <legend>Among</legend>
      @if(!page.siteNames().isEmpty() || !filter.site().isEmpty())
        @template.choice(label = "Site", name = "site", chosen = filter.site(), known = page.siteNames(), none = "All")
      @endif
      @template.choice(label = "State", name = "state", chosen = filter.state(), known = HostFilter.STATES, none = "All")
      <label>Name has<input name="name" value="${filter.name()}" autocomplete="off" autocapitalize="off" spellcheck="false"></label>
      <button>Find</button>
    </fieldset>
  </form>
  <div id="found" data-live>
    @if(!page.mistake().isEmpty())
      <p class="notice bad sentence" role="alert">${page.mistake()}</p>
    @else
      @if(page.sums().getSiteCount() > 1)
        <section class="card">
          <div id="sites" class="scroll sites" tabindex="0" role="group" aria-label="Sites">
            <table>
              <thead><tr>
                <th>Site</th><th class="number">Hosts</th>
                @if(!filter.isEmpty())<th class="number">${page.isAsking() ? "Can give this now" : "Matching"}</th>@endif
                <th class="number">GPUs free</th><th class="number">Most on one host</th><th class="number wide-only">NICs free</th><th class="number wide-only">CPUs free</th><th class="number wide-only">Hosts out</th>
              </tr></thead>
              <tbody>
                @for(var site : page.sums().getSitesList())
                  <tr>
                    <td>@if(site.getSite().isEmpty())No site@else <a href="/?site=${Visitor.encode(site.getSite())}&amp;request=${Visitor.encode(filter.flags())}">${site.getSite()}</a>@endif</td>
                    <td class="number">${site.getHosts()}</td>
                    @if(!filter.isEmpty())<td class="number"><span class="badge ${site.getMatching() > 0 ? "good" : "plain"}">${site.getMatching()}</span></td>@endif
                    <td class="number whole">${site.getFreeGpus()} <span class="faint">of ${site.getGpus()}</span></td>
                    <td class="number">${site.getMostFreeGpus()}</td>
                    <td class="number wide-only">${site.getFreeNics()} <span class="faint">of ${site.getNics()}</span></td>
                    <td class="number wide-only">${site.getFreeCpus()} <span class="faint">of ${site.getCpus()}</span></td>
                    <td class="number wide-only">${site.getHostsOut()}</td>
                  </tr>
                @endfor
              </tbody>
            </table>
          </div>
          @if(page.sums().getSiteCount() > page.sums().getSitesCount())<p class="faint small">These are ${page.sums().getSitesCount()} of ${page.sums().getSiteCount()} sites.</p>@endif
        </section>
      @endif
      <section class="card">
        <div class="row spread heading">
          <h2 id="count" role="status">${page.heading()}</h2>
          <div class="row small">
            @if(page.isAsking())
              <code>${filter.flags()}</code>
              <a href="/fit?request=${Visitor.encode(filter.flags())}">Will it fit?</a>
              <a href="/calendar?request=${Visitor.encode(filter.flags())}">Find a slot</a>
            @endif
            @if(!filter.isEmpty())<a href="/">Clear the filter</a>@endif
          </div>
        </div>
        @if(!page.whyNone().isEmpty())<p id="why" class="notice wait">${page.whyNone()}</p>
        @elseif(page.hosts().isEmpty())<p class="empty">No host to show.</p>@endif
        @for(var row : page.hosts())
          !{var path = "/hosts/" + Visitor.encode(row.name());}
          <article class="host" data-host="${row.name()}" data-state="${row.host().state()}">
            <div>
              <h3><a href="${path}">${row.name()}</a> <span class="badge ${row.tone()}">${row.host().state()}</span> <span class="faint small">${row.site()}</span></h3>
              @for(var model : row.models())<div class="faint small">${model}</div>@endfor
              <div class="faint small">${row.free()}</div>
            </div>
            <div>
              <ul class="tiles">
                @for(var tile : row.tiles())
                  <li class="tile ${tile.state().tone}${tile.device().isGpu() ? "" : " minor"}" title="${tile.words()}" data-device="${tile.device().name()}" data-state="${tile.state().word()}" data-free="${tile.free()}">
                    <span><b>${tile.device().name()}</b> <i>${tile.state().word()}</i></span>
                    @if(tile.holders().isEmpty())<span class="faint">${tile.brief()}</span>@else<a href="${tile.holders().size() == 1 ? tile.holders().getFirst().path() : path}">${tile.brief()}</a>@endif
                    @if(tile.state() == DeviceTile.State.SHARED)<span class="share" style="width: ${tile.takenPercent()}%"></span>@endif
                  </li>
                @endfor
                @if(row.untiled() > 0)<li class="small"><a href="${path}">and ${row.untiled()} more</a></li>@endif
              </ul>
              @if(!row.faults().isEmpty())<div class="fault small">${dev.berth.formats.answer.Words.some(row.faults(), 3, "and")}</div>@endif
            </div>
          </article>
        @endfor
        @if(page.pages() > 1 || page.number() > 1)
          <nav class="row spread pager" aria-label="Pages">
            <span class="faint">Page ${page.number()} of ${page.pages()}</span>
            <span class="row">
              @if(page.number() > 1)<a id="previous" class="button" href="${visitor.withField("page", Integer.toString(Math.clamp(page.pages(), 1, page.number() - 1)))}">Previous</a>@endif
              @if(page.number() < page.pages())<a id="next" class="button" href="${visitor.withField("page", Integer.toString(page.number() + 1))}">Next</a>@endif
            </span>
          </nav>
        @endif
      </section>
    @endif
  </div>
`)
