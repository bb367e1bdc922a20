@param dev.berth.portal.web.Problem problem
<!doctype html>
<html lang="en">
<head>@template.head(title = problem.status().getMessage())</head>
<body>
  <header class="top"><a class="brand" href="/"><img src="/static/icon.svg" alt="" width="24" height="24">Berth</a></header>
  <main>
    <section class="card narrow">
      <h1>${problem.status().getMessage()}</h1>
      <p class="sentence">${problem.detail()}</p>
    </section>
  </main>
</body>
</html>
