"""Scrapy on the benchmark's board: `python -m benchmarks.crawl_peer ORIGIN FOLDER [pipeline]`."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import scrapy
from scrapy.crawler import CrawlerProcess

from benchmarks.board import FIELDS, LIST

# Everything that Scrapy's own advice on speed turns off or up. robots.txt stays on, as it is for Gleanery.
TUNED = {
    "CONCURRENT_REQUESTS": 32, "CONCURRENT_REQUESTS_PER_DOMAIN": 32, "DOWNLOAD_DELAY": 0, "ROBOTSTXT_OBEY": True,
    "COOKIES_ENABLED": False, "RETRY_ENABLED": False, "REFERER_ENABLED": False, "METAREFRESH_ENABLED": False,
    "HTTPPROXY_ENABLED": False, "TELNETCONSOLE_ENABLED": False, "LOG_LEVEL": "ERROR", "FEED_EXPORT_ENCODING": "utf-8",
}  # fmt: skip


class Spider(scrapy.Spider):
    name = "board"

    def parse(self, response: Any) -> Iterator[Any]:
        yield from response.follow_all(css=LIST["next"], priority=1)
        yield from response.follow_all(css=f"{LIST['item']} {LIST['link']}", callback=self.parse_job)

    def parse_job(self, response: Any) -> Iterator[dict[str, str]]:
        texts = {name: "\n".join(response.css(f"{css} ::text").getall()) for name, css in FIELDS.items()}
        yield {"url": response.url, **texts}


class Pipeline:
    """The usual way to a searchable table: `Simhash(text)`, one `save()` an item, and the same embedded index."""

    def open_spider(self) -> None:
        import tantivy

        from benchmarks.usual import posting_model

        os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
        self.model = posting_model()
        schema = (
            tantivy.SchemaBuilder().add_integer_field("id", stored=True).add_text_field("text", tokenizer_name="pairs")
        )
        index = tantivy.Index(schema.build(), path=os.environ["GLEANERY_HOME"])
        index.register_tokenizer("pairs", tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.ngram(2, 2)).build())
        self.writer, self.document = index.writer(), tantivy.Document

    def process_item(self, item: dict[str, str]) -> dict[str, str]:
        from benchmarks.usual import save

        saved = save(self.model, item)
        self.writer.add_document(self.document(id=saved.id, text=f"{item['title']}\n{item['description']}"))
        return item

    def close_spider(self) -> None:
        self.writer.commit()


def main(origin: str, folder: str, pipeline: str = "") -> None:
    feed = {str(Path(folder, "items.jsonl")): {"format": "jsonlines", "overwrite": True}}
    process = CrawlerProcess(TUNED | {"FEEDS": feed, "ITEM_PIPELINES": {Pipeline: 1} if pipeline else {}})
    process.crawl(Spider, start_urls=[f"{origin}/list/1"])
    process.start()


if __name__ == "__main__":
    main(*sys.argv[1:])
