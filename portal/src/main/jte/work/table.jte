@param dev.berth.portal.pages.JobTable table
<section class="card" id="${table.name()}" aria-labelledby="${table.name()}-title">
  <div class="row spread heading">
    <h2 id="${table.name()}-title">${table.title()} <span class="faint count">${table.count()}</span></h2>
    @if(!table.range().isEmpty())
      <nav class="row small" aria-label="Pages of ${table.name()} jobs">
        <span class="faint">${table.range()}</span>
        @if(!table.previous().isEmpty())<a id="${table.name()}-previous" rel="prev" href="${table.previous()}">Previous</a>@endif
        @if(!table.next().isEmpty())<a id="${table.name()}-next" rel="next" href="${table.next()}">Next</a>@endif
      </nav>
    @endif
  </div>
  @if(table.rows().isEmpty())
    <p class="faint none">None.</p>
  @else
    <table class="jobs">
      <thead><tr>
        <th class="id">Job</th><th class="name">Name</th><th class="user">User</th>
        <th class="state">${table.isQueue() ? "In line" : "State"}</th>
        <th class="hardware">${table.isQueue() ? "Request" : "Hardware"}</th>
        <th class="when">${table.timeHeading()}</th><th>${table.isQueue() ? "Why it waits" : "Note"}</th>
      </tr></thead>
      <tbody>
        @for(var row : table.rows())
          <tr>
            <td class="id"><a id="job-${row.label()}" href="${row.link()}">${row.label()}</a></td>
            <td class="name">${row.name()}</td>
            <td class="user">${row.user()}</td>
            <td class="state">@if(row.place().isEmpty())@template.work.badge(badge = row.badge())@else<span class="badge wait">no. ${row.place()}</span>@endif</td>
            <td class="hardware"><code>${row.hardware()}</code></td>
            <td class="when">${row.when()}</td>
            <td class="note">${row.note()}</td>
          </tr>
        @endfor
      </tbody>
    </table>
    @if(table.isQueue())<p class="faint small none">Jobs with a planned start come first, then the rest by priority. A job starts sooner if work ends early, or if it delays no plan.</p>@endif
  @endif
</section>
