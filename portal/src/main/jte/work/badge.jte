@param dev.berth.portal.pages.JobTable.Badge badge
<span class="badge ${badge.tone()}">${badge.word()}</span>
