@param dev.berth.portal.pages.AnswerView answer
@param gg.jte.Content lead
<section class="card answer ${answer.verdict().tone()}">
  <div class="row spread heading">${lead}</div>
  <p class="headline">${answer.headline()}</p>
  @for(var detail : answer.details())<p class="detail">${detail}</p>@endfor
  @if(!answer.conflict().isEmpty())<p class="conflict"><span class="faint">Conflict</span> <code>${answer.conflict()}</code></p>@endif
  @if(!answer.options().isEmpty())
    <h3>What would work</h3>
    <ul class="options">
      @for(var option : answer.options())
        <li><a href="${option.link()}">@template.work.badge(badge = option.verdict())<span>${option.change()}</span><code>${option.flags()}</code></a></li>
      @endfor
    </ul>
  @endif
</section>
