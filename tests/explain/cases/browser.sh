# The page, in headless Chromium. All scenarios share one browser, since starting it costs more than they do.
"$ROOT/tests/explain/browser.py"
