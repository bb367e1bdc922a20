@param dev.berth.portal.pages.FitForm form
@param String name
@param String label
@param String example
@param String list = null
<label>${label} <input id="field-${name}" name="${name}" value="${form.field(name)}" placeholder="${example}" list="${list}" maxlength="200" autocomplete="off" autocapitalize="off"></label>
