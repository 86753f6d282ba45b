import json

import pytest

from crawler.extract.document import parse
from crawler.extract.feeds import read_feed


def feed(text, text_field="body"):
    return read_feed(parse("https://example.org/news/feed", text.encode()), text_field)


def test_rss_gives_full_content_as_a_field_and_a_summary_only_as_a_fallback():
    rows, _ = feed("""<rss xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel><title>Site</title>
        <item><title>R&amp;D 岗</title><link>/a?utm_source=rss</link><pubDate>Mon, 13 Jul 2026 13:41:15 +0000</pubDate>
          <category>Go</category><description>Short…</description>
          <content:encoded><![CDATA[<p>One</p><p>Two</p>]]></content:encoded></item>
        <item><title>B</title><guid>https://example.org/b</guid>
          <description>&lt;p&gt;Only this&lt;/p&gt;</description></item>
        </channel></rss>""")
    assert [row.link for row in rows] == ["https://example.org/a", "https://example.org/b"]
    assert rows[0].fields == {
        "title": "R&D 岗", "published_at": "Mon, 13 Jul 2026 13:41:15 +0000", "tags": ["Go"], "body": "One\nTwo",
    }  # fmt: skip
    assert (rows[1].fields, rows[1].fallback) == ({"title": "B"}, {"body": "Only this"})


def test_atom_follows_the_alternate_link_and_reads_xhtml_and_the_next_page():
    rows, further = feed("""<feed xmlns="http://www.w3.org/2005/Atom"><link rel="next" href="?page=2"/>
        <entry><title type="text">a &lt;b&gt; c</title><link rel="edit" href="/edit"/><link href="one"/>
          <updated>2026-02-02</updated><published>2026-01-01</published>
          <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
            <p>A <b>bold</b> word</p><p>More</p></div></content>
        </entry></feed>""")
    assert rows[0].link == "https://example.org/news/one"
    assert rows[0].fields == {"title": "a <b> c", "published_at": "2026-01-01", "body": "A bold word\nMore"}
    assert further == ["https://example.org/news/feed?page=2"]


def test_rdf_items_stand_beside_the_channel():
    rows, _ = feed("""<rdf:RDF xmlns:rdf="urn:r" xmlns:dc="urn:d" xmlns="urn:rss"><channel><title>Site</title></channel>
        <item><title>A</title><link>https://example.org/a</link><dc:date>2026-03-04</dc:date></item></rdf:RDF>""")
    assert [row.fields for row in rows] == [{"title": "A", "published_at": "2026-03-04"}]


def test_a_json_feed_adds_what_its_job_posting_says():
    posting = {"hiringOrganization": {"name": "Acme"}, "jobLocation": {"address": {"addressLocality": "Ghent"}}}
    item = {"id": 1, "url": "/1", "title": "Fitter", "content_html": "<p>Fit.</p>", "_jobposting": posting}
    rows, _ = feed(json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [item, 7]}), "description")
    assert [row.fields for row in rows] == [
        {"title": "Fitter", "description": "Fit.", "company": "Acme", "location": "Ghent"}
    ]


def test_a_sitemap_lists_pages_and_its_index_lists_sitemaps():
    rows, further = feed(
        '<urlset xmlns="urn:s"><url><loc> https://example.org/a </loc></url><url><loc/></url></urlset>'
    )
    assert ([row.link for row in rows], further) == (["https://example.org/a"], [])
    assert feed("<sitemapindex><sitemap><loc>/1.xml</loc></sitemap></sitemapindex>") == (
        [],
        ["https://example.org/1.xml"],
    )


@pytest.mark.parametrize("text", ["<html><p>rss</p>", '{"items": []}', "[1]", '<?xml version="1.0"?><jobs/>', ""])
def test_other_documents_are_not_feeds(text):
    assert feed(text) is None
