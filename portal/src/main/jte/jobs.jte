@param dev.berth.portal.web.Visitor visitor
@param dev.berth.portal.pages.JobsPage page
@template.layout(visitor = visitor, title = "Jobs", section = "/jobs", style = "work.css", body = @`
  <div class="row spread title">
    <h1>Jobs</h1>
    <form class="row fields" role="search" action="/jobs" hx-get="/jobs" hx-trigger="input delay:200ms, submit" hx-sync="this:replace"
          hx-target="#tables" hx-select="#tables" hx-swap="outerHTML" hx-replace-url="true">
      <label>Name contains <input type="search" name="name" value="${page.name()}" maxlength="200" size="16"></label>
      <label>State
        <select name="state">
          <option value="">any</option>
          @for(var state : java.util.List.of("waiting", "running", "ended"))<option selected="${state.equals(page.state())}">${state}</option>@endfor
        </select>
      </label>
      <label class="check"><input type="checkbox" name="mine" checked="${page.mine()}"> Only mine</label>
      <noscript><button>Filter</button></noscript>
    </form>
  </div>
  <div id="tables" data-live>
    @for(var table : page.tables())@template.work.table(table = table)@endfor
  </div>
`)
