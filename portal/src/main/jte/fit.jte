@import dev.berth.portal.pages.FitForm
@import dev.berth.formats.slurm.job.PastedRequest
@param dev.berth.portal.web.Visitor visitor
@param dev.berth.portal.pages.FitPage page
@template.layout(visitor = visitor, title = "Will it fit?", section = "/fit", style = "work.css", body = @`
  <h1>Will it fit?</h1>
  <div class="aside fit">
    <section class="card" id="ask" aria-label="Request" hx-sync="#ask:replace" hx-target="#answer" hx-select="#answer" hx-swap="outerHTML">
      <form method="post" action="/fit" hx-post="/fit" hx-trigger="input delay:200ms, submit" hx-select-oob="#hint:innerHTML,#box">
        <div id="fields">
          @template.work.field(form = page.form(), name = "gpus", label = page.form().gpusAreEach() ? "GPUs on each host" : "GPUs", example = "none")
          @template.work.field(form = page.form(), name = "model", label = "Model", example = "any", list = "gpu-models")
          @template.work.field(form = page.form(), name = "cpus-per-task", label = "CPUs for each task", example = "default")
          @template.work.field(form = page.form(), name = "mem", label = "Memory on each host", example = "as in 64G")
          @template.work.field(form = page.form(), name = "nodes", label = "Hosts", example = "as needed")
          <label>GPU link, at least
            <select id="field-gpu-link" name="gpu-link">
              <option value="">any</option>
              @for(var link : FitForm.LINKS)<option selected="${link.equals(page.form().field("gpu-link"))}">${link}</option>@endfor
            </select>
          </label>
          @template.work.field(form = page.form(), name = "nic", label = "NIC", example = "none", list = "nic-models")
          @template.work.field(form = page.form(), name = "time", label = "Time", example = "as in 6h")
          <input type="hidden" name="each" value="${page.form().gpusAreEach() ? "yes" : ""}">
          <input type="hidden" name="gres" value="${page.form().field("gres")}">
          <input type="hidden" name="rest" value="${page.form().rest()}">
        </div>
        <noscript><button>Ask</button></noscript>
      </form>
      <form method="post" action="/fit" hx-post="/fit" hx-trigger="input delay:200ms, submit" hx-select-oob="#hint:innerHTML,#fields">
        <label id="box">Or paste flags, an sbatch line or a script
          <textarea name="text" rows="5" maxlength="${PastedRequest.MAX_CHARACTERS}" spellcheck="false" autocomplete="off" autocapitalize="off" aria-describedby="hint" placeholder="#SBATCH --gpus=2">${page.text()}</textarea>
        </label>
        <noscript><button>Ask</button></noscript>
      </form>
      @template.work.hint(visitor = visitor, page = page)
      <datalist id="gpu-models">@for(var model : page.modelsOf("gpu"))<option value="${model}"></option>@endfor</datalist>
      <datalist id="nic-models"><option value="any"></option>@for(var model : page.modelsOf("nic"))<option value="${model}"></option>@endfor</datalist>
    </section>
    <div id="answer" data-live="${page.hasAddress() ? "yes" : null}">
      @if(page.answer().isPresent())
        !{var answer = page.answer().get();}
        @template.work.answer(answer = answer, lead = @`
          <h2 class="verdict">${answer.verdict().word()}</h2>
          @if(!page.bookingLink().isEmpty())<a class="button" id="book" href="${page.bookingLink()}">Find a time and book</a>@endif
          <code class="faint asked">${page.flags()}</code>
        `)
        @if(answer.placed().isPresent())@template.work.placed(placed = answer.placed().get())@endif
      @else
        <div class="card empty">
          <p>Say what you need. The answer is the allocator's own, as <code>berth place</code> gives it, and nothing is booked.</p>
          <p>Try <a href="/fit?request=--gpus%3D1">one GPU</a>, <a href="/fit?request=--gpus%3D2%20--gpu-link%3DNV">a pair on NVLink</a>, or <a href="/fit?request=--gpus%3D1%20--gres%3Dnic%3A1">a GPU with a NIC</a>.</p>
        </div>
      @endif
    </div>
  </div>
`)
