@import dev.berth.portal.web.Visitor
@param Visitor visitor
@param String title
@param String section
@param gg.jte.Content body
@param String style = null
@param String script = null
<!doctype html>
<html lang="en" data-revision="${visitor.revision()}" data-zone="${visitor.zone().getId()}">
<head>
  @template.head(title = title)
  <meta name="htmx-config" content='{"allowEval": false, "allowScriptTags": false, "includeIndicatorStyles": false, "historyCacheSize": 0, "refreshOnHistoryMiss": true}'>
  @if(style != null)<link rel="stylesheet" href="/static/${style}">@endif
  <script defer src="/static/htmx.js"></script>
  <script defer src="/static/portal.js"></script>
  @if(script != null)<script defer src="/static/${script}"></script>@endif
</head>
<body>
  <a class="skip" href="#main">Skip to the content</a>
  <header class="top">
    <a class="brand" href="/"><img src="/static/icon.svg" alt="" width="24" height="24">Berth</a>
    <nav aria-label="Sections">
      @for(var link : java.util.List.of("/ Cluster", "/jobs Jobs", "/fit Will it fit?", "/calendar Calendar", "/usage Usage", "/doctor Doctor"))
        !{var path = link.substring(0, link.indexOf(' '));}
        <a href="${path}" aria-current="${path.equals(section) ? "page" : null}">${link.substring(path.length() + 1)}</a>
      @endfor
    </nav>
    <span id="pulse" class="pulse" role="status">Live</span>
    <form class="who" method="post" action="/sign-out">
      <span>${visitor.user().name()}</span>
      <button class="quiet">Sign out</button>
    </form>
  </header>
  <main id="main" tabindex="-1">
    <p id="trouble" class="notice bad" role="alert" hidden></p>
    ${body}
  </main>
</body>
</html>
