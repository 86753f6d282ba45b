def faults_of(page):
    """What axe finds serious in the open page, and whether the page is wider than its window."""
    from axe_playwright_python.sync_playwright import Axe

    # Its preloading fetches stylesheets in ways that the content security policy forbids.
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    faults = [(page.url, fault["id"], fault["nodes"][0]["html"]) for fault in serious]
    width = page.evaluate("document.documentElement.scrollWidth")
    return faults + ([(page.url, "too wide", width)] if width > page.viewport_size["width"] else [])
