@param String title
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${title} · Berth</title>
<link rel="icon" href="/static/icon.svg">
<link rel="stylesheet" href="/static/portal.css">
