@param dev.berth.portal.web.Visitor visitor
@param dev.berth.portal.pages.LeaseSection.Many page
@template.layout(visitor = visitor, title = "Leases", section = "/calendar", style = "calendar.css", body = @`
  <div class="row spread heading"><h1>Leases</h1><a class="button primary" href="/calendar">Find a slot</a></div>
  <section class="card">
    <form class="row filters" action="/leases">
      <label class="check"><input type="checkbox" name="mine" checked="${!visitor.field("mine").isEmpty()}">That I may use</label>
      <label class="check"><input type="checkbox" name="ended" checked="${!visitor.field("ended").isEmpty()}">With those that ended in the last week</label>
      <button>Filter</button>
    </form>
    <div id="leases" data-live>
      @if(page.rows().isEmpty())
        <p class="empty">No leases.</p>
      @else
        <div id="rows" class="scroll"><table>
          <thead><tr><th>Name</th><th>State</th><th class="wide-only">Owner</th><th>When (${visitor.zone().getId()})</th><th class="wide-only">Hosts</th></tr></thead>
          <tbody>
            @for(var row : page.rows())
              <tr>
                <td><a href="${row.link()}">${row.lease().name()}</a>@if(row.lease().spec().maintenance()) <span class="faint small">maintenance</span>@endif</td>
                <td><span class="badge ${row.tone()}">${row.state()}</span></td>
                <td class="wide-only">${row.lease().owner().name()}</td><td>${row.times()}</td><td class="wide-only">${row.hosts()}</td>
              </tr>
            @endfor
          </tbody>
        </table></div>
      @endif
      @template.calendar.pager(visitor = visitor, words = page.matching() + " in all, newest first", page = page.page(), hasMore = page.hasMore())
    </div>
  </section>
`)
