from crawler.admin import proxies, queued, runs, sites

__all__ = ["proxies", "queued", "runs", "sites"]
