@param dev.berth.portal.web.Visitor visitor
@param String kind
@param String title
@param java.util.List<String> models
@if(!models.isEmpty())
  <div class="pair">
    <label>${title}<select name="${kind}">
      <option value="">None</option>
      <option value="any" selected="${visitor.field(kind).equals("any")}">Any model</option>
      @template.calendar.options(values = models, chosen = visitor.field(kind))
    </select></label>
    <label class="short"><span><span class="unseen">${title} </span>Count</span><input name="${kind}s" type="number" min="0" value="${visitor.field(kind + "s")}" placeholder="1"></label>
  </div>
@endif
