@import dev.berth.portal.pages.HostFilter
@param String label
@param String name
@param String chosen
@param java.util.List<String> known
@param String none
@param boolean offersAny = false
<label>${label}
  <select name="${name}">
    <option value="">${none}</option>
    @if(offersAny)<option value="${HostFilter.ANY}" selected="${chosen.equals(HostFilter.ANY)}">Any model</option>@endif
    @for(var each : HostFilter.choices(known, chosen))<option value="${each}" selected="${each.equals(chosen)}">${each}</option>@endfor
  </select>
</label>
