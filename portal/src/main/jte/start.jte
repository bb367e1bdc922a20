@param dev.berth.portal.web.Visitor visitor
@param String page
@template.layout(visitor = visitor, title = "Cluster", section = "/", body = @`
  <h1>Cluster</h1>
  <div id="live" data-live>${visitor.controller().cluster().hosts().size()} hosts${page}</div>
`)
